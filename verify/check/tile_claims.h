// A job's claims as conditions on tiles, and what they say of each cell.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/lanes/conditions.h"
#include "core/solve/solver.h"
#include "verify/check/aims.h"
#include "verify/check/other_reader.h"

namespace bouton {

// Threads share it.
class TileClaims {
 public:
  // The grid's bounds may be larger than the job's, for claims that read other positions.
  TileClaims(const Job& job, Grid& grid, const Framing& framing);

  // Gives the spot check its aims. See choose_aims.
  void aim_at(std::vector<Entry> solved, double seconds) {
    aims_ = choose_aims(job_, grid_, std::move(solved), seconds);
  }

  [[nodiscard]] const Aims& aims() const { return aims_; }
  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] const Grid& grid() const { return grid_; }
  OtherReads& others() { return others_; }
  [[nodiscard]] const OtherReads& others() const { return others_; }
  [[nodiscard]] double memory(int threads) const { return conditions_.memory(threads) + threads * others_memory_; }
  [[nodiscard]] double seconds(double entries) const {
    return entries / static_cast<double>(grid_.plane_count()) *
           (conditions_.seconds_for_cell() + others_.seconds_for_cell());
  }

  // For each claim, how it is checked, and what in it is slow.
  [[nodiscard]] std::vector<std::string> paths() const;

 private:
  friend class TileVerdicts;
  struct OnPlane {
    Condition checked = 0;
    Condition wrong = 0;
    Condition suspect = 0;
  };

  const Job& job_;
  Grid& grid_;
  const Framing& framing_;
  Conditions conditions_;
  OtherReads others_;
  std::vector<std::vector<Condition>> reached_;  // for each of those, on each plane
  double others_memory_ = 0;                     // of a thread
  Condition in_bounds_ = 0;
  Condition is_small_enough_ = 0;
  Int most_tokens_ = 0;
  std::vector<std::vector<OnPlane>> planes_;
  Aims aims_;
};

// Each thread needs its own.
class TileVerdicts {
 public:
  // These mean something only on the counted cells.
  struct Cells {
    Bits suspect;  // the claim may be an error: the scalar evaluator decides
    Bits checked;  // not suspect, and the hypothesis holds
    Bits wrong;    // checked, and the claim does not hold
  };

  explicit TileVerdicts(const TileClaims& claims);
  TileVerdicts(const TileVerdicts&) = delete;
  TileVerdicts& operator=(const TileVerdicts&) = delete;

  // Bits last until the next tile.
  void start_tile(const Cursor& cursor, Int most_tokens = 0);
  void judge_plane(const Tile& tile, std::size_t plane);
  void rehearse(const Cursor& cursor);

  [[nodiscard]] Bits in_bounds() const { return in_bounds_; }
  // The positions inside the bounds.
  [[nodiscard]] Bits counted() const { return counted_; }
  [[nodiscard]] const Cells& of_claim(std::size_t claim) const { return cells_[claim]; }
  // The cells with at most the tile's `most_tokens`.
  Bits small_enough() { return conditions_.bits(claims_.is_small_enough_); }

  BitAlgebra& algebra() { return conditions_.algebra(); }
  // It can read other positions while the tile of `judge_plane` lasts.
  Evaluator& evaluator() { return machine_.evaluator(); }
  [[nodiscard]] const OtherReader& others() const { return others_; }

 private:
  void read_others(std::size_t plane);

  const TileClaims& claims_;
  ScalarMachine machine_;
  ConditionEvaluator conditions_;
  OtherReader others_;
  bool is_left_to_scalar_ = false;
  Bits in_bounds_;
  Bits counted_;
  std::vector<Cells> cells_;
};

// The entry of one cell of a tile.
Entry entry_in(const Layout& layout, const Tile& tile, std::size_t plane, std::size_t bit);

// The bit of a cell in a tile, if the tile has it.
std::optional<std::size_t> bit_of_cell(const Cursor& cursor, std::uint64_t cell);

}  // namespace bouton
