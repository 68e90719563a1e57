#include "verify/request/checkpoint_flags.h"

#include "verify/request/numbers.h"

namespace bouton {

std::vector<Flag> CheckpointFlags::flags() {
  return {{"checkpoint", "DIR", "Save progress there, and go on from it when the command runs again", &directory_},
          {"checkpoint-every", "SECONDS", "How often to save (default 300)",
           FlagParser{[this](const std::string& text) { every_ = parse_seconds("--checkpoint-every", text); }}}};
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
