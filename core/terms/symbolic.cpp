#include "core/terms/symbolic.h"

#include <algorithm>
#include <cassert>
#include <numeric>

#include "core/base/restore.h"
#include "core/rules/types.h"

namespace bouton {
namespace {

constexpr int kMaxDepth = 160;
constexpr int kMaxTermDepth = 400;  // the walks over terms are recursive
constexpr std::size_t kMaxConstantItems = 1 << 16;

}  // namespace

const std::vector<Symbolic>& fixed_items(const Symbolic& list) {
  const auto is_certain = [](const Symbolic& item) { return item.present == kTrue; };
  if (!std::all_of(list.items.begin(), list.items.end(), is_certain)) throw NotSymbolic();
  return list.items;
}

SymbolicEvaluator::SymbolicEvaluator(Terms& terms, const Game& game, Evaluator& scalar, SymbolicPosition position)
    : terms_(terms), game_(game), scalar_(scalar), position_(std::move(position)) {}

void SymbolicEvaluator::bind(int slot, Symbolic value) {
  if (std::cmp_greater_equal(slot, locals_.size())) locals_.resize(slot + 1);
  value.present = kTrue;
  locals_[slot] = std::move(value);
}

void SymbolicEvaluator::bind(const Binder& binder, Symbolic item) {
  if (binder.parts == 0) return bind(binder.slot, std::move(item));
  if (std::ssize(fixed_items(item)) != binder.parts) throw NotSymbolic();
  for (int part = 0; part < binder.parts; ++part) bind(binder.slot + part, std::move(item.items[part]));
}

Symbolic SymbolicEvaluator::from_value(const Value& value) {
  if (!value.is_list()) return number(terms_.constant(value.number()));
  if (value.items().size() > kMaxConstantItems) throw NotSymbolic();
  Symbolic list = list_of({});
  for (const Value& item : value.items()) list.items.push_back(from_value(item));
  return list;
}

std::optional<Value> SymbolicEvaluator::to_value(const Symbolic& value) const {
  if (!value.is_list) {
    const std::optional<Int> known = terms_.constant_of(value.term);
    return known ? std::optional(Value(*known)) : std::nullopt;
  }
  std::vector<Value> items;
  for (const Symbolic& item : value.items) {
    std::optional<Value> known = to_value(item);
    if (!known || item.present != kTrue) return std::nullopt;
    items.push_back(std::move(*known));
  }
  return Value(std::move(items));
}

Evaluation SymbolicEvaluator::evaluate(const Expr& expr) {
  if (depth_ == 0) steps_ = longest_unrolled_ = 0;
  if (++steps_ > kMaxSteps) throw TooLong();
  const bool is_outermost = depth_ == 0;
  // Only an error, such as `[][1]`, has no type. No stand-in for it has the right form, so the part around it is
  // opaque.
  if (expr.type == kAnyType) {
    if (!is_outermost) throw NotSymbolic();
    return failure_for(expr);
  }
  try {
    const Restore deeper(depth_, depth_ + 1);
    if (depth_ > kMaxDepth) throw NotSymbolic();
    Evaluation result = expand(expr);
    if (is_too_deep(result)) throw NotSymbolic();
    return result;
  } catch (const NotSymbolic&) {
    return opaque(expr);
  } catch (const TooLong&) {
    if (!is_outermost) throw;
    if (is_terse_ || longest_unrolled_ <= kShortGenerator) return opaque(expr);
    // A generator that is a call of its own can run as a Reduction.
    const Restore terse(is_terse_, true);
    return evaluate(expr);
  }
}

bool SymbolicEvaluator::is_too_deep(const Evaluation& result) const {
  return std::max(terms_[result.value.term].depth, terms_[result.fails].depth) > kMaxTermDepth;
}

Evaluation SymbolicEvaluator::under(Term condition, const Expr& expr) {
  std::vector<Term> longer = path_;
  if (condition != kTrue) longer.push_back(condition);
  const Restore narrowed(path_, std::move(longer));
  return evaluate(expr);
}

Term SymbolicEvaluator::first_failure(const std::vector<Step>& steps) {
  return std::accumulate(steps.rbegin(), steps.rend(), kFalse, [&](Term later, const Step& step) {
    return terms_.any({step.fails, terms_.all({step.goes_on, later})});
  });
}

std::vector<Symbolic> SymbolicEvaluator::operands_of(const Expr& expr, Term& fails) {
  std::vector<Symbolic> values;
  for (const Expr& operand : expr.operands) {
    Evaluation result = evaluate(operand);
    fails = terms_.any({fails, result.fails});
    values.push_back(std::move(result.value));
  }
  return values;
}

Evaluation SymbolicEvaluator::expand(const Expr& expr) {
  Term fails = kFalse;
  switch (expr.kind) {
    case ExprKind::kLiteral:
      return {number(terms_.constant(expr.number))};
    case ExprKind::kPiles: {
      Symbolic piles = list_of({});
      for (const Term pile : position_.piles) piles.items.push_back(number(pile));
      return {std::move(piles)};
    }
    case ExprKind::kPileCount:
      return {number(terms_.constant(game_.piles))};
    case ExprKind::kPile:
      return {number(position_.piles[expr.number])};
    case ExprKind::kParam:
      return {from_value(game_.params[expr.number])};
    case ExprKind::kState:
      return {position_.state[expr.number]};
    case ExprKind::kLocal:
      return {locals_[expr.number]};
    case ExprKind::kLet:
      return call(expr);
    case ExprKind::kIsP:
      return {number(position_.is_p)};
    case ExprKind::kIsN:
      return {number(terms_.negation(position_.is_p))};
    case ExprKind::kGrundy:
      return {number(position_.grundy)};
    case ExprKind::kOther:
      return other_position(expr);
    case ExprKind::kIf:
      return conditional(expr);
    case ExprKind::kIff: {
      const std::vector<Symbolic> sides = operands_of(expr, fails);
      return {number(equal(sides[0], sides[1])), fails};
    }
    case ExprKind::kImplies:
    case ExprKind::kOr:
    case ExprKind::kAnd:
      return connective(expr);
    case ExprKind::kNot: {
      const Term operand = operands_of(expr, fails)[0].term;
      return {number(terms_.negation(operand)), fails};
    }
    case ExprKind::kCompare:
      return comparison(expr);
    case ExprKind::kIn: {
      const Evaluation element = evaluate(expr.operands[0]);
      const Evaluation found = membership(element.value, expr.operands[1]);
      return {found.value, terms_.any({element.fails, found.fails})};
    }
    case ExprKind::kRange:
      return range(expr);
    case ExprKind::kArithmetic:
    case ExprKind::kNegate:
      return arithmetic(expr);
    case ExprKind::kIndex:
      return index(expr);
    case ExprKind::kList: {
      Symbolic list = list_of(operands_of(expr, fails));
      return {std::move(list), fails};
    }
    case ExprKind::kComprehension:
      return comprehension(expr);
    case ExprKind::kBuiltin:
      return builtin(expr);
  }
  throw NotSymbolic();
}

Evaluation SymbolicEvaluator::other_position(const Expr& expr) {
  Term fails = kFalse;
  const std::vector<Symbolic> operands = operands_of(expr, fails);
  if (fails == kTrue) return failure_for(expr);
  SymbolicPosition other{{}, position_.state, kFalse, kFalse};
  if (!operands[1].is_list) other.piles.push_back(operands[1].term);
  for (const Symbolic& pile : fixed_items(operands[1])) other.piles.push_back(pile.term);
  if (other.piles.size() != position_.piles.size() && !is_heap_game(game_)) return failure_for(expr);
  std::copy(operands.begin() + 2, operands.end(), other.state.begin());
  ++opaque_count_;  // It may hold its path, as a call does.
  const Evaluation found = others_->read(other, question_of(expr), terms_.all(path_));
  const bool is_n = expr.operands[0].kind == ExprKind::kIsN;
  return {is_n ? number(terms_.negation(found.value.term)) : found.value, terms_.any({fails, found.fails})};
}

Evaluation SymbolicEvaluator::conditional(const Expr& expr) {
  const Evaluation test = evaluate(expr.operands[0]);
  const Term condition = test.value.term;
  Evaluation result;
  if (condition == kTrue || condition == kFalse) {
    result = evaluate(expr.operands[condition == kTrue ? 1 : 2]);
  } else {
    const Evaluation yes = under(condition, expr.operands[1]);
    const Evaluation no = under(terms_.negation(condition), expr.operands[2]);
    result = {choose(condition, yes.value, no.value), terms_.select(condition, yes.fails, no.fails)};
  }
  result.fails = terms_.any({test.fails, result.fails});
  return result;
}

Symbolic SymbolicEvaluator::choose(Term condition, const Symbolic& yes, const Symbolic& no) {
  assert(yes.is_list == no.is_list);
  if (!yes.is_list) return number(terms_.select(condition, yes.term, no.term));
  Symbolic list = list_of({});
  for (std::size_t i = 0; i < std::max(yes.items.size(), no.items.size()); ++i) {
    const bool in_yes = i < yes.items.size();
    const bool in_no = i < no.items.size();
    Symbolic item = choose(condition, in_yes ? yes.items[i] : no.items[i], in_no ? no.items[i] : yes.items[i]);
    item.present =
        terms_.select(condition, in_yes ? yes.items[i].present : kFalse, in_no ? no.items[i].present : kFalse);
    list.items.push_back(std::move(item));
  }
  return list;
}

Evaluation SymbolicEvaluator::connective(const Expr& expr) {
  std::vector<Step> steps;
  Term undecided = kTrue;
  for (std::size_t i = 0; i < expr.operands.size() && undecided != kFalse; ++i) {
    const Evaluation operand = under(undecided, expr.operands[i]);
    const bool goes_on_if_true = expr.kind == ExprKind::kAnd || (expr.kind == ExprKind::kImplies && i == 0);
    steps.push_back({operand.fails, goes_on_if_true ? operand.value.term : terms_.negation(operand.value.term)});
    undecided = terms_.all({undecided, steps.back().goes_on});
  }
  if (expr.kind == ExprKind::kAnd) return {number(undecided), first_failure(steps)};
  std::vector<Term> stops;
  stops.reserve(steps.size());
  for (const Step& step : steps) stops.push_back(terms_.negation(step.goes_on));
  return {number(terms_.any(std::move(stops))), first_failure(steps)};
}

Term SymbolicEvaluator::equal(const Symbolic& x, const Symbolic& y) {
  if (!x.is_list) return terms_.equal(x.term, y.term);
  if (fixed_items(x).size() != fixed_items(y).size()) return kFalse;
  std::vector<Term> parts;
  for (std::size_t i = 0; i < x.items.size(); ++i) parts.push_back(equal(x.items[i], y.items[i]));
  return terms_.all(std::move(parts));
}

Term SymbolicEvaluator::compare(Operator op, const Symbolic& x, const Symbolic& y) {
  switch (op) {
    BOUTON_ARITHMETIC_CASES
    break;
    case Operator::kEqual:
      return equal(x, y);
    case Operator::kNotEqual:
      return terms_.negation(equal(x, y));
    case Operator::kLess:
      return terms_.less(x.term, y.term);
    case Operator::kLessEqual:
      return terms_.less_equal(x.term, y.term);
    case Operator::kGreater:
      return terms_.less(y.term, x.term);
    case Operator::kGreaterEqual:
      return terms_.less_equal(y.term, x.term);
  }
  unexpected_case();
}

Evaluation SymbolicEvaluator::comparison(const Expr& expr) {
  Evaluation left = evaluate(expr.operands[0]);
  std::vector<Step> steps{{left.fails, kTrue}};
  Term holds = kTrue;
  for (std::size_t i = 0; i < expr.operators.size() && holds != kFalse; ++i) {
    Evaluation right = under(holds, expr.operands[i + 1]);
    steps.push_back({right.fails, compare(expr.operators[i], left.value, right.value)});
    holds = terms_.all({holds, steps.back().goes_on});
    left = std::move(right);
  }
  return {number(holds), first_failure(steps)};
}

Term SymbolicEvaluator::combine(Operator op, Term x, Term y, Term& fails) {
  const auto unless = [&](Term error) { fails = terms_.any({fails, error}); };
  switch (op) {
    BOUTON_COMPARISON_CASES
    break;
    case Operator::kAdd:
      unless(terms_.make(Op::kAddOverflows, {x, y}));
      return terms_.add(x, y);
    case Operator::kSubtract:
      unless(terms_.make(Op::kSubtractOverflows, {x, y}));
      return terms_.subtract(x, y);
    case Operator::kMultiply:
      unless(terms_.make(Op::kMultiplyOverflows, {x, y}));
      return terms_.make(Op::kMultiply, {x, y});
    case Operator::kDivide:
    case Operator::kModulo:
      unless(terms_.equal(y, kFalse));
      unless(terms_.all({terms_.equal(x, terms_.constant(Interval{}.low)), terms_.equal(y, terms_.constant(-1))}));
      return terms_.make(op == Operator::kDivide ? Op::kDivide : Op::kModulo, {x, y});
  }
  unexpected_case();
}

Evaluation SymbolicEvaluator::arithmetic(const Expr& expr) {
  Term fails = kFalse;
  const std::vector<Symbolic> operands = operands_of(expr, fails);
  Term value = operands[0].term;
  if (expr.kind == ExprKind::kNegate) value = combine(Operator::kSubtract, kFalse, value, fails);
  for (std::size_t i = 1; i < operands.size(); ++i)
    value = combine(expr.operators[i - 1], value, operands[i].term, fails);
  return {number(value), fails};
}

}  // namespace bouton
