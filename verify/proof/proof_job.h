// The claims about one game and one convention that are to be proved, and what comes of them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/prove/finding.h"
#include "verify/check/job.h"

namespace bouton {

struct ProofSettings {
  bool is_any_count = false;  // then the job's game has the least count that its rules allow
  bool do_params_read_count = false;
  double timeout = 60;                             // seconds for each claim
  std::optional<std::filesystem::path> scripts{};  // the directory for those of MONA
};

struct ClaimProof {
  proof::Finding finding;
  std::uint64_t table_positions = 0;     // on which a table agrees with a proof
  bool is_confirmed = false;             // a solver has reached the counterexample
  std::map<int, std::string> scripts{};  // for MONA, by pile count; 0 stands for any
  double seconds = 0;
};

// One for each of the job's claims. It takes the job's game, convention, memory and should_stop, and uses one thread.
std::vector<ClaimProof> run_proofs(const Job& job, const ProofSettings& settings);

}  // namespace bouton
