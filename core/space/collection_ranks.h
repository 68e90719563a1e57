// Numbers collections of heaps, so that a table needs no keys.
//
// A heap weighs its size plus a surcharge. If every split takes a token, as in Kayles, a surcharge of 1 never lets the
// weight rise, and a heap of 70 reaches 4.7 million collections of at most its weight, against 30 million of at most
// its tokens. Collections are in the order of their weights, then of their largest heaps, then of their next largest.
// So a move that leaves smaller heaps and no more weight leads to a lower rank, and a larger region keeps the ranks.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/function_ref.h"
#include "core/rules/value.h"

namespace bouton {

struct CollectionRegion {
  Int surcharge = 0;
  Int largest = 0;        // heap
  Int weight = 0;         // the most
  std::vector<Int> dead;  // ascending: heaps with no move, which are left out of a collection

  bool operator==(const CollectionRegion&) const = default;
};

// Takes largest * weight steps.
double count_region(const CollectionRegion& region);

// Whether CollectionRanks can take it.
bool can_rank(const CollectionRegion& region);

struct EqualHeaps {
  Int size = 0;
  Int copies = 0;
};

class CollectionRanks {
 public:
  static constexpr Int kMostCounts = Int{1} << 22;  // (largest + 1) * (weight + 1)
  static constexpr double kMostRanks = 0x1p48;

  // The heaps descend.
  using Visit = FunctionRef<void(std::span<const EqualHeaps>)>;

  explicit CollectionRanks(CollectionRegion region);

  [[nodiscard]] const CollectionRegion& region() const { return region_; }
  [[nodiscard]] std::uint64_t size() const { return firsts_.back(); }
  [[nodiscard]] std::uint64_t first_of_weight(Int weight) const { return firsts_[weight]; }
  [[nodiscard]] Int weight_at(std::uint64_t rank) const;

  // By exact weight, how many collections have no heap above this one. Among those of its weight, a collection's rank
  // is the sum over its heaps of the count at the weight up to and with that heap, less the count at that before it.
  [[nodiscard]] const std::uint64_t* counts(Int heap) const { return &counts_[heap * (region_.weight + 1)]; }

  // The heaps ascend. Nothing if they are outside the region.
  [[nodiscard]] std::optional<std::uint64_t> rank(std::span<const Int> heaps) const;

  // Visits the collections from rank `first` up to before `end`, in order.
  void for_each(std::uint64_t first, std::uint64_t end, Visit visit) const;

 private:
  struct Tour;
  void go_through(Int weight, Int largest, Tour& tour) const;

  CollectionRegion region_;
  std::vector<bool> is_dead_;
  Int smallest_ = 1;  // heap that is not dead
  std::vector<std::uint64_t> counts_;
  std::vector<std::uint64_t> firsts_;
};

}  // namespace bouton
