#include "verify/report/phrases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/base/plain_text.h"

namespace bouton {
namespace {

std::size_t characters_in(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string max_words(const std::vector<Int>& max) {
  if (std::ranges::adjacent_find(max, std::not_equal_to()) == max.end()) {
    return fmt::format("{}at most {}", max.size() > 1 ? "each " : "", max.front());
  }
  return fmt::format("at most ({})", fmt::join(max, ", "));
}

std::vector<std::string> pile_changes(const std::vector<Int>& from, const std::vector<Int>& to) {
  std::vector<std::string> takes;
  std::vector<std::string> additions;
  for (std::size_t pile = 0; pile < from.size(); ++pile) {
    if (to[pile] < from[pile]) takes.push_back(fmt::format("take {} from pile {}", from[pile] - to[pile], pile + 1));
    if (to[pile] > from[pile]) additions.push_back(fmt::format("add {} to pile {}", to[pile] - from[pile], pile + 1));
  }
  takes.insert(takes.end(), additions.begin(), additions.end());
  return takes;
}

// "take 2 from a heap of 17, leaving 3 and 12".
std::string heap_change(const std::vector<Int>& from, const std::vector<Int>& to) {
  std::vector<Int> moved;
  std::vector<Int> left;
  std::ranges::set_difference(from, to, std::back_inserter(moved));
  std::ranges::set_difference(to, from, std::back_inserter(left));
  assert(moved.size() == 1);
  const Int heap = moved.front();
  if (left.empty()) return fmt::format("take a heap of {}", heap);
  std::string parts = std::to_string(left.back());
  if (left.size() > 1) parts = fmt::format("{} and {}", fmt::join(left.begin(), left.end() - 1, ", "), parts);
  const __int128 taken = heap - std::accumulate(left.begin(), left.end(), __int128{0});
  if (taken == 0) return fmt::format("split a heap of {} into {}", heap, parts);
  if (taken < 0) return fmt::format("turn a heap of {} into {}", heap, parts);
  return fmt::format("take {} from a heap of {}{}", taken, heap, left.size() > 1 ? ", leaving " + parts : "");
}

}  // namespace

std::string rounded_count(double number) {
  constexpr std::array kScales = {"", " thousand", " million", " billion", " trillion"};
  std::size_t scale = 0;
  for (; number >= 999.5 && scale + 1 < kScales.size(); ++scale) number /= 1000;
  return fmt::format("{:.3g}{}", number, kScales[scale]);
}

std::string duration_words(double seconds) {
  if (seconds < 59.5) return fmt::format("{:.{}f} s", seconds, seconds < 1 ? 3 : 1);
  const double whole = std::round(seconds);
  const double minutes = std::floor(whole / 60);
  if (minutes < 60) return fmt::format("{:.0f} min {:.0f} s", minutes, std::fmod(whole, 60));
  if (minutes < 48 * 60) return fmt::format("{:.0f} h {:.0f} min", std::floor(minutes / 60), std::fmod(minutes, 60));
  return fmt::format("{:.0f} days", minutes / (24 * 60));
}

std::string hex_digits(std::uint64_t number) { return fmt::format("{:016x}", number); }

std::string aligned_columns(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], characters_in(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding(widths[i] - characters_in(row[i]), ' ');
      line += "  " + (alignment[i] == 'r' ? padding + row[i] : row[i] + padding);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string outcome_word(const Entry& entry) { return entry.is_p ? "P" : "N"; }

std::string verdict_word(ClaimVerdict verdict) {
  constexpr std::array kWords = {"holds", "fails", "not checked", "unfinished"};
  return kWords.at(static_cast<std::size_t>(verdict));
}

std::string pile_label(const Game& game, int pile) {
  const std::vector<std::string>& names = game.rules->pile_names;
  return names.empty() ? fmt::format("a[{}]", pile + 1) : names[pile];
}

std::string params_words(const Game& game) {
  std::vector<std::string> settings;
  for (std::size_t i = 0; i < game.params.size(); ++i) {
    settings.push_back(game.rules->params[i].name + "=" + to_string(game.params[i]));
  }
  return joined(settings, ", ");
}

std::string game_words(const Game& game) {
  return plain_line(game.rules->name) + (game.params.empty() ? "" : " (" + params_words(game) + ")");
}

std::string bounds_words(const Bounds& bounds) {
  std::vector<std::string> parts;
  if (!bounds.max.empty()) parts.push_back(max_words(bounds.max));
  if (bounds.total) parts.push_back(fmt::format("at most {} in all", counted(*bounds.total, "token")));
  return joined(parts, ", ");
}

std::string heaps_words(const Bounds& bounds) {
  if (!bounds.total) return fmt::format("single heaps of at most {}", bounds.max.front());
  return fmt::format("any number of heaps{}, {}",
                     bounds.max.empty() ? "" : fmt::format(" of at most {}", bounds.max[0]),
                     bounds_words({{}, bounds.total}));
}

std::string table_words(const TableSpec& spec) {
  if (is_heap_game(spec.game))
    return fmt::format("{}, {}, {} play", game_words(spec.game), heaps_words(spec.bounds), play_word(spec.play));
  return fmt::format("{}, {}, {}, {} play", game_words(spec.game),
                     counted(spec.game.piles, spec.game.sorted ? "sorted pile" : "pile"), bounds_words(spec.bounds),
                     play_word(spec.play));
}

std::string claim_words(const Claim& claim) {
  return plain_line(claim.condition_text + (claim.hypothesis ? ", where " + claim.hypothesis_text : ""));
}

std::string entry_words(const Game& game, const Entry& entry) {
  return fmt::format("{} is {}{}", describe(game, entry.position), outcome_word(entry),
                     entry.grundy ? fmt::format(" with Grundy value {}", *entry.grundy) : "");
}

std::string move_words(const Game& game, const Position& from, const Position& to) {
  if (is_heap_game(game)) return heap_change(from.piles, to.piles);
  std::vector<std::string> steps = pile_changes(from.piles, to.piles);
  for (std::size_t i = 0; i < to.state.size(); ++i) {
    const State& state = game.rules->states[i];
    if (state.is_pointer) {
      steps.push_back("point at pile " + to_string(to.state[i]));
    } else if (to.state[i] != from.state[i]) {
      steps.push_back(fmt::format("set {} to {}", state.name, to_string(to.state[i])));
    }
  }
  return joined(steps, ", ");
}

}  // namespace bouton
