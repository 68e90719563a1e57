#include "verify/report/period_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/plain_text.h"
#include "verify/report/phrases.h"

namespace bouton {
namespace {

using PeriodStatus = PeriodResult::Status;

constexpr std::string_view kRestsOnNimSums = "The values rest on the Sprague-Grundy theorem.";

std::string painted_status(std::string_view text, PeriodStatus status, const Colours& colours) {
  return status == PeriodStatus::kProved ? colours.good(text) : colours.doubtful(text);
}

std::string law_words(const PeriodSearch& search, const PeriodResult& result) {
  const std::string gain = result.saltus == 0 ? "" : fmt::format(" + {}", result.saltus);
  return search.outcomes ? fmt::format("P(n + {}) iff P(n)", result.period)
                         : fmt::format("G(n + {}) = G(n){}", result.period, gain);
}

std::string largest_words(const PeriodResult& result) {
  return result.largest ? fmt::format("G({}) = {}", result.largest->n, result.largest->value) : "";
}

}  // namespace

std::string period_text(const Game& game, const PeriodSearch& search, const PeriodResult& result,
                        const Colours& colours) {
  std::string text = colours.bold(fmt::format("{}, {} in {} play", game_words(game),
                                              search.outcomes ? "outcomes" : "Grundy values", play_word(search.play)));
  text += "\n  " + painted_status(status_word(result.status), result.status, colours) + ": ";
  if (result.status == PeriodStatus::kNone) {
    text += fmt::format("no period up to {}\n", with_commas(result.computed_to));
  } else {
    text += fmt::format("period {} from {}{}\n", with_commas(result.period), with_commas(result.preperiod),
                        result.saltus == 0 ? "" : ", with saltus " + with_commas(result.saltus));
  }
  if (result.status == PeriodStatus::kProved)
    text += fmt::format("  {} for all n >= {}, by {}\n", law_words(search, result), result.preperiod, result.theorem);
  if (result.status == PeriodStatus::kObserved) {
    text += fmt::format("  {} for {} <= n <= {}. It is not proved, because {}\n", law_words(search, result),
                        result.preperiod, result.computed_to - result.period, result.reason);
  }
  text += fmt::format("  computed to {} in {}{}\n", with_commas(result.computed_to), duration_words(result.seconds),
                      result.largest ? "; the largest value is " + largest_words(result) : "");
  if (!result.stopped_by.empty()) text += fmt::format("  It went no further: {}\n", plain_line(result.stopped_by));
  return result.uses_nim_sums ? fmt::format("{}  {}\n", text, kRestsOnNimSums) : text;
}

PeriodLines::PeriodLines(const std::vector<PlannedPeriod>& plans, const Colours& colours) : colours_(colours) {
  const PlannedPeriod& first = plans.front();
  std::vector<std::string> titles;
  for (std::size_t i = 0; i < first.game.params.size(); ++i) {
    if (std::ranges::all_of(plans,
                            [&](const PlannedPeriod& plan) { return plan.game.params[i] == first.game.params[i]; }))
      continue;
    varying_params_.push_back(i);
    titles.push_back(first.game.rules->params[i].name);
  }
  has_both_plays_ = plans.back().search.play != first.search.play;
  if (has_both_plays_) titles.emplace_back("play");
  for (const std::string& title : titles) widths_.push_back(title.size());
  for (const PlannedPeriod& plan : plans) {
    const std::vector<std::string> cells = setting_cells(plan);
    for (std::size_t i = 0; i < cells.size(); ++i) widths_[i] = std::max(widths_[i], cells[i].size());
  }
  titles.insert(titles.end(),
                {"status", "period", "preperiod", "saltus", "computed to", first.search.outcomes ? "" : "largest"});
  widths_.insert(widths_.end(), {8, 10, 10, 6, 11, 0});
  heading_ = colours.bold(fmt::format("{}, periods of the {}{}", plain_line(first.game.rules->name),
                                      first.search.outcomes ? "outcomes" : "Grundy values",
                                      has_both_plays_ ? "" : " in " + play_word(first.search.play) + " play")) +
             '\n' + line(titles);
}

std::vector<std::string> PeriodLines::setting_cells(const PlannedPeriod& plan) const {
  std::vector<std::string> cells;
  for (const std::size_t param : varying_params_) cells.push_back(to_string(plan.game.params[param]));
  if (has_both_plays_) cells.push_back(play_word(plan.search.play));
  return cells;
}

std::string PeriodLines::line(const std::vector<std::string>& cells) const {
  std::string text;
  for (std::size_t i = 0; i < cells.size(); ++i)
    text += fmt::format("  {:>{}}", cells[i], std::max<std::size_t>(widths_[i], 1));
  return text.substr(0, text.find_last_not_of(' ') + 1) + '\n';
}

std::string PeriodLines::line_for(const PlannedPeriod& plan, const PeriodResult& result) {
  const auto note = [&](const std::string& sentence) {
    if (std::ranges::count(notes_, sentence) == 0) notes_.push_back(sentence);
  };
  // The numbers after the comma differ from game to game.
  if (result.status == PeriodStatus::kProved)
    note("Proved by " + result.theorem.substr(0, result.theorem.rfind(", ")) + ".");
  if (result.status == PeriodStatus::kObserved)
    note("Only observed, because " + (result.needed > 0 ? "a proof needs a larger --max" : result.reason) + ".");
  if (!result.stopped_by.empty()) note("A search went no further: " + plain_line(result.stopped_by));
  if (result.uses_nim_sums) note(std::string(kRestsOnNimSums));

  std::vector<std::string> cells = setting_cells(plan);
  cells.push_back(painted_status(fmt::format("{:>8}", status_word(result.status)), result.status, colours_));
  for (const Int number : {result.period, result.preperiod, result.saltus})
    cells.push_back(result.status == PeriodStatus::kNone ? "-" : with_commas(number));
  cells.insert(cells.end(), {with_commas(result.computed_to), largest_words(result)});
  return std::exchange(heading_, "") + line(cells);
}

std::string PeriodLines::closing_text() const { return notes_.empty() ? "" : '\n' + joined(notes_, "\n") + '\n'; }

}  // namespace bouton
