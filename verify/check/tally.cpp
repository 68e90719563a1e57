#include "verify/check/tally.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/base/pulse.h"
#include "core/rules/lists.h"

namespace bouton {
namespace {

bool comes_first(const Entry& x, const Entry& y) { return is_smaller(x.position, y.position); }

// With the room that a growing vector and the allocator take.
double bytes_of(const Entry& entry) {
  constexpr std::size_t kBytesForBlock = 16;
  std::size_t bytes = 2 * sizeof(Entry) + entry.position.piles.size() * sizeof(Int) + kBytesForBlock;
  for (const Value& state : entry.position.state) bytes += (1 + weight(state)) * sizeof(Value) + kBytesForBlock;
  return static_cast<double>(bytes * (1 + entry.others.size()));
}

// Each thread has its own, and two more copies are needed to merge and to print them.
double bytes_for_counterexamples(const Job& job) {
  constexpr double kShare = 0.75;
  constexpr double kLeast = 1 << 18;
  const auto copies = static_cast<double>((job.threads + 2) * std::max<std::size_t>(job.claims.size(), 1));
  return std::max(kShare * static_cast<double>(job.memory) / copies, kLeast);
}

}  // namespace

std::uint64_t mix_into_hash(std::uint64_t hash, const std::vector<Value>& values) {
  for (const Value& value : values)
    hash = value.is_list() ? mix_into_hash(hash, value.items()) : mix_into_hash(hash, value.number());
  return hash;
}

bool meets(Evaluator& evaluator, const Expr& condition, const Entry& entry) {
  return evaluator.evaluate(condition, entry.position, entry.grundy.value_or(entry.is_p ? 0 : 1)).number() != 0;
}

Verdict judge(Evaluator& evaluator, const Claim& claim, const Entry& entry) {
  if (claim.hypothesis && !meets(evaluator, *claim.hypothesis, entry)) return Verdict::kNotChecked;
  return meets(evaluator, claim.condition, entry) ? Verdict::kHolds : Verdict::kMismatch;
}

bool needs_grundy(const Job& job) {
  return job.grundy || std::any_of(job.claims.begin(), job.claims.end(), [&](const Claim& claim) {
           return claim.uses_grundy || (claim.hypothesis && reads_of(*job.game.rules, *claim.hypothesis).grundy);
         });
}

Entry entry_of(const TableSpec& spec, Position position, Int grundy) {
  return {std::move(position), grundy == 0, spec.grundy ? std::optional(grundy) : std::nullopt};
}

std::size_t kept_counterexamples(const Counting& counting) { return std::max<std::size_t>(counting.show, 1); }

Tally empty_tally(const Checks& checks) { return {0, 0, 0, std::vector<ClaimResult>(checks.claims.size())}; }

void add_tally(Tally& sum, const Tally& part, std::size_t kept) {
  sum.positions += part.positions;
  sum.p_positions += part.p_positions;
  sum.digest += part.digest;
  for (std::size_t claim = 0; claim < sum.claims.size(); ++claim) {
    ClaimResult& total = sum.claims[claim];
    const ClaimResult& own = part.claims[claim];
    total.checked += own.checked;
    total.mismatches += own.mismatches;
    std::vector<Entry>& found = total.counterexamples;
    const auto middle = found.insert(found.end(), own.counterexamples.begin(), own.counterexamples.end());
    std::inplace_merge(found.begin(), middle, found.end(), comes_first);
    found.resize(std::min(found.size(), kept));
  }
}

void leave_to_checkers(Job& job, double taken, int threads) {
  job.memory -= static_cast<std::uint64_t>(std::min(taken, static_cast<double>(job.memory)));
  job.threads = threads;
  job.game.memory = std::min(job.game.memory, std::max(job.memory / threads, kLeastEvaluatorMemory));
}

SmallestEntries::SmallestEntries(const Job& job)
    : kept_(kept_counterexamples(job)), bytes_left_(bytes_for_counterexamples(job)) {}

bool SmallestEntries::would_keep(const Entry& entry) const {
  return heap_.size() < kept_ || comes_first(entry, heap_.front());
}

void SmallestEntries::add(Entry entry) {
  pulse();
  if (!would_keep(entry)) return;
  if (heap_.size() == kept_) {
    std::pop_heap(heap_.begin(), heap_.end(), comes_first);
    heap_.pop_back();
  } else if ((bytes_left_ -= bytes_of(entry)) < 0) {
    throw ResourceError(
        fmt::format("not enough memory: a claim fails, and there is room to list only {} of its counterexamples. Give "
                    "--show no more "
                    "than that, or raise --memory. `export --what mismatches` writes them all",
                    heap_.size()));
  }
  heap_.push_back(std::move(entry));
  std::push_heap(heap_.begin(), heap_.end(), comes_first);
  const std::vector<Int>& largest = heap_.front().position.piles;
  if (heap_.size() == kept_) most_tokens_ = std::accumulate(largest.begin(), largest.end(), Int{0});
}

std::vector<Entry> SmallestEntries::sorted() const {
  constexpr std::size_t kFew = 10'000;
  std::vector<Entry> entries = heap_;
  std::sort(entries.begin(), entries.end(), [is_long = entries.size() > kFew](const Entry& x, const Entry& y) {
    if (is_long) pulse();
    return comes_first(x, y);
  });
  return entries;
}

}  // namespace bouton
