// The values of all ways to part a total into so many heaps. Those for three heaps come from those for two, since the
// smallest heap leaves a total that is parted into two, and so on.
#pragma once

#include <span>
#include <vector>

#include "core/lanes/bits.h"
#include "core/solve/heaps/cuts.h"
#include "core/solve/heaps/value_array.h"

namespace bouton {

class SplitSets {
 public:
  explicit SplitSets(const ValueArray& values) : values_(values) {}

  // As bits, for at least two parts. It needs the values below the total, and is good until the next call.
  std::span<const Word> of(int parts, Int total);

 private:
  void widen(std::size_t words);
  void add_set(int parts);

  const ValueArray& values_;
  std::size_t words_ = 1;                  // of each set
  std::vector<std::vector<Word>> levels_;  // from two parts on: the sets of the totals 0, 1, 2, ...
  std::vector<Word> by_low_bits_;
};

// The values that a cut of the kind kTotals gives, as its range of totals slides along.
class TotalsWindow {
 public:
  explicit TotalsWindow(const HeapCut& cut) : cut_(cut) {}

  [[nodiscard]] const HeapCut& cut() const { return cut_; }
  void slide_to(Int heap, const ValueArray& values, SplitSets& sets);

  [[nodiscard]] Word word(std::size_t at) const { return at < present_.size() ? present_[at] : 0; }
  // The words before this one are full.
  [[nodiscard]] std::size_t first_open_word() const { return first_open_; }

 private:
  [[nodiscard]] bool only_grows() const { return cut_.low.is_constant() && cut_.high.slope >= 0; }
  void count(HeapValue value, int change);

  HeapCut cut_;
  Int first_ = 0;  // the totals that are counted
  Int end_ = 0;
  std::vector<Word> present_;
  std::vector<Int> counts_;  // only if totals also leave
  std::size_t first_open_ = 0;
};

}  // namespace bouton
