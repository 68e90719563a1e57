// One position with its options solved: the answer to a query, and the reason behind a counterexample.
#pragma once

#include <vector>

#include "verify/check/job.h"

namespace bouton {

struct SolvedOption {
  Entry entry;
  Position played;  // the move's result before its piles are sorted, which tells what the move did
};

struct Analysis {
  Entry entry;
  std::vector<SolvedOption> options;  // distinct, smallest first
  // A heap game may have too many. Then `options` has only winning moves, and perhaps only some of those.
  bool has_all_options = true;
  bool has_all_wins = true;
  std::vector<std::string> notes{};  // sentences on what the answer rests on
};

class SolvedTable;

std::vector<Analysis> analyse_positions(const SolvedTable& table, const std::vector<Position>& positions);

// For each claim, its first counterexamples: as many as cost little beside the run that found them.
using Reasons = std::vector<std::vector<Analysis>>;
Reasons find_reasons(const Job& job, const JobResult& result);

}  // namespace bouton
