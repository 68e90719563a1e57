#include "core/plan/plane_sets.h"

namespace bouton {

Planes PlaneSets::with(const std::vector<bool>& is_free, const std::vector<Value>& values) {
  auto& sets = known_[is_free];
  for (std::size_t plane = sets.empty() ? 0 : layout_.planes.size(); plane < layout_.planes.size(); ++plane) {
    std::vector<Value> own;
    for (std::size_t state = 0; state < is_free.size(); ++state) {
      if (!is_free[state]) own.push_back(layout_.planes[plane][state]);
    }
    auto& set = sets[own];
    if (!set) set = std::make_shared<std::vector<std::size_t>>();
    set->push_back(plane);
  }
  const auto found = sets.find(values);
  return found == sets.end() ? nullptr : found->second;
}

}  // namespace bouton
