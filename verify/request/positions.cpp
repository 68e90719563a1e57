#include "verify/request/positions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/encoding.h"
#include "core/base/plain_text.h"
#include "core/rules/collections.h"
#include "core/rules/evaluator.h"
#include "core/rules/parser.h"

namespace bouton {
namespace {

using States = std::vector<std::optional<Value>>;

std::size_t state_index(const RuleFile& rules, const std::string& name) {
  std::vector<std::string> names(rules.states.size());
  std::ranges::transform(rules.states, names.begin(), &State::name);
  return parse_choice("--state", name, names);
}

// `text` stands for the numbers in a message.
Value state_value(const State& state, const std::vector<Int>& numbers, const std::string& text) {
  std::vector<Value> items(numbers.begin(), numbers.end());
  if (state.list.type.depth > 1) return Value(std::move(items));
  if (items.size() != 1)
    throw InputError(fmt::format("--state {}: '{}' is not one integer", state.name, plain_line(text)));
  return items.front();
}

bool has_states(const Position& position, const States& states) {
  return std::ranges::equal(position.state, states,
                            [](const Value& value, const auto& wanted) { return !wanted || value == *wanted; });
}

// A state's list can be very long, so it is walked only if its value is not given.
std::vector<Position> unsorted_matches(Game game, const std::vector<Int>& piles, const States& states) {
  game.sorted = false;
  Evaluator evaluator(game);
  Position given{piles, {}};
  for (const std::optional<Value>& value : states) {
    if (value) given.state.push_back(*value);
  }
  if (given.state.size() == states.size()) {
    return evaluator.is_position(given) ? std::vector{given} : std::vector<Position>();
  }
  std::vector<Position> positions = evaluator.positions_on(piles);
  std::erase_if(positions, [&](const Position& position) { return !has_states(position, states); });
  return positions;
}

[[noreturn]] void refuse_position(const Game& game, const std::vector<Int>& piles, const States& states) {
  std::string text = describe(game, {piles, {}});
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (states[i]) text += fmt::format(" {}={}", game.rules->states[i].name, to_string(*states[i]));
  }
  const std::vector<Position> others = unsorted_matches(game, piles, States(states.size()));
  throw InputError(fmt::format("{} is not a position of {}: a state is outside its list, or a `require` fails.{}", text,
                               plain_line(game.rules->name),
                               others.empty() ? "" : " One on these piles is " + describe(game, others.front()) + "."));
}

}  // namespace

States parse_states(const RuleFile& rules, const std::vector<std::string>& texts) {
  States states(rules.states.size());
  for (const std::string& text : texts) {
    const auto [name, value] = parse_setting("--state", decode_text(text));
    const std::size_t index = state_index(rules, name);
    if (states[index]) throw InputError(fmt::format("--state gives {} twice", name));
    states[index] = state_value(rules.states[index], parse_integers("--state " + name, value), value);
  }
  return states;
}

States named_states(const RuleFile& rules, const std::map<std::string, std::vector<Int>>& values) {
  States states(rules.states.size());
  for (const auto& [name, numbers] : values) {
    const std::size_t index = state_index(rules, name);
    states[index] = state_value(rules.states[index], numbers, fmt::format("[{}]", fmt::join(numbers, ", ")));
  }
  return states;
}

std::optional<IntegerRange> queried_pile_count(const Source& rules, const std::vector<Int>& piles) {
  if (parse_rules(rules).is_heap_game) return std::nullopt;
  if (piles.empty()) throw InputError("position: it holds no number");
  return IntegerRange{std::ssize(piles), std::ssize(piles)};
}

std::vector<Position> matching_positions(const Game& game, const std::vector<Int>& piles, const States& states) {
  if (is_heap_game(game)) {
    Position collection{piles, {}};
    tidy_heaps(collection.piles);
    return {collection};
  }
  std::vector<Position> positions = unsorted_matches(game, piles, states);
  if (positions.empty()) refuse_position(game, piles, states);
  if (game.sorted) {
    for (Position& position : positions) sort_position(game, position);
    std::sort(positions.begin(), positions.end(), is_smaller);
    positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
  }
  return positions;
}

}  // namespace bouton
