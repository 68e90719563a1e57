// What a user asks for. The command line, suites and the C++ interface all fill this in, and request_flags declares
// each option. The only text in it is in the rule language, which cannot be read without the game.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/solve/symmetry.h"
#include "verify/check/job.h"
#include "verify/request/numbers.h"

namespace bouton {

struct Request : Counting, Resources {
  Request() { has_default_threads = has_default_memory = true; }

  std::optional<IntegerRange> piles;
  std::vector<Int> max;  // one bound for all piles, or one for each
  std::optional<Int> total;
  bool sorted = false;
  std::vector<Play> plays;                      // normal first; empty unless it was given
  std::map<std::string, std::string> settings;  // the param's type decides whether 1..4 is a list or a sweep
  std::optional<std::filesystem::path> table;
  std::vector<std::string> claim_names;
  std::optional<std::string> check;
  std::optional<std::filesystem::path> claims_file;
  std::optional<std::string> where;
  bool grundy = false;
  std::function<bool()> should_stop;  // see Callbacks

  [[nodiscard]] bool has_bounds() const { return !max.empty() || total; }
  void add_setting(const std::string& text);  // NAME=VALUE
};

// A claim that uses G, in a run without --grundy.
struct SkippedClaim {
  std::string name;
  Play play = Play::kNormal;
};

// A job, and what was learnt in making it from a command.
struct PlannedJob {
  Job job;
  std::optional<Symmetry> symmetry;  // if the game is declared symmetric
  bool has_default_bounds = false;
  std::vector<SkippedClaim> skipped_claims;  // of its convention, and of one that got no table
  std::shared_ptr<const std::map<std::string, std::string>> settings{};  // of the request, for a citation
};

// For a field that is not text. Faults are InputError.
struct FlagParser {
  std::function<void(const std::string&)> read;
  std::function<void()> check_limits{};  // of a field that a program has filled in
  bool repeats = false;
};

// A flag of the command line or a key of a suite, and where its value goes.
struct Flag {
  std::string name;   // without dashes
  std::string value;  // what the help calls its value
  std::string help;
  std::variant<bool*, std::optional<std::string>*, std::vector<std::string>*, std::optional<std::filesystem::path>*,
               FlagParser>
      target;
  char letter = 0;  // a short form

  [[nodiscard]] bool repeats() const;
  // For all but a switch. Throws InputError.
  void read(const std::vector<std::string>& texts) const;
};

inline std::vector<Flag> operator+(std::vector<Flag> flags, const std::vector<Flag>& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

// Every flag of a request, which are those of `verify`.
std::vector<Flag> request_flags(Request& request);

// Those that `names` lists, parted by spaces.
std::vector<Flag> request_flags(Request& request, std::string_view names);

// One of them, with the help that suits a command.
Flag request_flag(Request& request, std::string_view name, std::string help);

// Throws InputError for a number that its flag would not take.
void check_limits(Request request);

}  // namespace bouton
