#include "core/solve/lines/line_solver.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>

#include "core/solve/lines/pile_solver.h"
#include "core/solve/lines/value_solver.h"

namespace bouton {

bool LineSolver::loops_over(std::size_t move) const {
  return std::ranges::any_of(moves.planes, [&](const PlaneMoves& plane) {
    return std::ranges::find(plane.loops, move, &PlannedFamily::move) != plane.loops.end();
  });
}

std::string LineSolver::describe_lines() const {
  std::string text = fmt::format("tiles of {} cells; targets in planes", rows.framing().full.width);
  for (const Targets& targets : moves.targets) text += fmt::format(" {}", targets.plane);
  for (const Line& line : moves.lines) {
    text += fmt::format("; kind {} on {}: {} from ({}) by ({})", static_cast<int>(line.kind), line.targets, line.count,
                        fmt::join(line.start, ","), fmt::join(line.direction, ","));
  }
  return text;
}

bool suits_lines(const Problem& problem, const Plan& plan) {
  const auto has_shape = [](const PlannedFamily& planned) { return planned.shapes.has_value(); };
  return problem.grundy || (plan.grid->layout().axes.size() == 1 && std::ranges::all_of(plan.families, has_shape));
}

std::unique_ptr<Solver> make_line_solver(const Problem& problem, Plan plan) {
  assert(!problem.game.sorted && problem.exchange == nullptr && suits_lines(problem, plan));
  if (problem.grundy) return std::make_unique<ValueSolver>(problem, std::move(plan));
  return make_pile_solver(problem, std::move(plan));
}

}  // namespace bouton
