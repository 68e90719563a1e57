// Seeded rule files. Each is valid, its play ends, and it has several claims that may be true or false. The first claim
// never uses G. About one file in twenty has a run-time error. A symmetric game has one maximum for all its piles, so
// that its bounds also suit sorted positions.
#pragma once

#include <cstdint>
#include <string>

#include "core/space/bounds.h"

namespace bouton::testing {

struct RandomRules {
  std::string text;
  int piles = 0;
  Bounds bounds;  // small enough for the reference solver
  bool symmetric = false;
};

// The reference solver takes some 20 ms for these.
inline constexpr double kUsualSteps = 700'000;

// Up to nine piles, with any of the usual shapes and states. The bounds cost about `steps` of the evaluator's steps.
RandomRules random_rules(std::uint64_t seed, bool symmetric, double steps = kUsualSteps);

// Moves that trade tokens among two or three small piles. They leave the bounds, often only for places well beyond
// them, and may need a sheared layout or states that the bounds do not have. Many piles hold at most one token.
RandomRules random_trades(std::uint64_t seed, bool symmetric);

// One long pile, with moves, states, requirements and errors that begin to act past the positions that each run
// cross-checks. A symmetric game has no other pile.
RandomRules random_far_rules(std::uint64_t seed, bool symmetric);

// Requirements, guards and claims that read a sequence which is defined term by term, tens of thousands of calls deep
// or at the limit on nested calls. Some read it only late in the table, where no earlier term is memoised for them.
RandomRules random_deep_rules(std::uint64_t seed);

// `terminal`, tuples, lists as indices and arguments, the functions of number theory, and functions that call each
// other.
RandomRules random_words(std::uint64_t seed, bool symmetric);

}  // namespace bouton::testing
