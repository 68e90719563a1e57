#include <unistd.h>

#include "core/base/pulse.h"
#include "verify/batch/runner.h"
#include "verify/batch/status.h"
#include "verify/catalog/catalog.h"
#include "verify/cli/command.h"
#include "verify/explore/solved_table.h"
#include "verify/report/json.h"
#include "verify/report/phrases.h"
#include "verify/report/text.h"
#include "verify/request/expand.h"
#include "verify/request/numbers.h"
#include "verify/request/positions.h"

namespace bouton {
namespace {

class QueryCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "query",
        "Give one position's outcome, options and winning moves",
        {game_operand(game_), {"POSITION", "", "The piles: 2,3,4 or \"(2, 3, 4)\" or 2 3 4", &piles_}},
        {{"state", "NAME=VALUE", "A state. One that is not given takes each of its values. Repeatable", &states_},
         {"grundy", "", "Give Grundy values too", &request_.grundy}},
        {"nim 3,5,7", "pointer 2,3,4 --state p=2 --sorted", "wythoff 10 20 --grundy --play misere", "0.77 5,17,1e9"}};
    usage.add(request_flags(request_, "sorted play set table engine threads memory"));
    return usage.add({json_flag(json_), quiet_flag(quiet_)});
  }

  int run() override {
    const std::vector<Int> piles = parse_piles(joined(piles_, " "));
    const Source rules = game_source(*game_);
    request_.piles = queried_pile_count(rules, piles);
    std::string separator;
    Progress progress(quiet_);
    for (const PlannedJob& planned : plan_jobs(rules, request_, Purpose::kPositions)) {
      const Job& job = planned.job;
      const auto positions = matching_positions(job.game, piles, parse_states(*job.game.rules, states_));
      for (const Analysis& analysis : analyse_positions(SolvedTable(watched_job(job, progress)), positions)) {
        const Phase phase("listing options");
        pulse();
        progress.print_result(json_ ? query_json(job, analysis)
                                    : separator + query_text(job, analysis, Colours(STDOUT_FILENO)));
        separator = "\n";
      }
    }
    return kStatusHolds;
  }

 private:
  std::optional<std::string> game_;
  std::vector<std::string> piles_;
  std::vector<std::string> states_;
  Request request_;
  bool json_ = false;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> query_command() { return std::make_unique<QueryCommand>(); }

}  // namespace bouton
