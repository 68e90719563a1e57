// The part of a table that a slice passes through.
#pragma once

#include "core/base/function_ref.h"
#include "verify/explore/slice.h"
#include "verify/explore/solved_table.h"

namespace bouton {

class SliceTable {
 public:
  using Visit = FunctionRef<void(Int across, Int up, const Entry&)>;

  SliceTable(const Job& job, const SlicePlace& place, bool grundy);

  void for_each(const std::optional<Expr>& filter, Visit visit) const;
  GrandTotals for_each_mismatch(std::vector<Claim> claims, Visit visit) const;

 private:
  [[nodiscard]] std::optional<Expr> inside_and(const std::optional<Expr>& condition) const;
  void pass_on(const Entry& entry, Visit visit) const;

  SlicePlace place_;
  SolvedTable table_;
};

}  // namespace bouton
