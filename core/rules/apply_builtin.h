#pragma once

#include <algorithm>
#include <optional>

#include "core/rules/arithmetic.h"
#include "core/rules/builtins.h"
#include "core/rules/primes.h"

namespace bouton {

// A function of integers, or one step of a fold. It is empty where the language has an error.
inline std::optional<Int> apply_builtin(Builtin function, Int x, Int y) {
#define BOUTON_ROW(id, result, ...) \
  case Builtin::id:                 \
    return result;
  switch (function) { BOUTON_BUILTINS(BOUTON_ROW) }  // NOLINT(bugprone-branch-clone)
#undef BOUTON_ROW
  unexpected_case();
}

}  // namespace bouton
