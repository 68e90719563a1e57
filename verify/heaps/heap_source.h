// Where the Grundy values of a heap game come from, in one convention. A source is made for some bounds, but solves
// nothing until it is asked, and can be asked about any collection.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/table/header.h"
#include "verify/check/explanation.h"
#include "verify/check/job.h"

namespace bouton {

class HeapValues;

class HeapSource {
 public:
  virtual ~HeapSource() = default;

  // For the bounds, without the claims.
  virtual Explanation explain() = 0;
  // Why it must search, if no flag asked for that. It completes "because ...".
  [[nodiscard]] virtual std::string slow_cause() const { return ""; }

  virtual Int value(const Position& position) = 0;

  // Solves the positions inside the bounds with up to this many tokens, if that is quicker than one by one.
  virtual void solve_to(Int /*tokens*/) {}
  // About how much of that work is done.
  [[nodiscard]] virtual double share_done() const { return 0; }

  // Whether a collection is worth the nim-sum of its heaps. Its cells are then the single heaps.
  [[nodiscard]] virtual bool has_nim_sums() const { return false; }
  // If it solves those itself.
  virtual HeapValues* single_heaps() { return nullptr; }

  // Its values in the order of solving, for checkpoints and stored tables. A search has no cells.
  [[nodiscard]] virtual std::uint64_t solved_cells() const { return 0; }
  virtual void read(std::uint64_t /*first*/, std::span<std::uint32_t> /*values*/) {}
  virtual void append(std::span<const std::uint32_t> /*values*/) {}
  // Those that the bounds need.
  [[nodiscard]] virtual std::optional<HeapCells> planned_cells() const { return std::nullopt; }
  // Without cells: all that it has solved.
  virtual void list(const std::function<void(const Position&, Int)>& /*visit*/) const {}

  // Is called some times a second while cells are solved, when those so far can be read.
  std::function<void()> on_pause = [] {};
};

// Whether a table that is solved, and not read from a file, takes the nim-sum of single heaps.
inline bool solves_by_nim_sums(const Job& job) {
  return job.play == Play::kNormal && !job.bounds.total && job.engine == Engine::kFast;
}

// The job must outlive each of these. Its bounds may be empty, if only `value` is used.
std::unique_ptr<HeapSource> make_nim_sums(const Job& job);
std::unique_ptr<HeapSource> make_collection_search(const Job& job);
std::unique_ptr<HeapSource> make_stored_heaps(const Job& job);

// The sources of one job: that of its own convention, and a search for what its claims read of the other.
class HeapSources {
 public:
  explicit HeapSources(const Job& job);
  HeapSources(const HeapSources&) = delete;
  HeapSources& operator=(const HeapSources&) = delete;

  [[nodiscard]] HeapSource& own() const { return *own_; }
  // It lasts as long as the sources do.
  [[nodiscard]] std::function<Int(const Position&, Question)> answers() const;

 private:
  Job own_job_;
  Job opposite_job_;
  std::unique_ptr<HeapSource> own_;
  std::unique_ptr<HeapSource> opposite_;
};

// Throws the ResourceError for a position that is beyond what the memory can solve.
[[noreturn]] void refuse_far_position(const Job& job, const Position& position, double bytes,
                                      const std::string& sentence = "");

}  // namespace bouton
