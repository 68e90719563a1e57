// The prover against tables. It runs bare here: in a command, a small table would settle most false claims first.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <regex>

#include "core/rules/past_limit.h"
#include "tests/solve/compare.h"
#include "tests/support/random_others.h"
#include "tests/support/random_text.h"
#include "tests/support/rule_helpers.h"
#include "verify/proof/second_opinion.h"
#include "verify/run/run_job.h"

namespace bouton::testing {
namespace {

using proof::Status;
using Verdicts = std::map<std::string, int>;

#ifdef BOUTON_SANITIZED
constexpr int kUsualProofSeeds = 20;
constexpr double kSecondsForClaim = 0.5;
#else
constexpr int kUsualProofSeeds = 300;
constexpr double kSecondsForClaim = 0.05;
#endif

int proof_seeds() {
  const char* const wanted = std::getenv("BOUTON_SEEDS");
  return wanted != nullptr ? std::stoi(wanted) : kUsualProofSeeds;
}

// Nothing if the rules or the claim are an error in the table.
std::optional<ClaimResult> table_result(Job job, int piles, const Bounds& bounds) {
  job.game.piles = piles;
  job.bounds = bounds;
  try {
    return run_job(job).tally.claims.at(0);
  } catch (const PastLimit&) {
    return ClaimResult();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string checked_verdict(const Job& job, bool is_any_count) {
  const Claim& claim = job.claims.at(0);
  proof::Finding finding;
  try {
    finding = proof::Prover(job.game, is_any_count, job.memory, tables_for(job)).decide(claim, {kSecondsForClaim});
  } catch (const InputError&) {
    return "error";  // The prover has had the evaluator confirm it.
  }
  if (finding.status == Status::kUndecided) return "undecided";
  if (finding.status == Status::kFails)
    return confirm(job, claim, finding.counterexample.value()) ? "fails" : "fails far away";
  for (int piles = job.game.piles; piles <= (is_any_count ? 5 : job.game.piles); ++piles) {
    const auto table = table_result(job, piles, is_any_count ? Bounds{std::vector<Int>(piles, 7), {}} : job.bounds);
    EXPECT_TRUE(table && table->mismatches == 0) << "with " << piles << " piles";
    EXPECT_TRUE(finding.status == Status::kProved || (table && table->checked == 0));
  }
  return finding.status == Status::kProved ? "proved" : "not met";
}

void try_claim(Job job, const Claim& claim, bool is_any_count, Verdicts& verdicts) {
  SCOPED_TRACE(fmt::format("claim {}, {} piles\n{}", claim.name, job.game.piles, job.game.rules->source->text));
  job.claims = {claim};
  job.play = claim.play;
  EXPECT_NO_THROW(++verdicts[checked_verdict(job, is_any_count)]);
}

void try_claims(const RandomRules& rules, bool is_any_count, Verdicts& verdicts) {
  const Job job = job_for(rules.text, rules.piles, rules.bounds);
  for (const Claim& claim : job.game.rules->claims) try_claim(job, claim, is_any_count, verdicts);
}

void expect_floors(Verdicts verdicts, const Verdicts& least_percent) {
  fmt::print("{}\n", verdicts);
  int all = 0;
  for (const auto& [verdict, count] : verdicts) all += count;
  EXPECT_GT(verdicts["proved"] + verdicts["fails"], 0);
  if (proof_seeds() < 100) return;
  for (const auto& [verdict, least] : least_percent) EXPECT_GE(100 * verdicts[verdict], least * all) << verdict;
}

// Linear moves, and claims that are often true.
RandomRules random_linear_rules(std::uint64_t seed) {
  Dice dice(seed);
  const Vocabulary words{{"x", "y"}, {}, {"a"}, {}};
  const auto text = [&](const Texts& patterns) { return random_text(dice, dice.pick(patterns), words, 0); };
  std::string rules = "piles x, y\n";
  const bool has_state = dice.percent(25);
  if (has_state) rules += "state s in 0..1\nmove where s == 1: s = 0\n";
  if (dice.percent(20)) rules += text({"require x <= y + $k\n", "require $v != 2 + $k\n", "terminal x + y <= $k\n"});
  for (int left = dice.between(1, 3); left > 0; --left) {
    rules += text({"move: $v -= $k\n", "move: x -= $k, y -= $k\n", "move for t in 1..$k: $v -= t\n",
                   "move for t in 1..#: # -= t\n", "move: x -= 1 + $k, y += 1\n", "move where x $o y: $v -= $k\n",
                   "move where $v % 2 == 0: $v -= $k\n", "move for t in 1..# where t % 2 == 1: # -= t\n",
                   "move where # > 0: # = # / 2\n", "move for t in 1..x where t <= y: y -= t\n"});
  }
  for (int number = 0; number < 2; ++number) {
    rules += fmt::format("claim c{} {}{}: {}\n", number, dice.one_of({"normal", "misere"}),
                         text({"", "", " where x + y > 6 * $k", " where $v == $k", " where x == y"}),
                         text({"G <= $k", "G <= x + y + 1", "P implies $v % 2 == 0", "P implies abs(x - y) <= $k",
                               "P implies $v % (1 + $k) != $k", "P iff (x + y) % 2 == 0", "N or $v % 5 != $k",
                               has_state ? "P implies s == 0" : "P(x, y) or P(x, y) == P", "G != $k"}));
  }
  return {rules, 2, {{70, 70}, {}}};
}

TEST(RandomProofs, LinearGames) {
  Verdicts verdicts;
  for (int seed = 0; seed < proof_seeds() / 2 && !HasFailure(); ++seed)
    try_claims(random_linear_rules(seed), false, verdicts);
  expect_floors(verdicts, {{"proved", 5}, {"fails", 20}});
}

TEST(RandomProofs, TheRuleFilesOfTheSolversTests) {
  Verdicts verdicts;
  for (int seed = 0; seed < proof_seeds() / 10 && !HasFailure(); ++seed) {
    for (const RandomRules& rules : {random_rules(seed, false, kUsualSteps / 10), random_trades(seed, false),
                                     random_words(seed, false), random_others(seed, false)})
      try_claims(rules, false, verdicts);
  }
  expect_floors(verdicts, {{"fails", 5}});
}

// One word of the claims, or of the lets that they use, becomes a like one.
std::string mutated(std::string text, Dice& dice) {
  const std::vector<Texts> kinds = {{"0", "1", "2", "3"}, {"==", "!=", "<", "<=", ">", ">="},
                                    {"and", "or"},        {"iff", "implies"},
                                    {"min", "max"},       {"xor", "sum", "bitor"},
                                    {"all", "any"},       {"+", "-"},
                                    {"normal", "misere"}};
  text = std::regex_replace(text, std::regex("#.*|\"[^\"\n]*\"|about .*"), "");
  const std::regex word(R"(\w[\w-]*|[<>=!]=?|[+-])");
  std::vector<std::smatch> words(
      std::sregex_iterator(text.begin() + static_cast<long>(text.find("\n\n", text.rfind("\nmove"))), text.end(), word),
      {});
  while (true) {
    const std::smatch found = dice.pick(words);
    const Texts kind = dice.pick(kinds);
    const std::string other = dice.pick(kind);
    if (std::ranges::count(kind, found.str()) > 0 && other != found.str())
      return text.replace(found[0].first, found[0].second, other);
  }
}

Verdicts try_mutations(const Texts& games, int count, bool is_any_count) {
  Verdicts verdicts;
  for (int seed = 0; seed < count && !::testing::Test::HasFailure(); ++seed) {
    Dice dice(seed);
    const std::string& name = games[seed % games.size()];
    const int piles = is_any_count ? 1 : name == "wythoff" ? 2 : dice.between(2, 3);
    try_claims({mutated(test::built_in_text(name), dice), piles, {std::vector<Int>(piles, 23), {}}}, is_any_count,
               verdicts);
  }
  return verdicts;
}

TEST(RandomProofs, SmallChangesToTheBuiltInClaims) {
  expect_floors(try_mutations({"nim", "staircase", "pointer", "pointer-modular", "bounded", "large", "small", "wythoff",
                               "blocking", "end", "odd-or-even", "pointed"},
                              proof_seeds(), false),
                {{"proved", 15}, {"fails", 10}});
}

TEST(RandomProofs, SmallChangesForAnyNumberOfPiles) {
  expect_floors(try_mutations({"pointer", "pointer-modular", "pointer-blocking"}, proof_seeds() / 3, true),
                {{"fails", 10}});
}

}  // namespace
}  // namespace bouton::testing
