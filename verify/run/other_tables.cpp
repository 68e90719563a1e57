#include "verify/run/other_tables.h"

#include <algorithm>

#include "core/table/lagging_solver.h"
#include "verify/check/tile_claims.h"
#include "verify/run/choose_solver.h"
#include "verify/run/other_bounds.h"
#include "verify/run/reference_run.h"
#include "verify/run/stored_run.h"

namespace bouton {
namespace {

void keep_entry(KeptCells& kept, const Entry& entry) {
  if (const std::optional<Address> address = kept.grid().addressing().locate(entry.position))
    kept.put(*address, entry.grundy.value_or(entry.is_p ? 0 : 1));
}

// The solver of the other convention may have chosen another layout.
class KeepingSink final : public Sink {
 public:
  KeepingSink(KeptCells& kept, const Layout& layout)
      : kept_(kept), layout_(layout), is_same_(layout == kept.grid().layout()) {}

  void take(const Tile& tile) override {
    if (is_same_) return kept_.put(tile);
    for (std::size_t plane = 0; plane < layout_.planes.size(); ++plane) {
      for_each_cell(tile.valid[plane], tile.cursor.extent(),
                    [&](std::size_t bit) { keep_entry(kept_, entry_in(layout_, tile, plane, bit)); });
    }
  }

 private:
  KeptCells& kept_;
  const Layout& layout_;
  bool is_same_;
};

}  // namespace

OtherTables::OtherTables(const Job& job, Solver& solver, OtherReads& reads, bool may_widen)
    : job_(job), solver_(solver), reads_(reads), may_widen_(may_widen) {
  const std::set<Question> questions = questions_of(job);
  if (questions.empty()) return;
  if (reads.distances() != Interval{0, 0} || solver.grid().bounds() != job.bounds) {
    lagging_ = make_lagging_solver(solver, reads.kept(), reads.distances());
    reads.sources().own = &reads.kept();
  }
  reads.sources().elsewhere = [this](const Position& position, Question question) {
    return find_elsewhere(position, question);
  };
  if (!reads_opposite(job)) return;
  reads.sources().opposite = &opposite_.emplace(solver.grid(), questions.contains({opposite(job.play), true}));
  const JobEstimate solving = estimate_with_solver(opposite_job(static_cast<double>(job.memory)));
  opposite_solver_memory_ = solving.memory;
  cost_ = opposite_->cost(opposite_->cell_count());
  cost_.memory += solving.memory;
  cost_.seconds += solving.seconds;
}

OtherTables::~OtherTables() = default;

Job OtherTables::opposite_job(double memory) const {
  Job job{{job_.game, solver_.grid().bounds(), opposite(job_.play), opposite_->has_grundy()}, {}, job_, {}, {}};
  job.should_stop = job_.should_stop;
  job.memory = static_cast<std::uint64_t>(memory);
  return job;
}

void OtherTables::solve_opposite(double spare) {
  const Phase phase("solving the other convention");
  const Job job = opposite_job(opposite_solver_memory_ + spare);
  const auto fast = [&](FastRun& run) {
    KeepingSink sink(*opposite_, run.solver().grid().layout());
    run.run_into(sink);
  };
  const auto reference = [&](const std::string& /*reason*/) {
    for_each_reference_entry(job, std::nullopt, [&](const Entry& entry) { keep_entry(*opposite_, entry); });
  };
  try {
    with_solver(job, {fast, reference});
  } catch (const RuleError& error) {
    throw InnerRuleError(error);
  }
}

double OtherTables::prepare(double spare) {
  constexpr std::uint64_t kQuickSearch = 2'000'000;  // moves
  constexpr double kLeastSearchMemory = 1 << 22;
  if (!reads_.sources().elsewhere) return 0;
  const double for_search = std::max(spare / 6, kLeastSearchMemory);  // of each convention
  search_.emplace(job_, static_cast<std::uint64_t>(for_search), may_widen_ ? kQuickSearch : UINT64_MAX);
  if (!opposite_) return std::min(for_search, spare);
  const double for_values = opposite_->has_grundy() ? spare / 3 : 0;
  opposite_->allocate(opposite_->cell_count(), for_values);
  solve_opposite(spare - for_values);
  return std::min(2 * for_search + for_values, spare);
}

Int OtherTables::find_elsewhere(const Position& position, Question question) {
  if (!job_.read_table.empty()) {
    const std::lock_guard lock(stored_mutex_);
    if (!stored_) stored_ = make_scalar_source(job_);
    return stored_->other_value(position, question);
  }
  try {
    return search_->value(position, question.play.value_or(job_.play));
  } catch (const ReferenceSolver::OutOfMoves&) {
    throw ReadTooFar(position.piles);
  } catch (const ResourceError&) {
    if (may_widen_) throw ReadTooFar(position.piles);
    throw;
  }
}

}  // namespace bouton
