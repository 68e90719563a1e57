// A value of the rule language that depends on the position.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/prove/logic/terms.h"
#include "core/rules/syntax.h"

namespace bouton::proof {

struct Item;
struct Closure;

struct Symbol {
  enum class Kind {
    kNothing,  // what an error gives; it passes for 0 or an empty list
    kNumber,   // a truth value is 0 or 1
    kList,
    kRange,     // from `number` to `high`
    kOpenList,  // its length has no limit, so it is translated afresh wherever it is looped over
    kPlace,     // the index of a pile, where their number is not fixed; `number` is the pile's size
  };

  Kind kind = Kind::kNothing;
  Term number{};
  Term high{};
  std::shared_ptr<const std::vector<Item>> items{};
  std::shared_ptr<const Closure> closure{};
  std::optional<Variable> pile{};  // of a place; none for the pile under the pointer

  static Symbol of(Term number) { return {Kind::kNumber, std::move(number)}; }
  static Symbol of(std::vector<Item> items);
  static Symbol of(const Value& value);
};

struct Item {
  Formula is_there = kTrue;
  Symbol value;
};

using Locals = std::vector<Symbol>;

struct Closure {
  const Expr* list;
  Locals locals;
};

bool operator<(const Symbol& left, const Symbol& right);
bool operator<(const Item& left, const Item& right);

// If it is the same at every position, and fits in 64 bits.
std::optional<Value> constant_of(const Symbol& symbol);

bool are_all_there(const std::vector<Item>& items);

}  // namespace bouton::proof
