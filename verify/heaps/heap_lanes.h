// Claims on a long sequence of single heaps, a tile of heaps at a time. With one heap a claim is one about one pile, so
// it goes through the same terms and vector code. Each heap that it reads is a variable, which is filled in for the
// whole tile. Where that heap is not solved yet, the cell is a suspect, and the scalar evaluator decides.
#pragma once

#include <deque>

#include "core/lanes/conditions.h"
#include "core/terms/formula.h"
#include "core/terms/symbolic.h"
#include "verify/heaps/heap_source.h"

namespace bouton {

class HeapLanes final : private OtherTerms, private Frame {
 public:
  static constexpr std::size_t kTileHeaps = 1 << 14;

  struct Cells {
    Bits suspect;
    Bits checked;  // not suspect, and the hypothesis holds
    Bits wrong;    // checked, and the claim does not hold
  };

  // For the heaps from 1 to the job's bound. The source must have nim-sums.
  HeapLanes(const Job& job, HeapSource& source);

  [[nodiscard]] std::vector<std::string> paths() const;
  [[nodiscard]] double seconds_for_heap() const;

  // The heaps must be solved. Bits last until the next tile.
  void start_tile(Int first, std::size_t count);
  [[nodiscard]] const Extent& extent() const override { return extent_; }
  [[nodiscard]] Cells judge(std::size_t claim);

 private:
  struct Compiled {
    Condition checked = 0;
    Condition wrong = 0;
    Condition suspect = 0;
    bool is_scalar = false;  // in some part
  };
  // The values of one heap for each cell. Its slots are those of the values, and of where they are known.
  struct Column {
    Term heap = kFalse;
    std::optional<Int> shift;
    std::optional<Formula> formula;
    std::vector<std::uint32_t> values = std::vector<std::uint32_t>(kTileHeaps);
    std::vector<Word> known = std::vector<Word>(words_for(kTileHeaps));
  };

  Evaluation read(const SymbolicPosition& other, Question question, Term reached) override;
  void leave_to_scalar() override { is_scalar_ = true; }
  int slot_of(Term heap);
  void copy(Column& column);
  void gather(Column& column);

  [[nodiscard]] Int coordinate(int /*slot*/, std::size_t bit) const override { return first_ + static_cast<Int>(bit); }
  [[nodiscard]] Int column_origin(int slot) const override;
  const std::int32_t* column(int slot, Strip strip, std::int32_t* scratch) const override;
  [[nodiscard]] Interval range(int slot, Strip strip) const override;

  const Job& job_;
  HeapSource& source_;
  Terms terms_;
  Term heap_;
  ScalarMachine machine_;
  Framing framing_;
  Conditions conditions_;
  std::vector<Compiled> claims_;
  std::deque<Column> columns_;
  bool is_scalar_ = false;  // the claim that is being compiled
  std::optional<ConditionEvaluator> evaluator_;

  Int first_ = 0;
  Extent extent_;
  Column own_;
  std::vector<Results> slots_;
  bool is_left_to_scalar_ = false;
};

}  // namespace bouton
