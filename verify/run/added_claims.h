// A checkpoint that was made before the game gained its last claims.
#pragma once

#include <cstddef>

#include "verify/check/job.h"

namespace bouton {

Job without_last_claims(Job job, std::size_t count);

// Goes on from the checkpoint if the params rule out the added claims. Otherwise those must see every entry, so the
// table starts again, in a directory inside the old one.
JobResult run_with_added_claims(const Job& job);

}  // namespace bouton
