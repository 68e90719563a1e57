#include "core/rules/heap_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/rules/expression_parser.h"

namespace bouton {
namespace {

void require_local(const RuleFile& rules, const Expr& expr) {
  if (!reads_of(rules, expr).all_piles) return;
  for (const Binder& binder : expr.binders) require_local(rules, binder.list);
  for (const Expr& operand : expr.operands) require_local(rules, operand);
  throw RuleError(expr.where, fmt::format("this reads 'a' or 'm', which only a claim may: the rules of a heap game see "
                                          "one heap, {}",
                                          quote(rules.pile_names.front())));
}

}  // namespace

bool declares_heap(const std::vector<TokenStream>& statements) {
  if (std::ranges::none_of(statements, [](const TokenStream& statement) { return statement.at("heap"); })) return false;
  for (const TokenStream& statement : statements) {
    if (statement.at("piles")) statement.fail("a game has 'piles' or 'heap', and not both");
    if (statement.at("symmetric")) statement.fail("a heap game needs no 'symmetric': its heaps have no order");
    if (statement.at("require"))
      statement.fail("a heap game has no 'require', as any collection is a position: put the condition on the moves");
    if (statement.at("state") || statement.at("pointer"))
      statement.fail(fmt::format("a heap game has no '{}': a position is only its heaps", statement.peek().text));
  }
  return true;
}

bool at_leave(const TokenStream& tokens, const RuleFile& rules, const Scope& scope) {
  if (!tokens.at("leave")) return false;
  if (!rules.is_heap_game && !scope.find("leave"))
    tokens.fail("only a heap game has 'leave': write 'heap n' in place of 'piles'");
  return rules.is_heap_game;
}

Assignment parse_leave(TokenStream& tokens, Scope& scope, TypeChecker& checker) {
  Assignment leave;
  leave.target = Assignment::Target::kAllPiles;
  leave.where = tokens.here();
  tokens.take();
  if (tokens.at_end()) tokens.fail("expected the heaps that the move leaves; for none, write 'leave 0'");
  Expr heaps = make_leaf(ExprKind::kList, tokens.here());
  heaps.type = kIntegerListType;
  do {
    heaps.operands.push_back(parse_expression(tokens, scope));
  } while (tokens.accept(","));
  tokens.expect_end();
  for (Expr& heap : heaps.operands) {
    if (heap.kind == ExprKind::kAnd) throw RuleError(heap.operands[1].where, "separate heaps with ',', not with 'and'");
  }
  if (heaps.operands.size() == 1 && checker.check(heaps.operands.front()).depth > 0) {
    leave.value = std::move(heaps.operands.front());
    checker.expect(*leave.value, kIntegerListType, "a list of heaps");
    return leave;
  }
  for (Expr& heap : heaps.operands) checker.expect(heap, kIntegerType, "a heap");
  leave.value = std::move(heaps);
  return leave;
}

void fail_assigns_heaps(const TokenStream& tokens, const RuleFile& rules) {
  tokens.fail(fmt::format("a move of a heap game changes one heap: write '{0} -= t' or 'leave x, {0} - x'",
                          rules.pile_names.empty() ? "n" : rules.pile_names.front()));
}

void require_local_moves(const RuleFile& rules) {
  if (rules.terminal) require_local(rules, *rules.terminal);
  for (const Move& move : rules.moves) {
    if (move.assignments.size() > 1)
      throw RuleError(move.assignments[1].where, "this move assigns the heap twice; to leave two, write 'leave x, y'");
    for (const Binder& binder : move.binders) require_local(rules, binder.list);
    if (move.condition) require_local(rules, *move.condition);
    require_local(rules, *move.assignments.front().value);
  }
}

}  // namespace bouton
