// Play ends if some natural numbers, in dictionary order, fall with every move.
#pragma once

#include <string>
#include <vector>

#include "core/prove/logic/mona.h"
#include "core/prove/steps.h"

namespace bouton::proof {

struct Measure {
  std::vector<Key> keys;
  std::string words;
  std::vector<Obligation> obligations;
};

// Throws InputError if it finds that play can return to a position, and OutOfReach if it finds neither.
Measure find_measure(const Board& board, const std::vector<Step>& steps);

}  // namespace bouton::proof
