#include "core/rules/parser.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>

#include "core/base/encoding.h"
#include "core/base/suggest.h"
#include "tests/support/rule_helpers.h"
#include "tests/support/temp_dir.h"

namespace bouton::test {
namespace {

using ::testing::HasSubstr;
using FileErrors = std::initializer_list<std::pair<const char*, const char*>>;

RuleFile parse(const std::string& text) { return parse_rules({"games/my-game.game", text}); }

std::string parse_error_of(const std::string& text) {
  return input_error_of([&] { parse(text); });
}

// Each statement is added to a small valid game.
void expect_file_errors(FileErrors table) {
  for (const auto& [statement, message] : table) {
    EXPECT_THAT(parse_error_of("piles x, y\nstate s in 0..1\nparam limit = 3\nmove: x -= 1\n" + std::string(statement)),
                HasSubstr(message))
        << statement;
  }
}

TEST(Parser, ReadsEveryStatement) {
  const RuleFile rules = parse(
      "game 3-pile-thing # a comment\nabout \"No. #1\"\npiles 2..5\nsymmetric\nparam k = 3 where k >= 1\npointer "
      "p\nstate s in 0..k\n"
      "require true\nlet f(i, j) = i\n\n# between\n  + j\nmove for t in 1..k\nwhere t > s:\ta[p] -= t, p = any\n"
      "claim move-2 misere \"after X 1999\" where s == 0:\n  G == f(1,2)\nclaim plain: P");
  EXPECT_EQ(rules.name, "3-pile-thing");
  EXPECT_EQ(rules.about, "No. #1");
  EXPECT_EQ(std::pair(rules.min_piles, rules.max_piles), std::pair(2, std::optional(5)));
  EXPECT_EQ(rules.symmetric->line, 4);
  EXPECT_TRUE(rules.states.at(0).is_pointer && !rules.states.at(1).is_pointer);
  EXPECT_EQ(rules.lets.at(0).body.operands.size(), 2);
  EXPECT_EQ(rules.moves.at(0).text, "move for t in 1..k where t > s: a[p] -= t, p = any");
  const Claim& claim = rules.claims.at(0);
  EXPECT_EQ(std::tie(claim.name, claim.source, claim.hypothesis_text, claim.condition_text),
            std::tuple("move-2", "after X 1999", "s == 0", "G == f(1,2)"));
  EXPECT_TRUE(claim.play == Play::kMisere && claim.uses_grundy);
  EXPECT_TRUE(rules.claims.at(1).play == Play::kNormal && !rules.claims.at(1).uses_grundy);
}

TEST(Parser, NamesAGameAfterItsFile) { EXPECT_EQ(parse("piles 1\nmove: a[1] -= 1").name, "my-game"); }

TEST(Parser, PilesMayBeCalledAAndM) {
  const RuleFile rules = parse("piles a, m, c\nmove for t in 1..m: a -= t");
  EXPECT_EQ(canonical_rules(rules), canonical_rules(parse("piles 3\nmove for t in 1..a[2]: a[1] = a[1] - t")));
}

TEST(Diagnostics, ShowFileLineColumnAndCaret) {
  EXPECT_EQ(parse_error_of("piles x\r\nmove: x -= 1\r\nclaim é:\tP iff x ≥ y\r\n"),
            "games/my-game.game:3:20: unknown name 'y'; a name must be declared before it is used\n"
            "    claim é: P iff x ≥ y\n"
            "                       ^");
}

TEST(Diagnostics, CutALongLineAroundTheCaret) {
  const std::string message = parse_error_of("let f = " + repeated("1 + ", 10'000) + "oops" + repeated(" + 1", 10'000));
  EXPECT_THAT(message, HasSubstr(":1:40009: unknown name 'oops'"));
  EXPECT_LT(message.size(), 600);
}

TEST(Diagnostics, NameTheFixForOtherNotations) {
  expect_file_errors({{"claim c: P iff x ^ y == 0", "xor(x, y) for the nim-sum, or pow(x, y)"},
                      {"claim c: P iff x ⊕ y == 0", "xor(x, y)"},
                      {"claim c: P iff x xor y == 0", "write xor(x, y)"},
                      {"let z = x ** 2", "pow(x, y)"},
                      {"move for t in 1..x: x -= 2t", "write '2 * t'"},
                      {"let z = 2(x + 1)", "to multiply, write '*'"},
                      {"let z = x(y + 1)", "to multiply, write '*'"},
                      {"let z = 1.618 * x", "floor_phi(n)"},
                      {"let z = 1e6", "decimal digits"},
                      {"let z = sqrt(x)", "isqrt"},
                      {"let z = 1...3", "two dots"},
                      {"let z = x // 2", "already rounds down"},
                      {"let z = x & 1", "bitand"},
                      {"claim c: P <=> x == 0", "write 'iff'"},
                      {"claim c 'me': P", "double quotes"},
                      {"move for t in 1..x if t > 1: x -= t", "write 'where' in place of 'if'"},
                      {"let z = [t for t in a if t > 0]", "'where' in place of 'if'"},
                      {"claim c if x > 0: P", "'where' in place of 'if'"},
                      {"move for t = 1..3: x -= t", "NAME in LIST"},
                      {"move for t in 1..x for u in 1..y: x -= t", "commas between binders"},
                      {"move: x -= 1 and y -= 1", "separate assignments with ','"},
                      {"move: x == 0", "'=' gives a value"},
                      {"let z = 1 + (t for t in a)", "square brackets"},
                      {"move for t in [1..3]: x -= t", "needs no brackets"},
                      {"let z = len({t for t in a})", "keeps repeats"},
                      {"claim c: P == not true", "(not ...)"}});
}

TEST(Diagnostics, SpotCapitalsAndMisspellings) {
  expect_file_errors({{"Move: y -= 1", "write 'move', not 'Move'"},
                      {"claim c: P IFF x == 0", "write 'iff', not 'IFF'"},
                      {"let z = If x > 0 then 1 else 0", "write 'if'"},
                      {"let z = sum(t FOR t in a)", "write 'for'"},
                      {"claim c Misère: P", "write 'misere'"},
                      {"let z = True", "write 'true'"},
                      {"moves: y -= 1", "did you mean 'move'?"},
                      {"symetric", "did you mean 'symmetric'?"},
                      {"claim c misre: P", "did you mean 'misere'?"},
                      {"let z = limt", "did you mean 'limit'?"},
                      {"let z = XOR(a)", "did you mean 'xor'?"},
                      {"let z = popcnt(x)", "did you mean 'popcount'?"},
                      {"claim c: p iff x == 0", "did you mean 'P'?"}});
  EXPECT_THAT(parse_error_of("Game nim\npiles 1"), HasSubstr("write 'game', not 'Game'"));
}

TEST(Diagnostics, RefuseBadDeclarations) {
  expect_file_errors({{"let x = 1", "'x' is already declared"},
                      {"move for s in 1..2: x -= s", "'s' is already declared"},
                      {"let z = [t for t in a, t in a]", "'t' is already declared"},
                      {"let f(i, i) = i", "'i' is already declared"},
                      {"let z = [1 for m in a]", "already declared"},
                      {"let z = z", "unknown name 'z'"},
                      {"let z = [t for t in a] == [t]", "unknown name 't'"},
                      {"param N = 3", "'N' is reserved"},
                      {"let state = 3", "'state' is reserved"},
                      {"claim misere: P", "needs a name"},
                      {"claim misère \"me\": P", "needs a name"},
                      {"claim c: P\nclaim c: N", "already a claim named 'c'"},
                      {"piles 3", "at most one 'piles'"},
                      {"pointer p\npointer q", "at most one 'pointer'"},
                      {"param k = x", "constant"},
                      {"param k = 1 where k < y", "constant"},
                      {"param k = true", "not truth values"},
                      {"state u in 0..s", "other state"},
                      {"state u in [[[1]]]", "an integer or a list of integers"},
                      {"let z = P\nmove where z: x -= 1", "only a claim"},
                      {"move where G > 0: x -= 1", "only a claim"},
                      {"move: limit -= 1", "neither a pile nor a state"},
                      {"move: x = any", "only a state"},
                      {"move: s += any", "only a state"},
                      {"move: a -= 1", "a[i]"},
                      {"param max = 3\nlet z = max(a)", "hides the built-in"},
                      {"game my game", "letters, digits and hyphens"},
                      {"about \"open", "closing quote"}});
  EXPECT_THAT(parse_error_of(""), HasSubstr("no 'piles' statement"));
  EXPECT_THAT(parse_error_of("piles 2"), HasSubstr("no 'move' statement"));
  EXPECT_THAT(parse_error_of("piles 0..3"), HasSubstr("from 1 to 256 piles"));
  EXPECT_THAT(parse_error_of("piles 3..2"), HasSubstr("no pile count"));
}

TEST(Diagnostics, RefuseBadSyntaxAndTypes) {
  expect_file_errors({{"claim c: P iff N iff P", "'iff' does not chain"},
                      {"claim c: 0 < x in a", "'in' does not chain"},
                      {"claim c: x in a == P", "'in' does not chain"},
                      {"let z = (1 + 2", "expected ')', found the end"},
                      {"let z = [1, 2)", "expected ']'"},
                      {"let z = 1 +", "expected a value"},
                      {"let z = if true then 1", "expected 'else'"},
                      {"let z = 9223372036854775808", "64 bits"},
                      {"let z = 1 \x01", "control character U+0001"},
                      {"let z = 1 € 2", "unexpected character '€'"},
                      {"claim c: xor(a)", "must be a truth value, but this is an integer"},
                      {"claim c: P + 1 == 1", "if C then 1 else 0"},
                      {"claim c: P == 1", "must be a truth value"},
                      {"claim c: a < a", "must be an integer"},
                      {"claim c: a in a", "a list of lists of integers"},
                      {"let z = [1, true]", "must be an integer"},
                      {"let z = if true then a else 0", "must be a list of integers"},
                      {"let z = x[1]", "must be a list"},
                      {"let z = count(a)", "x > 0 for x in a"},
                      {"let z = sum(t > 0 for t in a)", "count(...)"},
                      {"let z = xor(a, 1)", "must be an integer"},
                      {"let z = product(a)", "a list of lists"},
                      {"let z = pow(2)", "takes 2 arguments, not 1"},
                      {"let f(i) = i\nlet z = f", "takes 1 argument, not 0"},
                      {"let f(i) = i\nlet z = f(true)", "must be an integer"},
                      {"let f(i) = if i > 0 then f(i - 1) + 1 > 0 else true", "must be an integer"},
                      {"let f(i) = [f(i - 1)]", "no one type"},
                      {"move: s = a", "must be an integer"}});
}

const char* const kCleanFile =
    "game sample\nabout \"Misère, à la carte\"\npiles x, y\n"
    "move for t in [1, 3, 4] where t <= x and t != 2 * y or not (y % 2 == 1 and x >= t - 1): x -= t\n"
    "claim guess-misere misere \"derived\": P iff x == y\n";

std::string summary(const std::string& bytes) {
  const TempDir folder;
  const RuleFile rules = parse_rules(read_source(folder.write("sample.game", bytes)));
  const Claim& claim = rules.claims.at(0);
  return canonical_rules(rules) + rules.about + rules.moves.at(0).text + claim.name + claim.source +
         claim.condition_text + std::to_string(claim.where.line) + (claim.play == Play::kMisere ? "misere" : "normal");
}

std::string replace_all(std::string text, FileErrors replacements) {
  for (const auto& [plain, typed] : replacements) {
    EXPECT_THAT(text, HasSubstr(plain));
    for (std::size_t at = 0; (at = text.find(plain, at)) != std::string::npos; at += std::strlen(typed))
      text.replace(at, std::strlen(plain), typed);
  }
  return text;
}

// Every character of the clean file fits in one byte.
std::string encode(std::string_view text, std::size_t width, bool big_endian) {
  std::string bytes;
  while (!text.empty()) {
    std::string unit(width, '\0');
    (big_endian ? unit.back() : unit.front()) = static_cast<char>(take_character(text));
    bytes += unit;
  }
  return bytes;
}

TEST(TolerantInput, OtherSpellingsMeanTheSame) {
  const auto expect_same = [](FileErrors replacements) {
    EXPECT_EQ(summary(replace_all(kCleanFile, replacements)), summary(kCleanFile));
  };
  expect_same({{"\n", "\r\n"}});
  expect_same({{"\n", "\r"}});
  expect_same({{" ", "\t"}});
  expect_same({{" ", "\u00A0"}});
  expect_same({{" \"", " “"}, {"\"", "”"}});
  expect_same({{"misere", "misère"}});
  expect_same({{"misere", "mise\u0300re"}});
  expect_same({{"<=", "≤"}, {">=", "≥"}, {"!=", "≠"}, {"-", "−"}, {"*", "×"}});
  expect_same({{"*", "·"}, {" - ", " – "}, {"==", "="}, {"%", "mod"}});
  expect_same({{" and ", "&&"}, {" or ", " || "}, {"not ", "!"}, {"[", "{"}, {"]", "}"}});
}

TEST(TolerantInput, OtherEncodingsMeanTheSame) {
  const std::string windows = replace_all(kCleanFile, {{"\n", "\r\n"}});
  const std::vector<std::string> files = {
      "\xEF\xBB\xBF" + windows,
      "\xFF\xFE" + encode(windows, 2, false),
      "\xFE\xFF" + encode(windows, 2, true),
      encode(windows, 2, false),
      encode(windows, 2, true),
      std::string("\xFF\xFE\0\0", 4) + encode(windows, 4, false),
      replace_all(encode(windows, 1, false),
                  {{" \"", " \x93"}, {"\"", "\x94"}, {"misere", "mis\xE8re"}, {"*", "\xD7"}, {" - ", "\xA0\x96 "}})};
  for (const std::string& bytes : files) EXPECT_EQ(summary(bytes), summary(kCleanFile));
}

TEST(Encoding, AlwaysGivesValidUtf8) {
  EXPECT_EQ(decode_text(std::string("\xFF\xFE\x35\xD8\x0A\xDD\x35\xD8x\0y", 11)), "𝔊\uFFFDx\uFFFD");
  EXPECT_EQ(decode_text("ă \xE8 \x80 \xC0\xAF \xED\xA0\x80 \xE2\x82"), "ă è € À¯ í\u00A0€ â‚");
}

TEST(Suggestions, NameOnlyWhatIsClose) {
  const std::vector<std::string> names = {"nim", "pointed", "pointer", "pointer-modular", "staircase", "wythoff"};
  for (const auto& [typed, meant] : FileErrors{
           {"Nim", "nim"}, {"nmi", "nim"}, {"pointre", "pointer"}, {"whytoff", "wythoff"}, {"stair", "staircase"}}) {
    EXPECT_EQ(nearest_name(typed, names), meant);
  }
  for (const char* typed : {"", "x", "chess"}) EXPECT_EQ(nearest_name(typed, names), std::nullopt);
}

TEST(ReadSource, SaysWhyItCannotRead) {
  const TempDir folder;
  EXPECT_THAT(input_error_of([&] { read_source(folder.file("absent.game")); }), HasSubstr("absent.game: No such file"));
  EXPECT_THAT(input_error_of([&] { read_source(folder.path()); }), HasSubstr("Is a directory"));
}

TEST(ClaimsFile, ReplacesClaimsAndMayReuseTheNamesOfLets) {
  RuleFile rules = parse(built_in_text("pointer"));
  const std::string before = canonical_rules(rules);
  EXPECT_THAT(input_error_of([&] {
                replace_claims(rules, {"mine", "claim c: P\nmove: a[1] -= 1"});
              }),
              HasSubstr("mine:2:1: a claims file holds only"));
  EXPECT_THAT(input_error_of([&] { replace_claims(rules, {"mine", "let z = 1"}); }), HasSubstr("no 'claim'"));
  EXPECT_EQ(rules.claims.at(0).name, "parity");
  replace_claims(rules, {"mine", "let ones = ones > 0\nclaim own: P iff ones"});
  ASSERT_EQ(rules.claims.size(), 1);
  EXPECT_EQ(rules.claims[0].name, "own");
  EXPECT_EQ(canonical_rules(rules), before);
  EXPECT_TRUE(reads_of(rules, parse_condition(rules, {"--check", "N or ones"})).all_piles);
  EXPECT_THAT(input_error_of([&] {
                parse_condition(rules, {"--check", "P N"});
              }),
              HasSubstr("--check:1:3: expected an operator"));
}

TEST(CanonicalRules, ChangeOnlyWithTheGame) {
  const std::string rules =
      "piles 1..\nparam k = 2\nstate s in 0..1\nrequire s < 2\nlet top = k + 1\nmove for t in 1..top where t > s: a[1] "
      "-= t, s = any\n";
  const auto changed = [&](FileErrors replacements) {
    return canonical_rules(parse(replace_all(rules, replacements)));
  };
  EXPECT_EQ(changed({}),
            "piles 1..\nparam k 2\nstate s (range 0 1)\nrequire (compare < (state 0) 2)\n"
            "move for (range 1 (let 0)) where (compare > (local 0) (state 0)) set-pile 1 (arithmetic - (index (a) 1) "
            "(local 0)) set-state 0 any\n"
            "let 0 of 0 (arithmetic + (param 0) 1)\n");
  EXPECT_EQ(changed({{"piles", "game other # note\npiles"},
                     {"let", "let unused = 1\nclaim c: P iff unused == 1\nlet"},
                     {"top", "most"},
                     {"k + 1", "(k+1)"}}),
            changed({}));
  for (const auto& change : FileErrors{{"k + 1", "k - 1"},
                                       {"t > s", "t >= s"},
                                       {"s = any", "s = 0"},
                                       {"0..1", "0..2"},
                                       {"s < 2", "s < 1"},
                                       {"a[1]", "a[m]"}}) {
    EXPECT_NE(changed({change}), changed({})) << change.second;
  }
}

}  // namespace
}  // namespace bouton::test
