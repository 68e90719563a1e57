// Jobs on a fast solver.
#pragma once

#include "core/solve/solver.h"
#include "verify/check/tile_claims.h"
#include "verify/run/other_tables.h"
#include "verify/run/run_job.h"

namespace bouton {

// Takes the work through the pipeline. Between slices, `tally` gives what has been counted.
using Driver = std::function<void(int threads, Pipeline::Work work, const std::function<Tally()>& tally)>;

// A job with its claims compiled for one solver. The estimate and the run both use them.
class FastRun {
 public:
  // The solver's bounds may be larger than the job's. With `may_widen`, it throws ReadTooFar if they prove too small.
  FastRun(const Job& job, Solver& solver, bool may_widen = false);
  FastRun(const FastRun&) = delete;
  FastRun& operator=(const FastRun&) = delete;

  // Not always the given one: see OtherTables.
  Solver& solver() { return solver_; }
  TileClaims& claims() { return claims_; }
  [[nodiscard]] JobEstimate estimate() const;
  // Only once. Throws NoFastPath if the solver gives up. With a driver, the job's Storage is left to the driver.
  JobResult run(const Driver& driver = {});
  // In place of `run`: sends every tile to a sink that all threads share, and checks nothing.
  void run_into(Sink& sink);
  // For a caller that runs the solver itself, with the claims. Returns the memory that the solver may have.
  std::uint64_t prepare();

 private:
  const Job& job_;
  Job checking_;  // with the memory that the solver leaves
  TileClaims claims_;
  OtherTables others_;
  Solver& solver_;
  int threads_;
};

// Sends every tile to the sink, on this thread.
void run_on_one_thread(const Job& job, Solver& solver, Sink& sink);

}  // namespace bouton
