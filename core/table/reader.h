// Reads a stored table. Whatever is wrong with the file is a ResourceError that says so.
#pragma once

#include <cassert>
#include <functional>
#include <map>
#include <memory>

#include "core/lanes/bits.h"
#include "core/table/blocks.h"
#include "core/table/header.h"

namespace bouton {

// The runs of a block, by plane and then by cell.
struct Block {
  std::string bytes;
  std::vector<Run> runs;
};

// Threads may share it.
class StoredTable {
 public:
  // Reads the header and the directory, and no block.
  explicit StoredTable(const std::filesystem::path& path);

  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] const TableHeader& header() const { return header_; }
  [[nodiscard]] const Addressing& addressing() const {
    assert(header_.layout);
    return *addressing_;
  }
  [[nodiscard]] const Directory& directory() const { return directory_; }  // by first cell
  // It depends on every byte of the file.
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

  // Compares every block with its checksum.
  void check_blocks() const;

  // For a table that has cells.
  [[nodiscard]] std::unique_ptr<const Block> read_block(std::size_t number) const;
  void for_each_block_in(std::uint64_t first_cell, std::uint64_t end_cell,
                         const std::function<void(std::size_t)>& visit) const;

  // For one that lists its positions.
  void for_each_listed(const std::function<void(const Position&, Int value)>& visit) const;

 private:
  void read_index();
  [[nodiscard]] std::string unpack(const BlockPlace& place) const;

  InputFile file_;
  TableHeader header_;
  std::optional<Addressing> addressing_;
  Directory directory_;
  std::vector<std::uint64_t> reach_;  // the largest end cell of a block and those before it
  std::uint64_t fingerprint_ = 0;
};

// Calls visit(cell, number) for the cells of a run in [first, end) whose number is not 0. The number of a P-cell is 1.
template <class Visit>
void for_each_marked(const Run& run, std::uint64_t first, std::uint64_t end, const Visit& visit) {
  first = std::max(first, run.first_cell);
  end = std::min(end, run.end_cell());
  if (run.kind == RunKind::kGaps) {
    std::uint64_t cell = run.first_cell;
    for (Decoder gaps(run.data); !gaps.is_done() && (cell += gaps.count()) < end; ++cell) {
      if (cell >= first) visit(cell, 1U);
    }
    return;
  }
  const std::size_t width = run.data.size() / run.cells;
  const auto byte = [&](std::size_t at) -> std::uint32_t { return static_cast<unsigned char>(run.data[at]); };
  for (std::uint64_t cell = first; cell < end; ++cell) {
    const std::uint64_t at = cell - run.first_cell;
    std::uint32_t number = run.kind == RunKind::kBits ? byte(at / 8) >> at % 8 & 1 : 0;
    for (std::size_t i = 0; run.kind == RunKind::kValues && i < width; ++i) number |= byte(at * width + i) << 8 * i;
    if (number != 0) visit(cell, number);
  }
}

// Reads ranges of cells, and keeps the blocks that it used last. Each thread needs its own.
class CellReader {
 public:
  static constexpr std::size_t kCacheBytes = std::size_t{1} << 26;

  explicit CellReader(const StoredTable& table) : table_(table) {}

  // Where some cells of a plane go: `extent.width` of them to each row, and rows are `row_cells` apart in the table.
  struct Window {
    std::size_t plane = 0;
    std::uint64_t first_cell = 0;
    std::uint64_t row_cells = 0;
    Extent extent;
  };

  // Fills in a bit for each cell, and a value too unless `values` is null.
  void read(const Window& window, Word* is_p, std::int32_t* values);

  // Lets go of the blocks that lie wholly before this cell.
  void forget_before(std::uint64_t cell);

 private:
  struct Cached {
    std::unique_ptr<const Block> block;
    std::size_t bytes = 0;
    std::uint64_t last_use = 0;
  };
  using Cache = std::map<std::size_t, Cached>;

  const Block& block(std::size_t number);
  Cache::iterator forget(Cache::iterator cached);

  const StoredTable& table_;
  Cache cache_;
  std::size_t bytes_ = 0;
  std::uint64_t uses_ = 0;
};

}  // namespace bouton
