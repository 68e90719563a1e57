#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "core/base/interrupt.h"
#include "core/rules/compose.h"
#include "core/rules/parser.h"
#include "verify/batch/runner.h"
#include "verify/batch/slice_flags.h"
#include "verify/batch/status.h"
#include "verify/catalog/catalog.h"
#include "verify/check/tally.h"
#include "verify/cli/command.h"
#include "verify/explore/solved_table.h"
#include "verify/report/grids.h"
#include "verify/report/left_out.h"
#include "verify/report/rows.h"
#include "verify/request/claims.h"
#include "verify/request/expand.h"
#include "verify/request/numbers.h"

namespace bouton {
namespace {

// The tables of an export, which are solved one after another as it is written.
class ExportTables {
 public:
  ExportTables(std::vector<PlannedJob> tables, Progress& progress) : tables_(std::move(tables)), progress_(progress) {
    std::vector<double> weights;
    for (const PlannedJob& table : tables_) {
      weights.push_back(count_piles(table.job.bounds, table.job.game.piles, table.job.game.sorted));
    }
    progress.expect(weights);
  }

  [[nodiscard]] const std::vector<PlannedJob>& all() const { return tables_; }

  void for_each(const std::function<void(const Job&)>& write) const {
    for (std::size_t i = 0; i < tables_.size(); ++i) {
      throw_if_interrupted();
      write(watched_job(tables_[i].job, progress_, i));
      progress_.finish(i, 0);
    }
  }

 private:
  std::vector<PlannedJob> tables_;
  Progress& progress_;
};

void write_counts(const std::vector<std::uint64_t>& counts, bool exact, RowWriter& writer) {
  for (Int bound = 0; bound < std::ssize(counts); ++bound) {
    throw_if_interrupted();
    writer.write_count(bound, counts[bound] - (exact && bound > 0 ? counts[bound - 1] : 0));
  }
}

// A claim is unmet if no position of any table met its hypothesis.
GrandTotals write_mismatches(const ExportTables& tables, RowWriter& writer) {
  GrandTotals sum;
  std::map<std::string, std::size_t> times_unmet;
  tables.for_each([&](const Job& job) {
    writer.start_table(job.game);
    const GrandTotals totals = SolvedTable(job).for_each_mismatch(
        job.claims, [&](const Claim& claim, const Entry& entry) { writer.write_entry(entry, claim.name); });
    sum.checked += totals.checked;
    sum.mismatches += totals.mismatches;
    for (const std::string& name : totals.unmet_claims) {
      if (++times_unmet[name] == tables.all().size()) sum.unmet_claims.push_back(name);
    }
  });
  return sum;
}

class ExportCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "export",
        "Write P-positions, Grundy values, counts or mismatches as text",
        {game_operand(game_)},
        {{"what", "KIND", "p-positions (default), outcomes, values, sequence, counts or mismatches", &what_},
         {"layout", "LAYOUT", "rows (default), or grid for a slice of outcomes or values", &layout_},
         {"exact", "", "Count the P-positions at exactly n, and not up to n", &exact_},
         {"format", "FORMAT", "csv, json, jsonl, bfile or latex. Default: by the file's ending, or csv", &format_},
         {"output", "FILE", "Write there, and not to standard output", &path_, 'o'}},
        {"wythoff --max 20", "wythoff --max 10 --what values --layout grid -o table.tex",
         "bounded --set k=1..4 --max 20 --what sequence", "nim --piles 3 --max 7 --what counts --format bfile",
         "nim --max 3 --what mismatches --play misere --check 'P iff xor(a) == 0'"}};
    usage.add(slice_flags_.flags());
    usage.add(request_flags(request_,
                            "piles max total sorted play set claim check claims where grundy engine threads memory"));
    return usage.add({quiet_flag(quiet_)});
  }

  int run() override {
    read_kind();
    const RowFormat format = chosen_format();
    check_flags();
    Progress progress(quiet_ || (!path_ && is_terminal(STDOUT_FILENO)));  // A bar would cut into the rows.
    const ExportTables tables(plan_tables(), progress);
    progress.print(left_out_warning(tables.all().front()));
    const ExportSweep sweep(tables.all());
    const std::optional<Expr> filter =
        kind_ == RowKind::kMismatches ? std::nullopt : where_condition(request_, sweep.widest().game);

    Output output(path_);
    if (is_slice()) {
      GridWriter writer(sweep, checked_place(tables.all()), is_sequence_, format, output);
      tables.for_each([&](const Job& job) { writer.write(job.game, make_value_grid(job, place_in(job), filter)); });
      writer.finish();
      progress.print(writer.warning(filter.has_value()));
      return kStatusHolds;
    }
    RowWriter writer(sweep, kind_, format, output);
    if (kind_ == RowKind::kMismatches) {
      const GrandTotals totals = write_mismatches(tables, writer);
      if (totals.checked > 0) writer.finish();
      progress.print(unmet_warning(totals));
      return status_of_checks(totals);
    }
    tables.for_each([&](const Job& job) { write_entries(job, filter, writer); });
    writer.finish();
    progress.print(writer.warning());
    return kStatusHolds;
  }

 private:
  [[nodiscard]] bool is_slice() const { return is_grid_ || is_sequence_; }

  void read_kind() {
    const std::string what = what_.value_or("p-positions");
    const std::size_t kind =
        parse_choice("--what", what, {"p-positions", "values", "counts", "mismatches", "outcomes", "sequence"});
    is_sequence_ = kind > static_cast<std::size_t>(RowKind::kOutcomes);
    kind_ = is_sequence_ ? RowKind::kValues : static_cast<RowKind>(kind);
    is_grid_ = parse_choice("--layout", layout_.value_or("rows"), {"rows", "grid"}) == 1;
  }

  void check_flags() const {
    if (kind_ != RowKind::kMismatches && chooses_claims(request_)) {
      throw InputError("--claim, --check, --claims and --grundy go with --what mismatches");
    }
    if (exact_ && kind_ != RowKind::kCounts) throw InputError("--exact goes with --what counts");
    if (is_grid_ && (is_sequence_ || kind_ == RowKind::kCounts || kind_ == RowKind::kMismatches)) {
      throw InputError("--layout grid goes with --what values, outcomes or p-positions");
    }
    if (!is_slice() && slice_flags_.any_is_given()) {
      throw InputError("--axes, --at and --state choose the slice of --layout grid; --where filters rows");
    }
    if (is_grid_ && request_.sorted) throw InputError("a grid has the piles in every order, so it takes no --sorted");
    if (!request_.has_bounds()) throw InputError("export needs bounds: --max or --total");
  }

  [[nodiscard]] RowFormat chosen_format() const {
    if (format_) {
      return static_cast<RowFormat>(parse_choice("--format", *format_, {"csv", "json", "jsonl", "bfile", "latex"}));
    }
    const std::string path = path_.value_or("");
    if (path.ends_with(".json")) return RowFormat::kJson;
    if (path.ends_with(".jsonl")) return RowFormat::kJsonLines;
    return path.ends_with(".tex") ? RowFormat::kLatex : RowFormat::kCsv;
  }

  std::vector<PlannedJob> plan_tables() {
    const Source rules = game_source(*game_);
    if (is_sequence_ && !request_.piles && request_.max.size() <= 1) {
      const RuleFile parsed = parse_rules(rules);
      if (!parsed.is_heap_game && parsed.min_piles == 1) request_.piles = IntegerRange{1, 1};
    }
    const bool has_claims = kind_ == RowKind::kMismatches;
    std::vector<PlannedJob> tables =
        plan_one_convention(rules, request_, has_claims ? Purpose::kVerify : Purpose::kSolve);
    for (PlannedJob& table : tables)
      table.job.grundy = has_claims ? needs_grundy(table.job) : kind_ == RowKind::kValues;
    return tables;
  }

  [[nodiscard]] SlicePlace place_in(const TableSpec& spec) const {
    if (is_sequence_ && spec.game.piles > 1) {
      throw InputError(
          fmt::format("a sequence is of one pile or heap, and this table has {} piles; `--what values "
                      "--layout grid` takes more",
                      spec.game.piles));
    }
    SlicePlace place = slice_flags_.place(spec);
    if (is_sequence_) place.axes.resize(1);
    return place;
  }

  // Whatever is wrong is found before anything is written.
  [[nodiscard]] SlicePlace checked_place(const std::vector<PlannedJob>& tables) const {
    SlicePlace widest = place_in(tables.back().job);
    if (place_in(tables.front().job).axes != widest.axes) {
      throw InputError("the grids of a sweep share their axes, so each needs at least two piles");
    }
    return widest;
  }

  void write_entries(const Job& job, const std::optional<Expr>& filter, RowWriter& writer) const {
    const Expr is_p = is_p_condition(*job.game.rules);
    const Expr wanted_p_positions = filter ? conjunction(is_p, *filter) : is_p;
    const SolvedTable table(job);
    writer.start_table(job.game);
    if (kind_ == RowKind::kCounts) return write_counts(table.counts(wanted_p_positions), exact_, writer);
    table.for_each(kind_ == RowKind::kPPositions ? wanted_p_positions : filter,
                   [&](const Entry& entry) { writer.write_entry(entry); });
  }

  std::optional<std::string> game_;
  std::optional<std::string> what_;
  std::optional<std::string> layout_;
  std::optional<std::string> format_;
  std::optional<std::string> path_;
  bool exact_ = false;
  SliceFlags slice_flags_;
  Request request_;
  bool quiet_ = false;

  RowKind kind_ = RowKind::kPPositions;
  bool is_sequence_ = false;
  bool is_grid_ = false;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace bouton
