// What a figure shows inside its frame. Marks are cells where those are large enough to see, points where they are
// sparse, and shades of density where they are neither.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "verify/explore/slice.h"
#include "verify/report/drawing.h"

namespace bouton {

// What the legend has to explain.
struct Legend {
  struct Key {
    Colour colour;
    std::string meaning;
    bool is_dot = false;
  };

  struct Scale {
    std::function<Colour(double)> shade;  // from 0 to 1
    std::string meaning;
    std::string low;
    std::string high;
    int shades = 0;  // if there are only so many
  };

  std::vector<Scale> scales;
  std::vector<Key> keys;
  std::vector<std::string> notes;
};

// The cells fill the area. The first layer that this adds stays inside it, and later ones may reach over its edge.
Legend draw_plot_area(const Slice& slice, const Drawing::Box& area, Drawing& drawing);

}  // namespace bouton
