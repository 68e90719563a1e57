// The values of the heaps, one after another, from the cuts. Most options are marked outright. Those of a long run of
// splits are not: each value that has no mark is sought there, and the first that is not found is the heap's own.
#pragma once

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/solve/heaps/cuts.h"
#include "core/solve/heaps/split_rows.h"
#include "core/solve/heaps/split_sets.h"
#include "core/solve/heaps/value_marks.h"

namespace bouton {

class CutSolver {
 public:
  // For what the cuts do not cover. It marks the other options of a heap, or else gives the heap's value.
  using OtherMoves = std::function<std::optional<HeapValue>(Int heap, ValueMarks& marks)>;

  CutSolver(ValueArray& values, std::vector<HeapCut> cuts, OtherMoves other_moves);

  // Solves some heaps, and none past `last`. It returns within about a hundredth of a second, or after one heap.
  void advance(Int last, int threads);

 private:
  struct SplitRun {
    Int rest = 0;
    Int low = 0;
    Int high = 0;
  };

  void sort_cuts();
  void solve_block(Int last, int threads);
  void solve_heaps(Int end);
  template <class T>
  HeapValue value_of(const T* values, Int heap);
  template <class T>
  std::size_t mark_varying(const T* values, Int heap);
  template <class T>
  bool search_runs(const T* values, HeapValue value);

  ValueArray& values_;
  std::vector<HeapCut> cuts_;  // by their first size
  OtherMoves other_moves_;
  double deadline_ = 0;

  // The cuts that apply to the heaps below `sorted_until_`, by how they are solved.
  Int sorted_until_ = 0;
  std::vector<Int> takes_;
  std::vector<HeapCut> varying_;
  std::vector<TotalsWindow> windows_;
  std::vector<HeapCut> in_rows_;
  std::unique_ptr<SplitRows> rows_;

  SplitSets sets_{values_};
  std::optional<tbb::global_control> more_threads_;
  std::optional<tbb::task_arena> arena_;

  // Of the heap in hand.
  ValueMarks marks_;
  std::vector<const TotalsWindow*> open_windows_;
  std::vector<SplitRun> runs_;
  Int search_budget_ = 0;
};

}  // namespace bouton
