// The rank of an option as a term, so that the loops need not call out to sort and rank it. The piles that a move
// leaves alone are in order, and each changed one is merged in with a `min` and a `max` for each pile. If none grows,
// those above the largest changed one keep their places, and their part of the rank.
#pragma once

#include <optional>

#include "core/loops/table_search.h"
#include "core/solve/sorted/block_walk.h"

namespace bouton {

// Nothing unless there is one plane, and each family lowers a few piles and raises none.
std::optional<TableForm> ranks_as_terms(Grid& grid, const BlockWalk& walk, const PlannedFamilies& families);

}  // namespace bouton
