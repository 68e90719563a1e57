#include "verify/explore/value_grid.h"

#include <fmt/format.h>

#include "core/base/wording.h"
#include "verify/explore/slice_table.h"

namespace bouton {

ValueGrid make_value_grid(Job job, const SlicePlace& place, const std::optional<Expr>& filter) {
  const auto [last_across, last_up] = slice_ends(job, place);
  const double bytes = (static_cast<double>(last_across) + 1) * (static_cast<double>(last_up) + 1) * sizeof(Int);
  if (bytes > static_cast<double>(job.memory) / 2) {
    throw ResourceError(
        fmt::format("there is not enough memory to lay these entries out, only for {} of them; `--what "
                    "values` writes them as rows, and keeps none",
                    with_commas(job.memory / 2 / sizeof(Int))));
  }
  job.memory -= static_cast<std::uint64_t>(bytes);
  ValueGrid grid{last_across + 1, last_up + 1, {}};
  grid.values.resize(grid.columns * grid.rows, ValueGrid::kBlank);
  SliceTable(job, place, job.grundy).for_each(filter, [&](Int across, Int up, const Entry& entry) {
    grid.values[up * grid.columns + across] = job.grundy ? entry.grundy.value() : static_cast<Int>(!entry.is_p);
  });
  return grid;
}

}  // namespace bouton
