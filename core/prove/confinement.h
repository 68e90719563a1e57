// A hypothesis may leave only finitely many positions, and then a table is a proof.
#pragma once

#include <optional>
#include <vector>

#include "core/prove/board.h"
#include "core/prove/prover.h"

namespace bouton::proof {

// Outside these bounds the claim holds, with no error, whatever the truth. It looks at the hypothesis and at what comes
// before `implies`, as far as they can be translated.
std::optional<Confinement> confinement_of(const Board& board, const Claim& claim);

}  // namespace bouton::proof
