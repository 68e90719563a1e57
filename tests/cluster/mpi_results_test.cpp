#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/rules/parser.h"
#include "tests/cluster/mpi_run.h"
#include "tests/solve/compare.h"
#include "tests/support/random_rules.h"
#include "verify/catalog/catalog.h"

namespace bouton::test {
namespace {

using ::testing::Contains;
using MpiResults = MpiTest;

int count_shared(const std::vector<Json>& tables, int processes) {
  return static_cast<int>(
      std::ranges::count(tables, Json(processes), [](const Json& one) { return one["processes"]; }));
}

// One launch runs many jobs. Each has a memory limit of its own, which keeps it from being handed out whole with those
// beside it.
std::string job_to_share(const std::string& keys) {
  static int mebibytes = 1000;
  return fmt::format("[[job]]\nmemory = '{}M'\n{}\n", ++mebibytes, keys);
}

// Other rules are not shared, so some files are picked for this.
bool has_only_shapes(const bouton::testing::RandomRules& rules) try {
  const Job job = bouton::testing::job_for(rules.text, rules.piles, rules.bounds);
  return !make_solver({job.game, job.bounds, Play::kNormal, false, {}, nullptr})->may_give_up();
} catch (const NoFastPath&) {
  return false;
}

class MpiCounts : public MpiTest, public ::testing::WithParamInterface<int> {};

INSTANTIATE_TEST_SUITE_P(Processes, MpiCounts, ::testing::Values(2, 3, 5));

TEST_P(MpiCounts, BuiltInGamesAgreeWithOneProcess) {
  std::string suite;
  for (const std::string& game : built_in_game_names()) {
    const bool has_fixed_piles = game == "wythoff" || game == "dynamic";
    if (parse_rules(built_in_source(game)).is_heap_game) continue;
    suite += job_to_share(fmt::format("game = '{}'\nmax = 9\n{}", game, has_fixed_piles ? "" : "piles = 4"));
  }
  write("games.toml", suite);
  EXPECT_GE(count_shared(expect_same(GetParam(), "run games.toml"), GetParam()), 14);
}

TEST_F(MpiResults, HeapGamesRunOnOneProcess) {
  const std::vector<Json> tables = expect_same(2, "verify 0.137 --max 30 --play both --check 'G(n + 1) != G'", 1);
  EXPECT_EQ(count_shared(tables, 2), 0);
  EXPECT_THAT(tables.at(0)["notes"].back().get<std::string>(), HasSubstr("runs on one process of the 2"));
  EXPECT_EQ(expect_same(2, "solve 0.137 --set first=0..12 --total 9").size(), 4);
}

TEST_P(MpiCounts, SharesTotalsStatesMiserePlayAndGrundyValues) {
  std::string suite;
  for (const char* keys :
       {"game = 'nim'\npiles = 4\ntotal = 40", "game = 'nim'\nmax = [40, 70, 130]\ngrundy = true",
        "game = 'staircase'\npiles = 4\ntotal = 30\ngrundy = true", "game = 'staircase'\npiles = 4\nmax = 9",
        "game = 'pointer'\npiles = 4\nmax = 20\ntotal = 50", "game = 'bounded'\npiles = 4\nmax = 20\nset = { k = 3 }"})
    suite += job_to_share(keys);
  write("kinds.toml", suite);
  const std::vector<Json> tables = expect_same(GetParam(), fmt::format("run kinds.toml --threads {}", 6 / GetParam()));
  EXPECT_EQ(count_shared(tables, GetParam()), tables.size());
}

TEST_P(MpiCounts, RandomRulesAgreeWithOneProcess) {
  constexpr int kFiles = kIsSanitized ? 4 : 12;
  std::string suite;
  for (int seed = 100 * GetParam(), files = 0; files < kFiles; ++seed) {
    const bouton::testing::RandomRules rules = bouton::testing::random_rules(seed, false);
    if (rules.piles < 3 || (files < kFiles / 2 && !has_only_shapes(rules))) continue;
    write(fmt::format("{}.game", seed), rules.text);
    std::string keys = fmt::format("game = '{}.game'\npiles = {}\ngrundy = {}", seed, rules.piles, ++files % 2 == 0);
    if (!rules.bounds.max.empty()) keys += fmt::format("\nmax = [{}]", fmt::join(rules.bounds.max, ", "));
    if (rules.bounds.total) keys += fmt::format("\ntotal = {}", *rules.bounds.total);
    suite += job_to_share(keys);
  }
  write("random.toml", suite);
  const Outcome alone = run_on(1, "run random.toml --digest --json");
  const Outcome together = run_on(GetParam(), "run random.toml --digest --json");
  EXPECT_EQ(together.status, alone.status) << together.err;
  EXPECT_EQ(results_of(together), results_of(alone));
  EXPECT_GE(count_shared(json_lines(together.out), GetParam()), kFiles / 4) << together.err;
}

TEST_P(MpiCounts, AFalseClaimHasTheSameCounterexamples) {
  const std::vector<Json> tables = expect_same(
      GetParam(),
      "verify nim --piles 4 --max 31 --show 4 --check 'P iff (xor(a) == 0) != (a[2] % 5 == 1 and a[1] == 31 - a[2])'",
      1);
  expect_fields(tables.at(0), {{"processes", GetParam()}, {"claims", {{{"mismatches", 7 * 32 * 32}}}}});
}

TEST_F(MpiResults, ThereMayBeMoreProcessesThanSlices) {
  EXPECT_EQ(count_shared(expect_same(5, "verify nim --piles 4 --max 1 --checkpoint-every 0 --checkpoint saved$$"), 5),
            2);
}

TEST_F(MpiResults, LongMessagesGoInChunks) {
  const std::string arguments = "verify nim --piles 4 --max 20,20,70,200 --digest --json";
  const Outcome chunked = Process(mpirun("-x BOUTON_MPI_CHUNK=100 -n 3 $PROGRAM " + arguments)).wait();
  EXPECT_EQ(count_shared(json_lines(chunked.out), 3), 2) << chunked.err;
  EXPECT_EQ(results_of(chunked), results_of(run_on(1, arguments)));
}

TEST_F(MpiResults, APlanThatCannotBeSplitSaysSo) {
  const Json table = expect_same(3, "verify nim --piles 4 --max 9 --sorted --play normal").at(0);
  EXPECT_EQ(table["processes"], 1);
  EXPECT_THAT(table["notes"],
              Contains("This table runs on one process of the 3, because sorted positions have no box to cut."));
}

TEST_F(MpiResults, OnlyAClaimThatStaysOnItsPilesIsSplit) {
  const std::string command = "verify pointer --piles 4 --max 9 --where 'min(a) > 0' --check ";
  EXPECT_EQ(expect_same(2, command + "'P iff P(p = 1)'", 1).at(0)["processes"], 2);
  EXPECT_THAT(expect_same(2, command + "'P iff P(a[1] + 1, a[2], a[3], a[4])'", 1).at(0)["notes"],
              Contains(HasSubstr("because the claim check reads other positions")));
}

// The planned region holds these two positions, but play never gets to them.
TEST_F(MpiResults, ASolverThatGivesUpOnOneProcessFallsBack) {
  write("edge.game", R"(piles 3
    require 1 / (if a == [0, 5, 10] or a == [1, 5, 9] then 0 else 1) == 1
    move for i in 1..m, t in 1..a[i]: a[i] -= t
    move where a[1] > 0 and a[2] == 0: a[1] -= 1, a[3] += 1)");
  const Json table = expect_same(3, "solve edge.game --max 8").at(0);
  expect_fields(table, {{"processes", 1}, {"solver", "reference"}});
  EXPECT_THAT(table["notes"].dump(), HasSubstr("one process of the 3, because the rules have an error outside"));
}

TEST_F(MpiResults, FailFastStopsAll) {
  const Outcome outcome = run_on(
      3, "verify nim --piles 4 --max 511 --fail-fast --json --check 'P iff (xor(a) == 0) != (a == [3, 300, 4, 99])'");
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  const Json table = json_lines(outcome.out).at(0);
  expect_fields(table, {{"partial", true}, {"claims", {{{"counterexamples", {{{"piles", {3, 300, 4, 99}}}}}}}}});
  EXPECT_LT(table["positions"], std::uint64_t{1} << 33U);
}

TEST_F(MpiResults, SweepsKeepTheirOrder) {
  const std::vector<Json> tables = expect_same(3, "verify bounded --piles 1..4 --set k=1..5 --max 12");
  EXPECT_EQ(count_shared(tables, 1), 40);
}

TEST_F(MpiResults, ASuiteGoesOnAfterAFailedJob) {
  write("suite.toml", R"([[job]]
    game = "nim"
    piles = "1..4"
    max = 9
    check = "P iff 1 / (a[1] - 7) > 0"
    [[job]]
    game = "pointer"
    piles = "2..4"
    max = 7)");
  EXPECT_GE(expect_same(2, "run suite.toml --junit results.xml", 2).size(), 3);
  EXPECT_EQ(xpath(read_file(folder_.file("results.xml")), "count(//testcase/error)"), "1");
}

TEST_F(MpiResults, OnlyTheFirstProcessNeedsTheFiles) {
  write("own.game", "piles 3\nmove for i in 1..m, t in 1..a[i]: a[i] -= t\n");
  write("own.claims", "let s = xor(a)\nclaim c: P iff s == 0\n");
  write("own.toml", "[[job]]\ngame = 'own.game'\nclaims = 'own.claims'\nmax = 40\n");
  const Outcome outcome =
      Process(mpirun("-n 1 $PROGRAM run own.toml --json : -n 2 --wdir / $PROGRAM run own.toml --json")).wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  expect_fields(json_lines(outcome.out).at(0), {{"processes", 3}, {"claims", {{{"checked", 41 * 41 * 41}}}}});
}

TEST_F(MpiResults, OtherCommandsRunOnce) {
  EXPECT_EQ(run_on(3, "query nim 1,2,4").out, run_text("query nim 1,2,4"));
  const Outcome stored = run_on(2, "solve nim --max 20 -o nim.table");
  EXPECT_THAT(stored.out, HasSubstr("one process of the 2, because a stored table"));
  EXPECT_EQ(run_on(1, "audit nim.table").status, 0);
}

}  // namespace
}  // namespace bouton::test
