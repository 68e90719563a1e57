// A move that may choose any value of a state leads from each plane to many. The families share those sets, so that a
// plan grows with the count of planes, and not with its square.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/space/layout.h"

namespace bouton {

using Planes = std::shared_ptr<const std::vector<std::size_t>>;  // ascending

// Of planes. Past this, nothing may be made for each pair.
inline constexpr std::size_t kMaxPairs = std::size_t{1} << 24;

class PlaneSets {
 public:
  explicit PlaneSets(const Layout& layout) : layout_(layout) {}

  // The planes in which the states that are not free have these values, in order. Null if there is none.
  Planes with(const std::vector<bool>& is_free, const std::vector<Value>& values);

 private:
  const Layout& layout_;
  std::map<std::vector<bool>, std::map<std::vector<Value>, std::shared_ptr<std::vector<std::size_t>>>> known_;
};

}  // namespace bouton
