#include "core/rules/idle_loops.h"

#include "core/rules/compose.h"

namespace bouton {

const Assignment* find_draining_assignment(const RuleFile& rules, const Move& move) {
  if (move.binders.empty() || move.binders.back().list.kind != ExprKind::kRange) return nullptr;
  const int slot = move.binders.back().slot;
  const auto varies = [&](const Expr& expr) { return reads_of(rules, expr).locals.contains(slot); };
  const auto is_shift = [&](const Expr& expr, Operator op) {
    return expr.kind == ExprKind::kArithmetic && expr.operators == std::vector{op} && !varies(expr.operands[0]) &&
           expr.operands[1].kind == ExprKind::kLocal;
  };
  if (move.condition && varies(*move.condition)) return nullptr;
  const Assignment* draining = nullptr;
  for (const Assignment& assignment : move.assignments) {
    if (varies(assignment.pile)) return nullptr;
    if (!assignment.value || !varies(*assignment.value)) continue;
    const bool subtracts = is_shift(*assignment.value, Operator::kSubtract);
    if (!subtracts && !is_shift(*assignment.value, Operator::kAdd)) return nullptr;
    if (subtracts && assignment.target == Assignment::Target::kPile) draining = &assignment;
  }
  return draining;
}

std::optional<OuterGuard> find_outer_guard(const RuleFile& rules, const Move& move) {
  if (!move.condition) return std::nullopt;
  const bool is_chain = move.condition->kind == ExprKind::kAnd;
  std::optional<Expr> start;
  std::size_t binders = 0;
  for (const Expr& part : is_chain ? move.condition->operands : std::vector{*move.condition}) {
    const std::set<int> slots = reads_of(rules, part).locals;
    const auto is_within = [&](const Binder& binder) { return !slots.empty() && binder.slot <= *slots.rbegin(); };
    const auto read = static_cast<std::size_t>(std::ranges::count_if(move.binders, is_within));
    if (read == move.binders.size()) break;
    binders = std::max(binders, read);
    start = conjunction(start, part);
  }
  return start ? std::optional(OuterGuard{binders, std::move(*start)}) : std::nullopt;
}

}  // namespace bouton
