// The interpreter's calls of functions that take lists or call each other. A group shares a memo and a stack of the
// calls under way. When too many of those lie on the processor's stack, it is unwound, and the innermost call starts
// afresh. Each caller then starts again in its turn, and finds what it had asked for in the memo.
#include <fmt/format.h>

#include <bit>
#include <utility>

#include "core/rules/interpreter.h"
#include "core/rules/recursion.h"
#include "core/rules/value_key.h"

namespace bouton {
namespace {

struct Unwinding : std::exception {};

// Compares lists by their lengths first. The functions of a group may take different types.
enum class Trend { kNone, kCountsDown, kOther };

Trend trend_of(std::span<const Value> before, std::span<const Value> after) {
  for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    const Value& old = before[i];
    const Value& now = after[i];
    if (old.is_list() != now.is_list()) return Trend::kOther;
    const Int old_size = old.is_list() ? std::ssize(old.items()) : old.number();
    const Int new_size = now.is_list() ? std::ssize(now.items()) : now.number();
    if (old_size != new_size) return new_size < old_size && new_size >= 0 ? Trend::kCountsDown : Trend::kOther;
    const Trend inner = old.is_list() ? trend_of(old.items(), now.items()) : Trend::kNone;
    if (inner != Trend::kNone) return inner;
  }
  return Trend::kNone;
}

// Equal arguments have no strain, since a chain of such calls soon ends or repeats itself.
std::uint32_t strain_of_group_call(const std::vector<Value>& caller, const std::vector<Value>& callee) {
  return trend_of(caller, callee) == Trend::kOther ? kMaxStrain / kMaxOtherCalls : 0;
}

}  // namespace

Value Interpreter::group_call(const Expr& expr, const CallFrame& frame) {
  GroupCall own{&expr, {}};
  own.arguments.reserve(expr.operands.size());
  for (const Expr& operand : expr.operands) own.arguments.push_back(value(operand, frame));
  const Let& let = rules_.lets[expr.number];
  LetState& group = lets_[let.group];
  if (!group.memo) return apply_let(own, frame);

  const Memo::Result* const known = group.memo->has_keys() ? group.memo->find(group_key(own, frame)) : nullptr;
  if (group.calls->empty()) return known != nullptr ? known->value : begin_group_call(std::move(own), frame);

  GroupCall& caller = group.calls->back();
  const std::uint32_t strain = strain_of_group_call(caller.arguments, own.arguments);
  own.strain_above = caller.strain_above + strain;
  if (known == nullptr) push_group_call(std::move(own), frame);
  Memo::Result result = known != nullptr ? *known : finish_group_call(group, frame);
  caller.strain_below = std::max(caller.strain_below, strain + result.strain);
  if (caller.strain_above + caller.strain_below > kMaxStrain) fail_runaway_in(rules_.lets[let.group], frame);
  return std::move(result.value);
}

Value Interpreter::apply_let(const GroupCall& call, const CallFrame& frame) {
  const CallFrame inner = enter({}, frame);
  for (std::size_t slot = 0; slot < call.arguments.size(); ++slot) bind(inner, slot, call.arguments[slot]);
  return value(rules_.lets[call.expr->number].body, inner);
}

const std::string& Interpreter::group_key(const GroupCall& call, const CallFrame& frame) {
  memo_key(*call.expr, {&call.expr->number, 1}, frame);
  for (const Value& argument : call.arguments) append_key(key_, argument);
  step(key_.size() / 8);
  return key_;
}

Value Interpreter::begin_group_call(GroupCall call, const CallFrame& frame) {
  LetState& group = lets_[rules_.lets[call.expr->number].group];
  trim_memo(group, frame);
  group.calls->push_back(std::move(call));
  Value result;
  while (!group.calls->empty()) {
    group.unwound_calls = group.calls->size() - 1;
    try {
      result = finish_group_call(group, frame).value;
    } catch (const Unwinding&) {
      continue;
    } catch (...) {
      group.calls->clear();
      throw;
    }
  }
  note_memo_growth(group);
  return result;
}

void Interpreter::push_group_call(GroupCall call, const CallFrame& frame) {
  constexpr std::size_t kMostNested = 100;
  const Expr& expr = *call.expr;
  const std::size_t first = rules_.lets[expr.number].group;
  LetState& group = lets_[first];
  // A cycle of calls comes back to the one at the last power of two, within a few turns.
  const GroupCall& marked = (*group.calls)[std::bit_floor(group.calls->size()) - 1];
  if (call.strain_above > kMaxStrain || (marked.expr->number == expr.number && marked.arguments == call.arguments)) {
    fail_runaway_in(rules_.lets[first], frame);
  }
  if (group.calls->size() == kMaxCallDepth) {
    fail_too_deep(expr, frame, fmt::format("the limit is {} nested calls", kMaxCallDepth));
  }
  call.bytes_so_far = group.calls->back().bytes_so_far + sizeof(GroupCall);
  for (const Value& argument : call.arguments) call.bytes_so_far += (2 + weight(argument)) * sizeof(Value);
  require_room(expr, frame, call.bytes_so_far);
  group.calls->push_back(std::move(call));
  if (group.calls->size() > group.unwound_calls + kMostNested) throw Unwinding();
}

// Works out the innermost call, and takes it off the stack.
Memo::Result Interpreter::finish_group_call(LetState& group, const CallFrame& frame) {
  GroupCall& call = group.calls->back();
  call.strain_below = 0;
  Memo::Result result{apply_let(call, frame), 0};
  result.strain = call.strain_below;
  group.memo->remember(group_key(call, frame), result);
  if (rules_.lets[call.expr->number].is_recursive) {
    require_room(*call.expr, frame, group.memo->keyed_bytes() - group.old_bytes);
  }
  group.calls->pop_back();
  return result;
}

}  // namespace bouton
