// The moves of a game, as relations between a position and the coordinates that a move changes.
#pragma once

#include <vector>

#include "core/prove/sets.h"

namespace bouton::proof {

struct Step {
  std::size_t source = 0;
  std::vector<std::size_t> targets;  // planes; where the result is no position, there is no move
  std::vector<Coordinate> changed;
  bool jumps = false;  // with any number of piles: the pointer goes to another, whose size is Classes::size
  Formula relation = kFalse;
};

struct Steps {
  std::vector<Step> all;
  std::vector<PlacedFault> faults;
};

Steps steps_of(const Board& board);

// With any number of piles, a point stands for all positions with its counts. They differ in the sizes that the pointer
// can jump to. With a fixed number, these are all the same.
enum class Among { kSome, kAll, kLeast };

// Holds where the step's result is in the set, which it takes to be one of positions. It reads the `next` variables.
Formula arrives_in(const Board& board, const Step& step, const Set& set);

// The points with a move into the set. Other variables, such as the Grundy value, keep their values.
Set before(const Board& board, const std::vector<Step>& steps, const Set& set, Among among = Among::kSome);

}  // namespace bouton::proof
