#pragma once

#include <memory>
#include <set>

#include "core/plan/no_fast_path.h"
#include "core/solve/exchange.h"
#include "core/solve/solver.h"

namespace bouton {

struct Plan;

struct Problem {
  const Game& game;
  Bounds bounds;
  Play play = Play::kNormal;
  bool grundy = false;
  std::set<Offset> known_moves;  // from UnplannedMove
  Exchange* exchange = nullptr;  // if several processes share the table
  Cut cut{};
  bool is_stored = false;  // the region must then hold every option, and not only those that decide an outcome
};

// The plan cannot be shared among processes. Every process finds the same. The message completes "because ...".
class CannotSplit : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Plans the problem. Throws NoFastPath, or CannotSplit. With an exchange, the solver turns out this process's tiles
// only.
std::unique_ptr<Solver> make_solver(const Problem& problem);

// Those that go from each position to its options, the quickest first: make_solver gives that one.
std::vector<std::unique_ptr<Solver>> pulling_solvers(const Problem& problem, Plan plan);

// Loops over the moves, in a region and an order that follow from the pieces. It is for when trying small positions
// has given no layout, or one with much needless room. Null if there is none.
std::unique_ptr<Solver> reasoned_solver(const Problem& problem, const Layout* tried);

}  // namespace bouton
