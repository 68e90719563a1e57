#include "core/table/heap_cells.h"

#include <algorithm>
#include <cstring>

#include "core/base/pulse.h"

namespace bouton {

void write_heap_cells(TableWriter& writer, std::uint64_t count,
                      FunctionRef<void(std::uint64_t, std::span<std::uint32_t>)> read) {
  BlockBuffer buffer(writer);
  std::vector<std::uint32_t> values;
  std::string bytes;
  for (std::uint64_t first = 0; first < count; first += values.size()) {
    values.resize(std::min(count - first, kCellsInHeapBlock));
    pulse(values.size());
    read(first, values);
    pack_values(values, std::ranges::max(values), bytes);
    buffer.add(Run{RunKind::kValues, 0, first, values.size(), bytes});
    buffer.flush();
  }
}

HeapLookup::HeapLookup(const StoredTable& table, const Listing& listing, std::uint64_t memory)
    : table_(table), listing_(listing), memory_(memory) {
  const std::optional<HeapCells>& cells = table.header().heap_cells;
  if (!cells) return;
  if (cells->region) ranks_.emplace(*cells->region);
  blocks_.resize(table.directory().size());
  table.file().blaming_damage([&] {
    require_form(!ranks_ || ranks_->size() == cells->count, "its cells are not those of its region");
    require_form(blocks_.size() == (cells->count - 1) / kCellsInHeapBlock + 1, "it has the wrong number of blocks");
  });
}

std::optional<Int> HeapLookup::find(const Position& position) {
  const std::optional<HeapCells>& cells = table_.header().heap_cells;
  if (!cells) {
    Encoder key;
    encode_position(key, position);
    const std::optional<StoredEntry> entry = listing_.find(key.bytes());
    return entry ? std::optional(entry->value) : std::nullopt;
  }
  if (ranks_) {
    const std::optional<std::uint64_t> rank = ranks_->rank(position.piles);
    return rank ? std::optional<Int>(at(*rank)) : std::nullopt;
  }
  Int sum = position.piles.empty() ? at(0) : 0;
  for (const Int heap : position.piles) {
    if (std::cmp_greater_equal(heap, cells->count)) return std::nullopt;
    sum ^= at(heap);
  }
  return sum;
}

std::uint32_t HeapLookup::at(std::uint64_t cell) {
  const std::size_t block = cell / kCellsInHeapBlock;
  assert(block < blocks_.size());
  if (!blocks_[block]) load(block);
  const Run& run = blocks_[block]->runs.front();
  const std::uint64_t place = cell - run.first_cell;
  if (run.data.size() == run.cells) return static_cast<unsigned char>(run.data[place]);
  const std::size_t width = run.data.size() == 2 * run.cells ? 2 : 4;
  std::uint32_t value = 0;
  std::memcpy(&value, &run.data[place * width], width);
  return value;
}

void HeapLookup::load(std::size_t block) {
  std::unique_ptr<const Block> read = table_.read_block(block);
  const std::uint64_t first = block * kCellsInHeapBlock;
  const std::uint64_t cells = std::min(table_.header().heap_cells->count - first, kCellsInHeapBlock);
  const std::vector<Run>& runs = read->runs;
  if (runs.size() != 1 || runs[0].kind != RunKind::kValues || runs[0].first_cell != first || runs[0].cells != cells)
    throw table_.file().damage("a block does not hold the values of its heaps");
  if ((bytes_ += read->bytes.size()) > memory_) {
    std::ranges::fill(blocks_, nullptr);
    bytes_ = read->bytes.size();
  }
  blocks_[block] = std::move(read);
}

}  // namespace bouton
