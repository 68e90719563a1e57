#include "core/solve/push/push_solver.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <set>

#include "core/solve/push/push_cost.h"
#include "core/solve/push/tile_reader.h"

namespace bouton {
namespace {

constexpr std::uint64_t kSliceBits = 1 << 16;

// The slices of the scan. Each hands on its own tiles if they come in the same order. Otherwise the slices of the tiles
// follow at the end.
class PushWalk final : public Walk {
 public:
  PushWalk(const PushPlan& plan, const TileSource& tiles, const Cut& cut) : index_(plan.index), tiles_(tiles.walk()) {
    const Tiling* const tiling = tiles.tiling();
    const bool has_same_order =
        tiling != nullptr && !plan.frame.sorts && plan.frame.keys[0].with(plan.region_axes) == Affine::variable(0);
    if (has_same_order && tiling->slice_axes() > 0) tile_slices_for_key_ = tiling->product(1, tiling->slice_axes());
    const Int last = range_under(plan.frame.region, Affine::variable(0)).high;
    end_key_ = is_in_step() ? index_.size(0) : std::clamp<Int>(last + 1, 1, index_.size(0));
    const std::uint64_t bits_for_key = std::max<std::uint64_t>(index_.start(end_key_) / end_key_, 1);
    const auto keys =
        static_cast<Int>(cut.least_slice_axes > 0 ? 1 : std::max<std::uint64_t>(kSliceBits / bits_for_key, 1));
    width_ = (keys + index_.key_alignment() - 1) / index_.key_alignment() * index_.key_alignment();
  }

  [[nodiscard]] const Framing& framing() const override { return tiles_.framing(); }
  [[nodiscard]] std::uint64_t slice_count() const override {
    return scan_count() + (is_in_step() ? 0 : tiles_.slice_count());
  }
  [[nodiscard]] double fraction_before(std::uint64_t slice) const override {
    const double scan_share = is_in_step() ? 1 : 0.7;
    if (slice > scan_count()) return scan_share + (1 - scan_share) * tiles_.fraction_before(slice - scan_count());
    const Int key = std::min(keys_of(slice).low, end_key_);
    return scan_share * static_cast<double>(index_.start(key)) / static_cast<double>(index_.start(end_key_));
  }
  [[nodiscard]] std::unique_ptr<Cursor> make_cursor() const override { return tiles_.make_cursor(); }
  [[nodiscard]] std::uint64_t cursor_slices_before(std::uint64_t slice) const override {
    if (is_in_step()) return first_tile_slice(std::min(keys_of(slice).low, end_key_));
    return slice - std::min(slice, scan_count());
  }

  [[nodiscard]] bool is_in_step() const { return tile_slices_for_key_ > 0; }
  [[nodiscard]] Int end_key() const { return end_key_; }
  [[nodiscard]] Int width() const { return width_; }
  [[nodiscard]] std::uint64_t scan_count() const { return (end_key_ + width_ - 1) / width_; }
  [[nodiscard]] Interval keys_of(std::uint64_t slice) const {
    const auto first = static_cast<Int>(slice) * width_;
    return {first, std::min(first + width_, end_key_) - 1};
  }
  [[nodiscard]] std::uint64_t first_tile_slice(Int key) const { return key * tile_slices_for_key_; }

 private:
  const CellIndex& index_;
  const Walk& tiles_;
  std::uint64_t tile_slices_for_key_ = 0;
  Int end_key_ = 0;
  Int width_ = 1;
};

class PushSolver final : public Solver {
 public:
  PushSolver(const Problem& problem, PushPlan plan)
      : plan_(std::move(plan)),
        play_(problem.play),
        tiles_(problem, plan_),
        walk_(plan_, tiles_, problem.cut),
        marks_later_slices_(std::ranges::any_of(plan_.inverses, leaves_slice)),
        seconds_(push_seconds(plan_, play_) + reading_seconds(problem)) {}

  Grid& grid() override { return tiles_.grid(); }
  [[nodiscard]] const Walk& walk() const override { return walk_; }
  [[nodiscard]] std::string name() const override { return plan_.frame.sorts ? "sorted push" : "push"; }
  [[nodiscard]] bool may_give_up() const override { return plan_.region->grid.faulty(0) != kFalse; }

  [[nodiscard]] std::vector<std::string> paths() const override {
    std::vector<std::set<std::string>> names(plan_.region->game.rules->moves.size());
    for (std::size_t i = 0; i < plan_.inverses.size(); ++i)
      names[plan_.moves[i]].insert(plan_.inverses[i].ray_key ? "pushed along a ray" : "pushed from the P-positions");
    std::vector<std::string> paths;
    for (const auto& own : names)
      paths.push_back(own.empty() ? "no move in these bounds" : fmt::format("{}", fmt::join(own, ", ")));
    return paths;
  }

  [[nodiscard]] Cost cost(int threads) const override {
    double own_bits = keeps_table() ? 0 : static_cast<double>(slice_bits());
    for (std::size_t key = 1; key < plan_.index.key_count(); ++key)
      own_bits += static_cast<double>(ray_bits(plan_, key));
    // A slice's P-positions wait in a list. Few games have more than one in two.
    if (threads > 1 && marks_later_slices_) own_bits += 16 * static_cast<double>(slice_bits());
    if (threads > 1 && plan_.frame.sorts) own_bits += 8.0 * Pusher::kBytesForLaterRuns;
    const double bits = static_cast<double>(table_words() * kWordBits + ray_bits(plan_, 0)) + threads * own_bits;
    return {bits / 8 + tiles_.memory(threads), seconds_};
  }

  void allocate(std::uint64_t /*memory*/, int threads) override {
    threads_ = threads;
    table_ = Pages<Word>(table_words());
    if (plan_.region->grid.layout().limits.empty()) table_.prefer_huge_pages();
    first_rays_ = Pages<Word>(words_for(ray_bits(plan_, 0)) + 1);
    lists_ = list_amounts(plan_);
  }
  std::unique_ptr<Worker> make_worker() override { return std::make_unique<PushWorker>(*this); }

  std::vector<std::span<std::byte>> frontier() override { return {table_.bytes(), first_rays_.bytes()}; }
  [[nodiscard]] std::size_t layer_count() const override { return 0; }
  void grow_layers(std::size_t /*count*/) override {}
  [[nodiscard]] std::string signature() const override {
    std::string text = fmt::format("{}: packing {}, {} slices of {} keys, table of {} words, rays of {} bits", name(),
                                   static_cast<int>(plan_.index.packing()), walk_.scan_count(), walk_.width(),
                                   table_words(), ray_bits(plan_, 0));
    for (const Affine& key : plan_.frame.keys) text += fmt::format(", key {}", fmt::join(key.factors, " "));
    return text;
  }

 private:
  class PushWorker final : public Worker {
   public:
    explicit PushWorker(const PushSolver& solver)
        : solver_(solver),
          walk_(solver.walk_),
          pusher_(solver.plan_, solver.lists_, solver.play_, solver.first_rays_.data()),
          reader_(solver.tiles_),
          slice_(solver.keeps_table() ? 0 : words_for(solver.slice_bits()) + 1) {}

    void solve_slice(std::uint64_t slice, Turn& turn, Sink& sink) override {
      Marks marks{solver_.table_.data(), 0};
      if (slice >= walk_.scan_count()) {
        turn.wait_for(Turn::kFinished);
        turn.publish(Turn::kFinished);
        reader_.read_slice(slice - walk_.scan_count(), marks, turn, sink);
        return sink.end_slice();
      }
      const Interval keys = walk_.keys_of(slice);
      if (!solver_.keeps_table()) {
        marks = {slice_.data(), solver_.plan_.index.start(keys.low)};
        std::fill_n(marks.words, words_for(solver_.plan_.index.start(keys.high + 1) - marks.first_bit), 0);
      }
      const bool defers = solver_.threads_ > 1 && solver_.marks_later_slices_;
      turn.wait_for(keys.high + 1);
      pusher_.scan(marks, keys, defers);
      if (defers) mark_later_slices(slice, turn);
      turn.publish(Turn::kFinished);
      for (std::uint64_t own = walk_.first_tile_slice(keys.low); own < walk_.first_tile_slice(keys.high + 1); ++own)
        reader_.read_slice(own, marks, turn, sink);
      sink.end_slice();
    }

   private:
    // Progress is the first key that a slice may still mark. Each pass goes through all its marks again, so there are
    // few: one for the slices that the other threads take next, and about one for each of those threads. Multisets have
    // no tiles to hand on meanwhile, so they need more passes to keep two threads busy. The passes of one slice and the
    // next end in the same places, or each would wait for two of the other's.
    void mark_later_slices(std::uint64_t slice, Turn& turn) {
      const auto others = static_cast<std::uint64_t>(solver_.threads_ - 1);
      const std::uint64_t passes = std::clamp<std::uint64_t>(others, solver_.plan_.frame.sorts ? 5 : 1, 8);
      const std::uint64_t count = walk_.scan_count();
      const std::uint64_t length = std::bit_ceil((count - slice) / passes + 1);
      for (std::uint64_t first = slice + 1, end = std::min(first + others, count); first < count;) {
        const Interval keys{walk_.keys_of(first).low, walk_.keys_of(end - 1).high};
        turn.wait_for(keys.high + 1);
        pusher_.mark_later(keys);
        turn.publish(keys.high + 1);
        first = end;
        if (first < count) end = count - (count - first - 1) / length * length;
      }
    }

    const PushSolver& solver_;
    const PushWalk& walk_;
    Pusher pusher_;
    TileReader reader_;
    Pages<Word> slice_;
  };

  // If all that reaches a later slice is rays, a slice is forgotten once its tiles are handed on.
  [[nodiscard]] bool keeps_table() const { return marks_later_slices_ || !walk_.is_in_step(); }
  [[nodiscard]] std::uint64_t table_words() const {
    return keeps_table() ? words_for(plan_.index.start(plan_.index.size(0))) + 1 : 0;
  }
  [[nodiscard]] std::uint64_t slice_bits() const {
    const CellIndex& index = plan_.index;
    const Int width = std::min(walk_.width(), index.size(0));
    return std::max(index.start(width), index.start(index.size(0)) - index.start(index.size(0) - width));
  }

  [[nodiscard]] double reading_seconds(const Problem& problem) const {
    constexpr double kForBit = 2e-11;
    constexpr double kForPlace = 1.2e-9;
    constexpr double kForMultiset = 1.5e-8;
    const Layout& layout = plan_.layout;
    const double cells = count_layout_cells(layout) * static_cast<double>(layout.planes.size());
    if (layout.sorted)
      return cells * (plan_.index.packing() == CellIndex::Packing::kAscending ? kForMultiset : kForBit);
    const double wanted =
        problem.is_stored || !plan_.frame.sorts ? cells : count_piles(problem.bounds, problem.game.piles, false);
    return wanted * (plan_.frame.sorts || layout.planes.size() > 1 ? kForPlace : kForBit);
  }

  PushPlan plan_;
  Play play_;
  TileSource tiles_;
  PushWalk walk_;
  bool marks_later_slices_;
  double seconds_;
  int threads_ = 1;
  Pages<Word> table_;
  Pages<Word> first_rays_;
  AmountLists lists_;
};

}  // namespace

std::unique_ptr<Solver> make_push_solver(const Problem& problem, PushPlan plan) {
  return std::make_unique<PushSolver>(problem, std::move(plan));
}

}  // namespace bouton
