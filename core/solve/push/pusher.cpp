#include "core/solve/push/pusher.h"

#include <bit>
#include <cassert>

#include "core/base/pulse.h"
#include "core/solve/push/bit_strings.h"

namespace bouton {
namespace {

constexpr int kRecentRunBits = 12;
constexpr Int kLongRun = 16;
constexpr Int kLongestMarkedRow = 2048;  // its LaneMarks take up to 256 KB

// Those i of `range` for which first + i * step is in the window.
Interval clip(Interval range, Int first, Int step, Interval window) {
  if (step == 0) return window.low <= first && first <= window.high ? range : Interval{1, 0};
  const Int before = step > 0 ? first - window.low : window.high - first;
  const Int after = step > 0 ? window.high - first : first - window.low;
  return {std::max(range.low, -floor_quotient(before, std::abs(step))),
          std::min(range.high, floor_quotient(after, std::abs(step)))};
}

struct Multiples {
  Int first = 0;
  Int count = 0;
};

Multiples multiples_in(Interval range, Int stride) {
  if (stride == 1) return {range.low, range.high - range.low + 1};
  const Int first = range.low == stride ? stride : -floor_quotient(-range.low, stride) * stride;
  return {first, first > range.high ? 0 : range.high - first < stride ? 1 : (range.high - first) / stride + 1};
}

// Empty unless a word at a time is quicker than a mark at a time, as it is for the primes. Bit 0 is the first amount.
std::vector<Word> dense_marks(const Inverse& inverse, const std::vector<std::vector<Int>>& lists) {
  const std::uint64_t step = inverse.place_step;
  if (!inverse.listing || inverse.listing->key || !inverse.place || step == 0 || step > kWordBits) return {};
  const std::vector<Int>& amounts = lists.front();
  if (std::ssize(amounts) < kLongRun) return {};
  const std::uint64_t words = words_for((amounts.back() - amounts.front()) * step + 1);
  std::vector<Word> marks(words <= amounts.size() ? words + 1 : 0);
  if (marks.empty()) return marks;
  for (const Int amount : amounts) set_bit(marks.data(), (amount - amounts.front()) * step);
  return marks;
}

}  // namespace

AmountLists list_amounts(const PushPlan& plan) {
  ScalarMachine machine(plan.region->game);
  AmountLists lists(plan.inverses.size());
  for (std::size_t i = 0; i < lists.size(); ++i) {
    const Inverse& inverse = plan.inverses[i];
    if (!inverse.listing) continue;
    const auto& [range, values, test, key] = *inverse.listing;
    const std::map<int, SparseSum>& inputs = test.inputs;
    Formula formula(plan.region->grid.terms(), test.term);
    std::vector<Int> variables(inverse.variable_count);
    lists[i].resize(key ? plan.index.size(*key) : 1);
    for (std::size_t list = 0; list < lists[i].size(); ++list) {
      if (key) variables[*key] = static_cast<Int>(list);
      for (Int next = 0; next < (values ? std::ssize(*values) : range.high - range.low + 1); ++next) {
        pulse();
        const Int value = values ? (*values)[next] : range.low + next;
        if (value < range.low || value > range.high) continue;
        variables[inverse.loops.levels().back().variable] = value;
        if (formula.at(machine, [&](int slot) { return inputs.at(slot)(variables.data()); }) != 0)
          lists[i][list].push_back(value);
      }
    }
  }
  return lists;
}

std::uint64_t ray_bits(const PushPlan& plan, std::size_t key) {
  const auto is_along = [&](const Inverse& inverse) { return inverse.ray_key == key; };
  return std::ranges::any_of(plan.inverses, is_along) ? plan.index.block_bits(key, plan.index.size(key) - 1) : 0;
}

Pusher::Pusher(const PushPlan& plan, const AmountLists& lists, Play play, Word* first_rays)
    : plan_(plan),
      index_(plan.index),
      lists_(lists),
      keys_(index_.key_count()),
      planes_(plan.layout.planes.size()),
      is_misere_(play == Play::kMisere),
      machine_(plan.region->game),
      axes_(plan.frame.axes.begin(), plan.frame.axes.end()),
      row_inverses_(planes_),
      rays_(keys_),
      recent_(std::size_t{1} << kRecentRunBits),
      values_(keys_) {
  const auto test_of = [&](Term term) {
    return term == kTrue ? std::nullopt : std::optional(Formula(plan.region->grid.terms(), term));
  };
  for (const Term term : plan.region->linear.is_position) position_tests_.push_back(test_of(term));
  for (const Inverse& inverse : plan.inverses) {
    for (const std::size_t plane : inverse.target_planes) {
      const bool is_by_lane = inverse.ignores_row && index_.size(keys_ - 1) <= kLongestMarkedRow;
      if (inverse.may_keep_row) (is_by_lane ? lane_inverses_ : row_inverses_[plane]).push_back(run_tests_.size());
    }
    dense_lists_.push_back(dense_marks(inverse, lists[run_tests_.size()]));
    run_tests_.push_back(test_of(inverse.run_test.term));
    values_.resize(std::max(values_.size(), inverse.variable_count));
  }
  if (!lane_inverses_.empty()) lane_marks_.resize(index_.size(keys_ - 1));
  has_doubt_ = is_misere_ || std::ranges::any_of(position_tests_, [](const auto& test) { return test.has_value(); });
  rays_[0] = {{}, first_rays, ray_bits(plan, 0)};
  for (std::size_t key = 1; key < keys_; ++key) {
    rays_[key].own = Pages<Word>(words_for(ray_bits(plan, key)) + 1);
    rays_[key].words = rays_[key].own.data();
  }
}

// Many P-positions can have the same long run of cells that move to them, as where a move throws a pile away.
inline bool Pusher::was_marked(const MarkedRun& run) {
  const std::uint64_t hash = (run.place + run.inverse) * 0x9e3779b97f4a7c15U;
  if (std::exchange(recent_[hash >> (64 - kRecentRunBits)], run) == run) return true;
  pulse(run.count / kLongRun);
  return false;
}

inline void Pusher::mark_keys(std::size_t inverse, const CellRun& run) {
  if (run.count >= kLongRun) {
    // In a sorted table, one piece has runs in several directions. Two cells of a run tell which.
    Keys second;
    for (std::size_t key = 0; key < keys_; ++key) second[key] = run.first[key] + run.step[key];
    if (was_marked({inverse, index_.place(run.first), index_.place(second), run.count})) return;
  }
  Word* const words = marks_.words;
  const std::uint64_t shift = plan_.inverses[inverse].plane - marks_.first_bit;
  if (run.count > 2 && index_.is_solid(run)) return set_bits(words, index_.place(run.first) + shift, run.count);
  index_.for_each_place(run, 0, [=](std::uint64_t place) { set_bit(words, place + shift); });
}

inline void Pusher::mark_in_window(std::size_t inverse, const CellRun& run) {
  const Interval whole{0, run.count - 1};
  const Interval kept = clip(whole, run.first[0], run.step[0], window_);
  if (kept == whole) return mark_keys(inverse, run);
  if (keeps_runs_) keep_for_later(inverse, run);
  if (kept.low > kept.high) return;
  CellRun part;
  part.count = kept.high - kept.low + 1;
  for (std::size_t key = 0; key < keys_; ++key)
    part.first[key] = run.first[key] + kept.low * (part.step[key] = run.step[key]);
  mark_keys(inverse, part);
}

void Pusher::keep_for_later(std::size_t inverse, const CellRun& run) {
  const std::size_t size = later_runs_.size();
  if ((size + 2 + 2 * keys_) * sizeof(Int) > kBytesForLaterRuns) {
    keeps_runs_ = false;
    return later_runs_.resize(runs_before_row_);
  }
  later_runs_.push_back(static_cast<Int>(inverse));
  later_runs_.push_back(run.count);
  for (std::size_t key = 0; key < keys_; ++key) {
    later_runs_.push_back(run.first[key]);
    later_runs_.push_back(run.step[key]);
  }
}

inline void Pusher::mark(std::size_t inverse, CellRun& run) {
  const auto mark_part = [&](const CellRun& keys) {
    defers_ ? mark_in_window(inverse, keys) : mark_keys(inverse, keys);
  };
  plan_.frame.sorts ? index_.for_each_sorted(run, mark_part) : mark_part(run);
}

void Pusher::mark_ray(const Inverse& inverse, const CellRun& run) {
  const std::size_t later = *inverse.ray_key + 1;
  Rays& rays = rays_[*inverse.ray_key];
  std::uint64_t end = 0;
  if (index_.is_solid(run)) {
    end = index_.place(run.first, later) + run.count;
    set_bits(rays.words, end - run.count, run.count);
  } else {
    index_.for_each_place(run, later, [&](std::uint64_t place) {
      set_bit(rays.words, place + inverse.plane);
      end = std::max(end, place + planes_);
    });
  }
  rays.used_bits = std::max(rays.used_bits, end);
}

inline bool Pusher::passes_test(std::size_t inverse) {
  std::optional<Formula>& test = run_tests_[inverse];
  const auto input = [&](int slot) { return plan_.inverses[inverse].run_test.inputs.at(slot)(values_.data()); };
  return !test || test->at(machine_, input) != 0;
}

template <class Visit>
inline void Pusher::for_each_listed(std::size_t inverse, Interval range, const Visit& visit) const {
  const std::optional<std::size_t>& key = plan_.inverses[inverse].listing->key;
  std::span<const Int> list = lists_[inverse][key ? values_[*key] : 0];
  if (!list.empty() && list.front() < range.low) list = {std::ranges::lower_bound(list, range.low), list.end()};
  for (auto amount = list.begin(); amount != list.end() && *amount <= range.high; ++amount) visit(*amount);
}

void Pusher::push_keys(std::size_t inverse, Interval range) {
  const Inverse& own = plan_.inverses[inverse];
  const auto mark_run = [&](Multiples amounts, Int stride) {
    CellRun run;
    run.count = amounts.count;
    for (std::size_t key = 0; key < keys_; ++key) {
      run.first[key] = own.source[key](values_.data()) + amounts.first * own.step[key];
      run.step[key] = amounts.count > 1 ? stride * own.step[key] : 0;
    }
    own.ray_key ? mark_ray(own, run) : mark(inverse, run);
  };
  if (own.listing) return for_each_listed(inverse, range, [&](Int amount) { mark_run({amount, 1}, 0); });
  const Int stride = own.stride ? (*own.stride)(values_.data()) : 1;
  if (const Multiples amounts = multiples_in(range, stride); amounts.count > 0) mark_run(amounts, stride);
}

// Calls mark_run(bit, step, count) for the sources in a box.
template <class Mark>
inline void Pusher::for_each_place(std::size_t inverse, Interval range, const Mark& mark_run) {
  const Inverse& own = plan_.inverses[inverse];
  const Int* const values = values_.data();
  if (defers_ && !own.keeps_first_key) range = clip(range, own.source[0](values), own.step[0], window_);
  if (range.low > range.high) return;
  const std::uint64_t origin = (*own.place)(values) + own.plane - marks_.first_bit;
  if (own.listing) {
    const std::uint64_t step = own.place_step;
    return for_each_listed(inverse, range, [&](Int amount) { mark_run(origin + amount * step, 0, 1); });
  }
  const Int stride = own.stride ? (*own.stride)(values) : 1;
  const Multiples amounts = multiples_in(range, stride);
  mark_run(origin + amounts.first * own.place_step, stride * own.place_step, amounts.count);
}

void Pusher::push_dense_list(std::size_t inverse, Interval range) {
  const Inverse& own = plan_.inverses[inverse];
  if (defers_ && !own.keeps_first_key) range = clip(range, own.source[0](values_.data()), own.step[0], window_);
  const std::vector<Int>& amounts = lists_[inverse].front();
  range = {std::max(range.low, amounts.front()), std::min(range.high, amounts.back())};
  if (range.low > range.high) return;
  const std::uint64_t first = (*own.place)(values_.data()) + own.plane - marks_.first_bit + range.low * own.place_step;
  const std::uint64_t count = (range.high - range.low) * own.place_step + 1;
  pulse(count / (kLongRun * kWordBits) + 1);
  or_bits(marks_.words, first, count, dense_lists_[inverse].data(), (range.low - amounts.front()) * own.place_step);
}

inline void Pusher::push_places(std::size_t inverse, Interval range) {
  if (!dense_lists_[inverse].empty()) return push_dense_list(inverse, range);
  for_each_place(inverse, range, [&, words = marks_.words](std::uint64_t bit, std::uint64_t step, Int count) {
    if (count >= kLongRun && was_marked({inverse, bit + marks_.first_bit, step, count})) return;
    if (count > 2 && step == 1) return set_bits(words, bit, count);
    for (; count > 0; --count, bit += step) set_bit(words, bit);
  });
}

inline void Pusher::push(std::size_t inverse) {
  const Inverse& own = plan_.inverses[inverse];
  own.loops.for_each_run(values_.data(), [&](Interval range) {
    if (own.loops.levels().size() > 1) pulse();
    if (passes_test(inverse)) own.place ? push_places(inverse, range) : push_keys(inverse, range);
  });
}

// The pieces that lead out of the row wait for its end. One that ignores the lane then takes all P-positions at once,
// if they are dense.
void Pusher::push_row(std::span<const std::uint32_t> found, bool is_deferred) {
  pulse(found.size());
  const std::size_t width = found.back() - found.front() + 1;
  const bool is_dense = found.size() * 2 > words_for(width) + 2;
  found_bits_.clear();
  for (std::size_t inverse = 0; inverse < plan_.inverses.size(); ++inverse) {
    const Inverse& own = plan_.inverses[inverse];
    if (is_deferred ? !leaves_slice(own) : own.may_keep_row) continue;
    if (!is_dense || !own.ignores_lane) {
      for (const std::uint32_t bit : found) {
        values_[keys_ - 1] = first_lane_ + static_cast<Int>(planes_ == 1 ? bit : bit / planes_);
        if (planes_ > 1 && !std::ranges::binary_search(own.target_planes, bit % planes_)) continue;
        push(inverse);
        if (own.forgets_lane) break;
      }
      continue;
    }
    if (found_bits_.empty()) {
      found_bits_.resize(words_for(width) + 1);
      for (const std::uint32_t bit : found) set_bit(found_bits_.data(), bit - found.front());
    }
    const auto mark_rows = [&](std::uint64_t bit, std::uint64_t step, Int count) {
      pulse(count);
      for (; count > 0; --count, bit += step) or_bits(marks_.words, bit, width, found_bits_.data(), 0);
    };
    values_[keys_ - 1] = first_lane_ + found.front();
    own.loops.for_each_run(values_.data(), [&](Interval range) {
      if (passes_test(inverse)) for_each_place(inverse, range, mark_rows);
    });
  }
}

// The cell in hand has no mark. One that is no position stays so, and is left out when tiles are made.
bool Pusher::is_p(std::size_t plane, std::uint64_t bit) {
  const auto coordinate = [&](int axis) { return axes_[axis](values_.data()); };
  if (std::optional<Formula>& test = position_tests_[plane]; test && test->at(machine_, coordinate) == 0) return false;
  if (!is_misere_) return true;
  const Layout& layout = plan_.region->grid.layout();
  Keys coordinates;
  for (std::size_t axis = 0; axis < keys_; ++axis) coordinates[axis] = coordinate(static_cast<int>(axis));
  position_ = position_at(layout, std::span(coordinates).first(keys_), plane);
  for (std::size_t move = 0; move < plan_.region->game.rules->moves.size(); ++move) {
    if (machine_.evaluator().any_option(position_, move, [](const Position&) { return true; })) return true;
  }
  set_bit(marks_.words, bit);
  return false;
}

void Pusher::find_lane_marks(LaneMarks& marks, std::uint64_t first_bit) {
  marks.bits.resize(words_for(index_.size(keys_ - 1) - values_[keys_ - 1]) + 1);
  const auto mark_run = [&](std::uint64_t bit, std::uint64_t step, Int count) {
    for (; count > 0; --count, bit += step) {
      assert(bit >= first_bit);  // every move leads to an earlier cell
      set_bit(marks.bits.data(), bit - first_bit);
      marks.count = std::max(marks.count, bit - first_bit + 1);
    }
  };
  for (const std::size_t inverse : lane_inverses_) {
    plan_.inverses[inverse].loops.for_each_run(values_.data(), [&](Interval range) {
      if (passes_test(inverse)) for_each_place(inverse, range, mark_run);
    });
  }
}

// For the P-position in hand, which has this bit.
inline void Pusher::mark_lanes(std::uint64_t bit) {
  LaneMarks& marks = lane_marks_[values_[keys_ - 1]];
  if (marks.bits.empty()) find_lane_marks(marks, bit + 1);
  if (marks.count > 0) or_bits(marks_.words, bit + 1, marks.count, marks.bits.data(), 0);
}

void Pusher::scan_row(std::uint64_t place, Interval range) {
  constexpr Int kLongestStretch = 1 << 16;
  for (first_lane_ = range.low; first_lane_ <= range.high; first_lane_ += kLongestStretch) {
    const std::uint64_t origin = place - marks_.first_bit + first_lane_ * planes_;
    const std::uint64_t end = origin + std::min(range.high - first_lane_ + 1, kLongestStretch) * planes_;
    found_.clear();
    for (std::uint64_t bit = origin; bit < end;) {
      const Word open = ~marks_.words[bit / kWordBits] >> bit % kWordBits;
      bit += open == 0 ? kWordBits - bit % kWordBits : std::countr_zero(open);
      if (open == 0 || bit >= end) continue;
      const auto own = static_cast<std::uint32_t>(bit++ - origin);
      const std::size_t plane = planes_ == 1 ? 0 : own % planes_;
      values_[keys_ - 1] = first_lane_ + static_cast<Int>(planes_ == 1 ? own : own / planes_);
      if (has_doubt_ && !is_p(plane, origin + own)) continue;
      found_.push_back(own);
      if (!lane_marks_.empty()) mark_lanes(origin + own);
      for (const std::size_t inverse : row_inverses_[plane]) push(inverse);
    }
    if (found_.empty()) continue;
    push_row(found_, false);
    if (defers_) defer_row();
  }
}

void Pusher::defer_row() {
  runs_before_row_ = later_runs_.size();
  if (keeps_runs_) return;
  values_[keys_ - 1] = first_lane_;
  for (std::size_t key = 0; key < keys_; ++key) deferred_.push_back(static_cast<std::uint32_t>(values_[key]));
  deferred_.push_back(static_cast<std::uint32_t>(found_.size()));
  deferred_.insert(deferred_.end(), found_.begin(), found_.end());
}

void Pusher::scan_block(std::size_t key, std::uint64_t place, Interval range) {
  if (key + 1 == keys_) return scan_row(place, range);
  Rays& rays = rays_[key];
  if (key > 0) std::fill_n(rays.words, words_for(std::exchange(rays.used_bits, 0)), 0);
  for (Int value = range.low; value <= range.high; ++value) {
    pulse();
    values_[key] = value;
    const std::uint64_t block = place + index_.part(key, value);
    // A ray that starts in this block is not in it yet, and so reaches only the later ones.
    if (rays.used_bits > 0)
      or_bits(marks_.words, block - marks_.first_bit, std::min(rays.used_bits, index_.block_bits(key, value)),
              rays.words, 0);
    const Interval inner = plan_.scan.levels()[key + 1].range(values_.data());
    if (inner.low <= inner.high) scan_block(key + 1, block, inner);
  }
}

void Pusher::scan(Marks marks, Interval keys, bool defers) {
  marks_ = marks;
  window_ = keys;
  defers_ = defers;
  deferred_.clear();
  // Only among multisets does the scan make every run, to find those that reach its own slice.
  keeps_runs_ = defers && plan_.frame.sorts;
  later_runs_.clear();
  runs_before_row_ = 0;
  if (!plan_.scan.may_enter(values_.data())) return;
  const Interval all = plan_.scan.levels()[0].range(values_.data());
  scan_block(0, 0, {std::max(all.low, keys.low), std::min(all.high, keys.high)});
}

void Pusher::mark_later(Interval keys) {
  window_ = keys;
  keeps_runs_ = false;
  CellRun run;
  for (auto next = later_runs_.begin(); next != later_runs_.end(); next += 2 + 2 * static_cast<Int>(keys_)) {
    const Int last = next[2] + (next[1] - 1) * next[3];
    if (std::max(next[2], last) < keys.low || std::min(next[2], last) > keys.high) continue;
    run.count = next[1];
    for (Int key = 0; std::cmp_less(key, keys_); ++key) {
      run.first[key] = next[2 + 2 * key];
      run.step[key] = next[3 + 2 * key];
    }
    mark_in_window(next[0], run);
  }
  for (auto next = deferred_.begin(); next != deferred_.end();) {
    for (std::size_t key = 0; key < keys_; ++key) values_[key] = *next++;
    first_lane_ = values_[keys_ - 1];
    const std::uint32_t count = *next++;
    push_row({next, count}, true);
    next += count;
  }
}

}  // namespace bouton
