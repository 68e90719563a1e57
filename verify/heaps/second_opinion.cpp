#include "verify/heaps/second_opinion.h"

#include <algorithm>

#include "core/base/pulse.h"
#include "core/rules/collections.h"
#include "core/solve/reference.h"
#include "core/space/collections.h"

namespace bouton {
namespace {

std::optional<Position> compare_with_search(const Job& job, HeapSource& source, Int most) {
  constexpr std::uint64_t kMostMoves = 10'000;
  constexpr std::uint64_t kMemory = 1 << 24;
  constexpr Int kMostTokens = 200;
  ReferenceSolver search(job.game, job.play, kMemory, kMostMoves);
  const auto searched = [&](const Position& position) {
    try {
      return search.grundy(position);
    } catch (const ResourceError&) {
      throw ReferenceSolver::OutOfMoves();
    }
  };
  std::optional<Position> wrong;
  try {
    for (Int tokens = 0; tokens <= std::min(most, kMostTokens) && !wrong; ++tokens) {
      std::uint64_t count = 0;
      for_each_collection(job.bounds, tokens, [&](const Position& position) {
        if (++count > kMostMoves) throw ReferenceSolver::OutOfMoves();
        if (searched(position) != source.value(position)) wrong = position;
      });
    }
  } catch (const ReferenceSolver::OutOfMoves&) {
    // The rest are too far.
  }
  return wrong;
}

// An option may be larger than its heap. Then the source would have to solve more, so that heap is left out.
std::optional<Position> derive_some_heaps(const Job& job, HeapSource& source, Int most, double seconds) {
  constexpr double kLeastSteps = 10'000;
  constexpr double kStepsForSecond = 100'000;
  Evaluator evaluator(job.game);
  evaluator.limit_steps(static_cast<std::uint64_t>(kLeastSteps + kStepsForSecond * seconds));
  const Int last = std::min(most, largest_heap(job.bounds));
  try {
    for (Int heap = std::min<Int>(last, 30); heap > 0; heap = heap == last ? 0 : std::min(last, 3 * heap + 1)) {
      const Int derived = derive_value(evaluator, job.game, job.play, single_heap(heap), [&](const Position& option) {
        if (!option.piles.empty() && option.piles.back() >= heap) throw OutOfSteps();
        return source.value(option);
      });
      if (derived != source.value(single_heap(heap))) return single_heap(heap);
    }
  } catch (const OutOfSteps&) {
    // The rest would take too long.
  }
  return std::nullopt;
}

}  // namespace

Int derive_value(Evaluator& evaluator, const Game& game, Play play, const Position& position,
                 FunctionRef<Int(const Position&)> value_of) {
  std::vector<Int> large;  // a damaged table may have any value
  std::vector<bool> seen;
  std::uint64_t options = 0;
  const std::function<bool(const Position&)> see = [&](const Position& option) {
    constexpr Int kMostBits = 1 << 24;
    pulse();
    ++options;
    const Int value = value_of(option);
    if (value < kMostBits) {
      seen.resize(std::max<std::size_t>(seen.size(), value + 1));
      seen[value] = true;
    } else {
      large.push_back(value);
    }
    return false;
  };
  for (std::size_t move = 0; move < game.rules->moves.size(); ++move) evaluator.any_option(position, move, see);
  if (options == 0 && play == Play::kMisere) return 1;
  Int least = std::find(seen.begin(), seen.end(), false) - seen.begin();
  std::sort(large.begin(), large.end());
  for (const Int value : large) least += value == least ? 1 : 0;
  return least;
}

std::optional<Position> find_wrong_value(const Job& job, HeapSource& source, Int tokens, double seconds) {
  const Phase phase("checking the smallest heaps");
  const std::optional<Position> wrong = compare_with_search(job, source, tokens);
  return wrong ? wrong : derive_some_heaps(job, source, tokens, seconds);
}

}  // namespace bouton
