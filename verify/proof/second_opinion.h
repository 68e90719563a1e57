// What the solvers and the scalar evaluator say about the matter of a proof. They share no code with the prover.
#pragma once

#include <cstdint>
#include <optional>

#include "core/prove/prover.h"
#include "verify/check/job.h"

namespace bouton {

// Each of these gives up where a table cannot be had: past its time or memory, or past a limit of the evaluator.
// Other errors in rules and claims are thrown.

// The claim on the smallest positions of the job's game.
std::optional<ClaimResult> check_small_table(const Job& job, const Claim& claim, double seconds);

// For a claim that no table can evaluate. Returns the count of small positions on which the solver agrees with the last
// proof, and throws std::logic_error if it does not.
std::uint64_t compare_small_table(const Job& job, bool has_values, proof::Prover& prover, double seconds);

// Whether a solver has reached it. Throws std::logic_error if it is no counterexample.
bool confirm(const Job& job, const Claim& claim, const proof::Counterexample& counterexample);

proof::Finding finding_of(const ClaimResult& result);

// The job must outlive them.
proof::Tables tables_for(const Job& job);

}  // namespace bouton
