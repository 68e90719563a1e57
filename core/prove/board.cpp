#include "core/prove/board.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <map>
#include <utility>

namespace bouton::proof {
namespace {

constexpr std::size_t kMostPlanes = 4096;
constexpr std::size_t kMostWrittenIntegers = 64;
constexpr int kMostListedPiles = 1 << 20;

}  // namespace

Board::Board(Logic& logic, Game game, Partition* partition) : logic_(logic), game_(std::move(game)) {
  const RuleFile& rules = *game_.rules;
  Terms& terms = logic.terms;
  while (std::ssize(piles_) < (partition == nullptr ? game_.piles : 1))
    piles_.push_back(Coordinate::make(logic.formulas));
  for (const Coordinate& pile : piles_) variables_.push_back(pile.now);
  Formula is_counted = kTrue;
  if (partition != nullptr) {
    classes_ = std::make_unique<Classes>(logic, *partition);
    for (const Classes::Class& own : classes_->all()) variables_.push_back(own.count.now);
    is_counted = terms.at_most(rules.min_piles, pile_count());
    if (rules.max_piles) is_counted = logic.formulas.both(is_counted, terms.at_most(pile_count(), *rules.max_piles));
  }
  for (const State& state : rules.states) {
    const Coordinate coordinate = Coordinate::make(logic.formulas);
    states_.push_back(with_either_unrolling(
        game_, [&](std::size_t most_unrolled) { return axis_of(state, coordinate, is_counted, most_unrolled); }));
    if (states_.back().coordinate) variables_.push_back(coordinate.now);
    std::vector<std::vector<std::size_t>> more;
    for (std::vector<std::size_t> plane : planes_) {
      for (plane.push_back(0); plane.back() < states_.back().are_listed.size(); ++plane.back()) more.push_back(plane);
      if (more.size() > kMostPlanes)
        throw OutOfReach(fmt::format("the states have more than {} combinations of values", kMostPlanes), state.where);
    }
    planes_ = std::move(more);
  }
  value_ = Coordinate::make(logic.formulas);
  for (std::size_t plane = 0; plane < planes(); ++plane) add_plane(plane, is_counted);
}

Board::StateAxis Board::axis_of(const State& state, Coordinate coordinate, Formula is_counted,
                                std::size_t most_unrolled) {
  StateAxis axis;
  if (state.is_pointer && classes_) return {{}, {kTrue}, {}, 0, true};
  Translator translator(logic_.terms, game_, scene_of_piles(), std::max(most_unrolled, kMostWrittenIntegers));
  Locals locals;
  const Symbol list = translator.value(state.list, locals);
  std::map<Value, Formula> constants;
  bool is_written_out = true;
  std::optional<Big> least = 0;
  translator.each(list, {}, [&](const Path& path, const Symbol& item) {
    const std::optional<Value> value = constant_of(item);
    if (value) constants[*value] = logic_.formulas.either(constants[*value], translator.somewhere(path, kTrue));
    is_written_out = is_written_out && value;
    least = std::min(least, item.kind == Symbol::Kind::kPlace ? std::nullopt : logic_.terms.span_of(item.number).low);
  });
  const bool is_integer = state.list.type.depth == 1;
  if (is_written_out && (!is_integer || state.is_pointer || constants.size() <= kMostWrittenIntegers)) {
    for (const auto& [value, is_there] : constants) {
      axis.values.push_back(value);
      axis.are_listed.push_back(is_there);
    }
  } else if (is_integer && least) {
    axis.coordinate = coordinate;
    axis.offset = *least;
    axis.are_listed = {translator.contains(list, Symbol::of(logic_.terms.variable(coordinate.now) + *least))};
  } else {
    throw OutOfReach("a state must have a fixed set of values, or be an integer with a lower limit", state.where);
  }
  for (Fault fault : translator.faults()) {
    fault.condition = logic_.formulas.both(fault.condition, is_counted);
    faults_.push_back({std::nullopt, std::move(fault)});
  }
  return axis;
}

void Board::add_plane(std::size_t plane, Formula is_counted) {
  for (std::size_t state = 0; state < states_.size(); ++state)
    is_counted = logic_.formulas.both(is_counted, states_[state].are_listed[choice(plane, state)]);
  positions_.push_back(with_either_unrolling(game_, [&](std::size_t most_unrolled) {
    Translator translator(logic_.terms, game_, scene(plane), most_unrolled);
    Formula is_position = is_counted;
    for (const Expr& requirement : game_.rules->requirements) {
      translator.guarded(is_position,
                         [&] { is_position = logic_.formulas.both(is_position, translator.truth(requirement)); });
    }
    for (const Fault& fault : translator.faults()) faults_.push_back({plane, fault});
    return is_position;
  }));
}

Scene Board::scene_of_piles() const {
  Scene scene{.position = {}, .crowd = classes_.get()};
  for (const Coordinate& pile : piles_) scene.position.piles.push_back(logic_.terms.variable(pile.now));
  return scene;
}

Scene Board::scene(std::size_t plane) const {
  Scene scene = scene_of_piles();
  for (std::size_t state = 0; state < states_.size(); ++state) {
    const StateAxis& axis = states_[state];
    scene.position.states.push_back(axis.is_place ? Symbol{Symbol::Kind::kPlace, scene.position.piles[0]}
                                    : axis.coordinate
                                        ? Symbol::of(logic_.terms.variable(axis.coordinate->now) + axis.offset)
                                        : Symbol::of(axis.values[choice(plane, state)]));
  }
  return scene;
}

Term Board::total() const {
  Term sum;
  for (const Coordinate& pile : piles_) sum = sum + logic_.terms.variable(pile.now);
  if (!classes_) return sum;
  for (const Classes::Class& own : classes_->all()) sum = sum + own.least * logic_.terms.variable(own.count.now);
  return sum;
}

Term Board::pile_count() const {
  Term sum = std::ssize(piles_);
  if (!classes_) return sum;
  for (const Classes::Class& own : classes_->all()) sum = sum + logic_.terms.variable(own.count.now);
  return sum;
}

Formula Board::has_value(std::size_t state, std::size_t choice, const Symbol& value) const {
  const Value& wanted = states_[state].values[choice];
  if (const std::optional<Value> constant = constant_of(value)) return truth_of(*constant == wanted);
  return Translator(logic_.terms, game_, {}, kMostPlanes).equal(value, Symbol::of(wanted));
}

Formula Board::is_listed(std::size_t state, const Symbol& value, const std::vector<Term>& piles) const {
  const StateAxis& axis = states_[state];
  std::vector<Variable> variables(variables_.begin(), variables_.begin() + std::ssize(piles_));
  std::vector<Term> terms = piles;
  if (axis.coordinate) {
    variables.push_back(axis.coordinate->now);
    terms.push_back(value.number - axis.offset);
    return logic_.formulas.both(logic_.terms.at_most(0, terms.back()),
                                logic_.terms.instance(axis.are_listed[0], variables, terms));
  }
  Formula result = truth_of(axis.is_place);
  for (std::size_t i = 0; i < axis.values.size(); ++i) {
    const Formula is_it = has_value(state, i, value);
    if (is_it == kFalse) continue;
    const Formula is_there = logic_.terms.instance(axis.are_listed[i], variables, terms);
    result = logic_.formulas.either(result, logic_.formulas.both(is_it, is_there));
  }
  return result;
}

Formula Board::member(const Set& set, const SymbolicPosition& position, const Term& value) const {
  assert(!classes_);
  Formulas& formulas = logic_.formulas;
  std::vector<Term> terms = position.piles;
  for (std::size_t state = 0; state < states_.size(); ++state) {
    if (states_[state].coordinate) terms.push_back(position.states[state].number - states_[state].offset);
  }
  Formula are_natural = kTrue;
  for (const Term& term : terms) are_natural = formulas.both(are_natural, logic_.terms.at_most(0, term));
  std::vector<Variable> variables = variables_;
  variables.push_back(value_.now);
  terms.push_back(value);
  Formula result = kFalse;
  for (std::size_t plane = 0; plane < planes(); ++plane) {
    Formula is_it = kTrue;
    for (std::size_t state = 0; state < states_.size() && is_it != kFalse; ++state) {
      if (!states_[state].coordinate)
        is_it = formulas.both(is_it, has_value(state, choice(plane, state), position.states[state]));
    }
    if (is_it != kFalse)
      result = formulas.either(result, formulas.both(is_it, logic_.terms.instance(set[plane], variables, terms)));
  }
  return formulas.both(are_natural, result);
}

FarPosition Board::position_at(const Point& point) const {
  std::vector<Big> piles;
  for (const Coordinate& pile : piles_) piles.push_back(value_in(point.values, pile.now));
  Int pointer = 1;
  if (classes_) {
    const Big pointed = piles.front();
    for (const Classes::Class& own : classes_->all()) {
      const Big count = value_in(point.values, own.count.now);
      if (count > kMostListedPiles)
        throw OutOfReach(
            fmt::format("the position that settles it has over {} piles, too many to list", kMostListedPiles));
      piles.insert(piles.end(), count.get_ui(), own.least);
    }
    std::sort(piles.begin(), piles.end());
    pointer += std::lower_bound(piles.begin(), piles.end(), pointed) - piles.begin();
  }
  FarPosition far;
  Position fitted;
  bool fits = true;
  const auto fit = [&](const Big& number, std::vector<std::string>& texts) {
    fits = fits && number.fits_slong_p();
    texts.push_back(number.get_str());
    return number.get_si();
  };
  for (const Big& pile : piles) fitted.piles.push_back(fit(pile, far.piles));
  for (std::size_t state = 0; state < states_.size() && point.plane < planes(); ++state) {
    const StateAxis& axis = states_[state];
    if (axis.coordinate) {
      fitted.state.emplace_back(fit(value_in(point.values, axis.coordinate->now) + axis.offset, far.states));
    } else {
      fitted.state.push_back(axis.is_place ? Value(pointer) : axis.values[choice(point.plane, state)]);
      far.states.push_back(to_string(fitted.state.back()));
    }
  }
  if (fits) far.fitted = std::move(fitted);
  return far;
}

std::size_t Board::plane_of(const Position& position) const {
  assert(!classes_);
  std::size_t plane = 0;
  for (std::size_t state = 0; state < states_.size(); ++state) {
    const std::vector<Value>& values = states_[state].values;
    if (states_[state].coordinate) continue;
    const auto found = std::lower_bound(values.begin(), values.end(), position.state[state]);
    if (found == values.end() || *found != position.state[state])
      throw std::logic_error("the prover lacks a state's value");
    plane = plane * values.size() + (found - values.begin());
  }
  return plane;
}

Point Board::point_of(const Position& position) const {
  Point point{plane_of(position), {}};
  for (std::size_t pile = 0; pile < piles_.size(); ++pile) point.values[piles_[pile].now] = position.piles[pile];
  for (std::size_t state = 0; state < states_.size(); ++state) {
    const StateAxis& axis = states_[state];
    if (axis.coordinate) point.values[axis.coordinate->now] = position.state[state].number() - axis.offset;
  }
  return point;
}

}  // namespace bouton::proof
