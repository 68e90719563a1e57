// The flags that choose a slice, for `plot` and for `export`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verify/explore/slice.h"
#include "verify/request/request.h"

namespace bouton {

class SliceFlags {
 public:
  // They point into this object.
  std::vector<Flag> flags();

  [[nodiscard]] bool any_is_given() const { return axes_ || !fixed_.empty() || !states_.empty(); }

  // Throws InputError.
  [[nodiscard]] SlicePlace place(const TableSpec& spec) const;

 private:
  std::optional<std::string> axes_;
  std::vector<std::string> fixed_;
  std::vector<std::string> states_;
};

// What --where says of the positions themselves, where there is no claim.
std::optional<Expr> where_condition(const Request& request, const Game& game);

}  // namespace bouton
