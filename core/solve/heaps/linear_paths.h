// A move of one heap as paths through its conditions, each a system of linear inequalities. This reads the syntax tree
// and not core/terms, which folds comparisons by the bounds of a run.
//
// Every part that the evaluator could reach at any size is looked at. It is either a constant, which is evaluated, or
// an operation that cannot fail. So a move that has paths has no error, and anything else throws NoPieces.
#pragma once

#include <vector>

#include "core/base/function_ref.h"
#include "core/pieces/affine.h"
#include "core/rules/game.h"

namespace bouton {

// Variable 0 is the size, which is at least 1 and leaves the residue. The others are binders.
struct LinearPath {
  Inequalities system;
  Int modulus = 1;
  Int residue = 0;
  std::size_t variables = 1;
};

struct PathOptions {
  bool with_terminal = true;
  Int longest_unrolled = 0;  // a longer range is a variable
};

// The move's options are those of its paths together: at each whole point of a system, these heaps are left.
void for_each_linear_path(const Game& game, const Move& move, const PathOptions& options,
                          FunctionRef<void(const LinearPath&, const std::vector<Affine>& heaps)> visit);

bool has_linear_terminal(const Game& game);

}  // namespace bouton
