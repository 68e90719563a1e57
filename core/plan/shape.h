// A family has a shape when its options lie at the same offsets from every cell. Fixed steps, rays, strided rays,
// windows and cones are all of this one form, and none of them needs a loop over the moves.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/plan/family.h"
#include "core/plan/no_fast_path.h"
#include "core/plan/step_set.h"

namespace bouton {

// The multiples of a direction that one binder gives. The least is 0.
struct Leg {
  Offset direction;
  Int period = 1;
  std::vector<StepRun> runs;
};

// Where `guard` holds, the options are the cell less `base` and less a multiple from each leg, in each of `planes`,
// as far as they meet `target_guard`.
struct Shape {
  Term guard = kTrue;
  Term target_guard = kTrue;
  Planes planes;
  Offset base;
  std::vector<Leg> legs;
};

// The shapes that together make up the family, or nothing if it has none.
std::optional<std::vector<Shape>> find_shapes(Grid& grid, StepSets& step_sets, const Family& family);

// "ray", "window" and so on.
std::string name_of(const Shape& shape);

Offset add_multiple(Offset offset, const Offset& direction, Int times);

}  // namespace bouton
