// Seeded heap games in which play always ends, and claims about them that have no errors.
#pragma once

#include <cstdint>
#include <string>

namespace bouton::testing {

// Some have moves that leave a larger heap or more tokens, which only a search can follow.
std::string random_splitting_rules(std::uint64_t seed);

// With `reads_far`, some read collections several times as large as their own.
std::string random_heap_claims(std::uint64_t seed, const std::string& play, bool reads_far);

}  // namespace bouton::testing
