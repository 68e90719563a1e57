#include "core/terms/reduction.h"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <set>

#include "core/base/pulse.h"
#include "core/rules/limits.h"
#include "core/terms/lane_ops.h"
#include "core/terms/scalar_machine.h"
#include "core/terms/symbolic.h"

namespace bouton {
namespace {

constexpr std::size_t kItemsAtOnce = 1024;
constexpr Int kLongestElementList = 1 << 18;
constexpr std::size_t kMostLaneBytes = 32 << 20;
// Fewer than 2^31 of these cannot overflow a sum, in any order.
constexpr Interval kSmallNumbers{-INT32_MAX, INT32_MAX};

// The call's inputs as variables, and the rest of its position and locals as constants.
SymbolicEvaluator evaluator_for(Terms& terms, const Game& game, Evaluator& scalar, const Opaque& call,
                                std::span<const Term> inputs) {
  SymbolicEvaluator constants(terms, game, scalar, {});
  // With an outcome, it may make tables as for a claim. An expression that reads the outcome has an input for it.
  SymbolicPosition position{std::vector<Term>(game.piles, kFalse), {}, kFalse, kTrue};
  for (const Value& value : call.state) position.state.push_back(constants.from_value(value));
  std::vector<Symbolic> locals;
  for (const Value& value : call.locals) locals.push_back(constants.from_value(value));
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto [kind, index] = call.inputs[i];
    if (kind == Opaque::Kind::kPile) position.piles[index] = inputs[i];
    if (kind == Opaque::Kind::kState) position.state[index] = number(inputs[i]);
    if (kind == Opaque::Kind::kLocal) locals[index] = number(inputs[i]);
    if (kind == Opaque::Kind::kGrundy) position.is_p = terms.equal(position.grundy = inputs[i], kFalse);
  }
  SymbolicEvaluator evaluator(terms, game, scalar, std::move(position));
  for (int slot = 0; slot < std::ssize(locals); ++slot) evaluator.bind(slot, std::move(locals[slot]));
  return evaluator;
}

template <typename T>
Int fold_items(Op op, Int total, std::span<const T> items) {
  const auto fold = [&](auto first, auto join) { return std::accumulate(items.begin(), items.end(), first, join); };
  // A strip of narrow items has a narrow sum, which is quicker.
  if (op == Op::kAdd) return total + fold(std::conditional_t<sizeof(T) == 2, std::int32_t, Int>{}, std::plus());
  if (op == Op::kXor) return total ^ fold(T{}, std::bit_xor<T>());
  if (op == Op::kMin || op == Op::kAnd)
    return std::min<Int>(total, fold(items[0], [](T x, T y) { return std::min(x, y); }));
  return std::max<Int>(total, fold(items[0], [](T x, T y) { return std::max(x, y); }));
}

}  // namespace

bool folds_generator(const Expr& expr) {
  if (expr.kind != ExprKind::kBuiltin || expr.operands.size() != 1) return false;
  const Expr& list = expr.operands[0];
  return list.kind == ExprKind::kComprehension && list.type.depth == 1 &&
         std::cmp_less_equal(list.binders.size(), kMaxLoops) &&
         std::ranges::all_of(list.binders, [](const Binder& binder) { return binder.parts == 0; });
}

std::unique_ptr<Reduction> Reduction::of(const Game& game, Evaluator& scalar, const Call& call) {
  assert(folds_generator(*call.opaque.expr));
  if (std::cmp_greater(call.ranges.size(), kMaxAxes)) return nullptr;
  auto reduction = std::make_unique<Reduction>();
  try {
    if (reduction->compile(game, scalar, call)) return reduction;
  } catch (const NotSymbolic&) {
    // The scalar evaluator will do.
  }
  return nullptr;
}

bool Reduction::compile(const Game& game, Evaluator& scalar, const Call& call) {
  const Expr& list = call.opaque.expr->operands[0];
  std::vector<Term> inputs;
  for (const Interval range : call.ranges) inputs.push_back(terms_.variable(static_cast<int>(inputs.size()), range));
  SymbolicEvaluator symbolic = evaluator_for(terms_, game, scalar, call.opaque, inputs);
  // No part is sure to be reached, so none may be worked out now at any cost.
  symbolic.assume(terms_.variable(kParameterSlot, kTruthRange));
  std::vector<Range> ranges;
  for (const Binder& binder : list.binders)
    ranges.push_back(bind_range(symbolic, binder, kFirstLoopSlot + static_cast<int>(ranges.size())));
  const Term last = ranges.back().variable;
  if (!put_longest_last(ranges)) return false;
  // An item decides only if none before it is an error.
  may_stop_ = traits_of(call.opaque.expr->builtin).form == BuiltinTraits::Form::kQuantifier && list.is_generator &&
              ranges.back().variable == last;

  Failures failures(terms_);
  const Term present = list.operands.size() > 1 ? failures.open(symbolic.evaluate(list.operands[1])).term : kTrue;
  const Term element = failures.open(symbolic.under(present, list.operands[0]), present).term;
  most_items_ = list.is_generator ? INT32_MAX : kMaxListLength;
  return choose_fold(call.opaque.expr->builtin, terms_[element].range) &&
         compile_code(inputs, ranges, terms_.select(present, element, terms_.constant(absent_)), failures.where());
}

// The list is a range, or a constant, whose items are then looked up.
Reduction::Range Reduction::bind_range(SymbolicEvaluator& symbolic, const Binder& binder, int slot) {
  Failures failures(terms_);
  Range range;
  std::optional<Value> numbers;
  if (binder.list.kind == ExprKind::kRange) {
    range.low = failures.open(symbolic.evaluate(binder.list.operands[0])).term;
    range.high = failures.open(symbolic.evaluate(binder.list.operands[1])).term;
  } else {
    if (binder.list.kind != ExprKind::kParam && binder.list.kind != ExprKind::kLet) throw NotSymbolic();
    if (binder.list.type.depth == 1) numbers = symbolic.constant_value(binder.list);
    if (!numbers) throw NotSymbolic();
    range = {kFalse, kTrue, terms_.constant(std::ssize(numbers->items()))};
  }
  const Interval values{terms_[range.low].range.low, terms_[range.high].range.high};
  if (values.low > values.high) throw NotSymbolic();
  range.variable = terms_.variable(slot, values);
  range.fails = failures.where();
  symbolic.bind(binder.slot, number(numbers ? terms_.item(*numbers, range.variable) : range.variable));
  return range;
}

// The order of the items does not matter, so any binder that no other's list reads can have the lanes. Returns whether
// one is long enough.
bool Reduction::put_longest_last(std::vector<Range>& ranges) const {
  Slots read;
  for (const Range& range : ranges)
    read |= terms_[range.low].slots | terms_[range.high].slots | terms_[range.fails].slots;
  const auto length = [&](const Range& range) {
    const Node& variable = terms_[range.variable];
    return (variable.slots & read).any()
               ? 0
               : static_cast<double>(variable.range.high) - static_cast<double>(variable.range.low);
  };
  const auto longest = std::ranges::max_element(ranges, {}, length);
  if (4 * length(*longest) < kLaneGroup) return false;
  // Its list is worked out even where those of the binders after it are empty, and only an error would show that.
  if (longest->fails != kFalse && longest + 1 != ranges.end()) return false;
  std::rotate(longest, longest + 1, ranges.end());
  return true;
}

bool Reduction::choose_fold(Builtin function, Interval elements) {
  const bool is_sum = function == Builtin::kSum || function == Builtin::kCount;
  fold_ = is_sum ? Op::kAdd : lowering_of(function).op.value_or(Op::kConstant);
  if (fold_ == Op::kMin && elements.high < Interval{}.high) {
    absent_ = elements.high + 1;
  } else if (fold_ == Op::kMax && elements.low > Interval{}.low) {
    absent_ = elements.low - 1;
  } else if (fold_ == Op::kAnd || fold_ == Op::kOr) {
    absent_ = fold_ == Op::kAnd ? 1 : 0;
    return is_within(elements, kTruthRange);
  } else {
    return fold_ == Op::kXor || (is_sum && is_within(elements, kSmallNumbers));
  }
  return true;
}

bool Reduction::compile_code(const std::vector<Term>& inputs, const std::vector<Range>& ranges, Term element,
                             Term fails) {
  Program& program = program_.emplace(terms_, terms_[ranges.back().variable].slots, Slots(), kLongestElementList);
  for (const Term input : inputs) inputs_.push_back(program.compile(input));
  element_ = program.compile(element);
  fails_ = program.compile(fails);
  std::vector<Register> wanted{element_, fails_};
  for (const Range& range : ranges) {
    loops_.push_back({program.compile(range.variable), program.compile(range.low), program.compile(range.high),
                      program.compile(range.fails)});
    wanted.insert(wanted.end(), {loops_.back().low, loops_.back().high, loops_.back().fails});
  }
  std::set<Register> in_lanes{loops_.back().variable, element_, fails_};
  for (const Register at : program.needed_for(wanted)) {
    const Instruction& next = program[at];
    if (is_call(next.op)) return false;
    if (next.op == Op::kConstant || next.op == Op::kVariable) continue;
    (next.level == 0 ? uniform_code_ : lane_code_).push_back(at);
    if (next.level > 0) in_lanes.insert({at, next.x, reads_list(next.op) ? 0 : next.y, next.z});
    if (next.level > 0 && next.op == Op::kItem)
      lane_bytes_ = std::max(lane_bytes_, lane_bytes_for(ConstantList::at(program[next.y].value).range()));
  }
  places_.resize(program.size());
  std::size_t lanes = 0;
  for (const Register at : in_lanes) {
    lane_bytes_ = std::max(lane_bytes_, lane_bytes_for(program[at].range));
    if (program[at].level == 0) lane_inputs_.push_back(at);
    places_[at] = std::exchange(lanes, lanes + kItemsAtOnce);
  }
  if (lanes * lane_bytes_ > kMostLaneBytes) return false;
  lane_memory_.resize(lanes * lane_bytes_);
  registers_ = program.registers();
  return true;
}

std::optional<Int> Reduction::run(ScalarMachine& machine, std::span<const Int> inputs) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!is_within({inputs[i], inputs[i]}, (*program_)[inputs_[i]].range)) return std::nullopt;
    registers_[inputs_[i]] = inputs[i];
  }
  total_ = absent_;
  items_left_ = most_items_;
  if (loop(machine, 0) == Stop::kUnsure) return std::nullopt;
  // The extreme of no items is an error.
  return (fold_ == Op::kMin || fold_ == Op::kMax) && total_ == absent_ ? std::nullopt : std::optional(total_);
}

Reduction::Stop Reduction::loop(ScalarMachine& machine, std::size_t depth) {
  pulse();
  machine.run(*program_, uniform_code_, registers_.data());
  const Loop& own = loops_[depth];
  const Interval values{registers_[own.low], registers_[own.high]};
  if (registers_[own.fails] != 0) return Stop::kUnsure;
  if (values.low > values.high) return Stop::kNotYet;
  const auto last = static_cast<std::uint64_t>(wrapping_subtract(values.high, values.low));
  if (last >= items_left_) return Stop::kUnsure;
  items_left_ -= last + 1;
  if (depth + 1 == loops_.size()) {
    if (lane_bytes_ == 2) return fold_lanes<std::int16_t>(values);
    return lane_bytes_ == 4 ? fold_lanes<std::int32_t>(values) : fold_lanes<Int>(values);
  }
  Stop stop = Stop::kNotYet;
  for (std::uint64_t i = 0; i <= last && stop == Stop::kNotYet; ++i) {
    registers_[own.variable] = values.low + static_cast<Int>(i);
    stop = loop(machine, depth + 1);
  }
  return stop;
}

// The lanes after the last item repeat it, so that every value stays within its interval.
template <typename T>
Reduction::Stop Reduction::fold_lanes(Interval values) {
  const Program& program = *program_;
  const auto all = static_cast<std::size_t>(values.high - values.low + 1);
  const auto lanes_for = [](std::size_t items) { return (items + kLaneGroup - 1) / kLaneGroup * kLaneGroup; };
  for (const Register at : lane_inputs_)
    std::fill_n(lanes_of<T>(at), lanes_for(std::min(all, kItemsAtOnce)), static_cast<T>(registers_[at]));
  for (std::size_t done = 0; done < all; done += kItemsAtOnce) {
    const std::size_t items = std::min(all - done, kItemsAtOnce);
    const std::size_t lanes = lanes_for(items);
    pulse(lanes / kLaneGroup);
    T* const binder = lanes_of<T>(loops_.back().variable);
    std::iota(binder, binder + items - 1, static_cast<T>(values.low + static_cast<Int>(done)));
    std::fill(binder + items - 1, binder + lanes, static_cast<T>(values.low + static_cast<Int>(done + items - 1)));
    for (const Register at : lane_code_) {
      const Instruction& next = program[at];
      const ConstantList* const list = reads_list(next.op) ? &ConstantList::at(program[next.y].value) : nullptr;
      run_lanes({next.op, sizeof(T), lanes_of<T>(at), lanes_of<T>(next.x), lanes_of<T>(list != nullptr ? 0 : next.y),
                 lanes_of<T>(next.z), program[next.y].level == 0, list},
                lanes);
    }
    if (fails_ != 0 && fold_items<T>(Op::kOr, 0, {lanes_of<T>(fails_), items}) != 0) return Stop::kUnsure;
    total_ = fold_items<T>(fold_, total_, {lanes_of<T>(element_), items});
    if (may_stop_ && total_ != absent_) return Stop::kDecided;
  }
  return Stop::kNotYet;
}

}  // namespace bouton
