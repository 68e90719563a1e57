#include "verify/report/run_text.h"

#include "core/base/pulse.h"
#include "verify/report/phrases.h"
#include "verify/report/summary.h"
#include "verify/report/text.h"

namespace bouton {
namespace {

constexpr std::size_t kMostTablesInFull = 6;

bool is_sweep(const std::vector<PlannedJob>& jobs) {
  const Game& first = jobs.front().job.game;
  const Game& last = jobs.back().job.game;
  return first.piles != last.piles || first.params != last.params;
}

}  // namespace

RunText::RunText(const std::vector<PlannedJob>& jobs, const Colours& colours) : jobs_(jobs), colours_(colours) {
  if (jobs.size() > kMostTablesInFull) lines_.emplace(jobs, colours);
  tables_.reserve(jobs.size());
}

std::string RunText::text_for(TableReport table) {
  const bool has_new_paths = tables_.empty() || table.result.paths != tables_.back().result.paths;
  std::string text =
      lines_ ? lines_->text_for(table) : (tables_.empty() ? "" : "\n") + table_text(table, colours_, has_new_paths);
  for (ClaimResult& claim : table.result.tally.claims) claim.counterexamples = std::vector<Entry>();
  table.reasons = Reasons();
  tables_.push_back(std::move(table));
  return text;
}

std::string RunText::citation() const {
  const GrandTotals totals = totals_of(tables_);
  return totals.checked > 0 && totals.mismatches == 0 ? citation_text(tables_) : "";
}

std::string RunText::ending() const {
  const Phase phase("writing the summary");
  std::string text;
  if (is_sweep(jobs_)) text = '\n' + (lines_ ? totals_text(tables_) : summary_text(tables_));
  if (tables_.size() < jobs_.size()) {
    text += "\n--fail-fast left " + counted(jobs_.size() - tables_.size(), "table") + " out, so the run is partial.\n";
  }
  const std::string sentences = citation();
  return sentences.empty() ? text : text + '\n' + sentences;
}

}  // namespace bouton
