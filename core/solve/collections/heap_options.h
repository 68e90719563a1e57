// What the moves of a heap game leave of each small heap, listed once by the scalar evaluator. The lists show whether
// collections can be solved in the order of their ranks, and with which surcharge. See collection_ranks.h.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/rules/evaluator.h"
#include "core/space/collection_ranks.h"

namespace bouton {

// The collections that have no larger heap, and no more tokens and heaps, with all that play can reach from them.
struct CollectionGoal {
  Int largest = 0;
  Int tokens = 0;
  Int heaps = 0;
};

struct RankedPlan {
  CollectionRegion region;  // it means nothing if there are too many entries to rank
  double entries = 0;
  double memory = 0;  // bytes
  double seconds = 0;
};

class HeapOptions {
 public:
  struct Option {
    Int tokens = 0;
    std::vector<Int> heaps;  // ascending, without the dead ones

    auto operator<=>(const Option&) const = default;
  };

  explicit HeapOptions(const Game& game) : game_(game), evaluator_(game) {}

  // With the surcharge that gives the smallest region, unless one is given. Nothing if some move leaves more tokens or
  // no smaller heaps, if the rules have an error, or if the heaps are too large to list: only a search can do those.
  std::optional<RankedPlan> plan(const CollectionGoal& goal, std::optional<Int> surcharge = std::nullopt);

  // Distinct, and by tokens. The heap must be in a region that was planned.
  [[nodiscard]] const std::vector<Option>& of(Int heap) const { return options_[heap]; }

 private:
  bool list_next();
  [[nodiscard]] Int listed() const { return std::ssize(options_) - 1; }
  [[nodiscard]] CollectionRegion region_for(const CollectionGoal& goal, Int largest, Int surcharge) const;
  [[nodiscard]] RankedPlan plan_for(CollectionRegion region) const;

  Game game_;
  Evaluator evaluator_;
  std::vector<std::vector<Option>> options_{1};
  std::vector<Int> surcharges_{CollectionRanks::kMostCounts};  // the largest that suits all heaps up to each
  std::size_t heaps_left_ = 0;                                 // by all those options
  bool is_stuck_ = false;
};

}  // namespace bouton
