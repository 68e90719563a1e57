#include "core/solve/heaps/repeats.h"

#include <algorithm>
#include <cassert>

#include "core/base/function_ref.h"
#include "core/base/pulse.h"
#include "core/rules/primes.h"

namespace bouton {
namespace {

// The least k such that item(n) == item(n + period) for k <= n < end.
template <class Item>
Int repeat_start(const Item& item, Int end, Int period) {
  Int start = end;
  while (start > 0 && item(start - 1) == item(start - 1 + period)) --start;
  pulse(end - start);
  return start;
}

// The least period that is accepted, among those with which the last `window` items repeat. A rolling hash only picks
// the periods to try.
template <class Item>
std::optional<Repeat> least_repeat(const Item& item, Int count, Int window, FunctionRef<bool(const Repeat&)> accept) {
  constexpr std::uint64_t kBase = 0x9e3779b97f4a7c15;
  if (window >= count) return std::nullopt;
  std::uint64_t wanted = 0;
  std::uint64_t power = 1;
  for (Int at = count - 1; at >= count - window; --at, power *= kBase) wanted = wanted * kBase + item(at);
  std::uint64_t hash = wanted;
  Int ruled_out = 0;
  for (Int period = 1; period + window <= count; ++period) {
    if (period % 65536 == 0) pulse(65536);
    hash = hash * kBase + (item(count - period - window) - power * item(count - period));
    if (hash != wanted || period <= ruled_out) continue;
    const Repeat repeat{period, repeat_start(item, count - period, period)};
    const Int matched = count - period - repeat.preperiod;
    if (matched >= window && accept(repeat)) return repeat;
    ruled_out = matched;  // By Fine and Wilf, a longer period up to this one reaches no further back.
  }
  return std::nullopt;
}

// The least period of items that repeat for ever, which divides any other.
template <class Item>
Repeat shortest_of(const Item& item, const Repeat& known) {
  const Int start = known.preperiod;
  for (const Int period : divisors_of(known.period)) {
    Int at = 0;
    while (at + period < known.period && item(start + at) == item(start + at + period)) ++at;
    if (at + period == known.period) return {period, repeat_start(item, start, period)};
  }
  unexpected_case();
}

template <class T>
auto values_as_items(const T* values) {
  return [values](Int n) -> std::uint64_t { return values[n]; };
}

template <class T>
auto outcomes_as_items(const T* values) {
  return [values](Int n) -> std::uint64_t { return values[n] == 0 ? 0 : 1; };
}

}  // namespace

std::optional<Repeat> find_proved_repeat(const ValueArray& values, Int last, bool outcomes,
                                         const PeriodTheorem& theorem) {
  assert(last < values.size());
  if (!theorem.obstacle.empty() || last < theorem.last_needed(0, 1)) return std::nullopt;
  const auto accept = [&](const Repeat& repeat) {
    return theorem.last_needed(repeat.preperiod, repeat.period) <= last;
  };
  const Int window = std::max<Int>({1, theorem.take, theorem.parts > 1 ? last / 2 : 0});
  return values.visit([&](const auto* value) -> std::optional<Repeat> {
    const std::optional<Repeat> found = outcomes && !theorem.splits_heaps
                                            ? least_repeat(outcomes_as_items(value), last + 1, window, accept)
                                            : least_repeat(values_as_items(value), last + 1, window, accept);
    if (!found) return std::nullopt;
    return outcomes ? shortest_of(outcomes_as_items(value), *found) : shortest_of(values_as_items(value), *found);
  });
}

std::optional<Repeat> find_observed_repeat(const ValueArray& values, Int last, bool outcomes) {
  assert(last < values.size());
  const auto saltus_of = [&](const Repeat& repeat) {
    return outcomes ? 0 : Int{values[repeat.preperiod + repeat.period]} - Int{values[repeat.preperiod]};
  };
  // Values that fall cannot go on so.
  const auto accept = [&](const Repeat& repeat) {
    const Int span = last + 1 - repeat.preperiod;
    return 2 * span >= last + 1 && span >= 3 * repeat.period && saltus_of(repeat) >= 0;
  };
  const Int window = std::max<Int>(1, last / 3 - 1);
  std::optional<Repeat> found = values.visit([&](const auto* value) {
    // Values repeat with a saltus exactly where their differences repeat.
    const auto difference = [value](Int n) { return std::uint64_t{value[n + 1]} - value[n]; };
    return outcomes ? least_repeat(outcomes_as_items(value), last + 1, window, accept)
                    : least_repeat(difference, last, window, accept);
  });
  if (found) found->saltus = saltus_of(*found);
  return found;
}

}  // namespace bouton
