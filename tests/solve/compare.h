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
// with tiles of every cut, and shared among processes. Returns how the moves were solved, or "reference".
std::string expect_fast_agrees(const Job& job);

// The same for one cut, on every instruction set, for a path that only this cut reaches.
void expect_cut_agrees(Job job, Cut cut = {});

}  // namespace bouton::testing
