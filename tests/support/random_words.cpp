// Play ends because each move lowers the total, or else the first pile that it changes.
#include "tests/support/random_claims.h"
#include "tests/support/random_rules.h"

namespace bouton::testing {
namespace {

// The first two call later ones, and `down` reads the piles through its partner.
constexpr std::string_view kLinkedFunctions =
    "let she(n) = if n <= 0 then 1 else n - he(she(n - 1))\n"
    "let down(n) = if n <= 0 then 0 else 1 + across(n - 2)\n"
    "let total(L) = if len(L) == 0 then 0 else L[1] + total(L[2..len(L)])\n"
    "let first(L) = L[1]\n"
    "let same(v) = v\n"
    "let counted(L, n) = if n <= 0 then L else counted(join(L, [n]), n - 1)\n"
    "let dot(L, M) = sum(u * v for (u, v) in [(L[i], M[i]) for i in 1..min(len(L), len(M))])\n";
constexpr std::string_view kLaterFunctions =
    "let he(n) = if n <= 0 then 0 else n - she(he(n - 1))\n"
    "let across(n) = if n <= 0 then max(a) % 2 else down(n)\n";

const Texts& integers() {
  static const Texts patterns{"lcm(#, ~)",
                              "lcm(a)",
                              "lcm(ww - $k for ww in a where ww != #)",
                              "totient(# + 1)",
                              "totient(abs(# - ~) + $k)",
                              "floor_phi(#)",
                              "floor_phi(abs(# - ~))",
                              "len(divisors(# + $k))",
                              "sum(divisors(# + ~ + 1))",
                              "she(#)",
                              "she(min(#, 5))",
                              "down(#)",
                              "down($k)",
                              "total(a)",
                              "total((#, $k, ~))",
                              "first(same(a))",
                              "same(#)",
                              "first(first(rotations((#, ~))))",
                              "len(counted([], # % 4))",
                              "dot(a, ($k, $c))",
                              "sum(join([#], a, [ww for ww in a where ww > $k]))",
                              "sum(join(a, []))",
                              "max(a[1..m])",
                              "sum(a[1..# % 3 % (m + 1)])",
                              "sum(a[[ww for ww in 1..m where a[ww] > $k]])",
                              "sum((#, ~, $k)[[3, 1 + # % 2]])",
                              "len((1, 2)[[[1], [2, 2]]][2])",
                              "max(ww[1] - ww[m] for ww in rotations(a))",
                              "sum(ww * pww for (ww, pww) in [(#, $k), ($c, ~)])",
                              "len(rotations([ww for ww in a where ww > 1]))"};
  return patterns;
}

const Texts& truths() {
  static const Texts patterns{"is_prime(#)",
                              "is_prime(# + ~ - $k)",
                              "is_prime(# * ~ + 1)",
                              "((#, ~) == ($k, $k))",
                              "((#, ~ % 2) in [(1, 0), (2, 1), (~, 1)])",
                              "($k in divisors(# + 1))",
                              "(sorted(a) in rotations(a))",
                              "any(ww > pww for (ww, pww) in subsets(a, 2))",
                              "(# == 0 or totient(#) % 2 == 0)",
                              "(# < ~ or floor_phi(# - ~) > $k)",
                              "(# >= 0 or all(ww > pww for (ww, pww) in [(1, 2, 3)]))",
                              "(# > m or sum(a[1..#]) > $k)"};
  return patterns;
}

const Texts& faults() {
  static const Texts patterns{"totient(# - 1) > 0",
                              "len(divisors(3 - #)) > 0",
                              "floor_phi($k - #) >= 0",
                              "floor_phi(# * 2000000000000000000) >= 0",
                              "lcm(# + 3000000000, 4000000007) > 0",
                              "sum(a[1..#]) >= 0",
                              "all(ww >= pww for (ww, pww) in [(1, 1), 1..#])",
                              "first(1..#) > 0"};
  return patterns;
}

const Texts& moves(bool symmetric) {
  static const Texts anonymous{
      "move for i in 1..m, t in divisors(a[i] + 1): a[i] -= t",
      "move for i in 1..m, t in 1..a[i] where is_prime(t): a[i] -= t",
      "move for i in 1..m: a[i] -= totient(a[i] + 1)",
      "move for i in 1..m, j in 1..m, (s, t) in [(1, 0), ($k, 1)] where i != j: a[i] -= s, a[j] -= t",
      "move for i in 1..m, t in 1..a[i] where $b: a[i] -= t",
      "move for i in 1..m, t in (1, 4): a[i] -= floor_phi(t)"};
  static const Texts named{
      "move for (s, t) in [(1, 0), (0, 1), (1, 1)], k in 1..max(a): x -= k * s, y -= k * t",
      "move for (s, t) in [($k, 0), (0, $k), ($k, $k)] where $b: x -= s, y -= t",
      "move for (s, t) in rotations((0, $k)): x -= s, y -= t",
      "move for (s, t) in [(k, k % 2) for k in 1..x]: x -= s, y -= t",
      "move for (s, t) in join([(1, 2)], [(0, k) for k in 1..y where is_prime(k)]): x -= s, y -= t",
      "move for (s, t) in (if $b then [(1, 0)] else [(0, 2), (2, 2)]): x -= s, y -= t",
      "move for (s, t) in product([0..1, 1..$k]): x -= s, y -= t",
      "move for t in divisors(x + y + 1): y -= t",
      "move for t in divisors(y + $k) where t > 1: x -= t",
      "move for t in 2..x where is_prime(t): x -= t",
      "move for t in 1..y where is_prime(y - t): y -= t",
      "move for t in 1..x: x -= floor_phi(t)",
      "move: y -= 1 + abs($v) % 3",
      "move where x > y: a = join(a[[2, 1]], a[3..m])",
      "move for r in rotations(a) where r[1] < x: a = r",
      "move for t in counted([1], $k): y -= t"};
  return symmetric ? anonymous : named;
}

}  // namespace

RandomRules random_words(std::uint64_t seed, bool symmetric) {
  Dice dice(seed);
  const int piles = dice.between(2, 3);
  RandomRules rules{symmetric    ? "piles 2..\nsymmetric\n"
                    : piles == 2 ? "piles x, y\n"
                                 : "piles x, y, z\n",
                    piles,
                    {std::vector<Int>(piles, piles == 2 ? dice.between(9, 17) : dice.between(4, 6)), {}},
                    symmetric};
  if (!symmetric && piles == 2 && dice.percent(30)) rules.bounds.max = {3, dice.between(64, 80)};
  const Vocabulary sizes{symmetric ? Texts{"min(a)", "max(a)", "sum(a)"} : Texts{"x", "y", "a[m]"}, {}, {"a"}, {}};
  Vocabulary words = sizes;
  const auto add_words = [&](bool ignore_order) {
    const auto draw = [&](const Texts& patterns) {
      std::string pattern;
      do pattern = dice.pick(patterns);
      while (ignore_order && pattern.find('a') != std::string::npos);
      return random_text(dice, pattern, sizes, 0);
    };
    for (int count = 0; count < 3; ++count) words.integers.push_back(draw(integers()));
    for (int count = 0; count < 2; ++count) words.truths.push_back(draw(truths()));
  };
  const auto add_line = [&](const std::string& pattern) { rules.text += random_text(dice, pattern, words, 1) + "\n"; };

  rules.text += kRandomFunctions;
  rules.text += kLinkedFunctions;
  const bool is_declared_late = dice.percent(50);
  if (!is_declared_late) rules.text += kLaterFunctions;
  if (symmetric) words.lists = {"sorted(a)"};
  add_words(symmetric);
  for (int count = dice.between(0, 2); count > 0; --count) {
    add_line(dice.one_of(
        {"terminal sum(a) <= $k", "terminal min(a) == $k", "terminal max(a) < 6 and $b", "terminal # == $k"}));
  }
  // The move's list is an error only where there is no move.
  if (!symmetric && dice.percent(15)) add_line("terminal x == 0\nmove for t in divisors(x): x -= t");
  if (dice.percent(3)) add_line("terminal not (" + random_text(dice, dice.pick(faults()), sizes, 0) + ")");
  for (int count = dice.between(1, 3); count > 0; --count) add_line(dice.pick(moves(symmetric)));
  add_words(false);
  rules.text += random_claims(dice, words);
  rules.text += "claim words: " + words.integers.back() + " % 3 == 1 or (P iff " + words.truths.back() + ")\n";
  if (dice.percent(6)) rules.text += "claim fault: " + random_text(dice, dice.pick(faults()), sizes, 0) + "\n";
  if (is_declared_late) rules.text += kLaterFunctions;
  return rules;
}

}  // namespace bouton::testing
