// Conditions that the program puts together from a user's own: hypotheses, and filters for exports and plots.
#pragma once

#include <optional>

#include "core/rules/syntax.h"

namespace bouton {

// `first and second`, so `second` is not evaluated where `first` fails.
Expr conjunction(const std::optional<Expr>& first, Expr second);

// Holds at the claim's counterexamples.
Expr mismatch_condition(const Claim& claim);

// These count piles and states from 0.
Expr pile_equals(const RuleFile& rules, int pile, Int value);
Expr state_equals(const RuleFile& rules, int state, const Value& value);

// In a heap game.
Expr has_at_most_heaps(const RuleFile& rules, int heaps);

Expr is_p_condition(const RuleFile& rules);

}  // namespace bouton
