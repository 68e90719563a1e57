// From the linear paths of a move to its cuts. Each heap that is left is either empty or not, and those that are not
// become the variables in place of the binders. What remains is a system about the size n and the heaps alone.
#include "core/solve/heaps/cuts.h"

#include <algorithm>
#include <cassert>
#include <numeric>

#include "core/solve/heaps/linear_paths.h"

namespace bouton {
namespace {

constexpr std::size_t kMostParts = 6;
constexpr Int kMostTakesOfRange = 256;
constexpr std::size_t kMostCuts = 1 << 17;

Affine size_variable() { return Affine::variable(0); }
Affine total_variable() { return Affine::variable(1); }

// The floor of top / divisor, where top has only the size.
CutEnd end_of(const Affine& top, Int divisor) {
  const Int common = std::gcd(top[0], divisor);
  const CutEnd end{top[0] / common, *checked_divide(top.constant, common), divisor / common};
  if (std::abs(end.slope) > (1 << 20) || std::abs(end.offset) > Int{1} << 61U) throw NoPieces("may overflow");
  return end;
}

// Adds `pattern` with its sizes and ends, which a system about n and one more variable gives. Where that has several
// lower or upper ends, the tightest changes with n, so there is a cut for each pair.
void add_ranges(Inequalities system, HeapCut pattern, std::vector<HeapCut>& cuts) {
  drop_redundant(system, {});
  const auto add = [&](const Affine& low, const Affine& high) {
    Inequalities of_size{-high[1] * low + low[1] * high};
    for (const Affine& other : system) {
      if (other[1] == 0) of_size.push_back(other);
      // Of two ends that are equally tight, the first counts.
      const Affine& own = other[1] > 0 ? low : high;
      if (other[1] != 0)
        of_size.push_back(std::abs(own[1]) * other - std::abs(other[1]) * own - (&other < &own ? 1 : 0));
    }
    tighten(of_size);
    HeapCut cut = pattern;
    for (const Affine& form : of_size) {
      if (form[0] == 0) return;
      if (form[0] > 0) cut.sizes.first = std::max(cut.sizes.first, -form.constant);
      if (form[0] < 0) cut.sizes.last = std::min({cut.sizes.last, form.constant, kMaxInt - 1});
    }
    if (cut.sizes.first > cut.sizes.last) return;
    cut.low = end_of(Affine{low[1] - 1} - low.without(1), low[1]);
    cut.high = end_of(high.without(1), -high[1]);
    cuts.push_back(cut);
  };
  bool has_ends = false;
  for (const Affine& low : system) {
    for (const Affine& high : system) {
      if (low[1] > 0 && high[1] < 0) has_ends = true, add(low, high);
    }
  }
  if (!has_ends || cuts.size() > kMostCuts) throw NoPieces("has too many cases");
}

// The variables are n, the total of the heaps, and then each heap but the last. `zeros` are the empty heaps.
Inequalities without_binders(const LinearPath& path, Inequalities system, const std::vector<Affine>& heaps,
                             std::vector<Affine> zeros) {
  const std::size_t total = path.variables;
  zeros.push_back(std::accumulate(heaps.begin(), heaps.end(), Affine{}) - Affine::variable(total));
  for (std::size_t i = 0; i + 1 < heaps.size(); ++i) zeros.push_back(heaps[i] - Affine::variable(total + 1 + i));
  for (std::size_t i = 0; i < zeros.size(); ++i) {
    const Affine zero = zeros[i];
    for (std::size_t binder = 1; binder < total; ++binder) {
      if (std::abs(zero[binder]) != 1) continue;
      const Affine value = -zero[binder] * zero.without(binder);
      for (Inequalities* forms : {&system, &zeros}) {
        for (Affine& form : *forms) form = form.with(binder, value);
      }
      break;
    }
  }
  for (const Affine& zero : zeros) system = std::move(system) + equation(zero, {});
  tighten(system);
  for (std::size_t binder = 1; binder < total && may_hold(system); ++binder) {
    bool is_exact = false;
    system = eliminate(system, binder, &is_exact);
    if (!is_exact) throw NoPieces("skips some sizes");
  }
  if (!may_hold(system)) return {Affine{-1}};
  std::vector<Affine> renamed(total);
  renamed[0] = size_variable();
  for (std::size_t i = 0; i < std::max<std::size_t>(heaps.size(), 1); ++i) renamed.push_back(Affine::variable(1 + i));
  for (Affine& form : system) form = form.with(renamed);
  return system;
}

// Whether, in some order, the system has every way to part each total that `of_total` allows.
bool has_every_partition(const Inequalities& system, const Inequalities& of_total, std::size_t parts) {
  std::vector<Affine> heaps;
  for (std::size_t i = 0; i + 1 < parts; ++i) heaps.push_back(Affine::variable(2 + i));
  heaps.push_back(total_variable() - std::accumulate(heaps.begin(), heaps.end(), Affine{}));
  std::vector<std::size_t> order(parts);
  std::iota(order.begin(), order.end(), 0);
  do {
    Inequalities ascending = of_total;
    ascending.push_back(heaps[order[0]] - 1);
    for (std::size_t i = 1; i < parts; ++i) ascending.push_back(heaps[order[i]] - heaps[order[i - 1]]);
    if (std::ranges::all_of(system, [&](const Affine& form) { return implies(ascending, form); })) return true;
  } while (std::ranges::next_permutation(order).found);
  return false;
}

// Either heap may be the smaller.
void add_splits(const Inequalities& system, HeapCut pattern, Int take, std::vector<HeapCut>& cuts) {
  pattern.kind = HeapCut::Kind::kSplits;
  pattern.take = take;
  const Affine rest = size_variable() - take;
  const Affine smaller = Affine::variable(1);
  for (const Affine& first : {smaller, rest - smaller}) {
    Inequalities own{rest - 2 * smaller};
    for (const Affine& form : system) own.push_back(form.with({size_variable(), rest, first}));
    if (may_hold(own)) add_ranges(own, pattern, cuts);
  }
}

void add_cuts_of(const LinearPath& path, const Inequalities& system, std::size_t heaps, std::vector<HeapCut>& cuts) {
  if (!may_hold(system)) return;
  const Affine take = size_variable() - total_variable();
  if (!implies(system, take - (heaps == 1 ? 1 : 0))) throw NoPieces("may leave no fewer tokens");
  const HeapCut pattern{
      .parts = static_cast<int>(heaps), .sizes = {1, kMaxInt, path.modulus, path.residue}, .low = {}, .high = {}};
  if (heaps <= 1) return add_ranges(system, pattern, cuts);

  Inequalities of_total = system;
  for (std::size_t heap = 2; heap <= heaps; ++heap) of_total = eliminate(of_total, heap);
  Int least = 0;
  Int most = kMaxInt;
  for (const Affine& form : of_total) {
    if (form.factors == take.factors) least = std::max(least, -form.constant);
    if (form.factors == (-1 * take).factors) most = form.constant;
  }
  if (heaps == 2 && most - least < kMostTakesOfRange) {
    for (Int tokens = least; tokens <= most; ++tokens) add_splits(system, pattern, tokens, cuts);
  } else if (has_every_partition(system, of_total, heaps)) {
    add_ranges(of_total, pattern, cuts);
  } else {
    throw NoPieces("allows only some of its splits");
  }
}

void add_cuts(const LinearPath& path, const std::vector<Affine>& heaps, std::vector<HeapCut>& cuts) {
  if (heaps.size() > kMostParts) throw NoPieces("leaves too many heaps");
  for (std::size_t empty = 0; empty < std::size_t{1} << heaps.size(); ++empty) {
    Inequalities system = path.system;
    std::vector<Affine> left;
    std::vector<Affine> zeros;
    for (std::size_t i = 0; i < heaps.size(); ++i) {
      const bool is_empty = (empty >> i & 1U) != 0;
      system = std::move(system) + (is_empty ? equation(heaps[i], {}) : Inequalities{heaps[i] - 1});
      (is_empty ? zeros : left).push_back(heaps[i]);
    }
    if (may_hold(system)) add_cuts_of(path, without_binders(path, system, left, zeros), left.size(), cuts);
  }
}

bool is_at_most(const CutEnd& one, const CutEnd& other) {
  return one.slope == other.slope && one.divisor == other.divisor && one.offset <= other.offset;
}

// Both are splits with one take.
bool has_all_of(const HeapCut& wide, const HeapCut& narrow) {
  const bool has_sizes = wide.sizes.first <= narrow.sizes.first && wide.sizes.last >= narrow.sizes.last &&
                         narrow.sizes.modulus % wide.sizes.modulus == 0 &&
                         wide.sizes.has_residue_of(narrow.sizes.residue);
  return has_sizes &&
         (wide.is_every_split() || (is_at_most(wide.low, narrow.low) && is_at_most(narrow.high, wide.high)));
}

// Many wordings give each split twice.
void drop_repeats(std::vector<HeapCut>& cuts) {
  constexpr std::ptrdiff_t kNeighbours = 32;
  std::ranges::sort(cuts, std::less{});
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
  for (std::ptrdiff_t i = std::ssize(cuts) - 1; i >= 0 && cuts[i].kind == HeapCut::Kind::kSplits; --i) {
    const auto has_it = [&](const HeapCut& other) {
      return &other != &cuts[i] && other.kind == cuts[i].kind && other.take == cuts[i].take &&
             has_all_of(other, cuts[i]);
    };
    if (std::any_of(cuts.begin() + std::max<std::ptrdiff_t>(0, i - kNeighbours),
                    cuts.begin() + std::min(std::ssize(cuts), i + kNeighbours), has_it))
      cuts.erase(cuts.begin() + i);
  }
}

// A long range is best as one cut. But a rule such as `digits[t]` is linear only for each t alone.
MoveCuts cuts_of_move(const Game& game, const Move& move, bool with_terminal) {
  MoveCuts found;
  for (const Int longest_unrolled : {16, 1 << 16}) {
    try {
      std::vector<HeapCut> cuts;
      for_each_linear_path(
          game, move, {with_terminal, longest_unrolled},
          [&](const LinearPath& path, const std::vector<Affine>& heaps) { add_cuts(path, heaps, cuts); });
      drop_repeats(cuts);
      return {std::move(cuts), ""};
    } catch (const NoPieces& obstacle) {
      found.obstacle = obstacle.what();
    }
  }
  return found;
}

}  // namespace

GameCuts find_cuts(const Game& game) {
  assert(game.piles == 1 && game.rules->states.empty());
  GameCuts found{{}, has_linear_terminal(game)};
  for (const Move& move : game.rules->moves) {
    found.moves.push_back(game.rules->requirements.empty() ? cuts_of_move(game, move, found.include_terminal)
                                                           : MoveCuts{{}, "must meet a 'require'"});
  }
  return found;
}

}  // namespace bouton
