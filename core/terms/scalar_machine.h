// Runs instructions one value at a time, and makes the calls of the scalar evaluator for vector code too.
//
// A call's value and its failure are two instructions, which may be run at different times and on different threads.
// So a call may fail only for a cause that is the same every time: an error in the rules, or not being reached.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "core/rules/evaluator.h"
#include "core/terms/program.h"

namespace bouton {

class Reduction;

// A call took long to fail, as endless recursion does. The calls for the next cells may well do the same, so it is
// better to find out now whether the rules ever reach it.
class SlowFailure : public NoFastPath {
 public:
  SlowFailure() : NoFastPath("a part of the rules fails slowly where it may not be reached") {}
};

// Throws as the evaluator does.
Int evaluate_opaque(Evaluator& evaluator, const Game& game, const Opaque& call, std::span<const Int> inputs);

// Each thread needs its own.
class ScalarMachine {
 public:
  explicit ScalarMachine(const Game& game) : game_(game), evaluator_(game) {}

  // `code` holds no constants or variables.
  void run(const Program& program, std::span<const Register> code, Int* registers) {
    for (const Register at : code) {
      const Instruction& next = program[at];
      registers[at] = is_call(next.op) ? call(next.op, program.call_of(next), registers)
                                       : apply(next.op, registers[next.x], registers[next.y], registers[next.z]);
    }
  }

  // The register of a kOpaque or a kOpaqueFails. Throws SlowFailure.
  Int call(Op op, const Call& call, const Int* registers) {
    const std::optional<Int> value = registers[call.operands[0]] != 0 ? look_up(call, registers) : std::nullopt;
    return op == Op::kOpaqueFails ? Int{!value} : value.value_or(0);
  }

  Evaluator& evaluator() { return evaluator_; }

 private:
  // The call's identity and its inputs are all that it depends on, given that all programs come from one Terms.
  struct Answer {
    std::array<Int, 4> key{-1};
    std::optional<Int> value;
  };

  // A call that goes through a generator.
  struct Fold {
    std::vector<Interval> ranges;
    std::uint64_t steps = 0;  // that the evaluator has spent on it
    bool is_tried = false;
    std::shared_ptr<Reduction> reduction{};
  };

  Int evaluate_fold(const Call& call);
  std::optional<Int> look_up(const Call& call, const Int* registers);
  std::optional<Int> evaluate(const Call& call, const Int* registers);

  const Game& game_;
  Evaluator evaluator_;
  std::vector<Int> inputs_;
  std::vector<Answer> recent_;
  std::set<std::vector<Int>> slow_failures_;
  std::map<Int, std::vector<Fold>> folds_;  // by identity
};

}  // namespace bouton
