// An integer as a constant plus multiples of leaves. A leaf is a variable, or a function of older terms.
#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "core/prove/automata/big.h"
#include "core/rules/value.h"

namespace bouton::proof {

using LeafId = std::uint32_t;

struct Term {
  Big constant = 0;
  std::vector<std::pair<LeafId, Big>> parts;  // ascending, and no factor is 0

  Term() = default;
  Term(Big number) : constant(std::move(number)) {}  // NOLINT(google-explicit-constructor): as in `x + 1`
  Term(Int number) : constant(number) {}             // NOLINT(google-explicit-constructor)

  static Term of_leaf(LeafId leaf) {
    Term term;
    term.parts.emplace_back(leaf, 1);
    return term;
  }

  [[nodiscard]] bool is_constant() const { return parts.empty(); }
  [[nodiscard]] bool is_leaf() const { return constant == 0 && parts.size() == 1 && parts[0].second == 1; }

  bool operator==(const Term&) const = default;
  bool operator<(const Term& other) const { return std::tie(constant, parts) < std::tie(other.constant, other.parts); }
};

inline Term operator+(const Term& left, const Term& right) {
  Term sum(Big(left.constant + right.constant));
  auto next = right.parts.begin();
  for (const auto& [leaf, factor] : left.parts) {
    while (next != right.parts.end() && next->first < leaf) sum.parts.push_back(*next++);
    Big both = factor;
    if (next != right.parts.end() && next->first == leaf) both += next++->second;
    if (both != 0) sum.parts.emplace_back(leaf, std::move(both));
  }
  sum.parts.insert(sum.parts.end(), next, right.parts.end());
  return sum;
}

inline Term operator*(const Big& factor, Term term) {
  if (factor == 0) return 0;
  term.constant *= factor;
  for (auto& part : term.parts) part.second *= factor;
  return term;
}

inline Term operator-(const Term& term) { return -1 * term; }
inline Term operator-(const Term& left, const Term& right) { return left + -right; }

// An end that is missing is infinite.
struct Span {
  std::optional<Big> low;
  std::optional<Big> high;

  [[nodiscard]] bool is_natural() const { return low && *low >= 0; }
  [[nodiscard]] bool has_at_most(const Big& values) const { return low && high && *high - *low < values; }
};

}  // namespace bouton::proof
