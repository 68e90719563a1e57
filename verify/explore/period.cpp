#include "verify/explore/period.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/cancel.h"
#include "core/base/clock.h"
#include "core/base/pulse.h"
#include "core/base/wording.h"
#include "core/rules/evaluator.h"
#include "core/solve/heaps/heap_values.h"
#include "core/solve/heaps/repeats.h"
#include "verify/explore/solved_table.h"

namespace bouton {
namespace {

constexpr Int kFirstPeriodBound = 16;
constexpr Int kDefaultPeriodBound = 100'000'000;

// One search, whichever solver gives it the values.
class PeriodHunt {
 public:
  PeriodHunt(const PeriodSearch& search, PeriodTheorem theorem, const Callbacks& callbacks)
      : search_(search), theorem_(std::move(theorem)), callbacks_(callbacks) {}

  [[nodiscard]] Int bound() const { return search_.max.value_or(kDefaultPeriodBound); }
  [[nodiscard]] bool has_theorem() const { return theorem_.obstacle.empty(); }
  [[nodiscard]] double elapsed() const { return seconds_now() - start_; }
  [[nodiscard]] bool has_time_for(double seconds) const { return search_.max || elapsed() + seconds < search_.seconds; }

  void report(Int solved) const {
    const double of_bound = static_cast<double>(solved) / static_cast<double>(bound() + 1);
    const double fraction = search_.max ? of_bound : std::max(of_bound, elapsed() / search_.seconds);
    if (callbacks_.on_progress) callbacks_.on_progress(std::min(fraction, 1.0), static_cast<double>(solved));
  }

  void stop_for(const ResourceError& error) { stopped_by_ = error.what(); }

  bool try_to_prove(const ValueArray& values, Int last) {
    proved_ = find_proved_repeat(values, last, search_.outcomes, theorem_);
    return proved_.has_value();
  }

  [[nodiscard]] PeriodResult conclude(const ValueArray& values, Int last) const {
    PeriodResult result;
    result.computed_to = last;
    result.stopped_by = stopped_by_;
    result.uses_nim_sums = proved_ && theorem_.splits_heaps;
    if (const auto repeat = proved_ ? proved_ : find_observed_repeat(values, last, search_.outcomes)) {
      result.status = proved_ ? PeriodResult::Status::kProved : PeriodResult::Status::kObserved;
      result.period = repeat->period;
      result.preperiod = repeat->preperiod;
      result.saltus = repeat->saltus;
      if (proved_) result.theorem = theorem_.name();
      if (!proved_) say_why_unproved(result);
    }
    if (!search_.outcomes) {
      const Int n = values.visit([&](const auto* value) { return std::max_element(value, value + last + 1) - value; });
      result.largest = {n, values[n]};
    }
    result.seconds = elapsed();
    return result;
  }

 private:
  void say_why_unproved(PeriodResult& result) const {
    if (!has_theorem()) {
      result.reason = theorem_.obstacle;
    } else if (result.saltus != 0) {
      result.reason = "no theorem here covers a saltus";
    } else if (search_.outcomes && theorem_.splits_heaps) {
      result.reason = "with splits that needs a proved period of the values";
    } else {
      result.needed = theorem_.last_needed(result.preperiod, result.period);
      result.reason = "a proof needs the sizes up to " + with_commas(result.needed);
    }
  }

  const PeriodSearch& search_;
  PeriodTheorem theorem_;
  const Callbacks& callbacks_;
  double start_ = seconds_now();
  std::optional<Repeat> proved_;
  std::string stopped_by_;
};

ValueArray solve_sequence(const TableSpec& spec, const Resources& resources, const Callbacks& callbacks) {
  constexpr HeapValue kUnseen = ~HeapValue{0};
  constexpr std::uint64_t kBytesOfSize = 3 * sizeof(HeapValue);  // here, in the result and in the result before
  const Int last = spec.bounds.max.front();
  if (static_cast<std::uint64_t>(last) >= resources.memory / 2 / kBytesOfSize)
    throw ResourceError(fmt::format("the sizes up to {} need more --memory", with_commas(last)));
  std::vector<HeapValue> found(last + 1, kUnseen);
  Resources left = resources;
  left.memory -= kBytesOfSize * found.size();
  SolvedTable(spec, left, {}, callbacks).for_each(std::nullopt, [&](const Entry& entry) {
    const std::vector<Int>& piles = entry.position.piles;
    found[piles.empty() ? 0 : piles.front()] = static_cast<HeapValue>(entry.grundy.value_or(entry.is_p ? 0 : 1));
  });
  if (const auto gap = std::ranges::find(found, kUnseen); gap != found.end()) {
    throw InputError(fmt::format("a period needs every size to be a position, and a pile of {} fails a 'require'",
                                 gap - found.begin()));
  }
  ValueArray values(resources.memory, found.front());
  for (const HeapValue value : std::span(found).subspan(1)) values.push(value);
  return values;
}

// The solvers of tables cannot go on from where they stopped, so each bound is solved afresh.
PeriodResult find_period_by_tables(const Game& game, const GameCuts& cuts, const PeriodSearch& search,
                                   const Resources& resources, const Callbacks& callbacks) {
  PeriodTheorem theorem = find_period_theorem(cuts);
  if (theorem.obstacle.empty() && theorem.splits_heaps && search.play == Play::kMisere)
    theorem.obstacle = "in misere play the value of a split does not follow from those of its heaps";
  PeriodHunt hunt(search, theorem, callbacks);
  const bool is_one_pass = search.max && !hunt.has_theorem();
  const Callbacks of_table{is_one_pass ? callbacks.on_progress : nullptr, nullptr, callbacks.should_stop, nullptr};
  const auto solve_to = [&](Int last) {
    return solve_sequence({game, {{last}, {}}, search.play, !search.outcomes || theorem.splits_heaps}, resources,
                          of_table);
  };
  ValueArray values = solve_to(is_one_pass ? hunt.bound() : std::min(kFirstPeriodBound, hunt.bound()));
  double took = hunt.elapsed();
  for (double growth = 2; !hunt.try_to_prove(values, values.size() - 1) && values.size() <= hunt.bound();) {
    if (!hunt.has_time_for(took * growth)) break;
    const double before = hunt.elapsed();
    try {
      // The collections of a heap game multiply with every few tokens.
      values = solve_to(std::min(hunt.bound(), values.size() + values.size() / (is_heap_game(game) ? 8 : 1)));
    } catch (const ResourceError& error) {
      if (search.max) throw;
      hunt.stop_for(error);
      break;
    }
    growth = std::clamp((hunt.elapsed() - before) / took, 2.0, 8.0);
    took = hunt.elapsed() - before;
    hunt.report(values.size());
  }
  return hunt.conclude(values, values.size() - 1);
}

// The sizes below 1 have no cuts.
bool is_like_one_heap(const Game& game, const GameCuts& cuts) {
  const auto has_cuts = [](const MoveCuts& move) { return move.obstacle.empty(); };
  return std::ranges::all_of(cuts.moves, has_cuts) && Evaluator(game).options({{0}, {}}).empty();
}

}  // namespace

std::string status_word(PeriodResult::Status status) {
  return status == PeriodResult::Status::kProved     ? "proved"
         : status == PeriodResult::Status::kObserved ? "observed"
                                                     : "none";
}

void require_sequence(const Game& game) {
  if (!game.rules->states.empty()) throw InputError("a period needs a game with no state, and this one has one");
  if (game.piles == 1) return;
  throw InputError(fmt::format("a period needs a heap game or a game of one pile, and this has {}{}",
                               counted(game.piles, "pile"), game.rules->min_piles == 1 ? ": give --piles 1" : ""));
}

bool may_prove_period(const HeapValues& values) { return find_period_theorem(values.cuts()).obstacle.empty(); }

PeriodResult find_period(HeapValues& values, const PeriodSearch& search, int threads, const Callbacks& callbacks) {
  assert(search.play == Play::kNormal);
  const auto stop = cancellable(callbacks.should_stop);
  PeriodHunt hunt(search, find_period_theorem(values.cuts()), callbacks);
  const auto should_pause = [&] {
    hunt.report(values.size());
    return !hunt.has_time_for(0);
  };
  Int last = 0;
  for (bool is_over = false; !is_over && last < hunt.bound();) {
    const Int goal = hunt.has_theorem() ? std::min(hunt.bound(), last + last / 8 + kFirstPeriodBound) : hunt.bound();
    try {
      values.extend(goal, threads, should_pause);
    } catch (const ResourceError& error) {
      if (search.max || values.size() <= kFirstPeriodBound) throw;
      hunt.stop_for(error);
    }
    last = std::min(goal, values.size() - 1);
    is_over = hunt.try_to_prove(values.array(), last) || last < goal || !hunt.has_time_for(0);
  }
  PeriodResult result = hunt.conclude(values.array(), last);
  result.uses_nim_sums = is_heap_game(values.game());
  return result;
}

PeriodResult find_period(const Game& game, const PeriodSearch& search, const Resources& resources,
                         const Callbacks& callbacks) {
  require_sequence(game);
  const auto stop = cancellable(callbacks.should_stop);
  HeapValues values(game, resources.memory);
  const bool by_cuts = search.play == Play::kNormal && resources.engine == Engine::kFast &&
                       (is_heap_game(game) || is_like_one_heap(game, values.cuts()));
  if (!by_cuts) return find_period_by_tables(game, values.cuts(), search, resources, callbacks);
  // A proof may come long before the bound, but without one all of it is needed.
  if (search.max && !may_prove_period(values) && static_cast<std::uint64_t>(*search.max) > resources.memory) {
    throw ResourceError(fmt::format(
        "the sizes up to {} need over {}, and the limit is {}: lower --max or raise --memory", with_commas(*search.max),
        size_words(static_cast<double>(*search.max)), size_words(static_cast<double>(resources.memory))));
  }
  return find_period(values, search, resources.threads, callbacks);
}

}  // namespace bouton
