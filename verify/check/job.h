// One table to solve and check, and what comes of it. Commands, suites and the public interface all go through here.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/rules/game.h"
#include "core/space/bounds.h"

namespace bouton {

class Cluster;
class Collector;

enum class Engine { kFast, kReference };

inline constexpr std::uint64_t kLeastEvaluatorMemory = std::uint64_t{4} << 20;

inline std::string play_word(Play play) { return play == Play::kNormal ? "normal" : "misere"; }

// A position that a claim read beside its own.
struct OtherEntry {
  Position position;
  Play play = Play::kNormal;
  bool is_p = false;
  std::optional<Int> grundy;  // if the claim asked for it

  bool operator==(const OtherEntry&) const = default;
};

// A position and what the solver found for it.
struct Entry {
  Position position;
  bool is_p = false;
  std::optional<Int> grundy;
  // Of a counterexample, in the order of reading. If there are more, these are the first few and the last.
  std::vector<OtherEntry> others{};
  bool has_more_others = false;

  bool operator==(const Entry&) const = default;
};

// Which table it is.
struct TableSpec {
  Game game;
  Bounds bounds;
  Play play = Play::kNormal;
  bool grundy = false;  // compute Grundy values even if no claim uses them
};

// Flags write straight into Counting and Resources, and other processes get their bytes. So they hold plain values.
struct Counting {
  bool digest = false;
  bool fail_fast = false;
  std::size_t show = 10;
};

struct Resources {
  Engine engine = Engine::kFast;
  int threads = 1;
  std::uint64_t memory = std::uint64_t{1} << 32;
  bool has_default_threads = false;  // processes on one machine divide what no flag gave
  bool has_default_memory = false;
};

// What --claims, --check and --where add to the rule file.
struct ClaimTexts {
  std::optional<Source> file;
  std::optional<std::string> check;
  std::optional<std::string> where;
};

struct Checks : Counting {
  std::vector<Claim> claims;                        // with any --where already joined to their hypotheses
  std::shared_ptr<const ClaimTexts> claim_texts{};  // for other processes, which parse the claims again
};

struct Storage {
  std::filesystem::path read_table{};   // take the entries from here, and solve nothing
  std::filesystem::path store_table{};  // write the table here
  std::filesystem::path checkpoint{};   // a directory for this job alone
  double checkpoint_every = 300;        // seconds
  std::size_t added_claims = 0;         // the checkpoint was made without so many of the job's last claims
};

// Any thread may call these. The first two are never called two at once.
struct Callbacks {
  std::function<void(double fraction, double entries)> on_progress;
  std::function<void(const Claim&, const Entry&)> on_first_counterexample;
  std::function<bool()> should_stop;  // true ends the run with Interrupted
  std::function<void(double seconds, const std::vector<std::string>& causes)> on_slow_start;
};

// A function takes only the parts that it needs, and a job passes for each of them.
struct Job : TableSpec, Checks, Resources, Storage, Callbacks {
  Cluster* cluster = nullptr;      // the processes that are to share this table
  Collector* collector = nullptr;  // not with a cluster or a checkpoint
};

struct ClaimResult {
  std::uint64_t checked = 0;
  std::uint64_t mismatches = 0;
  std::vector<Entry> counterexamples;  // the smallest, in order

  bool operator==(const ClaimResult&) const = default;
};

struct Tally {
  std::uint64_t positions = 0;
  std::uint64_t p_positions = 0;
  std::uint64_t digest = 0;
  std::vector<ClaimResult> claims;  // as Job::claims

  bool operator==(const Tally&) const = default;
};

struct JobResult {
  Tally tally;
  bool partial = false;        // --fail-fast stopped it
  bool resumed = false;        // it went on from a checkpoint
  bool uses_nim_sums = false;  // of heaps, so it rests on the Sprague-Grundy theorem
  double seconds = 0;
  int threads = 1;
  int processes = 1;
  std::string solver;              // such as "tiles", "push", "reference" or "stored table"
  std::vector<std::string> paths;  // for each move statement, how it was solved
  std::vector<std::string> notes;  // sentences for the report, such as why a slower solver ran
  std::string instruction_set;
};

}  // namespace bouton
