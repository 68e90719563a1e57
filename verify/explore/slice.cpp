#include "verify/explore/slice.h"

#include <algorithm>
#include <cassert>
#include <map>

#include "core/rules/compose.h"
#include "verify/explore/slice_table.h"

namespace bouton {
namespace {

// Visiting an N-position costs far more than solving it.
constexpr double kMostPositionsVisited = 5e6;

SliceAxis make_axis(Int last, int most_cells) { return {last, last / most_cells + 1}; }

double area_of(const Slice& slice) {
  return (static_cast<double>(slice.across.last) + 1) * (static_cast<double>(slice.up.last) + 1);
}

void add_to_cell(SliceCell& cell, const SliceCell& more) {
  if (more.positions > 0) {
    cell.least_value = cell.positions == 0 ? more.least_value : std::min(cell.least_value, more.least_value);
  }
  cell.mark = std::max(cell.mark, more.mark);
  cell.positions += more.positions;
  cell.marked += more.marked;
  cell.mismatches += more.mismatches;
  cell.value_sum += more.value_sum;
}

// The largest value is known only at the end, so a scatter plot joins its rows in pairs whenever it runs out of them.
void make_room_for_value(Slice& slice, Int value) {
  if (value <= slice.up.last) return;
  const std::size_t columns = slice.across.cells();
  for (; value / slice.up.step >= slice.choice.most_cells[1]; slice.up.step *= 2) {
    for (std::size_t i = columns; i < slice.cells.size(); ++i) {
      add_to_cell(slice.cells[i / columns / 2 * columns + i % columns], std::exchange(slice.cells[i], {}));
    }
  }
  slice.up.last = value;
  slice.cells.resize(columns * slice.up.cells());
}

void add_entry(Slice& slice, Int across, Int up, const Entry& entry, const SliceCell& addition) {
  if (slice.choice.is_scatter) {
    up = entry.grundy.value();
    make_room_for_value(slice, up);
  }
  add_to_cell(slice.cells[up / slice.up.step * slice.across.cells() + across / slice.across.step], addition);
}

// Of the entries in a corner of the table, how many have each size of the piles after the second, and each state.
std::map<std::pair<std::vector<Int>, std::vector<Value>>, int> small_slices(const Job& job, int axes) {
  std::map<std::pair<std::vector<Int>, std::vector<Value>>, int> sizes;
  const double all = count_piles(job.bounds, job.game.piles, false);
  for (double count = 64; sizes.empty() && count < 16 * std::max(all, 64.0); count *= 16) {
    const TableSpec corner{job.game, smallest_corner(job.bounds, job.game.piles, false, count), job.play};
    SolvedTable(corner, job, job.read_table, job).for_each(std::nullopt, [&](const Entry& entry) {
      ++sizes[{{entry.position.piles.begin() + axes, entry.position.piles.end()}, entry.position.state}];
    });
  }
  return sizes;
}

SlicePlace fullest_place(const Job& job) {
  const int axes = std::min(job.game.piles, 2);
  const auto sizes = small_slices(job, axes);
  if (sizes.empty()) throw InputError("nothing to plot: the table has no position");
  const auto& [others, state] =
      std::ranges::max_element(sizes, {}, [](const auto& item) { return item.second; })->first;
  SlicePlace place{axes == 1 ? std::vector{0} : std::vector{0, 1}, std::vector<std::optional<Int>>(axes), state};
  place.fixed.insert(place.fixed.end(), others.begin(), others.end());
  return place;
}

}  // namespace

SlicePlace place_among_heaps(const Bounds& bounds) { return {std::vector<int>(bounds.total ? 2 : 1, 0), {}, {}}; }

std::array<Int, 2> slice_ends(const TableSpec& spec, const SlicePlace& place) {
  return {pile_limit(spec.bounds, place.axes[0]), place.axes.size() > 1 ? pile_limit(spec.bounds, place.axes[1]) : 0};
}

bool Slice::has(Mark mark) const { return std::ranges::find(cells, mark, &SliceCell::mark) != cells.end(); }

// The last block of an axis may be so short that its share is mere noise, so it is taken with the one before.
double Slice::share(std::uint64_t SliceCell::*count, int column, int row) const {
  if (at(column, row).*count == 0) return 0;
  const auto sizes = [](const SliceAxis& axis, int cell) {
    return std::min(axis.step - 1, axis.last - cell * axis.step) + 1;
  };
  const auto first = [&](const SliceAxis& axis, int cell) {
    return cell > 0 && sizes(axis, cell) < axis.step ? cell - 1 : cell;
  };
  double sum = 0;
  double area = 0;
  for (int y = choice.is_scatter ? row : first(up, row); y <= row; ++y) {
    for (int x = first(across, column); x <= column; ++x) {
      sum += static_cast<double>(at(x, y).*count);
      area += static_cast<double>(sizes(across, x)) * static_cast<double>(choice.is_scatter ? 1 : sizes(up, y));
    }
  }
  return sum / area;
}

double Slice::share(std::uint64_t SliceCell::*count) const {
  double sum = 0;
  for (const SliceCell& cell : cells) sum += static_cast<double>(cell.*count);
  return sum / area_of(*this);
}

Slice make_slice(const Job& job, const SliceChoice& choice) {
  assert(!choice.is_scatter || (choice.kind == SliceKind::kValues && choice.place.axes.size() == 1));
  const SliceTable table(job, choice.place, choice.kind == SliceKind::kValues);
  Slice slice;
  slice.choice = choice;
  const auto [last_across, last_up] = slice_ends(job, choice.place);
  slice.across = make_axis(last_across, choice.most_cells[0]);
  slice.up = make_axis(last_up, choice.most_cells[1]);
  slice.cells.resize(static_cast<std::size_t>(slice.across.cells()) * slice.up.cells());
  slice.has_plain = choice.kind == SliceKind::kValues || area_of(slice) <= kMostPositionsVisited;

  const auto mark = [&](Int across, Int up, const Entry& entry) {
    add_entry(slice, across, up, entry, {.mark = Mark::kMarked, .marked = 1});
  };
  if (slice.has_plain) {
    table.for_each(std::nullopt, [&](Int across, Int up, const Entry& entry) {
      const Int value = entry.grundy.value_or(0);
      add_entry(slice, across, up, entry,
                {.mark = Mark::kPlain, .positions = 1, .least_value = value, .value_sum = static_cast<double>(value)});
      if (entry.is_p && !choice.marked) mark(across, up, entry);
    });
    if (!slice.has(Mark::kMarked) && !slice.has(Mark::kPlain)) {
      throw InputError("nothing to plot: no position has these piles and this state");
    }
  }
  if (choice.marked || !slice.has_plain) table.for_each(choice.marked.value_or(is_p_condition(*job.game.rules)), mark);
  if (choice.kind == SliceKind::kMismatches) {
    slice.claims = job.claims.size();
    slice.totals = table.for_each_mismatch(job.claims, [&](Int across, Int up, const Entry& entry) {
      add_entry(slice, across, up, entry, {.mark = entry.is_p ? Mark::kWrongP : Mark::kWrongN, .mismatches = 1});
    });
  }
  return slice;
}

Slice default_slice(Job job) {
  job.claims.clear();
  if (std::exchange(job.game.sorted, false)) job.read_table.clear();
  SliceChoice choice{job.grundy ? SliceKind::kValues : SliceKind::kPPositions,
                     is_heap_game(job.game) ? place_among_heaps(job.bounds) : fullest_place(job)};
  choice.is_scatter = job.grundy && choice.place.axes.size() == 1;
  return make_slice(job, choice);
}

}  // namespace bouton
