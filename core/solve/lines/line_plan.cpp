#include "core/solve/lines/line_plan.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/plan/choose_layout.h"
#include "core/solve/estimates.h"
#include "core/solve/lines/sliding.h"
#include "core/solve/tiles/streams.h"

namespace bouton {
namespace {

constexpr Int kFewSteps = 8;  // are read more quickly than a line is kept
constexpr std::size_t kMaxPiecesOfFamily = 1 << 13;
constexpr std::size_t kMaxPieces = 1 << 17;

// A line, or with a count of 1 a step.
struct LinePiece {
  Term guard = kTrue;
  Term target_guard = kTrue;
  const std::vector<std::size_t>* planes = nullptr;
  Line line;
};

template <typename Item>
std::size_t number_of(std::map<Item, std::size_t>& numbers, std::vector<Item>& items, const Item& item) {
  const auto [found, is_new] = numbers.try_emplace(item, items.size());
  if (is_new) items.push_back(item);
  return found->second;
}

template <typename Item>
void drop_repeats(std::vector<Item>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

class LinePlanner {
 public:
  LinePlanner(Plan& plan, bool prefers_windows)
      : plan_(plan), layout_(plan.grid->layout()), prefers_windows_(prefers_windows) {
    made_.planes.resize(layout_.planes.size());
    for (std::size_t plane = 0; plane < made_.planes.size(); ++plane) number_of(targets_, made_.targets, {plane});
  }

  LinePlan run() {
    std::vector<bool> slides(plan_.grid->game().rules->moves.size());
    std::vector<bool> loops(slides.size());
    for (PlannedFamily& planned : plan_.families) {
      // The planner may have made a step of each value of the binder, and one window is quicker than those.
      const bool has_many_shapes = prefers_windows_ && planned.shapes && planned.shapes->size() > 1 && planned.family &&
                                   !planned.family->loops.empty() && planned.shapes->front().legs.empty();
      if (planned.shapes && !has_many_shapes && add_shapes(planned)) continue;
      const bool is_sliding = planned.family && add_slidings(planned);
      if (!is_sliding && has_many_shapes && add_shapes(planned)) continue;
      planned.shapes.reset();
      if (is_sliding) {
        slides[planned.move] = true;
        continue;
      }
      made_.planes[planned.plane].loops.push_back(&planned);
      loops[planned.move] = made_.has_loops = true;
    }
    made_.paths = describe_paths(plan_, [](const PlannedFamily&) { return true; });
    for (std::size_t move = 0; move < slides.size(); ++move) {
      if (slides[move] && !loops[move]) made_.paths[move] = "window with moving ends";
    }
    for (PlaneMoves& moves : made_.planes) {
      drop_repeats(moves.steps);
      drop_repeats(moves.lines);
    }
    std::vector<Visit> visits(made_.planes.size());
    for (std::size_t plane = 0; plane < visits.size(); ++plane) put_in_order(plane, visits);
    return std::move(made_);
  }

 private:
  enum class Visit { kNotYet, kUnderWay, kDone };

  void put_in_order(std::size_t plane, std::vector<Visit>& visits) {
    if (visits[plane] == Visit::kDone) return;
    if (std::exchange(visits[plane], Visit::kUnderWay) == Visit::kUnderWay)
      throw NoFastPath("moves that change only the state may go round in a circle");
    for (const PlaneMoves::Step& step : made_.planes[plane].steps) {
      if (is_zero(step.offset)) put_in_order(made_.targets[step.targets].plane, visits);
    }
    visits[plane] = Visit::kDone;
    made_.order.push_back(plane);
  }

  bool add_shapes(const PlannedFamily& planned) {
    tried_ = 0;
    pieces_.clear();
    for (const Shape& shape : *planned.shapes) {
      std::vector<Leg> legs = shape.legs;
      std::ranges::sort(legs, {}, step_count);
      if (!take_apart(shape, legs, shape.base)) return false;
    }
    return add_pieces(planned.plane);
  }

  bool add_slidings(const PlannedFamily& planned) {
    const std::optional<std::vector<Sliding>> slidings = find_slidings(*plan_.grid, *planned.family);
    if (!slidings) return false;
    pieces_.clear();
    for (const Sliding& one : *slidings) {
      if (is_beyond(layout_, one.direction)) return false;
      const Line line{
          Line::Kind::kSliding, 0, one.start, one.direction, most_steps(one.start, one.direction), one.low, one.high};
      pieces_.push_back({one.guard, kTrue, &one.planes, line});
    }
    return add_pieces(planned.plane);
  }

  // From this multiple on, no two cells are start + k * direction apart.
  [[nodiscard]] Int most_steps(const Offset& start, const Offset& direction) const {
    Int most = Interval{}.high;
    for (std::size_t axis = 0; axis < start.size(); ++axis) {
      const Int room = layout_.axes[axis].size - 1 - (direction[axis] > 0 ? start[axis] : -start[axis]);
      if (direction[axis] != 0) most = std::min(most, room < 0 ? 0 : room / std::abs(direction[axis]) + 1);
    }
    return most;
  }

  // The last leg gives lines, one for each combination of the others.
  bool take_apart(const Shape& shape, std::span<const Leg> legs, const Offset& base) {
    if (legs.empty()) {
      pieces_.push_back({shape.guard, shape.target_guard, shape.planes.get(), {Line::Kind::kWindow, 0, base, {}, 1}});
      return pieces_.size() <= kMaxPiecesOfFamily;
    }
    const Offset direction = add_multiple(Offset(base.size()), legs[0].direction, legs[0].period);
    for (const StepRun& run : legs[0].runs) {
      Offset start = add_multiple(base, legs[0].direction, run.first);
      // An earlier leg may lead outside the box for the last to come back, so only the last is cut short.
      const Int most = legs.size() == 1 ? most_steps(start, direction) : Interval{}.high;
      Int count = std::min(run.count, most);
      const bool is_ray = count == most;
      for (; count > 0 && (legs.size() > 1 || count <= kFewSteps || is_zero(start)); --count) {
        if (++tried_ > kMaxPieces || !take_apart(shape, legs.subspan(1), start)) return false;
        start = add_multiple(start, direction, 1);
      }
      if (count == 0) continue;
      const Line line{is_ray || run.is_endless ? Line::Kind::kRay : Line::Kind::kWindow, 0, start, direction, count};
      pieces_.push_back({shape.guard, shape.target_guard, shape.planes.get(), line});
    }
    return pieces_.size() <= kMaxPiecesOfFamily;
  }

  // What LinePlan promises.
  [[nodiscard]] bool is_gapless(const Line& line) const {
    for (std::size_t axis = 0; axis < line.direction.size(); ++axis) {
      const Int start = line.start[axis];
      if ((start > 0 && line.direction[axis] < 0) || (start < 0 && line.direction[axis] > 0)) return false;
    }
    return std::ranges::all_of(layout_.limits, [&](const Limit& limit) {
      const auto lowers = [&](const Offset& offset) {
        return std::inner_product(offset.begin(), offset.end(), limit.weights.begin(), Int{0}) >= 0;
      };
      return lowers(line.start) && lowers(line.direction);
    });
  }

  bool add_pieces(std::size_t plane) {
    if (!std::ranges::all_of(pieces_, [&](const LinePiece& piece) { return is_gapless(piece.line); })) return false;
    for (LinePiece& piece : pieces_) {
      if (piece.guard == kFalse || piece.target_guard == kFalse || is_beyond(layout_, piece.line.start)) continue;
      for (const std::size_t target : *piece.planes) {
        if (++added_ > kMaxPieces) throw NoFastPath("the moves have too many steps and lines");
        piece.line.targets = number_of(targets_, made_.targets, {target, piece.target_guard});
        PlaneMoves& moves = made_.planes[plane];
        piece.line.direction.empty() ? moves.steps.push_back({piece.guard, piece.line.targets, piece.line.start})
                                     : moves.lines.push_back({piece.guard, number_of(lines_, made_.lines, piece.line)});
      }
    }
    return true;
  }

  Plan& plan_;
  const Layout& layout_;
  bool prefers_windows_;
  LinePlan made_;
  std::map<Targets, std::size_t> targets_;
  std::map<Line, std::size_t> lines_;
  std::vector<LinePiece> pieces_;  // of the family in hand
  std::size_t tried_ = 0;
  std::size_t added_ = 0;
};

}  // namespace

LinePlan make_line_plan(Plan& plan, bool is_grundy) { return LinePlanner(plan, is_grundy).run(); }

}  // namespace bouton
