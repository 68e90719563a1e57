#include "verify/request/periods.h"

#include "verify/request/expand.h"

namespace bouton {

std::vector<PlannedPeriod> plan_periods(Source rules, const Request& request, bool outcomes) {
  if (request.max.size() > 1) throw InputError("for a period, --max is one number");
  Request own = request;
  own.max.clear();
  if (own.plays.empty()) own.plays = {Play::kNormal};
  std::vector<PlannedPeriod> plans;
  for (const PlannedJob& planned : plan_jobs(std::move(rules), own, Purpose::kPositions)) {
    require_sequence(planned.job.game);
    PeriodSearch search{.outcomes = outcomes, .play = planned.job.play};
    if (!request.max.empty()) search.max = request.max.front();
    plans.push_back({planned.job.game, search, planned.job});
  }
  return plans;
}

}  // namespace bouton
