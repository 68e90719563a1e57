// The phrases that reports share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/wording.h"
#include "verify/check/job.h"
#include "verify/check/verdict.h"

namespace bouton {

std::string rounded_count(double number);    // "2.5 billion"
std::string duration_words(double seconds);  // "0.25 s", "3 min 20 s"
std::string hex_digits(std::uint64_t number);

// Rows as lines of aligned columns. `alignment` has an 'l' or an 'r' for each column.
std::string aligned_columns(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

std::string outcome_word(const Entry& entry);  // "P" or "N"
std::string verdict_word(ClaimVerdict verdict);

std::string pile_label(const Game& game, int pile);  // from 0: "x" if it has a name, or else "a[1]"
std::string params_words(const Game& game);          // "n=3, k=1"
std::string game_words(const Game& game);            // "bounded (k=3)"
std::string bounds_words(const Bounds& bounds);      // "each at most 7, at most 9 tokens in all"
std::string heaps_words(const Bounds& bounds);       // "single heaps of at most 70"
std::string table_words(const TableSpec& spec);      // the game, the piles, the bounds and the convention
std::string claim_words(const Claim& claim);         // the condition, and the hypothesis after it

// "(0, 1, 1) is P", with the Grundy value if it is known.
std::string entry_words(const Game& game, const Entry& entry);

// "take 2 from pile 1, point at pile 3".
std::string move_words(const Game& game, const Position& from, const Position& to);

}  // namespace bouton
