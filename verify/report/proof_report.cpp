#include "verify/report/proof_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/plain_text.h"
#include "core/base/tables.h"
#include "verify/report/phrases.h"
#include "verify/report/scope.h"
#include "verify/report/text.h"

namespace bouton {
namespace {

using proof::Finding;
using proof::Method;
using proof::Status;

std::string set_words(const std::string& things, Method method, const std::string& source) {
  if (method == Method::kLearning)
    return fmt::format("An automaton of the {} was learned from a table with {}, and then tested for all sizes.",
                       things, source);
  if (method == Method::kOtherClaim)
    return fmt::format("The {} are taken from the claim {}, and tested for all sizes.", things, source);
  return "";
}

// What else the claim reads, such as the outcomes in the other convention.
std::vector<std::string> other_set_words(const Claim& claim, const Finding& finding) {
  std::vector<std::string> lines;
  for (const proof::OtherSet& set : finding.others) {
    if (set.play == claim.play && set.has_values == claim.uses_grundy) continue;
    const std::string things =
        fmt::format("{} in {} play", set.has_values ? "values" : "P-positions", play_word(set.play));
    lines.push_back(set_words(things, set.method, set.source));
  }
  return lines;
}

std::string induction_words(const Claim& claim, const Finding& finding) {
  const bool is_own = finding.method == Method::kClaim;
  const char* misere = claim.play == Play::kMisere ? ", or no move at all" : "";
  if (claim.uses_grundy) {
    return fmt::format(
        "{}, no move keeps {} value, and each lower value is an option's{}.{} So these are the Grundy values{}.",
        finding.is_partial ? "Wherever the claim gives a value" : "At every position", is_own ? "the claimed" : "the",
        claim.play == Play::kMisere ? ", or the position has no move and the value 1" : "",
        finding.is_partial ? " Each option has a lower claimed value, or a move to a position with the same one." : "",
        is_own ? "" : ", and the claim follows");
  }
  const char* set = is_own ? "The positions that the claim makes P" : "They";
  if (finding.is_partial) {
    return fmt::format(
        "{} have no move to each other. Each of their options has a move back to one{}, and so has each position that "
        "the claim makes N.",
        set, misere);
  }
  return fmt::format(
      "{} are stable (no move joins two) and absorbing (every other position has a move to one{}). So they are the "
      "P-positions{}.",
      set, misere, is_own ? "" : ", and the claim follows");
}

std::string counterexample_words(const RuleFile& rules, const ClaimProof& result) {
  const proof::Counterexample& found = *result.finding.counterexample;
  return fmt::format("{} is {}{}, {}", describe(rules, found.position), found.is_p ? "P" : "N",
                     found.grundy ? " with Grundy value " + *found.grundy : "",
                     result.is_confirmed ? "as the solver confirms" : "by induction; it is beyond the solver's reach");
}

std::string verdict_line(const RuleFile& rules, const ClaimProof& result, const Colours& colours) {
  const Finding& finding = result.finding;
  const std::string word = status_word(finding.status);
  switch (finding.status) {
    case Status::kProved:
      return fmt::format(
          "{} for piles of every size, in {}{}", colours.good(word), duration_words(result.seconds),
          result.table_positions == 0 ? "" : "; a table agrees on " + counted(result.table_positions, "position"));
    case Status::kFails:
      return colours.bad(word) + ": " + counterexample_words(rules, result);
    case Status::kUndecided:
      return colours.doubtful(word) + ": " + plain_lines(finding.reason);
    case Status::kNotMet:
      return colours.doubtful(word) + ": no position meets its hypothesis";
  }
  unexpected_case();
}

}  // namespace

std::string status_word(Status status) {
  if (status == Status::kProved) return "proved";
  if (status == Status::kFails) return "fails";
  return status == Status::kUndecided ? "undecided" : "not checked";
}

std::string method_word(const Finding& finding) {
  if (finding.status == Status::kUndecided || finding.status == Status::kNotMet) return "";
  switch (finding.method) {
    case Method::kNone:
      return "";
    case Method::kClaim:
      return "induction";
    case Method::kOtherClaim:
      return "another claim";
    case Method::kLearning:
      return "learning";
    case Method::kTable:
      return "table";
    case Method::kEachCount:
      return "each pile count";
  }
  unexpected_case();
}

std::vector<std::string> argument_of(const Claim& claim, const Finding& finding) {
  if (finding.status != Status::kProved) return {};
  if (finding.method == Method::kEachCount)
    return {"The game allows only so many pile counts, and it was proved for each."};
  if (finding.method == Method::kTable) {
    return {
        fmt::format("Automata show that it can fail only within bounds that hold {}. Those were solved, with all that "
                    "they reach, and checked.",
                    finding.source)};
  }
  std::vector<std::string> lines = {
      "Neither a rule nor the claim is an error anywhere.",
      finding.measure.empty() ? "No position has a move."
                              : fmt::format("Play ends, as every move lowers {}.", finding.measure),
      finding.classes == 0 ? ""
                           : fmt::format("A move changes only the pile under the pointer, and the others matter only "
                                         "by how many lie in each of {}.",
                                         finding.classes == 1 ? "1 class of sizes"
                                                              : fmt::format("{} classes of sizes", finding.classes)),
      set_words(claim.uses_grundy ? "values" : "P-positions", finding.method, finding.source),
      finding.ignores_hypothesis ? "The claim is taken without its hypothesis." : "",
      induction_words(claim, finding),
      finding.is_zeckendorf ? "The automata read Zeckendorf digits." : ""};
  for (std::string& line : other_set_words(claim, finding)) lines.push_back(std::move(line));
  std::erase(lines, "");
  return lines;
}

std::string proof_heading(const PlannedProof& planned) {
  const Game& game = planned.job.game;
  const std::string piles = is_heap_game(game)           ? "heaps"
                            : planned.proof.is_any_count ? any_count_words(*game.rules)
                                                         : counted(game.piles, "pile");
  return fmt::format("{}, {}, {} play", game_words(game), piles, play_word(planned.job.play));
}

std::string ProofWriter::text_of(const ProofReport& report) {
  std::string text = (told_.empty() ? "" : "\n") + colours_.bold(proof_heading(report)) + '\n';
  for (std::size_t i = 0; i < report.claims.size(); ++i) {
    const Claim& claim = report.job.claims[i];
    const auto [told, is_new] = told_.try_emplace({claim.name, claim.play});
    text += is_new ? claim_line(claim) + "    " : fmt::format("  claim {}: ", claim.name);
    text += verdict_line(*report.job.game.rules, report.claims[i], colours_) + '\n';
    std::vector<std::string> argument = argument_of(claim, report.claims[i].finding);
    if (argument.empty() || argument == told->second) continue;
    for (const std::string& line : argument) text += "      " + plain_line(line) + '\n';
    told->second = std::move(argument);
  }
  return text;
}

std::string proof_citations(const std::vector<ProofReport>& reports) {
  struct Citation {
    const Claim* claim;
    std::vector<const PlannedJob*> games;
    bool fails;
  };
  std::vector<Citation> citations;
  for (const ProofReport& report : reports) {
    for (std::size_t i = 0; i < report.claims.size(); ++i) {
      const Claim& claim = report.job.claims[i];
      auto own = std::ranges::find_if(citations, [&](const Citation& one) {
        return one.claim->name == claim.name && one.claim->play == claim.play;
      });
      if (own == citations.end()) own = citations.insert(own, {&claim, {}, false});
      if (report.claims[i].finding.status == Status::kProved) own->games.push_back(&report);
      own->fails = own->fails || report.claims[i].finding.status == Status::kFails;
    }
  }
  std::string text;
  for (const auto& [claim, games, fails] : citations) {
    if (games.empty() || fails) continue;
    text += fmt::format(
        "The claim {} ({}) was proved for the game {} in {} play, for piles of every size ({}), with bouton {}.\n",
        claim->name, claim_words(*claim), plain_line(games.front()->job.game.rules->name), play_word(claim->play),
        scope_words(games, reports.front().proof.is_any_count), BOUTON_VERSION);
  }
  return text;
}

}  // namespace bouton
