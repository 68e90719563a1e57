// The command `period`, for the program and the library.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "verify/report/output.h"
#include "verify/report/progress.h"
#include "verify/request/periods.h"

namespace bouton {

struct PeriodRequest {
  Request request;
  std::optional<std::string> what;
};

std::vector<Flag> period_flags(PeriodRequest& request);

struct PeriodEnding {
  int status = 0;
  std::string text;
};

// Gets each result with its text, in order, one at a time, from any thread.
using PeriodListener = std::function<void(const PlannedPeriod&, const PeriodResult&, const std::string& text)>;

PeriodEnding run_periods(Source rules, const PeriodRequest& request, const Colours& colours, Progress& progress,
                         const PeriodListener& listener);

}  // namespace bouton
