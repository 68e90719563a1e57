// Lists whose items, and whose lengths, depend on the position.
#include <algorithm>
#include <utility>

#include "core/base/stack.h"
#include "core/prove/translation/translator.h"

namespace bouton::proof {
namespace {

using SymbolKind = Symbol::Kind;

void bind(Locals& locals, std::size_t slot, Symbol value) {
  if (locals.size() <= slot) locals.resize(slot + 1);
  locals[slot] = std::move(value);
}

bool is_list(const Symbol& symbol) {
  return symbol.kind == SymbolKind::kList || symbol.kind == SymbolKind::kRange || symbol.kind == SymbolKind::kOpenList;
}

}  // namespace

Formula Translator::for_some(Path::Bound bound, Formula condition) {
  return bound.is_pile ? terms_.less(0, scene_.crowd->count(bound.variable, condition))
                       : formulas_.exists(bound.variable, condition);
}

Formula Translator::somewhere(const Path& path, Formula condition) {
  condition = formulas_.both(path.condition, condition);
  for (auto bound = path.bound.rbegin(); bound != path.bound.rend(); ++bound) condition = for_some(*bound, condition);
  return condition;
}

void Translator::quantify(const Path& path, bool is_pile, FunctionRef<void(const Path&, Variable)> body) {
  const Path::Bound bound{terms_.binder(quantifiers_), is_pile};
  const Restore deeper(quantifiers_, quantifiers_ + 1);
  const std::size_t first = faults_.size();
  Path inner = path;
  inner.bound.push_back(bound);
  body(inner, bound.variable);
  for (std::size_t i = first; i < faults_.size(); ++i) faults_[i].condition = for_some(bound, faults_[i].condition);
}

std::optional<std::vector<Item>> Translator::unrolled(const Symbol& range) {
  const Term& low = range.number;
  const Span ends{terms_.span_of(low).low, terms_.span_of(range.high).high};
  const Span offsets{0, terms_.span_of(range.high - low).high};
  const bool has_fixed_items = ends.has_at_most(most_unrolled_);
  if (!has_fixed_items && !offsets.has_at_most(most_unrolled_)) return std::nullopt;
  const Span& span = has_fixed_items ? ends : offsets;
  std::vector<Item> items;
  for (Big next = *span.low; next <= *span.high; ++next) {
    const Term item = has_fixed_items ? Term(next) : low + next;
    items.push_back({formulas_.both(terms_.at_most(low, item), terms_.at_most(item, range.high)), Symbol::of(item)});
  }
  return items;
}

void Translator::each_in_range(const Symbol& range, const Path& path, Visit visit) {
  if (auto items = unrolled(range)) return each(Symbol::of(std::move(*items)), path, visit);
  const Span low = terms_.span_of(range.number);
  quantify(path, false, [&](const Path& inner, Variable variable) {
    const Term own = terms_.variable(variable);
    // A loop over the places of bits is one over the powers of two.
    const bool is_place = low.is_natural() && terms_.has_exponent(range.high);
    const Term item = is_place ? terms_.exponent(own) : own + (low.low ? Term(*low.low) : range.number);
    const Formula fits = formulas_.both(terms_.at_most(range.number, item), terms_.at_most(item, range.high));
    within(inner, formulas_.both(is_place ? terms_.is_power_of_two(own) : kTrue, fits),
           [&](const Path& last) { visit(last, Symbol::of(item)); });
  });
}

void Translator::each(const Symbol& list, const Path& path, Visit visit) {
  if (list.kind == SymbolKind::kRange) return each_in_range(list, path, visit);
  if (list.kind == SymbolKind::kOpenList) {
    Locals locals = list.closure->locals;
    return stream(*list.closure->list, locals, path, visit);
  }
  if (list.kind != SymbolKind::kList) return;
  for (const Item& item : *list.items) {
    formulas_.budget().spend();
    within(path, item.is_there, [&](const Path& inner) { visit(inner, item.value); });
  }
}

// A binder's list is computed whole before its first item, so its faults come before all of the body's.
void Translator::each_binding(std::span<const Binder> binders, Locals& locals, const Path& path, Body body) {
  if (binders.empty()) return body(path);
  const Binder& binder = binders.front();
  each(value(binder.list, locals), path, [&](const Path& inner, const Symbol& item) {
    auto slot = static_cast<std::size_t>(binder.slot);
    if (binder.parts == 0) {
      bind(locals, slot, item);
    } else {
      const char* cause = "this list has not as many items as there are names before 'in'";
      for (Symbol& part : exactly(item, binder.parts, binder.list.where, cause)) bind(locals, slot++, std::move(part));
    }
    with_stack([&] { return each_binding(binders.subspan(1), locals, inner, body), true; });
  });
}

void Translator::each_tuple(std::span<const Symbol> lists, std::vector<Item>& tuple, const Path& path, Visit visit) {
  if (lists.empty()) return visit(path, Symbol::of(tuple));
  each(lists.front(), path, [&](const Path& inner, const Symbol& item) {
    tuple.push_back({kTrue, item});
    with_stack([&] { return each_tuple(lists.subspan(1), tuple, inner, visit), true; });
    tuple.pop_back();
  });
}

bool Translator::is_all_places(const Expr& list) const {
  return scene_.crowd != nullptr && list.kind == ExprKind::kRange && list.operands[0].kind == ExprKind::kLiteral &&
         list.operands[0].number == 1 && list.operands[1].kind == ExprKind::kPileCount;
}

void Translator::stream(const Expr& list, Locals& locals, const Path& path, Visit visit) {
  const bool is_builtin = list.kind == ExprKind::kBuiltin;
  if (list.kind == ExprKind::kPiles || is_all_places(list)) {
    const SymbolKind kind = list.kind == ExprKind::kPiles ? SymbolKind::kNumber : SymbolKind::kPlace;
    for (const Term& pile : scene_.position.piles) visit(path, {kind, pile});
    if (scene_.crowd == nullptr) return;
    quantify(path, true, [&](const Path& inner, Variable pile) {
      visit(inner, {.kind = kind, .number = terms_.variable(pile), .pile = pile});
    });
  } else if (list.kind == ExprKind::kList) {
    for (const Expr& item : list.operands) visit(path, value(item, locals));
  } else if (list.kind == ExprKind::kComprehension) {
    each_binding(list.binders, locals, path, [&](const Path& inner) {
      within(inner, list.operands.size() == 1 ? kTrue : truth(list.operands[1], locals),
             [&](const Path& kept) { visit(kept, value(list.operands[0], locals)); });
    });
  } else if (list.kind == ExprKind::kIf) {
    const Formula condition = truth(list.operands[0], locals);
    within(path, condition, [&](const Path& inner) { stream(list.operands[1], locals, inner, visit); });
    within(path, !condition, [&](const Path& inner) { stream(list.operands[2], locals, inner, visit); });
  } else if (is_builtin && list.builtin == Builtin::kJoin) {
    for (const Expr& part : list.operands) stream(part, locals, path, visit);
  } else if (is_builtin && list.builtin == Builtin::kProduct) {
    const std::vector<Item> factors = items_of(value(list.operands[0], locals));
    if (!are_all_there(factors)) throw OutOfReach("the number of these lists depends on the position", list.where);
    std::vector<Symbol> lists;
    for (const Item& factor : factors) lists.push_back(factor.value);
    std::vector<Item> tuple;
    each_tuple(lists, tuple, path, visit);
  } else {
    each(value(list, locals), path, visit);
  }
}

Symbol Translator::collect(const Expr& list, Locals& locals) {
  std::vector<Item> items;
  bool is_open = false;
  stream(list, locals, {}, [&](const Path& path, const Symbol& item) {
    is_open = is_open || !path.bound.empty();
    if (path.condition != kFalse) items.push_back({path.condition, item});
    formulas_.budget().require_room(4 * sizeof(Item) * items.size());
  });
  if (!is_open) return Symbol::of(std::move(items));
  return {.kind = SymbolKind::kOpenList, .closure = std::make_shared<const Closure>(Closure{&list, locals})};
}

std::vector<Item> Translator::items_of(const Symbol& list) {
  if (list.kind == SymbolKind::kList) return *list.items;
  if (!is_list(list)) return {};
  if (auto items = list.kind == SymbolKind::kRange ? unrolled(list) : std::nullopt) return std::move(*items);
  throw OutOfReach(scene_.crowd != nullptr && list.kind == SymbolKind::kOpenList
                       ? "this depends on the order of any number of piles"
                       : "this needs a whole list whose length grows with the piles, or is very large");
}

Term Translator::length(const std::vector<Item>& items) {
  Term count;
  for (const Item& item : items) count = count + terms_.indicator(item.is_there);
  return count;
}

std::vector<Symbol> Translator::exactly(const Symbol& list, std::size_t count, const Location& where,
                                        const char* cause) {
  const std::vector<Item> items = items_of(list);
  fail_if(!terms_.equal(length(items), static_cast<Int>(count)), where, cause);
  std::vector<Symbol> parts;
  while (parts.size() < count) parts.push_back(nth(items, std::ssize(parts) + 1));
  return parts;
}

Formula Translator::contains(const Symbol& list, const Symbol& wanted) {
  if (list.kind == SymbolKind::kRange) {
    const Formula is_above = terms_.at_most(list.number, number_in(wanted));
    return formulas_.both(is_above, terms_.at_most(wanted.number, list.high));
  }
  Formula found = kFalse;
  each(list, {}, [&](const Path& path, const Symbol& item) {
    found = formulas_.either(found, somewhere(path, equal(item, wanted)));
  });
  return found;
}

Formula Translator::equal(const Symbol& left, const Symbol& right) {
  if (left.kind == SymbolKind::kPlace && right.kind == SymbolKind::kPlace) {
    if (left.pile && right.pile && left.pile != right.pile)
      throw OutOfReach("this looks at pairs of any number of piles");
    return truth_of(left.pile == right.pile);
  }
  if (!is_list(left) && !is_list(right)) return terms_.equal(number_in(left), number_in(right));
  const std::vector<Item> lefts = items_of(left);
  const std::vector<Item> rights = items_of(right);
  const Term count = length(lefts);
  Formula result = terms_.equal(count, length(rights));
  for (Int place = 1; place <= std::min(std::ssize(lefts), std::ssize(rights)) && result != kFalse; ++place) {
    const Formula agree = equal(nth(lefts, place), nth(rights, place));
    result = formulas_.both(result, formulas_.either(terms_.less(count, place), agree));
  }
  return result;
}

Symbol Translator::choose(Formula condition, const Symbol& then, const Symbol& otherwise) {
  if (condition == kTrue || otherwise.kind == SymbolKind::kNothing) return then;
  if (condition == kFalse || then.kind == SymbolKind::kNothing) return otherwise;
  if (!is_list(then) && !is_list(otherwise))
    return Symbol::of(terms_.choose(condition, number_in(then), number_in(otherwise)));
  std::vector<Item> items = items_of(then);
  const std::vector<Item> others = items_of(otherwise);
  if (items.size() == others.size() && are_all_there(items) && are_all_there(others)) {
    for (std::size_t i = 0; i < items.size(); ++i) items[i].value = choose(condition, items[i].value, others[i].value);
    return Symbol::of(std::move(items));
  }
  for (Item& item : items) item.is_there = formulas_.both(condition, item.is_there);
  for (const Item& item : others) items.push_back({formulas_.both(!condition, item.is_there), item.value});
  return Symbol::of(std::move(items));
}

// At most one of them is there. If none is, the last is taken.
Symbol Translator::select(const std::vector<Item>& alternatives) {
  if (alternatives.empty()) return {};
  Symbol result = alternatives.back().value;
  const std::span earlier = std::span(alternatives).first(alternatives.size() - 1);
  if (std::ranges::any_of(alternatives, [](const Item& item) { return item.value.kind != SymbolKind::kNumber; })) {
    for (const Item& item : earlier) result = choose(item.is_there, item.value, result);
    return result;
  }
  std::vector<Case> cases;
  Formula is_taken = kFalse;
  for (const Item& item : earlier) {
    cases.push_back({item.is_there, item.value.number});
    is_taken = formulas_.either(is_taken, item.is_there);
  }
  cases.push_back({!is_taken, result.number});
  return Symbol::of(terms_.cases(cases));
}

Symbol Translator::nth(const std::vector<Item>& items, const Term& index) {
  if (index.is_constant() && are_all_there(items))
    return index.constant >= 1 && index.constant <= items.size() ? items[index.constant.get_ui() - 1].value : Symbol();
  std::vector<Item> alternatives;
  Term place = 1;
  for (const Item& item : items) {
    const Formula is_it = formulas_.both(item.is_there, terms_.equal(place, index));
    if (is_it != kFalse) alternatives.push_back({is_it, item.value});
    place = place + terms_.indicator(item.is_there);
  }
  return select(alternatives);
}

Symbol Translator::pick(const std::vector<Item>& items, const Symbol& index, const Location& where) {
  if (!is_list(index)) {
    const Formula is_low = terms_.less(number_in(index), 1);
    fail_if(formulas_.either(is_low, terms_.less(length(items), index.number)), where, "this index is out of range");
    return nth(items, index.number);
  }
  std::vector<Item> picked = items_of(index);
  for (Item& item : picked) guarded(item.is_there, [&] { item.value = pick(items, item.value, where); });
  return Symbol::of(std::move(picked));
}

Symbol Translator::index(const Expr& expr, Locals& locals) {
  const Symbol list = value(expr.operands[0], locals);
  const Symbol place = value(expr.operands[1], locals);
  if (place.kind == SymbolKind::kPlace && expr.operands[0].kind == ExprKind::kPiles) return Symbol::of(place.number);
  return pick(items_of(list), place, expr.operands[1].where);
}

}  // namespace bouton::proof
