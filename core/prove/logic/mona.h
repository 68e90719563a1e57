// Formulas as a script for MONA, a separate program that decides them with automata of its own.
#pragma once

#include <string>
#include <vector>

#include "core/prove/logic/formulas.h"

namespace bouton::proof {

// One thing that a proof needs: that no values make the formula true.
struct Obligation {
  std::string meaning;
  Formula impossible;
};

// MONA prints "Formula is valid" if all are met. None may need Zeckendorf digits.
std::string mona_script(const Formulas& formulas, const std::vector<Obligation>& obligations);

}  // namespace bouton::proof
