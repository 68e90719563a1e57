#include <algorithm>
#include <cstddef>
#include <limits>

#include "core/rules/limits.h"
#include "core/rules/syntax.h"

namespace bouton {
namespace {

bool is_literal_pile(const Expr& expr) {
  if (expr.kind != ExprKind::kIndex || expr.operands[0].kind != ExprKind::kPiles) return false;
  const Expr& index = expr.operands[1];
  return index.kind == ExprKind::kLiteral && index.number >= 1 && index.number <= kMaxPiles;
}

void add_own_reads(const RuleFile& rules, const Expr& expr, int first_inner_slot, Reads& reads) {
  const auto number = static_cast<int>(expr.number);
  switch (expr.kind) {
    case ExprKind::kPiles:
      reads.all_piles = true;
      break;
    case ExprKind::kPileCount:
      reads.all_piles = reads.all_piles || rules.is_heap_game;
      break;
    case ExprKind::kPile:
      reads.piles.insert(number);
      break;
    case ExprKind::kState:
      reads.states.insert(number);
      break;
    case ExprKind::kLocal:
      if (number < first_inner_slot) reads.locals.insert(number);
      break;
    case ExprKind::kIsP:
    case ExprKind::kIsN:
      reads.outcome = true;
      break;
    case ExprKind::kGrundy:
      reads.grundy = true;
      break;
    case ExprKind::kOther:
      reads.others.insert(question_of(expr));
      break;
    case ExprKind::kLet: {
      const Reads& inner = rules.lets[static_cast<std::size_t>(number)].reads;
      reads.all_piles = reads.all_piles || inner.all_piles;
      reads.piles.insert(inner.piles.begin(), inner.piles.end());
      reads.states.insert(inner.states.begin(), inner.states.end());
      reads.outcome = reads.outcome || inner.outcome;
      reads.grundy = reads.grundy || inner.grundy;
      reads.others.insert(inner.others.begin(), inner.others.end());
      break;
    }
    case ExprKind::kLiteral:
    case ExprKind::kParam:
    case ExprKind::kIf:
    case ExprKind::kIff:
    case ExprKind::kImplies:
    case ExprKind::kOr:
    case ExprKind::kAnd:
    case ExprKind::kNot:
    case ExprKind::kCompare:
    case ExprKind::kIn:
    case ExprKind::kRange:
    case ExprKind::kArithmetic:
    case ExprKind::kNegate:
    case ExprKind::kIndex:
    case ExprKind::kList:
    case ExprKind::kComprehension:
    case ExprKind::kBuiltin:
      break;
  }
}

void add_reads(const RuleFile& rules, const Expr& expr, int first_inner_slot, Reads& reads) {
  if (!rules.is_heap_game && is_literal_pile(expr)) {
    reads.piles.insert(static_cast<int>(expr.operands[1].number) - 1);
    return;
  }
  add_own_reads(rules, expr, first_inner_slot, reads);
  for (const Binder& binder : expr.binders) {
    add_reads(rules, binder.list, first_inner_slot, reads);
    first_inner_slot = std::min(first_inner_slot, binder.slot);
  }
  for (const Expr& operand : expr.operands) add_reads(rules, operand, first_inner_slot, reads);
}

}  // namespace

Reads reads_of(const RuleFile& rules, const Expr& expr) {
  Reads reads;
  add_reads(rules, expr, std::numeric_limits<int>::max(), reads);
  return reads;
}

}  // namespace bouton
