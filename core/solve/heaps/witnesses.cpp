#include "core/solve/heaps/witnesses.h"

#include <algorithm>
#include <numeric>

namespace bouton {
namespace {

// Which values are frequent changes with the size, so the distances are cut into bands.
constexpr Int kDistanceBands = 8;
// A probe costs a few cycles for a block, and saves a search of some hundred for each heap that it newly covers.
constexpr double kLeastGainOfProbe = 1e-5;
// Values come in clusters, so probes overlap more than chance would have it, and most of all those of one value.
constexpr double kIndependence = 0.7;
constexpr std::size_t kMostAlike = 32;

}  // namespace

std::vector<SplitProbes> choose_witnesses(const ValueArray& values, const HeapClasses& classes,
                                          const std::vector<WitnessRange>& ranges, std::size_t budget) {
  const std::size_t ceiling = values.ceiling();
  Int width = 1;
  for (const WitnessRange& range : ranges) width = std::max(width, (range.last + range.take) / kDistanceBands + 1);

  // Each is indexed by band * ceiling + value.
  std::vector<double> share(kDistanceBands * ceiling);              // of the heaps that lie so far back
  std::vector<std::vector<std::uint32_t>> distances(share.size());  // of the splits whose known heap has the value
  for (Int back = 0; back < std::min(kDistanceBands * width, values.size()); ++back)
    share[back / width * ceiling + values[values.size() - 1 - back]] += 1.0 / static_cast<double>(width);
  for (const WitnessRange& range : ranges) {
    for (Int heap = range.first; heap <= range.last; ++heap) {
      if ((heap / 8 + (&range - ranges.data())) % std::ssize(ranges) != 0) continue;  // to bound the memory
      distances[(heap + range.take) / width * ceiling + values[heap]].push_back(heap + range.take);
    }
  }
  // The nearer bands come a little earlier, as they are more often in the cache.
  std::vector<std::uint32_t> by_share(share.size());
  std::iota(by_share.begin(), by_share.end(), 0);
  std::ranges::stable_sort(by_share, std::greater{},
                           [&](std::size_t at) { return share[at] * (at < ceiling ? 1.5 : 1); });

  std::vector<SplitProbes> witnesses(ceiling);
  double asking = 0;  // the share of the heaps that are worth at least this value
  for (auto value = static_cast<HeapValue>(ceiling); value-- > 0;) {
    asking += share[value];
    if (classes.is_common(0, value) && classes.is_common(1, value)) continue;
    double lacking = asking;
    // Most values need few, which leaves more for the others.
    const std::size_t most = std::min({kMostWitnesses, budget, 8 * budget / (value + 1)});
    for (const std::uint32_t partner : by_share) {
      const auto is_worth_it = [&] {
        return lacking * share[partner] >= kLeastGainOfProbe && witnesses[value].size < most;
      };
      if (!is_worth_it()) break;
      const std::vector<std::uint32_t>& alike = distances[value ^ partner];
      for (std::size_t at = 0; at < alike.size() && is_worth_it(); at += alike.size() / kMostAlike + 1) {
        witnesses[value].add(alike[at], (value ^ partner) & (ceiling - 1));
        lacking *= 1 - kIndependence * share[partner];
      }
    }
    budget -= witnesses[value].size;
  }
  return witnesses;
}

}  // namespace bouton
