#include "core/solve/sorted/other_options.h"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace bouton {

OtherOptions::OtherOptions(SortedMachinery& shared, const BlockCursor& cursor, ScalarMachine& machine)
    : shared_(shared), cursor_(cursor), cell_(shared.walk.piles()), option_(shared.walk.piles()) {
  OptionPlaces& places = *this;
  for (const SortedPlane& own : shared.planes) {
    if (own.other_moves) searches_.emplace_back(*own.other_moves, machine, places, shared.table.data());
    if (own.find_option) option_finders_.emplace_back(*own.find_option, machine, places);
  }
  if (shared.steps) with_steps_.emplace(*shared.steps_and_others, machine, places, shared.table.data());
}

void OtherOptions::go_to(std::size_t bit) {
  bit_ = bit;
  for (std::size_t axis = 0; axis < cell_.size(); ++axis) cell_[axis] = cursor_.pile(cell_.size() - 1 - axis, bit);
}

bool OtherOptions::search(std::size_t bit, std::size_t plane, Turn& turn, bool with_steps) {
  assert(shared_.has_table);
  turn_ = &turn;
  go_to(bit);
  return (with_steps ? *with_steps_ : searches_[plane]).finds(cell_, cursor_.first_cell() + bit);
}

bool OtherOptions::has_option(std::size_t bit, std::size_t plane) {
  assert(shared_.is_misere);
  go_to(bit);
  return option_finders_[plane].finds(cell_);
}

// The rank of option_, which is sorted, once it is solved. Nothing if it is outside the region or comes later.
std::optional<std::uint64_t> OtherOptions::solved_rank() {
  const BlockWalk& walk = shared_.walk;
  // The tile has waited for every multiset with no larger pile.
  const bool is_below = std::equal(option_.begin(), option_.end(), cell_.rbegin(), std::less_equal());
  if (!is_below &&
      (option_.back() > walk.max() || std::accumulate(option_.begin(), option_.end(), Int{0}) > walk.total()))
    return std::nullopt;
  const std::uint64_t rank = walk.ranks().rank(option_);
  if (rank >= cursor_.first_cell() + bit_) return std::nullopt;
  if (!is_below && rank < cursor_.first_cell())
    turn_->wait_for_all(walk.ranks().rank(std::span(option_).first(option_.size() - walk.slice_piles())) + 1);
  return rank;
}

std::uint64_t OtherOptions::index_of(const Position& /*source*/, const Position& option) {
  option_ = option.piles;
  const std::optional<std::uint64_t> rank = solved_rank();
  const std::optional<std::size_t> plane = shared_.grid.addressing().plane_of(option.state);
  if (!rank || !plane) throw UnplannedMove({});
  return table_index(shared_, *rank, *plane);
}

std::uint64_t OtherOptions::index_at(const MoveLoops::Leaf& leaf, std::size_t nth, const Int* registers) noexcept {
  if (nth == 0) {
    // An insertion sort, since most piles are still in order.
    for (std::size_t pile = 0; pile < option_.size(); ++pile) {
      const Int size = registers[leaf.values[pile]];
      std::size_t at = pile;
      for (; at > 0 && option_[at - 1] > size; --at) option_[at] = option_[at - 1];
      option_[at] = size;
    }
    try {
      option_rank_ = solved_rank();
    } catch (const std::exception&) {
      option_rank_.reset();  // The wait was broken off. The scalar evaluator will wait again, and throw again.
    }
  }
  if (!option_rank_) return kNowhere;
  const std::size_t plane = leaf.planes[nth];
  if (shared_.repointed.empty()) return table_index(shared_, *option_rank_, plane);
  const auto first_equal = std::ranges::lower_bound(option_, registers[leaf.values[shared_.pointer_of[plane]]]);
  return table_index(shared_, *option_rank_, shared_.repointed[plane][first_equal - option_.begin()]);
}

}  // namespace bouton
