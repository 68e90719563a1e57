// First-order formulas about natural numbers, as a graph in which equal parts are shared.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <tuple>
#include <vector>

#include "core/prove/automata/atoms.h"

namespace bouton::proof {

// A clause, or its negation.
struct Formula {
  std::uint32_t clause = 0;
  bool is_negated = false;

  Formula operator!() const { return {clause, !is_negated}; }
  auto operator<=>(const Formula&) const = default;
};

inline constexpr Formula kFalse{0, false};
inline constexpr Formula kTrue{0, true};

inline Formula truth_of(bool holds) { return holds ? kTrue : kFalse; }

struct Clause {
  enum class Kind { kNever, kAtom, kBoth, kExists, kRenamed };

  Kind kind = Kind::kNever;
  Formula left{};
  Formula right{};
  Variable bound = 0;
  Renaming renaming{};
  const Atom* atom = nullptr;
  std::vector<Variable> free{};  // ascending
  bool needs_binary = false;
  bool needs_zeckendorf = false;
};

class Formulas {
 public:
  explicit Formulas(Budget& budget) : budget_(budget) {}

  // Diagrams test variables in the order in which they were made.
  Variable new_variable() { return variables_++; }

  Formula atom(Atom atom);
  Formula both(Formula left, Formula right);
  Formula either(Formula left, Formula right) { return !both(!left, !right); }
  Formula choose(Formula condition, Formula then, Formula otherwise);
  Formula same(Formula left, Formula right) { return choose(left, right, !right); }
  Formula exists(Variable variable, Formula body);
  Formula exists(const std::vector<Variable>& variables, Formula body);
  Formula renamed(Formula body, Renaming renaming);

  const Clause& operator[](Formula formula) const { return clauses_[formula.clause]; }
  [[nodiscard]] bool reads(Formula formula, Variable variable) const;

  // Accounts for what translation keeps.
  void charge(std::size_t bytes) {
    budget_.spend(bytes / 16);
    budget_.require_room(bytes_ += bytes);
  }
  [[nodiscard]] Budget& budget() const { return budget_; }

 private:
  Formula add(Clause clause);

  Budget& budget_;
  Variable variables_ = 0;
  std::deque<Clause> clauses_ = std::deque<Clause>(1);
  std::map<Atom, Formula> atoms_;
  std::map<std::tuple<Clause::Kind, Formula, Formula, Variable, Renaming>, Formula> compounds_;
  std::size_t bytes_ = 0;
};

}  // namespace bouton::proof
