#include "core/table/reader.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>

#include "core/base/interrupt.h"
#include "core/table/packing.h"

namespace bouton {
namespace {

using Window = CellReader::Window;

// Runs of P-cells come before those of values.
auto order_of(const Run& run) { return std::tuple(run.kind == RunKind::kValues, run.plane, run.first_cell); }

std::uint64_t end_of(const Window& window) {
  return window.first_cell + (window.extent.rows - 1) * window.row_cells + window.extent.width;
}

// The 64 bits from `bit` on, with zeros past the end.
Word bits_at(std::string_view bytes, std::uint64_t bit) {
  std::array<Word, 2> words{};
  const std::size_t first = bit / 8;
  if (first + sizeof words <= bytes.size()) {
    std::memcpy(words.data(), bytes.data() + first, sizeof words);
  } else {
    std::memcpy(words.data(), bytes.data() + first, bytes.size() - first);
  }
  return load_bits(words.data(), bit % 8);
}

void copy_bits(const Run& run, const Window& window, Word* to) {
  for (std::size_t row = 0; row < window.extent.rows; ++row, to += window.extent.stride) {
    const std::uint64_t start = window.first_cell + row * window.row_cells;
    const std::uint64_t end = std::min(start + window.extent.width, run.end_cell());
    for (std::uint64_t cell = std::max(start, run.first_cell); cell < end;) {
      const std::uint64_t lane = cell - start;
      const std::uint64_t count = std::min(kWordBits - lane % kWordBits, end - cell);
      to[lane / kWordBits] |= (bits_at(run.data, cell - run.first_cell) & low_bits(count)) << lane % kWordBits;
      cell += count;
    }
  }
}

template <class Visit>
void for_each_in_window(const Run& run, const Window& window, const Visit& visit) {
  std::uint64_t row_start = window.first_cell;
  std::size_t row_bit = 0;
  for_each_marked(run, window.first_cell, end_of(window), [&](std::uint64_t cell, std::uint32_t number) {
    for (; cell - row_start >= window.row_cells; row_start += window.row_cells)
      row_bit += window.extent.stride * kWordBits;
    if (cell - row_start < window.extent.width) visit(row_bit + cell - row_start, number);
  });
}

void copy_run(const Run& run, const Window& window, Word* is_p, std::int32_t* values) {
  if (run.kind == RunKind::kBits) return copy_bits(run, window, is_p);
  if (run.kind == RunKind::kGaps) {
    return for_each_in_window(
        run, window, [&](std::size_t bit, std::uint32_t) { is_p[bit / kWordBits] |= Word{1} << bit % kWordBits; });
  }
  for_each_in_window(run, window, [&](std::size_t bit, std::uint32_t value) {
    require_form(value <= kMaxStoredGrundy && values[bit] == 0, "a Grundy value is too large, or is given twice");
    values[bit] = static_cast<std::int32_t>(value);
  });
}

}  // namespace

StoredTable::StoredTable(const std::filesystem::path& path) : file_(path, kTableKind) {
  file_.blaming_damage([&] { read_index(); });
}

void StoredTable::read_index() {
  constexpr const char* kBadEnd = "its index does not match its checksum; it may be cut short";
  constexpr std::uint64_t kTrailerBytes = 2 * kWordBytes;
  constexpr std::uint64_t kMaxIndexBytes = std::uint64_t{1} << 31;
  require_form(file_.size() >= FileKind::kBytes + kTrailerBytes, kBadEnd);
  const std::uint64_t end = file_.size() - kTrailerBytes;
  const std::uint64_t size = Decoder(file_.read(end, kWordBytes)).word();
  fingerprint_ = Decoder(file_.read(end + kWordBytes, kWordBytes)).word();
  require_form(size <= std::min(end - FileKind::kBytes, kMaxIndexBytes), kBadEnd);
  const std::string index = file_.read(end - size, size + kWordBytes);
  require_form(checksum(index, checksum(kTableKind.opening())) == fingerprint_, kBadEnd);

  Decoder decoder(std::string_view(index).substr(0, size));
  header_ = decode_header(decoder);
  directory_ = decode_directory(decoder);
  decoder.finish();
  require_form(end_of_blocks(directory_) == end - size, "its blocks do not fill it");
  if (header_.layout) addressing_.emplace(*header_.layout);
  std::stable_sort(directory_.begin(), directory_.end(),
                   [](const BlockPlace& x, const BlockPlace& y) { return x.first_cell < y.first_cell; });
  const std::uint64_t cells = addressing_ ? addressing_->cell_count() : header_.heap_cells.value_or(HeapCells()).count;
  for (const BlockPlace& place : directory_) {
    require_form(place.end_cell <= cells, "a block lies outside the table");
    reach_.push_back(std::max(place.end_cell, reach_.empty() ? 0 : reach_.back()));
  }
}

void StoredTable::check_blocks() const {
  for (const BlockPlace& place : directory_) {
    throw_if_interrupted();
    file_.blaming_damage([&] { read_packed(file_, place); });
  }
}

std::string StoredTable::unpack(const BlockPlace& place) const {
  return decompress(read_packed(file_, place), kMaxBlockBytes);
}

std::unique_ptr<const Block> StoredTable::read_block(std::size_t number) const {
  assert(!lists_positions(header_) && number < directory_.size());
  auto block = std::make_unique<Block>();
  std::vector<Run>& runs = block->runs;
  file_.blaming_damage([&] {
    block->bytes = unpack(directory_[number]);
    runs = decode_runs(block->bytes, directory_[number], header_.layout ? header_.layout->planes.size() : 1,
                       header_.has_grundy);
    std::sort(runs.begin(), runs.end(), [](const Run& x, const Run& y) { return order_of(x) < order_of(y); });
    const auto overlap = [](const Run& x, const Run& y) {
      return order_of(y) < std::tuple(x.kind == RunKind::kValues, x.plane, x.end_cell());
    };
    require_form(std::adjacent_find(runs.begin(), runs.end(), overlap) == runs.end(), "two runs overlap");
  });
  return block;
}

void StoredTable::for_each_block_in(std::uint64_t first_cell, std::uint64_t end_cell,
                                    const std::function<void(std::size_t)>& visit) const {
  std::size_t number = std::upper_bound(reach_.begin(), reach_.end(), first_cell) - reach_.begin();
  for (; number < directory_.size() && directory_[number].first_cell < end_cell; ++number) {
    if (directory_[number].end_cell > first_cell) visit(number);
  }
}

void StoredTable::for_each_listed(const std::function<void(const Position&, Int)>& visit) const {
  assert(lists_positions(header_));
  for (const BlockPlace& place : directory_) {
    throw_if_interrupted();
    file_.blaming_damage([&] {
      const std::string bytes = unpack(place);
      for (Decoder decoder(bytes); !decoder.is_done();) {
        const Position position = decode_position(decoder, header_.game);
        visit(position, decoder.number(0, header_.has_grundy ? UINT32_MAX : 1));
      }
    });
  }
}

void CellReader::read(const Window& window, Word* is_p, std::int32_t* values) {
  assert(window.plane < table_.header().layout->planes.size());
  assert(window.extent.rows > 0 && window.extent.width <= window.extent.words * kWordBits);
  std::fill_n(is_p, span_of(window.extent), 0);
  if (values != nullptr) std::fill_n(values, span_of(window.extent) * kWordBits, 0);
  const auto copy_runs = [&](const std::vector<Run>& runs, bool are_values) {
    auto run = std::partition_point(runs.begin(), runs.end(), [&](const Run& one) {
      return std::tuple(one.kind == RunKind::kValues, one.plane, one.end_cell()) <=
             std::tuple(are_values, window.plane, window.first_cell);
    });
    for (; run != runs.end() && order_of(*run) < std::tuple(are_values, window.plane, end_of(window)); ++run)
      copy_run(*run, window, is_p, values);
  };
  table_.file().blaming_damage([&] {
    table_.for_each_block_in(window.first_cell, end_of(window), [&](std::size_t number) {
      const std::vector<Run>& runs = block(number).runs;
      copy_runs(runs, false);
      if (values != nullptr) copy_runs(runs, true);
    });
  });
}

const Block& CellReader::block(std::size_t number) {
  auto found = cache_.find(number);
  if (found == cache_.end()) {
    std::unique_ptr<const Block> block = table_.read_block(number);
    const std::size_t bytes = block->bytes.size() + block->runs.size() * sizeof(Run);
    while (!cache_.empty() && bytes_ + bytes > kCacheBytes) {
      forget(std::min_element(cache_.begin(), cache_.end(),
                              [](const auto& x, const auto& y) { return x.second.last_use < y.second.last_use; }));
    }
    bytes_ += bytes;
    found = cache_.emplace(number, Cached{std::move(block), bytes}).first;
  }
  found->second.last_use = ++uses_;
  return *found->second.block;
}

CellReader::Cache::iterator CellReader::forget(Cache::iterator cached) {
  bytes_ -= cached->second.bytes;
  return cache_.erase(cached);
}

void CellReader::forget_before(std::uint64_t cell) {
  for (auto cached = cache_.begin(); cached != cache_.end();)
    cached = table_.directory()[cached->first].end_cell <= cell ? forget(cached) : std::next(cached);
}

}  // namespace bouton
