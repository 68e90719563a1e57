#include "core/solve/tiles/tile_loops.h"

#include <algorithm>

#include "core/base/pulse.h"

namespace bouton {
namespace {

Lookup lookup_of(Grid& grid, const Tiling& tiling, const Family& family, bool is_serial) {
  Terms& terms = grid.terms();
  const std::vector<Term> target = grid.coordinates_of(family.target);
  std::vector<Term> placed;
  Linear index = terms.linear_of(own_index(terms));
  for (std::size_t axis = 0; axis < target.size(); ++axis) {
    add_to(index, terms.linear_of(target[axis]), tiling.table_stride(axis));
    add_to(index, terms.linear_of(grid.coordinates()[axis]), -tiling.table_stride(axis));
    if (!is_serial) placed.push_back(terms.less_equal(target[axis], grid.coordinates()[axis]));
  }
  // Lowering piles keeps a cell in the region, since no weight is negative. A state's axis makes the loops serial.
  if (is_serial || !grid.layout().shear.empty()) placed.push_back(grid.in_region(target));
  return {terms.all(std::move(placed)), {terms.sum(index)}};
}

TableForm form_of(Grid& grid, const Tiling& tiling, bool is_serial) {
  return {[&grid, &tiling, is_serial](const Family& family) { return lookup_of(grid, tiling, family, is_serial); },
          tiling.tile_words() * kWordBits};
}

}  // namespace

bool is_row_search(Grid& grid, const Tiling& tiling, const Family& family) {
  Terms& terms = grid.terms();
  const Term lane = grid.coordinates().back();
  if (!tiling.has_one_lane_axis() || family.loops.size() != 1 || terms.constant_of(lane)) return false;
  if (terms[family.loops[0].high].range == Interval{}) return false;
  std::vector<Term> others = grid.coordinates_of(family.target);
  others.insert(others.end(), family.fails.begin(), family.fails.end());
  others.insert(others.end(), {family.guard, family.loops[0].low, terms.subtract(family.loops[0].high, lane)});
  for (const Landing& landing : family.landings) others.push_back(landing.when);
  return std::none_of(others.begin(), others.end(),
                      [&](Term term) { return (terms[term].slots & terms[lane].slots).any(); });
}

TileLoops make_tile_loops(Plan& plan, const Tiling& tiling, Play play, bool grundy) {
  Grid& grid = *plan.grid;
  TileLoops loops{std::deque<PlaneLoops>(grid.plane_count()), play == Play::kMisere, plan.raises_coordinates};
  const auto is_by_rows = [&](const PlannedFamily& planned) {
    return !grundy && !planned.shapes && planned.family && is_row_search(grid, tiling, *planned.family);
  };
  loops.is_serial |= std::any_of(plan.families.begin(), plan.families.end(), is_by_rows);
  const TableForm form = form_of(grid, tiling, loops.is_serial);
  for (const PlannedFamily& planned : plan.families) {
    if (is_by_rows(planned))
      loops.planes[planned.plane].row_searches.emplace_back(grid, PlannedFamilies{&planned}, Goal::kFindP, form);
  }
  const auto all = families_by_plane(plan, [](const PlannedFamily& planned) { return !planned.shapes; });
  for (std::size_t plane = 0; plane < all.size(); ++plane) {
    PlannedFamilies by_cell = all[plane];
    std::erase_if(by_cell, [&](const PlannedFamily* planned) { return is_by_rows(*planned); });
    loops.planes[plane].search.emplace(grid, by_cell, grundy ? Goal::kSeeValues : Goal::kFindP, form);
    if (loops.is_misere) loops.planes[plane].find_option.emplace(grid, all[plane], Goal::kFindOption, form);
  }
  return loops;
}

void add_row_pulls(TileLoops& loops, Plan& plan, const Tiling& tiling,
                   const std::function<bool(const PlannedFamily*)>& is_pulled) {
  Grid& grid = *plan.grid;
  const TableForm form = form_of(grid, tiling, loops.is_serial);
  const auto all = families_by_plane(plan, [&](const PlannedFamily& planned) {
    return !planned.shapes && !(planned.family && is_row_search(grid, tiling, *planned.family));
  });
  for (std::size_t plane = 0; plane < all.size(); ++plane) {
    PlannedFamilies by_row;
    PlannedFamilies by_cell;
    PlannedFamilies in_row;
    std::deque<PlannedFamily> staying;
    for (const PlannedFamily* planned : all[plane]) {
      (is_pulled(planned) ? by_row : by_cell).push_back(planned);
      in_row.push_back(planned);
      if (!is_pulled(planned)) continue;
      Family& family = staying.emplace_back(*planned).family.value();
      family.guard = grid.terms().all({family.guard, row_move_of(grid, tiling, family).value().stays});
      in_row.back() = &staying.back();
    }
    if (by_row.empty()) continue;
    PlaneLoops& own = loops.planes[plane];
    own.pull.emplace(grid, tiling, by_row, form, loops.is_serial);
    own.unpulled.emplace(grid, by_cell, Goal::kFindP, form);
    own.in_row.emplace(grid, in_row, Goal::kFindP, form);
  }
}

TileJudge::TileJudge(const TileLoops& loops, const Grid& grid, const Tiling& tiling, const TileCursor& cursor,
                     ScalarMachine& machine, void* table)
    : loops_(loops),
      grid_(grid),
      tiling_(tiling),
      cursor_(cursor),
      table_(table),
      row_bits_(tiling.framing().full.stride * kWordBits),
      plane_bits_(tiling.tile_words() * kWordBits),
      coordinates_(tiling.axis_count()) {
  for (std::size_t axis = tiling.first_lane_axis(); !tiling.has_one_lane_axis() && axis < tiling.axis_count(); ++axis)
    lane_values_.push_back(tiling.lane_values(axis).data());
  OptionPlaces& places = *this;
  for (const PlaneLoops& plane : loops.planes) {
    Drivers& own = drivers_.emplace_back(Drivers{{*plane.search, machine, places, table}});
    if (plane.pull) {
      own.pulling = std::make_unique<Pulling>(*plane.pull, cursor, machine, static_cast<const Word*>(table),
                                              LoopDriver(*plane.unpulled, machine, places, table),
                                              LoopDriver(*plane.in_row, machine, places, table));
    }
    if (plane.find_option) own.find_option.emplace(*plane.find_option, machine, places);
    for (const TableSearch& search : plane.row_searches) own.row_searches.emplace_back(search, machine, places, table);
  }
}

void TileJudge::start_tile(Turn& turn, std::optional<std::uint64_t> word_progress, std::span<const Bits> valid,
                           std::span<const Bits> has_no_shaped_move) {
  turn_ = &turn;
  word_progress_ = word_progress;
  valid_ = valid;
  has_no_shaped_move_ = has_no_shaped_move;
  first_index_ = cursor_.tile() * drivers_.size() * plane_bits_;
  for (Drivers& own : drivers_) {
    if (own.pulling) own.pulling->open.clear();
  }
  std::copy(cursor_.outer().begin(), cursor_.outer().end(), coordinates_.begin());
}

void TileJudge::reach(std::size_t word) {
  pulse_at(static_cast<double>(word) / static_cast<double>(span_of(cursor_.extent())), kWordBits);
  turn_->poll();
  if (!word_progress_) return;
  turn_->publish(*word_progress_ + word);
  turn_->wait_for(*word_progress_ + word + 1);
}

inline void TileJudge::go_to(Cell cell) {
  coordinates_[tiling_.outer_axes()] = static_cast<Int>(cell.row);
  Int* coordinate = &coordinates_[tiling_.first_lane_axis()];
  *coordinate = static_cast<Int>(cell.lane);
  for (const std::int32_t* values : lane_values_) *coordinate++ = values[cell.lane];
  index_ = first_index_ + bit_of(cell);
}

std::uint64_t TileJudge::index_of(const Position& source, const Position& option) {
  const std::vector<Int> coordinates = grid_.addressing().coordinates_of(option);
  const std::optional<std::size_t> plane = grid_.addressing().plane_of(option.state);
  const auto unplanned = [&] { return UnplannedMove(add_multiple(source.piles, option.piles, -1)); };
  if (!plane || !is_in_region(grid_.layout(), coordinates)) throw unplanned();
  std::uint64_t index = 0;
  for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
    index += coordinates[axis] * tiling_.table_stride(axis);
    if (coordinates[axis] > coordinates_[axis]) turn_->wait_for(Turn::kFinished);
  }
  if (index >= index_) throw unplanned();
  return index + *plane * plane_bits_;
}

std::size_t TileJudge::first_won_lane(std::size_t plane, std::size_t row) {
  Drivers& own = drivers_[plane];
  if (own.row_searches.empty()) return row_bits_;
  // The last position of the row has every move that any has.
  const Extent& extent = cursor_.extent();
  std::size_t word = extent.words;
  Word last = 0;
  while (last == 0) {
    if (word-- == 0) return 0;
    last = word_of(valid_[plane], row * extent.stride + word) & cells_of_word(extent, word);
  }
  const Cell cell{plane, row, word * kWordBits + std::bit_width(last) - 1};
  go_to(cell);

  own.is_row_unsure = false;
  std::size_t first_winning = row_bits_;
  for (std::size_t i = 0; i < own.row_searches.size(); ++i) {
    LoopDriver& driver = own.row_searches[i];
    const LoopResult result = driver.run_loops(coordinates_, index_, first_index_ + row * row_bits_);
    own.is_row_unsure |= result == LoopResult::kUnsure;
    if (result != LoopResult::kStopped) continue;
    const MoveLoops::Step& loop = loops_.planes[plane].row_searches[i].loops().steps().back();
    const Int spare = driver.value_of(loop.high) - driver.value_of(loop.at);
    first_winning = std::min<std::size_t>(first_winning, std::max<Int>(static_cast<Int>(cell.lane) - spare, 0));
  }
  // A row with no P-position need not be written to, and then takes no memory.
  const bool is_all_won =
      first_winning <= kWordBits && (word_of(valid_[plane], row * extent.stride) & low_bits(first_winning)) == 0;
  return is_all_won ? 0 : first_winning;
}

Word TileJudge::won_cells(std::size_t plane, std::size_t row, std::size_t word, const Word* allowed,
                          const Word* marked) {
  Drivers& own = drivers_[plane];
  if (!own.pulling) return 0;
  Pulling& pulling = *own.pulling;
  const std::size_t row_word = row * row_bits_ / kWordBits;
  const std::uint64_t first_word = first_index_ / kWordBits + row_word;
  if (const std::uint64_t at = first_word + word - pulling.first_word; at < pulling.open.size())
    return ~pulling.open[at];

  const std::size_t first = word - word % pulling.puller.stretch_words();
  const std::size_t end = std::min(first + pulling.puller.stretch_words(), cursor_.extent().words);
  pulling.first_word = first_word + first;
  pulling.open.assign(end - first, 0);
  for (std::size_t at = row_word + word; at < row_word + end; ++at)
    pulling.open[at - row_word - first] = allowed[at] & (marked != nullptr ? ~marked[at] : kAllOnes);
  if (word_progress_) turn_->wait_for(*word_progress_ + row_word + end);
  go_to({plane, row, 0});
  const RowPuller::Left left = pulling.puller.pull({row * row_bits_, index_}, first, pulling.open, coordinates_);
  pulling.rest = left == RowPuller::Left::kNothing      ? &pulling.unpulled
                 : left == RowPuller::Left::kMovesInRow ? &pulling.in_row
                                                        : &own.search;
  return ~pulling.open[word - first];
}

bool TileJudge::wins(std::size_t plane, std::size_t row, std::size_t lane) {
  pulse();  // One cell may have a billion options.
  const Cell cell{plane, row, lane};
  Drivers& own = drivers_[plane];
  go_to(cell);
  const auto wins_by = [&](LoopDriver& driver) { return driver.finds(coordinates_, index_); };
  if (own.is_row_unsure && std::ranges::any_of(own.row_searches, wins_by)) return true;
  if ((own.pulling ? *own.pulling->rest : own.search).finds(coordinates_, index_)) return true;
  return loops_.is_misere && has_bit(has_no_shaped_move_[plane], bit_of(cell)) &&
         !own.find_option->finds(coordinates_, index_);
}

std::int32_t TileJudge::value_of(Cell cell) {
  Drivers& own = drivers_[cell.plane];
  pulse();
  go_to(cell);
  own.search.finds(coordinates_, index_);
  std::int32_t value = 0;
  while (own.search.seen().contains(value)) ++value;
  return value == 0 && loops_.is_misere && !own.find_option->finds(coordinates_, index_) ? 1 : value;
}

void TileJudge::find_values() {
  const Extent& extent = cursor_.extent();
  std::int32_t* const values = static_cast<std::int32_t*>(table_) + first_index_;
  for (std::size_t row = 0; row < extent.rows; ++row) {
    for (std::size_t lane = 0; lane < extent.width; ++lane) {
      const std::size_t bit = row * row_bits_ + lane;
      if (lane % kWordBits == 0) reach(bit / kWordBits);
      for (std::size_t plane = 0; plane < drivers_.size(); ++plane) {
        values[plane * plane_bits_ + bit] = has_bit(valid_[plane], bit) ? value_of({plane, row, lane}) : -1;
      }
    }
  }
}

}  // namespace bouton
