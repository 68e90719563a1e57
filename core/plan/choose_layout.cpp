#include "core/plan/choose_layout.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace bouton {
namespace {

constexpr Int kMaxWeight = 1 << 16;
constexpr double kMaxRankTable = 1 << 24;
constexpr int kMaxShearRounds = 2000;

// With kMaxPiles piles, the limits above keep every weighted sum here below 2^56.
Int dot(const std::vector<Int>& weights, const Offset& offset) {
  return std::inner_product(offset.begin(), offset.end(), weights.begin(), Int{0});
}

// The largest weighted sum of the piles inside the bounds.
Int largest_sum(const Bounds& bounds, const std::vector<Int>& weights) {
  std::vector<int> heaviest_first(weights.size());
  std::iota(heaviest_first.begin(), heaviest_first.end(), 0);
  std::sort(heaviest_first.begin(), heaviest_first.end(), [&](int x, int y) { return weights[x] > weights[y]; });
  Int left = total_limit(bounds, static_cast<int>(weights.size()));
  Int sum = 0;
  for (const int pile : heaviest_first) {
    const Int tokens = std::min(left, pile_limit(bounds, pile));
    sum += tokens * weights[pile];
    left -= tokens;
  }
  return sum;
}

// Appends the piles in an order in which each move first lowers a pile. Small piles go outside, where there is a
// choice.
bool order_piles(const Bounds& bounds, std::vector<Offset> moves, int piles, std::vector<int>& order) {
  while (std::cmp_less(order.size(), piles)) {
    std::optional<int> best;
    for (int pile = 0; pile < piles; ++pile) {
      if (std::find(order.begin(), order.end(), pile) != order.end()) continue;
      if (std::any_of(moves.begin(), moves.end(), [&](const Offset& move) { return move[pile] < 0; })) continue;
      if (!best || pile_limit(bounds, pile) < pile_limit(bounds, *best)) best = pile;
    }
    if (!best) return false;
    order.push_back(*best);
    std::erase_if(moves, [&](const Offset& move) { return move[*best] > 0; });
  }
  return true;
}

void add_limit(Layout& layout, const Limit& limit) {
  const auto implies = [](const Limit& x, const Limit& y) {
    return x.most <= y.most && std::equal(x.weights.begin(), x.weights.end(), y.weights.begin(), std::greater_equal());
  };
  Int corner = 0;
  for (std::size_t axis = 0; axis < limit.weights.size(); ++axis)
    corner += limit.weights[axis] * (layout.axes[axis].size - 1);
  const auto implies_it = [&](const Limit& other) { return implies(other, limit); };
  if (corner <= limit.most || std::any_of(layout.limits.begin(), layout.limits.end(), implies_it)) return;
  std::erase_if(layout.limits, [&](const Limit& other) { return implies(limit, other); });
  layout.limits.push_back(limit);
}

// For each pile, a weighted sum of it and the piles outside it that no move raises. These bound the region.
Layout ordered_layout(const Bounds& bounds, const std::vector<Offset>& moves, const std::vector<int>& order) {
  Layout layout;
  std::vector<std::vector<Int>> sums;
  for (const int pile : order) {
    std::vector<Int> weights(order.size());
    weights[pile] = 1;
    for (const Offset& move : moves) {
      const Int gain = -dot(weights, move);
      if (gain <= 0) continue;
      const auto lead = std::find_if(order.begin(), order.end(), [&](int other) { return move[other] != 0; });
      const Int times = (gain + move[*lead] - 1) / move[*lead];
      if (times > kMaxWeight) throw TooManyCells();
      for (std::size_t i = 0; i < weights.size(); ++i) weights[i] += times * sums[lead - order.begin()][i];
      if (*std::max_element(weights.begin(), weights.end()) > kMaxWeight) throw TooManyCells();
    }
    layout.axes.push_back({false, pile, 0, largest_sum(bounds, weights) + 1});
    if (order.size() > 1 && layout.axes.back().size > kMaxAxisSize) throw TooManyCells();
    sums.push_back(std::move(weights));
  }
  const std::vector<Int> ones(order.size(), 1);
  if (std::all_of(moves.begin(), moves.end(), [&](const Offset& move) { return dot(ones, move) >= 0; }))
    sums.push_back(ones);
  for (const std::vector<Int>& weights : sums)
    add_limit(layout, {pile_coordinates(layout, weights), largest_sum(bounds, weights)});
  return layout;
}

Layout with_shear(const Bounds& bounds, const std::vector<Int>& weights, const std::vector<int>& order) {
  Layout layout;
  layout.shear = weights;
  for (const int pile : order)
    layout.axes.push_back({false, pile, 0, largest_sum(bounds, weights) / weights[pile] + 1});
  if (layout.axes[0].size > kMaxAxisSize) throw TooManyCells();
  return layout;
}

// Where no order of the piles will do, the outermost coordinate becomes a weighted sum of them that no move raises.
Layout sheared_layout(const Bounds& bounds, const std::vector<Offset>& moves, int piles) {
  std::vector<Int> weights(piles, 1);
  for (int round = 0; round < kMaxShearRounds; ++round) {
    const auto worst = std::min_element(moves.begin(), moves.end(), [&](const Offset& x, const Offset& y) {
      return dot(weights, x) < dot(weights, y);
    });
    const auto unit = std::find(weights.begin(), weights.end(), 1);
    if (unit == weights.end()) break;
    std::vector<int> order{static_cast<int>(unit - weights.begin())};
    std::vector<Offset> level = moves;
    std::erase_if(level, [&](const Offset& move) { return dot(weights, move) > 0; });
    if (dot(weights, *worst) >= 0 && order_piles(bounds, level, piles, order))
      return with_shear(bounds, weights, order);
    ++weights[std::max_element(worst->begin(), worst->end()) - worst->begin()];
  }
  throw UnplannedMove({});
}

Layout box_layout(const Bounds& bounds, const std::set<Offset>& known, int piles) {
  std::vector<Offset> moves(known.begin(), known.end());
  std::erase_if(moves, is_zero);
  const auto is_vast = [](Int part) { return part > kMaxAxisSize || part < -kMaxAxisSize; };
  for (const Offset& move : moves) {
    if (std::any_of(move.begin(), move.end(), is_vast)) throw TooManyCells();
  }
  std::vector<int> order;
  return order_piles(bounds, moves, piles, order) ? ordered_layout(bounds, moves, order)
                                                  : sheared_layout(bounds, moves, piles);
}

Layout sorted_layout(const Bounds& bounds, int piles) {
  Layout layout;
  layout.sorted = true;
  const Int max = pile_limit(bounds, 0);
  if (piles > 1 && static_cast<double>(max) * piles > kMaxRankTable) throw TooManyCells();
  for (int pile = piles - 1; pile >= 0; --pile) layout.axes.push_back({false, pile, 0, max + 1});
  // Few large piles are cheaper to solve in blocks, past the total, than to rank one by one.
  const Int total = total_limit(bounds, piles);
  const double table = static_cast<double>(piles) * static_cast<double>(max + 2) * static_cast<double>(total + 1);
  const bool is_worth_it = count_piles(bounds, piles, true) * 8 < count_layout_cells(layout);
  if (is_worth_it && table <= kMaxRankTable) layout.limits.push_back({std::vector<Int>(piles, 1), total});
  return layout;
}

Layout with_states(const Game& game, Layout layout, States states) {
  choose_planes(game, layout, kMaxAxisSize, states);
  if (layout.axes.size() > 1 && layout.axes[0].size > kMaxAxisSize) throw TooManyCells();
  for (Limit& limit : layout.limits) limit.weights.resize(layout.axes.size());
  // The margin leaves room for the planes and the padding of a table.
  if (count_layout_cells(layout) * static_cast<double>(layout.planes.size()) > static_cast<double>(kMaxCells) / 64)
    throw TooManyCells();
  return layout;
}

}  // namespace

bool leads_back(const Offset& offset) {
  const auto lead = std::find_if(offset.begin(), offset.end(), [](Int part) { return part != 0; });
  return lead != offset.end() && *lead > 0;
}

bool is_zero(const Offset& offset) {
  return std::all_of(offset.begin(), offset.end(), [](Int part) { return part == 0; });
}

Layout choose_layout(const Game& game, const Bounds& bounds, const std::set<Offset>& moves, States states) {
  for (int pile = 0; pile < game.piles; ++pile) {
    if (pile_limit(bounds, pile) >= (game.piles == 1 && !game.sorted ? kMaxLonePile : kMaxAxisSize))
      throw TooManyCells();
  }
  Layout layout = game.sorted ? sorted_layout(bounds, game.piles) : box_layout(bounds, moves, game.piles);
  return with_states(game, std::move(layout), states);
}

Layout layout_with_shear(const Game& game, const Bounds& bounds, const std::vector<Int>& weights,
                         const std::vector<int>& order) {
  return with_states(game, with_shear(bounds, weights, order), States::kFewAsPlanes);
}

}  // namespace bouton
