#include "verify/explore/heap_analysis.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "core/base/pulse.h"
#include "core/base/wording.h"
#include "core/rules/collections.h"
#include "core/rules/expression_parser.h"
#include "core/solve/heaps/heap_values.h"
#include "verify/check/tally.h"
#include "verify/check/watch.h"
#include "verify/explore/period.h"
#include "verify/heaps/heap_source.h"
#include "verify/run/heap_run.h"

namespace bouton {
namespace {

constexpr std::size_t kFewOptions = 1000;
constexpr std::size_t kFewHeapsInOptions = 100'000;
constexpr std::size_t kMostHeapsInWins = 1'000'000;
constexpr std::size_t kMostWinsInHeap = 100;  // where the options are many
constexpr std::uint64_t kStepsForAllHeaps = 2'000'000;
constexpr std::uint64_t kLeastStepsForHeap = 1000;
constexpr std::uint64_t kMostStepsForWin = std::uint64_t{1} << 28U;
constexpr std::size_t kMostBindersWithEnds = 6;

Int largest_of(const std::vector<Position>& positions) {
  Int largest = 0;
  for (const Position& position : positions)
    largest = std::max(largest, position.piles.empty() ? 0 : position.piles.back());
  return largest;
}

Job around(Job job, const std::vector<Position>& positions) {
  require_suitable_heaps(job);
  if (job.read_table.empty() && solves_by_nim_sums(job)) job.bounds.max = {largest_of(positions)};
  return job;
}

class CollectionValues {
 public:
  CollectionValues(const Job& job, const std::vector<Position>& positions)
      : job_(around(job, positions)), sources_(job_), watch_(job_) {
    if (has_nim_sums()) notes_.emplace_back(kNimSumsNote);
    if (HeapValues* const values = source().single_heaps()) reach(*values, job_.bounds.max.front());
  }

  [[nodiscard]] bool has_nim_sums() const { return source().has_nim_sums(); }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  Int operator()(const Position& position) const {
    if (!period_) return source().value(position);
    Int sum = 0;
    for (const Int heap : position.piles) sum ^= (*source().single_heaps())[period_->equivalent(heap)];
    return sum;
  }

 private:
  [[nodiscard]] HeapSource& source() const { return sources_.own(); }

  // Until the heap is solved or a period is proved, whichever comes first.
  void reach(HeapValues& values, Int heap) {
    constexpr Int kSmallHeap = 10'000;
    const JobEstimate estimate = source().explain().estimate;
    const double seconds = estimate.seconds / job_.threads;
    const bool fits = estimate.memory <= static_cast<double>(job_.memory);
    const bool is_slow = seconds > PeriodSearch().seconds;
    const bool may_repeat = (heap > kSmallHeap || !fits) && may_prove_period(values);
    if (may_repeat && (is_slow || !fits) && proves_period(values, std::nullopt)) return;
    if (!fits) {
      refuse_far_position(job_, single_heap(heap), estimate.memory,
                          may_repeat ? "The heaps up to " + with_commas(values.size() - 1) + " prove no period."
                                     : "No theorem on periods fits these moves.");
    }
    if (is_slow && job_.on_slow_start)
      job_.on_slow_start(seconds, {"with no proved period, every smaller heap must be solved"});
    if (may_repeat && values.size() <= heap && proves_period(values, heap)) return;
    source().on_pause = [this] {
      watch_.add_entries(source().solved_cells() - std::exchange(told_, source().solved_cells()));
      watch_.progress(source().share_done());
    };
    source().value(single_heap(heap));
  }

  bool proves_period(HeapValues& values, std::optional<Int> last) {
    PeriodResult found = find_period(values, {.max = last}, job_.threads, job_);
    if (found.status != PeriodResult::Status::kProved) return false;
    notes_.push_back(fmt::format("Large heaps are valued by the period {} from {} on, which is proved by {}.",
                                 with_commas(found.period), with_commas(found.preperiod), found.theorem));
    period_ = std::move(found);
    return true;
  }

  Job job_;
  HeapSources sources_;
  Watch watch_;
  std::uint64_t told_ = 0;
  std::optional<PeriodResult> period_;
  std::vector<std::string> notes_;
};

Expr operation(Expr left, Operator op, Expr right) {
  Expr expr = make_pair(ExprKind::kArithmetic, std::move(left), std::move(right));
  expr.operators = {op};
  return expr;
}

// The game with each range of its moves cut down to one end. Every move that is left is a move of the game.
// The bits of `last_ends` say which ranges of a move keep their last items.
Game with_short_ranges(Game game, Int length, unsigned last_ends) {
  RuleFile rules = *game.rules;
  for (Move& move : rules.moves) {
    unsigned ends = last_ends;
    for (Binder& binder : move.binders) {
      if (binder.list.kind != ExprKind::kRange) continue;
      const bool keeps_last = std::exchange(ends, ends / 2) % 2 == 1;
      Expr& low = binder.list.operands[0];
      Expr& high = binder.list.operands[1];
      Expr span = make_pair(ExprKind::kBuiltin, operation(high, Operator::kSubtract, low),
                            make_leaf(ExprKind::kLiteral, low.where, length));
      span.builtin = Builtin::kMin;
      (keeps_last ? low : high) = keeps_last ? operation(high, Operator::kSubtract, std::move(span))
                                             : operation(low, Operator::kAdd, std::move(span));
    }
  }
  game.rules = std::make_shared<const RuleFile>(std::move(rules));
  return game;
}

class OptionLister {
 public:
  OptionLister(const Job& job, const CollectionValues& values, const Position& position)
      : job_(job), values_(values), position_(position), value_(values(position)), sizes_(position.piles) {
    sizes_.erase(std::unique(sizes_.begin(), sizes_.end()), sizes_.end());
  }

  Analysis analyse() {
    const Phase phase("listing options");
    const std::uint64_t steps = std::max(kStepsForAllHeaps / (sizes_.size() + 1), kLeastStepsForHeap);
    Evaluator evaluator(job_.game);
    bool is_whole = true;
    for (const Int heap : sizes_) {
      if (!list_options(evaluator, heap, values_.has_nim_sums() ? steps : UINT64_MAX / 2)) is_whole = are_few_ = false;
    }
    if (!is_whole && value_ != 0 && wins_.empty()) find_one_win();
    Analysis analysis{entry_of(job_, position_, value_), {}, are_few_, is_whole || value_ == 0, values_.notes()};
    if (!is_whole && value_ != 0 && wins_.empty())
      analysis.notes.emplace_back("There is a winning move, but the search for one gave up.");
    for (const auto& [option, value] : are_few_ ? options_ : wins_)
      analysis.options.push_back({entry_of(job_, option, value), option});
    return analysis;
  }

 private:
  using Options = std::map<Position, Int, decltype(&is_smaller)>;

  [[nodiscard]] Position option_of(Int heap, const Position& left) const {
    Position option = position_;
    option.piles.erase(std::lower_bound(option.piles.begin(), option.piles.end(), heap));
    const auto middle = option.piles.insert(option.piles.end(), left.piles.begin(), left.piles.end());
    std::inplace_merge(option.piles.begin(), middle, option.piles.end());
    return option;
  }

  // Returns whether it got through all of them.
  bool list_options(Evaluator& evaluator, Int heap, std::uint64_t steps) {
    const std::size_t heaps = position_.piles.size();
    const Int rest = values_.has_nim_sums() ? value_ ^ values_(single_heap(heap)) : 0;
    const std::size_t most_wins = wins_.size() + kMostWinsInHeap;
    const auto is_enough = [&](const Position& left) {
      pulse();
      if (!are_few_ && value_ == 0) return true;
      const Int value = values_.has_nim_sums() ? rest ^ values_(left) : values_(option_of(heap, left));
      if (are_few_) options_.emplace(option_of(heap, left), value);
      are_few_ = are_few_ && options_.size() <= kFewOptions && options_.size() * heaps <= kFewHeapsInOptions;
      if (value != 0) return false;
      if (!are_few_ && (wins_.size() >= most_wins || wins_.size() * heaps > kMostHeapsInWins)) return true;
      wins_.emplace(option_of(heap, left), 0);
      return false;
    };
    evaluator.limit_steps(evaluator.steps() + steps);
    try {
      for (std::size_t move = 0; move < job_.game.rules->moves.size(); ++move) {
        if (evaluator.any_option(single_heap(heap), move, is_enough)) return false;
      }
    } catch (const OutOfSteps&) {
      return false;
    }
    return true;
  }

  // A heap has an option of every lower value. If the values are periodic, one lies near an end of each range.
  void find_one_win() {
    const auto must_have_win = [&](Int heap) {
      const Int own = values_(single_heap(heap));
      return (own ^ value_) < own;
    };
    const Int heap = *std::ranges::find_if(sizes_, must_have_win);
    std::size_t binders = 1;
    for (const Move& move : job_.game.rules->moves) binders = std::max(binders, move.binders.size());
    binders = std::min(binders, kMostBindersWithEnds);
    Int length = 16;
    for (std::uint64_t steps = 4 * kLeastStepsForHeap; steps << binders <= kMostStepsForWin; steps *= 4, length *= 4) {
      for (unsigned ends = 0; ends < 1U << binders; ++ends) {
        // Ranges inside each other must be short, to get past their first items.
        for (const Int own : {length, Int{1} << (std::bit_width(steps) / binders - 1)}) {
          Evaluator evaluator(with_short_ranges(job_.game, own, ends));
          list_options(evaluator, heap, steps);
          if (!wins_.empty()) return;
        }
      }
    }
  }

  const Job& job_;
  const CollectionValues& values_;
  const Position& position_;
  Int value_;
  std::vector<Int> sizes_;
  Options options_{&is_smaller};  // while they are few
  Options wins_{&is_smaller};
  bool are_few_ = true;
};

}  // namespace

std::vector<Entry> solve_collections(const Job& job, const std::vector<Position>& positions) {
  const Phase phase("searching");
  const CollectionValues values(job, positions);
  std::vector<Entry> entries;
  entries.reserve(positions.size());
  for (const Position& position : positions) entries.push_back(entry_of(job, position, values(position)));
  return entries;
}

std::vector<Analysis> analyse_collections(const Job& job, const std::vector<Position>& positions) {
  const Phase phase("searching");
  const CollectionValues values(job, positions);
  std::vector<Analysis> analyses;
  analyses.reserve(positions.size());
  for (const Position& position : positions) analyses.push_back(OptionLister(job, values, position).analyse());
  return analyses;
}

}  // namespace bouton
