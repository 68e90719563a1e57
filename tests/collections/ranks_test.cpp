#include <gtest/gtest.h>

#include <set>

#include "core/solve/collections/collection_table.h"
#include "core/space/collections.h"
#include "tests/collections/jobs.h"

namespace bouton::test {
namespace {

TEST(Collections, EachInsideTheBoundsComesOnce) {
  for (const auto& [bounds, count] : std::vector<std::pair<Bounds, std::size_t>>{
           {{{}, 14}, 508}, {{{2}, 9}, 30}, {{{0}, 9}, 1}, {{{}, 0}, 1}, {{{20}, 5}, 19}, {{{7}, {}}, 8}}) {
    std::set<std::vector<Int>> seen;
    for (Int tokens = 0; tokens <= most_tokens(bounds); ++tokens) {
      for_each_collection(bounds, tokens, [&, &inside = bounds](const Position& position) {
        EXPECT_TRUE(contains_heaps(inside, position.piles) && seen.insert(position.piles).second);
      });
    }
    EXPECT_EQ(seen.size(), count);
    EXPECT_EQ(count_collections(bounds), count);
  }
}

TEST(Collections, RanksFollowTheWalk) {
  for (const CollectionRegion& region : std::vector<CollectionRegion>{
           {0, 15, 15, {}}, {1, 20, 21, {}}, {2, 6, 30, {1, 2, 5}}, {0, 0, 4, {}}, {3, 2, 9, {1, 2}}}) {
    const CollectionRanks ranks(region);
    EXPECT_EQ(ranks.size(), count_region(region));
    for (const std::uint64_t first : {std::uint64_t{0}, ranks.size() / 3}) {
      const std::uint64_t end = ranks.size() - first / 2;
      std::uint64_t next = first;
      ranks.for_each(first, end, [&](std::span<const EqualHeaps> groups) {
        std::vector<Int> heaps;
        for (const EqualHeaps& equal : groups) heaps.insert(heaps.begin(), equal.copies, equal.size);
        EXPECT_EQ(ranks.rank(heaps), next++);
      });
      EXPECT_EQ(next, end);
    }
    EXPECT_EQ(ranks.rank(std::vector{region.largest + 1}), std::nullopt);
  }
}

TEST(Collections, MisereKaylesToSeventyNeedsFewOfThem) {
  const RankedPlan plan = HeapOptions(game_from(kKayles, 1)).plan({70, 70, 1}).value();
  EXPECT_EQ(plan.region, (CollectionRegion{1, 70, 71, {}}));
  EXPECT_EQ(plan.entries, 4'697'205);  // the partitions of 71
}

TEST(Collections, ValuesHaveNoCeiling) {
  HeapOptions options(game_from("heap n\nmove for t in 1..n: n -= t", 1));
  CollectionTable table(options, Play::kMisere, options.plan({300, 300, 1}).value().region);
  table.solve_to(table.ranks().size());
  for (const Int heap : {2, 254, 255, 256, 300}) EXPECT_EQ(table[table.ranks().rank({&heap, 1}).value()], heap);
}

}  // namespace
}  // namespace bouton::test
