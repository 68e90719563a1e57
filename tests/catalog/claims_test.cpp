#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "core/rules/parser.h"
#include "tests/support/rule_helpers.h"
#include "verify/catalog/catalog.h"
#include "verify/check/job.h"
#include "verify/run/run_job.h"

namespace bouton::test {
namespace {

// A slip that someone might make in one claim, as a change to the text of its file.
struct Slip {
  std::string_view game;
  std::string_view claim;
  std::string_view right;
  std::string_view wrong;
};

// clang-format off
constexpr auto kSlips = std::to_array<Slip>({
    {"blocking", "quotients", "< least_allowed", "<= least_allowed"},
    {"bounded", "residues", "x % (k + 1)", "x % (k + 2)"},
    {"bounded", "residues-misere", "max(residues) >= 2", "max(a) >= 2"},
    {"bounded", "grundy", "G == xor(residues)", "G == sum(residues) % (k + 1)"},
    {"dynamic", "base", "limit < least_term(n)", "limit <= least_term(n)"},
    {"dynamic", "base-misere", "least_term(n - 1)", "least_term(n)"},
    {"end", "ends", "a[m] == a[1] + 1", "a[m] >= a[1] + 1"},
    {"end", "ends-misere", "if a[1] == 1", "if a[1] <= 2"},
    {"grundy", "last-zero", "n > 1222", "n > 1221"},
    {"large", "largest", "x > 0 and x == max(a)", "x == max(a)"},
    {"large", "largest-misere", "max(a) >= 2", "max(a) > 2"},
    {"lasker", "values", "h % 4 == 3", "h % 8 == 3"},
    {"nim", "bouton", "P iff xor(a) == 0", "P iff xor(a) % 8 == 0"},
    {"nim", "bouton-misere", "max(a) >= 2", "max(a) > 2"},
    {"nim", "grundy", "G == xor(a)", "G == xor(a) % 8"},
    {"octal", "kayles", "n >= 71", "n >= 70"},
    {"octal", "dawson", "n >= 52", "n >= 51"},
    {"odd-or-even", "halves", "parity == 0 or", "parity == 1 or"},
    {"pointed", "smallest", "x == 0 or x >= a[p]", "x >= a[p]"},
    {"pointed", "smallest-misere", "max(a) > 1", "max(a) > 2"},
    {"pointer", "parity", "max(a) > 1", "max(a) > 2"},
    {"pointer-blocking", "forced", "0 < r <= k", "0 < r < k"},
    {"pointer-modular", "forced", "0 < r < n", "0 < r <= n"},
    {"pointer-modular-fixed", "forced", "r > n", "r > n + 1"},
    {"pointer-modular-fixed", "kinds", "0 < v < low", "0 < v <= low"},
    {"small", "ones", "max(a) > 1", "max(a) > 2"},
    {"small", "ones-misere", "ones % 2 == 1", "ones == 1"},
    {"small", "grundy", "> value(i + 1)", ">= value(i + 1)"},
    {"staircase", "odd-steps", "i % 2 == 1", "i % 2 == m % 2"},
    {"staircase", "odd-steps-misere", "max(odd_steps) >= 2", "max(a) >= 2"},
    {"staircase", "grundy", "G == xor(odd_steps)", "G == xor(a)"},
    {"wythoff", "golden", "(d + isqrt(5 * d * d)) / 2", "d * 8 / 5"},
    {"wythoff", "golden-misere", "[[0, 1], [2, 2]]", "[[0, 1]]"},
});
// clang-format on

// The defaults come first, if the claim is about them.
std::vector<Settings> spread_of_params(std::string_view game, std::string_view claim = "") {
  if (claim == "dawson") return {{{"digits", "[1, 3, 7]"}}};
  if (claim == "kinds") return {{{"x", "2"}}, {{"x", "1"}}, {{"n", "4"}, {"x", "2"}}};
  if (game == "octal") return {{}, {{"digits", "[7, 7]"}, {"first", "0"}}};
  if (game == "bounded") return {{}, {{"k", "1"}}, {{"k", "2"}}, {{"k", "6"}}};
  if (game == "dynamic") return {{}, {{"c", "1"}}, {{"c", "1"}, {"d", "2"}}, {{"c", "3"}, {"d", "1"}}};
  if (game == "blocking") return {{}, {{"n", "2"}}, {{"n", "4"}, {"k", "2"}}, {{"n", "4"}, {"k", "3"}}};
  if (game == "pointer-blocking") return {{}, {{"n", "2"}, {"k", "0"}}, {{"k", "2"}}, {{"n", "4"}, {"k", "2"}}};
  if (game == "pointer-modular") return {{}, {{"n", "2"}}, {{"n", "4"}}};
  if (game == "pointer-modular-fixed") return {{}, {{"n", "2"}, {"x", "1"}}, {{"n", "2"}}, {{"n", "4"}}};
  return {{}};
}

std::shared_ptr<const RuleFile> parse(std::string_view text) {
  return std::make_shared<const RuleFile>(parse_rules({"test.game", std::string(text)}));
}

// The results of one claim for each setting, at each pile count up to six that the game allows.
std::vector<ClaimResult> check(std::string_view text, const Slip& slip, const std::vector<Settings>& spread) {
  constexpr auto kMaxByPiles = std::to_array<Int>({0, 70, 33, 9, 5, 3, 2});
  const auto rules = parse(text);
  std::vector<ClaimResult> results;
  for (int piles = rules->min_piles; piles <= rules->max_piles.value_or(6); ++piles) {
    for (const Settings& settings : spread) {
      Job job;
      job.game = bind_game(rules, piles, settings, false);
      job.bounds.max.assign(piles, slip.game == "grundy" ? 1250 : rules->is_heap_game ? 100 : kMaxByPiles.at(piles));
      std::copy_if(rules->claims.begin(), rules->claims.end(), std::back_inserter(job.claims),
                   [&](const Claim& claim) { return claim.name == slip.claim; });
      job.play = job.claims.at(0).play;
      results.push_back(run_job(job).tally.claims.at(0));
    }
  }
  return results;
}

class BuiltInClaim : public ::testing::TestWithParam<std::size_t> {
 protected:
  const Slip& slip_ = kSlips.at(GetParam());
  std::string text_{embedded_games().at(slip_.game)};
};

TEST_P(BuiltInClaim, HoldsOverPileCountsAndParams) {
  for (const ClaimResult& result : check(text_, slip_, spread_of_params(slip_.game, slip_.claim))) {
    EXPECT_GT(result.checked, 0);
    EXPECT_EQ(result.mismatches, 0);
  }
}

TEST_P(BuiltInClaim, FailsWithASmallChange) {
  const std::size_t at = text_.find(slip_.right);
  ASSERT_NE(at, std::string::npos);
  const std::vector<ClaimResult> results = check(text_.replace(at, slip_.right.size(), slip_.wrong), slip_,
                                                 {spread_of_params(slip_.game, slip_.claim).front()});
  EXPECT_TRUE(std::any_of(results.begin(), results.end(), [](const ClaimResult& result) {
    return result.mismatches > 0 && !result.counterexamples.empty();
  }));
}

INSTANTIATE_TEST_SUITE_P(Catalog, BuiltInClaim, ::testing::Range(std::size_t{0}, kSlips.size()), [](const auto& info) {
  std::string name = std::string(kSlips.at(info.param).game) + "_" + std::string(kSlips.at(info.param).claim);
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
});

TEST(Catalog, EveryClaimAndParamIsCovered) {
  std::size_t claims = 0;
  for (const auto& [game, text] : embedded_games()) {
    const auto rules = parse(text);
    EXPECT_EQ(rules->name, game);
    EXPECT_EQ(spread_of_params(game).size() > 1, !rules->params.empty()) << game;
    claims += rules->claims.size();
  }
  EXPECT_EQ(claims, kSlips.size());
}

}  // namespace
}  // namespace bouton::test
