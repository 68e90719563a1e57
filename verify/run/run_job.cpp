#include "verify/run/run_job.h"

#include <algorithm>

#include "core/base/cancel.h"
#include "core/base/clock.h"
#include "core/lanes/kernels.h"
#include "verify/check/tally.h"
#include "verify/run/added_claims.h"
#include "verify/run/checkpoint.h"
#include "verify/run/choose_solver.h"
#include "verify/run/cluster.h"
#include "verify/run/fast_run.h"
#include "verify/run/heap_run.h"
#include "verify/run/reference_run.h"
#include "verify/run/stored_run.h"

namespace bouton {
namespace {

Job settled(Job job) {
  job.grundy = needs_grundy(job);
  set_evaluator_memory(job.game, job);
  return job;
}

JobResult solve_and_check(const Job& job) {
  require_process_count(job, 1);
  JobResult result;
  const auto fast = [&](FastRun& run) { result = run.run(); };
  const auto reference = [&](const std::string& reason) {
    result = run_reference(job);
    if (!reason.empty()) result.notes.push_back("The reference solver ran, because " + reason + ".");
  };
  if (is_heap_game(job.game)) {
    result = run_heaps(job);
  } else {
    with_solver(job, {fast, reference});
  }
  confirm_stored_counts(job, result);
  return result;
}

}  // namespace

// One pile alone is never shared among threads.
void set_evaluator_memory(Game& game, const Resources& resources) {
  const bool is_serial = resources.engine == Engine::kReference || (game.piles == 1 && game.rules->states.empty());
  game.memory = std::max(resources.memory / (is_serial ? 1 : resources.threads), kLeastEvaluatorMemory);
  game.plan_memory = resources.memory;
}

JobResult run_job(const Job& job) {
  if (job.added_claims > 0) return run_with_added_claims(job);
  const auto stop = cancellable(job.should_stop);
  throw_if_cancelled();
  const double start = seconds_now();
  const Job own = settled(job);
  const auto alone = [&] { return solve_and_check(own); };
  JobResult result = run_unless_finished(own, [&] { return own.cluster ? own.cluster->share(own, alone) : alone(); });
  for (ClaimResult& claim : result.tally.claims)
    claim.counterexamples.resize(std::min(claim.counterexamples.size(), own.show));
  result.uses_nim_sums = uses_nim_sums(own);
  result.instruction_set = instruction_set();
  result.seconds = seconds_now() - start;
  return result;
}

Explanation explain_job(const Job& job) {
  return (is_heap_game(job.game) ? explain_heaps : explain_choice)(settled(job));
}

JobEstimate estimate_job(const Job& job) {
  const auto stop = cancellable(job.should_stop);
  return is_heap_game(job.game) ? explain_heaps(settled(job)).estimate : estimate_with_solver(settled(job));
}

}  // namespace bouton
