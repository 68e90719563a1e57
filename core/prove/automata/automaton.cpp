#include "core/prove/automata/automaton.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/base/stack.h"
#include "core/prove/automata/diagrams.h"

namespace bouton::proof {
namespace {

using StateSet = std::vector<std::uint32_t>;  // ascending

// The state that no letter leaves, and that gives this answer.
std::uint32_t find_sink(Language language, bool answer) {
  const Automaton& automaton = language.automaton;
  for (std::uint32_t state = 0; state < automaton.states(); ++state) {
    const Node& root = automaton.nodes[automaton.roots[state]];
    if (root.is_leaf() && root.low == state && language.accepts(state) == answer) return state;
  }
  return kNone;
}

// Makes a node for each of the automaton's, children first.
template <class Leaf, class Branch>
std::vector<std::uint32_t> map_nodes(const std::vector<Node>& nodes, const Leaf& leaf, const Branch& branch) {
  std::vector<std::uint32_t> images(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    images[i] = node.is_leaf() ? leaf(node.low) : branch(node.variable, images[node.low], images[node.high]);
  }
  return images;
}

class Intersection {
 public:
  Intersection(Language left, Language right, Budget& budget)
      : left_(left), right_(right), budget_(budget), made_(budget), leaves_(budget) {}

  Automaton run() {
    leaf(0, 0);
    while (result_.states() < pairs_.size()) {
      const auto [left, right] = pairs_[result_.states()];
      const bool is_dead = left == kNone;
      result_.accepts.push_back(!is_dead && left_.accepts(left) && right_.accepts(right) ? 1 : 0);
      result_.roots.push_back(is_dead ? leaf(kNone, kNone)
                                      : meet(left_.automaton.roots[left], right_.automaton.roots[right]));
    }
    return minimised(result_, budget_);
  }

 private:
  std::uint32_t add(const Node& node) {
    result_.nodes.push_back(node);
    return result_.nodes.size() - 1;
  }

  std::uint32_t leaf(std::uint32_t left, std::uint32_t right) {
    std::uint32_t node = leaves_.find(left, right);
    if (node != kNone) return node;
    node = add({Node::kLeaf, static_cast<std::uint32_t>(pairs_.size()), 0});
    pairs_.emplace_back(left, right);
    leaves_.insert(left, right, node);
    return node;
  }

  std::uint32_t meet(std::uint32_t left, std::uint32_t right) {
    const Node x = left_.automaton.nodes[left];
    const Node y = right_.automaton.nodes[right];
    if ((x.is_leaf() && x.low == left_dead_) || (y.is_leaf() && y.low == right_dead_)) return leaf(kNone, kNone);
    if (x.is_leaf() && y.is_leaf()) return leaf(x.low, y.low);
    if (const std::uint32_t known = made_.find(left, right); known != kNone) return known;
    budget_.spend();
    const Variable top = std::min(x.variable, y.variable);
    const std::uint32_t low = meet(x.variable == top ? x.low : left, y.variable == top ? y.low : right);
    const std::uint32_t high = meet(x.variable == top ? x.high : left, y.variable == top ? y.high : right);
    const std::uint32_t node = low == high ? low : add({top, low, high});
    made_.insert(left, right, node);
    return node;
  }

  Language left_;
  Language right_;
  Budget& budget_;
  std::uint32_t left_dead_ = find_sink(left_, false);
  std::uint32_t right_dead_ = find_sink(right_, false);
  PairMap made_;
  PairMap leaves_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs_;  // of each state; kNone twice is the dead one
  Automaton result_;
};

// The subset construction. Labels stand for sets of states, and each larger set was first met as a union of two.
class Projection {
 public:
  Projection(Language language, Variable variable, Budget& budget)
      : language_(language), budget_(budget), diagrams_(budget, language.automaton.nodes.size()), unions_(budget) {
    const std::uint32_t dead = find_sink(language, false);
    for (std::uint32_t state = 0; state < language.automaton.states(); ++state) {
      sets_.label_of(state == dead ? StateSet() : StateSet{state});
      accepts_.push_back(language.accepts(state));
    }
    const auto images = map_nodes(
        language.automaton.nodes, [&](std::uint32_t state) { return diagrams_.leaf(state); },
        [&](Variable top, std::uint32_t low, std::uint32_t high) {
          return top == variable ? unite(low, high) : diagrams_.branch(top, low, high);
        });
    for (const std::uint32_t root : language.automaton.roots) roots_.push_back(images[root]);
  }

  // The value that completes a tuple may be longer than all others, which then have leading zeros.
  Automaton run(Order order) {
    std::uint32_t start = 0;
    if (order == Order::kLowestFirst) {
      accept_before_zeros();
    } else {
      for (std::uint32_t before = kNone; start != before;) {
        before = start;
        start = label_of_union(start, after_zero(start));
      }
    }
    return diagrams_.explore(
        start, [&](std::uint32_t label) { return root_of(label); },
        [&](std::uint32_t label) { return accepts(label); });
  }

 private:
  [[nodiscard]] bool accepts(std::uint32_t label) const {
    return std::ranges::any_of(sets_[label], [&](std::uint32_t state) { return accepts_[state]; });
  }

  std::uint32_t after_zero(std::uint32_t label) {
    Node node = diagrams_[root_of(label)];
    while (!node.is_leaf()) node = diagrams_[node.low];
    return node.low;
  }

  void accept_before_zeros() {
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      budget_.spend(accepts_.size());
      for (std::uint32_t state = accepts_.size(); state-- > 0;) {
        if (!accepts_[state] && accepts(after_zero(state))) accepts_[state] = has_grown = true;
      }
    }
  }

  std::uint32_t label_of_union(std::uint32_t left, std::uint32_t right) {
    if (left == full_ || right == full_) return full_;
    StateSet both;
    both.reserve(sets_[left].size() + sets_[right].size());
    std::ranges::set_union(sets_[left], sets_[right], std::back_inserter(both));
    budget_.spend(4 + both.size() / 4);
    const std::size_t bytes = 128 + sizeof(std::uint32_t) * both.capacity();
    const std::uint32_t label = sets_.label_of(std::move(both));
    if (label == accepts_.size() + parts_.size()) {
      parts_.emplace_back(left, right);
      budget_.require_room(bytes_ += bytes);
    }
    return label;
  }

  std::uint32_t unite(std::uint32_t left, std::uint32_t right) {
    if (left == right) return left;
    if (left > right) std::swap(left, right);
    if (const std::uint32_t known = unions_.find(left, right); known != kNone) return known;
    const Variable top = std::min(diagrams_[left].variable, diagrams_[right].variable);
    std::uint32_t node = 0;
    if (top == Node::kLeaf) {
      node = diagrams_.leaf(label_of_union(diagrams_[left].low, diagrams_[right].low));
    } else {
      const std::uint32_t low = unite(diagrams_.given(left, top, false), diagrams_.given(right, top, false));
      node = diagrams_.branch(top, low, unite(diagrams_.given(left, top, true), diagrams_.given(right, top, true)));
    }
    unions_.insert(left, right, node);
    return node;
  }

  std::uint32_t root_of(std::uint32_t label) {
    roots_.resize(sets_.size(), kNone);
    if (roots_[label] != kNone) return roots_[label];
    const auto [left, right] = parts_[label - accepts_.size()];
    const std::uint32_t left_root = with_stack([&, part = left] { return root_of(part); });
    const std::uint32_t right_root = with_stack([&, part = right] { return root_of(part); });
    const std::uint32_t root = unite(left_root, right_root);
    return roots_[label] = root;
  }

  Language language_;
  Budget& budget_;
  std::uint32_t full_ = find_sink(language_, true);
  Diagrams diagrams_;
  PairMap unions_;
  Labels<StateSet> sets_;  // the first are the states themselves
  std::vector<std::pair<std::uint32_t, std::uint32_t>> parts_;
  std::vector<std::uint32_t> roots_;
  std::vector<bool> accepts_;  // for each state
  std::size_t bytes_ = 0;
};

}  // namespace

// Splits classes of states by where their letters lead, until none splits.
Automaton minimised(const Automaton& automaton, Budget& budget) {
  std::vector<std::uint32_t> classes(automaton.states());
  std::uint32_t count = 1;
  for (std::size_t state = 0; state < classes.size(); ++state) {
    classes[state] = automaton.accepts[state] == automaton.accepts[0] ? 0 : 1;
    count = std::max(count, classes[state] + 1);
  }
  for (std::size_t expected_nodes = 32;;) {
    Diagrams diagrams(budget, expected_nodes);
    const auto images = map_nodes(
        automaton.nodes, [&](std::uint32_t state) { return diagrams.leaf(classes[state]); },
        [&](Variable top, std::uint32_t low, std::uint32_t high) { return diagrams.branch(top, low, high); });
    PairMap finer(budget);
    Automaton result;
    for (std::size_t state = 0; state < classes.size(); ++state) {
      const std::uint32_t root = images[automaton.roots[state]];
      if (finer.find(classes[state], root) == kNone) {
        finer.insert(classes[state], root, result.states());
        result.roots.push_back(root);
        result.accepts.push_back(automaton.accepts[state]);
      }
      classes[state] = finer.find(classes[state], root);
    }
    // Classes are numbered by their first states, so if none has split, the leaves have the right numbers.
    if (std::exchange(count, result.states()) == result.states()) {
      result.nodes = diagrams.nodes();
      return result;
    }
    expected_nodes = std::min(automaton.nodes.size(), 4 * diagrams.nodes().size());
  }
}

Automaton intersection(Language left, Language right, Budget& budget) {
  return Intersection(left, right, budget).run();
}

Automaton projected(Language language, Variable variable, Order order, Budget& budget) {
  return Projection(language, variable, budget).run(order);
}

Automaton renamed(const Automaton& automaton, const Renaming& renaming, Budget& budget) {
  Diagrams diagrams(budget, automaton.nodes.size());
  std::map<Variable, PairMap> sunk;
  // A branch on a variable that may belong further down.
  const auto sink = [&](const auto& self, Variable variable, std::uint32_t low, std::uint32_t high) -> std::uint32_t {
    const Variable top = std::min(diagrams[low].variable, diagrams[high].variable);
    if (variable <= top)
      return diagrams.branch(variable, diagrams.given(low, variable, false), diagrams.given(high, variable, true));
    PairMap& known = sunk.try_emplace(variable, budget).first->second;
    if (known.find(low, high) == kNone) {
      const auto half = [&](bool digit) {
        return self(self, variable, diagrams.given(low, top, digit), diagrams.given(high, top, digit));
      };
      const std::uint32_t zero = half(false);
      known.insert(low, high, diagrams.branch(top, zero, half(true)));
    }
    return known.find(low, high);
  };
  const auto images = map_nodes(
      automaton.nodes, [&](std::uint32_t state) { return diagrams.leaf(state); },
      [&](Variable top, std::uint32_t low, std::uint32_t high) {
        const auto found = renaming.find(top);
        return sink(sink, found == renaming.end() ? top : found->second, low, high);
      });
  return diagrams.explore(
      0, [&](std::uint32_t state) { return images[automaton.roots[state]]; },
      [&](std::uint32_t state) { return automaton.accepts[state] != 0; });
}

// A state of the result is the set of those from which the rest of the word, read so far, is accepted.
Automaton reversed(Language language, Budget& budget) {
  const Automaton& automaton = language.automaton;
  std::size_t bytes = 0;
  const auto charge = [&](std::size_t size) {
    budget.spend(4 + automaton.states() / 8);
    budget.require_room(bytes += 128 + size);
  };

  // One diagram for all states: a leaf has a node of the automaton for each.
  Diagrams letters(budget);
  Labels<StateSet> targets;
  std::map<StateSet, std::uint32_t> known;
  const auto join = [&](const auto& self, const StateSet& nodes) -> std::uint32_t {
    if (const auto found = known.find(nodes); found != known.end()) return found->second;
    charge(2 * sizeof(std::uint32_t) * nodes.size());
    Variable top = Node::kLeaf;
    for (const std::uint32_t node : nodes) top = std::min(top, automaton.nodes[node].variable);
    StateSet low = nodes;
    StateSet high = nodes;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const Node& node = automaton.nodes[nodes[i]];
      if (node.variable == top) low[i] = node.low, high[i] = node.high;
    }
    if (top == Node::kLeaf) return known[nodes] = letters.leaf(targets.label_of(low));
    const std::uint32_t zero = self(self, low);
    const std::uint32_t made = letters.branch(top, zero, self(self, high));
    return known[nodes] = made;
  };
  const std::uint32_t root = join(join, automaton.roots);

  Diagrams diagrams(budget);
  Labels<std::string> sets;  // a character for each state
  std::string set(automaton.states(), 0);
  for (std::uint32_t state = 0; state < set.size(); ++state) set[state] = language.accepts(state) ? 1 : 0;
  const auto root_of = [&](std::uint32_t label) {
    charge(set.size());
    const auto before = [&](std::uint32_t letter) {
      budget.spend(set.size() / 8);
      for (std::size_t state = 0; state < set.size(); ++state) set[state] = sets[label][targets[letter][state]];
      return diagrams.leaf(sets.label_of(set));
    };
    return map_nodes(letters.nodes(), before, [&](Variable top, std::uint32_t low, std::uint32_t high) {
      return diagrams.branch(top, low, high);
    })[root];
  };
  return diagrams.explore(sets.label_of(set), root_of, [&](std::uint32_t label) { return sets[label][0] != 0; });
}

std::optional<Word> shortest_word(Language language) {
  const Automaton& automaton = language.automaton;
  struct Arrival {
    std::uint32_t state = 0;
    std::size_t from = 0;
    std::vector<Variable> letter;
  };
  std::vector<Arrival> arrivals(1);
  std::vector<bool> is_seen(automaton.nodes.size());
  std::vector<Variable> letter;
  std::size_t next = 0;
  const auto walk = [&](const auto& self, std::uint32_t index) -> void {
    if (is_seen[index]) return;
    is_seen[index] = true;
    const Node& node = automaton.nodes[index];
    if (node.is_leaf()) return arrivals.push_back({node.low, next, letter});
    self(self, node.low);
    letter.push_back(node.variable);
    self(self, node.high);
    letter.pop_back();
  };
  for (; next < arrivals.size() && !language.accepts(arrivals[next].state); ++next)
    walk(walk, automaton.roots[arrivals[next].state]);
  if (next == arrivals.size()) return std::nullopt;
  Word word;
  for (; next != 0; next = arrivals[next].from) word.push_back(arrivals[next].letter);
  std::ranges::reverse(word);
  return word;
}

bool accepts(Language language, const Word& word) {
  const Automaton& automaton = language.automaton;
  std::uint32_t state = 0;
  for (const std::vector<Variable>& letter : word) {
    Node node = automaton.nodes[automaton.roots[state]];
    while (!node.is_leaf())
      node = automaton.nodes[std::ranges::binary_search(letter, node.variable) ? node.high : node.low];
    state = node.low;
  }
  return language.accepts(state);
}

}  // namespace bouton::proof
