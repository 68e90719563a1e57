#include "core/solve/tiles/tiling.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

namespace bouton {
namespace {

constexpr Int kShortRow = 24;  // a shorter one wastes too much of a word
constexpr std::uint64_t kLongEnoughRow = 2048;
constexpr std::uint64_t kLongestJoinedRow = 1 << 16;
constexpr std::uint64_t kMaxPlaneBits = 1 << 21;
constexpr std::uint64_t kMaxTileBits = 1 << 23;
constexpr std::size_t kVectorWords = 4;

// Enough slices and enough tiles in each keep many threads busy. Short slices let a checkpoint come soon.
constexpr std::uint64_t kEnoughSlices = 256;
constexpr std::uint64_t kEnoughTiles = 128;
constexpr double kLongSlice = 1e10;

std::size_t whole_vectors(std::size_t words) { return (words + kVectorWords - 1) / kVectorWords * kVectorWords; }

}  // namespace

Tiling::Tiling(const Layout& layout, Cut cut) : layout_(layout), strides_(layout.axes.size()) {
  if (size(0) > kMaxAxisSize) throw TooManyCells();
  cut.least_outer_axes = std::min(cut.least_outer_axes, axis_count() - 1);
  choose_tile(cut);
  choose_slices(cut);
  for (std::size_t axis = 0; axis < axis_count(); ++axis) {
    strides_[axis] = static_cast<Int>(product(axis + 1, axis < outer_axes_ ? outer_axes_ : axis_count()));
    framing_.varying[axis] = axis >= outer_axes_;
    framing_.row_slots[axis] = axis >= outer_axes_ && axis < first_lane_axis_;
    if (axis < outer_axes_ && size(axis) > 1) ++framing_.outer_axes;
  }
  if (outer_axes_ < first_lane_axis_) strides_[outer_axes_] = static_cast<Int>(framing_.full.stride * kWordBits);
  framing_.repeats = true;
  const std::size_t row_bits = framing_.full.stride * kWordBits;
  lane_values_.resize(axis_count() - first_lane_axis_);
  for (std::size_t axis = first_lane_axis_; framing_.full.width <= kLongestJoinedRow && axis < axis_count(); ++axis) {
    for (std::size_t bit = 0; bit < row_bits + kLongestStrip; ++bit) {
      const auto lane = static_cast<Int>(std::min(bit % row_bits, framing_.full.width - 1));
      lane_values_[axis - first_lane_axis_].push_back(static_cast<std::int32_t>(lane / stride(axis) % size(axis)));
    }
  }
}

void Tiling::choose_tile(const Cut& cut) {
  first_lane_axis_ = axis_count() - 1;
  while (cut.joins_short_rows && size(axis_count() - 1) < kShortRow && first_lane_axis_ > cut.least_outer_axes &&
         product(first_lane_axis_, axis_count()) < kLongEnoughRow &&
         product(first_lane_axis_ - 1, axis_count()) <= kLongestJoinedRow) {
    --first_lane_axis_;
  }
  Extent& full = framing_.full;
  full.width = product(first_lane_axis_, axis_count());
  full.words = words_for(full.width);
  // Where limits shorten the rows, they end on a whole vector.
  if (!layout_.limits.empty() && full.words > kVectorWords) full.words = whole_vectors(full.words);
  full.stride = full.words;
  outer_axes_ = first_lane_axis_;
  if (outer_axes_ == cut.least_outer_axes) return;
  const std::uint64_t bits = size(outer_axes_ - 1) * full.stride * kWordBits;
  const std::uint64_t scale = cut.allows_large_tiles ? 8 : 1;
  if (bits <= scale * kMaxPlaneBits && bits * layout_.planes.size() <= scale * kMaxTileBits)
    full.rows = size(--outer_axes_);
}

void Tiling::choose_slices(const Cut& cut) {
  slice_axes_ = std::min(outer_axes_, std::max<std::size_t>(cut.least_slice_axes, 1));
  const auto wants_more = [&] {
    const double entries =
        static_cast<double>(product(slice_axes_, axis_count())) * static_cast<double>(layout_.planes.size());
    return slice_count() < kEnoughSlices || entries * filled_fraction(slice_axes_, axis_count()) > kLongSlice;
  };
  while (slice_axes_ < outer_axes_ && wants_more() && product(slice_axes_ + 1, outer_axes_) >= kEnoughTiles)
    ++slice_axes_;
  while (product(slice_axes_, outer_axes_) > kMaxTilesInSlice) ++slice_axes_;
  // Processes share the first axis inside a slice, so it should be a long one.
  while (cut.least_outer_axes > 0 && slice_axes_ + 1 < outer_axes_ && size(slice_axes_) == 1) ++slice_axes_;
}

std::uint64_t Tiling::product(std::size_t first_axis, std::size_t end_axis) const {
  assert(end_axis <= axis_count());
  std::uint64_t cells = 1;
  for (std::size_t axis = first_axis; axis < end_axis; ++axis) cells *= static_cast<std::uint64_t>(size(axis));
  return cells;
}

Int Tiling::distance(const Offset& offset, std::size_t first_axis, std::size_t end_axis) const {
  assert(end_axis <= offset.size());
  Int sum = 0;
  for (std::size_t axis = first_axis; axis < end_axis; ++axis) sum += offset[axis] * strides_[axis];
  return sum;
}

double Tiling::filled_fraction(std::size_t first_axis, std::size_t end_axis) const {
  double fraction = 1;
  for (const Limit& limit : layout_.limits) {
    double simplex = 1;
    int dimensions = 0;
    for (std::size_t axis = first_axis; axis < end_axis; ++axis) {
      if (limit.weights[axis] == 0) continue;
      ++dimensions;
      simplex *= (static_cast<double>(limit.most) / static_cast<double>(limit.weights[axis]) + dimensions) /
                 dimensions / static_cast<double>(size(axis));
    }
    fraction = std::min(fraction, simplex);
  }
  return fraction;
}

double Tiling::fraction_before(std::uint64_t slice) const {
  const double evenly = static_cast<double>(slice) / static_cast<double>(slice_count());
  double shrinking = 0;
  for (const Limit& limit : layout_.limits) {
    const double share =
        static_cast<double>(limit.weights[0] * size(0)) / static_cast<double>(limit.most + limit.weights[0] + 1);
    if (share == 0) continue;
    const auto dimensions = static_cast<double>(
        std::count_if(limit.weights.begin(), limit.weights.end(), [](Int weight) { return weight > 0; }));
    const auto below = [&](double part) { return 1 - std::pow(std::max(0.0, 1 - part * share), dimensions); };
    shrinking = std::max(shrinking, below(evenly) / below(1));
  }
  return std::max(evenly, shrinking);
}

std::unique_ptr<Cursor> Tiling::make_cursor() const { return std::make_unique<TileCursor>(*this); }

void TileCursor::start(std::uint64_t slice) {
  first_tile_ = slice * tiling_.product(tiling_.slice_axes(), tiling_.outer_axes());
  for (std::size_t axis = 0; axis < outer_.size(); ++axis) {
    outer_[axis] = static_cast<Int>(first_tile_ / tiling_.stride(axis) % tiling_.size(axis));
  }
  if (tiling_.slice_axes() < outer_.size()) outer_[tiling_.slice_axes()] = share_.low;
  is_started_ = false;
}

// Limits only tighten as a coordinate grows, so the first tile beyond one ends its axis.
bool TileCursor::advance() {
  for (std::size_t axis = outer_.size(); axis-- > tiling_.slice_axes(); outer_[axis] = 0) {
    if (axis == tiling_.slice_axes() && outer_[axis] >= share_.high) return false;
    if (++outer_[axis] < tiling_.size(axis) && fit_extent()) return true;
  }
  return false;
}

bool TileCursor::next() {
  if (!(std::exchange(is_started_, true) ? advance() : share_.low <= share_.high && fit_extent())) return false;
  tile_ = tiling_.distance(outer_, 0, outer_.size());
  if (is_cut_) region_.cut(left_, extent_);
  return true;
}

bool TileCursor::fit_extent() {
  extent_ = tiling_.framing().full;
  left_.clear();
  is_cut_ = false;
  for (const Limit& limit : tiling_.layout().limits) {
    const Int left = limit.most - std::inner_product(outer_.begin(), outer_.end(), limit.weights.begin(), Int{0});
    if (left < 0) return false;
    left_.push_back(left);
    Int corner = 0;
    for (std::size_t axis = outer_.size(); axis < tiling_.axis_count(); ++axis)
      corner += limit.weights[axis] * (tiling_.size(axis) - 1);
    is_cut_ |= corner > left;
    if (const Int weight = limit.weights[outer_.size()]; weight > 0 && outer_.size() < tiling_.first_lane_axis()) {
      extent_.rows = std::min<std::size_t>(extent_.rows, left / weight + 1);
    }
    if (const std::size_t lead = tiling_.first_lane_axis(); limit.weights[lead] > 0) {
      const std::size_t cells = std::min(left / limit.weights[lead] + 1, tiling_.size(lead)) * tiling_.stride(lead);
      extent_.words = std::min(extent_.words, whole_vectors(words_for(cells)));
      extent_.width = std::min(extent_.width, extent_.words * kWordBits);
    }
  }
  return true;
}

Int TileCursor::coordinate(int slot, std::size_t bit) const {
  const auto axis = static_cast<std::size_t>(slot);
  if (axis < outer_.size()) return outer_[axis];
  const auto row_bits = static_cast<std::uint32_t>(extent_.stride * kWordBits);
  const auto at = static_cast<std::uint32_t>(bit);
  return axis < tiling_.first_lane_axis() ? at / row_bits : lane_coordinate(axis, at % row_bits);
}

const std::int32_t* TileCursor::column(int slot, Strip strip, std::int32_t* scratch) const {
  const auto axis = static_cast<std::size_t>(slot);
  const std::size_t row_bits = extent_.stride * kWordBits;
  const bool is_lane = axis >= tiling_.first_lane_axis();
  if (is_lane && !tiling_.lane_values(axis).empty()) return tiling_.lane_values(axis).data() + strip.first % row_bits;
  const auto last = static_cast<std::int32_t>(tiling_.size(axis) - 1);
  std::size_t row = strip.first / row_bits;
  std::size_t lane = strip.first % row_bits;
  for (std::int32_t* word = scratch; word < scratch + strip.count; word += kWordBits) {
    if (is_lane) {
      for (std::int32_t i = 0; i < std::int32_t{kWordBits}; ++i)
        word[i] = std::min(static_cast<std::int32_t>(lane) + i, last);
    } else {
      std::fill_n(word, kWordBits, static_cast<std::int32_t>(row));
    }
    lane += kWordBits;
    if (lane < row_bits) continue;
    lane = 0;
    ++row;
  }
  return scratch;
}

Interval TileCursor::range(int slot, Strip strip) const {
  const auto axis = static_cast<std::size_t>(slot);
  const Int last = tiling_.size(axis) - 1;
  const auto row_bits = static_cast<Int>(extent_.stride * kWordBits);
  const auto first = static_cast<Int>(strip.first);
  const auto end = static_cast<Int>(strip.first + strip.count - 1);
  if (axis < tiling_.first_lane_axis()) return {first / row_bits, end / row_bits};
  if (!tiling_.has_one_lane_axis() || first / row_bits != end / row_bits) return {0, last};
  return {std::min(first % row_bits, last), std::min(end % row_bits, last)};
}

}  // namespace bouton
