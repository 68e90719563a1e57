// The results of a table's cells in memory, so that claims can read other positions: all of them, or a ring of the
// latest. A cell takes a bit in each plane, one more if some cells are no positions, and the bytes that its Grundy
// value needs. Threads may put and read at once, as long as no cell is read while it is put.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/solve/solver.h"

namespace bouton {

class KeptCells {
 public:
  enum class Set { kP, kValid };

  // The grid must outlive it.
  KeptCells(const Grid& grid, bool has_grundy);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] bool has_grundy() const { return has_grundy_; }
  // Whether some cells of the region are no positions. If not, Set::kValid is not kept.
  [[nodiscard]] bool has_holes() const { return has_holes_; }
  [[nodiscard]] std::uint64_t cell_count() const { return grid_.addressing().cell_count(); }

  // For the latest `cells`, with a byte for each Grundy value.
  [[nodiscard]] Solver::Cost cost(std::uint64_t cells) const;
  // Starts afresh. Larger Grundy values may take `spare` bytes more than the cost, and then throw ResourceError.
  void allocate(std::uint64_t cells, double spare);

  void put(const Tile& tile);
  void put(Address address, Int value);

  // Each fills a tile with the cells that lie `distance` after the cursor's. Beyond the table, it gives anything.
  void read(Set set, std::size_t plane, const Cursor& cursor, Int distance, Word* out) const;
  void read_values(std::size_t plane, const Cursor& cursor, Int distance, std::int32_t* out) const;

  // The Grundy value, or without those 0 for P and 1 for N. Nothing if the cell is no position.
  [[nodiscard]] std::optional<Int> at(Address address) const;

  // For a checkpoint: the `count` cells before `end`. The sizes depend on `count` alone, and not on the ring's.
  std::vector<std::span<std::byte>> latest(std::uint64_t count, std::uint64_t end);

 private:
  [[nodiscard]] std::uint64_t ring_for(std::uint64_t cells) const;
  [[nodiscard]] std::uint64_t place_of(std::uint64_t cell) const { return (cell - state_.origin) & (ring_ - 1); }
  [[nodiscard]] Word* words(Set set, std::size_t plane) const {
    return sets_[static_cast<std::size_t>(set)].data() + plane * (ring_ / kWordBits);
  }
  [[nodiscard]] std::uint8_t* digits(std::size_t digit, std::size_t plane) const {
    return digits_[digit].data() + plane * ring_;
  }
  [[nodiscard]] std::size_t width() const;
  void make_room_for(Int value);
  void put_bits(Word* ring, const Cursor& cursor, Bits bits) const;
  void put_values(const Tile& tile, std::size_t plane);

  const Grid& grid_;
  bool has_grundy_;
  bool has_holes_ = false;
  std::uint64_t ring_ = 0;  // cells; a power of two
  double digit_bytes_ = 0;
  double spare_ = 0;
  std::array<Pages<Word>, 2> sets_;
  std::array<Pages<std::uint8_t>, sizeof(std::int32_t)> digits_;  // the higher ones stay untouched until needed
  mutable struct {
    std::uint64_t origin = 0;  // the cell at the start of the ring; a multiple of 64
    std::uint64_t width = 1;   // the digits in use
  } state_;
};

}  // namespace bouton
