// A long sweep, as a line for each table.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "verify/report/output.h"
#include "verify/report/table_report.h"

namespace bouton {

// Lines are printed as tables finish, so the columns are as wide as the plans say that they need to be.
class SweepLines {
 public:
  SweepLines(const std::vector<PlannedJob>& jobs, const Colours& colours);

  // The table's line, then its failed claims and any note that is new. The first also brings the heading.
  std::string text_for(const TableReport& table);

 private:
  [[nodiscard]] std::string line(const std::vector<std::string>& cells) const;

  const Colours& colours_;
  std::string heading_;
  std::vector<std::size_t> widths_;
  std::set<std::string> notes_;
};

}  // namespace bouton
