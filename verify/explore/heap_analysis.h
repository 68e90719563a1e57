// Positions of a heap game, which may have hundreds of heaps, each with millions of options.
#pragma once

#include <vector>

#include "verify/explore/analysis.h"

namespace bouton {

// The job has no claims. Its bounds only choose the solver, and may be empty.
std::vector<Entry> solve_collections(const Job& job, const std::vector<Position>& positions);
std::vector<Analysis> analyse_collections(const Job& job, const std::vector<Position>& positions);

}  // namespace bouton
