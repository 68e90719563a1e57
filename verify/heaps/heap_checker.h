// Counts the positions of a heap game and judges its claims on each, in the order of their tokens.
#pragma once

#include <memory>
#include <random>

#include "verify/check/tally.h"
#include "verify/check/watch.h"
#include "verify/heaps/heap_source.h"

namespace bouton {

class HeapLanes;

class HeapChecker {
 public:
  // The job must outlive it.
  HeapChecker(const Job& job, const HeapSources& sources, Watch& watch);
  ~HeapChecker();

  [[nodiscard]] std::vector<std::string> paths() const;  // for each claim
  [[nodiscard]] double seconds() const;                  // a forecast

  // Goes on from what an earlier run counted.
  void resume(const Tally& earlier);

  // The positions with `first` to `last` tokens, which must be solved if the source has nim-sums. Throws FailFast.
  void check(Int first, Int last);

  [[nodiscard]] std::uint64_t positions() const { return tally_.positions; }
  [[nodiscard]] Tally tally() const;

 private:
  void count_p_position(std::span<const Int> heaps);
  void check_position(const Position& position);
  void check_tile(Int first, std::size_t count);
  void check_claim_on_tile(std::size_t claim, Int first);
  void tally_verdict(std::size_t claim, const Entry& entry);
  void keep(std::size_t claim, const Entry& entry);
  void confirm(std::size_t claim, Int heap, Verdict verdict);
  [[nodiscard]] Entry entry_at(Int heap) const;

  const Job& job_;
  HeapSource& source_;
  Watch& watch_;
  Evaluator evaluator_;
  std::vector<bool> is_about_one_heap_;  // for each claim
  std::unique_ptr<HeapLanes> lanes_;
  Tally tally_;  // without the counterexamples
  std::vector<SmallestEntries> smallest_;
  Entry entry_;
  std::vector<std::uint32_t> values_;
  std::minstd_rand random_;
};

}  // namespace bouton
