// The model of many cores, on traces whose answers can be worked out by hand.
#include "bench/schedule.h"

#include <gtest/gtest.h>

namespace bouton::bench {
namespace {

// Each tile waits, is solved, is published and is then checked.
SliceTrace slice_of(std::uint64_t tiles, float solving, float checking) {
  SliceTrace slice;
  for (std::uint64_t tile = 1; tile <= tiles; ++tile) {
    slice.events.push_back({0, true, tile});
    slice.events.push_back({solving, false, tile});
    slice.events.push_back({checking, false, tile});
  }
  return slice;
}

TEST(Schedules, AnEvenGridLosesOnlyTheStartOfThePipeline) {
  const Trace grid(8, slice_of(10, 1, 2));
  EXPECT_EQ(Schedule::finish(grid, 1), 240);
  EXPECT_EQ(Schedule::finish(grid, 4), 2 * 30 + 3);
  EXPECT_EQ(Schedule::finish(grid, 8), 30 + 7);
}

TEST(Schedules, ASlowSliceHoldsUpThoseBehindAShortOne) {
  const Trace trace{slice_of(10, 5, 0), slice_of(1, 1, 0), slice_of(10, 1, 0)};
  EXPECT_EQ(Schedule::finish(trace, 3), 51);
}

TEST(Schedules, ASliceWaitsOnlyForThoseThatItFollows) {
  Trace trace{slice_of(1, 5, 0), slice_of(1, 1, 0), slice_of(1, 7, 0)};
  EXPECT_EQ(Schedule::finish(trace, 3), 13);
  trace[1].followed.emplace();
  trace[2].followed = {1};
  EXPECT_EQ(Schedule::finish(trace, 3), 8);
}

}  // namespace
}  // namespace bouton::bench
