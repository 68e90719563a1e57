#include "core/solve/lines/tile_lines.h"

namespace bouton {

KeptRow kept_row(const ValueSolver& shared, const RowCursor& cursor, std::size_t targets, const Offset& offset) {
  const std::vector<Int>& corner = cursor.corner();
  const Int shift = corner.back() - offset.back();
  Int origin = shift;
  for (std::size_t axis = 0; axis < shared.rows.lane_axis(); ++axis) {
    const Int coordinate = corner[axis] - offset[axis];
    if (coordinate < 0 || coordinate >= shared.rows.size(axis)) return {};
    origin += (axis == 0 ? coordinate % shared.kept_slices : coordinate) * shared.rows.stride(axis);
  }
  const Int first = std::max<Int>(-shift, 0);
  return {shared.kept.data() + targets * shared.kept_cells, static_cast<std::uint64_t>(origin), shared.kept_mask,
          static_cast<std::uint64_t>(first),
          static_cast<std::uint64_t>(std::max<Int>(shared.rows.size(shared.rows.lane_axis()) - shift - first, 0))};
}

TileLines::TileLines(const ValueSolver& shared, const RowCursor& cursor, ScalarMachine& machine, ValueSets& sets)
    : shared_(shared),
      rows_(shared.rows),
      cursor_(cursor),
      machine_(machine),
      sets_(sets),
      lines_(shared.slots.size()),
      ends_(lines_.size()),
      registers_(shared.ends.registers()) {
  for (std::size_t i = 0; i < lines_.size(); ++i) set_up(lines_[i], shared.moves.lines[i], shared.slots[i]);
  for (Register at = 0; at < shared.ends.size(); ++at) {
    const Instruction& instruction = shared.ends[at];
    if (instruction.op == Op::kVariable) (instruction.level == 0 ? row_inputs_ : lane_inputs_).push_back(at);
  }
}

void TileLines::set_up(LineInTile& own, const Line& line, const LineSlots& slots) {
  own.line = &line;
  own.slots = &slots;
  own.kind = line.kind;
  own.is_shared = slots.lead == 0;
  window_ends_.push_back(add_multiple(line.start, line.direction, line.count));
  own.is_along_row = slots.lead == rows_.lane_axis();
  own.is_known_early =
      !own.is_along_row && std::any_of(line.start.begin(), line.start.end() - 1, [](Int part) { return part != 0; });
  own.lane_step = line.direction.back();
  own.lane_start = line.start.back();
  own.has_same_ends_in_row = line.kind == Line::Kind::kSliding && own.lane_start == 0 && own.lane_step == 0 &&
                             shared_.ends[slots.low].level == 0 && shared_.ends[slots.high].level == 0;
  own.start_distance = rows_.distance(line.start);
  if (line.kind == Line::Kind::kSliding) own.distance = rows_.distance(line.direction);
  if (!own.is_known_early) late_lines_.push_back(&own);
}

void TileLines::start_tile(std::uint64_t origin) {
  origin_ = origin;
  first_lane_ = cursor_.corner().back();
  for (const Register at : row_inputs_) registers_[at] = cursor_.corner()[shared_.ends[at].value];
  machine_.run(shared_.ends, shared_.code_for_row, registers_.data());
  for (std::size_t line = 0; line < lines_.size(); ++line) start_line(line);
}

void TileLines::start_line(std::size_t index) {
  const std::vector<Int>& cell = cursor_.corner();
  LineInTile& own = lines_[index];
  const Line& line = *own.line;
  const std::size_t lead = own.slots->lead;
  if (lead > 0 && std::all_of(cell.begin() + static_cast<Int>(lead), cell.end(), [](Int part) { return part == 0; }))
    sets_.clear(*own.slots);
  own.first_slot = own.is_along_row ? own.slots->first : shared_.slot_of(index, cell);
  own.entering = kept_row(shared_, cursor_, line.targets, line.start);
  if (line.kind == Line::Kind::kWindow) own.leaving = kept_row(shared_, cursor_, line.targets, window_ends_[index]);
  if (line.kind != Line::Kind::kSliding) return;
  own.lane_ends = find_ends(index);
  own.place = cell[lead] / line.direction[lead];
  own.most_steps = line.count;
  for (std::size_t axis = lead; axis < rows_.lane_axis(); ++axis) {
    if (line.direction[axis] > 0)
      own.most_steps = std::min(own.most_steps, (cell[axis] - line.start[axis]) / line.direction[axis]);
  }
}

std::span<const Interval> TileLines::find_ends(std::size_t index) {
  Ends& known = ends_[index];
  const Program& ends = shared_.ends;
  const LineSlots& slots = shared_.slots[index];
  const std::size_t lanes = ends[slots.low].level + ends[slots.high].level > 0 ? cursor_.extent().width : 1;
  inputs_.assign(1, first_lane_);
  const auto add_input = [&](Register at) {
    if (ends[at].level == 0) inputs_.push_back(registers_[at]);
  };
  add_input(slots.low);
  add_input(slots.high);
  for (const Register at : slots.code) std::ranges::for_each(ends.operands_of(at), add_input);
  if (inputs_ == known.inputs && lanes <= known.of_lanes.size()) return known.of_lanes;
  known.inputs = inputs_;
  known.of_lanes.resize(lanes);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    for (const Register at : lane_inputs_) registers_[at] = first_lane_ + static_cast<Int>(lane);
    machine_.run(ends, slots.code, registers_.data());
    known.of_lanes[lane] = {registers_[slots.low], registers_[slots.high]};
  }
  return known.of_lanes;
}

// The lines through these lanes have always had the same ends, so the first keeps them for all. Every row is cut into
// the same stretches, but for the last, which only gets shorter.
void TileLines::slide_together(const LineInTile& line, std::size_t first_lane, std::size_t end_lane) {
  const Places now = places_at(line, first_lane);
  const ValueSets::Slot slot{line.is_shared, line.first_slot + first_lane};
  LineState& state = sets_.state(slot);
  const Places old{std::exchange(state.first, now.first), std::exchange(state.end, now.end)};
  const std::int32_t* const values = shared_.kept.data() + line.line->targets * shared_.kept_cells;
  const Int at_zero = static_cast<Int>(origin_ + first_lane) - line.start_distance - now.start * line.distance;
  const auto row_at = [&](Int at) { return std::span(values + (at_zero + at * line.distance), end_lane - first_lane); };
  for_each_change(
      old, now, [&](Int at) { sets_.remove_each(slot, row_at(at)); },
      [&](Int at) { sets_.add_each(slot, row_at(at)); });
}

// Their lanes do not depend on each other, so their cache misses overlap.
void TileLines::advance_early(std::size_t first, std::size_t end) {
  for (const LineInTile& given : lines_) {
    if (!given.is_known_early) continue;
    const LineInTile line = given;  // a copy stays in registers, where no write to a set can change it
    const auto slot = [&](std::size_t lane) { return ValueSets::Slot{line.is_shared, line.first_slot + lane}; };
    if (line.kind == Line::Kind::kRay) {
      for (std::size_t lane = first; lane < end; ++lane) sets_.add<false>(slot(lane), line.entering.at(lane));
    } else if (line.has_same_ends_in_row) {
      slide_together(line, first, end);
    } else {
      for (std::size_t lane = first; lane < end; ++lane) advance(line, lane);
    }
  }
}

}  // namespace bouton
