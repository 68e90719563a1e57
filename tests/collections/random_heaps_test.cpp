// Seeded heap games, fast against reference. BOUTON_SEEDS and BOUTON_FIRST_SEED work as for the other random files.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <numeric>

#include "core/lanes/kernels.h"
#include "core/rules/collections.h"
#include "core/solve/heaps/heap_values.h"
#include "tests/collections/jobs.h"
#include "tests/support/random_collections.h"
#include "tests/support/temp_dir.h"
#include "verify/audit/audit.h"
#include "verify/check/other_values.h"
#include "verify/explore/analysis.h"
#include "verify/explore/solved_table.h"
#include "verify/run/run_job.h"

namespace bouton::test {
namespace {

using testing::random_heap_claims;
using testing::random_splitting_rules;

// Returns how many there were.
std::uint64_t for_each_heap_seed(std::uint64_t usual, const std::function<void(std::uint64_t)>& test) {
#ifdef BOUTON_SANITIZED
  usual /= 3;
#endif
  const auto number_in = [](const char* name, std::uint64_t otherwise) {
    const char* const text = std::getenv(name);
    return text != nullptr ? std::stoull(text) : otherwise;
  };
  const std::uint64_t first = number_in("BOUTON_FIRST_SEED", 0);
  const std::uint64_t count = number_in("BOUTON_SEEDS", usual);
  for (std::uint64_t seed = first; seed < first + count && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, random_splitting_rules(seed)));
    test(seed);
  }
  return count;
}

Job small_random_job(std::uint64_t seed) {
  const Play play = seed % 2 == 0 ? Play::kNormal : Play::kMisere;
  const std::array<Bounds, 3> bounds = {{{{13}, {}}, {{}, 9}, {{4}, 12}}};
  return heap_job(random_splitting_rules(seed) + random_heap_claims(seed, play_word(play), seed % 3 == 1),
                  bounds.at(seed % 3), play);
}

TEST(RandomHeapGames, AgreeWithTheReference) {
  std::map<std::string, std::uint64_t> solvers;
  const std::uint64_t count = for_each_heap_seed(120, [&](std::uint64_t seed) {
    Job job = small_random_job(seed);
    const JobResult fast = run_job(job);
    ++solvers[fast.solver];
    job.engine = Engine::kReference;
    EXPECT_EQ(fast.tally, run_job(job).tally);
  });
  EXPECT_GE(solvers["collections"], count / 2);
  EXPECT_GE(solvers["single heaps"], count / 6);
  EXPECT_GE(solvers["reference"], count / 20);
}

// Past its short search, a source grows its table or makes another.
TEST(RandomHeapGames, FarCollectionsAgreeWithTheReference) {
  for_each_heap_seed(12, [&](std::uint64_t seed) {
    const Job job =
        heap_job(random_splitting_rules(seed), seed % 2 == 0 ? Bounds{{9}, {}} : Bounds{{3}, 8}, Play::kMisere);
    const std::vector<Position> far = {{{19}, {}}, {{21}, {}},   {{6, 6, 7}, {}}, {{1, 1, 2, 2, 2, 3, 3, 3, 3}, {}},
                                       {{22}, {}}, {{4, 17}, {}}};
    ReferenceSolver reference(job.game, job.play, job.memory);
    for (const Entry& entry : SolvedTable(job).at(far)) EXPECT_EQ(entry.grundy, reference.grundy(entry.position));
  });
}

TEST(RandomHeapGames, StoredTablesPassTheAuditAndReadBack) {
  const TempDir directory;
  for_each_heap_seed(18, [&](std::uint64_t seed) {
    Job job = small_random_job(seed);
    job.claims.clear();
    job.engine = seed % 5 == 0 ? Engine::kReference : Engine::kFast;
    job.store_table = directory.file("table");
    const Tally solved = run_job(job).tally;
    AuditOptions options;
    options.threads = 1 + static_cast<int>(seed % 2);
    EXPECT_TRUE(audit(StoredTable(job.store_table), options).passes());
    job.read_table = std::exchange(job.store_table, {});
    EXPECT_EQ(run_job(job).tally, solved);
  });
}

// One heap at a time, with the scalar evaluator.
std::vector<ClaimResult> judged_plainly(const Job& job) {
  HeapValues values(job.game, job.memory);
  values.extend(2 * job.bounds.max[0] + 4, 1);
  OtherSearch search(job, job.memory);
  Evaluator evaluator(job.game);
  evaluator.other_value() = [&](const Position& other, Question question) {
    if (question.play == Play::kMisere) return search.value(other, Play::kMisere);
    return std::accumulate(other.piles.begin(), other.piles.end(), Int{0},
                           [&](Int sum, Int heap) { return sum ^ values[heap]; });
  };
  std::vector<ClaimResult> results(job.claims.size());
  for (std::size_t claim = 0; claim < results.size(); ++claim) {
    for (Int heap = 0; heap <= job.bounds.max[0]; ++heap) {
      Entry entry = entry_of(job, single_heap(heap), values[heap]);
      const Verdict verdict = judge_and_note(evaluator, job.claims[claim], job.play, entry);
      results[claim].checked += verdict != Verdict::kNotChecked ? 1 : 0;
      if (verdict == Verdict::kMismatch && ++results[claim].mismatches <= job.show)
        results[claim].counterexamples.push_back(entry);
    }
  }
  return results;
}

TEST(RandomHeapGames, ClaimsInLanesAgreeWithTheScalarEvaluator) {
  for_each_heap_seed(30, [&](std::uint64_t seed) {
    const bool is_long = seed % 10 == 0;  // It has several tiles.
    const std::string rules =
        is_long ? "heap n\nmove for t in [1, 3, 4]: leave t / 3, n - t\n" : random_splitting_rules(seed);
    const Job job = heap_job(rules + random_heap_claims(seed, "normal", true), {{is_long ? 33'000 : 130}, {}});
    SCOPED_TRACE(job.game.rules->source->text);
    const std::vector<ClaimResult> expected = judged_plainly(job);
    EXPECT_NE(explain_job(job).claim_paths.at(0), "one position at a time");
    const auto compare = [&] { EXPECT_EQ(run_job(job).tally.claims, expected); };
    seed % 5 == 1 ? for_each_instruction_set(compare) : compare();
  });
}

TEST(RandomHeapGames, QueriesAgreeWithTheReference) {
  for_each_heap_seed(24, [&](std::uint64_t seed) {
    Job job = heap_job(random_splitting_rules(seed), {}, seed % 3 == 0 ? Play::kMisere : Play::kNormal);
    const Position position{{2, 2, 3 + static_cast<Int>(seed % 5), 8}, {}};
    const Analysis analysis = analyse_positions(SolvedTable(job), {position}).at(0);
    ReferenceSolver reference(job.game, job.play, job.memory);
    EXPECT_EQ(analysis.entry.grundy, reference.grundy(position));
    std::vector<Position> listed;
    for (const SolvedOption& option : analysis.options) {
      listed.push_back(option.entry.position);
      EXPECT_EQ(option.entry.grundy, reference.grundy(listed.back()));
    }
    EXPECT_EQ(listed, Evaluator(job.game).options(position));
  });
}

}  // namespace
}  // namespace bouton::test
