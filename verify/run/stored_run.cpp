#include "verify/run/stored_run.h"

#include <fmt/format.h>

#include "core/base/plain_text.h"
#include "core/rules/parser.h"
#include "core/solve/reference.h"
#include "core/table/lookup.h"
#include "core/table/replay.h"
#include "verify/check/other_values.h"
#include "verify/run/fast_run.h"
#include "verify/run/keeper.h"

namespace bouton {
namespace {

constexpr std::uint64_t kPageMemory = std::uint64_t{1} << 26;

void require_bounds_inside(const StoredTable& table, const TableSpec& spec) {
  const Bounds& stored = table.header().bounds;
  bool is_inside = total_limit(spec.bounds, spec.game.piles) <= total_limit(stored, spec.game.piles);
  for (int pile = 0; pile < spec.game.piles; ++pile)
    is_inside = is_inside && pile_limit(spec.bounds, pile) <= pile_limit(stored, pile);
  if (!is_inside) refuse_table(table, "its bounds are smaller than those that were asked for");
}

class TableSource final : public ScalarSource {
 public:
  explicit TableSource(const Job& job) : job_(job), table_(job.read_table), listing_(table_, job.memory) {
    require_same_game(table_, job);
  }

  Entry entry(const Position& position) override {
    const std::optional<StoredEntry> found = lookup_.find(position);
    if (found) return {position, found->is_p, job_.grundy ? std::optional(found->value) : std::nullopt};
    const std::string name = describe(job_.game, position);
    if (contains(table_.header().bounds, position.piles)) throw table_.file().damage("it has no entry for " + name);
    throw InputError(fmt::format("{} is outside the table {}", name, plain_line(job_.read_table)));
  }

  // require_same_game has refused the other convention.
  Int other_value(const Position& position, Question /*question*/) override {
    const Entry found = entry(position);
    return found.grundy.value_or(found.is_p ? 0 : 1);
  }

  void finish(JobResult& result) override {
    result.solver = kStoredTableSolver;
    result.paths.clear();
  }

 private:
  const Job& job_;
  StoredTable table_;
  Listing listing_;
  TableLookup lookup_{table_, listing_, kPageMemory};
};

class SearchSource final : public ScalarSource {
 public:
  explicit SearchSource(const Job& job)
      : job_(job),
        memory_(job.memory / (reads_opposite(job) ? 2 : 1)),
        solver_(job.game, job.play, memory_),
        opposite_(job, memory_) {
    if (!job.store_table.empty()) table_.emplace(job.store_table);
  }

  Entry entry(const Position& position) override { return entry_of(job_, position, solver_.grundy(position)); }

  Int other_value(const Position& position, Question question) override {
    return question.play == opposite(job_.play) ? opposite_.value(position, *question.play) : solver_.grundy(position);
  }

  void finish(JobResult& result) override {
    if (!table_ || result.partial) return;
    BlockBuffer blocks(*table_);
    solver_.for_each_solved([&](const Position& position, Int grundy) {
      blocks.add(position, job_.grundy ? grundy : std::min<Int>(grundy, 1));
    });
    blocks.flush();
    table_->commit(header_of(job_, result.tally, std::nullopt));
  }

 private:
  const Job& job_;
  std::uint64_t memory_;
  ReferenceSolver solver_;
  OtherSearch opposite_;
  std::optional<TableWriter> table_;
};

// The checker would take a disagreement on these for a fault of the program.
void compare_smallest_entries(const Job& job) {
  TableSource source(job);
  const auto require = [&](bool is_right, const Position& position) {
    if (is_right) return;
    throw ResourceError(fmt::format("the table {} has a wrong entry for {}; `bouton audit` finds all such entries",
                                    plain_line(job.read_table), describe(job.game, position)));
  };
  const std::vector<Entry> samples = solve_samples(job);
  for (const Entry& sample : samples)
    require(source.entry(sample.position) == Entry{sample.position, sample.is_p, sample.grundy}, sample.position);
  for (const Entry& sample : samples) {
    for (const OtherEntry& other : sample.others)
      require(has_value(other, source.other_value(other.position, {})), other.position);
  }
}

}  // namespace

void refuse_table(const StoredTable& table, std::string_view reason) {
  throw ResourceError(fmt::format("{} is the wrong table: {}", plain_line(table.file().path()), reason));
}

TableSpec spec_of(const TableHeader& header) { return {header.game, header.bounds, header.play, header.has_grundy}; }

void require_same_rules(const StoredTable& table, const RuleFile& rules) {
  const RuleFile& stored = *table.header().game.rules;
  if (canonical_rules(stored) == canonical_rules(rules)) return;
  refuse_table(table, fmt::format("it was solved with other rules, those of {}, which `bouton info` shows",
                                  plain_line(stored.name)));
}

void require_same_game(const StoredTable& table, const Job& job) {
  const TableHeader& header = table.header();
  const Game& game = header.game;
  require_same_rules(table, *job.game.rules);
  if (game.piles != job.game.piles)
    refuse_table(table, fmt::format("its pile count is {}, not {}", game.piles, job.game.piles));
  for (std::size_t i = 0; i < game.params.size(); ++i) {
    if (game.params[i] == job.game.params[i]) continue;
    refuse_table(table, fmt::format("it has {} = {}, not {}", game.rules->params[i].name, to_string(game.params[i]),
                                    to_string(job.game.params[i])));
  }
  if (game.sorted != job.game.sorted) refuse_table(table, game.sorted ? "it is sorted" : "it is not sorted");
  if (header.play != job.play)
    refuse_table(table, header.play == Play::kNormal ? "it holds normal play only" : "it holds misere play only");
  if (reads_opposite(job)) {
    throw InputError(fmt::format("this reads {} play, which is outside the table {}", play_word(opposite(job.play)),
                                 plain_line(table.file().path())));
  }
  if (needs_grundy(job) && !header.has_grundy) {
    throw InputError(fmt::format("this needs Grundy values, and the table {} has none; `solve --grundy` stores them",
                                 plain_line(table.file().path())));
  }
}

void with_stored_table(const Job& job, const Runners& runners) {
  const StoredTable table(job.read_table);
  require_same_game(table, job);
  require_bounds_inside(table, job);
  table.check_blocks();
  if (!table.header().layout || job.engine == Engine::kReference) return runners.reference("");
  compare_smallest_entries(job);
  const Bounds& bounds = questions_of(job).empty() ? job.bounds : table.header().bounds;
  try {
    const std::unique_ptr<Solver> replay = make_replay(table, job.game, bounds, job.grundy);
    FastRun run(job, *replay);
    if (run.estimate().memory <= static_cast<double>(job.memory)) return runners.fast(run);
  } catch (const NoFastPath&) {
    // One entry at a time is slower, but needs no terms and next to no memory.
  }
  runners.reference("");
}

JobEstimate estimate_stored(const TableSpec& spec) {
  constexpr double kSecondsForEntry = 1e-9;
  const double entries = count_piles(spec.bounds, spec.game.piles, spec.game.sorted);
  return {entries, 0, entries * kSecondsForEntry};
}

void confirm_stored_counts(const Job& job, const JobResult& result) {
  if (job.read_table.empty() || result.partial) return;
  const StoredTable table(job.read_table);
  const TableHeader& header = table.header();
  const Tally& tally = result.tally;
  if (header.bounds != job.bounds) return;
  if (header.positions == tally.positions && header.p_positions == tally.p_positions) return;
  throw table.file().damage(fmt::format("it holds {} positions and {} P-positions, but its header says {} and {}",
                                        tally.positions, tally.p_positions, header.positions, header.p_positions));
}

std::unique_ptr<ScalarSource> make_scalar_source(const Job& job) {
  if (job.read_table.empty()) return std::make_unique<SearchSource>(job);
  return std::make_unique<TableSource>(job);
}

}  // namespace bouton
