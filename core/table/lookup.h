// Single entries of a stored table, by position.
#pragma once

#include <unordered_map>

#include "core/base/key_table.h"
#include "core/table/reader.h"

namespace bouton {

struct StoredEntry {
  bool is_p = false;
  Int value = 0;  // the Grundy value, or in a table without those, 0 for P and 1 for N
};

// The entries of a table that lists its positions. They are all held in memory, and threads may share them.
class Listing {
 public:
  // It is empty if the table has cells. Throws ResourceError past `memory` bytes.
  Listing(const StoredTable& table, std::uint64_t memory);

  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] Position position(std::size_t index) const;
  [[nodiscard]] std::optional<StoredEntry> find(std::string_view encoded_position) const;

 private:
  const Game& game_;
  KeyTable positions_;
  std::vector<std::uint32_t> values_;
};

// Reads blocks as they are needed. Each thread needs its own.
class TableLookup {
 public:
  // It keeps about `memory` bytes of the cells that it has read.
  TableLookup(const StoredTable& table, const Listing& listing, std::uint64_t memory)
      : table_(table), listing_(listing), reader_(table), memory_(memory) {}

  // Nothing if the table has no place for the position.
  std::optional<StoredEntry> find(const Position& position);

 private:
  struct Page {
    std::vector<Word> is_p;
    std::vector<std::int32_t> values;
  };

  const Page& page(std::size_t plane, std::uint64_t number);

  const StoredTable& table_;
  const Listing& listing_;
  CellReader reader_;
  std::uint64_t memory_;
  std::unordered_map<std::uint64_t, Page> pages_;
  Encoder key_;
};

}  // namespace bouton
