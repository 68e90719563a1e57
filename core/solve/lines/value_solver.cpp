#include "core/solve/lines/value_solver.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/solve/estimates.h"
#include "core/solve/lines/value_worker.h"
#include "core/solve/tiles/tiling.h"

namespace bouton {
namespace {

constexpr double kMaxSlots = 1e13;

// At most how much of the box of the first axes lies within the limits.
double share_in_limits(const Layout& layout, std::size_t axes) {
  return layout.limits.empty() ? 1 : Tiling(layout, {}).filled_fraction(0, axes);
}

}  // namespace

ValueSolver::ValueSolver(const Problem& problem, Plan given)
    : LineSolver(problem, std::move(given)),
      planes(moves.planes.size()),
      slots(moves.lines.size()),
      ends(plan.grid->terms(), [lane = static_cast<int>(rows.lane_axis())](int slot) { return slot == lane ? 1 : 0; }) {
  for (const Targets& targets : moves.targets) target_guards.push_back(conditions.add(targets.guard));
  for (std::size_t plane = 0; plane < planes.size(); ++plane) {
    for (const auto& step : moves.planes[plane].steps) planes[plane].step_guards.push_back(conditions.add(step.guard));
    for (const auto& use : moves.planes[plane].lines) planes[plane].line_guards.push_back(conditions.add(use.guard));
  }
  place_lines();
  compile_ends();
  size_ring();
  compile_loops();
}

// A line is known by where it would be before its first step along the lead axis. This is how far such places spread.
Int ValueSolver::span_of_slots(const Line& line, std::size_t lead, std::size_t axis) const {
  if (axis == lead) return std::min(line.direction[lead], rows.size(lead));
  return rows.size(axis) + (rows.size(lead) - 1) / line.direction[lead] * std::abs(line.direction[axis]);
}

std::size_t ValueSolver::slot_of(std::size_t line, const std::vector<Int>& cell) const {
  const Offset& direction = moves.lines[line].direction;
  const std::size_t lead = slots[line].lead;
  const Int steps = cell[lead] / direction[lead];
  const Int most_steps = (rows.size(lead) - 1) / direction[lead];
  Int slot = cell[lead] % direction[lead];
  for (std::size_t axis = lead + 1; axis < cell.size(); ++axis) {
    const Int place = cell[axis] + (direction[axis] > 0 ? most_steps - steps : -steps) * direction[axis];
    slot = slot * span_of_slots(moves.lines[line], lead, axis) + place;
  }
  return slots[line].first + slot;
}

void ValueSolver::place_lines() {
  for (const bool is_ray : {false, true}) {
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const Line& line = moves.lines[i];
      if ((line.kind == Line::Kind::kRay) != is_ray) continue;
      if (!is_ray && line.count > UINT32_MAX) throw NoFastPath("a window is too long to count its values");
      LineSlots& own = slots[i];
      while (line.direction[own.lead] == 0) ++own.lead;
      // In floating point first, since a steep line may spread too far to count.
      double count = static_cast<double>(std::min(line.direction[own.lead], rows.size(own.lead)));
      for (std::size_t axis = own.lead + 1; axis < line.direction.size(); ++axis) {
        const Int steps = (rows.size(own.lead) - 1) / line.direction[own.lead];
        count *= static_cast<double>(rows.size(axis)) +
                 static_cast<double>(steps) * static_cast<double>(std::abs(line.direction[axis]));
      }
      SlotPool& pool = own.lead == 0 ? shared_pool : own_pool;
      if (static_cast<double>(pool.all) + count > kMaxSlots) throw TooManyCells();
      own.first = pool.all;
      pool.all += own.count = static_cast<std::size_t>(count);
      if (!is_ray) pool.counting = pool.all;
    }
  }
}

void ValueSolver::compile_ends() {
  for (std::size_t i = 0; i < slots.size(); ++i) {
    slots[i].low = ends.compile(moves.lines[i].low);
    slots[i].high = ends.compile(moves.lines[i].high);
    for (const Register at : ends.needed_for({slots[i].low, slots[i].high})) {
      if (ends[at].op == Op::kConstant || ends[at].op == Op::kVariable) continue;
      (ends[at].level == 0 ? code_for_row : slots[i].code).push_back(at);
    }
  }
}

// The lag serves two ends: a slice finds what it reads already written, and overwrites in the ring only what the slices
// before it have read.
void ValueSolver::size_ring() {
  Int depth = 0;
  const auto keep_order = [&](const Offset& offset) {
    // A slice also reads back into its own place in the ring, which a later slice takes over.
    lag = std::max<std::uint64_t>(lag, std::abs(rows.distance(offset, 1)));
  };
  const auto read = [&](const Offset& offset) {
    depth = std::max(depth, offset[0]);
    keep_order(offset);
  };
  for (const PlaneMoves& plane : moves.planes) {
    for (const PlaneMoves::Step& step : plane.steps) read(step.offset);
  }
  bool keeps_all = moves.has_loops;
  for (const Line& line : moves.lines) {
    // A sliding line raises no coordinate, so it reads nothing ahead, and with all kept nothing is overwritten.
    keeps_all |= line.kind == Line::Kind::kSliding;
    if (line.kind == Line::Kind::kSliding) continue;
    read(line.start);
    keep_order(line.direction);
    if (line.kind == Line::Kind::kWindow) read(add_multiple(line.start, line.direction, line.count));
  }
  is_serial = rows.lane_axis() == 0 || (moves.has_loops && plan.raises_coordinates);
  kept_slices = keeps_all ? rows.size(0) : std::min(depth + 1, rows.size(0));
  kept_cells = kept_slices * rows.stride(0);
  if (rows.lane_axis() > 0 || keeps_all) return;
  kept_cells = std::bit_ceil(kept_cells);
  kept_mask = kept_cells - 1;
}

void ValueSolver::compile_loops() {
  Grid& grid = *plan.grid;
  Terms& terms = grid.terms();
  const auto lookup = [&](const Family& family) {
    const std::vector<Term> target = grid.coordinates_of(family.target);
    std::vector<Term> placed{grid.in_region(target)};
    // Lowering piles keeps a cell in a plain region. With a state's axis, coordinates count as raised.
    if (!plan.raises_coordinates && grid.layout().shear.empty()) placed.clear();
    Linear index;
    for (std::size_t axis = 0; axis < target.size(); ++axis) {
      add_to(index, terms.linear_of(target[axis]), rows.stride(axis));
      if (!plan.raises_coordinates) placed.push_back(terms.less_equal(target[axis], grid.coordinates()[axis]));
    }
    return Lookup{terms.all(std::move(placed)), {terms.sum(index)}};
  };
  const TableForm form{lookup, kept_cells};
  for (std::size_t plane = 0; plane < planes.size(); ++plane) {
    const PlannedFamilies& families = moves.planes[plane].loops;
    if (families.empty()) continue;
    planes[plane].search.emplace(grid, families, Goal::kSeeValues, form);
    if (is_misere) planes[plane].find_option.emplace(grid, families, Goal::kFindOption, form);
  }
}

double ValueSolver::block_bytes(int threads) const {
  constexpr double kBytesToHoldIt = 256;
  const auto bytes = [](const SlotPool& pool) {
    const std::vector<std::size_t> words = pool.block_words();
    return static_cast<double>((words[0] + words[1]) * sizeof(Word)) + kBytesToHoldIt;
  };
  return bytes(shared_pool) + threads * bytes(own_pool);
}

// Only the rows within the limits take memory.
double ValueSolver::kept_bytes() const {
  const double row_bytes = static_cast<double>(rows.size(rows.lane_axis())) * sizeof(std::int32_t);
  const double share = kept_slices < rows.size(0) ? 1 : share_in_limits(rows.layout(), rows.lane_axis());
  return static_cast<double>(kept_cells) * static_cast<double>(moves.targets.size() * sizeof(std::int32_t)) *
         std::min(1.0, share * (1 + static_cast<double>(page_bytes()) / row_bytes));
}

double ValueSolver::fixed_bytes(int threads) const {
  const std::size_t sliding = std::ranges::count(moves.lines, Line::Kind::kSliding, &Line::kind);
  const std::size_t for_lane = planes.size() * 5 + sliding * sizeof(Interval);
  const std::size_t for_thread = own_pool.all * sizeof(LineState) + for_lane * rows.framing().full.words * kWordBits;
  return kept_bytes() + conditions.memory(threads) + static_cast<double>(shared_pool.all * sizeof(LineState)) +
         threads * static_cast<double>(for_thread);
}

// A line with no guard and no gap before its start gives different values to as many cells as it is long.
double ValueSolver::least_values() const {
  Int values = 1;
  for (const PlaneMoves::LineUse& use : moves.planes[0].lines) {
    const Line& line = moves.lines[use.line];
    if (use.guard != kTrue || line.targets != 0 || line.start != line.direction) continue;
    if (line.kind != Line::Kind::kSliding) values = std::max(values, line.count + 1);
  }
  return static_cast<double>(values);
}

// Measured on a machine with AVX2.
double ValueSolver::seconds() const {
  constexpr double kForPlane = 4e-9;
  constexpr double kForStep = 1.2e-9;
  constexpr double kForRay = 7e-9;
  constexpr double kForWindow = 12e-9;
  constexpr double kForBlock = 1e-9;  // of a line
  constexpr double kForRow = 5e-7;
  double for_cell = 0;
  for (const Line& line : moves.lines) for_cell += line.kind == Line::Kind::kRay ? kForRay : kForWindow;
  for (const PlaneMoves& plane : moves.planes) {
    // One line alone knows where its first gap is.
    const double scanned = plane.lines.size() > 1 ? 1 + least_values() / kBlockValues / 4 : 1;
    for_cell += kForPlane + kForStep * static_cast<double>(plane.steps.size()) +
                kForBlock * scanned * static_cast<double>(plane.lines.size());
    for (const PlannedFamily* planned : plane.loops) for_cell += seconds_for_loops(*plan.grid, *planned);
  }
  const double cells = count_layout_cells(rows.layout());
  const double row_count = cells / static_cast<double>(rows.framing().full.width);
  return cells * share_in_limits(rows.layout(), rows.lane_axis() + 1) * for_cell +
         row_count * share_in_limits(rows.layout(), rows.lane_axis()) * kForRow;
}

Solver::Cost ValueSolver::cost(int threads) const {
  const double mapped =
      static_cast<double>(kept_cells) * static_cast<double>(moves.targets.size() * sizeof(std::int32_t));
  return {fixed_bytes(threads) + std::ceil(least_values() / kBlockValues) * block_bytes(threads), seconds(),
          mapped - kept_bytes()};
}

void ValueSolver::allocate(std::uint64_t memory, int threads) {
  const bool is_dense = rows.layout().limits.empty();
  kept = Pages<std::int32_t>(kept_cells * moves.targets.size());
  if (is_dense) kept.prefer_huge_pages();
  states = Pages<LineState>(shared_pool.all);
  blocks.set_up(shared_pool.block_words(), block_bytes(threads), static_cast<double>(memory) - fixed_bytes(threads),
                is_dense);
}

std::unique_ptr<Solver::Worker> ValueSolver::make_worker() { return make_value_worker(*this); }

std::vector<std::span<std::byte>> ValueSolver::frontier() {
  std::vector<std::span<std::byte>> parts{kept.bytes(), states.bytes()};
  blocks.append_bytes(parts);
  return parts;
}

std::string ValueSolver::signature() const {
  return fmt::format("values: {} cells kept, blocks of {}; {}", kept_cells, kBlockValues, describe_lines());
}

}  // namespace bouton
