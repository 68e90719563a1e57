#include "core/prove/classes.h"

#include <fmt/format.h>

#include <algorithm>

namespace bouton::proof {

void Partition::split(Logic& logic, Formula cut) {
  constexpr std::size_t kMostClasses = 32;
  std::vector<Formula> finer;
  for (const Formula part : parts) {
    const Formula inside = logic.formulas.both(part, cut);
    const Formula outside = logic.formulas.both(part, !cut);
    if (logic.decider.is_possible(inside) && logic.decider.is_possible(outside)) {
      finer.insert(finer.end(), {inside, outside});
    } else {
      finer.push_back(part);
    }
  }
  if (finer.size() > kMostClasses)
    throw OutOfReach(
        fmt::format("this tells apart more than {} classes of the piles beside the pointer's", kMostClasses));
  parts = std::move(finer);
}

Classes::Classes(Logic& logic, Partition& partition) : logic_(logic), partition_(partition), size_(partition.size) {
  for (const Formula part : partition.parts)
    classes_.push_back({part, logic.decider.least(size_, part).value(), Coordinate::make(logic.formulas)});
}

Term Classes::count(Variable pile, Formula condition) {
  if (const auto found = counts_.find({pile, condition}); found != counts_.end()) return found->second;
  Formulas& formulas = logic_.formulas;
  Term sum;
  for (const Class& own : classes_) {
    // The condition may also read the rest of the position. Whatever that is, the class must be of one mind.
    Formula some_do = formulas.exists(pile, formulas.both(has(own, pile), condition));
    const Formula some_do_not = formulas.exists(pile, formulas.both(has(own, pile), !condition));
    if (const auto rest = logic_.decider.example(formulas.both(some_do, some_do_not))) {
      const std::vector<Variable> variables = formulas[condition].free;
      std::vector<Term> values;
      for (const Variable variable : variables)
        values.push_back(variable == pile ? logic_.terms.variable(size_) : Term(value_in(*rest, variable)));
      partition_.split(logic_, logic_.terms.instance(condition, variables, values));
      throw Refined();
    }
    if (!logic_.decider.is_possible(some_do)) continue;
    if (!logic_.decider.is_possible(some_do_not)) some_do = kTrue;
    sum = sum + logic_.terms.choose(some_do, logic_.terms.variable(own.count.now), 0);
  }
  return counts_[{pile, condition}] = sum;
}

}  // namespace bouton::proof
