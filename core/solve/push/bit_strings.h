// Stretches of bits that start and end anywhere. An array that is read needs a word to spare at its end.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/lanes/bits.h"

namespace bouton {

inline void set_bit(Word* words, std::uint64_t bit) { words[bit / kWordBits] |= Word{1} << bit % kWordBits; }

// ORs `count` bits, at least one, into `words` from bit `first` on. `next(done)` gives 64 of them.
template <class Next>
void or_into(Word* words, std::uint64_t first, std::uint64_t count, const Next& next) {
  Word* word = words + first / kWordBits;
  std::uint64_t done = kWordBits - first % kWordBits;
  *word++ |= (next(0) & low_bits(count)) << first % kWordBits;
  for (; done + kWordBits <= count; done += kWordBits) *word++ |= next(done);
  if (done < count) *word |= next(done) & low_bits(count - done);
}

// The same for the bits of another array, from bit `from` on. The shift is the same for each word, so it vectorises.
inline void or_bits(Word* words, std::uint64_t first, std::uint64_t count, const Word* source, std::uint64_t from) {
  const std::uint64_t head = std::min(count, kWordBits - first % kWordBits);
  words[first / kWordBits] |= (load_bits(source, from) & low_bits(head)) << first % kWordBits;
  Word* __restrict const out = words + first / kWordBits + 1;
  const Word* __restrict const in = source + (from + head) / kWordBits;
  const std::uint64_t shift = (from + head) % kWordBits;
  const std::uint64_t whole = (count - head) / kWordBits;
  for (std::uint64_t i = 0; i < whole; ++i) out[i] |= load_bits(in + i, shift);
  if (const std::uint64_t rest = (count - head) % kWordBits)
    out[whole] |= load_bits(in + whole, shift) & low_bits(rest);
}

inline void set_bits(Word* words, std::uint64_t first, std::uint64_t count) {
  or_into(words, first, count, [](std::uint64_t) { return kAllOnes; });
}

}  // namespace bouton
