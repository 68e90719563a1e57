#include "core/solve/heaps/period_theorem.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <numeric>
#include <set>

#include "core/base/wording.h"

namespace bouton {
namespace {

constexpr Int kLargestJointModulus = 1 << 16;

// Returns an obstacle, or nothing.
std::string fit_theorem(PeriodTheorem& theorem, const HeapCut& cut, const std::set<Int>& takes_of_every_split) {
  const bool is_bounded = cut.low.is_constant() && cut.high.is_constant();
  if (cut.kind == HeapCut::Kind::kTotals) {
    if (is_bounded) return "";  // all large heaps have these same options
    if (!cut.low.is_shift() || !cut.high.is_shift()) return "takes amounts that grow with the size";
    theorem.take = std::max(theorem.take, -cut.low.offset);
    theorem.parts = std::max(theorem.parts, cut.parts);
  } else if (cut.is_every_split()) {
    theorem.take = std::max(theorem.take, cut.take);
    theorem.parts = std::max(theorem.parts, 2);
  } else if (!takes_of_every_split.contains(cut.take)) {
    if (!is_bounded) return "allows only some of its splits";
    theorem.take = std::max(theorem.take, cut.take + cut.high.offset);  // the small heap is the same for both
  }
  return "";
}

}  // namespace

Int PeriodTheorem::last_needed(Int preperiod, Int period) const {
  assert(obstacle.empty() && preperiod >= 0 && period >= 1);
  const Int shift = std::lcm(period, modulus);
  const Int from = std::max<Int>(preperiod, 1);
  return std::max(settled, parts * from + (parts - 1) * shift + take) + shift - 1;
}

std::string PeriodTheorem::name() const {
  const std::string tokens = counted(take, "token");
  if (parts == 1) return "a repeated window, as no move looks back more than " + tokens;
  if (parts == 2) return "the theorem of Guy and Smith, for takes of at most " + tokens;
  return fmt::format("the theorem of Guy and Smith, extended to splits into {} heaps, for takes of at most {}", parts,
                     tokens);
}

PeriodTheorem find_period_theorem(const GameCuts& cuts) {
  if (!cuts.include_terminal) return {"'terminal' is not linear"};
  PeriodTheorem theorem;
  std::set<Int> takes_of_every_split;
  for (const MoveCuts& move : cuts.moves) {
    for (const HeapCut& cut : move.cuts) {
      if (cut.is_every_split() && cut.sizes.is_endless() && cut.sizes.modulus == 1)
        takes_of_every_split.insert(cut.take);
    }
  }
  for (std::size_t index = 0; index < cuts.moves.size(); ++index) {
    std::string obstacle = cuts.moves[index].obstacle;
    for (const HeapCut& cut : cuts.moves[index].cuts) {
      theorem.splits_heaps = theorem.splits_heaps || cut.parts > 1;
      theorem.settled = std::max(theorem.settled, cut.sizes.is_endless() ? cut.sizes.first : cut.sizes.last + 1);
      if (!cut.sizes.is_endless() || !obstacle.empty()) continue;
      theorem.modulus = std::lcm(theorem.modulus, cut.sizes.modulus);
      obstacle = theorem.modulus > kLargestJointModulus ? "has too many cases"
                                                        : fit_theorem(theorem, cut, takes_of_every_split);
    }
    if (obstacle.empty() && std::max(theorem.settled, theorem.take) > kLargestHeap) obstacle = "changes at a vast size";
    if (!obstacle.empty()) return {fmt::format("move {} {}", index + 1, obstacle)};
  }
  return theorem;
}

}  // namespace bouton
