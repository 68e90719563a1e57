// Answers questions about formulas by making their automata. Each order of reading has formulas that blow up, such as
// x / 3 from the lowest digit and bit(x, 20) from the highest. So the two take turns, each longer than the last, and
// keep what they have finished. An answer is about numbers, and does not depend on the reading that found it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <unordered_map>

#include "core/base/function_ref.h"
#include "core/prove/logic/formulas.h"

namespace bouton::proof {

class Decider {
 public:
  // Tests give `only` to try one reading.
  explicit Decider(Formulas& formulas, std::optional<Reading> only = {})
      : formulas_(formulas), budget_(formulas.budget()), only_(only) {}

  // Small values of the free variables that make it true.
  std::optional<Values> example(Formula formula);
  bool is_possible(Formula formula) { return example(formula).has_value(); }

  // The formula has no other free variable.
  std::optional<Big> least(Variable variable, Formula formula);

  bool holds_at(Formula formula, const Values& values);

 private:
  using Made = std::shared_ptr<const Automaton>;

  // Calls `use` with the formula's automaton, which accepts only words that are numbers.
  void with_automaton(Formula formula, FunctionRef<void(Language, Reading)> use);
  Made automaton(Formula formula, Reading reading);
  Automaton build(const Clause& clause, Reading reading);
  Automaton only_numbers(Language language, const std::vector<Variable>& variables);

  Formulas& formulas_;
  Budget& budget_;
  std::optional<Reading> only_;
  Order favourite_ = Order::kHighestFirst;  // the one that answered last
  std::map<Reading, std::unordered_map<std::uint32_t, Made>> made_;
  std::size_t bytes_ = 0;
};

}  // namespace bouton::proof
