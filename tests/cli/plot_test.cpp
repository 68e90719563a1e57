#include "verify/report/plot.h"

#include <algorithm>
#include <set>

#include "tests/cli/readers.h"
#include "verify/catalog/catalog.h"
#include "verify/request/expand.h"

namespace bouton::test {
namespace {

constexpr unsigned kBlue = 0x0072b2;
constexpr unsigned kVermilion = 0xd55e00;
constexpr const char* kThirds = "piles x, y\nmove for t in 1..2: x -= t\nmove for t in 1..2: y -= t\n";

class Plot : public testing::Test {
 protected:
  std::string picture(const std::string& arguments, const std::string& ending, int status = 0) {
    run_text("plot " + arguments + " -o " + folder.file("a." + ending), status);
    return read_file(folder.file("a." + ending));
  }

  TempDir folder;
};

Job job_of(const std::string& game, int piles, Int max, bool grundy = false, bool sorted = false) {
  Request request;
  request.piles = IntegerRange{piles, piles};
  request.max = {max};
  request.grundy = grundy;
  request.sorted = sorted;
  return plan_one_job(game_source(game), request, Purpose::kSolve).job;
}

// Of the first shapes in that colour, which come before the legend's.
Drawing::Shapes shapes_in(const Drawing& drawing, unsigned colour) {
  for (const auto& layer : drawing.layers) {
    const auto* shapes = std::get_if<Drawing::Shapes>(&layer);
    if (shapes != nullptr &&
        (shapes->colour.red << 16U | shapes->colour.green << 8U | shapes->colour.blue) == static_cast<int>(colour))
      return *shapes;
  }
  return {};
}

TEST_F(Plot, DrawsASliceInTheTerminal) {
  EXPECT_THAT(run_text("plot nim --max 3 --axes 3,1 --at 2=1"), HasSubstr("with a[2]=1\na[1]\n"
                                                                          "3 | . . # .\n"
                                                                          "2 | . . . #\n"
                                                                          "1 | # . . .\n"
                                                                          "0 | . # . .\n"));
  EXPECT_THAT(run_text("plot wythoff --max 2,1 --what values"), HasSubstr("1 | 1 2 0\n0 | 0 1 2\n"));
  EXPECT_THAT(run_text("plot pointer --max 2,1 --state p=1"), HasSubstr("1 |   # .\n0 | # . .\n"));
  EXPECT_THAT(run_text("plot bounded --piles 1 --max 5 --what values"), HasSubstr(" | 0 1 2 3 0 1\n"));
}

TEST_F(Plot, WhereMarksThePositionsThatMeetIt) {
  EXPECT_THAT(run_text("plot wythoff --max 2 --where 'G == 1'"), HasSubstr("2 | . . #\n1 | # . .\n0 | . # .\n"));
  EXPECT_THAT(run_text("plot wythoff --max 2,0 --what values --where 'G == 1'"), HasSubstr("0 |  0 *1  2\n"));
  EXPECT_THAT(xpath(picture("wythoff --max 20 --where 'x < 0'", "svg"), "/"),
              AllOf(HasSubstr("x < 0"), HasSubstr("No position meets the condition.")));
}

TEST_F(Plot, ADenseSliceShowsItsDensityAndASparseOneDoesNot) {
  const std::string game = folder.write("a.game", kThirds);
  EXPECT_THAT(xpath(picture(game + " --max 599", "svg"), "/"),
              AllOf(HasSubstr("density in each block of 2 by 2 positions"), HasSubstr("it is 33.3%")));
  EXPECT_THAT(xpath(picture("wythoff --max 599", "svg"), "/"), Not(HasSubstr("density")));
  EXPECT_THAT(run_text("plot " + game + " --max 143,0 --where 'x % 4 == 0 or x >= 72'"),
              AllOf(HasSubstr(" - - # # "), HasSubstr(": up to 25%\n")));
}

TEST_F(Plot, EachSparsePositionIsAPointOnItsRay) {
  const Job job = job_of("wythoff", 2, 400);
  const Drawing::Shapes points = shapes_in(plot_picture(job, default_slice(job)), kBlue);
  EXPECT_TRUE(points.are_dots);
  ASSERT_EQ(points.boxes.size(), run_json("solve wythoff --max 400").at(0)["p_positions"]);
  const Drawing::Box& origin = points.boxes.front();
  const Drawing::Box& highest = points.boxes.back();
  EXPECT_GE(origin.width, 1.5);
  EXPECT_NEAR((origin.y - highest.y) / (highest.x - origin.x), 1.618, 0.01);
}

TEST_F(Plot, ALoneMismatchStaysVisibleInALargeSlice) {
  const auto blue_pixels = [&](const std::string& condition, int status) {
    const std::string arguments = "nim --max 3000,3000 --what mismatches --check 'P iff " + condition + "'";
    return std::ranges::count(png_pixels(picture(arguments, "png", status)).colours, kBlue);
  };
  EXPECT_GT(blue_pixels("(xor(a) == 0) != (a == [2017, 200])", 1), blue_pixels("xor(a) == 0", 0) + 100);
}

TEST_F(Plot, AllCellsOfAPngHaveOneSize) {
  const Pixels image = png_pixels(picture(folder.write("a.game", kThirds) + " --max 300", "png"));
  const auto row = image.colours.begin() + std::ssize(image.colours) / image.width / 2 * image.width;
  std::multiset<std::ptrdiff_t> runs;
  for (auto pixel = row; (pixel = std::find(pixel, row + image.width, kBlue)) != row + image.width;) {
    const auto end = std::find_if(pixel, row + image.width, [](unsigned colour) { return colour != kBlue; });
    runs.insert(end - std::exchange(pixel, end));
  }
  ASSERT_GE(runs.size(), 100);
  EXPECT_EQ(*runs.begin(), *runs.rbegin());
}

TEST_F(Plot, OnePileGivesAScatterPlotThatLosesNoValue) {
  const Job small = job_of("bounded", 1, 40, true);
  const Drawing drawing = plot_picture(small, default_slice(small));
  EXPECT_EQ(shapes_in(drawing, kVermilion).boxes.size(), 11);
  std::set<double> heights;
  for (const Drawing::Box& box : shapes_in(drawing, kBlue).boxes) heights.insert(box.y);
  EXPECT_EQ(heights.size(), 3);

  const Slice line = default_slice(job_of("nim", 1, 2047, true));
  ASSERT_EQ(line.up.step, 4);
  for (int cell = 0; cell < 512; ++cell) ASSERT_EQ(line.at(cell, cell).positions, 4) << cell;
  EXPECT_THAT(run_text("plot bounded --piles 1 --max 23 --what values"), HasSubstr("\n3 |       o       o "));
}

TEST_F(Plot, AHeapGameShowsSingleHeapsOrUnderATotalPairs) {
  EXPECT_THAT(run_text("plot 0.137 --what values --max 7"), HasSubstr(" | 0 1 1 2 0 3 1 1\n"));
  EXPECT_THAT(run_text("plot 0.137 --total 3"), HasSubstr("3 | .      \n2 | . #    \n1 | . # #  \n0 | # . . .\n"));
  EXPECT_THAT(run_text("plot 0.137 --total 6 --what mismatches --check 'm <= 2'"), HasSubstr("heap 2\n"));
  expect_refusal("plot grundy --axes 1,2", "a heap game takes no --axes");

  Request request;
  request.max = {40};
  request.grundy = true;
  const Slice values = default_slice(plan_one_job(game_source("0.137"), request, Purpose::kSolve).job);
  EXPECT_EQ(values.up.last, 7);
  EXPECT_EQ(values.at(32, 7).positions, 1);
}

TEST_F(Plot, TheDefaultSliceHasPositions) {
  const Slice increasing = default_slice(
      job_of(folder.write("a.game", "piles x, y, z\nrequire x < z and y < z and z == 5\nmove: x -= 1\n"), 3, 7));
  EXPECT_EQ(increasing.choice.place.fixed.at(2), 5);
  const Slice pointer = default_slice(job_of("pointer", 3, 7, false, true));
  EXPECT_EQ(pointer.at(3, 2).positions + pointer.at(2, 3).positions, 2);
}

TEST_F(Plot, UsersTextStaysTextInEveryFormat) {
  const std::string name = "<b>&amp; Ним ψ";
  const std::string game = "'" + folder.write(name + "\xff.game", kThirds) + "' --max 9";
  const std::string svg = picture(game, "svg");
  EXPECT_THAT(xpath(svg, "//*[local-name() = 'text'][1]"), HasSubstr("P-positions of " + name));
  EXPECT_EQ(xpath(svg, "count(//*[text() = 'x' or text() = 'y' or text() = 'P-position'])"), "3");
  const std::string pdf = picture(game, "pdf");
  EXPECT_THAT(pdf, testing::StartsWith("%PDF-"));
  EXPECT_THAT(pdf, HasSubstr("DejaVuSans"));
  EXPECT_THAT(pdf, HasSubstr("041D0438043C"));  // Ним, in the title's UTF-16
  EXPECT_THAT(run_bouton("plot nim --title '\U0010FFFD' -o " + folder.file("a.png")).err,
              HasSubstr("no installed font"));
}

TEST_F(Plot, AFigureHasTheWidthAndTitleThatAreAskedFor) {
  const std::string svg = picture("wythoff --width 2.5in --title 'My $game'", "svg");
  EXPECT_EQ(xpath(svg, "/*/@width"), "180pt");
  EXPECT_EQ(xpath(svg, "//*[local-name() = 'text'][1]"), "My $game");
  EXPECT_EQ(xpath(picture("wythoff --title ''", "svg"), "//*[local-name() = 'text'][1]"), "0");
}

TEST_F(Plot, RefusesWhatItCannotDraw) {
  expect_refusal("plot nim -o a.jpg", "neither in .png nor in .svg nor in .pdf");
  expect_refusal("plot nim --axes 1,1", "two different piles");
  expect_refusal("plot nim --axes 1,4", "not one of the piles");
  expect_refusal("plot nim --at 1=2", "is an axis");
  expect_refusal("plot pointer", "--state p=");
  expect_refusal("plot pointer --state p=7", "nothing to plot");
  expect_refusal("plot nim --check P", "--what mismatches");
  expect_refusal("plot nim --width 9cm", "go with -o");
  for (const std::string width : {"9", "1mm", "nancm", "2m"})
    expect_refusal("plot nim -o a.png --width " + width, "not a length");
}

}  // namespace
}  // namespace bouton::test
