#include "core/solve/heaps/heap_search.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/rules/collections.h"

namespace bouton {

HeapValue HeapSearch::value_of(Int heap) {
  if (std::exchange(has_failed_, true)) std::erase_if(larger_, [](const auto& entry) { return !entry.second; });
  for (std::vector<Int> stack = {heap}; !stack.empty();) {
    const Int top = stack.back();
    const std::size_t height = stack.size();
    if (!larger_[top]) larger_[top] = try_heap(top, heap, stack);
    if (stack.size() == height) stack.pop_back();
    if (static_cast<double>(64 * larger_.size() + 16 * stack.size()) > values_.room()) {
      throw ResourceError(
          fmt::format("the heap {} passed the memory limit. Either play never ends, or the job needs smaller bounds or "
                      "more --memory",
                      heap));
    }
  }
  has_failed_ = false;
  return *larger_.extract(heap).mapped();
}

// Its value, or else it stacks the heaps that it needs.
std::optional<HeapValue> HeapSearch::try_heap(Int heap, Int known, std::vector<Int>& stack) {
  const std::size_t height = stack.size();
  std::vector<bool> seen;
  for (std::size_t move = 0; move < game_.rules->moves.size(); ++move) {
    evaluator_.any_option(single_heap(heap), move, [&](const Position& left) {
      std::size_t sum = 0;
      for (const Int part : left.piles) {
        if (part < known) {
          sum ^= values_[part];
        } else if (const auto found = larger_.find(part); found == larger_.end()) {
          stack.push_back(part);
        } else if (found->second) {
          sum ^= *found->second;
        } else {
          throw RuleError(game_.rules->moves[move].where,
                          fmt::format("play can return to a heap of {}, since this move takes ({}) to {}", part, heap,
                                      describe(game_, left)));
        }
      }
      seen.resize(std::max(seen.size(), sum + 1));
      seen[sum] = true;
      return false;
    });
  }
  if (stack.size() > height) return std::nullopt;
  return static_cast<HeapValue>(std::find(seen.begin(), seen.end(), false) - seen.begin());
}

}  // namespace bouton
