// What `prove` says, to people and to programs.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "verify/report/output.h"
#include "verify/request/proof_request.h"

namespace bouton {

struct ProofReport : PlannedProof {
  std::vector<ClaimProof> claims;  // as Job::claims
};

std::string status_word(proof::Status status);

// Empty if there is none.
std::string method_word(const proof::Finding& finding);

// A few sentences on what was shown, each on a line. They are the same for many tables of a sweep.
std::vector<std::string> argument_of(const Claim& claim, const proof::Finding& finding);

std::string proof_heading(const PlannedProof& planned);  // "nim, 3 piles, normal play"

// Gives each claim's statement and argument once, and again only where the argument changes.
class ProofWriter {
 public:
  explicit ProofWriter(const Colours& colours) : colours_(colours) {}

  std::string text_of(const ProofReport& report);

 private:
  Colours colours_;
  std::map<std::pair<std::string, Play>, std::vector<std::string>> told_;
};

// A sentence for each claim that was proved somewhere and fails nowhere, with just the games in which it was.
std::string proof_citations(const std::vector<ProofReport>& reports);

// In json.cpp.
std::string proof_json(const ProofReport& report, const std::optional<std::string>& suite_job = std::nullopt);

}  // namespace bouton
