// What the prover makes of one claim.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/prove/far_position.h"

namespace bouton::proof {

struct Counterexample {
  FarPosition position;
  bool is_p = false;
  std::optional<std::string> grundy;  // if the claim uses G
};

enum class Status { kProved, kFails, kUndecided, kNotMet };

// Where the set came from that was tested for being stable and absorbing.
enum class Method {
  kNone,
  kClaim,
  kOtherClaim,
  kLearning,
  kTable,      // no such set: a table settled it
  kEachCount,  // of a game that allows only so many piles
};

// A set that was shown to be the whole truth, for a claim that reads other positions.
struct OtherSet {
  Play play = Play::kNormal;
  bool has_values = false;
  Method method = Method::kNone;
  std::string source{};
};

struct Finding {
  Status status = Status::kUndecided;
  Method method = Method::kNone;
  std::string reason{};  // why it is undecided
  std::optional<Counterexample> counterexample{};

  bool is_partial = false;  // the set is only some of the P-positions
  bool is_zeckendorf = false;
  bool ignores_hypothesis = false;  // the set is what the claim would say everywhere
  std::vector<OtherSet> others{};
  std::string source{};     // the other claim, or the table's bounds
  std::string measure{};    // that falls with every move; empty if there is no move
  std::size_t classes = 0;  // of piles, with any number of them
  std::string script{};     // for MONA, if one was asked for and there is one
};

}  // namespace bouton::proof
