#include "core/prove/far_position.h"

#include "core/base/wording.h"

namespace bouton::proof {

FarPosition FarPosition::of(const Position& position) {
  FarPosition far{{}, {}, position};
  for (const Int pile : position.piles) far.piles.push_back(std::to_string(pile));
  for (const Value& state : position.state) far.states.push_back(to_string(state));
  return far;
}

std::string describe(const RuleFile& rules, const FarPosition& position) {
  std::string text = "(" + joined(position.piles, ", ") + ")";
  for (std::size_t i = 0; i < position.states.size(); ++i)
    text += " " + rules.states[i].name + "=" + position.states[i];
  return text;
}

}  // namespace bouton::proof
