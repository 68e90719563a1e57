// Reports for people.
#pragma once

#include <string>
#include <vector>

#include "verify/check/explanation.h"
#include "verify/explore/analysis.h"
#include "verify/report/output.h"
#include "verify/report/table_report.h"

namespace bouton {

// A labelled line of a report.
std::string field(std::string_view name, std::string_view value);

// The parts of a table's report. A verdict comes with its counterexamples.
std::vector<std::string> note_lines(const TableReport& table);
std::string claim_line(const Claim& claim);
std::string verdict_text(const TableReport& table, std::size_t index, const Colours& colours);

std::string table_text(const TableReport& table, const Colours& colours, bool with_move_paths = true);

std::string explanation_text(const Job& job, const Explanation& explanation, const Colours& colours);

std::string query_text(const TableSpec& spec, const Analysis& analysis, const Colours& colours);

// A built-in game as `list` shows it.
std::string listing_text(const RuleFile& rules, const Colours& colours);

}  // namespace bouton
