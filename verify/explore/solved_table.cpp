#include "verify/explore/solved_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/base/cancel.h"
#include "core/base/pages.h"
#include "core/base/pulse.h"
#include "core/rules/compose.h"
#include "core/rules/types.h"
#include "core/solve/reference.h"
#include "verify/check/tile_checker.h"
#include "verify/explore/heap_analysis.h"
#include "verify/run/choose_solver.h"
#include "verify/run/heap_run.h"
#include "verify/run/reach.h"
#include "verify/run/reference_run.h"
#include "verify/run/run_job.h"
#include "verify/run/stored_run.h"

namespace bouton {
namespace {

using Visit = std::function<void(const Entry&)>;

class Discard final : public Sink {
  void take(const Tile& /*tile*/) override {}
};

// The filter is the hypothesis of the job's one claim.
class FilterSink final : public Sink {
 public:
  FilterSink(const TileClaims& filter, const Visit& visit)
      : filter_(filter), visit_(visit), verdicts_(filter), spot_check_(filter, verdicts_) {}

  void take(const Tile& tile) override {
    const Layout& layout = filter_.grid().layout();
    const std::optional<Expr>& filter = filter_.job().claims[0].hypothesis;
    BitAlgebra& algebra = verdicts_.algebra();
    verdicts_.start_tile(tile.cursor);
    spot_check_.start_tile(tile.cursor);
    std::vector<Bits> wanted;
    std::vector<Bits> suspect;
    Bits some = kNoCells;
    for (std::size_t plane = 0; plane < layout.planes.size(); ++plane) {
      verdicts_.judge_plane(tile, plane);
      spot_check_.check_plane(tile, plane);
      const TileVerdicts::Cells& cells = verdicts_.of_claim(0);
      suspect.push_back(cells.suspect);
      wanted.push_back(algebra.both(verdicts_.counted(), algebra.either(cells.checked, cells.suspect)));
      some = algebra.either(some, wanted.back());
    }
    for_each_cell(some, tile.cursor.extent(), [&](std::size_t bit) {
      for (std::size_t plane = 0; plane < wanted.size(); ++plane) {
        if (!has_bit(wanted[plane], bit)) continue;
        pulse();
        const Entry entry = entry_in(layout, tile, plane, bit);
        if (!has_bit(suspect[plane], bit) || !filter || meets(verdicts_.evaluator(), *filter, entry)) visit_(entry);
      }
    });
  }

 private:
  const TileClaims& filter_;
  const Visit& visit_;
  TileVerdicts verdicts_;
  SpotCheck spot_check_;
};

Claim claim_where(const std::optional<Expr>& hypothesis) {
  Claim claim;
  claim.hypothesis = hypothesis;
  claim.condition.type = kTruthType;
  claim.condition.number = 1;
  return claim;
}

class LookupSink final : public Sink {
 public:
  LookupSink(const Grid& grid, const std::vector<Position>& positions)
      : layout_(grid.layout()), entries_(positions.size()) {
    for (std::size_t i = 0; i < positions.size(); ++i)
      wanted_.emplace_back(grid.addressing().locate(positions[i]).value(), i);
    std::sort(wanted_.begin(), wanted_.end(), [](const auto& x, const auto& y) { return x.first.cell > y.first.cell; });
  }

  // Tiles come in the order of their cells.
  void take(const Tile& tile) override {
    for (; !wanted_.empty(); wanted_.pop_back()) {
      const auto& [address, index] = wanted_.back();
      const std::optional<std::size_t> bit = bit_of_cell(tile.cursor, address.cell);
      if (!bit) return;
      entries_[index] = entry_in(layout_, tile, address.plane, *bit);
    }
  }

  std::vector<Entry> entries() {
    if (!wanted_.empty()) throw std::logic_error("the solver passed over a position");
    return std::move(entries_);
  }

 private:
  const Layout& layout_;
  std::vector<std::pair<Address, std::size_t>> wanted_;
  std::vector<Entry> entries_;
};

std::vector<Entry> look_up(const Job& job, const std::vector<Position>& positions) {
  const std::unique_ptr<ScalarSource> source = make_scalar_source(job);
  std::vector<Entry> entries(positions.size());
  std::ranges::transform(positions, entries.begin(), [&](const Position& position) { return source->entry(position); });
  return entries;
}

std::vector<Entry> search_from(const Job& job, const std::vector<Position>& positions, std::uint64_t max_moves) {
  ReferenceSolver solver(job.game, job.play, job.memory, max_moves);
  std::vector<Entry> entries;
  entries.reserve(positions.size());
  const Phase phase("searching");
  for (const Position& position : positions) entries.push_back(entry_of(job, position, solver.grundy(position)));
  return entries;
}

Bounds bounds_around(const Game& game, const std::vector<Position>& positions) {
  Bounds bounds{std::vector<Int>(game.piles), 0};
  for (const Position& position : positions) widen(bounds, position.piles, game.sorted);
  return bounds;
}

Bounds heaps_around(const TableSpec& spec, const std::vector<Position>& positions) {
  Int tokens = 0;
  for (const Position& position : positions)
    tokens = std::max(tokens, std::accumulate(position.piles.begin(), position.piles.end(), Int{0}));
  return spec.bounds.total ? Bounds{spec.bounds.max, tokens} : Bounds{{tokens}, std::nullopt};
}

}  // namespace

SolvedTable::SolvedTable(TableSpec spec, const Resources& resources, std::filesystem::path stored,
                         const Callbacks& callbacks)
    : spec_(std::move(spec)),
      resources_(resources),
      storage_{std::move(stored)},
      callbacks_{callbacks.on_progress, nullptr, callbacks.should_stop, callbacks.on_slow_start} {
  set_evaluator_memory(spec_.game, serial_job({}));
}

Job SolvedTable::serial_job(Bounds bounds, std::vector<Claim> claims) const {
  return {{spec_.game, std::move(bounds), spec_.play, spec_.grundy},
          {{}, std::move(claims)},
          {resources_.engine, 1, resources_.memory},
          storage_,
          callbacks_};
}

Job SolvedTable::heap_job(std::vector<Claim> claims) const {
  Job job = serial_job(spec_.bounds, std::move(claims));
  job.threads = resources_.threads;
  job.grundy = needs_grundy(job);
  return job;
}

void SolvedTable::for_each(const std::optional<Expr>& filter, const Visit& visit) const {
  const auto stop = cancellable(callbacks_.should_stop);
  if (is_heap_game(spec_.game)) return for_each_heap_entry(heap_job({claim_where(filter)}), visit);
  Job own = serial_job(spec_.bounds, {claim_where(filter)});
  own.grundy |= filter && reads_of(*own.game.rules, *filter).grundy;
  const auto fast = [&](FastRun& run) {
    Solver& solver = run.solver();
    TileClaims& compiled = run.claims();
    Job solving = own;
    solving.memory = run.prepare();
    // Nothing may be passed on from a run that is then given up, so such a plan is tried out first.
    if (!questions_of(own).empty()) {
      const Visit ignore = [](const Entry& /*entry*/) {};
      FilterSink trial(compiled, ignore);
      run_on_one_thread(solving, solver, trial);
    } else if (Discard discard; solver.may_give_up()) {
      run_on_one_thread(solving, solver, discard);
    }
    bool has_visited = false;
    const Visit pass_on = [&](const Entry& entry) {
      has_visited = true;
      visit(entry);
    };
    FilterSink sink(compiled, pass_on);
    try {
      run_on_one_thread(solving, solver, sink);
    } catch (const NoAddressSpace& refusal) {
      if (has_visited) throw ResourceError(refusal.what());  // It is too late for another solver.
      throw;
    }
  };
  const auto reference = [&](const std::string& /*reason*/) { for_each_reference_entry(own, filter, visit); };
  with_solver(own, {fast, reference});
}

std::vector<Entry> SolvedTable::at(const std::vector<Position>& positions) const {
  constexpr std::uint64_t kQuickSearch = 200'000;
  constexpr std::uint64_t kLongSearch = 4'000'000;
  const auto stop = cancellable(callbacks_.should_stop);
  if (is_heap_game(spec_.game)) return solve_collections(heap_job(), positions);
  const Job own = serial_job(bounds_around(spec_.game, positions));
  if (!own.read_table.empty()) return look_up(own, positions);
  try {
    return search_from(own, positions, own.engine == Engine::kReference ? UINT64_MAX : kQuickSearch);
  } catch (const ReferenceSolver::OutOfMoves&) {
    // A fast solver may do better on the box around them.
  }
  // The box may hold far more than play can reach, and errors that it cannot. Then only the search will do.
  std::optional<std::vector<Entry>> entries;
  const auto fast = [&](FastRun& run) {
    LookupSink sink(run.solver().grid(), positions);
    run_on_one_thread(own, run.solver(), sink);
    entries = sink.entries();
  };
  const auto search_or_refuse = [&](const ResourceError& refusal) {
    try {
      return search_from(own, positions, kLongSearch);
    } catch (const ReferenceSolver::OutOfMoves&) {
      throw ResourceError(refusal);
    }
  };
  try {
    with_solver(own, {fast, [](const std::string& /*reason*/) {}});
  } catch (const RuleError&) {
    // The search reports it, if play can get there.
  } catch (const BoundsTooLarge& refusal) {
    return search_or_refuse(refusal.without_advice());  // Smaller bounds mean nothing for single positions.
  } catch (const ResourceError& refusal) {
    return search_or_refuse(refusal);
  }
  return entries ? std::move(*entries) : search_from(own, positions, UINT64_MAX);
}

double SolvedTable::seconds_to_find(const std::vector<Position>& positions) const {
  const bool has_heaps = is_heap_game(spec_.game);
  return estimate_job(serial_job(has_heaps ? heaps_around(spec_, positions) : bounds_around(spec_.game, positions)))
      .seconds;
}

std::vector<std::uint64_t> SolvedTable::counts(const Expr& filter) const {
  const Bounds& bounds = spec_.bounds;
  const Int last = bounds.total ? *bounds.total : std::ranges::max(bounds.max);
  if (static_cast<std::uint64_t>(last) >= memory() / sizeof(std::uint64_t)) {
    throw ResourceError(fmt::format("there is not enough memory for a count for each n up to {}", last));
  }
  std::vector<std::uint64_t> found(last + 1);
  for_each(filter, [&](const Entry& entry) {
    const std::vector<Int>& piles = entry.position.piles;
    ++found[bounds.total || piles.empty() ? std::accumulate(piles.begin(), piles.end(), Int{0})
                                          : std::ranges::max(piles)];
  });
  std::partial_sum(found.begin(), found.end(), found.begin());
  return found;
}

GrandTotals SolvedTable::for_each_mismatch(const std::vector<Claim>& claims,
                                           const std::function<void(const Claim&, const Entry&)>& visit) const {
  const JobResult result = run_job({spec_, {{.show = 0}, claims}, resources_, storage_, callbacks_});
  GrandTotals totals;
  totals.add(result);
  for (std::size_t i = 0; i < claims.size(); ++i) {
    if (result.tally.claims[i].checked == 0) totals.unmet_claims.push_back(claims[i].name);
    if (result.tally.claims[i].mismatches == 0) continue;
    for_each(mismatch_condition(claims[i]), [&](const Entry& entry) { visit(claims[i], entry); });
  }
  return totals;
}

}  // namespace bouton
