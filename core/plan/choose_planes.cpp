#include "core/plan/choose_planes.h"

#include <algorithm>
#include <cassert>
#include <set>

#include "core/plan/no_fast_path.h"
#include "core/terms/symbolic.h"

namespace bouton {
namespace {

constexpr std::size_t kMaxPlanes = 1 << 18;  // where their plan pays for itself
constexpr std::size_t kUsualMaxPlanes = 1 << 15;
constexpr double kCellsWorthAPlane = 64;
constexpr std::size_t kBytesForPlane = 4096;      // of a plan
constexpr std::size_t kMaxPlanesByChoice = 2048;  // where an axis would do
constexpr Int kMaxValuesAsPlanes = 40;

// The values that a state can have: either listed, or all integers of an interval.
struct Domain {
  std::set<Value> listed;
  std::optional<Interval> interval;
};

// It may hold too much, since Grid::valid decides. Errors do not count here: Grid::faulty stops the run at any cell
// where the list may be one.
Domain domain_of(const Expr& list, SymbolicEvaluator& evaluator, Terms& terms) {
  Failures left_to_space(terms);
  const auto value_of = [&](const Expr& expr) { return left_to_space.open(evaluator.evaluate(expr)); };
  if (list.kind == ExprKind::kRange) {
    const Int low = terms[value_of(list.operands[0]).term].range.low;
    const Int high = terms[value_of(list.operands[1]).term].range.high;
    return {{}, Interval{low, std::max(low, high)}};
  }
  Domain domain;
  Interval hull{Interval{}.high, Interval{}.low};
  for (const Symbolic& item : value_of(list).items) {
    const Interval range = terms[item.term].range;
    hull = {std::min(hull.low, range.low), std::max(hull.high, range.high)};
    if (const std::optional<Value> known = evaluator.to_value(item)) {
      domain.listed.insert(*known);
    } else if (item.is_list) {
      throw NotSymbolic();
    } else {
      domain.interval = hull;
    }
  }
  if (domain.interval) return {{}, hull};
  if (domain.listed.empty()) throw NotSymbolic();
  return domain;
}

bool is_ever_any(const RuleFile& rules, std::size_t state) {
  const auto is_any = [state](const Assignment& assignment) {
    return assignment.target == Assignment::Target::kState && std::cmp_equal(assignment.state, state) &&
           !assignment.value;
  };
  return std::any_of(rules.moves.begin(), rules.moves.end(), [&](const Move& move) {
    return std::any_of(move.assignments.begin(), move.assignments.end(), is_any);
  });
}

void multiply_planes(Layout& layout, const std::set<Value>& values, std::size_t most) {
  if (layout.planes.size() * values.size() > most) throw NoFastPath("the states have too many values");
  std::vector<std::vector<Value>> longer;
  for (const std::vector<Value>& plane : layout.planes) {
    for (const Value& value : values) {
      longer.push_back(plane);
      longer.back().push_back(value);
    }
  }
  layout.planes = std::move(longer);
}

}  // namespace

void choose_planes(const Game& game, Layout& layout, Int max_axis_size, States kept) {
  assert(std::cmp_equal(layout.axes.size(), game.piles));
  const std::vector<State>& states = game.rules->states;
  Terms terms;
  Evaluator scalar(game);
  SymbolicPosition position{std::vector<Term>(game.piles), std::vector<Symbolic>(states.size()), kFalse, kFalse};
  for (const Axis& axis : layout.axes) position.piles[axis.index] = terms.variable(axis.index, {0, axis.size - 1});
  SymbolicEvaluator evaluator(terms, game, scalar, position);

  layout.planes = {{}};
  const std::size_t affordable =
      count_layout_cells(layout) >= kCellsWorthAPlane ? game.plan_memory / 2 / kBytesForPlane : 0;
  const std::size_t most_planes = std::clamp(affordable, kUsualMaxPlanes, kMaxPlanes);
  for (std::size_t state = 0; state < states.size(); ++state) {
    // A move to any value of a state has a shape only in planes. Along an axis it is a loop, if the list is a constant.
    const bool is_free = is_ever_any(*game.rules, state) &&
                         (kept != States::kManyAsAxes || reads_piles(reads_of(*game.rules, states[state].list)));
    const bool has_no_axis = layout.sorted || kept == States::kAllAsPlanes;
    const bool needs_planes = has_no_axis || is_free;
    const std::size_t most = std::max(has_no_axis ? most_planes
                                      : is_free   ? kUsualMaxPlanes
                                                  : kMaxPlanesByChoice,
                                      layout.planes.size());
    Domain domain;
    try {
      domain = domain_of(states[state].list, evaluator, terms);
    } catch (const NotSymbolic&) {
      throw NoFastPath("the list of a state is too irregular");
    }
    if (domain.interval) {
      const auto [low, high] = *domain.interval;
      const Int last = wrapping_subtract(high, low);
      if (last < 0 || last >= max_axis_size) throw NoFastPath("a state has too many values");
      const bool prefers_planes = needs_planes || states[state].is_pointer;
      const bool fits_planes = (last + 1) * layout.planes.size() <= most;
      if (fits_planes && (last < kMaxValuesAsPlanes || prefers_planes)) {
        for (Int i = 0; i <= last; ++i) domain.listed.emplace(low + i);
      } else if (layout.sorted || layout.axes.size() == kMaxAxes) {
        throw NoFastPath("the states have too many values");
      } else {
        layout.axes.push_back({true, static_cast<int>(state), low, last + 1});
        domain.listed.emplace(0);
      }
    }
    multiply_planes(layout, domain.listed, most_planes);
  }
}

}  // namespace bouton
