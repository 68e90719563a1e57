// The checkpoint of one job: a directory that holds its result, or else the stages that its solvers have reached.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "core/solve/solver.h"
#include "core/table/blocks.h"
#include "verify/check/job.h"

namespace bouton {

// All that the result depends on. Threads and memory are not among it.
std::string identity_of(const Job& job);

void encode_tally(Encoder& encoder, const Job& job, const Tally& tally);
Tally decode_tally(Decoder& decoder, const Job& job);

// A suite may gain jobs, and change their order. Any other command is one job, and more tables make it another.
enum class Growth { kRefused, kAllowed };

// Gives each job of a command a directory of its own in this one, which the caller has locked. Throws ResourceError if
// that is another command's.
void assign_checkpoints(const std::vector<Job*>& jobs, const std::filesystem::path& directory, Growth growth);

// Whether a checkpoint in this directory keeps something of its own at that path.
bool belongs_to_checkpoint(const std::filesystem::path& path, const std::filesystem::path& directory);

// The result that the job's checkpoint holds, or else that of `run`, which it holds from then on.
// Throws ResourceError, and removes nothing, if the checkpoint is damaged or another job's.
JobResult run_unless_finished(const Job& job, const std::function<JobResult()>& run);

// Whether some solver has saved a stage in this directory, which need not exist.
bool has_stages(const std::filesystem::path& directory);

// Processes that share a table keep their stages here, each in a directory that is named by its rank.
std::filesystem::path shares_directory(const Storage& storage, int processes);

// Throws ResourceError if the job's checkpoint holds the stages of another number of processes.
void require_process_count(const Storage& storage, int processes);

// How far a run has come: all slices before this one are solved and counted.
struct Stage {
  std::uint64_t slice = 0;
  Tally tally;
  Directory blocks;  // of the table that is being stored
};

// The stages of one solver. Each plan has its own, so a plan that will be given up does not overwrite the next one's.
class Stages {
 public:
  Stages(const Job& job, Solver& solver);

  // The slices of the saved stages, ascending.
  [[nodiscard]] std::vector<std::uint64_t> slices() const;
  [[nodiscard]] bool has_other_plans() const;
  [[nodiscard]] std::filesystem::path table_draft() const;

  // The solver must be freshly allocated.
  Stage load(std::uint64_t slice);
  // The solver must be between sections. Earlier stages stay until `keep_only`.
  void save(const Stage& stage);
  void keep_only(std::uint64_t slice);

 private:
  [[nodiscard]] std::uint64_t section_at(std::uint64_t slice) const;
  [[nodiscard]] std::filesystem::path file_of(std::uint64_t section) const;

  const Job& job_;
  Solver& solver_;
  std::string identity_;
  std::string plan_;
  std::string prefix_;
};

}  // namespace bouton
