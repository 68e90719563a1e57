// Other positions for the scalar evaluator: where their values come from if no table has them, and which a claim read.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <set>

#include "core/solve/reference.h"
#include "verify/check/tally.h"

namespace bouton {

std::set<Question> questions_of(const RuleFile& rules, const Claim& claim);
std::set<Question> questions_of(const Job& job);

inline Play opposite(Play play) { return play == Play::kNormal ? Play::kMisere : Play::kNormal; }
bool reads_opposite(const Job& job);

// Answers by the reference solver, in either convention. Threads may share it.
class OtherSearch {
 public:
  // The limits are those of a ReferenceSolver, for each convention.
  OtherSearch(const TableSpec& spec, std::uint64_t memory, std::uint64_t max_moves = UINT64_MAX)
      : spec_(spec), memory_(memory), max_moves_(max_moves) {}

  Int value(const Position& position, Play play);
  // It lasts as long as the search does.
  OtherValue answers();

 private:
  const TableSpec& spec_;
  std::uint64_t memory_;
  std::uint64_t max_moves_;
  std::mutex mutex_;
  std::array<std::unique_ptr<ReferenceSolver>, 2> solvers_;
};

// As `judge`, and adds to the entry the other positions that it reads.
Verdict judge_and_note(Evaluator& evaluator, const Claim& claim, Play play, Entry& entry);

// `value` is as an OtherValue gives it.
inline bool has_value(const OtherEntry& other, Int value) {
  return other.is_p == (value == 0) && other.grundy.value_or(value) == value;
}

}  // namespace bouton
