// Checks of a heap game's values that share nothing with its fast solvers.
#pragma once

#include <optional>

#include "core/rules/evaluator.h"
#include "verify/heaps/heap_source.h"

namespace bouton {

// The Grundy value that the position has if `value_of` is right about its options.
Int derive_value(Evaluator& evaluator, const Game& game, Play play, const Position& position,
                 FunctionRef<Int(const Position&)> value_of);

// A position with at most `tokens` at which the source is wrong, if one is found. The reference solver searches the
// smallest positions, with no theorem. Then some larger heaps are derived from their options, for a small share of the
// `seconds` that the run took.
std::optional<Position> find_wrong_value(const Job& job, HeapSource& source, Int tokens, double seconds);

}  // namespace bouton
