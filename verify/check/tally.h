// Counting entries one at a time, and putting counts together.
#pragma once

#include <cstdint>
#include <vector>

#include "core/rules/evaluator.h"
#include "verify/check/job.h"

namespace bouton {

// One step of the digest's hash of a position.
inline std::uint64_t mix_into_hash(std::uint64_t hash, Int part) {
  hash += static_cast<std::uint64_t>(part) + 0x9e3779b97f4a7c15U;
  hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9U;
  hash = (hash ^ hash >> 27) * 0x94d049bb133111ebU;
  return hash ^ hash >> 31;
}
std::uint64_t mix_into_hash(std::uint64_t hash, const std::vector<Value>& values);

bool meets(Evaluator& evaluator, const Expr& condition, const Entry& entry);

enum class Verdict { kNotChecked, kHolds, kMismatch };

Verdict judge(Evaluator& evaluator, const Claim& claim, const Entry& entry);

bool needs_grundy(const Job& job);

// The entry of a position with this Grundy value, as the job reports it.
Entry entry_of(const TableSpec& spec, Position position, Int grundy);

// How many counterexamples a tally keeps while the job runs. One is needed even if none is to be shown.
std::size_t kept_counterexamples(const Counting& counting);

Tally empty_tally(const Checks& checks);

// The sum keeps the smallest counterexamples of both.
void add_tally(Tally& sum, const Tally& part, std::size_t kept);

// Lowers the job's memory and threads to what its checkers have, beside a solver that takes `taken` bytes.
void leave_to_checkers(Job& job, double taken, int threads);

// Gathers the smallest counterexamples that one thread finds for one claim.
class SmallestEntries {
 public:
  explicit SmallestEntries(const Job& job);

  [[nodiscard]] bool would_keep(const Entry& entry) const;
  // Throws ResourceError if they outgrow their share of the job's memory.
  void add(Entry entry);
  // No entry with more tokens than this can be among them.
  [[nodiscard]] Int most_tokens() const { return most_tokens_; }
  [[nodiscard]] std::vector<Entry> sorted() const;

 private:
  std::size_t kept_;
  double bytes_left_;
  std::vector<Entry> heap_;  // the largest first
  Int most_tokens_ = INT64_MAX;
};

}  // namespace bouton
