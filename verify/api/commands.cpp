// The program's commands, with what they print kept as text.
#include "core/base/cancel.h"
#include "core/rules/parser.h"
#include "verify/api/call.h"
#include "verify/batch/period_run.h"
#include "verify/batch/plot_run.h"
#include "verify/batch/proof_runner.h"
#include "verify/batch/runner.h"
#include "verify/explore/solved_table.h"
#include "verify/report/json.h"
#include "verify/report/run_text.h"
#include "verify/report/text.h"
#include "verify/request/checkpoint_flags.h"
#include "verify/request/expand.h"
#include "verify/request/positions.h"
#include "verify/request/same_file.h"
#include "verify/run/run_job.h"

namespace bouton {
namespace {

struct Invocation {
  Source rules;
  const FlagValues& given;
  Request request;
  Progress& progress;
};

template <class Work>
auto invoke_on(const std::string& name, const std::string& text, const FlagValues& flags, const Observer& observer,
               const Work& work) {
  return with_public_errors([&] {
    Relay relay(observer);
    Progress progress([&](double fraction) { relay.progress(fraction); });
    Invocation call{source_of(name, text), flags, solver_request({}, relay), progress};
    const auto stop = cancellable(call.request.should_stop);
    throw_if_cancelled();
    auto result = work(call);
    relay.progress(1);
    return result;
  });
}

FlagValues with_params(FlagValues flags, const std::map<std::string, std::string>& params) {
  for (const auto& [name, value] : params) flags.emplace_back("set", name + "=" + value);
  return flags;
}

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
  const std::vector<Int> piles = parse_piles(position.value_or(""));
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

PeriodEnding find_periods(Invocation& call, const PeriodListener& listener) {
  PeriodRequest request{call.request, {}};
  read_flags("period", period_flags(request), call.given);
  return run_periods(call.rules, request, {}, call.progress, listener);
}

CommandOutput run_period(Invocation& call) {
  CommandOutput output;
  const PeriodEnding ending =
      find_periods(call, [&](const PlannedPeriod& plan, const PeriodResult& result, const std::string& text) {
        output.json += period_json(plan, result);
        output.text += text;
      });
  output.text += ending.text;
  output.status = ending.status;
  return output;
}

FoundPeriod public_period(const PlannedPeriod& plan, const PeriodResult& result) {
  FoundPeriod found;
  found.computed_to = result.computed_to;
  found.json = period_json(plan, result);
  if (result.status == PeriodResult::Status::kNone) return found;
  const bool is_proved = result.status == PeriodResult::Status::kProved;
  found.status = is_proved ? FoundPeriod::Status::kProved : FoundPeriod::Status::kObserved;
  found.period = result.period;
  found.preperiod = result.preperiod;
  found.saltus = result.saltus;
  return found;
}

std::vector<ProofReport> find_proofs(Invocation& call) {
  ProofRequest request{call.request, {}};
  read_flags("prove", proof_flags(request) + std::vector{emit_flag(request)}, call.given);
  return run_all_proofs(plan_proofs(call.rules, request), call.progress, [](const ProofReport& /*report*/) {});
}

CommandOutput output_of(const std::vector<ProofReport>& reports) {
  CommandOutput output{has_met_a_claim(reports) ? status_of_proofs(reports) : kStatusBadInput, "", "",
                       proof_citations(reports)};
  ProofWriter writer{Colours()};
  for (const ProofReport& report : reports) {
    output.json += proof_json(report);
    output.text += writer.text_of(report);
  }
  if (!output.citation.empty()) output.text += '\n' + output.citation;
  return output;
}

CommandOutput run_prove(Invocation& call) { return output_of(find_proofs(call)); }

DecidedClaim public_claim(const ProofReport& report, std::size_t index) {
  using Status = DecidedClaim::Status;
  const proof::Finding& finding = report.claims[index].finding;
  DecidedClaim claim;
  claim.name = report.job.claims[index].name;
  claim.play = report.job.play == Play::kNormal ? Convention::kNormal : Convention::kMisere;
  if (!report.proof.is_any_count) claim.piles = report.job.game.piles;
  claim.status = finding.status == proof::Status::kProved   ? Status::kProved
                 : finding.status == proof::Status::kFails  ? Status::kFails
                 : finding.status == proof::Status::kNotMet ? Status::kNotChecked
                                                            : Status::kUndecided;
  if (claim.status == Status::kUndecided) claim.reason = finding.reason;
  if (finding.counterexample) claim.counterexample = describe(*report.job.game.rules, finding.counterexample->position);
  return claim;
}

CommandOutput run_list(Invocation& call) {
  read_flags("list", {}, call.given);
  const RuleFile rules = parse_rules(call.rules);
  return {kStatusHolds, listing_json(rules), listing_text(rules, {}), ""};
}

}  // namespace

CommandOutput PileGame::run(const std::string& command, const FlagValues& flags, const Observer& observer) const {
  return invoke_on(name_, text_, flags, observer, [&](Invocation& call) {
    const std::array commands{run_verify, run_explain, run_query, run_period, run_prove, run_list};
    return commands[parse_choice("command", command, {"verify", "explain", "query", "period", "prove", "list"})](call);
  });
}

Proof PileGame::prove(const ProveOptions& options, const Observer& observer) const {
  FlagValues flags = with_params(options.flags, options.params);
  if (options.piles) flags.emplace_back("piles", std::to_string(*options.piles));
  if (options.any_piles) flags.emplace_back("piles", "any");
  if (options.play) flags.emplace_back("play", options.play == Convention::kNormal ? "normal" : "misere");
  for (const std::string& claim : options.claims) flags.emplace_back("claim", claim);
  if (options.check) flags.emplace_back("check", *options.check);
  if (options.where) flags.emplace_back("where", *options.where);
  return invoke_on(name_, text_, flags, observer, [&](Invocation& call) {
    if (options.piles && options.any_piles) throw InputError("give piles or any_piles, and not both");
    const std::vector<ProofReport> reports = find_proofs(call);
    Proof proof{false, {}, output_of(reports)};
    proof.holds = proof.output.status == kStatusHolds;
    for (const ProofReport& report : reports) {
      for (std::size_t i = 0; i < report.claims.size(); ++i) proof.claims.push_back(public_claim(report, i));
    }
    return proof;
  });
}

std::vector<FoundPeriod> PileGame::period(const PeriodOptions& options, const Observer& observer) const {
  FlagValues flags = with_params(options.flags, options.params);
  if (options.max) flags.emplace_back("max", std::to_string(*options.max));
  if (options.outcomes) flags.emplace_back("what", "outcomes");
  return invoke_on(name_, text_, flags, observer, [](Invocation& call) {
    std::vector<FoundPeriod> periods;
    find_periods(call, [&](const PlannedPeriod& plan, const PeriodResult& result, const std::string& /*text*/) {
      periods.push_back(public_period(plan, result));
    });
    return periods;
  });
}

Figure PileGame::plot(const FlagValues& flags, const Observer& observer) const {
  return invoke_on(name_, text_, flags, observer, [&](Invocation& call) {
    PlotRun plot(PlotRun::Screen::kPngInMemory, call.request);
    read_flags("plot", plot.flags(), flags);
    const FlagValues::const_iterator output = std::ranges::find(flags, "output", &FlagValues::value_type::first);
    for (const auto& [name, value] : flags) {
      if (output != flags.end() && name == "claims") refuse_to_replace(output->second, value);
    }
    if (output != flags.end() && !text_.empty()) refuse_to_replace(output->second, name_);
    std::string warnings;
    PlotRun::Result drawn = plot.run(call.rules, call.progress, [&](const std::string& line) { warnings += line; });
    return Figure{drawn.status, std::move(drawn.bytes), warnings};
  });
}

}  // namespace bouton
