// Finds the values of other positions for one thread: by the tile for the terms of OtherReads, and one by one for the
// scalar evaluator. The second way goes by the position's address, and uses none of those terms.
#pragma once

#include <optional>
#include <vector>

#include "core/terms/formula.h"
#include "verify/check/other_reads.h"

namespace bouton {

class OtherReader {
 public:
  OtherReader(const OtherReads& reads, const Job& job, Grid& grid, const Framing& framing, ScalarMachine& machine);

  // The tile must stay as it is while values are asked for.
  void look_at(const Tile& tile) { tile_ = &tile; }
  [[nodiscard]] OtherResults slots() const { return slots_; }
  // Fills the slots of one of a plane's reads. A gather needs those of the reads before it, and does only `cells`.
  void fill(std::size_t plane, std::size_t index, Bits cells, BitAlgebra& algebra);

  // Nothing unless the tile in hand or the kept cells have the position.
  [[nodiscard]] std::optional<Int> find(const Position& position, Play play) const;
  [[nodiscard]] Int value(const Position& position, Question question) const;

 private:
  struct Gather {
    std::vector<Formula> formulas;  // the cell, or else the piles and then the states that are numbers
    Position position;
  };

  void shift(const OtherRead& read, BitAlgebra& algebra);
  void gather(const OtherRead& read, Gather& own, std::size_t plane, Bits cells, BitAlgebra& algebra);
  std::optional<Int> gather_one(const OtherRead& read, Gather& own, std::size_t plane, std::size_t bit);
  [[nodiscard]] std::optional<Int> at(Address address, Play play) const;
  std::int32_t* values_of(std::size_t slot);

  const OtherReads& reads_;
  const Job& job_;
  const Grid& grid_;
  ScalarMachine& machine_;
  std::size_t tile_bits_;
  const Tile* tile_ = nullptr;
  std::vector<Results> slots_;
  std::vector<Pages<std::int32_t>> values_;   // for each slot, once it is needed
  std::vector<std::vector<Gather>> gathers_;  // for each read of each plane
};

}  // namespace bouton
