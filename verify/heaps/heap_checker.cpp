#include "verify/heaps/heap_checker.h"

#include <algorithm>

#include "core/rules/collections.h"
#include "core/space/collections.h"
#include "verify/check/aims.h"
#include "verify/check/other_values.h"
#include "verify/heaps/heap_lanes.h"

namespace bouton {

HeapChecker::HeapChecker(const Job& job, const HeapSources& sources, Watch& watch)
    : job_(job),
      source_(sources.own()),
      watch_(watch),
      evaluator_(job.game),
      tally_(empty_tally(job)),
      smallest_(job.claims.size(), SmallestEntries(job)) {
  constexpr Int kFewestHeapsInLanes = 64;
  evaluator_.other_value() = sources.answers();
  for (const Claim& claim : job.claims) is_about_one_heap_.push_back(is_about_one_heap(*job.game.rules, claim));
  const Int last = largest_heap(job.bounds);
  if (source_.has_nim_sums() && job.engine == Engine::kFast && !job.claims.empty() && last >= kFewestHeapsInLanes &&
      last <= kMaxLonePile)
    lanes_ = std::make_unique<HeapLanes>(job, source_);
}

HeapChecker::~HeapChecker() = default;

std::vector<std::string> HeapChecker::paths() const {
  return lanes_ ? lanes_->paths() : std::vector<std::string>(job_.claims.size(), "one position at a time");
}

double HeapChecker::seconds() const {
  constexpr double kForHeap = 1e-9;
  constexpr double kForCollection = 1e-7;
  constexpr double kForClaim = 3e-7;
  const double claims = lanes_ ? lanes_->seconds_for_heap() : kForClaim * static_cast<double>(job_.claims.size());
  return count_collections(job_.bounds) * (claims + (source_.has_nim_sums() ? kForHeap : kForCollection));
}

void HeapChecker::resume(const Tally& earlier) {
  tally_ = earlier;
  for (std::size_t claim = 0; claim < smallest_.size(); ++claim) {
    for (Entry& entry : std::exchange(tally_.claims[claim].counterexamples, {})) smallest_[claim].add(std::move(entry));
  }
}

Tally HeapChecker::tally() const {
  Tally tally = tally_;
  for (std::size_t claim = 0; claim < smallest_.size(); ++claim)
    tally.claims[claim].counterexamples = smallest_[claim].sorted();
  return tally;
}

void HeapChecker::check(Int first, Int last) {
  const bool has_tiles = source_.has_nim_sums() && (lanes_ || job_.claims.empty());
  for (Int tokens = first; tokens <= last;) {
    if (!has_tiles || tokens == 0) {
      for_each_collection(job_.bounds, tokens++, [&](const Position& position) { check_position(position); });
      continue;
    }
    const Int count = std::min<Int>(last - tokens + 1, HeapLanes::kTileHeaps);
    check_tile(tokens, count);
    tokens += count;
  }
}

void HeapChecker::count_p_position(std::span<const Int> heaps) {
  ++tally_.p_positions;
  if (!job_.digest) return;
  std::uint64_t hash = 0;
  for (const Int heap : heaps) hash = mix_into_hash(hash, heap);
  tally_.digest += hash;
}

void HeapChecker::check_position(const Position& position) {
  const Int value = source_.value(position);
  ++tally_.positions;
  if (value == 0) count_p_position(position.piles);
  if (job_.claims.empty()) return;
  entry_ = entry_of(job_, std::move(entry_.position = position), value);
  for (std::size_t claim = 0; claim < job_.claims.size(); ++claim) {
    if (position.piles.size() <= 1 || !is_about_one_heap_[claim]) tally_verdict(claim, entry_);
  }
}

void HeapChecker::tally_verdict(std::size_t claim, const Entry& entry) {
  const Verdict verdict = judge(evaluator_, job_.claims[claim], entry);
  tally_.claims[claim].checked += verdict != Verdict::kNotChecked ? 1 : 0;
  if (verdict != Verdict::kMismatch) return;
  ++tally_.claims[claim].mismatches;
  keep(claim, entry);
}

void HeapChecker::keep(std::size_t claim, const Entry& entry) {
  if (!smallest_[claim].would_keep(entry)) return;
  Entry noted = entry;
  if (judge_and_note(evaluator_, job_.claims[claim], job_.play, noted) != Verdict::kMismatch)
    fail_second_opinion("the tile checker and the scalar evaluator", job_.game, entry.position);
  watch_.counterexample(job_.claims[claim], entry);
  smallest_[claim].add(std::move(noted));
  if (job_.fail_fast) throw FailFast();
}

Entry HeapChecker::entry_at(Int heap) const {
  return entry_of(job_, single_heap(heap), source_.value(single_heap(heap)));
}

void HeapChecker::check_tile(Int first, std::size_t count) {
  pulse(count);
  values_.resize(count);
  source_.read(first, values_);
  tally_.positions += count;
  if (job_.digest) {
    for (Int heap = first; heap < first + std::ssize(values_); ++heap) {
      if (values_[heap - first] == 0) count_p_position({&heap, 1});
    }
  } else {
    tally_.p_positions += std::ranges::count(values_, 0U);
  }
  if (!lanes_) return;
  lanes_->start_tile(first, count);
  for (std::size_t claim = 0; claim < job_.claims.size(); ++claim) check_claim_on_tile(claim, first);
}

void HeapChecker::confirm(std::size_t claim, Int heap, Verdict verdict) {
  if (judge(evaluator_, job_.claims[claim], entry_at(heap)) != verdict)
    fail_second_opinion("the tile checker and the scalar evaluator", job_.game, single_heap(heap));
}

// The scalar evaluator decides the suspects, and gives a second opinion on the ends of the tile and one heap between.
void HeapChecker::check_claim_on_tile(std::size_t claim, Int first) {
  const HeapLanes::Cells cells = lanes_->judge(claim);
  const Extent& extent = lanes_->extent();
  ClaimResult& result = tally_.claims[claim];
  result.checked += count_cells(cells.checked, extent);
  result.mismatches += count_cells(cells.wrong, extent);
  for (std::size_t word = 0; word < extent.words; ++word) {
    const Int start = first + static_cast<Int>(word * kWordBits);
    const Word suspects = word_of(cells.suspect, word);
    const Word listed = start <= smallest_[claim].most_tokens() ? word_of(cells.wrong, word) : 0;
    for (Word left = (suspects | listed) & cells_of_word(extent, word); left != 0; left &= left - 1) {
      const int bit = std::countr_zero(left);
      pulse();
      (suspects >> bit & 1) != 0 ? tally_verdict(claim, entry_at(start + bit)) : keep(claim, entry_at(start + bit));
    }
  }
  for (const std::size_t bit : {std::size_t{0}, random_() % extent.width, extent.width - 1}) {
    if (has_bit(cells.suspect, bit)) continue;
    const Verdict unless_wrong = has_bit(cells.checked, bit) ? Verdict::kHolds : Verdict::kNotChecked;
    confirm(claim, first + static_cast<Int>(bit), has_bit(cells.wrong, bit) ? Verdict::kMismatch : unless_wrong);
  }
}

}  // namespace bouton
