// The relations from which all formulas are made, and their automata.
#pragma once

#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "core/prove/automata/digits.h"

namespace bouton::proof {

// Below, x and y are the first two variables, and S is the sum of all variables times their weights.
struct Atom {
  enum class Kind {
    kEqual,      // S == constant
    kAtMost,     // S <= constant
    kCongruent,  // S % modulus == constant
    kXor,        // x is the xor of the others
    kAnd,
    kOr,
    kLowestBit,   // x == pow(2, v2(y)), and y > 0
    kPlace,       // x == pow(2, e), and e % modulus == constant
    kOnes,        // popcount(x) % modulus == constant
    kOnesAtMost,  // popcount(x) <= constant
    kShift,       // x has the Zeckendorf digits of y, and then a 0
    kGiven,       // `given` accepts the variables, with the highest digit first
  };

  Kind kind = Kind::kEqual;
  std::vector<Variable> variables;
  std::vector<Big> weights{};
  Big constant = 0;
  Big modulus = 1;
  std::shared_ptr<const Automaton> given{};
  Digits given_digits = Digits::kBinary;

  // None if it means the same in both.
  [[nodiscard]] std::optional<Digits> digits() const;

  [[nodiscard]] auto tied() const { return std::tie(kind, variables, weights, constant, modulus, given); }
  bool operator<(const Atom& other) const { return tied() < other.tied(); }
};

// In Zeckendorf digits it may accept or reject what is no number.
Automaton automaton_of(const Atom& atom, Reading reading, Budget& budget);

// The variable has no two neighbouring 1s. It serves both orders.
Automaton zeckendorf_number(Variable variable, Budget& budget);

}  // namespace bouton::proof
