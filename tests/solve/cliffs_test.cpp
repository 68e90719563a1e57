// Jobs on each side of a limit of the planner. The path shows that there is no step in the cost; nothing is timed.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/plan/plan.h"
#include "core/solve/candidates.h"
#include "core/terms/reduction.h"
#include "tests/solve/compare.h"
#include "verify/run/fast_run.h"
#include "verify/run/run_job.h"

namespace bouton::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Job cube_job(const std::string& rules, int piles, Int max, Variant variant = {}) {
  return job_for(rules, piles, {std::vector<Int>(piles, max), {}}, variant);
}

Candidates candidates_of(const Job& job) {
  return find_candidates({job.game, job.bounds, job.play, job.grundy, {}}, true);
}

std::vector<const Expr*> calls_of_claim(const Job& job) {
  const Plan plan = make_plan(job.game, job.bounds, {});
  Terms& terms = plan.grid->terms();
  Failures failures(terms);
  const Term holds =
      failures.open(plan.grid->claim_evaluator(0, false).evaluate(job.game.rules->claims[0].condition)).term;
  Program program(terms, [](int) { return 0; });
  std::vector<const Expr*> calls;
  for (const Register at : program.needed_for({program.compile(holds)})) {
    if (is_call(program[at].op)) calls.push_back(program.call_of(program[at]).opaque.expr);
  }
  return calls;
}

bool claim_has_call(const Job& job) { return !calls_of_claim(job).empty(); }

TEST(Cliffs, AListInPlaceOfARangeIsARay) {
  const Job job = cube_job(
      "piles 1..\nmove for i in 1..m, t in [u for u in 1..a[i]]: a[i] -= t\nclaim c: P iff xor(a) == 0", 3, 65);
  EXPECT_THAT(explain_job(job).paths, ::testing::ElementsAre("ray"));
  EXPECT_EQ(run_job(job).tally.p_positions, 4108);
}

TEST(Cliffs, AListOfStepsMayHaveAnyLength) {
  const std::string rules =
      "piles n\nparam S = [(70001 - i) * (70001 - i) for i in 1..70000]\nmove for t in S: n -= t\n";
  const Job job = cube_job(rules, 1, 20000);
  EXPECT_THAT(explain_job(job).paths.at(0), Not(HasSubstr("loop")));
  EXPECT_EQ(run_job(job).tally.digest,
            run_job(cube_job("piles n\nmove for r in 1..isqrt(n): n -= r * r\n", 1, 20000)).tally.digest);
}

TEST(Cliffs, InALongListIsOneOperation) {
  const Job job = cube_job(
      "piles n\nmove for t in 1..3: n -= t\nparam S = [4 * i for i in 0..39999]\nclaim c: P iff n in S", 1, 159999);
  EXPECT_FALSE(claim_has_call(job));
  EXPECT_LT(explain_job(job).estimate.memory, 16e6);
  EXPECT_EQ(run_job(job).tally.claims.at(0).mismatches, 0);
}

TEST(Cliffs, AnIndexThatDependsOnThePosition) {
  const Job job = cube_job(R"(piles 4
let next(i) = [j for j in 1..m where j > i and a[j] > 0][1]
move for i in 1..m, t in 1..a[i]: a[i] -= t
move for i in 1..m - 1, s in 1..a[i], t in 1..(if any(a[j] > 0 for j in i + 1..m) then a[next(i)] else 0):
    a[i] -= s, a[next(i)] -= t)",
                           4, 16);
  EXPECT_EQ(run_job(job).tally.p_positions, 305);
}

TEST(Cliffs, FamiliesShareTheirSetsOfPlanes) {
  const Job job = cube_job("piles n\nstate ban in 0..4200\nmove where ban != n: n -= 1, ban = any", 1, 2);
  const Plan plan = make_plan(job.game, job.bounds, {});
  ASSERT_EQ(plan.families.size(), 4201U);
  EXPECT_EQ(plan.families.front().shapes.value().at(0).planes, plan.families.back().shapes.value().at(0).planes);
  // Each state of 0, and the one that bars the move from 1 or 2.
  EXPECT_EQ(run_job(job).tally.p_positions, 4201 + 2);
}

TEST(Cliffs, AStateThatCountsRoundMayHavePlanes) {
  const std::string rules =
      "piles x, y\nstate s in 0..40\nmove for t in 1..x: x -= t, s = (s + 1) % 41\nmove for t in 1..y where s != 3: y "
      "-= t";
  const Job job = cube_job(rules, 2, 3000);
  EXPECT_EQ(candidates_of(job).solvers[0]->grid().plane_count(), 41U);
}

TEST(Cliffs, ManyPlanesKeepTheirShapesOnAnyNumberOfThreads) {
  const auto rules = [](int states, int takes) {
    return fmt::format(
        "piles x, y\nstate s in 0..{0} - 1\nmove for t in 1..{1}: x -= t, s = (s + t) % {0}\n"
        "move where s == 7: y -= 1, s = any",
        states, takes);
  };
  Job job = cube_job(rules(1100, 9), 2, 400);
  EXPECT_THAT(explain_job(job).paths.at(0), HasSubstr("fixed step"));
  job = cube_job(rules(25000, 8), 2, 200);
  job.threads = 16;
  EXPECT_THAT(explain_job(job).paths.at(0), HasSubstr("fixed step"));
}

TEST(Cliffs, LongListsInClaimsAreUnrolledWhereThatIsQuicker) {
  std::size_t turn = 0;
  const auto check = [&](const std::string& claim, const std::vector<Int>& max, const std::vector<Int>& large) {
    SCOPED_TRACE(claim);
    const std::string rules =
        "piles 2..\nparam S = [[i, i * i % 11] for i in 1..300]\nmove: a[1] -= 1\nclaim c: " + claim;
    const auto piles = static_cast<int>(max.size());
    EXPECT_FALSE(claim_has_call(job_for(rules, piles, {large, {}})));
    EXPECT_FALSE(claim_has_call(job_for(rules, piles, {max, {}})));
    EXPECT_NE(expect_agrees_once(job_for(rules, piles, {max, {}}), turn++).paths, "reference");
  };
  check("count(xor(a[2], i) < a[1] for i in 1..a[1]) % 3 != 1", {70, 90}, {500, 3000});
  check("S[(a[1] + 9 * a[2]) % 300 + 1][2] != a[2]", {40, 40}, {400, 400});
  std::vector<Int> many(17, 0);
  std::fill_n(many.begin(), 6, 3);
  check("sorted(a)[14] + mex(a) != 4", many, std::vector<Int>(17, 2));
}

TEST(Cliffs, ALongGeneratorIsACallOfItsOwn) {
  for (const char* const claim : {
           "count(xor(y, i) % 7 < x for i in 1..20000) % 5 < 2",
           "sum(i * j - x for i in 1..150, j in 1..150 where (i + j) % 3 != y) % 7 < 3",
       }) {
    const Job job = job_for(fmt::format("piles x, y\nmove: x -= 1\nclaim c: {}", claim), 2, {{2, 1}, {}});
    EXPECT_TRUE(folds_generator(*calls_of_claim(job).at(0))) << claim;
    Job slow = job;
    slow.engine = Engine::kReference;
    EXPECT_EQ(run_job(job).tally.claims.at(0).mismatches, run_job(slow).tally.claims.at(0).mismatches) << claim;
  }
}

TEST(Cliffs, AListOfVectorsMayHaveAnyLength) {
  const auto job_with = [](int count) {
    return cube_job(fmt::format("piles x, y\nparam S = [[i / 9 + 1, i * i % 13] for i in 1..{}]\n"
                                "move for (s, t) in S: x -= s, y -= t",
                                count),
                    2, 30);
  };
  EXPECT_THAT(explain_job(job_with(66000)).paths.at(0), Not(HasSubstr("interpreted")));
  EXPECT_EQ(run_job(job_with(66000)).tally.digest, run_job(job_with(300)).tally.digest);
}

TEST(Cliffs, AStateThatMayBecomeAnyHasAnAxisWherePlanesAreABurden) {
  for (const char* const moves : {
           "move for t in 1..x where (x * t + s) % 97 < 40: x -= t, s = any",
           "move for t in 1..2: x -= t, s = (s + x) % 4201\nmove where s == 5: x -= 3, s = any",
       }) {
    const Job job = cube_job(fmt::format("piles x\nstate s in 0..4200\n{}", moves), 1, 9);
    const Plan plan = make_plan(job.game, job.bounds, {});
    EXPECT_EQ(plan.grid->plane_count(), 1U) << moves;
    for (const PlannedFamily& planned : plan.families) EXPECT_TRUE(planned.family.has_value()) << moves;
  }
}

TEST(Cliffs, AnyAlongAnAxisAgreesWithTheReference) {
  const std::string rules = R"(piles x
state s in 3..44
require s % 5 != 1 or x > 4
move for t in 1..x where (x * t + s) % 7 < 2: x -= t, s = any
move where s > 20: x -= 2, s = s - 9
claim c: P)";
  for (const Variant variant : {Variant{}, {Play::kMisere}, {Play::kMisere, true}}) {
    const Job job = cube_job(rules, 1, 9, variant);
    for (const bool pulls : {false, true}) {
      Problem problem{job.game, job.bounds, job.play, job.grundy, {}};
      problem.cut.prefers_row_pull = pulls;
      const auto solvers = pulling_solvers(problem, make_plan(job.game, job.bounds, {}, States::kManyAsAxes));
      ASSERT_EQ(solvers[0]->grid().plane_count(), 1U);
      Job slow = job;
      slow.engine = Engine::kReference;
      EXPECT_EQ(FastRun(job, *solvers[0]).run().tally.digest, run_job(slow).tally.digest);
    }
  }
}

TEST(Cliffs, CostlyGuardsOfMovesAgreeWithTheReference) {
  std::size_t turn = 0;
  for (const char* const move : {
           "for t in 1..y where any(xor(y, i) == t for i in 1..x): y -= t",
           "for t in 1..x where ones(x - t + y) == 3: x -= t",
           // Neither call would end where it is not reached.
           "where x <= y and count(t % 3 == 0 for t in 1..pow(2, x)) >= 1: x -= 1",
           "for t in 1..x where (x - t) % 2 == 0 and half(x - t) != 2: x -= t",
       }) {
    const std::string rules = fmt::format(
        "piles x, y\nlet ones(n) = if n < 2 then n else ones(n / 2) + n % 2\nlet half(k) = if k == 0 then 0 else "
        "half(k - 2) + 1\nmove {}\nclaim c: P",
        move);
    EXPECT_NE(expect_agrees_once(job_for(rules, 2, {{turn == 2 ? 50 : 70, 9}, {}}), turn).paths, "error") << move;
    ++turn;
  }
}

TEST(Cliffs, TrialsOfCallsShareOneBudget) {
  const Job job = job_for(
      "piles x, y\nmove: x -= 1\nclaim c where x < y: all(count(t > i for t in 1..pow(2, x)) >= 0 for i in 1..40)", 2,
      {{50, 3}, {}});
  const Plan plan = make_plan(job.game, job.bounds, {});
  SymbolicEvaluator evaluator = plan.grid->claim_evaluator(0, false);
  evaluator.under(plan.grid->terms().less(plan.grid->coordinates()[0], plan.grid->coordinates()[1]),
                  job.game.rules->claims[0].condition);
  EXPECT_LT(plan.grid->terms().steps_for_trials() + plan.grid->terms().steps_for_tables(), 9'000'000U);
}

TEST(Loops, DivideAndRankAsTheReferenceDoes) {
  std::size_t turn = 0;
  for (const char* const moves : {
           "move for i in 1..m, d in 1..a[i] where (sum(a) + d) % 3 != 0: a[i] -= a[i] / d",
           "move for i in 1..m, d in 1..a[i] where (d - sum(a)) % 7 < 3 + (d - 2 * sum(a)) / 5 % 2: a[i] -= d",
           ("move for i in 1..m, d in 1..a[i] where (d - sum(a) * 3000000000) % (d + 1) != (3 - sum(a)) / d + 1: "
            "a[i] -= d"),
           "move for i in 1..m, d in 1..a[i] where (d - sum(a)) / 4 % 8 >= (d * 60000000 + sum(a)) % 11 / 3: a[i] -= d",
           "move for i in 1..m, j in 1..m, d in 1..a[i] where i != j: a[i] -= d, a[j] -= d * d % 5",
       }) {
    SCOPED_TRACE(moves);
    const std::string rules = std::string("piles 1..\nsymmetric\nclaim c: P\n") + moves;
    for (const Variant variant :
         {Variant{}, {Play::kNormal, false, true}, {Play::kMisere, false, true}, {Play::kNormal, true, true}}) {
      for (const Bounds& bounds : {Bounds{{10, 10, 10}, {}}, Bounds{{}, 7}}) {
        const Job job = job_for(rules, bounds.total ? 5 : 3, bounds, variant);
        EXPECT_THAT(expect_agrees_once(job, turn++).paths, HasSubstr("loop over the moves"));
      }
    }
  }
}

TEST(Reasoning, GivesALayoutForGrundyValuesWhereTryingFindsNone) {
  const Variant values{Play::kNormal, true};
  const std::string trades =
      "piles x, y\nmove for t in 1..x, r in 0..x: x -= t + r, y += r\nmove for t in 1..y, r in 0..y: y -= t + r, x += "
      "r\nclaim c: G == 1";
  const std::string coins =
      "piles 1..\nrequire max(a) <= 1\nmove for k in 1..m, j in 1..k - 1, i in 1..j - 1: a[k] -= 1, a[j] = 1 - a[j], "
      "a[i] = 1 - a[i]\nclaim c: G == 1";
  for (Job job : {cube_job(trades, 2, 9, values), cube_job(coins, 10, 1, values)}) {
    job.digest = true;
    EXPECT_EQ(explain_job(job).solver, "tiles");
    const Tally fast = run_job(job).tally;
    job.engine = Engine::kReference;
    EXPECT_EQ(fast.digest, run_job(job).tally.digest);
  }
}

TEST(Reasoning, KeepsCasesApartWhereTheyWouldMultiply) {
  const Job job = cube_job(R"(piles 3
let middle = sum(a) - min(a) - max(a)
move for i in 1..3, t in 1..a[i]: a[i] -= t
move where max(a) > 0 and (min(a) == middle or middle == max(a)): a = [0, 0, 0]
claim c: P)",
                           3, 9);
  EXPECT_THAT(expect_push_agrees(job), HasSubstr("push"));
}

TEST(SlowPaths, DoNotIncludeTheStepsOfASortedTable) {
  const Job job = cube_job("piles 1..\nsymmetric\nmove for i in 1..m where a[i] > 0: a[i] = a[i] / 2", 4, 12,
                           {Play::kNormal, false, true});
  const Explanation explanation = explain_job(job);
  EXPECT_THAT(explanation.paths, ::testing::ElementsAre("step, a block at a time"));
  EXPECT_THAT(explanation.notes, ::testing::Each(Not(HasSubstr("slow path"))));
}

}  // namespace
}  // namespace bouton::testing
