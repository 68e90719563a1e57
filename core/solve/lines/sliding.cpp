#include "core/solve/lines/sliding.h"

#include <algorithm>

#include "core/plan/choose_layout.h"
#include "core/plan/shape.h"

namespace bouton {
namespace {

// Sums of a few such values, and products of two small ones, do not wrap.
constexpr Interval kSafeRange{-(Int{1} << 56), Int{1} << 56};
constexpr Interval kSmallRange{-(Int{1} << 24), Int{1} << 24};

bool is_small(Int value) { return is_within({value, value}, kSmallRange); }

// factor * binder + rest
struct InBinder {
  Int factor = 0;
  Term rest = kFalse;
};

std::optional<InBinder> in_binder(Terms& terms, Term term, Term binder) {
  const Int factor = terms.linear_of(term).factors[binder];
  const Term rest = terms.add(term, binder, wrapping_subtract(0, factor));
  const bool is_linear = (terms[rest].slots & terms[binder].slots).none();
  if (!is_linear || !is_small(factor) || !is_within(terms[rest].range, kSafeRange) || terms[term].range == Interval{})
    return std::nullopt;
  return InBinder{factor, rest};
}

// Moves a condition such as `2 * t <= x` into the ends of the loop.
bool narrow_loop(Terms& terms, Term condition, Loop& loop) {
  const bool is_negated = terms[condition].op == Op::kNot;
  const Node& test = terms[is_negated ? terms[condition].operands[0] : condition];
  if (test.op != Op::kLessEqual || test.operands[0] != kFalse) return false;
  std::optional<InBinder> side = in_binder(terms, test.operands[1], loop.variable);
  if (!side || side->factor == 0) return false;
  if (is_negated) side = InBinder{-side->factor, terms.subtract(terms.constant(-1), side->rest)};
  // Now 0 <= factor * binder + rest, and division rounds down.
  const Term quotient = terms.make(Op::kDivide, {side->rest, terms.constant(std::abs(side->factor))});
  if (side->factor < 0) loop.high = terms.make(Op::kMin, {loop.high, quotient});
  if (side->factor > 0) loop.low = terms.make(Op::kMax, {loop.low, terms.subtract(kFalse, quotient)});
  return true;
}

// Fills in the offsets and the ends.
bool follow_loop(Grid& grid, const Family& family, const Loop& loop, Sliding& sliding) {
  Terms& terms = grid.terms();
  const std::vector<Term> target = grid.coordinates_of(family.target);
  std::vector<InBinder> taken;
  for (std::size_t axis = 0; axis < target.size(); ++axis) {
    const auto part = in_binder(terms, terms.subtract(grid.coordinates()[axis], target[axis]), loop.variable);
    if (!part) return false;
    taken.push_back(*part);
  }
  const auto lead = std::ranges::find_if(taken, [](const InBinder& part) { return part.factor != 0; });
  if (lead == taken.end()) return false;
  // `for r in x / 2..x - 1: x = r` takes x - r, so the multiple of the direction is shift + sign * binder.
  const Int sign = lead->factor > 0 ? 1 : -1;
  const Term shift = lead->factor == sign ? lead->rest : kFalse;
  Offset base;
  for (const InBinder& part : taken) {
    sliding.direction.push_back(sign * part.factor);
    const std::optional<Int> constant = terms.constant_of(terms.add(part.rest, shift, -sign * part.factor));
    if (!constant || !is_small(*constant) || sign * part.factor < 0) return false;
    base.push_back(*constant);
  }
  if (!is_within(terms[loop.low].range, kSafeRange) || !is_within(terms[loop.high].range, kSafeRange)) return false;
  const Term low = terms.add(shift, sign > 0 ? loop.low : loop.high, sign);
  const Int least = terms[low].range.low;
  if (!is_small(least)) return false;
  sliding.start = add_multiple(base, sliding.direction, least);
  sliding.low = terms.add_constant(low, -least);
  sliding.high = terms.add_constant(terms.add(shift, sign > 0 ? loop.high : loop.low, sign), -least);
  return !is_zero(sliding.start) && std::ranges::min(sliding.start) >= 0;
}

}  // namespace

// No coordinate rises, so a target is in the region unless a coordinate is negative. Then a pile is negative, or a
// state leaves its list, and that is no move in a family that has no errors.
std::optional<std::vector<Sliding>> find_slidings(Grid& grid, const Family& family) {
  Terms& terms = grid.terms();
  if (family.loops.size() != 1 || std::ranges::any_of(family.fails, [](Term fails) { return fails != kFalse; }))
    return std::nullopt;
  std::vector<Sliding> slidings;
  for (const Landing& landing : family.landings) {
    Loop loop = family.loops[0];
    std::vector<Term> on_source;
    for (const Term condition : terms.conjuncts(terms.all({family.guard, landing.when}))) {
      if ((terms[condition].slots & terms[loop.variable].slots).none()) {
        on_source.push_back(condition);
      } else if (!narrow_loop(terms, condition, loop)) {
        return std::nullopt;
      }
    }
    Sliding& sliding = slidings.emplace_back();
    sliding.guard = terms.all(std::move(on_source));
    sliding.planes = *landing.planes;
    if (!follow_loop(grid, family, loop, sliding)) return std::nullopt;
  }
  return slidings;
}

}  // namespace bouton
