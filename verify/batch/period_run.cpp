#include "verify/batch/period_run.h"

#include <algorithm>
#include <mutex>

#include "verify/batch/status.h"
#include "verify/report/period_text.h"
#include "verify/request/workers.h"

namespace bouton {

std::vector<Flag> period_flags(PeriodRequest& request) {
  return std::vector<Flag>{
             request_flag(request.request, "max", "Compute no further than N. Default: for up to ten seconds"),
             {"what", "values|outcomes", "Grundy values (default), or only P and N", &request.what}} +
         request_flags(request.request, "piles play set engine threads memory");
}

PeriodEnding run_periods(Source rules, const PeriodRequest& request, const Colours& colours, Progress& progress,
                         const PeriodListener& listener) {
  const bool outcomes = request.what && parse_choice("--what", *request.what, {"values", "outcomes"}) == 1;
  const std::vector<PlannedPeriod> plans = plan_periods(std::move(rules), request.request, outcomes);
  progress.expect(std::vector<double>(plans.size(), 1));
  PeriodLines lines(plans, colours);
  const auto report = [&](const PlannedPeriod& plan, const PeriodResult& result) {
    listener(plan, result,
             plans.size() > 1 ? lines.line_for(plan, result) : period_text(plan.game, plan.search, result, colours));
  };

  // Whole games are shared out first, since that costs nothing.
  const int at_once = static_cast<int>(std::min<std::size_t>(plans.size(), plans.front().resources.threads));
  std::vector<std::optional<PeriodResult>> results(plans.size());
  std::size_t reported = 0;
  std::mutex reporting;
  share_out(0, plans.size(), at_once, [&](std::size_t index) {
    Resources resources = plans[index].resources;
    resources.threads /= at_once;
    resources.memory /= at_once;
    Callbacks callbacks;
    callbacks.on_progress = [&](double fraction, double entries) { progress.advance(index, fraction, entries); };
    callbacks.should_stop = request.request.should_stop;
    PeriodResult result = find_period(plans[index].game, plans[index].search, resources, callbacks);
    progress.finish(index, static_cast<double>(result.computed_to));
    const std::lock_guard lock(reporting);
    results[index] = std::move(result);
    for (; reported < plans.size() && results[reported]; ++reported) report(plans[reported], *results[reported]);
    return true;
  });
  const auto has_none = [](const auto& result) { return result->status == PeriodResult::Status::kNone; };
  return {std::ranges::any_of(results, has_none) ? kStatusUndecided : kStatusHolds, lines.closing_text()};
}

}  // namespace bouton
