#include "verify/report/export_sweep.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/plain_text.h"
#include "verify/report/phrases.h"

namespace bouton {

ExportSweep::ExportSweep(const std::vector<PlannedJob>& tables)
    : widest_(tables.back().job), varies_piles_(tables.front().job.game.piles != widest_.game.piles) {
  for (std::size_t i = 0; i < widest_.game.params.size(); ++i) {
    const auto differs = [&](const PlannedJob& table) { return table.job.game.params[i] != widest_.game.params[i]; };
    if (std::ranges::any_of(tables, differs)) params_.push_back(i);
  }
}

std::vector<std::string> ExportSweep::names() const {
  std::vector<std::string> names;
  if (varies_piles_) names.emplace_back("m");
  for (const std::size_t param : params_) names.push_back(widest_.game.rules->params[param].name);
  return names;
}

std::vector<std::string> ExportSweep::cells(const Game& game) const {
  std::vector<std::string> cells;
  if (varies_piles_) cells.push_back(std::to_string(game.piles));
  for (const std::size_t param : params_) cells.push_back(to_string(game.params[param]));
  return cells;
}

// A param's name is an identifier, and a value's text is JSON as it stands.
std::string ExportSweep::json_fields(const Game& game) const {
  std::vector<std::string> fields;
  for (const std::size_t param : params_) {
    fields.push_back(fmt::format(R"("{}":{})", game.rules->params[param].name, to_string(game.params[param])));
  }
  return (varies_piles_ ? fmt::format(R"("m":{},)", game.piles) : "") +
         (fields.empty() ? "" : R"("params":{)" + joined(fields, ",") + "},");
}

std::string ExportSweep::words() const {
  if (!is_sweep()) return table_words(widest_);
  const Game& game = widest_.game;
  std::vector<std::string> parts = {plain_line(game.rules->name)};
  for (std::size_t i = 0; i < game.params.size(); ++i) {
    if (std::ranges::count(params_, i) == 0)
      parts.push_back(game.rules->params[i].name + "=" + to_string(game.params[i]));
  }
  if (game.sorted) parts.emplace_back("sorted");
  parts.insert(parts.end(),
               {"by " + joined(names(), " and "), bounds_words(widest_.bounds), play_word(widest_.play) + " play"});
  return joined(parts, ", ");
}

std::string bfile_gap_warning(Int index, Int next_index) {
  return fmt::format("bouton: warning: the OEIS wants consecutive indices in a b-file, but {} follows {}\n", next_index,
                     index);
}

std::string pile_column(const Game& game, int pile) {
  return game.rules->pile_names.empty() ? fmt::format("a{}", pile + 1) : game.rules->pile_names[pile];
}

}  // namespace bouton
