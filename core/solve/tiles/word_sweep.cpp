#include "core/solve/tiles/word_sweep.h"

#include <algorithm>
#include <cassert>

#include "core/base/pulse.h"

namespace bouton {
namespace {

// Spreads the set bits up by multiples of `shift`, as long as each cell on the way is in `mask`.
inline Word spread(Word bits, Word mask, std::size_t shift) {
  if (shift == 1) {
    const Word next = bits << 1 & mask;
    return bits | next | (((mask + next) ^ mask) & mask);
  }
  for (; shift < kWordBits && bits != 0; shift *= 2) {
    bits |= bits << shift & mask;
    mask &= mask << shift;
  }
  return bits;
}

}  // namespace

void WordSweep::clear() {
  equations_.clear();
  links_.clear();
  close_links_.clear();
  first_output_ = 0;
  longest_link_ = 0;
}

void WordSweep::add_stream(Word* words, const Word* base, const Word* allowed) {
  assert(allowed != nullptr || first_output_ == equations_.size());  // outputs come last
  equations_.push_back({words, base, allowed, 0, 0, 0, 0, 0});
  if (allowed == nullptr) first_output_ = equations_.size();
}

void WordSweep::add_read(const Word* source, std::size_t shift, const Word* mask, bool is_ray) {
  assert(!equations_.empty());
  const Link link{source, shift / kWordBits, shift % kWordBits, mask, is_ray};
  if (shift > 0) {
    links_.push_back(link);
    ++equations_.back().links;
  }
  if (shift < kWordBits) {
    close_links_.push_back(link);
    ++equations_.back().close_links;
  }
  longest_link_ = std::max(longest_link_, link.words);
}

// Gathers what earlier words give each stream, and clears this word of it. Returns false if the word stays empty.
template <bool kIsNearStart>
inline bool WordSweep::start_word(std::size_t at) {
  const Link* link = links_.data();
  Word possible = 0;
  for (Equation& equation : equations_) {
    Word known = equation.base != nullptr ? equation.base[at] : 0;
    equation.words[at] = 0;
    for (const Link* const end = link + equation.links; link != end; ++link) {
      if (kIsNearStart && at < link->words) continue;
      const std::size_t from = at - link->words;
      // A shift of less than a word also reads the word in hand, which is not final yet. `pass` does that part.
      const Word high = link->words > 0 ? link->source[from] : 0;
      const Word low = kIsNearStart && from == 0 ? 0 : link->source[from - 1];
      known |= (high << link->bits | low >> 1 >> (kWordBits - 1 - link->bits)) & link->mask[at];
    }
    equation.known = known;
    possible |= equation.allowed != nullptr ? equation.allowed[at] & ~known : known;
  }
  return possible != 0;
}

// Applies each equation once to the word. Returns the cells at which an output changed. A cell reads only lower ones,
// so all cells below the lowest change are settled.
inline Word WordSweep::pass(std::size_t at) {
  Word changed = 0;
  const Link* link = close_links_.data();
  for (const Equation& equation : equations_) {
    Word value = equation.known;
    for (const Link* const end = link + equation.close_links; link != end; ++link) {
      value = link->is_ray ? spread(value, link->mask[at], link->bits)
                           : value | (link->source[at] << link->bits & link->mask[at]);
    }
    if (equation.allowed != nullptr) {
      value = equation.allowed[at] & ~value;
      changed |= value ^ equation.words[at];
    }
    equation.words[at] = value;
  }
  return close_links_.empty() ? 0 : changed;
}

// Shows the judge the settled cells that are P, in order. Returns whether a verdict has unsettled the later ones.
inline bool WordSweep::examine(CellJudge& judge, std::size_t row, std::size_t word, std::size_t at, Word settled) {
  const std::span<Equation> outputs = std::span(equations_).subspan(first_output_);
  Word waiting = 0;
  for (const Equation& output : outputs) waiting |= output.words[at] & ~output.examined & settled;
  for (; waiting != 0; waiting &= waiting - 1) {
    const Word cell = waiting & -waiting;
    for (std::size_t plane = 0; plane < outputs.size(); ++plane) {
      Equation& output = outputs[plane];
      if ((output.words[at] & ~output.examined & cell) == 0) continue;
      output.examined |= cell;
      if (!judge.wins(plane, row, word * kWordBits + std::countr_zero(cell))) continue;
      output.known |= cell;
      if (!close_links_.empty()) return true;
      output.words[at] &= ~cell;
    }
  }
  return false;
}

void WordSweep::judge_row(CellJudge& judge, const Extent& extent, std::size_t row) {
  const std::span<Equation> outputs = std::span(equations_).subspan(first_output_);
  // No cell is P from the first won lane on, so the row may end there, unless other streams need all their words.
  std::size_t lanes = first_output_ > 0 ? extent.words * kWordBits : 0;
  for (std::size_t plane = 0; plane < outputs.size(); ++plane) {
    lanes = std::max(lanes, outputs[plane].first_won_lane = judge.first_won_lane(plane, row));
  }
  for (std::size_t word = 0; word < std::min(extent.words, words_for(lanes)); ++word) {
    const std::size_t at = row * extent.stride + word;
    if (word % kWordsBetweenPulses == kWordsBetweenPulses - 1) pulse(kWordsBetweenPulses);
    if (!start_word<true>(at)) continue;
    judge.reach(at);
    for (std::size_t plane = 0; plane < outputs.size(); ++plane) {
      Equation& output = outputs[plane];
      output.examined = 0;
      output.known |= judge.won_cells(plane, row, word, output.allowed, output.base);
      output.known |= ~low_bits(output.first_won_lane - std::min(output.first_won_lane, word * kWordBits));
    }
    for (bool goes_on = true; goes_on;) {
      const Word changed = pass(at);
      goes_on = examine(judge, row, word, at, ~changed & (changed - 1)) || changed != 0;
    }
  }
}

void WordSweep::run(const Extent& extent, CellJudge* judge) {
  // A judge takes nearly all of a tile's time.
  const Stretch sweep(judge != nullptr ? 0.95 : 0.6);
  for (std::size_t row = 0; row < extent.rows; ++row) {
    if (judge != nullptr) {
      judge_row(*judge, extent, row);
      continue;
    }
    const std::size_t end = row * extent.stride + extent.words;
    for (std::size_t at = row * extent.stride; at < end;) {
      for (const std::size_t stop = std::min(end, at + kWordsBetweenPulses); at < stop; ++at) {
        if (at > longest_link_ ? !start_word<false>(at) : !start_word<true>(at)) continue;
        while (pass(at) != 0) {
        }
      }
      if (at < end) pulse_at_word(at, extent);
    }
  }
}

}  // namespace bouton
