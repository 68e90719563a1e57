#include "core/table/writer.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/base/pulse.h"

namespace bouton {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{1} << 18;
constexpr std::uint64_t kCellsInValueRun = std::uint64_t{1} << 16;
constexpr std::uint64_t kSparse = 24;  // With fewer P-cells than one in this many, gaps are quicker and smaller.

template <class Narrow>
void narrow_into(std::string& bytes, const std::vector<std::uint32_t>& values) {
  bytes.resize(values.size() * sizeof(Narrow));
  char* to = bytes.data();
  for (const std::uint32_t value : values) {
    const auto narrow = static_cast<Narrow>(value);
    std::memcpy(std::exchange(to, to + sizeof narrow), &narrow, sizeof narrow);
  }
}

}  // namespace

void pack_values(const std::vector<std::uint32_t>& values, std::uint32_t bound, std::string& bytes) {
  if (bound <= UINT8_MAX) {
    narrow_into<std::uint8_t>(bytes, values);
  } else if (bound <= UINT16_MAX) {
    narrow_into<std::uint16_t>(bytes, values);
  } else {
    narrow_into<std::uint32_t>(bytes, values);
  }
}

TableWriter::TableWriter(const std::filesystem::path& target) : file_(target) { file_.append(kTableKind.opening()); }

TableWriter::TableWriter(const std::filesystem::path& target, const std::filesystem::path& draft, Directory written)
    : file_(target, draft, written.empty() ? 0 : end_of_blocks(written)), directory_(std::move(written)) {
  if (directory_.empty()) file_.append(kTableKind.opening());
}

void TableWriter::add_block(std::string_view packed, std::uint64_t first_cell, std::uint64_t end_cell) {
  const std::uint64_t sum = checksum(packed);
  const std::lock_guard lock(mutex_);
  file_.append(packed);
  directory_.push_back({end_of_blocks(directory_), packed.size(), first_cell, end_cell, sum});
}

const Directory& TableWriter::sync() {
  file_.sync();
  return directory_;
}

void TableWriter::commit(const TableHeader& header) {
  Encoder index;
  encode_header(index, header);
  encode_directory(index, directory_);
  index.word(index.bytes().size());
  index.word(checksum(index.bytes(), checksum(kTableKind.opening())));
  file_.append(index.bytes());
  file_.commit();
}

void BlockBuffer::add(const Run& run) {
  first_cell_ = block_.bytes().empty() ? run.first_cell : std::min(first_cell_, run.first_cell);
  end_cell_ = block_.bytes().empty() ? run.end_cell() : std::max(end_cell_, run.end_cell());
  encode_run(block_, run);
  flush_if_full();
}

void BlockBuffer::add(const Position& position, Int value) {
  encode_position(block_, position);
  block_.number(value);
  flush_if_full();
}

void BlockBuffer::flush_if_full() {
  if (block_.bytes().size() < kBlockBytes) return;
  was_full_ = true;
  flush();
}

void BlockBuffer::flush() {
  if (block_.bytes().empty()) return;
  if (block_.bytes().size() > kMaxBlockBytes) throw ResourceError("a position is too large for a stored table");
  writer_.add_block(compressor_.compress(block_.bytes()), first_cell_, end_cell_);
  block_.clear();
}

void BlockBuffer::expect_jump() {
  if (std::exchange(was_full_, false) || block_.bytes().size() >= kBlockBytes / 8) flush();
}

// Some whole rows of a tile, or a part of one row: the cells of one run.
struct TableSink::Piece {
  std::size_t plane = 0;
  std::uint64_t first_cell = 0;
  std::uint64_t row_cells = 0;
  std::size_t first_word = 0;
  Extent extent;
  bool is_whole = false;

  [[nodiscard]] std::uint64_t cells() const { return (extent.rows - 1) * row_cells + extent.width; }
  [[nodiscard]] Run run(RunKind kind, std::string_view data) const { return {kind, plane, first_cell, cells(), data}; }
  [[nodiscard]] Bits cut(Bits bits) const {
    return is_whole || bits.words == nullptr ? bits : Bits{bits.words + first_word, bits.inverted};
  }

  // Visits the cells of `bits` in order, each with its bit and its distance from the first cell.
  template <class Visit>
  void for_each(Bits bits, const Visit& visit) const {
    const std::size_t row_bits = extent.stride * kWordBits;
    std::size_t next_row = row_bits;
    std::uint64_t shift = 0;
    for_each_cell(bits, extent, [&](std::size_t bit) {
      for (; bit >= next_row; next_row += row_bits) shift += row_cells - row_bits;
      visit(bit, bit + shift);
    });
  }

  template <class Visit>
  static void cut_tile(const Cursor& cursor, std::size_t plane, std::uint64_t most_cells, const Visit& visit) {
    const Extent& tile = cursor.extent();
    const std::uint64_t row_cells = cursor.row_cells();
    const std::size_t rows = std::max<std::size_t>(most_cells / row_cells, 1);
    for (std::size_t row = 0; row < tile.rows; row += rows) {
      for (std::size_t lane = 0; lane < tile.width; lane += most_cells) {
        const std::size_t width = std::min(tile.width - lane, most_cells);
        pulse(words_for(width));
        const Extent extent{std::min(rows, tile.rows - row), width, width == tile.width ? tile.words : words_for(width),
                            tile.stride};
        visit(Piece{plane, cursor.first_cell() + row * row_cells + lane, row_cells,
                    row * tile.stride + lane / kWordBits, extent, extent.rows == tile.rows && width == tile.width});
      }
    }
  }
};

void TableSink::take(const Tile& tile) {
  for (std::size_t plane = 0; plane < tile.results.size(); ++plane) {
    const Results& results = tile.results[plane];
    Piece::cut_tile(tile.cursor, plane, kMaxRunCells, [&](const Piece& piece) {
      const Bits is_p = piece.cut(results.is_p);
      const std::uint64_t count = count_cells(is_p, piece.extent);
      if (count > 0) count* kSparse < piece.cells() ? add_gaps(piece, is_p, count) : add_bits(piece, is_p);
    });
    if (results.grundy == nullptr) continue;
    Piece::cut_tile(tile.cursor, plane, kCellsInValueRun, [&](const Piece& piece) {
      add_values(piece, piece.cut(tile.valid[plane]), results.grundy + piece.first_word * kWordBits);
    });
  }
}

void TableSink::add_gaps(const Piece& piece, Bits is_p, std::uint64_t count) {
  constexpr std::size_t kMaxGapBytes = 3;
  static_assert(kMaxRunCells <= std::uint64_t{1} << 7 * kMaxGapBytes);
  if (bytes_.size() < count * kMaxGapBytes) bytes_.resize(count * kMaxGapBytes);
  char* end = bytes_.data();
  std::uint64_t next = 0;
  piece.for_each(is_p, [&](std::size_t /*bit*/, std::uint64_t cell) {
    end = put_count(end, cell - next);
    next = cell + 1;
  });
  buffer_.add(piece.run(RunKind::kGaps, {bytes_.data(), end}));
}

void TableSink::add_bits(const Piece& piece, Bits is_p) {
  const Extent& extent = piece.extent;
  words_.assign(words_for(piece.cells()) + 1, 0);
  for (std::size_t row = 0; row < extent.rows; ++row) {
    Word* const to = words_.data() + row * piece.row_cells / kWordBits;
    const std::size_t shift = row * piece.row_cells % kWordBits;
    for (std::size_t word = 0; word < words_for(extent.width); ++word) {
      const Word set = word_of(is_p, row * extent.stride + word) & cells_of_word(extent, word);
      to[word] |= set << shift;
      to[word + 1] |= set >> 1 >> (kWordBits - 1 - shift);
    }
  }
  buffer_.add(piece.run(RunKind::kBits, {reinterpret_cast<const char*>(words_.data()), (piece.cells() + 7) / 8}));
}

void TableSink::add_values(const Piece& piece, Bits valid, const std::int32_t* values) {
  values_.assign(piece.cells(), 0);
  std::uint32_t all = 0;
  piece.for_each(valid, [&](std::size_t bit, std::uint64_t cell) { all |= values_[cell] = values[bit]; });
  if (all == 0) return;
  pack_values(values_, all, bytes_);
  buffer_.add(piece.run(RunKind::kValues, bytes_));
}

}  // namespace bouton
