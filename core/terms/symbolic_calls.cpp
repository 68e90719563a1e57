// Calls of lets, and the parts that stay calls of the scalar evaluator.
#include <algorithm>

#include "core/base/restore.h"
#include "core/terms/symbolic.h"

namespace bouton {

Evaluation SymbolicEvaluator::opaque(const Expr& expr) {
  const Reads reads = reads_of(*game_.rules, expr);
  // A call may run where it is not reached, or before anything is solved. So the scalar evaluator gets the whole claim.
  if (!reads.others.empty()) {
    others_->leave_to_scalar();
    return failure_for(expr);
  }
  Opaque call{&expr, {}, std::vector<Value>(position_.state.size()), {}};
  std::vector<Term> operands{kTrue};
  const auto pass = [&](Opaque::Kind kind, int index, Term term) {
    call.inputs.push_back({kind, index});
    operands.push_back(term);
  };
  const auto fix_or_pass = [&](Opaque::Kind kind, int index, const Symbolic& value, std::vector<Value>& fixed) {
    if (std::cmp_greater_equal(index, fixed.size())) fixed.resize(index + 1);
    if (std::optional<Value> known = to_value(value)) {
      fixed[index] = std::move(*known);
    } else if (value.is_list) {
      throw NotSymbolic();
    } else {
      pass(kind, index, value.term);
    }
  };
  for (int pile = 0; pile < game_.piles; ++pile) {
    if (reads.all_piles || reads.piles.contains(pile)) pass(Opaque::Kind::kPile, pile, position_.piles[pile]);
  }
  for (const int state : reads.states) fix_or_pass(Opaque::Kind::kState, state, position_.state[state], call.state);
  for (const int slot : reads.locals) fix_or_pass(Opaque::Kind::kLocal, slot, locals_[slot], call.locals);
  if (reads.outcome || reads.grundy) pass(Opaque::Kind::kGrundy, 0, position_.grundy);

  if (call.inputs.empty() && (expr.type.depth > 0 || is_affordable(call))) {
    is_too_wide_ = false;
    try {
      return {from_value(scalar_.evaluate(expr, {std::vector<Int>(game_.piles), call.state}, 0, call.locals)), kFalse};
    } catch (const RuleError&) {
      return failure_for(expr);
    } catch (const TooDeep&) {
      return failure_for(expr);
    }
  }
  if (expr.type.depth > 0) throw NotSymbolic();
  if (call.inputs.size() == 1 && suits_table(operands[1])) {
    if (std::optional<Evaluation> listed = from_table(call, operands[1])) return std::move(*listed);
  }

  if (is_patient_) throw TooLong();
  const std::span<const Term> inputs = std::span(operands).subspan(1);
  if (std::exchange(is_too_wide_, false)) {
    if (std::optional<Evaluation> unrolled = unroll_further(call, inputs)) return std::move(*unrolled);
  }
  operands[0] = reach_of(call, inputs);
  ++opaque_count_;
  return {number(terms_.opaque(Op::kOpaque, call, operands)), terms_.opaque(Op::kOpaqueFails, call, operands)};
}

// Conditions on other variables are left out: they would make the call vary where it need not. That only runs it in
// more places, which it must first show to be harmless, unless a shape may depend on it. Where it is not run, it counts
// as failing, so no wrong path can make its value count.
Term SymbolicEvaluator::reach_of(const Opaque& call, std::span<const Term> inputs) {
  Slots slots;
  for (const Term input : inputs) slots |= terms_[input].slots;
  std::vector<Term> reached = terms_.conjuncts(terms_.all(path_));
  const auto is_on_others = [&](Term condition) { return (terms_[condition].slots & ~slots).any(); };
  const auto is_binder = [&](Term term) { return !is_claim() && reads_binder(term); };
  const auto has_no_bounds = [&](Term input) { return terms_[input].range == Interval{}; };
  if (std::ranges::none_of(reached, is_on_others) || std::ranges::any_of(inputs, is_binder) ||
      std::ranges::any_of(inputs, has_no_bounds) || usual_steps(call, inputs)) {
    std::erase_if(reached, is_on_others);
  }
  std::erase_if(reached, [&](Term condition) { return is_binder(condition) && is_on_others(condition); });
  return terms_.all(std::move(reached));
}

// Up to its usual size a list is always unrolled. A longer one waits for `unroll_further`, and takes these steps there.
void SymbolicEvaluator::allow(std::size_t size, std::size_t usual, std::size_t steps) {
  if (size <= usual) return;
  is_too_wide_ = true;
  if (!is_patient_) throw NotSymbolic();
  if (std::cmp_greater(steps, kMaxSteps - steps_)) throw TooLong();
  steps_ += static_cast<int>(steps);
}

// Tries again without the usual sizes, for as many steps as would still be quicker than the call, to run and to plan.
// The value is the same either way.
std::optional<Evaluation> SymbolicEvaluator::unroll_further(const Opaque& call, std::span<const Term> inputs) {
  // In steps of the scalar evaluator.
  constexpr double kForCall = 16;
  constexpr double kToPlanAStep = 200;
  constexpr double kForStepInLanes = 1.0 / 256;
  constexpr double kForStepInLoops = 1.0 / 32;
  constexpr int kStepsForTheRest = kMaxSteps / 4;
  // A move's call of one input is tried once for each value, or else remembered.
  if (inputs.size() < (is_claim() ? 1U : 2U) || steps_ >= kMaxSteps - kStepsForTheRest) return std::nullopt;
  const double scalar = kForCall + usual_steps(call, inputs).value_or(0);
  const auto budget = static_cast<int>(
      std::min<double>({scalar / (is_claim() ? kForStepInLanes : kForStepInLoops), scalar * cell_count() / kToPlanAStep,
                        static_cast<double>(kMaxSteps - kStepsForTheRest - steps_)}));
  const Restore patient(is_patient_, true);
  const Restore deeper(depth_, depth_ + 1);
  const int head_start = kMaxSteps - budget - steps_;
  steps_ += head_start;
  std::optional<Evaluation> result;
  try {
    result = expand(*call.expr);
    if (is_too_deep(*result)) result.reset();
  } catch (const NotSymbolic&) {
    // The call will do.
  } catch (const TooLong&) {
    // Likewise.
  }
  steps_ -= head_start;
  is_too_wide_ = false;
  return result;
}

void SymbolicEvaluator::append_terms(const Symbolic& value, std::vector<Term>& key) {
  key.push_back(value.is_list ? terms_.constant(std::ssize(value.items)) : value.term);
  for (const Symbolic& item : value.items) {
    key.push_back(item.present);
    append_terms(item, key);
  }
}

Evaluation SymbolicEvaluator::call(const Expr& expr) {
  const Let& let = game_.rules->lets[expr.number];
  Term fails = kFalse;
  std::vector<Symbolic> arguments = operands_of(expr, fails);
  std::pair<Int, std::vector<Term>> key{expr.number, {}};
  for (const Symbolic& argument : arguments) append_terms(argument, key.second);
  if (let.is_recursive) {
    // Unrolling pays only where the arguments steer the recursion and the piles are its data. It ends at kMaxDepth, so
    // what it gives is the value of a recursion that ends.
    const auto is_constant = [&](Term term) { return terms_.constant_of(term).has_value(); };
    if (!std::all_of(key.second.begin(), key.second.end(), is_constant)) {
      const auto may_be_listed = [&](Term term) { return suits_table(term); };
      if (expr.type.depth > 0 || std::ranges::none_of(key.second, may_be_listed)) throw NotSymbolic();
      // The call's inputs are then its arguments, so that f(x - y) has one.
      const Restore frame(locals_, std::move(arguments));
      const Restore outer_path(path_, std::vector(path_));
      assume(terms_.negation(fails));
      const Evaluation result = opaque(terms_.with_local_arguments(expr));
      return {result.value, terms_.any({fails, result.fails})};
    }
    if (!reads_piles(let.reads)) throw NotSymbolic();
  }
  Evaluation result;
  if (const auto known = calls_.find(key); known != calls_.end()) {
    result = known->second;
  } else {
    const int opaque_before = opaque_count_;
    const Restore frame(locals_, std::move(arguments));
    result = evaluate(let.body);
    // An opaque call holds the path by which it was reached, so it cannot serve another path.
    if (opaque_count_ == opaque_before) calls_.emplace(std::move(key), result);
  }
  result.fails = terms_.any({fails, result.fails});
  return result;
}

}  // namespace bouton
