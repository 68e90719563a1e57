// The workbench on which automata are made: shared decision diagrams whose leaves carry any labels.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/base/function_ref.h"
#include "core/prove/automata/automaton.h"

namespace bouton::proof {

inline constexpr std::uint32_t kNone = 0xFFFFFFFF;

// A hash table from pairs to numbers. Nearly all of a proof's time is spent here, so it is open and flat.
class PairMap {
 public:
  explicit PairMap(const Budget& budget) : budget_(budget) {}

  [[nodiscard]] std::uint32_t find(std::uint32_t first, std::uint32_t second) const {
    return slots_[place_of(first, second)].value;
  }
  void insert(std::uint32_t first, std::uint32_t second, std::uint32_t value) {
    slots_[place_of(first, second)] = {first, second, value};
    if (2 * ++size_ > slots_.size()) grow();
  }

 private:
  struct Slot {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    std::uint32_t value = kNone;
  };

  [[nodiscard]] std::size_t place_of(std::uint32_t first, std::uint32_t second) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place = (first * 0x9e3779b97f4a7c15U + second * 0xc2b2ae3d27d4eb4fU) >> 32U & mask;
    while (slots_[place].value != kNone && (slots_[place].first != first || slots_[place].second != second))
      place = (place + 1) & mask;
    return place;
  }
  void grow();

  const Budget& budget_;
  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::size_t size_ = 0;
};

// Numbers things in the order in which they are met.
template <class Key>
class Labels {
 public:
  std::uint32_t label_of(Key key) {
    const auto [found, is_new] = labels_.try_emplace(std::move(key), keys_.size());
    if (is_new) keys_.push_back(&found->first);
    return found->second;
  }
  const Key& operator[](std::uint32_t label) const { return *keys_[label]; }
  [[nodiscard]] std::size_t size() const { return keys_.size(); }

 private:
  std::map<Key, std::uint32_t> labels_;
  std::vector<const Key*> keys_;
};

class Diagrams {
 public:
  explicit Diagrams(Budget& budget, std::size_t expected_nodes = 32);

  std::uint32_t leaf(std::uint32_t label) { return intern({Node::kLeaf, label, 0}); }

  // The variable must come before those of both children.
  std::uint32_t branch(Variable variable, std::uint32_t low, std::uint32_t high) {
    return low == high ? low : intern({variable, low, high});
  }

  Node operator[](std::uint32_t node) const { return nodes_[node]; }
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }

  // The node where the variable has this digit. The variable must not come after the node's.
  [[nodiscard]] std::uint32_t given(std::uint32_t node, Variable variable, bool digit) const {
    const Node& top = nodes_[node];
    return top.variable != variable ? node : digit ? top.high : top.low;
  }

  // The minimal automaton of the labels that `start` reaches.
  Automaton explore(std::uint32_t start, FunctionRef<std::uint32_t(std::uint32_t label)> root_of,
                    FunctionRef<bool(std::uint32_t label)> accepts);

 private:
  std::uint32_t intern(const Node& node) {
    budget_.spend();
    std::uint32_t& slot = slots_[place_of(node)];
    if (slot != kNone) return slot;
    slot = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back(node);
    if (2 * nodes_.size() > slots_.size()) grow();
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  }
  [[nodiscard]] std::size_t place_of(const Node& node) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place =
        (node.low * 0x9e3779b97f4a7c15U + node.high * 0xc2b2ae3d27d4eb4fU + node.variable * 0x165667b19e3779f9U) >> 32U;
    for (place &= mask; slots_[place] != kNone && nodes_[slots_[place]] != node;) place = (place + 1) & mask;
    return place;
  }
  void grow();

  Budget& budget_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> slots_;
};

}  // namespace bouton::proof
