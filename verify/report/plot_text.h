// A slice in the terminal.
#pragma once

#include <array>
#include <string>

#include "verify/explore/slice.h"
#include "verify/report/output.h"

namespace bouton {

// How many cells fit, across and up.
std::array<int, 2> terminal_cells(const SliceChoice& choice, int terminal_columns);

std::string plot_text(const Job& job, const Slice& slice, const Colours& colours);

}  // namespace bouton
