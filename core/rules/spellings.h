// How the keywords, operators and built-in functions are spelt.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "core/rules/syntax.h"

namespace bouton {

inline constexpr auto kStatementWords = std::to_array<std::string_view>(
    {"game", "about", "piles", "symmetric", "param", "pointer", "state", "require", "let", "move", "claim"});

// These are free for names, so they begin a statement only where a name cannot stand.
inline constexpr auto kUnreservedStatementWords = std::to_array<std::string_view>({"terminal", "heap"});

inline constexpr auto kExpressionWords = std::to_array<std::string_view>(
    {"for", "in", "where", "if", "then", "else", "iff", "implies", "or", "and", "not", "true", "false"});

template <std::size_t kSize>
bool is_among(std::string_view word, const std::array<std::string_view, kSize>& words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

inline bool is_keyword(std::string_view word) {
  return is_among(word, kStatementWords) || is_among(word, kExpressionWords);
}

#define BOUTON_SPELLING(id, text) std::string_view(text),
inline std::string_view spelling(Operator op) {
  return std::array{BOUTON_OPERATORS(BOUTON_SPELLING, BOUTON_SPELLING)}[static_cast<std::size_t>(op)];
}
inline std::string_view spelling(Builtin builtin) { return traits_of(builtin).name; }

inline std::optional<Builtin> find_builtin(std::string_view name) {
  const auto* found = std::ranges::find(kBuiltins, name, &BuiltinTraits::name);
  if (found == kBuiltins.end()) return std::nullopt;
  return static_cast<Builtin>(found - kBuiltins.begin());
}

}  // namespace bouton
