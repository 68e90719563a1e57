// The vector kernels for splits in two. `width` is the bytes of a value, and `value` fits that.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/lanes/bits.h"

namespace bouton {

// The least i below `count` for which up[i] ^ down[-i] is the value, or else `count`.
std::size_t find_split(int width, const void* up, const void* down, std::size_t count, std::uint32_t value);

// Whether some x[i] ^ y[i] is the value. `count` is a multiple of 256.
bool any_xor_is(int width, const void* x, const void* y, std::size_t count, std::uint32_t value);

// A bit for each heap of a block. The last byte is lost to shifting.
using HeapRow = std::array<Word, 4>;
inline constexpr std::size_t kBlockHeaps = sizeof(HeapRow) * 8 - 8;

// Splits that every heap n of a block has: into a heap of a known value, and the heap n - distance.
struct SplitProbes {
  struct Probe {
    std::uint16_t bytes_back = 0;
    std::uint16_t value = 0;
  };
  std::array<std::vector<Probe>, 8> by_shift;  // distance = 8 * bytes_back - shift
  std::size_t size = 0;

  void add(std::size_t distance, std::uint32_t value) {
    by_shift[-distance % 8].push_back(
        {static_cast<std::uint16_t>((distance + 7) / 8), static_cast<std::uint16_t>(value)});
    ++size;
  }
};

// Bit i from `block + v * stride` on, or back, says whether the i-th heap from the block's first has the value v.
struct ValueBitmaps {
  const std::uint8_t* block = nullptr;
  std::size_t stride = 0;
};

// Sets the bit of each heap for which one of these splits is worth `value`. Returns how many it needed to try.
std::size_t cover_row(const ValueBitmaps& bitmaps, const SplitProbes& probes, std::uint32_t value, HeapRow& row);

// In each word of the 64 rows, exchanges bit i of row j with bit j of row i.
void transpose_rows(HeapRow* rows);

}  // namespace bouton
