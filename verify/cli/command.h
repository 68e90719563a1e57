// A command of the program. To add one, write its file and list it in all_commands.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "verify/request/request.h"

namespace bouton {

struct Usage {
  std::string name;
  std::string summary;
  std::vector<Flag> operands;  // in order, and all required
  std::vector<Flag> flags;
  std::vector<std::string> examples;  // what follows "bouton NAME"

  Usage& add(std::vector<Flag> more) {
    flags.insert(flags.end(), more.begin(), more.end());
    return *this;
  }
};

class Command {
 public:
  virtual ~Command() = default;

  // Its flags point into the command, which has their values by the time it runs.
  virtual Usage usage() = 0;

  // Returns the exit status.
  virtual int run() = 0;
};

std::unique_ptr<Command> verify_command();
std::unique_ptr<Command> prove_command();
std::unique_ptr<Command> solve_command();
std::unique_ptr<Command> explain_command();
std::unique_ptr<Command> audit_command();
std::unique_ptr<Command> info_command();
std::unique_ptr<Command> query_command();
std::unique_ptr<Command> period_command();
std::unique_ptr<Command> run_command();
std::unique_ptr<Command> export_command();
std::unique_ptr<Command> plot_command();
std::unique_ptr<Command> list_command();
std::unique_ptr<Command> show_command();

inline std::vector<std::unique_ptr<Command>> all_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make :
       {verify_command, prove_command, solve_command, explain_command, audit_command, info_command, query_command,
        period_command, run_command, export_command, plot_command, list_command, show_command}) {
    commands.push_back(make());
  }
  return commands;
}

inline Flag game_operand(std::optional<std::string>& game) {
  return {"GAME", "", "A built-in game, or the path of a rule file", &game};
}

inline Flag table_operand(std::optional<std::string>& path) {
  return {"FILE", "", "A table that `solve -o` stored", &path};
}

inline Flag json_flag(bool& json) { return {"json", "", "Results as JSON Lines on standard output", &json}; }

inline Flag quiet_flag(bool& quiet) { return {"quiet", "", "No progress on standard error", &quiet, 'q'}; }

}  // namespace bouton
