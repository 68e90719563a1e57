// The lines through the cells of one block, and their flags.
//
// Along a large pile, the cells of a block lie on consecutive lines. Along the small piles they lie on a short run of
// lines, which is the same for each of them. While a block is solved no other thread touches these lines, but one may
// touch their neighbours in the first and the last word. Only there are atomic operations needed.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

#include "core/solve/layers.h"
#include "core/solve/sorted/block_cursor.h"

namespace bouton {

inline Word load_shared(Word& word) { return std::atomic_ref(word).load(std::memory_order_relaxed); }
inline void or_shared(Word& word, Word bits) { std::atomic_ref(word).fetch_or(bits, std::memory_order_relaxed); }

inline Word bits_from(Bits bits, std::size_t bit) {
  return (bits.words == nullptr ? 0 : load_bits(bits.words, bit)) ^ (bits.inverted ? kAllOnes : 0);
}

struct BlockCell {
  std::size_t bit = 0;  // in the tile
  std::size_t in_block = 0;
};

// Flags of one period have an array for each residue of a pile's size.
inline std::size_t array_for(std::size_t first_array, Int period, Int size) {
  return first_array + (period == 1 ? 0 : size % period);
}

// The flags of consecutive lines.
struct FlagRun {
  Word* words = nullptr;
  std::size_t shift = 0;

  // For 64 cells, from 64 times `word` on.
  [[nodiscard]] Word at(std::size_t word) const {
    const std::array pair{load_shared(words[word]), load_shared(words[word + 1])};
    return load_bits(pair.data(), shift % kWordBits);
  }
};

class BlockLines {
 public:
  // `small_lines` has, for each cell of the largest block and each small pile, the rank of the other small piles.
  BlockLines(const BlockWalk& walk, const BlockCursor& cursor, const std::vector<std::uint32_t>& small_lines);

  void start(const BlockCursor::Block& block);

  [[nodiscard]] Int size_of(std::size_t pile, BlockCell cell) const {
    return pile < small_ ? walk_.small_pile(pile)[cell.in_block] : large_[pile - small_];
  }
  [[nodiscard]] std::uint64_t line_of(std::size_t pile, BlockCell cell) const {
    return pile < small_ ? small_base_ + small_line(pile, cell) : large_bases_[pile - small_] + cell.in_block;
  }
  // Whether the largest small pile equals a large one. The two then share a line.
  [[nodiscard]] bool is_tied(BlockCell cell) const { return cell.in_block >= first_tied_; }

  // The rest is for arrays with a bit for each line. The flags along small piles are worked on in a copy.
  void load_flags(Layers::Layer& arrays);
  void store_flags();

  // Along a large pile, as they were before the block.
  [[nodiscard]] FlagRun flags_along(std::size_t array, std::size_t pile) const {
    const std::uint64_t line = large_bases_[pile - small_];
    return {arrays_[array] + line / kWordBits, line % kWordBits};
  }

  // Along a small pile.
  [[nodiscard]] bool has_flag(std::size_t array, std::size_t pile, BlockCell cell) const {
    return test_bit(copy_.data() + array * copied_words_, small_base_ % kWordBits + small_line(pile, cell));
  }

  // On every line through the cell, in the array for the residue of the pile that the line leaves out. The lines along
  // large piles meet no other cell of the block, so they get their flags together, in `store_flags`.
  void set_flags(std::size_t first_array, Int period, BlockCell cell);

  // For one array, of period 1. Goes through these of 64 cells, from `first` in the block on, and sets the flags of
  // each that has none along a small pile. Returns those cells.
  Word take_unflagged(std::size_t first, Word cells);

 private:
  // The cells of the block that have set flags in the arrays from one on.
  struct Setters {
    Int period = 0;  // 0 if there are none
    std::vector<Word> cells;
  };

  Setters& setters_of(std::size_t first_array, Int period);
  void flag_large_lines(std::size_t first_array, Setters& setters);
  [[nodiscard]] std::size_t small_line(std::size_t pile, BlockCell cell) const {
    return small_lines_[cell.in_block * small_ + pile];
  }

  const BlockWalk& walk_;
  const MultisetRanks& ranks_;
  const BlockCursor& cursor_;
  const std::vector<std::uint32_t>& small_lines_;
  std::size_t small_;
  std::size_t block_size_ = 0;
  std::size_t first_tied_ = 0;
  std::span<const Int> large_;
  std::vector<std::uint64_t> large_bases_;
  std::uint64_t small_base_ = 0;
  std::vector<Word*> arrays_;
  std::size_t copied_words_ = 0;
  std::vector<Word> copy_;
  std::vector<Setters> setters_;  // by first array
  bool has_changed_ = false;
};

std::vector<std::uint32_t> rank_small_lines(const BlockWalk& walk);

}  // namespace bouton
