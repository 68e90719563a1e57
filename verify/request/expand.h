// The one place where flags become jobs. Whatever is wrong with a request is an InputError here, before any solving.
#pragma once

#include <vector>

#include "verify/request/request.h"

namespace bouton {

enum class Purpose {
  kVerify,     // each job has its claims
  kProve,      // claims, and no bounds
  kSolve,      // no claims
  kPositions,  // no claims and no bounds, for SolvedTable::at
};

// With this machine's threads and memory, where the request gives none.
Resources resources_of(const Request& request);

// What --max and --total say.
Bounds given_bounds(const Request& request, int piles);

// A job for each table, in the order of the results. There is at least one.
std::vector<PlannedJob> plan_jobs(Source rules, const Request& request, Purpose purpose);

// The jobs of `verify`, or for a game with no claim yet those of `solve`.
std::vector<PlannedJob> plan_explained_jobs(const Source& rules, const Request& request);

// For what does not take both conventions. Without --play it is normal play, or that of a named claim or of a
// stored table.
std::vector<PlannedJob> plan_one_convention(Source rules, Request request, Purpose purpose);

// The same for what takes no sweep either.
PlannedJob plan_one_job(Source rules, Request request, Purpose purpose);

}  // namespace bouton
