// The Grundy values of single heaps in normal play. By the theorem of Sprague and Grundy, a collection is worth the
// nim-sum of its heaps, so each value is the least that no option's nim-sum has.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/function_ref.h"
#include "core/rules/game.h"

namespace bouton {

class ValueArray;
struct GameCuts;

class HeapValues {
 public:
  struct Forecast {
    double memory = 0;   // bytes
    double seconds = 0;  // on one thread; rough
  };

  // It starts with the heap 0. Past `memory` bytes it throws ResourceError. A game of one pile will do too, if it has
  // no state, no `require` and no move from 0.
  HeapValues(const Game& game, std::uint64_t memory);
  ~HeapValues();
  HeapValues(const HeapValues&) = delete;
  HeapValues& operator=(const HeapValues&) = delete;

  // The heaps below this have their values. Threads may read at once, but not while it is extended.
  [[nodiscard]] Int size() const;
  [[nodiscard]] Int operator[](Int heap) const;
  // The values from that of `first` on. Each is less than the number of its heap's options, so it fits.
  void read(Int first, std::span<std::uint32_t> values) const;

  [[nodiscard]] const ValueArray& array() const;
  [[nodiscard]] const Game& game() const;
  [[nodiscard]] const GameCuts& cuts() const;

  // Solves the heaps up to `last`, and shows how far it is with pulse_at. Some times a second it calls `should_pause`
  // on this thread, which may read the values so far, and returns early if that says so. After an exception the values
  // below size() are still right. A fault in the rules, or play that can return to a heap, is a RuleError.
  void extend(Int last, int threads, FunctionRef<bool()> should_pause);
  void extend(Int last, int threads) {
    extend(last, threads, [] { return false; });
  }

  // Takes these as the values from size() on, as a checkpoint saved them.
  void append(std::span<const std::uint32_t> values);

  // For each move statement, how it is solved.
  [[nodiscard]] std::vector<std::string> paths() const;

  // For all heaps up to `last`. It is quick for any bound, and reports no fault of the rules.
  [[nodiscard]] Forecast forecast(Int last) const;

 private:
  class Sequence;
  std::unique_ptr<Sequence> sequence_;
};

}  // namespace bouton
