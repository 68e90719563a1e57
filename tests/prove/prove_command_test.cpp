#include <fmt/format.h>

#include <filesystem>

#include "tests/cli/readers.h"

namespace bouton::test {
namespace {

Json only_claim(const std::string& arguments, int status) {
  return run_json("prove " + arguments, status).at(0).at("claims").at(0);
}

class Prove : public ::testing::Test {
 protected:
  [[nodiscard]] std::string game(const std::string& text) const { return folder_.write("own.game", text); }

  TempDir folder_;
};

TEST_F(Prove, ReportsWhatWasShownAndASentenceToCite) {
  const std::string text = run_text("prove nim --piles 2..3");
  EXPECT_THAT(text, HasSubstr("Play ends, as every move lowers"));
  EXPECT_THAT(text, HasSubstr("was proved for the game nim in misere play, for piles of every size"));
  EXPECT_THAT(run_text("verify nim --max 3"), Not(HasSubstr("proved")));

  const std::vector<Json> tables = run_json("prove bounded --piles 2 --set k=1..2 --play normal");
  ASSERT_EQ(tables.size(), 2U);
  expect_fields(tables[1], {{"game", "bounded"}, {"piles", 2}, {"params", {{"k", 2}}}, {"play", "normal"}});
  for (const char* field : {"seconds", "version", "rules_hash"}) EXPECT_TRUE(tables[1].contains(field)) << field;
  expect_fields(tables[1]["claims"].at(1), {{"name", "grundy"},
                                            {"status", "proved"},
                                            {"method", "induction"},
                                            {"reason", nullptr},
                                            {"counterexamples", Json::array()}});
  EXPECT_GT(tables[1]["claims"][1]["table_positions"], 1000);
}

TEST_F(Prove, EachMethodProvesAClaim) {
  const std::string steps = game("piles x\nmove for t in [1, 3, 4]: x -= t");
  expect_fields(only_claim(steps + " --check 'G <= 3'", 0), {{"status", "proved"}, {"method", "learning"}});
  expect_fields(only_claim(steps + " --check 'P iff P(x + 7)'", 0), {{"status", "proved"}});
  expect_fields(only_claim(steps + " --where 'x < 7' --check 'P iff x in [0, 2]'", 0), {{"method", "table"}});
  expect_fields(only_claim("nim --check 'P implies sum(a) % 2 == 0'", 0), {{"method", "another claim"}});
  EXPECT_THAT(only_claim("wythoff --play normal", 0)["argument"].dump(), HasSubstr("Zeckendorf"));
  EXPECT_EQ(run_json("prove pointer --piles any").at(0)["piles"], "any");
  EXPECT_EQ(only_claim("pointer-modular-fixed --piles any --set n=5 --set x=2 --claim kinds", 0)["status"], "proved");
}

TEST_F(Prove, FindsCounterexamplesThatNoTableHolds) {
  const Json moore = only_claim(BOUTON_SOURCE_DIR
                                "/examples/moore.game --piles 3 --check "
                                "'P iff all(sum(bit(x, b) for x in a) % 3 == 0 for b in 0..20)'",
                                1);
  expect_fields(moore["counterexamples"].at(0), {{"piles", {0, 0, 2097152}}, {"outcome", "N"}});

  const Json far = only_claim("nim --piles 2 --check 'P iff xor(a) == 0 and max(a) < pow(2, 40)'", 1);
  expect_fields(far["counterexamples"].at(0), {{"piles", {1LL << 40, 1LL << 40}}, {"outcome", "P"}});
  EXPECT_THAT(run_text("prove nim --piles 1 --check 'G == a[1] % pow(2, 70)'", 1),
              HasSubstr("(1180591620717411303424) is N with Grundy value 1180591620717411303424"));

  const std::string late = game("piles x\nmove: x -= 1\nmove where x == 5000000000: x -= 2");
  EXPECT_EQ(only_claim(late + " --check 'P iff x % 2 == 0'", 1)["counterexamples"].at(0)["piles"][0], 5'000'000'000);
}

TEST_F(Prove, FindsACounterexampleOfManyPiles) {
  const Json claim = only_claim(
      "pointer --piles any --check "
      "'P iff sum(a) == 0 or (a[p] == 1 and ones % 2 == (if max(a) > 1 and ones < 12 then 1 else 0))'",
      1);
  EXPECT_EQ(claim["counterexamples"].at(0)["piles"].size(), 13U);
}

TEST_F(Prove, DoubtIsUndecidedWithAReason) {
  const auto reason = [](const std::string& arguments) { return only_claim(arguments, 4)["reason"].dump(); };
  EXPECT_THAT(reason(BOUTON_SOURCE_DIR "/examples/euclid.game"), HasSubstr("euclid.game:"));
  EXPECT_THAT(reason("nim --piles any"), HasSubstr("pointer"));
  EXPECT_THAT(reason("lasker"), HasSubstr("bouton period"));
  EXPECT_THAT(reason("nim --piles 40 --claim grundy --timeout 0.000001"), HasSubstr("--timeout"));
  EXPECT_THAT(run_text("prove nim --piles any", 4), Not(HasSubstr("was proved")));
}

TEST_F(Prove, AFaultFarAwayIsAnError) {
  expect_refusal("prove nim --piles 2 --check 'P iff xor(a) == 0 and [true, true][a[2] / 100000 + 1]'", "200000");
  expect_refusal("prove --check 'N or P' " + game("piles x\nmove: x -= 1 / (if x == 70000 then 0 else 1)"), "70000");
  expect_refusal("prove --check 'N or P' " + game("piles x\nmove: x -= 1\nmove where x == 70000: x += 1"), "70000");
  expect_refusal("prove nim --max 5", "--max");
  EXPECT_EQ(run_bouton("prove nim --where 'sum(a) < 0'").status, 2);
}

TEST_F(Prove, PlayThatNeverEndsProvesNothing) {
  const Outcome outcome = run_bouton("prove --check 'N or P' " + game("piles x\nmove where x > 70000: x += 1"));
  EXPECT_EQ(outcome.status, 4) << outcome.out << outcome.err;
}

TEST_F(Prove, ATableSettlesNothingWhileTheRulesAreInDoubt) {
  const std::string rules = game(
      "piles x, y\nmove where x > 0: x = 0, y = 0\nmove where x > 1000 and is_prime(x): x = x\n"
      "claim c where 0 < x < 1100 and y == 0: N");
  EXPECT_EQ(only_claim(rules, 4)["status"], "undecided");
}

TEST_F(Prove, HugeConstantsAreOutOfReach) {
  for (const char* wrong : {"gcd(a[1] % 2 + 1, -pow(2, 70)) == 0", "lcm(a[1] % 2 - pow(2, 70), 3) == 0"})
    EXPECT_EQ(only_claim(fmt::format("nim --piles 1 --check 'a[1] < 1000000 or {}'", wrong), 4)["status"], "undecided");
  const std::string squares = game(
      "piles n\nmove: n -= 1\nlet f(k) = if k == 0 then 3 else f(k - 1) * f(k - 1)\nclaim c: n < 1000 or f(45) > 0");
  EXPECT_THAT(only_claim(squares, 4)["reason"].dump(), HasSubstr("too many digits"));
}

TEST_F(Prove, ACounterexampleMayPassTheLimitsOfTheEvaluator) {
  const std::string states =
      game("piles x\nstate s in 0..x\nmove for t in 1..x: x -= t, s = any\nclaim c: P iff x == 0 or x == 10000000");
  expect_fields(only_claim(states, 1)["counterexamples"].at(0), {{"piles", {10'000'000}}, {"confirmed", false}});
}

TEST_F(Prove, AnUndecidedClaimDoesNotHinderTheNext) {
  const std::string claims = folder_.write(
      "own.claims",
      "claim first: count(x == a[p] for x in a) >= 1\n"
      "claim second: count(x == 100 for x in a) + count(x > 100 for x in a) == count(x >= 100 for x in a)");
  EXPECT_EQ(run_json("prove pointer --piles any --claims " + claims, 4).at(0)["claims"].at(1)["status"], "proved");
}

TEST_F(Prove, TheArgumentNamesEachSetThatItUses) {
  EXPECT_THAT(run_text("prove nim --piles 2 --where 'max(a) >= 2' --check 'normal.P iff misere.P'"),
              HasSubstr("P-positions in misere play are taken from the claim bouton-misere"));
  EXPECT_THAT(run_text("prove nim --where 'max(a) >= 5' --check 'P iff xor(a) == 0'"),
              HasSubstr("without its hypothesis"));
  EXPECT_GT(only_claim("nim --where 'max(a) >= 2000' --check 'P iff xor(a) == 0'", 0)["table_positions"], 0);
}

TEST_F(Prove, AJobOfASuitePassesOnlyIfProved) {
  const std::string job = "[[job]]\ngame = 'nim'\nprove = true\n";
  EXPECT_THAT(run_text("run " + folder_.write("s.toml", job + "piles = '2..3'\n")), HasSubstr("6 proofs"));
  EXPECT_THAT(run_text("run " + folder_.write("s.toml", job + "piles = 'any'\n"), 1), HasSubstr("3 undecided"));
  const std::string late = job + "check = 'P iff xor(a) == 0 and max(a) < 5000'\n";
  EXPECT_THAT(run_text("run " + folder_.write("s.toml", late), 1), HasSubstr("5000"));
}

TEST_F(Prove, MonaAgreesOnTrueClaimsAndOnFalseOnes) {
  const std::vector<std::pair<std::string, int>> commands = {
      {"nim --piles 3", 0},
      {"staircase --piles 3", 0},
      {"bounded --piles 2 --set k=2", 0},
      {"pointer --piles 2", 0},
      {"pointer --piles any", 0},
      {game("piles x\nmove for t in [1, 3, 4]: x -= t\nclaim c: G <= 3"), 0},
      {"nim --piles 3 --play misere --check 'P iff xor(a) == 0'", 1},
      {"nim --piles 2 --check 'P iff xor(a) == 0 and max(a) < 5000'", 1},
      {"staircase --piles 2 --check 'G == xor(a)'", 1}};
  for (const auto& [arguments, status] : commands) {
    const TempDir scripts;
    run_text(fmt::format("prove {} --emit {}", arguments, scripts.path().string()), status);
    EXPECT_FALSE(std::filesystem::is_empty(scripts.path())) << arguments;
    for (const auto& file : std::filesystem::directory_iterator(scripts.path())) {
      const Outcome mona = Process({"mona", "-q", file.path()}).wait();
      EXPECT_EQ(mona.status, 0) << mona.out;
      EXPECT_EQ(mona.out.find("Formula is valid") != std::string::npos, status == 0) << arguments << '\n' << mona.out;
    }
  }
}

}  // namespace
}  // namespace bouton::test
