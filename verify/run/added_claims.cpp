#include "verify/run/added_claims.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <span>

#include "core/rules/evaluator.h"
#include "core/table/packing.h"
#include "verify/run/checkpoint.h"
#include "verify/run/run_job.h"

namespace bouton {
namespace {

bool is_ruled_out_by_params(const Game& game, const Expr& hypothesis) {
  const Reads reads = reads_of(*game.rules, hypothesis);
  if (reads.all_piles || !reads.piles.empty() || !reads.states.empty() || reads_results(reads))
    return hypothesis.kind == ExprKind::kAnd && is_ruled_out_by_params(game, hypothesis.operands.front());
  return Evaluator(game).evaluate(hypothesis, {}).number() == 0;
}

}  // namespace

Job without_last_claims(Job job, std::size_t count) {
  assert(count < job.claims.size());
  job.claims.resize(job.claims.size() - count);
  job.added_claims = 0;
  return job;
}

JobResult run_with_added_claims(const Job& job) {
  const std::span added = std::span(job.claims).last(job.added_claims);
  const auto applying = std::ranges::find_if(added, [&](const Claim& claim) {
    return !claim.hypothesis || !is_ruled_out_by_params(job.game, *claim.hypothesis);
  });
  if (applying == added.end()) {
    JobResult result = run_job(without_last_claims(job, added.size()));
    result.tally.claims.resize(job.claims.size());
    return result;
  }
  Job whole = without_last_claims(job, 0);
  whole.checkpoint /= fmt::format("claims-{:016x}", checksum(identity_of(job)));
  JobResult result = run_job(whole);
  if (!result.resumed) {
    result.notes.push_back(
        fmt::format("The checkpoint was made without the claim {}, so this table was started again.", applying->name));
  }
  return result;
}

}  // namespace bouton
