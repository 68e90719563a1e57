#include "verify/report/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/plain_text.h"
#include "verify/report/plot_area.h"
#include "verify/report/slice_style.h"

namespace bouton {
namespace {

constexpr double kTitleSize = 8.5;
constexpr double kLabelSize = 8;
constexpr double kSmallSize = 7;
constexpr double kMargin = 3;
constexpr double kGap = 2.5;
constexpr double kRule = 0.5;
constexpr double kTickLength = 2.5;
constexpr double kSwatch = 6;
constexpr double kScaleLength = 64;
constexpr double kStripHeight = 22;
constexpr double kLeastPixelsPerPoint = 300.0 / 72;
constexpr int kMostTicks = 8;
constexpr Colour kNoteInk{85, 85, 85};

// Long numbers are counted in thousands, millions and so on.
class AxisNumbers {
 public:
  explicit AxisNumbers(const SliceAxis& axis) {
    for (Int last = axis.last; axis.last >= 100'000 && last >= 1000; last /= 1000) ++power_;
  }

  [[nodiscard]] Drawing::Label tick(Int size) const {
    return {fmt::format("{:g}", static_cast<double>(size) / std::pow(1000, power_)), kSmallSize};
  }

  [[nodiscard]] std::string name(const std::string& pile) const {
    constexpr std::array kUnits = {"thousands", "millions", "billions", "trillions", "quadrillions", "quintillions"};
    return power_ == 0 ? pile : fmt::format("{} ({})", pile, kUnits.at(power_ - 1));
  }

 private:
  int power_ = 0;
};

// It goes down the page, and the figure is as high as that takes.
class Figure {
 public:
  Figure(const Slice& slice, SliceWords words, double width)
      : slice_(slice), words_(std::move(words)), across_(slice.across), up_(slice.up) {
    drawing_.width = width;
  }

  Drawing draw(const std::optional<std::string>& title) {
    drawing_.title = title.value_or("").empty() ? words_.title : plain_line(*title);
    if (!title || !title->empty()) add_paragraph(drawing_.title, kTitleSize, kInk);
    if (!title) add_details();
    place_area();
    const Legend legend = draw_plot_area(slice_, area_, drawing_);
    add_outline(frame_, kInk);
    std::rotate(drawing_.layers.begin() + 1, drawing_.layers.end() - 1, drawing_.layers.end());  // Under the points.
    if (!slice_.is_strip()) add_axis_up();
    add_axis_across();
    add_legend(legend);
    for (const std::string& note : legend.notes) add_paragraph(note, kSmallSize, kNoteInk);
    drawing_.height = std::ceil(y_ + kMargin);
    return std::move(drawing_);
  }

 private:
  [[nodiscard]] double line_width() const { return drawing_.width - 2 * kMargin; }

  // Puts the label's point at (x, y), where its point is so far along it and so far down.
  TextSize add_label(Drawing::Label label, double x, double y, double along = 0, double down = 0) {
    const TextSize size = size_of(label);
    label.x = x - (label.reads_upwards ? down * size.height : along * size.width);
    label.y = y + (label.reads_upwards ? along * size.width : -down * size.height);
    drawing_.labels.push_back(std::move(label));
    return size;
  }

  void add_paragraph(const std::string& text, double size, Colour colour) {
    y_ += add_label({.text = text, .size = size, .wrap = line_width(), .colour = colour}, kMargin, y_).height;
  }

  void add_details() {
    constexpr std::size_t kMostDetails = 5;
    std::vector<std::string> lines = words_.details;
    if (lines.size() > kMostDetails) {
      lines.resize(kMostDetails);
      lines.back() = fmt::format("and {} more claims", words_.details.size() + 1 - kMostDetails);
    }
    for (const std::string& line : lines) add_paragraph(line, kSmallSize, kNoteInk);
  }

  void add_boxes(std::vector<Drawing::Box> boxes, Colour colour) {
    drawing_.layers.emplace_back(Drawing::Shapes{colour, std::move(boxes)});
  }

  void add_outline(const Drawing::Box& box, Colour colour) {
    add_boxes({{box.x - kRule, box.y - kRule, box.width + 2 * kRule, kRule},
               {box.x - kRule, box.y + box.height, box.width + 2 * kRule, kRule},
               {box.x - kRule, box.y, kRule, box.height},
               {box.x + box.width, box.y, kRule, box.height}},
              colour);
  }

  [[nodiscard]] Drawing::Label name_up() const {
    const std::string name = up_.name(words_.up);
    return {.text = name, .size = kLabelSize, .wrap = line_width() / 2, .reads_upwards = name.size() > 1};
  }

  // A cell is a whole number of pixels, or a fine pattern would show false stripes in a PNG.
  void place_area() {
    const double inset = slice_.choice.is_scatter ? 4 : 0;
    const double right = kMargin + widest_tick(across_, slice_.across) / 2;
    double left = kMargin + kGap;
    if (!slice_.is_strip()) {
      const TextSize name = size_of(name_up());
      left += (name_up().reads_upwards ? name.height : name.width) + widest_tick(up_, slice_.up) + kTickLength + kGap;
    }
    const double width = drawing_.width - left - right - 2 * inset;
    const double sizes_up = static_cast<double>(slice_.up.cells()) * static_cast<double>(slice_.up.step);
    const double sizes_across = static_cast<double>(slice_.across.cells()) * static_cast<double>(slice_.across.step);
    double height = width * (slice_.choice.is_scatter ? 0.6 : std::clamp(sizes_up / sizes_across, 0.3, 1.25));
    if (slice_.is_strip()) height = kStripHeight;

    const double cell_width = width / slice_.across.cells();
    const double scale = drawing_.pixels_per_point = std::ceil(cell_width * kLeastPixelsPerPoint) / cell_width;
    const auto snapped = [&](double length) { return std::max(std::round(length * scale), 1.0) / scale; };
    if (!slice_.choice.is_scatter) height = snapped(height / slice_.up.cells()) * slice_.up.cells();
    area_ = {snapped(left + inset), snapped(y_ + 2 * kGap + inset), width, height};
    frame_ = {area_.x - inset, area_.y - inset, area_.width + 2 * inset, area_.height + 2 * inset};
    y_ = frame_.y + frame_.height;
  }

  [[nodiscard]] static double widest_tick(const AxisNumbers& numbers, const SliceAxis& axis) {
    double widest = 0;
    for (const Int tick : ticks_of(axis, kMostTicks)) widest = std::max(widest, size_of(numbers.tick(tick)).width);
    return widest;
  }

  // How far along the axis a size lies, from 0 to 1.
  [[nodiscard]] static double place_of(Int size, const SliceAxis& axis) {
    return (static_cast<double>(size) + 0.5) / static_cast<double>(axis.step) / axis.cells();
  }

  void add_axis_up() {
    std::vector<Drawing::Box> ticks;
    for (const Int tick :
         ticks_of(slice_.up, std::min(static_cast<int>(area_.height / (2 * kSmallSize)), kMostTicks))) {
      const double y = area_.y + area_.height * (1 - place_of(tick, slice_.up));
      ticks.push_back({frame_.x - kTickLength, y - kRule / 2, kTickLength, kRule});
      add_label(up_.tick(tick), frame_.x - kTickLength - kGap / 2, y, 1, 0.5);
    }
    add_boxes(ticks, kInk);
    const Drawing::Label name = name_up();
    add_label(name, kMargin, area_.y + area_.height / 2, name.reads_upwards ? 0.5 : 0, name.reads_upwards ? 0 : 0.5);
  }

  void add_axis_across() {
    const double room = widest_tick(across_, slice_.across) + 2 * kSmallSize;
    std::vector<Drawing::Box> ticks;
    double height = 0;
    for (const Int tick : ticks_of(slice_.across, std::min(static_cast<int>(area_.width / room), kMostTicks))) {
      const double x = area_.x + area_.width * place_of(tick, slice_.across);
      ticks.push_back({x - kRule / 2, y_, kRule, kTickLength});
      height = add_label(across_.tick(tick), x, y_ + kTickLength + 1, 0.5).height;
    }
    add_boxes(ticks, kInk);
    y_ += kTickLength + 1 + height;
    const Drawing::Label name{.text = across_.name(words_.across), .size = kLabelSize, .wrap = area_.width};
    y_ += add_label(name, area_.x + area_.width / 2, y_, 0.5).height + kGap;
  }

  // The legend's items flow like words. Returns the left end of the room for one.
  double take_room(const TextSize& size) {
    if (x_ > kMargin && x_ + size.width > kMargin + line_width()) end_legend_line();
    line_height_ = std::max(line_height_, size.height);
    return std::exchange(x_, x_ + size.width + 3 * kGap);
  }

  void end_legend_line() {
    y_ += std::exchange(line_height_, 0) + kGap / 2;
    x_ = kMargin;
  }

  void add_scale(const Legend::Scale& scale) {
    constexpr int kSmoothShades = 128;
    const Drawing::Label high{scale.high, kSmallSize};
    const double rest = kScaleLength + 2 * kGap + size_of(high).width;
    const Drawing::Label low{.text = scale.meaning + ": " + scale.low, .size = kSmallSize, .wrap = line_width() - rest};
    const TextSize text = size_of(low);
    const double x = take_room({text.width + rest, text.height});
    add_label(low, x, y_);
    const TextSize line = size_of(high);
    const double top = y_ + text.height - line.height;
    Drawing::Mosaic bar{{x + text.width + kGap, top + (line.height - kSwatch) / 2, kScaleLength, kSwatch},
                        scale.shades > 0 ? scale.shades : kSmoothShades,
                        {}};
    for (int i = 0; i < bar.columns; ++i) bar.colours.push_back(scale.shade(i / (bar.columns - 1.0)));
    add_outline(bar.box, kNoteInk);
    add_label(high, bar.box.x + kScaleLength + kGap, top);
    drawing_.layers.emplace_back(std::move(bar));
  }

  void add_key(const Legend::Key& key) {
    const Drawing::Label label{.text = key.meaning, .size = kSmallSize, .wrap = line_width() - kSwatch - kGap};
    const TextSize text = size_of(label);
    const double x = take_room({kSwatch + kGap + text.width, text.height});
    const double side = key.is_dot ? kSwatch * 0.6 : kSwatch;
    const Drawing::Box box{x + (kSwatch - side) / 2, y_ + 1 + (kSwatch - side) / 2, side, side};
    if (!key.is_dot) add_outline(box, kNoteInk);
    drawing_.layers.emplace_back(Drawing::Shapes{key.colour, {box}, key.is_dot});
    add_label(label, x + kSwatch + kGap, y_);
  }

  void add_legend(const Legend& legend) {
    for (const Legend::Scale& scale : legend.scales) add_scale(scale);
    for (const Legend::Key& key : legend.keys) add_key(key);
    end_legend_line();
  }

  const Slice& slice_;
  SliceWords words_;
  AxisNumbers across_;
  AxisNumbers up_;
  Drawing drawing_;
  Drawing::Box area_;   // of the cells
  Drawing::Box frame_;  // around them
  double x_ = kMargin;
  double y_ = kMargin;
  double line_height_ = 0;
};

}  // namespace

Drawing plot_picture(const Job& job, const Slice& slice, const FigureOptions& options) {
  return Figure(slice, slice_words(job, slice), options.width).draw(options.title);
}

}  // namespace bouton
