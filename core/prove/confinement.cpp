#include "core/prove/confinement.h"

#include <algorithm>

#include "core/prove/sets.h"

namespace bouton::proof {
namespace {

void add_conjuncts(const Expr& expr, std::vector<const Expr*>& conjuncts) {
  if (expr.kind != ExprKind::kAnd) return conjuncts.push_back(&expr);
  for (const Expr& operand : expr.operands) add_conjuncts(operand, conjuncts);
}

// Where the evaluator gets past those of the conditions that can be translated, or meets an error in them.
Formula passes(const Board& board, std::size_t plane, const std::vector<const Expr*>& conditions) {
  Formulas& formulas = board.logic().formulas;
  Formula goes_on = board.positions()[plane];
  Formula fails = kFalse;
  for (const Expr* condition : conditions) {
    if (reads_results(reads_of(*board.game().rules, *condition))) break;
    try {
      goes_on = with_either_unrolling(board.game(), [&](std::size_t most_unrolled) {
        Translator translator(board.logic().terms, board.game(), board.scene(plane), most_unrolled);
        Formula holds = kFalse;
        translator.guarded(goes_on, [&] { holds = translator.truth(*condition); });
        for (const Fault& fault : translator.faults()) fails = formulas.either(fails, fault.condition);
        return formulas.both(goes_on, holds);
      });
    } catch (const OutOfReach&) {
      break;
    }
  }
  return formulas.either(goes_on, fails);
}

}  // namespace

std::optional<Confinement> confinement_of(const Board& board, const Claim& claim) {
  constexpr Int kTooLarge = Int{1} << 36;  // for any table
  std::vector<const Expr*> conditions;
  if (claim.hypothesis) add_conjuncts(*claim.hypothesis, conditions);
  for (const Expr* rest = &claim.condition; rest->kind == ExprKind::kImplies; rest = &rest->operands[1])
    add_conjuncts(rest->operands[0], conditions);
  if (conditions.empty()) return std::nullopt;

  Terms& terms = board.logic().terms;
  Set set;
  for (std::size_t plane = 0; plane < board.planes(); ++plane) set.push_back(passes(board, plane, conditions));
  for (const Coordinate& pile : board.piles()) {
    if (some_point(board, both(board, set, Set(set.size(), terms.at_most(kTooLarge, terms.variable(pile.now))))))
      return std::nullopt;
  }
  Confinement bounds{{}, greatest_value(board, set, Key(set.size(), board.total())).value().get_si()};
  for (const Coordinate& pile : board.piles())
    bounds.max.push_back(greatest_value(board, set, Key(set.size(), terms.variable(pile.now))).value().get_si());
  return bounds;
}

}  // namespace bouton::proof
