#include "verify/check/tile_checker.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "core/solve/validity.h"

namespace bouton {

Entry entry_in(const Layout& layout, const Tile& tile, std::size_t plane, std::size_t bit) {
  const Results& results = tile.results[plane];
  return {position_in(layout, tile.cursor, bit, plane), has_bit(results.is_p, bit),
          results.grundy != nullptr ? std::optional<Int>(results.grundy[bit]) : std::nullopt};
}

std::optional<std::size_t> bit_of_cell(const Cursor& cursor, std::uint64_t cell) {
  const Extent& extent = cursor.extent();
  const std::uint64_t row = (cell - cursor.first_cell()) / cursor.row_cells();
  const std::uint64_t lane = (cell - cursor.first_cell()) % cursor.row_cells();
  if (cell < cursor.first_cell() || row >= extent.rows || lane >= extent.width) return std::nullopt;
  return row * extent.stride * kWordBits + lane;
}

TileClaims::TileClaims(const Job& job, Space& space, const FrameShape& shape)
    : job_(job), space_(space), conditions_(space.terms(), shape) {
  Terms& terms = space.terms();
  for (std::size_t plane = 0; plane < space.plane_count(); ++plane) {
    // A tile brings its valid cells along, and they often keep within the bounds already.
    std::vector<Term> bounds = terms.conjuncts(space.in_bounds());
    for (const Term known : terms.conjuncts(space.within_limits(space.coordinates()))) std::erase(bounds, known);
    planes_.push_back({conditions_.add(terms.all(std::move(bounds))), {}});
    for (const Claim& claim : job.claims) {
      SymbolicEvaluator evaluator = space.claim_evaluator(plane, job.grundy);
      const Evaluation hypothesis =
          claim.hypothesis ? evaluator.evaluate(*claim.hypothesis) : Evaluation{number(kTrue), kFalse};
      const Evaluation condition = evaluator.under(hypothesis.value.term, claim.condition);
      const Term suspect = terms.any({hypothesis.fails, terms.all({hypothesis.value.term, condition.fails})});
      const Term checked = terms.all({hypothesis.value.term, terms.negation(suspect)});
      planes_.back().claims.push_back({conditions_.add(checked),
                                       conditions_.add(terms.all({checked, terms.negation(condition.value.term)})),
                                       conditions_.add(suspect)});
    }
  }
  most_tokens_ = std::max<Int>(terms[space.total()].range.high, 1);
  is_small_enough_ =
      conditions_.add(terms.less_equal(space.total(), terms.variable(kParameterSlot, {0, most_tokens_})));
}

void TileClaims::expect(std::vector<Sample> samples) {
  for (Sample& sample : samples) {
    const std::optional<Address> address = space_.addressing().locate(sample.entry.position);
    if (!address)
      throw std::logic_error("the fast solver has no place for " + describe(job_.game, sample.entry.position));
    expected_.push_back({*address, std::move(sample)});
  }
  std::sort(expected_.begin(), expected_.end(),
            [](const Expected& x, const Expected& y) { return x.address.cell < y.address.cell; });
}

TileChecker::TileChecker(const TileClaims& claims, Watch& watch)
    : claims_(claims),
      job_(claims.job_),
      layout_(claims.space_.layout()),
      watch_(watch),
      machine_(job_.game),
      conditions_(claims.conditions_, machine_),
      tally_(empty_tally(job_)),
      smallest_(job_.claims.size(), SmallestEntries(kept_counterexamples(job_))),
      piles_(job_.game.piles) {}

Tally TileChecker::tally() const {
  Tally tally = tally_;
  for (std::size_t claim = 0; claim < smallest_.size(); ++claim)
    tally.claims[claim].counterexamples = smallest_[claim].sorted();
  return tally;
}

void TileChecker::end_slice() { watch_.add_entries(tally_.positions - std::exchange(reported_, tally_.positions)); }

void TileChecker::rehearse(const Cursor& cursor) {
  conditions_.start_tile(cursor);
  conditions_.fill_cache();
}

void TileChecker::take(const Tile& tile) {
  // A claim that has no mismatch yet would keep the limit at its highest, so it has to scan its first tile in full.
  Int most_tokens = 0;
  for (std::size_t claim = 0; claim < smallest_.size(); ++claim) {
    if (tally_.claims[claim].mismatches > 0) most_tokens = std::max(most_tokens, smallest_[claim].most_tokens());
  }
  conditions_.start_tile(tile.cursor, std::min(most_tokens, claims_.most_tokens_));
  limited_.clear();
  for (const ClaimResult& claim : tally_.claims) limited_.push_back(claim.mismatches > 0);

  const Extent& extent = tile.cursor.extent();
  for (std::size_t plane = 0; plane < claims_.planes_.size(); ++plane) {
    conditions_.set_results(tile.results[plane]);
    const Bits in_bounds = conditions_.bits(claims_.planes_[plane].in_bounds);
    counted_ = conditions_.algebra().both(tile.valid[plane], in_bounds);
    const std::uint64_t positions = count_cells(counted_, extent);
    const Bits is_p = conditions_.algebra().both(tile.results[plane].is_p, in_bounds);
    tally_.positions += positions;
    tally_.p_positions += count_cells(is_p, extent);
    if (job_.digest) add_to_digest(tile, plane, is_p);
    for (std::size_t claim = 0; positions > 0 && claim < smallest_.size(); ++claim)
      check_claim(tile, plane, claim, positions);
    compare_with_samples(tile, plane);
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
  if (!std::exchange(has_mismatch_, true)) watch_.counterexample(job_.claims[claim], entry);
  smallest_[claim].add(std::move(entry));
}

Bits TileChecker::counted_where(Condition condition) {
  return conditions_.algebra().both(conditions_.bits(condition), counted_);
}

void TileChecker::check_claim(const Tile& tile, std::size_t plane, std::size_t claim, std::uint64_t counted) {
  const TileClaims::OnPlane& own = claims_.planes_[plane].claims[claim];
  const Extent& extent = tile.cursor.extent();
  ClaimResult& result = tally_.claims[claim];
  for_each_cell(counted_where(own.suspect), extent, [&](std::size_t bit) {
    Entry entry = entry_in(layout_, tile, plane, bit);
    const Verdict verdict = judge(machine_.evaluator(), job_.claims[claim], entry);
    result.checked += verdict != Verdict::kNotChecked ? 1 : 0;
    result.mismatches += verdict == Verdict::kMismatch ? 1 : 0;
    if (verdict == Verdict::kMismatch) add_counterexample(claim, std::move(entry));
  });
  result.checked += is_all(conditions_.bits(own.checked)) ? counted : count_cells(counted_where(own.checked), extent);

  Bits wrong = counted_where(own.wrong);
  const std::uint64_t mismatches = count_cells(wrong, extent);
  if (mismatches == 0) return;
  result.mismatches += mismatches;
  if (limited_[claim]) wrong = conditions_.algebra().both(wrong, conditions_.bits(claims_.is_small_enough_));
  for_each_cell(wrong, extent, [&](std::size_t bit) {
    const std::vector<Int>& piles = piles_of(tile, bit);
    if (std::accumulate(piles.begin(), piles.end(), Int{0}) > smallest_[claim].most_tokens()) return;
    add_counterexample(claim, entry_in(layout_, tile, plane, bit));
  });
}

void TileChecker::compare_with_samples(const Tile& tile, std::size_t plane) {
  const std::vector<TileClaims::Expected>& all = claims_.expected_;
  const std::uint64_t first = tile.cursor.first_cell();
  if (all.empty() || first > all.back().address.cell) return;
  const std::uint64_t end = first + tile.cursor.extent().rows * tile.cursor.row_cells();
  auto expected =
      std::partition_point(all.begin(), all.end(), [&](const auto& one) { return one.address.cell < first; });
  for (; expected != all.end() && expected->address.cell < end; ++expected) {
    if (expected->address.plane != plane) continue;
    const std::optional<std::size_t> bit = bit_of_cell(tile.cursor, expected->address.cell);
    const auto holds = [&](Condition condition) { return has_bit(conditions_.bits(condition), *bit); };
    bool agrees = bit && has_bit(counted_, *bit) && entry_in(layout_, tile, plane, *bit) == expected->sample.entry;
    for (std::size_t claim = 0; agrees && claim < smallest_.size(); ++claim) {
      const TileClaims::OnPlane& own = claims_.planes_[plane].claims[claim];
      const Verdict verdict = holds(own.wrong)     ? Verdict::kMismatch
                              : holds(own.checked) ? Verdict::kHolds
                                                   : Verdict::kNotChecked;
      agrees = holds(own.suspect) || verdict == expected->sample.verdicts[claim];
    }
    if (!agrees)
      throw std::logic_error("the fast solver and the reference solver disagree at " +
                             describe(job_.game, expected->sample.entry.position));
  }
}

}  // namespace bouton
