// A region that holds the bounds and that no move leaves, found by reasoning about the pieces.
#pragma once

#include <memory>

#include "core/pieces/pieces.h"

namespace bouton {

inline constexpr std::size_t kMaxReasonedAxes = 16;

// The game as a box, also if it is sorted.
struct ClosedRegion {
  ClosedRegion(Game unsorted, const Bounds& bounds, Layout layout)
      : game(std::move(unsorted)), grid(game, bounds, std::move(layout)), linear(linear_game(grid)) {}

  Game game;
  Grid grid;
  LinearGame linear;
};

// Tries the bounds themselves, a cube around them, `hint` if there is one, and then all that has no more tokens. Throws
// NoFastPath.
std::shared_ptr<ClosedRegion> find_closed_region(Game game, const Bounds& bounds, const Layout* hint);

}  // namespace bouton
