#include "core/table/lagging_solver.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>

#include "core/solve/sorted/block_walk.h"

namespace bouton {
namespace {

// The first slice that is not done. Slices may be done in any order.
class Watermark {
 public:
  void reset() {
    level_ = 0;
    above_.clear();
  }
  [[nodiscard]] std::uint64_t level() { return std::atomic_ref(level_).load(std::memory_order_acquire); }
  std::span<std::byte> bytes() { return std::as_writable_bytes(std::span(&level_, 1)); }

  void pass(std::uint64_t slice) {
    const std::lock_guard lock(mutex_);
    std::uint64_t next = level();
    if (slice != next) return void(above_.insert(slice));
    while (above_.erase(++next) > 0) continue;
    std::atomic_ref(level_).store(next, std::memory_order_release);
  }

  void wait_for(std::uint64_t wanted, Turn& turn) {
    constexpr int kYields = 2000;
    for (int attempt = 0; level() < wanted; attempt = std::min(attempt + 1, kYields)) {
      turn.poll();
      attempt < kYields ? std::this_thread::yield() : std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  }

 private:
  std::uint64_t level_ = 0;
  std::mutex mutex_;
  std::set<std::uint64_t> above_;
};

// A cursor's slices are called parts here. A part is handed on once the cells up to `ahead_` after it are solved.
class LaggingWalk final : public Walk {
 public:
  LaggingWalk(const Walk& inner, const KeptCells& kept, Interval distances)
      : inner_(inner),
        blocks_(dynamic_cast<const BlockWalk*>(&inner)),
        solving_(inner.slice_count()),
        parts_(inner.cursor_slices_before(solving_)),
        cells_(kept.cell_count()),
        ahead_(static_cast<std::uint64_t>(distances.high)),
        behind_(static_cast<std::uint64_t>(-distances.low)) {
    const Layout& layout = kept.grid().layout();
    if (!layout.sorted) {
      largest_part_ = layout.axes.size() == 1 && parts_ > 1 ? inner.framing().full.width : cells_ / parts_;
    } else if (blocks_ != nullptr) {
      largest_part_ = blocks_->ranks().count(blocks_->piles() - blocks_->slice_piles());
    }
    late_ = parts_ - parts_ready(parts_);
  }

  [[nodiscard]] const Framing& framing() const override { return inner_.framing(); }
  [[nodiscard]] std::uint64_t slice_count() const override { return solving_ + late_; }
  [[nodiscard]] double fraction_before(std::uint64_t slice) const override {
    return (inner_.fraction_before(std::min(slice, solving_)) +
            static_cast<double>(cursor_slices_before(slice)) / static_cast<double>(parts_)) /
           2;
  }
  [[nodiscard]] std::unique_ptr<Cursor> make_cursor() const override { return inner_.make_cursor(); }
  [[nodiscard]] std::uint64_t cursor_slices_before(std::uint64_t slice) const override {
    return slice >= solving_ ? parts_ - late_ + (slice - solving_) : parts_ready(inner_.cursor_slices_before(slice));
  }

  [[nodiscard]] std::uint64_t section_count() const override { return inner_.section_count() + late_; }
  [[nodiscard]] std::uint64_t first_slice_of(std::uint64_t section) const override {
    const std::uint64_t sections = inner_.section_count();
    return section < sections ? inner_.first_slice_of(section) : solving_ + (section - sections);
  }
  [[nodiscard]] std::optional<std::uint64_t> section_starting_at(std::uint64_t slice) const override {
    return slice < solving_ ? inner_.section_starting_at(slice) : inner_.section_count() + (slice - solving_);
  }

  [[nodiscard]] std::uint64_t solving_slices() const { return solving_; }
  [[nodiscard]] bool solves_all_first() const { return late_ == parts_; }
  [[nodiscard]] std::string signature() const { return fmt::format("{} ahead, {} behind", ahead_, behind_); }

  [[nodiscard]] std::uint64_t cells_solved_before(std::uint64_t slice) const {
    return start_of(inner_.cursor_slices_before(std::min(slice, solving_)));
  }
  // The first cell that this slice or a later one may read.
  [[nodiscard]] std::uint64_t first_read_from(std::uint64_t slice) const {
    return std::max(start_of(cursor_slices_before(slice)), behind_) - behind_;
  }
  // How many of the latest cells are in use, with this many slices under way.
  [[nodiscard]] std::uint64_t cells_in_use(std::uint64_t slices) const {
    const std::uint64_t parts =
        slices * std::max<std::uint64_t>(inner_.cursor_slices_before(1), 1) + (ahead_ > 0 ? 1 : 0);
    if (largest_part_ == 0 || parts > cells_ / largest_part_) return cells_;
    return std::min(ahead_ + behind_ + parts * largest_part_, cells_);
  }

 private:
  [[nodiscard]] std::uint64_t start_of(std::uint64_t part) const {
    if (part >= parts_) return cells_;
    return blocks_ != nullptr ? blocks_->ranks().rank(blocks_->first_of(part)) : part * largest_part_;
  }

  // How many parts can be handed on when this many are solved.
  [[nodiscard]] std::uint64_t parts_ready(std::uint64_t solved) const {
    if (largest_part_ == 0 || ahead_ >= cells_) return 0;
    const std::uint64_t end = start_of(solved);
    std::uint64_t ready = 0;
    for (std::uint64_t step = std::bit_floor(solved); step > 0; step /= 2) {
      if (ready + step <= solved && start_of(ready + step) + ahead_ <= end) ready += step;
    }
    return ready;
  }

  const Walk& inner_;
  const BlockWalk* blocks_;
  std::uint64_t solving_;
  std::uint64_t parts_;
  std::uint64_t cells_;
  std::uint64_t ahead_;   // cells
  std::uint64_t behind_;  // likewise
  // 0 where a sorted table is solved in an order of its own. Such a solver holds the whole table, and so does this one.
  std::uint64_t largest_part_ = 0;
  std::uint64_t late_ = 0;  // the parts that are left when all is solved
};

struct Lagging {
  Solver& inner;
  KeptCells& kept;
  LaggingWalk walk;
  std::uint64_t most_under_way = 0;  // slices that the ring has room for
  std::uint64_t room = 0;            // cells
  Watermark solved{};
  Watermark handed_on{};

  [[nodiscard]] std::size_t tile_words() const { return walk.framing().full.rows * walk.framing().full.stride; }
};

class LaggingWorker final : public Solver::Worker, private Sink {
 public:
  explicit LaggingWorker(Lagging& shared)
      : shared_(shared),
        inner_(shared.inner.make_worker()),
        cursor_(shared.walk.make_cursor()),
        algebra_(shared.walk.framing().full),
        valid_(shared.kept.grid().plane_count()),
        results_(valid_.size()) {
    for (std::size_t plane = 0; shared.kept.has_grundy() && plane < valid_.size(); ++plane)
      values_.emplace_back(shared.tile_words() * kWordBits);
  }

  // It waits only for slices that were handed out before it.
  void solve_slice(std::uint64_t slice, Turn& turn, Sink& sink) override {
    const LaggingWalk& walk = shared_.walk;
    if (slice < walk.solving_slices()) solve(slice, turn);
    turn.publish(Turn::kFinished);
    shared_.solved.pass(slice);
    const std::uint64_t end = walk.cursor_slices_before(slice + 1);
    for (std::uint64_t part = walk.cursor_slices_before(slice); part < end; ++part) {
      shared_.solved.wait_for(std::min(slice + 1, walk.solving_slices()), turn);
      for (cursor_->start(part); cursor_->next();) {
        turn.poll();
        read_tile();
        sink.take({*cursor_, valid_, results_});
      }
    }
    shared_.handed_on.pass(slice);
    sink.end_slice();
  }

  void rehearse(std::size_t part, std::size_t parts, Sink& sink) override { inner_->rehearse(part, parts, sink); }

 private:
  void solve(std::uint64_t slice, Turn& turn) {
    if (slice >= shared_.most_under_way) shared_.handed_on.wait_for(slice + 1 - shared_.most_under_way, turn);
    first_cell_ = shared_.walk.cells_solved_before(slice);
    end_cell_ =
        shared_.walk.solves_all_first() ? shared_.kept.cell_count() : shared_.walk.cells_solved_before(slice + 1);
    // The spot check reads the same ring, and so would not notice.
    if (end_cell_ > shared_.walk.first_read_from(shared_.handed_on.level()) + shared_.room)
      throw std::logic_error("a slice would overwrite cells that a claim has yet to read");
    try {
      const Stretch solving(0.5);
      inner_->solve_slice(slice, turn, *this);
    } catch (const RuleError& error) {
      throw InnerRuleError(error);
    }
  }

  void take(const Tile& tile) override {
    if (tile.cursor.first_cell() < first_cell_ || tile.cursor.first_cell() >= end_cell_)
      throw std::logic_error("a solver turns out a tile in another slice than its walk says");
    shared_.kept.put(tile);
  }

  void read_tile() {
    const KeptCells& kept = shared_.kept;
    algebra_.start_tile(cursor_->extent());
    for (std::size_t plane = 0; plane < valid_.size(); ++plane) {
      const auto among = [&](Bits cells, KeptCells::Set set) {
        Word* const words = algebra_.fresh_words();
        kept.read(set, plane, *cursor_, 0, words);
        return algebra_.both(cells, {words, false});
      };
      valid_[plane] = kept.has_holes() ? among(cursor_->region(), KeptCells::Set::kValid) : cursor_->region();
      results_[plane] = {among(valid_[plane], KeptCells::Set::kP), kept.has_grundy() ? values_[plane].data() : nullptr};
      if (kept.has_grundy()) kept.read_values(plane, *cursor_, 0, values_[plane].data());
    }
  }

  Lagging& shared_;
  std::unique_ptr<Solver::Worker> inner_;
  std::unique_ptr<Cursor> cursor_;
  BitAlgebra algebra_;
  std::vector<Pages<std::int32_t>> values_;
  std::vector<Bits> valid_;
  std::vector<Results> results_;
  std::uint64_t first_cell_ = 0;  // of the slice that is being solved
  std::uint64_t end_cell_ = 0;
};

class LaggingSolver final : public Solver {
 public:
  LaggingSolver(Solver& inner, KeptCells& kept, Interval distances)
      : inner_(inner), shared_{inner, kept, LaggingWalk(inner.walk(), kept, distances)} {}

  Grid& grid() override { return inner_.grid(); }
  [[nodiscard]] const Walk& walk() const override { return shared_.walk; }
  [[nodiscard]] std::string name() const override { return inner_.name(); }
  [[nodiscard]] std::vector<std::string> paths() const override { return inner_.paths(); }
  [[nodiscard]] bool may_give_up() const override { return inner_.may_give_up(); }

  [[nodiscard]] Cost cost(int threads) const override {
    const Cost inner = inner_.cost(threads);
    const Cost own = own_cost(threads);
    return {inner.memory + own.memory, inner.seconds + own.seconds, inner.unused + own.unused};
  }

  [[nodiscard]] std::vector<std::uint64_t> batch_at(std::uint64_t first) const override {
    const bool is_free = shared_.walk.solves_all_first() && shared_.most_under_way == UINT64_MAX &&
                         first < shared_.walk.solving_slices();
    return is_free ? inner_.batch_at(first) : std::vector{first};
  }

  // Grundy values may add to the inner solver and to the kept cells, so each gets half of what is spare.
  void allocate(std::uint64_t memory, int threads) override {
    const double spare = std::max(static_cast<double>(memory) - cost(threads).memory, 0.0) / 2;
    const std::uint64_t cells = shared_.walk.cells_in_use(threads);
    inner_.allocate(static_cast<std::uint64_t>(inner_.cost(threads).memory + spare), threads);
    shared_.kept.allocate(shared_.room = cells, spare);
    shared_.most_under_way = cells < shared_.kept.cell_count() ? threads : UINT64_MAX;
    shared_.solved.reset();
    shared_.handed_on.reset();
  }
  std::unique_ptr<Worker> make_worker() override { return std::make_unique<LaggingWorker>(shared_); }

  std::vector<std::span<std::byte>> frontier() override {
    std::vector<std::span<std::byte>> parts = inner_.frontier();
    const LaggingWalk& walk = shared_.walk;
    const auto kept = shared_.kept.latest(walk.cells_in_use(0), walk.cells_solved_before(shared_.solved.level()));
    parts.insert(parts.end(), kept.begin(), kept.end());
    parts.insert(parts.end(), {shared_.solved.bytes(), shared_.handed_on.bytes()});
    return parts;
  }
  [[nodiscard]] std::size_t layer_count() const override { return inner_.layer_count(); }
  void grow_layers(std::size_t count) override { inner_.grow_layers(count); }
  [[nodiscard]] std::string signature() const override {
    const Bounds& bounds = shared_.kept.grid().bounds();
    return fmt::format("{}; kept up to {} and {}: {}", inner_.signature(), fmt::join(bounds.max, ","),
                       bounds.total.value_or(-1), shared_.walk.signature());
  }

 private:
  [[nodiscard]] Cost own_cost(int threads) const {
    const KeptCells& kept = shared_.kept;
    const std::size_t bits_for_cell = kept.grid().plane_count() * (kept.has_grundy() ? 36 : 4);
    Cost cost = kept.cost(shared_.walk.cells_in_use(threads));
    cost.memory += threads * static_cast<double>(shared_.tile_words() * sizeof(Word) * bits_for_cell);
    return cost;
  }

  Solver& inner_;
  Lagging shared_;
};

}  // namespace

std::unique_ptr<Solver> make_lagging_solver(Solver& inner, KeptCells& kept, Interval distances) {
  return std::make_unique<LaggingSolver>(inner, kept, distances);
}

}  // namespace bouton
