#include "core/solve/sorted/block_lines.h"

#include <utility>

namespace bouton {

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
    : ranks_(walk.ranks()),
      cursor_(cursor),
      small_lines_(small_lines),
      small_(walk.small_piles()),
      large_(walk.piles() - small_),
      large_bases_(large_.size()) {}

void BlockLines::start(const BlockCursor::Block& block) {
  for (std::size_t i = 0; i < large_.size(); ++i) large_[i] = cursor_.pile_column(small_ + i)[block.first_bit];
  distinct_.clear();
  ranks_.rank_without_each(large_, small_, large_bases_);
  for (std::size_t i = 0; i < large_.size(); ++i) {
    if (i == 0 || large_[i] != large_[i - 1]) distinct_.push_back({large_[i], large_bases_[i]});
  }
  block_size_ = block.size;
  first_tied_ = small_ > 0 ? ranks_.count_up_to(small_, large_[0] - 1) : block.size;
  small_base_ = large_bases_[0] + first_tied_;
  copied_words_ = small_ > 0 ? words_for(small_base_ % kWordBits + block.size - first_tied_) : 0;
}

void BlockLines::load_flags(Layers::Layer& arrays) {
  for (std::size_t array = arrays_.size(); array < arrays.size(); ++array) arrays_.push_back(arrays[array].data());
  if (copy_.size() < arrays_.size() * copied_words_) copy_.resize(arrays_.size() * copied_words_);
  Word* next = copy_.data();
  for (Word* const array : arrays_) {
    for (std::size_t word = 0; word < copied_words_; ++word)
      *next++ = load_shared(array[small_base_ / kWordBits + word]);
  }
}

void BlockLines::store_flags() {
  if (!std::exchange(has_changed_, false)) return;
  const Word* next = copy_.data();
  for (Word* const array : arrays_) {
    for (std::size_t word = 0; word < copied_words_; ++word, ++next) {
      Word& stored = array[small_base_ / kWordBits + word];
      if ((*next & ~load_shared(stored)) != 0) or_shared(stored, *next);
    }
  }
}

void BlockLines::set_flags(std::size_t first_array, Int period, BlockCell cell) {
  const auto array_for = [=](Int size) { return first_array + (period == 1 ? 0 : size % period); };
  has_changed_ = true;
  // Locals, since a store to a flag could otherwise be taken to change them.
  const std::size_t block_size = block_size_;
  const std::size_t first_line = small_base_ % kWordBits;
  const std::size_t copied_words = copied_words_;
  Word* const copy = copy_.data();
  Word* const* const arrays = arrays_.data();
  const std::uint32_t* const lines = small_lines_.data() + cell.in_block * small_;
  for (std::size_t pile = 0, end = small_; pile < end; ++pile) {
    const std::size_t line = first_line + lines[pile];
    const std::size_t array = period == 1 ? first_array : array_for(size_of(pile, cell));
    copy[array * copied_words + line / kWordBits] |= Word{1} << line % kWordBits;
  }
  for (const LargeLine& large : std::span(distinct_).subspan(is_tied(cell) ? 1 : 0)) {
    const std::uint64_t line = large.base + cell.in_block;
    const std::size_t place = line % kWordBits;
    Word& word = arrays[array_for(large.size)][line / kWordBits];
    if (cell.in_block >= place && cell.in_block - place + kWordBits <= block_size) {
      std::atomic_ref(word).store(load_shared(word) | Word{1} << place, std::memory_order_relaxed);
    } else {
      or_shared(word, Word{1} << place);
    }
  }
}

}  // namespace bouton
