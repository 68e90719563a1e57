#include "verify/report/plot.h"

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
#include "verify/catalog/catalog.h"
#include "verify/cli/command.h"
#include "verify/cli/slice_flags.h"
#include "verify/report/left_out.h"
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

class PlotCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "plot",
        "Draw a slice of a game, or one pile's values",
        {game_operand(game_)},
        {{"what", "KIND", "p-positions (default), values or mismatches", &what_},
         request_flag(request_, "where", "Mark the positions that meet COND. For mismatches, a further hypothesis"),
         {"output", "FILE", "A .png, .svg or .pdf file, in place of the terminal", &path_, 'o'},
         {"width", "LENGTH", "The width of the figure, such as 12cm (default 87mm)", &width_},
         {"title", "TEXT", "In place of the figure's heading. Empty for none", &title_}},
        {"wythoff --max 100 -o wythoff.png", "wythoff --max 200 --where 'G == 1' -o ones.pdf",
         "nim --piles 3 --axes 1,3 --at 2=5 --what values", "pointer --at 3=1 --state p=1 --what mismatches"}};
    usage.add(slice_flags_.flags());
    usage.add(request_flags(request_, "piles max total play set claim check claims grundy engine threads memory"));
    return usage.add({quiet_flag(quiet_)});
  }

  int run() override {
    const auto kind = static_cast<SliceKind>(
        parse_choice("--what", what_.value_or("p-positions"), {"p-positions", "values", "mismatches"}));
    const bool has_claims = kind == SliceKind::kMismatches;
    if (!has_claims && chooses_claims(request_)) {
      throw InputError("--claim, --check, --claims and --grundy go with --what mismatches");
    }
    if (!path_ && (width_ || title_)) throw InputError("--width and --title go with -o FILE");
    const PictureFormat format = picture_format(path_.value_or(".png"));
    FigureOptions options;
    if (width_) options.width = parse_width(*width_);
    if (title_) options.title = decode_text(*title_);
    if (!request_.has_bounds()) request_.max = {default_max(kind)};
    Progress progress(quiet_);
    const PlannedJob planned =
        plan_one_job(game_source(*game_), request_, has_claims ? Purpose::kVerify : Purpose::kSolve);
    progress.print(left_out_warning(planned));

    Output output(path_);
    const Slice slice = make_slice(watched_job(planned.job, progress), choice_of(planned.job, kind));
    progress.print(unmet_warning(slice.totals));
    const int status = has_claims ? status_of_checks(slice.totals) : kStatusHolds;
    const std::string drawn = path_ ? picture_file(plot_picture(planned.job, slice, options), format, progress)
                                    : plot_text(planned.job, slice, Colours(STDOUT_FILENO));
    throw_if_interrupted();
    const auto paused = progress.pause();
    output.write(drawn);
    output.finish();
    return status;
  }

 private:
  static std::string picture_file(const Drawing& drawing, PictureFormat format, Progress& progress) {
    if (lacks_glyphs(drawing)) {
      progress.print("bouton: warning: some characters are in no installed font, and are drawn as boxes\n");
    }
    return drawing_file(drawing, format);
  }

  [[nodiscard]] Int default_max(SliceKind kind) const {
    if (path_) return 63;
    return kind == SliceKind::kValues ? 15 : 31;
  }

  [[nodiscard]] SliceChoice choice_of(const Job& job, SliceKind kind) const {
    SliceChoice choice{kind, slice_flags_.place(job)};
    if (kind != SliceKind::kMismatches && request_.where) {
      choice.marked = where_condition(request_, job.game);
      choice.marked_text = decode_text(*request_.where);
    }
    // The terminal lists one pile's values if they fit on a line.
    const int columns = terminal_width(STDOUT_FILENO);
    choice.is_scatter = kind == SliceKind::kValues && choice.place.axes.size() == 1 &&
                        (path_ || pile_limit(job.bounds, 0) >= terminal_cells(choice, columns)[0]);
    if (!path_) choice.most_cells = terminal_cells(choice, columns);
    return choice;
  }

  std::optional<std::string> game_;
  std::optional<std::string> what_;
  std::optional<std::string> path_;
  std::optional<std::string> width_;
  std::optional<std::string> title_;
  SliceFlags slice_flags_;
  Request request_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> plot_command() { return std::make_unique<PlotCommand>(); }

}  // namespace bouton
