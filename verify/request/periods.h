#pragma once

#include <vector>

#include "verify/explore/period.h"
#include "verify/request/request.h"

namespace bouton {

// A search for each game of a sweep and each convention. There is at least one. Faults are InputError.
std::vector<PlannedPeriod> plan_periods(Source rules, const Request& request, bool outcomes);

}  // namespace bouton
