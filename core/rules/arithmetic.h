// The integer operations of the rule language. Each is exact, and is empty where the language has an error.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>

#include "core/rules/value.h"

namespace bouton {

inline constexpr Int kMaxInt = std::numeric_limits<Int>::max();
inline constexpr Int kMinInt = std::numeric_limits<Int>::min();

inline std::optional<Int> checked_add(Int x, Int y) {
  Int sum = 0;
  if (__builtin_add_overflow(x, y, &sum)) return std::nullopt;
  return sum;
}

inline std::optional<Int> checked_subtract(Int x, Int y) {
  Int difference = 0;
  if (__builtin_sub_overflow(x, y, &difference)) return std::nullopt;
  return difference;
}

inline std::optional<Int> checked_multiply(Int x, Int y) {
  Int product = 0;
  if (__builtin_mul_overflow(x, y, &product)) return std::nullopt;
  return product;
}

inline std::optional<Int> checked_negate(Int x) { return checked_subtract(0, x); }

inline std::optional<Int> checked_abs(Int x) { return x < 0 ? checked_negate(x) : x; }

// Rounds down.
inline std::optional<Int> checked_divide(Int x, Int y) {
  if (y == 0) return std::nullopt;
  if (y == -1) return checked_negate(x);
  return x / y - (x % y != 0 && (x < 0) != (y < 0) ? 1 : 0);
}

// Has the sign of the divisor.
inline std::optional<Int> checked_modulo(Int x, Int y) {
  if (y == 0) return std::nullopt;
  if (y == -1) return 0;
  const Int rest = x % y;
  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

inline std::optional<Int> checked_pow(Int base, Int exponent) {
  if (exponent < 0) return std::nullopt;
  Int power = 1;
  while (true) {
    if (exponent % 2 == 1 && __builtin_mul_overflow(power, base, &power)) return std::nullopt;
    exponent /= 2;
    if (exponent == 0) return power;
    if (__builtin_mul_overflow(base, base, &base)) return std::nullopt;
  }
}

inline std::uint64_t magnitude(Int x) {
  return x < 0 ? 0 - static_cast<std::uint64_t>(x) : static_cast<std::uint64_t>(x);
}

// Never negative.
inline std::optional<Int> checked_gcd(Int x, Int y) {
  const std::uint64_t divisor = std::gcd(magnitude(x), magnitude(y));
  if (divisor > magnitude(kMaxInt)) return std::nullopt;
  return static_cast<Int>(divisor);
}

// Never negative.
inline std::optional<Int> checked_lcm(Int x, Int y) {
  if (x == 0 || y == 0) return 0;
  Int multiple = 0;
  if (__builtin_mul_overflow(magnitude(x) / std::gcd(magnitude(x), magnitude(y)), magnitude(y), &multiple)) {
    return std::nullopt;
  }
  return multiple;
}

inline constexpr Int kMostForFloorPhi = 5'700'357'409'661'599'242;

// The ratio less 1 is cut off after 128 binary places, which takes less than 2^-65 from the product. No multiple of
// the ratio comes that near an integer: the gap is above 1 / (sqrt(5) x + 1).
inline std::optional<Int> checked_floor_phi(Int x) {
  __extension__ using WideNatural = unsigned __int128;
  if (x < 0 || x > kMostForFloorPhi) return std::nullopt;
  const WideNatural times = magnitude(x);
  return x + static_cast<Int>((times * 0x9e3779b97f4a7c15U + (times * 0xf39cc0605cedc834U >> 64U)) >> 64U);
}

inline std::optional<Int> checked_isqrt(Int x) {
  if (x < 0) return std::nullopt;
  // The floating-point root is only a first guess.
  auto root = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(x)));
  while (root * root > magnitude(x)) --root;
  while ((root + 1) * (root + 1) <= magnitude(x)) ++root;
  return static_cast<Int>(root);
}

inline std::optional<Int> checked_popcount(Int x) {
  if (x < 0) return std::nullopt;
  return std::popcount(magnitude(x));
}

inline std::optional<Int> checked_bit(Int x, Int place) {
  if (x < 0 || place < 0) return std::nullopt;
  return place < 64 ? static_cast<Int>((magnitude(x) >> magnitude(place)) & 1U) : 0;
}

inline std::optional<Int> checked_ilog2(Int x) {
  if (x <= 0) return std::nullopt;
  return 63 - std::countl_zero(magnitude(x));
}

inline std::optional<Int> checked_v2(Int x) {
  if (x <= 0) return std::nullopt;
  return std::countr_zero(magnitude(x));
}

}  // namespace bouton
