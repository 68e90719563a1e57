#include "verify/check/other_values.h"

#include <algorithm>

#include "core/base/restore.h"

namespace bouton {

std::set<Question> questions_of(const RuleFile& rules, const Claim& claim) {
  std::set<Question> questions = reads_of(rules, claim.condition).others;
  if (claim.hypothesis) questions.merge(reads_of(rules, *claim.hypothesis).others);
  return questions;
}

std::set<Question> questions_of(const Job& job) {
  std::set<Question> questions;
  for (const Claim& claim : job.claims) questions.merge(questions_of(*job.game.rules, claim));
  return questions;
}

bool reads_opposite(const Job& job) {
  return std::ranges::any_of(questions_of(job), [&](Question question) { return question.play == opposite(job.play); });
}

Int OtherSearch::value(const Position& position, Play play) {
  const std::lock_guard lock(mutex_);
  std::unique_ptr<ReferenceSolver>& solver = solvers_.at(static_cast<std::size_t>(play));
  if (!solver) solver = std::make_unique<ReferenceSolver>(spec_.game, play, memory_, max_moves_);
  return solver->grundy(position);
}

OtherValue OtherSearch::answers() {
  return [this](const Position& position, Question question) {
    return value(position, question.play.value_or(spec_.play));
  };
}

// A loop is decided by what it reads last, so that one always stays.
Verdict judge_and_note(Evaluator& evaluator, const Claim& claim, Play play, Entry& entry) {
  constexpr std::size_t kMostNoted = 10;
  const OtherValue source = evaluator.other_value();
  const OtherValue note = [&](const Position& position, Question question) {
    const Int value = source(position, question);
    const OtherEntry read{position, question.play.value_or(play), value == 0, std::nullopt};
    auto known = std::ranges::find_if(
        entry.others, [&](const OtherEntry& other) { return other.position == position && other.play == read.play; });
    if (known == entry.others.end()) {
      if (entry.others.size() == kMostNoted) {
        entry.has_more_others = true;
        entry.others.pop_back();
      }
      known = entry.others.insert(entry.others.end(), read);
    }
    if (question.is_grundy) known->grundy = value;
    return value;
  };
  const Restore noting(evaluator.other_value(), note);
  return judge(evaluator, claim, entry);
}

}  // namespace bouton
