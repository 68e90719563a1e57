#pragma once

#include <string>
#include <vector>

#include "verify/explore/period.h"
#include "verify/report/output.h"

namespace bouton {

std::string period_text(const Game& game, const PeriodSearch& search, const PeriodResult& result,
                        const Colours& colours);

// A sweep, as a line for each game. Lines are printed as games finish, so the columns have fixed widths.
class PeriodLines {
 public:
  PeriodLines(const std::vector<PlannedPeriod>& plans, const Colours& colours);

  // The first also brings the heading.
  std::string line_for(const PlannedPeriod& plan, const PeriodResult& result);
  // What the lines leave out: the theorems, and why periods are only observed.
  [[nodiscard]] std::string closing_text() const;

 private:
  [[nodiscard]] std::vector<std::string> setting_cells(const PlannedPeriod& plan) const;
  [[nodiscard]] std::string line(const std::vector<std::string>& cells) const;

  const Colours& colours_;
  std::vector<std::size_t> varying_params_;
  bool has_both_plays_ = false;
  std::vector<std::size_t> widths_;
  std::string heading_;
  std::vector<std::string> notes_;
};

}  // namespace bouton
