// Which tables a citation covers, in few words. The words must fit those tables and no other.
#pragma once

#include <string>
#include <vector>

#include "verify/request/request.h"

namespace bouton {

// "1..4 piles, each at most 63, n=3, for 1 <= k <= 5 and k + 1 <= c <= 9", or several such with "; " between them.
// The tables are of one sweep and one convention, in its order. Those of proofs have no bounds.
std::string scope_words(const std::vector<const PlannedJob*>& tables, bool is_any_count = false);

// "any number of piles", or those that the rules allow.
std::string any_count_words(const RuleFile& rules);

}  // namespace bouton
