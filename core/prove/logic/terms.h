// The arithmetic of the rule language on integers of any size, and comparisons of its results as formulas.
// No bound of a table is known here. Where the language has an error, a result is arbitrary.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "core/base/function_ref.h"
#include "core/prove/logic/formulas.h"
#include "core/prove/logic/term.h"

namespace bouton::proof {

struct Case {
  Formula condition;
  Term value;

  bool operator<(const Case& other) const {
    return std::tie(condition, value) < std::tie(other.condition, other.value);
  }
};

// Piles whose number is not fixed.
class Crowd {
 public:
  virtual ~Crowd() = default;

  // How many meet the condition, in which `pile` stands for the size of one.
  virtual Term count(Variable pile, Formula condition) = 0;
};

// Below, x and y are the first operands.
struct Leaf {
  enum class Kind {
    kVariable,
    kCases,      // exactly one holds
    kMax,        // of the operands
    kQuotient,   // x / divisor
    kRemainder,  // x % divisor
    kBitwise,    // `relation` on natural operands; the lowest bit is one too
    kHighestBit,
    kFloorPhi,
    kDefined,   // the `variable` at which `condition` holds
    kExponent,  // ilog2(x), where x is a power of two
    kOnes,      // popcount(x)
    kProduct,   // x * y, which only isqrt can use
    kCrowdSum,  // of x over the piles of the crowd that meet `condition`, with `variable` as the pile
    kCrowdMax,
  };

  Kind kind = Kind::kVariable;
  std::vector<Term> operands{};
  std::vector<Case> cases{};
  Big divisor = 1;  // positive
  Atom::Kind relation = Atom::Kind::kXor;
  Variable variable = 0;
  Formula condition{};
  Crowd* crowd = nullptr;
  Span span{};

  [[nodiscard]] auto tied() const { return std::tie(kind, operands, cases, divisor, relation, variable, condition); }
  bool operator<(const Leaf& other) const { return tied() < other.tied(); }
};

class Terms {
 public:
  explicit Terms(Formulas& formulas) : formulas_(formulas) {}

  [[nodiscard]] Formulas& formulas() const { return formulas_; }

  // terms.cpp
  Term variable(Variable variable);
  Variable binder(std::size_t depth);  // the same for each binder at this depth, so that formulas are shared
  [[nodiscard]] Span span_of(const Term& term) const;
  [[nodiscard]] bool has_exponent(const Term& term) const;

  // Each value that it may have, if there are at most so many.
  std::optional<std::vector<Case>> by_value(const Term& term, std::size_t most);
  // `function` of each value, if there are few.
  std::optional<Term> tabulate(const Term& term, FunctionRef<Term(const Big&)> function);

  Term cases(const std::vector<Case>& cases);
  Term choose(Formula condition, const Term& then, const Term& otherwise);
  Term indicator(Formula condition) { return choose(condition, 1, 0); }
  Term absolute(const Term& term);
  Term largest(const std::vector<Term>& terms);
  Term smallest(std::vector<Term> terms);
  Term product(const Term& left, const Term& right);
  Term quotient(const Term& dividend, const Term& divisor);
  Term remainder(const Term& dividend, const Term& divisor);
  Term defined(Variable variable, Formula condition);
  Term crowd_sum(Crowd& crowd, Variable pile, Formula condition, const Term& term);
  Term crowd_max(Crowd& crowd, Variable pile, Formula condition, const Term& term);

  // digit_terms.cpp
  Term bitwise(Atom::Kind relation, const std::vector<Term>& operands);
  Term lowest_bit(const Term& term);
  Term highest_bit(const Term& term);
  Term exponent(const Term& power_of_two);
  Term power(const Term& base, const Term& exponent);
  Term ones(const Term& term);
  Term floor_phi(const Term& term);
  Term isqrt(const Term& term);
  Formula is_power_of_two(const Term& term);

  // comparisons.cpp
  Formula equal(const Term& left, const Term& right) { return compare(Atom::Kind::kEqual, left - right); }
  Formula at_most(const Term& left, const Term& right) { return compare(Atom::Kind::kAtMost, left - right); }
  Formula less(const Term& left, const Term& right) { return at_most(left + 1, right); }
  Formula congruent(const Term& left, const Term& right, const Big& modulus) {
    return compare(Atom::Kind::kCongruent, left - right, modulus);
  }
  // The formula with these natural terms in place of its variables.
  Formula instance(Formula formula, const std::vector<Variable>& variables, const std::vector<Term>& terms);

 private:
  // The term is 0, at most 0, or a multiple of the modulus.
  struct Comparison {
    Atom::Kind kind;
    Term term;
    Big modulus;

    bool operator<(const Comparison& other) const {
      return std::tie(kind, term, modulus) < std::tie(other.kind, other.term, other.modulus);
    }
  };
  class Elimination;

  Term add(Leaf leaf);
  [[nodiscard]] const Leaf* sole_leaf(const Term& term, Leaf::Kind kind) const;
  const std::optional<std::set<Big>>& values_of(LeafId leaf);
  std::optional<std::set<Big>> values_of(const Term& term);
  Term at_least(const Term& term, Int least);
  Term natural_bitwise(Atom::Kind relation, const std::vector<Term>& operands);
  Term power_of_two(const Term& exponent);

  Formula compare(Atom::Kind kind, Term term, Big modulus = 1);
  Variable stand_in(std::map<Term, Variable>& known, const Term& term);
  Formula with_stand_ins(const std::vector<Term>& terms, FunctionRef<Formula(const std::vector<Variable>&)> body);
  Formula atom_on(Atom atom, const std::vector<Term>& terms);

  Formulas& formulas_;
  std::deque<Leaf> leaves_;
  std::map<Leaf, LeafId> known_leaves_;
  std::map<LeafId, std::optional<std::set<Big>>> values_;
  std::map<Comparison, Formula> comparisons_;
  std::map<Term, Variable> leaf_stand_ins_;
  std::map<Term, Variable> operand_stand_ins_;  // apart, since an operand's is equated with its leaves' stand-ins
  std::vector<Variable> binders_;
};

}  // namespace bouton::proof
