// Masks, tables, periods and constant lists, against the reference solver and the scalar operations.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <random>

#include "core/lanes/kernels.h"
#include "core/plan/choose_layout.h"
#include "tests/solve/compare.h"
#include "verify/check/tile_claims.h"
#include "verify/run/fast_run.h"
#include "verify/run/run_job.h"

namespace bouton::testing {
namespace {

std::string with_claims(std::string rules, const std::vector<std::string>& claims) {
  for (std::size_t i = 0; i < claims.size(); ++i) rules += "\nclaim c" + std::to_string(i) + " " + claims[i];
  return rules + "\n";
}

void expect_fast_in_each_cut(const Job& job) {
  for (std::size_t turn = 0; turn < 4; ++turn) {
    EXPECT_THAT(expect_agrees_once(job, turn).paths, ::testing::Not(::testing::AnyOf("reference", "error")));
  }
}

TEST(CostlyClaims, TablesAndMasksAgreeWithTheReferenceSolver) {
  const std::string rules = with_claims(
      "piles 3\nsymmetric\nmove for i in 1..m, t in 1..2: a[i] -= t\n"
      "let ones(k) = if k <= 0 then 0 else ones(k / 2) + k % 2\n"
      "let odd_one(k) = if k < 2 then 6 / k else odd_one(k - 2)\n"
      "let both(j, k) = if j == 0 then k else both(j - 1, k + 2)\n"
      "let low = sorted(a)[1]\nlet d = max(a) - low\nlet L = [3, -1, 4, 1, 5, 9, 2, 70000, 5]",
      {"where d > 0: P iff pow(2, v2(d) + 1) % 3 == low % 3", ": P iff ones(2 * d - 7) == isqrt(5 * d * d) % 4",
       "where d % 2 == 1: odd_one(d) == 6 and G != low", "where low < 9: G == L[low + 1] or d in L",
       "where d == 11 and low == 3: G == both(d, low) - 25", ": P implies both(low, d) % 4 == bit(d, 1)",
       ": G < 2 or any(both(k, d) == 9 for k in 0..2) or popcount(xor(a)) == ilog2(sum(a))"});
  for (const bool sorted : {false, true})
    expect_fast_in_each_cut(job_for(rules, 3, {{17, 17, 17}, {}}, {Play::kNormal, true, sorted}));
}

TEST(CostlyClaims, DifferencesOfPilesAreLookedUpInBothDirections) {
  const std::string rules = with_claims("piles x, y\nrequire x != y\nmove: x -= 2\nmove: y -= 3",
                                        {": P iff xor(x, y, pow(2, v2(abs(x - y)) + 1) - 1) % 5 == 0",
                                         ": P iff isqrt(200 - y) + popcount(3 * y - 3 * x + 400) > x / 3"});
  expect_fast_in_each_cut(job_for(rules, 2, {{40, 150}, {}}));
}

TEST(CostlyClaims, WhatReadsOneDirectionOfATileIsHoisted) {
  const std::string rules = with_claims(
      "piles x, y, z\nmove: x -= 1\nmove: y -= 2\nmove for t in [1, 4]: z -= t\nlet f(d) = popcount(abs(d))",
      {": P iff xor(x, y, z, f(x - y), f(x - z), f(y - z)) % 3 == 0", ": P iff (7 * z + x) * (z + 3) % 11 < 4",
       ": P iff (y * y + x) * (y + 2) % 7 < 3", ": G + y * y * 900 % 13 > (z * z * 5000000 + x) % 17 + x",
       "where (y + z) % 5 == 0: P iff min(y * 3 % 7, z * 5 % 9, x + z % 4, f(y - z)) == 1"});
  for (const Bounds& bounds : {Bounds{{2, 70, 40}, {}}, Bounds{{1, 30, 150}, 160}, Bounds{{1, 7, 600}, {}}})
    expect_cut_agrees(job_for(rules, 3, bounds, {Play::kNormal, true}), {.least_outer_axes = 1});
}

// The claims of the first run are gone by then, and those of the second may lie at their addresses.
TEST(CostlyClaims, ASolverServesOneRunAfterAnother) {
  const auto job_with = [](const std::string& claim) {
    return job_for("piles x\nmove: x -= 1\nclaim c: " + claim, 1, {{300}, {}});
  };
  const Job odd = job_with("P iff sum(t for t in 1..x) % 2 == 0");
  const Job even = job_with("P iff sum(1 for t in 1..x) % 2 == 0");
  const auto solver = make_solver({odd.game, odd.bounds, odd.play, false, {}, nullptr, {}});
  for (int turn = 0; turn < 10; ++turn) {
    EXPECT_EQ(FastRun(odd, *solver).run().tally.claims[0].mismatches, 150U);
    EXPECT_EQ(FastRun(even, *solver).run().tally.claims[0].mismatches, 0U);
  }
}

TEST(CostlyClaims, AListIsBoundedBetweenItsTurns) {
  const std::vector<Int> items{9, 7, 7, 2, 2, 5, 8, 8, 1, 4};
  const ConstantList list(items, -3);
  for (Int first = 0; first < std::ssize(items); ++first) {
    for (Int last = first; last < std::ssize(items); ++last) {
      const auto [least, most] = std::minmax_element(items.begin() + first, items.begin() + last + 1);
      EXPECT_EQ(list.bound_item({first - 3, last - 3}), (Interval{*least, *most}));
    }
  }
}

TEST(CostlyClaims, RemaindersRepeatAlongOnePile) {
  const std::string rules = with_claims("piles n\nmove for t in [1, 3, 4]: n -= t\nlet V = [0, 1, 0, 1, 2, 3, 2]",
                                        {": G == V[n % 7 + 1]", ": P iff (5 - 3 * n) % 11 < n % 4",
                                         ": G + n / 500 == n % 6", "where n > 2000: P iff (n * n) % 7 in [0, 4]"});
  expect_fast_in_each_cut(job_for(rules, 1, {{4000}, {}}, {Play::kNormal, true}));
}

TEST(CostlyClaims, ACallThatIsNotReachedNeedNotEnd) {
  expect_fast_in_each_cut(
      job_for("piles n\nlet half(k) = if k == 0 then 0 else half(k - 2) + 1\nmove: n -= 1\n"
              "claim c: P implies 2 * half(n) == n\n",
              1, {{500}, {}}));
  expect_fast_in_each_cut(
      job_for("piles x, y\nmove: x -= 1\n"
              "claim c where x <= y: count(t % 3 == 0 for t in 1..pow(2, x)) >= 0\n",
              2, {{50, 6}, {}}));
}

TEST(CostlyClaims, ACallThatIsNotReachedNeedNotFit) {
  Job job = job_for(
      "piles x, y\nmove: x -= 1\nmove: y -= 1\n"
      "claim c where x < 3: len(product([0..1 for i in 1..x * x])) >= 0\n",
      2, {{300, 300}, {}});
  job.memory = std::uint64_t{64} << 20;
  set_evaluator_memory(job.game, job);
  EXPECT_EQ(run_job(job).tally.claims.at(0).checked, 903);
}

TEST(CostlyClaims, AnErrorInATableIsReportedWhereItIsReached) {
  for (const std::string claim : {"f(n) > 0", "L[n + 1] > 0", "n in [100 / (7 - i) for i in 1..20]"}) {
    const std::string rules =
        "piles n\nlet f(k) = if k <= 1 then 1 else f(k - 2) + 1 / (k - 280) + 1\n"
        "let L = [i for i in 1..290]\nmove: n -= 1\nclaim c: " +
        claim;
    const Job job = job_for(rules, 1, {{300}, {}});
    expect_fast_in_each_cut(job);
    EXPECT_THROW(run_job(job), RuleError) << claim;
  }
}

TEST(CostlyClaims, LongListsServeMovesToo) {
  expect_fast_in_each_cut(
      job_for("piles x, y\nparam S = [i * i * i - 30 for i in 1..40]\nlet T = [i % 5 + 1 for i in 0..99]\n"
              "move for t in 1..x where t in S: x -= t\nmove where y - x in S: y -= T[x + 1]\n"
              "claim c: P iff x * y in S\n",
              2, {{99, 60}, {}}));
}

TEST(CostlyClaims, SayWhatMakesThemSlow) {
  const Job job = job_for(with_claims("piles x, y\nmove: x -= 1\nlet f(j, k) = if j == 0 then k else f(j - 1, k)",
                                      {": P or N", ": P iff f(x, y) == 0", ": gcd(x, y) == 1", ": f(y, 3) > x"}),
                          2, {{90, 90}, {}});
  Grid grid(job.game, job.bounds, choose_layout(job.game, job.bounds, {}));
  const std::unique_ptr<Walk> walk = make_walk(grid);
  using ::testing::HasSubstr;
  EXPECT_THAT(TileClaims(job, grid, walk->framing()).paths(),
              ::testing::ElementsAre("whole tiles of bits", HasSubstr("'f'"), HasSubstr("'gcd'"), "vector code"));
}

template <typename T>
void expect_lanes_divide() {
  constexpr T kMost = std::numeric_limits<T>::max();
  std::mt19937_64 random;
  for (const T divisor : {T{1}, T{3}, T{7}, T{64}, T{641}, T{kMost / 2}, T{kMost / 2 + 2}, T{kMost - 1}, kMost}) {
    std::vector<T> x{
        0, 1, -1, kMost, -kMost, divisor, static_cast<T>(-divisor), static_cast<T>(kMost / divisor * divisor - 1)};
    while (x.size() < kWordBits) x.push_back(std::max<T>(static_cast<T>(random()), -kMost));
    const std::vector<T> y(kWordBits, divisor);
    std::vector<T> out(kWordBits);
    for (const Op op : {Op::kDivide, Op::kModulo, Op::kBit}) {
      run_lanes({op, sizeof(T), out.data(), x.data(), y.data(), nullptr, true}, kWordBits);
      for (std::size_t i = 0; i < kWordBits; ++i)
        EXPECT_EQ(out[i], apply(op, x[i], divisor)) << x[i] << ", " << divisor;
    }
  }
}

TEST(Lanes, DivideByMultiplyingAsTheScalarOperationDoes) {
  for_each_instruction_set([] {
    expect_lanes_divide<std::int16_t>();
    expect_lanes_divide<std::int32_t>();
    expect_lanes_divide<Int>();
  });
}

}  // namespace
}  // namespace bouton::testing
