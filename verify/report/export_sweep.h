// What the writers of an export know of its tables. A sweep gets a column for each thing that varies in it.
#pragma once

#include <string>
#include <vector>

#include "verify/request/request.h"

namespace bouton {

enum class RowFormat { kCsv, kJson, kJsonLines, kBfile, kLatex };

class ExportSweep {
 public:
  explicit ExportSweep(const std::vector<PlannedJob>& tables);

  // The last table, which has the most piles.
  [[nodiscard]] const TableSpec& widest() const { return widest_; }
  [[nodiscard]] bool is_sweep() const { return varies_piles_ || !params_.empty(); }

  // `m` for the pile count, then params.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::vector<std::string> cells(const Game& game) const;
  // The same as the fields "m" and "params", each with a comma after it.
  [[nodiscard]] std::string json_fields(const Game& game) const;

  // The game, the piles, the bounds and the convention, as far as the tables share them.
  [[nodiscard]] std::string words() const;

 private:
  TableSpec widest_;
  bool varies_piles_ = false;
  std::vector<std::size_t> params_;
};

// A line for standard error.
std::string bfile_gap_warning(Int index, Int next_index);

// From 0: its name, or else "a1".
std::string pile_column(const Game& game, int pile);

}  // namespace bouton
