#include "core/solve/heaps/rare_heaps.h"

#include <algorithm>
#include <cassert>

namespace bouton {
namespace {

// Item `mask` becomes the sum of the items, each negated if its index shares an odd number of bits with the mask.
void walsh_transform(std::vector<Int>& items) {
  for (std::size_t bit = 1; bit < items.size(); bit *= 2) {
    for (std::size_t at = 0; at < items.size(); at = (at + bit + 1) & ~bit) {
      const Int difference = items[at] - items[at + bit];
      items[at] += items[at + bit];
      items[at + bit] = difference;
    }
  }
}

}  // namespace

std::vector<ClassCandidate> find_sparse_spaces(const ValueArray& values, std::span<const HeapCut> splits) {
  assert(!splits.empty());
  const Int take = splits.front().take;
  // The lowest bit of an index is the parity, and the others are the value.
  std::vector<Int> excess(2 * values.ceiling());
  values.visit([&](const auto* value) {
    for (Int heap = 1; heap < values.size(); ++heap) ++excess[2 * std::size_t{value[heap]} + ((heap + take) & 1)];
  });
  walsh_transform(excess);
  const bool may_use_parity =
      std::ranges::all_of(splits, [&](const HeapCut& cut) { return (cut.take - take) % 2 == 0; });
  std::vector<ClassCandidate> found;
  for (Int parity = 0; parity <= (may_use_parity ? 1 : 0); ++parity) {
    std::size_t best = parity;
    for (std::size_t at = parity; at < excess.size(); at += 2) best = excess[at] < excess[best] ? at : best;
    if (best > 1)
      found.push_back({{static_cast<HeapValue>(best / 2), parity, take}, (values.size() + excess[best]) / 2});
  }
  return found;
}

}  // namespace bouton
