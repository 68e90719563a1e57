#include "core/lanes/row_kernels.h"

#include <utility>

#include "core/lanes/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/lanes/row_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bouton::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using RowTag = hn::CappedTag<Word, kMaxVectorWords>;
using RowPart = hn::Vec<RowTag>;
constexpr std::size_t kPartWords = hn::MaxLanes(RowTag());
constexpr std::size_t kMaxParts = 4;
constexpr std::size_t kRowsAhead = 32;

using RowWords = std::array<Word, kMaxParts * kPartWords>;

// How far the sweep has come, and the lanes of the next row that the rays reach.
struct SweepState {
  std::size_t row = 0;
  std::size_t taken = 0;
  RowWords columns{};  // with the padding
  RowWords diagonal{};
};

struct RowSources {
  const Word* first = nullptr;
  const Word* second = nullptr;
  const Word* allowed = nullptr;  // null if all cells are
};

template <std::size_t kParts>
HWY_INLINE void slide(RowPart (&parts)[kParts], int slope) {
  const RowTag tag;
  const auto lane = hn::Iota(tag, 0);
  const auto last = hn::Set(tag, kPartWords - 1);
  auto before = hn::Zero(tag);
  if (slope > 0) {
    const auto turn = hn::IndicesFromVec(tag, hn::And(hn::Add(lane, last), last));
    for (RowPart& part : parts) {
      const auto turned = hn::TableLookupLanes(part, turn);
      const auto neighbour = hn::IfThenElse(hn::Eq(lane, hn::Zero(tag)), before, turned);
      part = hn::Or(hn::ShiftLeftSame(part, slope), hn::ShiftRightSame(neighbour, 64 - slope));
      before = turned;
    }
    return;
  }
  const auto turn = hn::IndicesFromVec(tag, hn::And(hn::Sub(lane, last), last));
  for (std::size_t i = kParts; i-- > 0;) {
    const auto turned = hn::TableLookupLanes(parts[i], turn);
    const auto neighbour = hn::IfThenElse(hn::Eq(lane, last), before, turned);
    parts[i] = hn::Or(hn::ShiftRightSame(parts[i], -slope), hn::ShiftLeftSame(neighbour, 64 + slope));
    before = turned;
  }
}

// Sweeps the rows up to `end_row`, reading kParts vectors of each. `from` is at the first of them.
template <std::size_t kParts, bool kHasDiagonal>
HWY_NOINLINE void sweep_parts(const FirstOpenRows job, RowSources from, std::size_t stride, std::size_t end_row,
                              SweepState& state) {
  const RowTag tag;
  const auto ones = hn::Set(tag, kAllOnes);
  const auto flip = hn::Set(tag, job.allowed.inverted ? 0 : kAllOnes);
  const auto column_mask = hn::Set(tag, job.has_column ? kAllOnes : 0);
  RowPart columns[kParts];
  RowPart diagonal[kParts];
  RowPart chosen[kParts];  // all ones in the word `chosen_word`
  std::size_t chosen_word = SIZE_MAX;
  auto chosen_lane = hn::IndicesFromVec(tag, hn::Zero(tag));
  for (std::size_t i = 0; i < kParts; ++i) {
    columns[i] = hn::LoadU(tag, state.columns.data() + i * kPartWords);
    diagonal[i] = hn::LoadU(tag, state.diagonal.data() + i * kPartWords);
    chosen[i] = hn::Zero(tag);
  }
  std::size_t count = state.taken;
  const std::size_t origin = state.row * stride;
  const std::size_t ahead = kRowsAhead * stride * sizeof(Word);
  for (std::size_t start = 0, end = end_row * stride - origin; start < end; start += stride) {
    RowPart shut[kParts];
    std::uint64_t open_words = 0;
    for (std::size_t i = 0; i < kParts; ++i) {
      const std::size_t at = start + i * kPartWords;
      // One of the two is often far out in memory. Past the end of a tile lies the next one.
      for (const Word* const source : {from.first, from.second}) {
        const std::uintptr_t later = reinterpret_cast<std::uintptr_t>(source + at) + ahead;
        if (i * kPartWords % kMaxVectorWords == 0) __builtin_prefetch(reinterpret_cast<const void*>(later));
      }
      auto marked = hn::Or(hn::LoadU(tag, from.first + at), hn::LoadU(tag, from.second + at));
      if (from.allowed != nullptr) marked = hn::Or(marked, hn::Xor(hn::LoadU(tag, from.allowed + at), flip));
      shut[i] = kHasDiagonal ? hn::Or3(marked, columns[i], diagonal[i]) : hn::Or(marked, columns[i]);
      std::uint8_t bits[8];
      hn::StoreMaskBits(tag, hn::Ne(shut[i], ones), bits);
      open_words |= std::uint64_t{bits[0]} << i * kPartWords;
    }
    if (open_words != 0) {
      const std::size_t word = std::countr_zero(open_words);
      // The word seldom changes, so as a branch this lets the next row start before this one is known.
      if (HWY_UNLIKELY(word != chosen_word)) {
        chosen_word = word;
        chosen_lane = hn::IndicesFromVec(tag, hn::Set(tag, word % kPartWords));
        for (std::size_t i = 0; i < kParts; ++i)
          chosen[i] = hn::VecFromMask(tag, hn::Eq(hn::Iota(tag, i * kPartWords), hn::Set(tag, word)));
      }
      auto taken = hn::Zero(tag);
      for (std::size_t i = 0; i < kParts; ++i) {
        const auto cell = hn::And(hn::AndNot(shut[i], hn::Sub(shut[i], ones)), chosen[i]);
        columns[i] = hn::OrAnd(columns[i], cell, column_mask);
        if constexpr (kHasDiagonal) diagonal[i] = hn::Or(diagonal[i], cell);
        taken = hn::Or(taken, cell);
      }
      job.found[origin + start + word] = job.packed[count] = hn::GetLane(hn::TableLookupLanes(taken, chosen_lane));
      job.occupied[count++] = static_cast<std::uint32_t>(origin + start + word);
    }
    if constexpr (kHasDiagonal) slide(diagonal, job.slope);
  }
  for (std::size_t i = 0; i < kParts; ++i) {
    hn::StoreU(columns[i], tag, state.columns.data() + i * kPartWords);
    hn::StoreU(diagonal[i], tag, state.diagonal.data() + i * kPartWords);
  }
  state.row = end_row;
  state.taken = count;
}

template <bool kHasDiagonal>
constexpr std::array kSweeps{sweep_parts<1, kHasDiagonal>, sweep_parts<2, kHasDiagonal>, sweep_parts<3, kHasDiagonal>,
                             sweep_parts<4, kHasDiagonal>};

std::optional<std::size_t> first_open(const FirstOpenRows& job, const Extent& extent) {
  if (extent.words > kMaxParts * kPartWords) return std::nullopt;
  SweepState state;
  for (std::size_t word = 0; word < state.columns.size(); ++word) state.columns[word] = ~cells_of_word(extent, word);
  // Only the allowed cells tell where a short row ends.
  const std::uint32_t* const row_words = job.allowed.words != nullptr ? extent.row_words : nullptr;
  while (state.row < extent.rows) {
    const std::size_t start = state.row * extent.stride;
    const std::size_t parts = ((row_words != nullptr ? row_words[state.row] : extent.words) - 1) / kPartWords + 1;
    const auto sweep = (job.slope != 0 ? kSweeps<true> : kSweeps<false>)[parts - 1];
    const RowSources from{job.marked[0] + start, job.marked[1] + start,
                          job.allowed.words != nullptr ? job.allowed.words + start : nullptr};
    if (start + parts * kPartWords <= span_of(extent)) {
      std::size_t end_row = (span_of(extent) - parts * kPartWords) / extent.stride + 1;
      const auto is_as_long = [&](std::uint32_t words) { return words > (parts - 1) * kPartWords; };
      if (row_words != nullptr)
        end_row = std::partition_point(row_words + state.row, row_words + end_row, is_as_long) - row_words;
      sweep(job, from, extent.stride, end_row, state);
      continue;
    }
    // A vector may run on into the next row, but not past the tile.
    std::array<RowWords, 3> copies{};
    const auto padded = [&](const Word* words, RowWords& copy) {
      return words == nullptr ? nullptr : std::copy_n(words, extent.words, copy.data()) - extent.words;
    };
    sweep(job, {padded(from.first, copies[0]), padded(from.second, copies[1]), padded(from.allowed, copies[2])},
          extent.stride, state.row + 1, state);
  }
  return state.taken;
}

// With an array of planes, the loops over them unroll.
template <typename Planes>
HWY_FLATTEN void sweep_planes(const Planes planes, const GuardedRows job, const Extent extent) {
  const auto step = [&](auto tag, std::size_t start, std::size_t word, bool& has_seed) HWY_ATTR {
    const auto load = [&](const Word* tile) HWY_ATTR { return hn::LoadU(tag, tile + start + word); };
    const auto column = hn::LoadU(tag, job.columns + word);
    const auto open_in = [&](const GuardedPlane& plane) HWY_ATTR {
      return hn::AndNot(hn::OrAnd(load(plane.marked), column, load(plane.sees_column)), load(plane.allowed));
    };
    auto seeds = load(job.given);
    auto reached = hn::Set(tag, kAllOnes);
    if (!has_seed) {
      auto first = seeds;
      for (const GuardedPlane& plane : planes) first = hn::OrAnd(first, open_in(plane), load(plane.is_seed));
      const std::intptr_t lane = hn::FindFirstTrue(tag, hn::Ne(first, hn::Zero(tag)));
      has_seed = lane >= 0;
      reached = hn::IfThenElse(hn::FirstN(tag, has_seed ? lane + 1 : hn::Lanes(tag)),
                               hn::Xor(first, hn::Sub(hn::Zero(tag), first)), reached);
    }
    for (const GuardedPlane& plane : planes) {
      const auto found = hn::AndNot(hn::And(reached, load(plane.sees_row)), open_in(plane));
      seeds = hn::OrAnd(seeds, found, load(plane.is_seed));
      hn::StoreU(found, tag, plane.found + start + word);
    }
    hn::StoreU(seeds, tag, job.seeds + start + word);
    hn::StoreU(hn::Or(column, seeds), tag, job.columns + word);
  };
  const hn::CappedTag<Word, 4> wide;
  const hn::CappedTag<Word, 2> pair;
  std::fill_n(job.columns, extent.words, 0);
  for (std::size_t start = 0; start < extent.rows * extent.stride; start += extent.stride) {
    bool has_seed = false;
    std::size_t word = 0;
    for (; word + hn::Lanes(wide) <= extent.words; word += hn::Lanes(wide)) step(wide, start, word, has_seed);
    if (word + hn::Lanes(pair) <= extent.words)
      step(pair, start, std::exchange(word, word + hn::Lanes(pair)), has_seed);
    if (word < extent.words) step(hn::CappedTag<Word, 1>(), start, word, has_seed);
  }
}

void guarded_rows(const GuardedRows& job, const Extent& extent) {
  if (job.planes.size() == 1) return sweep_planes(std::array{job.planes[0]}, job, extent);
  if (job.planes.size() == 2) return sweep_planes(std::array{job.planes[0], job.planes[1]}, job, extent);
  sweep_planes(job.planes, job, extent);
}

}  // namespace bouton::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bouton {

HWY_EXPORT(first_open);
HWY_EXPORT(guarded_rows);

std::optional<std::size_t> take_first_open(const FirstOpenRows& job, const Extent& extent) {
  return HWY_DYNAMIC_DISPATCH(first_open)(job, extent);
}

void sweep_guarded_rows(const GuardedRows& job, const Extent& extent) {
  HWY_DYNAMIC_DISPATCH(guarded_rows)(job, extent);
}

}  // namespace bouton
#endif
