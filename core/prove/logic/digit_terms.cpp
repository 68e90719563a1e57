// Terms that look at digits. An automaton cannot turn a place into a number, so v2 and ilog2 stay as the exponents of
// powers of two.
#include <algorithm>

#include "core/base/stack.h"
#include "core/prove/logic/terms.h"

namespace bouton::proof {
namespace {

constexpr std::size_t kMostBitsOfPower = 1 << 16;
constexpr std::size_t kFewOperandValues = 16;

Big apply_bitwise(Atom::Kind relation, const Big& x, const Big& y) {
  if (relation == Atom::Kind::kXor) return x ^ y;
  return relation == Atom::Kind::kAnd ? Big(x & y) : Big(x | y);
}

Big constant_power(const Big& base, const Big& exponent) {
  if (exponent <= 0) return 1;
  if (abs(base) <= 1) return exponent % 2 == 0 ? Big(abs(base)) : base;
  if (exponent * bit_width(base) > kMostBitsOfPower) throw OutOfReach("this power has too many digits");
  Big result;
  mpz_pow_ui(result.get_mpz_t(), base.get_mpz_t(), exponent.get_ui());
  return result;
}

Span with_high(Int low, const std::optional<Big>& high, Big (*function)(const Big&)) {
  return {low, high ? std::optional(function(*high)) : std::nullopt};
}

Big itself(const Big& number) { return number; }
Big width_of(const Big& number) { return bit_width(number); }

}  // namespace

Term Terms::natural_bitwise(Atom::Kind relation, const std::vector<Term>& operands) {
  Leaf leaf{.kind = Leaf::Kind::kBitwise, .relation = relation, .span = {0, 0}};
  for (const Term& operand : operands) {
    const Leaf* inner = sole_leaf(operand, Leaf::Kind::kBitwise);
    const std::vector<Term> own =
        inner != nullptr && inner->relation == relation ? inner->operands : std::vector{operand};
    leaf.operands.insert(leaf.operands.end(), own.begin(), own.end());
  }
  if (relation != Atom::Kind::kAnd) std::erase(leaf.operands, 0);
  if (leaf.operands.size() <= 1) return leaf.operands.empty() ? 0 : leaf.operands.front();
  std::sort(leaf.operands.begin(), leaf.operands.end());
  for (const Term& operand : leaf.operands) {
    const std::optional<Big> high = span_of(operand).high;
    leaf.span.high =
        high && leaf.span.high ? std::optional<Big>(*leaf.span.high | (two_to(bit_width(*high)) - 1)) : std::nullopt;
  }
  return add(std::move(leaf));
}

Term Terms::bitwise(Atom::Kind relation, const std::vector<Term>& operands) {
  const auto has_few_values = [&](const Term& term) {
    const auto values = values_of(term);
    return values && values->size() <= kFewOperandValues;
  };
  const auto is_natural = [&](const Term& term) { return span_of(term).is_natural(); };
  if (operands.size() == 1) return operands.front();
  if (operands.size() == 2 && has_few_values(operands[0]) && has_few_values(operands[1])) {
    std::vector<Case> table;
    const std::vector<Case> rows = *by_value(operands[0], kFewOperandValues);
    const std::vector<Case> columns = *by_value(operands[1], kFewOperandValues);
    for (const Case& x : rows) {
      for (const Case& y : columns) {
        table.push_back(
            {formulas_.both(x.condition, y.condition), apply_bitwise(relation, x.value.constant, y.value.constant)});
      }
    }
    return cases(table);
  }
  if (!std::ranges::all_of(operands, has_few_values) && std::ranges::all_of(operands, is_natural))
    return natural_bitwise(relation, operands);
  if (operands.size() > 2) {
    Term result = operands.front();
    for (std::size_t i = 1; i < operands.size(); ++i) result = bitwise(relation, {result, operands[i]});
    return result;
  }

  // In two's complement, a negative x has the digits of -1 - x, flipped.
  const Term& x = operands[0];
  const Term& y = operands[1];
  const Term u = is_natural(x) ? x : at_least(largest({x, -1 - x}), 0);
  const Term v = is_natural(y) ? y : at_least(largest({y, -1 - y}), 0);
  const Formula x_flips = less(x, 0);
  const Formula y_flips = less(y, 0);
  if (relation == Atom::Kind::kXor) {
    const Term plain = natural_bitwise(relation, {u, v});
    return choose(formulas_.same(x_flips, y_flips), plain, -1 - plain);
  }
  const Term shared = natural_bitwise(Atom::Kind::kAnd, {u, v});
  const Term conjunction =
      choose(x_flips, choose(y_flips, -1 - (u + v - shared), v - shared), choose(y_flips, u - shared, shared));
  return relation == Atom::Kind::kAnd ? conjunction : x + y - conjunction;
}

Term Terms::lowest_bit(const Term& term) {
  const Term positive = at_least(term, 1);
  if (const auto table = tabulate(positive, [](const Big& x) { return Term(Big(x & -x)); })) return *table;
  return add({.kind = Leaf::Kind::kBitwise,
              .operands = {positive},
              .relation = Atom::Kind::kLowestBit,
              .span = with_high(1, span_of(positive).high, itself)});
}

Term Terms::highest_bit(const Term& term) {
  const Term positive = at_least(term, 1);
  if (const auto table = tabulate(positive, [](const Big& x) { return Term(two_to(bit_width(x) - 1)); })) return *table;
  return add(
      {.kind = Leaf::Kind::kHighestBit, .operands = {positive}, .span = with_high(1, span_of(positive).high, itself)});
}

Term Terms::exponent(const Term& power_of_two) {
  if (const auto table = tabulate(power_of_two, [](const Big& x) { return Term(Big(width_of(x) - 1)); })) return *table;
  return add({.kind = Leaf::Kind::kExponent,
              .operands = {power_of_two},
              .span = with_high(0, span_of(power_of_two).high, width_of)});
}

Formula Terms::is_power_of_two(const Term& term) {
  return atom_on({.kind = Atom::Kind::kPlace, .variables = {}}, {term});
}

Term Terms::power_of_two(const Term& exponent) {
  if (is_stack_low()) return with_stack([&] { return power_of_two(exponent); });
  formulas_.budget().spend(16);
  if (const auto table = tabulate(exponent, [](const Big& e) { return Term(constant_power(2, e)); })) return *table;
  for (const auto& [id, factor] : exponent.parts) {
    const Leaf& leaf = leaves_[id];
    const Term rest = exponent - factor * Term::of_leaf(id);
    if (leaf.kind == Leaf::Kind::kExponent && factor == 1 && rest.is_constant()) {
      const Big scale = constant_power(2, abs(rest.constant));
      return rest.constant >= 0 ? scale * leaf.operands[0] : quotient(leaf.operands[0], scale);
    }
    if (leaf.kind == Leaf::Kind::kMax) {
      std::vector<Term> powers;
      for (const Term& operand : leaf.operands) powers.push_back(power_of_two(rest + factor * operand));
      return factor > 0 ? largest(powers) : smallest(powers);
    }
    if (leaf.kind == Leaf::Kind::kCases) {
      std::vector<Case> powers = leaf.cases;
      for (Case& one : powers) one.value = power_of_two(rest + factor * one.value);
      return cases(powers);
    }
  }
  throw OutOfReach("no automaton can turn a number that grows with the piles into a place of a bit, or an exponent");
}

Term Terms::power(const Term& base, const Term& exponent) {
  if (base == 2) return power_of_two(exponent);
  if (base == -1) return choose(congruent(exponent, 0, 2), 1, -1);
  if (exponent.is_constant()) {
    const Big& times = exponent.constant;
    if (times <= 2) return times <= 0 ? 1 : times == 1 ? base : product(base, base);
    if (const auto table = tabulate(base, [&](const Big& x) { return Term(constant_power(x, times)); })) return *table;
  } else if (const auto table = tabulate(exponent, [&](const Big& times) { return power(base, times); })) {
    return *table;
  }
  throw OutOfReach("no automaton can work out this power of numbers that grow with the piles");
}

Term Terms::ones(const Term& term) {
  const Term natural = at_least(term, 0);
  if (const auto table = tabulate(natural, [](const Big& x) { return Term(Big(mpz_popcount(x.get_mpz_t()))); }))
    return *table;
  return add({.kind = Leaf::Kind::kOnes, .operands = {natural}, .span = with_high(0, span_of(natural).high, width_of)});
}

Term Terms::floor_phi(const Term& term) {
  const Term natural = at_least(term, 0);
  if (const auto table = tabulate(natural, [](const Big& x) { return Term(Big((x + sqrt(5 * x * x)) / 2)); }))
    return *table;
  return add({.kind = Leaf::Kind::kFloorPhi, .operands = {natural}, .span = {0, {}}});
}

Term Terms::isqrt(const Term& term) {
  if (const auto table = tabulate(at_least(term, 0), [](const Big& x) { return Term(Big(sqrt(x))); })) return *table;
  if (term.constant == 0 && term.parts.size() == 1 && term.parts[0].second > 0) {
    const Leaf& square = leaves_[term.parts[0].first];
    const Big& factor = term.parts[0].second;
    if (square.kind == Leaf::Kind::kProduct && square.operands[0] == square.operands[1]) {
      const Term side = absolute(square.operands[0]);
      if (const Big root = sqrt(factor); root * root == factor) return root * side;
      // The root of 5 is twice the golden ratio, less 1.
      if (const Big root = sqrt(factor / 5); 5 * root * root == factor) return floor_phi(2 * root * side) - root * side;
    }
  }
  throw OutOfReach("no automaton can take this square root; only that of 5 * d * d is known");
}

}  // namespace bouton::proof
