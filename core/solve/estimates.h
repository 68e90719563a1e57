// Rough measures of the moves, which the solvers for boxes share so that their costs can be compared.
#pragma once

#include <algorithm>

#include "core/plan/plan.h"

namespace bouton {

inline double longest_axis(const Grid& grid) {
  return static_cast<double>(std::ranges::max(grid.layout().axes, {}, &Axis::size).size);
}

inline Int step_count(const Leg& leg) {
  Int count = 0;
  for (const StepRun& run : leg.runs) count += run.count;
  return count;
}

// About how many moves a cell tries, with some more for getting started.
inline double moves_tried(Grid& grid, const Family& family) {
  const Terms& terms = grid.terms();
  double options = 1;
  for (const Loop& loop : family.loops) {
    const double length =
        static_cast<double>(terms[loop.high].range.high) - static_cast<double>(terms[loop.low].range.low);
    options *= std::clamp(length / 4, 1.0, longest_axis(grid));
  }
  return options + 4;
}

// For one cell.
inline double seconds_for_loops(Grid& grid, const PlannedFamily& planned) {
  constexpr double kForMove = 2e-9;
  constexpr double kForInterpretedMove = 2e-7;
  return planned.family ? moves_tried(grid, *planned.family) * kForMove
                        : (longest_axis(grid) + 4) * kForInterpretedMove;
}

}  // namespace bouton
