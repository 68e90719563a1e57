// Stored tables and checkpoints of heap games.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "core/table/heap_cells.h"
#include "tests/collections/jobs.h"
#include "tests/support/temp_dir.h"
#include "verify/audit/audit.h"
#include "verify/heaps/second_opinion.h"
#include "verify/run/run_job.h"

namespace bouton::test {
namespace {

class HeapFiles : public ::testing::Test {
 protected:
  // The job's table with one change, and checksums that match.
  [[nodiscard]] std::string altered(
      Job job, const std::function<void(TableHeader&, std::vector<std::uint32_t>&)>& change) const {
    job.store_table = directory_.file("right");
    run_job(job);
    const StoredTable table(job.store_table);
    const Listing listing(table, job.memory);
    HeapLookup lookup(table, listing, job.memory);
    TableHeader header = table.header();
    std::vector<std::uint32_t> values;
    while (values.size() < header.heap_cells->count) values.push_back(lookup.at(values.size()));
    change(header, values);
    TableWriter writer(directory_.file("altered"));
    write_heap_cells(writer, values.size(), [&](std::uint64_t first, std::span<std::uint32_t> part) {
      std::copy_n(&values[first], part.size(), part.begin());
    });
    writer.commit(header);
    return directory_.file("altered");
  }

  TempDir directory_;
};

TEST_F(HeapFiles, TheAuditFindsAnyWrongValue) {
  for (const Job& job : {heap_job(kKayles, {{12}, {}}), heap_job(kKayles, {{6}, {}}, Play::kMisere)}) {
    for (std::size_t cell = 0; cell <= 12; ++cell) {
      const std::string path =
          altered(job, [&](TableHeader&, auto& values) { values.at(cell) += 70'000 * (cell % 2) + 1; });
      const AuditResult result = audit(StoredTable(path), {});
      ASSERT_FALSE(result.faults.empty()) << cell;
      EXPECT_THAT(result.faults[0].problem, ::testing::StartsWith("is stored with the Grundy value"));
    }
  }
}

TEST_F(HeapFiles, TheAuditFindsWhatATableLeavesOut) {
  const Job job = heap_job(kKayles, {{}, 6}, Play::kMisere);
  const auto problem_after = [&](const std::function<void(CollectionRegion&)>& change) {
    const std::string path = altered(job, [&](TableHeader& header, auto& values) {
      change(*header.heap_cells->region);
      values.resize(header.heap_cells->count = CollectionRanks(*header.heap_cells->region).size());
    });
    return audit(StoredTable(path), {}).faults.at(0).problem;
  };
  EXPECT_EQ(problem_after([](CollectionRegion& region) { region.weight = 5; }),
            "is inside the bounds, but the table has no entry for it");
  EXPECT_EQ(problem_after([](CollectionRegion& region) { region.dead = {6}; }),
            "is left out of collections, but has a move");
}

TEST_F(HeapFiles, TheSecondOpinionsFindWrongValues) {
  for (const Int heap : {5, 91}) {
    Job job = heap_job(kKayles, {{100}, {}});
    job.read_table = altered(job, [&](TableHeader&, auto& values) { values.at(heap) ^= 1; });
    EXPECT_EQ(find_wrong_value(job, HeapSources(job).own(), 100, 0), (Position{{heap}, {}}));
    EXPECT_THROW(run_job(job), ResourceError);
  }
}

TEST_F(HeapFiles, CellsThatDoNotFitAreDamage) {
  for (const Job& job : {heap_job(kKayles, {{12}, {}}), heap_job(kKayles, {{}, 6})}) {
    for (const bool changes_count : {false, true}) {
      Job reading = job;
      reading.read_table = altered(job, [&](TableHeader& header, auto& values) {
        values.pop_back();
        if (changes_count) header.heap_cells->count = values.size();
      });
      EXPECT_THROW(run_job(reading), ResourceError);
    }
  }
}

TEST_F(HeapFiles, AnInterruptedRunGoesOnToTheSameResult) {
  const std::string steps = "heap n\nmove for t in [1, 3, 4]: leave t / 3, n - t\n";
  int turn = 0;
  for (Job job : {heap_job(steps + "claim c: G(n + 5) < 9 and n % 35000 != 34999", {{70'000}, {}}),
                  heap_job(std::string(kKayles) + "claim c: G(n + 2) != 6", {{24}, {}}, Play::kMisere),
                  heap_job(std::string(kKayles) + "claim c: G != 6", {{}, 14})}) {
    job.store_table = directory_.file("whole");
    const Tally whole = run_job(job).tally;
    job.store_table = directory_.file("resumed");
    job.checkpoint = directory_.file(std::to_string(turn++));
    job.on_first_counterexample = [](const Claim&, const Entry&) { throw Interrupted(SIGINT); };
    EXPECT_THROW(run_job(job), Interrupted);
    job.on_first_counterexample = nullptr;
    const JobResult result = run_job(job);
    EXPECT_TRUE(result.resumed);
    EXPECT_EQ(result.tally, whole);
    EXPECT_EQ(read_file(job.store_table), read_file(directory_.file("whole")));
    const JobResult finished = run_job(job);
    EXPECT_EQ(finished.tally, whole);
    EXPECT_EQ(finished.uses_nim_sums, turn == 1);
  }
}

}  // namespace
}  // namespace bouton::test
