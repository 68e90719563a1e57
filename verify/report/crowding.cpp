#include "verify/report/crowding.h"

#include <algorithm>
#include <cmath>

namespace bouton {

// Cells that are far wider than a point stay apart, whatever their neighbours hold.
Crowding::Side::Side(int cells, double point)
    : cells_a_bin(static_cast<int>(std::ceil(point))),
      bins((cells - 1) / cells_a_bin + 1),
      reach(point < 0.5 ? 0 : 2) {}

Crowding::Crowding(const Slice& slice, std::uint64_t SliceCell::*count, double point_across, double point_up)
    : across_(slice.across.cells(), point_across),
      up_(slice.up.cells(), point_up),
      marks_(static_cast<std::size_t>(across_.bins) * up_.bins) {
  for (int row = 0; row < slice.up.cells(); ++row) {
    for (int column = 0; column < slice.across.cells(); ++column) {
      if (slice.at(column, row).*count > 0)
        ++marks_[row / up_.cells_a_bin * across_.bins + column / across_.cells_a_bin];
    }
  }
}

Crowding::Neighbourhood Crowding::around(int bin_across, int bin_up) const {
  Neighbourhood found;
  for (int y = std::max(bin_up - up_.reach, 0); y <= std::min(bin_up + up_.reach, up_.bins - 1); ++y) {
    for (int x = std::max(bin_across - across_.reach, 0); x <= std::min(bin_across + across_.reach, across_.bins - 1);
         ++x) {
      const int marks = marks_[y * across_.bins + x];
      ++found.bins;
      found.marked_bins += marks > 0 ? 1 : 0;
      found.marks += marks;
    }
  }
  return found;
}

// Points fail where they cover much of the whole, or all of some part that is large enough to notice.
bool Crowding::is_dense() const {
  constexpr double kMostCovered = 1.0 / 3;
  const double most_buried = across_.reach > 0 && up_.reach > 0 ? 0.02 : 0.14;  // A seventh of each side.
  int covered = 0;
  int buried = 0;
  for (int bin = 0; bin < std::ssize(marks_); ++bin) {
    if (marks_[bin] == 0) continue;
    const Neighbourhood near = around(bin % across_.bins, bin / across_.bins);
    ++covered;
    buried += near.bins > 1 && near.marked_bins == near.bins ? 1 : 0;
  }
  const auto bins = static_cast<double>(marks_.size());
  return covered > kMostCovered * bins || buried > most_buried * bins;
}

bool Crowding::is_lone(int column, int row) const {
  return around(column / across_.cells_a_bin, row / up_.cells_a_bin).marks == 1;
}

double top_share(const Slice& slice, std::uint64_t SliceCell::*count) {
  double largest = 0;
  for (int row = 0; row < slice.up.cells(); ++row) {
    for (int column = 0; column < slice.across.cells(); ++column) {
      largest = std::max(largest, slice.share(count, column, row));
    }
  }
  if (largest == 0) return 1;
  const double power = std::pow(10, std::floor(std::log10(largest)));
  return std::ceil(largest / power - 1e-9) * power;
}

}  // namespace bouton
