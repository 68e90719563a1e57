#include "core/plan/plan.h"

#include <algorithm>
#include <random>
#include <utility>

#include "core/plan/choose_layout.h"
#include "core/plan/shapes_by_cases.h"

namespace bouton {
namespace {

constexpr Int kShortRange = 8;
constexpr Int kLongestUnrolled = 256;
constexpr std::size_t kUsualMaxFamilies = 200'000;
constexpr std::size_t kMaxFamilies = 1 << 21;  // where their plan pays for itself
constexpr std::size_t kManyPlanes = 1024;
constexpr Int kMaxCases = 8192;
constexpr int kMaxRounds = 8;

// The planes are a burden, and some of them can be an axis.
class BetterAsAxes : public NoFastPath {
 public:
  BetterAsAxes() : NoFastPath("a move may choose among too many states") {}
};

bool has_no_shape(const PlannedFamily& planned) { return !planned.shapes; }

bool has_plain_ray(const PlannedFamily& planned) {
  const auto is_ray = [](const Leg& leg) { return leg.runs.back().is_endless && leg.runs.back().count > 1; };
  return planned.shapes && std::ranges::any_of(*planned.shapes, [&](const Shape& shape) {
           return shape.guard == kTrue && std::ranges::any_of(shape.legs, is_ray);
         });
}

// A guard may rule out staying put in a way that only a loop over the moves can see.
std::optional<std::vector<Shape>> unless_staying(std::optional<std::vector<Shape>> shapes, std::size_t plane) {
  const auto may_stay = [plane](const Shape& shape) {
    return is_zero(shape.base) && std::ranges::binary_search(*shape.planes, plane);
  };
  if (shapes && std::any_of(shapes->begin(), shapes->end(), may_stay)) shapes.reset();
  return shapes;
}

std::vector<PlannedFamily> plan_move(Grid& grid, StepSets& step_sets, PlaneSets& plane_sets, std::size_t move,
                                     std::size_t plane, Int unrolled) {
  std::optional<std::vector<Family>> families =
      unroll_move(grid, plane_sets, grid.game().rules->moves[move], plane, unrolled);
  if (!families) return {{move, plane, std::nullopt, std::nullopt}};
  std::vector<PlannedFamily> planned;
  for (Family& family : *families) {
    std::optional<std::vector<Shape>> shapes = unless_staying(find_shapes(grid, step_sets, family), plane);
    planned.push_back({move, plane, std::move(family), std::move(shapes)});
  }
  return planned;
}

// A binder's list is computed whole, but a loop stops at a winning item. So the interpreter takes a statement whose
// list may have an item that is an error.
void interpret_failing_lists(std::vector<PlannedFamily>& all, StepSets& step_sets) {
  std::set<std::pair<std::size_t, std::size_t>> failing;
  for (const auto& [move, plane, family, shapes] : all) {
    if (!shapes && family && !step_sets.never_holds(family->list_fails, family->loops)) failing.emplace(move, plane);
  }
  std::vector<PlannedFamily> kept;
  for (PlannedFamily& planned : all) {
    if (!failing.contains({planned.move, planned.plane})) {
      kept.push_back(std::move(planned));
    } else if (kept.empty() || kept.back().move != planned.move || kept.back().plane != planned.plane) {
      kept.push_back({planned.move, planned.plane, std::nullopt, std::nullopt});
    }
  }
  all = std::move(kept);
}

// Planning a family takes as long as some hundred moves of the reference solver, or thousands of a compiled loop.
std::size_t most_families(const Grid& grid, bool may_use_axes) {
  constexpr std::size_t kBytesForFamily = 1024;
  const bool pays = count_layout_cells(grid.layout()) >= (may_use_axes ? 16384 : 256);
  return std::clamp<std::size_t>(pays ? grid.game().plan_memory / 2 / kBytesForFamily : 0, kUsualMaxFamilies,
                                 kMaxFamilies);
}

// Whether the statement's plan grows with the square of the planes, or was given up for that.
bool has_many_landings(const Grid& grid, const PlannedFamily& planned) {
  return planned.family ? planned.family->landings.size() > kManyPlanes
                        : grid.plane_count() * grid.plane_count() > kMaxPairs;
}

// A new state that depends on a looped binder is compared with each plane, which takes the square of their number.
bool tries_every_plane(const PlannedFamily& planned) {
  return planned.family && std::ssize(planned.family->landings) > kLongestUnrolled;
}

bool loops_over_many_planes(const PlannedFamily& planned) {
  const auto has_many = [](const Landing& landing) { return landing.planes->size() > kManyPlanes; };
  return !planned.shapes && planned.family && std::ranges::any_of(planned.family->landings, has_many);
}

std::vector<PlannedFamily> plan_families(Grid& grid, bool may_use_axes = false) {
  const std::size_t most = most_families(grid, may_use_axes);
  StepSets step_sets(grid.terms(), grid.game());
  PlaneSets plane_sets(grid.layout());
  std::vector<PlannedFamily> all;
  for (std::size_t move = 0; move < grid.game().rules->moves.size(); ++move) {
    bool unrolls_first = false;
    for (std::size_t plane = 0; plane < grid.plane_count(); ++plane) {
      if (grid.valid(plane) == kFalse) continue;
      const auto plan = [&](Int unrolled) { return plan_move(grid, step_sets, plane_sets, move, plane, unrolled); };
      std::vector<PlannedFamily> planned;
      if (unrolls_first) planned = plan(kLongestUnrolled);
      if (!unrolls_first || std::ranges::any_of(planned, has_no_shape)) {
        planned = plan(std::max<Int>(kShortRange, grid.game().piles));
        const bool has_tried_all = std::ranges::any_of(planned, tries_every_plane);
        if (has_tried_all || std::ranges::any_of(planned, has_no_shape)) {
          auto unrolled = plan(kLongestUnrolled);
          const bool serves = std::ranges::none_of(unrolled, has_no_shape);
          unrolls_first = has_tried_all && serves && std::ranges::none_of(unrolled, tries_every_plane);
          if (unrolls_first || (serves && std::ranges::any_of(planned, has_no_shape))) planned = std::move(unrolled);
        }
      }
      const auto is_wide = [&](const PlannedFamily& one) { return has_many_landings(grid, one); };
      if (may_use_axes && std::ranges::any_of(planned, is_wide)) throw BetterAsAxes();
      std::move(planned.begin(), planned.end(), std::back_inserter(all));
      if (may_use_axes && all.size() > most) throw BetterAsAxes();
      if (all.size() > most) throw NoFastPath("the moves unroll too far");
    }
  }
  // A ray leaves so few cells open that a loop for each is quicker than a step for each value of its binder.
  const bool splits_loops = std::ranges::none_of(all, has_plain_ray);
  Int cases_left = kMaxCases;
  for (PlannedFamily& planned : all) {
    if (planned.shapes || !planned.family) continue;
    planned.shapes =
        unless_staying(find_shapes_by_cases(grid, step_sets, *planned.family, splits_loops, cases_left), planned.plane);
  }
  if (may_use_axes && std::ranges::any_of(all, loops_over_many_planes)) throw BetterAsAxes();
  interpret_failing_lists(all, step_sets);
  return all;
}

// Tries a statement on some small positions, to learn which way its moves go. That is only a hint: the solver checks
// each move that it makes, and ClosureCheck those that it skips.
void probe(Grid& grid, std::size_t move, std::set<Offset>& seen) {
  constexpr int kTries = 48;
  constexpr int kOptionsEach = 100;
  const Game& game = grid.game();
  std::minstd_rand random;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    std::vector<Int> piles;
    Int left = total_limit(grid.bounds(), game.piles);
    for (int pile = 0; pile < game.piles; ++pile) {
      const Int most = std::min({left, pile_limit(grid.bounds(), pile), Int{2} + attempt / 4});
      piles.push_back(static_cast<Int>(random() % (most + 1)));
      left -= piles.back();
    }
    try {
      const std::vector<Position> positions = grid.evaluator().positions_on(piles);
      if (positions.empty()) continue;
      int options = 0;
      grid.evaluator().any_option(positions[random() % positions.size()], move, [&](const Position& option) {
        seen.insert(add_multiple(piles, option.piles, -1));
        return ++options == kOptionsEach;
      });
    } catch (const RuleError&) {
      // The solver will meet it again, if it matters.
    }
  }
}

void collect_moves(Plan& plan, std::set<Offset>& seen, std::set<std::size_t>& probed) {
  Grid& grid = *plan.grid;
  for (const PlannedFamily& planned : plan.families) {
    if (!planned.shapes) {
      if (probed.insert(planned.move).second) probe(grid, planned.move, seen);
      continue;
    }
    for (const Shape& shape : *planned.shapes) {
      seen.insert(piles_at(grid.layout(), shape.base));
      for (const Leg& leg : shape.legs) seen.insert(piles_at(grid.layout(), leg.direction));
    }
  }
}

// The layout orders the piles. A shape that changes only a state's axis may still lead forward.
void drop_forward_shapes(Plan& plan) {
  const auto leads_forward = [](const Shape& shape) {
    return (!is_zero(shape.base) && !leads_back(shape.base)) ||
           std::any_of(shape.legs.begin(), shape.legs.end(), [](const Leg& leg) { return !leads_back(leg.direction); });
  };
  for (PlannedFamily& planned : plan.families) {
    if (planned.shapes && std::any_of(planned.shapes->begin(), planned.shapes->end(), leads_forward))
      planned.shapes.reset();
  }
}

Plan plan_with(const Game& game, const Bounds& bounds, std::set<Offset> seen, States states) {
  // Shapes depend on the region, and the region on the shapes, so go round until they agree.
  std::set<std::size_t> probed;
  Layout layout = choose_layout(game, bounds, seen, states);
  const bool may_use_axes = states != States::kManyAsAxes && layout.planes.size() > 1 &&
                            choose_layout(game, bounds, seen, States::kManyAsAxes).planes.size() < layout.planes.size();
  for (int round = 0; round < kMaxRounds; ++round) {
    Plan plan{std::make_unique<Grid>(game, bounds, std::move(layout)), {}, false};
    plan.families = plan_families(*plan.grid, may_use_axes);
    if (game.sorted) return plan;
    collect_moves(plan, seen, probed);
    layout = choose_layout(game, bounds, seen, states);
    if (layout != plan.grid->layout()) continue;

    drop_forward_shapes(plan);
    plan.raises_coordinates = std::cmp_greater(layout.axes.size(), game.piles) ||
                              std::any_of(seen.begin(), seen.end(), [&](const Offset& move) {
                                const Offset taken = pile_coordinates(layout, move);
                                return *std::min_element(taken.begin(), taken.end()) < 0;
                              });
    return plan;
  }
  throw UnplannedMove({});
}

}  // namespace

Plan make_plan(const Game& game, const Bounds& bounds, std::set<Offset> seen, States states) {
  try {
    return plan_with(game, bounds, seen, states);
  } catch (const BetterAsAxes&) {
    if (states == States::kAllAsPlanes) throw;
    return plan_with(game, bounds, std::move(seen), States::kManyAsAxes);
  }
}

Plan plan_loops(const Game& game, const Bounds& bounds, Layout layout) {
  Plan plan{std::make_unique<Grid>(game, bounds, std::move(layout)), {}, true};
  plan.families = plan_families(*plan.grid);
  for (PlannedFamily& planned : plan.families) planned.shapes.reset();
  return plan;
}

}  // namespace bouton
