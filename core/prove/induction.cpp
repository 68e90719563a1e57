#include "core/prove/induction.h"

namespace bouton::proof {

Induction::Induction(const Board& board, const std::vector<Step>& steps, const Measure& measure, Topic topic)
    : board_(board), steps_(steps), measure_(measure), topic_(topic), points_(points_of(board, topic.scale)) {}

Set Induction::points_of(const Board& board, Scale scale) {
  if (scale != Scale::kExponent) return board.positions();
  Terms& terms = board.logic().terms;
  return both(board, board.positions(), Set(board.planes(), terms.is_power_of_two(terms.variable(board.value().now))));
}

Term Induction::grundy_of(Terms& terms, Scale scale, const Term& variable) {
  if (scale == Scale::kOutcome) return 0;
  return scale == Scale::kValue ? variable : terms.exponent(variable);
}

Set Induction::with_lower_value(const Set& set) const {
  Logic& logic = board_.logic();
  Set result(set.size(), kFalse);
  if (topic_.scale == Scale::kOutcome) return result;
  const auto [now, next] = board_.value();
  const Formula is_lower = logic.terms.less(logic.terms.variable(next), logic.terms.variable(now));
  for (std::size_t plane = 0; plane < set.size(); ++plane)
    result[plane] =
        logic.formulas.exists(next, logic.formulas.both(logic.formulas.renamed(set[plane], {{now, next}}), is_lower));
  return result;
}

// In misère play, a position with no move counts as one with an option of value 0.
Set Induction::won_by_moving(const Set& set, Among among) const {
  Set result = before(board_, steps_, set, among);
  if (topic_.play == Play::kNormal) return result;
  const Among opposite = among == Among::kLeast ? among : among == Among::kAll ? Among::kSome : Among::kAll;
  Terms& terms = board_.logic().terms;
  const Formula is_zero = terms.equal(grundy_of(terms, topic_.scale, terms.variable(board_.value().now)), 0);
  const Set are_stuck = !before(board_, steps_, board_.positions(), opposite);
  return either(board_, result, both(board_, Set(set.size(), is_zero), are_stuck));
}

Set Induction::won(const Set& set, Among among) const {
  return either(board_, won_by_moving(set, among), with_lower_value(set));
}

// A guess need not be absorbing everywhere. If it is stable, and each option of a member has a move back into it, then
// its members are P, and so what has a move into it is N.
Knowledge Induction::test(const Set& guess) const {
  Knowledge knowledge{Knowledge::Extent::kNone, both(board_, guess, points_), {}, {}};
  const Set& p = knowledge.p;
  const auto needs = [&](const char* meaning, const Set& impossible) {
    for (const Formula formula : impossible) knowledge.obligations.push_back({meaning, formula});
    return !some_point(board_, impossible);
  };
  const Set surely_won = won(p, Among::kAll);
  const Set rest = both(board_, both(board_, points_, !p), !surely_won);
  const bool is_stable = needs("Stable: no move joins two members of the set.", both(board_, p, won(p, Among::kSome)));
  if (is_stable && !some_point(board_, rest)) {
    needs("Absorbing: every other position has a move into the set.", rest);
    knowledge.extent = Knowledge::Extent::kAll;
    knowledge.n = both(board_, points_, !p);
    return knowledge;
  }
  knowledge.n = both(board_, points_, surely_won);
  const Set leaks = both(board_, p, either(board_, before(board_, steps_, rest), with_lower_value(rest)));
  if (is_stable && needs("Each option of a member has a move into the set.", leaks))
    knowledge.extent = Knowledge::Extent::kPart;
  return knowledge;
}

Knowledge Induction::up_to_first_break(const Set& guess) const {
  const Set p = both(board_, guess, points_);
  const Set rest = both(board_, both(board_, points_, !p), !won(p, Among::kAll));
  const Set broken = either(board_, both(board_, p, won(p, Among::kSome)), rest);
  const Set known = both(board_, up_to_least(board_, broken, measure_.keys), points_);
  const Set missed = both(board_, known, !won_by_moving(p, Among::kLeast));
  const Set true_p = both(board_, missed, !with_lower_value(missed));
  return {Knowledge::Extent::kPart, true_p, both(board_, known, !true_p), {}};
}

}  // namespace bouton::proof
