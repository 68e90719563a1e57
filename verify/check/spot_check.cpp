#include "verify/check/spot_check.h"

#include <algorithm>
#include <stdexcept>

#include "verify/check/other_values.h"

namespace bouton {
namespace {

// The fastest games solve this many cells in the time of a few hundred spots.
constexpr std::uint64_t kCellsForSpot = std::uint64_t{1} << 23;

// Each spot earns some steps of the evaluator. Where claims take more, spots are left out until that is made up for.
constexpr std::int64_t kStepsForSpot = 64;
constexpr std::int64_t kFirstSteps = 20'000;
constexpr std::uint64_t kMostStepsForSpot = 200'000;

// The first of these cells from `bit` on, if one is near.
std::optional<std::size_t> cell_after(Bits cells, std::size_t bit, const Extent& extent) {
  constexpr std::size_t kWordsSearched = 32;
  std::size_t row = bit / kWordBits / extent.stride;
  std::size_t word = bit / kWordBits % extent.stride;
  for (std::size_t searched = 0; searched < kWordsSearched && row < extent.rows; ++searched) {
    const std::size_t at = row * extent.stride + word;
    const Word set =
        word_of(cells, at) & cells_of_word(extent, word) & (searched == 0 ? ~low_bits(bit % kWordBits) : kAllOnes);
    if (set != 0) return at * kWordBits + std::countr_zero(set);
    if (++word < extent.words) continue;
    word = 0;
    ++row;
  }
  return std::nullopt;
}

}  // namespace

SpotCheck::SpotCheck(const TileClaims& claims, TileVerdicts& verdicts)
    : job_(claims.job()), grid_(claims.grid()), aims_(claims.aims()), verdicts_(verdicts), spare_steps_(kFirstSteps) {}

void SpotCheck::start_tile(const Cursor& cursor) {
  spots_.clear();
  const std::uint64_t first = cursor.first_cell();
  const Extent& extent = cursor.extent();
  const auto is_before = [&](const Aim& aim) { return aim.address.cell < first; };
  if (std::exchange(last_first_cell_, first) >= first || (next_aim_ < aims_.size() && is_before(aims_[next_aim_])))
    next_aim_ = std::ranges::partition_point(aims_, is_before) - aims_.begin();
  const std::uint64_t end = first + extent.rows * cursor.row_cells();
  for (; next_aim_ < aims_.size() && aims_[next_aim_].address.cell < end; ++next_aim_) {
    const Aim& aim = aims_[next_aim_];
    const std::optional<std::size_t> bit = bit_of_cell(cursor, aim.address.cell);
    if (!bit) throw std::logic_error("a tile leaves out a cell of the region");
    spots_.push_back({aim.address.plane, *bit, aim.solved ? &*aim.solved : nullptr});
  }
  cells_unsampled_ += extent.rows * extent.width * grid_.plane_count();
  for (; cells_unsampled_ >= kCellsForSpot; cells_unsampled_ -= kCellsForSpot) add_random_spot(cursor);
}

// Half of the coordinates are on an edge of the tile.
void SpotCheck::add_random_spot(const Cursor& cursor) {
  const auto below = [&](std::size_t count) {
    const auto kind = random_() % 4;
    return kind < 2 ? kind * (count - 1) : random_() % count;
  };
  const Extent& extent = cursor.extent();
  const std::size_t row = below(extent.rows);
  const std::size_t bit = row * extent.stride * kWordBits + below(extent.width);
  spots_.push_back({random_() % grid_.plane_count(), bit, nullptr});
}

void SpotCheck::compare_with_solved(const Tile& tile, const Spot& spot) {
  const Entry& solved = *spot.solved;
  const Entry own = entry_in(grid_.layout(), tile, spot.plane, spot.bit);
  if (!has_bit(verdicts_.counted(), spot.bit) || own != Entry{solved.position, solved.is_p, solved.grundy})
    fail_second_opinion("the fast solver and the reference solver", job_.game, solved.position);
  for (const OtherEntry& other : solved.others) {
    const std::optional<Int> kept = verdicts_.others().find(other.position, other.play);
    if (kept && !has_value(other, *kept))
      fail_second_opinion("the fast solver and the reference solver", job_.game, other.position);
  }
}

void SpotCheck::check_spots(const Tile& tile, std::size_t plane) {
  for (const Spot& spot : spots_) {
    if (spot.plane != plane) continue;
    if (spot.solved != nullptr) compare_with_solved(tile, spot);
    check_if_affordable(tile, spot);
    if (spot.solved != nullptr) continue;
    // A cell that is chosen blindly is seldom P, and may seldom meet a hypothesis.
    const std::size_t choice = random_() % (2 * job_.claims.size() + 1);
    const Bits rare = choice < job_.claims.size() ? verdicts_.of_claim(choice).checked : tile.results[plane].is_p;
    const std::optional<std::size_t> bit = cell_after(rare, spot.bit, tile.cursor.extent());
    if (bit && *bit != spot.bit) check_if_affordable(tile, {plane, *bit, nullptr});
  }
}

void SpotCheck::check_if_affordable(const Tile& tile, const Spot& spot) {
  spare_steps_ = std::min(spare_steps_ + kStepsForSpot, kFirstSteps);
  if (spare_steps_ < 0) return;
  Evaluator& evaluator = verdicts_.evaluator();
  const std::uint64_t steps_before = evaluator.steps();
  const Entry entry = entry_in(grid_.layout(), tile, spot.plane, spot.bit);
  evaluator.limit_steps(steps_before + kMostStepsForSpot);
  try {
    if (!agrees(entry, spot.bit))
      fail_second_opinion("the tile checker and the scalar evaluator", job_.game, entry.position);
  } catch (const OutOfSteps&) {
    // It costs too much for a second opinion.
  }
  evaluator.limit_steps(UINT64_MAX);
  spare_steps_ -= static_cast<std::int64_t>(evaluator.steps() - steps_before);
}

bool SpotCheck::agrees(const Entry& entry, std::size_t bit) {
  const Position& position = entry.position;
  const bool is_counted = has_bit(verdicts_.counted(), bit);
  if (!contains(job_.bounds, position.piles)) return !is_counted;
  if (random_() % 8 == 0 && !has_plane_for_each_state(position.piles)) return false;
  bool is_position = verdicts_.evaluator().is_position(position);
  if (is_position && job_.game.sorted) {
    Position sorted = position;
    sort_position(job_.game, sorted);
    is_position = sorted == position;
  }
  if (is_position != is_counted) return false;
  if (!is_position) return !entry.is_p;
  for (std::size_t claim = 0; claim < job_.claims.size(); ++claim) {
    const TileVerdicts::Cells& cells = verdicts_.of_claim(claim);
    if (has_bit(cells.suspect, bit)) continue;  // The scalar evaluator has the only say there.
    const Verdict verdict = judge(verdicts_.evaluator(), job_.claims[claim], entry);
    if (has_bit(cells.checked, bit) != (verdict != Verdict::kNotChecked)) return false;
    if (has_bit(cells.wrong, bit) != (verdict == Verdict::kMismatch)) return false;
  }
  return !entry.grundy || entry.is_p == (*entry.grundy == 0);
}

// A position that has no cell would otherwise never be picked.
bool SpotCheck::has_plane_for_each_state(const std::vector<Int>& piles) {
  if (job_.game.rules->states.empty() || grid_.layout().axes.size() > piles.size()) return true;
  return std::ranges::all_of(verdicts_.evaluator().positions_on(piles), [&](const Position& position) {
    return grid_.addressing().plane_of(position.state).has_value();
  });
}

}  // namespace bouton
