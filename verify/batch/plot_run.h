// The command `plot`, for the program and the library.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "verify/batch/slice_flags.h"
#include "verify/report/progress.h"

namespace bouton {

class PlotRun {
 public:
  // What becomes of a plot that names no file.
  enum class Screen { kTerminal, kPngInMemory };

  struct Result {
    int status = 0;
    std::string bytes;
  };

  explicit PlotRun(Screen screen, Request request = {}) : screen_(screen), request_(std::move(request)) {}

  // They point into this object.
  std::vector<Flag> flags();

  // Writes the file, or to the terminal. `warn` gets whole lines, or nothing.
  Result run(Source rules, Progress& progress, const std::function<void(const std::string&)>& warn);

 private:
  [[nodiscard]] bool is_picture() const { return path_ || screen_ == Screen::kPngInMemory; }
  [[nodiscard]] Int default_max(SliceKind kind) const;
  [[nodiscard]] SliceChoice choice_of(const Job& job, SliceKind kind) const;

  Screen screen_;
  std::optional<std::string> what_;
  std::optional<std::string> path_;
  std::optional<std::string> width_;
  std::optional<std::string> title_;
  SliceFlags slice_flags_;
  Request request_;
};

}  // namespace bouton
