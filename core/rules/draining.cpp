#include "core/rules/draining.h"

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

}  // namespace bouton
