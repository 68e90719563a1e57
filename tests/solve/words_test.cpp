// The notation of papers on the fast paths.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "core/solve/symmetry.h"
#include "tests/solve/compare.h"
#include "tests/support/random_rules.h"
#include "tests/support/random_text.h"
#include "verify/run/run_job.h"

namespace bouton::testing {
namespace {

TEST(RandomWords, AgreeWithTheReference) {
#ifdef BOUTON_SANITIZED
  std::uint64_t seeds = 16;
#else
  std::uint64_t seeds = 80;
#endif
  std::uint64_t first = 0;
  if (const char* const wanted = std::getenv("BOUTON_SEEDS")) seeds = std::stoull(wanted);
  if (const char* const wanted = std::getenv("BOUTON_FIRST_SEED")) first = std::stoull(wanted);
  std::uint64_t fast = 0;
  for (std::uint64_t seed = first; seed < first + seeds && !HasFailure(); ++seed) {
    Dice dice(~seed);
    const RandomRules rules = random_words(seed, seed % 4 == 3);
    const Variant variant{dice.percent(50) ? Play::kNormal : Play::kMisere, dice.percent(30), rules.symmetric};
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, rules.text));
    std::string paths;
    ASSERT_NO_THROW(
        paths = expect_agrees_once(job_for(rules.text, rules.piles, rules.bounds, variant), dice.between(0, 1'000'000))
                    .paths);
    fast += paths != "reference" && paths != "error" ? 1 : 0;
  }
  fmt::print("{} of {} files ran fast\n", fast, seeds);
  if (seeds >= 20) {
    EXPECT_GE(10 * fast, 6 * seeds);
  }
}

TEST(Words, AreSolvedAsTheirPlainFormsAre) {
  const std::string rays = "move for t in 1..x: x -= t\nmove for t in 1..y: y -= t\n";
  for (const auto& [words, plain] : std::initializer_list<std::pair<std::string, std::string>>{
           {"move for (s, t) in [(2, 1), (1, 3)]: x -= s, y -= t",
            "move for v in [[2, 1], [1, 3]]: x -= v[1], y -= v[2]"},
           {"terminal x + y <= 2\nterminal x == 7\n" + rays,
            "move for t in 1..x where x + y > 2 and x != 7: x -= t\nmove for t in 1..y where x + y > 2 and x != 7: y "
            "-= t"},
           {"move for t in divisors(x + 1): y -= t", "move for t in 1..x + 1 where (x + 1) % t == 0: y -= t"},
           {"move for t in 2..y where is_prime(t): y -= t",
            "move for t in 2..y where all(t % d != 0 for d in 2..t - 1): y -= t"}}) {
    SCOPED_TRACE(words);
    const auto solve = [](const std::string& moves) {
      return run_job(job_for("piles x, y\n" + moves, 2, {{40, 70}, {}}));
    };
    const JobResult found = solve(words);
    const JobResult expected = solve(plain);
    EXPECT_EQ(found.solver, expected.solver);
    EXPECT_EQ(found.paths, expected.paths);
    EXPECT_EQ(found.tally.digest, expected.tally.digest);
    EXPECT_EQ(found.tally.p_positions, expected.tally.p_positions);
  }
}

TEST(Words, DenseListsOfAmountsArePushedAWordAtATime) {
  for (const auto& [rules, bounds] : std::initializer_list<std::pair<std::string, Bounds>>{
           {"piles n\nmove for t in 2..n where is_prime(t): n -= t", {{500}, {}}},
           {"piles n\nstate s in 0..2\nmove for t in 70..n where is_prime(t): n -= t, s = (s + 1) % 3", {{300}, {}}},
           {"piles x, y\nmove for t in 1..y where is_prime(t + 2): y -= t, x -= 1\nmove: y -= 4", {{3, 200}, {}}}}) {
    SCOPED_TRACE(rules);
    EXPECT_THAT(expect_push_agrees(job_for(rules + "\nclaim c: P", static_cast<int>(bounds.max.size()), bounds)),
                ::testing::HasSubstr("pushed"));
  }
}

TEST(Words, CountInTheTestOfSymmetryByForm) {
  const auto is_symmetric = [](const std::string& rules) {
    return is_symmetric_by_form(job_for(rules, 2, {{3, 3}, {}}).game);
  };
  const std::string named = "piles x, y\nmove: x -= 1\nmove: y -= 1\n";
  const std::string anonymous = "piles 2\nmove for i in 1..m, (s, t) in [(1, 2)]: a[i] -= s + t\n";
  EXPECT_TRUE(is_symmetric(named + "terminal x == 3\nterminal y == 3"));
  EXPECT_FALSE(is_symmetric(named + "terminal x == 3"));
  EXPECT_TRUE(is_symmetric(anonymous + "let f(L) = lcm(L)\nterminal f(a) == 6"));
  EXPECT_FALSE(is_symmetric(anonymous + "let f(L) = L[1]\nterminal f(a) == 6"));
  EXPECT_FALSE(is_symmetric(anonymous + "terminal sum(a[1..1]) == 6"));
  EXPECT_FALSE(is_symmetric(anonymous + "terminal any(s > t for (s, t) in [a])"));
  EXPECT_FALSE(
      is_symmetric(named + "let f(n) = if n > 0 then g(n - 1) else 0\nlet g(n) = x + f(n)\nterminal f(1) == 2"));
}

}  // namespace
}  // namespace bouton::testing
