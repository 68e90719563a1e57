// A slice as a figure, with its heading, axes and legend. A table's default picture, in memory, is
//   drawing_file(plot_picture(job, default_slice(job)), PictureFormat::kPng)
#pragma once

#include <optional>
#include <string>

#include "verify/explore/slice.h"
#include "verify/report/drawing.h"

namespace bouton {

struct FigureOptions {
  double width = 246;                // in points. This is a column of a journal that has two.
  std::optional<std::string> title;  // in place of the heading; empty for none
};

Drawing plot_picture(const Job& job, const Slice& slice, const FigureOptions& options = {});

}  // namespace bouton
