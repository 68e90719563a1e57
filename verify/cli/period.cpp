#include <unistd.h>

#include "verify/batch/period_run.h"
#include "verify/catalog/catalog.h"
#include "verify/cli/command.h"
#include "verify/report/json.h"

namespace bouton {
namespace {

class PeriodCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{"period",
                "Find and prove the period of a heap game, or of a game of one pile",
                {game_operand(game_)},
                period_flags(request_),
                {"0.137", "lasker --max 1000", "bounded --piles 1 --set k=1..6 --what outcomes"}};
    return usage.add({json_flag(json_), quiet_flag(quiet_)});
  }

  int run() override {
    Progress progress(quiet_);
    const auto print = [&](const PlannedPeriod& plan, const PeriodResult& result, const std::string& text) {
      progress.print_result(json_ ? period_json(plan, result) : text);
    };
    const PeriodEnding ending = run_periods(game_source(*game_), request_, Colours(STDOUT_FILENO), progress, print);
    if (!json_) progress.print_result(ending.text);
    return ending.status;
  }

 private:
  std::optional<std::string> game_;
  PeriodRequest request_;
  bool json_ = false;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> period_command() { return std::make_unique<PeriodCommand>(); }

}  // namespace bouton
