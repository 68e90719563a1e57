// The interpreter's built-in functions.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

#include "core/rules/apply_builtin.h"
#include "core/rules/interpreter.h"
#include "core/rules/limits.h"
#include "core/rules/past_limit.h"
#include "core/rules/spellings.h"

namespace bouton {
namespace {

bool is_defined(Builtin function, Int x, Int y) {
  return x >= traits_of(function).least_x && y >= traits_of(function).least_y;
}

std::string why_undefined(const Expr& expr, Int x, Int y) {
  const BuiltinTraits& function = traits_of(expr.builtin);
  const std::string call =
      fmt::format("{}({}{})", function.name, x, expr.operands.size() > 1 ? fmt::format(", {}", y) : "");
  if (is_defined(expr.builtin, x, y)) return "overflow: " + call + " does not fit in 64 bits";
  if (expr.builtin == Builtin::kPow) return call + " is undefined: the exponent must not be negative";
  if (function.least_x == 1) return call + " is undefined: it needs a positive integer";
  return call + " is undefined: it takes no negative integer";
}

}  // namespace

Int Interpreter::builtin_number(const Expr& expr, const CallFrame& frame) {
  using enum BuiltinTraits::Form;
  switch (traits_of(expr.builtin).form) {
    case kFold:
    case kFoldOfSome:
    case kCount:
      return fold(expr, frame);
    case kMex:
      return mex(expr, frame);
    case kQuantifier: {
      const bool is_any = expr.builtin == Builtin::kAny;
      return any_truth_is(is_any, expr.operands[0], frame) == is_any ? 1 : 0;
    }
    case kLength:
      return length(expr.operands[0], frame);
    case kTest:
    case kOfOne:
    case kOfTwo:
      return integer_function(expr, frame);
    case kReorder:
    case kSubsets:
    case kProduct:
    case kJoin:
    case kRotations:
    case kDivisors:
      break;
  }
  unexpected_case();
}

void Interpreter::for_each_argument(const Expr& expr, const CallFrame& frame, FunctionRef<void(Int)> visit) {
  if (expr.operands[0].type.depth == 0) {
    for (const Expr& operand : expr.operands) visit(number(operand, frame));
    return;
  }
  stream(expr.operands[0], frame, [&](const Value& item) {
    visit(item.number());
    return false;
  });
}

Int Interpreter::fold(const Expr& expr, const CallFrame& frame) {
  const Builtin function = expr.builtin;
  std::optional<Int> result;
  if (traits_of(function).form != BuiltinTraits::Form::kFoldOfSome) result = empty_fold(function);
  for_each_argument(expr, frame, [&](Int item) {
    result = result ? apply_builtin(function, *result, item) : item;
    if (!result) {
      throw PastLimit(
          error_at(expr.where, frame, fmt::format("overflow: this {} does not fit in 64 bits", spelling(function))));
    }
  });
  if (!result) fail(expr.where, frame, fmt::format("'{}' of an empty list is undefined", spelling(function)));
  return *result;
}

Int Interpreter::mex(const Expr& expr, const CallFrame& frame) {
  constexpr Int kWordBits = 64;
  std::uint64_t small = 0;
  std::vector<Int> large;
  for_each_argument(expr, frame, [&](Int item) {
    if (item >= kWordBits) large.push_back(item);
    if (item >= 0 && item < kWordBits) small |= std::uint64_t{1} << magnitude(item);
    if (large.size() > kMaxListLength) fail_too_long(expr.operands[0], frame);
    list_room_.require(large.size() / 4);  // A plain integer is smaller than an item.
  });
  Int least = std::countr_one(small);
  if (least < kWordBits) return least;
  std::sort(large.begin(), large.end());
  for (const Int item : large) least += item == least ? 1 : 0;
  return least;
}

// Only a generator stops early: a list in brackets is computed whole, with any error in it.
bool Interpreter::any_truth_is(bool wanted, const Expr& list, const CallFrame& frame) {
  bool found = false;
  stream(list, frame, [&](const Value& item) {
    found = found || (item.number() != 0) == wanted;
    return found && list.is_generator;
  });
  return found;
}

Int Interpreter::length(const Expr& list, const CallFrame& frame) {
  if (list.kind == ExprKind::kPiles) return rules_.is_heap_game ? std::ssize(frame.position_.piles) : game_.piles;
  const auto range = as_range(list, frame);
  if (!range) return static_cast<Int>(value(list, frame).items().size());
  if (range->high < range->low) return 0;
  if (span_of(*range) >= magnitude(kMaxInt))
    throw PastLimit(error_at(list.where, frame, "overflow: this length does not fit in 64 bits"));
  return range->high - range->low + 1;
}

Int Interpreter::integer_function(const Expr& expr, const CallFrame& frame) {
  const Int x = number(expr.operands[0], frame);
  const Int y = expr.operands.size() > 1 ? number(expr.operands[1], frame) : 0;
  const std::optional<Int> result = apply_builtin(expr.builtin, x, y);
  if (result) return *result;
  if (is_defined(expr.builtin, x, y)) throw PastLimit(error_at(expr.where, frame, why_undefined(expr, x, y)));
  fail(expr.where, frame, why_undefined(expr, x, y));
}

Value Interpreter::divisors(const Expr& expr, const CallFrame& frame) {
  const Int x = number(expr.operands[0], frame);
  if (x < 1) fail(expr.where, frame, why_undefined(expr, x, 0));
  const std::vector<Int> found = divisors_of(x);
  list_room_.require(found.size());
  step(found.size());
  return list_room_.keep(std::vector<Value>(found.begin(), found.end()), found.size());
}

Value Interpreter::builtin_list(const Expr& expr, const CallFrame& frame) {
  if (expr.builtin == Builtin::kJoin) return build(expr, frame);
  if (expr.builtin == Builtin::kDivisors) return divisors(expr, frame);
  const Value list = value(expr.operands[0], frame);
  std::optional<Value> result;
  if (expr.builtin == Builtin::kRotations) {
    result = rotations_of(list, list_room_);
  } else if (expr.builtin == Builtin::kProduct) {
    result = product_of(list.items(), list_room_);
  } else if (expr.builtin == Builtin::kSubsets) {
    const Int size = number(expr.operands[1], frame);
    if (size < 0) fail(expr.operands[1].where, frame, fmt::format("a subset cannot have {} elements", size));
    result = subsets_of(list.items(), static_cast<std::size_t>(size), list_room_);
  } else {
    assert(expr.builtin == Builtin::kSorted || expr.builtin == Builtin::kReverse);
    list_room_.require(list.items().size());
    std::vector<Value> items(list.items().rbegin(), list.items().rend());
    if (expr.builtin == Builtin::kSorted) std::sort(items.begin(), items.end());
    result = list_room_.keep(std::move(items), list.items().size());
  }
  if (!result) fail_too_long(expr, frame);
  step(result->items().size());
  return *result;
}

}  // namespace bouton
