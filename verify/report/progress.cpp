#include "verify/report/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/pulse.h"
#include "verify/report/output.h"
#include "verify/report/phrases.h"

namespace bouton {
namespace {

constexpr std::chrono::duration<double> kTick{0.2};
constexpr double kSilentSeconds = 2;
constexpr double kStillSeconds = 1;
constexpr double kLeastLogInterval = 5;
constexpr double kMostLogInterval = 300;
constexpr int kBarWidth = 16;

std::string bar(double fraction) {
  return fmt::format("[{:<{}}] ", std::string(static_cast<std::size_t>(fraction * kBarWidth), '#'), kBarWidth);
}

}  // namespace

Progress::Progress(bool quiet) : on_terminal_(is_terminal(STDERR_FILENO)) {
  if (!quiet) ticker_ = std::thread([this] { tick_until_stopped(); });
}

Progress::Progress(std::function<void(double)> listener) : on_terminal_(false), listener_(std::move(listener)) {}

Progress::~Progress() {
  {
    const auto lock = pause();
    stopped_ = true;
  }
  wake_.notify_one();
  if (ticker_.joinable()) ticker_.join();
}

void Progress::expect(const std::vector<double>& weights) {
  const std::lock_guard lock(mutex_);
  tables_start_ = seconds_now();
  tables_.assign(weights.size(), {});
  finished_ = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) tables_[i].weight = std::clamp(weights[i], 1e-9, 1e30);
}

void Progress::advance(std::size_t table, double fraction, double entries) {
  const std::lock_guard lock(mutex_);
  TableState& state = tables_[table];
  state.fraction = std::clamp(fraction, 0.0, 1.0);
  state.entries = entries;
  if (state.first_fraction < 0) {
    state.first_fraction = state.fraction;
    state.first_entries = entries;
  }
  tell_listener();
}

void Progress::finish(std::size_t table, double entries) {
  const std::lock_guard lock(mutex_);
  tables_[table].fraction = 1;
  tables_[table].entries = entries;
  ++finished_;
  announcements_.erase(table);
  tell_listener();
}

void Progress::tell_listener() {
  if (!listener_ || (finished_ < tables_.size() && seconds_now() < told_at_ + kTick.count())) return;
  told_at_ = seconds_now();
  const Sums now = sums();
  listener_(now.done / now.all);
}

void Progress::announce(std::size_t table, const std::string& line) {
  const std::lock_guard lock(mutex_);
  announcements_.emplace(table, line + '\n');
}

void Progress::print(std::string_view text) {
  const auto paused = pause();
  print_error(text);
}

void Progress::print_result(std::string_view text) {
  const auto paused = pause();
  print_out(text);
}

std::unique_lock<std::mutex> Progress::pause() {
  std::unique_lock lock(mutex_);
  erase_bar();
  return lock;
}

void Progress::erase_bar() {
  if (bar_is_shown_) print_error("\r\x1b[K");
  bar_is_shown_ = false;
}

void Progress::tick_until_stopped() {
  std::unique_lock lock(mutex_);
  double next_status = kSilentSeconds;
  double last_done = 0;
  double last_move = 0;
  while (!wake_.wait_for(lock, kTick, [this] { return stopped_; })) {
    erase_bar();
    for (const auto& [table, line] : announcements_) print_error(line);
    announcements_.clear();

    const double seconds = seconds_now() - start_;
    const Sums now = sums();
    if (std::exchange(last_done, now.done) != now.done) last_move = seconds;
    if (seconds < next_status) continue;
    const std::string line = status_line(now, seconds, seconds - last_move < kStillSeconds);
    if (on_terminal_) {
      print_error(line.substr(0, terminal_width(STDERR_FILENO) - 1));
      bar_is_shown_ = true;
    } else {
      print_error(line + '\n');
      next_status = seconds + std::clamp(seconds / 2, kLeastLogInterval, kMostLogInterval);
    }
  }
}

Progress::Sums Progress::sums() const {
  Sums sums;
  for (const TableState& table : tables_) {
    sums.all += table.weight;
    sums.done += table.weight * table.fraction;
    sums.done_here += table.weight * (table.fraction - std::max(table.first_fraction, 0.0));
    sums.entries_here += table.entries - table.first_entries;
  }
  return sums;
}

std::string Progress::status_line(const Sums& sums, double seconds, bool is_moving) const {
  const auto [all, done, done_here, entries_here] = sums;
  const double percent = std::floor(1000 * done / all) / 10;
  std::string line = fmt::format("{}{:.1f}% done", on_terminal_ ? bar(done / all) : "", percent);
  if (done_here <= 0 || !is_moving) {
    const std::string_view phase = Phase::newest_name();
    return fmt::format("{}{}: {} steps in {}", done > 0 ? line + ", " : "", phase.empty() ? "solving" : phase,
                       rounded_count(static_cast<double>(steps_taken())), duration_words(seconds));
  }
  const double solving = seconds_now() - tables_start_;
  if (entries_here > 0) line += fmt::format(", {} entries a second", rounded_count(entries_here / solving));
  line += fmt::format(", {} left", duration_words(solving * (all - done) / done_here));
  if (tables_.size() > 1) line += fmt::format(", {} of {} tables", finished_, tables_.size());
  return line;
}

}  // namespace bouton
