#include <fmt/format.h>

#include "tests/cli/readers.h"

namespace bouton::test {
namespace {

class Sweeps : public testing::Test {
 protected:
  [[nodiscard]] std::string verify(const std::string& flags) const { return "verify " + game_ + " --max 3 " + flags; }

  // What stands in the brackets of the sentence to cite.
  [[nodiscard]] std::string cited(const std::string& flags) const {
    const std::string text = run_text(verify("--check true " + flags));
    const std::size_t start = text.rfind(" positions (") + 12;
    return text.substr(start, text.rfind(") with bouton") - start);
  }

  TempDir folder_;
  std::string game_ = folder_.write(
      "two.game", "piles 1..2\nparam k = 1 where k != 20\nparam c = 1\nmove for t in [k, c]: a[1] -= t\n");
};

TEST_F(Sweeps, ACitationDoesNotCallThePileCountByAHiddenName) {
  game_ = folder_.write("let.game", "piles 1..\nparam j = 1\nlet m = 7\nmove for t in 1..j: a[1] -= t\n");
  EXPECT_THAT(cited("--piles 1..7 --set j=1..m"), HasSubstr("1 <= j <= the pile count"));
  game_ = folder_.write("param.game", "piles 1..\nparam j = 1\nparam m = 7\nmove for t in 1..j: a[1] -= t\n");
  EXPECT_THAT(cited("--piles 1..7 --set j=m"), HasSubstr("3 piles, each at most 3, j=3, m=7"));
}

TEST_F(Sweeps, ARangeMayUseEarlierParams) {
  const auto swept = [&](const std::string& flags) {
    std::string text;
    for (const Json& table : run_json(verify("--check true " + flags)))
      text += fmt::format("{}:{},{} ", table["piles"].dump(), table["params"]["k"].dump(), table["params"]["c"].dump());
    return text;
  };
  EXPECT_EQ(swept("--piles 1 --set c=k+1..3 --set k=1..4"), "1:1,2 1:1,3 1:2,3 ");
  EXPECT_EQ(swept("--piles 1..2 --set k=1..m --set c=2*k"), "1:1,2 2:1,2 2:2,4 ");
  EXPECT_EQ(swept("--piles 1 --set k=19..21 --set c=k..k"), "1:19,19 1:21,21 ");
  EXPECT_EQ(swept("--piles 1 --set 'c=if k in 1..2 then 7 else 8'"), "1:1,7 ");
  expect_refusal(verify("--check true --set k=5..6 --set c=k..4"), "--set c: 'k..4' is an empty range");
  expect_refusal(verify("--check true --set k=1..c"), "unknown name 'c'");
  expect_refusal(verify("--check true --set c=k..1000000"), "100,000 combinations");
  expect_refusal(verify("--check true --set 'c=1..a[1]'"), "cannot depend on the piles");
}

TEST_F(Sweeps, CiteRangesThatHoldExactlyTheTablesChecked) {
  EXPECT_EQ(cited("--piles 1 --set k=1..12 --set c=1..4"), "1 pile, at most 3, for 1 <= k <= 12 and 1 <= c <= 4");
  EXPECT_EQ(cited("--piles 1 --set k=1..9 --set c=k+1..6"), "1 pile, at most 3, for 1 <= k <= 5 and k + 1 <= c <= 6");
  EXPECT_EQ(cited("--piles 1..2 --set k=1..m"), "1..2 piles, each at most 3, c=1, for 1 <= k <= m");
  EXPECT_EQ(cited("--piles 1 --set k=17..22 --set c=2*k"), "1 pile, at most 3, c=2*k, for k in {17..19, 21, 22}");
  EXPECT_EQ(cited("--piles 1 --set k=1..5 --set c=1..3 --where 'c <= k'"),
            "1 pile, at most 3, for 1 <= k <= 3 and 1 <= c <= k; 1 pile, at most 3, for 4 <= k <= 5 and 1 <= c <= 3");
  EXPECT_EQ(cited("--piles 1 --set k=1..2 --set c=1..3 --where 'k * c != 4'"),
            "1 pile, at most 3, k=1, for 1 <= c <= 3; 1 pile, at most 3, k=2, for c in {1, 3}");
}

TEST_F(Sweeps, ALongOneHasALineForEachTableAndDetailWhereAClaimFails) {
  EXPECT_EQ(run_text(verify("--piles 1 --set k=1..7 --check 'k != 3 or a[1] != 1 or P'"), 1), R"(two, 7 tables
  claim check: k != 3 or a[1] != 1 or P
  piles  params    play    bounds     positions  P-positions  claims
      1  k=1, c=1  normal  at most 3          4            2  check holds
      1  k=2, c=1  normal  at most 3          4            2  check holds
      1  k=3, c=1  normal  at most 3          4            2  check fails
    claim check fails: 1 counterexample among 4 positions; the smallest:
      (1) is N: a winning move is to (0) (take 1 from pile 1)
      1  k=4, c=1  normal  at most 3          4            2  check holds
      1  k=5, c=1  normal  at most 3          4            2  check holds
      1  k=6, c=1  normal  at most 3          4            2  check holds
      1  k=7, c=1  normal  at most 3          4            2  check holds

Summary of 7 tables: 28 positions, 14 P-positions, 1 counterexample
)");
}

}  // namespace
}  // namespace bouton::test
