#include "tests/periods/helpers.h"

#include <cstdlib>

#include "core/rules/parser.h"
#include "core/solve/heaps/heap_search.h"
#include "tests/support/random_text.h"
#include "tests/support/rule_helpers.h"
#include "verify/catalog/catalog.h"

namespace bouton::test {
namespace {

using bouton::testing::Dice;

// $k is a number from 1 to 4, $c one from 0 to 30, $o a comparison, $v a name, $e a number and $b a condition.
std::string fill_linear(Dice& dice, std::string_view pattern, const std::vector<std::string>& names, int depth) {
  std::string text;
  const auto inner = [&](const std::string& part) { return "(" + fill_linear(dice, part, names, depth - 1) + ")"; };
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '$') {
      text += pattern[at];
      continue;
    }
    const char kind = pattern[++at];
    if (kind == 'k' || kind == 'c') text += std::to_string(kind == 'k' ? dice.between(1, 4) : dice.between(0, 30));
    if (kind == 'o') text += dice.one_of({"<", "<=", ">", ">=", "==", "!=", "!="});
    if (kind == 'v') text += dice.pick(names);
    if (kind == 'e') {
      text +=
          inner(depth <= 0 ? dice.one_of({"$v", "$v", "$c", "$k"})
                           : dice.one_of({"$v", "$v", "$c", "$e + $e", "$e - $e", "$k * $e", "$e / $k", "-$e", "n % $k",
                                          "min($e, $e)", "max($e, $k)", "abs($e)", "if $b then $e else $e", "twice($e)",
                                          "[$k, $c][n % 2 + 1]", "sum($e, $k)", "(n / 2) % 3", "$c / ($v - $c)"}));
    }
    if (kind == 'b') {
      text += inner(depth <= 0
                        ? "$v $o $c"
                        : dice.one_of({"$e $o $e", "$e $o $e", "$v $o $c", "n $o $c", "$b and $b", "$b or $b", "not $b",
                                       "$b implies $b", "$b iff $b", "$k $o $e $o $c", "$e in [$k, $c, $c]",
                                       "$e not in [$k, $c]", "$e in $k..$e", "$e not in $e..$c", "n % $k == 0",
                                       "true or 1 / 0 == 0", "if $b then $b else $b"}));
    }
  }
  return text;
}

struct LinearForm {
  std::string binders;
  std::string leaves;
  std::vector<std::string> names;
};

}  // namespace

Game heap_game_of(const std::string& moves) { return game_from("heap n\n" + moves, 1); }

Game octal_game_of(const std::string& code) { return game_from(with_presets_written(built_in_source(code)).text, 1); }

std::vector<std::uint32_t> values_up_to(const Game& game, Int last, int threads) {
  HeapValues solver(game, kHeapMemory);
  solver.extend(last, threads);
  std::vector<std::uint32_t> values(last + 1);
  solver.read(0, values);
  return values;
}

std::vector<std::uint32_t> searched_values_up_to(const Game& game, Int last) {
  Evaluator evaluator(game);
  ValueArray array(kHeapMemory);
  HeapSearch search(game, evaluator, array);
  std::vector<std::uint32_t> values{0};
  while (array.size() <= last) array.push(values.emplace_back(search.value_of(array.size())));
  return values;
}

std::string random_linear_moves(std::uint64_t seed, bool may_split) {
  const std::vector<LinearForm> takes{
      {"", "n -= $k", {"n"}},
      {"", "n = if $b then n - $k else $k - 1", {"n"}},
      {"for t in 1..$k", "n -= t", {"n", "t"}},
      {"for t in [$k, $k + $c]", "n -= t", {"n", "t"}},
      {"for t in $k..$c + 10", "n -= t", {"n", "t"}},
      {"for t in 1..min($c, n / $k)", "n -= t", {"n", "t"}},
      {"for t in (if $b then [1, 3] else 2..$c)", "n -= t", {"n"}},
      {"for x in max(0, n - $c)..n - $k", "n = x", {"n", "x"}},
      {"for t in 1..n", "n -= t", {"n", "t"}},
      {"for t in 1..$e", "n -= t", {"n"}},
      {"for t in 1..$k, u in 0..n", "n -= t + u", {"n", "t", "u"}},
      {"for t in 1..n", "n -= 2 * t", {"n", "t"}},
  };
  const std::vector<LinearForm> splits{
      {"for t in 1..$k, x in 0..(n - t) / 2", "leave x, n - t - x", {"n", "t", "x"}},
      {"for t in [$k - 1], x in 1..n", "leave n - t - x, x", {"n", "t", "x"}},
      {"for x in 1..n / $k", "leave x, n - x - $k", {"n", "x"}},
      {"for x in $k..n - 1", "leave min(x, n - x), max(x, n - x)", {"n", "x"}},
      {"for x in 0..$k", "leave [x, n - x - $k]", {"n", "x"}},
      {"for x in 1..n, y in x..n - x - $k", "leave x, y", {"n", "x", "y"}},
      {"for x in 1..n, y in n - x - $k..n - x", "leave x, y", {"n", "x", "y"}},
      {"for x in 1..n / 3, y in x..(n - x) / 2", "leave x, y, n - x - y", {"n"}},
      {"for t in 1..2, x in 0..n, y in 0..x", "leave x, y, n - t - x - y", {"n", "t"}},
      {"for x in 1..n / 3", "leave x, x, n - 2 * x - $k", {"n", "x"}},
      {"", "leave $k, n - 4 - $k", {"n"}},
  };
  Dice dice(seed);
  std::string text = "let twice(k) = k + k\n";
  if (dice.percent(20)) text += fill_linear(dice, dice.one_of({"terminal n == $c\n", "terminal $b\n"}), {"n"}, 1);
  for (int moves = dice.between(1, 3); moves > 0; --moves) {
    const LinearForm form = dice.pick(may_split && dice.percent(55) ? splits : takes);
    const std::string condition =
        dice.percent(55) ? fill_linear(dice, " where $b", form.names, dice.between(0, 2)) : "";
    text += fill_linear(dice, "move " + form.binders + condition + ": " + form.leaves + "\n", {"n"}, 1);
  }
  return text;
}

std::uint64_t setting_or(const char* name, std::uint64_t usual) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : usual;
}

}  // namespace bouton::test
