#include "verify/check/other_reads.h"

#include <algorithm>

#include "verify/check/other_values.h"

namespace bouton {
namespace {

constexpr std::size_t kOtherSlots = kSlotCount - kFirstOtherSlot;

bool is_same(const Symbolic& x, const Symbolic& y) {
  return x.term == y.term && x.present == y.present && std::ranges::equal(x.items, y.items, is_same);
}

// Multisets are in the order of their largest piles. So this counts the most cells whose largest piles lie within
// `difference` of each other.
Int cells_within(const Grid& grid, Int difference) {
  const Layout& layout = grid.layout();
  const Int max = layout.axes[0].size - 1;
  const auto up_to = [&](Int top) {
    return top < 0 ? 0 : static_cast<Int>(grid.addressing().ranks().count_up_to(layout.axes.size(), top));
  };
  Int most = 0;
  // Without a total, there are more cells for each larger pile.
  for (Int top = layout.limits.empty() ? max : 0; top <= max; ++top)
    most = std::max(most, up_to(top) - up_to(top - 1 - std::clamp<Int>(difference, 0, max)));
  return most;
}

// The target's largest pile is no less than what the largest has become, and has gained no more than any pile has.
Interval sorted_distances(Grid& grid, const SymbolicPosition& target) {
  Terms& terms = grid.terms();
  const std::vector<Term> own = grid.position(0).piles;
  Interval change{0, 0};
  for (std::size_t pile = 0; pile < own.size(); ++pile) {
    const Interval range = terms[terms.subtract(target.piles[pile], own[pile])].range;
    change = {std::max(range.low, -kMaxLonePile), std::max(change.high, range.high)};
  }
  return {-cells_within(grid, -change.low), cells_within(grid, change.high)};
}

}  // namespace

// Each pile is limited first, so a total that wraps decides nothing.
Term within_bounds(Terms& terms, const Bounds& bounds, const std::vector<Term>& piles) {
  std::vector<Term> parts;
  Term total = kFalse;
  for (std::size_t pile = 0; pile < piles.size(); ++pile) {
    parts.push_back(terms.less_equal(piles[pile], terms.constant(pile_limit(bounds, static_cast<int>(pile)))));
    total = terms.add(total, piles[pile]);
  }
  if (bounds.total) parts.push_back(terms.less_equal(total, terms.constant(*bounds.total)));
  return terms.all(std::move(parts));
}

void OtherReads::start(std::size_t plane, std::size_t claim) {
  if (plane == planes_.size()) slots_ = 0;
  planes_.resize(plane + 1);
  claims_.resize(job_.claims.size());
  claim_ = claim;
}

std::span<const OtherRead> OtherReads::on_plane(std::size_t plane) const {
  return plane < planes_.size() ? planes_[plane] : std::span<const OtherRead>();
}

void OtherReads::note(Way way, Play play, Interval distances) {
  Manner& manner = claims_[claim_];
  const bool keeps = play != job_.play || distances != Interval{0, 0};
  manner = {std::max(manner.way, way == Way::kShift && !keeps ? Way::kSameTile : way), manner.keeps || keeps};
  if (play != job_.play) return;
  const auto cells = static_cast<Int>(kept_.cell_count());
  distances_ = {std::min(distances_.low, std::max(distances.low, -cells)),
                std::max(distances_.high, std::min(distances.high, cells))};
}

void OtherReads::leave_to_scalar() {
  has_scalar_reads_ = true;
  for (const Question question : questions_of(*job_.game.rules, job_.claims[claim_]))
    note(Way::kScalar, question.play.value_or(job_.play), {});
}

// Says what it can of the target's address, and returns how far away that is. The sums may wrap, but not for a target
// that is in the table.
Interval OtherReads::locate(OtherRead& read) {
  Terms& terms = grid_.terms();
  const Layout& layout = grid_.layout();
  const SymbolicEvaluator constants = grid_.evaluator_at({});
  std::vector<Value> state;
  bool has_one_plane = true;
  for (const Symbolic& part : read.target.state) {
    const std::optional<Value> known = constants.to_value(part);
    if (!known && part.is_list) throw NotSymbolic();
    const auto is_its_axis = [&](const Axis& axis) { return axis.is_state && axis.index == std::ssize(state); };
    has_one_plane &= known || std::ranges::any_of(layout.axes, is_its_axis);
    state.push_back(known.value_or(Value(0)));
  }
  if (has_one_plane) read.plane = grid_.addressing().plane_of(state);

  if (layout.sorted) {
    if (read.target.piles != grid_.position(0).piles) return sorted_distances(grid_, read.target);
    // Sorting may move a pointer to an equal pile, and so to another plane.
    if (read.plane && std::ranges::none_of(job_.game.rules->states, &State::is_pointer)) read.shift = 0;
    return {0, 0};
  }
  Term cell = kFalse;
  Term own = kFalse;
  const std::vector<Term> coordinates = grid_.coordinates_of(read.target);
  for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
    cell = terms.add(coordinates[axis], cell, layout.axes[axis].size);
    own = terms.add(grid_.coordinates()[axis], own, layout.axes[axis].size);
  }
  const Interval distances = terms[terms.subtract(cell, own)].range;
  if (read.plane) read.cell = cell;
  const auto cells = static_cast<Int>(kept_.cell_count());
  if (read.plane && is_point(distances) && is_within(distances, {-cells, cells})) read.shift = distances.low;
  return distances;
}

// For a position inside the job's bounds, which are inside the solver's.
Term OtherReads::is_in_table(const SymbolicPosition& other) {
  Terms& terms = grid_.terms();
  const SymbolicPosition here = grid_.position(0);
  std::vector<Term> parts{grid_.has_no_negative_pile(other)};
  const auto limit = [&](Term there, Term own, Int own_most, Int most) {
    if (terms[terms.subtract(there, own)].range.high > most - own_most)
      parts.push_back(terms.less_equal(there, terms.constant(most)));
  };
  Term total = kFalse;
  for (int pile = 0; pile < job_.game.piles; ++pile) {
    limit(other.piles[pile], here.piles[pile], pile_limit(job_.bounds, pile), pile_limit(grid_.bounds(), pile));
    total = terms.add(total, other.piles[pile]);
  }
  if (const std::optional<Int> most = grid_.bounds().total)
    limit(total, grid_.total(), total_limit(job_.bounds, job_.game.piles), *most);
  for (const Axis& axis : grid_.layout().axes) {
    if (!axis.is_state) continue;
    parts.push_back(terms.between(terms.constant(axis.low), other.state[axis.index].term,
                                  terms.constant(axis.low + (axis.size - 1))));
  }
  return terms.all(std::move(parts));
}

Term OtherReads::new_variable(bool is_grundy) {
  most_slots_ = std::max(most_slots_, slots_ + 1);
  return grid_.terms().variable(kFirstOtherSlot + static_cast<int>(slots_++),
                                is_grundy ? Interval{0, kMaxFastGrundy} : kTruthRange);
}

Evaluation OtherReads::read(const SymbolicPosition& other, Question question, Term reached) {
  Terms& terms = grid_.terms();
  const Term inside = is_in_table(other);
  OtherRead read;
  read.play = question.play.value_or(job_.play);
  read.is_grundy = question.is_grundy;
  read.target = other;
  const Interval distances = locate(read);
  if (!read.shift) read.reached = terms.all({reached, inside});
  for (const OtherRead& known : planes_.back()) {
    if (known.play != read.play || known.is_grundy != read.is_grundy || known.reached != read.reached ||
        known.target.piles != other.piles || !std::ranges::equal(known.target.state, other.state, is_same))
      continue;
    note(read.shift ? Way::kShift : Way::kGather, read.play, distances);
    return known.evaluation;
  }
  if (slots_ + 2 > kOtherSlots) throw NotSymbolic();
  note(read.shift ? Way::kShift : Way::kGather, read.play, distances);
  read.slot = slots_;
  const Term value = new_variable(read.is_grundy);
  Term is_found = inside;
  if (!read.shift || kept_.has_holes()) {
    read.valid_slot = slots_;
    is_found = terms.all({inside, new_variable(false)});
  }
  read.evaluation = {number(value), terms.negation(is_found)};
  return planes_.back().emplace_back(std::move(read)).evaluation;
}

std::optional<std::size_t> OtherReads::first_keeping_claim() const {
  const auto found = std::ranges::find_if(claims_, &Manner::keeps);
  return found == claims_.end() ? std::nullopt : std::optional<std::size_t>(found - claims_.begin());
}

std::string OtherReads::describe(std::size_t claim) const {
  switch (claims_[claim].way) {
    case Way::kNone:
      return "";
    case Way::kSameTile:
      return "; other positions are in the same tile";
    case Way::kShift:
      return "; other positions are copied from a fixed offset";
    case Way::kGather:
      return "; other positions are looked up one at a time";
    case Way::kScalar:
      break;
  }
  return "; but it is interpreted wherever it reads other positions in a long loop or a recursion";
}

double OtherReads::seconds_for_cell() const {
  constexpr double kForBits = 3e-11;
  constexpr double kForValue = 2e-10;
  constexpr double kForCell = 2e-8;
  constexpr double kForPosition = 1e-7;
  constexpr double kForScalar = 1e-6;
  double seconds = has_scalar_reads_ ? kForScalar * static_cast<double>(planes_.size()) : 0;
  for (const std::vector<OtherRead>& plane : planes_) {
    for (const OtherRead& read : plane)
      seconds += read.shift ? (read.is_grundy ? kForValue : kForBits) : read.cell ? kForCell : kForPosition;
  }
  return seconds;
}

}  // namespace bouton
