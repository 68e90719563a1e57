#include "verify/proof/proof_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/base/cancel.h"
#include "core/base/clock.h"
#include "core/base/pulse.h"
#include "core/base/wording.h"
#include "core/rules/limits.h"
#include "verify/proof/second_opinion.h"

namespace bouton {
namespace {

using proof::Status;

ClaimProof undecided(std::string reason) { return {{.reason = std::move(reason)}}; }

Job with_piles(Job job, int piles) {
  job.game.piles = piles;
  return job;
}

// The prover for one pile count, or for any, with the tables that keep watch on it.
class WatchedProver {
 public:
  WatchedProver(Job job, bool is_any_count, bool writes_scripts)
      : job_(std::move(job)),
        is_any_count_(is_any_count),
        writes_scripts_(writes_scripts),
        prover_(job_.game, is_any_count, job_.memory, tables_for(job_)) {}

  ClaimProof decide(const Claim& claim, double seconds) {
    // A claim that a table refutes still goes to the prover, for errors and so that a false proof would show.
    constexpr double kSecondsIfRefuted = 1;
    const double table_seconds = std::clamp(seconds / 4, 1.0, 10.0);
    const std::optional<ClaimResult> table = check_small_tables(claim, table_seconds);
    const bool is_refuted = table && table->mismatches > 0;
    const bool is_brief = is_refuted && !writes_scripts_;
    ClaimProof result{prover_.decide(
        claim, {is_brief ? std::min(seconds, kSecondsIfRefuted) : seconds, !is_refuted, writes_scripts_})};
    proof::Finding& finding = result.finding;
    std::string script = std::move(finding.script);
    if ((finding.status == Status::kProved && is_refuted) ||
        (finding.status == Status::kNotMet && table && table->checked > 0))
      throw std::logic_error(fmt::format("the prover and a table disagree about the claim {}", claim.name));
    if (finding.counterexample)
      result.is_confirmed = finding.method == proof::Method::kTable || confirm(job_, claim, *finding.counterexample);
    if (is_refuted) {
      finding = finding_of(*table);
      result.is_confirmed = true;
    }
    if (finding.status == Status::kProved && finding.method != proof::Method::kTable) {
      result.table_positions = table ? table->checked : 0;
      if (result.table_positions == 0 && !is_any_count_)
        result.table_positions = compare_small_table(job_, claim.uses_grundy, prover_, table_seconds);
      if (!table && result.table_positions == 0)
        return undecided("automata show it, but no table could be solved to compare with, so it is not called proved");
    }
    if (!script.empty() && (finding.status == Status::kProved || finding.status == Status::kFails))
      result.scripts[is_any_count_ ? 0 : job_.game.piles] = std::move(script);
    return result;
  }

 private:
  std::optional<ClaimResult> check_small_tables(const Claim& claim, double seconds) {
    constexpr int kCounts = 4;
    if (!is_any_count_) return check_small_table(job_, claim, seconds);
    std::optional<ClaimResult> all;
    const int most = std::min(job_.game.piles + kCounts - 1, job_.game.rules->max_piles.value_or(kMaxPiles));
    for (int piles = job_.game.piles; piles <= most; ++piles) {
      std::optional<ClaimResult> own = check_small_table(with_piles(job_, piles), claim, seconds);
      if (!own) break;
      if (own->mismatches > 0) return own;
      all = ClaimResult{all.value_or(ClaimResult()).checked + own->checked, 0, {}};
    }
    return all;
  }

  Job job_;
  bool is_any_count_;
  bool writes_scripts_;
  proof::Prover prover_;
};

// For a game that allows only so many pile counts.
ClaimProof decide_each_count(const Job& job, const Claim& claim, const ProofSettings& settings, double deadline) {
  ClaimProof all{{Status::kNotMet, proof::Method::kEachCount}};
  for (int piles = job.game.piles; piles <= *job.game.rules->max_piles; ++piles) {
    ClaimProof own = WatchedProver(with_piles(job, piles), false, settings.scripts.has_value())
                         .decide(claim, deadline - seconds_now());
    if (own.finding.status == Status::kUndecided)
      own.finding.reason = fmt::format("with {}: {}", counted(piles, "pile"), own.finding.reason);
    if (own.finding.status == Status::kUndecided || own.finding.status == Status::kFails) return own;
    if (own.finding.status == Status::kProved) all.finding.status = Status::kProved;
    all.table_positions += own.table_positions;
    all.scripts.merge(own.scripts);
  }
  return all;
}

}  // namespace

std::vector<ClaimProof> run_proofs(const Job& job, const ProofSettings& settings) {
  const Phase phase("proving");
  const auto stop = cancellable(job.should_stop);
  const RuleFile& rules = *job.game.rules;
  const bool is_any_count = settings.is_any_count && rules.max_piles != rules.min_piles;
  WatchedProver prover(job, is_any_count, settings.scripts.has_value());
  const auto decide = [&](const Claim& claim, double deadline) {
    if (rules.is_heap_game)
      return undecided(
          "a move of a heap game changes the number of heaps, which automata cannot follow. `bouton period` can prove "
          "a period of its values");
    if (is_any_count && settings.do_params_read_count)
      return undecided("a param depends on the number of piles, so each count is another game. Give --piles a range");
    ClaimProof result = prover.decide(claim, settings.timeout);
    const bool has_few_counts = is_any_count && rules.max_piles.value_or(kMaxPiles + 1) <= kMaxPiles;
    return has_few_counts && result.finding.status == Status::kUndecided
               ? decide_each_count(job, claim, settings, deadline)
               : result;
  };
  std::vector<ClaimProof> results;
  for (const Claim& claim : job.claims) {
    const double start = seconds_now();
    results.push_back(decide(claim, start + settings.timeout));
    results.back().seconds = seconds_now() - start;
  }
  return results;
}

}  // namespace bouton
