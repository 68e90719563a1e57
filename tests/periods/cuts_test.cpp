// The cuts of a move, against the evaluator's options.
#include "core/solve/heaps/cuts.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "core/rules/collections.h"
#include "core/rules/evaluator.h"
#include "tests/periods/helpers.h"
#include "tests/support/rule_helpers.h"

namespace bouton::test {
namespace {

using LeftHeaps = std::set<std::vector<Int>>;

void add_partitions(LeftHeaps& all, std::vector<Int> so_far, int parts, Int total) {
  if (parts == 0 && total == 0) all.insert(so_far);
  const Int least = so_far.empty() ? 1 : so_far.back();
  so_far.push_back(0);
  for (Int heap = parts == 1 ? std::max(least, total) : least; parts > 0 && heap * parts <= total; ++heap) {
    so_far.back() = heap;
    add_partitions(all, so_far, parts - 1, total - heap);
  }
}

LeftHeaps left_by_cuts(const std::vector<HeapCut>& cuts, Int n) {
  LeftHeaps all;
  for (const HeapCut& cut : cuts) {
    if (n < cut.sizes.first || n > cut.sizes.last || !cut.sizes.has_residue_of(n)) continue;
    for (Int at = cut.low.at(n); at <= cut.high.at(n); ++at) {
      if (cut.kind == HeapCut::Kind::kSplits) all.insert({at, n - cut.take - at});
      if (cut.kind == HeapCut::Kind::kTotals) add_partitions(all, {}, cut.parts, at);
    }
  }
  return all;
}

LeftHeaps left_by_evaluator(Evaluator& evaluator, std::size_t move, Int n) {
  LeftHeaps all;
  evaluator.any_option(single_heap(n), move, [&](const Position& left) { return all.insert(left.piles), false; });
  return all;
}

TEST(Cuts, RandomMovesLeaveWhatTheEvaluatorSays) {
  const std::uint64_t seeds = setting_or("BOUTON_SEEDS", 120);
  const std::uint64_t first = setting_or("BOUTON_FIRST_SEED", 0);
  std::uint64_t moves = 0;
  std::uint64_t with_cuts = 0;
  for (std::uint64_t seed = first; seed < first + seeds; ++seed) {
    const std::string text = random_linear_moves(seed, true);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + text);
    const Game game = heap_game_of(text);
    const GameCuts cuts = find_cuts(game);
    Evaluator evaluator(game);
    for (std::size_t move = 0; move < cuts.moves.size() && cuts.include_terminal; ++move, ++moves) {
      if (!cuts.moves[move].obstacle.empty()) continue;
      ++with_cuts;
      for (Int n = 1; n <= 70; n += n < 14 ? 1 : 1 + static_cast<Int>(seed + n) % 13)
        ASSERT_EQ(left_by_cuts(cuts.moves[move].cuts, n), left_by_evaluator(evaluator, move, n)) << move << ", " << n;
    }
  }
  if (seeds >= 50) {
    EXPECT_GT(with_cuts, moves * 2 / 3);
  }
}

TEST(Cuts, RandomGamesHaveTheValuesOrTheErrorOfAPlainSearch) {
  const std::uint64_t first = setting_or("BOUTON_FIRST_SEED", 1000);
  for (std::uint64_t seed = first; seed < first + setting_or("BOUTON_SEEDS", 80); ++seed) {
    const std::string text = random_linear_moves(seed, true);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + text);
    const Game game = heap_game_of(text);
    const Int last = text.find(", y in") != std::string::npos || text.find(", u in") != std::string::npos ? 45 : 180;
    std::vector<std::uint32_t> fast;
    std::vector<std::uint32_t> plain;
    ASSERT_EQ(input_error_of([&] { fast = values_up_to(game, last); }),
              input_error_of([&] { plain = searched_values_up_to(game, last); }));
    ASSERT_EQ(fast, plain);
  }
}

TEST(Cuts, HoldAtSizesThatNoTableReaches) {
  const Game game = heap_game_of(
      "terminal n == 5000000000\n"
      "move for t in 1..3 where n < 3000000000 or t == 2 and n % 3 != 1: n -= t\n"
      "move for x in 1..2 where n / 1000 == 4000000: leave x, n - x\n");
  const GameCuts cuts = find_cuts(game);
  Evaluator evaluator(game);
  for (const Int edge : {3'000'000'000, 4'000'000'000, 4'000'001'000, 5'000'000'000, 900'000'000'000}) {
    for (Int n = edge - 3; n <= edge + 3; ++n) {
      for (const std::size_t move : {0, 1})
        EXPECT_EQ(left_by_cuts(cuts.moves[move].cuts, n), left_by_evaluator(evaluator, move, n)) << n;
    }
  }
}

TEST(Cuts, AnyWordingOfASplitTakesTheFastPath) {
  const auto kayles = values_up_to(octal_game_of("0.77"), 1500);
  const auto grundy = values_up_to(game_from(built_in_text("grundy"), 1), 1500);
  const std::vector<std::pair<std::string, const std::vector<std::uint32_t>*>> wordings{
      {"move for t in 1..2, x in 0..(n - t) / 2: leave x, n - t - x", &kayles},
      {"move for i in 1..n, j in i..min(i + 1, n): leave i - 1, n - j", &kayles},
      {"move for x in 0..n, y in 0..n where n - x - y in [1, 2]: leave [y, x]", &kayles},
      {"move for x in 0..n, y in x..n where 1 <= n - (x + y) <= 2: leave x, y", &kayles},
      {"let rest(t, x) = n - t - x\nmove for x in 0..n, t in [1, 2]: leave max(x, rest(t, x)), min(x, rest(t, x))",
       &kayles},
      {"move for x in 1..n - 1 where 2 * x != n: leave x, n - x", &grundy},
      {"move for x in 1..n where x < n - x: leave n - x, x", &grundy},
      {"move for x in 1..n, y in 1..n where x + y == n and abs(x - y) > 0: leave x, y", &grundy},
  };
  for (const auto& [text, expected] : wordings) {
    const Game game = heap_game_of(text);
    ASSERT_THAT(HeapValues(game, kHeapMemory).paths()[0], ::testing::HasSubstr("sparse space")) << text;
    EXPECT_EQ(values_up_to(game, 1500), *expected) << text;
  }
}

TEST(Cuts, AMoveThatCanFailOrGrowHasNone) {
  for (const char* const text :
       {"move for x in 1..n / 2 where 5 / (n - 4000) < 9: leave x, n - x",
        "move for t in 1..3 where n > 900: n -= [1, 2][t]", "move where n * 4000000000000 > 0: n -= 1",
        "move where n == 77777: leave n, 1", "move where n > 99: n += 1", "move for t in 0..1: n -= t",
        "move for (s, t) in [[1, 2], [3]] where n > 50: n -= s",
        "move for x in 1..n, y in x + 1..n: leave x, y, n - x - y"}) {
    EXPECT_NE(find_cuts(heap_game_of(text)).moves[0].obstacle, "") << text;
  }
}

}  // namespace
}  // namespace bouton::test
