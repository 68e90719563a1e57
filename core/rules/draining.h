#pragma once

#include "core/rules/syntax.h"

namespace bouton {

// In `for t in 1..k: a[i] -= t` nothing happens once the pile is negative, however large k is. This finds that
// assignment, provided that t occurs only as `X - t` and `X + t`, where the last t overflows if any does.
const Assignment* find_draining_assignment(const RuleFile& rules, const Move& move);

}  // namespace bouton
