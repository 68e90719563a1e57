#pragma once

#include "core/rules/source.h"

namespace bouton {

// A result passes 64 bits. That is an error in a table, but not in a proof.
class Overflow : public RuleError {
 public:
  explicit Overflow(const RuleError& error) : RuleError(error) {}
};

}  // namespace bouton
