// All positions of a game. A state with few values is written out, and each combination of such is a plane. The piles
// and the other states are variables, so a set of positions is a formula for each plane.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/prove/classes.h"
#include "core/prove/far_position.h"
#include "core/prove/translation/translator.h"

namespace bouton::proof {

using Set = std::vector<Formula>;

// A number that is natural at every position, for each plane.
using Key = std::vector<Term>;

struct Point {
  std::size_t plane = 0;
  Values values;
};

struct PlacedFault {
  std::optional<std::size_t> plane;  // none in the list of a state, which sees only the piles
  Fault fault;
};

class Board {
 public:
  struct StateAxis {
    std::vector<Value> values;        // ascending, if it is written out
    std::vector<Formula> are_listed;  // for each of those, or one for the variable
    std::optional<Coordinate> coordinate;
    Big offset;             // the value at which the variable is 0
    bool is_place = false;  // the pointer, with any number of piles
  };

  // With a partition, the number of piles is any that the rules allow.
  Board(Logic& logic, Game game, Partition* partition);

  [[nodiscard]] Logic& logic() const { return logic_; }
  [[nodiscard]] const Game& game() const { return game_; }
  [[nodiscard]] Classes* classes() const { return classes_.get(); }
  [[nodiscard]] const std::vector<Coordinate>& piles() const { return piles_; }
  [[nodiscard]] const std::vector<StateAxis>& states() const { return states_; }
  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  [[nodiscard]] Coordinate value() const { return value_; }  // for a Grundy value, beside the position
  [[nodiscard]] std::size_t planes() const { return planes_.size(); }
  [[nodiscard]] std::size_t choice(std::size_t plane, std::size_t state) const { return planes_[plane][state]; }
  [[nodiscard]] const Set& positions() const { return positions_; }
  [[nodiscard]] const std::vector<PlacedFault>& faults() const { return faults_; }

  [[nodiscard]] Scene scene(std::size_t plane) const;

  // With any number of piles, each of the others counts as the least of its class.
  [[nodiscard]] Term total() const;
  [[nodiscard]] Term pile_count() const;

  [[nodiscard]] Formula is_listed(std::size_t state, const Symbol& value, const std::vector<Term>& piles) const;
  [[nodiscard]] Formula has_value(std::size_t state, std::size_t choice, const Symbol& value) const;

  // Whether the position is in the set. It is in none if a pile is negative, or a state has a value that it never
  // takes.
  [[nodiscard]] Formula member(const Set& set, const SymbolicPosition& position, const Term& value = 0) const;

  [[nodiscard]] FarPosition position_at(const Point& point) const;

  // For a fixed number of piles.
  [[nodiscard]] std::size_t plane_of(const Position& position) const;
  [[nodiscard]] Point point_of(const Position& position) const;

 private:
  [[nodiscard]] Scene scene_of_piles() const;
  StateAxis axis_of(const State& state, Coordinate coordinate, Formula is_counted, std::size_t most_unrolled);
  void add_plane(std::size_t plane, Formula is_counted);

  Logic& logic_;
  Game game_;
  std::vector<Coordinate> piles_;
  std::unique_ptr<Classes> classes_;
  std::vector<StateAxis> states_;
  std::vector<Variable> variables_;
  Coordinate value_{};
  std::vector<std::vector<std::size_t>> planes_ = {{}};
  Set positions_;
  std::vector<PlacedFault> faults_;
};

}  // namespace bouton::proof
