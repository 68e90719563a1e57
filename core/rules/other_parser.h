// P, N and G of another position, or in another convention: `G(n + 12)`, `P(p = q)`, `misere.P`.
#pragma once

#include "core/base/function_ref.h"
#include "core/rules/scope.h"

namespace bouton {

bool at_other_position(const TokenStream& tokens);

// `expression` parses one argument.
Expr parse_other_position(TokenStream& tokens, const Scope& scope, FunctionRef<Expr()> expression);

}  // namespace bouton
