#include "verify/run/fast_run.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <memory>
#include <vector>

#include "core/base/cancel.h"
#include "core/base/pulse.h"
#include "core/base/restore.h"
#include "verify/check/collector.h"
#include "verify/check/tile_checker.h"
#include "verify/run/keeper.h"

namespace bouton {
namespace {

// A rehearsal may repeat the checking of one slice.
constexpr std::uint64_t kSlicesForRehearsal = 32;

int useful_threads(const Resources& resources, const Solver& solver) {
  // Threads that hand over this often only wait for each other.
  constexpr std::uint64_t kManySlices = 1000;
  constexpr double kShortSlice = 5e-6;
  const std::uint64_t slices = solver.walk().slice_count();
  if (slices > kManySlices && solver.cost(1).seconds < kShortSlice * static_cast<double>(slices)) return 1;
  return static_cast<int>(std::min<std::uint64_t>(resources.threads, slices));
}

// Tells the watch how far the run is, from inside its slices too.
class SliceProgress {
 public:
  SliceProgress(const Callbacks& callbacks, const Walk& walk, Watch& watch, bool is_in_order)
      : walk_(walk), watch_(watch), is_wanted_(callbacks.on_progress), is_in_order_(is_in_order) {}

  void follow(std::uint64_t slice, FunctionRef<void()> solve) {
    if (!is_wanted_) return solve();
    double told = 0;
    const auto tell = [&](double done) {
      const double before = walk_.fraction_before(slice);
      const double part = (walk_.fraction_before(slice + 1) - before) * done;
      if (part > told) watch_.progress(is_in_order_ ? before + part : sum_ += part - told);
      told = std::max(told, part);
    };
    const FunctionRef<void(double)> listener(tell);
    const Restore gauge(thread_gauge, Gauge{.listener = &listener});
    solve();
    tell(1);
  }

 private:
  const Walk& walk_;
  Watch& watch_;
  bool is_wanted_;
  bool is_in_order_;
  std::atomic<double> sum_ = 0;
};

// Work that a checkpoint is to keep must be counted and confirmed, even after a signal.
void finish_for_checkpoint(bool has_checkpoint, FunctionRef<void()> work) {
  Grace endless(std::numeric_limits<double>::infinity());
  const Restore grace(thread_grace, has_checkpoint ? &endless : thread_grace);
  work();
}

// As far as a short search goes. A stored table is taken as it is.
void confirm_others(const Job& job, const std::vector<Entry>& counterexamples) {
  constexpr std::uint64_t kMaxMoves = 20'000;
  constexpr std::uint64_t kMemory = std::uint64_t{1} << 26;
  if (!job.read_table.empty()) return;
  OtherSearch search(job, kMemory, kMaxMoves);
  try {
    for (const Entry& entry : counterexamples) {
      for (const OtherEntry& other : entry.others) {
        if (!has_value(other, search.value(other.position, other.play)))
          fail_second_opinion("the fast solver and the reference solver", job.game, other.position);
      }
    }
  } catch (const ReferenceSolver::OutOfMoves&) {
    // The rest are too far.
  } catch (const RuleError&) {
    // A fault among moves that the run had no need of does not undo its result.
  }
}

void confirm_counterexamples(const Job& job, const Tally& tally) {
  const Phase phase("confirming counterexamples");
  Evaluator evaluator(job.game);
  for (std::size_t claim = 0; claim < job.claims.size(); ++claim) {
    if (!questions_of(*job.game.rules, job.claims[claim]).empty()) {
      confirm_others(job, tally.claims[claim].counterexamples);  // The checker has had them judged already.
      continue;
    }
    for (const Entry& entry : tally.claims[claim].counterexamples) {
      pulse();
      if (judge(evaluator, job.claims[claim], entry) == Verdict::kMismatch) continue;
      fail_second_opinion("the tile checker and the scalar evaluator", job.game, entry.position);
    }
  }
}

}  // namespace

FastRun::FastRun(const Job& job, Solver& solver, bool may_widen)
    : job_(job),
      checking_(job),
      claims_(checking_, solver.grid(), solver.walk().framing()),
      others_(job, solver, claims_.others(), may_widen),
      solver_(others_.solver()),
      threads_(useful_threads(job, solver_)) {}

JobEstimate FastRun::estimate() const {
  const Layout& layout = solver_.grid().layout();
  double states = static_cast<double>(layout.planes.size());
  for (const Axis& axis : layout.axes) states *= axis.is_state ? static_cast<double>(axis.size) : 1;
  const double entries = states * count_piles(job_.bounds, job_.game.piles, job_.game.sorted);
  const Solver::Cost cost = solver_.cost(threads_);
  const Solver::Cost& others = others_.cost();
  return {entries, cost.memory + others.memory + claims_.memory(threads_),
          cost.seconds + others.seconds + claims_.seconds(entries), cost.unused + others.unused};
}

std::uint64_t FastRun::prepare() {
  claims_.aim_at(solve_samples(job_), solver_.cost(1).seconds);
  const auto memory = static_cast<double>(job_.memory);
  const double taken = others_.prepare(std::max(memory - estimate().memory, 0.0)) + others_.cost().memory;
  return job_.memory - static_cast<std::uint64_t>(std::min(taken, memory));
}

void FastRun::run_into(Sink& sink) {
  solver_.allocate(job_.memory, threads_);
  std::vector<std::unique_ptr<Solver::Worker>> workers(threads_);
  Pipeline::Work work;
  work.end_slice = solver_.walk().slice_count();
  work.batch_at = [&](std::uint64_t first) { return solver_.batch_at(first); };
  work.solve_slice = [&](int thread, std::uint64_t slice, Turn& turn) {
    const auto stop = cancellable(job_.should_stop);
    if (!workers[thread]) workers[thread] = solver_.make_worker();
    workers[thread]->solve_slice(slice, turn, sink);
  };
  Pipeline::run(threads_, work);
}

JobResult FastRun::run(const Driver& driver) {
  leave_to_checkers(checking_, estimate().memory, threads_);
  solver_.allocate(prepare(), threads_);
  std::optional<Keeper> keeper;
  if (!driver) keeper.emplace(job_, solver_, threads_);
  const bool has_checkpoint = keeper && !job_.checkpoint.empty();
  if (job_.collector != nullptr) job_.collector->start_tiles(solver_.grid().layout());

  Watch watch(job_);
  std::vector<std::unique_ptr<Solver::Worker>> workers(threads_);
  std::vector<std::unique_ptr<TileChecker>> checkers(threads_);
  Pipeline::Work work;
  work.end_slice = solver_.walk().slice_count();
  work.prepare = [&](int thread) {
    if (workers[thread]) return;
    const auto stop = cancellable(job_.should_stop);
    // Each thread makes its own, so that the memory is near it.
    workers[thread] = solver_.make_worker();
    checkers[thread] = std::make_unique<TileChecker>(claims_, watch);
    if (threads_ > 1 && solver_.walk().slice_count() >= kSlicesForRehearsal)
      workers[thread]->rehearse(thread, threads_, *checkers[thread]);
  };
  // A stored table is slow to read unless each of its blocks holds cells that are close together. And a checkpoint
  // would have to wait for the end of a batch, which slow claims can put off for any time.
  const bool is_in_order = has_checkpoint || (keeper && !job_.store_table.empty());
  if (!is_in_order) work.batch_at = [&](std::uint64_t first) { return solver_.batch_at(first); };
  SliceProgress progress(job_, solver_.walk(), watch, is_in_order);
  work.solve_slice = [&](int thread, std::uint64_t slice, Turn& turn) {
    const auto stop = cancellable(job_.should_stop);
    Sink& sink = keeper ? keeper->sink(thread, *checkers[thread]) : *checkers[thread];
    progress.follow(slice, [&] { workers[thread]->solve_slice(slice, turn, sink); });
  };
  const auto tally_so_far = [&] {
    const Phase phase("sorting counterexamples");
    Tally tally = keeper ? keeper->earlier_tally() : empty_tally(job_);
    finish_for_checkpoint(has_checkpoint, [&] {
      for (const auto& checker : checkers) {
        if (checker) add_tally(tally, checker->tally(), kept_counterexamples(job_));
      }
    });
    return tally;
  };

  JobResult result;
  try {
    keeper ? keeper->run(work, tally_so_far) : driver(threads_, work, tally_so_far);
  } catch (const FailFast&) {
    result.partial = true;
  }
  result.tally = tally_so_far();
  finish_for_checkpoint(has_checkpoint, [&] { confirm_counterexamples(job_, result.tally); });
  result.threads = threads_;
  result.solver = solver_.name();
  result.paths = solver_.paths();
  if (keeper) keeper->finish(result);
  return result;
}

void run_on_one_thread(const Job& job, Solver& solver, Sink& sink) {
  solver.allocate(job.memory, 1);
  Watch watch(job);
  const std::unique_ptr<Solver::Worker> worker = solver.make_worker();
  Pipeline::Work work;
  work.end_slice = solver.walk().slice_count();
  SliceProgress progress(job, solver.walk(), watch, true);
  work.solve_slice = [&](int, std::uint64_t slice, Turn& turn) {
    progress.follow(slice, [&] { worker->solve_slice(slice, turn, sink); });
  };
  Pipeline::run(1, work);
}

}  // namespace bouton
