// The stated limits of the rule language. docs/language.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bouton {

inline constexpr std::size_t kMaxSourceBytes = std::size_t{4} << 20U;

// Brackets, `if`s, prefix operators and binders inside one another, as written.
inline constexpr int kMaxNesting = 256;

// The height of a syntax tree with its lets written out, a binder counting as a level.
inline constexpr int kMaxExpressionDepth = 1024;

// Calls of one function inside one another. See recursion.h.
inline constexpr std::uint32_t kMaxCallDepth = 30'000'000;
inline constexpr std::uint32_t kMaxRisingCalls = 10'020'000;
inline constexpr std::uint32_t kMaxOtherCalls = 20'000;

inline constexpr std::size_t kMaxArguments = 32;
inline constexpr int kMaxPiles = 256;

// The lists of argument types of one function, and the functions that call each other.
inline constexpr std::size_t kMaxCopies = 64;
inline constexpr std::size_t kMaxGroup = 64;

// `state` and `pointer` statements.
inline constexpr std::size_t kMaxStates = 64;

// Combinations of state values on one list of piles, where they are gone through one by one.
inline constexpr std::size_t kMaxStateValues = std::size_t{1} << 22U;

// Items of a list that is built, those of inner lists included. A range that is only looped over is not built.
inline constexpr std::size_t kMaxListLength = std::size_t{1} << 22U;

}  // namespace bouton
