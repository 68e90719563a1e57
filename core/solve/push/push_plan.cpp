#include "core/solve/push/push_plan.h"

#include <algorithm>
#include <numeric>

#include "core/pieces/order.h"
#include "core/pieces/symmetric_pieces.h"
#include "core/plan/choose_layout.h"
#include "core/solve/symmetry.h"

namespace bouton {
namespace {

static_assert(kMaxReasonedAxes <= kMaxKeys);
constexpr double kLargestRankTable = 1 << 24;

std::vector<Affine> first_variables(std::size_t count) {
  std::vector<Affine> variables;
  for (std::size_t i = 0; i < count; ++i) variables.push_back(Affine::variable(i));
  return variables;
}

Inequalities in_order(std::size_t keys, Int sign) {
  Inequalities order;
  for (std::size_t key = 1; key < keys; ++key)
    order.push_back(sign * (Affine::variable(key - 1) - Affine::variable(key)));
  return order;
}

void complete(PushPlan& plan) {
  std::vector<std::size_t> keys(plan.index.key_count());
  std::iota(keys.begin(), keys.end(), 0);
  plan.scan = LoopNest(plan.frame.region, keys, {});
  for (const Piece& piece : plan.region->linear.pieces) {
    std::optional<Inverse> inverse = invert(piece, plan.frame, plan.index, plan.region->grid.terms());
    if (!inverse) continue;
    plan.inverses.push_back(std::move(*inverse));
    plan.moves.push_back(piece.move);
  }
}

PushPlan plan_box(const std::shared_ptr<ClosedRegion>& region, const CellOrder& order) {
  const Layout& box = region->grid.layout();
  const std::size_t count = box.axes.size();
  PushPlan plan{region, {}, {}, {}, {}, {}, box, first_variables(count)};
  KeyFrame& frame = plan.frame;
  frame.axes.resize(count);
  std::vector<Int> sizes;
  for (const std::size_t axis : order.axes) {
    frame.axes[axis] = Affine::variable(sizes.size());
    frame.keys.push_back(Affine::variable(axis));
    sizes.push_back(box.axes[axis].size);
  }
  if (order.weights.empty()) {
    // Tiles then come in the order in which they are solved.
    plan.region_axes = frame.axes;
    plan.layout = layout_in(order, region->grid);
  } else {
    for (std::size_t key = 1; key < order.weights.size(); ++key) {
      const std::size_t pile = order.axes[key];
      frame.keys[0] = frame.keys[0] + Affine::variable(pile, order.weights[pile]);
      frame.axes[order.axes[0]] = frame.axes[order.axes[0]] - Affine::variable(key, order.weights[pile]);
    }
    sizes[0] = std::max<Int>(range_under(region->linear.layout, frame.keys[0]).high, 0) + 1;
    if (sizes[0] > kMaxAxisSize) throw TooManyCells();
  }
  for (const Affine& form : region->linear.region) frame.region.push_back(form.with(frame.axes));
  // These follow from the others. But they keep a ray inside the table, which drops those that name its key.
  for (std::size_t key = 0; key < count; ++key)
    frame.region =
        std::move(frame.region) + Inequalities{Affine::variable(key), Affine{sizes[key] - 1} - Affine::variable(key)};
  const Inequalities descent = in_order(count, 1);
  const bool descends = count > 1 && sizes[0] <= 2 * sizes.back() && std::ranges::max(sizes) == sizes[0] &&
                        std::ranges::all_of(descent, [&](const Affine& form) { return implies(frame.region, form); });
  if (descends) frame.region = std::move(frame.region) + descent;
  frame.sources = frame.region;
  plan.index =
      CellIndex(sizes, box.planes.size(), descends ? CellIndex::Packing::kDescending : CellIndex::Packing::kBox);
  complete(plan);
  return plan;
}

// By symmetry, a multiset can move to another if some order of its piles can move to one fixed order of the other's.
PushPlan plan_multisets(const Problem& problem, const std::shared_ptr<ClosedRegion>& region, MultisetOrder order) {
  const Layout& box = region->grid.layout();
  const std::size_t piles = box.axes.size();
  const bool descends = order == MultisetOrder::kLargestFirst;
  const std::vector<Affine> same = first_variables(piles);
  const Inequalities& cells = region->linear.region;
  PushPlan plan{region, {same, same, cells + in_order(piles, descends ? 1 : -1), true, cells}, {}, {}, {}, {}, box,
                same};
  plan.index = CellIndex(std::vector<Int>(piles, box.axes[0].size), 1,
                         descends ? CellIndex::Packing::kDescending : CellIndex::Packing::kAscending);
  if (problem.game.sorted && !problem.is_stored) {
    plan.layout = choose_layout(problem.game, problem.bounds, {});
  } else if (problem.game.sorted) {
    plan.layout.sorted = true;
    std::ranges::reverse(plan.layout.axes);
    const auto ranks = static_cast<double>(piles * box.axes[0].size) * static_cast<double>(total_of(box).value_or(1));
    if (ranks > kLargestRankTable) throw TooManyCells();
  }
  complete(plan);
  return plan;
}

bool is_cube(const Layout& box) {
  const auto is_even = [](const auto& items) { return std::ranges::count(items, items[0]) == std::ssize(items); };
  return std::ranges::all_of(box.axes, [&](const Axis& axis) { return axis.size == box.axes[0].size; }) &&
         box.limits.size() <= 1 &&
         (box.limits.empty() || (box.limits[0].weights[0] == 1 && is_even(box.limits[0].weights)));
}

}  // namespace

std::vector<PushPlan> plan_pushes(const Problem& problem, const Layout* hint) {
  const Game& game = problem.game;
  if (game.sorted && !game.rules->states.empty()) throw NoPieces("the game is sorted and has states");
  const std::shared_ptr<ClosedRegion> region = find_closed_region(game, problem.bounds, hint);
  std::vector<PushPlan> plans;
  if (!game.sorted) {
    const std::optional<CellOrder> order = find_order(region->linear, region->grid.layout(), game.piles);
    if (order) plans.push_back(plan_box(region, *order));
  }
  // Symmetry that is only tested will not do, since the inverse of a move is taken in any order of the piles.
  if (game.rules->states.empty() && (game.sorted || game.piles > 1) && is_cube(region->grid.layout()) &&
      (is_symmetric_by_form(game) || has_symmetric_pieces(region->linear, game.piles))) {
    if (const auto order = find_multiset_order(region->linear))
      plans.push_back(plan_multisets(problem, region, *order));
  }
  if (plans.empty()) throw NoPieces("no order of the positions was found in which every move leads to an earlier one");
  return plans;
}

}  // namespace bouton
