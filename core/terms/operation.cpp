#include "core/terms/operation.h"

#include <bit>
#include <initializer_list>

#include "core/rules/arithmetic.h"
#include "core/rules/primes.h"
#include "core/terms/constant_list.h"

namespace bouton {
namespace {

__extension__ using Wide = __int128;

constexpr Interval kAnything{};

const ConstantList& list_at(Int handle) { return ConstantList::at(handle); }
Int wrapping_divide(Int x, Int y) { return checked_divide(x, y).value_or(y == 0 ? 0 : x); }
Int wrapping_gcd(Int x, Int y) { return checked_gcd(x, y).value_or(kMinInt); }
std::optional<Int> clamped_floor_phi(Int x) { return checked_floor_phi(std::min(x, kMostForFloorPhi)); }
std::optional<Int> clamped_pow(Int x, Int y) { return checked_pow(x, std::max<Int>(y, 0)); }

std::optional<Interval> hull(std::initializer_list<Wide> corners) {
  const Wide low = std::min(corners);
  const Wide high = std::max(corners);
  if (low < kAnything.low || high > kAnything.high) return std::nullopt;
  return Interval{static_cast<Int>(low), static_cast<Int>(high)};
}

// The exact ranges of operations that may overflow, or nothing if they do.
std::optional<Interval> exact_sum(Interval x, Interval y) { return hull({Wide{x.low} + y.low, Wide{x.high} + y.high}); }
std::optional<Interval> exact_difference(Interval x, Interval y) {
  return hull({Wide{x.low} - y.high, Wide{x.high} - y.low});
}
std::optional<Interval> exact_product(Interval x, Interval y) {
  return hull({Wide{x.low} * y.low, Wide{x.low} * y.high, Wide{x.high} * y.low, Wide{x.high} * y.high});
}
std::optional<Interval> exact_power(Interval x, Interval y) {
  if (x.low == kAnything.low) return std::nullopt;
  const std::optional<Int> most = clamped_pow(std::max({-x.low, x.high, Int{1}}), y.high);
  if (!most) return std::nullopt;
  return Interval{x.low < 0 ? -*most : std::min<Int>(x.low, 1), *most};
}

Interval unless_wrapped(std::optional<Interval> exact) { return exact.value_or(kAnything); }
Interval may_wrap(std::optional<Interval> exact) { return {0, static_cast<Int>(!exact)}; }

// For an operation that never falls as an operand rises.
Interval bound_rising(Op op, Interval x, Interval y) { return {apply(op, x.low, y.low), apply(op, x.high, y.high)}; }

Interval bound_places(Interval x) { return {0, checked_ilog2(x.high).value_or(0) + 1}; }

Interval bound_totient(Interval x) { return {x.low >= 1 ? 1 : 0, std::max<Int>(x.high, 0)}; }

Interval bound_gcd(Interval x, Interval y) {
  if (x.low == kAnything.low || y.low == kAnything.low) return kAnything;
  return {0, std::max({-x.low, x.high, -y.low, y.high})};
}

Interval bound_select(Interval x, Interval y, Interval z) {
  if (is_point(x)) return x.low != 0 ? y : z;
  return {std::min(y.low, z.low), std::max(y.high, z.high)};
}

Interval bound_quotient(Interval x, Interval y) {
  if (y.low > 0) {
    return *hull({wrapping_divide(x.low, y.low), wrapping_divide(x.low, y.high), wrapping_divide(x.high, y.low),
                  wrapping_divide(x.high, y.high)});
  }
  if (x.low >= 0 && y.low >= 0) return {0, x.high};
  return hull({x.low, x.high, -Wide{x.low}, -Wide{x.high}}).value_or(kAnything);
}

Interval bound_remainder(Interval x, Interval y) {
  if (is_point(y) && y.low > 0 && wrapping_divide(x.low, y.low) == wrapping_divide(x.high, y.low)) {
    return {apply_costly(Op::kModulo, x.low, y.low), apply_costly(Op::kModulo, x.high, y.low)};
  }
  const Int high = y.high > 0 ? y.high - 1 : 0;
  return {y.low < 0 ? y.low + 1 : 0, x.low >= 0 ? std::min(high, x.high) : high};
}

// All ones up to the highest bit of x.
Int smear(Int x) { return x == 0 ? 0 : kMaxInt >> (std::countl_zero(static_cast<std::uint64_t>(x)) - 1); }

Interval bound_bitwise(Op op, Interval x, Interval y) {
  if (x.low >= 0 && y.low >= 0) {
    // The bits above those that vary in either operand are known.
    const Int varying = smear((x.low ^ x.high) | (y.low ^ y.high));
    const Int known = apply(op, x.low, y.low) & ~varying;
    const Int high = known | varying;
    return {known, op == Op::kBitAnd ? std::min({high, x.high, y.high}) : high};
  }
  const Int high = smear(std::max({x.high, y.high, ~x.low, ~y.low}));
  return {~high, high};
}

Interval bound_comparison(Op op, Interval x, Interval y) {
  if (op == Op::kLessEqual) return {static_cast<Int>(x.high <= y.low), static_cast<Int>(x.low <= y.high)};
  return {0, static_cast<Int>(x.low <= y.high && y.low <= x.high)};
}

}  // namespace

#define BOUTON_IS(id, ...) op == Op::id ||
bool is_costly(Op op) { return BOUTON_OPS(BOUTON_NOTHING, BOUTON_NOTHING, BOUTON_IS) false; }

#define BOUTON_IDENTITY(id, value, range, identity) \
  case Op::id:                                      \
    return identity;
std::optional<Int> identity_of(Op op) {
  switch (op) {
    BOUTON_OPS(BOUTON_NOTHING, BOUTON_IDENTITY, BOUTON_IDENTITY)  // NOLINT(bugprone-branch-clone)
    BOUTON_OPS(BOUTON_OP_CASE, BOUTON_NOTHING, BOUTON_NOTHING)
    break;
  }
  return std::nullopt;
}

#define BOUTON_VALUE(id, value, ...) \
  case Op::id:                       \
    return std::optional<Int>(value).value_or(0);
Int apply_costly(Op op, Int x, Int y) {
  switch (op) {
    BOUTON_OPS(BOUTON_NOTHING, BOUTON_NOTHING, BOUTON_VALUE)
    BOUTON_OPS(BOUTON_OP_CASE, BOUTON_OP_CASE, BOUTON_NOTHING)
    break;
  }
  unexpected_case();
}

#define BOUTON_RANGE(id, value, range, ...) \
  case Op::id:                              \
    return range;
Interval bound(Op op, Interval x, Interval y, Interval z) {
  if (is_point(x) && is_point(y) && is_point(z)) {
    const Int value = apply(op, x.low, y.low, z.low);
    return {value, value};
  }
  switch (op) {
    BOUTON_OPS(BOUTON_NOTHING, BOUTON_RANGE, BOUTON_RANGE)  // NOLINT(bugprone-branch-clone)
    BOUTON_OPS(BOUTON_OP_CASE, BOUTON_NOTHING, BOUTON_NOTHING)
    break;
  }
  unexpected_case();
}

}  // namespace bouton
