// A number is the finite set of the places of its 1s. Arithmetic is spelled out with MONA's own logic, so that it does
// not rest on our automata. Only those that have no such spelling are written as runs.
#include "core/prove/logic/mona.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <set>

#include "core/base/tables.h"

namespace bouton::proof {
namespace {

constexpr const char* kPreamble = R"(ws1s;
# A natural number is the set of the places of the 1s among its binary digits.
pred plus(var2 X, var2 Y, var2 Z) = ex2 C: 0 notin C & all1 p:
  (p + 1 in C <=> (p in X & p in Y) | (p in X & p in C) | (p in Y & p in C)) &
  (p in Z <=> ((p in X <=> p in Y) <=> p in C));
pred twice(var2 X, var2 Y) = 0 notin Y & all1 p: (p in X <=> p + 1 in Y);
pred below(var2 X, var2 Y) = ex1 p: p in Y & p notin X & all1 q: (q > p => (q in X <=> q in Y));

)";

std::string name_of(Variable variable) { return fmt::format("V{}", variable); }

std::string literal(const Big& number) {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < bit_width(number); ++place) {
    if (mpz_tstbit(number.get_mpz_t(), place) != 0) places.push_back(place);
  }
  return places.empty() ? "empty" : fmt::format("{{{}}}", fmt::join(places, ","));
}

// Works out sums in temporary variables, each quantified as late as it can be.
class Sums {
 public:
  std::string temporary() { return fmt::format("T{}", count_++); }

  std::string defined(const std::string& relation) {
    std::string name = temporary();
    steps_.emplace_back(name, fmt::format(fmt::runtime(relation), name));
    return name;
  }

  std::string times(const Big& factor, const std::string& number) {
    if (factor == 1) return number;
    const std::string twice = defined("twice(" + times(factor / 2, number) + ", {})");
    return factor % 2 == 0 ? twice : plus(twice, number);
  }

  // An empty name is a sum of nothing.
  std::string plus(const std::string& left, const std::string& right) {
    return left.empty() ? right : defined("plus(" + left + ", " + right + ", {})");
  }

  std::string constant(const Big& number) {
    std::string name = temporary();
    steps_.emplace_back(name, name + " = " + literal(number));
    return name;
  }

  [[nodiscard]] std::string around(std::string last) const {
    for (auto step = steps_.rbegin(); step != steps_.rend(); ++step)
      last = fmt::format("(ex2 {}: {} & {})", step->first, step->second, last);
    return last;
  }

 private:
  int count_ = 0;
  std::vector<std::pair<std::string, std::string>> steps_;
};

std::string linear_text(const Atom& atom) {
  Sums sums;
  std::string left;
  std::string right;
  for (std::size_t i = 0; i < atom.variables.size(); ++i) {
    std::string& side = atom.weights[i] > 0 ? left : right;
    side = sums.plus(side, sums.times(abs(atom.weights[i]), name_of(atom.variables[i])));
  }
  if (atom.kind == Atom::Kind::kCongruent) {
    assert(right.empty());
    right = sums.times(atom.modulus, sums.defined("true"));
  }
  if (atom.constant < 0 || left.empty()) left = sums.plus(left, sums.constant(std::max(Big(-atom.constant), Big(0))));
  if (atom.constant > 0 || right.empty()) right = sums.plus(right, sums.constant(std::max(atom.constant, Big(0))));
  return sums.around(atom.kind == Atom::Kind::kAtMost ? fmt::format("~below({}, {})", right, left)
                                                      : fmt::format("{} = {}", left, right));
}

std::string bitwise_text(const Atom& atom) {
  std::string digit = "p in " + name_of(atom.variables[1]);
  for (std::size_t i = 2; i < atom.variables.size(); ++i) {
    const char* sign = atom.kind == Atom::Kind::kXor ? "<=> ~" : atom.kind == Atom::Kind::kAnd ? "& " : "| ";
    digit = fmt::format("({} {}(p in {}))", digit, sign, name_of(atom.variables[i]));
  }
  return fmt::format("all1 p: (p in {} <=> {})", name_of(atom.variables[0]), digit);
}

// The sets S0, S1, ... hold the bits of the state after the digits down to each place. They are finite, so the run
// starts in state 0, which leading zeros do not leave.
std::string run_text(const Automaton& automaton, const Budget& budget) {
  const std::size_t bits = std::max<std::size_t>(1, std::bit_width(automaton.states() - 1));
  const auto is_state = [&](const std::string& place, std::uint32_t state) {
    std::vector<std::string> tests;
    for (std::size_t bit = 0; bit < bits; ++bit)
      tests.push_back(fmt::format("{} {} S{}", place, (state >> bit & 1U) != 0 ? "in" : "notin", bit));
    return fmt::format("({})", fmt::join(tests, " & "));
  };
  std::vector<std::string> leads;
  std::size_t bytes = 0;
  for (const Node& node : automaton.nodes) {
    leads.push_back(node.is_leaf() ? is_state("p", node.low)
                                   : fmt::format("((p notin {0} & {1}) | (p in {0} & {2}))", name_of(node.variable),
                                                 leads[node.low], leads[node.high]));
    budget.require_room(bytes += leads.back().size());
  }
  std::vector<std::string> sets;
  for (std::size_t bit = 0; bit < bits; ++bit) sets.push_back(fmt::format("S{}", bit));
  std::vector<std::string> moves;
  std::vector<std::string> ends = {"false"};
  for (std::uint32_t state = 0; state < automaton.states(); ++state) {
    moves.push_back(fmt::format("({} & {})", is_state("p + 1", state), leads[automaton.roots[state]]));
    if (automaton.accepts[state] != 0) ends.push_back(is_state("0", state));
  }
  return fmt::format("ex2 {}: ({}) & all1 p: (\n  {})", fmt::join(sets, ", "), fmt::join(ends, " | "),
                     fmt::join(moves, " |\n  "));
}

std::string atom_text(const Atom& atom, Budget& budget) {
  using enum Atom::Kind;
  switch (atom.kind) {
    case kEqual:
    case kAtMost:
    case kCongruent:
      return linear_text(atom);
    case kXor:
    case kAnd:
    case kOr:
      return bitwise_text(atom);
    case kLowestBit:
      return fmt::format("ex1 p: p in {1} & all1 q: ((q < p => q notin {1}) & (q in {0} <=> q = p))",
                         name_of(atom.variables[0]), name_of(atom.variables[1]));
    case kPlace:
    case kOnes:
    case kOnesAtMost:
    case kGiven:
      return run_text(automaton_of(atom, {Digits::kBinary, Order::kHighestFirst}, budget), budget);
    case kShift:
      break;
  }
  unexpected_case();
}

std::string names_text(const std::vector<Variable>& variables, const char* prefix, const Renaming& renaming = {}) {
  std::vector<std::string> names;
  for (const Variable variable : variables)
    names.push_back(prefix + name_of(renaming.contains(variable) ? renaming.at(variable) : variable));
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string call_text(const Formulas& formulas, Formula formula, const Renaming& renaming = {}) {
  if (formula.clause == kFalse.clause) return formula == kTrue ? "true" : "false";
  return fmt::format("{}f{}({})", formula.is_negated ? "~" : "", formula.clause,
                     names_text(formulas[formula].free, "", renaming));
}

std::string body_text(const Formulas& formulas, const Clause& clause) {
  if (clause.kind == Clause::Kind::kAtom) return atom_text(*clause.atom, formulas.budget());
  const std::string left = call_text(formulas, clause.left, clause.renaming);
  if (clause.kind == Clause::Kind::kBoth) return left + " & " + call_text(formulas, clause.right);
  return clause.kind == Clause::Kind::kExists ? fmt::format("ex2 {}: {}", name_of(clause.bound), left) : left;
}

}  // namespace

std::string mona_script(const Formulas& formulas, const std::vector<Obligation>& obligations) {
  std::set<std::uint32_t> used;
  std::vector<Formula> open;
  for (const Obligation& obligation : obligations) open.push_back(obligation.impossible);
  while (!open.empty()) {
    const Formula formula = open.back();
    open.pop_back();
    if (formula.clause != kFalse.clause && used.insert(formula.clause).second)
      open.insert(open.end(), {formulas[formula].left, formulas[formula].right});
  }
  std::string script = kPreamble;
  for (const std::uint32_t index : used) {
    const Clause& clause = formulas[Formula{index}];
    script += fmt::format("pred f{}({}) = {};\n", index, names_text(clause.free, "var2 "), body_text(formulas, clause));
  }
  script += "\ntrue";
  std::set<Formula> stated = {kFalse};
  std::string heading;
  for (const auto& [meaning, impossible] : obligations) {
    if (!stated.insert(impossible).second) continue;
    if (heading != meaning) script += "\n# " + (heading = meaning);
    const std::string names = names_text(formulas[impossible].free, "");
    script += fmt::format("\n& ({}{})", names.empty() ? "" : "all2 " + names + ": ", call_text(formulas, !impossible));
  }
  return script + ";\n";
}

}  // namespace bouton::proof
