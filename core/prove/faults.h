// Errors that rules or claims would raise, at positions of any size.
#pragma once

#include <vector>

#include "core/prove/sets.h"

namespace bouton::proof {

// Where some of them would be raised. Each must have a plane.
Set faulty_points(const Board& board, const std::vector<PlacedFault>& faults);

// Each of these throws RuleError if there is such a fault, in the evaluator's own words if that can reach it. If the
// fault may not be real, and the evaluator does not raise it, they throw OutOfReach.
void require_no_faults(const Board& board, const std::vector<PlacedFault>& faults);

// For a claim's faults that happen at the point, where the Grundy value is truly `grundy`.
[[noreturn]] void raise_claim_fault(const Board& board, const Claim& claim, const std::vector<PlacedFault>& faults,
                                    const Point& point, const Big& grundy);

}  // namespace bouton::proof
