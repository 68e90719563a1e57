// Normal play, from the values of single heaps.
#include <algorithm>
#include <cmath>

#include "core/rules/collections.h"
#include "core/solve/heaps/heap_values.h"
#include "core/solve/reference.h"
#include "core/space/collections.h"
#include "verify/heaps/heap_source.h"

namespace bouton {
namespace {

class NimSums final : public HeapSource {
 public:
  explicit NimSums(const Job& job)
      : job_(job), last_(job.bounds.max.empty() ? 0 : largest_heap(job.bounds)), values_(job.game, job.memory) {}

  Explanation explain() override {
    const HeapValues::Forecast whole = values_.forecast(last_);
    const double half = values_.forecast(last_ / 2).seconds;
    if (half > 0) power_ = std::clamp(std::log2(whole.seconds / half), 1.0, 3.0);
    const double entries = static_cast<double>(last_) + 1;
    return {"single heaps", values_.paths(), {}, {}, {entries, whole.memory, whole.seconds}, entries};
  }

  Int value(const Position& position) override {
    if (!position.piles.empty() && position.piles.back() >= values_.size()) reach(position.piles.back());
    Int sum = 0;
    for (const Int heap : position.piles) sum ^= heap < values_.size() ? values_[heap] : searched(heap);
    return sum;
  }

  void solve_to(Int tokens) override {
    values_.extend(tokens, job_.threads, [&] {
      on_pause();
      return false;
    });
  }

  [[nodiscard]] double share_done() const override {
    return std::pow(std::min(static_cast<double>(values_.size()) / (static_cast<double>(last_) + 1), 1.0), power_);
  }

  [[nodiscard]] bool has_nim_sums() const override { return true; }
  HeapValues* single_heaps() override { return &values_; }
  [[nodiscard]] std::uint64_t solved_cells() const override { return values_.size(); }
  void read(std::uint64_t first, std::span<std::uint32_t> values) override {
    values_.read(static_cast<Int>(first), values);
  }
  void append(std::span<const std::uint32_t> values) override { values_.append(values); }
  [[nodiscard]] std::optional<HeapCells> planned_cells() const override {
    return HeapCells{static_cast<std::uint64_t>(last_) + 1, std::nullopt};
  }

 private:
  [[nodiscard]] bool fits(Int heap) const { return values_.forecast(heap).memory <= static_cast<double>(job_.memory); }

  // A claim that reads ever further ahead gets ever longer stretches.
  void reach(Int heap) {
    if (fault_) return;
    if (!fits(heap)) refuse_far_position(job_, single_heap(heap), values_.forecast(heap).memory);
    const Int further = values_.size() + std::min(stretch_, values_.size() / 8);
    stretch_ = std::min(2 * stretch_ + 1, values_.size());
    try {
      solve_to(further > heap && fits(further) ? further : heap);
    } catch (const RuleError&) {
      fault_ = std::current_exception();
    }
  }

  // The rules have an error at a smaller heap, which play from this one need not reach.
  Int searched(Int heap) {
    constexpr std::uint64_t kMostMoves = 1'000'000;
    if (!search_) search_.emplace(job_.game, Play::kNormal, job_.memory, kMostMoves);
    try {
      return search_->grundy(single_heap(heap));
    } catch (const ReferenceSolver::OutOfMoves&) {
      std::rethrow_exception(fault_);
    }
  }

  const Job& job_;
  Int last_;
  HeapValues values_;
  double power_ = 2;  // of the bound, in the time
  Int stretch_ = 0;
  std::exception_ptr fault_;
  std::optional<ReferenceSolver> search_;
};

}  // namespace

std::unique_ptr<HeapSource> make_nim_sums(const Job& job) { return std::make_unique<NimSums>(job); }

}  // namespace bouton
