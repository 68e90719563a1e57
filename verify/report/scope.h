// Which tables a citation covers, in few words. The words must fit those tables and no other.
#pragma once

#include <string>
#include <vector>

#include "verify/report/table_report.h"

namespace bouton {

// "1..4 piles, each at most 63, n=3, for 1 <= k <= 5 and k + 1 <= c <= 9", or several such with "; " between them.
// The tables are of one sweep and one convention, in its order.
std::string scope_words(const std::vector<const TableReport*>& tables);

}  // namespace bouton
