// Seeded rule files whose claims read other positions.
#pragma once

#include "tests/support/random_rules.h"

namespace bouton::testing {

// Up to three piles, perhaps with a state, a pointer and a `require`. Most reads are guarded, and the others may be of
// what is no position.
RandomRules random_others(std::uint64_t seed, bool symmetric);

}  // namespace bouton::testing
