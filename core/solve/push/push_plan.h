// What the push solver needs to know before it starts: a region that no move leaves, an order in which every move
// leads back, and each piece turned round. All of it is shown by reasoning, since no move is ever made forwards.
#pragma once

#include <memory>
#include <vector>

#include "core/pieces/closed_region.h"
#include "core/solve/make_solver.h"
#include "core/solve/push/inverse.h"

namespace bouton {

struct PushPlan {
  std::shared_ptr<ClosedRegion> region;
  KeyFrame frame;
  CellIndex index;
  LoopNest scan;  // over the keys
  std::vector<Inverse> inverses;
  std::vector<std::size_t> moves;  // of each inverse

  // The table as it is handed on, in tiles.
  Layout layout;
  std::vector<Affine> region_axes;  // in terms of that layout's
};

// One for each way to lay the table out: as a box, and as multisets. There is at least one. `hint` is another region
// to try. Throws NoFastPath.
std::vector<PushPlan> plan_pushes(const Problem& problem, const Layout* hint);

}  // namespace bouton
