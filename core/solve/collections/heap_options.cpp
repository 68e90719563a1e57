#include "core/solve/collections/heap_options.h"

#include <algorithm>
#include <numeric>

#include "core/rules/collections.h"

namespace bouton {
namespace {

constexpr std::size_t kMostHeapsLeft = 1 << 19;
constexpr std::uint64_t kMostListingSteps = 1 << 24;
constexpr Int kHeapsBetweenCounts = 16;
constexpr Int kMostWeightCounted = 4096;  // to find that a region is hopeless
constexpr Int kVast = Int{1} << 30;

}  // namespace

bool HeapOptions::list_next() {
  if (is_stuck_) return false;
  const Int heap = listed() + 1;
  std::vector<Option> found;
  Int surcharge = surcharges_.back();
  const auto is_unfit = [&](const Position& left) {
    if ((heaps_left_ += 1 + left.piles.size()) > kMostHeapsLeft || (!left.piles.empty() && left.piles.back() >= heap))
      return true;
    Option& option = found.emplace_back(Option{0, left.piles});
    std::erase_if(option.heaps, [&](Int part) { return options_[part].empty(); });
    option.tokens = std::accumulate(option.heaps.begin(), option.heaps.end(), Int{0});
    if (option.heaps.size() > 1)
      surcharge = std::min(surcharge, (heap - option.tokens) / (std::ssize(option.heaps) - 1));
    return option.tokens > heap;
  };
  evaluator_.limit_steps(kMostListingSteps);
  try {
    for (std::size_t move = 0; move < game_.rules->moves.size() && !is_stuck_; ++move)
      is_stuck_ = evaluator_.any_option(single_heap(heap), move, is_unfit);
  } catch (const RuleError&) {
    is_stuck_ = true;  // The search reports it, if play gets there.
  } catch (const OutOfSteps&) {
    is_stuck_ = true;
  }
  if (is_stuck_) return false;
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  options_.push_back(std::move(found));
  surcharges_.push_back(surcharge);
  return true;
}

CollectionRegion HeapOptions::region_for(const CollectionGoal& goal, Int largest, Int surcharge) const {
  CollectionRegion region{
      surcharge, largest, std::min(goal.tokens, kVast) + surcharge * std::min(goal.heaps, kVast), {}};
  for (Int heap = 1; heap <= largest; ++heap) {
    if (options_[heap].empty()) region.dead.push_back(heap);
  }
  return region;
}

RankedPlan HeapOptions::plan_for(CollectionRegion region) const {
  constexpr double kSecondsForOption = 1.2e-8;
  constexpr double kOptionsForEntry = 6;  // what an entry costs beside its options
  constexpr double kBytesForOption = sizeof(Option) + 32;
  double all = 0;
  for (Int heap = 1; heap <= region.largest; ++heap) all += static_cast<double>(options_[heap].size());
  const double heaps = static_cast<double>(region.weight) / static_cast<double>(region.largest + region.surcharge + 1);
  const double options = std::min(all, heaps * static_cast<double>(options_[region.largest].size()));
  const double entries = std::min(count_region(region), 1e300);
  const auto counts = static_cast<double>((region.largest + 2) * (region.weight + 1) * sizeof(std::uint64_t));
  return {std::move(region), entries, entries + counts + all * kBytesForOption,
          entries * (options + kOptionsForEntry) * kSecondsForOption};
}

std::optional<RankedPlan> HeapOptions::plan(const CollectionGoal& goal, std::optional<Int> surcharge) {
  const auto least_plan = [&](Int largest, Int most_weight) {
    std::optional<RankedPlan> least;
    const Int most = std::min(surcharges_[largest], goal.largest);
    for (const Int tried : surcharge ? std::vector{*surcharge} : std::vector{most, Int{0}}) {
      CollectionRegion region = region_for(goal, largest, tried);
      region.weight = std::min(region.weight, most_weight);
      if (tried > surcharges_[largest] || (largest + 1) * (region.weight + 1) > CollectionRanks::kMostCounts) continue;
      RankedPlan plan = plan_for(std::move(region));
      if (!least || plan.entries < least->entries) least = std::move(plan);
    }
    return least;
  };
  // A part of the region may show that all of it is hopeless, long before its heaps are listed.
  for (Int largest = 0;;) {
    largest = std::min(goal.largest, std::max(kHeapsBetweenCounts, 2 * largest));
    while (listed() < largest) {
      if (!list_next()) return std::nullopt;
    }
    std::optional<RankedPlan> plan = largest == goal.largest ? least_plan(largest, INT32_MAX) : std::nullopt;
    if (plan) return plan;
    plan = least_plan(largest, kMostWeightCounted);
    if (plan && plan->entries > CollectionRanks::kMostRanks) return plan;
    if (!plan || largest == goal.largest) return std::nullopt;
  }
}

}  // namespace bouton
