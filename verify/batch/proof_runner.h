// Runs a list of proofs, and says what they come to.
#pragma once

#include <functional>
#include <vector>

#include "verify/report/junit.h"
#include "verify/report/progress.h"
#include "verify/report/proof_report.h"

namespace bouton {

// They run side by side, on a thread each. `on_report` gets them in order, one at a time, from any thread.
std::vector<ProofReport> run_all_proofs(const std::vector<PlannedProof>& proofs, Progress& progress,
                                        const std::function<void(const ProofReport&)>& on_report);

bool has_met_a_claim(const std::vector<ProofReport>& reports);

// The exit status. Throws InputError if no position met the hypothesis of any claim.
int status_of_proofs(const std::vector<ProofReport>& reports);

// Whether they pass a job of a suite. It has no name yet.
SuiteVerdict judge_proofs(const std::vector<ProofReport>& reports);

}  // namespace bouton
