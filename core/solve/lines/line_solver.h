// The solvers that go along lines, cell by cell or word by word, and keep only as much as the moves look back: one for
// Grundy values, and one for the outcomes of one pile. This is what they have in common.
#pragma once

#include <memory>

#include "core/solve/lines/line_plan.h"
#include "core/solve/lines/row_walk.h"
#include "core/solve/make_solver.h"
#include "core/solve/validity.h"

namespace bouton {

class LineSolver : public Solver {
 public:
  LineSolver(const Problem& problem, Plan given)
      : plan(std::move(given)),
        moves(make_line_plan(plan, problem.grundy)),
        rows(plan.grid->layout(), problem.cut),
        is_misere(problem.play == Play::kMisere) {}

  Grid& grid() override { return *plan.grid; }
  [[nodiscard]] const Walk& walk() const override { return rows; }
  [[nodiscard]] std::string name() const override { return "lines"; }
  [[nodiscard]] std::vector<std::string> paths() const override { return moves.paths; }
  [[nodiscard]] bool loops_over(std::size_t move) const override;
  [[nodiscard]] bool may_give_up() const override { return moves.has_loops || validity.may_fail(); }

  // What the frontier's arrays stand for.
  [[nodiscard]] std::string describe_lines() const;

  Plan plan;
  LinePlan moves;
  RowWalk rows;
  bool is_misere;
  Conditions conditions{plan.grid->terms(), rows.framing()};
  Validity validity{*plan.grid, conditions};
};

// For Grundy values, or the outcomes of one axis whose moves all have shapes.
bool suits_lines(const Problem& problem, const Plan& plan);

// Throws NoFastPath if the moves come to too many lines.
std::unique_ptr<Solver> make_line_solver(const Problem& problem, Plan plan);

}  // namespace bouton
