// Writes the rows of an export as they come, in one of its formats.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "verify/report/export_sweep.h"
#include "verify/report/latex_table.h"

namespace bouton {

// What the rows of an export are.
enum class RowKind { kPPositions, kValues, kCounts, kMismatches, kOutcomes };

class RowWriter {
 public:
  // Throws InputError if the format cannot hold such rows. The sweep and the output must outlive the writer.
  RowWriter(const ExportSweep& sweep, RowKind kind, RowFormat format, Output& output);

  // Before each table's rows.
  void start_table(const Game& game);

  // A short table is sorted by claim, piles and state. A long one keeps the order that its entries come in.
  void write_entry(const Entry& entry, const std::string& claim = "");
  void write_count(Int bound, std::uint64_t count);
  void finish();

  // After `finish`: a line for standard error, or nothing.
  [[nodiscard]] const std::string& warning() const { return warning_; }

 private:
  [[nodiscard]] std::vector<std::string> column_names() const;
  [[nodiscard]] bool is_json() const { return format_ == RowFormat::kJson || format_ == RowFormat::kJsonLines; }
  [[nodiscard]] bool has_outcome() const { return kind_ != RowKind::kPPositions; }
  [[nodiscard]] bool has_collections() const { return is_heap_game(spec_.game) && spec_.bounds.total; }
  void write_header();
  void end_table();
  void write_held_rows();
  void write_row(const Entry& entry, const std::string& claim);
  void append_position(std::vector<std::string>& cells, const Position& position) const;
  void note_index(Int index);
  void write_cells(std::vector<std::string> cells);
  void write_object(const std::string& fields);

  const ExportSweep& sweep_;
  const TableSpec& spec_;
  RowKind kind_;
  RowFormat format_;
  Output& output_;
  std::optional<LatexTable> latex_;
  std::vector<std::string> table_cells_;  // that begin each row of this table
  std::string table_fields_;
  bool is_streaming_ = false;
  std::uint64_t rows_ = 0;
  Int last_index_ = 0;
  std::string warning_;
  std::vector<std::pair<Entry, std::string>> held_;
};

}  // namespace bouton
