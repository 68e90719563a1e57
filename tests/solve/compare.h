// Holds the fast solver to the reference solver.
#pragma once

#include <string>

#include "core/solve/make_solver.h"
#include "verify/check/job.h"

namespace bouton::testing {

struct Variant {
  Play play = Play::kNormal;
  bool grundy = false;
  bool sorted = false;
};

// A job with every claim of the rules that suits the variant, whatever its convention.
Job job_for(const std::string& rules, int piles, const Bounds& bounds, Variant variant = {});

// Compares entry by entry, and the counts, digest and counterexamples, on each instruction set, on 1, 2 and 7 threads,
// with tiles of every cut, and shared among processes. Returns how the moves were solved, or "reference"
// if the job fell back, or "error" if the rules have one.
std::string expect_fast_agrees(const Job& job);

// The same, and it is a failure if the fast solver did not run.
void expect_runs_fast(const Job& job);

// The same for one cut, on every instruction set, for a path that only this cut reaches. Returns the paths.
std::string expect_cut_agrees(Job job, Cut cut = {});

// The same for each way to push from the P-positions, stored and not. Returns their names in <>, with their paths.
std::string expect_push_agrees(const Job& job);

// What a comparison has put to the test.
struct Coverage {
  std::string paths;  // as expect_fast_agrees returns them
  bool is_sheared = false;
  bool leaves_bounds = false;
  std::string pushes{};  // as expect_push_agrees returns them
  bool pulls_rows = false;
};

// A cheap comparison, for when there are many jobs: `turn` picks one cut, thread count and instruction set, and whether
// to try a filter. If play leaves the bounds, a stored table must hold all that it reaches.
Coverage expect_agrees_once(const Job& job, std::size_t turn);

}  // namespace bouton::testing
