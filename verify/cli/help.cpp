#include "verify/cli/help.h"

#include <fmt/format.h>

#include "verify/report/escape.h"
#include "verify/report/phrases.h"

namespace bouton {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::string_view kDescription =
    "bouton solves an impartial pile game on every position up to given bounds, and compares each with a formula.";
constexpr std::string_view kSizes = "Bounds are inclusive. Sizes may be written 1023, 1e6 or 2^20-1.";

Rows exit_statuses() {
  return {{"0", "Finished, checked at least one entry, and every claim held"},
          {"1", "A counterexample was found, or a job of a suite failed"},
          {"2", "The command or the rule file is wrong, or there was nothing to check"},
          {"3", "Not enough memory or disk, a failed read or write, or a damaged or wrong table"},
          {"4", "prove left a claim undecided, or period found no period"},
          {"70", "A fault in bouton itself"},
          {"128+N", "Interrupted by signal N"}};
}

Rows environment() {
  return {{"NO_COLOR", "If it is set and not empty, there is no colour on a terminal"},
          {"BOUTON_MPI", "With 0, each process runs the command by itself, even under an MPI launcher"},
          {"BOUTON_MPI_TIMEOUT", "Seconds of silence after which a process counts as lost. The default is 300"},
          {"BOUTON_MPI_CHUNK", "The most bytes in one MPI message. The default is 2^30"}};
}

std::string synopsis(const Usage& usage) {
  std::string text = "bouton " + usage.name;
  for (const Flag& operand : usage.operands) text += " " + operand.name;
  return usage.flags.empty() ? text : text + " [FLAGS]";
}

Rows argument_rows(const Usage& usage) {
  Rows rows;
  for (const Flag& operand : usage.operands) rows.push_back({operand.name, operand.help});
  for (const Flag& flag : usage.flags) {
    const std::string short_form = flag.letter == 0 ? "" : fmt::format("-{}, ", flag.letter);
    rows.push_back({short_form + "--" + flag.name + (flag.value.empty() ? "" : " " + flag.value), flag.help});
  }
  return rows;
}

std::string example_line(const Usage& usage, const std::string& example) {
  return fmt::format("  bouton {}{}{}\n", usage.name, example.empty() ? "" : " ", example);
}

std::string example_lines(const Usage& usage) {
  std::string text;
  for (const std::string& example : usage.examples) text += example_line(usage, example);
  return text;
}

std::string roff_list(const Rows& rows) {
  std::string text;
  for (const auto& row : rows) text += fmt::format(".TP\n\\fB{}\\fR\n{}.\n", roff_text(row[0]), roff_text(row[1]));
  return text;
}

}  // namespace

std::string program_help(const std::vector<Usage>& usages) {
  Rows commands;
  std::string examples;
  for (const Usage& usage : usages) {
    commands.push_back({usage.name, usage.summary});
    examples += example_line(usage, usage.examples.front());
  }
  return fmt::format(
      "{}\n\nUsage: bouton COMMAND [ARGUMENTS]\n       bouton COMMAND --help\n       bouton --version\n\n"
      "Commands:\n{}\nExamples:\n{}\nExit status:\n{}",
      kDescription, aligned_columns(commands, "ll"), examples, aligned_columns(exit_statuses(), "ll"));
}

std::string command_help(const Usage& usage) {
  return fmt::format("{}.\n\nUsage: {}\n\n{}\nExamples:\n{}", usage.summary, synopsis(usage),
                     aligned_columns(argument_rows(usage), "ll"), example_lines(usage));
}

std::string man_page(const std::vector<Usage>& usages) {
  std::string synopses;
  std::string commands;
  for (const Usage& usage : usages) {
    synopses += roff_text(synopsis(usage)) + '\n';
    commands += fmt::format(".SS {}\n{}.\n{}.PP\nExamples:\n.EX\n{}.EE\n", roff_text(synopsis(usage)),
                            roff_text(usage.summary), roff_list(argument_rows(usage)), roff_text(example_lines(usage)));
  }
  return fmt::format(R"(.TH BOUTON 1 "" "bouton {}" "User Commands"
.SH NAME
bouton \- exhaustive verifier for impartial pile games
.SH SYNOPSIS
.nf
{}.fi
.SH DESCRIPTION
{}
{}
.SH COMMANDS
{}.SH EXIT STATUS
{}.SH ENVIRONMENT
{}.SH SEE ALSO
The rule language, the built-in games and the JSON fields are described in share/doc/bouton, under the prefix where
bouton is installed.
)",
                     BOUTON_VERSION, synopses, kDescription, roff_text(kSizes), commands, roff_list(exit_statuses()),
                     roff_list(environment()));
}

}  // namespace bouton
