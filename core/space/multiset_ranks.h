// Numbers ascending lists of piles in colex order: by the largest pile, then the next, and so on. For two piles that is
// (0, 0), (0, 1), (1, 1), (0, 2), (1, 2), (2, 2), ... Lowering a pile always gives an earlier list.
//
// A list's rank is how many come before it: those with a smaller largest pile, then those that tie there and have a
// smaller next pile, and so on. Each of these counts is in a table. With a total, only the lists within it count.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/rules/value.h"

namespace bouton {

inline constexpr std::uint64_t kMaxCells = std::uint64_t{1} << 60;

class MultisetRanks {
 public:
  // For lists of up to `piles` piles. The table has piles * max * total entries.
  MultisetRanks(std::size_t piles, Int max, std::optional<Int> total);

  [[nodiscard]] std::uint64_t count(std::size_t length) const { return count_up_to(length, max_); }
  [[nodiscard]] std::uint64_t count_up_to(std::size_t length, Int top) const {
    return length == 0 ? 1 : below(length - 1, top + 1, total_);
  }

  // The rank of a list that has `zeros` empty piles and then these, without the one at `skip` if that is given.
  [[nodiscard]] std::uint64_t rank(std::span<const Int> piles, std::size_t zeros = 0,
                                   std::size_t skip = SIZE_MAX) const {
    assert(std::ranges::is_sorted(piles));
    std::uint64_t sum = 0;
    Int left = total_;
    std::size_t place = zeros + piles.size() - (skip < piles.size() ? 1 : 0);
    for (std::size_t i = piles.size(); i-- > 0 && piles[i] > 0;) {
      if (i == skip) continue;
      sum += below(--place, piles[i], left);
      if (has_total_) left -= piles[i];
    }
    return sum;
  }

  // The above for each `skip`.
  void rank_without_each(std::span<const Int> piles, std::size_t zeros, std::span<std::uint64_t> ranks) const {
    assert(ranks.size() >= piles.size());
    for (std::size_t i = 0; i < piles.size(); ++i) {
      if (i > 0 && piles[i] == piles[i - 1]) {
        ranks[i] = ranks[i - 1];
      } else if (i == 0 || has_total_) {
        ranks[i] = rank(piles, zeros, i);
      } else {
        // The lists differ in one place.
        ranks[i] = ranks[i - 1] + below(zeros + i - 1, piles[i - 1], 0) - below(zeros + i - 1, piles[i], 0);
      }
    }
  }

  [[nodiscard]] std::vector<Int> unrank(std::size_t length, std::uint64_t rank) const;

  // How many lists of place + 1 piles have every pile below `top`, and at most `left` tokens.
  [[nodiscard]] std::uint64_t below(std::size_t place, Int top, Int left) const {
    assert(top >= 0 && top <= max_ + 1 && left >= 0);
    return place == 0 && !has_total_ ? top : below_[index(place, top, left)];
  }

 private:
  [[nodiscard]] std::size_t index(std::size_t place, Int top, Int left) const {
    return (place * (total_ + 1) + left) * (max_ + 2) + top;
  }

  Int max_;
  bool has_total_;
  Int total_;  // 0 if there is none
  std::vector<std::uint64_t> below_;
};

}  // namespace bouton
