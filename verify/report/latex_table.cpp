#include "verify/report/latex_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "core/base/encoding.h"
#include "core/base/interrupt.h"
#include "verify/report/escape.h"

namespace bouton {
namespace {

// For the class `article`, in points.
constexpr int kLinesAPage = 41;
constexpr double kTextWidth = 330;
constexpr double kWidestColumn = 200;  // Longer cells wrap.
constexpr double kUsualColumnGap = 12;
constexpr double kTightColumnGap = 5;

double typeset_width(std::string_view text) {
  constexpr double kDigit = 5;
  constexpr double kLetter = 7.5;
  constexpr double kPunctuation = 3.5;
  double width = 0;
  while (!text.empty()) {
    const char32_t character = take_character(text);
    const bool is_punctuation = std::u32string_view(U" ,-[]").find(character) != std::u32string_view::npos;
    width += is_punctuation ? kPunctuation : character <= U'9' ? kDigit : kLetter;
  }
  return width;
}

std::vector<double> column_widths(const std::vector<std::vector<std::string>>& rows) {
  std::vector<double> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::clamp(typeset_width(row[i]), widths[i], kWidestColumn);
  }
  return widths;
}

double room_for(std::span<const double> widths, double gap) {
  return std::accumulate(widths.begin(), widths.end(), gap * static_cast<double>(widths.size()));
}

}  // namespace

LatexTable::LatexTable(const std::string& comment, std::vector<std::string> header, std::size_t keys, Output& output)
    : keys_(keys), output_(output), page_{std::move(header)} {
  output_.write("% " + latex_comment(comment) + '\n');
}

void LatexTable::add_row(std::vector<std::string> cells) {
  double widest = 1;
  for (const std::string& cell : cells) widest = std::max(widest, typeset_width(cell));
  const int lines = static_cast<int>(std::ceil(widest / kWidestColumn));
  if (lines_ > 0 && lines_ + lines > kLinesAPage) write_page();
  lines_ += lines;
  page_.push_back(std::move(cells));
}

void LatexTable::finish() { write_page(); }

void LatexTable::write_page() {
  std::vector<std::string> header = page_.front();
  std::vector<double> widths = column_widths(page_);
  std::size_t keys = keys_;
  if (keys == 0 && room_for(widths, kTightColumnGap) > kTextWidth) {
    for (std::size_t i = 0; i < page_.size(); ++i)
      page_[i].insert(page_[i].begin(), i == 0 ? "#" : std::to_string(rows_written_ + i));
    widths = column_widths(page_);
    keys = 1;
  }
  for (std::size_t next = keys; next < widths.size();) {
    Part part{std::vector<std::size_t>(keys), keys, room_for(widths, kUsualColumnGap) > kTextWidth};
    std::iota(part.columns.begin(), part.columns.end(), 0);
    double used = room_for(std::span(widths).first(keys), kTightColumnGap);
    do {
      used += widths[next] + kTightColumnGap;
      part.columns.push_back(next++);
    } while (next < widths.size() && used + widths[next] + kTightColumnGap <= kTextWidth);
    write_tabular(part, widths);
  }
  rows_written_ += page_.size() - 1;
  page_ = {std::move(header)};
  lines_ = 0;
}

void LatexTable::write_tabular(const Part& part, const std::vector<double>& widths) {
  const auto& [columns, keys, is_tight] = part;
  throw_if_interrupted();
  std::string text = std::exchange(has_written_, true) ? "\n\\medskip\n" : "";
  if (is_tight) text += fmt::format("\\begingroup\\setlength{{\\tabcolsep}}{{{}pt}}%\n", kTightColumnGap / 2);
  text += "\\begin{tabular}{";
  for (const std::size_t column : columns) {
    text += widths[column] < kWidestColumn ? "r" : fmt::format("p{{{}pt}}", kWidestColumn);
    if (column + 1 == keys) text += '|';
  }
  text += "}\n";
  for (const auto& row : page_) {
    for (const std::size_t column : columns) {
      const std::string cell = latex_text(row[column]);
      // After \\, a bracket would open its argument.
      text += column != columns.front() ? " & " + cell : cell.starts_with('[') ? '{' + cell + '}' : cell;
    }
    text += &row == &page_.front() ? " \\\\\n\\hline\n" : " \\\\\n";
  }
  output_.write(text + (is_tight ? "\\end{tabular}\\endgroup\n" : "\\end{tabular}\n"));
}

}  // namespace bouton
