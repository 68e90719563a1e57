// One thread's way into the lines' sets of values, both those that threads share and its own.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <functional>
#include <span>

#include "core/solve/lines/value_solver.h"

namespace bouton {

class ValueSets {
 public:
  struct Slot {
    bool is_shared = false;
    std::size_t number = 0;
  };

  explicit ValueSets(ValueSolver& shared)
      : shared_(shared.blocks), own_states_(shared.own_pool.all), states_{own_states_.data(), shared.states.data()} {
    own_.set_up(shared.own_pool.block_words(), 0, 0, false);  // the shared blocks answer for the memory of both
  }

  [[nodiscard]] LineState& state(Slot slot) const { return states_[slot.is_shared][slot.number]; }

  // A negative value stands for no option. Only a line that counts can lose values. Its values seldom repeat, since its
  // options can mostly move to each other, so only the repeats are counted: the counts are too large for the cache.
  template <bool kCounts>
  [[gnu::always_inline]] void add(Slot slot, std::int32_t value) {
    if (value < 0) return;
    Word& word = word_with(slot, value);
    const Word bit = Word{1} << static_cast<std::size_t>(value) % kWordBits;
    LineState& line = state(slot);
    if (kCounts && (word & bit) != 0) {
      ++repeats_of(slot, value);
      ++line.repeats;
      return;
    }
    if ((word |= bit) != kAllOnes) return;
    while (line.full_blocks < block_count_ && is_full(words(slot, line.full_blocks))) ++line.full_blocks;
  }

  [[gnu::always_inline]] void remove(Slot slot, std::int32_t value) {
    if (value < 0) return;
    Word& word = word_with(slot, value);
    const Word bit = Word{1} << static_cast<std::size_t>(value) % kWordBits;
    assert((word & bit) != 0);
    LineState& line = state(slot);
    if (line.repeats > 0 && repeats_of(slot, value) > 0) {
      --repeats_of(slot, value);
      --line.repeats;
      return;
    }
    word &= ~bit;
    line.full_blocks = std::min(line.full_blocks, static_cast<std::uint32_t>(value) / std::uint32_t{kBlockValues});
  }

  // `add` and `remove` with one value for each of some slots in turn. Only the rare cases go to those.
  void add_each(Slot first, std::span<const std::int32_t> values) {
    for_each_word(first, values, [&](std::size_t i, Word& word, Word bit) {
      if ((word & bit) == 0 && (word | bit) != kAllOnes) [[likely]] {
        word |= bit;
      } else {
        add<true>({first.is_shared, first.number + i}, values[i]);
      }
    });
  }
  void remove_each(Slot first, std::span<const std::int32_t> values) {
    const LineState* const lines = &state(first);
    for_each_word(first, values, [&](std::size_t i, Word& word, Word bit) {
      if ((lines[i].repeats | lines[i].full_blocks) == 0) [[likely]] {
        word &= ~bit;
      } else {
        remove({first.is_shared, first.number + i}, values[i]);
      }
    });
  }

  // Empties some slots of its own.
  void clear(const LineSlots& slots) {
    for (std::size_t slot = slots.first; slot < slots.first + slots.count; ++slot) {
      const bool has_repeats = std::exchange(own_states_[slot], {}).repeats > 0;
      for (const Block& block : blocks_) {
        std::fill_n(block.bits[0] + slot * kBlockWords, kBlockWords, 0);
        if (has_repeats) std::fill_n(block.counts[0] + slot * kBlockValues, kBlockValues, 0);
      }
    }
  }

  bool is_empty(Slot slot) {
    reach(shared_.count() - 1);
    for (std::size_t block = 0; block < block_count_; ++block) {
      if (std::any_of(words(slot, block), words(slot, block) + kBlockWords, std::identity())) return false;
    }
    return true;
  }

  // The least value that is in none of the sets, and for which `is_taken` is false.
  template <typename SomeSlots, typename IsTaken>
  [[gnu::always_inline]] std::int32_t first_gap(const SomeSlots& slots, IsTaken is_taken) {
    std::size_t block = 0;
    for (const Slot slot : slots) block = std::max<std::size_t>(block, state(slot).full_blocks);
    for (;; ++block) {
      reach(block);
      std::array<Word, kBlockWords> all{};
      for (const Slot slot : slots) {
        const Word* const set = words(slot, block);
#pragma GCC unroll 4
        for (std::size_t i = 0; i < kBlockWords; ++i) all[i] |= set[i];
      }
      if (is_full(all.data())) continue;
      // Which word has the first gap is too hard to foretell for a branch.
      const int full_words =
          int{all[0] == kAllOnes} + int{(all[0] & all[1]) == kAllOnes} + int{(all[0] & all[1] & all[2]) == kAllOnes};
      for (std::size_t i = full_words; i < kBlockWords; ++i) {
        for (Word gaps = ~all[i]; gaps != 0; gaps &= gaps - 1) {
          const auto value = static_cast<std::int32_t>(block * kBlockValues + i * kWordBits + std::countr_zero(gaps));
          if (!is_taken(value)) return value;
        }
      }
    }
  }

 private:
  // Its own, then the shared.
  struct Block {
    std::array<Word*, 2> bits;
    std::array<std::uint32_t*, 2> counts;
  };

  static bool is_full(const Word* words) { return (words[0] & words[1] & words[2] & words[3]) == kAllOnes; }
  static_assert(kBlockWords == 4);

  [[nodiscard]] Word* words(Slot slot, std::size_t block) const {
    return blocks_[block].bits[slot.is_shared] + slot.number * kBlockWords;
  }
  [[gnu::always_inline]] Word& word_with(Slot slot, std::size_t value) {
    reach(value / kBlockValues);  // it may be another thread's find
    return words(slot, value / kBlockValues)[value / kWordBits % kBlockWords];
  }
  [[nodiscard]] std::uint32_t& repeats_of(Slot slot, std::size_t value) const {
    return blocks_[value / kBlockValues].counts[slot.is_shared][slot.number * kBlockValues + value % kBlockValues];
  }

  template <typename Visit>
  [[gnu::always_inline]] void for_each_word(Slot first, std::span<const std::int32_t> values, Visit visit) {
    std::int32_t most = 0;
    for (const std::int32_t value : values) most = std::max(most, value);
    reach(static_cast<std::size_t>(most) / kBlockValues);
    const Block* const blocks = blocks_.data();
    for (std::size_t i = 0, place = first.number * kBlockWords; i < values.size(); ++i, place += kBlockWords) {
      if (values[i] < 0) continue;
      const auto value = static_cast<std::size_t>(values[i]);
      Word* const set = blocks[value / kBlockValues].bits[first.is_shared] + place;
      visit(i, set[value / kWordBits % kBlockWords], Word{1} << value % kWordBits);
    }
  }

  [[gnu::always_inline]] void reach(std::size_t block) {
    if (block >= block_count_) [[unlikely]] {
      grow(block + 1);
    }
  }

  [[gnu::noinline]] void grow(std::size_t count) {
    if (count * kBlockValues >= kMaxFastGrundy) throw NoFastPath("the Grundy values are too large");
    for (; block_count_ < count; ++block_count_) {
      const Layers::Layer& shared = shared_.grow(block_count_ + 1);
      const Layers::Layer& own = own_.grow(block_count_ + 1);
      const auto counts = [](const Layers::Layer& layer) { return reinterpret_cast<std::uint32_t*>(layer[1].data()); };
      blocks_.push_back({{own[0].data(), shared[0].data()}, {counts(own), counts(shared)}});
    }
  }

  Layers& shared_;
  Layers own_;
  Pages<LineState> own_states_;
  std::array<LineState*, 2> states_;
  std::vector<Block> blocks_;
  std::size_t block_count_ = 0;
};

}  // namespace bouton
