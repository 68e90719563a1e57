// Hands on a solver's tiles late, when the cells around them are solved too, and keeps those meanwhile. Its slice s
// solves the inner solver's slice s into the kept cells, and then reads back the tiles that are far enough behind.
// More slices follow for the last tiles. The kept cells are part of its frontier, so checkpoints need nothing more.
#pragma once

#include <memory>

#include "core/table/kept_cells.h"

namespace bouton {

// While a sink has a tile, `kept` holds each cell whose number less that of some cell of the tile is in `distances`.
// `kept` is on the inner solver's grid, and both must outlive the result.
std::unique_ptr<Solver> make_lagging_solver(Solver& inner, KeptCells& kept, Interval distances);

// The rules have an error, which may lie outside the bounds that the user gave.
class InnerRuleError : public RuleError {
 public:
  explicit InnerRuleError(const RuleError& error) : RuleError(error) {}
};

}  // namespace bouton
