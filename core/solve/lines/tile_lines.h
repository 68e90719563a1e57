// The lines through one row. It keeps each line's set up to date as the cells go by.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/pieces/loop_nest.h"
#include "core/solve/lines/value_sets.h"

namespace bouton {

// The kept values at a fixed offset from the cells of a tile.
struct KeptRow {
  const std::int32_t* values = nullptr;
  std::uint64_t origin = 0;  // the place that lane 0 reads
  std::uint64_t mask = 0;
  std::uint64_t first = 0;  // these lanes read a cell of the box
  std::uint64_t lanes = 0;

  [[nodiscard]] std::int32_t at(std::uint64_t lane) const {
    return lane - first < lanes ? values[(origin + lane) & mask] : -1;
  }
};

KeptRow kept_row(const ValueSolver& shared, const RowCursor& cursor, std::size_t targets, const Offset& offset);

struct LineInTile {
  const Line* line = nullptr;
  const LineSlots* slots = nullptr;
  Line::Kind kind = Line::Kind::kRay;
  bool is_shared = false;
  bool is_along_row = false;    // otherwise each lane has a line of its own
  bool is_known_early = false;  // nothing of this row enters it, so a whole stretch of lanes can be done at once
  bool has_same_ends_in_row = false;
  Int lane_start = 0;
  Int lane_step = 0;
  // Of a sliding line's start, and of one step, in cells.
  Int start_distance = 0;
  Int distance = 0;

  std::size_t first_slot = 0;
  KeptRow entering;
  KeptRow leaving;
  // For a sliding line: the row's place along it, and the most steps back that the outer axes allow.
  Int place = 0;
  Int most_steps = 0;
  std::span<const Interval> lane_ends;  // one for all lanes, if they are the same
};

// Counted along a sliding line: its options are from `first` to before `end`, and its start is at `start`.
struct Places {
  Int first = 0;
  Int end = 0;
  Int start = 0;
};

class TileLines {
 public:
  TileLines(const ValueSolver& shared, const RowCursor& cursor, ScalarMachine& machine, ValueSets& sets);

  // `origin` is the place of the tile's first cell among the kept values.
  void start_tile(std::uint64_t origin);

  const LineInTile& operator[](std::size_t line) const { return lines_[line]; }
  // Those that are not known early.
  [[nodiscard]] std::span<const LineInTile* const> late() const { return late_lines_; }

  [[nodiscard]] ValueSets::Slot slot_at(const LineInTile& line, std::size_t lane) const {
    const std::size_t among = !line.is_along_row    ? lane
                              : line.lane_step <= 2 ? (first_lane_ + lane) & (line.lane_step - 1)
                                                    : (first_lane_ + lane) % line.lane_step;
    return {line.is_shared, line.first_slot + among};
  }

  // Brings the set of the line through this lane up to date. Every cell must do so, even one that is no position.
  [[gnu::always_inline]] void advance(const LineInTile& line, std::size_t lane) {
    const ValueSets::Slot slot = slot_at(line, lane);
    if (line.kind == Line::Kind::kRay) return sets_.add<false>(slot, line.entering.at(lane));
    if (line.kind == Line::Kind::kSliding) return slide(line, slot, lane, places_at(line, lane));
    sets_.remove(slot, line.leaving.at(lane));
    sets_.add<true>(slot, line.entering.at(lane));
  }

  // The same for all lines that are known early.
  void advance_early(std::size_t first, std::size_t end);

 private:
  // They serve the next row too, unless their inputs differ.
  struct Ends {
    std::vector<Int> inputs;
    std::vector<Interval> of_lanes;
  };

  void set_up(LineInTile& own, const Line& line, const LineSlots& slots);
  void start_line(std::size_t index);
  std::span<const Interval> find_ends(std::size_t index);
  void slide_together(const LineInTile& line, std::size_t first_lane, std::size_t end_lane);

  [[gnu::always_inline]] [[nodiscard]] Places places_at(const LineInTile& line, std::size_t lane) const {
    const Int coordinate = first_lane_ + static_cast<Int>(lane);
    const Interval ends = line.lane_ends[line.lane_ends.size() > 1 ? lane : 0];
    const Int low = std::max<Int>(ends.low, 0);
    Int high = std::min(ends.high, line.most_steps);
    if (line.lane_step > 0) high = std::min(high, floor_quotient(coordinate - line.lane_start, line.lane_step));
    const Int place = line.is_along_row ? floor_quotient(coordinate, line.lane_step) : line.place;
    if (low > high || lane - line.entering.first >= line.entering.lanes) return {0, 0, place};
    return {place - high, place - low + 1, place};
  }

  // The ends may move either way, and by any amount.
  [[gnu::always_inline]] void slide(const LineInTile& line, ValueSets::Slot slot, std::size_t lane, Places places) {
    const auto [first, end, place] = places;
    LineState& state = sets_.state(slot);
    const Int old_first = std::exchange(state.first, first);
    const Int old_end = std::exchange(state.end, end);
    const std::int32_t* const values = shared_.kept.data() + line.line->targets * shared_.kept_cells;
    const Int at_zero = static_cast<Int>(origin_ + lane) - line.start_distance - place * line.distance;
    // Most often one value enters, and at most one leaves.
    if (end == old_end + 1 && static_cast<std::uint64_t>(first - old_first) <= 1 && first <= old_end) [[likely]] {
      if (first > old_first) sets_.remove(slot, values[at_zero + old_first * line.distance]);
      return sets_.add<true>(slot, values[at_zero + old_end * line.distance]);
    }
    const auto value_at_place = [&](Int at) { return values[at_zero + at * line.distance]; };
    for_each_change(
        {old_first, old_end}, places, [&](Int at) { sets_.remove(slot, value_at_place(at)); },
        [&](Int at) { sets_.add<true>(slot, value_at_place(at)); });
  }

  template <typename Leave, typename Enter>
  static void for_each_change(Places old, Places now, Leave leave, Enter enter) {
    for (Int at = old.first; at < std::min(old.end, now.first); ++at) leave(at);
    for (Int at = std::max(old.first, now.end); at < old.end; ++at) leave(at);
    for (Int at = now.first; at < std::min(now.end, old.first); ++at) enter(at);
    for (Int at = std::max(now.first, old.end); at < now.end; ++at) enter(at);
    pulse(old.end - old.first + now.end - now.first);
  }

  const ValueSolver& shared_;
  const RowWalk& rows_;
  const RowCursor& cursor_;
  ScalarMachine& machine_;
  ValueSets& sets_;
  std::vector<LineInTile> lines_;
  std::vector<const LineInTile*> late_lines_;
  std::vector<Offset> window_ends_;  // for each line, where a value leaves it
  std::vector<Ends> ends_;
  std::vector<Int> registers_;
  std::vector<Register> row_inputs_;
  std::vector<Register> lane_inputs_;
  std::vector<Int> inputs_;
  Int first_lane_ = 0;
  std::uint64_t origin_ = 0;
};

}  // namespace bouton
