// What a condition needs to know of a tile: the coordinates of its cells.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/lanes/bits.h"
#include "core/terms/terms.h"

namespace bouton {

// What all tiles of a table have in common.
struct Framing {
  Slots varying;               // the coordinates that differ from cell to cell
  Extent full;                 // the largest tile
  bool repeats = false;        // those coordinates are the same in every tile
  std::size_t outer_axes = 0;  // how many other coordinates take more than one value
  Slots row_slots{};  // if any: the varying coordinates that are the same along a row; the others are the same in each
                      // row
};

inline constexpr std::size_t kLongestStrip = 512;  // that a column is asked for

// A stretch of a tile's bits. Both ends are multiples of 64.
struct Strip {
  std::size_t first = 0;
  std::size_t count = 0;
};

class Frame {
 public:
  virtual ~Frame() = default;

  [[nodiscard]] virtual const Extent& extent() const = 0;

  // A coordinate of one cell. For a coordinate that does not vary, `bit` does not matter.
  [[nodiscard]] virtual Int coordinate(int slot, std::size_t bit) const = 0;

  // A varying coordinate along a strip, in `scratch` or elsewhere. Padding gets values that some cell could have.
  virtual const std::int32_t* column(int slot, Strip strip, std::int32_t* scratch) const = 0;
  // What must be added to that column. It is 0 unless the coordinate can pass 32 bits.
  [[nodiscard]] virtual Int column_origin(int /*slot*/) const { return 0; }
  // The column in 16 bits, if the frame keeps it so.
  [[nodiscard]] virtual const std::int16_t* narrow_column(int /*slot*/, Strip /*strip*/) const { return nullptr; }
  [[nodiscard]] virtual Interval range(int slot, Strip strip) const = 0;
};

}  // namespace bouton
