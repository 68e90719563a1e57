#include "core/solve/push/push_cost.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace bouton {
namespace {

// From a machine with AVX2.
constexpr double kSecondsForScan = 2e-11;  // of a cell
constexpr double kSecondsForRow = 8e-8;
constexpr double kSecondsForPiece = 1.5e-8;
constexpr double kSecondsForKeyOfRun = 4e-9;
constexpr double kSecondsForMark = 3e-9;
constexpr double kSecondsForTest = 2e-8;
constexpr double kSecondsForTerminal = 1.5e-7;

struct PushWork {
  double sources = 0;  // of a cell
  double seconds = 0;  // if it is P
};

// Takes one path through the loops. Returns about how many runs there are, and the length of its own.
std::pair<double, double> sample_run(const LoopNest& loops, Int* values, std::minstd_rand& random) {
  double runs = loops.may_enter(values) ? 1 : 0;
  double length = 1;
  for (const LoopNest::Level& level : loops.levels()) {
    const Interval range = runs > 0 ? level.range(values) : Interval{1, 0};
    if (range.high < range.low) return {0, 0};
    runs *= std::exchange(length, static_cast<double>(range.high - range.low + 1));
    values[level.variable] = range.low + static_cast<Int>(random() % (range.high - range.low + 1));
  }
  return {runs, length};
}

struct Sample {
  std::vector<std::vector<Int>> cells;  // spread about evenly
  double count = 1;                     // of all cells
  double rows = 1;
};

// Paths through the loops go down together, and those with more cells below them are copied more often. Separate paths
// would seldom meet the bulk of a table of many piles.
Sample sample_cells(const LoopNest& scan, std::size_t keys, std::minstd_rand& random) {
  constexpr std::size_t kPaths = 128;
  Sample sample{{kPaths, std::vector<Int>(keys)}};
  if (!scan.may_enter(sample.cells[0].data())) return {{}, 0, 0};
  for (const LoopNest::Level& level : scan.levels()) {
    std::vector<double> lengths;
    for (const std::vector<Int>& cell : sample.cells) {
      const Interval range = level.range(cell.data());
      lengths.push_back(static_cast<double>(std::max<Int>(range.high - range.low + 1, 0)));
    }
    const double spacing = std::accumulate(lengths.begin(), lengths.end(), 0.0) / kPaths;
    if (spacing == 0) return {{}, 0, 0};
    sample.rows = std::exchange(sample.count, sample.count * spacing);
    std::vector<std::vector<Int>> next;
    double place = spacing * std::generate_canonical<double, 24>(random);
    for (std::size_t path = 0; path < lengths.size(); place -= lengths[path++]) {
      const Interval range = level.range(sample.cells[path].data());
      for (; place < lengths[path]; place += spacing) {
        next.push_back(sample.cells[path]);
        next.back()[level.variable] = range.low + static_cast<Int>(random() % (range.high - range.low + 1));
      }
    }
    sample.cells = std::move(next);
  }
  return sample;
}

PushWork work_of(const PushPlan& plan, const Inverse& inverse, std::vector<Int>& values, std::minstd_rand& random) {
  const auto keys = static_cast<double>(plan.index.key_count());
  values.resize(std::max(values.size(), inverse.variable_count));
  auto [runs, length] = sample_run(inverse.loops, values.data(), random);
  if (runs > 0 && inverse.stride) length /= static_cast<double>((*inverse.stride)(values.data()));
  // Lists are not made yet. Squares, primes and divisors are all far fewer than their range.
  if (inverse.listing) length = std::sqrt(length);
  const bool is_solid = !inverse.listing && !inverse.stride && plan.index.is_solid({{}, inverse.step, 1});
  const double for_run = kSecondsForKeyOfRun * (inverse.place ? 1 : keys) * (plan.frame.sorts ? 3 : 1);
  const double for_mark =
      plan.frame.sorts ? (inverse.listing ? for_run : kSecondsForMark) : kSecondsForMark / (is_solid ? kWordBits : 1);
  const double ray =
      inverse.ray_key ? static_cast<double>(plan.index.size(*inverse.ray_key) - values[*inverse.ray_key]) : 1;
  const auto share = static_cast<double>(inverse.target_planes.size()) / static_cast<double>(plan.layout.planes.size());
  // A run of multisets is cut wherever one pile passes another.
  const double parts = plan.frame.sorts && !inverse.listing ? std::min(length, (keys + 1) / 2) : 1;
  const double seconds = kSecondsForPiece + runs * (parts * for_run + length * for_mark);
  return {share * runs * length * ray, share * seconds / (inverse.ignores_lane || inverse.forgets_lane ? 4 : 1)};
}

}  // namespace

double push_seconds(const PushPlan& plan, Play play) {
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the choice of solver must not vary between runs
  Sample sample = sample_cells(plan.scan, plan.index.key_count(), random);
  const double cells = sample.count * static_cast<double>(plan.layout.planes.size());
  const double rows = sample.rows;
  PushWork all;
  for (std::vector<Int>& values : sample.cells) {
    const double weight = cells / static_cast<double>(sample.cells.size());
    for (const Inverse& inverse : plan.inverses) {
      const PushWork work = work_of(plan, inverse, values, random);
      all = {all.sources + weight * work.sources, all.seconds + weight * work.seconds};
    }
  }
  // In most games, a position has a few winning moves, however many moves it has.
  const double density = std::min(0.4, 2.5 * cells / std::max(all.sources, 1.0));
  const double for_p = (plan.region->linear.is_position[0] != kTrue ? kSecondsForTest : 0) +
                       (play == Play::kMisere ? kSecondsForTerminal : 0);
  double seconds = rows * kSecondsForRow + cells * kSecondsForScan + density * (all.seconds + cells * for_p);
  for (const Inverse& inverse : plan.inverses) {
    if (!inverse.listing || inverse.listing->values) continue;
    const auto lists = static_cast<double>(inverse.listing->key ? plan.index.size(*inverse.listing->key) : 1);
    seconds += lists * static_cast<double>(inverse.listing->range.high - inverse.listing->range.low) * kSecondsForTest;
  }
  return seconds;
}

}  // namespace bouton
