// What the moves of one heap, or of one pile, leave behind, for every size at once. A move statement is a union of
// cuts. They are found by reasoning on the syntax tree with no bound on the size, so a proof may rest on them.
#pragma once

#include <string>
#include <vector>

#include "core/rules/arithmetic.h"
#include "core/rules/game.h"

namespace bouton {

// Up to this size no rule that has cuts can overflow.
inline constexpr Int kLargestHeap = Int{1} << 40U;

// The sizes from `first` to `last` that leave this residue.
struct CutSizes {
  Int first = 1;
  Int last = kMaxInt;
  Int modulus = 1;
  Int residue = 0;

  [[nodiscard]] bool is_endless() const { return last == kMaxInt; }
  [[nodiscard]] bool has_residue_of(Int n) const { return modulus == 1 || n % modulus == residue; }
  auto operator<=>(const CutSizes&) const = default;
};

// The floor of (slope * n + offset) / divisor, in lowest terms.
struct CutEnd {
  Int slope = 0;
  Int offset = 0;
  Int divisor = 1;

  [[nodiscard]] Int at(Int n) const {
    return divisor == 1 ? slope * n + offset : *checked_divide(slope * n + offset, divisor);
  }
  [[nodiscard]] bool is_constant() const { return slope == 0; }
  [[nodiscard]] bool is_shift() const { return slope == 1 && divisor == 1; }  // n + offset
  auto operator<=>(const CutEnd&) const = default;
};

// Each heap that a cut leaves has at least one token, and fewer than n.
struct HeapCut {
  enum class Kind {
    kTotals,  // leaves any `parts` heaps whose total is from `low` to `high`; with no parts, nothing
    kSplits,  // takes `take`, and leaves two heaps of which the smaller is from `low` to `high`
  };
  Kind kind = Kind::kTotals;
  int parts = 0;
  Int take = 0;
  CutSizes sizes;
  CutEnd low;
  CutEnd high;

  [[nodiscard]] bool is_every_split() const {
    return kind == Kind::kSplits && low == CutEnd{0, 1, 1} && high == CutEnd{1, -take, 2};
  }
  auto operator<=>(const HeapCut&) const = default;
};

// No cut stands for a rule that can be an error. Such a rule, like any that is not linear, is left to the evaluator.
struct MoveCuts {
  std::vector<HeapCut> cuts;
  std::string obstacle;  // if not empty there are no cuts; it completes "the move ..."
};

struct GameCuts {
  std::vector<MoveCuts> moves;
  bool include_terminal = true;  // or else `terminal` is not linear, and the cuts hold where it is false
};

// For a heap game, or a game of one pile with no state. The size 0 is not covered.
GameCuts find_cuts(const Game& game);

}  // namespace bouton
