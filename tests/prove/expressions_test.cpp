// The automaton of an expression against the scalar evaluator, in each way of reading.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <optional>

#include "core/prove/logic/decider.h"
#include "core/prove/translation/translator.h"
#include "core/rules/evaluator.h"
#include "core/rules/past_limit.h"
#include "tests/support/property.h"
#include "tests/support/random_text.h"
#include "tests/support/rule_helpers.h"

namespace bouton::proof {
namespace {

#ifdef BOUTON_SANITIZED
constexpr int kRandomExpressions = 15;
#else
constexpr int kRandomExpressions = 200;
#endif

// An integer expression in the piles u and v, and in x and y, which may be negative.
class Expression {
 public:
  explicit Expression(const std::string& text)
      : game_(test::game_from(fmt::format("piles u, v\nmove: u -= 1\n{}let x = u - 9\nlet y = v - 6\n"
                                          "claim c: ({}) == 0\n",
                                          testing::kRandomFunctions, text),
                              2)),
        expr_(game_.rules->claims[0].condition.operands.at(0)) {
    Translator translator(terms_, game_, {{{terms_.variable(u_), terms_.variable(v_)}, {}}}, 32);
    Locals locals;
    is_result_ = terms_.equal(translator.number(expr_, locals), terms_.variable(plus_) - terms_.variable(minus_));
    for (const Fault& fault : translator.faults()) {
      may_fail_ = formulas_.either(may_fail_, fault.condition);
      if (fault.is_exact) must_fail_ = formulas_.either(must_fail_, fault.condition);
    }
  }

  // One for each way of reading whose automata take at most so many steps.
  std::vector<Decider> deciders(std::uint64_t steps) {
    const Clause& result = formulas_[is_result_];
    const Clause& faults = formulas_[may_fail_];
    std::vector<Decider> all;
    const auto add = [&](Reading reading) {
      try {
        const auto turn = budget_.turn_of(steps);
        Decider decider(formulas_, reading);
        for (const Formula formula : {is_result_, may_fail_, must_fail_}) decider.is_possible(formula);
        all.push_back(std::move(decider));
      } catch (const OutOfTurn&) {
        return;
      }
    };
    for (const Order order : {Order::kHighestFirst, Order::kLowestFirst}) {
      if (!result.needs_zeckendorf && !faults.needs_zeckendorf) add({Digits::kBinary, order});
      if (!result.needs_binary && !faults.needs_binary) add({Digits::kZeckendorf, order});
    }
    return all;
  }

  bool agrees_at(Decider& decider, Int u, Int v) {
    const auto gives = [&](const Big& result) {
      const Big plus = result > 0 ? result : Big(0);
      return decider.holds_at(is_result_, {{u_, u}, {v_, v}, {plus_, plus}, {minus_, plus - result}});
    };
    try {
      const Big result = Evaluator(game_).evaluate(expr_, {{u, v}, {}}).number();
      return !decider.holds_at(must_fail_, {{u_, u}, {v_, v}}) && gives(result) && !gives(result + 1) &&
             !gives(result - 1);
    } catch (const PastLimit&) {
      return true;  // A proof has no such limit.
    } catch (const RuleError&) {
      return decider.holds_at(may_fail_, {{u_, u}, {v_, v}});
    }
  }

 private:
  Game game_;
  const Expr& expr_;
  Budget budget_{std::uint64_t{1} << 30};
  Formulas formulas_{budget_};
  Terms terms_{formulas_};
  Variable u_ = formulas_.new_variable();
  Variable v_ = formulas_.new_variable();
  Variable plus_ = formulas_.new_variable();
  Variable minus_ = formulas_.new_variable();
  Formula is_result_;
  Formula may_fail_ = kFalse;
  Formula must_fail_ = kFalse;
};

Int some_size(int most_bits) {
  const int bits = *rc::gen::weightedElement<int>({{4, 4}, {2, 6}, {1, 12}, {2, most_bits}});
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<Int>(0, Int{1} << std::min(bits, most_bits)));
}

// Ranges that depend on a pile are walked by the evaluator, so they get small piles.
void expect_operations_agree(std::initializer_list<const char*> texts, int most_bits) {
  for (const char* text : texts) {
    SCOPED_TRACE(text);
    Expression expression(text);
    std::vector<Decider> deciders = expression.deciders(1'000'000);
    EXPECT_FALSE(deciders.empty());
    for (Decider& decider : deciders)
      test::check_seeded(30,
                         [&] { RC_ASSERT(expression.agrees_at(decider, some_size(most_bits), some_size(most_bits))); });
  }
}

// clang-format off
TEST(ProofOperations, Arithmetic) {
  expect_operations_agree({
      "x + y", "x - 3 * y", "-x", "x * (y % 3 - 1)", "x / 3", "x / -4", "x % 5", "x % -3", "x / (y % 3 - 1)",
      "x % (y % 4 - 2)", "abs(x)", "min(x, y)", "max(x, y, 2)", "pow(x % 5 - 2, y % 4 - 1)", "gcd(x % 7 - 3, y % 4)",
      "lcm(x % 4, 6)", "totient(x % 7)", "mex(x, y, 1)", "if x < y then x / 2 else y / 0"}, 45);
}

TEST(ProofOperations, Digits) {
  expect_operations_agree({
      "x % 4096", "(x - y) % -8192", "xor(x, y)", "xor(x, y, -3)", "bitand(x, y)", "bitor(x, y)", "bit(x, 3)", "bit(x, y % 4 - 1)", "popcount(x) % 3",
      "popcount(x % 4)", "pow(2, v2(x))", "pow(2, ilog2(x))", "v2(x) % 2", "count([v2(x) < v2(y)])",
      "count([ilog2(x) == ilog2(y)])", "floor_phi(x)", "floor_phi(u) - v", "isqrt(x % 6 - 1)"}, 45);
  expect_operations_agree({"(x + isqrt(5 * x * x)) / 2"}, 28);
}

TEST(ProofOperations, TruthsAndLists) {
  expect_operations_agree({
      "count([x == y, x != y + 1, x < y, x <= 2 * y, x > 0, y >= 0])", "count([x < y < 1 / (x % 3)])",
      "count([x > 0 and 1 / (y % 2) == 1])", "count([x > 0 or 1 / (y % 2) == 1])",
      "count([x > 0 implies 1 / (y % 2) == 1])", "count([x > 0 iff not y > 0])", "count([x in [y, 2], x in y..7])",
      "count([is_prime(x % 12 - 2)])", "[x, y, 4][x % 5]", "[x, y][y]", "sorted([x, y, 0])[2]", "reverse(a)[1]",
      "len([z for z in [x, y] where z > 0])", "min(z for z in [x, y] where z % 2 == 0)", "join([x], a)[y % 4]",
      "rotations([x, y, 1])[x % 3 + 1][2]", "sum(max(s) for s in subsets([x, y, 1], 2))",
      "count(s[1] < s[2] for s in product([[x, 1], [y, 2]]))", "count([[x, y] == sorted([y, x])])", "len(x..y)",
      "len(divisors(x % 9))", "ones(x % 8)"}, 45);
  expect_operations_agree({
      "count([all(t % 7 != 3 for t in x..y)])", "count([any(2 * t == x + y for t in 0..u where t % 3 == 1)])",
      "count([any(1 / ((t - y) % 3) == 1 for t in 0..x)])", "count([all(any(s + t == x for s in 0..y) for t in 1..y)])"}, 7);
}
// clang-format on

// False if it is out of reach, or slow in every reading.
bool was_compared(const std::string& text) try {
  Expression expression(text);
  std::vector<Decider> deciders = expression.deciders(50'000);
  for (Decider& decider : deciders) {
    for (int point = 0; point < 12; ++point) RC_ASSERT(expression.agrees_at(decider, some_size(14), some_size(14)));
  }
  return !deciders.empty();
} catch (const Undecided&) {
  return false;
}

TEST(ProofExpressions, RandomOnesAgreeWithTheEvaluator) {
  const testing::Vocabulary words{{"x", "y", "x", "y", "u", "(v % 5)"}, {}, {"a", "[x, y]"}, {}};
  std::uint64_t seed = 0;
  int compared = 0;
  test::check_seeded(kRandomExpressions, [&] {
    testing::Dice dice(++seed);
    const char* pattern = dice.pick(std::array{"$i", "$i", "count([$b])", "(if $b then $x else $v)"});
    const std::string text = testing::random_text(dice, pattern, words, dice.between(1, 2));
    RC_LOG() << text;
    compared += was_compared(text) ? 1 : 0;
  });
  fmt::print("{} compared\n", compared);
  EXPECT_GT(compared, kRandomExpressions / 3);
}

}  // namespace
}  // namespace bouton::proof
