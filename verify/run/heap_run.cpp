#include "verify/run/heap_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/plain_text.h"
#include "core/base/pulse.h"
#include "core/base/restore.h"
#include "core/base/wording.h"
#include "core/rules/collections.h"
#include "core/space/collections.h"
#include "core/table/reader.h"
#include "verify/check/aims.h"
#include "verify/check/collector.h"
#include "verify/heaps/heap_checker.h"
#include "verify/heaps/second_opinion.h"
#include "verify/run/heap_keeper.h"
#include "verify/run/stored_run.h"

namespace bouton {
namespace {

class HeapRun {
 public:
  explicit HeapRun(const Job& job)
      : job_(job), sources_(job), watch_(job), checker_(job, sources_, watch_), explanation_(source().explain()) {
    solver_seconds_ = explanation_.estimate.seconds;
    explanation_.estimate.seconds += checker_.seconds();
    explanation_.claim_paths = checker_.paths();
    if (const std::string cause = source().slow_cause(); !cause.empty())
      explanation_.notes.push_back("This is the reference solver's work, because " + cause + ".");
    if (source().has_nim_sums()) explanation_.notes.emplace_back(kNimSumsNote);
  }

  [[nodiscard]] const Explanation& explanation() const { return explanation_; }
  [[nodiscard]] bool fits() const { return explanation_.estimate.memory <= static_cast<double>(job_.memory); }

  JobResult run() {
    refuse_unless_it_fits();
    warn_if_slow();
    const double start = seconds_now();
    HeapKeeper keeper(job_, source());
    checker_.resume(keeper.earlier_tally());
    if (job_.collector != nullptr) job_.collector->start_entries();
    JobResult result;
    try {
      const auto check = [&](Int first, Int last) {
        checker_.check(first, last);
        if (job_.collector != nullptr) collect(first, last);
        keeper.note_checked(last + 1, [&] { return checker_.tally(); });
      };
      go_through(keeper.first_unchecked(), check, [&] { keeper.save_if_due(); });
    } catch (const FailFast&) {
      result.partial = true;
    } catch (const Interrupted&) {
      keeper.save();
      throw;
    }
    confirm(seconds_now() - start);
    result.tally = checker_.tally();
    result.threads = source().has_nim_sums() && job_.read_table.empty() ? job_.threads : 1;
    result.solver = explanation_.solver;
    result.paths = explanation_.paths;
    result.notes = explanation_.notes;
    keeper.finish(result);
    return result;
  }

  void for_each(const std::function<void(const Entry&)>& visit) {
    refuse_unless_it_fits();
    const Claim& filter = job_.claims.front();
    const bool takes_one_heap = is_about_one_heap(*job_.game.rules, filter);
    Evaluator evaluator(job_.game);
    evaluator.other_value() = sources_.answers();
    const auto pass_on = [&](const Position& position) {
      ++visited_;
      if (takes_one_heap && position.piles.size() > 1) return;
      const Entry entry = entry_of(job_, position, source().value(position));
      if (!filter.hypothesis || meets(evaluator, *filter.hypothesis, entry)) visit(entry);
    };
    const auto check = [&](Int first, Int last) {
      for (Int tokens = first; tokens <= last; ++tokens) for_each_collection(job_.bounds, tokens, pass_on);
    };
    go_through(0, check, [] {});
    confirm(0);
  }

 private:
  [[nodiscard]] HeapSource& source() const { return sources_.own(); }

  void collect(Int first, Int last) const {
    const auto take = [&](const Position& position) {
      job_.collector->take_entry(entry_of(job_, position, source().value(position)));
    };
    for (Int tokens = first; tokens <= last; ++tokens) for_each_collection(job_.bounds, tokens, take);
  }

  void refuse_unless_it_fits() const {
    if (!fits())
      refuse_for_memory(
          job_, explanation_.estimate, [](const Job& smaller) { return HeapRun(smaller).fits(); }, "");
  }

  void warn_if_slow() const {
    constexpr double kSecondsWorthAWarning = 10;
    const std::string cause = source().slow_cause();
    if (!cause.empty() && solver_seconds_ > kSecondsWorthAWarning && job_.on_slow_start)
      job_.on_slow_start(solver_seconds_, {"only the reference solver can do it: " + cause});
  }

  void tell_progress() {
    const JobEstimate& estimate = explanation_.estimate;
    const std::uint64_t counted = checker_.positions() + visited_;
    const double asked = std::min(static_cast<double>(counted) / estimate.entries, 1.0);
    const double weight = solver_seconds_ / estimate.seconds;
    const std::uint64_t entries = std::max({counted, solved_, told_entries_});
    watch_.add_entries(entries - std::exchange(told_entries_, entries));
    watch_.progress(weight * (solved_ > 0 ? solved_share_ : asked) + (1 - weight) * asked);
  }

  // Solving keeps only a little ahead of the claims, so that the first counterexample comes early.
  void go_through(Int first, FunctionRef<void(Int, Int)> check, FunctionRef<void()> pause) {
    constexpr Int kFirstStretch = 4096;
    constexpr Int kMostHeapsAtOnce = 1 << 18;
    const auto tell = [&](double /*done*/) { tell_progress(); };
    const FunctionRef<void(double)> listener(tell);
    const Restore gauge(thread_gauge, Gauge{.listener = &listener});
    const auto note_solved = [&] {
      solved_ = job_.read_table.empty() ? source().solved_cells() : 0;
      solved_share_ = source().share_done();
      tell_progress();
      pause();
    };
    const Restore pausing(source().on_pause, std::function<void()>(note_solved));
    const Int most = most_tokens(job_.bounds);
    const bool has_sums = source().has_nim_sums();
    while (first <= most) {
      const Int ahead = has_sums ? std::max(first, kFirstStretch) : 0;
      const Int solved = job_.claims.empty() && has_sums ? most : first + std::min(ahead, most - first);
      source().solve_to(solved);
      for (; first <= solved; first = reached_ + 1) {
        reached_ = std::min(solved, first + kMostHeapsAtOnce - 1);
        check(first, reached_);
        pause();
      }
    }
  }

  void confirm(double seconds) {
    if (explanation_.solver == "reference") return;
    const std::optional<Position> wrong = find_wrong_value(job_, source(), reached_, seconds);
    if (!wrong) return;
    if (job_.read_table.empty()) fail_second_opinion("the fast solver and the reference solver", job_.game, *wrong);
    throw ResourceError(fmt::format("the table {} has a wrong entry at or below {}; `bouton audit` finds all such",
                                    plain_line(job_.read_table), describe(job_.game, *wrong)));
  }

  const Job& job_;
  HeapSources sources_;
  Watch watch_;
  HeapChecker checker_;
  Explanation explanation_;
  double solver_seconds_ = 0;

  Int reached_ = 0;  // tokens
  std::uint64_t visited_ = 0;
  std::uint64_t solved_ = 0;
  double solved_share_ = 0;
  std::uint64_t told_entries_ = 0;
};

}  // namespace

bool uses_nim_sums(const Job& job) {
  if (!is_heap_game(job.game)) return false;
  return job.read_table.empty() ? solves_by_nim_sums(job) : holds_single_heaps(StoredTable(job.read_table).header());
}

void require_suitable_heaps(const Job& job) {
  if (job.read_table.empty()) return;
  const StoredTable table(job.read_table);
  require_same_game(table, job);
  if (job.bounds.max.empty() && !job.bounds.total) return;
  const Bounds& stored = table.header().bounds;
  if (job.bounds.total && !stored.total) refuse_table(table, "it has single heaps, and --total asks for collections");
  if (largest_heap(job.bounds) > largest_heap(stored) || most_tokens(job.bounds) > most_tokens(stored))
    refuse_table(table, "its bounds are smaller than those that were asked for");
  table.check_blocks();
}

JobResult run_heaps(const Job& job) {
  require_suitable_heaps(job);
  return HeapRun(job).run();
}

Explanation explain_heaps(const Job& job) {
  const Phase phase("planning");
  const HeapRun run(job);
  Explanation explanation = run.explanation();
  if (!run.fits()) {
    explanation.notes.push_back(
        fmt::format("It would be refused: there is only {} of memory.", size_words(static_cast<double>(job.memory))));
  }
  return explanation;
}

void for_each_heap_entry(const Job& job, const std::function<void(const Entry&)>& visit) {
  require_suitable_heaps(job);
  HeapRun(job).for_each(visit);
}

}  // namespace bouton
