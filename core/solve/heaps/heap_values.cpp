#include "core/solve/heaps/heap_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <optional>

#include "core/base/pulse.h"
#include "core/base/wording.h"
#include "core/rules/collections.h"
#include "core/solve/heaps/cut_solver.h"
#include "core/solve/heaps/heap_search.h"
#include "core/solve/heaps/rare_heaps.h"
#include "core/solve/heaps/repeats.h"

namespace bouton {
namespace {

constexpr std::uint64_t kStepsOfSecondOpinion = 30'000;
constexpr Int kSmallestHeaps = 32;
constexpr double kManyHeaps = 200'000;

// Of a cut that goes on for ever.
std::string cut_words(const HeapCut& cut) {
  if (cut.kind == HeapCut::Kind::kSplits) {
    if (cut.high.is_constant()) return "a few splits";
    return SplitRows::suits(cut, kLargestHeap) ? "splits in two, by the sparse space"
                                               : "splits in two, by vector search";
  }
  if (cut.parts > 1) return fmt::format("splits into {}, by sets of values", cut.parts);
  return cut.low == cut.high ? "single options" : "a window of values";
}

// A game whose period holds rare heaps never gets a sparse space. This is their share, if small heaps show that.
double lasting_rare_share(const Game& game, const GameCuts& cuts, const HeapCut& split) {
  constexpr Int kSample = 2000;
  const PeriodTheorem theorem = find_period_theorem(cuts);
  if (!theorem.obstacle.empty()) return 0;
  HeapValues sample(game, std::uint64_t{1} << 26U);
  sample.extend(kSample, 1);
  if (!find_proved_repeat(sample.array(), kSample, false, theorem)) return 0;
  Int least = kSample / 2;
  for (const ClassCandidate& candidate : find_sparse_spaces(sample.array(), {&split, 1})) {
    Int rare = 0;
    for (Int heap = kSample / 2; heap < kSample; ++heap)
      rare += candidate.classes.is_common(heap, sample.array()[heap]) ? 0 : 1;
    least = std::min(least, rare);
  }
  return 2.0 * static_cast<double>(least) / kSample;
}

}  // namespace

class HeapValues::Sequence {
 public:
  Sequence(const Game& game, std::uint64_t memory)
      : game(game), cuts(find_cuts(game)), values(memory), evaluator_(game), checking_evaluator_(game) {
    checking_evaluator_.limit_steps(kStepsOfSecondOpinion);
  }

  void advance(Int last, int threads) {
    // After an exception, its state may be half way through a heap.
    std::unique_ptr<CutSolver> own = solver ? std::move(solver) : make_solver();
    own->advance(last, threads);
    solver = std::move(own);
    get_second_opinion();
  }

  const Game game;
  const GameCuts cuts;
  ValueArray values;
  std::unique_ptr<CutSolver> solver;
  std::optional<double> rare_share;  // for forecasts

 private:
  std::unique_ptr<CutSolver> make_solver() {
    std::vector<HeapCut> all;
    bool has_others = !cuts.include_terminal;
    for (const MoveCuts& move : cuts.moves) {
      all.insert(all.end(), move.cuts.begin(), move.cuts.end());
      has_others = has_others || !move.obstacle.empty();
    }
    CutSolver::OtherMoves others;
    if (has_others) others = [this](Int heap, ValueMarks& marks) { return mark_others(heap, marks); };
    return std::make_unique<CutSolver>(values, std::move(all), std::move(others));
  }

  std::optional<HeapValue> mark_others(Int heap, ValueMarks& marks) {
    const Position position = single_heap(heap);
    if (!cuts.include_terminal && evaluator_.evaluate(*game.rules->terminal, position).number() != 0) return 0;
    const std::function<bool(const Position&)> leaves_unsolved = [&](const Position& left) {
      if (!left.piles.empty() && left.piles.back() >= heap) return true;
      HeapValue sum = 0;
      for (const Int part : left.piles) sum ^= values[part];
      marks.mark(sum);
      return false;
    };
    for (std::size_t move = 0; move < cuts.moves.size(); ++move) {
      if (!cuts.moves[move].obstacle.empty() && evaluator_.any_option(position, move, leaves_unsolved))
        return search_.value_of(heap);
    }
    return std::nullopt;
  }

  // The evaluator derives the smallest heaps again, and then ever fewer, as far as its steps last.
  void get_second_opinion() {
    try {
      for (; next_checked_ < values.size(); next_checked_ += next_checked_ < kSmallestHeaps ? 1 : next_checked_ / 2) {
        if (HeapSearch(game, checking_evaluator_, values).value_of(next_checked_) != values[next_checked_])
          throw std::logic_error(fmt::format("the solver and the evaluator disagree about the heap {}", next_checked_));
      }
    } catch (const OutOfSteps&) {
      next_checked_ = kMaxInt;
    }
  }

  Evaluator evaluator_;
  HeapSearch search_{game, evaluator_, values};
  Evaluator checking_evaluator_;
  Int next_checked_ = 1;
};

HeapValues::HeapValues(const Game& game, std::uint64_t memory) : sequence_(std::make_unique<Sequence>(game, memory)) {}

HeapValues::~HeapValues() = default;

Int HeapValues::size() const { return array().size(); }

Int HeapValues::operator[](Int heap) const { return array()[heap]; }

void HeapValues::read(Int first, std::span<std::uint32_t> values) const {
  assert(first >= 0 && first + std::ssize(values) <= size());
  array().visit([&](const auto* own) { std::copy_n(own + first, values.size(), values.begin()); });
}

const ValueArray& HeapValues::array() const { return sequence_->values; }

const Game& HeapValues::game() const { return sequence_->game; }

const GameCuts& HeapValues::cuts() const { return sequence_->cuts; }

void HeapValues::extend(Int last, int threads, FunctionRef<bool()> should_pause) {
  while (size() <= last) {
    if (size() > kLargestHeap) throw ResourceError("heaps of over " + with_commas(kLargestHeap) + " cannot be solved");
    sequence_->advance(std::min(last, kLargestHeap), threads);
    pulse_at(static_cast<double>(size() - 1) / static_cast<double>(last), 1 << 14);
    if (should_pause()) return;
  }
}

void HeapValues::append(std::span<const std::uint32_t> values) {
  sequence_->solver.reset();
  for (const std::uint32_t value : values) sequence_->values.push(value);
}

std::vector<std::string> HeapValues::paths() const {
  std::vector<std::string> paths;
  for (const MoveCuts& move : cuts().moves) {
    std::vector<std::string> ways;
    for (const HeapCut& cut : move.cuts) {
      if (cut.sizes.is_endless() && std::ranges::count(ways, cut_words(cut)) == 0) ways.push_back(cut_words(cut));
    }
    if (ways.empty()) ways.emplace_back(move.cuts.empty() ? "no options" : "options of small heaps only");
    paths.push_back(move.obstacle.empty() ? joined(ways, "; ")
                                          : "each option, by the evaluator, as the move " + move.obstacle);
  }
  return paths;
}

// Whether a game has a sparse space mostly shows only as it is solved, so this is for a middling one.
HeapValues::Forecast HeapValues::forecast(Int last) const {
  const auto heaps = static_cast<double>(last);
  double width = 1;
  Forecast extra{0, 1e-8 * heaps};
  for (std::size_t index = 0; index < cuts().moves.size(); ++index) {
    const MoveCuts& move = cuts().moves[index];
    if (!move.obstacle.empty())
      extra.seconds += heaps * (game().rules->moves[index].binders.empty() ? 1e-7 : 4e-8 * heaps);
    for (const HeapCut& cut : move.cuts) {
      if (cut.sizes.first > last) continue;
      const Int end = std::min(last, cut.sizes.last);
      const auto count = static_cast<double>(end - cut.sizes.first + 1);
      const auto length =
          static_cast<double>(cut.high.at(std::min(end, kLargestHeap)) - cut.low.at(std::min(end, kLargestHeap)));
      if (cut.kind == HeapCut::Kind::kSplits) {
        const bool has_rows = SplitRows::suits(cut, std::min(end, kLargestHeap));
        extra.seconds += count * (has_rows ? 5e-7 : 2e-8 + 5e-11 * length);
        if (has_rows && count > kManyHeaps) {
          if (!sequence_->rare_share) sequence_->rare_share = lasting_rare_share(game(), cuts(), cut);
          extra.seconds += 3e-11 * *sequence_->rare_share * count * count;
        }
        if (has_rows) extra.memory = std::max(extra.memory, std::min(32 * heaps, 12e6));
      } else if (cut.parts > 1) {
        extra.seconds += 1e-9 * count * count * cut.parts;
        extra.memory = std::max(extra.memory, 16 * count * cut.parts);
      } else {
        extra.seconds += 2e-9 * count;
        width = std::max(width, length < 255 ? 1.0 : length < 65535 ? 2.0 : 4.0);
      }
    }
  }
  return {width * heaps + extra.memory, extra.seconds};
}

}  // namespace bouton
