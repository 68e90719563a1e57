// Either convention, with no theorem: from a table of ranked collections, or else from the reference solver.
#include <algorithm>
#include <cmath>

#include "core/base/pulse.h"
#include "core/rules/arithmetic.h"
#include "core/rules/collections.h"
#include "core/solve/collections/collection_table.h"
#include "core/solve/reference.h"
#include "core/space/collections.h"
#include "verify/heaps/heap_source.h"

namespace bouton {
namespace {

constexpr std::uint64_t kMovesOfProbe = 40'000;
constexpr std::uint64_t kMemoryOfProbe = 1 << 26;
constexpr double kSecondsForMove = 4e-7;  // of the reference solver
constexpr double kQuickTable = 0.2;       // seconds

CollectionGoal goal_of(const Bounds& bounds) {
  return {largest_heap(bounds), most_tokens(bounds), bounds.total ? most_tokens(bounds) : 1};
}

CollectionGoal goal_of(const Position& position) {
  CollectionGoal goal{position.piles.empty() ? 0 : position.piles.back(), 0, std::ssize(position.piles)};
  for (const Int heap : position.piles) goal.tokens = checked_add(goal.tokens, heap).value_or(kMaxInt);
  return goal;
}

// The largest single heap, up to `last`, that the reference solver gets to in so many moves.
Int reach_of_search(const Job& job, std::uint64_t moves, Int last) {
  ReferenceSolver search(job.game, job.play, kMemoryOfProbe, moves);
  Int heap = 0;
  try {
    for (; heap < std::min(last, static_cast<Int>(moves)); ++heap) search.grundy(single_heap(heap + 1));
  } catch (const ReferenceSolver::OutOfMoves&) {
    // That is how far.
  } catch (const RuleError&) {
    // The run reports it, if it gets there.
  } catch (const ResourceError&) {
    // Likewise.
  }
  return heap;
}

class CollectionSearch final : public HeapSource {
 public:
  explicit CollectionSearch(const Job& job) : job_(job), options_(job.game), search_(job.game, job.play, job.memory) {
    if (job.bounds.max.empty() && !job.bounds.total) return;
    plan_ = ranked_plan(goal_of(job.bounds));
    is_searching_ = !plan_;
  }

  Explanation explain() override {
    const std::size_t moves = job_.game.rules->moves.size();
    const double entries = count_collections(job_.bounds);
    if (plan_) {
      const JobEstimate estimate{entries, plan_->memory, plan_->seconds};
      return {"collections", {moves, "listed for each heap, and ranked"}, {}, {}, estimate, plan_->entries};
    }
    constexpr double kBytesForEntry = 48;
    const JobEstimate estimate{entries, entries * kBytesForEntry, search_seconds(entries)};
    return {"reference", {moves, "reference solver"}, {}, {}, estimate, 0};
  }

  [[nodiscard]] std::string slow_cause() const override { return plan_ ? "" : reason_; }

  Int value(const Position& position) override {
    for (CollectionTable* const table : {planned(), further_.get()}) {
      const std::optional<std::uint64_t> rank = table != nullptr ? table->ranks().rank(position.piles) : std::nullopt;
      if (!rank) continue;
      if (*rank >= table->size()) solve(*table, table->ranks().first_of_weight(table->ranks().weight_at(*rank) + 1));
      return (*table)[*rank];
    }
    return is_searching_ ? search_.grundy(position) : value_outside(position);
  }

  void solve_to(Int tokens) override {
    if (!plan_) return;
    const CollectionRegion& region = plan_->region;
    const Int weight = tokens == most_tokens(job_.bounds) ? region.weight : tokens + region.surcharge;
    solve(*planned(), planned()->ranks().first_of_weight(std::min(weight, region.weight) + 1));
  }

  [[nodiscard]] double share_done() const override {
    return plan_ ? std::min(static_cast<double>(solved_cells()) / plan_->entries, 1.0) : 0;
  }

  [[nodiscard]] std::uint64_t solved_cells() const override { return planned_ ? planned_->size() : 0; }
  void read(std::uint64_t first, std::span<std::uint32_t> values) override {
    for (std::uint32_t& value : values) value = (*planned_)[first++];
  }
  void append(std::span<const std::uint32_t> values) override {
    for (const std::uint32_t value : values) planned()->append(value);
  }
  [[nodiscard]] std::optional<HeapCells> planned_cells() const override {
    if (!plan_) return std::nullopt;
    return HeapCells{static_cast<std::uint64_t>(plan_->entries), plan_->region};
  }
  void list(const std::function<void(const Position&, Int)>& visit) const override { search_.for_each_solved(visit); }

 private:
  CollectionTable* planned() {
    if (plan_ && !planned_) planned_ = std::make_unique<CollectionTable>(options_, job_.play, plan_->region);
    return planned_.get();
  }

  // A table fills its whole region, and a search only what play reaches. Where that is little, a short search gets to
  // heaps whose table would be large.
  std::optional<RankedPlan> ranked_plan(const CollectionGoal& goal) {
    if (job_.engine == Engine::kReference) return std::nullopt;
    std::optional<RankedPlan> plan = options_.plan(goal);
    reason_ = "a move can leave more tokens or a heap that is no smaller, or the heaps are too large to rank";
    if (!plan || plan->seconds < kQuickTable || goal.heaps == goal.tokens || is_dense_) return plan;
    const Int reach = reach_of_search(job_, kMovesOfProbe, goal.largest);
    const std::optional<RankedPlan> part = options_.plan({reach, reach, 1});
    is_dense_ = part && part->seconds < kQuickTable;
    if (is_dense_) return plan;
    reason_ = "play reaches few of the collections that a table would hold";
    return std::nullopt;
  }

  // By the region where a table would have one, or else as a power of the bound.
  double search_seconds(double entries) {
    constexpr double kTimesTable = 20;
    constexpr double kMovesForEntry = 20;
    constexpr std::uint64_t kShorter = 8;
    const Int last = largest_heap(job_.bounds);
    const auto near = static_cast<double>(std::max<Int>(reach_of_search(job_, kMovesOfProbe / kShorter, last), 1));
    if (near >= static_cast<double>(last) && !job_.bounds.total) return kSecondsForMove * kMovesOfProbe / kShorter;
    const auto reach = static_cast<double>(std::max<Int>(reach_of_search(job_, kMovesOfProbe, last), 2));
    const double power = std::log(kShorter) / std::log(std::max(reach / near, 1.05));
    const double moves = kMovesOfProbe * std::pow(static_cast<double>(last) / reach, power);
    const double seconds = kSecondsForMove * std::min(moves + kMovesForEntry * entries, 1e300);
    const std::optional<RankedPlan> table = power > 3 ? options_.plan(goal_of(job_.bounds)) : std::nullopt;
    return table ? std::max(seconds, kTimesTable * table->seconds) : seconds;
  }

  void solve(CollectionTable& table, std::uint64_t end) {
    constexpr std::uint64_t kEntriesBetweenPauses = 1 << 15;
    while (table.size() < end) {
      table.solve_to(std::min(end, table.size() + kEntriesBetweenPauses));
      if (&table == planned_.get()) on_pause();
    }
  }

  [[nodiscard]] double memory_beside(const CollectionTable* table) const {
    return static_cast<double>(job_.memory) - (table != nullptr ? static_cast<double>(table->ranks().size()) : 0);
  }

  // The old values are held twice while they move.
  bool grow(CollectionTable* table, CollectionGoal goal, double memory) {
    if (table == nullptr) return false;
    const CollectionRegion& own = table->ranks().region();
    goal.largest = std::max(goal.largest, own.largest);
    std::optional<RankedPlan> plan = options_.plan(goal, own.surcharge);
    if (plan && plan->region.weight < own.weight) plan = options_.plan({goal.largest, own.weight, 0}, own.surcharge);
    if (!plan || plan->memory + static_cast<double>(table->size()) > memory || !table->can_grow_to(plan->region))
      return false;
    table->grow_to(plan->region);
    return true;
  }

  Int value_outside(const Position& position) {
    try {
      if (quick_search_) return quick_search_->grundy(position);
    } catch (const ReferenceSolver::OutOfMoves&) {
      quick_search_.reset();
    }
    CollectionGoal goal = goal_of(position);
    std::optional<RankedPlan> plan = ranked_plan(goal);
    is_searching_ = !plan;
    if (is_searching_ || grow(planned_.get(), goal, memory_beside(further_.get())) ||
        grow(further_.get(), goal, memory_beside(planned_.get())))
      return value(position);

    // What was asked before is likely to be asked again.
    const double memory = memory_beside(planned_.get());
    if (plan->memory > memory) refuse_far_position(job_, position, plan->memory);
    asked_ = {std::max(asked_.largest, goal.largest), std::max(asked_.tokens, goal.tokens),
              std::max(asked_.heaps, goal.heaps)};
    if (std::optional<RankedPlan> all = options_.plan(asked_); all && all->memory <= memory) plan = std::move(all);
    further_.reset();
    further_ = std::make_unique<CollectionTable>(options_, job_.play, plan->region);
    return value(position);
  }

  const Job& job_;
  HeapOptions options_;
  std::optional<RankedPlan> plan_;  // for the bounds
  std::string reason_;              // if there is none
  bool is_dense_ = false;           // play is known to reach much of a region
  std::unique_ptr<CollectionTable> planned_;

  // For positions outside that table.
  std::optional<ReferenceSolver> quick_search_{std::in_place, job_.game, job_.play, job_.memory, kMovesOfProbe};
  std::unique_ptr<CollectionTable> further_;
  CollectionGoal asked_;
  bool is_searching_ = job_.engine == Engine::kReference;
  ReferenceSolver search_;
};

}  // namespace

std::unique_ptr<HeapSource> make_collection_search(const Job& job) { return std::make_unique<CollectionSearch>(job); }

}  // namespace bouton
