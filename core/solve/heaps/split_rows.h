// The long runs of splits in two, for a block of consecutive heaps at once.
//
// Each value has a bitmap of the recent heaps that are worth it. Take a heap x of value c. The heaps n of a block for
// which the split (x, n - x) is worth w are then one unaligned load from the bitmap of w ^ c. The row of w is the OR of
// such loads, over all rare heaps if w is common, and otherwise over the heaps that gave w before. So each bit of a row
// is a real option, and most values below a heap's own are ruled out at about a hundredth of a load each.
//
// The heaps are then settled one by one. A value that its row does not rule out is sought among the splits with a small
// heap, whose other heap may lie in the block. After that, a common value can come only from the few rare heaps that
// were not in the rows. Any other is sought among all splits, and the heap that gives it joins its row. Nothing is
// guessed.
#pragma once

#include <atomic>
#include <cassert>
#include <vector>

#include "core/base/pages.h"
#include "core/base/pulse.h"
#include "core/solve/heaps/rare_heaps.h"
#include "core/solve/heaps/split_kernels.h"

namespace bouton {

class SplitRows {
 public:
  static constexpr std::uint64_t kMaxCeiling = 4096;

  // Whether rows can serve this cut from the heap n on.
  static bool suits(const HeapCut& cut, Int n);

  SplitRows(const ValueArray& values, const std::vector<HeapCut>& splits);

  // Gets the rows of the block that holds the next heap, and returns the end of that block. If it has work for other
  // threads too, `helpers()` of them may call cover_ahead() meanwhile, and this thread must before the next start.
  Int start_block(int threads);
  [[nodiscard]] int helpers() const { return helpers_; }
  void cover_ahead();

  // Which of 64 values the rows show to be options of this heap of the block.
  [[nodiscard]] Word known_options(Int heap, std::size_t word) const {
    const auto lane = static_cast<std::size_t>(heap - block_.first);
    assert(lane < kBlockHeaps);
    const std::size_t row = word * kWordBits + lane % kWordBits;
    return row < block_.rows.size() ? block_.rows[row][lane / kWordBits] : 0;
  }

  // Whether some split is worth a value that known_options() lacks. `values` are those of the heaps below this one.
  template <class T>
  bool has_option(const T* values, Int heap, HeapValue value) {
    for (const Run& run : runs_) {
      const T* const partners = values + (heap - run.cut.take - run.far + 1);
      if (any_xor_is(sizeof(T), run.near.data(), partners, near_, value)) return true;
    }
    if (!classes_.is_common(heap, value)) return search_all(heap, value);
    return (value >= block_.limit || block_.rare_in_rows < rare_.size()) && search_rare(heap, value);
  }

  void settle(Int heap, HeapValue value) {
    if (classes_.mask != 0 && !classes_.is_common(heap, value)) rare_.push_back(heap);
  }

 private:
  struct Run {
    HeapCut cut;
    Int far = 0;                      // the least heap that is not small
    std::vector<std::uint32_t> near;  // the values of the small heaps, largest heap first, in their own type
  };
  struct Block {
    Int first = -1;
    HeapValue limit = 0;  // the values below it have rows
    std::size_t rare_in_rows = 0;
    std::vector<HeapRow> rows;
  };
  struct Witness {
    HeapValue of = 0;
    Int distance = 0;
    HeapValue value = 0;
  };

  [[nodiscard]] bool needs_plan(int threads) const;
  void plan(int threads);
  void choose_classes();
  void renew_witnesses();
  void record_heaps();
  void add_probes();
  void prepare(Block& block, Int first) const;
  std::size_t cover(Block& block, HeapValue first, HeapValue end) const;
  bool search_all(Int heap, HeapValue value);
  [[nodiscard]] bool search_rare(Int heap, HeapValue value) const;

  const ValueArray& values_;
  std::vector<Run> runs_;
  std::size_t near_ = 0;

  // As they were at the last plan.
  Int planned_size_ = 0;
  std::size_t planned_rare_ = 0;
  std::uint64_t ceiling_ = 0;
  int threads_ = 0;

  HeapClasses classes_;
  std::vector<Int> rare_;
  std::size_t rare_in_probes_ = 0;
  SplitProbes rare_probes_;
  std::vector<SplitProbes> witnesses_;  // for each value
  std::vector<Witness> new_witnesses_;
  std::vector<Int> last_witness_;
  std::size_t witnesses_left_ = 0;
  std::size_t searched_ = 0;  // splits, for values that better witnesses might have given

  Int reach_ = 0;  // the largest distance of a probe
  Pages<std::uint8_t> bitmaps_;
  std::size_t stride_ = 0;
  Int origin_ = 0;  // the heap of each bitmap's first bit
  Int recorded_ = 0;

  Block block_;
  Block ahead_;
  int helpers_ = 0;
  bool looks_ahead_ = false;
  alignas(64) std::atomic<HeapValue> next_row_{0};
  std::atomic<std::size_t> loads_{0};  // of the latest block
};

}  // namespace bouton
