// A small prover, which spares a stored table the work of trying every move. A limit of the region still holds after a
// move if the move does not raise the limit's sum. That follows if adding up the move's own conditions, such as
// `t <= x`, leaves something that cannot be negative.
#pragma once

#include "core/plan/family.h"

namespace bouton {

// Whether intervals and linear bounds show that the family leads from the region only into the region. It may answer
// false although that is so.
bool stays_in_region(Grid& grid, const Family& family);

// Likewise, whether it raises no pile.
bool only_lowers(Grid& grid, const Family& family);

}  // namespace bouton
