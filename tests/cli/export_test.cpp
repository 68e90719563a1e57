#include "tests/cli/readers.h"

namespace bouton::test {
namespace {

using Rows = std::vector<std::vector<std::string>>;

TEST(Export, CountsOfNimAreA236305) {
  EXPECT_EQ(run_text("export nim --piles 3 --max 7 --what counts --format bfile"),
            "0 1\n1 4\n2 7\n3 16\n4 19\n5 28\n6 43\n7 64\n");
}

TEST(Export, CountsFollowTheTotalAndTheFilter) {
  EXPECT_EQ(run_text("export nim --piles 2 --total 4 --what counts --where 'a[1] > 0'"),
            "n,count\n0,0\n1,0\n2,1\n3,1\n4,2\n");
}

TEST(Export, CsvHasAHeaderAndQuotesLists) {
  EXPECT_THAT(csv_rows(run_text("export wythoff --max 2")),
              testing::UnorderedElementsAreArray(Rows{{"x", "y"}, {"0", "0"}, {"1", "2"}, {"2", "1"}}));
  EXPECT_EQ(csv_rows(run_text(
                "export blocking --piles 1 --max 1 --set k=2 --what values --where 'a[1] == 1 and 1 not in blocked'")),
            (Rows{{"a1", "blocked", "outcome", "grundy"}, {"1", "[2, 3]", "N", "1"}}));
}

TEST(Export, AShortOneIsSortedAndALongOneLosesNoRow) {
  EXPECT_EQ(run_text("export nim --max 2,1 --what values"),
            "a1,a2,outcome,grundy\n0,0,P,0\n0,1,N,1\n1,0,N,1\n1,1,P,0\n2,0,N,2\n2,1,N,3\n");
  EXPECT_THAT(run_text("export bounded --piles 1 --max 400400 --format bfile"), testing::EndsWith("\n100101 400400\n"));
}

TEST(Export, OnePileGivesASequence) {
  EXPECT_EQ(run_text("export bounded --piles 1 --max 9 --format bfile"), "1 0\n2 4\n3 8\n");
  EXPECT_EQ(run_text("export bounded --piles 1 --max 4 --what values --format bfile"), "0 0\n1 1\n2 2\n3 3\n4 0\n");
}

TEST(Export, JsonIsOneArrayAndJsonlIsItsLines) {
  const TempDir folder;
  run_text("export pointer --piles 2 --max 2 -o " + folder.file("p.json"));
  const Json rows = Json::parse(read_file(folder.file("p.json")));
  EXPECT_EQ(rows.size(), run_json("solve pointer --piles 2 --max 2").at(0)["p_positions"]);
  EXPECT_EQ(rows.dump(), Json(json_lines(run_text("export pointer --piles 2 --max 2 --format jsonl"))).dump());
  EXPECT_EQ(Json::parse(run_text("export nim --max 2 --format json --where false")).dump(), "[]");
}

TEST(Export, LatexEscapesNames) {
  const TempDir folder;
  const std::string game = folder.write("50%.game", "piles big_pile\nmove: big_pile -= 1\n");
  EXPECT_EQ(run_text("export " + game + " --max 2 --format latex"),
            "% 50\\%, 1 pile, at most 2, normal play\n\\begin{tabular}{r}\nbig\\_pile \\\\\n\\hline\n0 \\\\\n2 "
            "\\\\\n\\end{tabular}\n");
}

TEST(Export, MismatchesAreAllListedWithTheStatusOfVerify) {
  const Rows rows =
      csv_rows(run_text("export nim --max 9 --what mismatches --play misere --check 'P iff xor(a) == 0'", 1));
  EXPECT_EQ(rows.size(), 1 + 8);
  EXPECT_THAT(rows, testing::Contains(Rows::value_type{"check", "1", "1", "1", "P"}));
  EXPECT_EQ(run_text("export nim --piles 1 --max 9 --what mismatches"), "claim,a1,outcome\n");
  expect_refusal("export nim --max 3 --what mismatches --where false", "nothing was checked");
}

TEST(Export, RefusesWhatItCannotWrite) {
  expect_refusal("export nim", "needs bounds");
  expect_refusal("export nim --max 3 --format bfile", "one sequence");
  expect_refusal("export nim --max 3 --play both", "one table");
  expect_refusal("export nim --max 3 --check P", "--what mismatches");
  expect_refusal("export nim --max 3 --what count", "Did you mean counts?");
}

}  // namespace
}  // namespace bouton::test
