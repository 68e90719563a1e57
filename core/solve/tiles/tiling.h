// Cuts a box into tiles. From the outside in, its axes are:
//
//   slice axes | other outer axes | at most one row axis | lane axes
//
// A row is the innermost axis, or several when piles are small. A tile has a row for each value of the next axis,
// if it then still fits the cache.
#pragma once

#include <cstdint>
#include <vector>

#include "core/plan/no_fast_path.h"
#include "core/solve/solver.h"
#include "core/solve/tiles/tile_region.h"

namespace bouton {

// A slice has no more tiles than this, counting those beyond the limits, so that its progress fits 64 bits.
inline constexpr std::uint64_t kMaxTilesInSlice = std::uint64_t{1} << 31;

class Tiling final : public Walk {
 public:
  // Throws TooManyCells for a pile that is too long for one tile.
  Tiling(const Layout& layout, Cut cut);

  [[nodiscard]] const Framing& framing() const override { return framing_; }
  [[nodiscard]] std::uint64_t slice_count() const override { return product(0, slice_axes_); }
  [[nodiscard]] double fraction_before(std::uint64_t slice) const override;
  [[nodiscard]] std::unique_ptr<Cursor> make_cursor() const override;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] Int size(std::size_t axis) const { return layout_.axes[axis].size; }
  [[nodiscard]] std::size_t axis_count() const { return layout_.axes.size(); }
  [[nodiscard]] std::size_t slice_axes() const { return slice_axes_; }
  [[nodiscard]] std::size_t outer_axes() const { return outer_axes_; }
  [[nodiscard]] std::size_t first_lane_axis() const { return first_lane_axis_; }
  [[nodiscard]] bool has_one_lane_axis() const { return first_lane_axis_ + 1 == axis_count(); }
  [[nodiscard]] std::size_t tile_words() const { return framing_.full.rows * framing_.full.stride; }
  [[nodiscard]] std::uint64_t tile_count() const { return product(0, outer_axes_); }
  [[nodiscard]] std::uint64_t product(std::size_t first_axis, std::size_t end_axis) const;

  // A step along an axis, in tiles if it is outer and in bits if not.
  [[nodiscard]] Int stride(std::size_t axis) const { return strides_[axis]; }
  // The same in bits of a table that has all planes of one tile after another.
  [[nodiscard]] Int table_stride(std::size_t axis) const {
    return stride(axis) * static_cast<Int>(axis < outer_axes_ ? layout_.planes.size() * tile_words() * kWordBits : 1);
  }
  // The sum of offset[axis] * stride(axis) over these axes.
  [[nodiscard]] Int distance(const Offset& offset, std::size_t first_axis, std::size_t end_axis) const;

  // A lane axis's coordinate for each bit of a row and a strip beyond it. Empty for one long axis.
  [[nodiscard]] const std::vector<std::int32_t>& lane_values(std::size_t axis) const {
    return lane_values_[axis - first_lane_axis_];
  }

  // At most how much of the box of these axes lies within the limits.
  [[nodiscard]] double filled_fraction(std::size_t first_axis, std::size_t end_axis) const;

 private:
  void choose_tile(const Cut& cut);
  void choose_slices(const Cut& cut);

  const Layout& layout_;
  std::size_t slice_axes_ = 0;
  std::size_t outer_axes_ = 0;
  std::size_t first_lane_axis_ = 0;
  std::vector<Int> strides_;
  std::vector<std::vector<std::int32_t>> lane_values_;
  Framing framing_;
};

class TileCursor final : public Cursor {
 public:
  explicit TileCursor(const Tiling& tiling) : tiling_(tiling), outer_(tiling.outer_axes()), region_(tiling) {}

  void start(std::uint64_t slice) override;
  bool next() override;
  // Visits only the tiles whose first coordinate after the slice axes is in [first, end).
  void restrict_to(Int first, Int end) { share_ = {first, end - 1}; }

  // Leaves out the later rows of the tile in hand, which must hold no position that is wanted.
  void keep_rows(std::size_t rows) {
    if (!is_cut_) extent_.rows = std::min(extent_.rows, rows);
  }

  [[nodiscard]] const Extent& extent() const override { return extent_; }
  [[nodiscard]] Int coordinate(int slot, std::size_t bit) const override;
  const std::int32_t* column(int slot, Strip strip, std::int32_t* scratch) const override;
  [[nodiscard]] Interval range(int slot, Strip strip) const override;
  [[nodiscard]] std::uint64_t first_cell() const override { return tile_ * tiling_.framing().full.rows * row_cells(); }
  [[nodiscard]] std::uint64_t row_cells() const override { return tiling_.framing().full.width; }

  [[nodiscard]] Bits region() const override { return is_cut_ ? Bits{extent_.region, false} : kAllCells; }

  [[nodiscard]] const std::vector<Int>& outer() const { return outer_; }
  [[nodiscard]] std::uint64_t tile() const { return tile_; }
  [[nodiscard]] std::uint64_t tile_in_slice() const { return tile_ - first_tile_; }

  // A lane axis's coordinate at a bit of a row.
  [[nodiscard]] Int lane_coordinate(std::size_t axis, std::size_t lane) const {
    return tiling_.has_one_lane_axis() ? static_cast<Int>(lane) : tiling_.lane_values(axis)[lane];
  }

 private:
  bool advance();
  bool fit_extent();

  const Tiling& tiling_;
  Interval share_{0, Interval{}.high};
  std::vector<Int> outer_;
  std::uint64_t first_tile_ = 0;
  std::uint64_t tile_ = 0;
  bool is_started_ = false;
  Extent extent_;
  std::vector<Int> left_;  // of each limit, after the outer coordinates
  bool is_cut_ = false;
  TileRegion region_;
};

}  // namespace bouton
