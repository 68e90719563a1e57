// What the run of a heap game keeps on the disk. Its checkpoint is one stage: the values so far, and the tally of the
// positions with fewer than some number of tokens. For a job that asks for no file, it does nothing.
#pragma once

#include <optional>

#include "core/table/writer.h"
#include "verify/heaps/heap_source.h"

namespace bouton {

class HeapKeeper {
 public:
  // Gives the source, which must be new, the values of the job's checkpoint.
  HeapKeeper(const Job& job, HeapSource& source);

  [[nodiscard]] Int first_unchecked() const { return first_unchecked_; }
  [[nodiscard]] const Tally& earlier_tally() const { return tally_; }

  void note_checked(Int first_unchecked, FunctionRef<Tally()> tally);
  void save_if_due();
  void save();

  // Writes the table, unless the result is partial, and says in the result whether the run resumed.
  void finish(JobResult& result);

 private:
  void resume(const std::filesystem::path& path);

  const Job& job_;
  HeapSource& source_;
  std::optional<HeapCells> cells_;
  std::string identity_;
  std::string plan_;
  std::optional<TableWriter> table_;
  Int first_unchecked_ = 0;
  Tally tally_;
  double due_ = 0;
  bool has_resumed_ = false;
  bool had_other_plan_ = false;
};

}  // namespace bouton
