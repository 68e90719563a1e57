// Constant lists as single operands, scalar calls of one small input as such lists, and other trials of calls.
#include <algorithm>
#include <random>

#include "core/rules/types.h"
#include "core/terms/scalar_machine.h"
#include "core/terms/symbolic.h"

namespace bouton {
namespace {

struct Trial {
  std::optional<Int> value;  // nothing for an error
  bool is_too_costly = false;
};

// The inputs may be some that the rules never reach, where the call may not even end. Adds its steps to `spent`, up to
// `limit`.
Trial try_call(Evaluator& scalar, const Game& game, const Opaque& call, std::span<const Int> inputs,
               std::uint64_t& spent, std::uint64_t limit) {
  constexpr std::uint64_t kStepsForError = 400;
  if (spent >= limit) return {std::nullopt, true};
  const std::uint64_t before = scalar.steps();
  scalar.limit_steps(before + limit - spent);
  Trial trial{std::nullopt, true};
  try {
    trial = {evaluate_opaque(scalar, game, call, inputs), false};
  } catch (const RuleError&) {
    trial.is_too_costly = false;
    spent += kStepsForError;
  } catch (const TooDeep&) {
    // Too costly.
  } catch (const OutOfSteps&) {
    // Likewise.
  } catch (const ResourceError&) {
    // Likewise.
  }
  scalar.limit_steps(UINT64_MAX);
  spent = trial.is_too_costly ? limit : spent + scalar.steps() - before;
  return trial;
}

// For all trials of a table that make no list.
constexpr std::uint64_t kStepsForTrials = 8'000'000;

}  // namespace

double SymbolicEvaluator::cell_count() const {
  double cells = 1;
  for (const Term pile : position_.piles) cells *= static_cast<double>(terms_[pile].range.high) + 1;
  return cells;
}

std::optional<Value> SymbolicEvaluator::constant_value(const Expr& expr) {
  const Reads reads = reads_of(*game_.rules, expr);
  if (reads_piles(reads) || reads.outcome || reads.grundy) return std::nullopt;
  const auto fix = [&](const std::set<int>& read, const std::vector<Symbolic>& values, std::vector<Value>& fixed) {
    fixed.resize(values.size());
    return std::ranges::all_of(read, [&](int index) {
      const std::optional<Value> known = to_value(values[index]);
      if (known) fixed[index] = *known;
      return known.has_value();
    });
  };
  Position position{std::vector<Int>(game_.piles), {}};
  std::vector<Value> locals;
  if (!fix(reads.states, position_.state, position.state) || !fix(reads.locals, locals_, locals)) return std::nullopt;
  const bool is_closed = reads.states.empty() && reads.locals.empty();
  if (is_closed && terms_.constant_values().contains(&expr)) return terms_.constant_values()[&expr];
  std::optional<Value> value;
  try {
    value = scalar_.evaluate(expr, position, 0, locals);
  } catch (const RuleError&) {
    // It has none.
  } catch (const TooDeep&) {
    // Likewise.
  }
  if (is_closed) terms_.constant_values()[&expr] = value;
  return value;
}

// A short list stays a chain of comparisons, which the planner can take apart. Claims need no plan.
std::optional<Value> SymbolicEvaluator::long_constant_list(const Expr& list) {
  if (list.type.depth != 1) return std::nullopt;
  std::optional<Value> known = constant_value(list);
  const std::size_t longest_chain = is_claim() ? 4 : 16;
  return known && known->is_list() && known->items().size() > longest_chain ? known : std::nullopt;
}

// An item of a constant list of lists, all of one form, is a look-up for each of its numbers.
Symbolic SymbolicEvaluator::look_up(std::span<const Symbolic> items, Int first, Term at) {
  if (!items[0].is_list) {
    std::vector<Int> numbers;
    for (const Symbolic& item : items) {
      const std::optional<Int> known = terms_.constant_of(item.term);
      if (!known) throw NotSymbolic();
      numbers.push_back(*known);
    }
    return number(terms_.make(Op::kItem, {at, terms_.list(std::move(numbers), first)}));
  }
  std::vector<std::vector<Symbolic>> columns(items[0].items.size());
  for (const Symbolic& item : items) {
    if (fixed_items(item).size() != columns.size()) throw NotSymbolic();
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i].push_back(item.items[i]);
  }
  Symbolic list = list_of({});
  for (const std::vector<Symbolic>& column : columns) list.items.push_back(look_up(column, first, at));
  return list;
}

// All of a table's attempts share a budget of steps, which is small beside the work of checking that table.
Terms::CallTable SymbolicEvaluator::tabulate(const Opaque& call, Interval inputs) {
  constexpr double kLeastSteps = 3e5;
  constexpr double kMostSteps = 3e7;
  constexpr double kCellsForStep = 64;
  constexpr std::uint64_t kStepsForInput = 8;
  constexpr std::uint64_t kMostInputs = 1 << 20;
  const auto budget = static_cast<std::uint64_t>(std::clamp(cell_count() / kCellsForStep, kLeastSteps, kMostSteps));
  std::uint64_t& spent = terms_.steps_for_tables();
  const auto last = static_cast<std::uint64_t>(wrapping_subtract(inputs.high, inputs.low));
  if (last >= kMostInputs || spent + last * kStepsForInput >= budget) return {};

  std::vector<Int> values;
  std::vector<Int> errors;
  while (values.size() <= last && spent < budget) {
    const Int input = inputs.low + std::ssize(values);
    const std::optional<Int> value = try_call(scalar_, game_, call, {&input, 1}, spent, budget).value;
    spent += kStepsForInput;
    values.push_back(value.value_or(0));
    errors.push_back(static_cast<Int>(!value));
  }
  if (spent >= budget) return {};
  return {terms_.list(std::move(values), inputs.low), terms_.list(std::move(errors), inputs.low)};
}

// Tries the ends of the inputs' intervals, and some values between. Nothing if that is slow, or an input has no known
// bounds.
std::optional<double> SymbolicEvaluator::usual_steps(const Opaque& call, std::span<const Term> inputs) {
  constexpr int kTries = 16;
  constexpr std::uint64_t kSteps = 400'000;
  if (std::ranges::any_of(inputs, [&](Term input) { return terms_[input].range == Interval{}; })) return std::nullopt;
  std::uint64_t& spent = terms_.steps_for_trials();
  const std::uint64_t before = spent;
  if (before >= kStepsForTrials) return std::nullopt;
  std::mt19937_64 random;
  std::vector<Int> values(inputs.size());
  for (int tried = 0; tried < kTries; ++tried) {
    std::ranges::transform(inputs, values.begin(), [&](Term input) {
      const auto [low, high] = terms_[input].range;
      const auto span = static_cast<std::uint64_t>(wrapping_subtract(high, low));
      return tried == 0 ? low : tried == 1 ? high : wrapping_add(low, static_cast<Int>(random() % (span + 1)));
    });
    if (try_call(scalar_, game_, call, values, spent, before + kSteps).is_too_costly) return std::nullopt;
  }
  return static_cast<double>(spent - before) / kTries;
}

// Whether a call with no input may be evaluated now, before it is known to be reached.
bool SymbolicEvaluator::is_affordable(const Opaque& call) {
  constexpr std::uint64_t kAllowedOnce = 20'000'000;  // to be spent in vain
  constexpr std::uint64_t kAlwaysAllowed = 50'000;
  if (std::ranges::all_of(path_, [](Term condition) { return condition == kTrue; })) return true;
  std::uint64_t& spent = terms_.steps_for_trials();
  std::uint64_t own = 0;
  const std::uint64_t limit = spent < kStepsForTrials ? kAllowedOnce : kAlwaysAllowed;
  if (!try_call(scalar_, game_, call, {}, own, limit).is_too_costly) return true;
  spent += own;
  return false;
}

std::optional<Evaluation> SymbolicEvaluator::from_table(const Opaque& call, Term input) {
  const Interval inputs = terms_[input].range;
  std::optional<Terms::CallTable>& table = terms_.table_of(call, inputs);
  if (!table) table = tabulate(call, inputs);
  if (table->values == kFalse) return std::nullopt;
  return Evaluation(number(terms_.make(Op::kItem, {input, table->values})),
                    terms_.make(Op::kItem, {input, table->errors}));
}

}  // namespace bouton
