#include "core/solve/heaps/heap_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <optional>
#include <unordered_map>

#include "core/base/pulse.h"
#include "core/rules/collections.h"
#include "core/rules/evaluator.h"

namespace bouton {

class HeapValues::Sequence {
 public:
  Sequence(const Game& game, std::uint64_t memory) : game_(game), evaluator_(game), memory_(memory) {}

  std::vector<std::uint32_t>& values() { return values_; }
  [[nodiscard]] const Game& game() const { return game_; }

  // A move may leave a larger heap, so this is a search.
  void solve_next() {
    std::erase_if(larger_, [](const auto& entry) { return !entry.second; });
    const Int next = std::ssize(values_);
    for (std::vector<Int> stack = {next}; !stack.empty();) {
      const Int heap = stack.back();
      const std::size_t height = stack.size();
      if (!larger_[heap]) larger_[heap] = try_heap(heap, stack);
      if (stack.size() == height) stack.pop_back();
      if (8 * values_.size() + 64 * larger_.size() + 16 * stack.size() > memory_) {
        throw ResourceError(
            fmt::format("the heap {} passed the memory limit. Either play never ends, or the job needs smaller bounds "
                        "or more --memory",
                        next));
      }
    }
    values_.push_back(*larger_.extract(next).mapped());
  }

 private:
  // Its value, or else it stacks the heaps that it needs.
  std::optional<std::uint32_t> try_heap(Int heap, std::vector<Int>& stack) {
    const std::size_t height = stack.size();
    std::vector<bool> seen;
    for (std::size_t move = 0; move < game_.rules->moves.size(); ++move) {
      evaluator_.any_option(single_heap(heap), move, [&](const Position& left) {
        std::size_t sum = 0;
        for (const Int part : left.piles) {
          if (part < std::ssize(values_)) {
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
    return static_cast<std::uint32_t>(std::find(seen.begin(), seen.end(), false) - seen.begin());
  }

  Game game_;
  Evaluator evaluator_;
  std::uint64_t memory_;
  std::vector<std::uint32_t> values_ = {0};
  std::unordered_map<Int, std::optional<std::uint32_t>> larger_;  // with no value while it is on the path
};

HeapValues::HeapValues(const Game& game, std::uint64_t memory) : sequence_(std::make_unique<Sequence>(game, memory)) {
  assert(is_heap_game(game));
}

HeapValues::~HeapValues() = default;

Int HeapValues::size() const { return std::ssize(sequence_->values()); }

Int HeapValues::operator[](Int heap) const {
  assert(heap >= 0 && heap < size());
  return sequence_->values()[heap];
}

void HeapValues::read(Int first, std::span<std::uint32_t> values) const {
  assert(first >= 0 && first + std::ssize(values) <= size());
  std::copy_n(sequence_->values().begin() + first, values.size(), values.begin());
}

void HeapValues::extend(Int last, int /*threads*/, FunctionRef<bool()> should_pause) {
  while (size() <= last) {
    sequence_->solve_next();
    const double share = static_cast<double>(size() - 1) / static_cast<double>(last);
    pulse_at(share * share, 1);
    if (size() % 64 == 0 && should_pause()) return;
  }
}

void HeapValues::append(std::span<const std::uint32_t> values) {
  sequence_->values().insert(sequence_->values().end(), values.begin(), values.end());
}

std::vector<std::string> HeapValues::paths() const {
  return {sequence_->game().rules->moves.size(), "each option, by the evaluator"};
}

HeapValues::Forecast HeapValues::forecast(Int last) const {
  const auto heaps = static_cast<double>(last);
  return {8 * heaps, 2e-8 * heaps * heaps * static_cast<double>(sequence_->game().rules->moves.size())};
}

}  // namespace bouton
