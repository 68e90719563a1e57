#include "core/pieces/closed_region.h"

#include <algorithm>

#include "core/plan/choose_planes.h"
#include "core/plan/no_fast_path.h"

namespace bouton {
namespace {

Layout box_of(const Bounds& bounds, int piles) {
  Layout layout;
  for (int pile = 0; pile < piles; ++pile) {
    if (pile_limit(bounds, pile) >= kMaxAxisSize) throw TooManyCells();
    layout.axes.push_back({false, pile, 0, pile_limit(bounds, pile) + 1});
  }
  if (bounds.total && (bounds.max.empty() ? piles > 1 : *bounds.total < total_limit({bounds.max, std::nullopt}, piles)))
    layout.limits.push_back({std::vector<Int>(piles, 1), *bounds.total});
  return layout;
}

// With its piles in their own order.
Layout box_of(const Layout& hint, int piles) {
  Layout layout;
  layout.axes.resize(piles);
  for (const Limit& limit : hint.limits) layout.limits.push_back({std::vector<Int>(piles), limit.most});
  for (int axis = 0; axis < piles; ++axis) {
    layout.axes[hint.axes[axis].index] = hint.axes[axis];
    for (std::size_t i = 0; i < hint.limits.size(); ++i)
      layout.limits[i].weights[hint.axes[axis].index] = hint.limits[i].weights[axis];
  }
  return layout;
}

}  // namespace

std::shared_ptr<ClosedRegion> find_closed_region(Game game, const Bounds& bounds, const Layout* hint) {
  game.sorted = false;
  const int piles = game.piles;
  const Int total = total_limit(bounds, piles);
  Int largest = 0;
  for (int pile = 0; pile < piles; ++pile) largest = std::max(largest, pile_limit(bounds, pile));
  std::vector<Layout> boxes{box_of(bounds, piles), box_of({std::vector<Int>(piles, largest), total}, piles),
                            box_of({std::vector<Int>(piles, largest), std::nullopt}, piles)};
  if (hint != nullptr && !hint->sorted && hint->shear.empty()) boxes.push_back(box_of(*hint, piles));
  if (total < kMaxAxisSize) boxes.push_back(box_of({{}, total}, piles));
  for (auto box = boxes.begin(); box != boxes.end(); ++box) {
    if (std::find(boxes.begin(), box, *box) != box) continue;
    Layout layout = *box;
    choose_planes(game, layout, kMaxAxisSize);
    if (layout.axes.size() > kMaxReasonedAxes) throw NoPieces("there are too many piles");
    if (count_layout_cells(layout) > static_cast<double>(kMaxCells)) throw TooManyCells();
    for (Limit& limit : layout.limits) limit.weights.resize(layout.axes.size());
    auto region = std::make_shared<ClosedRegion>(game, bounds, std::move(layout));
    if (is_closed(region->linear)) return region;
  }
  throw NoPieces("no region was found that every move stays in");
}

}  // namespace bouton
