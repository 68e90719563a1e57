// A second opinion on cells from all over a table. As tiles pass, the scalar evaluator is asked about a seeded sample:
// is it a position inside the bounds, does it meet each hypothesis, does each claim hold? It shares no code with the
// terms, the lanes or their caches. If it disagrees with them, the run ends with std::logic_error.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "verify/check/tile_claims.h"

namespace bouton {

// Each thread needs its own.
class SpotCheck {
 public:
  SpotCheck(const TileClaims& claims, TileVerdicts& verdicts);

  void start_tile(const Cursor& cursor);
  // The verdicts must be on this plane.
  void check_plane(const Tile& tile, std::size_t plane) {
    if (!spots_.empty()) check_spots(tile, plane);
  }

 private:
  struct Spot {
    std::size_t plane = 0;
    std::size_t bit = 0;
    const Entry* solved = nullptr;
  };

  void add_random_spot(const Cursor& cursor);
  void compare_with_solved(const Tile& tile, const Spot& spot);
  void check_spots(const Tile& tile, std::size_t plane);
  void check_if_affordable(const Tile& tile, const Spot& spot);
  bool agrees(const Entry& entry, std::size_t bit);
  bool has_plane_for_each_state(const std::vector<Int>& piles);

  const Job& job_;
  const Grid& grid_;
  const Aims& aims_;
  TileVerdicts& verdicts_;
  std::size_t next_aim_ = 0;
  std::uint64_t last_first_cell_ = 0;
  std::uint64_t cells_unsampled_ = 0;
  std::int64_t spare_steps_;
  std::vector<Spot> spots_;  // of the tile in hand
  std::minstd_rand random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): a run can be repeated
};

}  // namespace bouton
