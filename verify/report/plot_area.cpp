#include "verify/report/plot_area.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/wording.h"
#include "verify/report/crowding.h"
#include "verify/report/slice_style.h"

namespace bouton {
namespace {

constexpr double kPointSize = 1.5;
constexpr double kMismatchSize = 3.5;
constexpr double kLargestScatterPoint = 3;

class PlotArea {
 public:
  PlotArea(const Slice& slice, const Drawing::Box& area, Drawing& drawing)
      : slice_(slice),
        area_(area),
        drawing_(drawing),
        columns_(slice.across.cells()),
        rows_(slice.up.cells()),
        cell_width_(area.width / columns_),
        cell_height_(area.height / rows_) {}

  Legend draw() {
    if (slice_.choice.is_scatter) {
      draw_scatter();
    } else if (slice_.choice.kind == SliceKind::kValues) {
      draw_values();
    } else {
      draw_outcomes();
    }
    for (const Mark mark : legend_marks(slice_)) {
      const MarkStyle style = style_of(slice_, mark);
      if (!without_key_.contains(mark)) legend_.keys.push_back({style.colour, style.meaning, dotted_.contains(mark)});
    }
    if (slice_.has_blocks() && has_points_) {
      legend_.notes.push_back(fmt::format("A mark stands for at least one in a block of {}.", block_words(slice_)));
    }
    const bool has_marks = std::ranges::any_of(slice_.cells, [](const SliceCell& cell) { return cell.marked > 0; });
    if (slice_.choice.marked && !has_marks) legend_.notes.emplace_back("No position meets the condition.");
    return legend_;
  }

 private:
  using Count = std::uint64_t SliceCell::*;
  using CellTest = std::function<bool(int column, int row)>;

  [[nodiscard]] CellTest has_mark(Mark mark) const {
    return [this, mark](int column, int row) { return slice_.at(column, row).mark == mark; };
  }

  [[nodiscard]] Drawing::Box cell_box(int column, int row) const {
    return {area_.x + column * cell_width_, area_.y + (rows_ - 1 - row) * cell_height_, cell_width_, cell_height_};
  }

  [[nodiscard]] Crowding crowding(Count count, double point) const {
    return {slice_, count, point / cell_width_, point / cell_height_};
  }

  // Neighbours in a row share a box, which keeps the file small.
  void draw_cells(const CellTest& is_drawn, Colour colour) {
    Drawing::Shapes cells{colour, {}};
    for (int row = 0; row < rows_; ++row) {
      for (int column = 0; column < columns_; ++column) {
        if (!is_drawn(column, row)) continue;
        const int first = column;
        while (column + 1 < columns_ && is_drawn(column + 1, row)) ++column;
        cells.boxes.push_back(cell_box(first, row));
        cells.boxes.back().width *= column + 1 - first;
      }
    }
    drawing_.layers.emplace_back(std::move(cells));
  }

  // A cell that is small one way only, as in a strip, becomes a bar. Returns whether they are dots.
  bool draw_points(const CellTest& is_drawn, Colour colour, double size) {
    const bool are_dots = slice_.choice.is_scatter || std::max(cell_width_, cell_height_) < size;
    const double width = are_dots ? size : std::max(cell_width_, size / 2);
    const double height = are_dots ? size : std::max(cell_height_, size / 2);
    Drawing::Shapes points{colour, {}, are_dots};
    for (int row = 0; row < rows_; ++row) {
      for (int column = 0; column < columns_; ++column) {
        if (!is_drawn(column, row)) continue;
        const Drawing::Box cell = cell_box(column, row);
        points.boxes.push_back({cell.x + (cell.width - width) / 2, cell.y + (cell.height - height) / 2, width, height});
      }
    }
    has_points_ |= !points.boxes.empty();
    drawing_.layers.emplace_back(std::move(points));
    return are_dots;
  }

  void draw_mark(Mark mark, double size, bool is_dense) {
    const Colour colour = style_of(slice_, mark).colour;
    if (is_dense) return draw_cells(has_mark(mark), colour);
    if (draw_points(has_mark(mark), colour, size)) dotted_.insert(mark);
  }

  void draw_mosaic(const std::function<Colour(int column, int row)>& colour_of) {
    Drawing::Mosaic mosaic{area_, columns_, {}};
    for (int row = rows_ - 1; row >= 0; --row) {
      for (int column = 0; column < columns_; ++column) mosaic.colours.push_back(colour_of(column, row));
    }
    drawing_.layers.emplace_back(std::move(mosaic));
  }

  [[nodiscard]] Colour background(int column, int row) const {
    return style_of(slice_, slice_.at(column, row).positions == 0 ? Mark::kNothing : Mark::kPlain).colour;
  }

  // `claims` is how many times a position can be counted.
  void draw_density(Count count, Colour colour, const std::string& meaning, double claims = 1) {
    // An even density at the top of its own scale would be one dark square.
    const bool is_even = top_share(slice_, count) < 2 * slice_.share(count);
    const double top = std::min(top_share(slice_, count) * (is_even ? 4 : 1), claims);
    const auto shade = [colour](double place) { return density_shade(colour, place); };
    draw_mosaic([&](int column, int row) {
      const double share = slice_.share(count, column, row);
      return share == 0 ? background(column, row) : shade(std::min(share / top, 1.0));
    });
    legend_.scales.push_back({shade, meaning, "near 0", percent_words(top / claims)});
    legend_.notes.push_back(fmt::format("Shading shows the density in each block of {}{}.", block_words(slice_),
                                        claims > 1 ? ", as the mean over the claims" : ""));
    legend_.notes.push_back(
        fmt::format("Over the whole picture it is {}.", percent_words(slice_.share(count) / claims)));
    draw_lone_points(count);
  }

  // Rare values matter as much as common ones, so this scale is logarithmic.
  void draw_value_density() {
    const double low = 1 / static_cast<double>(slice_.across.step);
    const double top = std::max(top_share(slice_, &SliceCell::positions), 2 * low);
    const auto shade = [](double place) { return value_shade(0.25 + 0.75 * place); };
    draw_mosaic([&](int column, int row) {
      const double share = slice_.share(&SliceCell::positions, column, row);
      return share == 0 ? kPaper : shade(std::log(std::max(share, low) / low) / std::log(top / low));
    });
    legend_.scales.push_back({shade, "share (log scale)", percent_words(low), percent_words(top)});
    legend_.notes.push_back(fmt::format("Shading shows the density in each block of {}.", block_words(slice_)));
    draw_lone_points(&SliceCell::positions);
  }

  // One shaded cell is too small to see.
  void draw_lone_points(Count count) {
    const Crowding near = crowding(count, kPointSize);
    const bool had_points = std::exchange(has_points_, false);
    const bool are_dots =
        draw_points([&](int column, int row) { return slice_.at(column, row).*count > 0 && near.is_lone(column, row); },
                    kInk, kPointSize);
    if (std::exchange(has_points_, had_points)) legend_.keys.push_back({kInk, "isolated case", are_dots});
  }

  void draw_outcomes() {
    const bool has_many_mismatches = crowding(&SliceCell::mismatches, kMismatchSize).is_dense();
    if (has_many_mismatches && slice_.has_blocks()) {
      without_key_ = {Mark::kWrongP, Mark::kWrongN, Mark::kMarked, slice_.has_plain ? Mark::kPlain : Mark::kNothing};
      return draw_density(&SliceCell::mismatches, style_of(slice_, Mark::kWrongP).colour, "mismatches",
                          static_cast<double>(slice_.claims));
    }
    const MarkStyle marked = style_of(slice_, Mark::kMarked);
    const bool is_dense = crowding(&SliceCell::marked, kPointSize).is_dense();
    if (is_dense && slice_.has_blocks()) {
      without_key_ = {Mark::kMarked};
      draw_density(&SliceCell::marked, marked.colour, marked.meaning);
    } else {
      const Colour grey = style_of(slice_, slice_.has_plain ? Mark::kPlain : Mark::kNothing).colour;
      draw_cells([&](int column, int row) { return background(column, row) == grey; }, grey);
      draw_mark(Mark::kMarked, kPointSize, is_dense);
    }
    for (const Mark mark : {Mark::kWrongN, Mark::kWrongP}) draw_mark(mark, kMismatchSize, has_many_mismatches);
  }

  [[nodiscard]] static double mean_value(const SliceCell& cell) {
    return cell.positions == 0 ? 0 : cell.value_sum / static_cast<double>(cell.positions);
  }

  void draw_values() {
    const double low = slice_.has_blocks() || slice_.choice.marked ? 0 : 1;
    const double high = std::ceil(mean_value(std::ranges::max(slice_.cells, {}, mean_value)));
    const auto place = [&](const SliceCell& cell) {
      return std::max(mean_value(cell) - low, 0.0) / std::max(high - low, 1.0);
    };
    draw_mosaic([&](int column, int row) {
      const SliceCell& cell = slice_.at(column, row);
      return cell.positions == 0 ? kPaper : value_shade(place(cell));
    });
    const auto number = [](double value) { return with_commas(static_cast<std::uint64_t>(value)); };
    if (high > low) {
      const int shades = slice_.has_blocks() ? 0 : static_cast<int>(std::min(high - low + 1, 256.0));
      legend_.scales.push_back(
          {value_shade, slice_.has_blocks() ? "mean value" : "value", number(low), number(high), shades});
    } else if (high == low) {
      legend_.keys.push_back({value_shade(0), "value " + number(low)});
    }

    const bool is_dense = crowding(&SliceCell::marked, kPointSize).is_dense();
    if (!slice_.has_blocks()) {
      draw_mark(Mark::kMarked, kPointSize, is_dense);
      return write_values(high, place);
    }
    legend_.notes.push_back(fmt::format("Shading shows the mean of each block of {}.", block_words(slice_)));
    if (!is_dense) return draw_mark(Mark::kMarked, kPointSize, false);
    without_key_ = {Mark::kMarked};
    legend_.notes.push_back(fmt::format(
        "{} are too dense to mark.", slice_.choice.marked ? "The positions that meet the condition" : "P-positions"));
  }

  // Only where they fit.
  void write_values(double largest, const std::function<double(const SliceCell&)>& place) {
    constexpr double kLeastSize = 5;
    constexpr double kLargestSize = 7.5;
    constexpr double kDigitWidth = 0.75;  // of the size, with a gap
    const auto digits = static_cast<double>(std::to_string(static_cast<Int>(largest)).size());
    const double size =
        std::min({kLargestSize, cell_height_ * kDigitWidth, cell_width_ / (digits * kDigitWidth + 0.2)});
    if (size < kLeastSize) return;
    for (int index = 0; index < std::ssize(slice_.cells); ++index) {
      const SliceCell& cell = slice_.cells[index];
      if (cell.positions == 0) continue;
      Drawing::Label label{std::to_string(cell.least_value), size};
      const TextSize text = size_of(label);
      const Drawing::Box box = cell_box(index % columns_, index / columns_);
      label.x = box.x + (box.width - text.width) / 2;
      label.y = box.y + (box.height - text.height) / 2;
      label.colour = cell.mark == Mark::kMarked || place(cell) > 0.55 ? kPaper : kInk;
      drawing_.labels.push_back(label);
    }
  }

  // Rows that lie apart stay readable as lines, however many points they have.
  void draw_scatter() {
    const double size = std::clamp(2 * cell_width_, kPointSize * 0.8, kLargestScatterPoint);
    const bool is_dense =
        slice_.across.step > 1 && cell_height_ < 2 * size && crowding(&SliceCell::positions, size).is_dense();
    if (is_dense) {
      without_key_ = {Mark::kPlain};
      draw_value_density();
    } else {
      draw_mark(Mark::kPlain, size, false);
    }
    draw_mark(Mark::kMarked, std::max(size, kPointSize * 1.2), false);
  }

  const Slice& slice_;
  Drawing::Box area_;
  Drawing& drawing_;
  int columns_;
  int rows_;
  double cell_width_;
  double cell_height_;
  Legend legend_;
  std::set<Mark> dotted_;
  std::set<Mark> without_key_;
  bool has_points_ = false;
};

}  // namespace

Legend draw_plot_area(const Slice& slice, const Drawing::Box& area, Drawing& drawing) {
  return PlotArea(slice, area, drawing).draw();
}

}  // namespace bouton
