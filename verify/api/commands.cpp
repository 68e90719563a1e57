// The program's commands, with what they print kept as text.
#include "core/base/cancel.h"
#include "core/rules/parser.h"
#include "verify/api/call.h"
#include "verify/batch/runner.h"
#include "verify/explore/solved_table.h"
#include "verify/report/json.h"
#include "verify/report/run_text.h"
#include "verify/report/text.h"
#include "verify/request/checkpoint_flags.h"
#include "verify/request/expand.h"
#include "verify/request/positions.h"
#include "verify/run/run_job.h"

namespace bouton {
namespace {

struct Invocation {
  Source rules;
  const FlagValues& given;
  Request request;
  Progress& progress;
};

void add_result(CommandOutput& output, const std::string& json, const std::string& text) {
  output.text += (output.json.empty() ? "" : "\n") + text;
  output.json += json;
}

CommandOutput run_verify(Invocation& call) {
  CheckpointFlags checkpoint;
  read_flags("verify", request_flags(call.request) + checkpoint.flags(), call.given);
  std::vector<PlannedJob> jobs = plan_jobs(call.rules, call.request, Purpose::kVerify);
  checkpoint.apply(jobs);

  const Colours plain;
  RunText text(jobs, plain);
  CommandOutput output;
  GrandTotals totals;
  RunListener listener;
  listener.on_table = [&](std::size_t /*index*/, TableReport table) {
    totals.add(table.result);
    output.json += table_json(table);
    table.reasons = find_reasons(table.job, table.result);
    output.text += text.text_for(std::move(table));
    return !(call.request.fail_fast && totals.mismatches > 0);
  };
  run_jobs(jobs, call.progress, listener);
  output.text += text.ending();
  output.citation = text.citation();
  output.status = totals.checked > 0 ? status_of_checks(totals) : kStatusBadInput;
  return output;
}

CommandOutput run_explain(Invocation& call) {
  read_flags("explain", request_flags(call.request), call.given);
  CommandOutput output;
  for (const PlannedJob& planned : plan_explained_jobs(call.rules, call.request)) {
    const Explanation explanation = explain_job(planned.job);
    add_result(output, explanation_json(planned.job, explanation), explanation_text(planned.job, explanation, {}));
  }
  return output;
}

CommandOutput run_query(Invocation& call) {
  std::optional<std::string> position;
  std::vector<std::string> states;
  const std::vector<Flag> own = {{"position", "", "", &position}, {"state", "", "", &states}};
  read_flags("query", own + request_flags(call.request, "grundy sorted play set table engine threads memory"),
             call.given);
  const std::vector<Int> piles = position == "[]" ? std::vector<Int>() : parse_sizes("position", position.value_or(""));
  call.request.piles = queried_pile_count(call.rules, piles);
  CommandOutput output;
  for (const PlannedJob& planned : plan_jobs(call.rules, call.request, Purpose::kPositions)) {
    const Job& job = planned.job;
    const auto positions = matching_positions(job.game, piles, parse_states(*job.game.rules, states));
    for (const Analysis& analysis : analyse_positions(SolvedTable(watched_job(job, call.progress)), positions))
      add_result(output, query_json(job, analysis), query_text(job, analysis, {}));
  }
  return output;
}

CommandOutput run_list(Invocation& call) {
  read_flags("list", {}, call.given);
  const RuleFile rules = parse_rules(call.rules);
  return {kStatusHolds, listing_json(rules), listing_text(rules, {}), ""};
}

}  // namespace

CommandOutput PileGame::run(const std::string& command, const FlagValues& flags, const Observer& observer) const {
  return with_public_errors([&] {
    const auto chosen = std::array{run_verify, run_explain, run_query,
                                   run_list}[parse_choice("command", command, {"verify", "explain", "query", "list"})];
    Relay relay(observer);
    Progress progress([&](double fraction) { relay.progress(fraction); });
    Invocation call{source_of(name_, text_), flags, solver_request({}, relay), progress};
    const auto stop = cancellable(call.request.should_stop);
    throw_if_cancelled();
    CommandOutput output = chosen(call);
    relay.progress(1);
    return output;
  });
}

}  // namespace bouton
