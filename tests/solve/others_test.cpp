// Claims about other positions, fast against reference.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <map>

#include "core/solve/candidates.h"
#include "tests/solve/compare.h"
#include "tests/support/random_others.h"
#include "tests/support/random_text.h"
#include "tests/support/temp_dir.h"
#include "verify/check/tile_checker.h"
#include "verify/explore/solved_table.h"
#include "verify/run/checkpoint.h"
#include "verify/run/fast_run.h"
#include "verify/run/other_bounds.h"

namespace bouton::testing {
namespace {

using ::testing::HasSubstr;

// With every claim, and Grundy values only if one needs them.
Job others_job(const std::string& rules, int piles, const Bounds& bounds, Variant variant = {}) {
  Job job = job_for(rules, piles, bounds, {variant.play, true, variant.sorted});
  job.grundy = false;
  job.grundy = needs_grundy(job);
  return job;
}

// Nothing if a claim reads what is no position.
std::optional<Tally> tally_unless_error(const std::function<JobResult()>& run) {
  try {
    return run().tally;
  } catch (const RuleError& error) {
    EXPECT_THAT(error.what(), HasSubstr("which is no position"));
    return std::nullopt;
  }
}

std::optional<Tally> tally_by_search(Job job) {
  job.engine = Engine::kReference;
  return tally_unless_error([&] { return run_job(job); });
}

std::vector<std::unique_ptr<Solver>> solvers_for_reads(const Job& job, Cut cut) {
  const Bounds wider = bounds_for_reads(job, *make_solver({job.game, job.bounds, job.play, job.grundy, {}, nullptr}));
  return find_candidates({job.game, wider, job.play, job.grundy, {}, nullptr, cut}, true).solvers;
}

// Saves a checkpoint part of the way, and goes on from it on other threads.
JobResult run_in_two_goes(Job job, Solver& solver, double part) {
  const test::TempDir directory;
  job.checkpoint = directory.file("checkpoint");
  FastRun first(job, solver);
  const Walk& walk = first.solver().walk();
  first.run([&](int threads, Pipeline::Work work, const std::function<Tally()>& tally) {
    work.batch_at = nullptr;
    work.end_slice = walk.first_slice_of(static_cast<std::uint64_t>(part * static_cast<double>(walk.section_count())));
    Pipeline::run(threads, work);
    Stages(job, first.solver()).save({work.end_slice, tally(), {}});
  });
  job.threads = job.threads % 3 + 1;
  return FastRun(job, solver).run();
}

void expect_filter_keeps(Job job, std::uint64_t count) {
  job.claims.resize(1);
  std::uint64_t kept = 0;
  SolvedTable(job).for_each(job.claims[0].condition, [&](const Entry& /*entry*/) { ++kept; });
  EXPECT_EQ(kept, count);
}

// Returns the things that it has put to the test.
std::string compare_others(Job job, Dice& dice) {
  const std::array<Cut, 5> cuts{{{}, {1, 1, false}, {99, 2, false}, {1, 0, false, true}, {2, 1, true}}};
  const std::optional<Tally> expected = tally_by_search(job);
  job.threads = dice.pick(std::array{1, 2, 7});
  EXPECT_EQ(tally_unless_error([&] { return run_job(job); }), expected);
  if (!expected) return "error";
  if (!job.claims[0].hypothesis) expect_filter_keeps(job, expected->claims[0].checked - expected->claims[0].mismatches);
  std::string tested;
  try {
    for (const std::unique_ptr<Solver>& solver : solvers_for_reads(job, dice.pick(cuts))) {
      SCOPED_TRACE(fmt::format("{}, {} threads", solver->name(), job.threads));
      FastRun run(job, *solver);
      const bool resumes = dice.percent(30);
      EXPECT_EQ((resumes ? run_in_two_goes(job, *solver, dice.between(1, 9) / 10.0) : run.run()).tally, *expected);
      tested +=
          fmt::format("<{}> {} {} {}", solver->name(), run.claims().paths(), reads_opposite(job) ? "opposite" : "",
                      solver->grid().bounds() != job.bounds ? "outside" : "");
    }
  } catch (const NoFastPath&) {
    // The whole job has been compared.
  }
  return tested;
}

// BOUTON_SEEDS and BOUTON_FIRST_SEED work as for the other random files.
TEST(OtherPositions, RandomFilesAgreeWithTheReference) {
#ifdef BOUTON_SANITIZED
  constexpr std::uint64_t kSeeds = 30;
#else
  constexpr std::uint64_t kSeeds = 160;
#endif
  const auto number_in = [](const char* name, std::uint64_t usual) {
    const char* const text = std::getenv(name);
    return text != nullptr ? std::stoull(text) : usual;
  };
  const std::uint64_t first = number_in("BOUTON_FIRST_SEED", 0);
  const std::uint64_t count = number_in("BOUTON_SEEDS", kSeeds);
  std::map<std::string, std::uint64_t> files;
  for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) {
    Dice dice(~seed);
    const Variant variant{dice.percent(50) ? Play::kNormal : Play::kMisere, false, seed % 4 == 0};
    const RandomRules rules = random_others(seed, variant.sorted);
    SCOPED_TRACE(fmt::format("seed {}: max {}, total {}, {} play\n{}", seed, rules.bounds.max,
                             rules.bounds.total.value_or(-1), play_word(variant.play), rules.text));
    const std::string tested = compare_others(others_job(rules.text, rules.piles, rules.bounds, variant), dice);
    for (const char* thing : {"error", "opposite", "outside", "same tile", "fixed offset", "one at a time", "long loop",
                              "<tiles>", "<lines>", "<sorted", "<push"})
      files[thing] += tested.find(thing) != std::string::npos ? 1 : 0;
  }
  fmt::print("{} files: {}\n", count, files);
  if (count < 100 || HasFailure()) return;
  for (const auto& [thing, tested] : files) EXPECT_GE(100 * tested, count) << "too few files test: " << thing;
}

// Their tables are many times the ring, and the values of the first need two bytes.
TEST(OtherPositions, ARingGoesRoundAndResumes) {
  const std::string steps = "symmetric\nmove for i in 1..m, t in [1, 4]: a[i] -= t\n";
  const std::vector<Job> jobs{
      others_job("piles n\nmove for t in 1..300: n -= t\nclaim c where n > 6: G(n + 3) + G(n - 7) != G + 255", 1,
                 {{900}, {}}),
      others_job("piles 2\n" + steps + "claim c where a[1] > 1: P(a[1] + 1, a[2] + 2) iff N(a[1] - 2, a[2])", 2,
                 {{90, 20}, {}}),
      others_job("piles 2\n" + steps + "claim c where a[1] > 1: G(a[1] + 3, a[2]) != G(a[1], a[2] - 2)", 2,
                 {{70, 70}, {}}, {.sorted = true}),
      others_job("piles 2\n" + steps + "claim c where a[1] > 1: P(a[1], a[2] + 1) iff P(a[1] - 2, a[2] - 1)", 2,
                 {{}, 90}, {.sorted = true}),
  };
  for (Job job : jobs) {
    SCOPED_TRACE(job.claims[0].condition_text);
    const Tally expected = tally_by_search(job).value();
    EXPECT_GT(expected.claims[0].mismatches, 0U);
    const auto solvers = solvers_for_reads(job, {1, 1, false, job.game.piles == 1});
    for (const int threads : {1, 3}) {
      job.threads = threads;
      EXPECT_EQ(FastRun(job, *solvers[0]).run().tally, expected);
      EXPECT_EQ(run_in_two_goes(job, *solvers[0], 0.7).tally, expected);
    }
  }
}

TEST(OtherPositions, OnlyIrregularReadsKeepATable) {
  const auto megabytes = [](const std::string& claim, bool sorted = false) {
    const std::string rules =
        "piles x, y\nsymmetric\nstate s in 0..1\nmove: x -= 1, s = 0\nmove: y -= 1, s = 0\nclaim c: ";
    Job job = others_job(rules + claim, 2, {{60'000, 60'000}, {}}, {.sorted = sorted});
    job.memory = std::uint64_t{1} << 34;
    return estimate_job(job).memory / 1e6;
  };
  EXPECT_LT(megabytes("P iff P(x + 3, y + 4)"), 100);
  EXPECT_LT(megabytes("P iff P(s = 0)"), 100);
  EXPECT_LT(megabytes("P iff P(x + 3, y + 4)", true), megabytes("P", true) + 100);
  EXPECT_NEAR(megabytes("P iff P(y, x)"), 950, 50);  // a bit for each of 7.2 billion positions
  EXPECT_NEAR(megabytes("P iff misere.P"), 1000, 100);
}

TEST(OtherPositions, AReadThatWasNotForeseenWidensTheTable) {
  // The search would need billions of moves, and no sample meets the hypothesis.
  const JobResult result = run_job(others_job(
      "piles n\nmove for t in 1..n: n -= t\nclaim c where n % 977 == 333: N(n * 200) and N(n * 300)", 1, {{1000}, {}}));
  EXPECT_NE(result.solver, "reference");
  EXPECT_EQ(result.tally.claims[0], (ClaimResult{1, 0, {}}));
}

TEST(OtherPositions, AnErrorWhereNothingReadLeadsIsNoError) {
  const std::string rules =
      "piles x, y\nmove where 1 / (x * 1000 + y - 303302) != 7: x -= 1\nmove: y -= 1\nclaim c where ";
  const Job reached = others_job(rules + "true: G == G(x + 4, y + 4)", 2, {{300, 300}, {}});
  const Job spared = others_job(rules + "x < 299 or y < 298: G == G(x + 4, y + 4)", 2, {{300, 300}, {}});
  EXPECT_EQ(run_job(spared).tally.claims[0], (ClaimResult{301 * 301 - 2 * 3, 0, {}}));
  EXPECT_THROW(run_job(reached), RuleError);
}

// Solves and compiles one claim, while the scalar evaluator sees another.
TEST(OtherPositions, TheSecondOpinionsNoticeAWrongRead) {
  const auto notices = [](const std::string& compiled, const std::string& meant) {
    const std::string rules = "piles x, y\nmove: x -= 1\nmove: y -= 1\nclaim c where x > 40: ";
    const Job solved = others_job(rules + compiled, 2, {{150, 150}, {}});
    const auto solvers = solvers_for_reads(solved, {});
    FastRun run(solved, *solvers[0]);
    const Job other = others_job(rules + meant, 2, solved.bounds);
    auto& checked = const_cast<Job&>(run.claims().job());  // NOLINT(cppcoreguidelines-pro-type-const-cast)
    checked.claims = other.claims;
    try {
      run.run();
    } catch (const std::logic_error&) {
      return true;
    }
    return false;
  };
  EXPECT_FALSE(notices("P iff P(x + 2, y)", "P iff P(x + 2, y)"));
  EXPECT_TRUE(notices("P iff P(x + 2, y)", "P iff P(x + 1, y)"));
  EXPECT_TRUE(notices("P iff P(y, x)", "P iff P(y, x - 1)"));
  // Only the confirmation of counterexamples looks here.
  EXPECT_TRUE(notices("x * y != 8633 or (P iff N(x + 2, y))", "x * y != 8633 or (P iff N(x + 1, y))"));
}

}  // namespace
}  // namespace bouton::testing
