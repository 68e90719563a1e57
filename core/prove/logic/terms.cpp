#include "core/prove/logic/terms.h"

#include <algorithm>
#include <cassert>

#include "core/base/stack.h"

namespace bouton::proof {
namespace {

constexpr std::size_t kMostValues = 256;
constexpr int kLargestCountedModulus = 1024;  // of the powers of two

bool is_huge(const Term& term) {
  constexpr std::size_t kMostBits = 1 << 16;
  return bit_width(term.constant) > kMostBits ||
         std::ranges::any_of(term.parts, [](const auto& part) { return bit_width(part.second) > kMostBits; });
}

Span hull(const Span& x, const Span& y) {
  Span both;
  if (x.low && y.low) both.low = std::min(*x.low, *y.low);
  if (x.high && y.high) both.high = std::max(*x.high, *y.high);
  return both;
}

std::optional<std::set<Big>> values_in(const Span& span) {
  if (!span.has_at_most(kMostValues)) return std::nullopt;
  std::set<Big> values;
  for (Big value = *span.low; value <= *span.high; ++value) values.insert(value);
  return values;
}

// Divides a term that varies by what its numbers share, so that the first factor is positive. Returns that.
Big take_content(Term& term) {
  Big content = term.constant;
  for (const auto& part : term.parts) content = gcd(content, part.second);
  content *= sgn(term.parts.front().second);
  term.constant /= content;
  for (auto& part : term.parts) part.second /= content;
  return content;
}

}  // namespace

Term Terms::add(Leaf leaf) {
  // A leaf of a crowd is never shared, since it must not outlive the crowd.
  if (const auto found = known_leaves_.find(leaf); found != known_leaves_.end()) return Term::of_leaf(found->second);
  formulas_.charge(512 + 256 * (leaf.operands.size() + leaf.cases.size()));
  if (leaf.crowd == nullptr) known_leaves_.emplace(leaf, leaves_.size());
  leaves_.push_back(std::move(leaf));
  return Term::of_leaf(leaves_.size() - 1);
}

Term Terms::variable(Variable variable) { return add({.variable = variable, .span = {0, {}}}); }

Variable Terms::binder(std::size_t depth) {
  while (binders_.size() <= depth) binders_.push_back(formulas_.new_variable());
  return binders_[depth];
}

const Leaf* Terms::sole_leaf(const Term& term, Leaf::Kind kind) const {
  return term.is_leaf() && leaves_[term.parts[0].first].kind == kind ? &leaves_[term.parts[0].first] : nullptr;
}

Span Terms::span_of(const Term& term) const {
  Span span{term.constant, term.constant};
  const auto add_end = [](std::optional<Big>& end, const Big& factor, const std::optional<Big>& own) {
    if (end && own) {
      *end += factor * *own;
    } else {
      end.reset();
    }
  };
  for (const auto& [leaf, factor] : term.parts) {
    const Span& own = leaves_[leaf].span;
    add_end(span.low, factor, factor > 0 ? own.low : own.high);
    add_end(span.high, factor, factor > 0 ? own.high : own.low);
  }
  return span;
}

bool Terms::has_exponent(const Term& term) const {
  if (is_stack_low()) return with_stack([&] { return has_exponent(term); });
  formulas_.budget().spend();
  return std::ranges::any_of(term.parts, [&](const auto& part) {
    const Leaf& leaf = leaves_[part.first];
    if (leaf.kind == Leaf::Kind::kMax)
      return std::ranges::any_of(leaf.operands, [&](const Term& operand) { return has_exponent(operand); });
    return leaf.kind == Leaf::Kind::kExponent ||
           std::ranges::any_of(leaf.cases, [&](const Case& one) { return has_exponent(one.value); });
  });
}

const std::optional<std::set<Big>>& Terms::values_of(LeafId leaf) {
  if (const auto found = values_.find(leaf); found != values_.end()) return found->second;
  std::optional<std::set<Big>> values = std::set<Big>();
  for (const Case& one : leaves_[leaf].cases) {
    const auto more = with_stack([&] { return values_of(one.value); });
    if (more) values->insert(more->begin(), more->end());
    if (more && values->size() <= kMostValues) continue;
    values->clear();
    break;
  }
  if (values->empty()) values = values_in(leaves_[leaf].span);
  return values_[leaf] = std::move(values);
}

std::optional<std::set<Big>> Terms::values_of(const Term& term) {
  std::set<Big> sums = {term.constant};
  for (const auto& [leaf, factor] : term.parts) {
    const auto& own = values_of(leaf);
    if (!own) return std::nullopt;
    formulas_.budget().spend(sums.size() * own->size());
    std::set<Big> larger;
    for (const Big& sum : sums) {
      for (const Big& value : *own) larger.insert(sum + factor * value);
    }
    if (larger.size() > kMostValues) return std::nullopt;
    sums = std::move(larger);
  }
  return sums;
}

std::optional<std::vector<Case>> Terms::by_value(const Term& term, std::size_t most) {
  const auto values = values_of(term);
  if (!values || values->size() > most) return std::nullopt;
  std::vector<Case> found;
  for (const Big& value : *values) {
    if (const Formula condition = equal(term, value); condition != kFalse) found.push_back({condition, value});
  }
  return found;
}

std::optional<Term> Terms::tabulate(const Term& term, FunctionRef<Term(const Big&)> function) {
  auto table = by_value(term, kMostValues);
  if (!table) return std::nullopt;
  for (Case& row : *table) row.value = function(row.value.constant);
  return cases(*table);
}

Term Terms::cases(const std::vector<Case>& cases) {
  std::map<Term, Formula> conditions;
  for (const Case& one : cases) {
    if (one.condition != kFalse) conditions[one.value] = formulas_.either(conditions[one.value], one.condition);
  }
  if (conditions.size() <= 1) return conditions.empty() ? 0 : conditions.begin()->first;
  Leaf leaf{.kind = Leaf::Kind::kCases, .span = span_of(conditions.begin()->first)};
  for (const auto& [value, condition] : conditions) {
    leaf.cases.push_back({condition, value});
    leaf.span = hull(leaf.span, span_of(value));
  }
  return add(std::move(leaf));
}

Term Terms::choose(Formula condition, const Term& then, const Term& otherwise) {
  return cases({{condition, then}, {!condition, otherwise}});
}

Term Terms::absolute(const Term& term) {
  const Span span = span_of(term);
  if (span.is_natural()) return term;
  if (span.high && *span.high <= 0) return -term;
  Span own{0, {}};
  if (span.low && span.high) own.high = std::max(*span.high, Big(-*span.low));
  return add({.kind = Leaf::Kind::kMax, .operands = {std::min(term, -term), std::max(term, -term)}, .span = own});
}

Term Terms::largest(const std::vector<Term>& terms) {
  assert(!terms.empty());
  const std::set<Term> distinct(terms.begin(), terms.end());
  const Term* surest = &*distinct.begin();  // the one with the highest lower end
  for (const Term& term : distinct) {
    if (span_of(term).low > span_of(*surest).low) surest = &term;
  }
  Leaf leaf{.kind = Leaf::Kind::kMax, .span = span_of(*surest)};
  for (const Term& term : distinct) {
    if (&term != surest && span_of(*surest - term).is_natural()) continue;
    leaf.operands.push_back(term);
    leaf.span.high = hull(leaf.span, span_of(term)).high;
  }
  return leaf.operands.size() == 1 ? *surest : add(std::move(leaf));
}

Term Terms::smallest(std::vector<Term> terms) {
  for (Term& term : terms) term = -term;
  return -largest(terms);
}

Term Terms::at_least(const Term& term, Int least) {
  return span_of(term - least).is_natural() ? term : largest({term, least});
}

Term Terms::product(const Term& left, const Term& right) {
  if (is_huge(left) || is_huge(right)) throw OutOfReach("this product has too many digits");
  if (left.is_constant()) return left.constant * right;
  if (right.is_constant()) return right.constant * left;
  if (const auto table = tabulate(left, [&](const Big& factor) { return factor * right; })) return *table;
  if (const auto table = tabulate(right, [&](const Big& factor) { return factor * left; })) return *table;
  Leaf leaf{.kind = Leaf::Kind::kProduct, .operands = {left, right}};
  const Big content = take_content(leaf.operands[0]) * take_content(leaf.operands[1]);
  std::sort(leaf.operands.begin(), leaf.operands.end());
  if (leaf.operands[0] == leaf.operands[1]) leaf.span.low = 0;
  return content * add(std::move(leaf));
}

Term Terms::quotient(const Term& dividend, const Term& divisor) {
  if (!divisor.is_constant()) {
    if (const auto table = tabulate(divisor, [&](const Big& value) { return quotient(dividend, value); }))
      return *table;
    throw OutOfReach("no automaton can divide by a number that grows with the piles");
  }
  const Big& by = divisor.constant;
  if (by <= 0) return by == 0 ? 0 : quotient(-dividend, -divisor);
  if (std::ranges::all_of(dividend.parts, [&](const auto& part) { return part.second % by == 0; })) {
    Term exact = dividend;
    exact.constant = floor_divide(exact.constant, by);
    for (auto& part : exact.parts) part.second /= by;
    return exact;
  }
  Span span = span_of(dividend);
  if (span.low) span.low = floor_divide(*span.low, by);
  if (span.high) span.high = floor_divide(*span.high, by);
  if (span.has_at_most(1)) return *span.low;
  return add({.kind = Leaf::Kind::kQuotient, .operands = {dividend}, .divisor = by, .span = span});
}

Term Terms::remainder(const Term& dividend, const Term& divisor) {
  if (!divisor.is_constant()) {
    if (const auto table = tabulate(divisor, [&](const Big& value) { return remainder(dividend, value); }))
      return *table;
    throw OutOfReach("no automaton can take a remainder by a number that grows with the piles");
  }
  const Big& by = divisor.constant;
  if (by <= 0) return by == 0 ? 0 : -remainder(-dividend, -divisor);
  Term rest = dividend;
  rest.constant = floor_modulo(rest.constant, by);
  std::erase_if(rest.parts, [&](const auto& part) { return part.second % by == 0; });
  if (const Span span = span_of(rest); span.is_natural() && span.high && *span.high < by) return rest;
  // A remainder takes a state for each value, and a mask only one for each place.
  if (by > kLargestCountedModulus && by == two_to(bit_width(by) - 1))
    return bitwise(Atom::Kind::kAnd, {rest, Big(by - 1)});
  return add({.kind = Leaf::Kind::kRemainder, .operands = {rest}, .divisor = by, .span = {0, by - 1}});
}

Term Terms::defined(Variable variable, Formula condition) {
  return add({.kind = Leaf::Kind::kDefined, .variable = variable, .condition = condition, .span = {0, {}}});
}

Term Terms::crowd_sum(Crowd& crowd, Variable pile, Formula condition, const Term& term) {
  if (const auto table = by_value(term, kMostValues)) {
    Term sum;
    for (const Case& row : *table) {
      if (row.value != 0) sum = sum + row.value.constant * crowd.count(pile, formulas_.both(condition, row.condition));
    }
    return sum;
  }
  if (!span_of(term).is_natural()) throw OutOfReach("this sum over any number of piles may have negative parts");
  return add({.kind = Leaf::Kind::kCrowdSum,
              .operands = {term},
              .variable = pile,
              .condition = condition,
              .crowd = &crowd,
              .span = {0, {}}});
}

Term Terms::crowd_max(Crowd& crowd, Variable pile, Formula condition, const Term& term) {
  return add({.kind = Leaf::Kind::kCrowdMax,
              .operands = {term},
              .variable = pile,
              .condition = condition,
              .crowd = &crowd,
              .span = span_of(term)});
}

}  // namespace bouton::proof
