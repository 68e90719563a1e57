// Walks the syntax tree. Integers and truth values take a path of their own, which never allocates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/function_ref.h"
#include "core/rules/evaluator.h"
#include "core/rules/lists.h"
#include "core/rules/memo.h"

namespace bouton {

class Interpreter;

// A position to evaluate at, and a share of the interpreter's stack of locals, which it gives back when it ends.
class CallFrame {
 public:
  // How much of the position is there to be read, and to be named in an error. An option is a position reached by a
  // move.
  enum class Sight { kConstants, kPiles, kPosition, kOption };

  // The position must not change while the frame is in use.
  CallFrame(Interpreter& interpreter, const Position& position, Sight sight, Int grundy = 0);

  // For the body of a let.
  CallFrame(Interpreter& interpreter, const CallFrame& caller, std::span<const Int> arguments);

  ~CallFrame();
  CallFrame(const CallFrame&) = delete;
  CallFrame& operator=(const CallFrame&) = delete;

 private:
  friend class Interpreter;

  Interpreter& interpreter_;
  const Position& position_;
  Sight sight_;
  Int grundy_;
  std::uint64_t stamp_;  // the same only in frames that are sure to see the same position
  std::size_t base_;
};

struct IntRange {
  Int low = 0;
  Int high = -1;
};

// One less than the length of a range that is not empty. Unlike the length, it always fits.
inline std::uint64_t span_of(IntRange range) {
  return static_cast<std::uint64_t>(range.high) - static_cast<std::uint64_t>(range.low);
}

// For an operator that compares.
inline bool is_ordered(std::strong_ordering order, Operator op) {
  switch (op) {
    BOUTON_ARITHMETIC_CASES
    break;
    case Operator::kEqual:
      return std::is_eq(order);
    case Operator::kNotEqual:
      return std::is_neq(order);
    case Operator::kLess:
      return std::is_lt(order);
    case Operator::kLessEqual:
      return std::is_lteq(order);
    case Operator::kGreater:
      return std::is_gt(order);
    case Operator::kGreaterEqual:
      return std::is_gteq(order);
  }
  unexpected_case();
}

class Interpreter {
 public:
  // The game must outlive it.
  explicit Interpreter(const Game& game);

  Int number(const Expr& expr, const CallFrame& frame) {
    if (expr.kind == ExprKind::kLocal) return local(expr, frame).number();
    if (expr.kind == ExprKind::kLiteral) return expr.number;
    return compute_number(expr, frame);
  }
  bool holds(const Expr& expr, const CallFrame& frame) { return number(expr, frame) != 0; }
  Value value(const Expr& expr, const CallFrame& frame);

  [[nodiscard]] const ListRoom& list_room() const { return list_room_; }

  // For claims about other positions. `flaw_of` says why something is no position, or else nothing.
  void tell_positions_by(std::function<std::string(const Position&)> flaw_of) { flaw_of_ = std::move(flaw_of); }
  OtherValue& other_value() { return other_value_; }

  // The ends of the list, if it is a range that need not be built.
  std::optional<IntRange> as_range(const Expr& list, const CallFrame& frame);

  // Visits the items of a list as they are computed, until `visit` returns true. Returns whether it did.
  bool stream(const Expr& list, const CallFrame& frame, FunctionRef<bool(const Value&)> visit);

  // Runs `body` for each value of the binders, until it returns true. Returns whether it did.
  bool any_binding(std::span<const Binder> binders, const CallFrame& frame, FunctionRef<bool()> body);

  void bind(const CallFrame& frame, std::size_t slot, const Value& value) {
    const std::size_t index = frame.base_ + slot;
    if (index >= top_) raise_top(index + 1);
    locals_[index] = value;
  }

  // Turns an index from 1 into one from 0.
  std::size_t checked_index(const Expr& index, std::size_t size, const CallFrame& frame) {
    const Int found = number(index, frame);
    if (static_cast<std::uint64_t>(found) - 1 >= size) fail_index(index, found, size, frame);
    return static_cast<std::size_t>(found) - 1;
  }

  // Counts work, and now and then polls for a signal and for the limit.
  void step(std::uint64_t count = 1) {
    steps_ += count;
    if (steps_ > next_poll_) poll();
  }
  [[nodiscard]] std::uint64_t steps() const { return steps_; }
  void limit_steps(std::uint64_t limit) {
    step_limit_ = limit;
    next_poll_ = 0;
  }

  [[nodiscard]] RuleError error_at(const Location& where, const CallFrame& frame, const std::string& cause) const;
  [[noreturn]] void fail(const Location& where, const CallFrame& frame, const std::string& cause) const {
    throw error_at(where, frame, cause);
  }

 private:
  friend class CallFrame;

  // The last value of a let without arguments. Options have their own, so that a `require` does not evict a move's.
  struct Kept {
    std::uint64_t stamp = 0;
    Value value;
  };
  // A call that is being worked out. For strains, see recursion.h.
  struct Activation {
    std::span<const Int> arguments;
    std::uint32_t strain_above = 0;
    int native_depth = 0;  // how many calls of this function lie above it on the processor's stack
    std::uint32_t strain_below = 0;
  };
  // The same, for a function that takes lists or is one of a group.
  struct GroupCall {
    const Expr* expr = nullptr;
    std::vector<Value> arguments;
    std::uint32_t strain_above = 0;
    std::uint32_t strain_below = 0;
    std::size_t bytes_so_far = 0;  // of this call and those above it
  };
  struct LetState {
    bool is_constant = false;
    bool is_mutual = false;
    bool is_lasting = false;   // its results serve every position
    bool is_sequence = false;  // and they are numbered integers
    bool is_quick = false;     // its body takes a few steps
    Kept at_position;
    Kept at_option;

    std::unique_ptr<Memo> memo;
    std::size_t kept_bytes = 0;
    std::uint64_t last_stamp = 0;
    std::string last_runaway;  // a key: to find it again would take as long

    // While it is being called.
    Activation* active = nullptr;
    std::span<const Int> outermost;
    std::size_t old_bytes = 0;
    std::unique_ptr<std::deque<GroupCall>> calls;  // of the group, in its first member
    std::size_t unwound_calls = 0;                 // those that are not on the processor's stack
  };
  class MissingCall;

  [[nodiscard]] const Value& local(const Expr& expr, const CallFrame& frame) const {
    return locals_[frame.base_ + static_cast<std::size_t>(expr.number)];
  }
  void raise_top(std::size_t top);
  void poll();
  [[noreturn]] void fail_index(const Expr& index, Int found, std::size_t size, const CallFrame& frame) const;
  [[noreturn]] void fail_operator(const Expr& operand, Int left, Operator op, Int right, const CallFrame& frame) const;
  [[noreturn]] void fail_too_long(const Expr& list, const CallFrame& frame) const;

  Int compute_number(const Expr& expr, const CallFrame& frame);
  const Expr& chosen_branch(const Expr& conditional, const CallFrame& frame);
  bool any_operand_is(bool wanted, const Expr& expr, const CallFrame& frame);
  bool compare(const Expr& expr, const CallFrame& frame);
  bool compare_lists(const Expr& expr, const CallFrame& frame);
  bool contains(const Expr& expr, const CallFrame& frame);
  Int arithmetic(const Expr& expr, const CallFrame& frame);
  Int negate(const Expr& expr, const CallFrame& frame);
  Value item(const Expr& expr, const CallFrame& frame);
  Value pick(const Expr& expr, const Value& list, const Value& index, std::size_t& total, const CallFrame& frame);
  void bind_parts(const Binder& binder, const Value& list, const CallFrame& frame);
  Value compute_list(const Expr& expr, const CallFrame& frame);
  Value build(const Expr& list, const CallFrame& frame);
  bool any_in_range(IntRange range, FunctionRef<bool(const Value&)> visit);
  bool any_item(const Expr& list, const CallFrame& frame, FunctionRef<bool(const Value&)> visit);

  // lets.cpp and recursion.cpp
  void prepare_lets();
  [[nodiscard]] bool is_quick(const Expr& expr, std::size_t let) const;
  CallFrame enter(std::span<const Int> arguments, const CallFrame& caller) {
    step();
    return {*this, caller, arguments};
  }
  Value call(const Expr& expr, const CallFrame& frame);
  Value definition(std::size_t let, const CallFrame& frame);
  void trim_memo(LetState& state, const CallFrame& frame) const;
  static void note_memo_growth(LetState& state);
  Value begin_call(const Expr& call, std::span<const Int> arguments, const CallFrame& frame);
  Memo::Result work_out(const Expr& call, Activation own, const CallFrame& frame);
  Memo::Result descend(const Expr& call, Activation start, const CallFrame& frame);
  std::optional<Memo::Result> recall(const Expr& call, std::span<const Int> arguments, const CallFrame& frame);
  const std::string& memo_key(const Expr& call, std::span<const Int> arguments, const CallFrame& frame);
  void require_room(const Expr& call, const CallFrame& frame, std::size_t bytes) const {
    if (bytes > memo_room_) fail_too_deep(call, frame, "there is not enough memory; raise --memory");
  }
  [[noreturn]] void fail_runaway(const Expr& call, const CallFrame& frame);
  [[noreturn]] void fail_runaway_in(const Let& let, const CallFrame& frame) const;
  [[noreturn]] void fail_too_deep(const Expr& call, const CallFrame& frame, const std::string& limit) const;

  // group_calls.cpp
  Value group_call(const Expr& expr, const CallFrame& frame);
  Value apply_let(const GroupCall& call, const CallFrame& frame);
  const std::string& group_key(const GroupCall& call, const CallFrame& frame);
  Value begin_group_call(GroupCall call, const CallFrame& frame);
  void push_group_call(GroupCall call, const CallFrame& frame);
  Memo::Result finish_group_call(LetState& group, const CallFrame& frame);

  // other_positions.cpp
  Int other_position(const Expr& expr, const CallFrame& frame);
  Position other_piles(const Expr& expr, const CallFrame& frame);
  Position other_heaps(const Expr& expr, const CallFrame& frame);

  // builtins.cpp
  Value divisors(const Expr& expr, const CallFrame& frame);
  Int builtin_number(const Expr& expr, const CallFrame& frame);
  Value builtin_list(const Expr& expr, const CallFrame& frame);
  void for_each_argument(const Expr& expr, const CallFrame& frame, FunctionRef<void(Int)> visit);
  Int fold(const Expr& expr, const CallFrame& frame);
  Int mex(const Expr& expr, const CallFrame& frame);
  bool any_truth_is(bool wanted, const Expr& list, const CallFrame& frame);
  Int length(const Expr& list, const CallFrame& frame);
  Int integer_function(const Expr& expr, const CallFrame& frame);

  const Game& game_;
  const RuleFile& rules_;
  ListRoom list_room_{game_.memory / 2};  // a thread has one evaluator for moves and one for claims
  std::vector<Value> locals_;
  std::size_t top_ = 0;
  std::uint64_t last_stamp_ = 0;

  std::vector<LetState> lets_;
  std::map<std::pair<ExprKind, Int>, std::vector<Int>>
      sorted_lists_;  // the params and constant lets that `in` searches
  std::string key_;
  std::size_t memo_room_ = 0;  // bytes

  std::function<std::string(const Position&)> flaw_of_;
  OtherValue other_value_;

  std::uint64_t steps_ = 0;
  std::uint64_t next_poll_ = 0;
  std::uint64_t step_limit_ = std::numeric_limits<std::uint64_t>::max();
};

inline CallFrame::CallFrame(Interpreter& interpreter, const Position& position, Sight sight, Int grundy)
    : interpreter_(interpreter),
      position_(position),
      sight_(sight),
      grundy_(grundy),
      stamp_(++interpreter.last_stamp_),
      base_(interpreter.top_) {}

inline CallFrame::CallFrame(Interpreter& interpreter, const CallFrame& caller, std::span<const Int> arguments)
    : interpreter_(interpreter),
      position_(caller.position_),
      sight_(caller.sight_),
      grundy_(caller.grundy_),
      stamp_(caller.stamp_),
      base_(interpreter.top_) {
  for (std::size_t slot = 0; slot < arguments.size(); ++slot) interpreter.bind(*this, slot, Value(arguments[slot]));
}

inline CallFrame::~CallFrame() { interpreter_.top_ = base_; }

}  // namespace bouton
