#include <unistd.h>

#include "verify/batch/status.h"
#include "verify/catalog/catalog.h"
#include "verify/cli/command.h"
#include "verify/report/json.h"
#include "verify/report/output.h"
#include "verify/report/progress.h"
#include "verify/report/text.h"
#include "verify/request/checkpoint_flags.h"
#include "verify/request/expand.h"

namespace bouton {
namespace {

class ExplainCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{"explain",
                "Say how verify would solve a game, and what that would take, without solving it",
                {game_operand(game_)},
                request_flags(request_),
                {"nim --piles 4 --max 1023", "wythoff --max 1e4 --grundy --json"}};
    return usage.add(ignored_.flags()).add({json_flag(json_), quiet_flag(quiet_)});
  }

  int run() override {
    Progress progress(quiet_);
    std::string separator;
    for (const PlannedJob& planned : plan_explained_jobs(game_source(*game_), request_)) {
      const Explanation explanation = explain_job(planned.job);
      const auto paused = progress.pause();
      print_out(json_ ? explanation_json(planned.job, explanation)
                      : std::exchange(separator, "\n") +
                            explanation_text(planned.job, explanation, Colours(STDOUT_FILENO)));
    }
    return kStatusHolds;
  }

 private:
  std::optional<std::string> game_;
  Request request_;
  CheckpointFlags ignored_;  // so that any command line of verify can be explained
  bool json_ = false;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace bouton
