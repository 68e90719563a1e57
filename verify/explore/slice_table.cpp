#include "verify/explore/slice_table.h"

#include "core/rules/compose.h"

namespace bouton {
namespace {

TableSpec confined(const TableSpec& spec, const SlicePlace& place, bool grundy) {
  Bounds bounds{{}, spec.bounds.total};
  for (int pile = 0; pile < spec.game.piles; ++pile) {
    bounds.max.push_back(place.fixed[pile].value_or(pile_limit(spec.bounds, pile)));
  }
  return {spec.game, bounds, spec.play, grundy};
}

}  // namespace

SliceTable::SliceTable(const Job& job, const SlicePlace& place, bool grundy)
    : place_(place), table_(confined(job, place, grundy), job, job.read_table, job) {}

Int SliceTable::last(std::size_t axis) const {
  return axis < place_.axes.size() ? pile_limit(table_.spec().bounds, place_.axes[axis]) : 0;
}

std::optional<Expr> SliceTable::inside_and(const std::optional<Expr>& condition) const {
  const RuleFile& rules = *table_.spec().game.rules;
  std::optional<Expr> inside;
  if (rules.is_heap_game && table_.spec().bounds.total) inside = is_single_heap(rules);
  for (int pile = 0; pile < std::ssize(place_.fixed); ++pile) {
    if (place_.fixed[pile]) inside = conjunction(inside, pile_equals(rules, pile, *place_.fixed[pile]));
  }
  for (int state = 0; state < std::ssize(place_.state); ++state) {
    inside = conjunction(inside, state_equals(rules, state, place_.state[state]));
  }
  return condition ? conjunction(inside, *condition) : inside;
}

void SliceTable::pass_on(const Entry& entry, Visit visit) const {
  const std::vector<Int>& piles = entry.position.piles;
  visit(piles.empty() ? 0 : piles[place_.axes[0]], place_.axes.size() > 1 ? piles[place_.axes[1]] : 0, entry);
}

void SliceTable::for_each(const std::optional<Expr>& filter, Visit visit) const {
  table_.for_each(inside_and(filter), [&](const Entry& entry) { pass_on(entry, visit); });
}

GrandTotals SliceTable::for_each_mismatch(std::vector<Claim> claims, Visit visit) const {
  for (Claim& claim : claims) claim.hypothesis = inside_and(claim.hypothesis);
  return table_.for_each_mismatch(claims, [&](const Claim& /*claim*/, const Entry& entry) { pass_on(entry, visit); });
}

}  // namespace bouton
