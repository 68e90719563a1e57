// The language of heap games, in the scalar evaluator.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/rules/evaluator.h"
#include "core/rules/parser.h"
#include "tests/collections/jobs.h"
#include "verify/run/run_job.h"

namespace bouton::test {
namespace {

using ::testing::HasSubstr;

std::string options_of(const std::string& moves, const std::vector<Int>& heaps) {
  const Game game = game_from("heap n\n" + moves, 1);
  std::string text;
  for (const Position& option : Evaluator(game).options({heaps, {}})) text += describe(game, option);
  return text;
}

TEST(HeapRules, AMoveChangesOneHeap) {
  EXPECT_EQ(options_of("move for x in 0..n: leave x, n - 1 - x", {2, 2, 4}), "(1, 2, 2, 2)(1, 2, 4)(2, 2, 3)");
  EXPECT_EQ(options_of("move for t in 1..1000000000000: n -= t", {2}), "()(1)");
  EXPECT_EQ(options_of("move: leave [n - k for k in 1..3]", {3}), "(1, 2)");
  EXPECT_EQ(options_of("move: leave [n - k for k in 1..3]", {2}), "");
  EXPECT_EQ(options_of("move: leave []\nmove: n = n / 2", {5}), "()(2)");
  EXPECT_EQ(options_of("terminal n == 3\nmove: n -= 1", {3, 5}), "(3, 4)");
  EXPECT_EQ(options_of("move: n += 1", {}), "");
}

TEST(HeapRules, AFalseGuardEndsTheInnerLoops) {
  EXPECT_EQ(options_of("move for t in 1..2, x in 1..pow(10, 18 - 8 * t) / 50 where t == 2 and x > 1: leave x, t", {9}),
            "(2, 2)");
  EXPECT_EQ(options_of("move for t in 0..1, x in 1..t where 1 / t == 1: n -= x", {9}), "(8)");
}

TEST(HeapRules, LeaveIsANameElsewhere) {
  EXPECT_EQ(Evaluator(game_from("piles leave\nmove: leave -= 1", 1)).options({{2}, {}}).size(), 1U);
  const Game game = game_from("heap heap\nlet leave = 2\nmove: leave\n  heap - leave, 1", 1);
  EXPECT_EQ(describe(game, Evaluator(game).options({{5}, {}}).at(0)), "(1, 3)");
}

TEST(HeapRules, SlipsAreNamed) {
  for (const auto& [rules, message] : std::vector<std::pair<std::string, std::string>>{
           {"heap n\nstate s in 0..1\nmove: n -= 1", "a heap game has no 'state'"},
           {"pointer p\nheap n\nmove: n -= 1", "a heap game has no 'pointer'"},
           {"heap n\nrequire n < 9\nmove: n -= 1", "a heap game has no 'require'"},
           {"heap n\nsymmetric\nmove: n -= 1", "needs no 'symmetric'"},
           {"heap n, k\nmove: n -= 1", "'heap' takes one name"},
           {"heap n\nmove where m == 2: n -= 1", "2:12: this reads 'a' or 'm'"},
           {"let few = a[1] < 3\nheap n\nterminal few\nmove: n -= 1", "3:10: this reads 'a' or 'm'"},
           {"heap n\nparam k = m\nmove: n -= k", "a param is a constant"},
           {"heap n\nmove: a = [1, n - 1]", "changes one heap"},
           {"heap n\nmove: n -= 1, n -= 2", "assigns the heap twice"},
           {"heap n\nmove: leave", "for none, write 'leave 0'"},
           {"heap n\nmove: leave 1 and n - 1", "separate heaps with ','"},
           {"heap n\nmove: leave [1], n - 1", "a heap must be an integer"},
           {"heap n\nmove: leave [[1]]", "a list of heaps must be"},
           {"piles n\nmove: leave 1, n - 1", "only a heap game has 'leave'"},
           {"Heap n\nmove: n -= 1", "write 'heap'"},
       })
    EXPECT_THAT(input_error_of([&text = rules] { game_from(text, 1); }), HasSubstr(message));
}

TEST(HeapRules, TheHashTellsThemFromGamesOfOnePile) {
  EXPECT_NE(canonical_rules(*game_from("heap n\nmove: n -= 1", 1).rules),
            canonical_rules(*game_from("piles n\nmove: n -= 1", 1).rules));
}

TEST(HeapRules, AClaimThatReadsTheHeapIsAboutSingleHeaps) {
  const Tally tally = run_job(heap_job(std::string(kKayles) + R"(let half = n / 2
let twice(k) = k * m + len(a)
let parts(k) = if k == 0 then 0 else parts(k - 1) + m
claim direct: n == sum(a)
claim through-let where half >= 0: m <= 1
claim any-heaps where m >= 1: a[1] >= 1 and twice(1) == 2 * m and parts(3) == 3 * m)",
                                       {{}, 6}))
                          .tally;
  EXPECT_EQ(tally.positions, 30U);
  EXPECT_EQ(tally.claims, (std::vector<ClaimResult>{{7, 0, {}}, {7, 0, {}}, {29, 0, {}}}));
}

TEST(HeapRules, FaultsInPlayAreErrorsInEverySolver) {
  for (const auto& [rules, message] : std::vector<std::pair<std::string, std::string>>{
           {"move: n -= 1\nmove where n == 4: n = 6", "play can return to"},
           {"move: leave 1, n - 2 - 0 / (n - 7)", "at position (7): division by zero"},
           {"move: n -= 1\nclaim c: G(5 - n) >= 0", "at position (6): this reads (-1), which is no position"},
       }) {
    for (const Play play : {Play::kNormal, Play::kMisere}) {
      for (const Bounds& bounds : {Bounds{{100}, {}}, Bounds{{}, 9}}) {
        const Job job = heap_job("heap n\n" + rules, bounds, play);
        EXPECT_THAT(input_error_of([&] { run_job(job); }), HasSubstr(message));
      }
    }
  }
}

TEST(HeapRules, AnErrorThatPlayCannotReachIsNone) {
  const Job job = heap_job("heap n\nmove: n -= 2 + 0 / (n - 101)\nclaim c: G(n % 2 * 4 + 200) == 0", {{99}, {}});
  EXPECT_EQ(run_job(job).tally.claims.at(0), (ClaimResult{100, 0, {}}));
}

}  // namespace
}  // namespace bouton::test
