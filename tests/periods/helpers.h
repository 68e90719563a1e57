#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/solve/heaps/heap_values.h"

namespace bouton::test {

inline constexpr std::uint64_t kHeapMemory = std::uint64_t{1} << 30;

// `moves` are the statements after "heap n".
Game heap_game_of(const std::string& moves);
Game octal_game_of(const std::string& code);

std::vector<std::uint32_t> values_up_to(const Game& game, Int last, int threads = 1);

// From the evaluator's options alone.
std::vector<std::uint32_t> searched_values_up_to(const Game& game, Int last);

// Statements of a heap game, mostly linear, in many wordings. Some have errors. With `may_split` false a move leaves
// one heap, as `n = ...`.
std::string random_linear_moves(std::uint64_t seed, bool may_split);

// An environment variable, which makes a random test longer.
std::uint64_t setting_or(const char* name, std::uint64_t usual);

}  // namespace bouton::test
