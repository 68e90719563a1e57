#include "verify/cli/run_and_print.h"

#include <unistd.h>

#include "core/base/pulse.h"
#include "verify/batch/runner.h"
#include "verify/report/json.h"
#include "verify/report/phrases.h"
#include "verify/report/summary.h"
#include "verify/report/sweep_lines.h"
#include "verify/report/text.h"

namespace bouton {
namespace {

constexpr std::size_t kMostTablesInFull = 6;

bool is_sweep(const std::vector<PlannedJob>& jobs) {
  const Game& first = jobs.front().job.game;
  const Game& last = jobs.back().job.game;
  return first.piles != last.piles || first.params != last.params;
}

std::string closing_text(const std::vector<PlannedJob>& jobs, const std::vector<TableReport>& tables) {
  const Phase phase("writing the summary");
  const GrandTotals totals = totals_of(tables);
  std::string text;
  if (is_sweep(jobs)) text = '\n' + (jobs.size() > kMostTablesInFull ? totals_text(tables) : summary_text(tables));
  if (tables.size() < jobs.size()) {
    text += "\n--fail-fast left " + counted(jobs.size() - tables.size(), "table") + " out, so the run is partial.\n";
  }
  if (totals.checked > 0 && totals.mismatches == 0) text += '\n' + citation_text(tables);
  return text;
}

}  // namespace

GrandTotals run_and_print(const std::vector<PlannedJob>& jobs, bool json, Progress& progress) {
  const Colours colours(STDOUT_FILENO);
  std::vector<TableReport> tables;
  tables.reserve(jobs.size());
  GrandTotals totals;
  std::optional<SweepLines> lines;
  if (!json && jobs.size() > kMostTablesInFull) lines.emplace(jobs, colours);

  RunListener listener;
  listener.on_table = [&](std::size_t index, TableReport table) {
    const bool has_new_paths = index == 0 || table.result.paths != tables.back().result.paths;
    if (!json) table.reasons = find_reasons(table.job, table.result);
    if (lines) {
      progress.print_result(lines->text_for(table));
    } else {
      progress.print_result(json ? table_json(table)
                                 : (index == 0 ? "" : "\n") + table_text(table, colours, has_new_paths));
    }
    totals.add(table.result);
    for (ClaimResult& claim : table.result.tally.claims) claim.counterexamples = std::vector<Entry>();
    table.reasons = Reasons();
    tables.push_back(std::move(table));
    return !(jobs[index].job.fail_fast && totals.mismatches > 0);
  };
  run_jobs(jobs, progress, listener);

  if (!json) progress.print_result(closing_text(jobs, tables));
  return totals;
}

}  // namespace bouton
