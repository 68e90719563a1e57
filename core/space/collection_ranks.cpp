#include "core/space/collection_ranks.h"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

namespace bouton {

double count_region(const CollectionRegion& region) {
  std::vector<double> counts(region.weight + 1);
  counts[0] = 1;
  for (Int heap = 1; heap <= region.largest; ++heap) {
    if (std::ranges::binary_search(region.dead, heap)) continue;
    for (Int weight = heap + region.surcharge; weight <= region.weight; ++weight)
      counts[weight] += counts[weight - heap - region.surcharge];
  }
  return std::accumulate(counts.begin(), counts.end(), 0.0);
}

bool can_rank(const CollectionRegion& region) {
  const auto is_small = [](Int number) { return number >= 0 && number < CollectionRanks::kMostCounts; };
  return is_small(region.surcharge) && is_small(region.largest) && is_small(region.weight) &&
         (region.largest + 1) * (region.weight + 1) <= CollectionRanks::kMostCounts &&
         std::ranges::is_sorted(region.dead) &&
         std::ranges::all_of(region.dead, [&](Int heap) { return heap >= 1 && heap <= region.largest; }) &&
         count_region(region) <= CollectionRanks::kMostRanks;
}

struct CollectionRanks::Tour {
  std::uint64_t first;
  std::uint64_t end;
  Visit visit;
  std::uint64_t next = 0;
  std::vector<EqualHeaps> heaps{};
};

CollectionRanks::CollectionRanks(CollectionRegion region) : region_(std::move(region)) {
  assert(can_rank(region_));
  const Int row = region_.weight + 1;
  is_dead_.resize(region_.largest + 1);
  for (const Int heap : region_.dead) is_dead_[heap] = true;
  while (smallest_ <= region_.largest && is_dead_[smallest_]) ++smallest_;
  counts_.resize((region_.largest + 1) * row);
  counts_[0] = 1;
  for (Int heap = 1; heap <= region_.largest; ++heap) {
    std::uint64_t* const own = &counts_[heap * row];
    std::copy_n(own - row, row, own);
    for (Int weight = heap + region_.surcharge; !is_dead_[heap] && weight < row; ++weight)
      own[weight] += own[weight - heap - region_.surcharge];
  }
  firsts_.resize(row + 1);
  std::partial_sum(counts(region_.largest), counts(region_.largest) + row, firsts_.begin() + 1);
}

Int CollectionRanks::weight_at(std::uint64_t rank) const {
  assert(rank < size());
  return std::ranges::upper_bound(firsts_, rank) - firsts_.begin() - 1;
}

std::optional<std::uint64_t> CollectionRanks::rank(std::span<const Int> heaps) const {
  std::uint64_t rank = 0;
  Int weight = 0;
  for (const Int heap : heaps) {
    if (heap > region_.largest) return std::nullopt;
    if (is_dead_[heap]) continue;
    const Int before = std::exchange(weight, weight + heap + region_.surcharge);
    if (weight > region_.weight) return std::nullopt;
    rank += counts(heap)[weight] - counts(heap)[before];
  }
  return firsts_[weight] + rank;
}

void CollectionRanks::for_each(std::uint64_t first, std::uint64_t end, Visit visit) const {
  assert(end <= size());
  if (first >= end) return;
  Tour tour{first, end, visit};
  for (Int weight = weight_at(first); firsts_[weight] < end; ++weight) {
    tour.next = firsts_[weight];
    go_through(weight, region_.largest, tour);
  }
}

// The collections that add exactly this weight to the tour's heaps, with no heap above `largest`.
void CollectionRanks::go_through(Int weight, Int largest, Tour& tour) const {
  const std::uint64_t count = counts(largest)[weight];
  if (count == 0 || tour.next + count <= tour.first || tour.next >= tour.end) {
    tour.next += count;
    return;
  }
  if (weight == 0) {
    ++tour.next;
    return tour.visit(tour.heaps);
  }
  tour.heaps.emplace_back();
  for (Int heap = smallest_; heap <= std::min(largest, weight - region_.surcharge); ++heap) {
    if (is_dead_[heap]) continue;
    const Int own = heap + region_.surcharge;
    // Nothing comes after the smallest, so it takes all that is left.
    for (Int copies = heap == smallest_ ? weight / own : 1; copies * own <= weight; ++copies) {
      tour.heaps.back() = {heap, copies};
      go_through(weight - copies * own, heap - 1, tour);
    }
  }
  tour.heaps.pop_back();
}

}  // namespace bouton
