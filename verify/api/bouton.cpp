#include "include/bouton/bouton.h"

#include <utility>

#include "core/base/cancel.h"
#include "core/base/encoding.h"
#include "core/rules/parser.h"
#include "verify/api/call.h"
#include "verify/batch/runner.h"
#include "verify/catalog/catalog.h"
#include "verify/explore/solved_table.h"
#include "verify/report/json.h"
#include "verify/request/expand.h"
#include "verify/request/numbers.h"
#include "verify/request/positions.h"

namespace bouton {
namespace {

Request verify_request(const VerifyOptions& options, Relay& relay) {
  Request request = bounded_request(options, relay);
  request.claim_names = options.claims;
  request.check = options.check;
  request.where = options.where;
  request.show = options.show;
  request.digest = options.digest;
  return request;
}

CheckedTable public_table(const TableReport& table) {
  const Job& job = table.job;
  const Tally& tally = table.result.tally;
  CheckedTable checked;
  checked.play = job.play == Play::kNormal ? Convention::kNormal : Convention::kMisere;
  checked.positions = tally.positions;
  checked.p_positions = tally.p_positions;
  if (job.digest) checked.digest = tally.digest;
  checked.json = table_json(table);
  for (std::size_t i = 0; i < job.claims.size(); ++i) {
    checked.claims.push_back({job.claims[i].name, tally.claims[i].checked, tally.claims[i].mismatches, {}});
    for (const Entry& entry : tally.claims[i].counterexamples) {
      checked.claims.back().counterexamples.push_back(public_position(job.game, entry));
    }
  }
  return checked;
}

Position whole_position(const Game& game, const std::vector<Int>& piles, const StateValues& values) {
  const std::vector<std::optional<Value>> states = named_states(*game.rules, values);
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (!states[i]) throw InputError("the query needs a value for the state " + game.rules->states[i].name);
  }
  return matching_positions(game, piles, states).front();
}

}  // namespace

PileGame::PileGame(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)) {}

PileGame PileGame::load(const std::string& name_or_path) {
  return with_public_errors([&] {
    if (is_built_in_game(name_or_path)) return PileGame(name_or_path, "");
    const Source source = game_source(name_or_path);
    parse_rules(source);
    return PileGame(source.name, source.text);
  });
}

PileGame PileGame::parse(const std::string& text, const std::string& name) {
  return with_public_errors([&] {
    const Source source{name, decode_text(text)};
    parse_rules(source);
    return PileGame(source.name, source.text);
  });
}

std::string PileGame::rules() const { return with_presets_written(source_of(name_, text_)).text; }

std::vector<std::string> PileGame::built_in_names() { return built_in_game_names(); }

Verification PileGame::verify(const VerifyOptions& options) const { return verify(options, {}); }

Verification PileGame::verify(const VerifyOptions& options, const Observer& observer) const {
  return with_public_errors([&] {
    Verification verification;
    GrandTotals totals;
    RunListener listener;
    listener.on_table = [&](std::size_t /*index*/, const TableReport& table) {
      totals.add(table.result);
      verification.tables.push_back(public_table(table));
      return true;
    };
    Relay relay(observer);
    Progress progress([&](double fraction) { relay.progress(fraction); });
    run_jobs(plan_jobs(source_of(name_, text_), verify_request(options, relay), Purpose::kVerify), progress, listener);
    verification.holds = totals.checked > 0 && totals.mismatches == 0;
    return verification;
  });
}

QueryAnswer PileGame::query(const std::vector<std::int64_t>& piles, const QueryOptions& options) const {
  return query(piles, options, {});
}

QueryAnswer PileGame::query(const std::vector<std::int64_t>& piles, const QueryOptions& options,
                            const Observer& observer) const {
  return with_public_errors([&] {
    for (const Int pile : piles) require_size("position", pile);
    Relay relay(observer);
    Request request = solver_request(options, relay);
    request.piles = queried_pile_count(source_of(name_, text_), piles);
    const auto stop = cancellable(request.should_stop);
    throw_if_cancelled();
    Job job = plan_one_job(source_of(name_, text_), request, Purpose::kPositions).job;
    job.on_progress = [&](double fraction, double /*entries*/) { relay.progress(fraction); };
    const Analysis analysis =
        analyse_positions(SolvedTable(job), {whole_position(job.game, piles, options.state)}).front();
    relay.progress(1);
    QueryAnswer answer{public_position(job.game, analysis.entry), {}, analysis.has_all_options};
    for (const SolvedOption& option : analysis.options)
      answer.options.push_back(public_position(job.game, option.entry));
    return answer;
  });
}

}  // namespace bouton
