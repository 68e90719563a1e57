// What the statements of a heap game have that others do not.
#pragma once

#include <vector>

#include "core/rules/scope.h"
#include "core/rules/token_stream.h"
#include "core/rules/types.h"

namespace bouton {

// Whether one of them is `heap`. Then it fails on any that a heap game cannot have.
bool declares_heap(const std::vector<TokenStream>& statements);

// After the colon of a move. In a game of piles it fails, unless `leave` is a name there.
bool at_leave(const TokenStream& tokens, const RuleFile& rules, const Scope& scope);
Assignment parse_leave(TokenStream& tokens, Scope& scope, TypeChecker& checker);

// At the `a` of an assignment.
[[noreturn]] void fail_assigns_heaps(const TokenStream& tokens, const RuleFile& rules);

// Fails unless the moves and `terminal` see only one heap.
void require_local_moves(const RuleFile& rules);

}  // namespace bouton
