// The general path: families with no shape, compiled to loops over their moves. The loops run for one cell at a time,
// and only for the cells that the shaped families leave undecided.
//
// The code is a flat list of steps with jumps, which an interpreter or an assembler can take one by one. It never
// reports an error in the rules: where there may be one, it gives up on the cell, and the scalar evaluator decides.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/plan/plan.h"
#include "core/terms/scalar_machine.h"

namespace bouton {

// How the table finds an option: from `values`, provided that `is_placed` holds.
struct Lookup {
  Term is_placed = kTrue;
  std::vector<Term> values;
};

// The index of the cell in hand. An option's index is quicker to find from this than from all its coordinates.
Term own_index(Terms& terms);

enum class LoopResult : std::int32_t {
  kFinished,
  kStopped,  // the visitor asked to
  kUnsure,   // a possible error, or an option that is not placed: the scalar evaluator must do this cell
};

class MoveLoops {
 public:
  struct Step {
    enum class Kind : std::uint8_t { kCompute, kEnter, kRepeat, kSkipUnless, kUnsureIf, kVisit };
    Kind kind = Kind::kCompute;
    Register at = 0;  // the result, the loop's variable, the condition, or the number of the leaf
    Register low = 0;
    Register high = 0;
    std::size_t jump = 0;
  };
  struct Leaf {
    std::vector<Register> values;
    std::vector<std::size_t> planes;
  };

  // With `only_positions`, an option is visited only if it is a position. Otherwise the table has to know.
  // The terms of a target are exact outside the layout too, since only the source and the binders have intervals.
  MoveLoops(Grid& grid, std::span<const PlannedFamily* const> families, bool only_positions,
            const std::function<Lookup(const Family&)>& lookup);

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  [[nodiscard]] const Leaf& leaf(const Step& step) const { return leaves_[step.at]; }
  // Unless `only_positions`, there is a leaf for each landing of each family, in order.
  [[nodiscard]] std::size_t number_of(const Leaf& leaf) const { return &leaf - leaves_.data(); }

  // The slots to fill before a run, each with its register.
  [[nodiscard]] const std::vector<std::pair<int, Register>>& inputs() const { return inputs_; }
  [[nodiscard]] std::optional<Register> index_input() const { return own_index_; }

  // `visit(leaf)` finds the leaf's values in `registers`, and returns true to stop.
  template <typename Visit>
  LoopResult run(ScalarMachine& machine, Int* registers, Visit&& visit) const {
    for (std::size_t next = 0; next < steps_.size();) {
      const Step& step = steps_[next++];
      switch (step.kind) {
        case Step::Kind::kCompute:
          machine.run(program_, {&step.at, 1}, registers);
          break;
        case Step::Kind::kEnter:
          registers[step.at] = registers[step.low];
          if (registers[step.low] > registers[step.high]) next = step.jump;
          break;
        case Step::Kind::kRepeat:
          if (registers[step.at] >= registers[step.high]) break;
          ++registers[step.at];
          next = step.jump;
          break;
        case Step::Kind::kSkipUnless:
          if (registers[step.at] == 0) next = step.jump;
          break;
        case Step::Kind::kUnsureIf:
          if (registers[step.at] != 0) return LoopResult::kUnsure;
          break;
        case Step::Kind::kVisit:
          if (visit(leaves_[step.at])) return LoopResult::kStopped;
      }
    }
    return LoopResult::kFinished;
  }

 private:
  class Builder;

  Program program_;
  std::vector<Step> steps_;
  std::vector<Leaf> leaves_;
  std::vector<std::pair<int, Register>> inputs_;
  std::optional<Register> own_index_;
};

// For each move statement, how it is solved, given how each family is. `own_path` may name a way of the solver's own.
std::vector<std::string> describe_paths(const Plan& plan, const std::function<bool(const PlannedFamily&)>& uses_shapes,
                                        const std::function<std::string(const PlannedFamily&)>& own_path = {});

}  // namespace bouton
