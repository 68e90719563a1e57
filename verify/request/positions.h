// Positions as a command gives them: piles, and --state flags.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/rules/game.h"
#include "verify/request/numbers.h"

namespace bouton {

// A value for each state that the NAME=VALUE texts give, in the order declared.
std::vector<std::optional<Value>> parse_states(const RuleFile& rules, const std::vector<std::string>& texts);
// The same from numbers. An integer is a list of one.
std::vector<std::optional<Value>> named_states(const RuleFile& rules,
                                               const std::map<std::string, std::vector<Int>>& values);

// The pile count of a query about these piles. A heap game has none.
std::optional<IntegerRange> queried_pile_count(const Source& rules, const std::vector<Int>& piles);

// The positions with these piles and states, smallest first; a state that is not given takes each of its values.
// A pointer counts the piles as they are given, also in a sorted game. Throws InputError if there is no such position.
std::vector<Position> matching_positions(const Game& game, const std::vector<Int>& piles,
                                         const std::vector<std::optional<Value>>& states);

}  // namespace bouton
