#include "core/table/kept_cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>

#include "core/base/wording.h"

namespace bouton {
namespace {

constexpr int kDigitBits = 8;
constexpr std::uint64_t kEdgeCells = 2 * kWordBits;  // a run of cells need not start or end on a word

// Two slices may share a word, so every access is atomic. A relaxed one is a plain load or store.
Word load_shared(Word& word) { return std::atomic_ref(word).load(std::memory_order_relaxed); }

void store_shared(Word& word, Word bits, Word mask) {
  const std::atomic_ref shared(word);
  if (mask == kAllOnes) return shared.store(bits, std::memory_order_relaxed);
  const Word wrong = (load_shared(word) ^ bits) & mask;
  if (wrong != 0) shared.fetch_xor(wrong, std::memory_order_relaxed);
}

}  // namespace

KeptCells::KeptCells(const Grid& grid, bool has_grundy) : grid_(grid), has_grundy_(has_grundy) {
  for (std::size_t plane = 0; plane < grid.plane_count(); ++plane) has_holes_ |= grid.valid(plane) != kTrue;
}

std::uint64_t KeptCells::ring_for(std::uint64_t cells) const {
  return std::bit_ceil(std::min(cells, cell_count()) + kEdgeCells);
}

Solver::Cost KeptCells::cost(std::uint64_t cells) const {
  constexpr double kSecondsForBits = 5e-11;
  constexpr double kSecondsForValue = 5e-10;
  const auto planes = static_cast<double>(grid_.plane_count());
  const double bits = (has_holes_ ? 2.0 : 1.0) / kDigitBits;
  const double memory =
      planes * static_cast<double>(std::min(ring_for(cells), cell_count())) * (bits + (has_grundy_ ? 1 : 0));
  const double addresses = planes * static_cast<double>(ring_for(cells)) * (bits + (has_grundy_ ? 4 : 0));
  return {memory, planes * static_cast<double>(cell_count()) * (has_grundy_ ? kSecondsForValue : kSecondsForBits),
          addresses - memory};
}

void KeptCells::allocate(std::uint64_t cells, double spare) {
  ring_ = ring_for(cells);
  spare_ = spare;
  digit_bytes_ = static_cast<double>(std::min(ring_, cell_count())) * static_cast<double>(grid_.plane_count());
  state_ = {};
  const std::size_t all = ring_ * grid_.plane_count();
  sets_ = {Pages<Word>(all / kWordBits), Pages<Word>(has_holes_ ? all / kWordBits : 0)};
  for (Pages<std::uint8_t>& digit : digits_) digit = Pages<std::uint8_t>(has_grundy_ ? all : 0);
}

// A thread that sees the old width writes only to places whose higher digits are still 0: whoever used those places
// before had finished, so it would have seen the new width through them.
std::size_t KeptCells::width() const { return std::atomic_ref(state_.width).load(std::memory_order_relaxed); }

void KeptCells::make_room_for(Int value) {
  const std::uint64_t wanted = (std::bit_width(static_cast<std::uint32_t>(value)) + kDigitBits - 1) / kDigitBits;
  std::uint64_t now = width();
  if (wanted <= now) return;
  if (const double more = static_cast<double>(wanted - 1) * digit_bytes_; more > spare_) {
    throw ResourceError(
        fmt::format("not enough memory: to keep Grundy values as large as {} for a claim takes {} more than there is",
                    value, size_words(more - spare_)));
  }
  while (now < wanted && !std::atomic_ref(state_.width).compare_exchange_weak(now, wanted)) continue;
}

void KeptCells::put_bits(Word* ring, const Cursor& cursor, Bits bits) const {
  const Extent& extent = cursor.extent();
  const std::uint64_t mask = ring_ / kWordBits - 1;
  const std::size_t words = words_for(extent.width);
  const std::uint64_t first = cursor.first_cell();
  const std::uint64_t row_cells = cursor.row_cells();
  for (std::size_t row = 0; row < extent.rows; ++row) {
    const std::uint64_t place = place_of(first + row * row_cells);
    const std::size_t shift = place % kWordBits;
    const std::size_t end = shift + extent.width;
    Word before = 0;
    for (std::size_t word = 0; word * kWordBits < end; ++word) {
      const Word own = word < words ? word_of(bits, row * extent.stride + word) : 0;
      store_shared(ring[(place / kWordBits + word) & mask], own << shift | before >> 1 >> (kWordBits - 1 - shift),
                   low_bits(end - word * kWordBits) & (word == 0 ? kAllOnes << shift : kAllOnes));
      before = own;
    }
  }
}

void KeptCells::put_values(const Tile& tile, std::size_t plane) {
  const Extent& extent = tile.cursor.extent();
  const auto row_of = [&](std::size_t row) {
    return std::span(tile.results[plane].grundy + row * extent.stride * kWordBits, extent.width);
  };
  std::uint32_t any = 0;
  for (std::size_t row = 0; row < extent.rows; ++row) {
    for (const std::int32_t value : row_of(row)) any |= static_cast<std::uint32_t>(value);
  }
  if (std::uint64_t{any} >> width() * kDigitBits != 0) {
    std::int32_t most = 0;  // A cell that is not valid may hold anything.
    for_each_cell(tile.valid[plane], extent,
                  [&](std::size_t bit) { most = std::max(most, tile.results[plane].grundy[bit]); });
    make_room_for(most);
  }
  for (std::size_t digit = 0, digit_count = width(); digit < digit_count; ++digit) {
    for (std::size_t row = 0; row < extent.rows; ++row) {
      std::uint64_t place = place_of(tile.cursor.first_cell() + row * tile.cursor.row_cells());
      for (std::span left = row_of(row); !left.empty(); place = 0) {
        const std::span run = left.first(std::min<std::size_t>(left.size(), ring_ - place));
        std::ranges::transform(run, digits(digit, plane) + place, [shift = digit * kDigitBits](std::int32_t value) {
          return static_cast<std::uint8_t>(value >> shift);
        });
        left = left.subspan(run.size());
      }
    }
  }
}

void KeptCells::put(const Tile& tile) {
  for (std::size_t plane = 0; plane < grid_.plane_count(); ++plane) {
    pulse_if_long(tile.cursor.extent());
    put_bits(words(Set::kP, plane), tile.cursor, tile.results[plane].is_p);
    if (has_holes_) put_bits(words(Set::kValid, plane), tile.cursor, tile.valid[plane]);
    if (has_grundy_) put_values(tile, plane);
  }
}

void KeptCells::put(Address address, Int value) {
  const std::uint64_t place = place_of(address.cell);
  const Word bit = Word{1} << place % kWordBits;
  store_shared(words(Set::kP, address.plane)[place / kWordBits], value == 0 ? bit : 0, bit);
  if (has_holes_) store_shared(words(Set::kValid, address.plane)[place / kWordBits], bit, bit);
  if (!has_grundy_) return;
  make_room_for(value);
  for (std::size_t digit = 0; digit < width(); ++digit)
    digits(digit, address.plane)[place] = static_cast<std::uint8_t>(value >> digit * kDigitBits);
}

void KeptCells::read(Set set, std::size_t plane, const Cursor& cursor, Int distance, Word* out) const {
  const Extent& extent = cursor.extent();
  Word* const ring = words(set, plane);
  const std::uint64_t mask = ring_ / kWordBits - 1;
  const std::uint64_t first = cursor.first_cell() + static_cast<std::uint64_t>(distance);
  const std::uint64_t row_cells = cursor.row_cells();
  for (std::size_t row = 0; row < extent.rows; ++row) {
    const std::uint64_t place = place_of(first + row * row_cells);
    const std::size_t shift = place % kWordBits;
    Word low = load_shared(ring[place / kWordBits]);
    for (std::size_t word = 0, count = extent.words; word < count; ++word) {
      const Word high = load_shared(ring[(place / kWordBits + word + 1) & mask]);
      out[row * extent.stride + word] = low >> shift | high << 1 << (kWordBits - 1 - shift);
      low = high;
    }
  }
  clear_padding(out, extent);
}

void KeptCells::read_values(std::size_t plane, const Cursor& cursor, Int distance, std::int32_t* out) const {
  const Extent& extent = cursor.extent();
  const std::size_t digit_count = width();
  for (std::size_t row = 0; row < extent.rows; ++row) {
    const Int first = static_cast<Int>(cursor.first_cell() + row * cursor.row_cells()) + distance;
    const Int end = std::min(first + static_cast<Int>(extent.width), static_cast<Int>(cell_count()));
    for (Int cell = std::max<Int>(first, 0), count = 0; cell < end; cell += count) {
      const std::uint64_t place = place_of(cell);
      count = std::min(end - cell, static_cast<Int>(ring_ - place));
      std::int32_t* const run = out + row * extent.stride * kWordBits + (cell - first);
      std::copy_n(digits(0, plane) + place, count, run);
      for (std::size_t digit = 1; digit < digit_count; ++digit) {
        const std::uint8_t* const higher = digits(digit, plane) + place;
        for (Int i = 0; i < count; ++i) run[i] = (run[i] | higher[i] << digit * kDigitBits) & (kMaxFastGrundy - 1);
      }
    }
  }
}

std::optional<Int> KeptCells::at(Address address) const {
  const std::uint64_t place = place_of(address.cell);
  const auto is_in = [&](Set set) {
    return (load_shared(words(set, address.plane)[place / kWordBits]) >> place % kWordBits & 1) != 0;
  };
  if (has_holes_ && !is_in(Set::kValid)) return std::nullopt;
  if (!has_grundy_) return is_in(Set::kP) ? 0 : 1;
  Int value = 0;
  for (std::size_t digit = width(); digit-- > 0;) value = value << kDigitBits | digits(digit, address.plane)[place];
  return value;
}

// The ring is turned until those cells are at its start.
std::vector<std::span<std::byte>> KeptCells::latest(std::uint64_t count, std::uint64_t end) {
  const std::uint64_t origin = count >= cell_count() ? 0 : (end - std::min(end, count)) / kWordBits * kWordBits;
  const std::uint64_t turn = place_of(origin);
  const std::uint64_t cells = words_for(std::min(count, cell_count()) + kWordBits) * kWordBits;
  state_.origin = origin;
  std::vector<std::span<std::byte>> parts{std::as_writable_bytes(std::span(&state_, 1))};
  const auto add = [&](auto* ring, std::size_t cells_in_item, bool is_used) {
    if (is_used) std::rotate(ring, ring + turn / cells_in_item, ring + ring_ / cells_in_item);
    parts.push_back(std::as_writable_bytes(std::span(ring, cells / cells_in_item)));
  };
  for (std::size_t plane = 0; plane < grid_.plane_count(); ++plane) {
    add(words(Set::kP, plane), kWordBits, true);
    if (has_holes_) add(words(Set::kValid, plane), kWordBits, true);
    for (std::size_t digit = 0; has_grundy_ && digit < digits_.size(); ++digit)
      add(digits(digit, plane), 1, digit < width());
  }
  return parts;
}

}  // namespace bouton
