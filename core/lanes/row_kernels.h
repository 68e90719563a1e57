// Vector kernels that settle a tile row by row, where the moves inside it are rays.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "core/lanes/bits.h"

namespace bouton {

// Takes the first open cell of each row, in order. A cell is open if it is allowed, is in neither of `marked`, and lies
// on no ray from a cell that was taken: down its column, or along the diagonal that moves `slope` lanes a row.
struct FirstOpenRows {
  std::array<const Word*, 2> marked{};
  Bits allowed;  // not none
  bool has_column = false;
  int slope = 0;                      // 0 for no diagonal
  Word* found = nullptr;              // all 0 to start with
  std::uint32_t* occupied = nullptr;  // gets the words that are set in `found`
  Word* packed = nullptr;             // gets their values
};
// Returns how many were taken, or nothing, with nothing done, if the rows are too long to keep in registers.
std::optional<std::size_t> take_first_open(const FirstOpenRows& job, const Extent& extent);

// Rays with guards, in one or more planes. All start from one set of seeds, and run along a row or down a column. No
// ray along the row reaches the cells up to its first seed, so that seed follows from the columns alone. It then
// reaches all later cells.
struct GuardedPlane {
  const Word* allowed = nullptr;
  const Word* marked = nullptr;
  const Word* sees_row = nullptr;  // where the ray along the row is a move
  const Word* sees_column = nullptr;
  const Word* is_seed = nullptr;  // where a cell that is found in this plane is one
  Word* found = nullptr;          // gets the allowed cells that are not marked and see no seed
};
struct GuardedRows {
  std::span<const GuardedPlane> planes;
  const Word* given = nullptr;  // the seeds from outside these planes
  Word* seeds = nullptr;        // gets them all
  Word* columns = nullptr;      // scratch for one row
};
void sweep_guarded_rows(const GuardedRows& job, const Extent& extent);

}  // namespace bouton
