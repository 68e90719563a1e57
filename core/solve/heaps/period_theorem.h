// When values that have repeated for a while must repeat for ever. Suppose that G(n + p) = G(n) for k <= n < e, and
// take the heaps e and e + p. If the same cuts apply to both, and each option of one has a like option of the other,
// then G(e + p) = G(e) too, and so on by induction.
//
// - A take of t gives the heaps e - t and e + p - t, which are alike if e - t >= k.
// - A split of e + p - t into j heaps has one of at least k + p, if e >= jk + (j - 1)p + t. With p tokens less in that
//   heap it is a split of e - t with the same value, provided that every split is allowed and k >= 1. Conversely the
//   largest heap of a split of e - t may gain p. For j = 2 this is the theorem of Guy and Smith.
#pragma once

#include <string>

#include "core/solve/heaps/cuts.h"

namespace bouton {

struct PeriodTheorem {
  std::string obstacle;  // if not empty there is no theorem; it completes "because ..."
  Int settled = 1;       // from this size on, which cuts apply depends only on the residue
  Int modulus = 1;
  Int take = 0;               // how far an option looks back
  int parts = 1;              // the most heaps of a split that can be made anywhere
  bool splits_heaps = false;  // of any size. Outcomes then do not follow from outcomes.

  // The period is proved once it holds from the preperiod up to this size.
  [[nodiscard]] Int last_needed(Int preperiod, Int period) const;
  [[nodiscard]] std::string name() const;
};

PeriodTheorem find_period_theorem(const GameCuts& cuts);

}  // namespace bouton
