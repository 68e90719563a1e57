// Runs the examples of the manual, and the games in examples/.
//
// A code block is saved under the name that the text before it ends with, as in "Save it as `x.game`:", or is appended
// to that file if the text says "Add". In a `console` block each "$ " line is run, and must print the lines below it,
// where "..." stands for any text. A command with no lines below it must succeed.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <sstream>
#include <utility>

#include "tests/cli/readers.h"
#include "tests/support/program.h"
#include "tests/support/temp_dir.h"

namespace bouton::test {
namespace {

const std::filesystem::path kRoot = BOUTON_SOURCE_DIR;

struct Block {
  std::string introduction;  // the paragraph before it, on one line
  std::string language;
  std::string text;
};

std::vector<Block> code_blocks(const std::string& markdown) {
  std::vector<Block> blocks;
  std::istringstream lines(markdown);
  std::string paragraph;
  bool follows_blank = false;
  for (std::string line; std::getline(lines, line); follows_blank = line.empty()) {
    if (line.starts_with("```")) {
      Block& block = blocks.emplace_back(Block{std::exchange(paragraph, ""), line.substr(3), ""});
      while (std::getline(lines, line) && line != "```") block.text += line + "\n";
    } else if (!line.empty()) {
      paragraph = follows_blank ? line : paragraph + " " + line;
    }
  }
  return blocks;
}

// The solver's line has the time and the machine in it.
std::string without_varying_lines(const std::string& text) {
  std::istringstream lines(text);
  std::string kept;
  for (std::string line; std::getline(lines, line);) kept += line.starts_with("  solver ") ? "" : line + "\n";
  return kept;
}

bool matches(std::string_view text, std::string_view pattern) {
  const std::size_t dots = pattern.find("...");
  if (dots == std::string_view::npos) return text == pattern;
  if (!text.starts_with(pattern.substr(0, dots))) return false;
  for (std::size_t rest = dots; rest <= text.size(); ++rest) {
    if (matches(text.substr(rest), pattern.substr(dots + 3))) return true;
  }
  return false;
}

class Reader {
 public:
  Reader() {
    std::filesystem::create_directory_symlink(kRoot / "examples", folder_.path() / "examples");
    std::filesystem::create_directory_symlink(kRoot / "suites", folder_.path() / "suites");
  }

  void follow(const Block& block) {
    if (block.language == "console") return run_session(block.text);
    const std::string& words = block.introduction;
    if (!words.ends_with("`:")) return;
    const std::size_t start = words.rfind('`', words.size() - 3) + 1;
    const std::string name = words.substr(start, words.size() - 2 - start);
    if (words.find("Save ") != std::string::npos) folder_.write(name, block.text);
    if (words.find("Add ") != std::string::npos) folder_.write(name, read_file(folder_.file(name)) + block.text);
  }

  [[nodiscard]] int commands_run() const { return commands_run_; }

 private:
  void run_session(const std::string& session) {
    ASSERT_TRUE(session.starts_with("$ ")) << session;
    for (std::size_t start = 0; start < session.size();) {
      const std::size_t output = session.find('\n', start) + 1;
      const std::size_t next = std::min(session.find("\n$ ", output - 1), session.size() - 1) + 1;
      run(session.substr(start + 2, output - start - 3), session.substr(output, next - output));
      start = next;
    }
  }

  void run(const std::string& command, const std::string& expected) {
    SCOPED_TRACE(command);
    ++commands_run_;
    const Outcome outcome =
        run_shell(fmt::format("cd '{}' && PATH=$(dirname \"$BOUTON\"):$PATH && {}", folder_.path().string(), command));
    // Progress goes to standard error too, so it counts only when it holds an error.
    const std::string printed = outcome.out + (outcome.status > 1 ? outcome.err : "");
    if (expected.empty()) {
      EXPECT_EQ(outcome.status, 0) << printed;
    } else {
      EXPECT_TRUE(matches(without_varying_lines(printed), without_varying_lines(expected))) << printed << "\nis not\n\n"
                                                                                            << expected;
    }
  }

  TempDir folder_;
  int commands_run_ = 0;
};

TEST(Manual, EveryExampleRunsAsShown) {
  std::vector<std::filesystem::path> pages = {kRoot / "README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(kRoot / "docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  std::set<std::string> pages_with_commands;
  for (const std::filesystem::path& page : pages) {
    SCOPED_TRACE(page);
    Reader reader;
    for (const Block& block : code_blocks(read_file(page))) reader.follow(block);
    if (reader.commands_run() > 0) pages_with_commands.insert(page.filename());
  }
  EXPECT_THAT(pages_with_commands, ::testing::IsSupersetOf({"README.md", "games.md", "language.md", "tutorial.md"}));
}

TEST(ExampleGames, GiveTheRecordedResults) {
  std::set<std::filesystem::path> recorded;
  for (const Json& record : json_lines(read_file(kRoot / "tests/data/examples.jsonl"))) {
    const std::string arguments = record["arguments"];
    recorded.insert(kRoot / arguments.substr(0, arguments.find(' ')));
    for (const char* engine : {"fast", "reference"}) {
      const std::string command = fmt::format("verify '{}'/{} --digest --engine {}", kRoot.string(), arguments, engine);
      expect_fields(run_json(command, record["status"]), record["results"], command);
    }
  }
  std::set<std::filesystem::path> games;
  for (const auto& file : std::filesystem::directory_iterator(kRoot / "examples")) {
    if (file.path().extension() == ".game") games.insert(file);
  }
  EXPECT_EQ(recorded, games);
}

}  // namespace
}  // namespace bouton::test
