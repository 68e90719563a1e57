#include "core/solve/tiles/layered_values.h"

#include <algorithm>

namespace bouton {

std::uint64_t LayeredValues::start(Bits valid, const Extent& extent) {
  layers_ = 0;
  first_waiting_ = 0;
  write_bits(unvalued_.data(), valid, extent);
  write_bits(is_p_.data(), kNoCells, extent);
  return count_cells(valid, extent);
}

std::uint64_t LayeredValues::add_layer(Bits cells, const Extent& extent) {
  if (layers_ == first_waiting_ + kLayersAtOnce) write_waiting();
  const std::size_t layer = layers_++;
  if (layer == 0) write_bits(is_p_.data(), cells, extent);
  Word* const unvalued = unvalued_.data();
  std::vector<std::uint32_t>& waiting = waiting_[layer - first_waiting_];
  waiting.resize(cells.packed != nullptr ? cells.occupied.size() : 0);
  Word others = 0;
  for (std::size_t i = 0, size = waiting.size(); i < size; ++i) {
    const Word word = cells.packed[i];
    unvalued[cells.occupied[i]] &= ~word;
    waiting[i] = cells.occupied[i] * kWordBits + std::countr_zero(word);
    others |= word & (word - 1);
  }
  if (!waiting.empty() && others == 0) return waiting.size();

  std::int32_t* const values = values_.data();
  std::uint64_t count = 0;
  for_each_cell(cells, extent, [&](std::size_t bit) {
    values[bit] = static_cast<std::int32_t>(layer);
    unvalued[bit / kWordBits] &= ~(Word{1} << bit % kWordBits);
    ++count;
  });
  return count;
}

void LayeredValues::write_waiting() {
  const std::span lists = std::span(waiting_).first(layers_ - first_waiting_);
  const auto first = static_cast<std::int32_t>(first_waiting_);
  std::int32_t* const values = values_.data();
  std::size_t longest = 0;
  for (const std::vector<std::uint32_t>& list : lists) longest = std::max(longest, list.size());
  constexpr std::size_t kCellsAtOnce = 8;
  for (std::size_t done = 0; done < longest; done += kCellsAtOnce) {
    std::int32_t value = first;
    for (const std::vector<std::uint32_t>& list : lists) {
      const std::uint32_t* const bits = list.data();
      for (std::size_t i = done, end = std::min(done + kCellsAtOnce, list.size()); i < end; ++i)
        values[bits[i]] = value;
      ++value;
    }
  }
  first_waiting_ = layers_;
}

Results LayeredValues::finish() {
  write_waiting();
  return {{is_p_.data(), false}, values_.data()};
}

}  // namespace bouton
