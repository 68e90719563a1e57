#include "verify/report/slice_style.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/plain_text.h"
#include "verify/report/phrases.h"

namespace bouton {
namespace {

// Blue against vermilion stays distinct under every common colour blindness.
constexpr Colour kLightGrey{238, 238, 238};
constexpr Colour kDarkGrey{150, 150, 150};
constexpr Colour kBlue{0, 114, 178};
constexpr Colour kVermilion{213, 94, 0};

Colour mixed(Colour from, Colour to, double share) {
  const auto mix = [&](std::uint8_t Colour::*part) {
    return static_cast<std::uint8_t>(std::lround(from.*part + (to.*part - from.*part) * share));
  };
  return {mix(&Colour::red), mix(&Colour::green), mix(&Colour::blue)};
}

Colour shade_between(Colour light, Colour middle, Colour dark, double place) {
  return place < 0.5 ? mixed(light, middle, 2 * place) : mixed(middle, dark, 2 * place - 1);
}

}  // namespace

SliceWords slice_words(const Job& job, const Slice& slice) {
  const SliceChoice& choice = slice.choice;
  const SlicePlace& place = choice.place;
  SliceWords words;
  constexpr std::array kSubjects = {"P-positions", "Grundy values", "Mismatches"};
  const bool is_of_condition = choice.marked && choice.kind == SliceKind::kPPositions;
  words.title =
      fmt::format("{} of {}, {} play", is_of_condition ? "Positions" : kSubjects.at(static_cast<int>(choice.kind)),
                  game_words(job.game), play_word(job.play));
  words.across = axis_label(job.game, place, 0);
  if (place.axes.size() > 1) words.up = axis_label(job.game, place, 1);
  if (choice.is_scatter) words.up = "G";
  if (const std::string fixed = place_words(job.game, place); !fixed.empty()) words.details.push_back("with " + fixed);
  for (const Claim& claim : choice.kind == SliceKind::kMismatches ? job.claims : std::vector<Claim>()) {
    words.details.push_back(fmt::format("claim {}: {}", claim.name, claim_words(claim)));
  }
  return words;
}

std::string axis_label(const Game& game, const SlicePlace& place, std::size_t axis) {
  if (is_heap_game(game) && place.axes.size() > 1) return fmt::format("heap {}", axis + 1);
  return pile_label(game, place.axes[axis]);
}

std::string place_words(const Game& game, const SlicePlace& place) {
  std::vector<std::string> fixed;
  for (int pile = 0; pile < std::ssize(place.fixed); ++pile) {
    if (place.fixed[pile]) fixed.push_back(fmt::format("{}={}", pile_label(game, pile), *place.fixed[pile]));
  }
  for (std::size_t i = 0; i < place.state.size(); ++i) {
    fixed.push_back(game.rules->states[i].name + "=" + to_string(place.state[i]));
  }
  return joined(fixed, ", ");
}

std::string block_words(const Slice& slice) {
  if (slice.choice.place.axes.size() > 1) {
    return fmt::format("{} by {} positions", with_commas(slice.across.step), with_commas(slice.up.step));
  }
  return counted(slice.across.step, "position") + (slice.up.step > 1 ? " by " + counted(slice.up.step, "value") : "");
}

std::string percent_words(double share) { return fmt::format("{:.3g}%", 100 * share); }

std::vector<Int> ticks_of(const SliceAxis& axis, int most) {
  Int step = 1;
  for (int turn = 0; axis.last / step > std::max(most, 1); ++turn) step = turn % 3 == 1 ? step / 2 * 5 : step * 2;
  std::vector<Int> ticks;
  for (Int i = 0; i <= axis.last / step; ++i) ticks.push_back(i * step);
  return ticks;
}

MarkStyle style_of(const Slice& slice, Mark mark) {
  const SliceChoice& choice = slice.choice;
  const std::string condition = plain_line(choice.marked_text);
  const std::string unmarked = choice.marked ? "other position" : "N-position";
  switch (mark) {
    case Mark::kNothing:
      if (slice.has_plain) return {kPaper, ' ', "no position"};
      return {kLightGrey, '.', choice.marked ? "no such position" : "no P-position"};
    case Mark::kPlain:
      return choice.is_scatter ? MarkStyle{kBlue, 'o', unmarked} : MarkStyle{kLightGrey, '.', unmarked};
    case Mark::kMarked:
      if (choice.kind == SliceKind::kValues) {
        return choice.marked ? MarkStyle{kVermilion, '*', condition}
                             : MarkStyle{kVermilion, '0', "value 0: P-position"};
      }
      return {choice.kind == SliceKind::kMismatches ? kDarkGrey : kBlue, '#', choice.marked ? condition : "P-position"};
    case Mark::kWrongN:
      return {kBlue, 'N', "mismatch, truly N"};
    case Mark::kWrongP:
      break;
  }
  return {kVermilion, 'P', "mismatch, truly P"};
}

std::vector<Mark> legend_marks(const Slice& slice) {
  const SliceChoice& choice = slice.choice;
  std::vector<Mark> marks;
  if (choice.kind == SliceKind::kMismatches) marks = {Mark::kWrongP, Mark::kWrongN};
  marks.push_back(Mark::kMarked);
  if (slice.has_plain && (choice.kind != SliceKind::kValues || choice.is_scatter)) marks.push_back(Mark::kPlain);
  if (!choice.is_scatter && slice.has(Mark::kNothing)) marks.push_back(Mark::kNothing);
  return marks;
}

Colour value_shade(double place) { return shade_between({228, 239, 248}, {86, 160, 215}, {8, 35, 90}, place); }

Colour density_shade(Colour colour, double place) {
  constexpr Colour kPaleYellow{250, 240, 170};
  if (colour == kBlue) return shade_between(kPaleYellow, {65, 182, 196}, {8, 29, 88}, place);
  return shade_between(mixed(kPaper, colour, 0.25), mixed(kPaper, colour, 0.85), mixed(colour, {}, 0.6), place);
}

}  // namespace bouton
