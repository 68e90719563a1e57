// A fast solver turns out tiles of results, slice by slice. Whoever takes them checks, stores or prints them; the
// solver keeps only what later tiles need.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/lanes/atom.h"
#include "core/plan/grid.h"
#include "core/solve/pipeline.h"

namespace bouton {

// Goes through the tiles of a slice. The cell at (row, lane) of a tile is number first_cell + row * row_cells + lane.
class Cursor : public Frame {
 public:
  virtual void start(std::uint64_t slice) = 0;
  // Moves to the next tile, which after `start` is the first. Returns false at the end.
  virtual bool next() = 0;
  [[nodiscard]] virtual std::uint64_t first_cell() const = 0;
  [[nodiscard]] virtual std::uint64_t row_cells() const = 0;
  // The tile's cells that are within the layout's limits.
  [[nodiscard]] virtual Bits region() const = 0;
};

// Asks for smaller tiles than would be chosen, as far as the layout allows. Processes need two outer axes to share, and
// tests reach on small tables the paths that large ones take.
struct Cut {
  std::size_t least_outer_axes = 0;
  std::size_t least_slice_axes = 0;
  bool joins_short_rows = true;
  bool prefers_lines = false;       // to streams, whatever they cost
  bool allows_large_tiles = false;  // for a solver that does not pass over a tile again and again
  bool prefers_row_pull = false;    // to loops for each cell, whatever it costs
};

// How the cells of a layout are cut into slices and tiles. It does not depend on threads or the instruction set.
class Walk {
 public:
  virtual ~Walk() = default;
  [[nodiscard]] virtual const Framing& framing() const = 0;
  [[nodiscard]] virtual std::uint64_t slice_count() const = 0;
  // About how much of the work comes before the slice.
  [[nodiscard]] virtual double fraction_before(std::uint64_t slice) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Cursor> make_cursor() const = 0;

  // How many of a cursor's slices are turned out before this slice. A solver may have slices of its own.
  [[nodiscard]] virtual std::uint64_t cursor_slices_before(std::uint64_t slice) const { return slice; }

  // A checkpoint is cut between sections, which are runs of slices. Their numbers are in its files, so they must stay
  // as they are when slices change.
  [[nodiscard]] virtual std::uint64_t section_count() const { return slice_count(); }
  [[nodiscard]] virtual std::uint64_t first_slice_of(std::uint64_t section) const { return section; }
  [[nodiscard]] virtual std::optional<std::uint64_t> section_starting_at(std::uint64_t slice) const { return slice; }
};

// The layout must outlive it.
std::unique_ptr<Walk> make_walk(const Grid& grid, Cut cut = {});

// Each span has an item for each plane. No cell that is not valid is P.
struct Tile {
  const Cursor& cursor;
  std::span<const Bits> valid;
  std::span<const Results> results;
};

// Each thread has its own.
class Sink {
 public:
  virtual ~Sink() = default;
  virtual void take(const Tile& tile) = 0;
  virtual void end_slice() {}
  // A tile that will come later, to this sink or another. See Worker::rehearse.
  virtual void rehearse(const Cursor& /*cursor*/) {}
};

class Solver {
 public:
  // One thread's scratch. It keeps nothing from one slice to the next.
  class Worker {
   public:
    virtual ~Worker() = default;
    // Throws NoFastPath if the plan proves wrong, and RuleError for an error in the rules.
    virtual void solve_slice(std::uint64_t slice, Turn& turn, Sink& sink) = 0;
    // Does one of `parts` equal parts of what the first slice would otherwise do alone, while all others wait for it:
    // filling the caches of conditions, and getting memory from the system. It changes no result.
    virtual void rehearse(std::size_t /*part*/, std::size_t /*parts*/, Sink& /*sink*/) {}
  };

  struct Cost {
    double memory = 0;   // bytes
    double seconds = 0;  // on one thread; rough
    double unused = 0;   // bytes of sparse arrays that take address space, but no memory
  };

  virtual ~Solver() = default;

  [[nodiscard]] virtual Grid& grid() = 0;
  [[nodiscard]] virtual const Walk& walk() const = 0;
  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::vector<std::string> paths() const = 0;  // for each move statement
  // Whether some cells go through the options of that statement one by one.
  [[nodiscard]] virtual bool loops_over(std::size_t /*move*/) const { return false; }
  [[nodiscard]] virtual Cost cost(int threads) const = 0;
  [[nodiscard]] virtual bool may_give_up() const = 0;  // whether a worker can throw NoFastPath

  // See Pipeline::Work.
  [[nodiscard]] virtual std::vector<std::uint64_t> batch_at(std::uint64_t first) const { return {first}; }

  // Starts afresh; nothing large is allocated before this. Grundy values may add to it later, up to `memory` bytes in
  // all.
  virtual void allocate(std::uint64_t memory, int threads) = 0;
  virtual std::unique_ptr<Worker> make_worker() = 0;

  // Between slices, these bytes are all that the solver remembers. Most of a large part may be untouched zeros.
  // Their number and sizes depend only on `signature` and on the count of layers, which Grundy values make grow.
  [[nodiscard]] virtual std::vector<std::span<std::byte>> frontier() = 0;
  [[nodiscard]] virtual std::size_t layer_count() const = 0;
  virtual void grow_layers(std::size_t count) = 0;
  // Describes the slices and what each part of the frontier means. It must change whenever that meaning does, or an old
  // checkpoint would be resumed wrongly.
  [[nodiscard]] virtual std::string signature() const = 0;
};

// How many entries the solver's layout has room for.
inline double region_of(Solver& solver) {
  const Layout& layout = solver.grid().layout();
  return count_layout_cells(layout) * static_cast<double>(layout.planes.size());
}

}  // namespace bouton
