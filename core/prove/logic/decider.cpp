#include "core/prove/logic/decider.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "core/base/stack.h"
#include "core/base/tables.h"

namespace bouton::proof {
namespace {

Order other_order(Order order) { return order == Order::kHighestFirst ? Order::kLowestFirst : Order::kHighestFirst; }

Automaton empty_automaton() { return {{Node()}, {0}, {0}}; }

}  // namespace

Automaton Decider::only_numbers(Language language, const std::vector<Variable>& variables) {
  Automaton result = language.automaton;
  for (std::uint32_t state = 0; state < result.states(); ++state) result.accepts[state] = language.accepts(state);
  for (const Variable variable : variables)
    result = intersection({result}, {zeckendorf_number(variable, budget_)}, budget_);
  return result;
}

// In Zeckendorf digits, the automaton of a clause is right on words that are numbers. Negation lets others in, so they
// are kept out wherever a value is sought.
Automaton Decider::build(const Clause& clause, Reading reading) {
  const bool is_binary = reading.digits == Digits::kBinary;
  const auto tidy = [&](Automaton made) { return is_binary ? std::move(made) : only_numbers({made}, clause.free); };
  if (clause.kind == Clause::Kind::kNever) return empty_automaton();
  if (clause.kind == Clause::Kind::kAtom) return tidy(automaton_of(*clause.atom, reading, budget_));
  const Made made = automaton(clause.left, reading);
  const Language left{*made, clause.left.is_negated};
  if (left.is_empty()) return empty_automaton();
  if (clause.kind == Clause::Kind::kRenamed) return renamed(*made, clause.renaming, budget_);
  if (clause.kind == Clause::Kind::kBoth)
    return tidy(intersection(left, {*automaton(clause.right, reading), clause.right.is_negated}, budget_));
  if (is_binary) return projected(left, clause.bound, reading.order, budget_);
  return projected({only_numbers(left, formulas_[clause.left].free)}, clause.bound, reading.order, budget_);
}

Decider::Made Decider::automaton(Formula formula, Reading reading) {
  if (const auto found = made_[reading].find(formula.clause); found != made_[reading].end()) return found->second;
  Made made = with_stack([&] { return std::make_shared<const Automaton>(build(formulas_[formula], reading)); });
  if ((bytes_ += made->bytes()) > budget_.quarter()) {
    made_.clear();
    bytes_ = made->bytes();
  }
  return made_[reading][formula.clause] = std::move(made);
}

void Decider::with_automaton(Formula formula, FunctionRef<void(Language, Reading)> use) {
  const Clause& clause = formulas_[formula];
  if (clause.needs_binary && clause.needs_zeckendorf)
    throw OutOfReach("it needs both binary digits, as xor does, and Zeckendorf digits, as floor_phi does");
  const auto run = [&](Reading reading) {
    const Made made = automaton(formula, reading);
    const Language language{*made, formula.is_negated};
    if (reading.digits == Digits::kBinary) return use(language, reading);
    use({only_numbers(language, clause.free)}, reading);
  };
  if (only_) return run(*only_);

  const Digits digits = clause.needs_zeckendorf ? Digits::kZeckendorf : Digits::kBinary;
  // The favourite has longer turns, since the other must first make all that earlier questions made.
  constexpr std::uint64_t kFirstTurn = 1 << 16;
  constexpr std::uint64_t kFavour = 4;
  std::vector<Order> orders = {favourite_, other_order(favourite_)};
  for (std::uint64_t steps = kFirstTurn; orders.size() == 2; steps *= 2) {
    for (const Order order : std::vector(orders)) {
      try {
        const auto turn = budget_.turn_of(order == favourite_ ? kFavour * steps : steps);
        run({digits, order});
        favourite_ = order;
        return;
      } catch (const OutOfTurn&) {
        continue;
      } catch (const OutOfRoom&) {
        std::erase(orders, order);
      }
    }
  }
  if (orders.empty()) throw OutOfRoom();
  run({digits, orders.front()});
  favourite_ = orders.front();
}

std::optional<Values> Decider::example(Formula formula) {
  if (formula == kFalse) return std::nullopt;
  std::optional<Values> found;
  with_automaton(formula, [&](Language language, Reading reading) {
    if (const auto word = shortest_word(language)) found = values_of(*word, reading);
  });
  return found;
}

std::optional<Big> Decider::least(Variable variable, Formula formula) {
  assert(formulas_[formulas_.exists(variable, formula)].free.empty());
  std::optional<Big> found;
  with_automaton(formula, [&](Language language, Reading reading) {
    const auto word =
        reading.order == Order::kHighestFirst ? shortest_word(language) : shortest_word({reversed(language, budget_)});
    if (word) found = value_in(values_of(*word, {reading.digits, Order::kHighestFirst}), variable);
  });
  return found;
}

bool Decider::holds_at(Formula formula, const Values& values) {
  bool holds = false;
  with_automaton(formula,
                 [&](Language language, Reading reading) { holds = accepts(language, word_of(values, reading)); });
  return holds;
}

}  // namespace bouton::proof
