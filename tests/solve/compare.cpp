#include "tests/solve/compare.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "core/base/pages.h"
#include "core/lanes/kernels.h"
#include "core/rules/parser.h"
#include "core/solve/push/push_solver.h"
#include "tests/solve/expected.h"
#include "tests/solve/solver_entries.h"
#include "tests/support/temp_dir.h"
#include "verify/check/tally.h"
#include "verify/explore/solved_table.h"
#include "verify/run/fast_run.h"
#include "verify/run/run_job.h"

namespace bouton::testing {
namespace {

std::string text_of(const Job& job, const Entry& entry) {
  return fmt::format("{} P={} G={}", describe(job.game, entry.position), entry.is_p, entry.grundy.value_or(-1));
}

// Sorting pointers is much the quicker in a build of the tests, which is not optimised.
std::vector<const Entry*> in_order(const std::vector<Entry>& entries) {
  std::vector<const Entry*> order;
  order.reserve(entries.size());
  for (const Entry& entry : entries) order.push_back(&entry);
  std::sort(order.data(), order.data() + order.size(),
            [](const Entry* x, const Entry* y) { return is_smaller(x->position, y->position); });
  return order;
}

void expect_entries(const Job& job, const std::vector<Entry>& found, const std::vector<Entry>& expected) {
  const std::vector<const Entry*> fast = in_order(found);
  const std::vector<const Entry*> right = in_order(expected);
  const auto [x, y] =
      std::ranges::mismatch(fast, right, [](const Entry* one, const Entry* other) { return *one == *other; });
  EXPECT_TRUE(x == fast.end() && y == right.end())
      << "fast: " << (x == fast.end() ? "nothing" : text_of(job, **x))
      << "\nreference: " << (y == right.end() ? "nothing" : text_of(job, **y));
}

std::string summary(const Job& job, const std::optional<Tally>& tally) {
  if (!tally) return "an error in a claim";
  std::string text = fmt::format("{} {} {:x}", tally->positions, tally->p_positions, tally->digest);
  for (const ClaimResult& claim : tally->claims) {
    text += fmt::format("\n{} checked, {} wrong:", claim.checked, claim.mismatches);
    for (const Entry& entry : claim.counterexamples) text += " " + text_of(job, entry) + ";";
  }
  return text;
}

// Returns nothing for an error in the rules.
std::optional<JobResult> expect_tally(const Job& job, const Expected& expected, const std::function<JobResult()>& run) {
  try {
    JobResult result = run();
    EXPECT_EQ(summary(job, result.tally), summary(job, expected.tally));
    return result;
  } catch (const RuleError& error) {
    EXPECT_FALSE(expected.tally.has_value()) << "only the fast solver met an error: " << error.what();
    return std::nullopt;
  }
}

std::vector<Entry> streamed_entries(const Job& job, const std::optional<Expr>& filter) {
  std::vector<Entry> entries;
  SolvedTable(job).for_each(filter, [&](const Entry& entry) { entries.push_back(entry); });
  return entries;
}

// The fast path may overlook an error among the other moves of a position that it has won, but no other.
void expect_error(const Job& job, const Expected& expected) {
  if (expected.error == Expected::Error::kInMoves && !job.grundy) return;
  EXPECT_THROW(run_job(job), InputError);
}

// Runs the job as the program does, and returns how its moves were solved.
std::string expect_job_agrees(Job job, const Expected& expected) {
  std::optional<JobResult> result = expect_tally(job, expected, [&] { return run_job(job); });
  job.claims.clear();
  if (!result) result = run_job(job);
  return result->solver == "reference" ? "reference" : fmt::format("{}", fmt::join(result->paths, "; "));
}

// Cuts and thread counts take turns. Returns the paths that it took, and whether the layout was sheared.
Coverage expect_turn_agrees(Job job, const Expected& expected, std::size_t turn, bool prefers_lines = false) {
  if (!prefers_lines && !job.game.sorted && (job.grundy || job.game.piles == 1))
    expect_turn_agrees(job, expected, turn, true);
  constexpr std::array kThreads{1, 2, 7};
  const std::array<Cut, 6> cuts{
      {{0, 0, true}, {1, 0, false}, {99, 0, false}, {2, 2, true}, {0, 0, false}, {99, 2, false}}};
  Problem problem{job.game, job.bounds, job.play, job.grundy, {}, nullptr, cuts[turn % cuts.size()]};
  problem.cut.prefers_lines = prefers_lines;
  problem.cut.prefers_row_pull = turn % 11 > 2;
  job.threads = kThreads[(turn + turn / cuts.size()) % kThreads.size()];
  SCOPED_TRACE(fmt::format("{}, cut {}, {} threads", instruction_set(), turn % cuts.size(), job.threads));
  try {
    const std::unique_ptr<Solver> solver = make_solver(problem);
    SCOPED_TRACE(solver->name());
    if (FastRun(job, *solver).estimate().memory > static_cast<double>(job.memory)) return {};
    expect_entries(job, entries_of(*solver, job), expected.entries);
    expect_tally(job, expected, [&] { return FastRun(job, *solver).run(); });
    job.threads = std::min(job.threads, 2);
    if (!solver->may_give_up() && !prefers_lines && turn % 3 == 2)
      expect_entries(job, shared_entries_of(problem, job, 2 + static_cast<int>((turn + 1) % 4)), expected.entries);
    return {fmt::format("{}", fmt::join(solver->paths(), "; ")), !solver->grid().layout().shear.empty()};
  } catch (const NoFastPath&) {
    // The whole job plans again, or falls back.
    expect_entries(job, streamed_entries(job, std::nullopt), expected.entries);
  } catch (const CannotSplit&) {
    // One process has been compared.
  } catch (const NoAddressSpace&) {
    // Here all processes map a sparse table in one address space. The whole job has been compared.
  }
  return {};
}

void expect_filter_agrees(const Job& job, const Expected& expected) {
  const auto claim = std::ranges::find_if(job.claims, [](const Claim& one) { return !one.hypothesis; });
  if (claim == job.claims.end() || !expected.tally) return;
  Evaluator evaluator(job.game);
  std::vector<Entry> kept;
  std::ranges::copy_if(expected.entries, std::back_inserter(kept),
                       [&](const Entry& entry) { return judge(evaluator, *claim, entry) == Verdict::kHolds; });
  SCOPED_TRACE("filtered by " + claim->name);
  expect_entries(job, streamed_entries(job, claim->condition), kept);
}

void expect_stored_table_is_closed(Job job, const Expected& expected,
                                   const std::function<void(const Job&)>& store = run_job) {
  SCOPED_TRACE("the stored table, beyond the bounds");
  const test::TempDir directory;
  job.claims.clear();
  job.store_table = directory.file("table");
  store(job);
  std::swap(job.store_table, job.read_table);
  std::vector<Position> positions(expected.beyond.size());
  std::ranges::transform(expected.beyond, positions.begin(), &Entry::position);
  expect_entries(job, SolvedTable(job).at(positions), expected.beyond);
}

// Each way to push that applies, whatever it costs. Returns the names of the solvers, each with its paths.
std::string expect_pushes_agree(Job job, const Expected& expected, std::size_t turn) {
  constexpr std::array kThreads{1, 2, 7};
  const std::array<Cut, 4> cuts{{{0, 0, true}, {1, 1, false}, {99, 2, false}, {2, 1, true}}};
  job.threads = kThreads[turn % kThreads.size()];
  const bool stores = turn % 5 < 2;
  const Problem problem{job.game, job.bounds, job.play, false, {}, nullptr, cuts[turn % cuts.size()], stores};
  std::string names;
  try {
    for (PushPlan& plan : job.grundy ? std::vector<PushPlan>() : plan_pushes(problem, nullptr)) {
      const std::unique_ptr<Solver> solver = make_push_solver(problem, std::move(plan));
      const JobEstimate estimate = FastRun(job, *solver).estimate();
      if (estimate.memory > static_cast<double>(job.memory) || estimate.seconds > 0.2) continue;
      SCOPED_TRACE(fmt::format("{}, {}, cut {}, {} threads", solver->name(), instruction_set(), turn % cuts.size(),
                               job.threads));
      expect_entries(job, entries_of(*solver, job), expected.entries);
      expect_tally(job, expected, [&] { return FastRun(job, *solver).run(); });
      if (stores)
        expect_stored_table_is_closed(job, expected, [&](const Job& storing) { FastRun(storing, *solver).run(); });
      names += fmt::format("<{}> {} ", solver->name(), fmt::join(solver->paths(), "; "));
    }
  } catch (const NoFastPath&) {
    // The rules are not of that kind.
  }
  return names;
}

// No move is made forwards, so an error or a cycle among them must be ruled out beforehand.
void expect_no_push(const Job& job, const Expected& expected) {
  if (expected.error != Expected::Error::kInMoves) return;
  EXPECT_THROW(plan_pushes({job.game, job.bounds, job.play, false, {}, nullptr}, nullptr), NoFastPath);
}

void on_one_instruction_set(std::size_t turn, const std::function<void()>& test) {
  std::size_t count = 0;
  for_each_instruction_set([&] { ++count; });
  std::size_t index = 0;
  for_each_instruction_set([&] {
    if (index++ == turn % count) test();
  });
}

}  // namespace

Job job_for(const std::string& rules, int piles, const Bounds& bounds, Variant variant) {
  Job job;
  job.game = bind_game(std::make_shared<const RuleFile>(parse_rules({"test.game", rules})), piles, {}, variant.sorted);
  job.bounds = bounds;
  job.play = variant.play;
  job.grundy = variant.grundy;
  job.digest = true;
  job.show = 3;
  job.memory = std::uint64_t{1} << 30;
  for (const Claim& claim : job.game.rules->claims) {
    if (variant.grundy || !claim.uses_grundy) job.claims.push_back(claim);
  }
  return job;
}

std::string expect_cut_agrees(Job job, Cut cut) {
  const Expected expected = expected_of(job);
  EXPECT_EQ(expected.error, Expected::Error::kNone);
  std::string paths;
  for_each_instruction_set([&] {
    job.threads = job.threads == 7 ? 1 : 7;
    SCOPED_TRACE(fmt::format("{}, {} threads", instruction_set(), job.threads));
    const auto solver = make_solver({job.game, job.bounds, job.play, job.grundy, {}, nullptr, cut});
    expect_entries(job, entries_of(*solver, job), expected.entries);
    expect_tally(job, expected, [&] { return FastRun(job, *solver).run(); });
    paths = fmt::format("{}", fmt::join(solver->paths(), "; "));
  });
  return paths;
}

std::string expect_fast_agrees(const Job& job) {
  const Expected expected = expected_of(job);
  if (expected.error != Expected::Error::kNone) {
    expect_error(job, expected);
    return "error";
  }
  // The turns start at a place that differs from job to job.
  const std::size_t first = expected.entries.size();
  for (std::size_t turn = first; turn < first + 4;)
    for_each_instruction_set([&] { expect_turn_agrees(job, expected, turn++); });
  return expect_job_agrees(job, expected);
}

std::string expect_push_agrees(const Job& job) {
  const Expected expected = expected_of(job);
  EXPECT_EQ(expected.error, Expected::Error::kNone);
  std::string names;
  const std::size_t first = expected.entries.size();
  for (std::size_t turn = first; turn < first + 5;)
    for_each_instruction_set([&] { names += expect_pushes_agree(job, expected, turn++); });
  return names;
}

void expect_runs_fast(const Job& job) {
  const std::string paths = expect_fast_agrees(job);
  EXPECT_TRUE(paths != "reference" && paths != "error") << "the fast solver was not tested: " << paths;
}

Coverage expect_agrees_once(const Job& job, std::size_t turn) {
  const Expected expected = expected_of(job);
  if (expected.error != Expected::Error::kNone) {
    expect_error(job, expected);
    expect_no_push(job, expected);
    return {"error"};
  }
  Coverage coverage{expect_job_agrees(job, expected)};
  on_one_instruction_set(turn / 7, [&] { coverage.pushes = expect_pushes_agree(job, expected, turn); });
  if (coverage.paths == "reference") return coverage;
  // Five and seven share no factor with the counts of cuts and threads.
  on_one_instruction_set(turn / 7, [&] {
    const Coverage own = expect_turn_agrees(job, expected, turn);
    coverage.is_sheared = own.is_sheared;
    coverage.pulls_rows = own.paths.find("whole row") != std::string::npos;
  });
  if (turn % 5 == 0) expect_filter_agrees(job, expected);
  coverage.leaves_bounds = !expected.beyond.empty();
  if (coverage.leaves_bounds) expect_stored_table_is_closed(job, expected);
  return coverage;
}

}  // namespace bouton::testing
