#include "core/terms/scalar_machine.h"

#include <algorithm>

#include "core/terms/reduction.h"

namespace bouton {

Int evaluate_opaque(Evaluator& evaluator, const Game& game, const Opaque& call, std::span<const Int> inputs) {
  Position position{std::vector<Int>(game.piles), call.state};
  std::vector<Value> locals = call.locals;
  Int grundy = 0;
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    const Opaque::Input input = call.inputs[i];
    if (input.kind == Opaque::Kind::kPile) position.piles[input.index] = inputs[i];
    if (input.kind == Opaque::Kind::kState) position.state[input.index] = Value(inputs[i]);
    if (input.kind == Opaque::Kind::kLocal) locals[input.index] = Value(inputs[i]);
    if (input.kind == Opaque::Kind::kGrundy) grundy = inputs[i];
  }
  return evaluator.evaluate(*call.expr, position, grundy, locals).number();
}

// It is compiled once the evaluator has spent about as long on it as that takes.
Int ScalarMachine::evaluate_fold(const Call& call) {
  constexpr std::uint64_t kStepsToCompile = 50'000;
  std::vector<Fold>& folds = folds_[call.identity];
  auto fold = std::ranges::find(folds, call.ranges, &Fold::ranges);
  if (fold == folds.end()) fold = folds.insert(fold, {call.ranges});
  if (fold->steps >= kStepsToCompile && !std::exchange(fold->is_tried, true))
    fold->reduction = Reduction::of(game_, evaluator_, call);
  if (const std::optional<Int> value = fold->reduction ? fold->reduction->run(*this, inputs_) : std::nullopt)
    return *value;
  const std::uint64_t steps_before = evaluator_.steps();
  const Int value = evaluate_opaque(evaluator_, game_, call.opaque, inputs_);
  fold->steps += evaluator_.steps() - steps_before;
  return value;
}

std::optional<Int> ScalarMachine::evaluate(const Call& call, const Int* registers) {
  constexpr std::uint64_t kSlowSteps = 10'000;
  const auto whole_key = [&] {
    std::vector<Int> key{call.identity};
    for (const Register operand : call.operands) key.push_back(registers[operand]);
    return key;
  };
  if (!slow_failures_.empty() && slow_failures_.contains(whole_key())) return std::nullopt;

  inputs_.clear();
  for (std::size_t i = 1; i < call.operands.size(); ++i) inputs_.push_back(registers[call.operands[i]]);
  const std::uint64_t steps_before = evaluator_.steps();
  try {
    return folds_generator(*call.opaque.expr) ? evaluate_fold(call)
                                              : evaluate_opaque(evaluator_, game_, call.opaque, inputs_);
  } catch (const RuleError&) {
    if (evaluator_.steps() - steps_before < kSlowSteps) return std::nullopt;
    slow_failures_.insert(whole_key());
    throw SlowFailure();
  } catch (const TooDeep&) {
    throw SlowFailure();
  }
}

std::optional<Int> ScalarMachine::look_up(const Call& call, const Int* registers) {
  constexpr int kRecentBits = 14;
  decltype(Answer::key) key{call.identity};
  if (call.operands.size() > key.size()) return evaluate(call, registers);

  for (std::size_t i = 1; i < call.operands.size(); ++i) key[i] = registers[call.operands[i]];
  std::uint64_t hash = 0;
  for (const Int part : key) hash = (hash + static_cast<std::uint64_t>(part)) * 0x9e3779b97f4a7c15U;
  recent_.resize(std::size_t{1} << kRecentBits);
  Answer& answer = recent_[hash >> (64 - kRecentBits)];
  if (answer.key != key) answer = {key, evaluate(call, registers)};
  return answer.value;
}

}  // namespace bouton
