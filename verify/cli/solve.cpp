#include "verify/batch/status.h"
#include "verify/catalog/catalog.h"
#include "verify/cli/command.h"
#include "verify/cli/run_and_print.h"
#include "verify/request/checkpoint_flags.h"
#include "verify/request/expand.h"

namespace bouton {
namespace {

class SolveCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "solve",
        "Solve a game and count its P-positions",
        {game_operand(game_)},
        request_flags(request_, "piles max total sorted play set digest engine threads memory"),
        {"wythoff --max 1000 --digest", "staircase --piles 1..4 --total 30 --play both", "nim --max 63 -o nim.table"}};
    usage.add({{"output", "FILE", "Store the table", &output_, 'o'},
               {"grundy", "", "Compute Grundy values, and store them too", &request_.grundy}});
    return usage.add(checkpoint_.flags()).add({json_flag(json_), quiet_flag(quiet_)});
  }

  int run() override {
    if (request_.grundy && !output_) throw InputError("--grundy stores Grundy values, so it needs -o FILE");
    if (output_ == "" || output_ == "-") throw InputError("-o needs the name of a file");
    Source rules = game_source(*game_);
    Progress progress(quiet_);
    std::vector<PlannedJob> tables = output_ ? std::vector{plan_one_job(std::move(rules), request_, Purpose::kSolve)}
                                             : plan_jobs(std::move(rules), request_, Purpose::kSolve);
    tables.front().job.store_table = output_.value_or("");
    checkpoint_.apply(tables);
    const GrandTotals totals = run_and_print(tables, json_, progress);
    if (totals.positions == 0) throw InputError("nothing was solved: the bounds hold no position");
    return kStatusHolds;
  }

 private:
  std::optional<std::string> game_;
  std::optional<std::string> output_;
  Request request_;
  CheckpointFlags checkpoint_;
  bool json_ = false;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> solve_command() { return std::make_unique<SolveCommand>(); }

}  // namespace bouton
