#include "core/rules/compose.h"

#include <utility>

#include "core/rules/expression_parser.h"
#include "core/rules/types.h"

namespace bouton {
namespace {

Location start_of(const RuleFile& rules) { return {rules.source, 1, 1}; }

Expr node(ExprKind kind, Type type, const Location& where, Int number = 0) {
  Expr expr = make_leaf(kind, where, number);
  expr.type = type;
  return expr;
}

Expr constant(const Value& value, const Location& where) {
  if (!value.is_list()) return node(ExprKind::kLiteral, kIntegerType, where, value.number());
  Expr list = node(ExprKind::kList, kIntegerListType, where);
  for (const Value& item : value.items()) list.operands.push_back(constant(item, where));
  return list;
}

Expr equals(const RuleFile& rules, ExprKind kind, int index, const Value& value) {
  const Location where = start_of(rules);
  Expr comparison = node(ExprKind::kCompare, kTruthType, where);
  comparison.operands = {node(kind, value.is_list() ? kIntegerListType : kIntegerType, where, index),
                         constant(value, where)};
  comparison.operators = {Operator::kEqual};
  return comparison;
}

}  // namespace

Expr conjunction(const std::optional<Expr>& first, Expr second) {
  if (!first) return second;
  Expr both = node(ExprKind::kAnd, kTruthType, first->where);
  both.operands.push_back(*first);
  both.operands.push_back(std::move(second));
  return both;
}

Expr mismatch_condition(const Claim& claim) {
  Expr fails = node(ExprKind::kNot, kTruthType, claim.condition.where);
  fails.operands.push_back(claim.condition);
  return conjunction(claim.hypothesis, std::move(fails));
}

Expr pile_equals(const RuleFile& rules, int pile, Int value) {
  return equals(rules, ExprKind::kPile, pile, Value(value));
}

Expr state_equals(const RuleFile& rules, int state, const Value& value) {
  return equals(rules, ExprKind::kState, state, value);
}

Expr has_at_most_heaps(const RuleFile& rules, int heaps) {
  Expr comparison = equals(rules, ExprKind::kPileCount, 0, Value(heaps));
  comparison.operators = {Operator::kLessEqual};
  return comparison;
}

Expr is_p_condition(const RuleFile& rules) { return node(ExprKind::kIsP, kTruthType, start_of(rules)); }

}  // namespace bouton
