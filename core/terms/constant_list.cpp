#include "core/terms/constant_list.h"

#include <cassert>

namespace bouton {
namespace {

std::optional<std::vector<Int>> turns_of(const std::vector<Int>& items, Int first) {
  constexpr std::size_t kMostTurns = 8;
  std::vector<Int> turns;
  std::optional<bool> rose;
  for (Int at = 0; at + 1 < std::ssize(items); ++at) {
    if (items[at + 1] == items[at]) continue;
    const bool rises = items[at + 1] > items[at];
    if (rose == !rises) turns.push_back(first + at);
    if (turns.size() > kMostTurns) return std::nullopt;
    rose = rises;
  }
  return turns;
}

}  // namespace

ConstantList::ConstantList(std::vector<Int> items, Int first) : indices_{first, first + (std::ssize(items) - 1)} {
  assert(!items.empty());
  constexpr std::uint64_t kBitsForMember = 512;
  range_ = {std::ranges::min(items), std::ranges::max(items)};
  const bool ascends = std::ranges::is_sorted(items);
  turns_ = turns_of(items, first);
  const auto span = static_cast<std::uint64_t>(wrapping_subtract(range_.high, range_.low));
  if (ascends && span / kBitsForMember < items.size()) {
    members_.resize(span + 1);
    for (const Int item : items) members_[item - range_.low] = true;
  }
  if (is_within(range_, {INT16_MIN, INT16_MAX})) std::get<0>(items_).assign(items.begin(), items.end());
  if (is_within(range_, {INT32_MIN, INT32_MAX})) std::get<1>(items_).assign(items.begin(), items.end());
  std::get<2>(items_) = std::move(items);
}

// Between two turns, the least and the greatest item are at the ends.
Interval ConstantList::bound_item(Interval index) const {
  if (!turns_ && !is_point(index)) return range_;
  Interval items{std::min(item(index.low), item(index.high)), std::max(item(index.low), item(index.high))};
  if (!turns_) return items;
  for (const Int turn : *turns_) {
    if (index.low < turn && turn < index.high)
      items = {std::min(items.low, item(turn)), std::max(items.high, item(turn))};
  }
  return items;
}

bool ConstantList::has(Int value) const {
  if (value < range_.low || value > range_.high) return false;
  return members_.empty() ? std::ranges::binary_search(items<Int>(), value) : members_[value - range_.low];
}

Interval ConstantList::bound_member(Interval value) const {
  const auto next = std::ranges::lower_bound(items<Int>(), value.low);
  return {0, static_cast<Int>(next != items<Int>().end() && *next <= value.high)};
}

}  // namespace bouton
