#include "verify/explore/position_box.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <numeric>
#include <set>

#include "core/base/wording.h"
#include "core/solve/solver.h"

namespace bouton {
namespace {

bool may_have_gaps(const TableSpec& spec) {
  return spec.bounds.total || !spec.game.rules->requirements.empty() || !spec.game.rules->states.empty();
}

void set_strides(PositionBox& box) {
  box.strides.resize(box.shape.size());
  box.cells = 1;
  for (auto axis = box.order.rbegin(); axis != box.order.rend(); ++axis) {
    box.strides[*axis] = box.cells;
    box.cells *= box.shape[*axis];
  }
}

template <class T>
Pages<T> whole_array(std::size_t cells) {
  Pages<T> array(cells);
  array.prefer_huge_pages();
  return array;
}

// The low eight bits, each as a byte.
Word bytes_of_bits(Word bits) {
  static_assert(std::endian::native == std::endian::little);
  constexpr Word kOnes = 0x0101010101010101U;
  return (((bits & 0xff) * kOnes & 0x8040201008040201U) + 0x7f * kOnes) >> 7 & kOnes;
}

// Writes no cell outside `counted`: it may be outside the box, or another thread's.
void mark_cells(std::uint8_t* cells, Int first, Int step, Word bits, Word counted) {
  if (step == 1 && std::popcount(bits) > 8) {
    for (; (counted & 0xff) == 0xff; counted >>= 8, bits >>= 8, first += 8) {
      const Word bytes = bytes_of_bits(bits);
      std::memcpy(cells + first, &bytes, sizeof bytes);
    }
  }
  for (; bits != 0; bits &= bits - 1) cells[first + step * std::countr_zero(bits)] = 1;
}

// An array is blocks of `is_kept.size()` slabs. The kept slabs move together.
template <class T>
void keep_slabs(const Pages<T>& array, std::size_t cells, std::size_t slab, const std::vector<bool>& is_kept) {
  T* to = array.data();
  for (const T* from = to; from != nullptr && from != array.data() + cells;) {
    pulse(slab * is_kept.size());
    for (const bool keeps : is_kept) {
      if (keeps) to = static_cast<T*>(std::memmove(to, from, slab * sizeof(T))) + slab;
      from += slab;
    }
  }
}

}  // namespace

std::size_t PositionBox::cell_of(std::span<const Int> row) const {
  assert(row.size() == shape.size());
  std::size_t offset = 0;
  for (std::size_t axis = 0; axis < row.size(); ++axis) offset += static_cast<std::size_t>(row[axis]) * strides[axis];
  return offset;
}

std::optional<Int> PositionBox::value_at(std::size_t cell) const {
  if (is_position.data() != nullptr && is_position[cell] == 0) return std::nullopt;
  return grundy.data() != nullptr ? grundy[cell] : 1 - is_p[cell];
}

PositionRows PositionBox::rows(bool with_n_positions, std::uint64_t memory) const {
  PositionRows rows(shape.size(), memory);
  std::vector<Int> row(shape.size());
  for (std::size_t cell = 0; cell < cells; ++cell) {
    if (!with_n_positions) {
      const auto* const next = static_cast<const std::uint8_t*>(std::memchr(&is_p[cell], 1, cells - cell));
      if (next == nullptr) break;
      cell = next - is_p.data();
    }
    const std::optional<Int> value = value_at(cell);
    if (!value) continue;
    for (std::size_t axis = 0; axis < row.size(); ++axis)
      row[axis] = static_cast<Int>(cell / strides[axis] % shape[axis]);
    rows.add(row, *value);
  }
  rows.sort();
  return rows;
}

double pile_cells(const TableSpec& spec) {
  double cells = 1;
  for (int pile = 0; pile < spec.game.piles; ++pile) cells *= static_cast<double>(pile_limit(spec.bounds, pile)) + 1;
  return cells;
}

double bytes_for_cell(const TableSpec& spec) {
  return 1 + (may_have_gaps(spec) ? 1 : 0) + (spec.grundy ? sizeof(std::int32_t) : 0);
}

void require_room_for_box(const TableSpec& spec, double cells, std::uint64_t memory) {
  const double bytes = cells * bytes_for_cell(spec);
  if (bytes < static_cast<double>(memory)) return;
  throw ResourceError(fmt::format("the arrays of this table need {}, but there is only {} of memory. Lower the bounds.",
                                  size_words(bytes), size_words(static_cast<double>(memory))));
}

BoxCollector::BoxCollector(const TableSpec& spec, std::uint64_t memory) : spec_(spec), memory_(memory) {
  assert(!spec.game.sorted);
}

void BoxCollector::allocate(std::vector<std::size_t> order) {
  box_ = {};
  double cells = pile_cells(spec_);
  for (int pile = 0; pile < spec_.game.piles; ++pile) box_.shape.push_back(pile_limit(spec_.bounds, pile) + 1);
  for (const std::vector<Value>& values : states_) {
    box_.shape.push_back(values.size());
    cells *= static_cast<double>(values.size());
  }
  require_room_for_box(spec_, cells, memory_);
  box_.order = std::move(order);
  set_strides(box_);
  box_.is_p = whole_array<std::uint8_t>(box_.cells);
  if (spec_.grundy) box_.grundy = whole_array<std::int32_t>(box_.cells);
  if (!may_have_gaps(spec_)) return;
  box_.is_position = whole_array<std::uint8_t>(box_.cells);
  for (std::size_t cell = 0; spec_.grundy && cell < box_.cells; cell += kWordsBetweenPulses) {
    pulse(kWordsBetweenPulses);
    std::fill_n(&box_.grundy[cell], std::min(kWordsBetweenPulses, box_.cells - cell), kNoGrundy);
  }
}

void BoxCollector::start_tiles(const Layout& layout) {
  if (layout.sorted) throw std::logic_error("a box was solved as multisets");
  entries_.reset();
  const std::size_t piles = spec_.game.piles;
  states_.assign(spec_.game.rules->states.size(), {});
  std::vector<std::size_t> inner;
  for (const Axis& axis : layout.axes) {
    inner.push_back(axis.index + (axis.is_state ? piles : 0));
    if (!axis.is_state) continue;
    require_room_for_box(spec_, pile_cells(spec_) * static_cast<double>(axis.size), memory_);
    for (Int value = 0; value < axis.size; ++value) states_[axis.index].emplace_back(axis.low + value);
  }
  std::vector<std::size_t> order;
  plane_starts_.assign(layout.planes.size(), 0);
  for (std::size_t state = 0; state < states_.size(); ++state) {
    if (std::ranges::count(inner, piles + state) > 0) continue;
    order.push_back(piles + state);
    std::set<Value> values;
    for (const std::vector<Value>& plane : layout.planes) values.insert(plane[state]);
    states_[state].assign(values.begin(), values.end());
  }
  const std::vector<std::size_t> outer = order;
  order.insert(order.end(), inner.begin(), inner.end());
  allocate(std::move(order));
  for (const std::size_t axis : outer) {
    const std::vector<Value>& values = states_[axis - piles];
    for (std::size_t plane = 0; plane < layout.planes.size(); ++plane) {
      const auto place = std::lower_bound(values.begin(), values.end(), layout.planes[plane][axis - piles]);
      plane_starts_[plane] += (place - values.begin()) * static_cast<Int>(box_.strides[axis]);
    }
  }
  find_runs(layout);
}

void BoxCollector::find_runs(const Layout& layout) {
  const auto stride_of = [&](const Axis& axis) {
    return static_cast<Int>(box_.strides[axis.index + (axis.is_state ? spec_.game.piles : 0)]);
  };
  runs_.clear();
  for (std::size_t at = layout.axes.size(); at-- > 0;) {
    const Axis& axis = layout.axes[at];
    Int step = stride_of(axis);
    // With the weighted sum fixed, a token more on this pile is its weight less on the pile that the sum replaces.
    if (!layout.shear.empty() && at > 0 && !axis.is_state) step -= layout.shear[axis.index] * stride_of(layout.axes[0]);
    if (!runs_.empty() && step == runs_.back().step * static_cast<Int>(runs_.back().cells)) {
      runs_.back().cells *= axis.size;
    } else {
      runs_.push_back({static_cast<std::uint64_t>(axis.size), step});
    }
  }
}

void BoxCollector::take_tile(const Tile& tile, std::size_t plane, Bits counted) {
  const Extent& extent = tile.cursor.extent();
  const Run& inner = runs_.front();
  for (std::size_t row = 0; row < extent.rows; ++row) {
    const std::size_t row_bit = row * extent.stride * kWordBits;
    for (std::size_t lane = 0; lane < extent.width;) {
      std::uint64_t rest = tile.cursor.first_cell() + row * tile.cursor.row_cells() + lane;
      const std::size_t end = std::min<std::uint64_t>(extent.width, lane + inner.cells - rest % inner.cells);
      Int cell = plane_starts_[plane];
      for (const Run& run : runs_) {
        cell += static_cast<Int>(rest % run.cells) * run.step;
        rest /= run.cells;
      }
      while (lane < end) {
        const std::size_t bit = row_bit + lane;
        const std::size_t count = std::min(end - lane, kWordBits - bit % kWordBits);
        const Word wanted = word_of(counted, bit / kWordBits) >> bit % kWordBits & low_bits(count);
        if (wanted != 0) copy_cells(tile, plane, wanted, bit, cell);
        lane += count;
        cell += static_cast<Int>(count) * inner.step;
        pulse();
      }
    }
  }
}

// `counted` has the cells from `bit` on, which lie in one word of the tile and in one run.
void BoxCollector::copy_cells(const Tile& tile, std::size_t plane, Word counted, std::size_t bit, Int first_cell) {
  const Results& results = tile.results[plane];
  const Int step = runs_.front().step;
  assert(static_cast<std::size_t>(first_cell + step * std::countr_zero(counted)) < box_.cells);
  assert(static_cast<std::size_t>(first_cell + step * (63 - std::countl_zero(counted))) < box_.cells);
  const Word is_p = word_of(results.is_p, bit / kWordBits) >> bit % kWordBits & counted;
  mark_cells(box_.is_p.data(), first_cell, step, is_p, counted);
  if (box_.is_position.data() != nullptr) mark_cells(box_.is_position.data(), first_cell, step, counted, counted);
  if (!spec_.grundy) return;
  if (step == 1 && (counted & (counted + 1)) == 0) {
    std::copy_n(results.grundy + bit, std::countr_one(counted), &box_.grundy[first_cell]);
    return;
  }
  for (; counted != 0; counted &= counted - 1) {
    const int lane = std::countr_zero(counted);
    box_.grundy[first_cell + step * lane] = results.grundy[bit + lane];
  }
}

void BoxCollector::allocate_in_order() {
  std::vector<std::size_t> order(spec_.game.piles + states_.size());
  std::iota(order.begin(), order.end(), 0);
  allocate(std::move(order));
}

void BoxCollector::start_entries() {
  if (spec_.game.rules->states.empty()) return allocate_in_order();
  box_ = {};
  entries_.emplace(spec_, true, memory_);
}

void BoxCollector::take_entry(const Entry& entry) {
  if (entries_) return entries_->take_entry(entry);
  const std::vector<Int>& piles = entry.position.piles;
  fill_cell(piles.empty() ? 0 : box_.cell_of(piles), entry.grundy.value_or(entry.is_p ? 0 : 1));
}

void BoxCollector::fill_cell(std::size_t cell, Int value) {
  pulse();
  box_.is_p[cell] = value == 0 ? 1 : 0;
  if (box_.is_position.data() != nullptr) box_.is_position[cell] = 1;
  if (spec_.grundy) box_.grundy[cell] = static_cast<std::int32_t>(value);
}

void BoxCollector::fill_from_entries() {
  const PositionRows rows = entries_->finish(states_);
  allocate_in_order();
  for (std::size_t at = 0; at < rows.size(); ++at) fill_cell(box_.cell_of(rows.row(at)), rows.value(at));
}

// The solver's region may have values that only positions outside the bounds take.
void BoxCollector::drop_unused_values(std::size_t state) {
  const std::size_t axis = spec_.game.piles + state;
  const std::size_t slab = box_.strides[axis];
  std::vector<bool> is_used(box_.shape[axis]);
  std::size_t used = 0;
  for (std::size_t first = 0; first < box_.cells && used < is_used.size(); first += slab * is_used.size()) {
    pulse(slab * is_used.size());
    for (std::size_t value = 0; value < is_used.size(); ++value) {
      if (is_used[value] || std::memchr(&box_.is_position[first + value * slab], 1, slab) == nullptr) continue;
      is_used[value] = true;
      ++used;
    }
  }
  if (used == is_used.size()) return;
  keep_slabs(box_.is_p, box_.cells, slab, is_used);
  keep_slabs(box_.is_position, box_.cells, slab, is_used);
  keep_slabs(box_.grundy, box_.cells, slab, is_used);
  std::vector<Value> values;
  for (std::size_t value = 0; value < is_used.size(); ++value) {
    if (is_used[value]) values.push_back(states_[state][value]);
  }
  states_[state] = std::move(values);
  box_.shape[axis] = used;
  set_strides(box_);
}

PositionBox BoxCollector::finish(StateLists& states) {
  if (entries_) fill_from_entries();
  for (std::size_t state = 0; state < states_.size(); ++state) drop_unused_values(state);
  states = std::move(states_);
  return std::move(box_);
}

}  // namespace bouton
