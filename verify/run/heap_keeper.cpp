#include "verify/run/heap_keeper.h"

#include <algorithm>
#include <limits>

#include "core/base/pulse.h"
#include "core/base/restore.h"
#include "core/space/collections.h"
#include "core/table/checkpoint_file.h"
#include "core/table/heap_cells.h"
#include "verify/check/tally.h"
#include "verify/run/keeper.h"

namespace bouton {
namespace {

constexpr std::string_view kHeapStageName = "stage-heaps";

}  // namespace

HeapKeeper::HeapKeeper(const Job& job, HeapSource& source)
    : job_(job), source_(source), cells_(source.planned_cells()), tally_(empty_tally(job)) {
  if (!job.store_table.empty()) table_.emplace(job.store_table);
  // A search that skipped the positions already counted would leave them out of its table.
  if (job.checkpoint.empty() || (!cells_ && job.read_table.empty())) return;
  identity_ = identity_of(job);
  Encoder plan;
  encode_heap_cells(plan, cells_);
  plan_ = plan.bytes();
  std::error_code error;
  if (const auto path = job.checkpoint / kHeapStageName; std::filesystem::exists(path, error) || error) resume(path);
  due_ = next_save_time(job, 0);
}

// run_unless_finished has compared its identity.
void HeapKeeper::resume(const std::filesystem::path& path) {
  const Phase phase("reading the checkpoint");
  CheckpointFile file(path);
  file.check_rest();
  file.file().blaming_damage([&] {
    Decoder head(file.head());
    head.text();
    had_other_plan_ = head.text() != plan_;
    if (had_other_plan_) return;
    first_unchecked_ = head.number(0, most_tokens(job_.bounds) + 1);
    tally_ = decode_tally(head, job_);
    std::vector<std::uint32_t> values;
    for (std::uint64_t cell = 0; !head.is_done(); values.clear()) {
      const std::string bytes = decompress(head.text(), kCellsInHeapBlock * kMaxCountBytes);
      for (Decoder block(bytes); !block.is_done(); ++cell) {
        require_form(cells_ && cell < cells_->count, "it has too many values");
        const auto value = static_cast<std::uint32_t>(block.count_up_to(UINT32_MAX));
        if (cell >= source_.solved_cells()) values.push_back(value);
      }
      pulse(values.size());
      source_.append(values);
    }
    has_resumed_ = true;
  });
}

void HeapKeeper::note_checked(Int first_unchecked, FunctionRef<Tally()> tally) {
  if (identity_.empty()) return;
  tally_ = tally();
  first_unchecked_ = first_unchecked;
}

void HeapKeeper::save_if_due() {
  if (identity_.empty() || seconds_now() < due_) return;
  const double start = seconds_now();
  save();
  due_ = next_save_time(job_, seconds_now() - start);
}

void HeapKeeper::save() {
  if (identity_.empty()) return;
  const Phase phase("saving a checkpoint");
  Encoder head;
  encode_tally(head.text(identity_).text(plan_).number(first_unchecked_), job_, tally_);
  const std::uint64_t count = cells_ ? std::min(source_.solved_cells(), cells_->count) : 0;
  Compressor compressor;
  std::vector<std::uint32_t> values;
  for (std::uint64_t first = 0; first < count; first += values.size()) {
    values.resize(std::min(count - first, kCellsInHeapBlock));
    source_.read(first, values);
    Encoder block;
    for (const std::uint32_t value : values) block.count(value);
    head.text(compressor.compress(block.bytes()));
  }
  Grace endless(std::numeric_limits<double>::infinity());
  const Restore grace(thread_grace, &endless);
  write_checkpoint_file(job_.checkpoint / kHeapStageName, head.bytes());
}

void HeapKeeper::finish(JobResult& result) {
  result.resumed = has_resumed_;
  if (had_other_plan_)
    result.notes.emplace_back(
        "The checkpoint is of a solver that planned differently, so this table was started again.");
  if (!table_ || result.partial) return;
  const Phase phase("writing the table");
  if (cells_) {
    source_.solve_to(most_tokens(job_.bounds));
    write_heap_cells(*table_, cells_->count,
                     [&](std::uint64_t first, std::span<std::uint32_t> values) { source_.read(first, values); });
  } else {
    BlockBuffer blocks(*table_);
    source_.list([&](const Position& position, Int value) { blocks.add(position, value); });
    blocks.flush();
  }
  TableHeader header = header_of(job_, result.tally, std::nullopt);
  header.has_grundy = true;
  header.heap_cells = cells_;
  table_->commit(header);
}

}  // namespace bouton
