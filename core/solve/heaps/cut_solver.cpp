#include "core/solve/heaps/cut_solver.h"

#include <tbb/task_group.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/base/clock.h"

namespace bouton {
namespace {

constexpr double kSecondsOfAdvance = 0.01;
constexpr Int kShortRun = 64;

bool is_window(const HeapCut& cut) { return cut.kind == HeapCut::Kind::kTotals && cut.low != cut.high; }

}  // namespace

CutSolver::CutSolver(ValueArray& values, std::vector<HeapCut> cuts, OtherMoves other_moves)
    : values_(values), cuts_(std::move(cuts)), other_moves_(std::move(other_moves)) {
  std::ranges::stable_sort(cuts_, {}, [](const HeapCut& cut) { return cut.sizes.first; });
}

void CutSolver::sort_cuts() {
  const Int n = values_.size();
  sorted_until_ = std::max<Int>(2 * n, 1100);  // by then more runs may be long enough for rows
  takes_.clear();
  varying_.clear();
  std::erase_if(windows_, [&](const TotalsWindow& window) { return window.cut().sizes.last < n; });
  std::vector<HeapCut> in_rows;
  for (const HeapCut& cut : cuts_) {
    if (cut.sizes.first > n) {
      sorted_until_ = std::min(sorted_until_, cut.sizes.first);
      break;
    }
    if (cut.sizes.last < n) continue;
    if (!cut.sizes.is_endless()) sorted_until_ = std::min(sorted_until_, cut.sizes.last + 1);
    if (is_window(cut)) {
      if (std::ranges::find(windows_, cut, &TotalsWindow::cut) == windows_.end()) windows_.emplace_back(cut);
    } else if (cut.parts == 1 && cut.low.is_shift() && cut.sizes.modulus == 1) {
      takes_.push_back(-cut.low.offset);
    } else {
      (SplitRows::suits(cut, n) && values_.ceiling() <= SplitRows::kMaxCeiling ? in_rows : varying_).push_back(cut);
    }
  }
  if (in_rows != in_rows_ || !rows_) rows_ = in_rows.empty() ? nullptr : std::make_unique<SplitRows>(values_, in_rows);
  in_rows_ = std::move(in_rows);
}

// Returns the first word that may hold the value.
template <class T>
std::size_t CutSolver::mark_varying(const T* values, Int heap) {
  runs_.clear();
  search_budget_ = 0;
  for (const HeapCut& cut : varying_) {
    if (!cut.sizes.has_residue_of(heap)) continue;
    const Int low = cut.low.at(heap);
    if (cut.kind == HeapCut::Kind::kTotals) {
      if (cut.parts <= 1) marks_.mark(cut.parts == 0 ? 0 : values[low]);
      if (cut.parts > 1) marks_.mark_all(sets_.of(cut.parts, low));
    } else if (const Int high = cut.high.at(heap); high - low < kShortRun) {
      marks_.mark_splits(values, heap - cut.take, low, high);
    } else {
      runs_.push_back({heap - cut.take, low, high});
      search_budget_ += (high - low) * 64 / static_cast<Int>(sizeof(T));
    }
  }
  std::size_t first_word = 0;
  open_windows_.clear();
  for (TotalsWindow& window : windows_) {
    if (!window.cut().sizes.has_residue_of(heap)) continue;
    window.slide_to(heap, values_, sets_);
    open_windows_.push_back(&window);
    first_word = std::max(first_word, window.first_open_word());
  }
  return first_word;
}

// Once the searches have cost as much as marking every split would, it does that.
template <class T>
bool CutSolver::search_runs(const T* values, HeapValue value) {
  if (search_budget_ < 0) {
    for (const SplitRun& run : runs_) marks_.mark_splits(values, run.rest, run.low, run.high);
    runs_.clear();
    return marks_.has(value);
  }
  return std::ranges::any_of(runs_, [&](const SplitRun& run) {
    const auto count = static_cast<std::size_t>(run.high + 1 - run.low);
    const std::size_t at = find_split(sizeof(T), values + run.low, values + (run.rest - run.low), count, value);
    search_budget_ -= static_cast<Int>(at + 1024 / sizeof(T));
    pulse(at / 32);
    return at < count;
  });
}

template <class T>
HeapValue CutSolver::value_of(const T* values, Int heap) {
  marks_.clear();
  if (other_moves_) {
    if (const std::optional<HeapValue> value = other_moves_(heap, marks_)) return *value;
  }
  for (const Int take : takes_) marks_.mark(values[heap - take]);
  const bool varies = !varying_.empty() || !windows_.empty();
  for (std::size_t word = varies ? mark_varying(values, heap) : 0;; ++word) {
    Word known = marks_.word(word) | (rows_ ? rows_->known_options(heap, word) : 0);
    if (varies) {
      for (const TotalsWindow* window : open_windows_) known |= window->word(word);
    }
    for (Word open = ~known; open != 0; open &= open - 1) {
      const auto value = static_cast<HeapValue>(word * kWordBits + std::countr_zero(open));
      if (value >= values_.ceiling()) return value;
      if (rows_ && rows_->has_option(values, heap, value)) continue;
      if (!varies || (!marks_.has(value) && !search_runs(values, value))) return value;
    }
  }
}

// It stops early at a value that raises the ceiling.
void CutSolver::solve_heaps(Int end) {
  values_.reserve(end);
  marks_.fit(values_.ceiling());
  const bool may_be_slow = other_moves_ || !varying_.empty() || !windows_.empty();
  values_.visit([&]<class T>(const T* values) {
    for (Int heap = values_.size(); heap < end; ++heap) {
      const HeapValue value = value_of(values, heap);
      if (rows_) rows_->settle(heap, value);
      if (value >= values_.ceiling()) return values_.push(value);
      values_.push_as<T>(value);
      if (may_be_slow && heap % 8 == 0 && seconds_now() > deadline_) return;
    }
  });
}

void CutSolver::solve_block(Int last, int threads) {
  if (values_.size() >= sorted_until_ || (rows_ && values_.ceiling() > SplitRows::kMaxCeiling)) sort_cuts();
  const Int end = std::min(last + 1, sorted_until_);
  if (!rows_) {
    pulse(kBlockHeaps * (takes_.size() + 1));
    return solve_heaps(std::min(end, values_.size() + static_cast<Int>(kBlockHeaps)));
  }
  const Int block_end = std::min(end, rows_->start_block(threads));
  if (rows_->helpers() == 0) return solve_heaps(block_end);
  tbb::task_group helpers;
  for (int helper = 0; helper < rows_->helpers(); ++helper) helpers.run([this] { rows_->cover_ahead(); });
  solve_heaps(block_end);
  rows_->cover_ahead();
  helpers.wait();
}

void CutSolver::advance(Int last, int threads) {
  deadline_ = seconds_now() + kSecondsOfAdvance;
  const auto solve = [&] {
    do solve_block(last, threads);
    while (values_.size() <= last && seconds_now() < deadline_);
  };
  if (threads == 1 || !rows_) return threads = 1, solve();
  if (!arena_ || arena_->max_concurrency() != threads) {
    more_threads_.reset();
    if (threads > tbb::info::default_concurrency())
      more_threads_.emplace(tbb::global_control::max_allowed_parallelism, threads);
    arena_.emplace(threads);
  }
  arena_->execute(solve);
}

}  // namespace bouton
