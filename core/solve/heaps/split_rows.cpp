#include "core/solve/heaps/split_rows.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/solve/heaps/witnesses.h"

namespace bouton {
namespace {

// The heaps that are small. A split with any other has its partner before the block, or before the one under way.
constexpr std::size_t kNearAlone = 256;
constexpr std::size_t kNearAhead = 512;
static_assert(kNearAlone >= kBlockHeaps && kNearAhead >= 2 * kBlockHeaps);

constexpr Int kLongestReach = Int{1} << 18U;
constexpr Int kBitmapBits = Int{1} << 26U;           // of all values together
constexpr Int kLargestSlack = Int{1} << 15U;         // heaps between two slides of the bitmaps
constexpr std::size_t kAllWitnesses = 3 << 19;       // of all values together
constexpr std::size_t kSearchesOfRenewal = 1 << 19;  // splits for each value: several times what a renewal costs
constexpr std::size_t kLoadsOfHelper = 8192;         // less work than this is not worth a thread
constexpr HeapValue kRowsOfTask = 4;

constexpr Int whole_bytes(Int heap) { return heap & ~Int{7}; }

}  // namespace

bool SplitRows::suits(const HeapCut& cut, Int n) {
  return cut.kind == HeapCut::Kind::kSplits && cut.sizes.modulus == 1 && cut.low.is_constant() && cut.high.slope > 0 &&
         cut.high.at(n) - cut.low.offset >= static_cast<Int>(kNearAhead);
}

SplitRows::SplitRows(const ValueArray& values, const std::vector<HeapCut>& splits) : values_(values) {
  for (const HeapCut& cut : splits) {
    assert(suits(cut, values.size()));
    runs_.push_back({cut, 0, {}});
  }
}

bool SplitRows::needs_plan(int threads) const {
  if (threads > 1 && !looks_ahead_ && loads_ >= 2 * kLoadsOfHelper) return true;
  return values_.ceiling() != ceiling_ || threads != threads_ || values_.size() >= 2 * planned_size_ ||
         rare_.size() > planned_rare_ + planned_rare_ / 2 + 256;
}

void SplitRows::plan(int threads) {
  assert(values_.ceiling() <= kMaxCeiling);
  ceiling_ = values_.ceiling();
  last_witness_.resize(ceiling_);
  planned_size_ = values_.size();
  threads_ = threads;

  looks_ahead_ = threads > 1 && loads_ >= kLoadsOfHelper;
  near_ = looks_ahead_ ? kNearAhead : kNearAlone;
  for (Run& run : runs_) {
    run.far = run.cut.low.offset + static_cast<Int>(near_);
    run.near.resize(near_);
    values_.visit([&]<class T>(const T* value) {
      const std::vector<T> reversed(std::reverse_iterator(value + run.far),
                                    std::reverse_iterator(value + run.far - near_));
      std::memcpy(run.near.data(), reversed.data(), near_ * sizeof(T));
    });
  }

  reach_ = std::min({kLongestReach, kBitmapBits / static_cast<Int>(ceiling_), 2 * whole_bytes(planned_size_)});
  // An odd number of cache lines spreads the bitmaps over the sets of the cache.
  stride_ = (((reach_ + std::min(reach_ / 4, kLargestSlack) + 4 * kBlockHeaps) / 512 + 1) | 1) * 64;
  bitmaps_ = {};
  bitmaps_ = Pages<std::uint8_t>(stride_ * ceiling_);
  bitmaps_.prefer_huge_pages();
  origin_ = whole_bytes(planned_size_) - reach_;
  recorded_ = std::max<Int>(origin_, 1);

  choose_classes();
  renew_witnesses();
  planned_rare_ = rare_.size();
  rare_in_probes_ = 0;
  rare_probes_ = {};
  ahead_.first = -1;
}

// Where every split is allowed, the known heap may as well be the larger.
void SplitRows::renew_witnesses() {
  const Int size = values_.size();
  std::vector<WitnessRange> ranges;
  for (const Run& run : runs_) {
    const Int last = run.cut.is_every_split() ? size - 1 : run.cut.high.at(size);
    ranges.push_back({run.far, std::min(reach_ - run.cut.take, last), run.cut.take});
  }
  witnesses_.clear();
  witnesses_ = choose_witnesses(values_, classes_, ranges, kAllWitnesses / 2);
  witnesses_left_ = kAllWitnesses / 2;
  new_witnesses_.clear();
  searched_ = 0;
}

// The costs are cycles for one heap and one run.
void SplitRows::choose_classes() {
  std::vector<HeapCut> splits;
  for (const Run& run : runs_) splits.push_back(run.cut);
  const Int size = values_.size();
  const double search = static_cast<double>(splits.front().high.at(size + size / 2)) * values_.width() / 20;
  const Int last_in_rows = std::min(reach_, splits.front().high.at(size));
  double least = search;
  classes_ = {};
  rare_.clear();
  for (const ClassCandidate& candidate : find_sparse_spaces(values_, splits)) {
    const auto rows = static_cast<double>(ceiling_) / (candidate.classes.parity == 1 ? 2 : 4);
    const double of_rows = rows / kBlockHeaps;
    if (static_cast<double>(candidate.rare) * std::min(of_rows, 2.0) >= least) continue;
    std::vector<Int> rare;
    double cost = 0;
    values_.visit([&](const auto* value) {
      for (Int heap = 1; heap < size; ++heap) {
        if (candidate.classes.is_common(heap, value[heap])) continue;
        rare.push_back(heap);
        cost += (heap <= last_in_rows ? of_rows : 2) + (2 * heap > size ? 2 * search / static_cast<double>(size) : 0);
      }
    });
    if (cost >= least) continue;
    least = cost;
    classes_ = candidate.classes;
    rare_ = std::move(rare);
  }
}

void SplitRows::record_heaps() {
  const Int first = whole_bytes(values_.size());
  if (static_cast<std::size_t>(first - origin_) + 3 * kBlockHeaps > 8 * stride_) {
    const auto dropped = static_cast<std::size_t>(first - reach_ - origin_) / 8;
    for (std::uint8_t* bitmap = bitmaps_.data(); bitmap < bitmaps_.data() + bitmaps_.size(); bitmap += stride_)
      std::fill(std::copy(bitmap + dropped, bitmap + stride_, bitmap), bitmap + stride_, 0);
    origin_ = first - reach_;
  }
  values_.visit([&, bitmaps = bitmaps_.data(), stride = stride_, origin = origin_](const auto* value) {
    for (Int heap = recorded_, end = values_.size(); heap < end; ++heap) {
      const auto bit = static_cast<std::size_t>(heap - origin);
      bitmaps[value[heap] * stride + bit / 8] |= 1U << bit % 8;
    }
  });
  recorded_ = values_.size();
}

// A probe must be a legal split of every later heap. The upper end of a run never falls.
void SplitRows::add_probes() {
  for (; rare_in_probes_ < rare_.size(); ++rare_in_probes_) {
    const Int heap = rare_[rare_in_probes_];
    const auto fits = [&](const Run& run) {
      return heap + run.cut.take <= reach_ && heap <= run.cut.high.at(values_.size());
    };
    if (!std::ranges::all_of(runs_, fits)) break;
    for (const Run& run : runs_) {
      if (heap >= run.far) rare_probes_.add(heap + run.cut.take, values_[heap]);
    }
  }
  for (const Witness& witness : new_witnesses_) {
    SplitProbes& probes = witnesses_[witness.of];
    if (witness.distance <= reach_ && probes.size < kMostWitnesses && witnesses_left_ > 0) {
      probes.add(witness.distance, witness.value);
      --witnesses_left_;
    }
  }
  new_witnesses_.clear();
}

// A row pays only if some heap of the block asks for its value.
void SplitRows::prepare(Block& block, Int first) const {
  block.first = first;
  block.limit = 1 + values_.visit([&](const auto* value) -> HeapValue {
    return *std::max_element(value + values_.size() - kBlockHeaps, value + values_.size());
  });
  block.rare_in_rows = rare_in_probes_;
  block.rows.assign(words_for(block.limit) * kWordBits, {});
}

std::size_t SplitRows::cover(Block& block, HeapValue first, HeapValue end) const {
  const ValueBitmaps bitmaps{bitmaps_.data() + (block.first - origin_) / 8, stride_};
  std::size_t loads = 0;
  for (HeapValue value = first; value < end; ++value) {
    if (witnesses_[value].size > 0) loads += cover_row(bitmaps, witnesses_[value], value, block.rows[value]);
    if (classes_.is_common(0, value) || classes_.is_common(1, value))
      loads += cover_row(bitmaps, rare_probes_, value, block.rows[value]);
  }
  return loads;
}

Int SplitRows::start_block(int threads) {
  if (needs_plan(threads)) plan(threads);
  if (searched_ > kSearchesOfRenewal * ceiling_ && values_.size() < reach_) renew_witnesses();
  record_heaps();
  add_probes();
  if (ahead_.first == values_.size()) {
    std::swap(block_, ahead_);
  } else {
    prepare(block_, whole_bytes(values_.size()));
    loads_ = cover(block_, 0, block_.limit);
  }
  for (std::size_t row = 0; row < block_.rows.size(); row += kWordBits) transpose_rows(&block_.rows[row]);
  pulse(loads_ + kBlockHeaps);

  const Int end = block_.first + static_cast<Int>(kBlockHeaps);
  ahead_.first = -1;
  helpers_ = looks_ahead_ ? std::min(threads - 1, static_cast<int>(loads_ / kLoadsOfHelper)) : 0;
  if (helpers_ > 0) {
    prepare(ahead_, end);
    next_row_ = 0;
    loads_ = 0;
  }
  return end;
}

void SplitRows::cover_ahead() {
  std::size_t loads = 0;
  for (HeapValue first = 0; (first = next_row_.fetch_add(kRowsOfTask, std::memory_order_relaxed)) < ahead_.limit;)
    loads += cover(ahead_, first, std::min(first + kRowsOfTask, ahead_.limit));
  loads_ += loads;
}

// Heaps that are close have like values, so it begins just before the split that gave this value last.
bool SplitRows::search_all(Int heap, HeapValue value) {
  constexpr Int kLead = 32;
  return values_.visit([&]<class T>(const T* values) {
    const auto search = [&](const Run& run, Int first, Int end) {
      const auto count = static_cast<std::size_t>(end - first);
      const std::size_t at =
          find_split(sizeof(T), values + first, values + (heap - run.cut.take - first), count, value);
      pulse(at / 32);
      if (at == count) return false;
      searched_ += at;
      const Int witness = last_witness_[value] = first + static_cast<Int>(at);
      new_witnesses_.push_back({value, witness + run.cut.take, values[witness]});
      return true;
    };
    return std::ranges::any_of(runs_, [&](const Run& run) {
      const Int end = run.cut.high.at(heap) + 1;
      const Int start = std::clamp(last_witness_[value] - kLead, run.far, end);
      return search(run, start, end) || search(run, run.far, start);
    });
  });
}

bool SplitRows::search_rare(Int heap, HeapValue value) const {
  const auto untried = std::span(rare_).subspan(value < block_.limit ? block_.rare_in_rows : 0);
  return values_.visit([&](const auto* values) {
    for (const Run& run : runs_) {
      const Int rest = heap - run.cut.take;
      for (const Int rare : untried) {
        if (rare >= rest) break;
        if (static_cast<HeapValue>(values[rare] ^ values[rest - rare]) != value) continue;
        const Int smaller = std::min(rare, rest - rare);
        if (smaller >= run.cut.low.offset && smaller <= run.cut.high.at(heap)) return true;
      }
    }
    return false;
  });
}

}  // namespace bouton
