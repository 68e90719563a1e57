// The period of a heap game, or of a game of one pile with no state. The sequence is solved ever further, until a
// theorem that fits the form of the moves proves a period, or until the bound.
#pragma once

#include <cassert>
#include <optional>
#include <string>

#include "verify/check/job.h"

namespace bouton {

class HeapValues;

struct PeriodSearch {
  bool outcomes = false;     // P and N in place of G
  std::optional<Int> max{};  // without it, it goes as far as the time and the memory allow
  double seconds = 10;
  Play play = Play::kNormal;
};

// One row of a sweep.
struct PlannedPeriod {
  Game game;
  PeriodSearch search;
  Resources resources;
};

struct PeriodResult {
  enum class Status { kProved, kObserved, kNone };
  struct Largest {
    Int n = 0;
    Int value = 0;
  };

  Status status = Status::kNone;
  // G(n + period) = G(n) + saltus for n >= preperiod. They mean nothing with kNone. A proved saltus is 0.
  Int period = 0;
  Int preperiod = 0;
  Int saltus = 0;
  Int computed_to = 0;
  std::optional<Largest> largest;  // the first size with the largest value; none for outcomes
  std::string theorem;             // if it is proved
  std::string reason;              // if it is observed: why it is not proved. It completes "because ...".
  std::string stopped_by;          // what ended a search with no bound early, such as the memory
  Int needed = 0;                  // if only a larger bound is lacking for a proof, that bound
  bool uses_nim_sums = false;      // so it rests on the Sprague-Grundy theorem
  double seconds = 0;

  // A size up to `computed_to` that is worth the same as n.
  [[nodiscard]] Int equivalent(Int n) const {
    assert(status == Status::kProved);
    return n < preperiod ? n : preperiod + (n - preperiod) % period;
  }
};

std::string status_word(PeriodResult::Status status);  // "proved", "observed" or "none"

// Throws InputError for a game of any other kind.
void require_sequence(const Game& game);

PeriodResult find_period(const Game& game, const PeriodSearch& search, const Resources& resources,
                         const Callbacks& callbacks = {});

// In normal play, with values that the caller keeps. They are extended as far as is needed.
PeriodResult find_period(HeapValues& values, const PeriodSearch& search, int threads, const Callbacks& callbacks = {});

// Whether a theorem fits the moves. If none does, no search can end in kProved.
bool may_prove_period(const HeapValues& values);

}  // namespace bouton
