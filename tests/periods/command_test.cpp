#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support/program.h"

namespace bouton::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

const std::string kSubtractionFile = BOUTON_SOURCE_DIR "/bench/games/subtraction.game --piles 1";

TEST(PeriodCommand, GivesTheKnownPeriods) {
  const std::vector<std::pair<std::string, std::string>> rows{
      {"0.77", "proved 12 71 0"},
      {"0.137", "proved 34 52 0"},
      {".07", "proved 34 53 0"},
      {"0.17", "proved 34 33 0"},
      {"0.2", "proved 2 1 0"},
      {"0.01", "proved 1 3 0"},
      {"0.31", "proved 2 3 0"},
      {"0.333", "proved 4 0 0"},
      {"0.45", "proved 20 498 0"},
      {"0.156", "proved 349 3479 0"},
      {"0.356", "proved 142 7315 0"},
      {"0.16", "proved 149459 105351 0"},
      {"0.127", "proved 4 46578 0"},
      {"0.3f --max 300", "observed 6 0 3"},
      {"lasker --max 300", "observed 4 1 4"},
      {"0.f6 --max 1800", "observed 43 604 32"},
      {"0.f6 --max 2400", "none null null null"},
      {"0.6 --max 20000", "none null null null"},
      {"grundy --max 20000", "none null null null"},
      {kSubtractionFile, "proved 7 0 0"},
      {kSubtractionFile + " --set 'S=[2,4,7]'", "proved 3 8 0"},
      {kSubtractionFile + " --set 'S=[2,4,7]' --what outcomes", "proved 3 4 0"},
      {"bounded --piles 1 --set k=3 --play misere", "proved 4 0 0"},
      {"nim --piles 1 --max 1000", "observed 1 0 1"},
      {"nim --piles 1 --max 0", "none null null null"}};
  for (const auto& [arguments, expected] : rows) {
    const Outcome outcome = run_bouton("period " + arguments + " --json --threads 1");
    ASSERT_EQ(outcome.status, expected.starts_with("none") ? 4 : 0) << arguments << outcome.err;
    const auto json = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(fmt::format("{} {} {} {}", json["status"].get<std::string>(), json["period"].dump(),
                          json["preperiod"].dump(), json["saltus"].dump()),
              expected);
  }
}

TEST(PeriodCommand, NamesTheGameTheTheoremAndTheLargestValue) {
  const auto json = nlohmann::json::parse(run_bouton("period 0.77 --max 170 --json").out);
  EXPECT_EQ(json["game"], "octal");
  EXPECT_EQ(json["params"]["digits"].dump(), "[7,7]");
  EXPECT_EQ(json["computed_to"], 170);
  EXPECT_EQ(json["largest"].dump(), R"({"n":27,"value":8})");
  EXPECT_THAT(json["theorem"].get<std::string>(), HasSubstr("Guy and Smith"));
  EXPECT_THAT(run_bouton("period 0.77 --max 160").out,
              HasSubstr("not proved, because a proof needs the sizes up to 167"));
}

TEST(PeriodCommand, ASweepHasARowForEachGameInOrder) {
  const TempDir folder;
  const std::string file = folder.write("take.game", "piles n\nparam s = 2\nmove for t in [1, s]: n -= t\n");
  const Outcome all = run_bouton("period " + file + " --set s=2..6 --threads 3");
  EXPECT_EQ(all.status, 0);
  EXPECT_THAT(
      all.out,
      ContainsRegex("2 +proved +3 .*\n +3 +proved +2 .*\n +4 +proved +5 .*\n +5 +proved +2 .*\n +6 +proved +7 "));
  const Outcome some = run_bouton("period " + file + " --set s=39..40 --max 50 --json");
  EXPECT_EQ(some.status, 4);
  EXPECT_EQ(std::ranges::count(some.out, '\n'), 2);
}

TEST(PeriodCommand, APileWithAMoveThatIsNotLinearIsSolvedAsATable) {
  const TempDir folder;
  const std::string file =
      folder.write("powers.game", "piles n\nmove for j in 0..20: n -= pow(2, j)\nmove where n > 0: n = n / n - 1\n");
  EXPECT_THAT(run_bouton("period " + file + " --max 3000").out, HasSubstr("observed: period 3 from 1"));
}

TEST(PeriodCommand, RefusesWhatHasNoSequence) {
  const TempDir folder;
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"wythoff", 2, "2 piles"},
      {"dynamic", 2, "state"},
      {"0.77 --max 5,6", 2, "one number"},
      {"0.77 --what value", 2, "values"},
      {folder.write("gaps.game", "piles n\nrequire n != 7\nmove: n -= 1\n"), 2, "a pile of 7"},
      {folder.write("fault.game", "heap n\nmove: n -= 1\nmove where n > 300: n -= 1 / 0\n"), 2, "301"},
      {"grundy --max 1e15", 3, "--memory"}};
  for (const auto& [arguments, status, words] : cases) {
    const Outcome outcome = run_bouton("period " + arguments + " --json");
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(words));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST(PeriodCommand, WithoutABoundItStopsAtTheMemoryLimit) {
  const Outcome outcome = run_bouton("period nim --piles 1 --memory 1M");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("observed: period 1 from 0, with saltus 1"));
}

}  // namespace
}  // namespace bouton::test
