// The families that have no shape, on tiles. They may read any earlier cell, so the whole table is kept: a bit for each
// cell, or for Grundy values 32 bits. It is laid out by tile, then plane, then the tile's own bits.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/loops/table_search.h"
#include "core/solve/tiles/row_pull.h"
#include "core/solve/tiles/tiling.h"
#include "core/solve/tiles/word_sweep.h"

namespace bouton {

struct PlaneLoops {
  std::optional<TableSearch> search;
  std::optional<TableSearch> find_option;  // in misère play
  // Each is a family in which the innermost axis only bounds the binder. Its first winning move settles a whole row.
  std::deque<TableSearch> row_searches;
  // If some families of `search` are pulled: the others, and those with the pulled moves that stay in the row.
  std::optional<RowPull> pull;
  std::optional<TableSearch> unpulled;
  std::optional<TableSearch> in_row;
};

struct TileLoops {
  std::deque<PlaneLoops> planes;
  bool is_misere = false;
  bool is_serial = false;  // a slice may read any part of those before it
};

TileLoops make_tile_loops(Plan& plan, const Tiling& tiling, Play play, bool grundy);
// Each pulled family has a RowMove, and is no row search.
void add_row_pulls(TileLoops& loops, Plan& plan, const Tiling& tiling,
                   const std::function<bool(const PlannedFamily*)>& is_pulled);
bool is_row_search(Grid& grid, const Tiling& tiling, const Family& family);

// Each thread needs its own.
class TileJudge final : public CellJudge, private OptionPlaces {
 public:
  TileJudge(const TileLoops& loops, const Grid& grid, const Tiling& tiling, const TileCursor& cursor,
            ScalarMachine& machine, void* table);

  // With `word_progress`, it keeps step with the other slices word by word, counting from there.
  void start_tile(Turn& turn, std::optional<std::uint64_t> word_progress, std::span<const Bits> valid,
                  std::span<const Bits> has_no_shaped_move);

  std::size_t first_won_lane(std::size_t plane, std::size_t row) override;
  Word won_cells(std::size_t plane, std::size_t row, std::size_t word, const Word* allowed,
                 const Word* marked) override;
  bool wins(std::size_t plane, std::size_t row, std::size_t lane) override;
  void reach(std::size_t word) override;

  // Fills in the tile's Grundy values, and -1 for cells that are no position.
  void find_values();

  [[nodiscard]] std::uint64_t first_index() const { return first_index_; }

 private:
  struct Cell {
    std::size_t plane = 0;
    std::size_t row = 0;
    std::size_t lane = 0;
  };
  struct Pulling {
    Pulling(const RowPull& pull, const TileCursor& cursor, ScalarMachine& machine, const Word* table, LoopDriver others,
            LoopDriver staying)
        : puller(pull, cursor, machine, table), unpulled(std::move(others)), in_row(std::move(staying)) {}

    RowPuller puller;
    LoopDriver unpulled;
    LoopDriver in_row;
    // The stretch in hand: where it is in plane 0 of the table, its open cells, and what they have yet to try.
    std::uint64_t first_word = 0;
    std::vector<Word> open;
    LoopDriver* rest = nullptr;
  };
  struct Drivers {
    LoopDriver search;
    std::optional<LoopDriver> find_option{};
    std::vector<LoopDriver> row_searches{};
    std::unique_ptr<Pulling> pulling{};
    bool is_row_unsure = false;
  };

  [[nodiscard]] std::size_t bit_of(Cell cell) const { return cell.row * row_bits_ + cell.lane; }
  void go_to(Cell cell);
  std::uint64_t index_of(const Position& source, const Position& option) override;
  std::int32_t value_of(Cell cell);

  const TileLoops& loops_;
  const Grid& grid_;
  const Tiling& tiling_;
  const TileCursor& cursor_;
  void* table_;
  std::size_t row_bits_;
  std::uint64_t plane_bits_;
  std::vector<Drivers> drivers_;                  // for each plane
  std::vector<const std::int32_t*> lane_values_;  // if several axes share the lanes
  std::vector<Int> coordinates_;                  // of the cell in hand
  std::uint64_t index_ = 0;                       // likewise, in plane 0
  Turn* turn_ = nullptr;
  std::optional<std::uint64_t> word_progress_;
  std::span<const Bits> valid_;
  std::span<const Bits> has_no_shaped_move_;
  std::uint64_t first_index_ = 0;
};

}  // namespace bouton
