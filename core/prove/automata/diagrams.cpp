#include "core/prove/automata/diagrams.h"

#include <bit>
#include <utility>

namespace bouton::proof {
namespace {

constexpr std::size_t kMostSlots = std::size_t{1} << 31;  // so that numbers fit in 32 bits

}  // namespace

void PairMap::grow() {
  if (slots_.size() >= kMostSlots) throw OutOfRoom();
  budget_.require_room(6 * sizeof(Slot) * slots_.size());
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  for (const Slot& slot : old) {
    if (slot.value != kNone) slots_[place_of(slot.first, slot.second)] = slot;
  }
}

Diagrams::Diagrams(Budget& budget, std::size_t expected_nodes)
    : budget_(budget), slots_(std::bit_ceil(2 * expected_nodes + 2), kNone) {
  nodes_.reserve(expected_nodes);
}

void Diagrams::grow() {
  if (slots_.size() >= kMostSlots) throw OutOfRoom();
  budget_.require_room(4 * sizeof(Node) * slots_.size());
  slots_.assign(2 * slots_.size(), kNone);
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) slots_[place_of(nodes_[node])] = node;
}

Automaton Diagrams::explore(std::uint32_t start, FunctionRef<std::uint32_t(std::uint32_t)> root_of,
                            FunctionRef<bool(std::uint32_t)> accepts) {
  Automaton result;
  std::vector<std::uint32_t> labels;  // of the states
  std::vector<std::uint32_t> copies;  // of the nodes
  const auto copy = [&](const auto& self, std::uint32_t node) -> std::uint32_t {
    if (copies[node] != kNone) return copies[node];
    Node made = nodes_[node];
    if (made.is_leaf()) {
      labels.push_back(std::exchange(made.low, labels.size()));
    } else {
      made.low = self(self, made.low);
      made.high = self(self, made.high);
    }
    result.nodes.push_back(made);
    return copies[node] = result.nodes.size() - 1;
  };
  const auto take = [&](std::uint32_t node) {
    copies.resize(nodes_.size(), kNone);
    return copy(copy, node);
  };
  take(leaf(start));
  while (result.states() < labels.size()) {
    const std::uint32_t label = labels[result.states()];
    result.accepts.push_back(accepts(label) ? 1 : 0);
    result.roots.push_back(take(root_of(label)));
  }
  return minimised(result, budget_);
}

}  // namespace bouton::proof
