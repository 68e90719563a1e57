// The stored table of a heap game. Unless it lists its positions, its cells are the single heaps by size, or
// collections by rank. Each block is one run of Grundy values, and all but the last have the same number of cells.
#pragma once

#include <optional>
#include <span>

#include "core/table/lookup.h"
#include "core/table/writer.h"

namespace bouton {

inline constexpr std::uint64_t kCellsInHeapBlock = 1 << 16;

// `read` gives the values from a cell on.
void write_heap_cells(TableWriter& writer, std::uint64_t count,
                      FunctionRef<void(std::uint64_t, std::span<std::uint32_t>)> read);

// Reads blocks as they are needed. Each thread needs its own.
class HeapLookup {
 public:
  // It keeps about `memory` bytes of blocks.
  HeapLookup(const StoredTable& table, const Listing& listing, std::uint64_t memory);

  [[nodiscard]] const CollectionRanks* ranks() const { return ranks_ ? &*ranks_ : nullptr; }

  // The Grundy value, if the table has it. A table of single heaps gives their nim-sum.
  std::optional<Int> find(const Position& position);

  std::uint32_t at(std::uint64_t cell);

 private:
  void load(std::size_t block);

  const StoredTable& table_;
  const Listing& listing_;
  std::optional<CollectionRanks> ranks_;
  std::vector<std::unique_ptr<const Block>> blocks_;
  std::uint64_t memory_;
  std::uint64_t bytes_ = 0;
};

}  // namespace bouton
