// The scalar evaluator: the rule language one position at a time, with exact checked arithmetic.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/base/function_ref.h"
#include "core/rules/game.h"

namespace bouton {

// The evaluator has passed the limit that Evaluator::limit_steps gave it.
struct OutOfSteps : std::exception {};

// The options that one binding of a move gives. They depend only on which states the move sets to `any`,
// and on the piles and the other states of the outline: the lists of states and `require` see nothing else.
struct Twist {
  using Visit = FunctionRef<bool(const Position&)>;

  const Position& outline;              // not sorted; the states that are set to `any` mean nothing in it
  FunctionRef<bool(Visit)> any_option;  // as Evaluator::any_option
};

// The Grundy value of a position, which in a sorted game is sorted. For an outcome, any but 0 stands for N.
using OtherValue = std::function<Int(const Position&, Question)>;

// It holds memo tables, so each thread needs its own. Faults are thrown as RuleError, and it stays usable after one.
class Evaluator {
 public:
  explicit Evaluator(const Game& game);
  ~Evaluator();
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  // `grundy` gives G, P and N; where only the outcome is known, it is 0 for P and 1 for N.
  // `locals` fills the slots that are bound outside the expression.
  Value evaluate(const Expr& expr, const Position& position, Int grundy = 0, std::span<const Value> locals = {});

  // Set it before evaluating anything that reads other positions.
  OtherValue& other_value();

  // Whether no pile is negative, each state is in its list and every `require` holds.
  bool is_position(const Position& position);

  // The distinct positions with these piles, smallest first. In a sorted game the piles must ascend.
  std::vector<Position> positions_on(const std::vector<Int>& piles);

  // Calls `visit` with each option of one move statement, repeats included, until it returns true. Returns whether it
  // did. In a heap game the options of the position {n} are the lists of heaps that a move leaves in place of n.
  bool any_option(const Position& position, std::size_t move, const std::function<bool(const Position&)>& visit);

  // The same options in the same order, a twist at a time. It is for a caller that asks about many positions, and
  // remembers the verdicts of a `where` that they share. A move with no `any` has twists of at most one option.
  bool any_twist(const Position& position, std::size_t move, FunctionRef<bool(const Twist&)> visit);

  // The distinct options, smallest first.
  std::vector<Position> options(const Position& position);

  // The turns of loops and the calls so far: a measure of work that is the same on every machine.
  [[nodiscard]] std::uint64_t steps() const;

  // Throws OutOfSteps from any evaluation once steps() passes `limit`.
  void limit_steps(std::uint64_t limit);

 private:
  class Machine;
  std::unique_ptr<Machine> machine_;
};

// Sorts the piles, and puts the pointer on the first of the piles equal to its own.
void sort_position(const Game& game, Position& position);

}  // namespace bouton
