#pragma once

#include "core/rules/source.h"

namespace bouton {

// A result passes 64 bits, or a list its greatest length. That is an error in a table, but not in a proof.
class PastLimit : public RuleError {
 public:
  explicit PastLimit(const RuleError& error) : RuleError(error) {}
};

}  // namespace bouton
