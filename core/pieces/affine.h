// Linear inequalities over the integers, and Fourier-Motzkin elimination: a variable goes when each of its lower bounds
// is set against each of its upper bounds. Every step keeps all integer solutions, so "cannot hold" is a proof, and
// "may hold" is not.
#pragma once

#include <compare>
#include <cstddef>
#include <vector>

#include "core/base/error.h"
#include "core/rules/value.h"

namespace bouton {

// The rules are not linear, or fall into too many pieces. The message says what some part of them does.
class NoPieces : public NoFastPath {
 public:
  using NoFastPath::NoFastPath;
};

// A constant plus multiples of numbered variables. Arithmetic that would overflow throws NoPieces.
struct Affine {
  Int constant = 0;
  std::vector<Int> factors{};  // the last is not 0

  static Affine variable(std::size_t index, Int factor = 1);
  Int operator[](std::size_t index) const { return index < factors.size() ? factors[index] : 0; }
  [[nodiscard]] bool is_constant() const { return factors.empty(); }
  [[nodiscard]] Affine without(std::size_t index) const;
  [[nodiscard]] Affine with(std::size_t index, const Affine& replacement) const;
  // With all variables replaced at once.
  [[nodiscard]] Affine with(const std::vector<Affine>& replacements) const;
  bool operator==(const Affine&) const = default;
};

Affine operator+(Affine x, const Affine& y);
Affine operator*(Int factor, Affine x);
inline Affine operator-(Affine x, const Affine& y) { return std::move(x) + -1 * y; }
inline Affine operator+(Affine x, Int y) { return std::move(x) + Affine{y}; }
inline Affine operator-(Affine x, Int y) { return std::move(x) - Affine{y}; }

// Each is at least 0.
using Inequalities = std::vector<Affine>;

Inequalities operator+(Inequalities x, const Inequalities& y);
inline Inequalities equation(const Affine& x, const Affine& y) { return {x - y, y - x}; }

// Divides each by its common factor, and keeps the tightest of those that are parallel.
void tighten(Inequalities& system);

// What follows for the other variables. `is_exact` tells whether each of their solutions has a whole value for this
// one.
Inequalities eliminate(const Inequalities& system, std::size_t variable, bool* is_exact = nullptr);

bool may_hold(Inequalities system);
bool implies(const Inequalities& system, const Affine& claim);
inline bool implies_zero(const Inequalities& system, const Affine& form) {
  return implies(system, form) && implies(system, -1 * form);
}

// Drops those that follow from the others and from what is given.
void drop_redundant(Inequalities& system, const Inequalities& given);

}  // namespace bouton
