#include "verify/run/choose_solver.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/base/clock.h"
#include "core/base/pages.h"
#include "core/base/pulse.h"
#include "core/base/wording.h"
#include "core/solve/candidates.h"
#include "core/table/lagging_solver.h"
#include "core/table/replay.h"
#include "verify/run/checkpoint.h"
#include "verify/run/other_bounds.h"
#include "verify/run/reference_run.h"
#include "verify/run/stored_run.h"

namespace bouton {
namespace {

constexpr std::size_t kMaxPlans = 6;
constexpr int kMaxWidenings = 24;
constexpr double kSecondsWorthAWarning = 10;

struct Choice {
  std::unique_ptr<Solver> solver;  // null for the reference solver
  std::string reason;
  JobEstimate estimate;
  std::unique_ptr<FastRun> run{};  // on that solver
  std::vector<std::string> slow_causes{};
};

// What the earlier tries at a job have shown.
struct Setbacks {
  std::set<Offset> known_moves;
  std::set<std::string> given_up;  // names of solvers
  std::string reason;
  std::optional<Bounds> bounds;  // for the solver, where the forecast for other positions was wrong
  int widenings_left = kMaxWidenings;
};

constexpr const char* kNoAddressSpace = "the tables of the fast solver would not fit the address space";

// Sparse arrays must leave room for each thread's stack and heap, which are mostly unused too.
bool fits_address_space(const Resources& resources, const JobEstimate& estimate) {
  constexpr double kBytesForThread = 160 << 20;
  return estimate.unused <= 0 ||
         estimate.memory + estimate.unused + std::min(estimate.unused, kBytesForThread * resources.threads) <=
             free_address_space();
}

bool fits(const Resources& resources, const JobEstimate& estimate) {
  return estimate.memory <= static_cast<double>(resources.memory) && fits_address_space(resources, estimate);
}

// Those to try, in turn. One that has saved a stage comes first, so that a checkpoint outlasts a change of plan. After
// a setback, so do those that cannot give up.
Candidates candidates_for(const Job& job, const Setbacks& setbacks) {
  const bool has_setback = !setbacks.reason.empty();
  const auto up_to = [&](const Bounds& bounds) {
    return find_candidates(
        {job.game, bounds, job.play, job.grundy, setbacks.known_moves, nullptr, {}, !job.store_table.empty()},
        has_setback || has_stages(job.checkpoint));
  };
  Candidates found = up_to(job.bounds);
  if (!questions_of(job).empty()) {
    const Bounds wider = setbacks.bounds ? *setbacks.bounds : bounds_for_reads(job, *found.solvers[0]);
    try {
      if (wider != job.bounds) found = up_to(wider);
    } catch (const RuleError&) {
      // Only a search can tell whether what the claims read leads there.
    } catch (const NoFastPath&) {
      // It may also be that they read little out there.
    }
  }
  std::erase_if(found.solvers, [&](const auto& solver) { return setbacks.given_up.contains(solver->name()); });
  if (found.solvers.empty()) throw NoFastPath(setbacks.reason);
  if (has_setback)
    std::stable_partition(found.solvers.begin(), found.solvers.end(),
                          [](const auto& solver) { return !solver->may_give_up(); });
  if (has_stages(job.checkpoint))
    std::stable_partition(found.solvers.begin(), found.solvers.end(), [&](const auto& solver) {
      FastRun run(job, *solver);
      return !Stages(job, run.solver()).slices().empty();
    });
  return found;
}

// A search visits only what play reaches, and a region that is sure to hold all that can be far larger.
bool is_search_quicker(const Job& job, Solver& solver, const JobEstimate& fast) {
  constexpr double kLeastSeconds = 0.1;
  constexpr double kLeastExcess = 1000;
  constexpr double kMargin = 2;
  if (solver.grid().bounds() != job.bounds) return false;  // The search's forecast knows nothing of other positions.
  if (fast.seconds < kLeastSeconds || region_of(solver) < kLeastExcess * fast.entries || has_stages(job.checkpoint))
    return false;
  const JobEstimate search = estimate_reference(job);
  return fits(job, search) && kMargin * search.seconds < fast.seconds;
}

Choice choose(const Job& job, const Setbacks& setbacks) {
  const Phase phase("planning");
  if (job.engine == Engine::kReference) return {nullptr, "", estimate_reference(job)};
  Choice smallest;  // of the fast solvers that do not fit
  JobEstimate& fast = smallest.estimate;
  std::string reason = "the tables of the fast solver would not fit the memory";
  try {
    Candidates found = candidates_for(job, setbacks);
    for (std::unique_ptr<Solver>& solver : found.solvers) {
      auto run = std::make_unique<FastRun>(job, *solver, setbacks.widenings_left > 0);
      const JobEstimate own = run->estimate();
      if (is_search_quicker(job, *solver, own))
        return {nullptr, "play reaches only a small part of the region that a fast solver would fill",
                estimate_reference(job)};
      if (fits(job, own)) {
        if (smallest.solver) found.slow_causes = {"the quickest solver would not fit the memory"};
        return {std::move(solver), "", own, std::move(run), std::move(found.slow_causes)};
      }
      if (smallest.solver && own.memory >= fast.memory) continue;
      smallest.run.reset();
      smallest = {std::move(solver), "", own, std::move(run)};
    }
    if (fast.memory <= static_cast<double>(job.memory)) reason = kNoAddressSpace;
  } catch (const TooManyCells& problem) {
    // The least that a fast solver could need is a bit for each line along one pile.
    reason = problem.what();
    fast = estimate_reference(job);
    const double bits = fast.entries / (static_cast<double>(pile_limit(job.bounds, 0)) + 1);
    if (bits / 8 > static_cast<double>(job.memory)) fast.memory = bits / 8;
  } catch (const NoFastPath& problem) {
    return {nullptr, problem.what(), estimate_reference(job)};
  }
  const JobEstimate reference = estimate_reference(job);
  if (fits(job, reference) || reference.memory <= fast.memory) return {nullptr, reason, reference};
  smallest.reason = reason;
  return smallest;
}

Bounds scaled(Bounds bounds, Int largest) {
  for (Int& max : bounds.max) max = std::min(max, largest);
  if (bounds.total && bounds.max.empty()) bounds.total = std::min(*bounds.total, largest);
  return bounds;
}

std::string as_flags(const Bounds& bounds) {
  std::vector<std::string> flags;
  if (!bounds.max.empty()) {
    const bool is_even = std::equal(bounds.max.begin() + 1, bounds.max.end(), bounds.max.begin());
    flags.push_back(fmt::format(
        "--max {}", fmt::join(bounds.max.begin(), is_even ? bounds.max.begin() + 1 : bounds.max.end(), ",")));
  }
  if (bounds.total) flags.push_back(fmt::format("--total {}", *bounds.total));
  return fmt::format("{}", fmt::join(flags, " "));
}

std::optional<Bounds> bounds_that_fit(Job job, const std::function<bool(const Job&)>& does_fit) {
  constexpr double kMaxSeconds = 0.4;
  const double deadline = seconds_now() + kMaxSeconds;
  const Bounds wanted = job.bounds;
  Int fits = -1;
  Int too_large = wanted.max.empty() ? *wanted.total : *std::max_element(wanted.max.begin(), wanted.max.end());
  while (fits + 1 < too_large && (fits < 0 || seconds_now() < deadline)) {
    const double middle = std::sqrt(static_cast<double>(fits + 2)) * std::sqrt(static_cast<double>(too_large));
    const Int tried = std::clamp(static_cast<Int>(middle) - 1, fits + 1, too_large - 1);
    job.bounds = scaled(wanted, tried);
    (does_fit(job) ? fits : too_large) = tried;
  }
  return fits < 0 ? std::nullopt : std::optional(scaled(wanted, fits));
}

void refuse_unless_it_fits(const Job& job, const JobEstimate& estimate, const Setbacks& setbacks) {
  if (fits(job, estimate)) return;
  refuse_for_memory(
      job, estimate, [&](const Job& smaller) { return fits(smaller, choose(smaller, setbacks).estimate); }, "");
}

// Each completes "because ...".
std::vector<std::string> slow_causes_of(const Choice& choice) {
  if (choice.solver) return choice.slow_causes;
  return choice.reason.empty() ? std::vector<std::string>{}
                               : std::vector{"only the reference solver can do it: " + choice.reason};
}

}  // namespace

void refuse_for_memory(const Job& job, const JobEstimate& estimate, const std::function<bool(const Job&)>& fits,
                       const std::string& where) {
  const std::optional<Bounds> smaller = bounds_that_fit(job, fits);
  const std::string shortage =
      estimate.memory <= static_cast<double>(job.memory)
          ? fmt::format("not enough memory: this job needs {} of address space, and ulimit leaves {}",
                        size_words(estimate.memory + estimate.unused), size_words(free_address_space()))
          : fmt::format("not enough memory: this job needs {}{}, and there is {}", size_words(estimate.memory), where,
                        size_words(static_cast<double>(job.memory)));
  if (smaller) throw BoundsTooLarge(shortage, fmt::format("It would fit with {}.", as_flags(*smaller)));
  throw ResourceError(shortage + ". No bounds would fit; raise --memory.");
}

void with_solver(const Job& job, const Runners& runners) {
  if (!job.read_table.empty()) return with_stored_table(job, runners);
  for (Setbacks setbacks;;) {
    const Choice choice = choose(job, setbacks);
    refuse_unless_it_fits(job, choice.estimate, setbacks);
    const double seconds = choice.estimate.seconds / (choice.solver ? job.threads : 1);
    if (const auto causes = slow_causes_of(choice);
        seconds > kSecondsWorthAWarning && !causes.empty() && job.on_slow_start)
      job.on_slow_start(seconds, causes);
    if (!choice.solver) return runners.reference(choice.reason);
    try {
      return runners.fast(*choice.run);
    } catch (const InnerRuleError&) {
      if (choice.solver->grid().bounds() == job.bounds) throw;
      // It may be where nothing that is read can lead. So the table shrinks back, and a search does the rest.
      setbacks.bounds = job.bounds;
      setbacks.widenings_left = 0;
      continue;
    } catch (const ReadTooFar& read) {
      const Bounds& tried = choice.solver->grid().bounds();
      const Bounds wider = read.widened(tried, job.game.sorted);
      setbacks.widenings_left = wider == tried || wider == setbacks.bounds ? 0 : setbacks.widenings_left - 1;
      setbacks.bounds = wider;
      continue;
    } catch (const UnplannedMove& move) {
      setbacks.reason = move.what();
      const bool is_news = !move.taken().empty() && setbacks.known_moves.insert(move.taken()).second;
      if (is_news && !job.game.sorted && setbacks.known_moves.size() < kMaxPlans) continue;
    } catch (const NoFastPath& problem) {
      setbacks.reason = problem.what();
    } catch (const NoAddressSpace&) {
      // Grundy values add arrays that no estimate knows of.
      if (!fits(job, estimate_reference(job))) throw;
      setbacks.reason = kNoAddressSpace;
    }
    setbacks.given_up.insert(choice.solver->name());
  }
}

Explanation explain_choice(const Job& job) {
  if (!job.read_table.empty()) return {std::string(kStoredTableSolver), {}, {}, {}, estimate_stored(job), 0};
  const Choice choice = choose(job, {});
  Explanation explanation{"reference",
                          std::vector<std::string>(job.game.rules->moves.size(), "reference solver"),
                          std::vector<std::string>(job.claims.size(), "one position at a time"),
                          {},
                          choice.estimate,
                          0};
  for (const std::string& cause : slow_causes_of(choice))
    explanation.notes.push_back("This is a slow path, because " + cause + ".");
  if (!fits(job, choice.estimate))
    explanation.notes.push_back(
        fmt::format("It would be refused: there is only {} of memory.", size_words(static_cast<double>(job.memory))));
  if (!choice.solver) return explanation;
  explanation.solver = choice.solver->name();
  explanation.paths = choice.solver->paths();
  explanation.claim_paths = choice.run->claims().paths();
  explanation.region = region_of(*choice.solver);
  return explanation;
}

JobEstimate estimate_with_solver(const Job& job) {
  return job.read_table.empty() ? choose(job, {}).estimate : estimate_stored(job);
}

}  // namespace bouton
