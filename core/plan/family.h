// A move statement, for one plane and with its short binders unrolled, is a list of families. What is left of its
// binders are loops over ranges.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/plan/grid.h"
#include "core/plan/plane_sets.h"

namespace bouton {

struct Loop {
  Term variable = kFalse;  // its interval may be wider than its ends
  Term low = kFalse;
  Term high = kFalse;
};

// Where `when` holds, the move leads to each of these planes.
struct Landing {
  Term when = kTrue;
  Planes planes;
};

struct Family {
  std::vector<Loop> loops;
  // fails[d]: something that is evaluated inside d loops may be an error.
  std::vector<Term> fails{kFalse};
  // The part of `fails` that arises inside a comprehension, where one item's error voids the other items too.
  Term list_fails = kFalse;
  Term guard = kTrue;
  SymbolicPosition target;  // of its states, only those that have an axis count
  std::vector<Landing> landings;
};

// Unrolls the ranges that have at most `longest_unrolled` constant values. A binder's list may be a range, a list of
// known length, or a comprehension, `if` or `let` made of those. Nothing if it is not, or there would be too many
// families.
std::optional<std::vector<Family>> unroll_move(Grid& grid, PlaneSets& plane_sets, const Move& move, std::size_t plane,
                                               Int longest_unrolled);

}  // namespace bouton
