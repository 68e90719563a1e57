// The values of a stored table.
#include <fmt/format.h>

#include "core/base/plain_text.h"
#include "core/space/collections.h"
#include "core/table/heap_cells.h"
#include "core/table/replay.h"
#include "verify/heaps/heap_source.h"

namespace bouton {
namespace {

class StoredHeaps final : public HeapSource {
 public:
  explicit StoredHeaps(const Job& job) : job_(job), table_(job.read_table), listing_(table_, job.memory) {}

  Explanation explain() override { return {kStoredTableSolver, {}, {}, {}, {count_collections(job_.bounds)}, 0}; }

  Int value(const Position& position) override {
    if (const std::optional<Int> found = lookup_.find(position)) return *found;
    const std::string name = describe(job_.game, position);
    if (contains_heaps(table_.header().bounds, position.piles))
      throw table_.file().damage("it has no entry for " + name);
    throw InputError(fmt::format("{} is outside the table {}. If a claim reads it, lower --max.", name,
                                 plain_line(job_.read_table)));
  }

  [[nodiscard]] bool has_nim_sums() const override { return holds_single_heaps(table_.header()); }
  [[nodiscard]] std::uint64_t solved_cells() const override {
    return has_nim_sums() ? table_.header().heap_cells->count : 0;
  }
  void read(std::uint64_t first, std::span<std::uint32_t> values) override {
    for (std::uint32_t& value : values) value = lookup_.at(first++);
  }

 private:
  const Job& job_;
  StoredTable table_;
  Listing listing_;
  HeapLookup lookup_{table_, listing_, job_.memory / 2};
};

}  // namespace

std::unique_ptr<HeapSource> make_stored_heaps(const Job& job) { return std::make_unique<StoredHeaps>(job); }

}  // namespace bouton
