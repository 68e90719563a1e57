#include "core/rules/interpreter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "core/base/pulse.h"
#include "core/base/stack.h"
#include "core/base/wording.h"
#include "core/rules/arithmetic.h"
#include "core/rules/evaluator.h"
#include "core/rules/limits.h"
#include "core/rules/past_limit.h"
#include "core/rules/spellings.h"

namespace bouton {
namespace {

constexpr std::uint64_t kStepsBetweenPolls = 4096;

Int truth(bool value) { return value ? 1 : 0; }

std::optional<Int> apply(Int left, Operator op, Int right) {
  switch (op) {
    BOUTON_COMPARISON_CASES
    break;
    case Operator::kAdd:
      return checked_add(left, right);
    case Operator::kSubtract:
      return checked_subtract(left, right);
    case Operator::kMultiply:
      return checked_multiply(left, right);
    case Operator::kDivide:
      return checked_divide(left, right);
    case Operator::kModulo:
      return checked_modulo(left, right);
  }
  unexpected_case();
}

// Whether computing the items one at a time could skip an error in a later one.
bool has_items_to_compute(const Expr& list) {
  const auto is_computed = [](const Expr& item) { return item.kind != ExprKind::kLiteral; };
  return list.kind == ExprKind::kComprehension ||
         (list.kind == ExprKind::kList && std::any_of(list.operands.begin(), list.operands.end(), is_computed));
}

}  // namespace

Interpreter::Interpreter(const Game& game) : game_(game), rules_(*game.rules) { prepare_lets(); }

void Interpreter::raise_top(std::size_t top) {
  top_ = top;
  if (top > locals_.size()) locals_.resize(2 * top);
}

void Interpreter::poll() {
  pulse(kStepsBetweenPolls);
  if (steps_ > step_limit_) throw OutOfSteps();
  next_poll_ = std::min(steps_ + kStepsBetweenPolls, step_limit_);
}

RuleError Interpreter::error_at(const Location& where, const CallFrame& frame, const std::string& cause) const {
  if (frame.sight_ == CallFrame::Sight::kConstants) return {where, cause};
  const Position shown =
      frame.sight_ == CallFrame::Sight::kPiles ? Position{frame.position_.piles, {}} : frame.position_;
  return {where, fmt::format("at position {}: {}", describe(game_, shown), cause)};
}

void Interpreter::fail_index(const Expr& index, Int found, std::size_t size, const CallFrame& frame) const {
  fail(index.where, frame,
       fmt::format("index {} is out of range 1..{}{}", found, size,
                   found < 1 ? "; piles and lists are indexed from 1, so the first pile is a[1]" : ""));
}

void Interpreter::fail_operator(const Expr& operand, Int left, Operator op, Int right, const CallFrame& frame) const {
  const std::string operation = fmt::format("{} {} {}", left, spelling(op), right);
  if (right == 0) fail(operand.where, frame, "division by zero in " + operation);
  throw PastLimit(error_at(operand.where, frame, "overflow: " + operation + " does not fit in 64 bits"));
}

void Interpreter::fail_too_long(const Expr& list, const CallFrame& frame) const {
  throw PastLimit(
      error_at(list.where, frame, fmt::format("this list is too long: the limit is {} items", kMaxListLength)));
}

Int Interpreter::compute_number(const Expr& expr, const CallFrame& frame) {
  if (is_stack_low()) [[unlikely]] {
    return with_stack([&] { return compute_number(expr, frame); });
  }
  const auto index = static_cast<std::size_t>(expr.number);
  const std::vector<Int>& piles = frame.position_.piles;
  switch (expr.kind) {
    case ExprKind::kPileCount:
      return rules_.is_heap_game ? std::ssize(piles) : game_.piles;
    case ExprKind::kPile:
      return piles.empty() ? 0 : piles[index];  // no heaps count as the heap 0
    case ExprKind::kParam:
      return game_.params[index].number();
    case ExprKind::kState:
      return frame.position_.state[index].number();
    case ExprKind::kLet:
      return call(expr, frame).number();
    case ExprKind::kIsP:
      return truth(frame.grundy_ == 0);
    case ExprKind::kIsN:
      return truth(frame.grundy_ != 0);
    case ExprKind::kGrundy:
      return frame.grundy_;
    case ExprKind::kOther:
      return other_position(expr, frame);
    case ExprKind::kIf:
      return number(chosen_branch(expr, frame), frame);
    case ExprKind::kIff: {
      const bool left = holds(expr.operands[0], frame);
      return truth(left == holds(expr.operands[1], frame));
    }
    case ExprKind::kImplies:
      return truth(!holds(expr.operands[0], frame) || holds(expr.operands[1], frame));
    case ExprKind::kOr:
      return truth(any_operand_is(true, expr, frame));
    case ExprKind::kAnd:
      return truth(!any_operand_is(false, expr, frame));
    case ExprKind::kNot:
      return truth(!holds(expr.operands[0], frame));
    case ExprKind::kCompare:
      return truth(compare(expr, frame));
    case ExprKind::kIn:
      return truth(contains(expr, frame));
    case ExprKind::kArithmetic:
      return arithmetic(expr, frame);
    case ExprKind::kNegate:
      return negate(expr, frame);
    case ExprKind::kIndex:
      if (expr.operands[0].kind != ExprKind::kPiles) return item(expr, frame).number();
      return piles[checked_index(expr.operands[1], piles.size(), frame)];
    case ExprKind::kBuiltin:
      return builtin_number(expr, frame);
    case ExprKind::kLiteral:  // `number` does these two, and the others are lists
    case ExprKind::kLocal:
    case ExprKind::kPiles:
    case ExprKind::kRange:
    case ExprKind::kList:
    case ExprKind::kComprehension:
      break;
  }
  unexpected_case();
}

const Expr& Interpreter::chosen_branch(const Expr& conditional, const CallFrame& frame) {
  return conditional.operands[holds(conditional.operands[0], frame) ? 1 : 2];
}

bool Interpreter::any_operand_is(bool wanted, const Expr& expr, const CallFrame& frame) {
  return std::any_of(expr.operands.begin(), expr.operands.end(),
                     [&](const Expr& operand) { return holds(operand, frame) == wanted; });
}

bool Interpreter::compare(const Expr& expr, const CallFrame& frame) {
  if (expr.operands[0].type.depth > 0) return compare_lists(expr, frame);
  Int left = number(expr.operands[0], frame);
  for (std::size_t i = 0; i < expr.operators.size(); ++i) {
    const Int right = number(expr.operands[i + 1], frame);
    if (!is_ordered(left <=> right, expr.operators[i])) return false;
    left = right;
  }
  return true;
}

bool Interpreter::compare_lists(const Expr& expr, const CallFrame& frame) {
  Value left = value(expr.operands[0], frame);
  for (std::size_t i = 0; i < expr.operators.size(); ++i) {
    Value right = value(expr.operands[i + 1], frame);
    if ((left == right) != (expr.operators[i] == Operator::kEqual)) return false;
    left = std::move(right);
  }
  return true;
}

bool Interpreter::contains(const Expr& expr, const CallFrame& frame) {
  const Value wanted = value(expr.operands[0], frame);
  if (const auto range = as_range(expr.operands[1], frame))
    return range->low <= wanted.number() && wanted.number() <= range->high;
  const Expr& list = expr.operands[1];
  const bool is_kept = list.kind == ExprKind::kParam ||
                       (list.kind == ExprKind::kLet && list.operands.empty() && lets_[list.number].is_constant);
  if (is_kept && list.type.depth == 1 && !wanted.is_list()) {
    std::vector<Int>& sorted = sorted_lists_[{list.kind, list.number}];
    if (sorted.empty()) {
      const Value kept = value(list, frame);
      std::ranges::transform(kept.items(), std::back_inserter(sorted), &Value::number);
      std::ranges::sort(sorted);
    }
    step();
    return std::ranges::binary_search(sorted, wanted.number());
  }
  bool found = false;
  stream(list, frame, [&](const Value& item) {
    found = found || (item.is_list() ? item == wanted : item.number() == wanted.number());
    return false;
  });
  return found;
}

Int Interpreter::arithmetic(const Expr& expr, const CallFrame& frame) {
  Int left = number(expr.operands[0], frame);
  for (std::size_t i = 0; i < expr.operators.size(); ++i) {
    const Int right = number(expr.operands[i + 1], frame);
    const std::optional<Int> result = apply(left, expr.operators[i], right);
    if (!result) fail_operator(expr.operands[i + 1], left, expr.operators[i], right, frame);
    left = *result;
  }
  return left;
}

Int Interpreter::negate(const Expr& expr, const CallFrame& frame) {
  const Int operand = number(expr.operands[0], frame);
  if (operand == kMinInt) fail_operator(expr, 0, Operator::kSubtract, operand, frame);
  return -operand;
}

Value Interpreter::item(const Expr& expr, const CallFrame& frame) {
  const Value list = value(expr.operands[0], frame);
  if (expr.operands[1].type.depth == 0)
    return list.items()[checked_index(expr.operands[1], list.items().size(), frame)];
  std::size_t total = 0;
  return pick(expr, list, value(expr.operands[1], frame), total, frame);
}

// `total` is the weight of the result so far.
Value Interpreter::pick(const Expr& expr, const Value& list, const Value& index, std::size_t& total,
                        const CallFrame& frame) {
  if (!index.is_list()) {
    const auto place = static_cast<std::size_t>(index.number()) - 1;
    if (place >= list.items().size()) fail_index(expr.operands[1], index.number(), list.items().size(), frame);
    total += weight(list.items()[place]);
    return list.items()[place];
  }
  std::vector<Value> items;
  for (const Value& inner : index.items()) {
    items.push_back(pick(expr, list, inner, ++total, frame));
    if (total > kMaxListLength) fail_too_long(expr, frame);
    list_room_.require(total);
    step();
  }
  return list_room_.keep(std::move(items), index.items().size());
}

Value Interpreter::value(const Expr& expr, const CallFrame& frame) {
  if (expr.type.depth == 0) return Value(number(expr, frame));
  return with_stack([&] { return compute_list(expr, frame); });
}

Value Interpreter::compute_list(const Expr& expr, const CallFrame& frame) {
  if (expr.kind == ExprKind::kParam) return game_.params[static_cast<std::size_t>(expr.number)];
  if (expr.kind == ExprKind::kState) return frame.position_.state[static_cast<std::size_t>(expr.number)];
  if (expr.kind == ExprKind::kLocal) return local(expr, frame);
  if (expr.kind == ExprKind::kLet) return call(expr, frame);
  if (expr.kind == ExprKind::kIf) return value(chosen_branch(expr, frame), frame);
  if (expr.kind == ExprKind::kIndex) return item(expr, frame);
  if (expr.kind == ExprKind::kBuiltin) return builtin_list(expr, frame);
  assert(expr.kind == ExprKind::kPiles || expr.kind == ExprKind::kRange || expr.kind == ExprKind::kList ||
         expr.kind == ExprKind::kComprehension);
  return build(expr, frame);
}

Value Interpreter::build(const Expr& list, const CallFrame& frame) {
  std::vector<Value> items;
  std::size_t total = 0;
  const auto append = [&](const Value& item) {
    total += 1 + weight(item);
    if (total > kMaxListLength) fail_too_long(list, frame);
    list_room_.require(total);
    items.push_back(item);
    return false;
  };
  if (const auto range = as_range(list, frame)) {
    if (range->low <= range->high && span_of(*range) >= kMaxListLength) fail_too_long(list, frame);
    any_in_range(*range, append);
  } else if (list.kind == ExprKind::kBuiltin) {
    assert(list.builtin == Builtin::kJoin);
    for (const Expr& part : list.operands) stream(part, frame, append);
  } else {
    items.reserve(list.kind == ExprKind::kList ? list.operands.size() : frame.position_.piles.size());
    stream(list, frame, append);
  }
  return list_room_.keep(std::move(items), total);
}

std::optional<IntRange> Interpreter::as_range(const Expr& list, const CallFrame& frame) {
  if (list.kind == ExprKind::kRange) return IntRange{number(list.operands[0], frame), number(list.operands[1], frame)};
  if (list.kind != ExprKind::kLet || !list.operands.empty()) return std::nullopt;
  const Expr& body = rules_.lets[static_cast<std::size_t>(list.number)].body;
  if (body.kind != ExprKind::kRange) return std::nullopt;
  return as_range(body, enter({}, frame));
}

bool Interpreter::any_in_range(IntRange range, FunctionRef<bool(const Value&)> visit) {
  for (Int item = range.low; item <= range.high; ++item) {
    step();
    if (visit(Value(item))) return true;
    if (item == kMaxInt) break;
  }
  return false;
}

bool Interpreter::stream(const Expr& list, const CallFrame& frame, FunctionRef<bool(const Value&)> visit) {
  if (const auto range = as_range(list, frame)) return any_in_range(*range, visit);
  const auto any_of = [&](const auto& items, const auto& found) {
    step(items.size());
    return std::any_of(items.begin(), items.end(), found);
  };
  if (list.kind == ExprKind::kPiles) return any_of(frame.position_.piles, [&](Int pile) { return visit(Value(pile)); });
  if (list.kind == ExprKind::kList) {
    return any_of(list.operands, [&](const Expr& item) { return visit(value(item, frame)); });
  }
  if (list.kind == ExprKind::kComprehension) {
    return any_binding(list.binders, frame, [&] {
      return (list.operands.size() == 1 || holds(list.operands[1], frame)) && visit(value(list.operands[0], frame));
    });
  }
  const Value built = value(list, frame);
  return any_of(built.items(), visit);
}

// As stream, but the whole list is computed before its first item is visited.
bool Interpreter::any_item(const Expr& list, const CallFrame& frame, FunctionRef<bool(const Value&)> visit) {
  const Expr* chosen = &list;
  while (chosen->kind == ExprKind::kIf) chosen = &chosen_branch(*chosen, frame);
  if (!has_items_to_compute(*chosen)) return stream(*chosen, frame, visit);
  const Value built = value(*chosen, frame);
  step(built.items().size());
  return std::any_of(built.items().begin(), built.items().end(), visit);
}

void Interpreter::bind_parts(const Binder& binder, const Value& list, const CallFrame& frame) {
  if (std::ssize(list.items()) != binder.parts) {
    fail(binder.list.where, frame,
         fmt::format("there are {} names before 'in', but the list {} has {}", binder.parts, abridged(list),
                     counted(list.items().size(), "item")));
  }
  auto slot = static_cast<std::size_t>(binder.slot);
  for (const Value& part : list.items()) bind(frame, slot++, part);
}

bool Interpreter::any_binding(std::span<const Binder> binders, const CallFrame& frame, FunctionRef<bool()> body) {
  if (binders.empty()) return body();
  const std::span<const Binder> inner = binders.subspan(1);
  const Binder& binder = binders.front();
  return with_stack([&] {
    return any_item(binder.list, frame, [&](const Value& item) {
      if (binder.parts == 0) {
        bind(frame, static_cast<std::size_t>(binder.slot), item);
      } else {
        bind_parts(binder, item, frame);
      }
      return inner.empty() ? body() : any_binding(inner, frame, body);
    });
  });
}

}  // namespace bouton
