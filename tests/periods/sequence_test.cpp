// Long sequences of values, against a plain loop over all splits that shares nothing with the solver.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "core/lanes/kernels.h"
#include "tests/periods/helpers.h"
#include "tests/support/random_text.h"
#include "tests/support/rule_helpers.h"

namespace bouton::test {
namespace {

struct PlainSplit {
  int take = 0;
  int least = 1;  // of the smaller heap
  int gap = 0;    // between the two
  int ratio = 1;  // the larger is at least this many times the smaller
  int from = 0;
  int until = 1 << 30;
  int every = 1;
};

struct PlainGame {
  std::vector<int> takes;
  std::vector<PlainSplit> splits;
  int window = 0;  // any take up to this

  [[nodiscard]] std::string text() const {
    std::string moves = fmt::format("move for t in 1..{}: n -= t\n", window);
    for (const int take : takes) moves += fmt::format("move: n -= {}\n", take);
    for (const PlainSplit& split : splits) {
      moves += fmt::format(
          "move for x in {1}..n, y in [n - {0} - x] where y - x >= {2} and y >= {3} * x and {4} <= n < {5} and n % {6} "
          "== 0: "
          "leave x, y\n",
          split.take, split.least, split.gap, split.ratio, split.from, split.until, split.every);
    }
    return moves;
  }

  [[nodiscard]] std::vector<std::uint32_t> values(int last) const {
    std::vector<std::uint32_t> all(last + 1);
    std::vector<int> marks(1 << 18);
    std::uint32_t* const value = all.data();
    int* const seen = marks.data();
    for (int n = 1; n <= last; ++n) {
      for (int take = 1; take <= std::min(n, window); ++take) seen[value[n - take]] = n;
      for (const int take : takes) {
        if (take <= n) seen[value[n - take]] = n;
      }
      for (const PlainSplit& split : splits) {
        if (n < split.from || n >= split.until || n % split.every != 0) continue;
        for (int x = split.least, y = n - split.take - x; y - x >= split.gap && y >= split.ratio * x; ++x, --y)
          seen[value[x] ^ value[y]] = n;
      }
      while (seen[value[n]] == n) ++value[n];
    }
    return all;
  }
};

// Half are like octal games, which often have a sparse space.
PlainGame random_plain_game(std::uint64_t seed, int last) {
  bouton::testing::Dice dice(seed);
  const int odd = seed % 2 == 0 ? 0 : 25;
  PlainGame game;
  for (int take = 1; take <= 4; ++take) {
    if (dice.percent(45)) game.takes.push_back(take);
  }
  if (dice.percent(odd)) game.window = dice.between(17, 300);
  for (int splits = dice.between(1, 2); splits > 0; --splits) {
    PlainSplit& split =
        game.splits.emplace_back(PlainSplit{dice.percent(odd) ? dice.between(5, 700) : dice.between(0, 4)});
    if (dice.percent(odd)) split.least = dice.between(2, 300);
    if (dice.percent(odd)) split.gap = dice.percent(50) ? 1 : dice.between(2, 500);
    if (dice.percent(odd)) split.ratio = dice.between(2, 3);
    if (dice.percent(odd)) split.from = dice.between(0, last);
    if (dice.percent(odd)) split.until = dice.between(last / 2, last);
    if (dice.percent(odd / 2)) split.every = dice.between(2, 3);
  }
  return game;
}

void expect_same_values(const std::vector<std::uint32_t>& found, const std::vector<std::uint32_t>& expected) {
  ASSERT_EQ(found.size(), expected.size());
  EXPECT_EQ(std::ranges::mismatch(found, expected).in1 - found.begin(), std::ssize(found)) << instruction_set();
}

#ifdef BOUTON_SANITIZED
constexpr int kUsualPlainGames = 2;
#else
constexpr int kUsualPlainGames = 9;
#endif

TEST(HeapSequence, RandomGamesAgreeWithAPlainLoop) {
  const auto last = static_cast<int>(setting_or("BOUTON_HEAPS", 3500));
  const std::uint64_t first = setting_or("BOUTON_FIRST_SEED", 0);
  for (std::uint64_t seed = first; seed < first + setting_or("BOUTON_SEEDS", kUsualPlainGames); ++seed) {
    const PlainGame plain = random_plain_game(seed, last);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, plain.text()));
    const Game game = heap_game_of(plain.text());
    const std::vector<std::uint32_t> expected = plain.values(last);
    for_each_instruction_set([&] {
      for (const int threads : {1, 2, 7}) expect_same_values(values_up_to(game, last, threads), expected);
    });
  }
}

// The sums are those of bench/baselines/sparse_space. These sizes reach what short runs do not: a sparse space, with
// parity in 0.127; rows from other threads in 0.6 and 0.007; and bitmaps that slide in 0.16.
TEST(HeapSequence, ClassicalGamesHaveTheirSums) {
  const std::vector<std::tuple<std::string, Int, std::uint64_t>> games{{"0.6", 42'000, 4369637},
                                                                       {"0.376", 60'000, 1989656},
                                                                       {"0.127", 100'000, 443559},
                                                                       {"0.007", 16'000, 1700366},
                                                                       {"0.16", 700'000, 2795238}};
  std::size_t turn = 0;
  for_each_instruction_set([&] {
    ++turn;
    for (const auto& [code, last, sum] : games) {
      const int threads = std::array{1, 2, 7}[++turn % 3];
      const std::vector<std::uint32_t> values = values_up_to(octal_game_of(code), last, threads);
      EXPECT_EQ(std::accumulate(values.begin(), values.end(), std::uint64_t{0}), sum)
          << code << ", " << instruction_set() << ", " << threads;
    }
    turn -= games.size();
  });
}

TEST(HeapSequence, GoesOnFromAnySizeAndFromSavedValues) {
  const Game game = octal_game_of("0.161");
  const std::vector<std::uint32_t> expected = values_up_to(game, 30'000);
  HeapValues values(game, kHeapMemory);
  values.append(std::span(expected).subspan(1, 12'345));
  for (Int step = 1; values.size() < 30'001; step = step * 3 % 1009)
    values.extend(std::min<Int>(values.size() + step, 30'000), values.size() < 21'000 ? 2 : 1);
  std::vector<std::uint32_t> found(30'001);
  values.read(0, found);
  expect_same_values(found, expected);
}

TEST(HeapSequence, ValuesHaveNoCeiling) {
  const std::vector<std::uint32_t> nim = values_up_to(
      heap_game_of("move for t in 1..n: n -= t\nmove for x in 1..n / 2 where n > 65400: leave x, n - 1 - x"), 66'000);
  EXPECT_EQ(nim[65'400], 65'400);
  // A nim-sum is at most the sum, so those splits add nothing.
  EXPECT_EQ(nim[66'000], 66'000);
  const std::vector<std::uint32_t> lasker = values_up_to(game_from(built_in_text("lasker"), 1), 6000);
  for (std::uint32_t n = 1; n <= 6000; ++n) ASSERT_EQ(lasker[n], n % 4 == 3 ? n + 1 : n % 4 == 0 ? n - 1 : n);
}

TEST(HeapSequence, SplitsIntoMoreAgreeWithNestedLoops) {
  const std::vector<std::pair<Game, Int>> games{
      {octal_game_of("0.f6"), 130},
      {octal_game_of("c.29"), 80},
      {heap_game_of(
           "move for x in 0..n / 4, y in x..n / 3, z in y..(n - 1 - x - y) / 2: leave x, y, z, n - 1 - x - y - z"),
       45},
      {heap_game_of("move for t in n / 2 + 1..n, x in 1..n - t, y in 1..x: leave x, y, n - t - x - y"), 45}};
  for (const auto& [game, last] : games) {
    EXPECT_THAT(HeapValues(game, kHeapMemory).paths().back(), ::testing::HasSubstr("sets of values"));
    expect_same_values(values_up_to(game, last), searched_values_up_to(game, last));
  }
}

TEST(HeapSequence, ALateErrorIsFoundAtItsHeapAndLeavesTheValuesBeforeIt) {
  const std::string kayles = "move for t in 1..2, x in 0..(n - t) / 2: leave x, n - t - x\n";
  for (const char* const fault :
       {"move where 1 / (n - 3000) > 5: n -= 1", "terminal 1 / (n - 3000) > 5", "move where n == 3000: leave n, 1"}) {
    HeapValues values(heap_game_of(kayles + fault), kHeapMemory);
    for (int attempt = 0; attempt < 2; ++attempt)
      EXPECT_THAT(input_error_of([&] { values.extend(4000, 2); }), ::testing::HasSubstr("3000")) << fault;
    ASSERT_EQ(values.size(), 3000);
    EXPECT_EQ(values[2999], values[2999 - 12 * 240]);
  }
}

TEST(HeapSequence, AMoveMayLeaveALargerHeap) {
  const Game game =
      heap_game_of("move for x in 1..n / 2 where n % 5 != 1: leave x, n - 8 - x\nmove where n % 5 == 1: n += 3");
  expect_same_values(values_up_to(game, 400), searched_values_up_to(game, 400));
}

TEST(HeapSequence, StopsAtTheMemoryLimit) {
  HeapValues values(octal_game_of("0.333"), 50'000);
  EXPECT_THROW(values.extend(60'000, 1), ResourceError);
  EXPECT_GT(values.size(), 49'000);
  EXPECT_THROW(HeapValues(octal_game_of("0.3f"), 50'000).extend(2000, 1), ResourceError);
}

}  // namespace
}  // namespace bouton::test
