// Jobs on heap games. Job::grundy must say whether the entries are to have Grundy values.
#pragma once

#include <functional>

#include "verify/check/explanation.h"
#include "verify/check/job.h"

namespace bouton {

inline constexpr const char* kNimSumsNote =
    "This rests on the Sprague-Grundy theorem: a collection is taken to be worth the nim-sum of its heaps' values.";

bool uses_nim_sums(const Job& job);

// Throws ResourceError before solving if the job cannot fit, with bounds that would.
JobResult run_heaps(const Job& job);

Explanation explain_heaps(const Job& job);

// Throws unless the job's stored table, if it has one, suits it.
void require_suitable_heaps(const Job& job);

// Visits the entries inside the bounds that meet the hypothesis of the job's one claim, by their tokens.
void for_each_heap_entry(const Job& job, const std::function<void(const Entry&)>& visit);

}  // namespace bouton
