// Lists and built-in functions on terms. A list has a fixed number of items, each with a condition for being present.
#include <algorithm>
#include <cassert>

#include "core/base/restore.h"
#include "core/rules/arithmetic.h"
#include "core/terms/symbolic.h"

namespace bouton {
namespace {

// The usual sizes: see `allow`.
constexpr std::size_t kMaxFixedRange = 2048;
constexpr std::size_t kMaxVaryingRange = 64;
constexpr std::size_t kMaxSortedItems = 16;
constexpr std::size_t kMaxChoices = 256;
constexpr std::size_t kMaxStopsOnPath = 16;

Op op_of(Builtin function) {
  const std::optional<Op> op = lowering_of(function).op;
  if (!op) throw NotSymbolic();
  return *op;
}

Symbolic joined(std::vector<Symbolic> lists) {
  constexpr std::size_t kMaxJoined = 1 << 16;
  Symbolic whole = list_of({});
  for (Symbolic& list : lists) std::ranges::move(list.items, std::back_inserter(whole.items));
  if (whole.items.size() > kMaxJoined) throw NotSymbolic();
  return whole;
}

Symbolic rotations(std::vector<Symbolic> items) {
  if (items.size() > kMaxChoices || (!items.empty() && items[0].is_list && items.size() > kMaxSortedItems)) {
    throw NotSymbolic();
  }
  Symbolic all = list_of({});
  while (all.items.size() < items.size()) {
    all.items.push_back(list_of(items));
    std::rotate(items.begin(), items.begin() + 1, items.end());
  }
  return all;
}

}  // namespace

Evaluation SymbolicEvaluator::range(const Expr& expr) {
  Term fails = kFalse;
  const std::vector<Symbolic> ends = operands_of(expr, fails);
  const Interval low = terms_[ends[0].term].range;
  const Interval high = terms_[ends[1].term].range;
  Symbolic list = list_of({});
  if (high.high < low.low) return {list, fails};
  const Int last = wrapping_subtract(high.high, low.low);
  if (last < 0) throw NotSymbolic();
  const std::size_t size = static_cast<std::size_t>(last) + 1;
  allow(size, is_point(low) && is_point(high) ? kMaxFixedRange : kMaxVaryingRange, size);
  for (Int i = 0; i <= last; ++i) {
    list.items.push_back(number(terms_.constant(low.low + i)));
    list.items.back().present = terms_.between(ends[0].term, list.items.back().term, ends[1].term);
  }
  return {std::move(list), fails};
}

Evaluation SymbolicEvaluator::membership(const Symbolic& value, const Expr& list) {
  if (list.kind == ExprKind::kRange) {
    Term fails = kFalse;
    const std::vector<Symbolic> ends = operands_of(list, fails);
    return {number(terms_.between(ends[0].term, value.term, ends[1].term)), fails};
  }
  if (list.kind == ExprKind::kLet && list.operands.empty() &&
      game_.rules->lets[list.number].body.kind == ExprKind::kRange) {
    const Restore frame(locals_, std::vector<Symbolic>());
    return membership(value, game_.rules->lets[list.number].body);
  }
  if (const std::optional<Value> numbers = value.is_list ? std::nullopt : long_constant_list(list)) {
    return {number(terms_.member(value.term, *numbers))};
  }
  const Evaluation items = evaluate(list);
  std::vector<Term> matches;
  for (const Symbolic& item : items.value.items) matches.push_back(terms_.all({item.present, equal(value, item)}));
  return {number(terms_.any(std::move(matches))), items.fails};
}

Evaluation SymbolicEvaluator::index(const Expr& expr) {
  const bool is_single = expr.operands[1].type.depth == 0;
  if (const std::optional<Value> numbers = is_single ? long_constant_list(expr.operands[0]) : std::nullopt) {
    const Evaluation at = evaluate(expr.operands[1]);
    const Term inside = terms_.between(kTrue, at.value.term, terms_.constant(std::ssize(numbers->items())));
    return {number(terms_.item(*numbers, at.value.term)), terms_.any({at.fails, terms_.negation(inside)})};
  }
  Term fails = kFalse;
  const std::vector<Symbolic> operands = operands_of(expr, fails);
  if (is_single && operands[0].items.empty()) return failure_for(expr);
  Symbolic value = pick(operands[0], operands[1], kTrue, fails);
  return {std::move(value), fails};
}

Symbolic SymbolicEvaluator::pick(const Symbolic& list, const Symbolic& index, Term reached, Term& fails) {
  if (!index.is_list) {
    Term is_outside = kFalse;
    Symbolic item = item_at(list.items, index.term, is_outside);
    fails = terms_.any({fails, terms_.all({reached, is_outside})});
    return item;
  }
  Symbolic picked = list_of({});
  for (const Symbolic& inner : index.items) {
    picked.items.push_back(pick(list, inner, terms_.all({reached, inner.present}), fails));
    picked.items.back().present = inner.present;
  }
  return picked;
}

Symbolic SymbolicEvaluator::item_at(const std::vector<Symbolic>& items, Term at, Term& is_outside) {
  if (items.empty()) throw NotSymbolic();
  if (std::ranges::any_of(items, [](const Symbolic& item) { return item.present != kTrue; })) {
    // After a `where`, an item's index is the count of those that are present up to it.
    allow(items.size(), kMaxSortedItems, items.size() * items.size());
    Symbolic value = items[0];
    Term count = kFalse;
    Term is_found = kFalse;
    for (const Symbolic& item : items) {
      const Term is_it = terms_.all({item.present, terms_.equal(count, terms_.add_constant(at, -1))});
      value = choose(is_it, item, value);
      is_found = terms_.any({is_found, is_it});
      count = terms_.add(count, item.present);
    }
    value.present = kTrue;
    is_outside = terms_.negation(is_found);
    return value;
  }
  const Int first = std::max<Int>(terms_[at].range.low, 1);
  const Int last = std::min(terms_[at].range.high, static_cast<Int>(items.size()));
  if (last < first) {
    is_outside = kTrue;
    return items[0].is_list ? list_of({}) : number(kFalse);
  }
  Symbolic value = items[last - 1];
  if (std::cmp_greater(last - first, kMaxChoices)) {
    value = look_up(std::span(items).subspan(first - 1, last - first + 1), first, at);
  } else {
    for (Int i = last - 1; i >= first; --i) value = choose(terms_.equal(at, terms_.constant(i)), items[i - 1], value);
  }
  is_outside = terms_.negation(terms_.between(terms_.constant(first), at, terms_.constant(last)));
  return value;
}

// Appends the elements in order. An error in a list or a condition stands as an element that is not present.
void SymbolicEvaluator::unroll(const Expr& expr, std::size_t binder, Term present, std::vector<Element>& elements,
                               std::optional<bool> stops_at) {
  const auto evaluate_part = [&](const Expr& part) {
    Evaluation result = under(present, part);
    if (result.fails != kFalse) elements.push_back({{kFalse, false, {}, kFalse}, terms_.all({present, result.fails})});
    return std::move(result.value);
  };
  if (binder < expr.binders.size()) {
    const Symbolic list = evaluate_part(expr.binders[binder].list);
    if (is_terse_ && std::ssize(list.items) > kShortGenerator) throw NotSymbolic();
    longest_unrolled_ = std::max(longest_unrolled_, static_cast<int>(list.items.size()));
    for (const Symbolic& item : list.items) {
      bind(expr.binders[binder], item);
      const Term both = terms_.all({present, item.present});
      if (both != kFalse) unroll(expr, binder + 1, both, elements, stops_at);
    }
    return;
  }
  if (expr.operands.size() > 1) present = terms_.all({present, evaluate_part(expr.operands[1]).term});
  if (present == kFalse) return;
  Symbolic value = evaluate_part(expr.operands[0]);
  value.present = present;
  // Later elements are reached only if this one does not decide. Each call holds its whole path, so only a few count.
  if (stops_at && elements.size() < kMaxStopsOnPath) {
    assume(terms_.negation(terms_.all({present, *stops_at ? value.term : terms_.negation(value.term)})));
  }
  elements.push_back({std::move(value), kFalse});
}

Evaluation SymbolicEvaluator::comprehension(const Expr& expr) {
  std::vector<Element> elements;
  unroll(expr, 0, kTrue, elements, std::nullopt);
  Symbolic list = list_of({});
  std::vector<Term> errors;
  for (Element& element : elements) {
    errors.push_back(element.fails);
    if (element.value.present != kFalse) list.items.push_back(std::move(element.value));
  }
  return {std::move(list), terms_.any(std::move(errors))};
}

// `all` or `any` of a generator, which stops at the first element that decides.
Evaluation SymbolicEvaluator::quantifier(const Expr& expr) {
  std::vector<Element> elements;
  const bool is_all = expr.builtin == Builtin::kAll;
  const Restore outer_path(path_, std::vector(path_));
  unroll(expr.operands[0], 0, kTrue, elements, is_claim() ? std::optional(!is_all) : std::nullopt);
  std::vector<Step> steps;
  std::vector<Term> decisions;
  for (const Element& element : elements) {
    const Term truth = element.value.term;
    decisions.push_back(terms_.all({element.value.present, is_all ? terms_.negation(truth) : truth}));
    steps.push_back({element.fails, terms_.negation(decisions.back())});
  }
  const Term decided = terms_.any(std::move(decisions));
  return {number(is_all ? terms_.negation(decided) : decided), first_failure(steps)};
}

Term SymbolicEvaluator::total(const std::vector<Symbolic>& items, Term& fails) {
  // Partial sums take room as the square of their count, and matter only if one may overflow.
  const auto is_small = [&](const Symbolic& item) {
    return is_within(terms_[item.term].range, {-INT32_MAX, INT32_MAX});
  };
  if (items.size() > kMaxVaryingRange && std::ranges::all_of(items, is_small)) {
    Linear whole;
    for (const Symbolic& item : items)
      add_to(whole, terms_.linear_of(terms_.select(item.present, item.term, kFalse)), 1);
    return terms_.sum(whole);
  }
  Term sum = kFalse;
  for (const Symbolic& item : items)
    sum = combine(Operator::kAdd, sum, terms_.select(item.present, item.term, kFalse), fails);
  return sum;
}

Term SymbolicEvaluator::least_multiple(const std::vector<Symbolic>& items, Term& fails) {
  Term multiple = kTrue;
  for (const Symbolic& item : items) {
    const Term size = integer_function(Builtin::kAbs, terms_.select(item.present, item.term, kTrue), kFalse, fails);
    if (multiple == kTrue) {
      multiple = size;
      continue;
    }
    // Only two zeros have the divisor 0.
    const Term divisor = terms_.make(Op::kMax, {kTrue, terms_.make(Op::kGcd, {multiple, size})});
    multiple = combine(Operator::kMultiply, terms_.make(Op::kDivide, {multiple, divisor}), size, fails);
  }
  return multiple;
}

Term SymbolicEvaluator::least_excluded(const std::vector<Symbolic>& items) {
  allow(items.size(), kMaxSortedItems, items.size() * items.size());
  Term least = terms_.constant(static_cast<Int>(items.size()));
  for (Int value = static_cast<Int>(items.size()) - 1; value >= 0; --value) {
    std::vector<Term> matches;
    matches.reserve(items.size());
    for (const Symbolic& item : items) {
      matches.push_back(terms_.all({item.present, terms_.equal(item.term, terms_.constant(value))}));
    }
    least = terms_.select(terms_.any(std::move(matches)), least, terms_.constant(value));
  }
  return least;
}

Term SymbolicEvaluator::aggregate(Builtin function, const std::vector<Symbolic>& items, Term& fails) {
  if (function == Builtin::kSum || function == Builtin::kCount) return total(items, fails);
  if (function == Builtin::kLcm) return least_multiple(items, fails);
  if (function == Builtin::kMex) return least_excluded(items);
  const Op op = op_of(function);
  Int absent = identity_of(op).value();  // stands for an item that is not present
  const bool is_extreme = op == Op::kMin || op == Op::kMax;
  if (is_extreme) {
    // The worst that any item can be, so that the result keeps a narrow interval.
    absent = items.empty() ? 0 : ~absent;
    for (const Symbolic& item : items) {
      const Interval range = terms_[item.term].range;
      absent = op == Op::kMin ? std::max(absent, range.high) : std::min(absent, range.low);
    }
  }
  std::vector<Term> operands;
  std::vector<Term> presences;
  for (const Symbolic& item : items) {
    operands.push_back(terms_.select(item.present, item.term, terms_.constant(absent)));
    presences.push_back(item.present);
    if (op == Op::kGcd) fails = terms_.any({fails, terms_.make(Op::kSubtractOverflows, {kFalse, operands.back()})});
  }
  if (traits_of(function).form == BuiltinTraits::Form::kFoldOfSome) {
    fails = terms_.any({fails, terms_.negation(terms_.any(std::move(presences)))});
  }
  return items.empty() ? terms_.constant(absent) : terms_.make(op, std::move(operands));
}

Term SymbolicEvaluator::integer_function(Builtin function, Term x, Term y, Term& fails) {
  const BuiltinTraits& traits = traits_of(function);
  for (const auto& [operand, least] : {std::pair(x, traits.least_x), std::pair(y, traits.least_y)}) {
    if (least != BuiltinTraits::kAnyInt) fails = terms_.any({fails, terms_.less(operand, terms_.constant(least))});
  }
  if (function == Builtin::kFloorPhi) fails = terms_.any({fails, terms_.less(terms_.constant(kMostForFloorPhi), x)});
  if (function == Builtin::kAbs)
    return terms_.make(Op::kMax, {kFalse, x, combine(Operator::kSubtract, kFalse, x, fails)});
  if (function == Builtin::kPow && terms_.constant_of(y) == 2) return combine(Operator::kMultiply, x, x, fails);
  const std::vector<Term> operands = traits.form == BuiltinTraits::Form::kOfTwo ? std::vector{x, y} : std::vector{x};
  if (const auto overflows = lowering_of(function).overflows)
    fails = terms_.any({fails, terms_.make(*overflows, operands)});
  return terms_.make(op_of(function), operands);
}

Symbolic SymbolicEvaluator::ascending(const Symbolic& list) {
  std::vector<Symbolic> items = fixed_items(list);
  if (!items.empty() && items[0].is_list) throw NotSymbolic();
  allow(items.size(), kMaxSortedItems, items.size() * items.size());
  for (std::size_t end = 1; end < items.size(); ++end) {
    for (std::size_t i = end; i > 0; --i) {
      const std::vector<Term> pair{items[i - 1].term, items[i].term};
      items[i - 1].term = terms_.make(Op::kMin, pair);
      items[i].term = terms_.make(Op::kMax, pair);
    }
  }
  return list_of(std::move(items));
}

Evaluation SymbolicEvaluator::builtin(const Expr& expr) {
  const Builtin function = expr.builtin;
  using enum BuiltinTraits::Form;
  const BuiltinTraits::Form form = traits_of(function).form;
  if (form == kSubsets || form == kProduct || form == kDivisors) throw NotSymbolic();
  if (const std::optional<Value> length = form == kLength ? constant_value(expr) : std::nullopt)
    return from_value(*length);
  if (form == kQuantifier && expr.operands[0].is_generator) return quantifier(expr);
  Term fails = kFalse;
  std::vector<Symbolic> operands = operands_of(expr, fails);
  Term value = kFalse;
  switch (form) {
    case kReorder:
      if (function == Builtin::kSorted) return {ascending(operands[0]), fails};
      assert(function == Builtin::kReverse);
      std::reverse(operands[0].items.begin(), operands[0].items.end());
      return {std::move(operands[0]), fails};
    case kLength:
      for (const Symbolic& item : operands[0].items) value = terms_.add(value, item.present);
      break;
    case kJoin:
      return {joined(std::move(operands)), fails};
    case kRotations:
      return {rotations(fixed_items(operands[0])), fails};
    case kTest:
    case kOfOne:
    case kOfTwo:
      value = integer_function(function, operands.front().term, operands.back().term, fails);
      break;
    case kFold:
    case kFoldOfSome:
    case kMex:
    case kCount:
    case kQuantifier:
      value = aggregate(function, operands[0].is_list ? operands[0].items : operands, fails);
      break;
    case kSubsets:
    case kProduct:
    case kDivisors:
      unexpected_case();
  }
  return {number(value), fails};
}

}  // namespace bouton
