#include "core/solve/candidates.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/plan/plan.h"
#include "core/solve/push/push_solver.h"

namespace bouton {
namespace {

bool is_worth_pushing(Solver& pulling) {
  constexpr double kSecondsOfReasoning = 0.05;
  constexpr double kLeastSecondsForCell = 5e-10;  // that pushing can be expected to beat
  return pulling.cost(1).seconds > std::max(kSecondsOfReasoning, region_of(pulling) * kLeastSecondsForCell);
}

// By move.
std::map<std::size_t, std::string> causes_of_loops(const Plan& plan) {
  std::map<std::size_t, bool> is_compiled;
  for (const PlannedFamily& planned : plan.families) {
    if (!planned.shapes) is_compiled.try_emplace(planned.move, true).first->second &= planned.family.has_value();
  }
  std::map<std::size_t, std::string> causes;
  for (const auto& [move, compiled] : is_compiled) {
    causes[move] = fmt::format("the move on line {} {}", plan.grid->game().rules->moves[move].where.line,
                               compiled ? "may be an error, or does not lead the same way from every position"
                                        : "has a binder over a list that depends on the position, or is too long");
  }
  return causes;
}

}  // namespace

Candidates find_candidates(const Problem& problem, bool tries_all) {
  Candidates found;
  std::vector<std::unique_ptr<Solver>>& solvers = found.solvers;
  std::exception_ptr no_plan;
  try {
    Plan plan = make_plan(problem.game, problem.bounds, problem.known_moves);
    const std::map<std::size_t, std::string> causes = causes_of_loops(plan);
    solvers = pulling_solvers(problem, std::move(plan));
    for (const auto& [move, cause] : causes) {
      if (solvers[0]->loops_over(move)) found.slow_causes.push_back(cause);
    }
    tries_all |= is_worth_pushing(*solvers[0]);
  } catch (const NoFastPath&) {
    no_plan = std::current_exception();
    tries_all = true;
  }
  const Solver* const pulling = solvers.empty() ? nullptr : solvers[0].get();
  std::string no_push = problem.grundy ? "Grundy values cannot be pushed from the P-positions" : "";
  try {
    if (tries_all && !problem.grundy) {
      for (PushPlan& plan : plan_pushes(problem, solvers.empty() ? nullptr : &solvers[0]->grid().layout()))
        solvers.push_back(make_push_solver(problem, std::move(plan)));
    }
  } catch (const NoFastPath& obstacle) {
    no_push = fmt::format("nothing can be pushed from the P-positions: {}", obstacle.what());
  }
  if (tries_all && problem.grundy) {
    if (auto solver = reasoned_solver(problem, solvers.empty() ? nullptr : &solvers[0]->grid().layout()))
      solvers.push_back(std::move(solver));
  }
  if (solvers.empty()) std::rethrow_exception(no_plan);
  std::ranges::stable_sort(solvers, {}, [](const auto& solver) { return solver->cost(1).seconds; });
  if (solvers[0].get() != pulling) found.slow_causes.clear();
  if (!found.slow_causes.empty() && !no_push.empty()) found.slow_causes.push_back(no_push);
  return found;
}

}  // namespace bouton
