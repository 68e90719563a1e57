// How far a solver must go so that its table holds what the claims read. It is a forecast, and no result rests on it:
// a read outside the table is searched for, and if that takes long, the job starts again with larger bounds.
#pragma once

#include "core/solve/solver.h"
#include "verify/check/job.h"

namespace bouton {

// `planned` is a solver for the job's own bounds.
Bounds bounds_for_reads(const Job& job, Solver& planned);

// The search for a position outside the table took too long.
class ReadTooFar : public NoFastPath {
 public:
  explicit ReadTooFar(std::vector<Int> piles)
      : NoFastPath("a claim reads positions far outside the bounds"), piles_(std::move(piles)) {}

  // Each limit that the position passes is doubled until it does not.
  [[nodiscard]] Bounds widened(Bounds bounds, bool sorted) const;

 private:
  std::vector<Int> piles_;
};

}  // namespace bouton
