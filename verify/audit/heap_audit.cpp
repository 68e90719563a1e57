#include "verify/audit/heap_audit.h"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "core/base/pulse.h"
#include "core/base/stack.h"
#include "core/rules/collections.h"
#include "core/space/collections.h"
#include "core/table/heap_cells.h"
#include "verify/heaps/second_opinion.h"

namespace bouton {
namespace {

// Each thread needs its own.
class HeapAuditor {
 public:
  HeapAuditor(const StoredTable& table, const Listing& listing, std::uint64_t memory)
      : header_(table.header()), listing_(listing), evaluator_(header_.game), lookup_(table, listing, memory) {}

  std::optional<Int> find(const Position& position) { return lookup_.find(position); }

  // A table's entries are numbered by cell, or else as they are listed.
  void for_each_entry(std::uint64_t first, std::uint64_t end, FunctionRef<void(const Position&)> visit) const {
    if (const CollectionRanks* const ranks = lookup_.ranks()) {
      return ranks->for_each(first, end, [&](std::span<const EqualHeaps> heaps) {
        Position position;
        for (const EqualHeaps& equal : heaps) position.piles.insert(position.piles.begin(), equal.copies, equal.size);
        visit(position);
      });
    }
    for (; first < end; ++first)
      visit(header_.heap_cells ? single_heap(static_cast<Int>(first)) : listing_.position(first));
  }

  // As AuditFault::problem. Empty if nothing is wrong.
  std::string problem_of(const Position& position) {
    std::string problem;
    const Int derived = derive_value(evaluator_, header_.game, header_.play, position, [&](const Position& option) {
      if (const std::optional<Int> found = find(option)) return *found;
      if (holds_single_heaps(header_)) return sum_beyond_table(option);
      problem = fmt::format("has a move to {}, which is outside the table", describe(header_.game, option));
      return Int{0};
    });
    const Int stored = find(position).value();
    if (!problem.empty() || stored == derived) return problem;
    return fmt::format("is stored with the Grundy value {}, but its options give it {}", stored, derived);
  }

  bool has_move(Int heap) {
    for (std::size_t move = 0; move < header_.game.rules->moves.size(); ++move) {
      if (evaluator_.any_option(single_heap(heap), move, [](const Position& /*left*/) { return true; })) return true;
    }
    return false;
  }

 private:
  // A table of single heaps ends at its bound, though a move may leave a larger heap. That follows from its options.
  Int sum_beyond_table(const Position& position) {
    Int sum = 0;
    for (const Int heap : position.piles) {
      const auto derive = [&] {
        return derive_value(evaluator_, header_.game, Play::kNormal, single_heap(heap),
                            [&](const Position& option) { return sum_beyond_table(option); });
      };
      std::optional<Int> value = find(single_heap(heap));
      if (!value && !beyond_.contains(heap)) beyond_.emplace(heap, with_stack(derive));
      sum ^= value ? *value : beyond_.at(heap);
    }
    return sum;
  }

  const TableHeader& header_;
  const Listing& listing_;
  Evaluator evaluator_;
  HeapLookup lookup_;
  std::map<Int, Int> beyond_;
};

class HeapAudit {
 public:
  HeapAudit(const StoredTable& table, const AuditOptions& options)
      : table_(table), header_(table.header()), options_(options), listing_(table, options.memory) {
    count_ = header_.heap_cells ? header_.heap_cells->count : listing_.size();
    if (options.max.empty()) return;
    largest_ = options.max.front();
    result_.is_whole = largest_heap(header_.bounds) <= largest_;
    corner_.max = {std::min(largest_, largest_heap(header_.bounds))};
    if (holds_single_heaps(header_)) count_ = std::min(count_, static_cast<std::uint64_t>(largest_) + 1);
  }

  AuditResult run() {
    if (options_.on_estimate) estimate();
#pragma omp parallel num_threads(options_.threads)
    work(omp_get_thread_num() == 0);
    if (failure_) std::rethrow_exception(failure_);
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_wanted(const Position& position) const {
    return position.piles.empty() || position.piles.back() <= largest_;
  }

  void estimate() {
    constexpr std::uint64_t kSamples = 8;
    HeapAuditor auditor(table_, listing_, options_.memory);
    const double start = seconds_now();
    double wanted = 0;
    for (std::uint64_t sample = 0; count_ > 0 && sample < kSamples; ++sample) {
      const std::uint64_t at = count_ * (2 * sample + 1) / (2 * kSamples);
      auditor.for_each_entry(at, at + 1, [&](const Position& position) {
        wanted += is_wanted(position) ? 1 : 0;
        if (is_wanted(position)) auditor.problem_of(position);
      });
    }
    const double scale = static_cast<double>(count_) / kSamples;
    options_.on_estimate(std::max(wanted * scale, count_collections(corner_)),
                         (seconds_now() - start) * scale / options_.threads);
  }

  // No exception may leave an OpenMP region.
  void work(bool counts_bounds) {
    constexpr std::uint64_t kEntriesAtOnce = 64;
    try {
      HeapAuditor auditor(table_, listing_, options_.memory / options_.threads);
      if (counts_bounds) count_bounds(auditor);
      for (std::uint64_t first = 0; (first = next_.fetch_add(kEntriesAtOnce)) < count_;) {
        std::uint64_t entries = 0;
        auditor.for_each_entry(first, std::min(first + kEntriesAtOnce, count_), [&](const Position& position) {
          pulse();
          if (!is_wanted(position)) return;
          add_fault(position, auditor.problem_of(position));
          ++entries;
        });
        add_entries(first, entries);
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      next_ = count_;
    }
  }

  // This pass goes by the bounds and not by the table, so it finds what the table leaves out.
  void count_bounds(HeapAuditor& auditor) {
    if (header_.heap_cells && header_.heap_cells->region) {
      for (const Int heap : header_.heap_cells->region->dead)
        add_fault(single_heap(heap), auditor.has_move(heap) ? "is left out of collections, but has a move" : "");
    }
    std::uint64_t positions = 0;
    std::uint64_t p_positions = 0;
    for (Int tokens = 0; tokens <= most_tokens(corner_); ++tokens) {
      for_each_collection(corner_, tokens, [&](const Position& position) {
        const std::optional<Int> value = auditor.find(position);
        if (!value) add_fault(position, "is inside the bounds, but the table has no entry for it");
        ++positions;
        p_positions += value == 0 ? 1 : 0;
      });
    }
    if (result_.is_whole) result_.compare_counts(header_, positions, p_positions);
  }

  void add_entries(std::uint64_t first, std::uint64_t count) {
    const std::lock_guard lock(mutex_);
    const double share = static_cast<double>(first) / static_cast<double>(count_);
    result_.entries += count;
    // The options of a single heap mostly grow with its size.
    if (options_.on_progress)
      options_.on_progress(holds_single_heaps(header_) ? share * share : share, static_cast<double>(result_.entries));
  }

  void add_fault(const Position& position, const std::string& problem) {
    if (problem.empty()) return;
    const std::lock_guard lock(mutex_);
    result_.add_fault({position, problem}, options_.show);
  }

  const StoredTable& table_;
  const TableHeader& header_;
  const AuditOptions& options_;
  Listing listing_;
  std::uint64_t count_ = 0;
  Int largest_ = INT64_MAX;
  Bounds corner_ = header_.bounds;

  std::atomic<std::uint64_t> next_{0};
  std::mutex mutex_;
  std::exception_ptr failure_;
  AuditResult result_;
};

}  // namespace

AuditResult audit_heaps(const StoredTable& table, const AuditOptions& options) {
  return HeapAudit(table, options).run();
}

}  // namespace bouton
