#include "verify/check/tile_checker.h"

#include <algorithm>
#include <numeric>

#include "core/solve/validity.h"
#include "verify/check/collector.h"
#include "verify/check/other_values.h"

namespace bouton {

TileChecker::TileChecker(const TileClaims& claims, Watch& watch)
    : job_(claims.job()),
      layout_(claims.grid().layout()),
      watch_(watch),
      verdicts_(claims),
      spot_check_(claims, verdicts_),
      tally_(empty_tally(job_)),
      smallest_(job_.claims.size(), SmallestEntries(job_)),
      piles_(job_.game.piles) {
  for (const Claim& claim : job_.claims) reads_others_.push_back(!questions_of(*job_.game.rules, claim).empty());
}

Tally TileChecker::tally() const {
  Tally tally = tally_;
  for (std::size_t claim = 0; claim < smallest_.size(); ++claim)
    tally.claims[claim].counterexamples = smallest_[claim].sorted();
  return tally;
}

void TileChecker::end_slice() { watch_.add_entries(tally_.positions - std::exchange(reported_, tally_.positions)); }

void TileChecker::take(const Tile& tile) {
  // A claim that has no mismatch yet would keep the limit at its highest, so it has to scan its first tile in full.
  Int most_tokens = 0;
  for (std::size_t claim = 0; claim < smallest_.size(); ++claim) {
    if (tally_.claims[claim].mismatches > 0) most_tokens = std::max(most_tokens, smallest_[claim].most_tokens());
  }
  verdicts_.start_tile(tile.cursor, most_tokens);
  spot_check_.start_tile(tile.cursor);
  limited_.clear();
  for (const ClaimResult& claim : tally_.claims) limited_.push_back(claim.mismatches > 0);

  const Extent& extent = tile.cursor.extent();
  for (std::size_t plane = 0; plane < layout_.planes.size(); ++plane) {
    verdicts_.judge_plane(tile, plane);
    const std::uint64_t positions = count_cells(verdicts_.counted(), extent);
    // No cell that is not valid is P.
    const Bits is_p = verdicts_.algebra().both(tile.results[plane].is_p, verdicts_.in_bounds());
    tally_.positions += positions;
    tally_.p_positions += count_cells(is_p, extent);
    if (job_.collector != nullptr && positions > 0) job_.collector->take_tile(tile, plane, verdicts_.counted());
    if (job_.digest) add_to_digest(tile, plane, is_p);
    for (std::size_t claim = 0; positions > 0 && claim < smallest_.size(); ++claim)
      check_claim(tile, plane, claim, positions);
    spot_check_.check_plane(tile, plane);
  }
  if (has_mismatch_ && job_.fail_fast) throw FailFast();
}

const std::vector<Int>& TileChecker::piles_of(const Tile& tile, std::size_t bit) {
  for (std::size_t axis = 0; axis < piles_.size(); ++axis)
    piles_[layout_.axes[axis].index] = tile.cursor.coordinate(static_cast<int>(axis), bit);
  if (!layout_.shear.empty()) piles_ = position_in(layout_, tile.cursor, bit, 0).piles;
  return piles_;
}

void TileChecker::add_to_digest(const Tile& tile, std::size_t plane, Bits cells) {
  const bool has_state_axis = layout_.axes.size() > piles_.size();
  for_each_cell(cells, tile.cursor.extent(), [&](std::size_t bit) {
    std::uint64_t hash = 0;
    for (const Int pile : piles_of(tile, bit)) hash = mix_into_hash(hash, pile);
    tally_.digest += has_state_axis ? mix_into_hash(hash, position_in(layout_, tile.cursor, bit, plane).state)
                                    : mix_into_hash(hash, layout_.planes[plane]);
  });
}

void TileChecker::add_counterexample(std::size_t claim, Entry entry) {
  if (!smallest_[claim].would_keep(entry)) return;
  // The other positions may be gone by the end of the run, so such a counterexample is confirmed now.
  if (reads_others_[claim] &&
      judge_and_note(verdicts_.evaluator(), job_.claims[claim], job_.play, entry) != Verdict::kMismatch)
    fail_second_opinion("the tile checker and the scalar evaluator", job_.game, entry.position);
  if (!std::exchange(has_mismatch_, true)) watch_.counterexample(job_.claims[claim], entry);
  smallest_[claim].add(std::move(entry));
}

void TileChecker::check_claim(const Tile& tile, std::size_t plane, std::size_t claim, std::uint64_t counted) {
  const TileVerdicts::Cells& own = verdicts_.of_claim(claim);
  const auto counted_where = [&](Bits cells) { return verdicts_.algebra().both(cells, verdicts_.counted()); };
  const Extent& extent = tile.cursor.extent();
  ClaimResult& result = tally_.claims[claim];
  for_each_cell(counted_where(own.suspect), extent, [&](std::size_t bit) {
    Entry entry = entry_in(layout_, tile, plane, bit);
    const Verdict verdict = judge(verdicts_.evaluator(), job_.claims[claim], entry);
    result.checked += verdict != Verdict::kNotChecked ? 1 : 0;
    result.mismatches += verdict == Verdict::kMismatch ? 1 : 0;
    if (verdict == Verdict::kMismatch) add_counterexample(claim, std::move(entry));
  });
  result.checked += is_all(own.checked) ? counted : count_cells(counted_where(own.checked), extent);

  Bits wrong = counted_where(own.wrong);
  const std::uint64_t mismatches = count_cells(wrong, extent);
  if (mismatches == 0) return;
  result.mismatches += mismatches;
  if (limited_[claim]) wrong = verdicts_.algebra().both(wrong, verdicts_.small_enough());
  for_each_cell(wrong, extent, [&](std::size_t bit) {
    const std::vector<Int>& piles = piles_of(tile, bit);
    if (std::accumulate(piles.begin(), piles.end(), Int{0}) > smallest_[claim].most_tokens()) return;
    add_counterexample(claim, entry_in(layout_, tile, plane, bit));
  });
}

}  // namespace bouton
