#include "core/prove/guesses.h"

#include <fmt/format.h>

#include <bit>
#include <utility>

#include "core/prove/learning.h"
#include "core/rules/compose.h"

namespace bouton::proof {

bool Obstacles::attempt(FunctionRef<bool()> work) {
  try {
    return work();
  } catch (const Undecided&) {
    if (!first_) first_ = std::current_exception();
    return false;
  }
}

void Obstacles::rethrow_first() const {
  if (first_) std::rethrow_exception(first_);
}

bool reads_others(const RuleFile& rules, const Claim& claim) {
  return !reads_of(rules, mismatch_condition(claim)).others.empty();
}

Knowledge Guesses::test(Topic topic, const Guess& guess) {
  Knowledge knowledge = induction(topic).test(guess.set);
  if (knowledge.extent == Knowledge::Extent::kAll)
    proved_.emplace(
        topic, Guess{guess.set, guess.method == Method::kClaim ? Method::kOtherClaim : guess.method, guess.source});
  return knowledge;
}

// One wrong guess must not take all the time.
bool Guesses::try_briefly(FunctionRef<bool()> work) {
  Budget& budget = board_.logic().budget;
  if (budget.seconds_left() < 0) throw OutOfTime();
  const auto share = budget.share_of_time(0.5);
  return Obstacles().attempt(work);
}

bool Guesses::any_proved(Topic topic, Visit visit) {
  const auto found = proved_.find(topic);
  return found != proved_.end() && Obstacles().attempt([&] { return visit(found->second); });
}

bool Guesses::any_of_the_file(Topic topic, Visit visit) {
  const RuleFile& rules = *board_.game().rules;
  for (const Claim& claim : rules.claims) {
    if (claim.play != topic.play || reads_others(rules, claim)) continue;
    if (topic.scale != Scale::kOutcome && !claim.uses_grundy) continue;
    const bool serves = try_briefly([&] {
      return visit({Statement(board_, claim, topic.scale, {}).guess(false), Method::kOtherClaim, claim.name});
    });
    if (serves) return true;
  }
  return false;
}

bool Guesses::any_learned(Topic topic, Visit visit) {
  constexpr std::size_t kMostAxes = 7;
  constexpr std::size_t kLeastSideBits = 3;
  const std::size_t axes = board_.variables().size();
  if (board_.classes() != nullptr || topic.scale == Scale::kExponent || axes > kMostAxes) return false;
  const bool has_values = topic.scale == Scale::kValue;
  const std::size_t most_bits = (has_values ? 22 : 26) - std::bit_width(board_.planes());
  Budget& budget = board_.logic().budget;
  // Each table has about 16 times the entries of the one before.
  const std::size_t growth = std::max<std::size_t>(1, 4 / axes);
  for (std::size_t bits = std::max(kLeastSideBits, 8 / axes); bits * axes <= most_bits; bits += growth) {
    const Int side = Int{1} << bits;
    Sample sample(board_, side, has_values);
    const auto add = [&](const Position& position, Int value) { sample.add(position, value); };
    if (!tables_.sample(topic.play, has_values, side, budget.seconds_left() / 4, add)) return false;
    for (std::size_t depth = 1; depth + 2 <= bits; ++depth) {
      for (const Digits digits : {Digits::kBinary, Digits::kZeckendorf}) {
        const bool serves = try_briefly([&] {
          const std::optional<Set> set = sample.guess(digits, depth);
          return set && visit({*set, Method::kLearning, fmt::format("piles of at most {}", side - 1)});
        });
        if (serves) return true;
      }
    }
  }
  return false;
}

std::pair<Scale, Knowledge> Guesses::truth(Play play, bool is_grundy, bool may_learn) {
  for (const auto source : {&Guesses::any_proved, &Guesses::any_of_the_file, &Guesses::any_learned}) {
    for (const Scale scale : scales_for(is_grundy)) {
      Knowledge knowledge;
      const auto is_truth = [&](const Guess& guess) {
        return (knowledge = test({play, scale}, guess)).extent == Knowledge::Extent::kAll;
      };
      if ((may_learn || source != &Guesses::any_learned) && (this->*source)({play, scale}, is_truth))
        return {scale, std::move(knowledge)};
    }
  }
  throw OutOfReach(fmt::format("the claim reads other positions, and no automaton was found for all {} in {} play",
                               is_grundy ? "Grundy values" : "P-positions",
                               play == Play::kNormal ? "normal" : "misere"));
}

}  // namespace bouton::proof
