// Retrograde analysis. Cells are scanned in order, and a bit marks each that has a move to a P-position. When the scan
// reaches a position with no mark, all its options have had their turn, so it is P: every cell that can move to it is
// then marked. The work goes with the P-positions, which are usually few.
#pragma once

#include <cstdint>
#include <vector>

#include "core/solve/push/push_plan.h"
#include "core/terms/formula.h"

namespace bouton {

// For each inverse with a listing, the values of its innermost variable, for each value of its key.
using AmountLists = std::vector<std::vector<std::vector<Int>>>;
AmountLists list_amounts(const PushPlan& plan);

// The marks of the cells from one value of the first key on.
struct Marks {
  Word* words = nullptr;
  std::uint64_t first_bit = 0;
};

// Each thread needs its own.
class Pusher {
 public:
  static constexpr std::size_t kBytesForLaterRuns = 4 << 20;

  // `first_rays` holds the rays along the first key, without that key. Threads must take turns to scan.
  Pusher(const PushPlan& plan, const AmountLists& lists, Play play, Word* first_rays);

  // Solves the cells whose first key is in `keys`. Unless it `defers`, it marks the later cells too.
  void scan(Marks marks, Interval keys, bool defers);
  // Makes the marks that the last scan deferred, on the cells whose first key is in `keys`.
  void mark_later(Interval keys);

 private:
  // The rays along one key that began at its earlier values.
  struct Rays {
    Pages<Word> own;
    Word* words = nullptr;
    std::uint64_t used_bits = 0;
  };
  struct MarkedRun {
    std::size_t inverse = SIZE_MAX;
    std::uint64_t place = 0;
    std::uint64_t second_place = 0;
    Int count = 0;
    bool operator==(const MarkedRun&) const = default;
  };

  // What a P-position in one lane marks in its row, by the inverses that ignore the row.
  struct LaneMarks {
    std::vector<Word> bits;  // from the next lane on
    std::uint64_t count = 0;
  };

  void scan_block(std::size_t key, std::uint64_t place, Interval range);
  void scan_row(std::uint64_t place, Interval range);
  void mark_lanes(std::uint64_t bit);
  void find_lane_marks(LaneMarks& marks, std::uint64_t first_bit);
  bool is_p(std::size_t plane, std::uint64_t bit);
  void push_row(std::span<const std::uint32_t> found, bool is_deferred);
  void push(std::size_t inverse);
  template <class Mark>
  void for_each_place(std::size_t inverse, Interval range, const Mark& mark_run);
  void push_places(std::size_t inverse, Interval range);
  void push_dense_list(std::size_t inverse, Interval range);
  void push_keys(std::size_t inverse, Interval range);
  bool passes_test(std::size_t inverse);
  template <class Visit>
  void for_each_listed(std::size_t inverse, Interval range, const Visit& visit) const;
  void mark(std::size_t inverse, CellRun& run);
  void mark_in_window(std::size_t inverse, const CellRun& run);
  void keep_for_later(std::size_t inverse, const CellRun& run);
  void defer_row();
  void mark_keys(std::size_t inverse, const CellRun& run);
  void mark_ray(const Inverse& inverse, const CellRun& run);
  bool was_marked(const MarkedRun& run);

  const PushPlan& plan_;
  const CellIndex& index_;
  const AmountLists& lists_;
  std::size_t keys_;
  std::size_t planes_;
  bool is_misere_;
  bool has_doubt_ = false;  // whether a cell with no mark may still not be P
  ScalarMachine machine_;
  std::vector<SparseSum> axes_;
  std::vector<std::optional<Formula>> position_tests_;
  std::vector<std::optional<Formula>> run_tests_;
  std::vector<std::vector<std::size_t>> row_inverses_;  // into each plane: those that may mark the row in hand
  std::vector<std::vector<Word>> dense_lists_;  // for each inverse: its marks as bits, if they lie close together
  std::vector<std::size_t> lane_inverses_;      // those that `lane_marks_` stands for
  std::vector<LaneMarks> lane_marks_;
  std::vector<Rays> rays_;
  std::vector<MarkedRun> recent_;

  Marks marks_;
  Interval window_;  // of the first key: no mark is made outside it
  bool defers_ = false;
  std::vector<Int> values_;  // the variables of an inverse
  Int first_lane_ = 0;
  std::vector<std::uint32_t> found_;  // the P-positions of the row in hand, as bits from its first lane on
  std::vector<Word> found_bits_;
  std::vector<std::uint32_t> deferred_;  // for each row: its keys with its first lane, a count, and that many of those
  // Sorting a run costs more than marking a part of it, so the runs of the first rows are kept, and not their cells.
  bool keeps_runs_ = false;
  std::vector<Int> later_runs_;  // for each: its inverse, its count, and the first value and the step of each key
  std::size_t runs_before_row_ = 0;
  Position position_;
};

// How many bits the rays along a key take. 0 if there are none.
std::uint64_t ray_bits(const PushPlan& plan, std::size_t key);

// Whether a P-position marks cells with a later first key, other than through a ray.
inline bool leaves_slice(const Inverse& inverse) { return !inverse.keeps_first_key && !inverse.ray_key; }

}  // namespace bouton
