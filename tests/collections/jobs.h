#pragma once

#include <string>

#include "tests/support/rule_helpers.h"
#include "verify/check/job.h"

namespace bouton::test {

// With all the claims of the rules, Grundy values and the digest.
inline Job heap_job(const std::string& rules, const Bounds& bounds, Play play = Play::kNormal) {
  Job job;
  job.game = game_from(rules, 1);
  job.bounds = bounds;
  job.play = play;
  job.grundy = job.digest = true;
  job.claims = job.game.rules->claims;
  return job;
}

inline constexpr const char* kKayles = "heap n\nmove for t in 1..2, x in 0..(n - t) / 2: leave x, n - t - x\n";

}  // namespace bouton::test
