// The solvers that go by lines. Each comparison also runs them with tiles of one word.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/lanes/conditions.h"
#include "tests/solve/compare.h"
#include "verify/run/run_job.h"

namespace bouton::testing {
namespace {

class ResultList final : public Sink {
 public:
  void take(const Tile& tile) override {
    for (std::size_t plane = 0; plane < tile.valid.size(); ++plane) {
      const Results& found = tile.results[plane];
      for_each_cell(tile.valid[plane], tile.cursor.extent(), [&](std::size_t bit) {
        results.push_back(found.grundy != nullptr ? found.grundy[bit] : has_bit(found.is_p, bit));
      });
    }
  }
  std::vector<Int> results;
};

// With `resumes`, each slice starts from a copy of the frontier and nothing else, as after a checkpoint.
std::vector<Int> results_by_slice(Solver& solver, bool resumes) {
  constexpr std::uint64_t kMemory = 1 << 30;
  ResultList sink;
  std::unique_ptr<Solver::Worker> worker;
  Pipeline::Work work;
  work.end_slice = solver.walk().slice_count();
  work.solve_slice = [&](int, std::uint64_t slice, Turn& turn) {
    if (resumes) {
      std::vector<std::vector<std::byte>> saved;
      for (const std::span<std::byte> part : solver.frontier()) saved.emplace_back(part.begin(), part.end());
      const std::size_t layers = solver.layer_count();
      solver.allocate(kMemory, 1);
      solver.grow_layers(layers);
      for (std::size_t part = 0; part < saved.size(); ++part)
        std::ranges::copy(saved[part], solver.frontier().at(part).begin());
    }
    if (resumes || !worker) worker = solver.make_worker();
    worker->solve_slice(slice, turn, sink);
  };
  solver.allocate(kMemory, 1);
  Pipeline::run(1, work);
  return sink.results;
}

void expect_lines_agree(const std::string& body, int piles, const Bounds& bounds, bool grundy) {
  for (const Play play : {Play::kNormal, Play::kMisere}) {
    SCOPED_TRACE(body + (play == Play::kMisere ? "\nmisere" : "") + (grundy ? "\nwith values" : ""));
    const Job job = job_for("game test\n" + body + "\nclaim odd: P iff a[1] % 3 == 1\n", piles, bounds, {play, grundy});
    const Cut cut{.least_outer_axes = 1, .prefers_lines = true};
    const auto solver = make_solver({job.game, job.bounds, play, grundy, {}, nullptr, cut});
    EXPECT_EQ(solver->name(), "lines");
    EXPECT_EQ(results_by_slice(*solver, true), results_by_slice(*solver, false));
    expect_runs_fast(job);
  }
}

TEST(Lines, OnePileInManyTiles) {
  for (const char* moves : {
           "move for t in [1, 3, 4]: x -= t",
           "move for t in [2, 63, 64, 65, 128, 191]: x -= t",
           "move for t in 3..20: x -= t",
           "move for t in 70..150: x -= t",
           "move for t in 0..11: x -= 3 * t + 2",
           "move for t in 1..x: x -= 7 * t\nmove: x -= 2",
           "move for s in 1..10, t in 0..12: x -= 20 * s + t",
           "move for t in 1..12 where x % 5 != 0 and (x - t) % 3 != 1: x -= t\nmove where x > 100: x -= 17",
           "require x % 7 != 3\nmove for t in [1, 2, 66]: x -= t",
           "state s in 0..2\nmove for t in 1..10: x -= t, s = (s + 1) % 3\nmove where s == 0: s = 2",
           "state s in 1..3\nmove where x >= s: x -= s, s = any",
       }) {
    for (const bool grundy : {false, true})
      expect_lines_agree(fmt::format("piles x\n{}", moves), 1, {{330}, {}}, grundy);
  }
  expect_lines_agree("piles x\nmove for t in 1..x: x -= 70 * t\nmove: x -= 5", 1, {{900}, {}}, false);
}

TEST(Lines, ValuesPassABlock) {
  expect_lines_agree("piles x\nmove for t in 1..x: x -= t", 1, {{300}, {}}, true);
  expect_lines_agree("piles x\nmove for t in 1..270: x -= t", 1, {{600}, {}}, true);
}

TEST(Lines, ATileWithFewStepsReadsLargeValues) {
  std::string rules = "piles x\nmove: x -= 64";
  for (int step = 1; step < 64; ++step) rules += fmt::format("\nmove where x < 128: x -= {}", step);
  expect_lines_agree(rules, 1, {{200}, {}}, true);
}

TEST(Lines, TwoPiles) {
  for (const char* moves : {
           "move for v in [[1, 0], [3, 2], [1, 1], [0, 1]], t in 1..max(x, y): x -= t * v[1], y -= t * v[2]",
           "move for t in 2..x: x -= t, y += 1\nmove for t in 2..y: y -= t, x += 1",
           "move for t in 1..x: x -= t, y += t\nmove for t in 1..10: y -= t",
           "move for t in 1..10: x -= t, y -= 2 * t\nmove for t in 1..y where x % 2 == 0: y -= 2 * t\nmove: x -= 1",
           "move for t in 1..x: x -= t\nmove for t in 1..y where y % t == 0: y -= t",
           "require x <= y + 3\nmove for t in 1..x: x -= t\nmove for t in 1..y: x -= 1, y -= t",
       }) {
    expect_lines_agree(fmt::format("piles x, y\n{}", moves), 2, {{12, 24}, {}}, true);
  }
}

TEST(Lines, ThreePiles) {
  expect_lines_agree("piles x, y, z\nmove for i in 1..3, t in 1..a[i] / 2: a[i] -= t", 3, {{4, 5, 70}, {}}, true);
}

TEST(Lines, WindowsWithMovingEnds) {
  for (const char* move : {
           "move for i in 1..m, t in 1..a[i] / 2: a[i] -= t",
           "move for i in 1..m, t in 1..a[i] where 3 * t <= a[i] + 1: a[i] -= t",
           "move for t in 1 + x % 3..x % 11: x -= t\nmove for t in 1..x: y -= t",
           "move for t in 1..x / 3: x -= t, y -= 2 * t",
           "move for t in 1..y where 3 * t > y + x: y -= t",
       }) {
    const std::string rules = fmt::format("piles x, y\n{}", move);
    expect_lines_agree(rules, 2, {{20, 70}, {}}, true);
    const Job job = job_for("game test\n" + rules, 2, {{20, 70}, {}}, {.grundy = true});
    const auto solver = make_solver({job.game, job.bounds, job.play, true, {}, nullptr, {.prefers_lines = true}});
    EXPECT_EQ(solver->paths()[0], "window with moving ends") << move;
  }
  expect_lines_agree("piles 3\nmove for i in 1..m, t in 1..a[i] / 2: a[i] -= t", 3, {{}, 18}, true);
}

TEST(Lines, AreChosenWhereLayersWouldBeMany) {
  const auto solver_of = [](const std::string& amounts, int piles, Int max) {
    const std::string rules = "game test\npiles 1..\nmove for i in 1..m, t in " + amounts + ": a[i] -= t\n";
    const Job job = job_for(rules, piles, {std::vector(piles, max), {}});
    return make_solver({job.game, job.bounds, job.play, true, {}, nullptr})->name();
  };
  EXPECT_EQ(solver_of("1..a[i]", 2, 5000), "lines");
  EXPECT_EQ(solver_of("1..a[i] / 2", 3, 300), "lines");
  EXPECT_EQ(solver_of("1..a[i]", 3, 511), "tiles");
  EXPECT_EQ(solver_of("1..3", 2, 5000), "tiles");
}

TEST(Lines, LaterSlicesLeaveWhatARowStillReads) {
  Job job = job_for("piles 2\nmove for i in 1..m, t in 1..a[i]: a[i] -= t\nclaim c: G == xor(a)\n", 2,
                    {{1500, 1500}, {}}, {Play::kNormal, true});
  job.threads = 4;
  const JobResult result = run_job(job);
  EXPECT_EQ(result.solver, "lines");
  EXPECT_EQ(result.tally.claims.at(0).mismatches, 0);
}

TEST(Lines, OnePileTakesConstantMemory) {
  const Job job = job_for("game test\npiles x\nmove for t in 1..201: x -= t * t\n", 1, {{Int{1} << 40}, {}});
  for (const bool grundy : {false, true})
    EXPECT_LT(make_solver({job.game, job.bounds, job.play, grundy, {}, nullptr})->cost(2).memory, 4e6);
}

TEST(Lines, ConditionsSeeCoordinatesPast32Bits) {
  const Job job = job_for("game test\npiles x\nmove: x -= 1\n", 1, {{Int{1} << 33}, {}});
  const auto solver = make_solver({job.game, job.bounds, job.play, false, {}, nullptr});
  Terms& terms = solver->grid().terms();
  Conditions conditions(terms, solver->walk().framing());
  const Term residue = terms.make(Op::kModulo, {solver->grid().coordinates()[0], terms.constant(7)});
  const Condition is_multiple = conditions.add(terms.equal(residue, kFalse));
  ScalarMachine machine(job.game);
  ConditionEvaluator evaluator(conditions, machine);
  const std::unique_ptr<Cursor> cursor = solver->walk().make_cursor();
  cursor->start(solver->walk().slice_count() - 2);
  ASSERT_TRUE(cursor->next());
  ASSERT_GT(cursor->first_cell(), UINT32_MAX);
  evaluator.start_tile(*cursor);
  for (std::size_t bit = 0; bit < cursor->extent().width; ++bit)
    ASSERT_EQ(has_bit(evaluator.bits(is_multiple), bit), (cursor->first_cell() + bit) % 7 == 0) << bit;
}

}  // namespace
}  // namespace bouton::testing
