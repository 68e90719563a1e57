// The vector kernels. Each is compiled for several instruction sets, and the best that the machine has is chosen at run
// time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "core/lanes/bits.h"
#include "core/terms/lane_ops.h"

namespace bouton {

inline constexpr std::size_t kMaxVectorWords = 8;

enum class BitOp { kAnd, kAndNot, kOr, kXor };

// out = x op y. Returns whether any bit of it is set. `out` may be `x` or `y`.
bool combine_bits(BitOp op, Word* out, const Word* x, const Word* y, const Extent& extent);

// The OR of one or more tiles, of which `out` may be one.
void or_all(Word* out, std::span<const Word* const> tiles, const Extent& extent);

// In each word on its own, for each step in turn: word |= word << shift & mask. `out` may be `source`.
struct WordStep {
  int shift = 0;
  Word mask = 0;
};
void spread_in_words(Word* out, const Word* source, std::span<const WordStep> steps, const Extent& extent);

// Of the words, whether they are inverted or not.
std::uint64_t count_bits(Bits bits, const Extent& extent);

// out = base | (mask & source moved up by `shift` bits). The tile is one string of `source_words` words for this, with
// zeros on both sides. `base` may be null or `out`. Words outside the region may be skipped.
struct ShiftedOr {
  Word* out = nullptr;
  const Word* base = nullptr;
  const Word* source = nullptr;
  std::size_t source_words = 0;
  std::int64_t shift = 0;
  Bits mask;
  bool stays_in_word = false;  // the mask keeps no bit that comes from another word
};
void or_shifted(const ShiftedOr& job, const Extent& extent);

// `source` may be `out` if the shift is not positive, or is at least this. A word then sees the new value of an earlier
// one.
inline constexpr std::size_t kSafeShiftInPlace = kMaxVectorWords * kWordBits;

// The instruction set that the kernels use now, such as "AVX2".
std::string instruction_set();

// Whether that is the portable one, which uses nothing particular to this kind of processor.
bool is_portable_instruction_set();

// For tests: runs `test` once on each instruction set that the machine has. No other thread may use the kernels
// meanwhile.
void for_each_instruction_set(const std::function<void()>& test);

}  // namespace bouton
