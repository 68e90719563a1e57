#include <fmt/format.h>

#include <cstdlib>

#include "tests/cli/readers.h"

namespace bouton::test {
namespace {

class Cases : public testing::TestWithParam<std::tuple<std::string, std::string>> {};

TEST_P(Cases, GiveTheRecordedResults) {
  const auto& [group, engine] = GetParam();
  setenv("SOURCE", BOUTON_SOURCE_DIR, 1);  // for the cases that name a file
  int count = 0;
  for (const Json& record : json_lines(read_file(BOUTON_SOURCE_DIR "/tests/data/cases.jsonl"))) {
    if (record["group"] != group) continue;
    const std::string arguments =
        fmt::format("verify {} --digest --engine {}", record["arguments"].get<std::string>(), engine);
    const std::vector<Json> tables = run_json(arguments, record["status"]);
    expect_fields(tables, record["results"], arguments);
    for (const Json& table : tables) EXPECT_EQ(table["solver"] == "reference", engine == "reference") << arguments;
    ++count;
  }
  EXPECT_GT(count, 0);
}

INSTANTIATE_TEST_SUITE_P(Verify, Cases,
                         testing::Combine(testing::Values("core", "catalog", "sorted", "grundy", "words", "heaps",
                                                          "kinds"),
                                          testing::Values("fast", "reference")),
                         [](const auto& info) { return std::get<0>(info.param) + "_" + std::get<1>(info.param); });

TEST(Verify, JsonHasEveryPromisedField) {
  const Json table = run_json("verify pointer --piles 3 --max 7 --check 'P iff a[p] == 1' --show 1 --digest", 1).at(0);
  expect_fields(table, Json::parse(R"({"game": "pointer", "piles": 3, "max": [7, 7, 7], "total": null, "sorted": false,
      "params": {}, "play": "normal", "positions": 1347, "p_positions": 153, "digest": "20008b0e0a75ceea",
      "processes": 1, "partial": false, "version": ")" BOUTON_VERSION R"(",
      "claims": [{"name": "check", "status": "fails", "checked": 1347, "mismatches": 45,
                  "counterexamples": [{"piles": [0, 0, 0], "state": {"p": 1}, "outcome": "P"}]}]})"));
  EXPECT_TRUE(table.at("seconds").is_number() && table.at("threads").is_number() &&
              table.at("instruction_set").is_string());
}

TEST(Verify, TheRulesHashFollowsTheRulesAlone) {
  const TempDir folder;
  const auto hash = [&](const std::string& rules) {
    return run_json("solve " + folder.write("a.game", rules) + " --max 3").at(0).at("rules_hash").get<std::string>();
  };
  const std::string plain = hash("piles n\nmove for t in 1..2: n -= t\n");
  EXPECT_EQ(plain, hash("# two\npiles n\nmove for t in 1..2:  n -= t\nclaim c: P\n"));
  EXPECT_NE(plain, hash("piles n\nmove for t in 1..3: n -= t\n"));
}

TEST(Verify, TheReportNamesWhatWasCheckedAndEndsWithASentenceToCite) {
  const std::string text = run_text("verify bounded --piles 2 --max 9 --set k=2 --play misere --where 'a[1] > 4'");
  EXPECT_THAT(text, HasSubstr("bounded (k=2), 2 piles, each at most 9, misere play"));
  EXPECT_THAT(text, HasSubstr("claim residues-misere [folklore]"));
  EXPECT_THAT(text, HasSubstr("holds: checked on 50 positions that met the hypothesis"));
  EXPECT_THAT(text, HasSubstr("t in 1..k: a[i] -= t\n             solved as: "));
  EXPECT_THAT(text, testing::EndsWith(
                        "in misere play on 50 positions (2 piles, each at most 9, k=2) with bouton " BOUTON_VERSION
                        ", and no counterexample was found.\n"));
}

TEST(Verify, ACounterexampleSaysWhy) {
  const std::string text = run_text("verify nim --piles 2 --max 9 --check 'P iff a[1] == 1'", 1);
  EXPECT_THAT(text, HasSubstr("(0, 0) is P: there is no move, in normal play"));
  EXPECT_THAT(text, HasSubstr("(1, 2) is N: a winning move is to (1, 1) (take 1 from pile 2)"));
  EXPECT_THAT(text, HasSubstr("(2, 2) is P: all 4 options are N"));
  EXPECT_THAT(text, Not(HasSubstr("no counterexample")));
}

TEST(Verify, AClaimThatNoPositionMeetsIsNotChecked) {
  const std::string text = run_text("verify nim --max 3 --where 'a[1] > 3'", 2);
  EXPECT_THAT(text, HasSubstr("not checked"));
  EXPECT_THAT(text, Not(HasSubstr("holds")));
  const auto tables = run_json("verify pointer-modular-fixed --max 3 --set x=2..3 --claim forced");
  expect_fields(tables, Json::parse(R"([{"claims": [{"status": "not checked"}]}, {"claims": [{"status": "holds"}]}])"));
}

std::string claims_run(const std::string& arguments) {
  std::string names;
  for (const Json& table : run_json("verify " + arguments + " --max 2")) {
    names += table["play"].get<std::string>() + ":";
    for (const Json& claim : table["claims"]) names += claim["name"].get<std::string>() + " ";
  }
  return names;
}

TEST(Verify, FlagsChooseClaimsAndConventions) {
  const TempDir folder;
  const std::string file = folder.write("mine.claims", "let s = xor(a)\nclaim mine: G == s\n");
  EXPECT_EQ(claims_run("nim"), "normal:bouton misere:bouton-misere ");
  EXPECT_EQ(claims_run("nim --grundy"), "normal:bouton grundy misere:bouton-misere ");
  EXPECT_EQ(claims_run("nim --claim bouton-misere --claim grundy"), "normal:grundy misere:bouton-misere ");
  EXPECT_EQ(claims_run("nim --play misère"), "misere:bouton-misere ");
  EXPECT_EQ(claims_run("nim --check 'P or N' --play both"), "normal:check misere:check ");
  EXPECT_EQ(claims_run("nim --claims " + file), "normal:mine ");
  EXPECT_EQ(claims_run("nim --claims " + file + " --check 'P iff s == 0'"), "normal:mine check ");
  EXPECT_EQ(claims_run("pointer --play both"), "normal:parity misere:");
}

TEST(Verify, AHypothesisMayUseGrundyValues) {
  expect_fields(run_json("verify nim --piles 2 --max 3 --claim bouton --where 'G == 1'").at(0),
                Json::parse(R"({"claims": [{"checked": 4, "mismatches": 0}]})"));
}

TEST(Verify, WithoutBoundsItPicksSomeAndPrintsThem) {
  EXPECT_THAT(run_text("verify nim --memory 2M"), HasSubstr("none were given, so these are --piles 3 --max "));
  EXPECT_THAT(run_text("verify nim --piles 40 --memory 2M --play normal"), HasSubstr("--piles 40 --total "));
}

TEST(Verify, FailFastStopsAndSaysSo) {
  const auto tables = run_json("verify nim --piles 2 --max 1e6 --check P --play both --fail-fast", 1);
  ASSERT_EQ(tables.size(), 1);
  EXPECT_EQ(tables[0]["partial"], true);
  EXPECT_THAT(run_text("verify nim --piles 2 --max 1e6 --check P --fail-fast", 1), HasSubstr("counts are partial"));
}

TEST(Verify, AFalseSymmetryIsRefused) {
  const TempDir folder;
  const std::string game = folder.write("a.game", "piles x, y\nsymmetric\nmove: x -= 1\nclaim c: P or N\n");
  expect_refusal("verify " + game + " --max 3", "symmetric");
}

TEST(Sweep, TablesComeInAFixedOrderLessThoseRuledOut) {
  for (const int threads : {1, 2, 7}) {
    std::string order;
    for (const Json& table : run_json(
             fmt::format("verify blocking --piles 1..2 --set k=1..3 --set n=2..3 --max 5 --threads {}", threads))) {
      order += fmt::format("{}{}{} ", table["piles"].dump(), table["params"]["n"].dump(), table["params"]["k"].dump());
    }
    EXPECT_EQ(order, "121 131 132 221 231 232 ");
  }
}

TEST(Sweep, EndsWithASummaryAndCitesOnlyWhatWasChecked) {
  const std::string full = run_text("verify bounded --piles 1..2 --set k=1..3 --max 9 --play normal");
  EXPECT_THAT(full, HasSubstr("Summary of 6 tables"));
  EXPECT_THAT(full, HasSubstr("on 330 positions (1..2 piles, each at most 9, for 1 <= k <= 3)"));
  EXPECT_THAT(run_text("verify blocking --piles 1 --set k=1..2 --set n=2..3 --max 5"),
              HasSubstr("(1 pile, at most 5, for 2 <= n <= 3 and 1 <= k <= n - 1)"));
}

TEST(Sweep, AFaultNamesItsTableAfterTheResultsBeforeIt) {
  const Outcome outcome = run_bouton("verify bounded --piles 1 --max 5 --set k=1..9 --check '1 / (k - 4) < 5' --json");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(json_lines(outcome.out).size(), 3);
  EXPECT_THAT(outcome.err, HasSubstr("bounded (k=4)"));
}

TEST(Sweep, ATableThatCannotFitIsRefusedBeforeAnyIsSolved) {
  expect_refusal("verify nim --piles 1..6 --max 1023", "--max", 3);
}

TEST(Solve, CountsInNormalPlayAndChecksNothing) {
  expect_fields(run_json("solve nim --max 3,3"),
                Json::parse(R"([{"play": "normal", "piles": 2, "p_positions": 4, "claims": []}])"));
  EXPECT_THAT(run_text("solve wythoff --total 3 --play misere"), HasSubstr("10, with 2 P-positions"));
}

TEST(Solve, AListParamIsNotASweep) {
  const TempDir folder;
  const std::string game = folder.write("take.game", "piles n\nparam S = [1]\nmove for t in S: n -= t\n");
  expect_fields(run_json("solve " + game + " --max 8 --set S=1..2"),
                Json::parse(R"([{"game": "take", "params": {"S": [1, 2]}, "p_positions": 3}])"));
}

TEST(Catalog, ListNamesEveryGameAndShowGivesAFileThatRuns) {
  EXPECT_THAT(run_text("list"), HasSubstr("bouton-misere, misere play [Bouton 1902]"));
  const auto games = run_json("list");
  EXPECT_EQ(games.size(), 18);
  for (const Json& game : games) {
    const std::string name = game["game"];
    EXPECT_EQ(run_text("show " + name), read_file(BOUTON_SOURCE_DIR "/verify/catalog/games/" + name + ".game"));
  }
}

TEST(Query, ListsTheSevenOptionsOfLiuAndZhaosExample) {
  const Json answer = run_json("query pointer 2,3,4 --state p=2 --sorted").at(0);
  expect_fields(answer, Json::parse(R"({"piles": [2, 3, 4], "state": {"p": 2}, "play": "normal", "outcome": "N"})"));
  EXPECT_EQ(answer["options"].size(), 7);
  EXPECT_THAT(run_text("query pointer 2,3,4 --state p=2 --sorted"),
              HasSubstr("(1, 2, 4) p=1  P  take 2 from pile 2, point at pile 2"));
}

TEST(Query, APointerFollowsItsPileWhenSorted) {
  expect_fields(run_json("query pointer 4,1,2 --state p=2 --sorted"),
                Json::parse(R"([{"piles": [1, 2, 4], "state": {"p": 1}}])"));
}

TEST(Query, AStateThatIsNotGivenTakesEachValue) {
  expect_fields(run_json("query pointer 1,0,2"), Json::parse(R"([{"state": {"p": 1}}, {"state": {"p": 3}}])"));
  expect_fields(run_json("query pointer-blocking 1,2 --state 'blocked={2}'"),
                Json::parse(R"([{"state": {"p": 1, "blocked": [2]}}, {"state": {"p": 2, "blocked": [2]}}])"));
}

TEST(Query, APositionMayBeTypedInSeveralWays) {
  for (const std::string position : {"2,3,4", "'(2, 3, 4)'", "2 3 4", "2, 3, 4", "[2,3,4]"}) {
    expect_fields(run_json("query nim " + position + " --grundy"),
                  Json::parse(R"([{"piles": [2, 3, 4], "grundy": 5}])"));
  }
}

}  // namespace
}  // namespace bouton::test
