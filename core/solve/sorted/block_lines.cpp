#include "core/solve/sorted/block_lines.h"

#include <cassert>
#include <utility>

namespace bouton {
namespace {

// `kPiles` is 0, or else says beforehand what `piles` is.
template <std::size_t kPiles>
Word take_cells(Word cells, const std::uint32_t* lines, std::size_t piles, Word* flags, std::size_t first_line) {
  if (kPiles != 0) piles = kPiles;
  Word taken = 0;
  for (; cells != 0; cells &= cells - 1) {
    const std::uint32_t* const own = lines + std::countr_zero(cells) * piles;
    Word is_flagged = 0;
    for (std::size_t pile = 0; pile < piles; ++pile)
      is_flagged |= flags[(first_line + own[pile]) / kWordBits] >> (first_line + own[pile]) % kWordBits;
    if ((is_flagged & 1) != 0) continue;
    taken |= cells & -cells;
    for (std::size_t pile = 0; pile < piles; ++pile)
      flags[(first_line + own[pile]) / kWordBits] |= Word{1} << (first_line + own[pile]) % kWordBits;
  }
  return taken;
}

}  // namespace

std::vector<std::uint32_t> rank_small_lines(const BlockWalk& walk) {
  std::vector<std::uint32_t> lines;
  std::vector<Int> small(walk.small_piles());
  for (std::size_t cell = 0; !small.empty() && cell < walk.small_pile(0).size(); ++cell) {
    for (std::size_t pile = 0; pile < small.size(); ++pile) small[pile] = walk.small_pile(pile)[cell];
    for (std::size_t pile = 0; pile < small.size(); ++pile) lines.push_back(walk.ranks().rank(small, 0, pile));
  }
  return lines;
}

BlockLines::BlockLines(const BlockWalk& walk, const BlockCursor& cursor, const std::vector<std::uint32_t>& small_lines)
    : walk_(walk),
      ranks_(walk.ranks()),
      cursor_(cursor),
      small_lines_(small_lines),
      small_(walk.small_piles()),
      large_bases_(walk.piles() - small_) {}

void BlockLines::start(const BlockCursor::Block& block) {
  large_ = cursor_.large_piles(block);
  ranks_.rank_without_each(large_, small_, large_bases_);
  block_size_ = block.size;
  first_tied_ = small_ > 0 ? ranks_.count_up_to(small_, large_[0] - 1) : block.size;
  small_base_ = large_bases_[0] + first_tied_;
  copied_words_ = small_ > 0 ? words_for(small_base_ % kWordBits + block.size - first_tied_) : 0;
}

void BlockLines::load_flags(Layers::Layer& arrays) {
  for (std::size_t array = arrays_.size(); array < arrays.size(); ++array) arrays_.push_back(arrays[array].data());
  setters_.resize(arrays_.size());
  if (copy_.size() < arrays_.size() * copied_words_) copy_.resize(arrays_.size() * copied_words_);
  Word* next = copy_.data();
  for (Word* const array : arrays_) {
    for (std::size_t word = 0; word < copied_words_; ++word)
      *next++ = load_shared(array[small_base_ / kWordBits + word]);
  }
}

void BlockLines::flag_large_lines(std::size_t first_array, Setters& setters) {
  const std::size_t words = words_for(block_size_);
  const Word* const cells = setters.cells.data();
  for (std::size_t i = 0; i < large_.size(); ++i) {
    if (i > 0 && large_[i] == large_[i - 1]) continue;
    const FlagRun run = flags_along(array_for(first_array, setters.period, large_[i]), small_ + i);
    const std::size_t last = (run.shift + block_size_ - 1) / kWordBits;
    Word carry = 0;
    for (std::size_t word = 0; word <= last; ++word) {
      const Word bits = cells[word] << run.shift | carry;
      carry = cells[word] >> 1 >> (kWordBits - 1 - run.shift);
      if (word > 0 && word < last) {
        std::atomic_ref(run.words[word]).store(load_shared(run.words[word]) | bits, std::memory_order_relaxed);
      } else if (bits != 0) {
        or_shared(run.words[word], bits);
      }
    }
  }
  std::fill_n(setters.cells.data(), words, 0);
  setters.period = 0;
}

void BlockLines::store_flags() {
  if (!std::exchange(has_changed_, false)) return;
  for (std::size_t array = 0; array < setters_.size(); ++array) {
    if (setters_[array].period > 0) flag_large_lines(array, setters_[array]);
  }
  const Word* next = copy_.data();
  for (Word* const array : arrays_) {
    for (std::size_t word = 0; word < copied_words_; ++word, ++next) {
      Word& stored = array[small_base_ / kWordBits + word];
      if ((*next & ~load_shared(stored)) != 0) or_shared(stored, *next);
    }
  }
}

inline BlockLines::Setters& BlockLines::setters_of(std::size_t first_array, Int period) {
  has_changed_ = true;
  Setters& setters = setters_[first_array];
  if (setters.cells.empty()) setters.cells.resize(walk_.framing().full.words + 1);
  setters.period = period;
  return setters;
}

Word BlockLines::take_unflagged(std::size_t first, Word cells) {
  assert(arrays_.size() == 1 && first % kWordBits == 0);
  const std::uint32_t* const lines = small_lines_.data() + first * small_;
  const std::size_t first_line = small_base_ % kWordBits;
  const Word taken = small_ == 3   ? take_cells<3>(cells, lines, small_, copy_.data(), first_line)
                     : small_ == 2 ? take_cells<2>(cells, lines, small_, copy_.data(), first_line)
                                   : take_cells<0>(cells, lines, small_, copy_.data(), first_line);
  if (taken != 0) setters_of(0, 1).cells[first / kWordBits] |= taken;
  return taken;
}

void BlockLines::set_flags(std::size_t first_array, Int period, BlockCell cell) {
  assert(cell.in_block < block_size_ && first_array + period <= arrays_.size());
  setters_of(first_array, period).cells[cell.in_block / kWordBits] |= Word{1} << cell.in_block % kWordBits;
  // Locals, since a store to a flag could otherwise be taken to change them.
  const std::size_t first_line = small_base_ % kWordBits;
  const std::size_t copied_words = copied_words_;
  Word* const copy = copy_.data();
  const std::uint32_t* const lines = small_lines_.data() + cell.in_block * small_;
  for (std::size_t pile = 0, end = small_; pile < end; ++pile) {
    const std::size_t line = first_line + lines[pile];
    const std::size_t array = array_for(first_array, period, size_of(pile, cell));
    copy[array * copied_words + line / kWordBits] |= Word{1} << line % kWordBits;
  }
}

}  // namespace bouton
