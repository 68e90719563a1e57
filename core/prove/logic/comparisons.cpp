// A comparison becomes a formula by losing its leaves one at a time, until only variables are left. A leaf goes by
// cases if it can, and otherwise a variable stands in for it. Such a variable is only ever bound to that one term, so
// an inner quantifier over it changes nothing.
#include <algorithm>
#include <cassert>

#include "core/base/stack.h"
#include "core/base/tables.h"
#include "core/prove/logic/terms.h"

namespace bouton::proof {
namespace {

constexpr std::size_t kFewValues = 16;
constexpr std::size_t kFewResidues = 64;
constexpr std::ptrdiff_t kMostSplitLeaves = 4;  // the cases of more would multiply
constexpr int kMostPlaces = 1 << 14;

bool splits_in_cases(const Leaf& leaf) { return leaf.kind == Leaf::Kind::kCases || leaf.kind == Leaf::Kind::kMax; }

// The lower, the sooner a leaf goes.
int turn_of(const Leaf& leaf) {
  using enum Leaf::Kind;
  if (splits_in_cases(leaf)) return 0;
  if (leaf.kind == kRemainder) return 1;
  if (leaf.kind == kVariable) return 5;
  if (leaf.kind == kCrowdSum) return 3;
  return leaf.kind == kExponent || leaf.kind == kOnes || leaf.kind == kProduct || leaf.kind == kCrowdMax ? 4 : 2;
}

// Puts the factors in lowest terms. Returns the answer if that shows it.
std::optional<bool> reduce(Atom::Kind kind, Term& term, Big& modulus) {
  const bool is_congruence = kind == Atom::Kind::kCongruent;
  Big shared = is_congruence ? modulus : 0;
  for (auto& part : term.parts) {
    if (is_congruence) part.second = floor_modulo(part.second, modulus);
    shared = gcd(shared, part.second);
  }
  std::erase_if(term.parts, [](const auto& part) { return part.second == 0; });
  if (shared == 0) return kind == Atom::Kind::kEqual ? term.constant == 0 : term.constant <= 0;
  if (kind != Atom::Kind::kAtMost && term.constant % shared != 0) return false;
  if (term.is_constant()) return true;
  if (kind == Atom::Kind::kEqual && term.parts[0].second < 0) shared = -shared;
  for (auto& part : term.parts) part.second /= shared;
  term.constant = -floor_divide(-term.constant, shared);
  if (is_congruence) term.constant = floor_modulo(term.constant, modulus /= shared);
  return std::nullopt;
}

}  // namespace

// Takes one leaf out of a comparison, which is then `factor` * leaf + `rest`.
class Terms::Elimination {
 public:
  Elimination(Terms& terms, const Comparison& comparison, const std::pair<LeafId, Big>& part)
      : terms_(terms),
        formulas_(terms.formulas_),
        comparison_(comparison),
        leaf_(terms.leaves_[part.first]),
        own_(Term::of_leaf(part.first)),
        factor_(part.second),
        rest_(comparison.term - factor_ * own_) {}

  Formula run() {
    using enum Leaf::Kind;
    if (leaf_.kind == kVariable) return on_variables();
    if (!rest_.is_constant()) {
      if (const auto table = terms_.by_value(own_, leaf_.kind == kRemainder ? kFewResidues : kFewValues))
        return by_cases(*table);
      const auto splits = [&](const auto& part) { return splits_in_cases(terms_.leaves_[part.first]); };
      if (splits_in_cases(leaf_) && std::ranges::count_if(rest_.parts, splits) >= kMostSplitLeaves)
        return by_stand_in([&](const Term& value) { return terms_.equal(value, own_); });
    }
    switch (leaf_.kind) {
      case kCases:
        return by_cases(leaf_.cases);
      case kMax:
        return on_max();
      case kQuotient:
        return on_quotient();
      case kRemainder:
        return on_remainder();
      case kBitwise:
      case kHighestBit:
      case kFloorPhi:
      case kDefined:
        return by_stand_in([&](const Term& value) { return definition(value); });
      case kExponent:
      case kOnes:
      case kCrowdMax:
        return on_count();
      case kCrowdSum:
        return on_crowd_sum();
      case kProduct:
        throw OutOfReach("no automaton can multiply two numbers that both grow with the piles");
      case kVariable:
        break;
    }
    unexpected_case();
  }

 private:
  [[nodiscard]] bool is(Atom::Kind kind) const { return comparison_.kind == kind; }
  [[nodiscard]] const Term& x() const { return leaf_.operands[0]; }

  Formula with(const Term& value) {
    return terms_.compare(comparison_.kind, factor_ * value + rest_, comparison_.modulus);
  }

  Formula both_ways() {
    const Formula below = terms_.at_most(comparison_.term, 0);
    return formulas_.both(below, terms_.at_most(0, comparison_.term));
  }

  Formula on_variables() {
    Atom atom{.kind = comparison_.kind,
              .variables = {},
              .constant = -comparison_.term.constant,
              .modulus = comparison_.modulus};
    if (is(Atom::Kind::kCongruent)) atom.constant = floor_modulo(atom.constant, atom.modulus);
    for (const auto& [leaf, factor] : comparison_.term.parts) {
      atom.variables.push_back(terms_.leaves_[leaf].variable);
      atom.weights.push_back(factor);
    }
    return formulas_.atom(std::move(atom));
  }

  Formula by_cases(const std::vector<Case>& cases) {
    Formula result = kFalse;
    bool is_always = true;
    for (const Case& one : cases) {
      const Formula holds = with(one.value);
      is_always = is_always && holds == kTrue;
      result = formulas_.either(result, formulas_.both(one.condition, holds));
    }
    return is_always ? kTrue : result;
  }

  // Variables are natural, so a leaf that may be negative is counted up from its lower end, or in two halves.
  Formula by_stand_in(FunctionRef<Formula(const Term& value)> defines) {
    const auto half = [&](int sign, const Big& offset) {
      const Variable variable = terms_.stand_in(terms_.leaf_stand_ins_, sign * (own_ - offset));
      const Term value = sign * terms_.variable(variable) + offset;
      const Formula holds = with(value);
      return formulas_.exists(variable, formulas_.both(defines(value), holds));
    };
    if (leaf_.span.low) return half(1, std::min(*leaf_.span.low, Big(0)));
    const Formula upper = half(1, 0);
    return formulas_.either(upper, half(-1, -1));
  }

  Formula definition(const Term& value) {
    if (leaf_.kind == Leaf::Kind::kDefined) return terms_.instance(leaf_.condition, {leaf_.variable}, {value});
    if (leaf_.kind == Leaf::Kind::kHighestBit) {
      const Formula fits = formulas_.both(terms_.is_power_of_two(value), terms_.at_most(value, x()));
      return formulas_.both(fits, terms_.less(x(), 2 * value));
    }
    if (leaf_.kind == Leaf::Kind::kFloorPhi) {
      // A digit 0 more multiplies a number by the ratio, with an error between -1 / ratio^2 and 1 / ratio. So for n >
      // 0, floor_phi(n) is one more than n - 1 with a digit 0 added.
      const Formula shifts = terms_.atom_on({.kind = Atom::Kind::kShift, .variables = {}}, {value - 1, x() - 1});
      return formulas_.choose(terms_.equal(x(), 0), terms_.equal(value, 0), shifts);
    }
    std::vector<Term> all = {value};
    all.insert(all.end(), leaf_.operands.begin(), leaf_.operands.end());
    return terms_.atom_on({.kind = leaf_.relation, .variables = {}}, all);
  }

  Formula on_max() {
    if (is(Atom::Kind::kEqual) && rest_.is_constant()) return both_ways();
    if (is(Atom::Kind::kAtMost)) {
      Formula result = truth_of(factor_ > 0);
      for (const Term& operand : leaf_.operands)
        result = factor_ > 0 ? formulas_.both(result, with(operand)) : formulas_.either(result, with(operand));
      return result;
    }
    // These overlap, but only where they have the same value.
    std::vector<Case> cases;
    for (const Term& operand : leaf_.operands) {
      Formula is_largest = kTrue;
      for (const Term& other : leaf_.operands) is_largest = formulas_.both(is_largest, terms_.at_most(other, operand));
      cases.push_back({is_largest, operand});
    }
    return by_cases(cases);
  }

  Formula on_quotient() {
    const Big& divisor = leaf_.divisor;
    if (rest_.is_constant() && is(Atom::Kind::kEqual)) return both_ways();
    if (rest_.is_constant() && is(Atom::Kind::kAtMost)) {
      assert(abs(factor_) == 1);
      return factor_ > 0 ? terms_.less(x(), divisor * (1 - rest_)) : terms_.at_most(divisor * rest_, x());
    }
    return by_stand_in([&](const Term& value) {
      const Formula fits = terms_.at_most(divisor * value, x());
      return formulas_.both(fits, terms_.less(x(), divisor * (value + 1)));
    });
  }

  Formula on_remainder() {
    const Big& divisor = leaf_.divisor;
    if (rest_.is_constant() && is(Atom::Kind::kEqual)) return terms_.congruent(x(), -rest_, divisor);
    if (is(Atom::Kind::kCongruent) && divisor % comparison_.modulus == 0) return with(x());
    if (const auto table = terms_.by_value(own_, kFewResidues)) return by_cases(*table);
    return with(x() - divisor * terms_.quotient(x(), divisor));
  }

  // For leaves that no variable can stand in for. They are compared with constants.
  Formula on_count() {
    if (is(Atom::Kind::kEqual)) return both_ways();
    if (is(Atom::Kind::kCongruent) && comparison_.modulus <= kFewResidues && leaf_.kind != Leaf::Kind::kCrowdMax) {
      const Atom::Kind kind = leaf_.kind == Leaf::Kind::kOnes ? Atom::Kind::kOnes : Atom::Kind::kPlace;
      std::vector<Case> cases;
      for (Big residue = 0; residue < comparison_.modulus; ++residue) {
        const Atom atom{.kind = kind, .variables = {}, .constant = residue, .modulus = comparison_.modulus};
        cases.push_back({terms_.atom_on(atom, {x()}), residue});
      }
      return by_cases(cases);
    }
    if (is(Atom::Kind::kAtMost) && rest_.is_constant()) {
      assert(abs(factor_) == 1);
      return factor_ > 0 ? count_at_most(-rest_.constant) : !count_at_most(rest_.constant - 1);
    }
    const Leaf& other = terms_.leaves_[rest_.is_constant() ? own_.parts[0].first : rest_.parts[0].first];
    if (is(Atom::Kind::kAtMost) && leaf_.kind == Leaf::Kind::kExponent && other.kind == leaf_.kind &&
        rest_.parts.size() == 1 && rest_.parts[0].second == -factor_) {
      const Term& lower = factor_ > 0 ? x() : other.operands[0];
      const Term& upper = factor_ > 0 ? other.operands[0] : x();
      return terms_.at_most(scale(rest_.constant) * lower, scale(-rest_.constant) * upper);
    }
    throw OutOfReach(
        leaf_.kind == Leaf::Kind::kCrowdMax
            ? "the largest or smallest of any number of piles can be compared only with a constant"
            : "no automaton can compare a place or a count of bits with a number that grows with the piles");
  }

  // Two to the exponent, or 1 if that is negative.
  static Big scale(const Big& exponent) {
    if (exponent > kMostPlaces) throw OutOfReach("this place of a bit is too high");
    return exponent <= 0 ? 1 : two_to(exponent.get_ui());
  }

  Formula count_at_most(const Big& most) {
    if (leaf_.kind == Leaf::Kind::kCrowdMax) return terms_.equal(count_piles(terms_.less(most, x())), 0);
    assert(most >= 0);
    if (leaf_.kind == Leaf::Kind::kExponent) return terms_.at_most(x(), scale(most));
    return terms_.atom_on({.kind = Atom::Kind::kOnesAtMost, .variables = {}, .constant = most}, {x()});
  }

  Term count_piles(Formula condition) {
    return leaf_.crowd->count(leaf_.variable, formulas_.both(leaf_.condition, condition));
  }

  // Past some size the sum settles the comparison, whatever the rest is. So no part need count for more than that.
  Formula on_crowd_sum() {
    Term sum;
    if (is(Atom::Kind::kCongruent) && comparison_.modulus <= kFewResidues) {
      for (Big residue = 1; residue < comparison_.modulus; ++residue)
        sum = sum + residue * count_piles(terms_.congruent(x(), residue, comparison_.modulus));
      return with(sum);
    }
    const std::optional<Big> least_rest = terms_.span_of(sgn(factor_) * rest_).low;
    if (is(Atom::Kind::kCongruent) || !least_rest || -*least_rest > kFewResidues)
      throw OutOfReach("the sum of any number of piles can be compared only with a small number");
    for (Big size = 1; size <= std::max(Big(1), Big(1 - *least_rest)); ++size)
      sum = sum + count_piles(terms_.at_most(size, x()));
    return with(sum);
  }

  Terms& terms_;
  Formulas& formulas_;
  const Comparison& comparison_;
  const Leaf& leaf_;
  Term own_;
  Big factor_;
  Term rest_;
};

Formula Terms::compare(Atom::Kind kind, Term term, Big modulus) {
  formulas_.budget().spend(4 + term.parts.size());
  if (const auto answer = reduce(kind, term, modulus)) return truth_of(*answer);
  if (kind != Atom::Kind::kCongruent) {
    const Span span = span_of(term);
    if (span.low && *span.low > 0) return kFalse;
    if (span.high && kind == Atom::Kind::kAtMost && *span.high <= 0) return kTrue;
    if (span.high && *span.high < 0) return kFalse;
  }
  // A comparison and its opposite share an automaton.
  if (kind == Atom::Kind::kAtMost && term.parts[0].second < 0) return !compare(kind, 1 - term);

  const Comparison comparison{kind, std::move(term), std::move(modulus)};
  if (const auto found = comparisons_.find(comparison); found != comparisons_.end()) return found->second;
  formulas_.charge(256 + 64 * comparison.term.parts.size());
  const auto& parts = comparison.term.parts;
  const auto next = std::min_element(parts.rbegin(), parts.rend(), [&](const auto& left, const auto& right) {
    return turn_of(leaves_[left.first]) < turn_of(leaves_[right.first]);
  });
  const Formula formula = with_stack([&] { return Elimination(*this, comparison, *next).run(); });
  return comparisons_[comparison] = formula;
}

Variable Terms::stand_in(std::map<Term, Variable>& known, const Term& term) {
  const auto [found, is_new] = known.try_emplace(term);
  if (is_new) found->second = formulas_.new_variable();
  return found->second;
}

Formula Terms::with_stand_ins(const std::vector<Term>& terms, FunctionRef<Formula(const std::vector<Variable>&)> body) {
  std::vector<Variable> variables;
  std::map<Variable, const Term*> bound;
  for (const Term& term : terms) {
    const Leaf* plain = sole_leaf(term, Leaf::Kind::kVariable);
    variables.push_back(plain != nullptr ? plain->variable : stand_in(operand_stand_ins_, term));
    if (plain == nullptr) bound.emplace(variables.back(), &term);
  }
  Formula formula = body(variables);
  for (auto next = bound.rbegin(); next != bound.rend(); ++next) {
    if (!formulas_.reads(formula, next->first)) continue;
    formula = formulas_.exists(next->first, formulas_.both(formula, equal(variable(next->first), *next->second)));
  }
  return formula;
}

Formula Terms::atom_on(Atom atom, const std::vector<Term>& terms) {
  return with_stand_ins(terms, [&](const std::vector<Variable>& variables) {
    atom.variables = variables;
    return formulas_.atom(atom);
  });
}

Formula Terms::instance(Formula formula, const std::vector<Variable>& variables, const std::vector<Term>& terms) {
  assert(variables.size() == terms.size());
  return with_stand_ins(terms, [&](const std::vector<Variable>& stand_ins) {
    Renaming renaming;
    for (std::size_t i = 0; i < variables.size(); ++i) renaming[variables[i]] = stand_ins[i];
    return formulas_.renamed(formula, renaming);
  });
}

}  // namespace bouton::proof
