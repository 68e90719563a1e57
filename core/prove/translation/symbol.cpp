#include "core/prove/translation/symbol.h"

#include <algorithm>
#include <tuple>

namespace bouton::proof {

Symbol Symbol::of(std::vector<Item> items) {
  return {.kind = Kind::kList, .items = std::make_shared<const std::vector<Item>>(std::move(items))};
}

Symbol Symbol::of(const Value& value) {
  if (!value.is_list()) return of(Term(value.number()));
  std::vector<Item> items;
  for (const Value& item : value.items()) items.push_back({kTrue, of(item)});
  return of(std::move(items));
}

bool operator<(const Symbol& left, const Symbol& right) {
  if (left.items && right.items) return left.items != right.items && *left.items < *right.items;
  return std::tie(left.kind, left.number, left.high, left.closure, left.pile) <
         std::tie(right.kind, right.number, right.high, right.closure, right.pile);
}

bool operator<(const Item& left, const Item& right) {
  return left.is_there != right.is_there ? left.is_there < right.is_there : left.value < right.value;
}

std::optional<Value> constant_of(const Symbol& symbol) {
  if (symbol.kind == Symbol::Kind::kNumber && symbol.number.is_constant() && symbol.number.constant.fits_slong_p())
    return Value(symbol.number.constant.get_si());
  if (symbol.kind != Symbol::Kind::kList || !are_all_there(*symbol.items)) return std::nullopt;
  std::vector<Value> items;
  for (const Item& item : *symbol.items) {
    const std::optional<Value> value = constant_of(item.value);
    if (!value) return std::nullopt;
    items.push_back(*value);
  }
  return Value(std::move(items));
}

bool are_all_there(const std::vector<Item>& items) {
  return std::ranges::all_of(items, [](const Item& item) { return item.is_there == kTrue; });
}

}  // namespace bouton::proof
