#include "verify/explore/slice_table.h"

#include "core/rules/compose.h"

namespace bouton {
namespace {

TableSpec confined(const TableSpec& spec, const SlicePlace& place, bool grundy) {
  if (is_heap_game(spec.game)) return {spec.game, spec.bounds, spec.play, grundy};
  Bounds bounds{{}, spec.bounds.total};
  for (int pile = 0; pile < spec.game.piles; ++pile) {
    bounds.max.push_back(place.fixed[pile].value_or(pile_limit(spec.bounds, pile)));
  }
  return {spec.game, bounds, spec.play, grundy};
}

}  // namespace

SliceTable::SliceTable(const Job& job, const SlicePlace& place, bool grundy)
    : place_(place), table_(confined(job, place, grundy), job, job.read_table, job) {}

std::optional<Expr> SliceTable::inside_and(const std::optional<Expr>& condition) const {
  const RuleFile& rules = *table_.spec().game.rules;
  std::optional<Expr> inside;
  if (rules.is_heap_game && table_.spec().bounds.total)
    inside = has_at_most_heaps(rules, static_cast<int>(place_.axes.size()));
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
  const bool has_two_axes = place_.axes.size() > 1;
  if (!is_heap_game(table_.spec().game))
    return visit(piles[place_.axes[0]], has_two_axes ? piles[place_.axes[1]] : 0, entry);
  const Int larger = piles.empty() ? 0 : piles.back();
  const Int smaller = piles.size() > 1 ? piles.front() : 0;
  visit(larger, smaller, entry);
  if (has_two_axes && smaller != larger) visit(smaller, larger, entry);
}

void SliceTable::for_each(const std::optional<Expr>& filter, Visit visit) const {
  table_.for_each(inside_and(filter), [&](const Entry& entry) { pass_on(entry, visit); });
}

GrandTotals SliceTable::for_each_mismatch(std::vector<Claim> claims, Visit visit) const {
  for (Claim& claim : claims) claim.hypothesis = inside_and(claim.hypothesis);
  return table_.for_each_mismatch(claims, [&](const Claim& /*claim*/, const Entry& entry) { pass_on(entry, visit); });
}

}  // namespace bouton
