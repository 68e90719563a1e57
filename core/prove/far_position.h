#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/rules/game.h"

namespace bouton::proof {

// A position whose numbers may pass 64 bits, and so are given in decimal.
struct FarPosition {
  std::vector<std::string> piles;
  std::vector<std::string> states;  // as "3" or "[1, 3]"
  std::optional<Position> fitted;   // if all of them fit

  static FarPosition of(const Position& position);
};

// "(2, 3, 4) p=2".
std::string describe(const RuleFile& rules, const FarPosition& position);

}  // namespace bouton::proof
