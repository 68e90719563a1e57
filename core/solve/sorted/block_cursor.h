// The tiles of a BlockWalk, with a column of sizes for each pile that varies in a slice.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/solve/sorted/block_walk.h"

namespace bouton {

class BlockCursor final : public Cursor {
 public:
  struct Block {
    std::size_t first_bit = 0;
    std::size_t size = 0;
    std::size_t first_pile = 0;  // among the large piles of all blocks
  };

  explicit BlockCursor(const BlockWalk& walk);

  void start(std::uint64_t slice) override;
  bool next() override;

  [[nodiscard]] const Extent& extent() const override { return extent_; }
  [[nodiscard]] Int coordinate(int slot, std::size_t bit) const override { return pile(pile_of(slot), bit); }
  const std::int32_t* column(int slot, Strip strip, std::int32_t* scratch) const override;
  [[nodiscard]] const std::int16_t* narrow_column(int slot, Strip strip) const override;
  [[nodiscard]] Interval range(int slot, Strip strip) const override;
  [[nodiscard]] std::uint64_t first_cell() const override { return first_cell_; }
  [[nodiscard]] std::uint64_t row_cells() const override { return extent_.width; }

  [[nodiscard]] Bits region() const override { return kAllCells; }

  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }
  [[nodiscard]] std::span<const Int> large_piles(const Block& block) const {
    return {large_piles_.data() + block.first_pile, piles_.size() - walk_.small_piles()};
  }
  [[nodiscard]] Int pile(std::size_t pile, std::size_t bit) const {
    if (pile >= varying_) return piles_[pile];
    return is_narrow_ ? narrow_.sizes[pile * capacity_ + bit] : wide_.sizes[pile * capacity_ + bit];
  }

  // The rank of a cell's piles without the slice piles. It grows along a slice, and means the same in every slice.
  [[nodiscard]] std::uint64_t progress_of(std::size_t bit) const;

 private:
  template <typename Size>
  struct Columns {
    Pages<Size> sizes;
    std::vector<std::vector<Size>> largest_block;  // its small piles
  };

  [[nodiscard]] std::size_t pile_of(int slot) const { return piles_.size() - 1 - slot; }
  // No pile that varies is larger.
  [[nodiscard]] Int top() const { return varying_ < piles_.size() ? piles_[varying_] : walk_.max(); }
  template <typename Size>
  void set_up(Columns<Size>& columns);
  template <typename Size>
  void fill(Columns<Size>& columns);
  bool next_block();

  const BlockWalk& walk_;
  std::size_t varying_;   // the piles that are not slice piles
  std::size_t capacity_;  // of a column
  bool is_narrow_;
  Columns<std::int16_t> narrow_;
  Columns<std::int32_t> wide_;
  std::vector<Int> piles_;  // of the next block's first cell
  Int tokens_ = 0;
  bool has_block_ = false;
  std::vector<Block> blocks_;
  std::vector<Int> large_piles_;
  std::uint64_t first_cell_ = 0;
  Extent extent_;
  mutable std::vector<Int> scratch_;
};

}  // namespace bouton
