// Numbers as words. Zeckendorf digits weigh 1, 2, 3, 5, 8, ..., and no two neighbours are both 1.
#pragma once

#include <map>

#include "core/prove/automata/automaton.h"
#include "core/prove/automata/big.h"

namespace bouton::proof {

enum class Digits { kBinary, kZeckendorf };

struct Reading {
  Digits digits = Digits::kBinary;
  Order order = Order::kHighestFirst;

  auto operator<=>(const Reading&) const = default;
};

using Values = std::map<Variable, Big>;  // a variable that is missing is 0

inline Big value_in(const Values& values, Variable variable) {
  const auto found = values.find(variable);
  return found == values.end() ? Big(0) : found->second;
}

// Of the digit in this place, from 0.
Big weight_of(Digits digits, std::size_t place);

Values values_of(Word word, Reading reading);
Word word_of(const Values& values, Reading reading);

}  // namespace bouton::proof
