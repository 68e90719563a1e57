// Moves with no shape, pulled for a whole row at once.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/solve/compare.h"
#include "verify/run/run_job.h"

namespace bouton::testing {
namespace {

constexpr const char* kPulled = "loop over the moves of a whole row";

void expect_pull_agrees(const std::string& rules, const Bounds& bounds, Cut cut = {}) {
  SCOPED_TRACE(rules);
  cut.prefers_row_pull = true;
  for (const Play play : {Play::kNormal, Play::kMisere}) {
    const Job job = job_for(rules + "\nclaim c: P", static_cast<int>(bounds.max.size()), bounds, {play});
    EXPECT_THAT(expect_cut_agrees(job, cut), ::testing::HasSubstr(kPulled));
  }
}

TEST(RowPull, AgreesWithTheReference) {
  for (const std::string moves : {
           "move for d in 1..x where (x + y + d) % 3 != 0: x -= x / d",
           // A shift, ends that vary along the row, and moves that stay in it.
           ("move for s in 0..x, t in y / 2..min(y, x + 70) - 1 where s + t > 0 and gcd(s + x, y - t) == 2: "
            "x -= s, y -= t"),
           "move for t in x - y..y - 60 where t > 0 and (t * y) % 5 == 1: x -= t * t % 7 + 1, y -= t",
           // All cells of the row go to one.
           "move for t in 1..x where (x * t + y) % 4 == 0 and t * 17 % 131 <= y: x -= t, y = t * 17 % 131",
           // Only a condition that varies along the row keeps the option in the table.
           "move for t in 1..x where y + t * t % 67 <= 130 and (y * t) % 3 == 0: x -= t, y += t * t % 67",
           // The loops are unsure at x == 3, where the rules have no error.
           "move for d in 1..x where y * y % 4 != 2 or 1 / (x - 3) > 0: x -= x / d",
       }) {
    expect_pull_agrees("piles x, y\nmove for d in 1..3: y -= y / (d + 1) + 1\n" + moves, {{7, 130}, {}});
  }
}

TEST(RowPull, TakesStatesLimitsAndJoinedRows) {
  const std::string quotient =
      "piles 1..\nmove for i in 1..m, d in 1..a[i] where (sum(a) + d) % 3 != 0: a[i] -= a[i] / d";
  expect_pull_agrees(quotient, {{5, 4, 26}, 28});
  expect_pull_agrees(quotient, {{3, 4, 4, 4}, {}}, {1});
  expect_pull_agrees(
      "piles x, y\nstate s in 0..2\nmove for t in 1..x where t * y % 4 != s: x -= x / t, s = (t + y) % 3\n"
      "move where y % 7 == x: y -= 1, s = any",
      {{6, 70}, {}}, {1});
}

TEST(RowPull, CutsALongRowIntoStretches) {
  expect_pull_agrees(
      "piles x, y\nmove for t in 1..x where (t * y + x) % 7 < 3: x -= t, y -= t * t * 300 % 2111\n"
      "move for t in 1..2 where y % 11 > t * x: y -= t",
      {{3, 2200}, {}}, {1});
}

TEST(RowPull, IsChosenOnlyWhereManyCellsAreOpen) {
  const std::string rules = "piles x, y\nmove for d in 1..x where (x + y + d) % 3 != 0: x -= x / d\n";
  EXPECT_EQ(explain_job(job_for(rules, 2, {{300, 300}, {}})).paths.at(0), kPulled);
  EXPECT_EQ(explain_job(job_for(rules + "move for t in 1..y: y -= t", 2, {{300, 300}, {}})).paths.at(0),
            "compiled loop over the moves");
}

}  // namespace
}  // namespace bouton::testing
