#include "core/prove/statement.h"

#include <algorithm>

#include "core/prove/faults.h"

namespace bouton::proof {

Statement::Statement(const Board& board, const Claim& claim, Scale scale, const OtherValue& other_value)
    : board_(board), claim_(claim), scale_(scale), points_(Induction::points_of(board, scale)) {
  for (const bool is_p : {true, false}) {
    if (!is_p && scale != Scale::kOutcome) break;
    suppositions_.push_back(with_either_unrolling(
        board.game(), [&](std::size_t most_unrolled) { return suppose(is_p, other_value, most_unrolled); }));
  }
}

Statement::Supposition Statement::suppose(bool is_p, const OtherValue& other_value, std::size_t most_unrolled) const {
  Terms& terms = board_.logic().terms;
  Supposition supposition{is_p, {}, {}, {}};
  for (std::size_t plane = 0; plane < board_.planes(); ++plane) {
    Scene scene = board_.scene(plane);
    scene.grundy = is_p ? Induction::grundy_of(terms, scale_, terms.variable(board_.value().now)) : 1;
    scene.is_position = [&](const SymbolicPosition& other) { return board_.member(board_.positions(), other); };
    scene.other_value = other_value;
    Translator translator(terms, board_.game(), scene, most_unrolled);
    Formula meets = kFalse;
    Formula holds = kFalse;
    translator.guarded(points_[plane], [&] {
      meets = claim_.hypothesis ? translator.truth(*claim_.hypothesis) : kTrue;
      translator.guarded(meets, [&] { holds = translator.truth(claim_.condition); });
    });
    supposition.meets.push_back(meets);
    supposition.holds.push_back(holds);
    for (const Fault& fault : translator.faults()) supposition.faults.push_back({plane, fault});
  }
  return supposition;
}

Set Statement::guess(bool heeds_hypothesis) const {
  const Supposition& last = suppositions_.back();
  const Set said = last.is_p ? last.holds : !last.holds;
  Set meets = last.meets;
  for (Formula& formula : meets) formula = heeds_hypothesis ? formula : truth_of(formula != kFalse);
  return both(board_, meets, said);
}

bool Statement::can_be_met() const {
  return std::ranges::any_of(suppositions_, [&](const Supposition& one) {
    return some_point(board_, either(board_, both(board_, one.meets, points_), faulty_points(board_, one.faults)))
        .has_value();
  });
}

Big Statement::grundy_at(const Supposition& supposition, const Point& point) const {
  if (scale_ == Scale::kOutcome) return supposition.is_p ? 0 : 1;
  const Big value = value_in(point.values, board_.value().now);
  return scale_ == Scale::kValue ? value : Big(bit_width(value) - 1);
}

void Statement::require_no_sure_faults() const {
  Formulas& formulas = board_.logic().formulas;
  Set sure(board_.planes(), kTrue);
  for (const Supposition& one : suppositions_) sure = both(board_, sure, faulty_points(board_, one.faults));
  if (!some_point(board_, sure)) return;
  for (std::size_t plane = 0; plane < sure.size(); ++plane) {
    const Formula escapes = formulas.exists(board_.value().now, formulas.both(points_[plane], !sure[plane]));
    sure[plane] = formulas.both(sure[plane], !escapes);
  }
  const std::optional<Point> point = smallest_point(board_, sure);
  if (!point) return;
  // The truth is not known here, so the error must be a real one for all that might be true.

  const bool are_exact = std::ranges::all_of(suppositions_, [](const Supposition& one) {
    return std::ranges::all_of(one.faults, [](const PlacedFault& placed) { return placed.fault.is_exact; });
  });
  if (are_exact)
    raise_claim_fault(board_, claim_, suppositions_.front().faults, *point, grundy_at(suppositions_.front(), *point));
}

std::optional<Counterexample> Statement::counterexample(const Knowledge& knowledge) const {
  Set wrong(board_.planes(), kFalse);
  for (const Supposition& one : suppositions_) {
    const Set faulty = faulty_points(board_, one.faults);
    if (const auto point = smallest_point(board_, both(board_, faulty, one.confirmed(knowledge))))
      raise_claim_fault(board_, claim_, one.faults, *point, grundy_at(one, *point));
    wrong = either(board_, wrong, both(board_, both(board_, one.meets, !one.holds), one.confirmed(knowledge)));
  }
  const std::optional<Point> point = smallest_point(board_, wrong);
  if (!point) return std::nullopt;
  if (scale_ == Scale::kOutcome)
    return Counterexample{
        board_.position_at(*point), board_.logic().decider.holds_at(knowledge.p[point->plane], point->values), {}};
  const Big grundy = grundy_at(suppositions_.front(), *point);
  return Counterexample{board_.position_at(*point), grundy == 0, grundy.get_str()};
}

std::vector<Obligation> Statement::obligations(const Knowledge& knowledge) const {
  std::vector<Obligation> all;
  for (const Supposition& one : suppositions_) {
    const Set open = both(board_, points_, !one.ruled_out(knowledge));
    for (const Formula formula : both(board_, faulty_points(board_, one.faults), open))
      all.push_back({"The claim is nowhere an error.", formula});
    for (const Formula formula : both(board_, both(board_, one.meets, !one.holds), open))
      all.push_back({"The claim holds for each outcome or value that is left possible.", formula});
  }
  return all;
}

std::optional<bool> Statement::is_met(const Knowledge& knowledge) const {
  if (!claim_.hypothesis || !reads_results(reads_of(*board_.game().rules, *claim_.hypothesis))) return can_be_met();
  bool may_be = false;
  for (const Supposition& one : suppositions_) {
    if (some_point(board_, both(board_, one.meets, one.confirmed(knowledge)))) return true;
    may_be = may_be || some_point(board_, both(board_, both(board_, one.meets, points_), !one.ruled_out(knowledge)));
  }
  return may_be ? std::nullopt : std::optional(false);
}

}  // namespace bouton::proof
