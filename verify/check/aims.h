// The cells that the spot check is sure to look at: those where a fault is most likely to show.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/plan/grid.h"
#include "verify/check/job.h"

namespace bouton {

struct Aim {
  Address address;
  std::optional<Entry> solved;  // by the reference solver
};
using Aims = std::vector<Aim>;  // by cell

// Each run puts a few milliseconds' worth of its smallest positions through the reference solver and the scalar
// evaluator. That finds most mistakes in a rule file at once, and tests the fast path on the user's own game.
// The entries hold the other positions that the claims read there. Throws the errors of the rules and claims that it
// meets.
std::vector<Entry> solve_samples(const Job& job);

// The `solved` entries, the far corner, and cells on the edges and at the numbers that the rules and claims mention.
// A run that is expected to take longer gets more.
Aims choose_aims(const Job& job, const Grid& grid, std::vector<Entry> solved, double seconds);

// Throws std::logic_error.
[[noreturn]] void fail_second_opinion(const std::string& parties, const Game& game, const Position& position);

}  // namespace bouton
