#include "core/solve/make_solver.h"

#include <algorithm>

#include "core/pieces/closed_region.h"
#include "core/pieces/order.h"
#include "core/solve/lines/line_solver.h"
#include "core/solve/sorted/block_walk.h"
#include "core/solve/sorted/sorted_solver.h"
#include "core/solve/tiles/share.h"
#include "core/solve/tiles/tile_solver.h"
#include "core/solve/tiles/tiling.h"

namespace bouton {
namespace {

// The solvers that go through a box from each cell to its options, the quickest first. There is at least one.
std::vector<std::unique_ptr<Solver>> box_solvers(const Problem& problem, Plan plan, States states) {
  constexpr double kWorthPlanningAgain = 0.01;  // seconds
  constexpr Int kLongPile = 1 << 16;
  const std::vector<Axis> axes = plan.grid->layout().axes;
  if (problem.exchange != nullptr && axes.size() == 1) throw CannotSplit(kTooFewAxes);
  const auto plan_again = [&] { return make_plan(problem.game, problem.bounds, problem.known_moves, states); };
  const bool has_lines = problem.exchange == nullptr && suits_lines(problem, plan);
  std::vector<std::unique_ptr<Solver>> solvers;
  const auto add_lines = [&](Plan own) {
    try {
      solvers.push_back(make_line_solver(problem, std::move(own)));
    } catch (const NoFastPath&) {
      // Streams may still do it.
    }
  };
  // Streams would hold a whole pile in one tile, and so could neither share it nor save a checkpoint in it.
  if (has_lines && (problem.cut.prefers_lines || (axes.size() == 1 && axes[0].size > kLongPile))) {
    add_lines(std::move(plan));
    if (solvers.empty()) solvers.push_back(make_tile_solver(problem, plan_again()));
    return solvers;
  }
  solvers.push_back(make_tile_solver(problem, std::move(plan)));
  if (solvers[0]->cost(1).seconds <= kWorthPlanningAgain) return solvers;
  if (has_lines) add_lines(plan_again());
  // A tile that is too large for the cache can still beat tiles of one short row.
  const Extent& tile = solvers[0]->walk().framing().full;
  if (!problem.grundy && problem.exchange == nullptr && axes.size() >= 3 && tile.rows == 1) {
    Problem larger = problem;
    larger.cut.allows_large_tiles = true;
    solvers.push_back(make_tile_solver(larger, plan_again()));
  }
  std::ranges::stable_sort(solvers, {}, [](const auto& solver) { return solver->cost(1).seconds; });
  return solvers;
}

// A state that counts round, say, has a move with no shape along its axis, and a fixed step from plane to plane. Each
// plane must lead to one other, or to `any`, or the plan would grow with their square.
bool may_gain_by_planes(const Plan& plan) {
  Terms& terms = plan.grid->terms();
  const Layout& layout = plan.grid->layout();
  const RuleFile& rules = *plan.grid->game().rules;
  Slots states;
  for (std::size_t axis = plan.grid->game().piles; axis < layout.axes.size(); ++axis) states.set(axis);
  const auto leads_to_one = [&](const PlannedFamily& planned) {
    if (!planned.family) return false;
    return std::ranges::all_of(rules.moves[planned.move].assignments, [&](const Assignment& assignment) {
      return assignment.target != Assignment::Target::kState || !assignment.value ||
             (terms[planned.family->target.state[assignment.state].term].slots & ~states).none();
    });
  };
  return states.any() && std::ranges::all_of(plan.families, leads_to_one) &&
         std::ranges::any_of(plan.families, [](const PlannedFamily& planned) { return !planned.shapes; });
}

std::vector<std::unique_ptr<Solver>> box_solvers(const Problem& problem, Plan plan) {
  constexpr double kSecondsToPlanAPlane = 2e-4;
  const bool may_gain = problem.exchange == nullptr && may_gain_by_planes(plan);
  auto planes = static_cast<double>(plan.grid->plane_count());
  for (const Axis& axis : plan.grid->layout().axes) planes *= axis.is_state ? static_cast<double>(axis.size) : 1;
  std::vector<std::unique_ptr<Solver>> solvers = box_solvers(problem, std::move(plan), States::kFewAsPlanes);
  if (!may_gain || solvers[0]->cost(1).seconds < planes * kSecondsToPlanAPlane) return solvers;
  try {
    Plan in_planes = make_plan(problem.game, problem.bounds, problem.known_moves, States::kAllAsPlanes);
    std::ranges::move(box_solvers(problem, std::move(in_planes), States::kAllAsPlanes), std::back_inserter(solvers));
  } catch (const NoFastPath&) {
    // The axes will do.
  }
  std::ranges::stable_sort(solvers, {}, [](const auto& solver) { return solver->cost(1).seconds; });
  return solvers;
}

}  // namespace

std::unique_ptr<Walk> make_walk(const Grid& grid, Cut cut) {
  if (grid.layout().sorted) return std::make_unique<BlockWalk>(grid.layout(), grid.addressing().ranks(), cut);
  return std::make_unique<Tiling>(grid.layout(), cut);
}

std::vector<std::unique_ptr<Solver>> pulling_solvers(const Problem& problem, Plan plan) {
  if (!problem.game.sorted) return box_solvers(problem, std::move(plan));
  std::vector<std::unique_ptr<Solver>> solvers;
  solvers.push_back(make_sorted_solver(problem, std::move(plan)));
  return solvers;
}

std::unique_ptr<Solver> reasoned_solver(const Problem& problem, const Layout* tried) {
  constexpr double kNeedlessRoom = 4;
  const Game& game = problem.game;
  if (game.sorted || game.piles == 1) return nullptr;
  if (tried != nullptr) {
    double states = 1;
    for (const Axis& axis : tried->axes) states *= axis.is_state ? static_cast<double>(axis.size) : 1;
    if (count_layout_cells(*tried) < kNeedlessRoom * states * count_piles(problem.bounds, game.piles, false))
      return nullptr;
  }
  try {
    const std::shared_ptr<ClosedRegion> region = find_closed_region(game, problem.bounds, nullptr);
    const std::optional<CellOrder> order = find_order(region->linear, region->grid.layout(), game.piles);
    if (!order) return nullptr;
    return make_tile_solver(problem, plan_loops(game, problem.bounds, layout_in(*order, region->grid)));
  } catch (const NoFastPath&) {
    return nullptr;
  }
}

std::unique_ptr<Solver> make_solver(const Problem& problem) {
  if (problem.game.sorted && problem.exchange != nullptr) throw CannotSplit("sorted positions have no box to cut");
  return std::move(pulling_solvers(problem, make_plan(problem.game, problem.bounds, problem.known_moves)).front());
}

}  // namespace bouton
