#include "verify/batch/slice_flags.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/encoding.h"
#include "core/base/plain_text.h"
#include "core/rules/parser.h"
#include "verify/report/phrases.h"
#include "verify/request/numbers.h"
#include "verify/request/positions.h"

namespace bouton {
namespace {

// A pile by its number, as a[2], or by its name. The result counts from 0.
int parse_pile(std::string_view flag, const std::string& text, const Game& game) {
  std::vector<std::string> names;
  for (int pile = 0; pile < game.piles; ++pile) {
    if (text == std::to_string(pile + 1) || text == fmt::format("a[{}]", pile + 1)) return pile;
    names.push_back(pile_label(game, pile));
  }
  if (const auto named = std::ranges::find(names, text); named != names.end()) {
    return static_cast<int>(named - names.begin());
  }
  throw InputError(
      fmt::format("{}: '{}' is not one of the piles, which are {}", flag, plain_line(text), joined(names, ", ")));
}

std::vector<int> parse_axes(const std::optional<std::string>& text, const Game& game) {
  if (!text) return game.piles == 1 ? std::vector{0} : std::vector{0, 1};
  const std::size_t comma = text->find(',');
  if (comma != std::string::npos) {
    std::vector axes = {parse_pile("--axes", text->substr(0, comma), game),
                        parse_pile("--axes", text->substr(comma + 1), game)};
    if (axes[0] != axes[1]) return axes;
  }
  throw InputError(fmt::format("--axes: '{}' is not two different piles, such as 1,3", plain_line(*text)));
}

std::vector<std::optional<Int>> parse_fixed_piles(const std::vector<std::string>& texts, const Game& game,
                                                  const std::vector<int>& axes) {
  std::vector<std::optional<Int>> fixed(game.piles);
  const auto is_axis = [&](int pile) { return std::ranges::count(axes, pile) > 0; };
  for (const std::string& text : texts) {
    const auto [name, size] = parse_setting("--at", text);
    const int pile = parse_pile("--at", name, game);
    if (is_axis(pile) || fixed[pile])
      throw InputError(fmt::format("--at: pile {} is an axis, or is fixed already", name));
    fixed[pile] = parse_size("--at", size);
  }
  for (int pile = 0; pile < game.piles; ++pile) {
    if (!is_axis(pile) && !fixed[pile]) fixed[pile] = 0;
  }
  return fixed;
}

std::vector<Value> parse_whole_state(const std::vector<std::string>& texts, const RuleFile& rules) {
  std::vector<Value> values;
  for (const std::optional<Value>& value : parse_states(rules, texts)) {
    if (!value)
      throw InputError(fmt::format("a slice has one state: give --state {}=VALUE", rules.states[values.size()].name));
    values.push_back(*value);
  }
  return values;
}

}  // namespace

std::vector<Flag> SliceFlags::flags() {
  return {{"axes", "I,J", "The piles of a slice's two axes, the first one across (default 1,2)", &axes_},
          {"at", "PILE=SIZE", "The size of another pile (default 0). Repeatable", &fixed_},
          {"state", "NAME=VALUE", "The value of a state in a slice. Repeatable", &states_}};
}

SlicePlace SliceFlags::place(const TableSpec& spec) const {
  if (is_heap_game(spec.game)) {
    if (!any_is_given()) return place_among_heaps(spec.bounds);
    throw InputError(
        "a heap game takes no --axes, --at or --state: its slice is single heaps, or with --total pairs of heaps");
  }
  const std::vector<int> axes = parse_axes(axes_, spec.game);
  return {axes, parse_fixed_piles(fixed_, spec.game, axes), parse_whole_state(states_, *spec.game.rules)};
}

std::optional<Expr> where_condition(const Request& request, const Game& game) {
  if (!request.where) return std::nullopt;
  return parse_condition(*game.rules, {"--where", decode_text(*request.where)});
}

}  // namespace bouton
