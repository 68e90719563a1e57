// The notation of papers in the scalar evaluator.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "core/rules/arithmetic.h"
#include "core/rules/evaluator.h"
#include "core/rules/parser.h"
#include "core/rules/primes.h"
#include "tests/support/rule_helpers.h"

namespace bouton::test {
namespace {

using ::testing::HasSubstr;
using WordRows = std::initializer_list<std::pair<const char*, const char*>>;

// At the position (5, 0, 12), or else the error.
std::string result_with(const std::string& lets, const std::string& expression) {
  std::string value;
  const std::string error = input_error_of([&] {
    const Game game = game_from("piles 3\nmove: a[1] -= 1\n" + lets + "\nlet result = " + expression, 3);
    const auto let = std::ranges::find(game.rules->lets, "result", &Let::name);
    value = to_string(Evaluator(game).evaluate(let->body, {{5, 0, 12}, {}}));
  });
  return value.empty() ? error : value;
}

void expect_results(const std::string& lets, WordRows rows) {
  for (const auto& [expression, value] : rows) EXPECT_EQ(result_with(lets, expression), value) << expression;
}

void expect_faults(const std::string& lets, WordRows rows) {
  for (const auto& [expression, part] : rows) EXPECT_THAT(result_with(lets, expression), HasSubstr(part)) << expression;
}

TEST(Notation, TuplesIndicesAndLists) {
  expect_results("", {{"(1, a[1], 3)", "[1, 5, 3]"},
                      {"[s - t for (s, t) in [(5, 1), (2, 7)]]", "[4, -5]"},
                      {"[len(s) + u for (s, t) in [(a, [1])], (u) in t]", "[4]"},
                      {"any(s == 1 for (s, t) in [(1, 2), (1, 2, 3)])", "1"},
                      {"a[2..m]", "[0, 12]"},
                      {"a[[3, 1, 3]]", "[12, 5, 12]"},
                      {"a[4..3]", "[]"},
                      {"a[[[1], [2, 3]]]", "[[5], [0, 12]]"},
                      {"join(a, [], 1..2)", "[5, 0, 12, 1, 2]"},
                      {"rotations(a)", "[[5, 0, 12], [0, 12, 5], [12, 5, 0]]"},
                      {"rotations([])", "[]"}});
  expect_faults("", {{"[s for (s, t) in [a]]", "2 names before 'in', but the list [5, 0, 12] has 3 items"},
                     {"[s for (s, t) in a]", "must be a list of lists"},
                     {"[s for (s, s) in [a]]", "already declared"},
                     {"[s for s, t in [a]]", "(s, t) in LIST"},
                     {"a[2..4]", "index 4 is out of range 1..3"},
                     {"a[[true]]", "an index must be a list of integers"},
                     {"a + [1]", "join(L, M)"},
                     {"join(a, 1)", "must be a list"},
                     {"join(1..3000000, 1..3000000)", "too long"},
                     {"rotations(1..3000)", "too long"}});
}

TEST(Notation, AnEmptyParamKeepsTheTypeOfItsItems) {
  for (const std::string item : {"Q[i]", "one(i)"}) {
    expect_results("let Q = [[1], [2]]\nlet one(i) = [i]\nparam S = [" + item + " for i in []]",
                   {{"[v[1] for v in S]", "[]"}});
  }
}

TEST(Notation, NumberTheory) {
  expect_results("", {{"divisors(36)", "[1, 2, 3, 4, 6, 9, 12, 18, 36]"},
                      {"divisors(3037000453 * 3037000493)", "[1, 3037000453, 3037000493, 9223371873002223329]"},
                      {"divisors(257 * 257 * 257)", "[1, 257, 66049, 16974593]"},
                      {"totient(9223372036854775807)", "7713001620195508224"},
                      {"[is_prime(n) for n in [-7, 0, 1, 2, 9223372036854775783]]", "[0, 0, 0, 1, 1]"},
                      {"any(is_prime(n) for n in [3215031751, 3825123056546413051])", "0"},
                      {"[lcm([]), lcm(-4, 6), lcm(a), lcm(-3), lcm(n for n in 1..10)]", "[1, 12, 0, 3, 2520]"},
                      {"floor_phi(102334155)", "165580140"},
                      {"floor_phi(5700357409661599242)", "9223372036854775806"}});
  expect_faults("", {{"divisors(0)", "needs a positive integer"},
                     {"totient(-1)", "needs a positive integer"},
                     {"floor_phi(-1)", "no negative integer"},
                     {"floor_phi(5700357409661599243)", "overflow"},
                     {"lcm(4000000000, 4000000001)", "overflow"}});
}

TEST(Notation, PrimesAndDivisorsMatchTheirDefinitions) {
  for (Int n = 1; n <= 600; ++n) {
    std::vector<Int> divisors;
    Int coprime = 0;
    for (Int d = 1; d <= n; ++d) {
      if (n % d == 0) divisors.push_back(d);
      coprime += std::gcd(n, d) == 1 ? 1 : 0;
    }
    EXPECT_EQ(divisors_of(n), divisors);
    EXPECT_EQ(checked_totient(n), coprime);
    EXPECT_EQ(is_prime(n), divisors.size() == 2) << n;
  }
  // Runs like these are sieved. The second crosses from one stretch to the next, and the third ends the last.
  for (const Int first : {Int{600}, Int{130'000}, (Int{1} << 36) - 500}) {
    for (Int n = first; n < first + (first < 1'000'000 ? 2'500 : 600); ++n) {
      Int factor = 2;
      while (factor * factor <= n && n % factor != 0) ++factor;
      EXPECT_EQ(is_prime(n), factor * factor > n) << n;
    }
  }
}

// Fibonacci numbers have the multiples that come nearest to an integer, from each side in turn.
TEST(Notation, FloorPhiIsExactWhereItIsHardest) {
  bool is_below = false;
  for (Int low = 1, high = 1; high <= kMostForFloorPhi && low <= kMaxInt - high; high += std::exchange(low, high)) {
    is_below = !is_below;
    EXPECT_EQ(checked_floor_phi(high), low + high - (is_below ? 1 : 0)) << high;
  }
}

TEST(Notation, FunctionsTakeLists) {
  const std::string lets =
      "let total(L) = if len(L) == 0 then 0 else L[1] + total(L[2..len(L)])\nlet same(v) = v\n"
      "let down(L, n) = if n == 0 then L else down(join(L, [n]), n - 1)\nlet part(I) = a[I]\n"
      "let wrap(n) = if n == 0 then [1] else same(wrap(n - 1))\nlet grow(L) = grow(join(L, [1]))[1..0]";
  expect_results(lets, {{"total(a)", "17"},
                        {"total(1..300)", "45150"},
                        {"(same(1), len(same(a)), len(same([a])))", "[1, 3, 1]"},
                        {"down([], 3)", "[3, 2, 1]"},
                        {"join(part([3, 1]), [part(2)])", "[12, 5, 0]"},
                        {"wrap(2)", "[1]"}});
  expect_faults(
      lets,
      {{"total(3)", "must be a list"}, {"same(true)", "must be an integer"}, {"total([[]][1][1])", "out of range"}});
  expect_faults("let f(n) = n + true", {{"1", "must be an integer"}});
  expect_faults("let f(L) = f([L])", {{"1", "too many types of arguments"}});
  expect_faults("let f(L) = f(reverse(L))", {{"f(a)", "runaway recursion in 'f'"}});
}

TEST(Notation, FunctionsCallLaterOnes) {
  expect_results(
      "let F(n) = if n == 0 then 1 else n - M(F(n - 1))\nlet early = F(7)\nlet step = 1\n"
      "let M(n) = if n == 0 then 0 else n - F(M(n - step))",
      {{"[F(n) for n in 0..9]", "[1, 1, 2, 2, 3, 3, 4, 5, 5, 6]"}, {"early", "5"}, {"M(1000)", "618"}});
  expect_results("let even(n) = n == 0 or odd(n - 1)\nlet odd(n) = n != 0 and even(n - 1)", {{"even(21000)", "1"}});
  expect_results("let f(n) = lcm(n, 6)\nlet lcm(u, v) = 0", {{"(f(4), lcm(4, 6))", "[12, 0]"}});
  expect_faults("let f(n) = g(n)\nlet g(n) = f(n)", {{"f(1)", "runaway recursion in 'f'"}});
  expect_faults("let f(n) = g(n + 1)\nlet g(n) = f(n)", {{"g(1)", "runaway recursion in 'f'"}});
  expect_faults("let c = g(1)\nlet g(n) = n", {{"c", "declared before it is used"}});
  expect_faults("let f(n) = g(n)\nlet c = f(1)\nlet g(n) = c", {{"c", "'c' depends on itself"}});
  expect_faults("let f(n) = g(n)\nparam k = f(1)\nlet g(n) = k", {{"k", "needs 'g' before it is declared"}});
  expect_faults("let f(n) = g(n)\nlet g(n) = a[1]\nparam k = f(1)", {{"k", "a param is a constant"}});
  expect_faults("let f(n) = g(n, n)\nlet g(n) = n", {{"1", "takes 1 argument, not 2"}});
}

TEST(Notation, AStatementThatWaitsForAFunctionSeesOnlyEarlierNames) {
  const std::string start = "piles 1\nlet f(n) = g(n)\nmove for k in [m]: a[1] -= f(k)\nmove: a[1] = 0\n";
  const Game game = game_from(start + "let m = 5\nlet k = 9\nlet g(n) = n + m", 1);
  EXPECT_EQ(Evaluator(game).options({{10}, {}}), (std::vector<Position>{{{0}, {}}, {{4}, {}}}));
  EXPECT_EQ(game.rules->moves.at(1).text, "move: a[1] = 0");
  EXPECT_THAT(input_error_of([&] { game_from(start + "require late\nlet late = true\nlet g(n) = n", 1); }),
              HasSubstr("unknown name 'late'"));
}

TEST(Notation, ATerminalPositionHasNoMoveAndNoErrorOfOne) {
  const Game game =
      game_from("terminal false\npiles n\nterminal n == 0\nmove for t in divisors(n): n -= t\nterminal n == 4", 1);
  Evaluator evaluator(game);
  EXPECT_EQ(evaluator.options({{0}, {}}).size(), 0);
  EXPECT_EQ(evaluator.options({{4}, {}}).size(), 0);
  EXPECT_EQ(evaluator.options({{6}, {}}).size(), 4);
}

TEST(Notation, TerminalBeginsAStatementOnlyAfterAWholeOne) {
  const auto is_statement = [](const std::string& before, const std::string& after) {
    return parse_rules({"t", "let terminal = 1\nlet mod = 2\n" + before + "\nterminal" + after + "\nmove: a[1] -= 1"})
        .terminal.has_value();
  };
  for (const char* before :
       {"piles 1..", "piles 1\nsymmetric", "piles 1\ngame not", "piles 1\nabout \"x\"", "piles 1\nlet z = mod",
        "piles 1\nlet z = 1 mod mod", "piles 1\nrequire true", "piles 1\nlet z = [1]"}) {
    EXPECT_TRUE(is_statement(before, " terminal == 1")) << before;
  }
  for (const char* before :
       {"game", "game my-", "let z =", "let z = 1 mod", "let z = mod mod", "let z = 1..", "require 1 <"}) {
    EXPECT_FALSE(is_statement(std::string("piles 1\n") + before, "")) << before;
  }
}

TEST(Notation, ChangesTheRulesHash) {
  const auto text = [](const std::string& rules) { return canonical_rules(parse_rules({"t", "piles x\n" + rules})); };
  EXPECT_NE(text("move: x -= 1\nterminal x == 2"), text("move: x -= 1"));
  EXPECT_NE(text("move: x -= 1\nterminal x == 2"), text("move: x -= 1\nrequire x == 2"));
  EXPECT_NE(text("move for (s, t) in [(1, 2)]: x -= 1"), text("move for (s, t, u) in [(1, 2)]: x -= 1"));
  const std::string listed = "let f(L) = g(L)\nlet g(L) = L[1]\nmove: x -= f([1])\n";
  EXPECT_EQ(text(listed), text(listed + "claim c: f([a]) == a"));
}

TEST(Notation, OtherWordsGetTheFix) {
  expect_faults("", {{"exists t in a: t > 0", "any(C for x in LIST)"},
                     {"forall(t > 0 for t in a)", "all(C for x in LIST)"},
                     {"∃ t", "any(C for x in LIST)"},
                     {"floor(m * phi)", "floor_phi(n)"},
                     {"floor(m / 2)", "already round down"},
                     {"1\ntheorem one: P", "unknown statement 'theorem'"},
                     {"1\ntermnal m == 0", "unknown statement 'termnal'; did you mean 'terminal'?"},
                     {"1 +\ntheorem", "unknown name 'theorem'"},
                     {"1\nheap n", "'piles' or 'heap', and not both"},
                     {"[lcm(2, 3) for lcm in a]", "hides the built-in"}});
  const Game game = game_from("piles n\nmove for t in 1..n - 1: a = [t, n - t]", 1);
  EXPECT_THAT(input_error_of([&] {
                Evaluator(game).options({{2}, {}});
              }),
              HasSubstr("cannot add a pile. To split one, write 'heap n'"));
}

}  // namespace
}  // namespace bouton::test
