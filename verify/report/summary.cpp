#include "verify/report/summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/plain_text.h"
#include "core/base/pulse.h"
#include "core/rules/collections.h"
#include "verify/report/phrases.h"
#include "verify/report/scope.h"

namespace bouton {
namespace {

std::string verdicts(const TableReport& table) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < table.job.claims.size(); ++i) {
    const ClaimVerdict verdict = verdict_of(table.result.tally.claims[i], table.result);
    parts.push_back(table.job.claims[i].name + " " + verdict_word(verdict));
  }
  return joined(parts, ", ");
}

// One claim in one convention, and the tables in which some position met its hypothesis.
struct Citation {
  const Claim* claim = nullptr;
  std::vector<const TableReport*> tables;
  std::uint64_t checked = 0;
};

std::vector<Citation> gather(const std::vector<TableReport>& tables) {
  std::vector<Citation> citations;
  for (const TableReport& table : tables) {
    for (std::size_t i = 0; i < table.job.claims.size(); ++i) {
      const Claim& claim = table.job.claims[i];
      const ClaimResult& result = table.result.tally.claims[i];
      if (verdict_of(result, table.result) != ClaimVerdict::kHolds) continue;
      auto citation = std::ranges::find_if(citations, [&](const Citation& other) {
        return other.claim->name == claim.name && other.claim->play == claim.play;
      });
      if (citation == citations.end()) citation = citations.insert(citation, {&claim, {}, 0});
      citation->tables.push_back(&table);
      citation->checked += result.checked;
    }
  }
  return citations;
}

std::string sentence(const Citation& citation) {
  const Claim& claim = *citation.claim;
  const bool assumes_symmetry = std::ranges::any_of(citation.tables, [](const TableReport* table) {
    return table->job.game.sorted && table->symmetry == Symmetry::kAssumed;
  });
  const TableReport& first = *citation.tables.front();
  const bool skips_collections = first.job.bounds.total && is_about_one_heap(*first.job.game.rules, claim);
  const std::string_view premise = assumes_symmetry ? ", assuming that the order of the piles does not matter"
                                   : first.result.uses_nim_sums ? ", using the Sprague-Grundy theorem"
                                                                : "";
  return fmt::format(
      "The claim {} ({}) was checked for the game {} in {} play on {}{} ({}) with bouton {}{}, and no counterexample "
      "was found.\n",
      claim.name, claim_words(claim), plain_line(first.job.game.rules->name), play_word(claim.play),
      counted(citation.checked, "position"), skips_collections ? " of at most one heap" : "",
      scope_words({citation.tables.begin(), citation.tables.end()}), BOUTON_VERSION, premise);
}

}  // namespace

std::vector<std::string> column_titles(const Job& job) {
  return {is_heap_game(job.game) ? "heaps" : "piles",
          job.game.params.empty() ? "" : "params",
          "play",
          "bounds",
          "positions",
          "P-positions",
          job.digest ? "digest" : "",
          job.claims.empty() ? "" : "claims"};
}

std::vector<std::string> table_cells(const TableReport& table) {
  pulse();
  const Job& job = table.job;
  const Tally& tally = table.result.tally;
  return {is_heap_game(job.game) && job.bounds.total ? "any" : std::to_string(job.game.piles),
          params_words(job.game),
          play_word(job.play),
          bounds_words(job.bounds),
          with_commas(tally.positions),
          with_commas(tally.p_positions),
          job.digest ? hex_digits(tally.digest) : "",
          verdicts(table)};
}

std::string summary_text(const std::vector<TableReport>& tables) {
  const Job& first = tables.front().job;
  std::vector<std::vector<std::string>> rows = {column_titles(first)};
  for (const TableReport& table : tables) rows.push_back(table_cells(table));
  const GrandTotals totals = totals_of(tables);
  rows.push_back({"all", "", "", "", with_commas(totals.positions), with_commas(totals.p_positions),
                  first.digest ? hex_digits(totals.digest) : "",
                  totals.checked > 0 ? counted(totals.mismatches, "counterexample") : ""});
  return fmt::format("Summary of {}:\n{}", counted(tables.size(), "table"), aligned_columns(rows, kColumnAlignment));
}

std::string totals_text(const std::vector<TableReport>& tables) {
  const GrandTotals totals = totals_of(tables);
  std::vector<std::string> parts = {counted(totals.positions, "position"), counted(totals.p_positions, "P-position")};
  if (tables.front().job.digest) parts.push_back("digest " + hex_digits(totals.digest));
  if (totals.checked > 0) parts.push_back(counted(totals.mismatches, "counterexample"));
  return fmt::format("Summary of {}: {}\n", counted(tables.size(), "table"), joined(parts, ", "));
}

std::string citation_text(const std::vector<TableReport>& tables) {
  std::string text;
  for (const Citation& citation : gather(tables)) text += sentence(citation);
  return text;
}

}  // namespace bouton
