// Every entry of a slice, in order, for a grid or a sequence.
#pragma once

#include <optional>
#include <vector>

#include "verify/explore/slice.h"

namespace bouton {

struct ValueGrid {
  static constexpr Int kBlank = -1;  // no position, or one that the filter leaves out

  Int columns = 0;
  Int rows = 0;
  std::vector<Int> values;  // row by row. Without Grundy values, 0 is P and 1 is N.

  [[nodiscard]] Int at(Int column, Int row) const { return values[row * columns + column]; }
};

// Of Grundy values if `job.grundy`. Throws ResourceError, before solving, if it does not fit in half of the memory.
ValueGrid make_value_grid(Job job, const SlicePlace& place, const std::optional<Expr>& filter);

}  // namespace bouton
