// Compares every entry of a tile with the claims, while the tile is in the cache.
#pragma once

#include <cstdint>
#include <vector>

#include "core/lanes/conditions.h"
#include "core/solve/solver.h"
#include "verify/check/cross_check.h"
#include "verify/check/watch.h"

namespace bouton {

// The job's claims as conditions on tiles. Threads share it.
class TileClaims {
 public:
  TileClaims(const Job& job, Space& space, const FrameShape& shape);

  // The checkers then throw std::logic_error where they disagree with these.
  void expect(std::vector<Sample> samples);

  [[nodiscard]] double memory(int threads) const { return conditions_.memory(threads); }
  [[nodiscard]] double seconds(double entries) const {
    return entries / static_cast<double>(planes_.size()) * conditions_.seconds_for_cell();
  }

 private:
  friend class TileChecker;

  struct OnPlane {
    Condition checked = 0;
    Condition wrong = 0;
    Condition suspect = 0;  // may be an error: the scalar evaluator decides
  };
  struct Plane {
    Condition in_bounds = 0;
    std::vector<OnPlane> claims;
  };
  struct Expected {
    Address address;
    Sample sample;
  };

  const Job& job_;
  Space& space_;
  Conditions conditions_;
  std::vector<Plane> planes_;
  Condition is_small_enough_ = 0;
  Int most_tokens_ = 0;
  std::vector<Expected> expected_;  // by cell
};

class TileChecker final : public Sink {
 public:
  TileChecker(const TileClaims& claims, Watch& watch);

  void take(const Tile& tile) override;
  void end_slice() override;
  void rehearse(const Cursor& cursor) override;

  [[nodiscard]] Tally tally() const;

 private:
  Bits counted_where(Condition condition);
  void check_claim(const Tile& tile, std::size_t plane, std::size_t claim, std::uint64_t counted);
  void add_counterexample(std::size_t claim, Entry entry);
  void add_to_digest(const Tile& tile, std::size_t plane, Bits cells);
  void compare_with_samples(const Tile& tile, std::size_t plane);
  const std::vector<Int>& piles_of(const Tile& tile, std::size_t bit);

  const TileClaims& claims_;
  const Job& job_;
  const Layout& layout_;
  Watch& watch_;
  ScalarMachine machine_;
  ConditionEvaluator conditions_;
  Bits counted_;  // of the plane in hand
  Tally tally_;
  std::vector<SmallestEntries> smallest_;
  std::uint64_t reported_ = 0;
  bool has_mismatch_ = false;
  std::vector<bool> limited_;  // the claims whose smallest counterexamples set the limit on this tile
  std::vector<Int> piles_;
};

// The entry of one cell of a tile.
Entry entry_in(const Layout& layout, const Tile& tile, std::size_t plane, std::size_t bit);

// The bit of a cell in a tile, if the tile has it.
std::optional<std::size_t> bit_of_cell(const Cursor& cursor, std::uint64_t cell);

}  // namespace bouton
