// The solvers on several threads, with nothing but the core, so that ThreadSanitizer can watch all that they share.
#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/rules/parser.h"
#include "core/solve/candidates.h"
#include "core/solve/make_solver.h"
#include "core/table/lagging_solver.h"

namespace bouton::testing {
namespace {

// It takes no lock, since one would order the threads and hide their races.
class CellSum final : public Sink {
 public:
  void take(const Tile& tile) override {
    const Extent& extent = tile.cursor.extent();
    const std::size_t row_bits = extent.stride * kWordBits;
    for (const Results& results : tile.results) {
      for_each_cell(results.is_p, extent, [&](std::size_t bit) {
        sum_ += 1 + tile.cursor.first_cell() + bit / row_bits * tile.cursor.row_cells() + bit % row_bits;
      });
    }
  }
  [[nodiscard]] std::uint64_t sum() const { return sum_; }

 private:
  std::uint64_t sum_ = 0;
};

std::uint64_t sum_of_p_cells(Solver& solver, int threads) {
  EXPECT_GE(solver.walk().slice_count(), threads);
  solver.allocate(std::uint64_t{1} << 30, threads);
  std::vector<std::unique_ptr<Solver::Worker>> workers(threads);
  std::vector<CellSum> sinks(threads);
  Pipeline::Work work;
  work.end_slice = solver.walk().slice_count();
  work.prepare = [&](int thread) {
    workers[thread] = solver.make_worker();
    workers[thread]->rehearse(thread, threads, sinks[thread]);
  };
  work.batch_at = [&](std::uint64_t first) { return solver.batch_at(first); };
  work.solve_slice = [&](int thread, std::uint64_t slice, Turn& turn) {
    workers[thread]->solve_slice(slice, turn, sinks[thread]);
  };
  Pipeline::run(threads, work);
  std::uint64_t sum = 0;
  for (const CellSum& sink : sinks) sum += sink.sum();
  return sum;
}

enum class Positions { kBox, kSorted };

void expect_threads_to_agree(const std::string& move, Positions positions, int piles, Int max) {
  const auto rules = std::make_shared<const RuleFile>(parse_rules({"threads", "piles 1..\nsymmetric\n" + move}));
  const Game game = bind_game(rules, piles, {}, positions == Positions::kSorted);
  for (const bool grundy : {false, true}) {
    SCOPED_TRACE(move + (grundy ? ", Grundy values" : ", outcomes"));
    Problem problem{game, {std::vector<Int>(piles, max), {}}, Play::kNormal, grundy, {}};
    problem.cut = {2, 1, false};
    const std::uint64_t alone = sum_of_p_cells(*make_solver(problem), 1);
    EXPECT_GT(alone, 0);
    EXPECT_EQ(sum_of_p_cells(*make_solver(problem), 4), alone);
  }
}

// Returns the names of the solvers.
std::set<std::string> expect_all_solvers_to_agree(const std::string& move, Positions positions,
                                                  const std::vector<Int>& max, bool grundy) {
  const auto rules = std::make_shared<const RuleFile>(parse_rules({"threads", "piles 1..\nsymmetric\n" + move}));
  const Game game = bind_game(rules, static_cast<int>(max.size()), {}, positions == Positions::kSorted);
  Problem problem{game, {max, {}}, Play::kNormal, grundy, {}};
  problem.cut = {2, 1, false};
  const Candidates alone = find_candidates(problem, true);
  const Candidates shared = find_candidates(problem, true);
  std::set<std::string> names;
  for (std::size_t i = 0; i < alone.solvers.size(); ++i) {
    if (alone.solvers[i]->may_give_up()) continue;
    names.insert(alone.solvers[i]->name());
    EXPECT_EQ(sum_of_p_cells(*shared.solvers[i], 4), sum_of_p_cells(*alone.solvers[i], 1)) << alone.solvers[i]->name();
  }
  return names;
}

constexpr const char* kAnyAmount = "move for i in 1..m, t in 1..a[i]: a[i] -= t";
constexpr const char* kOddAmounts = "move for i in 1..m, t in 1..a[i] where t % 2 == 1: a[i] -= t";
constexpr const char* kDivisors = "move for i in 1..m, t in 1..a[i] where a[i] % t == 0: a[i] -= t";

TEST(Threads, ShareTheFlagsOfSortedLines) {
  expect_threads_to_agree(kAnyAmount, Positions::kSorted, 6, 17);
  expect_threads_to_agree(kOddAmounts, Positions::kSorted, 5, 20);
}

TEST(Threads, ShareASortedTable) { expect_threads_to_agree(kDivisors, Positions::kSorted, 4, 24); }

TEST(Threads, ShareTheFrontierOfABox) { expect_threads_to_agree(kAnyAmount, Positions::kBox, 4, 20); }

TEST(Threads, ShareTheTableOfABox) { expect_threads_to_agree(kDivisors, Positions::kBox, 3, 30); }

TEST(Threads, ShareWhatIsPushed) {
  const std::string merge =
      std::string(kAnyAmount) +
      "\nmove for i in 1..m, j in 1..m where i != j and a[i] > 0 and a[j] > 1: a[i] += a[j] - 1, a[j] = 0";
  EXPECT_TRUE(expect_all_solvers_to_agree(merge, Positions::kBox, {20, 20, 20}, false).contains("push"));
  EXPECT_TRUE(expect_all_solvers_to_agree(merge, Positions::kSorted, {20, 20, 20, 20}, false).contains("sorted push"));
}

TEST(Threads, ShareTheCellsThatAreKeptForClaims) {
  const auto rules = std::make_shared<const RuleFile>(parse_rules({"threads", std::string("piles 3\n") + kAnyAmount}));
  const Game game = bind_game(rules, 3, {}, false);
  Problem problem{game, {{60, 10, 10}, {}}, Play::kNormal, true, {}};
  problem.cut = {2, 1, false};
  const std::unique_ptr<Solver> solver = make_solver(problem);
  KeptCells kept(solver->grid(), true);
  EXPECT_EQ(sum_of_p_cells(*make_lagging_solver(*solver, kept, {-200, 300}), 4),
            sum_of_p_cells(*make_solver(problem), 1));
}

TEST(Threads, ShareTheRingOfValues) {
  EXPECT_TRUE(expect_all_solvers_to_agree(kAnyAmount, Positions::kBox, {600, 600}, true).contains("lines"));
}

}  // namespace
}  // namespace bouton::testing
