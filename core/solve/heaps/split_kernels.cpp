#include "core/solve/heaps/split_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/solve/heaps/split_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bouton::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The lanes last[0], last[-1], ...
template <class Tag, class T>
HWY_INLINE hn::Vec<Tag> load_downwards(Tag tag, const T* last) {
  const auto lanes = hn::LoadU(tag, last + 1 - hn::Lanes(tag));
#if HWY_TARGET == HWY_SCALAR
  return lanes;
#else
  const hn::Repartition<std::uint32_t, Tag> quads;
  const auto reversed = hn::Reverse(quads, hn::BitCast(quads, lanes));
  if constexpr (sizeof(T) == 4) return hn::BitCast(tag, reversed);
  const hn::Repartition<std::uint8_t, Tag> bytes;
  const auto in_quads = hn::Xor(hn::And(hn::Iota(bytes, 0), hn::Set(bytes, 15)), hn::Set(bytes, 4 - sizeof(T)));
  return hn::BitCast(tag, hn::TableLookupBytes(hn::BitCast(bytes, reversed), in_quads));
#endif
}

template <class T>
std::size_t find_split_of(const void* up_bytes, const void* down_bytes, std::size_t count, std::uint32_t value) {
  const auto* const up = static_cast<const T*>(up_bytes);
  const auto* const down = static_cast<const T*>(down_bytes);
  const hn::ScalableTag<T> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const auto wanted = hn::Set(tag, static_cast<T>(value));
  const auto hits = [&](std::size_t at) HWY_ATTR {
    return hn::Eq(hn::Xor(hn::LoadU(tag, up + at), wanted), load_downwards(tag, down - at));
  };
  std::size_t at = 0;
  for (; at + 4 * lanes <= count; at += 4 * lanes) {
    if (!hn::AllFalse(tag,
                      hn::Or(hn::Or(hits(at), hits(at + lanes)), hn::Or(hits(at + 2 * lanes), hits(at + 3 * lanes)))))
      break;
  }
  for (; at + lanes <= count; at += lanes) {
    if (const auto lane = hn::FindFirstTrue(tag, hits(at)); lane >= 0) return at + lane;
  }
  while (at < count && (up[at] ^ *(down - at)) != static_cast<T>(value)) ++at;
  return at;
}

std::size_t find_split_lanes(int width, const void* up, const void* down, std::size_t count, std::uint32_t value) {
  if (width == 1) return find_split_of<std::uint8_t>(up, down, count, value);
  if (width == 2) return find_split_of<std::uint16_t>(up, down, count, value);
  return find_split_of<std::uint32_t>(up, down, count, value);
}

template <class T>
HWY_INLINE bool any_xor_of(const void* x_bytes, const void* y_bytes, std::size_t count, std::uint32_t value) {
  const auto* const x = static_cast<const T*>(x_bytes);
  const auto* const y = static_cast<const T*>(y_bytes);
  const hn::ScalableTag<T> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const auto wanted = hn::Set(tag, static_cast<T>(value));
  const auto hits = [&](std::size_t at)
                        HWY_ATTR { return hn::Eq(hn::Xor(hn::LoadU(tag, x + at), hn::LoadU(tag, y + at)), wanted); };
  auto any = hn::FirstN(tag, 0);
  for (std::size_t at = 0; at < count; at += 4 * lanes)
    any = hn::Or(any, hn::Or(hn::Or(hits(at), hits(at + lanes)), hn::Or(hits(at + 2 * lanes), hits(at + 3 * lanes))));
  return !hn::AllFalse(tag, any);
}

bool any_xor_lanes(int width, const void* x, const void* y, std::size_t count, std::uint32_t value) {
  if (width == 1) return any_xor_of<std::uint8_t>(x, y, count, value);
  if (width == 2) return any_xor_of<std::uint16_t>(x, y, count, value);
  return any_xor_of<std::uint32_t>(x, y, count, value);
}

using HeapRowTag = hn::CappedTag<Word, std::tuple_size_v<HeapRow>>;
constexpr std::size_t kWordsOfPart = hn::MaxLanes(HeapRowTag());
constexpr std::size_t kPartsOfRow = std::tuple_size_v<HeapRow> / kWordsOfPart;

HWY_INLINE hn::Vec<HeapRowTag> load_part(const std::uint8_t* bytes) {
#if HWY_TARGET == HWY_SCALAR
  Word word = 0;
  hwy::CopyBytes<sizeof(Word)>(bytes, &word);
  return hn::Set(HeapRowTag(), word);
#else
  return hn::BitCast(HeapRowTag(), hn::LoadU(hn::Repartition<std::uint8_t, HeapRowTag>(), bytes));
#endif
}

std::size_t cover_row_lanes(const ValueBitmaps& bitmaps, const SplitProbes& probes, std::uint32_t value, HeapRow& row) {
  const HeapRowTag tag;
  HeapRow covered = row;
  covered.back() |= ~low_bits(kBlockHeaps % kWordBits);
  std::size_t tried = 0;
  for (std::size_t shift = 0; shift < 8 && (covered[0] & covered[1] & covered[2] & covered[3]) != kAllOnes; ++shift) {
    hn::Vec<HeapRowTag> parts[kPartsOfRow];
    for (auto& part : parts) part = hn::Zero(tag);
    HWY_UNROLL(4)
    for (const SplitProbes::Probe& probe : probes.by_shift[shift]) {
      const std::uint8_t* const bytes = bitmaps.block + (value ^ probe.value) * bitmaps.stride - probe.bytes_back;
      for (std::size_t i = 0; i < kPartsOfRow; ++i)
        parts[i] = hn::Or(parts[i], load_part(bytes + i * kWordsOfPart * sizeof(Word)));
    }
    Word words[std::tuple_size_v<HeapRow> + 1] = {};
    for (std::size_t i = 0; i < kPartsOfRow; ++i) hn::StoreU(parts[i], tag, words + i * kWordsOfPart);
    for (std::size_t i = 0; i < covered.size(); ++i) covered[i] |= load_bits(words + i, shift);
    tried += probes.by_shift[shift].size();
  }
  row = covered;
  return tried;
}

void transpose_lanes(HeapRow* rows) {
  const HeapRowTag tag;
  Word low_halves = low_bits(32);
  for (int half = 32; half > 0; half /= 2, low_halves ^= low_halves << half) {
    for (int row = 0; row < 64; row = (row + half + 1) & ~half) {
      for (std::size_t word = 0; word < rows->size(); word += kWordsOfPart) {
        Word* const first = rows[row].data() + word;
        Word* const second = rows[row + half].data() + word;
        const auto x = hn::LoadU(tag, first);
        const auto y = hn::LoadU(tag, second);
        const auto differ = hn::And(hn::Xor(hn::ShiftRightSame(x, half), y), hn::Set(tag, low_halves));
        hn::StoreU(hn::Xor(x, hn::ShiftLeftSame(differ, half)), tag, first);
        hn::StoreU(hn::Xor(y, differ), tag, second);
      }
    }
  }
}

}  // namespace bouton::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bouton {

HWY_EXPORT(find_split_lanes);
HWY_EXPORT(any_xor_lanes);
HWY_EXPORT(cover_row_lanes);
HWY_EXPORT(transpose_lanes);

std::size_t find_split(int width, const void* up, const void* down, std::size_t count, std::uint32_t value) {
  return HWY_DYNAMIC_DISPATCH(find_split_lanes)(width, up, down, count, value);
}

bool any_xor_is(int width, const void* x, const void* y, std::size_t count, std::uint32_t value) {
  return HWY_DYNAMIC_DISPATCH(any_xor_lanes)(width, x, y, count, value);
}

std::size_t cover_row(const ValueBitmaps& bitmaps, const SplitProbes& probes, std::uint32_t value, HeapRow& row) {
  return HWY_DYNAMIC_DISPATCH(cover_row_lanes)(bitmaps, probes, value, row);
}

void transpose_rows(HeapRow* rows) { HWY_DYNAMIC_DISPATCH(transpose_lanes)(rows); }

}  // namespace bouton
#endif
