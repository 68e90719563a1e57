// An order of the cells in which every move leads back, found by reasoning about the pieces.
#pragma once

#include <optional>
#include <vector>

#include "core/pieces/pieces.h"

namespace bouton {

// Cells come in the lexicographic order of their keys, and the planes of a cell in their own order. The keys are the
// axes, of which the first may be replaced by a weighted sum of the piles in which it has weight 1.
struct CellOrder {
  std::vector<std::size_t> axes;
  std::vector<Int> weights;  // of the piles; empty if there is no sum
};

// The first `piles` axes are piles.
std::optional<CellOrder> find_order(const LinearGame& game, const Layout& layout, std::size_t piles);

// A layout of the region whose cells come in that order.
Layout layout_in(const CellOrder& order, const Grid& region);

// Multisets come in the lexicographic order of their piles, listed from the largest or from the smallest.
enum class MultisetOrder { kLargestFirst, kSmallestFirst };

std::optional<MultisetOrder> find_multiset_order(const LinearGame& game);

}  // namespace bouton
