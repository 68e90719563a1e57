// Guesses the automaton of the P-positions, or of the Grundy values, from a solved table. Two prefixes are taken to be
// one state if all short suffixes give the same entries after both. A guess proves nothing until it is tested.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/prove/induction.h"

namespace bouton::proof {

// The entries whose coordinates are all below `side`.
class Sample {
 public:
  Sample(const Board& board, Int side, bool has_values);

  // Without values, give only the P-positions.
  void add(const Position& position, Int value);

  // Compares suffixes of up to `depth` digits. Nothing comes of it if the table is too small, or contradicts the
  // result.
  [[nodiscard]] std::optional<Set> guess(Digits digits, std::size_t depth) const;

 private:
  class Learner;

  const Board& board_;
  Int side_;
  bool has_values_;
  std::vector<std::vector<std::uint8_t>> entries_;  // for each plane
};

}  // namespace bouton::proof
