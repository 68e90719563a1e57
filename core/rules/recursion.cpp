// Recursion that is too deep for the processor's stack. The interpreter looks through a body for the first call that
// it would make and that is not memoised, and goes on with that one. Once a body has no such call, it is evaluated as
// any other.
#include "core/rules/recursion.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cassert>

#include "core/base/restore.h"
#include "core/base/stack.h"
#include "core/rules/interpreter.h"

namespace bouton {

void CallChain::push(std::span<const Int> arguments) {
  const std::size_t arity = innermost_.size();
  const auto step_of = [&](std::size_t i) {
    return static_cast<Step>(arguments[i]) - static_cast<Step>(innermost_[i]);
  };
  bool goes_on = depth_ > 0;
  for (std::size_t i = 0; goes_on && i < arity; ++i) goes_on = step_of(i) == steps_[steps_.size() - arity + i];
  if (!goes_on) {
    for (std::size_t i = 0; i < arity; ++i) steps_.push_back(step_of(i));
    lengths_.push_back(0);
  }
  ++lengths_.back();
  for (std::size_t i = 0; i < arity; ++i) innermost_[i] = arguments[i];
  if (!std::has_single_bit(++depth_)) return;
  marked_ = innermost_;
  marked_depth_ = depth_;
}

void CallChain::pop() {
  assert(depth_ > 0);
  const std::size_t run = steps_.size() - innermost_.size();
  for (std::size_t i = 0; i < innermost_.size(); ++i) {
    innermost_[i] = static_cast<Int>(static_cast<Step>(innermost_[i]) - steps_[run + i]);
  }
  if (depth_-- == marked_depth_) marked_depth_ = 0;
  if (--lengths_.back() > 0) return;
  lengths_.pop_back();
  steps_.resize(run);
}

// It must reach exactly the parts that evaluation reaches: a call that is not reached may never end.
class Interpreter::MissingCall {
 public:
  MissingCall(Interpreter& interpreter, Int let, const CallFrame& frame, std::span<Int> arguments)
      : interpreter_(interpreter), let_(let), frame_(frame), arguments_(arguments) {}

  // Whether there is one. If so, it fills in the arguments.
  bool is_in(const Expr& expr) {
    if (!expr.recurses) return false;
    if (is_stack_low()) [[unlikely]] {
      return with_stack([&] { return is_in(expr); });
    }
    const std::vector<Expr>& operands = expr.operands;
    const ExprKind kind = expr.kind;
    if (kind == ExprKind::kIf) return is_in(operands[0]) || is_in(interpreter_.chosen_branch(expr, frame_));
    if (kind == ExprKind::kAnd || kind == ExprKind::kImplies || kind == ExprKind::kOr) {
      return is_among(operands, [&](std::size_t next) {
        return interpreter_.holds(operands[next - 1], frame_) != (kind == ExprKind::kOr);
      });
    }
    if (kind == ExprKind::kCompare) {
      return is_among(operands, [&](std::size_t next) { return next < 2 || holds_link(expr, next - 2); });
    }
    if (kind == ExprKind::kComprehension) return is_in_loop(expr, 0, std::nullopt) == Turn::kFound;
    if (kind == ExprKind::kBuiltin && operands[0].is_generator && is_quantifier(expr.builtin)) {
      return is_in_loop(operands[0], 0, expr.builtin == Builtin::kAny) == Turn::kFound;
    }
    for (const Expr& operand : operands) {
      if (is_in(operand)) return true;
    }
    if (expr.kind != ExprKind::kLet || expr.number != let_ || has_list_operand(expr)) return false;
    for (std::size_t i = 0; i < operands.size(); ++i) arguments_[i] = interpreter_.number(operands[i], frame_);
    return !interpreter_.recall(expr, arguments_, frame_);
  }

 private:
  enum class Turn { kGoesOn, kDecided, kFound };

  template <class IsReached>
  bool is_among(const std::vector<Expr>& operands, const IsReached& is_reached) {
    for (std::size_t next = 0; next < operands.size() && (next == 0 || is_reached(next)); ++next) {
      if (is_in(operands[next])) return true;
    }
    return false;
  }

  bool holds_link(const Expr& chain, std::size_t link) {
    const Value left = interpreter_.value(chain.operands[link], frame_);
    return is_ordered(left <=> interpreter_.value(chain.operands[link + 1], frame_), chain.operators[link]);
  }

  // The loop ends early at an element that has the `decisive` truth value.
  Turn is_in_loop(const Expr& loop, std::size_t depth, std::optional<bool> decisive) {
    if (depth < loop.binders.size()) {
      if (is_in(loop.binders[depth].list)) return Turn::kFound;
      Turn turn = Turn::kGoesOn;
      interpreter_.any_binding(std::span(loop.binders).subspan(depth, 1), frame_,
                               [&] { return (turn = is_in_loop(loop, depth + 1, decisive)) != Turn::kGoesOn; });
      return turn;
    }
    if (loop.operands.size() > 1) {
      if (is_in(loop.operands[1])) return Turn::kFound;
      if (!interpreter_.holds(loop.operands[1], frame_)) return Turn::kGoesOn;
    }
    if (is_in(loop.operands[0])) return Turn::kFound;
    return decisive && interpreter_.holds(loop.operands[0], frame_) == *decisive ? Turn::kDecided : Turn::kGoesOn;
  }

  Interpreter& interpreter_;
  Int let_;
  const CallFrame& frame_;
  std::span<Int> arguments_;
};

Memo::Result Interpreter::descend(const Expr& call, Activation start, const CallFrame& frame) {
  LetState& state = lets_[call.number];
  CallChain chain(start.arguments);
  std::array<Int, kMaxArguments> storage{};
  const std::span<Int> next(storage.data(), start.arguments.size());
  Activation own{chain.innermost(), start.strain_above, start.native_depth};
  const Restore active(state.active, &own);
  const auto lacks_call = [&] {
    own.strain_below = 0;
    const CallFrame inner = enter(own.arguments, frame);
    return MissingCall(*this, call.number, inner, next).is_in(rules_.lets[call.number].body);
  };
  while (true) {
    if (lacks_call()) {
      own.strain_above += strain_of_call(own.arguments, next, state.is_quick);
      if (own.strain_above > kMaxStrain || chain.repeats(next)) fail_runaway(call, frame);
      if (chain.depth() == kMaxCallDepth) {
        fail_too_deep(call, frame, fmt::format("the limit is {} nested calls", kMaxCallDepth));
      }
      chain.push(next);
      require_room(call, frame, chain.bytes());
      continue;
    }
    Memo::Result result = work_out(call, {own.arguments, own.strain_above, own.native_depth}, frame);
    if (chain.depth() == 0) return result;
    std::ranges::copy(own.arguments, next.begin());
    chain.pop();
    own.strain_above -= strain_of_call(own.arguments, next, state.is_quick);
  }
}

}  // namespace bouton
