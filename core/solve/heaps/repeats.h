// Periods at the end of a sequence of values, in linear time and no extra memory.
#pragma once

#include <optional>

#include "core/solve/heaps/period_theorem.h"
#include "core/solve/heaps/value_array.h"

namespace bouton {

// G(n + period) = G(n) + saltus for n >= preperiod. The period is the least, and the preperiod the least for it.
struct Repeat {
  Int period = 0;
  Int preperiod = 0;
  Int saltus = 0;

  bool operator==(const Repeat&) const = default;
};

// Each looks at the values up to `last`. With `outcomes`, all values but 0 count as one.

// One that the theorem carries to all sizes.
std::optional<Repeat> find_proved_repeat(const ValueArray& values, Int last, bool outcomes,
                                         const PeriodTheorem& theorem);

// One that holds up to `last`, over at least half of the range and three periods.
std::optional<Repeat> find_observed_repeat(const ValueArray& values, Int last, bool outcomes);

}  // namespace bouton
