// A slice of a table along one or two piles, as a grid of cells for a picture.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "verify/check/job.h"
#include "verify/check/verdict.h"

namespace bouton {

// Where a slice lies in its table. In a heap game it holds the collections of at most as many heaps as it has axes, in
// either order, and nothing is fixed.
struct SlicePlace {
  std::vector<int> axes;                  // one or two piles, from 0
  std::vector<std::optional<Int>> fixed;  // for each pile, its size unless it is an axis
  std::vector<Value> state;
};

// Single heaps, or under a total, pairs of them.
SlicePlace place_among_heaps(const Bounds& bounds);

// The largest size on each axis. A second axis that the slice lacks has only 0.
std::array<Int, 2> slice_ends(const TableSpec& spec, const SlicePlace& place);

enum class SliceKind { kPPositions, kValues, kMismatches };

// How many cells a picture has room for, across and up.
constexpr std::array<int, 2> kPictureCells = {512, 512};

struct SliceChoice {
  SliceKind kind = SliceKind::kPPositions;
  SlicePlace place;
  std::array<int, 2> most_cells = kPictureCells;
  bool is_scatter = false;       // the values of one pile, with G as the second axis
  std::optional<Expr> marked{};  // the positions to mark, in place of the P-positions
  std::string marked_text{};
};

// A cell that stands for several positions has the highest of their marks, so that a rare one stays visible.
enum class Mark : std::uint8_t { kNothing, kPlain, kMarked, kWrongN, kWrongP };

struct SliceCell {
  Mark mark = Mark::kNothing;
  std::uint64_t positions = 0;  // none unless Slice::has_plain
  std::uint64_t marked = 0;
  std::uint64_t mismatches = 0;  // of all claims together
  Int least_value = 0;
  double value_sum = 0;
};

struct SliceAxis {
  Int last = 0;  // the largest size of the pile, or the largest value
  Int step = 1;  // sizes to a cell

  [[nodiscard]] int cells() const { return static_cast<int>(last / step + 1); }
};

struct Slice {
  SliceChoice choice;
  SliceAxis across;
  SliceAxis up;
  std::vector<SliceCell> cells;
  bool has_plain = true;   // In a very large slice only the other marks are looked for.
  std::size_t claims = 0;  // for kMismatches, as are the totals
  GrandTotals totals;

  [[nodiscard]] const SliceCell& at(int column, int row) const { return cells[row * across.cells() + column]; }
  [[nodiscard]] bool has(Mark mark) const;
  [[nodiscard]] bool has_blocks() const { return across.step > 1 || up.step > 1; }
  [[nodiscard]] bool is_strip() const { return choice.place.axes.size() == 1 && !choice.is_scatter; }

  // A count of this cell, as a share of the sizes that the cell stands for.
  [[nodiscard]] double share(std::uint64_t SliceCell::*count, int column, int row) const;
  // The same for all cells together.
  [[nodiscard]] double share(std::uint64_t SliceCell::*count) const;
};

// The job's bounds give the lengths of the axes. Throws InputError if the slice holds no position.
Slice make_slice(const Job& job, const SliceChoice& choice);

// For a table that nobody has chosen a slice of: the first two piles, where the other piles and the state leave the
// most small positions. It shows values if `job.grundy`, and otherwise P-positions. It solves only what the slice
// needs.
Slice default_slice(Job job);

}  // namespace bouton
