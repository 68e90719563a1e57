#include "core/lanes/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/lanes/bit_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bouton::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Wide = hn::CappedTag<Word, kMaxVectorWords>;
using Single = hn::CappedTag<Word, 1>;

// Calls run(first, end) for each stretch of words in use. A tile that is in use from side to side is one stretch.
template <typename Run>
HWY_INLINE void for_each_stretch(const Extent& extent, Run run) {
  const bool is_whole = extent.words == extent.stride;
  const std::size_t length = is_whole ? extent.rows * extent.stride : extent.words;
  const std::size_t end = extent.rows * extent.stride;
  const std::size_t step = is_whole ? end : extent.stride;
  for (std::size_t first = 0; first < end; first += step) run(first, first + length);
}

template <BitOp kOp, typename V>
HWY_INLINE V combined(V x, V y) {
  if constexpr (kOp == BitOp::kAnd) return hn::And(x, y);
  if constexpr (kOp == BitOp::kAndNot) return hn::AndNot(y, x);
  if constexpr (kOp == BitOp::kOr) return hn::Or(x, y);
  return hn::Xor(x, y);
}

template <BitOp kOp>
bool combine_as(Word* out, const Word* x, const Word* y, const Extent& extent) {
  auto wide_seen = hn::Zero(Wide());
  auto single_seen = hn::Zero(Single());
  const auto step = [=](auto tag, std::size_t at, auto& seen) HWY_ATTR {
    const auto result = combined<kOp>(hn::LoadU(tag, x + at), hn::LoadU(tag, y + at));
    hn::StoreU(result, tag, out + at);
    seen = hn::Or(seen, result);
  };
  for_each_stretch(extent, [&](std::size_t at, std::size_t end) HWY_ATTR {
    for (; at + hn::Lanes(Wide()) <= end; at += hn::Lanes(Wide())) step(Wide(), at, wide_seen);
    for (; at < end; ++at) step(Single(), at, single_seen);
  });
  return hn::GetLane(single_seen) != 0 || !hn::AllTrue(Wide(), hn::Eq(wide_seen, hn::Zero(Wide())));
}

bool combine(BitOp op, Word* out, const Word* x, const Word* y, const Extent& extent) {
  switch (op) {
    case BitOp::kAnd:
      return combine_as<BitOp::kAnd>(out, x, y, extent);
    case BitOp::kAndNot:
      return combine_as<BitOp::kAndNot>(out, x, y, extent);
    case BitOp::kOr:
      return combine_as<BitOp::kOr>(out, x, y, extent);
    case BitOp::kXor:
      break;
  }
  return combine_as<BitOp::kXor>(out, x, y, extent);
}

// Four vectors at a time share the cost of `step`'s own loop.
template <typename Step>
HWY_INLINE void for_each_batch(const Extent& extent, Step step) {
  constexpr std::size_t kBatch = 4;
  const std::size_t lanes = hn::Lanes(Wide());
  for_each_stretch(extent, [&](std::size_t at, std::size_t end) HWY_ATTR {
    for (; at + kBatch * lanes <= end; at += kBatch * lanes) step.template operator()<kBatch>(Wide(), at);
    for (; at + lanes <= end; at += lanes) step.template operator()<1>(Wide(), at);
    for (; at < end; ++at) step.template operator()<1>(Single(), at);
  });
}

HWY_FLATTEN void unite(Word* out, std::span<const Word* const> tiles, const Extent& extent) {
  for_each_batch(extent, [=]<std::size_t kCount, typename Tag>(Tag tag, std::size_t at) HWY_ATTR {
    hn::Vec<Tag> sums[kCount];
    for (auto& sum : sums) sum = hn::Zero(tag);
    for (const Word* const tile : tiles) {
      for (std::size_t i = 0; i < kCount; ++i)
        sums[i] = hn::Or(sums[i], hn::LoadU(tag, tile + at + i * hn::Lanes(tag)));
    }
    for (std::size_t i = 0; i < kCount; ++i) hn::StoreU(sums[i], tag, out + at + i * hn::Lanes(tag));
  });
}

HWY_FLATTEN void spread_words(Word* out, const Word* source, std::span<const WordStep> steps, const Extent& extent) {
  for_each_batch(extent, [=]<std::size_t kCount, typename Tag>(Tag tag, std::size_t at) HWY_ATTR {
    hn::Vec<Tag> words[kCount];
    for (std::size_t i = 0; i < kCount; ++i) words[i] = hn::LoadU(tag, source + at + i * hn::Lanes(tag));
    for (const WordStep step : steps) {
      for (auto& word : words) word = hn::OrAnd(word, hn::ShiftLeftSame(word, step.shift), hn::Set(tag, step.mask));
    }
    for (std::size_t i = 0; i < kCount; ++i) hn::StoreU(words[i], tag, out + at + i * hn::Lanes(tag));
  });
}

std::uint64_t count(Bits bits, const Extent& extent) {
  if (const std::size_t size = bits.occupied.size(); bits.packed != nullptr)
    return count({bits.packed, false}, {1, size * kWordBits, size, size});
  const Word* const words = bits.words;
  auto sums = hn::Zero(Wide());
  std::uint64_t rest = 0;
  for (const std::uint32_t at : bits.occupied) rest += hwy::PopCount(words[at]);
  if (!bits.occupied.empty()) return rest;
  for_each_stretch(extent, [&](std::size_t at, std::size_t end) HWY_ATTR {
    for (; at + hn::Lanes(Wide()) <= end; at += hn::Lanes(Wide())) {
      sums = hn::Add(sums, hn::PopulationCount(hn::LoadU(Wide(), words + at)));
    }
    for (; at < end; ++at) rest += hwy::PopCount(words[at]);
  });
  return rest + hn::GetLane(hn::SumOfLanes(Wide(), sums));
}

// The words of the source from `from` on, with zeros on both sides of it.
HWY_INLINE hn::Vec<Single> load_clipped(Single tag, const Word* source, std::int64_t words, std::int64_t from) {
  return hn::Set(tag, from >= 0 && from < words ? source[from] : 0);
}

// The source must be at least a vector long.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> load_clipped(Tag tag, const Word* source, std::int64_t words, std::int64_t from) {
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(tag));
  if (from <= -lanes || from >= words) return hn::Zero(tag);
  const std::int64_t start = std::clamp<std::int64_t>(from, 0, words - lanes);
  const auto wanted = hn::Iota(tag, static_cast<Word>(from - start));
  const auto lane = hn::And(wanted, hn::Set(tag, lanes - 1));
  return hn::IfThenElseZero(hn::Eq(wanted, lane),
                            hn::TableLookupLanes(hn::LoadU(tag, source + start), hn::IndicesFromVec(tag, lane)));
}

enum class Shift { kWholeWords, kWithinWords, kAcrossWords };

template <Shift kShift, bool kIsMasked, bool kHasBase>
HWY_FLATTEN void shifted_as(const ShiftedOr job, const Extent& extent) {
  const std::size_t lanes = hn::Lanes(Wide());
  const auto down = job.shift >> 6;
  const auto up = static_cast<int>(job.shift & 63);
  const auto words = static_cast<std::int64_t>(job.source_words);
  const Word flip = job.mask.inverted ? kAllOnes : 0;
  const auto step = [=](auto tag, std::size_t at, auto load) HWY_ATTR {
    const std::int64_t from = static_cast<std::int64_t>(at) - down;
    auto moved = load(tag, from);
    if constexpr (kShift != Shift::kWholeWords) moved = hn::ShiftLeftSame(moved, up);
    if constexpr (kShift == Shift::kAcrossWords)
      moved = hn::Or(moved, hn::ShiftRightSame(load(tag, from - 1), 64 - up));
    if constexpr (kIsMasked) moved = hn::And(moved, hn::Xor(hn::LoadU(tag, job.mask.words + at), hn::Set(tag, flip)));
    if constexpr (kHasBase) moved = hn::Or(moved, hn::LoadU(tag, job.base + at));
    hn::StoreU(moved, tag, job.out + at);
  };
  const auto inside = [=](auto tag, std::int64_t from) HWY_ATTR { return hn::LoadU(tag, job.source + from); };
  const auto clipped = [=](auto tag, std::int64_t from) HWY_ATTR { return load_clipped(tag, job.source, words, from); };

  // Between these, a word's sources are inside the tile.
  const auto safe_first =
      static_cast<std::size_t>(std::max<std::int64_t>(down + (kShift == Shift::kAcrossWords ? 1 : 0), 0));
  const auto safe_end = static_cast<std::size_t>(std::max<std::int64_t>(words + down, 0));
  // The edges go by vectors too, or every vector between them would straddle two cache lines.
  const auto stretch = [&](std::size_t at, std::size_t end) HWY_ATTR {
    for (; at < safe_first && at + lanes <= end; at += lanes) step(Wide(), at, clipped);
    for (const std::size_t last = std::min(end, safe_end); at + lanes <= last; at += lanes) step(Wide(), at, inside);
    for (; at + lanes <= end; at += lanes) step(Wide(), at, clipped);
    for (; at < end; ++at) step(Single(), at, clipped);
  };
  const std::size_t stride = extent.stride;
  const std::uint32_t* const row_words = extent.row_words;
  if (row_words == nullptr || stride <= lanes) return for_each_stretch(extent, stretch);
  for (std::size_t row = 0, rows = extent.rows, at = 0; row < rows; ++row, at += stride) {
    const std::size_t length = (row_words[row] + lanes - 1) / lanes * lanes;
    if (length > stride || at < safe_first || at + length > safe_end) {
      stretch(at, at + std::min(length, stride));
    } else {
      for (std::size_t word = 0; word < length; word += lanes) step(Wide(), at + word, inside);
    }
  }
}

template <Shift kShift>
constexpr std::array kShifted{shifted_as<kShift, false, false>, shifted_as<kShift, false, true>,
                              shifted_as<kShift, true, false>, shifted_as<kShift, true, true>};

void shifted(const ShiftedOr& job, const Extent& extent) {
  const auto& kernels = job.shift % 64 == 0 ? kShifted<Shift::kWholeWords>
                        : job.stays_in_word ? kShifted<Shift::kWithinWords>
                                            : kShifted<Shift::kAcrossWords>;
  kernels[(job.mask.words != nullptr ? 2 : 0) + (job.base != nullptr ? 1 : 0)](job, extent);
}

std::int64_t target() { return HWY_TARGET; }

}  // namespace bouton::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bouton {

HWY_EXPORT(combine);
HWY_EXPORT(unite);
HWY_EXPORT(spread_words);
HWY_EXPORT(count);
HWY_EXPORT(shifted);
HWY_EXPORT(target);

bool combine_bits(BitOp op, Word* out, const Word* x, const Word* y, const Extent& extent) {
  return HWY_DYNAMIC_DISPATCH(combine)(op, out, x, y, extent);
}

void or_all(Word* out, std::span<const Word* const> tiles, const Extent& extent) {
  HWY_DYNAMIC_DISPATCH(unite)(out, tiles, extent);
}

void spread_in_words(Word* out, const Word* source, std::span<const WordStep> steps, const Extent& extent) {
  HWY_DYNAMIC_DISPATCH(spread_words)(out, source, steps, extent);
}

std::uint64_t count_bits(Bits bits, const Extent& extent) { return HWY_DYNAMIC_DISPATCH(count)(bits, extent); }

void or_shifted(const ShiftedOr& job, const Extent& extent) {
  if (!is_none(job.mask)) return HWY_DYNAMIC_DISPATCH(shifted)(job, extent);
  const auto out_of_reach = static_cast<std::int64_t>(job.source_words * kWordBits);
  HWY_DYNAMIC_DISPATCH(shifted)({job.out, job.base, job.source, job.source_words, out_of_reach, kAllCells}, extent);
}

std::string instruction_set() { return hwy::TargetName(HWY_DYNAMIC_DISPATCH(target)()); }

bool is_portable_instruction_set() { return (HWY_DYNAMIC_DISPATCH(target)() & (HWY_SCALAR | HWY_EMU128)) != 0; }

void for_each_instruction_set(const std::function<void()>& test) {
  std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
#ifdef BOUTON_SANITIZED
  targets.resize(std::min<std::size_t>(targets.size(), 2));  // The widest are the likeliest to read too far.
#endif
  for (const std::int64_t chosen : targets) {
    hwy::SetSupportedTargetsForTest(chosen);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace bouton
#endif
