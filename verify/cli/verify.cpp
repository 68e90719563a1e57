#include "verify/batch/status.h"
#include "verify/catalog/catalog.h"
#include "verify/cli/command.h"
#include "verify/cli/run_and_print.h"
#include "verify/request/checkpoint_flags.h"
#include "verify/request/expand.h"

namespace bouton {
namespace {

class VerifyCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{"verify",
                "Solve a game and check every position against its claims",
                {game_operand(game_)},
                request_flags(request_),
                {"nim --piles 4 --max 63", "nim --max 9 --play misere --check 'P iff xor(a) == 0'",
                 "bounded --piles 1..3 --set k=1..4 --max 31", "pointer --piles 8 --max 7 --sorted --json"}};
    return usage.add(checkpoint_.flags()).add({json_flag(json_), quiet_flag(quiet_)});
  }

  int run() override {
    Progress progress(quiet_);
    std::vector<PlannedJob> tables = plan_jobs(game_source(*game_), request_, Purpose::kVerify);
    checkpoint_.apply(tables);
    return status_of_checks(run_and_print(tables, json_, progress));
  }

 private:
  std::optional<std::string> game_;
  Request request_;
  CheckpointFlags checkpoint_;
  bool json_ = false;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace bouton
