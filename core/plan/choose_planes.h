#pragma once

#include "core/space/layout.h"

namespace bouton {

// By default a state that may become `any` has planes, even if it has many values.
enum class States { kFewAsPlanes, kAllAsPlanes, kManyAsAxes };

// Completes a layout that has the axes of its piles. A state with few values gets a plane for each, so that it is a
// constant to the planner; one with many gets an axis. Throws NoFastPath if there would be too many of either.
void choose_planes(const Game& game, Layout& layout, Int max_axis_size, States kept = States::kFewAsPlanes);

}  // namespace bouton
