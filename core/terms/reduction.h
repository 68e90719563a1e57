// A sum, count, extreme or quantifier over a generator that is too long to unroll. Its element is compiled once, and
// runs in vector code with a lane for each item. It only saves time: where an item may be an error, it gives up, and
// the scalar evaluator decides.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/terms/program.h"

namespace bouton {

class ScalarMachine;
class SymbolicEvaluator;

// Whether it applies a built-in function to a comprehension of numbers.
bool folds_generator(const Expr& expr);

// Each thread needs its own.
class Reduction {
 public:
  // Null if the fold has no vector form, or few items.
  static std::unique_ptr<Reduction> of(const Game& game, Evaluator& scalar, const Call& call);

  std::optional<Int> run(ScalarMachine& machine, std::span<const Int> inputs);

 private:
  struct Range {
    Term variable = kFalse;
    Term low = kFalse;
    Term high = kFalse;
    Term fails = kFalse;
  };
  struct Loop {
    Register variable = 0;
    Register low = 0;
    Register high = 0;
    Register fails = 0;
  };
  enum class Stop { kNotYet, kDecided, kUnsure };

  bool compile(const Game& game, Evaluator& scalar, const Call& call);
  Range bind_range(SymbolicEvaluator& symbolic, const Binder& binder, int slot);
  bool put_longest_last(std::vector<Range>& ranges) const;
  bool choose_fold(Builtin function, Interval elements);
  bool compile_code(const std::vector<Term>& inputs, const std::vector<Range>& ranges, Term element, Term fails);

  Stop loop(ScalarMachine& machine, std::size_t depth);
  template <typename T>
  Stop fold_lanes(Interval values);
  template <typename T>
  T* lanes_of(Register at) {
    return reinterpret_cast<T*>(lane_memory_.data()) + places_[at];
  }

  Terms terms_;
  std::optional<Program> program_;
  std::vector<Register> inputs_;
  std::vector<Loop> loops_;  // the last is in lanes
  Register element_ = 0;
  Register fails_ = 0;
  std::vector<Register> uniform_code_;
  std::vector<Register> lane_inputs_;  // what is the same in all lanes
  std::vector<Register> lane_code_;
  int lane_bytes_ = 2;
  Op fold_ = Op::kAdd;
  Int absent_ = 0;  // stands for an item that `where` leaves out
  bool may_stop_ = false;
  std::uint64_t most_items_ = 0;

  std::vector<Int> registers_;
  std::vector<std::size_t> places_;
  std::vector<std::byte> lane_memory_;
  Int total_ = 0;
  std::uint64_t items_left_ = 0;
};

}  // namespace bouton
