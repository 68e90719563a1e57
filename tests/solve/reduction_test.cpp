// Folds of generators in vector code, against the scalar evaluator.
#include "core/terms/reduction.h"

#include <gtest/gtest.h>

#include "core/lanes/kernels.h"
#include "core/terms/scalar_machine.h"
#include "tests/solve/compare.h"

namespace bouton::testing {
namespace {

// Returns how many of the 12 inputs the reduction answered, or -1 if there is none.
int folds_answered(const std::string& fold) {
  SCOPED_TRACE(fold);
  const Job job = job_for(
      "piles x, y\nparam S = [i * 7 % 311 for i in 1..300]\nlet g(n) = if n < 2 then n else g(n / 2)\n"
      "let f = " +
          fold + "\nmove: x -= 1",
      2, {{3, 2}, {}});
  const Opaque opaque{&job.game.rules->lets.at(1).body, {{Opaque::Kind::kPile, 0}, {Opaque::Kind::kPile, 1}}, {}, {}};
  ScalarMachine machine(job.game);
  const auto reduction = Reduction::of(job.game, machine.evaluator(), {opaque, 0, {}, {{0, 3}, {0, 2}}});
  if (!reduction) return -1;
  EXPECT_EQ(reduction->run(machine, std::vector<Int>{4, 0}), std::nullopt);
  int answered = 0;
  for (Int cell = 0; cell < 12; ++cell) {
    const std::vector<Int> inputs{cell % 4, cell / 4};
    std::optional<Int> expected;
    try {
      expected = evaluate_opaque(machine.evaluator(), job.game, opaque, inputs);
    } catch (const RuleError&) {
      // It must then give no answer.
    }
    std::optional<Int> found;
    for_each_instruction_set([&] {
      found = reduction->run(machine, inputs);
      EXPECT_EQ(found ? found : expected, expected) << "at " << inputs[0] << ", " << inputs[1];
    });
    answered += found ? 1 : 0;
  }
  return answered;
}

TEST(Reduction, AgreesWithTheEvaluator) {
  for (const char* const fold : {
           "count(xor(y, i) % 7 < x for i in 1..2100)",
           "sum(i * j - x for i in -9..30, j in y..i where (i + j) % 3 != x)",
           "sum([30000 - i * y for i in 1..700 * x])",
           "max(s % (x + 9) - y for s in S where s > 90 * x)",
           "min(gcd(i, 60 + y) - S[i] for i in 1..99 + x)",
           "xor(i * (y + 7000000000) + j for i in x..1024 + y, j in 1..3)",
           "any(i * i == 900 * (x + y) for i in 1..200)",
           "all(is_prime(i) implies i % 50 != x + y for i in 4..70)",
           "sum(x for i in 1..100 + y)",
           "sum(g(i) * y for i in 1..100)",
       }) {
    EXPECT_EQ(folds_answered(fold), 12);
  }
}

TEST(Reduction, LeavesErrorsToTheEvaluator) {
  EXPECT_EQ(folds_answered("sum(1000 / (i - 100 * x * y) for i in 1..100)"), 11);
  EXPECT_EQ(folds_answered("max(i for i in 1..100 where i > 40 * x)"), 9);
  EXPECT_EQ(folds_answered("count(i > j for j in 1..2, i in 1..100 / x)"), 9);
  // The lanes go through i, but the item that decides comes after the one that is an error.
  EXPECT_EQ(folds_answered("any(i / (x + 2 - j) == 50 for i in 1..100, j in 1..2)"), 9);
  EXPECT_EQ(folds_answered("sum(i * 4000000000000000000 for i in 1..100)"), -1);
  EXPECT_EQ(folds_answered("gcd(i for i in x..100)"), -1);
}

}  // namespace
}  // namespace bouton::testing
