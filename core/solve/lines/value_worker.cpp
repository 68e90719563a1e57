#include "core/solve/lines/value_worker.h"

#include <algorithm>
#include <array>

#include "core/base/pulse.h"
#include "core/lanes/kernels.h"
#include "core/solve/lines/tile_lines.h"

namespace bouton {
namespace {

constexpr std::size_t kLanesAtOnce = 256;  // between two looks at the other threads
constexpr std::size_t kStripWords = kLongestStrip / kWordBits;

struct StepInTile {
  KeptRow from;
  Bits guard;
};

struct LineUseInTile {
  const LineInTile* line = nullptr;
  Bits guard;
};

struct PlaneInTile {
  std::vector<StepInTile> steps;
  std::vector<LineUseInTile> lines;
  std::vector<std::size_t> targets;
  std::optional<LoopDriver> search;
  std::optional<LoopDriver> find_option;
  Pages<std::int32_t> values;
  Pages<Word> is_p;
};

class ValueWorker final : public Solver::Worker, private OptionPlaces {
 public:
  explicit ValueWorker(ValueSolver& shared)
      : shared_(shared),
        rows_(shared.rows),
        cursor_(shared.rows),
        machine_(shared.plan.grid->game()),
        conditions_(shared.conditions, machine_),
        sets_(shared),
        planes_(shared.planes.size()),
        lines_(shared, cursor_, machine_, sets_),
        target_guards_(shared.target_guards.size()),
        zero_(rows_.lane_axis() + 1) {
    OptionPlaces& places = *this;
    for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
      PlaneInTile& own = planes_[plane];
      const ValueSolver::PlaneCode& code = shared.planes[plane];
      if (code.search) own.search.emplace(*code.search, machine_, places, shared.kept.data());
      if (code.find_option) own.find_option.emplace(*code.find_option, machine_, places);
      slots_.resize(std::max(slots_.size(), code.line_guards.size()));
      own.values = Pages<std::int32_t>(rows_.framing().full.words * kWordBits);
      own.is_p = Pages<Word>(rows_.framing().full.words);
      results_.push_back({{own.is_p.data(), false}, own.values.data()});
    }
    for (std::size_t i = 0; i < target_guards_.size(); ++i) planes_[shared.moves.targets[i].plane].targets.push_back(i);
  }

  void solve_slice(std::uint64_t slice, Turn& turn, Sink& sink) override {
    turn_ = &turn;
    const auto slice_cells = static_cast<double>(rows_.lane_axis() > 0 ? rows_.stride(0) : rows_.framing().full.width);
    for (cursor_.start(slice); cursor_.next();) {
      start_tile();
      const std::uint64_t here = rows_.distance(cursor_.corner(), 1);
      for (std::size_t first = 0; first < width_; first += kLanesAtOnce) {
        const std::size_t end = std::min(first + kLanesAtOnce, width_);
        pulse_at(static_cast<double>(here + first) / slice_cells, end - first);
        turn.poll();
        turn.wait_for(shared_.is_serial ? Turn::kFinished : here + end + shared_.lag);
        solve_lanes(first, end);
        if (!shared_.is_serial) turn.publish(here + end);
      }
      if (cursor_.is_last()) turn.publish(Turn::kFinished);
      for (std::size_t plane = 0; plane < planes_.size(); ++plane) find_p(plane);
      sink.take({cursor_, valid_, results_});
    }
    sink.end_slice();
  }

 private:
  void start_tile() {
    conditions_.start_tile(cursor_);
    shared_.validity.find(conditions_, cursor_, machine_.evaluator(), valid_);
    cell_ = cursor_.corner();
    first_lane_ = cell_.back();
    width_ = cursor_.extent().width;
    origin_ = kept_row(shared_, cursor_, 0, zero_).origin;
    for (std::size_t i = 0; i < target_guards_.size(); ++i)
      target_guards_[i] = conditions_.bits(shared_.target_guards[i]);
    lines_.start_tile(origin_);
    for (std::size_t plane = 0; plane < planes_.size(); ++plane) start_plane(plane);
    is_plain_ = target_guards_.size() == 1 && !shared_.moves.has_loops &&
                std::ranges::all_of(planes_[0].steps, [](const StepInTile& step) { return is_all(step.guard); });
  }

  void start_plane(std::size_t plane) {
    const PlaneMoves& moves = shared_.moves.planes[plane];
    PlaneInTile& own = planes_[plane];
    own.steps.clear();
    own.lines.clear();
    for (std::size_t i = 0; i < moves.steps.size(); ++i) {
      const StepInTile step{kept_row(shared_, cursor_, moves.steps[i].targets, moves.steps[i].offset),
                            conditions_.bits(shared_.planes[plane].step_guards[i])};
      if (step.from.lanes > 0 && !is_none(step.guard)) own.steps.push_back(step);
    }
    for (std::size_t i = 0; i < moves.lines.size(); ++i) {
      const Bits guard = conditions_.bits(shared_.planes[plane].line_guards[i]);
      if (!is_none(guard)) own.lines.push_back({&lines_[moves.lines[i].line], guard});
    }
  }

  [[gnu::noinline]] void solve_lanes(std::size_t first, std::size_t end) {
    // No value exceeds the count of steps on all tiles, so they all fit the bits of a word.
    if (is_plain_ && shared_.slots.empty() && is_all(valid_[0]) && shared_.moves.planes[0].steps.size() < kWordBits - 1)
      return solve_by_steps(first, end);
    lines_.advance_early(first, end);
    if (lines_.late().empty() && has_no_position(first, end)) return keep_none(first, end);
    if (is_plain_ && planes_[0].steps.empty() && !shared_.is_misere) {
      if (planes_[0].lines.size() == 2) return solve_by_lines<2>(first, end);
      if (planes_[0].lines.size() == 3) return solve_by_lines<3>(first, end);
    }
    for (std::size_t lane = first; lane < end; ++lane) {
      for (const LineInTile* line : lines_.late()) lines_.advance(*line, lane);
      for (const std::size_t plane : shared_.moves.order) {
        PlaneInTile& own = planes_[plane];
        const std::int32_t value = has_bit(valid_[plane], lane) ? value_at(own, lane) : -1;
        own.values[lane] = std::max(value, 0);
        for (const std::size_t targets : own.targets) {
          shared_.kept[targets * shared_.kept_cells + ((origin_ + lane) & shared_.kept_mask)] =
              has_bit(target_guards_[targets], lane) ? value : -1;
        }
      }
    }
  }

  // So it is with half of a sheared layout.
  [[nodiscard]] bool has_no_position(std::size_t first, std::size_t end) const {
    Word any = 0;
    for (const Bits& valid : valid_) {
      for (std::size_t word = first / kWordBits; word < words_for(end); ++word) any |= word_of(valid, word);
    }
    return any == 0;
  }

  void keep_none(std::size_t first, std::size_t end) {
    for (std::size_t targets = 0; targets < target_guards_.size(); ++targets) {
      std::int32_t* const kept = shared_.kept.data() + targets * shared_.kept_cells;
      for (std::size_t lane = first; lane < end; ++lane) kept[(origin_ + lane) & shared_.kept_mask] = -1;
    }
  }

  [[gnu::always_inline]] std::int32_t value_at(PlaneInTile& own, std::size_t lane) {
    bool has_option = false;
    seen_.clear();
    for (const StepInTile& step : own.steps) {
      const std::int32_t value = has_bit(step.guard, lane) ? step.from.at(lane) : -1;
      has_option |= value >= 0;
      seen_.add(value);
    }
    std::size_t count = 0;
    for (const LineUseInTile& use : own.lines) {
      if (has_bit(use.guard, lane)) slots_[count++] = lines_.slot_at(*use.line, lane);
    }
    if (own.search) {
      pulse();
      cell_.back() = first_lane_ + static_cast<Int>(lane);
      index_ = origin_ + lane;
      own.search->finds(cell_, index_);
    }
    const std::span<const ValueSets::Slot> slots(slots_.data(), count);
    const std::int32_t value = sets_.first_gap(slots, [&](std::int32_t gap) {
      return seen_.contains(gap) || (own.search && own.search->seen().contains(gap));
    });
    if (value > 0 || !shared_.is_misere || has_option) return value;
    has_option = std::ranges::any_of(slots, [&](ValueSets::Slot slot) { return !sets_.is_empty(slot); });
    return has_option || (own.find_option && own.find_option->finds(cell_, index_)) ? 0 : 1;
  }

  // The same for one plane with a few steps and no guards. The value -1 sets the top bit.
  void solve_by_steps(std::size_t first, std::size_t end) {
    const std::span<const StepInTile> steps = planes_[0].steps;
    std::int32_t* const values = planes_[0].values.data();
    std::int32_t* const kept = shared_.kept.data();
    const std::uint64_t origin = origin_;
    const std::uint64_t mask = shared_.kept_mask;
    const bool is_misere = shared_.is_misere;
    for (std::size_t lane = first; lane < end; ++lane) {
      Word seen = 0;
      for (const StepInTile& step : steps)
        seen |= Word{1} << static_cast<std::uint32_t>(step.from.at(lane)) % kWordBits;
      if (is_misere && seen << 1 == 0) [[unlikely]] {
        seen = 1;
      }
      kept[(origin + lane) & mask] = values[lane] = std::countr_one(seen);
    }
  }

  // The same for one plane with a few lines and nothing else, whose slots then stay in registers.
  template <std::size_t kLines>
  [[gnu::noinline]] void solve_by_lines(std::size_t first, std::size_t end) {
    std::array<const LineInTile*, kLines> lines{};
    for (std::size_t i = 0; i < kLines; ++i) lines[i] = planes_[0].lines[i].line;
    const std::span<const LineInTile* const> late = lines_.late();
    const Bits valid = valid_[0];
    Word uses_all = 0;  // the lanes of this word that are positions and meet every guard
    std::int32_t* const values = planes_[0].values.data();
    std::int32_t* const kept = shared_.kept.data();
    const std::uint64_t origin = origin_;
    const std::uint64_t mask = shared_.kept_mask;
    for (std::size_t lane = first; lane < end; ++lane) {
      for (const LineInTile* line : late) lines_.advance(*line, lane);
      if (lane % kWordBits == 0) {
        uses_all = word_of(valid, lane / kWordBits);
        for (const LineUseInTile& use : planes_[0].lines) uses_all &= word_of(use.guard, lane / kWordBits);
      }
      std::int32_t value = -1;
      if ((uses_all >> lane % kWordBits & 1) != 0) [[likely]] {
        std::array<ValueSets::Slot, kLines> slots;
        for (std::size_t i = 0; i < kLines; ++i) slots[i] = lines_.slot_at(*lines[i], lane);
        value = sets_.first_gap(slots, [](std::int32_t) { return false; });
      } else if (has_bit(valid, lane)) {
        value = value_at(planes_[0], lane);
      }
      values[lane] = std::max(value, 0);
      kept[(origin + lane) & mask] = value;
    }
  }

  void find_p(std::size_t plane) {
    PlaneInTile& own = planes_[plane];
    const Extent& extent = cursor_.extent();
    for (std::size_t word = 0; word < extent.words; word += kStripWords) {
      const std::size_t lanes = std::min(kStripWords, extent.words - word) * kWordBits;
      const std::int32_t* const values = own.values.data() + word * kWordBits;
      for (std::size_t i = 0; i < lanes; ++i) is_zero_[i] = values[i] == 0 ? 1 : 0;
      pack_lanes(sizeof(std::int32_t), own.is_p.data() + word, is_zero_.data(), lanes);
    }
    for (std::size_t word = 0; word < extent.words; ++word)
      own.is_p[word] &= word_of(valid_[plane], word) & cells_of_word(extent, word);
  }

  // With loops the whole table is kept, so a cell's number is its index.
  std::uint64_t index_of(const Position& source, const Position& option) override {
    const Addressing& addressing = shared_.plan.grid->addressing();
    const std::optional<Address> address = addressing.locate(option);
    if (!address || address->cell >= index_) throw UnplannedMove(add_multiple(source.piles, option.piles, -1));
    if (!std::ranges::equal(addressing.coordinates_of(option), cell_, std::less_equal()))
      turn_->wait_for(Turn::kFinished);
    return address->plane * shared_.kept_cells + address->cell;
  }

  ValueSolver& shared_;
  const RowWalk& rows_;
  RowCursor cursor_;
  ScalarMachine machine_;
  ConditionEvaluator conditions_;
  ValueSets sets_;
  SeenValues seen_;
  Turn* turn_ = nullptr;
  std::vector<PlaneInTile> planes_;
  TileLines lines_;
  std::vector<Bits> valid_;
  std::vector<Bits> target_guards_;
  std::vector<Results> results_;
  std::vector<ValueSets::Slot> slots_;
  Offset zero_;
  Pages<std::int32_t> is_zero_{kLongestStrip};

  // The tile in hand.
  std::vector<Int> cell_;
  Int first_lane_ = 0;
  std::size_t width_ = 0;
  std::uint64_t origin_ = 0;  // among the kept values
  std::uint64_t index_ = 0;   // of the cell whose moves are looped over
  bool is_plain_ = false;     // it has one plane, no loop, and no guard on a step or a target
};

}  // namespace

std::unique_ptr<Solver::Worker> make_value_worker(ValueSolver& shared) { return std::make_unique<ValueWorker>(shared); }

}  // namespace bouton
