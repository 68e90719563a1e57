#include "core/rules/mentioned.h"

namespace bouton {
namespace {

struct NumberCollector {
  const RuleFile& rules;
  std::set<Int> numbers{};
  std::set<Int> seen_lets{};

  void add(const Value& value) {
    constexpr std::size_t kEnough = 4096;
    if (!value.is_list()) return void(numbers.insert(value.number()));
    for (const Value& item : value.items()) {
      if (numbers.size() < kEnough) add(item);
    }
  }
  void add(const Expr& expr) {
    if (expr.kind == ExprKind::kLiteral) numbers.insert(expr.number);
    if (expr.kind == ExprKind::kLet && seen_lets.insert(expr.number).second) add(rules.lets[expr.number].body);
    for (const Binder& binder : expr.binders) add(binder.list);
    for (const Expr& operand : expr.operands) add(operand);
  }
  void add(const std::optional<Expr>& expr) {
    if (expr) add(*expr);
  }
};

}  // namespace

std::set<Int> mentioned_numbers(const Game& game, std::span<const Claim> claims) {
  const RuleFile& rules = *game.rules;
  NumberCollector collector{rules};
  for (const Value& param : game.params) collector.add(param);
  for (const State& state : rules.states) collector.add(state.list);
  for (const Expr& requirement : rules.requirements) collector.add(requirement);
  collector.add(rules.terminal);
  for (const Move& move : rules.moves) {
    for (const Binder& binder : move.binders) collector.add(binder.list);
    collector.add(move.condition);
    for (const Assignment& assignment : move.assignments) collector.add(assignment.value);
  }
  for (const Claim& claim : claims) {
    collector.add(claim.hypothesis);
    collector.add(claim.condition);
  }
  return std::move(collector.numbers);
}

}  // namespace bouton
