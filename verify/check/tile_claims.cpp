#include "verify/check/tile_claims.h"

#include <algorithm>

#include "core/solve/validity.h"
#include "verify/check/other_values.h"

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

TileClaims::TileClaims(const Job& job, Grid& grid, const Framing& framing)
    : job_(job), grid_(grid), framing_(framing), conditions_(grid.terms(), framing), others_(job, grid) {
  Terms& terms = grid.terms();
  const Term inside = grid.bounds() == job.bounds || grid.plane_count() == 0
                          ? grid.in_bounds()
                          : within_bounds(terms, job.bounds, grid.position(0).piles);
  // A tile's valid cells are within the layout's limits, so a bound that repeats a limit need not be tested.
  std::vector<Term> bounds = terms.conjuncts(inside);
  for (const Term known : terms.conjuncts(grid.within_limits(grid.coordinates()))) std::erase(bounds, known);
  // These two come first, so that they stay usable on a tile where a claim's call is given up.
  in_bounds_ = conditions_.add(terms.all(std::move(bounds)));
  most_tokens_ = std::max<Int>(terms[grid.total()].range.high, 1);
  is_small_enough_ = conditions_.add(terms.less_equal(grid.total(), terms.variable(kParameterSlot, {0, most_tokens_})));

  std::vector<std::pair<const Expr*, const Expr*>> claims;
  for (const Claim& claim : job.claims)
    claims.emplace_back(claim.hypothesis ? &terms.keep(*claim.hypothesis) : nullptr, &terms.keep(claim.condition));
  std::size_t reads = 0;
  std::size_t value_reads = 0;
  for (std::size_t plane = 0; plane < grid.plane_count(); ++plane) {
    planes_.emplace_back();
    for (const auto& [hypothesis_of, condition] : claims) {
      SymbolicEvaluator evaluator = grid.claim_evaluator(plane, job.grundy);
      evaluator.assume(inside);
      evaluator.read_others_with(others_);
      others_.start(plane, planes_.back().size());
      Failures suspect(terms);
      const Term hypothesis = hypothesis_of != nullptr ? suspect.open(evaluator.evaluate(*hypothesis_of)).term : kTrue;
      const bool is_idle = hypothesis == kFalse && suspect.where() == kFalse &&
                           questions_of(*job.game.rules, job.claims[planes_.back().size()]).empty();
      const Term holds = is_idle ? kTrue : suspect.open(evaluator.under(hypothesis, *condition), hypothesis).term;
      const Term checked = terms.all({hypothesis, terms.negation(suspect.where())});
      planes_.back().push_back({conditions_.add(checked), conditions_.add(terms.all({checked, terms.negation(holds)})),
                                conditions_.add(suspect.where())});
    }
    reached_.emplace_back();
    for (const OtherRead& read : others_.on_plane(plane)) reached_.back().push_back(conditions_.add(read.reached));
    reads += reached_.back().size();
    value_reads =
        std::max<std::size_t>(value_reads, std::ranges::count_if(others_.on_plane(plane), &OtherRead::is_grundy));
  }
  // Bits last for the whole tile, but the planes take turns with the room for values.
  others_memory_ =
      static_cast<double>((3 * reads + 32 * value_reads) * framing.full.rows * framing.full.stride * sizeof(Word));
}

std::vector<std::string> TileClaims::paths() const {
  std::vector<std::string> paths;
  for (std::size_t claim = 0; !planes_.empty() && claim < planes_.front().size(); ++claim) {
    std::vector<Condition> own;
    for (const std::vector<OnPlane>& plane : planes_) {
      own.insert(own.end(), {plane[claim].checked, plane[claim].wrong, plane[claim].suspect});
    }
    paths.push_back(conditions_.describe(std::move(own), *grid_.game().rules) + others_.describe(claim));
  }
  return paths;
}

TileVerdicts::TileVerdicts(const TileClaims& claims)
    : claims_(claims),
      machine_(claims.job_.game),
      conditions_(claims.conditions_, machine_),
      others_(claims.others_, claims.job_, claims.grid_, claims.framing_, machine_),
      cells_(claims.job_.claims.size()) {
  evaluator().other_value() = [this](const Position& other, Question question) {
    return others_.value(other, question);
  };
}

void TileVerdicts::start_tile(const Cursor& cursor, Int most_tokens) {
  is_left_to_scalar_ = false;
  try {
    conditions_.start_tile(cursor, std::min(most_tokens, claims_.most_tokens_));
  } catch (const SlowFailure&) {
    is_left_to_scalar_ = true;
  }
  in_bounds_ = conditions_.bits(claims_.in_bounds_);
}

// Whether a read is reached, and where it is, depend only on the reads before it.
void TileVerdicts::read_others(std::size_t plane) {
  const std::vector<Condition>& reached = claims_.reached_[plane];
  try {
    for (std::size_t read = 0; read < reached.size(); ++read)
      others_.fill(plane, read, algebra().both(counted_, conditions_.bits(reached[read], counted_)), algebra());
  } catch (const SlowFailure&) {
    is_left_to_scalar_ = true;
  }
}

void TileVerdicts::judge_plane(const Tile& tile, std::size_t plane) {
  conditions_.set_results(tile.results[plane], others_.slots());
  others_.look_at(tile);
  counted_ = algebra().both(tile.valid[plane], in_bounds_);
  if (!is_left_to_scalar_ && !is_none(counted_)) read_others(plane);
  for (std::size_t claim = 0; claim < cells_.size(); ++claim) {
    const TileClaims::OnPlane& own = claims_.planes_[plane][claim];
    cells_[claim] = {kAllCells, kNoCells, kNoCells};
    if (is_left_to_scalar_ || is_none(counted_)) continue;
    try {
      cells_[claim] = {conditions_.bits(own.suspect, counted_), conditions_.bits(own.checked, counted_),
                       conditions_.bits(own.wrong, counted_)};
    } catch (const SlowFailure&) {
      is_left_to_scalar_ = true;
    }
  }
}

void TileVerdicts::rehearse(const Cursor& cursor) {
  if (is_left_to_scalar_) return;
  try {
    conditions_.start_tile(cursor);
    conditions_.fill_cache();
  } catch (const SlowFailure&) {
    is_left_to_scalar_ = true;
  }
}

}  // namespace bouton
