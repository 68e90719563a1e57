// Loops of a move that the scalar evaluator can leave early, since no later turn gives an option.
#pragma once

#include <optional>

#include "core/rules/syntax.h"

namespace bouton {

// In `for t in 1..k: a[i] -= t` nothing happens once the pile is negative, however large k is. This finds that
// assignment, provided that t occurs only as `X - t` and `X + t`, where the last t overflows if any does.
const Assignment* find_draining_assignment(const RuleFile& rules, const Move& move);

// In `for t in 1..k, x in 1..n where allows(t) and x != t`, no x gives a move unless `allows(t)`.
struct OuterGuard {
  std::size_t binders = 0;  // it reads none but so many outer ones
  Expr condition;           // the start of the move's
};
std::optional<OuterGuard> find_outer_guard(const RuleFile& rules, const Move& move);

}  // namespace bouton
