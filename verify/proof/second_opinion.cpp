#include "verify/proof/second_opinion.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/base/clock.h"
#include "core/base/wording.h"
#include "core/rules/compose.h"
#include "core/rules/limits.h"
#include "core/rules/past_limit.h"
#include "core/solve/reference.h"
#include "verify/check/tally.h"
#include "verify/explore/solved_table.h"
#include "verify/run/run_job.h"

namespace bouton {
namespace {

// Calls `work` with a job like this one that stops in time, and says whether it was done.
bool try_table(const Job& model, const Bounds& bounds, double seconds, FunctionRef<bool(Job&)> work) {
  const double deadline = seconds_now() + seconds;
  bool is_late = false;
  Job job{{model.game, bounds, model.play}, {}, model, {}, {}};
  job.show = 1;
  job.threads = 1;
  job.should_stop = [&] { return (model.should_stop && model.should_stop()) || (is_late = seconds_now() > deadline); };
  try {
    return work(job);
  } catch (const PastLimit&) {
    return false;
  } catch (const ResourceError&) {
    return false;
  } catch (const Interrupted&) {
    if (!is_late) throw;
    return false;
  }
}

// A total, so that the smallest counterexample in the table is the smallest of all.
Bounds small_bounds(int piles) {
  constexpr double kMostPileLists = 3000;
  constexpr Int kMostTokens = 127;
  Int total = 1;
  while (total < kMostTokens && count_piles({{}, total + 1}, piles, false) <= kMostPileLists) ++total;
  return {{}, total};
}

// With many piles and few tokens, planning would take longer than searching.
void choose_small_engine(Job& job) { job.engine = job.game.piles > 6 ? Engine::kReference : Engine::kFast; }

std::optional<Int> solved_value(const Job& job, const Position& position, bool has_values) {
  constexpr double kSeconds = 0.5;
  constexpr std::uint64_t kMoves = 300'000;
  std::optional<Int> value;
  try_table(job, {}, 4 * kSeconds, [&](Job& own) {
    own.grundy = has_values;
    const SolvedTable table(own);
    if (table.seconds_to_find({position}) > kSeconds) return false;
    const Entry entry = table.at({position}).front();
    return (value = entry.grundy.value_or(entry.is_p ? 0 : 1)).has_value();
  });
  if (value) return value;
  try_table(job, {}, 4 * kSeconds, [&](Job& own) {
    try {
      value = ReferenceSolver(own.game, own.play, own.memory, kMoves).grundy(position);
    } catch (const ReferenceSolver::OutOfMoves&) {
      return false;
    }
    return true;
  });
  return value;
}

// Whether the evaluator finds that it is no position, or that the claim holds there.
bool is_refuted(const Game& game, const Claim& claim, const Position& position, Int grundy) {
  constexpr std::uint64_t kSteps = 2'000'000;
  const Expr mismatch = mismatch_condition(claim);
  Evaluator evaluator(game);
  evaluator.limit_steps(kSteps);
  try {
    if (!evaluator.is_position(position)) return true;
    return reads_of(*game.rules, mismatch).others.empty() &&
           evaluator.evaluate(mismatch, position, grundy).number() == 0;
  } catch (const PastLimit&) {
    return false;
  } catch (const OutOfSteps&) {
    return false;
  } catch (const ResourceError&) {
    return false;
  }
}

}  // namespace

std::optional<ClaimResult> check_small_table(const Job& job, const Claim& claim, double seconds) {
  std::optional<ClaimResult> result;
  try_table(job, small_bounds(job.game.piles), seconds, [&](Job& own) {
    own.claims = {claim};
    choose_small_engine(own);
    return (result = run_job(own).tally.claims.front()).has_value();
  });
  return result;
}

std::uint64_t compare_small_table(const Job& job, bool has_values, proof::Prover& prover, double seconds) {
  std::uint64_t count = 0;
  try_table(job, small_bounds(job.game.piles), seconds, [&](Job& own) {
    own.grundy = has_values;
    choose_small_engine(own);
    SolvedTable(own).for_each({}, [&](const Entry& entry) {
      if (!prover.agrees(entry.position, entry.grundy.value_or(entry.is_p ? 0 : 1)))
        throw std::logic_error("a proof and a table disagree at " + describe(job.game, entry.position));
      ++count;
    });
    return true;
  });
  return count;
}

bool confirm(const Job& job, const Claim& claim, const proof::Counterexample& counterexample) {
  const std::optional<Position>& position = counterexample.position.fitted;
  constexpr std::size_t kMostDigits = 18;
  if (!position || position->piles.size() > kMaxPiles || counterexample.grundy.value_or("").size() > kMostDigits)
    return false;
  Job own = job;
  own.game.piles = static_cast<int>(position->piles.size());
  const Int value = counterexample.grundy ? std::stoll(*counterexample.grundy) : counterexample.is_p ? 0 : 1;
  const std::optional<Int> solved = solved_value(own, *position, counterexample.grundy.has_value());
  const bool is_other = solved && (counterexample.grundy ? *solved != value : (*solved == 0) != counterexample.is_p);
  if (is_other || is_refuted(own.game, claim, *position, value))
    throw std::logic_error("the prover's counterexample is none: " + describe(own.game, *position));
  return solved.has_value();
}

proof::Finding finding_of(const ClaimResult& result) {
  proof::Finding finding{result.checked > 0 ? proof::Status::kProved : proof::Status::kNotMet, proof::Method::kTable};
  if (result.mismatches == 0) return finding;
  const Entry& entry = result.counterexamples.front();
  finding.status = proof::Status::kFails;
  finding.counterexample = {proof::FarPosition::of(entry.position), entry.is_p,
                            entry.grundy ? std::optional(std::to_string(*entry.grundy)) : std::nullopt};
  return finding;
}

proof::Tables tables_for(const Job& job) {
  const auto sample = [&job](Play play, bool has_values, Int side, double seconds, proof::Tables::Visit visit) {
    return try_table(job, {std::vector(job.game.piles, side - 1), {}}, seconds, [&](Job& own) {
      own.play = play;
      own.grundy = has_values;
      if (estimate_job(own).seconds > seconds) return false;
      SolvedTable(own).for_each(has_values ? std::nullopt : std::optional(is_p_condition(*job.game.rules)),
                                [&](const Entry& entry) { visit(entry.position, entry.grundy.value_or(0)); });
      return true;
    });
  };
  const auto check = [&job](const Claim& claim, const proof::Confinement& bounds, double seconds) {
    std::optional<proof::Finding> finding;
    try_table(job, {bounds.max, bounds.total}, seconds, [&](Job& own) {
      // Automata may well be quicker than a large table, so that gets only a part of the time.
      constexpr double kShare = 0.1;
      own.claims = {claim};
      if (estimate_job(own).seconds > std::max(kShare * seconds, 1.0)) return false;
      const JobResult result = run_job(own);
      finding = finding_of(result.tally.claims.front());
      finding->source = counted(result.tally.positions, "position");
      return true;
    });
    return finding;
  };
  return {sample, check};
}

}  // namespace bouton
