#include "core/solve/sorted/rank_terms.h"

#include <algorithm>

#include "core/plan/closure.h"

namespace bouton {
namespace {

constexpr std::size_t kMaxMerged = 4;  // with more, a sort is quicker
constexpr double kMaxListedRanks = 1 << 19;

class RankTerms {
 public:
  RankTerms(Grid& grid, const BlockWalk& walk)
      : terms_(grid.terms()), source_(grid.position(0).piles), total_(total_of(grid.layout())), width_(walk.max() + 1) {
    for (std::size_t place = 0; place < source_.size(); ++place) {
      std::vector<Int> counts;
      for (Int left = 0; left <= total_.value_or(0); ++left) {
        for (Int top = 0; top < width_; ++top) counts.push_back(static_cast<Int>(walk.ranks().below(place, top, left)));
      }
      counts_.push_back(terms_.list(std::move(counts), 0));
    }
  }

  // The loops check that no pile grows. Then the option is in the region, and the tile has waited for it.
  Lookup operator()(const Family& family) const {
    const std::vector<Term>& target = family.target.piles;
    std::size_t end = source_.size();
    while (end > 0 && target[end - 1] == source_[end - 1]) --end;
    std::vector<Term> option;
    std::vector<Term> is_lower;
    for (std::size_t pile = 0; pile < end; ++pile) {
      if (target[pile] == source_[pile]) option.push_back(source_[pile]);
    }
    for (std::size_t pile = 0; pile < end; ++pile) {
      if (target[pile] == source_[pile]) continue;
      option = merged(option, target[pile]);
      is_lower.push_back(terms_.less_equal(target[pile], source_[pile]));
    }
    Linear rank = terms_.linear_of(own_index(terms_));
    add_rank(rank, option, 1);
    add_rank(rank, std::span(source_).first(end), -1);
    return {terms_.all(std::move(is_lower)), {terms_.sum(rank)}};
  }

 private:
  [[nodiscard]] std::vector<Term> merged(const std::vector<Term>& ascending, Term size) const {
    std::vector<Term> all;
    for (std::size_t place = 0; place <= ascending.size(); ++place) {
      const Term capped = place < ascending.size() ? terms_.make(Op::kMin, {size, ascending[place]}) : size;
      all.push_back(place > 0 ? terms_.make(Op::kMax, {ascending[place - 1], capped}) : capped);
    }
    return all;
  }

  // The part that these smallest piles have in the rank, below the source's other piles.
  void add_rank(Linear& rank, std::span<const Term> piles, Int sign) const {
    Term left = terms_.constant(total_.value_or(0));
    for (std::size_t place = source_.size(); place-- > 0;) {
      const Term size = place < piles.size() ? piles[place] : source_[place];
      if (place == 0 && !total_ && !piles.empty()) {
        add_to(rank, terms_.linear_of(size), sign);
      } else if (place < piles.size()) {
        add_to(rank, terms_.linear_of(terms_.make(Op::kItem, {terms_.add(size, left, width_), counts_[place]})), sign);
      }
      if (total_) left = terms_.subtract(left, size);
    }
  }

  Terms& terms_;
  std::vector<Term> source_;
  std::optional<Int> total_;
  Int width_;
  std::vector<Term> counts_;  // for each place, MultisetRanks::below as a list
};

}  // namespace

std::optional<TableForm> ranks_as_terms(Grid& grid, const BlockWalk& walk, const PlannedFamilies& families) {
  const std::vector<Term> source = grid.position(0).piles;
  const double listed = static_cast<double>(source.size()) * static_cast<double>(walk.max() + 1) *
                        static_cast<double>(total_of(grid.layout()).value_or(0) + 1);
  const auto suits = [&](const PlannedFamily* planned) {
    if (!planned->family) return true;
    std::size_t changed = 0;
    for (std::size_t pile = 0; pile < source.size(); ++pile)
      changed += planned->family->target.piles[pile] != source[pile] ? 1 : 0;
    return changed <= kMaxMerged && only_lowers(grid, *planned->family);
  };
  if (families.empty() || grid.plane_count() > 1 || listed > kMaxListedRanks || !std::ranges::all_of(families, suits))
    return std::nullopt;
  // With one plane, any stride will do.
  return TableForm{RankTerms(grid, walk), kWordBits, 1};
}

}  // namespace bouton
