#include <set>
#include <sstream>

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

TEST(Export, AGridHasTheFirstAxisAcross) {
  EXPECT_EQ(run_text("export wythoff --max 3,1 --what values --layout grid"), "y\\x,0,1,2,3\n0,0,1,2,3\n1,1,2,0,4\n");
  EXPECT_EQ(run_text("export nim --total 3 --layout grid --axes 3,1 --at 2=1"),
            "a1\\a3,0,1,2,3\n0,N,P,N,\n1,P,N,,\n2,N,,,\n3,,,,\n");
  EXPECT_EQ(run_text("export pointer --max 1,1 --layout grid --state p=1 --where P"), "a2\\a1,0,1\n0,P,\n1,,P\n");
  EXPECT_EQ(run_text("export wythoff --max 1 --what values --layout grid --format latex"),
            "% wythoff, 2 piles, each at most 1, normal play\n\\begin{tabular}{r|rr}\n"
            "y\\textbackslash{}x & 0 & 1 \\\\\n\\hline\n0 & 0 & 1 \\\\\n1 & 1 & 2 \\\\\n\\end{tabular}\n");
}

TEST(Export, ASequenceIsOneLineAndNamesItsGaps) {
  EXPECT_EQ(run_text("export bounded --max 5 --what sequence"), "0,1,2,3,0,1\n");
  EXPECT_EQ(run_text("export 0.137 --max 9 --what sequence --format json"), "[0,1,1,2,0,3,1,1,0,3]\n");
  EXPECT_EQ(run_text("export grundy --total 8 --what sequence"), "0,0,0,1,0,2,1,0,2\n");
  EXPECT_EQ(run_text("export grundy --max 3 --what sequence --format bfile"), "0 0\n1 0\n2 0\n3 1\n");
  const TempDir folder;
  const std::string game = folder.write("a.game", "piles n\nrequire n >= 2\nmove: n -= 1\n");
  const Outcome late = run_bouton("export " + game + " --max 4 --what sequence");
  EXPECT_EQ(late.out, "0,1,0\n");
  EXPECT_THAT(late.err, HasSubstr("skips the sizes that are no position, from 0 on"));
}

TEST(Export, ExactCountsAreOfTheLargestPileOrTheTotal) {
  EXPECT_EQ(run_text("export nim --piles 3 --max 3 --what counts --exact --format bfile"), "0 1\n1 3\n2 3\n3 9\n");
  EXPECT_EQ(run_text("export 0.137 --total 4 --what counts --exact"), "n,count\n0,1\n1,0\n2,1\n3,1\n4,3\n");
}

TEST(Export, ASweepHasAColumnForEachThingThatVaries) {
  EXPECT_EQ(run_text("export bounded --piles 1..2 --set k=1..2 --max 2 --where 'a[1] == 2 and a[m] < 3 - m + 1'"),
            "m,k,a1,a2\n1,1,2,\n2,1,2,0\n");
  EXPECT_EQ(run_text("export blocking --piles 1 --set n=2..3 --max 0 --what counts"), "n_2,n,count\n2,0,2\n3,0,3\n");
  EXPECT_EQ(run_text("export bounded --set k=1..2 --max 3 --what sequence"), "k,0,1,2,3\n1,0,1,0,1\n2,0,1,2,0\n");
  EXPECT_EQ(run_text("export bounded --set k=1..2 --max 2,0 --layout grid"), "k,a2\\a1,0,1,2\n1,0,P,N,P\n2,0,P,N,N\n");
  expect_fields(
      Json::parse(run_text("export bounded --set k=1..2 --max 2 --what sequence --format json")),
      Json::parse(R"([{"params": {"k": 1}, "values": [0, 1, 0]}, {"params": {"k": 2}, "values": [0, 1, 2]}])"));
  expect_fields(json_lines(run_text("export bounded --piles 1..2 --set k=1..2 --max 0 --format jsonl")).back(),
                Json::parse(R"({"m": 2, "params": {"k": 2}, "piles": [0, 0]})"));
}

TEST(Export, AMismatchInAnyTableOfASweepGivesItsStatus) {
  const Outcome outcome = run_bouton(
      "export bounded --piles 1 --set k=1..3 --max 2 --what mismatches --check 'P iff a[1] == 0' --where 'k < 3'");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out + outcome.err, "k,claim,a1,outcome\n1,check,2,P\n");
}

TEST(Export, HeapsAreSizesOrUnderATotalLists) {
  EXPECT_EQ(run_text("export 0.137 --max 9"), "n\n0\n4\n8\n");
  EXPECT_EQ(run_text("export 0.137 --max 1 --what values --format bfile"), "0 0\n1 1\n");
  EXPECT_EQ(csv_rows(run_text("export 0.137 --total 2 --what outcomes")),
            (Rows{{"heaps", "outcome"}, {"[]", "P"}, {"[1]", "N"}, {"[1, 1]", "P"}, {"[2]", "N"}}));
  EXPECT_EQ(run_text("export 0.137 --total 4 --max 3 --what values --layout grid"),
            "heap 2\\heap 1,0,1,2,3\n0,0,1,1,2\n1,1,0,0,3\n2,1,0,0,\n3,2,3,,\n");
  EXPECT_THAT(run_text("export 0.137 --total 2 --format latex"), HasSubstr("\\\\\n{[1, 1]} \\\\\n"));
}

TEST(Export, ALongOrWideLatexTableIsSplitAndLosesNoCell) {
  std::istringstream lines(run_text("export nim --max 50,50 --what values --layout grid --format latex"));
  std::vector<int> sizes_across;
  std::set<std::pair<int, int>> seen;
  int tabulars = 0;
  for (std::string line; std::getline(lines, line);) {
    if (!line.ends_with("\\\\")) continue;
    const bool is_header = line.starts_with("a2");
    std::istringstream cells(line.substr(line.find('&')));
    std::vector<int> numbers;
    for (int number = 0; cells.ignore(3, '&') >> number;) numbers.push_back(number);
    EXPECT_LE(numbers.size(), 24);
    tabulars += is_header ? 1 : 0;
    if (is_header) sizes_across = numbers;
    for (std::size_t i = 0; i < numbers.size() && !is_header; ++i) {
      ASSERT_EQ(numbers[i], sizes_across.at(i) ^ std::stoi(line));
      seen.emplace(sizes_across[i], std::stoi(line));
    }
  }
  EXPECT_EQ(seen.size(), 51 * 51);
  EXPECT_EQ(tabulars, 6);
  EXPECT_THAT(run_text("export nim --piles 30 --total 0 --format latex"),
              testing::ContainsRegex("\\\\# & a1 .*\\\\# & a1[0-9] "));
}

TEST(Export, LatexHasAFormOfEveryNameThatCompiles) {
  const TempDir folder;
  const std::string game = folder.write("a.game", "piles été, α, 山\nmove: α -= 1\n");
  EXPECT_THAT(run_text("export " + game + " --max 0 --format latex"),
              HasSubstr("été & $\\alpha$ & \\ifnum0\\ifdefined\\Umathchar1\\fi>0 山\\else{}(U+5C71)\\fi{} \\\\"));
}

TEST(Export, RefusesWhatItCannotWrite) {
  expect_refusal("export nim --max 3 --exact", "--what counts");
  expect_refusal("export nim --max 3 --at 3=1", "--layout grid");
  expect_refusal("export nim --max 3 --layout grid --format json", "csv or latex");
  expect_refusal("export nim --max 3 --layout grid --what counts", "--what values");
  expect_refusal("export nim --max 3 --layout grid --piles 1..2", "share their axes");
  expect_refusal("export wythoff --max 3 --what sequence", "one pile or heap");
  expect_refusal("export wythoff --max 1e9 --layout grid", "not enough memory", 3);
  expect_refusal("export bounded --set k=1..2 --max 3 --what counts --format bfile", "not a sweep");
  expect_refusal("export grundy --total 3 --format bfile", "one sequence");
  expect_refusal("export nim", "needs bounds");
  expect_refusal("export nim --max 3 --format bfile", "one sequence");
  expect_refusal("export nim --max 3 --play both", "one table");
  expect_refusal("export nim --max 3 --check P", "--what mismatches");
  expect_refusal("export nim --max 3 --what count", "Did you mean counts?");
}

}  // namespace
}  // namespace bouton::test
