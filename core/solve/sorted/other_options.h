// The moves of a sorted game that do not run along a line. Each option is sorted, ranked and looked up in the table.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/function_ref.h"
#include "core/solve/sorted/block_cursor.h"
#include "core/solve/sorted/sorted_worker.h"

namespace bouton {

// Each thread needs its own.
class OtherOptions {
 public:
  OtherOptions(const SortedMachinery& shared, const BlockCursor& cursor, ScalarMachine& machine);

  // Calls `visit` with the table index of each such option of a cell, until it returns true.
  bool any(std::size_t bit, std::size_t plane, Turn& turn, FunctionRef<bool(std::uint64_t)> visit);

  // Whether the position has a move of any kind.
  bool has_option(std::size_t bit, std::size_t plane);

 private:
  template <typename Visit>
  LoopResult run(const MoveLoops& loops, std::vector<Int>& registers, std::size_t bit, Visit visit);
  bool interpret(std::size_t bit, std::size_t plane, const std::vector<std::size_t>& moves,
                 const std::function<bool(const Position&)>& visit);
  std::optional<std::uint64_t> solved_rank(std::size_t bit, Turn& turn);

  const SortedMachinery& shared_;
  const BlockCursor& cursor_;
  ScalarMachine& machine_;
  std::vector<std::vector<Int>> move_registers_;  // for each plane
  std::vector<std::vector<Int>> option_registers_;
  std::vector<Int> option_;
  std::vector<std::size_t> all_moves_;
};

}  // namespace bouton
