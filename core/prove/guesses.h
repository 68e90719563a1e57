// Where sets come from that may be the P-positions, and which of them have turned out to be.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/prove/prover.h"
#include "core/prove/statement.h"

namespace bouton::proof {

struct Guess {
  Set set;
  Method method = Method::kClaim;
  std::string source{};
  bool ignores_hypothesis = false;
};

// Keeps the first of the things that stood in the way, to give as the reason if nothing else works.
class Obstacles {
 public:
  // False if `work` is, or if it could not be done.
  bool attempt(FunctionRef<bool()> work);
  void rethrow_first() const;

 private:
  std::exception_ptr first_;
};

class Guesses {
 public:
  using Visit = FunctionRef<bool(const Guess&)>;

  Guesses(const Board& board, const std::vector<Step>& steps, const Measure& measure, const Tables& tables)
      : board_(board), steps_(steps), measure_(measure), tables_(tables) {}

  [[nodiscard]] Induction induction(Topic topic) const { return {board_, steps_, measure_, topic}; }
  Knowledge test(Topic topic, const Guess& guess);

  [[nodiscard]] const Guess& proved(Topic topic) const { return proved_.at(topic); }

  // These visit guesses until one serves, and say whether one did. A guess that is out of reach is passed over.
  bool any_proved(Topic topic, Visit visit);
  bool any_of_the_file(Topic topic, Visit visit);
  bool any_learned(Topic topic, Visit visit);

  // The whole truth, for a claim that reads other positions. Throws OutOfReach if no guess is that.
  std::pair<Scale, Knowledge> truth(Play play, bool is_grundy, bool may_learn);

 private:
  bool try_briefly(FunctionRef<bool()> work);

  const Board& board_;
  const std::vector<Step>& steps_;
  const Measure& measure_;
  const Tables& tables_;
  std::map<Topic, Guess> proved_;
};

inline std::vector<Scale> scales_for(bool is_grundy) {
  return is_grundy ? std::vector{Scale::kValue, Scale::kExponent} : std::vector{Scale::kOutcome};
}

bool reads_others(const RuleFile& rules, const Claim& claim);

}  // namespace bouton::proof
