#include "verify/report/plot_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "verify/report/crowding.h"
#include "verify/report/slice_style.h"

namespace bouton {
namespace {

constexpr std::string_view kDensitySymbols = "-+*#";

bool shows_numbers(const SliceChoice& choice) { return choice.kind == SliceKind::kValues && !choice.is_scatter; }

// Each size ends under the cell that holds it.
std::string tick_line(const SliceAxis& axis, int gutter, int cell_width) {
  const int room = static_cast<int>(std::to_string(axis.last).size()) + 3;
  std::string line;
  for (const Int tick : ticks_of(axis, axis.cells() * cell_width / room - 1)) {
    const Int end = gutter + (tick / axis.step + 1) * cell_width;
    line += fmt::format(" {:>{}}", tick, std::max<Int>(end - std::ssize(line) - 1, 1));
  }
  return line;
}

class TextPlot {
 public:
  TextPlot(const Slice& slice, const Colours& colours) : slice_(slice), colours_(colours) {
    if (slice.choice.kind == SliceKind::kPPositions && slice.has_blocks() &&
        Crowding(slice, &SliceCell::marked, 1, 1).is_dense()) {
      top_share_ = top_share(slice, &SliceCell::marked);
    }
  }

  [[nodiscard]] std::string text(const SliceWords& words) const {
    std::string text = words.title + '\n';
    for (const std::string& line : words.details) text += line + '\n';
    if (slice_.has_blocks()) text += fmt::format("A cell stands for {}, and shows {}.\n", block_words(slice_), shown());
    return text + words.up + '\n' + grid() + "  " + words.across + '\n' + legend();
  }

 private:
  [[nodiscard]] std::string shown() const {
    if (top_share_) return "the density of marks among them";
    return shows_numbers(slice_.choice) ? "their least value" : "any that is marked";
  }

  [[nodiscard]] std::string symbol(int column, int row) const {
    const SliceCell& cell = slice_.at(column, row);
    if (shows_numbers(slice_.choice) && cell.mark != Mark::kNothing) {
      return (slice_.choice.marked && cell.mark == Mark::kMarked ? "*" : "") + std::to_string(cell.least_value);
    }
    if (!top_share_ || cell.mark != Mark::kMarked) return {style_of(slice_, cell.mark).symbol};
    const double level = slice_.share(&SliceCell::marked, column, row) / *top_share_ * kDensitySymbols.size();
    return {kDensitySymbols[std::clamp<std::size_t>(std::ceil(level - 1e-9), 1, kDensitySymbols.size()) - 1]};
  }

  [[nodiscard]] std::string painted(const std::string& symbol, Mark mark, int width) const {
    const std::string text = fmt::format("{:>{}}", symbol, width);
    if (mark < Mark::kMarked) return text;
    const Colour colour = style_of(slice_, mark).colour;
    return colours_.paint(fmt::format("1;38;2;{};{};{}", colour.red, colour.green, colour.blue), text);
  }

  [[nodiscard]] std::string grid() const {
    const int digits = static_cast<int>(std::to_string(slice_.up.last).size());
    const int columns = slice_.across.cells();
    int width = 0;
    for (int cell = 0; cell < std::ssize(slice_.cells); ++cell) {
      width = std::max(width, static_cast<int>(symbol(cell % columns, cell / columns).size()) + 1);
    }
    std::string text;
    for (int row = slice_.up.cells() - 1; row >= 0; --row) {
      text += fmt::format("{:>{}} |", slice_.is_strip() ? "" : std::to_string(row * slice_.up.step), digits);
      for (int column = 0; column < columns; ++column) {
        text += painted(symbol(column, row), slice_.at(column, row).mark, width);
      }
      text += '\n';
    }
    text += fmt::format("{:>{}} +{:-<{}}\n", "", digits, "", columns * width);
    return text + tick_line(slice_.across, digits + 2, width);
  }

  [[nodiscard]] std::string legend() const {
    std::string text;
    for (const Mark mark : legend_marks(slice_)) {
      const MarkStyle style = style_of(slice_, mark);
      if (!top_share_ || mark != Mark::kMarked) {
        text += fmt::format("{}  {}\n", painted({style.symbol}, mark, 2), style.meaning);
        continue;
      }
      for (std::size_t level = kDensitySymbols.size(); level > 0; --level) {
        text += fmt::format("{}  {}: up to {}\n", painted({kDensitySymbols[level - 1]}, mark, 2), style.meaning,
                            percent_words(*top_share_ * static_cast<double>(level) / kDensitySymbols.size()));
      }
    }
    return text;
  }

  const Slice& slice_;
  const Colours& colours_;
  std::optional<double> top_share_;  // if cells show their density
};

}  // namespace

std::array<int, 2> terminal_cells(const SliceChoice& choice, int terminal_columns) {
  constexpr int kGutter = 8;
  constexpr int kRows = 64;
  return {std::max((terminal_columns - kGutter) / (shows_numbers(choice) ? 4 : 2), 8),
          choice.is_scatter ? kRows / 2 : kRows};
}

std::string plot_text(const Job& job, const Slice& slice, const Colours& colours) {
  return TextPlot(slice, colours).text(slice_words(job, slice));
}

}  // namespace bouton
