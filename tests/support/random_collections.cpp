#include "tests/support/random_collections.h"

#include <fmt/format.h>

#include "tests/support/random_text.h"

namespace bouton::testing {
namespace {

// # is a number from 1 to 4, and ~ one from 0 to 2.
std::string with_small_numbers(Dice& dice, const Texts& patterns) {
  const std::string text = replace(dice.one_of(patterns), '#', std::to_string(dice.between(1, 4)));
  return replace(text, '~', std::to_string(dice.between(0, 2)));
}

}  // namespace

std::string random_splitting_rules(std::uint64_t seed) {
  const Texts shrinking = {
      "move: n -= #",
      "move where n == #: leave []",
      "move for t in 1..n where t % 3 == ~: n -= t",
      "move where n % 2 == 0: n = n / 2",
      "move for x in 1..(n - ~) / 2: leave x, n - ~ - x",
      "move for x in 0..n: leave x, n - # - x",
      "move for x in 1..n - 1 where 2 * x != n and x % # == 0: leave n - x, x",
      "move for t in ~..#, x in 1..n - t - 1 where t != 2 and x <= 5: leave [x, n - t - x]",
      "move for x in 1..# where n > x + ~: leave x, n - x - ~",
      "move for x in 1..n / 3, y in x..(n - x - ~) / 2 where n < 40: leave x, y, n - ~ - x - y",
      "move for d in 2..# + 1 where n % d == 0: leave [n / d for i in 1..d]",
      "move for (s, t) in [(1, #), (2, ~)]: leave s, n - s - t - 1",
      "move for t in 1..#: leave (if t == 2 then [n - t] else [(n - t) / 2, (n - t + 1) / 2])",
  };
  Dice dice(seed);
  std::string text = "heap n\n";
  if (dice.percent(25)) text += with_small_numbers(dice, {"terminal n == #\n", "terminal n % 5 == ~\n"});
  // The larger heap has no move, so play still ends.
  const bool raises = dice.percent(12);
  if (raises) text += "terminal n % 7 == 3\nmove where n % 7 == 1: leave n + 2, n - 1\n";
  if (!raises && dice.percent(10)) text += "move where 1 < n < 6: leave n - 1, n - 1\n";
  for (int moves = dice.between(1, 3); moves > 0; --moves) text += with_small_numbers(dice, shrinking) + '\n';
  return text;
}

std::string random_heap_claims(std::uint64_t seed, const std::string& play, bool reads_far) {
  Texts claims = {
      ": P iff n % # == ~",
      ": G <= # + ~",
      "where m >= ~: G == xor(G(h) for h in a)",
      "where n >= #: G(n - #) != G",
      ": G(n + #) == G or N(n / 2)",
      "where m > 0 and P: a[1] % 2 == 1 or len(a) > ~",
      ": N(join(a, [#])) or G(n / 3, ~, n / 2) == 1",
      "where G < 9: G(G) <= G + ~",
      "where n < 14: normal.G == misere.G",
      ": any(P(k) for k in max(n - 3, 0)..n)",
      "where size(n) > 1: popcount(G) < size(n + 1) % 3",
      "where n == 0 or P(n - 1): N([]) iff G(0, n) > ~",
  };
  if (reads_far) claims.insert(claims.end(), {": G(2 * n) != G", ": P(join(a, a))"});
  Dice dice(~seed);
  std::string text = "let size(k) = if k == 0 then 0 else 1 + size(k / 2)\n";
  for (const char* name : {"one", "two", "three"})
    text += fmt::format("claim {} {} {}\n", name, play, with_small_numbers(dice, claims));
  return text;
}

}  // namespace bouton::testing
