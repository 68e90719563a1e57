#include "verify/report/rows.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "verify/report/escape.h"
#include "verify/report/json.h"
#include "verify/report/phrases.h"

namespace bouton {

RowWriter::RowWriter(const ExportSweep& sweep, RowKind kind, RowFormat format, Output& output)
    : sweep_(sweep), spec_(sweep.widest()), kind_(kind), format_(format), output_(output) {
  const bool is_sequence = spec_.game.piles == 1 && spec_.game.rules->states.empty() && !has_collections() &&
                           (kind == RowKind::kPPositions || kind == RowKind::kValues);
  if (format == RowFormat::kBfile && sweep.is_sweep()) throw InputError("a bfile holds one sequence, and not a sweep");
  if (format == RowFormat::kBfile && kind != RowKind::kCounts && !is_sequence) {
    throw InputError(
        "a bfile holds one sequence: the counts of any game, or the P-positions or values of single heaps or of one "
        "pile with no state");
  }
  write_header();
}

std::vector<std::string> RowWriter::column_names() const {
  std::vector<std::string> names = sweep_.names();
  std::vector<std::string> fixed = {"n", "count"};
  if (kind_ != RowKind::kCounts) {
    fixed.clear();
    if (has_outcome()) fixed.emplace_back("outcome");
    if (has_outcome() && spec_.grundy) fixed.emplace_back("grundy");
    if (kind_ == RowKind::kMismatches) names.emplace_back("claim");
    for (int pile = 0; pile < spec_.game.piles; ++pile) {
      names.push_back(has_collections() ? "heaps" : pile_column(spec_.game, pile));
    }
    for (const State& state : spec_.game.rules->states) names.push_back(state.name);
  }
  names = made_unique(std::move(names), "_", fixed);
  names.insert(names.end(), fixed.begin(), fixed.end());
  return names;
}

void RowWriter::write_header() {
  if (format_ == RowFormat::kJson) output_.write("[");
  if (format_ == RowFormat::kLatex) latex_.emplace(sweep_.words(), column_names(), 0, output_);
  if (format_ == RowFormat::kCsv) write_cells(column_names());
}

void RowWriter::start_table(const Game& game) {
  end_table();
  table_cells_ = sweep_.cells(game);
  table_fields_ = sweep_.json_fields(game);
}

void RowWriter::end_table() {
  std::ranges::sort(held_, {}, [](const auto& row) {
    return std::tie(row.second, row.first.position.piles, row.first.position.state);
  });
  write_held_rows();
  is_streaming_ = false;
}

void RowWriter::write_entry(const Entry& entry, const std::string& claim) {
  constexpr std::size_t kMostSortedRows = 100'000;
  if (is_streaming_) return write_row(entry, claim);
  held_.emplace_back(entry, claim);
  is_streaming_ = held_.size() > kMostSortedRows;
  if (is_streaming_) write_held_rows();
}

void RowWriter::write_held_rows() {
  for (const auto& [entry, claim] : held_) write_row(entry, claim);
  held_.clear();
}

void RowWriter::write_row(const Entry& entry, const std::string& claim) {
  ++rows_;
  if (is_json()) {
    // A claim's name holds nothing that JSON would escape.
    std::string fields = claim.empty() ? "" : R"("claim":")" + claim + "\",";
    append_entry_fields(fields, spec_.game, entry);
    return write_object(fields);
  }
  const std::vector<Int>& piles = entry.position.piles;
  if (format_ == RowFormat::kBfile && kind_ == RowKind::kValues) note_index(piles.empty() ? 0 : piles.front());
  std::vector<std::string> cells = table_cells_;
  if (format_ == RowFormat::kBfile && kind_ == RowKind::kPPositions) cells.push_back(std::to_string(rows_));
  if (kind_ == RowKind::kMismatches) cells.push_back(claim);
  append_position(cells, entry.position);
  if (has_outcome() && format_ != RowFormat::kBfile) cells.push_back(outcome_word(entry));
  if (has_outcome() && spec_.grundy) cells.push_back(std::to_string(entry.grundy.value()));
  write_cells(std::move(cells));
}

void RowWriter::append_position(std::vector<std::string>& cells, const Position& position) const {
  if (has_collections()) return cells.push_back(fmt::format("[{}]", fmt::join(position.piles, ", ")));
  for (const Int pile : position.piles) cells.push_back(std::to_string(pile));
  // The empty collection is the heap 0. In a sweep, a table with fewer piles leaves the rest blank.
  cells.insert(cells.end(), spec_.game.piles - position.piles.size(), is_heap_game(spec_.game) ? "0" : "");
  for (const Value& value : position.state) cells.push_back(to_string(value));
}

void RowWriter::note_index(Int index) {
  if (rows_ > 1 && index - 1 != last_index_ && warning_.empty()) warning_ = bfile_gap_warning(last_index_, index);
  last_index_ = index;
}

void RowWriter::write_count(Int bound, std::uint64_t count) {
  ++rows_;
  if (is_json()) return write_object(fmt::format(R"("n":{},"count":{})", bound, count));
  std::vector<std::string> cells = table_cells_;
  cells.insert(cells.end(), {std::to_string(bound), std::to_string(count)});
  write_cells(std::move(cells));
}

void RowWriter::write_cells(std::vector<std::string> cells) {
  if (latex_) return latex_->add_row(std::move(cells));
  for (std::string& cell : cells) make_csv_cell(cell);
  output_.write(joined(cells, format_ == RowFormat::kCsv ? "," : " ") + '\n');
}

void RowWriter::write_object(const std::string& fields) {
  if (format_ == RowFormat::kJsonLines) return output_.write('{' + table_fields_ + fields + "}\n");
  output_.write((rows_ == 1 ? "\n{" : ",\n{") + table_fields_ + fields + '}');
}

void RowWriter::finish() {
  end_table();
  if (format_ == RowFormat::kJson) output_.write("\n]\n");
  if (latex_) latex_->finish();
  output_.finish();
}

}  // namespace bouton
