// The audit derives each entry of a stored table again from the entries of its options. In a game where play ends, only
// the right table passes. It uses the scalar evaluator and the table's reader, and nothing of the planner or the tiles.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/table/reader.h"

namespace bouton {

struct AuditOptions {
  std::vector<Int> max;  // if not empty, only the entries with each pile within its bound
  std::size_t show = 10;
  int threads = 1;
  std::uint64_t memory = std::uint64_t{1} << 32;

  std::function<void(double entries, double seconds)> on_estimate;   // once, before the work
  std::function<void(double fraction, double entries)> on_progress;  // from any thread, but never two at once
};

struct AuditFault {
  Position position;
  std::string problem;  // completes a sentence that starts with the position
};

struct AuditResult {
  std::uint64_t entries = 0;  // those beyond the bounds too
  std::uint64_t fault_count = 0;
  std::vector<AuditFault> faults;  // the smallest, in order
  std::string wrong_counts;        // a sentence, if the header's counts are not those of the entries
  bool is_whole = true;            // `max` left out nothing inside the bounds
  double seconds = 0;

  [[nodiscard]] bool passes() const { return fault_count == 0 && wrong_counts.empty(); }
  void add_fault(AuditFault fault, std::size_t most_kept);
  void compare_counts(const TableHeader& header, std::uint64_t positions, std::uint64_t p_positions);
};

// Throws ResourceError if the file is damaged.
AuditResult audit(const StoredTable& table, const AuditOptions& options);

}  // namespace bouton
