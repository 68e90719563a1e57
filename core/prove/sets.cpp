#include "core/prove/sets.h"

#include <algorithm>

namespace bouton::proof {
namespace {

// The values of `number` that `relation` joins to the key of some member.
template <class Relation>
Formula related_numbers(const Board& board, const Set& set, const Key& key, Variable number, const Relation& relation) {
  Logic& logic = board.logic();
  Formula result = kFalse;
  for (std::size_t plane = 0; plane < set.size(); ++plane) {
    if (!logic.decider.is_possible(set[plane])) continue;
    const Formula joined = logic.formulas.both(set[plane], relation(logic.terms.variable(number), key[plane]));
    std::vector<Variable> others = logic.formulas[joined].free;
    std::erase(others, number);
    result = logic.formulas.either(result, logic.formulas.exists(others, joined));
  }
  return result;
}

Set where_key(const Board& board, const Key& key, Formula (Terms::*relation)(const Term&, const Term&),
              const Big& value) {
  Set set;
  for (const Term& term : key) set.push_back((board.logic().terms.*relation)(term, value));
  return set;
}

}  // namespace

Set both(const Board& board, Set left, const Set& right) {
  for (std::size_t plane = 0; plane < left.size(); ++plane)
    left[plane] = board.logic().formulas.both(left[plane], right[plane]);
  return left;
}

Set either(const Board& board, const Set& left, const Set& right) { return !both(board, !left, !right); }

Set operator!(Set set) {
  for (Formula& formula : set) formula = !formula;
  return set;
}

std::optional<Point> some_point(const Board& board, const Set& set) {
  for (std::size_t plane = 0; plane < set.size(); ++plane) {
    if (auto values = board.logic().decider.example(set[plane])) return Point{plane, std::move(*values)};
  }
  return std::nullopt;
}

std::optional<Big> least_value(const Board& board, const Set& set, const Key& key) {
  // It is nearly always small, and then a few comparisons cost less than a projection.
  constexpr int kSmall = 3;
  for (int value = 0; value <= kSmall; ++value) {
    if (some_point(board, both(board, set, where_key(board, key, &Terms::at_most, value)))) return value;
  }
  Terms& terms = board.logic().terms;
  const Variable number = board.value().next;
  const auto equal = [&](const Term& x, const Term& y) { return terms.equal(x, y); };
  return board.logic().decider.least(number, related_numbers(board, set, key, number, equal));
}

std::optional<Big> greatest_value(const Board& board, const Set& set, const Key& key) {
  Terms& terms = board.logic().terms;
  const Variable number = board.value().next;
  const auto less = [&](const Term& x, const Term& y) { return terms.less(x, y); };
  return board.logic().decider.least(number, !related_numbers(board, set, key, number, less));
}

Set up_to_least(const Board& board, const Set& set, const std::vector<Key>& keys) {
  Set below(set.size(), kFalse);
  Set level(set.size(), kTrue);
  for (const Key& key : keys) {
    const Big least = least_value(board, both(board, set, level), key).value();
    below = either(board, below, both(board, level, where_key(board, key, &Terms::less, least)));
    level = both(board, level, where_key(board, key, &Terms::equal, least));
  }
  return either(board, below, level);
}

std::optional<Point> smallest_point(const Board& board, const Set& set) {
  if (!some_point(board, set)) return std::nullopt;
  std::vector<Key> keys = {Key(set.size(), board.pile_count()), Key(set.size(), board.total())};
  for (const Coordinate& pile : board.piles()) keys.emplace_back(set.size(), board.logic().terms.variable(pile.now));
  Set left = set;
  for (const Key& key : keys)
    left = both(board, left, where_key(board, key, &Terms::equal, least_value(board, left, key).value()));
  return some_point(board, left);
}

}  // namespace bouton::proof
