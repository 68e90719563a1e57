// What `prove` is asked for, by the command line, a suite or a program.
#pragma once

#include <vector>

#include "verify/proof/proof_job.h"
#include "verify/request/request.h"

namespace bouton {

struct ProofRequest {
  Request request;  // of which only the flags below count
  ProofSettings settings;
};

std::vector<Flag> proof_flags(ProofRequest& request);
Flag emit_flag(ProofRequest& request);  // Suites lack it.

struct PlannedProof : PlannedJob {
  ProofSettings proof;
};

// One for each game and convention, in the order of the results. There is at least one.
std::vector<PlannedProof> plan_proofs(const Source& rules, ProofRequest request);

}  // namespace bouton
