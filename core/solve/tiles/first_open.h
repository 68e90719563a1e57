// The row sweep. When a move takes any number from the innermost pile, a row has at most one P-position: its first
// cell that no other move has marked. That cell then marks the rays that run from it to later rows.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/solve/tiles/circuit.h"

namespace bouton {

class FirstOpenSweep {
 public:
  FirstOpenSweep(const FirstOpen& rays, const Extent& full);

  // Finds the P-positions among the `allowed` cells that neither of `marked` holds. Either of those may be null.
  void run(const Extent& extent, Bits allowed, std::array<const Word*, 2> marked);

  [[nodiscard]] Bits found() const {
    return count_ == 0 ? kNoCells : Bits{found_.data(), false, {occupied_.data(), count_}, packed_.data()};
  }

 private:
  struct Diagonal {
    Int slope = 0;
    std::size_t origin = 0;  // the bit for lane 0 of row 0
    std::vector<Word> lines;
  };

  template <bool kIsMasked, bool kHasDiagonals>
  void sweep(const Extent& extent, Bits allowed, const Word* first, const Word* second);

  Word column_mask_;
  Pages<Word> found_;
  Pages<Word> zeros_;
  std::vector<std::uint32_t> occupied_;
  std::vector<Word> packed_;
  std::size_t count_ = 0;
  std::vector<Word> columns_;
  std::vector<Diagonal> diagonals_;
};

}  // namespace bouton
