// Jobs on the reference solver, one position at a time.
#pragma once

#include <functional>

#include "verify/check/job.h"
#include "verify/run/run_job.h"

namespace bouton {

JobEstimate estimate_reference(const TableSpec& spec);

// Visits the entries inside the bounds that meet the filter, in lexicographic order.
void for_each_reference_entry(const Job& job, const std::optional<Expr>& filter,
                              const std::function<void(const Entry&)>& visit);

JobResult run_reference(const Job& job);

}  // namespace bouton
