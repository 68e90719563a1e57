#include "verify/batch/plot_run.h"

#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <map>

#include "core/base/encoding.h"
#include "core/base/interrupt.h"
#include "core/base/plain_text.h"
#include "core/base/suggest.h"
#include "verify/batch/runner.h"
#include "verify/batch/status.h"
#include "verify/report/left_out.h"
#include "verify/report/plot.h"
#include "verify/report/plot_text.h"
#include "verify/request/claims.h"
#include "verify/request/expand.h"
#include "verify/request/numbers.h"

namespace bouton {
namespace {

PictureFormat picture_format(const std::string& path) {
  const std::string name = lower_case(path);
  if (name.ends_with(".png")) return PictureFormat::kPng;
  if (name.ends_with(".svg")) return PictureFormat::kSvg;
  if (name.ends_with(".pdf")) return PictureFormat::kPdf;
  throw InputError(fmt::format("-o: '{}' ends neither in .png nor in .svg nor in .pdf", plain_line(path)));
}

// In points.
double parse_width(const std::string& text) {
  constexpr double kMillimetre = 72 / 25.4;
  const std::map<std::string, double> units = {{"mm", kMillimetre}, {"cm", 10 * kMillimetre}, {"in", 72}, {"pt", 1}};
  double number = 0;
  const char* end = text.data() + text.size();
  std::string unit(std::from_chars(text.data(), end, number).ptr, end);
  std::erase(unit, ' ');
  const double width = units.contains(unit) ? number * units.at(unit) : 0;
  if (width > 49.9 * kMillimetre && width < 300.1 * kMillimetre) return width;
  throw InputError(
      fmt::format("--width: '{}' is not a length from 50mm to 300mm, in mm, cm, in or pt", plain_line(text)));
}

}  // namespace

std::vector<Flag> PlotRun::flags() {
  const std::vector<Flag> own = {
      {"what", "KIND", "p-positions (default), values or mismatches", &what_},
      request_flag(request_, "where", "Mark the positions that meet COND. For mismatches, a further hypothesis"),
      {"output", "FILE", "A .png, .svg or .pdf file, in place of the terminal", &path_, 'o'},
      {"width", "LENGTH", "The width of the figure, such as 12cm (default 87mm)", &width_},
      {"title", "TEXT", "In place of the figure's heading. Empty for none", &title_}};
  return own + slice_flags_.flags() +
         request_flags(request_, "piles max total play set claim check claims grundy engine threads memory");
}

PlotRun::Result PlotRun::run(Source rules, Progress& progress, const std::function<void(const std::string&)>& warn) {
  const auto kind = static_cast<SliceKind>(
      parse_choice("--what", what_.value_or("p-positions"), {"p-positions", "values", "mismatches"}));
  const bool has_claims = kind == SliceKind::kMismatches;
  if (!has_claims && chooses_claims(request_)) {
    throw InputError("--claim, --check, --claims and --grundy go with --what mismatches");
  }
  if (!is_picture() && (width_ || title_)) throw InputError("--width and --title go with -o FILE");
  const PictureFormat format = picture_format(path_.value_or(".png"));
  FigureOptions options;
  if (width_) options.width = parse_width(*width_);
  if (title_) options.title = decode_text(*title_);
  if (!request_.has_bounds()) request_.max = {default_max(kind)};
  const PlannedJob planned = plan_one_job(std::move(rules), request_, has_claims ? Purpose::kVerify : Purpose::kSolve);
  warn(left_out_warning(planned));

  std::optional<Output> output;
  if (path_ || screen_ == Screen::kTerminal) output.emplace(path_);
  const Slice slice = make_slice(watched_job(planned.job, progress), choice_of(planned.job, kind));
  warn(unmet_warning(slice.totals));
  Result result{has_claims ? status_of_checks(slice.totals) : kStatusHolds, ""};
  if (is_picture()) {
    const Drawing drawing = plot_picture(planned.job, slice, options);
    if (lacks_glyphs(drawing))
      warn("bouton: warning: some characters are in no installed font, and are drawn as boxes\n");
    result.bytes = drawing_file(drawing, format);
  } else {
    result.bytes = plot_text(planned.job, slice, Colours(STDOUT_FILENO));
  }
  throw_if_interrupted();
  if (output) {
    const auto paused = progress.pause();
    output->write(result.bytes);
    output->finish();
  }
  return result;
}

Int PlotRun::default_max(SliceKind kind) const {
  if (is_picture()) return 63;
  return kind == SliceKind::kValues ? 15 : 31;
}

SliceChoice PlotRun::choice_of(const Job& job, SliceKind kind) const {
  SliceChoice choice{kind, slice_flags_.place(job)};
  if (kind != SliceKind::kMismatches && request_.where) {
    choice.marked = where_condition(request_, job.game);
    choice.marked_text = decode_text(*request_.where);
  }
  // The terminal lists one pile's values if they fit on a line.
  const int columns = terminal_width(STDOUT_FILENO);
  choice.is_scatter = kind == SliceKind::kValues && choice.place.axes.size() == 1 &&
                      (is_picture() || pile_limit(job.bounds, 0) >= terminal_cells(choice, columns)[0]);
  if (!is_picture()) choice.most_cells = terminal_cells(choice, columns);
  return choice;
}

}  // namespace bouton
