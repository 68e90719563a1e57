// What a fast run adds for claims that read other positions: cells that are kept, the table of the other convention,
// and a search for whatever is in neither.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "verify/check/other_reads.h"
#include "verify/check/other_values.h"

namespace bouton {

class ScalarSource;

class OtherTables {
 public:
  // With `may_widen`, a long search throws ReadTooFar.
  OtherTables(const Job& job, Solver& solver, OtherReads& reads, bool may_widen);
  ~OtherTables();

  // The one to run: the given solver, or one that lags behind it.
  Solver& solver() { return lagging_ ? *lagging_ : solver_; }
  // Beside that of the solver.
  [[nodiscard]] const Solver::Cost& cost() const { return cost_; }

  // Solves the other convention. The job then has `spare` bytes beside its estimate; returns how many this keeps of
  // them.
  double prepare(double spare);

 private:
  [[nodiscard]] Job opposite_job(double memory) const;
  void solve_opposite(double spare);
  Int find_elsewhere(const Position& position, Question question);

  const Job& job_;
  Solver& solver_;
  OtherReads& reads_;
  bool may_widen_;
  std::unique_ptr<Solver> lagging_;
  std::optional<KeptCells> opposite_;
  Solver::Cost cost_;
  double opposite_solver_memory_ = 0;
  std::optional<OtherSearch> search_;
  std::mutex stored_mutex_;
  std::unique_ptr<ScalarSource> stored_;
};

}  // namespace bouton
