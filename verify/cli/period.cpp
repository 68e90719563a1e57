#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "verify/batch/status.h"
#include "verify/catalog/catalog.h"
#include "verify/cli/command.h"
#include "verify/report/json.h"
#include "verify/report/period_text.h"
#include "verify/report/progress.h"
#include "verify/request/periods.h"
#include "verify/request/workers.h"

namespace bouton {
namespace {

class PeriodCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{"period",
                "Find and prove the period of a heap game, or of a game of one pile",
                {game_operand(game_)},
                {request_flag(request_, "max", "Compute no further than N. Default: for up to ten seconds"),
                 {"what", "values|outcomes", "Grundy values (default), or only P and N", &what_}},
                {"0.137", "lasker --max 1000", "bounded --piles 1 --set k=1..6 --what outcomes"}};
    return usage.add(request_flags(request_, "piles play set engine threads memory"))
        .add({json_flag(json_), quiet_flag(quiet_)});
  }

  int run() override {
    Progress progress(quiet_);
    const bool outcomes = what_ && parse_choice("--what", *what_, {"values", "outcomes"}) == 1;
    const std::vector<PlannedPeriod> plans = plan_periods(game_source(*game_), request_, outcomes);
    progress.expect(std::vector<double>(plans.size(), 1));
    const Colours colours(STDOUT_FILENO);
    PeriodLines lines(plans, colours);
    const auto report_of = [&](const PlannedPeriod& plan, const PeriodResult& result) {
      if (json_) return period_json(plan, result);
      return plans.size() > 1 ? lines.line_for(plan, result) : period_text(plan.game, plan.search, result, colours);
    };

    // Whole games are shared out first, since that costs nothing.
    const int at_once = static_cast<int>(std::min<std::size_t>(plans.size(), plans.front().resources.threads));
    std::vector<std::optional<PeriodResult>> results(plans.size());
    std::size_t printed = 0;
    std::mutex printing;
    share_out(0, plans.size(), at_once, [&](std::size_t index) {
      Resources resources = plans[index].resources;
      resources.threads /= at_once;
      resources.memory /= at_once;
      Callbacks callbacks;
      callbacks.on_progress = [&](double fraction, double entries) { progress.advance(index, fraction, entries); };
      PeriodResult result = find_period(plans[index].game, plans[index].search, resources, callbacks);
      progress.finish(index, static_cast<double>(result.computed_to));
      const std::lock_guard lock(printing);
      results[index] = std::move(result);
      for (; printed < plans.size() && results[printed]; ++printed)
        progress.print_result(report_of(plans[printed], *results[printed]));
      return true;
    });
    progress.print_result(lines.closing_text());
    const auto has_none = [](const auto& result) { return result->status == PeriodResult::Status::kNone; };
    return std::ranges::any_of(results, has_none) ? kStatusUndecided : kStatusHolds;
  }

 private:
  std::optional<std::string> game_;
  std::optional<std::string> what_;
  Request request_;
  bool json_ = false;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> period_command() { return std::make_unique<PeriodCommand>(); }

}  // namespace bouton
