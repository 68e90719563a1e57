#include "verify/report/sweep_lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/plain_text.h"
#include "core/space/collections.h"
#include "verify/report/phrases.h"
#include "verify/report/summary.h"
#include "verify/report/text.h"

namespace bouton {

SweepLines::SweepLines(const std::vector<PlannedJob>& jobs, const Colours& colours) : colours_(colours) {
  const Job& first = jobs.front().job;
  const std::vector<std::string> titles = column_titles(first);
  for (const std::string& title : titles) widths_.push_back(title.size());
  heading_ = colours.bold(fmt::format("{}, {}{}", plain_line(first.game.rules->name), counted(jobs.size(), "table"),
                                      first.game.sorted ? " of sorted piles" : "")) +
             '\n';
  std::set<std::string> claims;
  for (const PlannedJob& planned : jobs) {
    const Job& job = planned.job;
    // States may add to the positions, and then a line is a little out of step.
    TableReport largest{planned, {}};
    largest.job.claims.clear();
    largest.result.tally.positions = largest.result.tally.p_positions = static_cast<std::uint64_t>(
        std::min(is_heap_game(job.game) ? count_collections(job.bounds)
                                        : count_piles(job.bounds, job.game.piles, job.game.sorted),
                 1e18));
    const std::vector<std::string> cells = table_cells(largest);
    for (std::size_t i = 0; i < cells.size(); ++i) widths_[i] = std::max(widths_[i], cells[i].size());
    for (const Claim& claim : job.claims) {
      if (std::string text = claim_line(claim); claims.insert(text).second) heading_ += text;
    }
  }
  widths_.back() = 1;  // the last column needs no padding, and may say that a table was resumed
  heading_ += line(titles);
}

std::string SweepLines::line(const std::vector<std::string>& cells) const {
  std::string text;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (widths_[i] == 0) continue;
    const std::string padding(widths_[i] - std::min(widths_[i], cells[i].size()), ' ');
    text += "  " + (kColumnAlignment[i] == 'r' ? padding + cells[i] : cells[i] + padding);
  }
  return text.substr(0, text.find_last_not_of(' ') + 1) + '\n';
}

std::string SweepLines::text_for(const TableReport& table) {
  std::vector<std::string> cells = table_cells(table);
  if (table.result.resumed) cells.back() += " (resumed from a checkpoint)";
  std::string text = std::exchange(heading_, "") + line(cells);
  for (std::size_t i = 0; i < table.job.claims.size(); ++i) {
    if (table.result.tally.claims[i].mismatches == 0) continue;
    text += fmt::format("    claim {} {}", table.job.claims[i].name, verdict_text(table, i, colours_));
  }
  for (const std::string& note : note_lines(table)) text += notes_.insert(note).second ? note : "";
  return text;
}

}  // namespace bouton
