// A game is a rule file with its pile count and its params filled in.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/rules/syntax.h"

namespace bouton {

// A rule file bound to a pile count and params.
struct Game {
  std::shared_ptr<const RuleFile> rules;
  int piles = 0;  // 1 in a heap game, as a move sees one heap
  std::vector<Value> params;
  bool sorted = false;
  std::uint64_t memory = std::uint64_t{1} << 32U;  // bytes that one evaluator may take
  std::uint64_t plan_memory = memory;              // of the whole job, so that the count of threads changes no plan
};

// A param's `where` fails. A sweep skips such a combination; anywhere else it is an error.
class ParamRuledOut : public InputError {
 public:
  using InputError::InputError;
};

// `settings` maps a param's name to a constant expression, as --set gives it. `memory` becomes Game::memory.
Game bind_game(std::shared_ptr<const RuleFile> rules, int piles, const std::map<std::string, std::string>& settings,
               bool sorted, std::uint64_t memory = Game().memory);

inline bool is_heap_game(const Game& game) { return game.rules->is_heap_game; }

// In a heap game the piles are any number of heaps, ascending, and none is 0.
struct Position {
  std::vector<Int> piles;
  std::vector<Value> state;

  bool operator==(const Position&) const = default;
};

// The order of counterexamples and options: by total of tokens, then by piles, then by state.
bool is_smaller(const Position& left, const Position& right);

// "(2, 3, 4) p=2".
std::string describe(const Game& game, const Position& position);

}  // namespace bouton
