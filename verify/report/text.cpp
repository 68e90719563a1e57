#include "verify/report/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/base/plain_text.h"
#include "core/base/pulse.h"
#include "core/rules/collections.h"
#include "verify/report/left_out.h"
#include "verify/report/phrases.h"

namespace bouton {
namespace {

std::string attribution(const Claim& claim) {
  return claim.source.empty() ? "" : " [" + plain_line(claim.source) + "]";
}

std::string solver_words(const JobResult& result) {
  std::vector<std::string> parts = {result.solver};
  if (!result.instruction_set.empty()) parts.push_back(result.instruction_set);
  if (result.processes > 1) parts.push_back(fmt::format("{} processes", result.processes));
  parts.push_back(counted(result.threads, "thread") + (result.processes > 1 ? " each" : ""));
  parts.push_back(duration_words(result.seconds));
  if (result.resumed) {
    parts.emplace_back("resumed from a checkpoint");
  } else if (result.seconds >= 0.01) {
    parts.push_back(rounded_count(static_cast<double>(result.tally.positions) / result.seconds) + " entries a second");
  }
  return joined(parts, ", ");
}

std::string bounds_flags(const TableSpec& spec) {
  if (is_heap_game(spec.game) && !spec.bounds.total) return fmt::format("--max {}", spec.bounds.max.front());
  if (spec.bounds.total) return fmt::format("--piles {} --total {}", spec.game.piles, *spec.bounds.total);
  return fmt::format("--piles {} --max {}", spec.game.piles, spec.bounds.max.front());
}

std::string move_paths(const Game& game, const std::vector<std::string>& paths) {
  std::string text;
  for (std::size_t i = 0; i < paths.size(); ++i)
    text += fmt::format("  {}\n{}", game.rules->moves.at(i).text, field("", "solved as: " + paths[i]));
  return text;
}

std::string reason(const TableSpec& spec, const Analysis& analysis) {
  const std::vector<SolvedOption>& options = analysis.options;
  if (options.empty() && !analysis.has_all_options) return "all its options are N";
  if (options.empty()) return fmt::format("there is no move, in {} play", play_word(spec.play));
  const auto win = std::ranges::find_if(options, [](const SolvedOption& option) { return option.entry.is_p; });
  if (win == options.end()) {
    return options.size() == 1 ? "its one option is N" : fmt::format("all {} options are N", options.size());
  }
  return fmt::format("a winning move is to {} ({})", describe(spec.game, win->entry.position),
                     move_words(spec.game, analysis.entry.position, win->played));
}

std::string other_lines(const TableSpec& spec, const Entry& entry) {
  std::string text;
  for (const OtherEntry& other : entry.others) {
    if (entry.has_more_others && &other == &entry.others.back()) text += "        and more, of which the last is:\n";
    text += fmt::format("        read: {}{}\n", entry_words(spec.game, {other.position, other.is_p, other.grundy}),
                        other.play == spec.play ? "" : fmt::format(" in {} play", play_word(other.play)));
  }
  return text;
}

std::string counterexample_lines(const TableReport& table, std::size_t index) {
  const Phase phase("listing counterexamples");
  const ClaimResult& claim = table.result.tally.claims[index];
  const auto analyses = index < table.reasons.size() ? std::span(table.reasons[index]) : std::span<const Analysis>();
  std::string text;
  for (std::size_t i = 0; i < claim.counterexamples.size(); ++i) {
    pulse();
    text += fmt::format("      {}{}\n", entry_words(table.job.game, claim.counterexamples[i]),
                        i < analyses.size() ? ": " + reason(table.job, analyses[i]) : "");
    text += other_lines(table.job, claim.counterexamples[i]);
  }
  if (analyses.size() < claim.counterexamples.size()) {
    text += "      Reasons that would take long to find are left out; `bouton query` gives them.\n";
  }
  return text;
}

// Where a position has many heaps, the move alone says what it is.
std::string option_rows(const TableSpec& spec, const Analysis& analysis, bool only_winning) {
  constexpr std::size_t kMostHeapsShown = 12;
  const bool shows_positions = !is_heap_game(spec.game) || analysis.entry.position.piles.size() <= kMostHeapsShown;
  std::vector<std::vector<std::string>> rows;
  for (const auto& [entry, played] : analysis.options) {
    pulse();
    if (only_winning && !entry.is_p) continue;
    rows.push_back({shows_positions ? describe(spec.game, entry.position) : "", outcome_word(entry),
                    entry.grundy ? fmt::format("G={}", *entry.grundy) : "",
                    move_words(spec.game, analysis.entry.position, played)});
  }
  const std::string heading = counted(rows.size(), only_winning ? "winning move" : "option") +
                              (analysis.has_all_wins ? "" : ", and there may be more");
  return heading + (rows.empty() ? "\n" : ":\n") + aligned_columns(rows, "llll");
}

std::string pile_counts(const RuleFile& rules) {
  if (rules.is_heap_game) return "any number of heaps";
  if (!rules.max_piles) return fmt::format("{} or more", rules.min_piles);
  if (rules.max_piles == rules.min_piles) return std::to_string(rules.min_piles);
  return fmt::format("{} to {}", rules.min_piles, *rules.max_piles);
}

template <class Named>
std::string names_field(std::string_view title, const std::vector<Named>& declarations) {
  std::vector<std::string> names(declarations.size());
  std::ranges::transform(declarations, names.begin(), &Named::name);
  return names.empty() ? "" : field(title, joined(names, ", "));
}

}  // namespace

std::string field(std::string_view name, std::string_view value) { return fmt::format("  {:<10} {}\n", name, value); }

std::vector<std::string> note_lines(const TableReport& table) {
  std::vector<std::string> lines;
  for (const std::string& note : table.result.notes) lines.push_back(field("note", note));
  if (table.symmetry == Symmetry::kAssumed) {
    lines.push_back(
        field("symmetry", table.job.game.sorted
                              ? "tested on small positions, and assumed beyond them"
                              : "tested on small positions, and assumed beyond them; only --sorted relies on it"));
  }
  if (!table.skipped_claims.empty()) lines.push_back(field("not run", left_out_words(table)));
  if (table.result.partial)
    lines.push_back(field("partial", "--fail-fast stopped this table, so its counts are partial"));
  return lines;
}

std::string claim_line(const Claim& claim) {
  return fmt::format("  claim {}{}: {}\n", claim.name, attribution(claim), claim_words(claim));
}

std::string verdict_text(const TableReport& table, std::size_t index, const Colours& colours) {
  const Claim& claim = table.job.claims[index];
  const ClaimResult& result = table.result.tally.claims[index];
  const ClaimVerdict verdict = verdict_of(result, table.result);
  const std::string word = verdict_word(verdict);
  const bool skips_collections = table.job.bounds.total && is_about_one_heap(*table.job.game.rules, claim);
  const std::string checked = counted(result.checked, "position") + (skips_collections ? " of at most one heap" : "") +
                              (claim.hypothesis ? " that met the hypothesis" : "");
  if (verdict == ClaimVerdict::kHolds) return fmt::format("{}: checked on {}\n", colours.good(word), checked);
  if (verdict == ClaimVerdict::kNotChecked)
    return fmt::format("{}: no position met the hypothesis\n", colours.doubtful(word));
  if (verdict == ClaimVerdict::kUnfinished)
    return fmt::format("{}: stopped after {}\n", colours.doubtful(word), checked);
  const std::string_view lead_in = table.result.partial ? "; the smallest found so far:" : "; the smallest:";
  return fmt::format("{}: {} among {}{}\n{}", colours.bad(word), counted(result.mismatches, "counterexample"), checked,
                     result.counterexamples.empty() ? "" : lead_in, counterexample_lines(table, index));
}

std::string table_text(const TableReport& table, const Colours& colours, bool with_move_paths) {
  const Job& job = table.job;
  const Tally& tally = table.result.tally;
  std::string text = colours.bold(table_words(job)) + '\n';
  if (table.has_default_bounds) text += field("bounds", "none were given, so these are " + bounds_flags(job));
  text += field("positions",
                fmt::format("{}, with {}", with_commas(tally.positions), counted(tally.p_positions, "P-position")));
  if (job.digest) text += field("digest", hex_digits(tally.digest));
  text += field("solver", solver_words(table.result));
  if (with_move_paths) text += move_paths(job.game, table.result.paths);
  text += joined(note_lines(table), "");
  for (std::size_t i = 0; i < job.claims.size(); ++i) {
    text += claim_line(job.claims[i]) + "    " + verdict_text(table, i, colours);
  }
  return text;
}

std::string explanation_text(const Job& job, const Explanation& explanation, const Colours& colours) {
  const JobEstimate& estimate = explanation.estimate;
  std::string text = colours.bold(table_words(job)) + '\n' + field("solver", explanation.solver);
  text +=
      field("entries",
            fmt::format("up to {}{}", rounded_count(estimate.entries),
                        explanation.region > 0 ? ", in a region of up to " + rounded_count(explanation.region) : ""));
  text += field("memory", "about " + size_words(estimate.memory));
  text += field("time", fmt::format("roughly {} on one thread", duration_words(estimate.seconds)));
  text += move_paths(job.game, explanation.paths);
  for (std::size_t i = 0; i < explanation.claim_paths.size(); ++i) {
    text += fmt::format("  claim {}: {}\n{}", job.claims[i].name, claim_words(job.claims[i]),
                        field("", "checked as: " + explanation.claim_paths[i]));
  }
  for (const std::string& note : explanation.notes) text += field("note", note);
  return text;
}

std::string query_text(const TableSpec& spec, const Analysis& analysis, const Colours& colours) {
  const std::string heading = fmt::format("{}, {} play: {}", game_words(spec.game), play_word(spec.play),
                                          entry_words(spec.game, analysis.entry));
  std::string text =
      fmt::format("{}. The player to move {}.\n", colours.bold(heading), analysis.entry.is_p ? "loses" : "wins");
  for (const std::string& note : analysis.notes) text += note + '\n';
  if (!analysis.has_all_options)
    return text + option_rows(spec, analysis, true) + "The options are too many, or take too long, to list.\n";
  if (analysis.options.empty()) return text + "There is no move.\n";
  return text + option_rows(spec, analysis, true) + option_rows(spec, analysis, false);
}

std::string listing_text(const RuleFile& rules, const Colours& colours) {
  std::string text = fmt::format("{}: {}\n", colours.bold(rules.name), rules.about);
  text += field("piles", pile_counts(rules) + (rules.symmetric ? ", symmetric" : ""));
  text += names_field("params", rules.params) + names_field("state", rules.states);
  for (const Claim& claim : rules.claims) {
    text += field("claim", fmt::format("{}, {} play{}", claim.name, play_word(claim.play), attribution(claim)));
  }
  return text;
}

}  // namespace bouton
