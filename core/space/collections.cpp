#include "core/space/collections.h"

#include <algorithm>
#include <cassert>

#include "core/base/pulse.h"
#include "core/space/collection_ranks.h"

namespace bouton {

bool contains_heaps(const Bounds& bounds, std::span<const Int> heaps) {
  if (!heaps.empty() && heaps.back() > largest_heap(bounds)) return false;
  return bounds.total ? contains({{}, bounds.total}, heaps) : heaps.size() <= 1;
}

double count_collections(const Bounds& bounds) {
  constexpr Int kMostHeapsCounted = 256;
  constexpr Int kMostTokensCounted = 1 << 16;
  const double singles = static_cast<double>(largest_heap(bounds)) + 1;
  if (!bounds.total) return singles;
  const Int tokens = std::min(most_tokens(bounds), kMostTokensCounted);
  const Int largest = std::min(largest_heap(bounds), kMostHeapsCounted);
  const double scale = tokens < most_tokens(bounds) ? static_cast<double>(most_tokens(bounds)) / kMostTokensCounted : 1;
  return std::min(count_region({0, largest, tokens, {}}) * scale, 1e300);
}

// The heaps descend. Each step lowers the last heap that is not 1, and deals out what follows it again.
void for_each_collection(const Bounds& bounds, Int tokens, FunctionRef<void(const Position&)> visit) {
  assert(tokens >= 0 && tokens <= most_tokens(bounds));
  std::vector<Int> heaps;
  Position position;
  for (Int left = tokens, size = largest_heap(bounds);;) {
    for (; left > 0; left -= heaps.back()) heaps.push_back(std::min(left, size));
    position.piles.assign(heaps.rbegin(), heaps.rend());
    pulse(1 + heaps.size());
    visit(position);
    if (!bounds.total) return;
    for (; !heaps.empty() && heaps.back() == 1; heaps.pop_back()) ++left;
    if (heaps.empty()) return;
    size = --heaps.back();
    ++left;
  }
}

}  // namespace bouton
