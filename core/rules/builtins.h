// The one table of the built-in functions. The parser, the types, the interpreter, the test for symmetry and the
// lowering to terms all go by a function's form, so a new function of a known form needs only its arithmetic
// (arithmetic.h), a row here, and its operation (terms/operation.h), without which it does not compile.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <string_view>

#include "core/base/tables.h"
#include "core/rules/value.h"

// A row has the enumerator; the result for the integers x and y, or for a fold one step; and then its BuiltinTraits.
// clang-format off
#define BOUTON_BUILTINS(ROW)                                                   \
  ROW(kSum,       checked_add(x, y),    "sum",       Form::kFold)              \
  ROW(kMin,       std::min(x, y),       "min",       Form::kFoldOfSome)        \
  ROW(kMax,       std::max(x, y),       "max",       Form::kFoldOfSome)        \
  ROW(kXor,       x ^ y,                "xor",       Form::kFold)              \
  ROW(kGcd,       checked_gcd(x, y),    "gcd",       Form::kFold)              \
  ROW(kBitAnd,    x & y,                "bitand",    Form::kFoldOfSome)        \
  ROW(kBitOr,     x | y,                "bitor",     Form::kFold)              \
  ROW(kMex,       {},                   "mex",       Form::kMex)               \
  ROW(kCount,     checked_add(x, y),    "count",     Form::kCount)             \
  ROW(kAll,       {},                   "all",       Form::kQuantifier)        \
  ROW(kAny,       {},                   "any",       Form::kQuantifier)        \
  ROW(kLen,       {},                   "len",       Form::kLength)            \
  ROW(kSorted,    {},                   "sorted",    Form::kReorder)           \
  ROW(kReverse,   {},                   "reverse",   Form::kReorder)           \
  ROW(kAbs,       checked_abs(x),       "abs",       Form::kOfOne)             \
  ROW(kPow,       checked_pow(x, y),    "pow",       Form::kOfTwo, kAnyInt, 0) \
  ROW(kIsqrt,     checked_isqrt(x),     "isqrt",     Form::kOfOne, 0)          \
  ROW(kPopcount,  checked_popcount(x),  "popcount",  Form::kOfOne, 0)          \
  ROW(kBit,       checked_bit(x, y),    "bit",       Form::kOfTwo, 0, 0)       \
  ROW(kIlog2,     checked_ilog2(x),     "ilog2",     Form::kOfOne, 1)          \
  ROW(kV2,        checked_v2(x),        "v2",        Form::kOfOne, 1)          \
  ROW(kSubsets,   {},                   "subsets",   Form::kSubsets)           \
  ROW(kProduct,   {},                   "product",   Form::kProduct)           \
  ROW(kJoin,      {},                   "join",      Form::kJoin)              \
  ROW(kRotations, {},                   "rotations", Form::kRotations)         \
  ROW(kDivisors,  {},                   "divisors",  Form::kDivisors, 1)       \
  ROW(kTotient,   checked_totient(x),   "totient",   Form::kOfOne, 1)          \
  ROW(kIsPrime,   is_prime(x),          "is_prime",  Form::kTest)              \
  ROW(kLcm,       checked_lcm(x, y),    "lcm",       Form::kFold)              \
  ROW(kFloorPhi,  checked_floor_phi(x), "floor_phi", Form::kOfOne, 0)
// clang-format on

namespace bouton {

enum class Builtin { BOUTON_BUILTINS(BOUTON_ENUMERATOR) };

struct BuiltinTraits {
  enum class Form {
    kFold,        // of several integers, a list or a generator, in any order; see empty_fold
    kFoldOfSome,  // the same, but undefined if there are none
    kMex,
    kCount,
    kQuantifier,
    kLength,
    kReorder,
    kSubsets,
    kProduct,
    kJoin,
    kRotations,
    kDivisors,
    kTest,   // of one integer, and gives a truth value
    kOfOne,  // integer
    kOfTwo,
  };
  std::string_view name;
  Form form;
  Int least_x = kAnyInt;  // below these it is undefined; any other error is an overflow
  Int least_y = kAnyInt;

  static constexpr Int kAnyInt = std::numeric_limits<Int>::min();
};

inline constexpr auto kBuiltins = [] {
  using Form = BuiltinTraits::Form;
  constexpr Int kAnyInt = BuiltinTraits::kAnyInt;
#define BOUTON_ROW(id, result, ...) BuiltinTraits{__VA_ARGS__},
  return std::array{BOUTON_BUILTINS(BOUTON_ROW)};
#undef BOUTON_ROW
}();

inline const BuiltinTraits& traits_of(Builtin function) { return kBuiltins[static_cast<std::size_t>(function)]; }

inline Int empty_fold(Builtin function) { return function == Builtin::kLcm ? 1 : 0; }

// A binder or an argument hides any function but those of the first release, whose files rely on that.
inline bool outranks_locals(Builtin function) { return function <= Builtin::kProduct; }

inline bool is_quantifier(Builtin function) { return traits_of(function).form == BuiltinTraits::Form::kQuantifier; }

// The functions that take several integers, a list or a generator. The order of their arguments does not matter.
inline bool is_fold(Builtin function) {
  using enum BuiltinTraits::Form;
  const BuiltinTraits::Form form = traits_of(function).form;
  return form == kFold || form == kFoldOfSome || form == kMex;
}

}  // namespace bouton
