#include "core/rules/collections.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/plain_text.h"

namespace bouton {

void tidy_heaps(std::vector<Int>& heaps) {
  std::erase(heaps, 0);
  std::sort(heaps.begin(), heaps.end());
}

bool is_collection(std::span<const Int> heaps) {
  return heaps.empty() || (heaps.front() > 0 && std::is_sorted(heaps.begin(), heaps.end()));
}

bool is_about_one_heap(const RuleFile& rules, const Expr& condition) {
  return rules.is_heap_game && !reads_of(rules, condition).piles.empty();
}

bool is_about_one_heap(const RuleFile& rules, const Claim& claim) {
  return is_about_one_heap(rules, claim.condition) || (claim.hypothesis && is_about_one_heap(rules, *claim.hypothesis));
}

bool any_option_of_heaps(const Position& position, FunctionRef<bool(const Position&)> visit,
                         FunctionRef<bool(const Position&, FunctionRef<bool(const Position&)>)> any_of_one) {
  const std::vector<Int>& heaps = position.piles;
  std::vector<Int> others;
  Position option;
  const auto visit_with_others = [&](const Position& left) {
    option.piles.resize(others.size() + left.piles.size());
    std::merge(others.begin(), others.end(), left.piles.begin(), left.piles.end(), option.piles.begin());
    return visit(option);
  };
  for (auto heap = heaps.begin(); heap != heaps.end(); heap = std::upper_bound(heap, heaps.end(), *heap)) {
    others.assign(heaps.begin(), heap);
    others.insert(others.end(), heap + 1, heaps.end());
    if (any_of_one(single_heap(*heap), visit_with_others)) return true;
  }
  return false;
}

void refuse_pile_flags(const RuleFile& rules) {
  throw InputError(fmt::format(
      "{} is a heap game, with any number of heaps, so it takes neither --piles nor --sorted. --max N gives "
      "the single heaps, and --total T every collection",
      plain_line(rules.name)));
}

}  // namespace bouton
