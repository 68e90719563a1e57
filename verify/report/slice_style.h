// The words and colours of a slice, which pictures and the terminal share.
#pragma once

#include <string>
#include <vector>

#include "verify/explore/slice.h"
#include "verify/report/drawing.h"

namespace bouton {

struct SliceWords {
  std::string title;
  std::vector<std::string> details;  // the other piles, the state and the claims
  std::string across;
  std::string up;  // empty for a strip
};

SliceWords slice_words(const Job& job, const Slice& slice);

std::string axis_label(const Game& game, const SlicePlace& place, std::size_t axis);

// "a[3]=5, p=1", or nothing if there are only the axes.
std::string place_words(const Game& game, const SlicePlace& place);

// "4 by 4 positions": what a cell stands for.
std::string block_words(const Slice& slice);

std::string percent_words(double share);

// 0 and the multiples of 1, 2 or 5 times a power of ten, at most `most` + 1 of them.
std::vector<Int> ticks_of(const SliceAxis& axis, int most);

struct MarkStyle {
  Colour colour;
  char symbol = ' ';
  std::string meaning;
};

MarkStyle style_of(const Slice& slice, Mark mark);

// The marks that a legend explains.
std::vector<Mark> legend_marks(const Slice& slice);

// These go from light at 0 to dark at 1. Even the lightest shade of a density stands out from the background.
Colour value_shade(double place);
Colour density_shade(Colour colour, double place);

}  // namespace bouton
