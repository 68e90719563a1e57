// Whether the marks of a slice can be drawn as points, which are larger than its cells, or would run into one blot.
#pragma once

#include <vector>

#include "verify/explore/slice.h"

namespace bouton {

class Crowding {
 public:
  // The marks are the cells with some of this count. A point covers so many cells, across and up.
  Crowding(const Slice& slice, std::uint64_t SliceCell::*count, double point_across, double point_up);

  [[nodiscard]] bool is_dense() const;

  // Whether a marked cell has no other mark within a few points.
  [[nodiscard]] bool is_lone(int column, int row) const;

 private:
  // The slice is cut into bins of about a point's size.
  struct Side {
    Side(int cells, double point);
    int cells_a_bin;
    int bins;
    int reach;  // of a neighbourhood, in bins
  };

  struct Neighbourhood {
    int bins = 0;
    int marked_bins = 0;
    int marks = 0;
  };

  [[nodiscard]] Neighbourhood around(int bin_across, int bin_up) const;

  Side across_;
  Side up_;
  std::vector<int> marks_;  // in each bin
};

// The largest share that a cell has of this count, rounded up to a round number.
double top_share(const Slice& slice, std::uint64_t SliceCell::*count);

}  // namespace bouton
