#include "core/solve/collections/collection_table.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "core/base/pulse.h"

namespace bouton {

CollectionTable::CollectionTable(const HeapOptions& options, Play play, CollectionRegion region)
    : options_(options), play_(play), ranks_(std::move(region)), last_seen_(kLarge + 1) {
  bytes_.reserve(ranks_.size());
}

// A larger heap may join only if it weighs more than any collection so far.
bool CollectionTable::can_grow_to(const CollectionRegion& region) const {
  const CollectionRegion& own = ranks_.region();
  return region.surcharge == own.surcharge && region.weight >= own.weight &&
         (region.largest == own.largest || (region.largest > own.largest && own.weight <= own.largest + own.surcharge));
}

void CollectionTable::grow_to(CollectionRegion region) {
  assert(can_grow_to(region));
  ranks_ = CollectionRanks(std::move(region));
  bytes_.reserve(ranks_.size());
}

void CollectionTable::append(std::uint32_t value) {
  assert(size() < ranks_.size());
  if (value >= kLarge) {
    large_[size()] = value;
    last_seen_.resize(std::max(last_seen_.size(), std::size_t{value} + 2));
  }
  bytes_.push_back(static_cast<std::uint8_t>(std::min<std::uint32_t>(value, kLarge)));
}

void CollectionTable::solve_to(std::uint64_t end) {
  constexpr std::uint64_t kStepsForEntry = 32;
  ranks_.for_each(size(), end, [&](std::span<const EqualHeaps> heaps) {
    pulse(kStepsForEntry);
    append(value_of(heaps));
  });
}

// No heap is dead, so only the empty collection has no move.
std::uint32_t CollectionTable::value_of(std::span<const EqualHeaps> heaps) {
  if (heaps.empty()) return play_ == Play::kMisere ? 1 : 0;
  groups_.clear();
  Int weight = 0;
  std::uint64_t rank = 0;
  for (auto equal = heaps.rbegin(); equal != heaps.rend(); ++equal) {
    const std::uint64_t* const counts = ranks_.counts(equal->size);
    groups_.push_back({equal->size, counts, weight, rank});
    const Int before = std::exchange(weight, weight + equal->copies * (equal->size + ranks_.region().surcharge));
    rank += counts[weight] - counts[before];
  }
  groups_.push_back({0, nullptr, weight, rank});

  ++visit_;
  for (std::size_t moved = 0; moved < heaps.size(); ++moved) see_options(moved);
  std::uint32_t value = 0;
  while (last_seen_[value] == visit_) ++value;
  return value;
}

// What the heaps from the moved one's size up add to an option's rank, with the first rank of its weight. All that a
// move leaves comes before them, so only its weight matters.
std::uint64_t CollectionTable::rank_from(std::size_t moved, Int weight_left) const {
  const Int change = weight_left - groups_[moved].size - ranks_.region().surcharge;
  std::uint64_t rank = ranks_.first_of_weight(groups_.back().weight_before + change);
  Int weight = groups_[moved].weight_before + weight_left;
  for (std::size_t group = moved; group + 1 < groups_.size(); ++group) {
    const Int before = std::exchange(weight, groups_[group + 1].weight_before + change);
    rank += groups_[group].counts[weight] - groups_[group].counts[before];
  }
  return rank;
}

// The groups below the least heap that is left keep their part of the rank. The others lie that much heavier.
void CollectionTable::see_options(std::size_t moved) {
  const Int surcharge = ranks_.region().surcharge;
  const Group* const end = &groups_[moved];
  Int known_weight = -1;
  std::uint64_t known_rank = 0;
  for (const HeapOptions::Option& option : options_.of(end->size)) {
    const Group* group = groups_.data();
    const Int least = option.heaps.empty() ? end->size : option.heaps.front();
    while (group->size < least) ++group;
    std::uint64_t rank = group->rank_before;
    Int shift = 0;
    const auto pass_groups_below = [&](Int size) {
      for (; group->size < size; ++group)
        rank += group->counts[group[1].weight_before + shift] - group->counts[group->weight_before + shift];
    };
    for (const Int heap : option.heaps) {
      pass_groups_below(heap);
      const std::uint64_t* const counts = ranks_.counts(heap) + group->weight_before + shift;
      rank += counts[heap + surcharge] - counts[0];
      shift += heap + surcharge;
    }
    pass_groups_below(end->size);
    if (shift != known_weight) known_rank = rank_from(moved, known_weight = shift);
    see(rank + known_rank);
  }
}

inline void CollectionTable::see(std::uint64_t rank) {
  assert(rank < size());
  last_seen_[(*this)[rank]] = visit_;
}

}  // namespace bouton
