#include "core/plan/closure.h"

#include <algorithm>

namespace bouton {
namespace {

constexpr int kDeepestProof = 4;
constexpr int kTriesForGoal = 400;

// x + factor * y, unless that may wrap.
std::optional<Term> exact_sum(Terms& terms, std::optional<Term> x, Term y, Int factor) {
  if (!x) return std::nullopt;
  const Interval scaled = bound(Op::kMultiply, terms[y].range, {factor, factor});
  if (scaled == Interval{} || bound(Op::kAdd, terms[*x].range, scaled) == Interval{}) return std::nullopt;
  return terms.add(*x, y, factor);
}

// Shows that a term is not negative, by taking from it multiples of terms that are not, until its interval says so.
class Prover {
 public:
  explicit Prover(Terms& terms) : terms_(terms) {}

  void assume(Term condition) {
    for (const Term part : terms_.conjuncts(condition)) {
      const bool is_negated = terms_[part].op == Op::kNot;
      const Node& test = terms_[is_negated ? terms_[part].operands[0] : part];
      if (test.op != Op::kLessEqual || test.operands[0] != kFalse) continue;
      facts_.push_back(is_negated ? terms_.add(terms_.constant(-1), test.operands[1], -1) : test.operands[1]);
    }
  }

  bool proves(std::optional<Term> goal) {
    for (int depth = 0; depth <= kDeepestProof; ++depth) {
      tries_left_ = kTriesForGoal;
      if (follows(goal, depth)) return true;
    }
    return false;
  }

 private:
  bool follows(std::optional<Term> goal, int depth) {
    if (goal && terms_[*goal].range.low >= 0) return true;
    if (!goal || depth == 0 || --tries_left_ < 0) return false;
    for (const auto& [part, factor] : terms_.linear_of(*goal).factors) {
      if (!is_within({factor, factor}, {-INT32_MAX, INT32_MAX})) return false;
      if (follows_by_operands(*goal, part, factor, depth - 1)) return true;
      for (const Term fact : facts_) {
        const Int own = terms_.linear_of(fact).factors[part];
        if (own != 0 && factor / own > 0 && follows(exact_sum(terms_, goal, fact, -(factor / own)), depth - 1))
          return true;
      }
    }
    return false;
  }

  // Replaces a part by an operand that it equals, or by one that can only lower the goal.
  bool follows_by_operands(Term goal, Term part, Int factor, int depth) {
    const Node& node = terms_[part];
    const auto follows_with = [&](Term operand) {
      return follows(exact_sum(terms_, exact_sum(terms_, goal, part, -factor), operand, factor), depth);
    };
    const auto is_natural = [&](Term operand) { return terms_[operand].range.low >= 0; };
    if (node.op == Op::kSelect) return follows_with(node.operands[1]) && follows_with(node.operands[2]);
    if (node.op == Op::kMin || node.op == Op::kMax) {
      return (node.op == Op::kMin) == (factor < 0) ? std::ranges::any_of(node.operands, follows_with)
                                                   : std::ranges::all_of(node.operands, follows_with);
    }
    return is_division(node.op) && factor < 0 && std::ranges::all_of(node.operands, is_natural) &&
           follows_with(node.operands[0]);
  }

  Terms& terms_;
  std::vector<Term> facts_;  // none is negative
  int tries_left_ = 0;
};

// Limits on the piles, by pile, that together imply all of the layout's.
std::vector<Limit> pile_limits_of(const Layout& layout, std::size_t piles) {
  if (!layout.shear.empty()) return {{layout.shear, layout.axes[0].size - 1}};
  std::vector<Limit> limits;
  limits.reserve(layout.limits.size() + piles);
  for (const Limit& limit : layout.limits) limits.push_back({piles_at(layout, limit.weights), limit.most});
  for (const Axis& axis : layout.axes) {
    const auto caps_it = [&](const Limit& limit) { return limit.weights[axis.index] * axis.size > limit.most; };
    if (axis.is_state || std::ranges::any_of(limits, caps_it)) continue;
    limits.push_back({std::vector<Int>(piles), axis.size - 1});
    limits.back().weights[axis.index] = 1;
  }
  return limits;
}

Prover prover_for(Grid& grid, const Family& family) {
  Terms& terms = grid.terms();
  Prover prover(terms);
  for (const Loop& loop : family.loops) prover.assume(terms.between(loop.low, loop.variable, loop.high));
  prover.assume(terms.all({family.guard, grid.has_no_negative_pile(family.target)}));
  return prover;
}

}  // namespace

bool only_lowers(Grid& grid, const Family& family) {
  Prover prover = prover_for(grid, family);
  return std::ranges::equal(grid.position(0).piles, family.target.piles, [&](Term before, Term after) {
    return before == after || prover.proves(exact_sum(grid.terms(), before, after, -1));
  });
}

// The states need no proof: on piles of the region, the layout has every value of their lists.
bool stays_in_region(Grid& grid, const Family& family) {
  if (family.guard == kFalse) return true;
  Terms& terms = grid.terms();
  Prover prover = prover_for(grid, family);
  const std::vector<Term> source = grid.position(0).piles;
  return std::ranges::all_of(pile_limits_of(grid.layout(), source.size()), [&](const Limit& limit) {
    std::optional<Term> spare = terms.constant(limit.most);
    std::optional<Term> taken = kFalse;
    for (std::size_t pile = 0; pile < source.size(); ++pile) {
      const Int weight = limit.weights[pile];
      if (weight == 0) continue;
      spare = exact_sum(terms, spare, family.target.piles[pile], -weight);
      taken = exact_sum(terms, exact_sum(terms, taken, source[pile], weight), family.target.piles[pile], -weight);
    }
    return prover.proves(taken) || prover.proves(spare);
  });
}

}  // namespace bouton
