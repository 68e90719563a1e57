// Each atom depends only on a weighted sum of a letter's digits. Binary ones are simplest from the lowest digit, and
// Zeckendorf ones from the highest; the other order is their reverse.
#include "core/prove/automata/atoms.h"

#include <algorithm>
#include <cassert>
#include <functional>
#include <utility>

#include "core/base/tables.h"
#include "core/prove/automata/diagrams.h"

namespace bouton::proof {
namespace {

using Kind = Atom::Kind;
using Memory = std::optional<std::pair<Big, Big>>;  // what a state remembers; the dead state has nothing

struct Machine {
  std::map<Variable, Big> weights;
  Memory start;
  std::function<Memory(const Big& first, const Big& second, const Big& sum)> next;
  std::function<bool(const Big& first, const Big& second)> accepts;
};

Memory remember(const Big& first, const Big& second = 0) { return std::pair(first, second); }
Memory remember_if(bool is_alive, const Big& first = 0) { return is_alive ? remember(first) : std::nullopt; }

Automaton run_machine(const Machine& machine, Budget& budget) {
  constexpr std::uint64_t kStepsForNumber = 8;
  constexpr std::size_t kBytesForNumber = 256;
  // The sums that the digits of the first few variables may have, layer by layer.
  struct Sum {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
  };
  std::vector<std::pair<Variable, std::vector<Sum>>> layers;
  std::vector<Big> sums = {0};
  for (const auto& [variable, weight] : machine.weights) {
    budget.spend(kStepsForNumber * sums.size());
    budget.require_room(kBytesForNumber * sums.size() * machine.weights.size());
    Labels<Big> later;
    layers.emplace_back(variable, std::vector<Sum>());
    for (const Big& sum : sums) layers.back().second.push_back({later.label_of(sum), later.label_of(sum + weight)});
    sums.resize(later.size());
    for (std::uint32_t i = 0; i < later.size(); ++i) sums[i] = later[i];
  }
  std::ranges::reverse(layers);

  Diagrams diagrams(budget);
  Labels<Memory> states;
  const auto root_of = [&](std::uint32_t label) {
    const Memory& memory = states[label];
    if (!memory) return diagrams.leaf(label);
    budget.spend(kStepsForNumber * sums.size());
    budget.require_room(kBytesForNumber * states.size());
    std::vector<std::uint32_t> nodes(sums.size());
    for (std::size_t i = 0; i < sums.size(); ++i)
      nodes[i] = diagrams.leaf(states.label_of(machine.next(memory->first, memory->second, sums[i])));
    for (const auto& [variable, layer] : layers) {
      std::vector<std::uint32_t> above;
      for (const Sum& sum : layer) above.push_back(diagrams.branch(variable, nodes[sum.low], nodes[sum.high]));
      nodes = std::move(above);
    }
    return nodes.front();
  };
  return diagrams.explore(states.label_of(machine.start), root_of, [&](std::uint32_t label) {
    return states[label] && machine.accepts(states[label]->first, states[label]->second);
  });
}

bool is_odd(const Big& number) { return mpz_odd_p(number.get_mpz_t()) != 0; }

std::map<Variable, Big> weights_of(const Atom& atom) {
  std::map<Variable, Big> weights;
  for (std::size_t i = 0; i < atom.variables.size(); ++i) weights[atom.variables[i]] += atom.weights[i];
  return weights;
}

// The first variable has this weight, and each other has 1.
std::map<Variable, Big> first_apart(const Atom& atom, const Big& weight) {
  std::map<Variable, Big> weights;
  for (std::size_t i = 0; i < atom.variables.size(); ++i) weights[atom.variables[i]] += i == 0 ? weight : 1;
  return weights;
}

// A state has the constant, and the modulus, that the digits to come must meet.
Machine binary_linear(const Atom& atom) {
  const Kind kind = atom.kind;
  return {weights_of(atom), remember(atom.constant, atom.modulus),
          [kind](const Big& constant, const Big& modulus, const Big& sum) -> Memory {
            Big rest = constant - sum;
            if (kind == Kind::kAtMost) return remember(floor_divide(rest, 2), 1);
            if (kind == Kind::kEqual) return is_odd(rest) ? std::nullopt : remember(rest / 2, 1);
            if (is_odd(rest)) rest += modulus;
            if (is_odd(rest)) return std::nullopt;
            const Big next_modulus = is_odd(modulus) ? modulus : Big(modulus / 2);
            return remember(floor_modulo(rest / 2, next_modulus), next_modulus);
          },
          [kind](const Big& constant, const Big&) { return kind == Kind::kAtMost ? constant >= 0 : constant == 0; }};
}

Machine binary_machine(const Atom& atom) {
  const auto always = [](const Big&, const Big&) { return true; };
  const Big others = atom.variables.size() - 1;
  switch (atom.kind) {
    case Kind::kEqual:
    case Kind::kAtMost:
    case Kind::kCongruent:
      return binary_linear(atom);
    case Kind::kXor:
    case Kind::kAnd:
    case Kind::kOr:
      return {first_apart(atom, others + 1), remember(0),
              [others, kind = atom.kind](const Big&, const Big&, const Big& sum) {
                const Big ones = sum % (others + 1);
                const bool digit = kind == Kind::kXor ? is_odd(ones) : kind == Kind::kAnd ? ones == others : ones > 0;
                return remember_if(digit == (sum > others));
              },
              always};
    case Kind::kLowestBit:
      return {first_apart(atom, 2), remember(0),
              [](const Big& is_past, const Big&, const Big& sum) {
                return is_past == 1 ? remember_if(sum < 2, 1) : remember_if(sum % 3 == 0, sum / 3);
              },
              [](const Big& is_past, const Big&) { return is_past == 1; }};
    case Kind::kPlace:
      return {first_apart(atom, 1), remember(0),
              [&atom](const Big& place, const Big&, const Big& digit) {
                if (digit == 1) return remember_if(place == atom.constant, -1);
                return remember(place < 0 ? place : Big((place + 1) % atom.modulus));
              },
              [](const Big& place, const Big&) { return place < 0; }};
    case Kind::kOnes:
      return {
          first_apart(atom, 1), remember(0),
          [&atom](const Big& ones, const Big&, const Big& digit) { return remember((ones + digit) % atom.modulus); },
          [&atom](const Big& ones, const Big&) { return ones == atom.constant; }};
    case Kind::kOnesAtMost:
      return {first_apart(atom, 1), remember_if(atom.constant >= 0),
              [&atom](const Big& ones, const Big&, const Big& digit) {
                return remember_if(ones + digit <= atom.constant, ones + digit);
              },
              always};
    case Kind::kShift:
    case Kind::kGiven:
      break;
  }
  unexpected_case();
}

// With k digits to come, those that were read add u F(k + 2) + v F(k + 1) to S, and a state is (u, v). The digits to
// come add less than F(k + 2) to each variable, so S >= h(k) = (u - falling) F(k + 2) + v F(k + 1), where `falling` is
// the size of the negative weights together. As h(k + 2) = h(k + 1) + h(k), if h(0) and h(1) are above both 0 and the
// constant, then so is S for every k. The same holds from above, with the positive weights.
Machine zeckendorf_linear(const Atom& atom) {
  Big rising = 0;
  Big falling = 0;
  for (const Big& weight : atom.weights) (weight > 0 ? rising : falling) += abs(weight);
  const Big top = std::max(atom.constant, Big(0));
  const Big bottom = std::min(atom.constant, Big(0));
  const Big far_below = bottom - rising - 1;  // (far_below, 0) stands for all states that are sure to end below
  return {weights_of(atom), remember(0),
          [=, &atom](const Big& old_u, const Big& old_v, const Big& sum) -> Memory {
            const Big u = old_u + old_v + sum;
            const Big& v = old_u;
            if (atom.kind == Kind::kCongruent) return remember(floor_modulo(u, atom.modulus), v);
            const auto is_below = [&](const Big& x, const Big& y) {
              return x + rising + y < bottom && 2 * (x + rising) + y < bottom;
            };
            if (u - falling + v > top && 2 * (u - falling) + v > top) return std::nullopt;
            if (!is_below(old_u, old_v) && !is_below(u, v)) return remember(u, v);
            return remember_if(atom.kind == Kind::kAtMost, far_below);
          },
          [&atom](const Big& u, const Big& v) {
            if (atom.kind == Kind::kCongruent) return (u + v) % atom.modulus == atom.constant;
            return atom.kind == Kind::kEqual ? u + v == atom.constant : u + v <= atom.constant;
          }};
}

// A state is the digit that y must have next.
Machine zeckendorf_shift(const Atom& atom) {
  return {first_apart(atom, 2), remember(0),
          [](const Big& due, const Big&, const Big& sum) { return remember_if(sum % 2 == due, sum / 2); },
          [](const Big& due, const Big&) { return due == 0; }};
}

// The states of zeckendorf_linear grow with the constant. So a large one becomes a variable, whose digits are spelled.
Automaton zeckendorf_with_large_constant(Atom atom, Budget& budget) {
  const Variable stand_in = std::ranges::max(atom.variables) + 1;
  const Word word = word_of({{stand_in, abs(atom.constant)}}, {Digits::kZeckendorf, Order::kHighestFirst});
  const Machine spelling{{{stand_in, 1}},
                         remember(0),
                         [&](const Big& read, const Big&, const Big& digit) {
                           if (read == 0 && digit == 0) return remember(0);
                           return remember_if(read < word.size() && digit == word[read.get_ui()].size(), read + 1);
                         },
                         [&](const Big& read, const Big&) { return read == word.size(); }};
  atom.variables.push_back(stand_in);
  atom.weights.emplace_back(-sgn(atom.constant));
  atom.constant = 0;
  const Automaton both =
      intersection({run_machine(zeckendorf_linear(atom), budget)}, {run_machine(spelling, budget)}, budget);
  return projected({both}, stand_in, Order::kHighestFirst, budget);
}

Automaton zeckendorf_automaton(const Atom& atom, Budget& budget) {
  constexpr int kLargeConstant = 16;
  if (atom.kind == Kind::kShift) return run_machine(zeckendorf_shift(atom), budget);
  if (atom.kind != Kind::kCongruent && abs(atom.constant) >= kLargeConstant)
    return zeckendorf_with_large_constant(atom, budget);
  return run_machine(zeckendorf_linear(atom), budget);
}

}  // namespace

std::optional<Digits> Atom::digits() const {
  if (kind == Kind::kEqual || kind == Kind::kAtMost || kind == Kind::kCongruent) return std::nullopt;
  if (kind == Kind::kGiven) return given_digits;
  return kind == Kind::kShift ? Digits::kZeckendorf : Digits::kBinary;
}

Automaton automaton_of(const Atom& atom, Reading reading, Budget& budget) {
  assert(!atom.variables.empty() && atom.digits().value_or(reading.digits) == reading.digits);
  assert(atom.modulus == 1 || (0 <= atom.constant && atom.constant < atom.modulus));
  const bool is_lowest_first = atom.kind != Kind::kGiven && reading.digits == Digits::kBinary;
  Automaton automaton = atom.kind == Kind::kGiven ? *atom.given
                        : is_lowest_first         ? run_machine(binary_machine(atom), budget)
                                                  : zeckendorf_automaton(atom, budget);
  if (is_lowest_first != (reading.order == Order::kLowestFirst)) automaton = reversed({automaton}, budget);
  return automaton;
}

Automaton zeckendorf_number(Variable variable, Budget& budget) {
  return run_machine(
      {{{variable, 1}},
       remember(0),
       [](const Big& last, const Big&, const Big& digit) { return remember_if(last + digit < 2, digit); },
       [](const Big&, const Big&) { return true; }},
      budget);
}

}  // namespace bouton::proof
