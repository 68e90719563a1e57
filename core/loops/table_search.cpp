#include "core/loops/table_search.h"

#include <algorithm>
#include <atomic>
#include <cassert>

#include "core/lanes/bits.h"
#include "core/plan/blame_rules.h"

namespace bouton {

std::vector<PlannedFamilies> families_by_plane(const Plan& plan,
                                               const std::function<bool(const PlannedFamily&)>& is_chosen) {
  std::vector<PlannedFamilies> chosen(plan.grid->plane_count());
  for (const PlannedFamily& planned : plan.families) {
    if (is_chosen(planned)) chosen[planned.plane].push_back(&planned);
  }
  return chosen;
}

TableSearch::TableSearch(Grid& grid, const PlannedFamilies& families, Goal goal, const TableForm& form)
    : grid_(grid),
      plane_(families.empty() ? 0 : families[0]->plane),
      goal_(goal),
      form_{{}, form.plane_stride, form.value_of_zero},
      loops_(grid, families, goal == Goal::kFindOption, form.lookup),
      native_(loops_.steps().empty() ? nullptr : compile_native(loops_, goal, form)) {
  for (const PlannedFamily* planned : families) {
    assert(planned->plane == plane_);
    if (moves_.empty() || moves_.back() != planned->move) moves_.push_back(planned->move);
    if (!planned->family) moves_without_loops_.push_back(planned->move);
  }
}

LoopDriver::LoopDriver(const TableSearch& search, ScalarMachine& machine, OptionPlaces& places, void* table)
    : search_(search),
      function_(search.native_ ? search.native_->function() : nullptr),
      machine_(machine),
      places_(places),
      table_(table),
      registers_(search.loops_.program().registers()) {}

bool LoopDriver::stops_at(std::uint64_t index) {
  if (search_.goal_ == Goal::kSeeValues)
    seen_.add(static_cast<const std::int32_t*>(table_)[index] - search_.form_.value_of_zero);
  if (search_.goal_ != Goal::kFindP) return false;
  // Another thread may be setting other bits of the word.
  const Word word = std::atomic_ref(static_cast<Word*>(table_)[index / kWordBits]).load(std::memory_order_relaxed);
  return (word >> index % kWordBits & 1) != 0;
}

LoopResult LoopDriver::interpret(const SearchInput& input) {
  for (const auto& [slot, at] : search_.loops_.inputs()) input.registers[at] = input.cell[slot];
  if (const std::optional<Register> at = search_.loops_.index_input())
    input.registers[*at] = static_cast<Int>(input.index);
  const std::uint64_t stride = search_.form_.plane_stride;
  bool is_unsure = false;
  const LoopResult result = search_.loops_.run(machine_, input.registers, [&](const MoveLoops::Leaf& leaf) {
    if (search_.goal_ == Goal::kPlaceAll) return false;
    const auto first = static_cast<std::uint64_t>(stride == 0 ? 0 : input.registers[leaf.values[0]]);
    is_unsure = first >= input.end_index;
    if (is_unsure || search_.goal_ == Goal::kFindOption) return true;
    for (std::size_t nth = 0; nth < leaf.planes.size(); ++nth) {
      const std::uint64_t index =
          stride == 0 ? places_.index_at(leaf, nth, input.registers) : first + leaf.planes[nth] * stride;
      is_unsure = index == OptionPlaces::kNowhere;
      if (is_unsure || stops_at(index)) return true;
    }
    return false;
  });
  return is_unsure ? LoopResult::kUnsure : result;
}

bool LoopDriver::evaluate(std::span<const Int> cell, std::span<const std::size_t> moves) {
  const Position source = position_at(search_.grid_.layout(), cell, search_.plane_);
  const auto visit = [&](const Position& option) {
    return search_.goal_ == Goal::kFindOption || stops_at(places_.index_of(source, option));
  };
  return blame_rules(search_.grid_.bounds(), source, [&] {
    return std::ranges::any_of(moves,
                               [&](std::size_t move) { return machine_.evaluator().any_option(source, move, visit); });
  });
}

}  // namespace bouton
