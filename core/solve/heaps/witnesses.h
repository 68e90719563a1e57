// A split (x, n - x) is worth w where the heap n - x is worth w ^ G(x). So the heaps x that give w to most heaps n are
// those for which w ^ G(x) is frequent, and a few hundred of them give it to nearly all.
#pragma once

#include <vector>

#include "core/solve/heaps/rare_heaps.h"
#include "core/solve/heaps/split_kernels.h"

namespace bouton {

// The heaps that may be the smaller one of a split with this take.
struct WitnessRange {
  Int first = 0;
  Int last = 0;
  Int take = 0;
};

inline constexpr std::size_t kMostWitnesses = 8192;  // of one value

// For each value that can be rare, and `budget` splits in all. The choice affects only the speed.
std::vector<SplitProbes> choose_witnesses(const ValueArray& values, const HeapClasses& classes,
                                          const std::vector<WitnessRange>& ranges, std::size_t budget);

}  // namespace bouton
