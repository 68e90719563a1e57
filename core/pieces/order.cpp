#include "core/pieces/order.h"

#include <algorithm>
#include <numeric>

#include "core/plan/choose_layout.h"

namespace bouton {
namespace {

// A piece's moves that keep all keys so far.
struct Tie {
  const Piece* piece = nullptr;
  Inequalities system;
};

// If no move raises the key, narrows the ties to those that keep it.
bool try_key(std::vector<Tie>& ties, const Affine& key) {
  const auto fall_of = [&](const Tie& tie) { return key - key.with(tie.piece->target); };
  if (!std::ranges::all_of(ties, [&](const Tie& tie) { return implies(tie.system, fall_of(tie)); })) return false;
  for (Tie& tie : ties) tie.system.push_back(-1 * fall_of(tie));
  std::erase_if(ties, [](const Tie& tie) { return !may_hold(tie.system); });
  return true;
}

// Taking a key only makes the ties fewer, so the first that will do is never a mistake.
std::optional<CellOrder> complete(std::vector<Tie> ties, std::vector<std::size_t> left, CellOrder order,
                                  std::size_t piles) {
  while (!left.empty()) {
    const auto next = std::ranges::find_if(left, [&](std::size_t axis) {
      return (order.axes.size() < piles) == (axis < piles) && try_key(ties, Affine::variable(axis));
    });
    if (next == left.end()) return std::nullopt;
    order.axes.push_back(*next);
    left.erase(next);
  }
  const auto lowers_plane = [](const Tie& tie) {
    return std::ranges::max(tie.piece->target_planes) < tie.piece->plane;
  };
  return std::ranges::all_of(ties, lowers_plane) ? std::optional(order) : std::nullopt;
}

bool next_weights(std::vector<Int>& weights) {
  const Int heaviest = weights.size() <= 2 ? 8 : weights.size() <= 4 ? 3 : 1;
  for (Int& weight : weights) {
    if (++weight <= heaviest) return true;
    weight = 1;
  }
  return false;
}

// Piles that only fall take the multiset back in either order. If others may rise, one pile that falls has to outweigh
// them: it was above all that they become, or it ends below all that they were.
bool lowers_multiset(const Piece& piece, const Inequalities& region, MultisetOrder order) {
  const Inequalities moves = piece.system + region;
  std::vector<std::size_t> rising;
  std::vector<std::size_t> falling;
  Affine fall;
  for (std::size_t pile = 0; pile < piece.target.size(); ++pile) {
    const Affine own = Affine::variable(pile) - piece.target[pile];
    if (own == Affine{}) continue;
    (implies(moves, own) ? falling : rising).push_back(pile);
    fall = fall + own;
  }
  if (rising.empty()) return implies(moves, fall - 1);
  falling.insert(falling.end(), rising.begin(), rising.end());
  return std::ranges::any_of(falling, [&](std::size_t lead) {
    const auto outweighs = [&](std::size_t other) {
      return implies(moves, order == MultisetOrder::kLargestFirst ? Affine::variable(lead) - piece.target[other] - 1
                                                                  : Affine::variable(other) - piece.target[lead] - 1);
    };
    return outweighs(lead) && std::ranges::all_of(rising, outweighs);
  });
}

}  // namespace

std::optional<CellOrder> find_order(const LinearGame& game, const Layout& layout, std::size_t piles) {
  std::vector<Tie> ties;
  for (const Piece& piece : game.pieces) ties.push_back({&piece, piece.system + game.region});
  // The longest axis makes the best rows.
  std::vector<std::size_t> axes(layout.axes.size());
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::stable_sort(axes, {}, [&](std::size_t axis) { return layout.axes[axis].size; });
  if (std::optional<CellOrder> plain = complete(ties, axes, {}, piles)) return plain;

  std::vector<Int> weights(piles, 1);
  do {
    Affine sum;
    for (std::size_t pile = 0; pile < piles; ++pile) sum = sum + Affine::variable(pile, weights[pile]);
    std::vector<Tie> level = ties;
    if (std::ranges::count(weights, 1) == 0 || !try_key(level, sum)) continue;
    for (std::size_t replaced = 0; replaced < piles; ++replaced) {
      std::vector<std::size_t> others = axes;
      std::erase(others, replaced);
      if (weights[replaced] != 1) continue;
      if (std::optional<CellOrder> order = complete(level, others, {{replaced}, weights}, piles)) return order;
    }
  } while (next_weights(weights));
  return std::nullopt;
}

Layout layout_in(const CellOrder& order, const Grid& region) {
  if (!order.weights.empty()) {
    const std::vector<int> piles(order.axes.begin(), order.axes.begin() + region.game().piles);
    return layout_with_shear(region.game(), region.bounds(), order.weights, piles);
  }
  const Layout& box = region.layout();
  Layout layout = box;
  for (std::size_t key = 0; key < order.axes.size(); ++key) {
    layout.axes[key] = box.axes[order.axes[key]];
    for (std::size_t i = 0; i < box.limits.size(); ++i)
      layout.limits[i].weights[key] = box.limits[i].weights[order.axes[key]];
  }
  return layout;
}

std::optional<MultisetOrder> find_multiset_order(const LinearGame& game) {
  for (const MultisetOrder order : {MultisetOrder::kLargestFirst, MultisetOrder::kSmallestFirst}) {
    if (std::ranges::all_of(game.pieces,
                            [&](const Piece& piece) { return lowers_multiset(piece, game.region, order); }))
      return order;
  }
  return std::nullopt;
}

}  // namespace bouton
