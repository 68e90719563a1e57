// A table as arrays with an axis for each pile, then for each state. The axes lie in memory as the solver had them, so
// that the rows of a tile are runs of the arrays.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/pages.h"
#include "verify/explore/position_rows.h"

namespace bouton {

inline constexpr std::int32_t kNoGrundy = -1;

struct PositionBox {
  std::vector<std::size_t> shape;
  std::vector<std::size_t> order;  // the axes, outermost first
  std::vector<std::size_t> strides;
  std::size_t cells = 0;
  Pages<std::uint8_t> is_p;
  Pages<std::uint8_t> is_position;  // no array if every cell is one
  Pages<std::int32_t> grundy;       // no array without Grundy values; kNoGrundy where there is no position

  [[nodiscard]] std::size_t cell_of(std::span<const Int> row) const;
  // As in PositionRows. Nothing if the cell is no position.
  [[nodiscard]] std::optional<Int> value_at(std::size_t cell) const;
  // In order.
  [[nodiscard]] PositionRows rows(bool with_n_positions, std::uint64_t memory) const;
};

// The cells of the box for each combination of states, and the bytes of one.
double pile_cells(const TableSpec& spec);
double bytes_for_cell(const TableSpec& spec);

// Throws ResourceError if so many cells do not fit.
void require_room_for_box(const TableSpec& spec, double cells, std::uint64_t memory);

class BoxCollector final : public Collector {
 public:
  BoxCollector(const TableSpec& spec, std::uint64_t memory);

  void start_tiles(const Layout& layout) override;
  void take_tile(const Tile& tile, std::size_t plane, Bits counted) override;
  void start_entries() override;
  void take_entry(const Entry& entry) override;

  // `states` gets the values that some position has, and the box has only those.
  PositionBox finish(StateLists& states);

 private:
  // Axes of the layout that the box has as one run: each of its cells is `step` further on in the box.
  struct Run {
    std::uint64_t cells = 1;
    Int step = 0;
  };

  void allocate(std::vector<std::size_t> order);
  void find_runs(const Layout& layout);
  void copy_cells(const Tile& tile, std::size_t plane, Word counted, std::size_t bit, Int first_cell);
  void allocate_in_order();
  void fill_cell(std::size_t cell, Int value);
  void fill_from_entries();
  void drop_unused_values(std::size_t state);

  const TableSpec& spec_;
  const std::uint64_t memory_;
  PositionBox box_;
  StateLists states_;
  std::vector<Run> runs_;  // innermost first
  std::vector<Int> plane_starts_;
  std::optional<RowCollector> entries_;  // for a game with states, whose values are not known until all have come
};

}  // namespace bouton
