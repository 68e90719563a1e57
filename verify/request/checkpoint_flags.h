#pragma once

#include <optional>
#include <vector>

#include "core/table/files.h"
#include "verify/request/request.h"
#include "verify/run/checkpoint.h"

namespace bouton {

// --checkpoint and --checkpoint-every. They belong to a whole command, and not to one of its jobs.
class CheckpointFlags {
 public:
  std::vector<Flag> flags();

  // For all the tables of the command at once. Other runs are kept out of the directory for as long as this lives.
  void apply(std::vector<PlannedJob>& tables, Growth growth = Growth::kRefused);

 private:
  std::optional<std::filesystem::path> directory_;
  std::optional<double> every_;
  std::optional<DirectoryLock> lock_;
};

}  // namespace bouton
