// The C++ interface of bouton: load a game, solve it, verify or prove its claims, query a position. See
// docs/library.md. Functions are safe to call from several threads at once, print nothing, and throw only
// bouton::Error.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)

namespace bouton {
inline namespace v1 {

class Error : public std::runtime_error {
 public:
  Error(int status, const std::string& message) : std::runtime_error(message), status_(status) {}

  // As the program's exit status: 2 for wrong input, 3 for too little memory, 70 for a fault in bouton itself, and
  // 130 for a call that its Observer stopped.
  [[nodiscard]] int status() const { return status_; }

 private:
  int status_;
};

enum class Convention { kNormal, kMisere };

// Values of states by name. An integer is a list of one.
using StateValues = std::map<std::string, std::vector<std::int64_t>>;

struct SolvedPosition {
  std::vector<std::int64_t> piles;
  StateValues state;
  bool is_p = false;  // whether the player to move loses
  std::optional<std::int64_t> grundy;
};

// Each field is the flag of the same name, and has its default when left alone.
struct SolverOptions {
  std::map<std::string, std::string> params;  // {{"k", "2"}, {"S", "[1, 3, 4]"}}
  std::optional<Convention> play;
  bool sorted = false;
  bool grundy = false;
  std::optional<int> threads;
  std::optional<std::uint64_t> memory;  // bytes
};

struct VerifyOptions : SolverOptions {
  std::optional<int> piles;
  std::vector<std::int64_t> max;  // one bound for all piles, or one for each
  std::optional<std::int64_t> total;
  std::vector<std::string> claims;  // names
  std::optional<std::string> check;
  std::optional<std::string> where;
  std::size_t show = 10;
  bool digest = false;
};

struct CheckedClaim {
  std::string name;
  std::uint64_t checked = 0;
  std::uint64_t mismatches = 0;
  std::vector<SolvedPosition> counterexamples;  // the smallest, in order

  [[nodiscard]] bool holds() const { return checked > 0 && mismatches == 0; }
};

struct CheckedTable {
  Convention play = Convention::kNormal;
  std::uint64_t positions = 0;
  std::uint64_t p_positions = 0;
  std::optional<std::uint64_t> digest;
  std::vector<CheckedClaim> claims;
  std::string json;  // the line that `bouton verify --json` prints, with the bounds and the params
};

struct Verification {
  bool holds = false;  // some position was checked, and there is no counterexample
  std::vector<CheckedTable> tables;
};

struct QueryOptions : SolverOptions {
  StateValues state;  // a value for each state of the game
};

struct QueryAnswer {
  SolvedPosition position;
  std::vector<SolvedPosition> options;  // distinct, smallest first; those that are P are the winning moves
  // A heap game may have too many. Then `options` has only winning moves: those that a bounded search finds.
  bool has_all_options = true;
};

// Follows one call, and may stop it. Either may be empty. Any thread of the call may call them, but never two at once.
struct Observer {
  std::function<void(double fraction)> on_progress;  // rises to 1
  std::function<bool()> should_stop;                 // is asked some times a second; true ends the call with an Error
};

// Flags as the program reads them, without their dashes. A switch has no value: {{"piles", "3..5"}, {"sorted", ""}}.
using FlagValues = std::vector<std::pair<std::string, std::string>>;

// What the program would print, and its exit status.
struct CommandOutput {
  int status = 0;
  std::string json;  // a line for each result
  std::string text;
  std::string citation;  // the sentences of the text that are there to cite
};

struct SolveOptions : SolverOptions {
  std::optional<int> piles;
  std::vector<std::int64_t> max;
  std::optional<std::int64_t> total;
  FlagValues flags;  // any others
};

struct ProveOptions {
  std::map<std::string, std::string> params;  // a range makes a sweep
  std::optional<Convention> play;
  std::optional<int> piles;
  bool any_piles = false;           // every count that the game allows, at once
  std::vector<std::string> claims;  // names
  std::optional<std::string> check;
  std::optional<std::string> where;
  FlagValues flags;  // any others
};

struct DecidedClaim {
  enum class Status { kProved, kFails, kUndecided, kNotChecked };

  std::string name;
  Convention play = Convention::kNormal;
  std::optional<int> piles;  // none for any
  Status status = Status::kUndecided;
  std::string reason;          // why it is undecided
  std::string counterexample;  // as "(2, 3, 4) p=2", since its numbers may pass 64 bits
};

struct Proof {
  bool holds = false;  // some claim is proved, and none fails or is undecided
  std::vector<DecidedClaim> claims;
  CommandOutput output;
};

struct PeriodOptions {
  std::map<std::string, std::string> params;  // a range makes a sweep
  std::optional<std::int64_t> max;
  bool outcomes = false;  // P and N in place of Grundy values
  FlagValues flags;       // any others
};

// G(n + period) = G(n) + saltus for all n >= preperiod. With kNone the three are 0.
struct FoundPeriod {
  enum class Status { kProved, kObserved, kNone };

  Status status = Status::kNone;
  std::int64_t period = 0;
  std::int64_t preperiod = 0;
  std::int64_t saltus = 0;
  std::int64_t computed_to = 0;
  std::string json;  // the line that `bouton period --json` prints, with the params
};

struct Figure {
  int status = 0;
  std::string bytes;     // a PNG, unless the flag "output" names a file of another kind
  std::string warnings;  // a line for each
};

// The values that a state has in a table, in ascending order. An integer is a list of one.
struct StateAxis {
  std::string name;
  bool is_list = false;
  std::vector<std::vector<std::int64_t>> values;
};

// An axis for each pile, then for each state. The index along a state's axis is a place in StateAxis::values.
struct TableArrays {
  std::vector<std::size_t> shape;
  std::vector<std::size_t> strides;  // in items; the last axis need not be the innermost
  const std::uint8_t* is_p = nullptr;
  const std::uint8_t* is_position = nullptr;  // null if every cell is one
  const std::int32_t* grundy = nullptr;       // null without Grundy values; -1 where there is no position
};

// Positions in lexicographic order, row after row. A row has the piles, the states, and then any value. A state that
// is a list is given as its place in StateAxis::values. Heaps ascend, with zeros before them to fill the row.
struct NumberRows {
  std::size_t width = 0;
  std::vector<std::int64_t> numbers;
};

// A solved table in memory. Copies share it.
class GameTable {
 public:
  [[nodiscard]] const CommandOutput& output() const;
  [[nodiscard]] const std::vector<std::string>& pile_names() const;
  [[nodiscard]] const std::vector<StateAxis>& states() const;

  // Throws if it is not a position inside the bounds.
  [[nodiscard]] SolvedPosition at(const std::vector<std::int64_t>& piles, const StateValues& state = {}) const;

  // They last as long as the table. There are none for multisets, for collections of heaps, or if a total would leave
  // most of a large box empty.
  [[nodiscard]] std::optional<TableArrays> arrays() const;

  [[nodiscard]] NumberRows p_positions(const Observer& observer = {}) const;
  // Every position, with its Grundy value. Throws if those were not computed.
  [[nodiscard]] NumberRows values(const Observer& observer = {}) const;

  // A PNG of the first two piles, with the others and the states where the slice is fullest. It solves that slice
  // again.
  [[nodiscard]] std::string picture(const Observer& observer = {}) const;

 private:
  friend class PileGame;
  struct Contents;
  explicit GameTable(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

  std::shared_ptr<const Contents> contents_;
};

class PileGame {
 public:
  // A built-in game, a code such as 0.137, or the path of a rule file.
  static PileGame load(const std::string& name_or_path);

  // The text of a rule file. `name` stands for it in messages.
  static PileGame parse(const std::string& text, const std::string& name = "rules");

  static std::vector<std::string> built_in_names();

  // The text of the rule file.
  [[nodiscard]] std::string rules() const;

  [[nodiscard]] Verification verify(const VerifyOptions& options = {}) const;
  [[nodiscard]] QueryAnswer query(const std::vector<std::int64_t>& piles, const QueryOptions& options = {}) const;

  [[nodiscard]] Verification verify(const VerifyOptions& options, const Observer& observer) const;
  [[nodiscard]] QueryAnswer query(const std::vector<std::int64_t>& piles, const QueryOptions& options,
                                  const Observer& observer) const;

  [[nodiscard]] GameTable solve(const SolveOptions& options, const Observer& observer = {}) const;
  [[nodiscard]] Proof prove(const ProveOptions& options = {}, const Observer& observer = {}) const;
  // One for each game of a sweep.
  [[nodiscard]] std::vector<FoundPeriod> period(const PeriodOptions& options = {}, const Observer& observer = {}) const;
  // With the flag "output", it also writes that file.
  [[nodiscard]] Figure plot(const FlagValues& flags = {}, const Observer& observer = {}) const;

  // One of the commands verify, explain, query, period, prove and list on this game, with any of its flags. The
  // position of a query is the flag "position".
  [[nodiscard]] CommandOutput run(const std::string& command, const FlagValues& flags = {},
                                  const Observer& observer = {}) const;

 private:
  PileGame(std::string name, std::string text);

  std::string name_;
  std::string text_;  // empty for a built-in game
};

}  // namespace v1
}  // namespace bouton

#pragma GCC visibility pop
