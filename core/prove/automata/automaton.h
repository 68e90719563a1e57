// Minimal deterministic automata that read one digit of each variable at a time, and so stand for sets of tuples of
// natural numbers. A state's transitions are one decision diagram over the variables, with states as its leaves.
// Each accepts a tuple with any number of leading zeros or none, which is what lets them be combined.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "core/prove/automata/budget.h"

namespace bouton::proof {

using Variable = std::uint32_t;
using Renaming = std::map<Variable, Variable>;  // all at once; the others keep their names

enum class Order { kHighestFirst, kLowestFirst };

struct Node {
  static constexpr Variable kLeaf = 0xFFFFFFFF;  // after every variable

  Variable variable = kLeaf;
  std::uint32_t low = 0;  // of a leaf, its state
  std::uint32_t high = 0;

  [[nodiscard]] bool is_leaf() const { return variable == kLeaf; }
  bool operator==(const Node&) const = default;
};

// It starts in state 0.
struct Automaton {
  std::vector<Node> nodes;           // children first, and one leaf for a state
  std::vector<std::uint32_t> roots;  // for each state
  std::vector<std::uint8_t> accepts;

  [[nodiscard]] std::size_t states() const { return roots.size(); }
  [[nodiscard]] std::size_t bytes() const { return sizeof(Node) * nodes.size() + 5 * states() + sizeof(Automaton); }
  bool operator==(const Automaton&) const = default;
};

// An automaton or its complement.
struct Language {
  const Automaton& automaton;
  bool is_complement = false;

  [[nodiscard]] bool accepts(std::uint32_t state) const { return (automaton.accepts[state] != 0) != is_complement; }
  [[nodiscard]] bool is_empty() const { return automaton.states() == 1 && !accepts(0); }
};

// Every state must be reachable.
Automaton minimised(const Automaton& automaton, Budget& budget);

Automaton intersection(Language left, Language right, Budget& budget);

// The tuples that some value of the variable completes to one of the language.
Automaton projected(Language language, Variable variable, Order order, Budget& budget);

Automaton renamed(const Automaton& automaton, const Renaming& renaming, Budget& budget);

// The same set, read in the other order.
Automaton reversed(Language language, Budget& budget);

// For each letter, the variables whose digit is 1, ascending.
using Word = std::vector<std::vector<Variable>>;

// The first in dictionary order among the shortest.
std::optional<Word> shortest_word(Language language);

bool accepts(Language language, const Word& word);

}  // namespace bouton::proof
