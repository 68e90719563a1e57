#include "verify/audit/audit.h"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cassert>
#include <exception>
#include <mutex>

#include "core/base/clock.h"
#include "core/base/interrupt.h"
#include "verify/audit/entry_auditor.h"
#include "verify/audit/heap_audit.h"
#include "verify/audit/region_walk.h"

namespace bouton {
namespace {

constexpr std::size_t kBatch = 32;
constexpr int kMaxDraws = 300;
constexpr double kSecondsForDraws = 0.2;

class Audit {
 public:
  Audit(const StoredTable& table, const AuditOptions& options)
      : table_(table), header_(table.header()), options_(options), listing_(table, options.memory) {
    if (header_.layout) region_.emplace(*header_.layout, options.max);
    for (std::size_t pile = 0; pile < options.max.size(); ++pile) {
      const Int limit = pile_limit(header_.bounds, static_cast<int>(pile));
      corner_.max.resize(options.max.size());
      corner_.max[pile] = std::min(limit, options.max[pile]);
      result_.is_whole = result_.is_whole && limit <= options.max[pile];
    }
  }

  AuditResult run() {
    if (options_.on_estimate || options_.on_progress) estimate();
#pragma omp parallel num_threads(options_.threads)
    work(omp_get_thread_num() == 0);
    if (failure_) std::rethrow_exception(failure_);
    return std::move(result_);
  }

 private:
  struct Abandoned : std::exception {};

  [[nodiscard]] bool is_wanted(const Position& position) const {
    return options_.max.empty() ||
           std::equal(position.piles.begin(), position.piles.end(), options_.max.begin(), std::less_equal());
  }

  // Some positions, and how many such choices the table has for each time that this one is made.
  std::pair<std::vector<Position>, double> draw(EntryAuditor& auditor, std::mt19937_64& random) const {
    if (region_) {
      const RegionWalk::Draw drawn = region_->draw(random);
      return {drawn.piles ? auditor.positions_on(*drawn.piles) : std::vector<Position>(), drawn.weight};
    }
    if (listing_.size() == 0) return {};
    const Position position = listing_.position(random() % listing_.size());
    if (!is_wanted(position) || !auditor.is_position(position)) return {};
    return {{position}, static_cast<double>(listing_.size())};
  }

  void estimate() {
    EntryAuditor auditor(table_, listing_, options_.memory / options_.threads);
    std::mt19937_64 random;
    const double deadline = seconds_now() + kSecondsForDraws;
    double choices = 0;
    double entries = 0;
    double seconds = 0;
    int draws = 0;
    for (; draws == 0 || (draws < kMaxDraws && seconds_now() < deadline); ++draws) {
      const auto [positions, weight] = draw(auditor, random);
      if (positions.empty()) continue;
      const Position& position = positions[random() % positions.size()];
      auditor.problem_of(position);  // The first time reads blocks, which the audit itself does far less often.
      const double start = seconds_now();
      auditor.problem_of(position);
      choices += weight;
      entries += weight * static_cast<double>(positions.size());
      seconds += weight * static_cast<double>(positions.size()) * (seconds_now() - start);
    }
    // Few draws seldom meet the bulk of a narrow region, but it holds at least the bounds.
    const double least = region_ && choices > 0 ? count_piles(corner_, header_.game.piles, header_.game.sorted) : 0;
    const double scale = least * draws > choices ? least / choices : 1.0 / draws;
    expected_entries_ = entries * scale;
    if (options_.on_estimate) options_.on_estimate(expected_entries_, seconds * scale / options_.threads);
  }

  // No exception may leave an OpenMP region.
  void work(bool counts_bounds) {
    try {
      EntryAuditor auditor(table_, listing_, options_.memory / options_.threads);
      if (counts_bounds) count_bounds(auditor);
      if (region_) {
        audit_region(auditor);
        find_stray_marks(auditor);
      } else {
        audit_listing(auditor);
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!has_failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  void poll() const {
    throw_if_interrupted();
    if (has_failed_) throw Abandoned();
  }

  // This pass goes by the bounds and not by the table, so it finds what the table leaves out.
  void count_bounds(EntryAuditor& auditor) {
    std::uint64_t positions = 0;
    std::uint64_t p_positions = 0;
    for_each_piles(corner_, header_.game.piles, header_.game.sorted, [&](const std::vector<Int>& piles) {
      poll();
      for (const Position& position : auditor.positions_on(piles)) {
        const std::optional<StoredEntry> entry = auditor.find(position);
        if (!entry) add_fault(position, "is inside the bounds, but the table has no entry for it");
        ++positions;
        p_positions += entry && entry->is_p ? 1 : 0;
      }
    });
    if (result_.is_whole) result_.compare_counts(header_, positions, p_positions);
  }

  std::vector<std::vector<Int>> next_batch() {
    const std::lock_guard lock(mutex_);
    std::vector<std::vector<Int>> batch;
    for (std::optional<std::vector<Int>> piles; batch.size() < kBatch && (piles = region_->next());)
      batch.push_back(std::move(*piles));
    return batch;
  }

  void audit_region(EntryAuditor& auditor) {
    for (auto batch = next_batch(); !batch.empty(); batch = next_batch()) {
      std::uint64_t entries = 0;
      for (const std::vector<Int>& piles : batch) {
        poll();
        for (const Position& position : auditor.positions_on(piles)) {
          add_fault(position, auditor.problem_of(position));
          ++entries;
        }
      }
      add_entries(entries);
    }
  }

  void audit_listing(EntryAuditor& auditor) {
    for (std::size_t first = 0; (first = next_item_.fetch_add(kBatch)) < listing_.size();) {
      std::uint64_t entries = 0;
      for (std::size_t index = first; index < std::min(first + kBatch, listing_.size()); ++index) {
        poll();
        const Position position = listing_.position(index);
        if (!is_wanted(position)) continue;
        add_fault(position, auditor.is_position(position) ? auditor.problem_of(position) : kNoPosition);
        ++entries;
      }
      add_entries(entries);
    }
  }

  void find_stray_marks(EntryAuditor& auditor) {
    const Layout& layout = *header_.layout;
    const Addressing& addressing = table_.addressing();
    // Cells are in the order of their first coordinate, so the corner lies before the first one that is too high.
    const auto is_past_corner = [&](std::uint64_t cell) {
      return cell >= addressing.cell_count() || addressing.coordinates_of(cell)[0] > region_->first_top();
    };
    for (std::size_t number = 0; (number = next_item_++) < table_.directory().size();) {
      if (is_past_corner(table_.directory()[number].first_cell)) return;
      const std::unique_ptr<const Block> block = table_.read_block(number);
      for (const Run& run : block->runs) {
        poll();
        for_each_marked(run, run.first_cell, run.end_cell(), [&](std::uint64_t cell, std::uint32_t /*number*/) {
          const std::vector<Int> coordinates = addressing.coordinates_of(cell);
          const Position position = position_at(layout, coordinates, run.plane);
          if (is_wanted(position) && !(is_in_region(layout, coordinates) && auditor.is_position(position)))
            add_fault(position, kNoPosition);
        });
      }
    }
  }

  void add_entries(std::uint64_t count) {
    const std::lock_guard lock(mutex_);
    const auto entries = static_cast<double>(result_.entries += count);
    if (options_.on_progress) options_.on_progress(entries / std::max(expected_entries_, entries * 1.01 + 1), entries);
  }

  void add_fault(const Position& position, const std::string& problem) {
    if (problem.empty()) return;
    const std::lock_guard lock(mutex_);
    result_.add_fault({position, problem}, options_.show);
  }

  static constexpr const char* kNoPosition = "has an entry, but is not a position of the table";

  const StoredTable& table_;
  const TableHeader& header_;
  const AuditOptions& options_;
  Listing listing_;
  std::optional<RegionWalk> region_;
  Bounds corner_ = header_.bounds;
  double expected_entries_ = 0;

  std::atomic<std::size_t> next_item_{0};  // a block, or a listed entry
  std::atomic<bool> has_failed_{false};
  std::mutex mutex_;
  std::exception_ptr failure_;
  AuditResult result_;
};

}  // namespace

void AuditResult::add_fault(AuditFault fault, std::size_t most_kept) {
  ++fault_count;
  const auto place = std::partition_point(faults.begin(), faults.end(), [&](const AuditFault& other) {
    return other.position == fault.position ? other.problem <= fault.problem
                                            : is_smaller(other.position, fault.position);
  });
  faults.insert(place, std::move(fault));
  if (faults.size() > most_kept) faults.pop_back();
}

void AuditResult::compare_counts(const TableHeader& header, std::uint64_t positions, std::uint64_t p_positions) {
  if (positions == header.positions && p_positions == header.p_positions) return;
  wrong_counts = fmt::format("The header says {} positions and {} P-positions, but there are {} and {}.",
                             header.positions, header.p_positions, positions, p_positions);
}

AuditResult audit(const StoredTable& table, const AuditOptions& options) {
  assert(options.threads > 0);
  assert(options.max.empty() || std::ssize(options.max) == table.header().game.piles);
  const double start = seconds_now();
  table.check_blocks();
  AuditResult result = is_heap_game(table.header().game) ? audit_heaps(table, options) : Audit(table, options).run();
  result.seconds = seconds_now() - start;
  return result;
}

}  // namespace bouton
