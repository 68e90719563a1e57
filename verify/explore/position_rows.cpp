#include "verify/explore/position_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <numeric>

#include "core/base/wording.h"
#include "core/space/collections.h"
#include "verify/check/tile_claims.h"

namespace bouton {

void PositionRows::add(std::span<const Int> row, Int value) {
  assert(row.size() == width_);
  pulse();
  // Growing and sorting each need a second copy for a while.
  if (2 * (numbers_.size() + width_ + 2 + size()) * sizeof(Int) > memory_) {
    throw ResourceError(fmt::format("there is only {} of memory, and the rows of this table fill it after {}",
                                    size_words(static_cast<double>(memory_)), counted(size(), "position")));
  }
  numbers_.insert(numbers_.end(), row.begin(), row.end());
  numbers_.push_back(value);
}

void PositionRows::sort() {
  const Phase phase("sorting positions");
  const auto is_before = [this](std::size_t x, std::size_t y) {
    pulse();
    return std::ranges::lexicographical_compare(row(x), row(y));
  };
  std::vector<std::size_t> order(size());
  std::iota(order.begin(), order.end(), 0);
  if (std::is_sorted(order.begin(), order.end(), is_before)) return;
  std::sort(order.begin(), order.end(), is_before);
  std::vector<Int> sorted;
  sorted.reserve(numbers_.size());
  for (const std::size_t at : order) {
    pulse();
    sorted.insert(sorted.end(), row(at).data(), row(at).data() + width_ + 1);
  }
  numbers_ = std::move(sorted);
}

std::optional<Int> PositionRows::value_of(std::span<const Int> wanted) const {
  std::size_t first = 0;
  for (std::size_t end = size(); first < end;) {
    const std::size_t middle = std::midpoint(first, end);
    if (std::ranges::lexicographical_compare(row(middle), wanted)) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first < size() && std::ranges::equal(row(first), wanted) ? std::optional(value(first)) : std::nullopt;
}

std::size_t pile_columns(const TableSpec& spec) {
  return is_heap_game(spec.game) && spec.bounds.total ? std::max<Int>(most_tokens(spec.bounds), 1) : spec.game.piles;
}

RowCollector::RowCollector(const TableSpec& spec, bool keeps_n_positions, std::uint64_t memory)
    : piles_(pile_columns(spec)),
      keeps_n_positions_(keeps_n_positions),
      memory_(memory),
      arrivals_(spec.game.rules->states.size()),
      rows_(piles_ + arrivals_.size(), memory) {}

void RowCollector::start_tiles(const Layout& layout) {
  start_entries();
  layout_ = &layout;
}

void RowCollector::take_tile(const Tile& tile, std::size_t plane, Bits counted) {
  const std::lock_guard lock(mutex_);
  for_each_cell(keeps_n_positions_ ? counted : tile.results[plane].is_p, tile.cursor.extent(), [&](std::size_t bit) {
    if (has_bit(counted, bit)) take_entry(entry_in(*layout_, tile, plane, bit));
  });
}

void RowCollector::start_entries() {
  rows_ = PositionRows(rows_.width(), memory_);
  arrivals_.assign(arrivals_.size(), {});
}

void RowCollector::take_entry(const Entry& entry) {
  if (!entry.is_p && !keeps_n_positions_) return;
  const Position& position = entry.position;
  assert(position.piles.size() <= piles_);
  row_.assign(piles_ - position.piles.size(), 0);
  row_.insert(row_.end(), position.piles.begin(), position.piles.end());
  for (std::size_t state = 0; state < arrivals_.size(); ++state)
    row_.push_back(arrivals_[state].try_emplace(position.state[state], arrivals_[state].size()).first->second);
  rows_.add(row_, entry.grundy.value_or(entry.is_p ? 0 : 1));
}

PositionRows RowCollector::finish(StateLists& states) {
  states.assign(arrivals_.size(), {});
  for (std::size_t state = 0; state < arrivals_.size(); ++state) {
    std::vector<Int> places(arrivals_[state].size());
    for (const auto& [value, arrival] : arrivals_[state]) {
      places[arrival] = std::ssize(states[state]);
      states[state].push_back(value);
    }
    for (std::size_t at = 0; at < rows_.size(); ++at) {
      Int& number = rows_.row(at)[piles_ + state];
      number = places[number];
    }
  }
  rows_.sort();
  return std::move(rows_);
}

}  // namespace bouton
