// A table that is solved once, on all threads, and then kept in memory.
#pragma once

#include <mutex>
#include <optional>

#include "core/rules/evaluator.h"
#include "verify/explore/position_box.h"

namespace bouton {

class HeldTable {
 public:
  // Throws InputError if the bounds hold no position.
  explicit HeldTable(Job job);

  [[nodiscard]] const TableSpec& spec() const { return spec_; }
  [[nodiscard]] const JobResult& result() const { return result_; }
  // The values that the box or the rows have.
  [[nodiscard]] const StateLists& states() const { return states_; }
  // Nothing for multisets and collections, or if a total would leave most of a large box empty.
  [[nodiscard]] const std::optional<PositionBox>& box() const { return box_; }

  // Nothing if it is no position, or is outside the bounds. The piles of a sorted table may come in any order.
  [[nodiscard]] std::optional<Entry> at(Position position) const;

  // In order. N-positions can be asked for only if the table has Grundy values.
  [[nodiscard]] PositionRows rows(bool with_n_positions) const;

 private:
  [[nodiscard]] std::optional<Int> value_of(const Position& position) const;

  TableSpec spec_;
  std::uint64_t memory_;
  JobResult result_;
  StateLists states_;
  std::optional<PositionBox> box_;
  std::optional<PositionRows> rows_;  // without Grundy values, only the P-positions
  Game unsorted_;
  mutable std::mutex evaluator_mutex_;
  mutable Evaluator evaluator_;
};

}  // namespace bouton
