// What is said at the end of a run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "verify/report/table_report.h"

namespace bouton {

// The row of a table in a sweep. A column that does not apply has no title and no text.
inline constexpr std::string_view kColumnAlignment = "rlllrrll";
std::vector<std::string> column_titles(const Job& job);
std::vector<std::string> table_cells(const TableReport& table);

// A row for each table of a sweep, and their sums.
std::string summary_text(const std::vector<TableReport>& tables);

// The sums alone.
std::string totals_text(const std::vector<TableReport>& tables);

// A sentence for each claim that was checked in these tables of one game. None may have failed.
std::string citation_text(const std::vector<TableReport>& tables);

}  // namespace bouton
