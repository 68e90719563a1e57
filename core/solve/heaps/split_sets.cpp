#include "core/solve/heaps/split_sets.h"

#include <algorithm>
#include <bit>
#include <cassert>

#include "core/base/pulse.h"

namespace bouton {
namespace {

// Bit i goes to bit i ^ value.
Word xor_places(Word set, std::size_t value) {
  Word low_halves = low_bits(32);
  for (std::size_t half = 32; half > 0; half /= 2, low_halves ^= low_halves << half) {
    if ((value & half) != 0) set = (set & low_halves) << half | (set >> half & low_halves);
  }
  return set;
}

}  // namespace

void SplitSets::widen(std::size_t words) {
  for (std::vector<Word>& level : levels_) {
    std::vector<Word> wider(level.size() / words_ * words);
    for (std::size_t set = 0; set < level.size() / words_; ++set)
      std::copy_n(&level[set * words_], words_, &wider[set * words]);
    level = std::move(wider);
  }
  words_ = words;
}

void SplitSets::add_set(int parts) {
  std::vector<Word>& level = levels_[parts - 2];
  const std::size_t words = words_;
  const auto total = static_cast<Int>(level.size() / words);
  pulse(total * (parts == 2 ? 1 : words));
  level.resize(level.size() + words);
  Word* const set = &level[total * words];
  values_.visit([&](const auto* values) {
    if (parts == 2) {
      for (Int x = 1; 2 * x <= total; ++x) {
        const HeapValue sum = values[x] ^ values[total - x];
        set[sum / kWordBits] |= Word{1} << sum % kWordBits;
      }
      return;
    }
    // The high bits of a heap's value only move whole words. The low bits are applied once, to all that share them.
    by_low_bits_.assign(kWordBits * words, 0);
    for (Int x = 1; parts * x <= total; ++x) {
      const Word* const others = &levels_[parts - 3][(total - x) * words];
      Word* const sums = &by_low_bits_[values[x] % kWordBits * words];
      const std::size_t high = values[x] / kWordBits;
      for (std::size_t word = 0; word < words; ++word) sums[word ^ high] |= others[word];
    }
    for (std::size_t low = 0; low < kWordBits; ++low) {
      for (std::size_t word = 0; word < words; ++word) set[word] |= xor_places(by_low_bits_[low * words + word], low);
    }
  });
}

std::span<const Word> SplitSets::of(int parts, Int total) {
  assert(parts >= 2 && total >= 0 && total <= values_.size());
  const std::size_t words = words_for(values_.ceiling());
  levels_.resize(std::max<std::size_t>(levels_.size(), parts - 1));
  // A vector that grows may take twice its size.
  const double bytes =
      2.0 * sizeof(Word) * static_cast<double>(levels_.size() * words) * static_cast<double>(values_.size());
  if (bytes > values_.room()) fail_heap_memory(values_.size());
  if (words > words_) widen(words);
  for (int level = 2; level <= parts; ++level) {
    while (levels_[level - 2].size() <= total * words_) add_set(level);
  }
  return std::span(levels_[parts - 2]).subspan(total * words_, words_);
}

void TotalsWindow::count(HeapValue value, int change) {
  const std::size_t word = value / kWordBits;
  const Word bit = Word{1} << value % kWordBits;
  if (only_grows() || (counts_[value] += change) > 0) {
    present_[word] |= bit;
  } else {
    present_[word] &= ~bit;
    first_open_ = std::min(first_open_, word);
  }
}

void TotalsWindow::slide_to(Int heap, const ValueArray& values, SplitSets& sets) {
  assert(cut_.kind == HeapCut::Kind::kTotals && cut_.parts > 0);
  if (present_.size() <= values.ceiling() / kWordBits) {
    if (static_cast<double>(values.ceiling()) * (only_grows() ? 0.25 : 12) > values.room()) fail_heap_memory(heap);
    present_.resize(values.ceiling() / kWordBits + 1);
    if (!only_grows()) counts_.resize(present_.size() * kWordBits);
  }
  const auto count_total = [&](Int total, int change) {
    if (cut_.parts == 1) return count(values[total], change);
    const std::span<const Word> set = sets.of(cut_.parts, total);
    for (std::size_t word = 0; word < set.size(); ++word) {
      for (Word left = set[word]; left != 0; left &= left - 1) count(word * kWordBits + std::countr_zero(left), change);
    }
  };
  const Int first = cut_.low.at(heap);
  const Int end = std::max(first, cut_.high.at(heap) + 1);
  if (first_ == end_) first_ = end_ = first;
  // It grows before it shrinks, so no count falls below 0.
  for (; end_ < end; ++end_) count_total(end_, 1);
  for (; first_ > first; --first_) count_total(first_ - 1, 1);
  for (; first_ < first; ++first_) count_total(first_, -1);
  for (; end_ > end; --end_) count_total(end_ - 1, -1);
  while (present_[first_open_] == kAllOnes) ++first_open_;
}

}  // namespace bouton
