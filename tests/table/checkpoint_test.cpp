#include <fmt/format.h>

#include <chrono>
#include <csignal>
#include <random>
#include <thread>

#include "core/base/interrupt.h"
#include "core/base/restore.h"
#include "core/base/stack.h"
#include "core/solve/push/push_solver.h"
#include "core/table/checkpoint_file.h"
#include "tests/cli/readers.h"
#include "tests/solve/compare.h"
#include "tests/support/rule_helpers.h"
#include "tests/table/helpers.h"
#include "verify/check/tile_checker.h"
#include "verify/run/checkpoint.h"
#include "verify/run/keeper.h"
#include "verify/run/run_job.h"

namespace bouton::test {
namespace {

namespace fs = std::filesystem;
using testing::job_for;

constexpr const char* kKeptCommand =
    "verify nim --piles 4 --max 127 --check 'P iff xor(a) == 0 and a[2] != 77' --digest";

// The slice of the newest stage, or 0.
std::uint64_t saved_slice(const fs::path& directory) {
  std::uint64_t newest = 0;
  for (const fs::path& file : files_in(directory)) {
    const std::string name = file.filename();
    if (name.starts_with("stage-") && !name.ends_with(".part"))
      newest = std::max<std::uint64_t>(newest, std::stoull(name.substr(name.rfind('-') + 1)));
  }
  return newest;
}

void wait_until(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!holds() && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::microseconds(200));
}

Json results_of(const Json& table) {
  return {table["positions"], table["p_positions"], table["digest"], table["claims"]};
}

class Checkpoints : public ::testing::Test {
 protected:
  [[nodiscard]] std::string saving(const std::string& command) const { return command + " --checkpoint " + path_; }

  void copy_kept(const std::string& name) const { fs::copy(version_one(name), path_, fs::copy_options::recursive); }

  // The moments are told by progress and not by the clock, so that they fall inside the run on any machine.
  void kill_often(const std::string& command, int kills) const {
    std::mt19937 random(kills);
    for (int kill = 0; kill < kills; ++kill) {
      const std::uint64_t slice = saved_slice(path_) + random() % 4;
      Process run(
          bouton_command(fmt::format("{} --checkpoint-every 0 --threads {}", saving(command), 1 + random() % 4)));
      wait_until([&] { return saved_slice(path_) >= slice; });
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 3000));
      run.send(SIGKILL);
      const Outcome outcome = run.wait();
      ASSERT_EQ(outcome.status, -SIGKILL) << outcome.err;
      ASSERT_EQ(outcome.out, "");
    }
  }

  TempDir directory_;
  std::string path_ = directory_.file("checkpoint");
};

TEST_F(Checkpoints, TwentyKillsGiveOneDigest) {
  const std::string command = "verify pointer --piles 2 --max 5000 --check 'P iff a[p] == 1' --digest";
  kill_often(command, 20);
  const Json resumed = run_json(saving(command + " --threads 1"), 1).at(0);
  EXPECT_EQ(resumed["resumed"], true);
  EXPECT_EQ(results_of(resumed), results_of(run_json(command + " --threads 1", 1).at(0)));
}

TEST_F(Checkpoints, AStoredTableSurvivesKills) {
  const std::string table = directory_.file("stored.table");
  const std::string command = "solve wythoff --max 9000 --digest -o " + table;
  const std::string resume = saving(command + " --threads 1");
  kill_often(command, 5);
  EXPECT_FALSE(fs::exists(table));

  const fs::path draft = files_in(path_).at(1);
  const std::string whole = read_file(draft);
  overwrite(draft, with_bit_flipped(whole, 8 * 20));
  expect_refusal(resume, "is damaged", 3);
  overwrite(draft, whole);

  const Json solved = run_json(resume).at(0);
  EXPECT_EQ(solved["resumed"], true);
  EXPECT_EQ(run_json("verify wythoff --digest --table " + table).at(0)["digest"], solved["digest"]);
  EXPECT_EQ(run_json(resume).at(0)["resumed"], true);
  fs::remove(table);
  EXPECT_EQ(run_json(resume).at(0)["resumed"], false);
  EXPECT_EQ(run_json("info " + table).at(0)["p_positions"], solved["p_positions"]);
}

TEST_F(Checkpoints, SignalsSaveAndLeave) {
  const std::string command = saving("verify nim --piles 2 --max 2e6 --check P --json");
  std::uint64_t slice = 0;
  for (const int signal : {SIGINT, SIGTERM}) {
    Process run(bouton_command(command));
    ASSERT_TRUE(run.wait_for_error_text("counterexample"));
    if (slice == 0) expect_refusal(command, "another process is using", 3);
    run.send(signal);
    const Outcome outcome = run.wait();
    EXPECT_EQ(outcome.status, 128 + signal);
    EXPECT_EQ(outcome.out, "");
    EXPECT_GT(saved_slice(path_), slice);
    slice = saved_slice(path_);
  }
}

// Asks to stop as each slice ends, so that every section starts from a checkpoint in a new solver.
class StopsAtOnce final : public Sink {
 public:
  explicit StopsAtOnce(Sink& checker) : checker_(checker) {}
  void take(const Tile& tile) override { checker_.take(tile); }
  void end_slice() override { pending_signal = SIGINT; }

 private:
  Sink& checker_;
};

std::optional<Tally> solve_one_slice(const Job& job, bool pushes = false) {
  pending_signal = 0;
  const Problem problem{job.game, job.bounds, job.play, job.grundy, {}, nullptr, {1, 2}};
  const std::unique_ptr<Solver> solver =
      pushes ? make_push_solver(problem, std::move(plan_pushes(problem, nullptr).back())) : make_solver(problem);
  const TileClaims claims(job, solver->grid(), solver->walk().framing());
  solver->allocate(job.memory, 1);
  Keeper keeper(job, *solver, 1);
  Watch watch(job);
  TileChecker checker(claims, watch);
  StopsAtOnce sink(checker);
  Grace grace(600);  // Sorting counterexamples heeds signals.
  const auto tally = [&] {
    const Restore ample(thread_grace, &grace);
    Tally sum = keeper.earlier_tally();
    add_tally(sum, checker.tally(), job.show);
    return sum;
  };
  Pipeline::Work work;
  work.end_slice = solver->walk().slice_count();
  work.solve_slice = [&](int, std::uint64_t slice, Turn& turn) {
    solver->make_worker()->solve_slice(slice, turn, sink);
  };
  std::optional<Tally> finished;
  try {
    keeper.run(work, tally);
    finished = tally();
  } catch (const Interrupted&) {
    // The next call goes on.
  }
  pending_signal = 0;
  return finished;
}

TEST_F(Checkpoints, EverySolverResumesAtEverySlice) {
  const std::string wrong = "claim wrong: P iff a[1] == 1\n";
  const std::string euclid =
      "piles x, y\nmove for t in 1..x: x -= t * max(y, 1)\nmove for t in 1..y: y -= t * max(x, 1)\n";
  const std::vector<Job> jobs = {
      job_for(built_in_text("staircase") + wrong, 3, {{}, 12}, {Play::kMisere}),
      job_for(built_in_text("wythoff") + wrong, 2, {{12, 70}, {}}, {Play::kNormal, true}),
      job_for(built_in_text("bounded") + wrong, 2, {{12, 12}, {}}, {Play::kMisere, true}),
      job_for(euclid + wrong, 2, {{12, 12}, {}}, {Play::kNormal, true}),
      job_for(built_in_text("pointer") + wrong, 4, {{4, 4, 4, 4}, {}}, {Play::kNormal, false, true}),
      job_for(built_in_text("nim") + wrong, 6, {std::vector<Int>(6, 4), {}}, {Play::kNormal, false, true}),
      job_for(built_in_text("nim") + wrong, 6, {{}, 9}, {Play::kMisere, false, true}),
      job_for(built_in_text("nim") + wrong, 2, {{70, 70}, {}}, {Play::kNormal, true, true}),
      job_for(built_in_text("bounded") + wrong, 3, {{9, 9, 9}, {}}, {Play::kMisere, false, true})};
  for (Job job : jobs) {
    const Tally expected = run_job(job).tally;
    const TempDir own;
    job.checkpoint = own.path();
    int stops = 0;
    std::optional<Tally> found;
    while (!(found = solve_one_slice(job))) ASSERT_LT(++stops, 1000) << "a stop does not save";
    EXPECT_GE(stops, 9) << job.game.rules->name;
    EXPECT_EQ(*found, expected) << job.game.rules->name;
  }
}

TEST_F(Checkpoints, PushingResumesAtEverySlice) {
  for (const auto& [name, max] : {std::pair{"chomp", 20}, {"triangular-wythoff", 70}, {"amalgamation", 7}}) {
    const int piles = max == 70 ? 2 : 3;
    const std::string rules = read_file(fmt::format("{}/bench/games/{}.game", BOUTON_SOURCE_DIR, name));
    Job job =
        job_for(rules + "claim wrong: P iff a[1] == 1\n", piles, {std::vector<Int>(piles, max), {}}, {Play::kMisere});
    const Tally expected = run_job(job).tally;
    const TempDir own;
    job.checkpoint = own.path();
    int stops = 0;
    std::optional<Tally> found;
    while (!(found = solve_one_slice(job, true))) ASSERT_LT(++stops, 1000) << "a stop does not save";
    EXPECT_GE(stops, 2) << name;
    EXPECT_EQ(*found, expected) << name;
  }
}

TEST_F(Checkpoints, ASignalLetsEveryLoopOfASliceGoOn) {
  for (const double grace : {0.0, 600.0}) {
    Pipeline::Work work;
    work.end_slice = 1;
    work.grace_seconds = grace;
    bool has_finished = false;
    work.solve_slice = [&](int, std::uint64_t, Turn&) {
      pending_signal = SIGINT;
      throw_if_interrupted();  // as the evaluation of a claim does
      const Restore low_stack(stack_floor, std::numeric_limits<std::uintptr_t>::max() - 1);
      run_with_stack([] { throw_if_interrupted(); });
      has_finished = true;
    };
    try {
      Pipeline::run(1, work);
      throw_if_interrupted();
      ADD_FAILURE() << "the grace outlasts the pipeline";
    } catch (const Interrupted&) {
      EXPECT_EQ(has_finished, grace > 0);
    }
    pending_signal = 0;
  }
}

// However quick the solver expects the table to be, its claims may be slow.
TEST_F(Checkpoints, ASortedTableSavesAtTheEndOfTheSectionUnderWay) {
  Job job = job_for(built_in_text("nim") + "claim wrong: P iff a[1] == 1\n", 6, {std::vector<Int>(6, 9), {}},
                    {Play::kNormal, false, true});
  job.threads = 1;
  const Tally expected = run_job(job).tally;
  job.checkpoint = path_;
  job.on_first_counterexample = [](const Claim&, const Entry&) { pending_signal = SIGINT; };
  EXPECT_THROW(run_job(job), Interrupted);
  pending_signal = 0;
  EXPECT_GT(saved_slice(path_), 0);
  job.on_first_counterexample = nullptr;
  const JobResult result = run_job(job);
  EXPECT_TRUE(result.resumed);
  EXPECT_EQ(result.tally, expected);
}

TEST_F(Checkpoints, AnotherPlanStartsAgainAndSaysSo) {
  Job job = job_for(built_in_text("nim"), 2, {{9, 9}, {}});
  const Tally expected = run_job(job).tally;
  job.checkpoint = path_;
  ASSERT_FALSE(solve_one_slice(job));  // It cuts smaller tiles than the planner would.

  Job other = job;
  other.play = Play::kMisere;
  EXPECT_THAT(resource_error_of([&] { run_job(other); }), HasSubstr("another job"));

  const JobResult result = run_job(job);
  EXPECT_EQ(result.tally, expected);
  EXPECT_FALSE(result.resumed);
  EXPECT_THAT(result.notes, ::testing::Contains(HasSubstr("started again")));
}

TEST_F(Checkpoints, FinishedTablesAreNotRunAgain) {
  const std::string suite = directory_.write("suite.toml", "[[job]]\ngame = 'nim'\npiles = '1..3'\nmax = 5\n");
  for (const std::string& command :
       std::vector<std::string>{"verify bounded --piles 1..2 --set k=1..2 --max 9 --digest",
                                "solve nim --max 5 --engine reference --digest", "run --digest " + suite}) {
    fs::remove_all(path_);
    const std::vector<Json> first = run_json(saving(command));
    const std::vector<Json> second = run_json(saving(command + " --threads 3"));
    ASSERT_EQ(first.size(), second.size());
    for (std::size_t table = 0; table < first.size(); ++table) {
      EXPECT_EQ(results_of(first[table]), results_of(second[table]));
      EXPECT_EQ(first[table]["resumed"], false);
      EXPECT_EQ(second[table]["resumed"], true);
    }
  }
}

TEST_F(Checkpoints, AnotherCommandIsRefused) {
  const std::string claims = directory_.write("mine.claims", "let k2 = 2\nclaim mine: P implies sum(a) >= k2 - 2\n");
  const std::string command = saving("verify bounded --max 5 --claims " + claims);
  run_json(command);
  for (const char* more : {" --digest", " --show 3", " --set k=2", " --total 6", " --piles 3..4", " --sorted",
                           " --where 'a[1] > 0'", " --engine reference"}) {
    expect_refusal(command + more, "another job", 3);
  }
  directory_.write("mine.claims", "let k2 = 3\nclaim mine: P implies sum(a) >= k2 - 2\n");
  expect_refusal(command, "another job", 3);
  expect_refusal("verify nim --checkpoint-every 5", "needs --checkpoint");
  expect_refusal(saving("verify nim --max 3 --checkpoint-every -1"), "number of seconds");
}

// A later solver may plan differently. It then starts again, and must say so.
TEST_F(Checkpoints, ThoseOfFormatOneOpenForGood) {
  for (const std::string name : {"stage", "result"}) {
    fs::remove_all(path_);
    copy_kept(name);
    const Json table = run_json(saving(kKeptCommand), 1).at(0);
    expect_fields(table, {{"positions", 1 << 28}, {"p_positions", 1 << 21}, {"digest", "db73849c6903fb7c"}});
    EXPECT_EQ(table["claims"][0]["mismatches"], 1 << 14);
    EXPECT_EQ(table["claims"][0]["counterexamples"][0]["piles"].dump(), "[0,77,0,77]");
    if (name == "result" || table["resumed"] == true) {
      EXPECT_EQ(table["resumed"], true);
    } else {
      EXPECT_THAT(table["notes"].dump(), HasSubstr("started again"));
    }
  }
}

// Its sections are cut into several slices each.
TEST_F(Checkpoints, ASortedOneOfFormatOneGoesOn) {
  copy_kept("sorted-stage");
  const Json table = run_json(saving("verify nim --piles 8 --max 23 --sorted --play normal --digest")).at(0);
  expect_fields(table,
                {{"resumed", true}, {"positions", 7888725}, {"p_positions", 251157}, {"digest", "f96c851c37d3fab2"}});
  EXPECT_EQ(table["claims"][0]["mismatches"], 0);
}

// The game has since gained the claim `kinds`, which is about x < n.
TEST_F(Checkpoints, OneOfFormatOneGoesOnThoughItsGameHasGainedAClaim) {
  copy_kept("fewer-claims");
  const std::string command = "verify pointer-modular-fixed --piles 3 --max 63 --set x=2..3 --digest";
  const std::vector<Json> plain = run_json(command);
  const std::vector<Json> first = run_json(saving(command));
  const std::vector<Json> second = run_json(saving(command));
  for (const std::size_t table : {0, 1}) {
    EXPECT_EQ(results_of(first.at(table)), results_of(plain.at(table)));
    EXPECT_EQ(results_of(second.at(table)), results_of(plain.at(table)));
    EXPECT_EQ(second[table]["resumed"], true);
  }
  EXPECT_EQ(first[0]["resumed"], false);
  EXPECT_THAT(first[0]["notes"].dump(), HasSubstr("without the claim kinds, so this table was started again"));
  EXPECT_EQ(first[1]["resumed"], true);
}

TEST_F(Checkpoints, AnAddedClaimIsCheckedEverywhereAndLosesNothing) {
  const std::string one = "claim one: P iff xor(a) == 0\n";
  const std::string command = saving("verify nim --max 5 --claims " + directory_.write("mine.claims", one));
  run_json(command);
  for (const int pile : {1, 2}) {
    directory_.write("mine.claims", fmt::format("{}claim two where m > 1 and a[1] == {}: N\n", one, pile));
    EXPECT_EQ(run_json(command, 1).at(0)["claims"][1]["counterexamples"][0]["piles"], Json({pile, 0, pile}));
  }
  directory_.write("mine.claims", one);
  EXPECT_EQ(run_json(command).at(0)["resumed"], true);
}

TEST_F(Checkpoints, ADamagedOneIsRefusedAndLeftAsItIs) {
  const std::string command = "solve wythoff --max 9000";
  kill_often(command, 2);
  for (int round = 0; round < 2; ++round) {
    const std::vector<fs::path> files = files_in(path_);
    for (const fs::path& file : files) {
      if (file.extension() == ".part") continue;
      const std::string whole = read_file(file);
      overwrite(file, with_bit_flipped(whole, 8 * 30));
      expect_refusal(saving(command), file.string() + " is damaged", 3);
      EXPECT_EQ(files_in(path_), files);
      overwrite(file, whole);
    }
    run_json(saving(command + " --threads 1"));  // The second round has the result in place of a stage.
  }
}

TEST(CheckpointFiles, EveryBitIsCovered) {
  const TempDir directory;
  const std::string path = directory.file("stage");
  const Pages<Word> memory(1000);
  memory[999] = 7;
  write_checkpoint_file(path, "head", {memory.bytes()});
  const std::string whole = read_file(path);
  std::vector<std::string> damaged = {whole + '\0'};
  for (std::size_t bit = 0; bit < whole.size() * 8; ++bit) {
    damaged.push_back(with_bit_flipped(whole, bit));
    if (bit % 8 == 0) damaged.push_back(whole.substr(0, bit / 8));
  }
  for (const std::string& bytes : damaged) {
    overwrite(path, bytes);
    ASSERT_THROW(CheckpointFile(path).read_into({memory.bytes()}), ResourceError) << &bytes - damaged.data();
  }
}

TEST(CheckpointFiles, KeepTheFewPagesOfAVastPart) {
  constexpr std::size_t kWords = std::size_t{1} << 25;
  const TempDir directory;
  const Pages<Word> saved(kWords + 3);
  const Pages<Word> loaded(kWords + 3);
  const std::vector<std::size_t> places = {0, 511, 512, kWords / 3, kWords + 2};
  for (const std::size_t at : places) saved[at] = at + 1;
  write_checkpoint_file(directory.file("stage"), "head", {saved.bytes()});
  EXPECT_LT(fs::file_size(directory.file("stage")), 1000);

  CheckpointFile file(directory.file("stage"));
  EXPECT_EQ(file.head(), "head");
  file.read_into({loaded.bytes()});
  for (const std::size_t at : places) EXPECT_EQ(loaded[at], at + 1);
}

}  // namespace
}  // namespace bouton::test
