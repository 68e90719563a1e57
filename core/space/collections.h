// The positions of a heap game that lie inside some bounds. Without a total those are the single heaps and the empty
// collection; with one, every collection of that many tokens or fewer.
#pragma once

#include "core/base/function_ref.h"
#include "core/rules/game.h"
#include "core/space/bounds.h"

namespace bouton {

inline Int largest_heap(const Bounds& bounds) { return pile_limit(bounds, 0); }

// The most tokens that a position inside the bounds has.
inline Int most_tokens(const Bounds& bounds) {
  return bounds.total && largest_heap(bounds) > 0 ? *bounds.total : largest_heap(bounds);
}

bool contains_heaps(const Bounds& bounds, std::span<const Int> heaps);

// Quick for any bounds, and too low when huge.
double count_collections(const Bounds& bounds);

// Visits those that have exactly this many tokens.
void for_each_collection(const Bounds& bounds, Int tokens, FunctionRef<void(const Position&)> visit);

}  // namespace bouton
