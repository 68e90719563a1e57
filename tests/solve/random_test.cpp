// Seeded random rule files, fast against reference. A seed alone decides its file: the kinds take turns.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <string>

#include "tests/solve/compare.h"
#include "tests/support/random_rules.h"
#include "tests/support/random_text.h"

namespace bouton::testing {
namespace {

#ifdef BOUTON_SANITIZED
constexpr std::uint64_t kUsualSeeds = 150;
#else
constexpr std::uint64_t kUsualSeeds = 800;
#endif
constexpr std::uint64_t kRound = 50;  // seeds, among which each kind has its share
constexpr double kFewSteps = kUsualSteps / 10;
constexpr int kFilesForFloors = 16;

struct Kind {
  std::string name;
  std::uint64_t first;  // of its places in a round
  std::uint64_t count;
  bool sorted;
  RandomRules (*rules)(std::uint64_t seed);
  std::map<std::string, int> floors;  // the least share of its files, in percent, that must test each thing
};

void PrintTo(const Kind& kind, std::ostream* out) { *out << kind.name; }

std::vector<Kind> kinds() {
  return {
      {"LargeBoxes", 0, 2, false, [](std::uint64_t seed) { return random_rules(seed, false); }, {{"fast", 60}}},
      {"LargeSorted", 2, 1, true, [](std::uint64_t seed) { return random_rules(seed, true); }, {{"fast", 40}}},
      {"Boxes",
       3,
       10,
       false,
       [](std::uint64_t seed) { return random_rules(seed, seed % 7 == 0, kFewSteps); },
       {{"fast", 75},
        {"fixed step", 30},
        {"ray", 15},
        {"strided ray", 1},
        {"window", 1},
        {"compiled loop", 10},
        {"row pull", 4},
        {"push", 10}}},
      {"Sorted",
       13,
       6,
       true,
       [](std::uint64_t seed) { return random_rules(seed, true, kFewSteps); },
       {{"fast", 50}, {"push", 5}}},
      {"Trades",
       19,
       21,
       false,
       [](std::uint64_t seed) { return random_trades(seed, seed % 11 == 0); },
       {{"fast", 75}, {"ray", 15}, {"sheared", 5}, {"beyond the bounds", 15}, {"push", 10}}},
      {"SortedTrades", 40, 2, true, [](std::uint64_t seed) { return random_trades(seed, true); }, {{"fast", 30}}},
      {"Far",
       42,
       6,
       false,
       [](std::uint64_t seed) { return random_far_rules(seed, false); },
       {{"fast", 75}, {"beyond the bounds", 5}}},
      {"SortedFar", 48, 1, true, [](std::uint64_t seed) { return random_far_rules(seed, true); }, {{"fast", 60}}},
      {"Deep", 49, 1, false, random_deep_rules, {{"fast", 60}}},
  };
}

std::uint64_t setting(const char* name, std::uint64_t usual) {
  const char* const wanted = std::getenv(name);
  return wanted != nullptr ? std::stoull(wanted) : usual;
}

std::string flags_of(const RandomRules& rules, Variant variant) {
  std::string flags = fmt::format("--piles {}", rules.piles);
  if (!rules.bounds.max.empty()) flags += fmt::format(" --max {}", fmt::join(rules.bounds.max, ","));
  if (rules.bounds.total) flags += fmt::format(" --total {}", *rules.bounds.total);
  flags += variant.play == Play::kNormal ? " --play normal" : " --play misere";
  return flags + (variant.grundy ? " --grundy" : "") + (variant.sorted ? " --sorted" : "");
}

Coverage compare_seed(const Kind& kind, std::uint64_t seed) {
  Dice dice(~seed);
  const RandomRules rules = kind.rules(seed);
  const Variant variant{dice.percent(50) ? Play::kNormal : Play::kMisere, dice.percent(30), kind.sorted};
  SCOPED_TRACE(fmt::format("seed {}: {}\n{}", seed, flags_of(rules, variant), rules.text));
  Coverage coverage{"error"};
  EXPECT_NO_THROW(coverage = expect_agrees_once(job_for(rules.text, rules.piles, rules.bounds, variant),
                                                dice.between(0, 1'000'000)));
  return coverage;
}

bool has_tested(const Coverage& coverage, const std::string& thing) {
  if (thing == "fast") return coverage.paths != "reference" && coverage.paths != "error";
  if (thing == "push") return !coverage.pushes.empty();
  if (thing == "row pull") return coverage.pulls_rows;
  if (thing == "sheared") return coverage.is_sheared;
  if (thing == "beyond the bounds") return coverage.leaves_bounds;
  return coverage.paths.find(thing) != std::string::npos;
}

class RandomRuleFiles : public ::testing::TestWithParam<Kind> {};

// BOUTON_SEEDS and BOUTON_FIRST_SEED ask for a longer search than CI has time for, or for one file again.
TEST_P(RandomRuleFiles, AgreeWithTheReference) {
  const Kind& kind = GetParam();
  const std::uint64_t first = setting("BOUTON_FIRST_SEED", 0);
  const std::uint64_t end = first + setting("BOUTON_SEEDS", kUsualSeeds);
  int files = 0;
  std::map<std::string, int> tested;
  for (std::uint64_t seed = first; seed < end && !HasFailure(); ++seed) {
    if (seed % kRound < kind.first || seed % kRound >= kind.first + kind.count) continue;
    const Coverage coverage = compare_seed(kind, seed);
    ++files;
    for (const auto& [thing, floor] : kind.floors) tested[thing] += has_tested(coverage, thing) ? 1 : 0;
  }
  fmt::print("{} files: {}\n", files, tested);
  if (files < kFilesForFloors || HasFailure()) return;
  for (const auto& [thing, floor] : kind.floors)
    EXPECT_GE(100 * tested[thing], floor * files) << "too few files test: " << thing;
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomRuleFiles, ::testing::ValuesIn(kinds()),
                         [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace bouton::testing
