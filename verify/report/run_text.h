// The text of `verify` and `solve`: a part for each table as it finishes, and an ending.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verify/report/sweep_lines.h"

namespace bouton {

class RunText {
 public:
  // The jobs and the colours must outlive it.
  RunText(const std::vector<PlannedJob>& jobs, const Colours& colours);

  // In the order of the jobs.
  std::string text_for(TableReport table);

  // The sentences to cite. There are none if some claim fails.
  [[nodiscard]] std::string citation() const;
  [[nodiscard]] std::string ending() const;

 private:
  const std::vector<PlannedJob>& jobs_;
  const Colours& colours_;
  std::optional<SweepLines> lines_;
  std::vector<TableReport> tables_;  // without their counterexamples
};

}  // namespace bouton
