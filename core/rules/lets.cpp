// The interpreter's calls of lets, and their memos.
#include <fmt/format.h>

#include <array>

#include "core/base/restore.h"
#include "core/rules/interpreter.h"
#include "core/rules/recursion.h"
#include "core/rules/value_key.h"

namespace bouton {
namespace {

constexpr int kMaxNativeDepth = 100;
constexpr std::size_t kCachedMemoBytes = std::size_t{512} << 10U;
constexpr std::size_t kSmallMemoBytes = std::size_t{8} << 20U;
constexpr std::size_t kLargeMemoBytes = std::size_t{256} << 20U;
constexpr std::size_t kBytesOfLongCall = std::size_t{64} << 10U;

// A loop counts as many.
std::size_t count_calls(const Expr& expr) {
  const bool loops = expr.kind == ExprKind::kComprehension || expr.kind == ExprKind::kRange;
  std::size_t calls = loops ? 2 : 0;
  if (expr.kind == ExprKind::kLet && !expr.operands.empty()) ++calls;
  for (const Expr& operand : expr.operands) calls += count_calls(operand);
  return calls;
}

}  // namespace

bool Interpreter::is_quick(const Expr& expr, std::size_t let) const {
  if (expr.type.depth > 0) return expr.kind == ExprKind::kPiles;
  const auto other = static_cast<std::size_t>(expr.number);
  if (expr.kind == ExprKind::kLet && other != let && (!lets_[other].is_quick || rules_.lets[other].is_recursive))
    return false;
  return std::ranges::all_of(expr.operands, [&](const Expr& operand) { return is_quick(operand, let); });
}

void Interpreter::prepare_lets() {
  lets_.resize(rules_.lets.size());
  std::size_t memos = 0;
  for (std::size_t i = 0; i < lets_.size(); ++i) {
    const Let& let = rules_.lets[i];
    if (let.stage != Let::Stage::kChecked) continue;
    LetState& state = lets_[i];
    const bool is_in_group = let.is_mutual || let.original != i;
    state.is_mutual = let.is_mutual;
    state.is_constant = !reads_position(let.reads) && !reads_results(let.reads);
    state.is_lasting = state.is_constant && let.is_recursive;
    state.is_sequence = state.is_lasting && !is_in_group && let.arguments.size() == 1 && let.body.type.depth == 0;
    state.is_quick = is_quick(let.body, i);
    state.kept_bytes = state.is_lasting ? kCachedMemoBytes : kSmallMemoBytes;
    // A short formula is quicker to compute again than to look up.
    if (let.arguments.empty() || let.group != i || (!let.is_recursive && count_calls(let.body) <= 1)) continue;
    state.memo = std::make_unique<Memo>();
    if (is_in_group) state.calls = std::make_unique<std::deque<GroupCall>>();
    ++memos;
  }
  // A function may hold four things of this size: terms, old results, new ones, and a chain of calls.
  memo_room_ = game_.memory / 4 / std::max<std::size_t>(memos, 1);
}

Value Interpreter::call(const Expr& expr, const CallFrame& frame) {
  if (expr.operands.empty()) return definition(expr.number, frame);

  std::array<Int, kMaxArguments>
      storage;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled as far as it is used
  const std::span<Int> arguments(storage.data(), expr.operands.size());
  LetState& state = lets_[expr.number];
  if (state.is_mutual || has_list_operand(expr)) return group_call(expr, frame);
  for (std::size_t i = 0; i < arguments.size(); ++i) arguments[i] = number(expr.operands[i], frame);
  if (!state.memo) return value(rules_.lets[expr.number].body, enter(arguments, frame));

  std::optional<Memo::Result> result = recall(expr, arguments, frame);
  Activation* const caller = state.active;
  if (caller == nullptr) return result ? result->value : begin_call(expr, arguments, frame);

  const std::uint32_t strain = strain_of_call(caller->arguments, arguments, state.is_quick);
  if (!result) {
    const Activation own{arguments, caller->strain_above + strain, caller->native_depth + 1};
    if (own.strain_above > kMaxStrain) fail_runaway(expr, frame);
    result = own.native_depth < kMaxNativeDepth ? work_out(expr, own, frame) : descend(expr, own, frame);
  }
  caller->strain_below = std::max(caller->strain_below, strain + result->strain);
  if (caller->strain_above + caller->strain_below > kMaxStrain) fail_runaway(expr, frame);
  return result->value;
}

// Results are forgotten only here, since forgetting in the middle of a recursion can cost exponential time. A memo that
// fits the processor's cache is several times quicker, so it stays that small until some call adds much to it, as the
// next term of a sequence does once the earlier ones are forgotten. Results that depend on the position are soon of no
// use.
void Interpreter::trim_memo(LetState& state, const CallFrame& frame) const {
  const bool is_still_of_use = !state.is_lasting && std::exchange(state.last_stamp, frame.stamp_) == frame.stamp_;
  const std::size_t kept = std::min(memo_room_, is_still_of_use ? kLargeMemoBytes : state.kept_bytes);
  if (state.memo->keyed_bytes() > kept) state.memo->forget_keys();
  state.old_bytes = state.memo->keyed_bytes();
}

void Interpreter::note_memo_growth(LetState& state) {
  const std::size_t added = state.memo->keyed_bytes() - state.old_bytes;
  if (state.is_lasting && added > kBytesOfLongCall)
    state.kept_bytes = std::max({state.kept_bytes, kLargeMemoBytes, 2 * added});
}

Value Interpreter::begin_call(const Expr& call, std::span<const Int> arguments, const CallFrame& frame) {
  LetState& state = lets_[call.number];
  trim_memo(state, frame);
  state.outermost = arguments;
  if (!state.last_runaway.empty() && state.last_runaway == memo_key(call, arguments, frame)) fail_runaway(call, frame);

  Value result = work_out(call, {arguments}, frame).value;
  note_memo_growth(state);
  return result;
}

Memo::Result Interpreter::work_out(const Expr& call, Activation own, const CallFrame& frame) {
  LetState& state = lets_[call.number];
  const Restore active(state.active, &own);
  Memo::Result result{value(rules_.lets[call.number].body, enter(own.arguments, frame)), 0};
  result.strain = own.strain_below;
  if (state.is_sequence && result.strain == 0 &&
      state.memo->remember_term(own.arguments[0], result.value.number(), std::min(memo_room_, kLargeMemoBytes)))
    return result;
  state.memo->remember(memo_key(call, own.arguments, frame), result);
  if (rules_.lets[call.number].is_recursive) require_room(call, frame, state.memo->keyed_bytes() - state.old_bytes);
  return result;
}

std::optional<Memo::Result> Interpreter::recall(const Expr& call, std::span<const Int> arguments,
                                                const CallFrame& frame) {
  const LetState& state = lets_[call.number];
  if (state.is_sequence) {
    if (const std::optional<Int> term = state.memo->find_term(arguments[0])) return Memo::Result{Value(*term), 0};
  }
  if (!state.memo->has_keys()) return std::nullopt;
  const Memo::Result* const known = state.memo->find(memo_key(call, arguments, frame));
  return known != nullptr ? std::optional(*known) : std::nullopt;
}

Value Interpreter::definition(std::size_t let, const CallFrame& frame) {
  LetState& state = lets_[let];
  Kept& kept = frame.sight_ == CallFrame::Sight::kPosition || state.is_constant ? state.at_position : state.at_option;
  const std::uint64_t stamp = state.is_constant ? 1 : frame.stamp_;
  if (kept.stamp != stamp) {
    kept.value = value(rules_.lets[let].body, enter({}, frame));
    kept.stamp = stamp;
  }
  return kept.value;
}

// It holds all that the function can read, but for the params, which do not change.
const std::string& Interpreter::memo_key(const Expr& call, std::span<const Int> arguments, const CallFrame& frame) {
  const Reads& reads = rules_.lets[call.number].reads;
  const Position& position = frame.position_;
  key_.clear();
  for (const Int argument : arguments) append_key(key_, argument);
  // Each evaluation asks anew about other positions, so that a counterexample can show them.
  if (reads_results(reads)) append_key(key_, static_cast<Int>(frame.stamp_));
  if (reads.all_piles) {
    for (const Int pile : position.piles) append_key(key_, pile);
  } else {
    for (const int pile : reads.piles) {
      if (pile < std::ssize(position.piles)) append_key(key_, position.piles[static_cast<std::size_t>(pile)]);
    }
  }
  for (const int state : reads.states) append_key(key_, position.state[static_cast<std::size_t>(state)]);
  return key_;
}

// The message names the function, and not the call that happened to pass the limit, which depends on the memo.
void Interpreter::fail_runaway(const Expr& call, const CallFrame& frame) {
  lets_[call.number].last_runaway = memo_key(call, lets_[call.number].outermost, frame);
  fail_runaway_in(rules_.lets[call.number], frame);
}

void Interpreter::fail_runaway_in(const Let& let, const CallFrame& frame) const {
  fail(let.where, frame,
       fmt::format("runaway recursion in '{}': its calls never end, or too many of them do not count down to 0",
                   let.name));
}

void Interpreter::fail_too_deep(const Expr& call, const CallFrame& frame, const std::string& limit) const {
  const Let& let = rules_.lets[call.number];
  throw TooDeep(
      error_at(let.where, frame, fmt::format("the recursion in '{}' goes too far: {}", let.name, limit)).what());
}

}  // namespace bouton
