#include "core/prove/translation/translator.h"

#include <algorithm>
#include <utility>

#include "core/base/stack.h"

namespace bouton::proof {
namespace {

constexpr std::size_t kMostOpenCalls = 400;

bool is_logic(ExprKind kind) {
  using enum ExprKind;
  return kind == kIsP || kind == kIsN || kind == kIff || kind == kImplies || kind == kOr || kind == kAnd ||
         kind == kNot || kind == kCompare || kind == kIn;
}

// What is out of reach is blamed on the innermost expression.
template <class Work>
auto blaming(const Expr& expr, const Work& work) {
  try {
    return with_stack(work);
  } catch (OutOfReach& obstacle) {
    if (!obstacle.where) obstacle.where = expr.where;
    throw;
  }
}

}  // namespace

Translator::Translator(Terms& terms, const Game& game, Scene scene, std::size_t most_unrolled)
    : terms_(terms),
      formulas_(terms.formulas()),
      game_(game),
      rules_(*game.rules),
      scene_(std::move(scene)),
      most_unrolled_(most_unrolled) {}

void Translator::fail_if(Formula condition, const Location& where, const char* cause) {
  if (condition == kFalse) return;
  formulas_.charge(sizeof(Fault));
  faults_.push_back({condition, where, cause});
}

void Translator::guarded(Formula condition, FunctionRef<void()> work) {
  if (condition == kFalse) return;
  const std::size_t first = faults_.size();
  work();
  for (std::size_t i = first; i < faults_.size(); ++i)
    faults_[i].condition = formulas_.both(faults_[i].condition, condition);
}

void Translator::within(const Path& path, Formula condition, Body body) {
  if (condition == kTrue) return body(path);
  guarded(condition, [&] { body({formulas_.both(path.condition, condition), path.bound}); });
}

const Term& Translator::number_in(const Symbol& symbol) {
  if (symbol.kind == Symbol::Kind::kPlace) throw OutOfReach("with any number of piles, an index is not a number");
  return symbol.number;
}

Symbol Translator::value(const Expr& expr, Locals& locals) {
  formulas_.budget().spend(4);
  return blaming(expr, [&] { return compute(expr, locals); });
}

Term Translator::number(const Expr& expr, Locals& locals) {
  return blaming(expr, [&] { return number_in(value(expr, locals)); });
}

Formula Translator::truth(const Expr& expr, Locals& locals) {
  formulas_.budget().spend(4);
  return blaming(expr, [&] { return is_logic(expr.kind) ? logic(expr, locals) : truth_in(compute(expr, locals)); });
}

Formula Translator::truth(const Expr& expr) {
  Locals locals;
  return truth(expr, locals);
}

Symbol Translator::compute(const Expr& expr, Locals& locals) {
  using enum ExprKind;
  const auto slot = static_cast<std::size_t>(expr.number);
  switch (expr.kind) {
    case kLiteral:
      return Symbol::of(Term(expr.number));
    case kPileCount:
      return Symbol::of(scene_.crowd == nullptr ? game_.piles
                                                : scene_.crowd->count(terms_.binder(quantifiers_), kTrue) + 1);
    case kPile:
      return Symbol::of(scene_.position.piles[slot]);
    case kParam:
      return Symbol::of(game_.params[slot]);
    case kState:
      return scene_.position.states[slot];
    case kLocal:
      return locals[slot];
    case kLet:
      return call(expr, locals);
    case kGrundy:
      return Symbol::of(scene_.grundy);
    case kOther:
      return Symbol::of(other_position(expr, locals));
    case kIf:
      return conditional(expr, locals);
    case kArithmetic:
      return Symbol::of(arithmetic(expr, locals));
    case kNegate:
      return Symbol::of(-number(expr.operands[0], locals));
    case kIndex:
      return index(expr, locals);
    case kBuiltin:
      return builtin(expr, locals);
    case kRange:
      if (is_all_places(expr)) return collect(expr, locals);
      return {Symbol::Kind::kRange, number(expr.operands[0], locals), number(expr.operands[1], locals)};
    case kPiles:
    case kList:
    case kComprehension:
      return collect(expr, locals);
    case kIsP:
    case kIsN:
    case kIff:
    case kImplies:
    case kOr:
    case kAnd:
    case kNot:
    case kCompare:
    case kIn:
      return Symbol::of(terms_.indicator(logic(expr, locals)));
  }
  unexpected_case();
}

Formula Translator::logic(const Expr& expr, Locals& locals) {
  using enum ExprKind;
  if (expr.kind == kIsP) return terms_.equal(scene_.grundy, 0);
  if (expr.kind == kIsN) return !terms_.equal(scene_.grundy, 0);
  if (expr.kind == kCompare) return compare(expr, locals);
  if (expr.kind == kIn) {
    const Symbol wanted = value(expr.operands[0], locals);
    return contains(value(expr.operands[1], locals), wanted);
  }
  const Formula first = truth(expr.operands[0], locals);
  if (expr.kind == kNot) return !first;
  if (expr.kind == kIff) return formulas_.same(first, truth(expr.operands[1], locals));

  // `and` goes on while its operands hold, and `or` while they do not. `implies` is `not A or B`.
  Formula goes_on = expr.kind == kOr ? !first : first;
  for (std::size_t i = 1; i < expr.operands.size(); ++i) {
    guarded(goes_on, [&] {
      const Formula next = truth(expr.operands[i], locals);
      goes_on = formulas_.both(goes_on, expr.kind == kAnd ? next : !next);
    });
  }
  return expr.kind == kAnd ? goes_on : !goes_on;
}

Formula Translator::compare(const Expr& expr, Locals& locals) {
  const auto holds = [&](const Symbol& left, Operator op, const Symbol& right) {
    if (op == Operator::kEqual) return equal(left, right);
    if (op == Operator::kNotEqual) return !equal(left, right);
    if (op == Operator::kLess) return terms_.less(number_in(left), number_in(right));
    if (op == Operator::kLessEqual) return terms_.at_most(number_in(left), number_in(right));
    if (op == Operator::kGreater) return terms_.less(number_in(right), number_in(left));
    return terms_.at_most(number_in(right), number_in(left));
  };
  Symbol left = value(expr.operands[0], locals);
  Formula result = kTrue;
  for (std::size_t i = 0; i < expr.operators.size(); ++i) {
    guarded(result, [&] {
      Symbol right = value(expr.operands[i + 1], locals);
      result = formulas_.both(result, holds(left, expr.operators[i], right));
      left = std::move(right);
    });
  }
  return result;
}

Term Translator::arithmetic(const Expr& expr, Locals& locals) {
  Term left = number(expr.operands[0], locals);
  for (std::size_t i = 0; i < expr.operators.size(); ++i) {
    const Term right = number(expr.operands[i + 1], locals);
    const Operator op = expr.operators[i];
    if (op == Operator::kAdd || op == Operator::kSubtract) {
      left = op == Operator::kAdd ? left + right : left - right;
    } else if (op == Operator::kMultiply) {
      left = terms_.product(left, right);
    } else {
      fail_if(terms_.equal(right, 0), expr.operands[i + 1].where, "division by zero");
      left = op == Operator::kDivide ? terms_.quotient(left, right) : terms_.remainder(left, right);
    }
  }
  return left;
}

Symbol Translator::conditional(const Expr& expr, Locals& locals) {
  const Formula condition = truth(expr.operands[0], locals);
  Symbol then;
  Symbol otherwise;
  guarded(condition, [&] { then = value(expr.operands[1], locals); });
  guarded(!condition, [&] { otherwise = value(expr.operands[2], locals); });
  if (condition == kTrue || condition == kFalse) return condition == kTrue ? then : otherwise;
  const auto is_open = [&](const Symbol& list) {
    return list.kind == Symbol::Kind::kOpenList || (list.kind == Symbol::Kind::kRange && !unrolled(list));
  };
  return is_open(then) || is_open(otherwise) ? collect(expr, locals) : choose(condition, then, otherwise);
}

Symbol Translator::call(const Expr& expr, Locals& locals) {
  std::pair<Int, Locals> key = {expr.number, {}};
  for (const Expr& operand : expr.operands) key.second.push_back(value(operand, locals));
  if (const auto found = calls_.find(key); found != calls_.end()) {
    formulas_.charge(sizeof(Fault) * found->second.faults.size());
    faults_.insert(faults_.end(), found->second.faults.begin(), found->second.faults.end());
    return found->second.value;
  }
  const Let& let = rules_.lets[static_cast<std::size_t>(expr.number)];
  if (open_calls_[expr.number] == kMostOpenCalls)
    throw OutOfReach("no automaton can follow a recursion whose depth grows with the piles, or is so large", let.where);
  const Restore deeper(open_calls_[expr.number], open_calls_[expr.number] + 1);
  const auto first = std::ssize(faults_);
  Locals arguments = key.second;
  const Symbol result = value(let.body, arguments);
  formulas_.charge(512 + sizeof(Fault) * (faults_.size() - first));
  calls_.emplace(std::move(key), Result{result, {faults_.begin() + first, faults_.end()}});
  return result;
}

Term Translator::other_position(const Expr& expr, Locals& locals) {
  if (scene_.crowd != nullptr) throw OutOfReach("with any number of piles, a claim cannot read other positions");
  SymbolicPosition other{{}, scene_.position.states};
  Symbol piles = value(expr.operands[1], locals);
  if (expr.operands[1].type.depth == 0) piles = Symbol::of(std::vector<Item>{{kTrue, piles}});
  for (const Symbol& pile : exactly(piles, game_.piles, expr.where, "another position needs all its piles"))
    other.piles.push_back(pile.number);
  for (std::size_t state = 0; state + 2 < expr.operands.size(); ++state)
    other.states[state] = value(expr.operands[state + 2], locals);
  fail_if(!scene_.is_position(other), expr.where,
          "this reads what is no position. Guard it with 'where', 'and' or 'implies'");
  const Term found = scene_.other_value(other, question_of(expr));
  const ExprKind asked = expr.operands[0].kind;
  if (asked == ExprKind::kGrundy) return found;
  return terms_.indicator(asked == ExprKind::kIsP ? terms_.equal(found, 0) : !terms_.equal(found, 0));
}

}  // namespace bouton::proof
