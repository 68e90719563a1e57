#pragma once

#include <algorithm>
#include <vector>

#include "core/lanes/bits.h"
#include "core/solve/heaps/value_array.h"

namespace bouton {

// A set of values below a ceiling. Clearing it costs no more than the span of the marks.
class ValueMarks {
 public:
  void fit(std::uint64_t ceiling) { words_.resize(std::max(words_.size(), ceiling / kWordBits + 1)); }

  void mark(HeapValue value) {
    const std::size_t word = value / kWordBits;
    words_[word] |= Word{1} << value % kWordBits;
    first_ = std::min(first_, word);
    end_ = std::max(end_, word + 1);
  }

  void mark_all(std::span<const Word> set) {
    for (std::size_t word = 0; word < set.size(); ++word) words_[word] |= set[word];
    first_ = 0;
    end_ = std::max(end_, set.size());
  }

  // The nim-sums of the heaps x and rest - x, for x from `low` to `high`.
  template <class T>
  void mark_splits(const T* values, Int rest, Int low, Int high) {
    for (Int x = low; x <= high; ++x) mark(values[x] ^ values[rest - x]);
  }

  [[nodiscard]] Word word(std::size_t at) const { return words_[at]; }
  [[nodiscard]] bool has(HeapValue value) const { return test_bit(words_.data(), value); }

  void clear() {
    if (first_ + 1 == end_) {
      words_[first_] = 0;
    } else if (first_ < end_) {
      std::fill(words_.data() + first_, words_.data() + end_, 0);
    }
    first_ = words_.size();
    end_ = 0;
  }

 private:
  std::vector<Word> words_;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
};

}  // namespace bouton
