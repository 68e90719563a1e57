// Numbers as people type them. `flag` names the place in messages, and faults are InputError.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/rules/value.h"

namespace bouton {

// "1023", "1e6", "2.5e6" or "2^20-1". It is never negative.
Int parse_size(std::string_view flag, std::string_view text);
Int parse_size_within(std::string_view flag, std::string_view text, Int least, Int most);

// The same limits, for a number that was never text.
void require_size(std::string_view flag, __int128 value, Int least = 0, Int most = INT64_MAX);

// "2,3,4", "2 3 4" or "(2, 3, 4)", with any kind of bracket.
std::vector<Int> parse_sizes(std::string_view flag, std::string_view text);
// Of a position, which in a heap game may have none.
std::vector<Int> parse_piles(std::string_view text);

// The same forms, for numbers that may be negative. The list may be empty.
std::vector<Int> parse_integers(std::string_view flag, std::string_view text);

struct IntegerRange {
  Int first = 0;
  Int last = 0;
};

// "4" or "-1..6". Nothing if the text has neither form.
std::optional<IntegerRange> parse_integer_range(std::string_view flag, std::string_view text);

// "8G", "1.5GiB", "512MB" or a size in bytes. Each unit is 1024 of the one before.
std::uint64_t parse_memory(std::string_view flag, std::string_view text);

// "600" or "0.5". It is never negative.
double parse_seconds(std::string_view flag, const std::string& text);

// "k=2" as a name and a value.
std::pair<std::string, std::string> parse_setting(std::string_view flag, std::string_view text);

// The index of the word among the choices.
std::size_t parse_choice(std::string_view flag, std::string_view word, const std::vector<std::string>& choices);

// "Did you mean x?" if one of the names is near, or else a sentence that lists them.
std::string suggestion(std::string_view word, const std::vector<std::string>& names);

}  // namespace bouton
