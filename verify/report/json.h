// Reports for programs. Each function gives one line of JSON, with its newline.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "verify/audit/audit.h"
#include "verify/check/explanation.h"
#include "verify/explore/analysis.h"
#include "verify/explore/period.h"
#include "verify/report/table_report.h"

namespace bouton {

std::string table_json(const TableReport& table, const std::optional<std::string>& suite_job = std::nullopt);

std::string explanation_json(const Job& job, const Explanation& explanation);
std::string query_json(const TableSpec& spec, const Analysis& analysis);
std::string period_json(const PlannedPeriod& plan, const PeriodResult& result);

std::string info_json(const TableSpec& spec, const StoredTable& table);
std::string audit_json(const TableSpec& spec, const AuditOptions& options, const AuditResult& result);

std::string listing_json(const RuleFile& rules);

// Appends the fields "piles", "state", "outcome" and "grundy", without braces. It is quick enough for exports.
void append_entry_fields(std::string& text, const Game& game, const Entry& entry);

// A fingerprint of the rules that ignores comments, spacing and claims.
std::string rules_hash(const RuleFile& rules);

}  // namespace bouton
