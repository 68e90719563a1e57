// The built-in functions.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/prove/translation/translator.h"
#include "core/rules/apply_builtin.h"
#include "core/rules/lists.h"

namespace bouton::proof {
namespace {

using Form = BuiltinTraits::Form;

constexpr std::size_t kMostSorted = 64;
constexpr std::size_t kMostTabulated = 256;

OutOfReach needs_few_values(Builtin function) {
  return OutOfReach(fmt::format("no automaton can work out '{}' of numbers that grow with the piles, or pass 64 bits",
                                traits_of(function).name));
}

std::optional<Atom::Kind> relation_of(Builtin function) {
  if (function == Builtin::kXor) return Atom::Kind::kXor;
  if (function == Builtin::kBitAnd) return Atom::Kind::kAnd;
  return function == Builtin::kBitOr ? std::optional(Atom::Kind::kOr) : std::nullopt;
}

}  // namespace

Symbol Translator::builtin(const Expr& expr, Locals& locals) {
  switch (traits_of(expr.builtin).form) {
    case Form::kFold:
    case Form::kFoldOfSome:
    case Form::kMex:
    case Form::kCount:
      return Symbol::of(fold(expr, locals));
    case Form::kQuantifier:
      return Symbol::of(terms_.indicator(quantifier(expr, locals)));
    case Form::kLength: {
      const Symbol list = value(expr.operands[0], locals);
      if (list.kind == Symbol::Kind::kRange) return Symbol::of(terms_.largest({list.high - list.number + 1, 0}));
      Term count;
      each(list, {}, [&](const Path& path, const Symbol&) { count = count + total(path, 1); });
      return Symbol::of(count);
    }
    case Form::kTest:
    case Form::kOfOne:
    case Form::kOfTwo:
      return Symbol::of(integer_function(expr, locals));
    case Form::kJoin:
    case Form::kProduct:
      return collect(expr, locals);
    case Form::kReorder:
    case Form::kSubsets:
    case Form::kRotations:
      return rearranged(expr, locals);
    case Form::kDivisors:
      return divisors(expr, locals);
  }
  unexpected_case();
}

// A generator stops at the item that settles it, so later faults count only if none did. Items under a quantifier come
// in no known order, nor do the piles of a crowd, and there every fault is kept.
Formula Translator::quantifier(const Expr& expr, Locals& locals) {
  const Expr& list = expr.operands[0];
  const bool is_any = expr.builtin == Builtin::kAny;
  const std::size_t first = faults_.size();
  Formula is_settled = kFalse;
  Formula has_stopped = kFalse;
  bool is_in_order = true;
  std::size_t next = first;
  const auto pass_faults = [&] {
    for (; next < faults_.size(); ++next)
      faults_[next].condition = formulas_.both(faults_[next].condition, !has_stopped);
  };
  const auto add = [&](const Path& path, const Symbol& item) {
    const Formula settles = somewhere(path, is_any ? truth_in(item) : !truth_in(item));
    is_settled = formulas_.either(is_settled, settles);
    is_in_order = is_in_order && path.bound.empty() && scene_.crowd == nullptr;
    if (!list.is_generator || !is_in_order) return;
    pass_faults();
    has_stopped = formulas_.either(has_stopped, settles);
  };
  stream(list, locals, {}, add);
  pass_faults();
  for (std::size_t i = first; i < faults_.size() && list.is_generator && !is_in_order; ++i) faults_[i].is_exact = false;
  return is_any ? is_settled : !is_settled;
}

Term Translator::total(const Path& path, const Term& term) {
  if (path.bound.empty()) return terms_.choose(path.condition, term, 0);
  if (path.bound.size() == 1 && path.bound[0].is_pile)
    return terms_.crowd_sum(*scene_.crowd, path.bound[0].variable, path.condition, term);
  throw OutOfReach("no automaton can add or count over a range that grows with the piles, or is very long");
}

// The items that a path leads to, as a few parts with the same fold.
void Translator::add_parts(Builtin function, const Path& path, const Term& term, std::vector<Part>& parts) {
  if (path.bound.empty()) return parts.push_back({path.condition, term});
  if (function == Builtin::kSum || function == Builtin::kCount) return parts.push_back({kTrue, total(path, term)});
  if (const auto table = terms_.by_value(term, kMostTabulated)) {
    for (const Case& row : *table) {
      const Path own{formulas_.both(path.condition, row.condition), path.bound};
      parts.push_back(
          {function == Builtin::kXor ? terms_.congruent(total(own, 1), 1, 2) : somewhere(own, kTrue), row.value});
    }
    return;
  }
  if (function != Builtin::kMax && function != Builtin::kMin)
    throw OutOfReach(fmt::format("no automaton can take '{}' of a list of unlimited length", traits_of(function).name));
  const Big sign = function == Builtin::kMax ? 1 : -1;
  if (path.bound.size() == 1 && path.bound[0].is_pile) {
    const Term largest = terms_.crowd_max(*scene_.crowd, path.bound[0].variable, path.condition, sign * term);
    return parts.push_back({somewhere(path, kTrue), sign * largest});
  }
  const std::optional<Big> low = terms_.span_of(term).low;
  if (!low) throw OutOfReach("the items of this list of unlimited length may be negative without limit");
  const Variable variable = formulas_.new_variable();
  const Term best = terms_.variable(variable) + *low;
  const Formula is_met = somewhere(path, terms_.equal(term, best));
  const Formula is_passed = somewhere(path, terms_.less(sign * best, sign * term));
  parts.push_back({somewhere(path, kTrue), terms_.defined(variable, formulas_.both(is_met, !is_passed)) + *low});
}

Term Translator::fold(const Expr& expr, Locals& locals) {
  std::vector<Part> parts;
  if (expr.operands[0].type.depth == 0) {
    for (const Expr& operand : expr.operands) parts.push_back({kTrue, number(operand, locals)});
  } else {
    stream(expr.operands[0], locals, {},
           [&](const Path& path, const Symbol& item) { add_parts(expr.builtin, path, number_in(item), parts); });
  }
  return expr.builtin == Builtin::kMex ? mex(parts) : fold_parts(expr.builtin, parts, expr.where);
}

Term Translator::fold_parts(Builtin function, const std::vector<Part>& parts, const Location& where) {
  // What a part that is not there counts as. For a fold of some, that is any part that is there.
  Term filler = empty_fold(function);
  if (traits_of(function).form == Form::kFoldOfSome) {
    Formula has_some = kFalse;
    for (auto part = parts.rbegin(); part != parts.rend() && has_some != kTrue; ++part) {
      filler = has_some == kFalse ? part->value : terms_.choose(part->is_there, part->value, filler);
      has_some = formulas_.either(has_some, part->is_there);
    }
    fail_if(!has_some, where, "this function of an empty list is undefined");
  }
  std::vector<Term> items;
  for (const Part& part : parts) items.push_back(terms_.choose(part.is_there, part.value, filler));
  if (items.empty()) return filler;
  if (function == Builtin::kMax) return terms_.largest(items);
  if (function == Builtin::kMin) return terms_.smallest(items);
  if (const auto relation = relation_of(function)) return terms_.bitwise(*relation, items);
  if (function == Builtin::kSum || function == Builtin::kCount)
    return std::accumulate(items.begin(), items.end(), Term());
  if (items.size() == 1) return terms_.absolute(items.front());
  return std::accumulate(items.begin() + 1, items.end(), items.front(), [&](Term x, Term y) {
    if (x.is_constant()) std::swap(x, y);
    const bool is_periodic = function == Builtin::kGcd && y.is_constant() && y != 0;
    return by_table(function, is_periodic ? terms_.remainder(x, y) : x, y);
  });
}

Term Translator::mex(const std::vector<Part>& parts) {
  std::vector<Case> cases;
  Formula are_all_met = kTrue;
  for (Int value = 0; are_all_met != kFalse; ++value) {
    Formula is_met = kFalse;
    for (std::size_t i = 0; i < parts.size() && value < std::ssize(parts); ++i)
      is_met = formulas_.either(is_met, formulas_.both(parts[i].is_there, terms_.equal(parts[i].value, value)));
    cases.push_back({formulas_.both(are_all_met, !is_met), value});
    are_all_met = formulas_.both(are_all_met, is_met);
  }
  return terms_.cases(cases);
}

// By the interpreter's own arithmetic, for each pair of values.
Term Translator::by_table(Builtin function, const Term& x, const Term& y) {
  const auto row = [&](const Big& first) {
    const auto table = terms_.tabulate(y, [&](const Big& second) -> Term {
      if (!first.fits_slong_p() || !second.fits_slong_p()) throw needs_few_values(function);
      if (first < traits_of(function).least_x) return 0;
      const std::optional<Int> result = apply_builtin(function, first.get_si(), second.get_si());
      return result ? *result : throw needs_few_values(function);
    });
    return table ? *table : throw needs_few_values(function);
  };
  const auto table = terms_.tabulate(x, row);
  return table ? *table : throw needs_few_values(function);
}

Term Translator::integer_function(const Expr& expr, Locals& locals) {
  const BuiltinTraits& traits = traits_of(expr.builtin);
  const Term x = number(expr.operands[0], locals);
  const Term y = expr.operands.size() > 1 ? number(expr.operands[1], locals) : 0;
  const char* cause = "this function is undefined for its argument";
  if (traits.least_x != BuiltinTraits::kAnyInt) fail_if(terms_.less(x, traits.least_x), expr.where, cause);
  if (traits.least_y != BuiltinTraits::kAnyInt) fail_if(terms_.less(y, traits.least_y), expr.where, cause);
  using enum Builtin;
  if (expr.builtin == kAbs) return terms_.absolute(x);
  if (expr.builtin == kPow) return terms_.power(x, y);
  if (expr.builtin == kIsqrt) return terms_.isqrt(x);
  if (expr.builtin == kPopcount) return terms_.ones(x);
  if (expr.builtin == kIlog2) return terms_.exponent(terms_.highest_bit(x));
  if (expr.builtin == kV2) return terms_.exponent(terms_.lowest_bit(x));
  if (expr.builtin == kFloorPhi) return terms_.floor_phi(x);
  if (expr.builtin != kBit) return by_table(expr.builtin, x, y);
  const Term masked = terms_.bitwise(Atom::Kind::kAnd, {terms_.largest({x, 0}), terms_.power(2, y)});
  return terms_.indicator(terms_.less(0, masked));
}

Symbol Translator::sorted(const std::vector<Item>& items) {
  if (const std::optional<Value> constant = constant_of(Symbol::of(items))) {
    std::vector<Value> values = constant->items();
    std::sort(values.begin(), values.end());
    return Symbol::of(Value(std::move(values)));
  }
  const auto is_number = [](const Item& item) { return item.value.kind == Symbol::Kind::kNumber; };
  if (items.size() > kMostSorted || !std::ranges::all_of(items, is_number))
    throw OutOfReach("only a short list of numbers that depend on the position can be sorted");
  std::vector<Term> ranks(items.size());
  std::vector<Term> numbers;
  for (std::size_t i = 0; i < items.size(); ++i) {
    numbers.push_back(items[i].value.number);
    for (std::size_t j = 0; j < i; ++j) {
      const Formula is_in_order = terms_.at_most(numbers[j], numbers[i]);
      ranks[i] = ranks[i] + terms_.indicator(formulas_.both(items[j].is_there, is_in_order));
      ranks[j] = ranks[j] + terms_.indicator(formulas_.both(items[i].is_there, !is_in_order));
    }
  }
  std::vector<Item> result;
  for (Int rank = 0; rank < std::ssize(items); ++rank) {
    std::vector<Item> alternatives = items;
    for (std::size_t i = 0; i < items.size(); ++i)
      alternatives[i].is_there = formulas_.both(items[i].is_there, terms_.equal(ranks[i], rank));
    result.push_back({terms_.less(rank, length(items)), select(alternatives)});
  }
  if (are_all_there(items)) {
    result.front().value = Symbol::of(terms_.smallest(numbers));
    result.back().value = Symbol::of(terms_.largest(numbers));
  }
  return Symbol::of(std::move(result));
}

Symbol Translator::rearranged(const Expr& expr, Locals& locals) {
  std::vector<Item> items = items_of(value(expr.operands[0], locals));
  if (expr.builtin == Builtin::kSorted) return sorted(items);
  if (expr.builtin == Builtin::kReverse) return Symbol::of(std::vector<Item>(items.rbegin(), items.rend()));

  // The interpreter arranges the indices.
  std::vector<Value> indices;
  while (indices.size() < items.size()) indices.emplace_back(std::ssize(indices));
  const ListRoom room(formulas_.budget().quarter() / 8);
  std::optional<Value> arrangements;
  if (expr.builtin == Builtin::kRotations) {
    if (are_all_there(items)) arrangements = rotations_of(Value(indices), room);
  } else if (const Term size = number(expr.operands[1], locals); size.is_constant() && size.constant.fits_slong_p()) {
    fail_if(truth_of(size.constant < 0), expr.operands[1].where, "a subset cannot have so few elements");
    arrangements = subsets_of(indices, magnitude(size.constant.get_si()), room);
  }
  if (!arrangements) throw OutOfReach("the length of these lists depends on the position, or there are too many");
  std::vector<Item> result;
  for (const Value& arrangement : arrangements->items()) {
    formulas_.budget().spend(arrangement.items().size());
    Formula is_there = kTrue;
    std::vector<Item> own;
    for (const Value& place : arrangement.items()) {
      is_there = formulas_.both(is_there, items[place.number()].is_there);
      own.push_back({kTrue, items[place.number()].value});
    }
    result.push_back({is_there, Symbol::of(std::move(own))});
  }
  return Symbol::of(std::move(result));
}

Symbol Translator::divisors(const Expr& expr, Locals& locals) {
  const Term x = number(expr.operands[0], locals);
  fail_if(terms_.less(x, 1), expr.where, "this function is undefined for its argument");
  const auto table = terms_.by_value(x, kMostTabulated);
  if (!table) throw needs_few_values(expr.builtin);
  std::map<Int, Formula> divides;
  for (const Case& row : *table) {
    if (row.value.constant < 1) continue;
    if (!row.value.constant.fits_slong_p()) throw needs_few_values(expr.builtin);
    for (const Int divisor : divisors_of(row.value.constant.get_si()))
      divides[divisor] = formulas_.either(divides[divisor], row.condition);
  }
  std::vector<Item> items;
  for (const auto& [divisor, condition] : divides) items.push_back({condition, Symbol::of(Term(divisor))});
  return Symbol::of(std::move(items));
}

}  // namespace bouton::proof
