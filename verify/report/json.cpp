#include "verify/report/json.h"

#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/plain_text.h"
#include "core/base/pulse.h"
#include "core/rules/parser.h"
#include "verify/report/left_out.h"
#include "verify/report/phrases.h"
#include "verify/report/proof_report.h"

namespace bouton {
namespace {

using Json = nlohmann::ordered_json;

// File names and attributions need not be valid UTF-8. JSON itself lets some control characters stand unescaped.
std::string line_of(const Json& json) {
  return plain_line(json.dump(-1, ' ', false, Json::error_handler_t::replace)) + '\n';
}

// An object without its braces. Long lists of entries are written as text, since a Json takes ten times the memory.
std::string fields_of(const Json& object) {
  const std::string line = line_of(object);
  return line.substr(1, line.size() - 3);
}

// Opens the object of an entry, in a list.
void start_entry(std::string& text, const Game& game, const Entry& entry) {
  pulse();
  text += text.back() == '[' ? "{" : ",{";
  const auto start = static_cast<std::ptrdiff_t>(text.size());
  append_entry_fields(text, game, entry);
  text.erase(std::remove(text.begin() + start, text.end(), ' '), text.end());
}

void append_options(std::string& text, const Game& game, const Analysis& analysis, bool only_winning) {
  for (const SolvedOption& option : analysis.options) {
    if (only_winning && !option.entry.is_p) continue;
    start_entry(text, game, option.entry);
    text += R"(,"move":)" + Json(move_words(game, analysis.entry.position, option.played)).dump() + '}';
  }
}

void append_others(std::string& text, const Game& game, const Entry& entry) {
  text += R"(,"others":[)";
  for (const OtherEntry& other : entry.others) {
    start_entry(text, game, {other.position, other.is_p, other.grundy});
    text += R"(,"play":")" + play_word(other.play) + "\"}";
  }
  text += entry.has_more_others ? R"(],"more_others":true)" : R"(],"more_others":false)";
}

template <class T>
Json or_null(bool is_present, const T& value) {
  return is_present ? Json(value) : Json();
}

Json params_json(const Game& game) {
  Json params = Json::object();
  for (std::size_t i = 0; i < game.params.size(); ++i) {
    params[game.rules->params[i].name] = Json::parse(to_string(game.params[i]));
  }
  return params;
}

Json entry_json(const Game& game, const Entry& entry) {
  std::string text = "{";
  append_entry_fields(text, game, entry);
  return Json::parse(text + '}');
}

Json statement_json(const Claim& claim) {
  Json json;
  json["name"] = claim.name;
  json["source"] = or_null(!claim.source.empty(), claim.source);
  json["condition"] = claim.condition_text;
  json["hypothesis"] = or_null(claim.hypothesis.has_value(), claim.hypothesis_text);
  return json;
}

void append_claims(std::string& text, const TableReport& table) {
  const Phase phase("listing counterexamples");
  for (std::size_t i = 0; i < table.job.claims.size(); ++i) {
    const ClaimResult& result = table.result.tally.claims[i];
    Json claim = statement_json(table.job.claims[i]);
    claim["status"] = verdict_word(verdict_of(result, table.result));
    claim["checked"] = result.checked;
    claim["mismatches"] = result.mismatches;
    text += (i == 0 ? "{" : ",{") + fields_of(claim) + R"(,"counterexamples":[)";
    for (const Entry& entry : result.counterexamples) {
      start_entry(text, table.job.game, entry);
      if (!entry.others.empty()) append_others(text, table.job.game, entry);
      text += '}';
    }
    text += "]}";
  }
}

// Its numbers may pass 64 bits, which no Json holds.
std::string counterexample_text(const RuleFile& rules, const proof::Counterexample& found, bool is_confirmed) {
  std::vector<std::string> states;
  for (const std::string& value : found.position.states)
    states.push_back('"' + rules.states[states.size()].name + "\":" + value);
  std::string text = R"({"piles":[)" + joined(found.position.piles, ",") + R"(],"state":{)" + joined(states, ",") +
                     R"(},"outcome":")" + (found.is_p ? "P" : "N") + '"' +
                     (found.grundy ? R"(,"grundy":)" + *found.grundy : "") + R"(,"confirmed":)" +
                     (is_confirmed ? "true}" : "false}");
  std::erase(text, ' ');
  return text;
}

std::string claim_proof_text(const RuleFile& rules, const Claim& claim, const ClaimProof& result) {
  const proof::Finding& finding = result.finding;
  const std::string method = method_word(finding);
  Json json = statement_json(claim);
  json["status"] = status_word(finding.status);
  json["method"] = or_null(!method.empty(), method);
  json["reason"] = or_null(finding.status == proof::Status::kUndecided, finding.reason);
  json["argument"] = argument_of(claim, finding);
  json["table_positions"] = result.table_positions;
  return "{" + fields_of(json) + R"(,"counterexamples":[)" +
         (finding.counterexample ? counterexample_text(rules, *finding.counterexample, result.is_confirmed) : "") +
         "]}";
}

void add_setting(Json& json, const TableSpec& spec) {
  json["game"] = spec.game.rules->name;
  json["piles"] = or_null(!is_heap_game(spec.game), spec.game.piles);
  json["max"] = or_null(!spec.bounds.max.empty(), spec.bounds.max);
  json["total"] = or_null(spec.bounds.total.has_value(), spec.bounds.total.value_or(0));
  json["sorted"] = spec.game.sorted;
  json["params"] = params_json(spec.game);
  json["play"] = play_word(spec.play);
}

void add_provenance(Json& json, const RuleFile& rules) {
  json["version"] = BOUTON_VERSION;
  json["rules_hash"] = rules_hash(rules);
}

void add_method(Json& json, const TableReport& table) {
  const JobResult& result = table.result;
  json["seconds"] = result.seconds;
  json["threads"] = result.threads;
  json["processes"] = result.processes;
  json["resumed"] = result.resumed;
  json["solver"] = result.solver;
  if (is_heap_game(table.job.game)) json["sprague_grundy"] = result.uses_nim_sums;
  json["paths"] = result.paths;
  json["notes"] = result.notes;
  if (left_out_names(table, table.job.play).size() < table.skipped_claims.size())
    json["notes"].push_back("Not run: " + left_out_words(table) + ".");
  json["symmetry"] = or_null(table.symmetry.has_value(), table.symmetry == Symmetry::kByForm ? "by form" : "assumed");
  json["instruction_set"] = result.instruction_set;
  add_provenance(json, *table.job.game.rules);
}

template <class Named>
Json names_json(const std::vector<Named>& declarations) {
  Json names = Json::array();
  for (const Named& declaration : declarations) names.push_back(declaration.name);
  return names;
}

}  // namespace

std::string table_json(const TableReport& table, const std::optional<std::string>& suite_job) {
  const Job& job = table.job;
  const Tally& tally = table.result.tally;
  Json json;
  if (suite_job) json["job"] = *suite_job;
  add_setting(json, job);
  json["positions"] = tally.positions;
  json["p_positions"] = tally.p_positions;
  if (job.digest) json["digest"] = hex_digits(tally.digest);
  json["partial"] = table.result.partial;
  std::string text = '{' + fields_of(json) + R"(,"claims":[)";
  append_claims(text, table);
  json.clear();
  json["not_run"] = left_out_names(table, job.play);
  add_method(json, table);
  text += "]," + fields_of(json) + "}\n";
  return text;
}

std::string query_json(const TableSpec& spec, const Analysis& analysis) {
  Json json;
  json["game"] = spec.game.rules->name;
  json["params"] = params_json(spec.game);
  json["sorted"] = spec.game.sorted;
  json["play"] = play_word(spec.play);
  json.update(entry_json(spec.game, analysis.entry));
  std::string text = '{' + fields_of(json) + (analysis.has_all_options ? R"(,"options":[)" : R"(,"options":null)");
  if (analysis.has_all_options) {
    append_options(text, spec.game, analysis, false);
    text += ']';
  }
  text += R"(,"winning_moves":[)";
  append_options(text, spec.game, analysis, true);
  json.clear();
  if (is_heap_game(spec.game)) {
    json["all_winning_moves"] = analysis.has_all_wins;
    json["notes"] = analysis.notes;
  }
  add_provenance(json, *spec.game.rules);
  text += "]," + fields_of(json) + "}\n";
  return text;
}

std::string info_json(const TableSpec& spec, const StoredTable& table) {
  const TableHeader& header = table.header();
  Json json;
  add_setting(json, spec);
  json["positions"] = header.positions;
  json["p_positions"] = header.p_positions;
  json["grundy"] = header.has_grundy;
  json["listed"] = lists_positions(header);
  json["bytes"] = table.file().size();
  json["format"] = kTableKind.version;
  json["written_by"] = header.release;
  json["rules"] = spec.game.rules->source->text;
  add_provenance(json, *spec.game.rules);
  return line_of(json);
}

std::string explanation_json(const Job& job, const Explanation& explanation) {
  Json json;
  add_setting(json, job);
  json["solver"] = explanation.solver;
  json["paths"] = explanation.paths;
  Json& claims = json["claims"] = Json::array();
  for (std::size_t i = 0; i < explanation.claim_paths.size(); ++i) {
    claims.push_back(statement_json(job.claims[i]));
    claims.back()["path"] = explanation.claim_paths[i];
  }
  json["notes"] = explanation.notes;
  const auto count = [](double number) { return number < 0x1p63 ? Json(std::llround(number)) : Json(number); };
  json["entries"] = count(explanation.estimate.entries);
  json["region"] = or_null(explanation.region > 0, count(explanation.region));
  json["memory"] = count(explanation.estimate.memory);
  json["seconds"] = explanation.estimate.seconds;
  add_provenance(json, *job.game.rules);
  return line_of(json);
}

std::string audit_json(const TableSpec& spec, const AuditOptions& options, const AuditResult& result) {
  Json json;
  add_setting(json, spec);
  json["corner"] = or_null(!options.max.empty(), options.max);
  json["passed"] = result.passes();
  json["entries"] = result.entries;
  json["fault_count"] = result.fault_count;
  Json& faults = json["faults"] = Json::array();
  for (const AuditFault& fault : result.faults) {
    faults.push_back(entry_json(spec.game, {fault.position, false, std::nullopt}));
    faults.back().erase("outcome");
    faults.back()["problem"] = fault.problem;
  }
  json["wrong_counts"] = or_null(!result.wrong_counts.empty(), result.wrong_counts);
  json["seconds"] = result.seconds;
  json["threads"] = options.threads;
  add_provenance(json, *spec.game.rules);
  return line_of(json);
}

std::string period_json(const PlannedPeriod& plan, const PeriodResult& result) {
  const bool has_period = result.status != PeriodResult::Status::kNone;
  Json json;
  json["game"] = plan.game.rules->name;
  json["params"] = params_json(plan.game);
  json["play"] = play_word(plan.search.play);
  json["what"] = plan.search.outcomes ? "outcomes" : "values";
  json["status"] = status_word(result.status);
  json["period"] = or_null(has_period, result.period);
  json["preperiod"] = or_null(has_period, result.preperiod);
  json["saltus"] = or_null(has_period, result.saltus);
  json["computed_to"] = result.computed_to;
  json["largest"] = result.largest ? Json{{"n", result.largest->n}, {"value", result.largest->value}} : Json();
  json["theorem"] = or_null(!result.theorem.empty(), result.theorem);
  json["reason"] = or_null(!result.reason.empty(), result.reason);
  json["stopped_by"] = or_null(!result.stopped_by.empty(), result.stopped_by);
  json["sprague_grundy"] = result.uses_nim_sums;
  json["seconds"] = result.seconds;
  add_provenance(json, *plan.game.rules);
  return line_of(json);
}

std::string listing_json(const RuleFile& rules) {
  Json json;
  json["game"] = rules.name;
  json["about"] = rules.about;
  json["heap_game"] = rules.is_heap_game;
  json["min_piles"] = or_null(!rules.is_heap_game, rules.min_piles);
  json["max_piles"] = or_null(!rules.is_heap_game && rules.max_piles, rules.max_piles.value_or(0));
  json["symmetric"] = rules.symmetric.has_value();
  json["params"] = names_json(rules.params);
  json["state"] = names_json(rules.states);
  Json& claims = json["claims"] = Json::array();
  for (const Claim& claim : rules.claims) {
    claims.push_back(statement_json(claim));
    claims.back()["play"] = play_word(claim.play);
  }
  add_provenance(json, rules);
  return line_of(json);
}

// A state's name is an identifier, and a value's text is JSON as it stands.
void append_entry_fields(std::string& text, const Game& game, const Entry& entry) {
  const Position& position = entry.position;
  text += R"("piles":[)";
  for (std::size_t i = 0; i < position.piles.size(); ++i) {
    text.append(i == 0 ? "" : ",").append(std::to_string(position.piles[i]));
  }
  text += R"(],"state":{)";
  for (std::size_t i = 0; i < position.state.size(); ++i) {
    text.append(i == 0 ? "\"" : ",\"")
        .append(game.rules->states[i].name)
        .append("\":")
        .append(to_string(position.state[i]));
  }
  text.append(R"(},"outcome":")").append(outcome_word(entry)).append("\"");
  if (entry.grundy) text.append(R"(,"grundy":)").append(std::to_string(*entry.grundy));
}

std::string proof_json(const ProofReport& report, const std::optional<std::string>& suite_job) {
  const Game& game = report.job.game;
  Json head;
  if (suite_job) head["job"] = *suite_job;
  head["game"] = game.rules->name;
  head["piles"] = report.proof.is_any_count ? Json("any") : or_null(!is_heap_game(game), game.piles);
  head["params"] = params_json(game);
  head["play"] = play_word(report.job.play);
  std::vector<std::string> claims;
  double seconds = 0;
  for (std::size_t i = 0; i < report.claims.size(); ++i) {
    claims.push_back(claim_proof_text(*game.rules, report.job.claims[i], report.claims[i]));
    seconds += report.claims[i].seconds;
  }
  Json tail;
  tail["seconds"] = seconds;
  add_provenance(tail, *game.rules);
  return "{" + fields_of(head) + R"(,"claims":[)" + joined(claims, ",") + "]," + fields_of(tail) + "}\n";
}

std::string rules_hash(const RuleFile& rules) {
  const std::string text = canonical_rules(rules);
  return hex_digits(XXH3_64bits(text.data(), text.size()));
}

}  // namespace bouton
