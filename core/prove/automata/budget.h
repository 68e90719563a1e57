// The limits of a proof, and the ways in which one ends without an answer.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>

#include "core/base/clock.h"
#include "core/base/pulse.h"
#include "core/base/restore.h"
#include "core/rules/source.h"

namespace bouton::proof {

// Says nothing about the truth of a claim.
class Undecided : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// No automaton here can express something in the rules or the claim.
class OutOfReach : public Undecided {
 public:
  explicit OutOfReach(const std::string& cause, std::optional<Location> place = {})
      : Undecided(cause), where(std::move(place)) {}

  std::optional<Location> where;
};

class OutOfTime : public Undecided {
 public:
  OutOfTime() : Undecided("the time ran out; --timeout gives more") {}
};

class OutOfRoom : public Undecided {
 public:
  OutOfRoom() : Undecided("the automata outgrew the memory; --memory gives more") {}
};

// One order of reading has had its share of steps.
struct OutOfTurn : std::exception {};

class Budget {
 public:
  explicit Budget(std::uint64_t memory) : memory_(memory) {}

  void start(double seconds) { deadline_ = seconds_now() + seconds; }
  [[nodiscard]] double seconds_left() const { return deadline_ - seconds_now(); }

  // Each of these holds until the end of the scope.
  [[nodiscard]] auto share_of_time(double share) {
    return Restore(deadline_, deadline_ - (1 - share) * seconds_left());
  }
  [[nodiscard]] auto turn_of(std::uint64_t steps) { return Restore(turn_end_, steps_ + steps); }

  void spend(std::uint64_t steps = 1) {
    steps_ += steps;
    if (steps_ >= next_look_) [[unlikely]] {
      look();
    }
  }

  // A quarter of the memory is for formulas, a quarter for finished automata, and the rest for the one being made.
  [[nodiscard]] std::uint64_t quarter() const { return memory_ / 4; }
  void require_room(std::uint64_t bytes) const {
    if (bytes > quarter()) throw OutOfRoom();
  }

 private:
  void look() {
    constexpr std::uint64_t kStepsBetweenLooks = 1 << 12;
    next_look_ = steps_ + kStepsBetweenLooks;
    pulse(kStepsBetweenLooks);
    if (seconds_left() < 0) throw OutOfTime();
    if (steps_ > turn_end_) throw OutOfTurn();
  }

  std::uint64_t memory_;
  double deadline_ = std::numeric_limits<double>::infinity();
  std::uint64_t steps_ = 0;
  std::uint64_t next_look_ = 0;
  std::uint64_t turn_end_ = std::numeric_limits<std::uint64_t>::max();
};

}  // namespace bouton::proof
