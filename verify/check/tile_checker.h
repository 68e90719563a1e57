// Compares every entry of a tile with the claims, while the tile is in the cache.
#pragma once

#include <cstdint>
#include <vector>

#include "verify/check/spot_check.h"
#include "verify/check/tally.h"
#include "verify/check/watch.h"

namespace bouton {

class TileChecker final : public Sink {
 public:
  TileChecker(const TileClaims& claims, Watch& watch);

  void take(const Tile& tile) override;
  void end_slice() override;
  void rehearse(const Cursor& cursor) override { verdicts_.rehearse(cursor); }

  [[nodiscard]] Tally tally() const;

 private:
  void check_claim(const Tile& tile, std::size_t plane, std::size_t claim, std::uint64_t counted);
  void add_counterexample(std::size_t claim, Entry entry);
  void add_to_digest(const Tile& tile, std::size_t plane, Bits cells);
  const std::vector<Int>& piles_of(const Tile& tile, std::size_t bit);

  const Job& job_;
  const Layout& layout_;
  Watch& watch_;
  TileVerdicts verdicts_;
  SpotCheck spot_check_;
  Tally tally_;
  std::vector<SmallestEntries> smallest_;
  std::uint64_t reported_ = 0;
  bool has_mismatch_ = false;
  std::vector<bool> limited_;  // the claims whose smallest counterexamples set the limit on this tile
  std::vector<bool> reads_others_;
  std::vector<Int> piles_;
};

}  // namespace bouton
