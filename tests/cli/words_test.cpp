#include <fmt/format.h>

#include "tests/cli/readers.h"

namespace bouton::test {
namespace {

// The hash and the table are those of the first release.
TEST(NewWords, AFileThatUsesThemAsNamesMeansWhatItMeant) {
  const std::string command = "verify " BOUTON_SOURCE_DIR "/tests/data/own-names.game --digest ";
  const Json expected =
      Json::parse(R"({"rules_hash": "c125289426a03a9c", "digest": "8df6a0688fa49564", "p_positions": 126,
      "claims": [{"name": "terminal", "checked": 312, "mismatches": 108}]})");
  for (const char* flags : {"--max 12", "--max 12 --engine reference",
                            "--table " BOUTON_SOURCE_DIR "/tests/data/format-1/own-names.table"}) {
    expect_fields(run_json(command + flags, 1).at(0), expected, flags);
  }
}

TEST(NewWords, ConditionsMayHideTheLetsOfAGameAndPassThemLists) {
  const TempDir folder;
  const std::string verify =
      "verify --max 4 " + folder.write("a.game", "piles 2\nlet top = 9\nlet last(L) = L[len(L)]\nmove: a[1] -= 1\n");
  run_text(verify + " --where 'last([a]) == a' --check 'all(top < 5 for top in a) and last(a) == a[2] and top == 9'");
  run_text(verify + " --claims " +
           folder.write("a.claims", "let f(top) = g(top)\nclaim c: f(a) == a[2]\nlet g(L) = last(L)\n"));
  expect_refusal(verify + " --check 'all(m > 0 for m in a)'", "already declared");
}

TEST(NewWords, ADashIsStandardInputUnlessAFileHasThatName) {
  const TempDir folder;
  folder.write("two.game", "piles n\nmove: n -= 2\n");
  const auto run_there = [&](const std::string& line) {
    return run_shell("cd '" + folder.path().string() + "' && " + line);
  };
  const std::string piped = "printf 'piles n\\nmove: n -= 1' | \"$BOUTON\" solve - --max 5";
  EXPECT_THAT(run_there(piped).out, HasSubstr("stdin, 1 pile, at most 5, normal play\n  positions  6, with 3 P"));
  EXPECT_THAT(run_there("echo piles | \"$BOUTON\" solve -").err, HasSubstr("stdin:1:"));
  EXPECT_THAT(run_there("\"$BOUTON\" solve - --max 5 -o two.game < two.game").err, HasSubstr("would replace"));
  EXPECT_THAT(run_there("cp two.game ./- && " + piped).out, HasSubstr("6, with 4 P"));
}

}  // namespace
}  // namespace bouton::test
