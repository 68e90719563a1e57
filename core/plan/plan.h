// The planner: lays out the region, and finds for each family of moves the fastest way to solve it. It sees the moves
// and never a claim.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "core/plan/choose_planes.h"
#include "core/plan/shape.h"

namespace bouton {

struct PlannedFamily {
  std::size_t move = 0;
  std::size_t plane = 0;
  std::optional<Family> family;              // nothing: only the scalar evaluator can list the statement's options
  std::optional<std::vector<Shape>> shapes;  // nothing: loop over the moves
};

struct Plan {
  std::unique_ptr<Grid> grid;
  std::vector<PlannedFamily> families;
  bool raises_coordinates = false;  // some move that was seen does
};

// `seen` holds moves that an earlier plan did not expect. Throws NoFastPath.
Plan make_plan(const Game& game, const Bounds& bounds, std::set<Offset> seen, States states = States::kFewAsPlanes);

// For a layout that was found in another way. A shape relies on a region that was made for it, so none is kept, and the
// loops check that each option is an earlier cell of the region.
Plan plan_loops(const Game& game, const Bounds& bounds, Layout layout);

}  // namespace bouton
