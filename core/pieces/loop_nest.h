// Loops that visit exactly the whole points of a polyhedron. Each inequality bounds the innermost variable that it has,
// and what it implies for the outer ones comes from elimination.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/pieces/affine.h"
#include "core/terms/operation.h"

namespace bouton {

// An Affine that is quick to evaluate. With variables of at most kLargestVariable, it cannot overflow.
class SparseSum {
 public:
  static constexpr Int kLargestVariable = Int{1} << 36;

  SparseSum() = default;
  // Throws NoPieces if its numbers are too large.
  explicit SparseSum(const Affine& form);
  // The sum of weights[i] * sums[i], modulo 2^64.
  SparseSum(std::span<const Affine> sums, std::span<const std::uint64_t> weights);

  [[gnu::always_inline]] Int operator()(const Int* values) const {
    std::uint64_t sum = constant_ + first_.factor * values[first_.variable] + second_.factor * values[second_.variable];
    for (const Part& part : others_) sum += part.factor * values[part.variable];
    return static_cast<Int>(sum);
  }

 private:
  struct Part {
    std::uint64_t factor = 0;
    std::size_t variable = 0;
  };

  std::uint64_t constant_ = 0;
  Part first_;
  Part second_;
  std::vector<Part> others_;
};

// For a positive divisor.
inline Int floor_quotient(Int x, Int divisor) {
  if (divisor <= 2) return x >> (divisor - 1);
  return x / divisor - static_cast<Int>(x % divisor < 0);
}

class LoopNest {
 public:
  struct End {
    SparseSum sum;
    Int divisor = 1;
  };
  struct Level {
    std::size_t variable = 0;
    std::vector<End> lows;  // negated
    std::vector<End> highs;

    [[gnu::always_inline]] Interval range(const Int* values) const {
      return {-least(lows, values), least(highs, values)};
    }
  };

  LoopNest() = default;
  // `variables` are the loops, outermost first. The others are parameters, of which `given` is known to hold.
  // Throws NoPieces if a loop has no modest ends.
  LoopNest(Inequalities system, std::span<const std::size_t> variables, const Inequalities& given);

  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }

  // Whether the parameters allow any point. If not, the levels mean nothing.
  [[nodiscard]] bool may_enter(const Int* values) const {
    for (const SparseSum& guard : guards_) {
      if (guard(values) < 0) return false;
    }
    return true;
  }

  // Calls visit(range) with each range of the innermost variable that is not empty, and the outer ones in `values`.
  // Without loops, the range is one value.
  template <class Visit>
  void for_each_run(Int* values, const Visit& visit) const {
    if (!may_enter(values)) return;
    if (levels_.size() > 1) return enter(levels_.data(), values, visit);
    const Interval range = levels_.empty() ? Interval{0, 0} : levels_[0].range(values);
    if (range.low <= range.high) visit(range);
  }

 private:
  [[gnu::always_inline]] static Int least(const std::vector<End>& ends, const Int* values) {
    Int end = Interval{}.high;
    for (const End& one : ends) end = std::min(end, floor_quotient(one.sum(values), one.divisor));
    return end;
  }

  template <class Visit>
  void enter(const Level* level, Int* values, const Visit& visit) const {
    const Interval range = level->range(values);
    for (Int value = range.low; value <= range.high; ++value) {
      values[level->variable] = value;
      if (level + 1 != &levels_.back()) {
        enter(level + 1, values, visit);
      } else if (const Interval inner = level[1].range(values); inner.low <= inner.high) {
        visit(inner);
      }
    }
  }

  std::vector<SparseSum> guards_;  // on the parameters
  std::vector<Level> levels_;
};

// An interval that holds the form wherever the system holds. Throws NoPieces if there is no modest one.
Interval range_under(const Inequalities& system, const Affine& form);

}  // namespace bouton
