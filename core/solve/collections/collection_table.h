// The Grundy values of collections of heaps, in either convention and with no theorem: each is the least that none of
// its options has. They are solved in the order of their ranks, and take a byte each.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/solve/collections/heap_options.h"

namespace bouton {

class CollectionTable {
 public:
  // The options must outlive it, and have planned the region.
  CollectionTable(const HeapOptions& options, Play play, CollectionRegion region);

  [[nodiscard]] const CollectionRanks& ranks() const { return ranks_; }

  // Whether that region holds this one, with the same ranks.
  [[nodiscard]] bool can_grow_to(const CollectionRegion& region) const;
  void grow_to(CollectionRegion region);

  // The ranks below this have their values.
  [[nodiscard]] std::uint64_t size() const { return bytes_.size(); }
  [[nodiscard]] std::uint32_t operator[](std::uint64_t rank) const {
    return bytes_[rank] < kLarge ? bytes_[rank] : large_.at(rank);
  }
  // Takes this as the value of the next rank, as a checkpoint saved it.
  void append(std::uint32_t value);

  void solve_to(std::uint64_t end);

 private:
  static constexpr std::uint8_t kLarge = 255;

  // Equal heaps of the collection in hand, and what the smaller heaps add up to.
  struct Group {
    Int size = 0;
    const std::uint64_t* counts = nullptr;
    Int weight_before = 0;
    std::uint64_t rank_before = 0;
  };

  std::uint32_t value_of(std::span<const EqualHeaps> heaps);
  void see_options(std::size_t moved);
  [[nodiscard]] std::uint64_t rank_from(std::size_t moved, Int weight_left) const;
  void see(std::uint64_t rank);

  const HeapOptions& options_;
  Play play_;
  CollectionRanks ranks_;
  std::vector<std::uint8_t> bytes_;
  std::unordered_map<std::uint64_t, std::uint32_t> large_;  // the values whose byte is kLarge

  std::vector<Group> groups_;             // ascending, and one more for the sums
  std::vector<std::uint64_t> last_seen_;  // for each value, the last visit at which an option had it
  std::uint64_t visit_ = 0;
};

}  // namespace bouton
