// The types and the values of P, N and G at other positions.
#include <fmt/format.h>

#include "core/rules/collections.h"
#include "core/rules/interpreter.h"
#include "core/rules/types.h"

namespace bouton {

Type TypeChecker::other_position(Expr& expr) {
  const Type result = check(expr.operands[0]);
  Expr& piles = expr.operands[1];
  const bool is_one_pile = check(piles).depth == 0;
  require_type(piles, is_one_pile ? kIntegerType : kIntegerListType, is_one_pile ? "a pile" : "a list of piles");
  const std::size_t count = is_one_pile ? 1 : piles.operands.size();
  const bool has_fixed_count = !rules_.is_heap_game && rules_.max_piles == rules_.min_piles;
  if ((is_one_pile ? piles.type != kAnyType : piles.kind == ExprKind::kList) && has_fixed_count &&
      std::cmp_not_equal(count, rules_.min_piles)) {
    throw RuleError(expr.where, fmt::format("another position needs all its piles: the game has {}, and this gives {}",
                                            rules_.min_piles, count));
  }
  for (std::size_t state = 0; state + 2 < expr.operands.size(); ++state) {
    const State& declared = rules_.states[state];
    expect(expr.operands[state + 2], item_type(declared.list.type), fmt::format("the state '{}'", declared.name));
  }
  return result;
}

Position Interpreter::other_piles(const Expr& expr, const CallFrame& frame) {
  Position other{{}, frame.position_.state};
  const Expr& piles = expr.operands[1];
  if (piles.type.depth == 0) {
    other.piles.push_back(number(piles, frame));
  } else {
    stream(piles, frame, [&](const Value& pile) {
      other.piles.push_back(pile.number());
      return std::ssize(other.piles) > game_.piles;
    });
  }
  for (std::size_t state = 0; state + 2 < expr.operands.size(); ++state)
    other.state[state] = value(expr.operands[state + 2], frame);
  if (std::ssize(other.piles) != game_.piles) {
    fail(expr.where, frame,
         fmt::format("another position needs all its piles: the game has {}, and this gives {}", game_.piles,
                     std::ssize(other.piles) > game_.piles ? "more" : std::to_string(other.piles.size())));
  }
  return other;
}

Position Interpreter::other_heaps(const Expr& expr, const CallFrame& frame) {
  const Value heaps = value(expr.operands[1], frame);
  Position other;
  if (heaps.is_list()) {
    std::ranges::transform(heaps.items(), std::back_inserter(other.piles), &Value::number);
  } else {
    other.piles.push_back(heaps.number());
  }
  tidy_heaps(other.piles);
  return other;
}

Int Interpreter::other_position(const Expr& expr, const CallFrame& frame) {
  Position other = rules_.is_heap_game ? other_heaps(expr, frame) : other_piles(expr, frame);
  if (const std::string flaw = flaw_of_(other); !flaw.empty()) {
    fail(expr.where, frame,
         fmt::format("this reads {}, which is no position: {}. Guard it with 'where', 'and' or 'implies'",
                     describe(game_, other), flaw));
  }
  if (game_.sorted) sort_position(game_, other);
  step();
  const Int found = other_value_(other, question_of(expr));
  const ExprKind asked = expr.operands[0].kind;
  return asked == ExprKind::kGrundy ? found : Int{(found == 0) == (asked == ExprKind::kIsP)};
}

}  // namespace bouton
