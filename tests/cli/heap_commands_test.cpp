// Heap games, as a user meets them.
#include <fmt/format.h>

#include <filesystem>

#include "tests/cli/readers.h"

namespace bouton::test {
namespace {

const std::string kKeptHeapFiles = BOUTON_SOURCE_DIR "/tests/data/format-1/";

Json heap_query(const std::string& arguments) { return run_json("query " + arguments).at(0); }

TEST(HeapCommands, ASplitNeedsNoSparePile) {
  EXPECT_EQ(heap_query("0.07 15")["outcome"], "P");
  EXPECT_EQ(heap_query("lasker 1,2,4")["outcome"], "P");
  EXPECT_EQ(heap_query("0.77 17 --play misere --grundy")["grundy"], 6);
  expect_fields(heap_query("grundy 0,0"), {{"piles", Json::array()}, {"outcome", "P"}, {"options", Json::array()}});
}

TEST(HeapCommands, MovesAreToldInWords) {
  const std::string text = run_text("query 4.3b 2,6");
  for (const char* move : {"take a heap of 2", "take 1 from a heap of 6\n", "split a heap of 6 into 2 and 4",
                           "take 2 from a heap of 6, leaving 1, 1 and 2"})
    EXPECT_THAT(text, HasSubstr(move));
}

TEST(HeapCommands, ACodeIsOctalUnlessAFileHasItsName) {
  for (const auto& [code, params] : std::map<std::string, Json>{{".6", {{"digits", {6}}, {"first", 0}}},
                                                                {"4.7", {{"digits", {7}}, {"first", 4}}},
                                                                {"0.3F", {{"digits", {3, 15}}, {"first", 0}}}})
    expect_fields(run_json("solve --max 5 " + code).at(0), {{"game", "octal"}, {"params", params}, {"piles", nullptr}});
  expect_refusal("solve 1.7 --max 5", "first = 1 is not allowed");
  expect_refusal("solve 0.7g --max 5", "there is no built-in game and no file");

  const TempDir folder;
  for (const char* name : {"0.77", "grundy", "nim"}) folder.write(name, "game mine\npiles n\nmove: n -= 1");
  std::filesystem::create_directory(folder.file("lasker"));
  const auto game_of = [&](const std::string& command) {
    return json_lines(run_shell(fmt::format("cd '{}' && $BOUTON {} --json", folder.path().string(), command)).out)
        .at(0)["game"];
  };
  for (const auto& [name, game] :
       std::map<std::string, std::string>{{"0.77", "mine"}, {"grundy", "mine"}, {"nim", "nim"}, {"lasker", "lasker"}})
    EXPECT_EQ(game_of("solve --max 2 " + name), game);
  const std::string suite = folder.write("s.toml", "[[job]]\ngame = 'grundy'\nmax = 3\ncheck = 'P or N'");
  EXPECT_EQ(run_json("run " + suite).at(0)["game"], "mine");

  const std::string copy = folder.write("copy.game", run_text("show 4.137"));
  EXPECT_EQ(run_json("solve --max 5 " + copy).at(0)["params"], Json({{"digits", {1, 3, 7}}, {"first", 4}}));
}

TEST(HeapCommands, TheReportSaysWhatItRestsOn) {
  EXPECT_THAT(run_text("verify 0.77 --max 99 --claim kayles"),
              HasSubstr("(single heaps of at most 99, digits=[7, 7], first=0) with bouton " BOUTON_VERSION
                        ", using the Sprague-Grundy theorem, and no counterexample"));
  for (const std::string flags : {"--total 9", "--max 9 --play misere", "--max 9 --engine reference"}) {
    EXPECT_THAT(run_text("verify lasker --check 'G <= n + 1' " + flags), Not(HasSubstr("Sprague")));
    EXPECT_EQ(run_json("solve lasker " + flags).at(0)["sprague_grundy"], false);
  }
  EXPECT_THAT(
      run_text("verify lasker --total 9 --max 4 --check 'G <= n + 1'"),
      HasSubstr("on 5 positions of at most one heap (any number of heaps of at most 4, at most 9 tokens in all)"));
}

TEST(HeapCommands, WhatCannotBeDoneIsRefused) {
  expect_refusal("solve 0.77 --piles 1 --max 5", "takes neither --piles nor --sorted");
  expect_refusal("query 0.77 5,6 --sorted", "takes neither --piles nor --sorted");
  expect_refusal("solve 0.77 --max 5,6", "--max is one number");
  expect_refusal("solve 0.77 --max 1e6 --play misere --memory 6M", "It would fit with --max", 3);
  expect_refusal("solve grundy --total 1e18 --memory 6M", "It would fit with --total", 3);
  expect_refusal("query 0.77 3,500 --play misere", "to solve (3, 500) in misere play needs at least", 3);
  expect_refusal("verify 0.77 --max 5 --check 'P(pow(10, 15))'", "not enough memory", 3);
}

TEST(HeapCommands, ExplainNamesTheSolver) {
  expect_fields(run_json("explain 0.77 --max 70 --play misere --check P").at(0),
                {{"solver", "collections"}, {"entries", 71}, {"region", 4697205}, {"piles", nullptr}});
  EXPECT_EQ(run_json("explain 0.77 --max 1e6").at(0)["solver"], "single heaps");
  EXPECT_EQ(run_json("explain 0.333 --max 1e5 --play misere --check P").at(0)["solver"], "reference");
}

TEST(HeapCommands, TablesOfFormatOneOpenForGood) {
  for (const auto& [file, flags] :
       std::map<std::string, std::string>{{"single-heaps.table", "--max 300"},
                                          {"ranked-heaps.table", "--max 24 --play misere"},
                                          {"listed-heaps.table", "--total 9 --engine reference"}}) {
    const std::string path = kKeptHeapFiles + file;
    const Json solved = run_json("solve 0.07 --digest " + flags).at(0);
    const Json table = run_json(fmt::format("verify 0.07 --check 'G < 99' --digest --table {} --play {}", path,
                                            solved["play"].get<std::string>()))
                           .at(0);
    for (const char* field : {"digest", "max", "total", "sprague_grundy"})
      EXPECT_EQ(table[field], solved[field]) << file;
    EXPECT_EQ(run_json("info " + path).at(0)["p_positions"], solved["p_positions"]);
    EXPECT_EQ(run_json("audit " + path).at(0)["passed"], true);
    expect_refusal("query 0.77 5 --table " + path, "it has digits = [0, 7], not [7, 7]", 3);
    expect_refusal("query octal 301 --table " + path, "(301) is outside the table");
  }
  const std::string singles = kKeptHeapFiles + "single-heaps.table";
  EXPECT_EQ(heap_query("octal 300,299,4 --grundy --table " + singles)["grundy"],
            heap_query("0.07 4,299,300 --grundy")["grundy"]);
  expect_refusal("verify octal --total 9 --check P --table " + singles, "it has single heaps", 3);
}

TEST(HeapCommands, ACheckpointOfFormatOneGoesOn) {
  const TempDir folder;
  std::filesystem::copy(kKeptHeapFiles + "heap-stage", folder.file("kept"), std::filesystem::copy_options::recursive);
  const Json table =
      run_json("verify 0.77 --max 30 --play misere --check 'G != 6' --fail-fast --checkpoint " + folder.file("kept"), 1)
          .at(0);
  expect_fields(table, {{"resumed", true}, {"positions", 18}});
  EXPECT_EQ(table["claims"][0]["counterexamples"][0]["piles"], Json({17}));
}

TEST(HeapCommands, ManyOptionsAreNotListed) {
  const Json answer = heap_query("lasker 3,1200 --grundy");
  expect_fields(answer, {{"grundy", 4 ^ 1199}, {"options", nullptr}, {"all_winning_moves", true}});
  ASSERT_FALSE(answer["winning_moves"].empty());
  EXPECT_EQ(answer["winning_moves"][0]["piles"], Json({3, 3}));
  EXPECT_THAT(run_text("query lasker 3,1200"), HasSubstr("The options are too many"));
}

// Project Euler 306. The heaps from 53 on have the period 34.
TEST(HeapCommands, StripsThatSplit) {
  EXPECT_EQ(run_json("solve 0.07 --max 1e5").at(0)["p_positions"], 14710);
  const Json table = run_json("verify 0.07 --max 1e6 --threads 1 --check P --show 0", 1).at(0);
  EXPECT_EQ(table["claims"][0]["mismatches"], 852938);
}

TEST(HeapCommands, APeriodWithRareHeapsIsForecastToBeSlow) {
  const auto seconds = [](const std::string& code) {
    return run_json("explain --max 1e7 " + code).at(0)["seconds"].get<double>();
  };
  EXPECT_GT(seconds("0.07"), 10 * seconds("0.77"));
}

// CSES 1098.
TEST(HeapCommands, ManyLargeHeapsAreValuedByThePeriod) {
  std::string heaps;
  int sum = 0;
  for (int i = 0; i < 300; ++i) {
    heaps += fmt::format(" {}", 1'000'000'000 - i * i * i);
    sum ^= (1'000'000'000 - i * i * i) % 4;
  }
  const Json answer = heap_query("0.333 --grundy 5" + heaps);
  expect_fields(answer, {{"grundy", sum ^ 1}, {"options", nullptr}, {"all_winning_moves", true}});
  EXPECT_EQ(answer["winning_moves"].size(), 301U);  // Each heap has an option of each other value.
  EXPECT_THAT(answer["notes"].back().get<std::string>(), HasSubstr("the period 4 from 0 on, which is proved by"));
}

TEST(HeapCommands, AVastHeapHasAWinningMove) {
  const auto value_of = [](const std::string& game, const Json& heaps) {
    std::string small;
    for (const std::int64_t heap : heaps) small += fmt::format(" {}", heap < 1000 ? heap : 1020 + heap % (12 * 17 * 5));
    return heap_query(game + " --grundy" + small)["grundy"];
  };
  const TempDir folder;
  const std::string backwards =
      folder.write("k.game", "heap n\nmove for t in 1..2, x in (n - t + 1) / 2..n - t: leave x, n - t - x");
  for (const std::string& game : {std::string("0.77"), std::string("0.137"), backwards}) {
    const Json answer = heap_query(game + " 15,1000000000000000001 --grundy");
    EXPECT_EQ(answer["grundy"], value_of(game, answer["piles"]));
    EXPECT_EQ(answer["all_winning_moves"], false);
    EXPECT_EQ(value_of(game, answer["winning_moves"].at(0)["piles"]), 0);
    EXPECT_EQ(value_of(game, answer["winning_moves"].back()["piles"]), 0);
  }
  expect_refusal("query grundy 1e18", "No theorem on periods fits", 3);
}

TEST(HeapCommands, AWinMayNeedOppositeEndsOfTwoRanges) {
  const TempDir folder;
  for (const char* move : {"for x in 0..n, y in 0..n where 1 <= n - x - y <= 2: leave x, y",
                           "for r in 0..n - 1, x in 0..r / 2 where r >= n - 2: leave x, r - x"}) {
    const std::string game = folder.write("k.game", fmt::format("heap n\nmove {}", move));
    const Json win = heap_query(game + " 1000000000002,1000000000020")["winning_moves"].at(0)["piles"];
    EXPECT_EQ(heap_query("0.77 " + win.dump())["outcome"], "P") << move;
  }
}

TEST(HeapCommands, ACodeInASuiteNeedsQuotes) {
  const TempDir folder;
  expect_refusal("run " + folder.write("s.toml", "[[job]]\ngame = 0.47e1\nmax = 9\ncheck = 'G >= 0'"), "in quotes");
}

TEST(HeapCommands, APeriodSaysWhatEndedItsSearch) {
  const TempDir folder;
  const std::string endless = folder.write("k.game", "heap n\nmove where n >= 200: n += 1");
  EXPECT_THAT(run_text("period --memory 50M " + endless), HasSubstr("play never ends"));
  const std::string far = folder.write("far.game", "heap n\nparam k = 2\nmove for t in [1, k]: n -= t");
  EXPECT_THAT(run_text("period --set k=1200..1201 " + far), HasSubstr("Proved by a repeated window."));
}

TEST(HeapCommands, APlotHasARowOfTheSingleHeaps) {
  for (const std::string bounds : {"--max 22", "--total 22"})
    EXPECT_THAT(run_text("plot 0.07 " + bounds), HasSubstr("# # . . . # . . . # . . . . . # . . . . . # ."));
}

}  // namespace
}  // namespace bouton::test
