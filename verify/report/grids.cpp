#include "verify/report/grids.h"

#include <fmt/format.h>

#include "core/base/interrupt.h"
#include "verify/report/escape.h"
#include "verify/report/phrases.h"
#include "verify/report/slice_style.h"

namespace bouton {

GridWriter::GridWriter(const ExportSweep& sweep, SlicePlace place, bool is_sequence, RowFormat format, Output& output)
    : sweep_(sweep), place_(std::move(place)), is_sequence_(is_sequence), format_(format), output_(output) {
  constexpr Int kMostLatexColumns = 100'000;
  if (!is_sequence && format != RowFormat::kCsv && format != RowFormat::kLatex) {
    throw InputError("a grid is written as csv or latex");
  }
  if (format == RowFormat::kBfile && sweep.is_sweep()) throw InputError("a bfile holds one sequence, and not a sweep");
  if (format == RowFormat::kLatex && slice_ends(sweep.widest(), place_)[0] > kMostLatexColumns) {
    throw InputError(fmt::format("in latex, the sizes across go up to {} at most", with_commas(kMostLatexColumns)));
  }
}

std::string GridWriter::value_text(Int value) const {
  if (value == ValueGrid::kBlank) return "";
  if (sweep_.widest().grundy) return std::to_string(value);
  return value == 0 ? "P" : "N";
}

// The corner names both axes. A sweep of one axis needs no more than its own columns.
std::vector<std::string> GridWriter::key_names() const {
  const Game& game = sweep_.widest().game;
  const auto axis = [&](std::size_t index) {
    return is_heap_game(game) ? axis_label(game, place_, index) : pile_column(game, place_.axes[index]);
  };
  std::vector<std::string> names = sweep_.names();
  if (has_two_axes()) {
    names.push_back(axis(1) + "\\" + axis(0));
  } else if (names.empty()) {
    names.push_back(axis(0));
  } else if (format_ == RowFormat::kLatex) {
    names.back() += "\\" + axis(0);
  }
  return made_unique(std::move(names), "_");
}

void GridWriter::write_header(Int columns) {
  std::vector<std::string> names = key_names();
  if (format_ == RowFormat::kCsv)
    return write_row(std::move(names), columns, [](Int size) { return std::to_string(size); });
  const std::size_t keys = names.size();
  for (Int size = 0; size < columns; ++size) names.push_back(std::to_string(size));
  const std::string fixed = place_words(sweep_.widest().game, place_);
  latex_.emplace(sweep_.words() + (fixed.empty() ? "" : ", with " + fixed), std::move(names), keys, output_);
}

// A row of CSV may be far too long to hold as text.
void GridWriter::write_row(std::vector<std::string> keys, Int columns, FunctionRef<std::string(Int column)> cell) {
  if (latex_) {
    for (Int column = 0; column < columns; ++column) keys.push_back(cell(column));
    return latex_->add_row(std::move(keys));
  }
  for (std::string& key : keys) make_csv_cell(key);
  output_.write(joined(keys, ","));
  for (Int column = 0; column < columns; ++column) {
    throw_if_interrupted();
    output_.write(',' + cell(column));
  }
  output_.write("\n");
}

void GridWriter::write_sequence(const ValueGrid& grid) {
  const bool is_json = format_ == RowFormat::kJson || format_ == RowFormat::kJsonLines;
  if (is_json) output_.write("[");
  Int last = -1;
  for (Int size = 0; size < grid.columns; ++size) {
    throw_if_interrupted();
    const Int value = grid.at(size, 0);
    if (value == ValueGrid::kBlank) continue;
    const bool is_gap = size != last + 1 && (last >= 0 || format_ != RowFormat::kBfile);
    if (is_gap && !first_gap_) first_gap_ = {last, size};
    if (format_ == RowFormat::kBfile) {
      output_.write(fmt::format("{} {}\n", size, value));
    } else {
      output_.write((last < 0 ? "" : ",") + std::to_string(value));
    }
    last = size;
  }
  if (format_ != RowFormat::kBfile) output_.write(is_json ? "]\n" : "\n");
}

void GridWriter::write_object(const Game& game, const ValueGrid& grid) {
  if (format_ == RowFormat::kJson) output_.write(tables_ == 1 ? "[\n" : ",\n");
  output_.write('{' + sweep_.json_fields(game) + R"("values":[)");
  for (Int size = 0; size < grid.columns; ++size) {
    throw_if_interrupted();
    const Int value = grid.at(size, 0);
    output_.write((size == 0 ? "" : ",") + (value == ValueGrid::kBlank ? "null" : std::to_string(value)));
  }
  output_.write(format_ == RowFormat::kJson ? "]}" : "]}\n");
}

void GridWriter::write(const Game& game, const ValueGrid& grid) {
  ++tables_;
  if (is_sequence_ && !sweep_.is_sweep() && format_ != RowFormat::kLatex) return write_sequence(grid);
  if (format_ == RowFormat::kJson || format_ == RowFormat::kJsonLines) return write_object(game, grid);
  if (tables_ == 1) write_header(grid.columns);
  for (Int row = 0; row < grid.rows; ++row) {
    std::vector<std::string> keys = sweep_.cells(game);
    if (has_two_axes()) keys.push_back(std::to_string(row));
    if (keys.empty()) keys.emplace_back(sweep_.widest().grundy ? "G" : "outcome");
    write_row(std::move(keys), grid.columns, [&](Int column) { return value_text(grid.at(column, row)); });
  }
}

void GridWriter::finish() {
  if (format_ == RowFormat::kJson && sweep_.is_sweep()) output_.write("\n]\n");
  if (latex_) latex_->finish();
  output_.finish();
}

std::string GridWriter::warning(bool is_filtered) const {
  if (!first_gap_) return "";
  if (format_ == RowFormat::kBfile) return bfile_gap_warning(first_gap_->first, first_gap_->second);
  if (is_filtered) return "";
  return fmt::format("bouton: warning: the sequence skips the sizes that are no position, from {} on\n",
                     first_gap_->first + 1);
}

}  // namespace bouton
