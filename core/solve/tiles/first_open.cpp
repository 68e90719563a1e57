#include "core/solve/tiles/first_open.h"

#include <algorithm>

#include "core/lanes/row_kernels.h"

namespace bouton {
namespace {

constexpr std::size_t kRowsAhead = 24;
constexpr std::size_t kLineWords = 8;
constexpr std::size_t kFewWords = 2;  // as quick one by one as in a vector

}  // namespace

FirstOpenSweep::FirstOpenSweep(const FirstOpen& rays, const Extent& full)
    : column_mask_(rays.has_column ? kAllOnes : 0),
      found_(full.rows * full.stride + 1),
      zeros_(full.rows * full.stride),
      occupied_(full.rows),
      packed_(full.rows),
      columns_(full.stride) {
  for (const Int slope : rays.slopes) {
    const std::size_t drift = std::abs(slope) * full.rows;
    diagonals_.push_back({slope, slope > 0 ? drift : 0, std::vector<Word>(full.stride + words_for(drift) + 1)});
  }
}

template <bool kIsMasked, bool kHasDiagonals>
void FirstOpenSweep::sweep(const Extent& extent, Bits allowed, const Word* first, const Word* second) {
  const std::size_t words = std::min(extent.words, words_for(extent.width));
  const std::size_t stride = extent.stride;
  const std::size_t rows = extent.rows;
  const std::uint32_t* const row_words = extent.row_words;
  const Word flip = allowed.inverted ? kAllOnes : 0;
  const Word column_mask = column_mask_;
  Word* const __restrict columns = columns_.data();
  Word* const __restrict found = found_.data();
  Word* __restrict packed = packed_.data();
  std::uint32_t* __restrict occupied = occupied_.data();
  for (std::size_t row = 0, start = 0; row < rows; ++row, start += stride) {
    const auto line_of = [row](const Diagonal& diagonal) { return diagonal.origin - diagonal.slope * row; };
    // One of the two is often far out in memory, and the loop below is too branchy to run ahead by itself.
    const std::size_t end = kIsMasked && row_words != nullptr ? row_words[row] : words;
    for (std::size_t word = 0; word < end && row + kRowsAhead < rows; word += kLineWords) {
      __builtin_prefetch(first + start + kRowsAhead * stride + word);
      __builtin_prefetch(second + start + kRowsAhead * stride + word);
    }
    for (std::size_t word = 0; word < end; ++word) {
      const std::size_t at = start + word;
      Word open = ~(first[at] | second[at] | columns[word]);
      if constexpr (kIsMasked) open &= allowed.words[at] ^ flip;
      if (open == 0) continue;
      if constexpr (kHasDiagonals) {
        for (const Diagonal& diagonal : diagonals_) open &= ~load_bits(diagonal.lines.data() + word, line_of(diagonal));
        if (open == 0) continue;
      }
      const Word cell = open & -open;
      found[at] = *packed++ = cell;
      *occupied++ = static_cast<std::uint32_t>(at);
      columns[word] |= cell & column_mask;
      if constexpr (kHasDiagonals) {
        for (Diagonal& diagonal : diagonals_) {
          const std::size_t line = line_of(diagonal) + std::countr_zero(cell);
          diagonal.lines[word + line / kWordBits] |= Word{1} << line % kWordBits;
        }
      }
      break;
    }
  }
  count_ = occupied - occupied_.data();
}

void FirstOpenSweep::run(const Extent& extent, Bits allowed, std::array<const Word*, 2> marked) {
  for (const std::uint32_t at : found().occupied) found_[at] = 0;
  count_ = 0;
  if (is_none(allowed)) return;
  const Word* const first = marked[0] != nullptr ? marked[0] : zeros_.data();
  const Word* const second = marked[1] != nullptr ? marked[1] : first;
  if (diagonals_.size() <= 1 && extent.words > kFewWords) {
    const int slope = diagonals_.empty() ? 0 : static_cast<int>(diagonals_[0].slope);
    const FirstOpenRows job{{first, second}, allowed,          column_mask_ != 0, slope,
                            found_.data(),   occupied_.data(), packed_.data()};
    if (const std::optional<std::size_t> count = take_first_open(job, extent)) {
      count_ = *count;
      return;
    }
  }
  // The padding counts as marked.
  for (std::size_t word = 0; word < extent.words; ++word) columns_[word] = ~cells_of_word(extent, word);
  for (Diagonal& diagonal : diagonals_) std::fill(diagonal.lines.begin(), diagonal.lines.end(), 0);
  if (allowed.words != nullptr) {
    diagonals_.empty() ? sweep<true, false>(extent, allowed, first, second)
                       : sweep<true, true>(extent, allowed, first, second);
  } else {
    diagonals_.empty() ? sweep<false, false>(extent, allowed, first, second)
                       : sweep<false, true>(extent, allowed, first, second);
  }
}

}  // namespace bouton
