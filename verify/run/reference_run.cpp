#include "verify/run/reference_run.h"

#include <algorithm>

#include "core/base/pulse.h"
#include "core/base/restore.h"
#include "verify/check/collector.h"
#include "verify/check/other_values.h"
#include "verify/check/watch.h"
#include "verify/run/reach.h"
#include "verify/run/stored_run.h"

namespace bouton {
namespace {

void for_each_entry_of(const TableSpec& spec, ScalarSource& source, Watch& watch,
                       const std::function<void(const Entry&)>& visit) {
  Evaluator evaluator(spec.game);
  const double share = 1 / count_piles(spec.bounds, spec.game.piles, spec.game.sorted);
  const auto tell = [&](double done) { watch.progress(done); };
  const FunctionRef<void(double)> listener(tell);
  const Restore gauge(thread_gauge, Gauge{.listener = &listener});
  double done = 0;
  for_each_piles(spec.bounds, spec.game.piles, spec.game.sorted, [&](const std::vector<Int>& piles) {
    const std::vector<Position> positions = evaluator.positions_on(piles);
    for (std::size_t i = 0; i < positions.size(); ++i) {
      pulse_at((done + static_cast<double>(i) / static_cast<double>(positions.size())) * share, 1);
      watch.add_entries(1);
      visit(source.entry(positions[i]));
    }
    ++done;
  });
}

// They stand for all in the bounds. Where there are fewer tokens than piles, the last piles get one each.
std::vector<Int> middle_piles(const TableSpec& spec) {
  const int piles = spec.game.piles;
  const Int total = total_limit(spec.bounds, piles);
  std::vector<Int> middle(piles);
  for (int pile = 0; pile < piles; ++pile) {
    const Int limit = pile_limit(spec.bounds, pile);
    const Int least = piles - pile <= total / 2 ? std::min<Int>(limit, 1) : 0;
    middle[pile] = std::max(least, std::min({limit / 2, total / (piles + 1), Int{10'000}}));
  }
  return middle;
}

}  // namespace

JobEstimate estimate_reference(const TableSpec& spec) {
  constexpr double kBytesForEntry = 32;
  constexpr double kSecondsForMove = 1e-7;
  constexpr double kSecondsForPileOfMove = 1.5e-8;
  constexpr int kMostOptionsCounted = 100'000;
  const Game& game = spec.game;
  double states = 1;
  int options = 0;
  try {
    Evaluator evaluator(game);
    const std::vector<Position> positions = evaluator.positions_on(middle_piles(spec));
    states = std::max(1.0, static_cast<double>(positions.size()));
    for (std::size_t move = 0; !positions.empty() && move < game.rules->moves.size(); ++move) {
      evaluator.any_option(positions.back(), move, [&](const Position&) { return ++options >= kMostOptionsCounted; });
    }
  } catch (const RuleError&) {
    // The run itself reports it, if it gets there.
  }
  const double entries = states * count_piles(spec.bounds, game.piles, game.sorted);
  // A guess must not refuse a spec, so the memory counts only the bounds. The solver keeps to its limit itself.
  const double solved = entries * growth_by_play(game, spec.bounds);
  return {entries, entries * (kBytesForEntry + game.piles),
          solved * (options + 10) * (kSecondsForMove + game.piles * kSecondsForPileOfMove)};
}

void for_each_reference_entry(const Job& job, const std::optional<Expr>& filter,
                              const std::function<void(const Entry&)>& visit) {
  Watch watch(job);
  const std::unique_ptr<ScalarSource> source = make_scalar_source(job);
  Evaluator evaluator(job.game);
  evaluator.other_value() = source->answers();
  for_each_entry_of(job, *source, watch, [&](const Entry& entry) {
    if (!filter || meets(evaluator, *filter, entry)) visit(entry);
  });
}

JobResult run_reference(const Job& job) {
  JobResult result;
  result.solver = "reference";
  result.paths.assign(job.game.rules->moves.size(), "reference solver");
  Tally& tally = result.tally = empty_tally(job);
  Job checking = job;
  leave_to_checkers(checking, job.read_table.empty() ? estimate_reference(job).memory : 0, 1);
  std::vector<SmallestEntries> smallest(job.claims.size(), SmallestEntries(checking));
  Evaluator evaluator(checking.game);
  const bool reads_others = !questions_of(job).empty();
  Watch watch(job);
  if (job.collector != nullptr) job.collector->start_entries();

  const auto count = [&](const Entry& entry) {
    if (job.collector != nullptr) job.collector->take_entry(entry);
    ++tally.positions;
    tally.p_positions += entry.is_p ? 1 : 0;
    if (entry.is_p && job.digest) {
      std::uint64_t hash = 0;
      for (const Int pile : entry.position.piles) hash = mix_into_hash(hash, pile);
      tally.digest += mix_into_hash(hash, entry.position.state);
    }
    for (std::size_t claim = 0; claim < job.claims.size(); ++claim) {
      const Verdict verdict = judge(evaluator, job.claims[claim], entry);
      tally.claims[claim].checked += verdict != Verdict::kNotChecked ? 1 : 0;
      if (verdict != Verdict::kMismatch) continue;
      ++tally.claims[claim].mismatches;
      watch.counterexample(job.claims[claim], entry);
      if (smallest[claim].would_keep(entry)) {
        Entry noted = entry;
        if (reads_others) judge_and_note(evaluator, job.claims[claim], job.play, noted);
        smallest[claim].add(std::move(noted));
      }
      result.partial = job.fail_fast;
    }
    if (result.partial) throw FailFast();
  };
  const std::unique_ptr<ScalarSource> source = make_scalar_source(job);
  evaluator.other_value() = source->answers();
  try {
    for_each_entry_of(job, *source, watch, count);
  } catch (const FailFast&) {
    // The result says that it is partial.
  }
  for (std::size_t claim = 0; claim < job.claims.size(); ++claim)
    tally.claims[claim].counterexamples = smallest[claim].sorted();
  const Phase phase("writing the table");
  source->finish(result);
  return result;
}

}  // namespace bouton
