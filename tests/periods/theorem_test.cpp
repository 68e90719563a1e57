// A false "proved" is the worst fault there can be. So each proof is tried at every bound, against a far longer run.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/solve/heaps/repeats.h"
#include "tests/periods/helpers.h"
#include "tests/support/random_text.h"
#include "tests/support/rule_helpers.h"
#include "verify/explore/period.h"

namespace bouton::test {
namespace {

using PeriodStatus = PeriodResult::Status;

// The least preperiod for this period and saltus, by plain comparison.
Int plain_preperiod(const ValueArray& values, Int last, bool outcomes, Int period, Int saltus = 0) {
  const auto item = [&](Int n) { return outcomes ? Int{values[n] != 0} : Int{values[n]}; };
  Int start = last + 1 - period;
  while (start > 0 && item(start - 1) + saltus == item(start - 1 + period)) --start;
  return start;
}

// What the theorem proves at the least bound at which it proves anything.
std::optional<Repeat> first_proof(const ValueArray& values, Int bound, bool outcomes, const PeriodTheorem& theorem) {
  std::optional<Repeat> found;
  for (Int last = 0; last <= bound && !found; ++last) found = find_proved_repeat(values, last, outcomes, theorem);
  return found;
}

bool is_least_period(const ValueArray& values, bool outcomes, const Repeat& repeat) {
  const Int last = values.size() - 1;
  for (Int period = 1; period < repeat.period; ++period) {
    if (plain_preperiod(values, last, outcomes, period) <= last / 2) return false;
  }
  return plain_preperiod(values, last, outcomes, repeat.period) == repeat.preperiod;
}

// Returns how many of the values and the outcomes were proved.
int check_first_proofs(const Game& game, Int bound, Int far) {
  HeapValues values(game, kHeapMemory);
  const PeriodTheorem theorem = find_period_theorem(values.cuts());
  if (!theorem.obstacle.empty()) return 0;
  values.extend(bound, 1);
  int proved = 0;
  for (const bool outcomes : {false, true}) {
    const std::optional<Repeat> repeat = first_proof(values.array(), bound, outcomes, theorem);
    if (!repeat) continue;
    values.extend(far, 1);
    EXPECT_TRUE(is_least_period(values.array(), outcomes, *repeat)) << repeat->period << " from " << repeat->preperiod;
    ++proved;
  }
  return proved;
}

TEST(PeriodTheorems, HoldFarBeyondTheProofInRandomGames) {
  const std::uint64_t seeds = setting_or("BOUTON_SEEDS", 150);
  const std::uint64_t first = setting_or("BOUTON_FIRST_SEED", 0);
  std::uint64_t proved = 0;
  for (std::uint64_t seed = first; seed < first + seeds; ++seed) {
    const std::string text = random_linear_moves(seed, seed % 2 == 0);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, text));
    proved += check_first_proofs(heap_game_of(text), 150, static_cast<Int>(setting_or("BOUTON_HEAPS", 1500)));
  }
  if (seeds >= 50) {
    EXPECT_GT(proved, seeds / 3);
  }
}

TEST(PeriodTheorems, HoldFarBeyondTheProofInOctalAndHexadecimalGames) {
  bouton::testing::Dice dice(setting_or("BOUTON_FIRST_SEED", 0));
  const std::uint64_t seeds = setting_or("BOUTON_SEEDS", 100);
  std::uint64_t proved = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    std::string code = dice.percent(15) ? "4." : "0.";
    for (int digits = dice.between(1, 4); digits > 0; --digits)
      code += fmt::format("{:x}", dice.between(0, seed % 3 == 0 ? 15 : 7));
    SCOPED_TRACE(code);
    proved += check_first_proofs(octal_game_of(code), 150, static_cast<Int>(setting_or("BOUTON_HEAPS", 1500)));
  }
  if (seeds >= 50) {
    EXPECT_GT(proved, seeds / 3);
  }
}

// So the tests above can tell a sound theorem from one that is not.
TEST(PeriodTheorems, AWeakerConditionWouldProveFalsePeriods) {
  const auto is_fooled = [](const Game& game, bool outcomes, void (*weaken)(PeriodTheorem&)) {
    HeapValues values(game, kHeapMemory);
    values.extend(1000, 1);
    PeriodTheorem theorem = find_period_theorem(values.cuts());
    weaken(theorem);
    const std::optional<Repeat> repeat = first_proof(values.array(), 300, outcomes, theorem);
    return repeat && !is_least_period(values.array(), outcomes, *repeat);
  };
  EXPECT_TRUE(is_fooled(octal_game_of("0.77"), false, [](PeriodTheorem& theorem) { theorem.parts = 1; }));
  EXPECT_TRUE(is_fooled(heap_game_of("move: n -= 5\nmove where n > 6: n -= 9"), false,
                        [](PeriodTheorem& theorem) { theorem.take = 1; }));
  EXPECT_TRUE(is_fooled(heap_game_of("terminal n == 99\nmove: n -= 1"), false,
                        [](PeriodTheorem& theorem) { theorem.settled = 1; }));
  EXPECT_TRUE(is_fooled(heap_game_of("move where n % 31 != 0: n -= 1"), false,
                        [](PeriodTheorem& theorem) { theorem.modulus = 1; }));
}

PeriodResult period_up_to(const Game& game, Int max, bool outcomes = false, Play play = Play::kNormal) {
  return find_period(game, {.outcomes = outcomes, .max = max, .play = play}, {});
}

std::string words_of(const PeriodResult& result) {
  return fmt::format("{} {} from {}", status_word(result.status), result.period, result.preperiod);
}

TEST(PeriodTheorems, ProveAtTheirBoundAndNotBefore) {
  const std::vector<std::tuple<Game, Int, std::string>> edges{
      {octal_game_of("0.77"), 2 * 71 + 2 * 12 + 2 - 1, "proved 12 from 71"},
      {octal_game_of("0.137"), 2 * 52 + 2 * 34 + 3 - 1, "proved 34 from 52"},
      {octal_game_of("0.2"), 3, "proved 2 from 1"},
      {heap_game_of("move for t in [2, 4, 7]: n -= t"), 8 + 7 + 3 - 1, "proved 3 from 8"},
      {heap_game_of("terminal n == 501\nmove: n -= 1"), 503, "proved 2 from 501"},
      {heap_game_of("terminal n == 500\nmove: n -= 1"), 502, "proved 2 from 0"},
      {heap_game_of("move where n % 100 != 0: n -= 1"), 101, "proved 2 from 0"}};
  for (const auto& [game, bound, words] : edges) {
    EXPECT_EQ(words_of(period_up_to(game, bound)), words);
    EXPECT_NE(period_up_to(game, bound - 1).status, PeriodStatus::kProved) << words;
  }
}

TEST(PeriodTheorems, WhatChangesPastTheBoundIsOnlyObserved) {
  const std::string kayles = "move for t in 1..2, x in 0..(n - t) / 2";
  for (const std::string& text : std::vector<std::string>{
           "move: n -= 1\nterminal n == 1000000000000000", "move: n -= 1\nmove: n -= 5000",
           "move: n -= 1\nmove where n / 1000 == 77: n -= 2", "move: n -= 1\nmove where isqrt(n) == 5000: n -= 2",
           "move: n -= 1\nmove where n > 5000: n -= 1 / 0", "move: n -= 1\nterminal is_prime(n) and n > 5000",
           "move: n -= 1\nmove where n % 5003 == 0: n -= 2", "move for t in 1..n / 5000 + 1: n -= t",
           kayles + " where x != 5000: leave x, n - t - x", kayles + " where n < 5000: leave x, n - t - x",
           kayles + " where n - t - 2 * x < 5000: leave x, n - t - x"}) {
    for (const bool outcomes : {false, true}) {
      const PeriodResult result = period_up_to(heap_game_of(text), 400, outcomes);
      EXPECT_EQ(result.status, PeriodStatus::kObserved) << text;
      EXPECT_NE(result.reason, "");
    }
  }
}

TEST(PeriodTheorems, OutcomesWithSplitsAreProvedOnlyThroughTheValues) {
  EXPECT_EQ(words_of(period_up_to(octal_game_of("0.77"), 166, true)), "observed 1 from 1");
  EXPECT_EQ(words_of(period_up_to(octal_game_of("0.77"), 167, true)), "proved 1 from 1");
  // The last P-position of Grundy's game that is known is 1222.
  EXPECT_EQ(words_of(period_up_to(game_from(built_in_text("grundy"), 1), 3000, true)), "observed 1 from 1223");
  EXPECT_NE(period_up_to(octal_game_of("0.7"), 24, false, Play::kMisere).status, PeriodStatus::kProved);
}

TEST(PeriodTheorems, OnePileAgreesWithItsTables) {
  int proved = 0;
  for (std::uint64_t seed = 0; seed < setting_or("BOUTON_SEEDS", 24); ++seed) {
    const std::string text = "piles n\n" + random_linear_moves(seed, false);
    SCOPED_TRACE(text);
    const Game game = game_from(text, 1);
    if (!may_prove_period(HeapValues(game, kHeapMemory))) continue;
    const PeriodSearch search{.outcomes = seed % 3 == 0, .max = 300};
    PeriodResult fast;
    PeriodResult plain;
    ASSERT_EQ(input_error_of([&] { fast = find_period(game, search, {}); }) == "no error",
              input_error_of([&] { plain = find_period(game, search, {.engine = Engine::kReference}); }) == "no error");
    EXPECT_EQ(words_of(fast), words_of(plain));
    proved += fast.status == PeriodStatus::kProved ? 1 : 0;
  }
  EXPECT_GT(proved, 0);
}

std::optional<Repeat> plainly_observed(const ValueArray& values, bool outcomes) {
  const Int last = values.size() - 1;
  for (Int period = 1; 3 * period <= last + 1; ++period) {
    const Int saltus = outcomes ? 0 : Int{values[last]} - Int{values[last - period]};
    const Int start = plain_preperiod(values, last, outcomes, period, saltus);
    if (saltus >= 0 && last + 1 - start >= 3 * period && 2 * (last + 1 - start) >= last + 1)
      return {{period, start, saltus}};
  }
  return std::nullopt;
}

TEST(ObservedPeriods, AreTheLeastOverHalfTheRangeAndThreePeriods) {
  bouton::testing::Dice dice(1);
  int found = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const int period = dice.between(1, 14);
    const int start = dice.between(0, 25);
    const int saltus = dice.percent(70) ? 0 : dice.between(1, 100);
    const int ones = dice.between(5, 60);
    ValueArray values(kHeapMemory);
    for (int n = 1, last = dice.between(0, 60); n <= last; ++n)
      values.push(n < start + period || dice.percent(1) ? (dice.percent(ones) ? 1 : 0) : values[n - period] + saltus);
    const bool outcomes = trial % 4 == 0;
    const std::optional<Repeat> expected = plainly_observed(values, outcomes);
    ASSERT_EQ(find_observed_repeat(values, values.size() - 1, outcomes), expected) << trial;
    found += expected ? 1 : 0;
  }
  EXPECT_GT(found, 500);
  EXPECT_LT(found, 2500);
}

}  // namespace
}  // namespace bouton::test
