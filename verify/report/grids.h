// Writes a slice of each table of an export: as a grid, or one pile's values as a sequence.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/function_ref.h"
#include "verify/explore/value_grid.h"
#include "verify/report/export_sweep.h"
#include "verify/report/latex_table.h"

namespace bouton {

class GridWriter {
 public:
  // The place is the widest table's. Throws InputError if the format cannot hold the grids. The sweep and the output
  // must outlive the writer.
  GridWriter(const ExportSweep& sweep, SlicePlace place, bool is_sequence, RowFormat format, Output& output);

  void write(const Game& game, const ValueGrid& grid);
  void finish();

  // After `finish`: a line for standard error, or nothing. A reader of a bare sequence cannot see a gap in it.
  [[nodiscard]] std::string warning(bool is_filtered) const;

 private:
  [[nodiscard]] bool has_two_axes() const { return place_.axes.size() > 1; }
  [[nodiscard]] std::string value_text(Int value) const;
  [[nodiscard]] std::vector<std::string> key_names() const;
  void write_header(Int columns);
  void write_row(std::vector<std::string> keys, Int columns, FunctionRef<std::string(Int column)> cell);
  void write_sequence(const ValueGrid& grid);
  void write_object(const Game& game, const ValueGrid& grid);

  const ExportSweep& sweep_;
  SlicePlace place_;
  bool is_sequence_;
  RowFormat format_;
  Output& output_;
  std::optional<LatexTable> latex_;
  int tables_ = 0;
  std::optional<std::pair<Int, Int>> first_gap_;  // the sizes on either side of it; the first is -1 at the start
};

}  // namespace bouton
