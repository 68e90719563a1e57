// Terms as linear forms, case by case. `min(x, y)` is x where x <= y, and y elsewhere; `x / 2` is a new variable q with
// 2q <= x <= 2q + 1. Cases that cannot hold are dropped as they arise.
//
// A term that is not linear becomes a variable of which only its interval is known. The cases then hold more points
// than the condition does: enough to show that something cannot happen, and not to list what does.
#pragma once

#include <map>
#include <vector>

#include "core/pieces/affine.h"
#include "core/terms/terms.h"

namespace bouton {

struct Case {
  Inequalities system;
  std::map<Term, Affine> forms;  // of the terms that have been resolved
  std::size_t variable_count = 0;

  Affine add_variable(Interval range);
};
using Cases = std::vector<Case>;

class TooManyCases : public NoPieces {
 public:
  TooManyCases() : NoPieces("falls into too many linear pieces") {}
};

class CaseSplitter {
 public:
  // The cases of one `or` are simplest if they may overlap. But overlaps multiply, where many compare the same piles.
  enum Sides { kOverlapping, kApart };

  // What is `given` prunes cases, and does not become a part of them.
  CaseSplitter(const Terms& terms, Inequalities given, Sides sides = kOverlapping)
      : terms_(terms), given_(std::move(given)), sides_(sides) {}

  // Whether the cases of the term are exact.
  bool is_linear(Term term);

  // These throw TooManyCases. Cases may overlap.
  Cases where(Cases cases, Term condition, bool holds = true);
  Cases resolve(Cases cases, Term term);

 private:
  [[nodiscard]] bool is_linear_operation(const Node& node) const;
  Cases resolve_one(Case own, Term term);
  Cases resolve_operation(Case own, Term term);
  Cases compare(Cases cases, const Node& node, bool holds);
  void keep(Cases& kept, Case own, const Inequalities& more);

  const Terms& terms_;
  Inequalities given_;
  Sides sides_;
  std::map<Term, bool> is_linear_;
  int tests_ = 0;
};

}  // namespace bouton
