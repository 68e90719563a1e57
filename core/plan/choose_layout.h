// A table is solved in one pass, so every move must lead to an earlier cell, and must stay in the table. For the first,
// the piles are ordered so that the outermost pile that a move changes is one that it lowers. For the second, the
// region is bounded by weighted sums of the piles that no move raises: if a token of x can become two of y, then
// 2x + y is one.
#pragma once

#include <set>

#include "core/plan/choose_planes.h"
#include "core/plan/no_fast_path.h"
#include "core/space/bounds.h"
#include "core/space/layout.h"

namespace bouton {

// A layout whose region is closed under these moves, given as what they take from each pile, and in which each of them
// leads to an earlier cell. Throws NoFastPath if it finds none.
Layout choose_layout(const Game& game, const Bounds& bounds, const std::set<Offset>& moves,
                     States states = States::kFewAsPlanes);

// One whose outermost coordinate is a weighted sum of the piles, in place of the first pile of `order`, which has
// weight 1.
Layout layout_with_shear(const Game& game, const Bounds& bounds, const std::vector<Int>& weights,
                         const std::vector<int>& order);

// Whether the first part that is not 0 is positive.
bool leads_back(const Offset& offset);
bool is_zero(const Offset& offset);

}  // namespace bouton
