// Claims about other positions, as a user meets them.
#include <fmt/format.h>

#include "tests/cli/readers.h"

namespace bouton::test {
namespace {

const std::string kOnePass = "'" BOUTON_SOURCE_DIR "/tests/data/field/one-pass.game'";

Json first_counterexample(const std::string& arguments) {
  return run_json("verify " + arguments, 1).at(0)["claims"][0]["counterexamples"][0];
}

TEST(OtherPositionsCli, APassChangesTheValue) {
  const Json table =
      run_json("verify " + kOnePass + " --max 100 --check 'pass == 1 and n > 0 implies G != G(pass = 0)'").at(0);
  expect_fields(table["claims"][0], {{"checked", 202}, {"mismatches", 0}});
}

TEST(OtherPositionsCli, ACounterexampleShowsWhatWasRead) {
  for (const std::string engine : {"fast", "reference"}) {
    const std::string nim = "nim --piles 2 --max 40 --engine " + engine;
    const std::string check = nim + " --check 'P(a[1] + 1, a[2]) or misere.G == G(a[1] + 1, a[2]) + 1'";
    EXPECT_EQ(first_counterexample(check), Json::parse(R"({"piles": [0, 0], "state": {}, "outcome": "P", "grundy": 0,
        "others": [{"piles": [1, 0], "state": {}, "outcome": "N", "grundy": 1, "play": "normal"},
                   {"piles": [0, 0], "state": {}, "outcome": "N", "grundy": 1, "play": "misere"}],
        "more_others": false})"));
    EXPECT_THAT(run_text("verify " + check, 1),
                HasSubstr("        read: (1, 0) is N with Grundy value 1\n"
                          "        read: (0, 0) is N with Grundy value 1 in misere play\n"));
    const Json many = first_counterexample(nim + " --check 'all(N(t, 30) for t in 0..40)'");
    EXPECT_EQ(many["others"].size(), 10U);
    EXPECT_EQ(many["others"][9]["piles"], Json({30, 30}));
    EXPECT_EQ(many["more_others"], true);
    EXPECT_FALSE(first_counterexample(nim + " --check N").contains("others"));
  }
}

TEST(OtherPositionsCli, WhatIsNoPositionIsAnError) {
  for (const std::string engine : {"fast", "reference"}) {
    const std::string flags = " --engine " + engine + " --check ";
    expect_refusal("verify " + kOnePass + " --max 900" + flags + "'n < 800 or P(850 - n)'",
                   "--check:1:12: at position (851) pass=0: this reads (-1) pass=0, which is no position: a pile is");
    expect_refusal("verify " + kOnePass + " --max 9" + flags + "'P(pass = 2)'", "pass is outside its list, 0..1");
    expect_refusal("verify pointer --piles 2 --max 9" + flags + "'P(p = 1)'", "it fails a 'require'");
    expect_refusal("verify nim --piles 3 --max 9" + flags + "'P(1, 2)'", "the game has 3, and this gives 2");
  }
}

TEST(OtherPositionsCli, SlipsAreNamed) {
  const auto expect_slip = [](const std::string& check, const std::string& message) {
    expect_refusal(fmt::format("verify {} --max 9 --check '{}'", kOnePass, check), message);
  };
  expect_slip("P(n = 3)", "'n' is not a state");
  expect_slip("P(pas = 1)", "did you mean 'pass'");
  expect_slip("P(pass = 0, pass = 1)", "given twice");
  expect_slip("P(pass = 0, n)", "the piles come first");
  expect_slip("P(pass = [0])", "the state 'pass' must be an integer");
  expect_slip("P(n, 1)", "the game has 1, and this gives 2");
  expect_slip("P(n > 0)", "a pile must be an integer");
  expect_slip("P()", "leave the brackets out");
  expect_slip("misere.n > 0", "expected P, N or G");
}

TEST(OtherPositionsCli, ALetPassesOnWhatItReads) {
  const TempDir folder;
  const std::string rules = "piles n\nmove for t in 1..2: n -= t\nlet later(k) = value(n + k)\nlet value(k) = G(k)\n";
  folder.write("a.game", rules + "let own = G\nclaim plain: P iff P(n + 3)\nclaim valued: later(3) == own\n");
  const std::string command = fmt::format("verify {} --max 500", folder.file("a.game"));
  EXPECT_EQ(run_json(command).at(0)["not_run"], Json({"valued"}));
  EXPECT_EQ(run_json(command + " --grundy").at(0)["claims"][1]["checked"], 501);
  for (const std::string use : {"move where later(1) > 0: n -= 1", "require value(0) == 0", "terminal later(0) == 0"}) {
    folder.write("a.game", rules + use);
    expect_refusal(command + " --check P", "uses P, N or G, so only a claim may use it");
  }
}

TEST(OtherPositionsCli, AStoredTableServesWhatItHolds) {
  const TempDir folder;
  const std::string table = folder.file("table");
  for (const std::string engine : {"fast", "reference"}) {
    run_text(fmt::format("solve wythoff --max 300 --engine fast -o {}", table));
    const std::string verify = fmt::format("verify wythoff --table {} --engine {} ", table, engine);
    const std::string check = " --check 'P implies N(a[1] + 20, a[2] + 12)'";
    EXPECT_EQ(run_json(verify + "--max 280" + check, 1).at(0)["claims"],
              run_json("verify wythoff --max 280" + check, 1).at(0)["claims"]);
    expect_refusal(verify + "--check 'N(a[1] + 1, a[2]) or true'", "(301, 0) is outside the table");
    expect_refusal(verify + "--check 'P iff misere.P'", "this reads misere play, which is outside the table");
  }
}

TEST(OtherPositionsCli, ExportsFilterByThem) {
  for (const std::string engine : {"fast", "reference"}) {
    const std::string command = "export bounded --piles 1 --max 9 --format bfile --engine " + engine;
    EXPECT_EQ(run_text(command + " --what values --where 'misere.P(a[1] + 2)'"), "3 3\n7 3\n");
  }
}

TEST(OtherPositionsCli, AFinishedCheckpointKeepsWhatWasRead) {
  const TempDir folder;
  const std::string command = fmt::format("verify {} --max 60 --checkpoint {}", kOnePass, folder.file("saves"));
  const Json first = run_json(command, 1).at(0);
  const Json again = run_json(command, 1).at(0);
  EXPECT_EQ(again["resumed"], true);
  EXPECT_EQ(again["claims"], first["claims"]);
  EXPECT_EQ(again["claims"][0]["counterexamples"][0]["others"].size(), 1U);
}

TEST(OtherPositionsCli, AReadThatNeverHappensTakesNoRoom) {
  const std::string check = " --piles 2 --max 20 --check 'P and P(a[1] + 1, a[2]) implies P(a[1] + 100000, 100000)'";
  EXPECT_LT(run_json("explain nim" + check).at(0)["memory"].get<double>(), 1e8);
  expect_fields(run_json("verify nim" + check).at(0)["claims"][0], {{"checked", 441}, {"mismatches", 0}});
}

TEST(OtherPositionsCli, ExplainSaysHowTheyAreRead) {
  const auto path_of = [](const std::string& check) {
    const std::string command = fmt::format("explain {} --max 1e6 --check '{}'", kOnePass, check);
    return run_json(command).at(0)["claims"][0]["path"].get<std::string>();
  };
  EXPECT_THAT(path_of("P(pass = 0)"), HasSubstr("in the same tile"));
  EXPECT_THAT(path_of("P(n + 9)"), HasSubstr("copied from a fixed offset"));
  EXPECT_THAT(path_of("P(n / 2)"), HasSubstr("looked up one at a time"));
  EXPECT_THAT(path_of("any(P(t) for t in 0..n)"), HasSubstr("interpreted"));
}

}  // namespace
}  // namespace bouton::test
