#include "core/solve/sorted/block_walk.h"

#include <algorithm>
#include <cwchar>
#include <numeric>

namespace bouton {
namespace {

constexpr std::uint64_t kLargestBlock = 65536;
constexpr std::size_t kUsualTile = 4096;  // A larger block has a tile to itself.
constexpr std::size_t kMaxSmallPiles = 8;

// Steps piles[first, end) on in colex order, with none above `top` and at most `spare` more tokens. Returns the tokens
// that this added, or nothing at the end.
std::optional<Int> step(std::vector<Int>& piles, std::size_t first, std::size_t end, Int top, Int spare) {
  Int freed = 0;
  for (std::size_t pile = first; pile < end; freed += piles[pile++]) {
    if (piles[pile] == (pile + 1 < end ? piles[pile + 1] : top) || 1 - freed > spare) continue;
    ++piles[pile];
    std::fill(piles.begin() + static_cast<Int>(first), piles.begin() + static_cast<Int>(pile), 0);
    return 1 - freed;
  }
  return std::nullopt;
}

// More slice piles give more and shorter slices, but each slice should still have many tiles.
std::size_t slice_piles_for(std::size_t piles, Int max, const MultisetRanks& ranks, const Cut& cut) {
  constexpr double kShortSlice = 200'000;
  std::size_t count = std::min(piles / 2, std::max<std::size_t>(cut.least_slice_axes + 1, 2));
  const auto slices = [max](std::size_t length) {
    return count_piles({std::vector<Int>(length, max), {}}, static_cast<int>(length), true);
  };
  while (count < piles / 2 && static_cast<double>(ranks.count(piles)) > kShortSlice * slices(count + 1)) ++count;
  return count;
}

void fill_column(std::int32_t* column, std::size_t size, Int value) {
  // The C library has a vector form of this for the machine in hand.
  static_assert(sizeof(wchar_t) == sizeof(std::int32_t));
  if (size > 1) std::wmemset(reinterpret_cast<wchar_t*>(column), static_cast<wchar_t>(value), size);
  *column = static_cast<std::int32_t>(value);
}

}  // namespace

BlockWalk::BlockWalk(const Layout& layout, const MultisetRanks& ranks, Cut cut)
    : ranks_(ranks),
      piles_(layout.axes.size()),
      max_(layout.axes[0].size - 1),
      total_(total_of(layout).value_or(max_ * static_cast<Int>(piles_))),
      slice_piles_(slice_piles_for(piles_, max_, ranks, cut)),
      slice_ranks_(std::max<std::size_t>(slice_piles_, 1), max_, total_of(layout)) {
  // Under a total, a block would not be a prefix of a larger one.
  while (layout.limits.empty() &&
         small_piles_ + std::max<std::size_t>({slice_piles_, cut.least_outer_axes, 1}) < piles_ &&
         small_piles_ < kMaxSmallPiles && (small_piles_ == 0 || ranks.count(small_piles_ + 1) <= kLargestBlock)) {
    ++small_piles_;
  }
  small_columns_.resize(small_piles_);
  std::vector<Int> small(small_piles_);
  do {
    for (std::size_t pile = 0; pile < small_piles_; ++pile)
      small_columns_[pile].push_back(static_cast<std::int32_t>(small[pile]));
  } while (step(small, 0, small_piles_, max_, 1));

  const std::size_t words = words_for(
      std::max<std::size_t>(std::min<std::uint64_t>(cut.joins_short_rows ? kUsualTile : 1, ranks.count(piles_)),
                            ranks.count(small_piles_)));
  shape_.full = {1, words * kWordBits, words, words};
  for (std::size_t axis = slice_piles_; axis < piles_; ++axis) shape_.varying.set(axis);
}

std::vector<Int> BlockWalk::first_of(std::uint64_t slice) const {
  std::vector<Int> piles = slice_ranks_.unrank(slice_piles_, slice);
  piles.insert(piles.begin(), piles_ - slice_piles_, 0);
  return piles;
}

double BlockWalk::fraction_before(std::uint64_t slice) const {
  if (slice >= slice_count()) return 1;
  return static_cast<double>(ranks_.rank(first_of(slice))) / static_cast<double>(ranks_.count(piles_));
}

std::unique_ptr<Cursor> BlockWalk::make_cursor() const { return std::make_unique<BlockCursor>(*this); }

BlockCursor::BlockCursor(const BlockWalk& walk)
    : walk_(walk), capacity_(walk.shape().full.width), columns_(walk.piles() * capacity_), extent_(walk.shape().full) {}

void BlockCursor::start(std::uint64_t slice) {
  piles_ = walk_.first_of(slice);
  tokens_ = std::accumulate(piles_.begin(), piles_.end(), Int{0});
  has_block_ = true;
  first_cell_ = walk_.ranks().rank(piles_);
  extent_.width = 0;
  filled_ = 0;
}

bool BlockCursor::next_block() {
  const std::size_t end = walk_.piles() - walk_.slice_piles();
  const std::optional<Int> added =
      step(piles_, walk_.small_piles(), end, end < piles_.size() ? piles_[end] : walk_.max(), walk_.total() - tokens_);
  tokens_ += added.value_or(0);
  return added.has_value();
}

bool BlockCursor::next() {
  const std::size_t small = walk_.small_piles();
  first_cell_ += extent_.width;
  blocks_.clear();
  const std::size_t first_slice_pile = walk_.piles() - walk_.slice_piles();
  std::size_t used = 0;
  for (; has_block_; has_block_ = next_block()) {
    const std::size_t size = walk_.ranks().count_up_to(small, piles_[small]);
    if (used > 0 && used + size > std::min(capacity_, kUsualTile)) break;
    for (std::size_t pile = 0; pile < small; ++pile)
      std::copy_n(walk_.small_pile(pile).data(), size, columns_.data() + pile * capacity_ + used);
    for (std::size_t pile = small; pile < piles_.size(); ++pile) {
      if (pile >= first_slice_pile && used + size <= filled_) break;
      fill_column(columns_.data() + pile * capacity_ + used, size, piles_[pile]);
    }
    blocks_.push_back({used, size});
    used += size;
  }
  filled_ = std::max(filled_, used);
  extent_.width = used;
  extent_.words = words_for(used);
  return used > 0;
}

const std::int32_t* BlockCursor::column(int slot, Strip strip, std::int32_t* /*scratch*/) const {
  return pile_column(walk_.piles() - 1 - slot) + strip.first;
}

Interval BlockCursor::range(int /*slot*/, Strip /*strip*/) const {
  return {0, walk_.slice_piles() == 0 ? walk_.max() : pile_column(walk_.piles() - walk_.slice_piles())[0]};
}

std::uint64_t BlockCursor::progress_of(std::size_t bit) const {
  scratch_.resize(walk_.piles() - walk_.slice_piles());
  for (std::size_t pile = 0; pile < scratch_.size(); ++pile) scratch_[pile] = pile_column(pile)[bit];
  return walk_.ranks().rank(scratch_);
}

}  // namespace bouton
