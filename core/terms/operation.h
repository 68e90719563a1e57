// The operations of terms and programs. Each is total: it wraps, or gives 0 where the rule language has an error.
// Errors are tracked apart, as conditions of their own, so that a whole strip can be evaluated without a branch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>

#include "core/rules/builtins.h"

// The one table of the operations. A row has the enumerator; its value for x, y and z, where nothing stands for 0; an
// interval that holds the value, given theirs; and its identity, if it chains any number of operands in any order.
// A PLAIN operation also needs a case in the lanes and in the native code. They run a COSTLY one as a function.
// kNot, kAnd, kOr and kDiffer ("an odd number are true") take truth values, 0 or 1. For kItem and kMember, see
// constant_list.h.
// clang-format off
#define BOUTON_OPS(STRUCTURE, PLAIN, COSTLY)                                                                       \
  STRUCTURE(kConstant, -)                                                                                          \
  STRUCTURE(kVariable, -)                                                                                          \
  STRUCTURE(kOpaque, -)      /* the scalar evaluator's value of an expression */                                   \
  STRUCTURE(kOpaqueFails, -) /* whether there is none: the evaluation is an error, or is not reached */            \
  STRUCTURE(kSum, -)         /* in terms only, where it stands for kAdd and kSubtract: a constant plus multiples */ \
  PLAIN(kAdd,                wrapping_add(x, y),      unless_wrapped(exact_sum(x, y)), {})                         \
  PLAIN(kSubtract,           wrapping_subtract(x, y), unless_wrapped(exact_difference(x, y)), {})                  \
  PLAIN(kMultiply,           wrapping_multiply(x, y), unless_wrapped(exact_product(x, y)), {})                     \
  PLAIN(kMin,                std::min(x, y),          bound_rising(op, x, y), Interval{}.high)                     \
  PLAIN(kMax,                std::max(x, y),          bound_rising(op, x, y), Interval{}.low)                      \
  PLAIN(kXor,                x ^ y,                   bound_bitwise(op, x, y), 0)                                  \
  PLAIN(kBitAnd,             x & y,                   bound_bitwise(op, x, y), -1)                                 \
  PLAIN(kBitOr,              x | y,                   bound_bitwise(op, x, y), 0)                                  \
  PLAIN(kSelect,             x != 0 ? y : z,          bound_select(x, y, z), {})                                   \
  PLAIN(kLessEqual,          x <= y,                  bound_comparison(op, x, y), {})                              \
  PLAIN(kEqual,              x == y,                  bound_comparison(op, x, y), {})                              \
  PLAIN(kNot,                x ^ 1,                   kTruthRange, {})                                             \
  PLAIN(kAnd,                x & y,                   bound_rising(op, x, y), 1)                                   \
  PLAIN(kOr,                 x | y,                   bound_rising(op, x, y), 0)                                   \
  PLAIN(kDiffer,             x ^ y,                   kTruthRange, 0)                                              \
  COSTLY(kDivide,            wrapping_divide(x, y),   bound_quotient(x, y), {})                                    \
  COSTLY(kModulo,            checked_modulo(x, y),    bound_remainder(x, y), {})                                   \
  COSTLY(kGcd,               wrapping_gcd(x, y),      bound_gcd(x, y), 0)                                          \
  COSTLY(kPow,               clamped_pow(x, y),       unless_wrapped(exact_power(x, y)), {})                       \
  COSTLY(kBit,               checked_bit(x, y),       kTruthRange, {})                                             \
  COSTLY(kIsqrt,             checked_isqrt(x),        bound_rising(op, x, y), {})                                  \
  COSTLY(kIlog2,             checked_ilog2(x),        bound_rising(op, x, y), {})                                  \
  COSTLY(kPopcount,          checked_popcount(x),     bound_places(x), {})                                         \
  COSTLY(kV2,                checked_v2(x),           bound_places(x), {})                                         \
  COSTLY(kIsPrime,           is_prime(x),             kTruthRange, {})                                             \
  COSTLY(kTotient,           checked_totient(x),      bound_totient(x), {})                                        \
  COSTLY(kFloorPhi,          clamped_floor_phi(x),    bound_rising(op, x, y), {})                                  \
  COSTLY(kItem,              list_at(y).item(x),      list_at(y.low).bound_item(x), {})                            \
  COSTLY(kMember,            list_at(y).has(x),       list_at(y.low).bound_member(x), {})                          \
  COSTLY(kAddOverflows,      !checked_add(x, y),      may_wrap(exact_sum(x, y)), {})                               \
  COSTLY(kSubtractOverflows, !checked_subtract(x, y), may_wrap(exact_difference(x, y)), {})                        \
  COSTLY(kMultiplyOverflows, !checked_multiply(x, y), may_wrap(exact_product(x, y)), {})                           \
  COSTLY(kPowOverflows,      !clamped_pow(x, y),      may_wrap(exact_power(x, y)), {})
// clang-format on

// Labels for a switch that treats the plain operations one by one.
#define BOUTON_OP_CASE(id, ...) case Op::id:
#define BOUTON_OTHER_OP_CASES BOUTON_OPS(BOUTON_OP_CASE, BOUTON_NOTHING, BOUTON_OP_CASE)

namespace bouton {

enum class Op : std::uint8_t { BOUTON_OPS(BOUTON_ENUMERATOR, BOUTON_ENUMERATOR, BOUTON_ENUMERATOR) };

// What computes a built-in function, and what tells if that overflows. Without an operation, the function is written
// out in others, or else left to the scalar evaluator.
struct Lowering {
  std::optional<Op> op = {};
  std::optional<Op> overflows = {};
};

inline Lowering lowering_of(Builtin function) {
  // clang-format off
  switch (function) {
    case Builtin::kMin:      return {Op::kMin};
    case Builtin::kMax:      return {Op::kMax};
    case Builtin::kXor:      return {Op::kXor};
    case Builtin::kGcd:      return {Op::kGcd};
    case Builtin::kBitAnd:   return {Op::kBitAnd};
    case Builtin::kBitOr:    return {Op::kBitOr};
    case Builtin::kAll:      return {Op::kAnd};
    case Builtin::kAny:      return {Op::kOr};
    case Builtin::kPow:      return {Op::kPow, Op::kPowOverflows};
    case Builtin::kIsqrt:    return {Op::kIsqrt};
    case Builtin::kPopcount: return {Op::kPopcount};
    case Builtin::kBit:      return {Op::kBit};
    case Builtin::kIlog2:    return {Op::kIlog2};
    case Builtin::kV2:       return {Op::kV2};
    case Builtin::kIsPrime:  return {Op::kIsPrime};
    case Builtin::kTotient:  return {Op::kTotient};
    case Builtin::kFloorPhi: return {Op::kFloorPhi};
    case Builtin::kJoin: case Builtin::kRotations: case Builtin::kDivisors: case Builtin::kLcm:
    case Builtin::kSum: case Builtin::kCount: case Builtin::kMex: case Builtin::kLen: case Builtin::kAbs:
    case Builtin::kSorted: case Builtin::kReverse: case Builtin::kSubsets: case Builtin::kProduct: return {};
  }
  // clang-format on
  unexpected_case();
}

struct Interval {
  Int low = std::numeric_limits<Int>::min();
  Int high = std::numeric_limits<Int>::max();

  bool operator==(const Interval&) const = default;
};

inline constexpr Interval kTruthRange{0, 1};

inline bool is_point(Interval range) { return range.low == range.high; }
inline bool is_within(Interval inner, Interval outer) { return outer.low <= inner.low && inner.high <= outer.high; }

inline Int wrapping_add(Int x, Int y) {
  return static_cast<Int>(static_cast<std::uint64_t>(x) + static_cast<std::uint64_t>(y));
}
inline Int wrapping_subtract(Int x, Int y) {
  return static_cast<Int>(static_cast<std::uint64_t>(x) - static_cast<std::uint64_t>(y));
}
inline Int wrapping_multiply(Int x, Int y) {
  return static_cast<Int>(static_cast<std::uint64_t>(x) * static_cast<std::uint64_t>(y));
}

inline bool is_division(Op op) { return op == Op::kDivide || op == Op::kModulo; }
bool is_costly(Op op);
std::optional<Int> identity_of(Op op);

Int apply_costly(Op op, Int x, Int y);

inline Int apply(Op op, Int x, Int y, Int z = 0) {
#define BOUTON_ROW(id, value, ...) \
  case Op::id:                     \
    return static_cast<Int>(value);
  switch (op) {
    BOUTON_OPS(BOUTON_NOTHING, BOUTON_ROW, BOUTON_NOTHING)  // NOLINT(bugprone-branch-clone)
    BOUTON_OTHER_OP_CASES
    break;
  }
#undef BOUTON_ROW
  return apply_costly(op, x, y);
}

// An interval that holds `apply` of all values in the operands' intervals.
Interval bound(Op op, Interval x, Interval y, Interval z = {0, 0});

}  // namespace bouton
