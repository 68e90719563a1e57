#include "verify/cli/run_and_print.h"

#include <unistd.h>

#include "verify/batch/runner.h"
#include "verify/report/json.h"
#include "verify/report/run_text.h"

namespace bouton {

GrandTotals run_and_print(const std::vector<PlannedJob>& jobs, bool json, Progress& progress) {
  const Colours colours(STDOUT_FILENO);
  std::optional<RunText> text;
  if (!json) text.emplace(jobs, colours);
  GrandTotals totals;

  RunListener listener;
  listener.on_table = [&](std::size_t index, TableReport table) {
    totals.add(table.result);
    if (text) table.reasons = find_reasons(table.job, table.result);
    progress.print_result(text ? text->text_for(std::move(table)) : table_json(table));
    return !(jobs[index].job.fail_fast && totals.mismatches > 0);
  };
  run_jobs(jobs, progress, listener);

  if (text) progress.print_result(text->ending());
  return totals;
}

}  // namespace bouton
