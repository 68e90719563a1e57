// A table to read: queries, reasons, exports and plots all get their entries here. A table may be far larger than the
// memory, so entries are found when they are asked for: in the stored file if there is one, and otherwise by the
// cheapest solve that reaches them. So ask for many at once.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "verify/check/verdict.h"

namespace bouton {

class SolvedTable {
 public:
  // `stored` may be empty.
  SolvedTable(TableSpec spec, const Resources& resources, std::filesystem::path stored, const Callbacks& callbacks);
  explicit SolvedTable(const Job& job) : SolvedTable(job, job, job.read_table, job) {}

  [[nodiscard]] const TableSpec& spec() const { return spec_; }
  [[nodiscard]] std::uint64_t memory() const { return resources_.memory; }
  [[nodiscard]] const Callbacks& callbacks() const { return callbacks_; }

  // The positions may be anywhere, inside the bounds or not.
  std::vector<Entry> at(const std::vector<Position>& positions) const;
  [[nodiscard]] double seconds_to_find(const std::vector<Position>& positions) const;

  // Streams the entries inside the bounds that meet `filter`, on one thread and in an order that the table alone
  // decides. The filter may use P, N and G.
  void for_each(const std::optional<Expr>& filter, const std::function<void(const Entry&)>& visit) const;

  // For each n, how many entries meet the filter with n as the bound: the total if there is one, or else the maximum.
  [[nodiscard]] std::vector<std::uint64_t> counts(const Expr& filter) const;

  // Streams every counterexample, a claim at a time. All are checked first, so one that holds costs no second pass.
  GrandTotals for_each_mismatch(const std::vector<Claim>& claims,
                                const std::function<void(const Claim&, const Entry&)>& visit) const;

  // With all the threads, which the solver of single heaps can use here too.
  [[nodiscard]] Job heap_job(std::vector<Claim> claims = {}) const;

 private:
  [[nodiscard]] Job serial_job(Bounds bounds, std::vector<Claim> claims = {}) const;

  TableSpec spec_;
  Resources resources_;
  Storage storage_;
  Callbacks callbacks_;
};

}  // namespace bouton
