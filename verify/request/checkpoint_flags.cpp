#include "verify/request/checkpoint_flags.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "core/base/plain_text.h"

namespace bouton {
namespace {

double parse_seconds(const std::string& text) {
  double seconds = -1;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, seconds).ptr == end && std::isfinite(seconds) && seconds >= 0) return seconds;
  throw InputError(
      fmt::format("--checkpoint-every: '{}' is not a number of seconds, such as 600 or 0.5", plain_line(text)));
}

}  // namespace

std::vector<Flag> CheckpointFlags::flags() {
  return {{"checkpoint", "DIR", "Save progress there, and go on from it when the command runs again", &directory_},
          {"checkpoint-every", "SECONDS", "How often to save (default 300)",
           FlagParser{[this](const std::string& text) { every_ = parse_seconds(text); }}}};
}

void CheckpointFlags::apply(std::vector<PlannedJob>& tables, Growth growth) {
  if (every_ && !directory_) throw InputError("--checkpoint-every needs --checkpoint DIR");
  if (!directory_) return;
  if (directory_->empty()) throw InputError("--checkpoint: the name of the directory is empty");
  std::vector<Job*> jobs;
  for (PlannedJob& table : tables) {
    if (every_) table.job.checkpoint_every = *every_;
    jobs.push_back(&table.job);
  }
  make_directories(*directory_);
  lock_.emplace(*directory_);
  assign_checkpoints(jobs, *directory_, growth);
}

}  // namespace bouton
