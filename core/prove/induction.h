// If play ends, the P-positions are the only set that is stable (no move stays inside it) and absorbing (every other
// position has a move into it). So a guess at them, wherever it comes from, can be tested. Grundy values are the same
// matter for pairs (position, h), where a move may also lower h: the pair is P just if G is h.
#pragma once

#include <vector>

#include "core/prove/measure.h"

namespace bouton::proof {

// What the variable Board::value stands for.
enum class Scale {
  kOutcome,   // nothing
  kValue,     // the Grundy value
  kExponent,  // two to the Grundy value, which may then be the place of a bit
};

struct Topic {
  Play play = Play::kNormal;
  Scale scale = Scale::kOutcome;

  auto operator<=>(const Topic&) const = default;
};

struct Knowledge {
  enum class Extent {
    kNone,  // the obligations are not met, and nothing is known
    kPart,
    kAll,
  };

  Extent extent = Extent::kNone;
  Set p;  // points that are sure to be P
  Set n;
  std::vector<Obligation> obligations;
};

class Induction {
 public:
  Induction(const Board& board, const std::vector<Step>& steps, const Measure& measure, Topic topic);

  // Positions, each with every value.
  static Set points_of(const Board& board, Scale scale);
  static Term grundy_of(Terms& terms, Scale scale, const Term& variable);

  [[nodiscard]] Knowledge test(const Set& guess) const;

  // A guess that is not all of the truth is still right below the first position at which it breaks, by the measure.
  // So the truth is known up to there, and that is all that a false claim needs. With any number of piles it is known
  // only where each pile is the least of its class, so this serves for counterexamples alone.
  [[nodiscard]] Knowledge up_to_first_break(const Set& guess) const;

 private:
  [[nodiscard]] Set with_lower_value(const Set& set) const;
  [[nodiscard]] Set won_by_moving(const Set& set, Among among) const;
  [[nodiscard]] Set won(const Set& set, Among among) const;

  const Board& board_;
  const std::vector<Step>& steps_;
  const Measure& measure_;
  Topic topic_;
  Set points_;
};

}  // namespace bouton::proof
