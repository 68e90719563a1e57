#include "core/table/header.h"

#include <algorithm>
#include <set>

#include "core/rules/collections.h"
#include "core/rules/limits.h"
#include "core/rules/parser.h"
#include "core/terms/terms.h"

namespace bouton {
namespace {

// Limits of the format. Within them, no sum of weighted coordinates overflows.
constexpr Int kMaxWeight = 1 << 16;
constexpr Int kMaxShear = 1 << 12;
constexpr std::size_t kMaxPlanes = 1 << 16;
constexpr double kMaxRankTable = 1 << 25;

constexpr const char* kBadLayout = "its layout does not suit its game";

bool has_type(const Value& value, Type type) {
  if (type.depth <= 0) return !value.is_list() || type.element == Type::Element::kUnknown;
  return value.is_list() && std::all_of(value.items().begin(), value.items().end(), [&](const Value& item) {
           return has_type(item, {type.element, type.depth - 1});
         });
}

std::vector<Value> decode_state(Decoder& decoder, const Game& game) {
  const std::vector<State>& states = game.rules->states;
  std::vector<Value> values = decoder.values();
  require_form(values.size() == states.size(), "a position has the wrong number of states");
  for (std::size_t i = 0; i < states.size(); ++i) {
    require_form(has_type(values[i], {Type::Element::kInteger, states[i].list.type.depth - 1}),
                 "a state has the wrong type");
    require_form(!states[i].is_pointer || (values[i].number() >= 1 && values[i].number() <= game.piles),
                 "a pointer names no pile");
  }
  return values;
}

std::shared_ptr<const RuleFile> decode_rules(Decoder& decoder) {
  const std::string name(decoder.text());
  try {
    RuleFile rules = parse_rules({name, std::string(decoder.text())});
    rules.name = name;
    return std::make_shared<const RuleFile>(std::move(rules));
  } catch (const InputError& error) {
    throw Malformed(std::string("its rules cannot be read: ") + error.what());
  }
}

void decode_setting(Decoder& decoder, TableHeader& header) {
  Game& game = header.game;
  const RuleFile& rules = *game.rules;
  game.piles =
      static_cast<int>(decoder.number(rules.min_piles, std::min(rules.max_piles.value_or(kMaxPiles), kMaxPiles)));
  game.params = decoder.values();
  require_form(std::equal(game.params.begin(), game.params.end(), rules.params.begin(), rules.params.end(),
                          [](const Value& value, const Param& param) { return has_type(value, param.initial.type); }),
               "its params do not suit its rules");
  game.sorted = decoder.flag();
  require_form(!game.sorted || rules.symmetric, "it is sorted, but its game is not symmetric");

  std::vector<Int>& max = header.bounds.max = decoder.numbers();
  if (decoder.flag()) header.bounds.total = decoder.number(0);
  require_form(max.empty() ? header.bounds.total.has_value()
                           : std::ssize(max) == game.piles &&
                                 (!game.sorted || std::equal(max.begin() + 1, max.end(), max.begin())),
               "its bounds do not suit its game");
  header.play = decoder.flag() ? Play::kMisere : Play::kNormal;
}

std::vector<Axis> decode_axes(Decoder& decoder, const Game& game) {
  const std::vector<State>& states = game.rules->states;
  std::vector<Axis> axes(decoder.count_up_to(kMaxAxes));
  require_form(std::ssize(axes) >= game.piles, kBadLayout);
  std::set<std::pair<bool, int>> seen;
  for (Axis& axis : axes) {
    axis.is_state = std::ssize(seen) >= game.piles;
    axis.index = static_cast<int>(decoder.number(0, (axis.is_state ? std::ssize(states) : game.piles) - 1));
    axis.low = axis.is_state ? decoder.number() : decoder.number(0, 0);
    axis.size = decoder.number(1, axes.size() == 1 && !game.sorted ? kMaxLonePile : kMaxAxisSize);
    require_form(seen.emplace(axis.is_state, axis.index).second && axis.low <= INT64_MAX - (axis.size - 1), kBadLayout);
    require_form(!axis.is_state || (states[axis.index].list.type.depth == 1 && !states[axis.index].is_pointer),
                 kBadLayout);
  }
  return axes;
}

void check_sorted(const Layout& layout, int piles) {
  const Int size = layout.axes[0].size;
  require_form(std::ssize(layout.axes) == piles && layout.shear.empty() && layout.limits.size() <= 1, kBadLayout);
  for (int axis = 0; axis < piles; ++axis)
    require_form(layout.axes[axis].index == piles - 1 - axis && layout.axes[axis].size == size, kBadLayout);
  double rank_table = piles == 1 && layout.limits.empty() ? 0 : static_cast<double>(piles * size);
  for (const Limit& limit : layout.limits) {
    require_form(limit.weights == std::vector<Int>(piles, 1), kBadLayout);
    rank_table *= static_cast<double>(limit.most) + 1;
  }
  require_form(rank_table <= kMaxRankTable, kBadLayout);
}

void decode_planes(Decoder& decoder, const Game& game, Layout& layout) {
  std::set<std::vector<Value>> seen;
  for (std::size_t left = decoder.count_up_to(kMaxPlanes); left > 0; --left) {
    const std::vector<Value>& plane = layout.planes.emplace_back(decode_state(decoder, game));
    require_form(seen.insert(plane).second, kBadLayout);
    for (const Axis& axis : layout.axes) require_form(!axis.is_state || plane[axis.index] == Value(0), kBadLayout);
  }
  require_form(!seen.empty(), kBadLayout);
}

Layout decode_layout(Decoder& decoder, const Game& game) {
  Layout layout;
  layout.sorted = game.sorted;
  layout.axes = decode_axes(decoder, game);
  for (std::size_t left = decoder.count_up_to(kMaxAxes + 1); left > 0; --left) {
    layout.limits.push_back({decoder.numbers(0, kMaxWeight), decoder.number(0, kMaxCells)});
    require_form(layout.limits.back().weights.size() == layout.axes.size(), kBadLayout);
  }
  layout.shear = decoder.numbers(1, kMaxShear);
  require_form(
      layout.shear.empty() || (std::ssize(layout.shear) == game.piles && layout.shear[layout.axes[0].index] == 1),
      kBadLayout);
  decode_planes(decoder, game, layout);
  if (layout.sorted) check_sorted(layout, game.piles);
  require_form(
      count_layout_cells(layout) * static_cast<double>(layout.planes.size()) <= static_cast<double>(kMaxCells) / 2,
      "it has too many cells");
  return layout;
}

enum class HeapForm : std::uint8_t { kListed, kSingleHeaps, kRanked };

std::optional<HeapCells> decode_heap_cells(Decoder& decoder, const TableHeader& header) {
  require_form(header.has_grundy && !header.layout, kBadLayout);
  const auto form = static_cast<HeapForm>(decoder.count_up_to(static_cast<std::uint64_t>(HeapForm::kRanked)));
  if (form == HeapForm::kListed) return std::nullopt;
  HeapCells cells{decoder.count_up_to(kMaxCells), std::nullopt};
  if (form == HeapForm::kRanked) {
    cells.region = {decoder.number(0), decoder.number(0), decoder.number(0), decoder.numbers(1)};
    require_form(cells.count > 0 && can_rank(*cells.region), kBadLayout);
  } else {
    require_form(header.play == Play::kNormal && !header.bounds.total &&
                     cells.count == static_cast<std::uint64_t>(header.bounds.max.front()) + 1,
                 kBadLayout);
  }
  return cells;
}

}  // namespace

void encode_setting(Encoder& encoder, const Game& game, const Bounds& bounds, Play play) {
  encoder.number(game.piles).values(game.params).flag(game.sorted).numbers(bounds.max).flag(bounds.total.has_value());
  if (bounds.total) encoder.number(*bounds.total);
  encoder.flag(play == Play::kMisere);
}

void encode_layout(Encoder& encoder, const Layout& layout) {
  encoder.count(layout.axes.size());
  for (const Axis& axis : layout.axes) encoder.number(axis.index).number(axis.low).number(axis.size);
  encoder.count(layout.limits.size());
  for (const Limit& limit : layout.limits) encoder.numbers(limit.weights).number(limit.most);
  encoder.numbers(layout.shear).count(layout.planes.size());
  for (const std::vector<Value>& plane : layout.planes) encoder.values(plane);
}

void encode_heap_cells(Encoder& encoder, const std::optional<HeapCells>& cells) {
  const HeapForm form = !cells ? HeapForm::kListed : cells->region ? HeapForm::kRanked : HeapForm::kSingleHeaps;
  encoder.count(static_cast<std::uint64_t>(form));
  if (form == HeapForm::kListed) return;
  encoder.count(cells->count);
  if (const std::optional<CollectionRegion>& region = cells->region)
    encoder.number(region->surcharge).number(region->largest).number(region->weight).numbers(region->dead);
}

void encode_header(Encoder& encoder, const TableHeader& header) {
  encoder.text(header.release).text(header.game.rules->name).text(header.game.rules->source->text);
  encode_setting(encoder, header.game, header.bounds, header.play);
  encoder.flag(header.has_grundy).count(header.positions).count(header.p_positions).flag(header.layout.has_value());
  if (header.layout) encode_layout(encoder, *header.layout);
  if (is_heap_game(header.game)) encode_heap_cells(encoder, header.heap_cells);
}

TableHeader decode_header(Decoder& decoder) {
  TableHeader header;
  header.release = decoder.text();
  header.game.rules = decode_rules(decoder);
  decode_setting(decoder, header);
  header.has_grundy = decoder.flag();
  header.positions = decoder.count();
  header.p_positions = decoder.count_up_to(header.positions);
  if (decoder.flag()) header.layout = decode_layout(decoder, header.game);
  if (is_heap_game(header.game)) header.heap_cells = decode_heap_cells(decoder, header);
  return header;
}

Position decode_position(Decoder& decoder, const Game& game) {
  Position position{decoder.numbers(), decode_state(decoder, game)};
  if (is_heap_game(game)) {
    require_form(is_collection(position.piles), "a position's heaps are not in order");
  } else {
    require_form(std::ssize(position.piles) == game.piles, "a position has the wrong number of piles");
  }
  return position;
}

}  // namespace bouton
