// A claim as sets of points, and what some knowledge of the truth makes of it.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/prove/finding.h"
#include "core/prove/induction.h"

namespace bouton::proof {

class Statement {
 public:
  using OtherValue = std::function<Term(const SymbolicPosition&, Question)>;

  // The claim must outlive it. With Scale::kOutcome, G counts as 0 or 1.
  Statement(const Board& board, const Claim& claim, Scale scale, const OtherValue& other_value);

  // The points that the claim says are P: where its hypothesis holds, or as if it always did.
  [[nodiscard]] Set guess(bool heeds_hypothesis) const;

  [[nodiscard]] bool can_be_met() const;

  // Throws for an error that the claim raises whatever the truth is.
  void require_no_sure_faults() const;

  // It throws if it comes upon an error.
  [[nodiscard]] std::optional<Counterexample> counterexample(const Knowledge& knowledge) const;

  // What must hold, beside the knowledge itself, for the claim to follow from it.
  [[nodiscard]] std::vector<Obligation> obligations(const Knowledge& knowledge) const;

  // Whether some position meets the hypothesis, if the knowledge tells.
  [[nodiscard]] std::optional<bool> is_met(const Knowledge& knowledge) const;

 private:
  // The claim, supposing that the point is P or that it is N. A point with a Grundy value is only ever supposed P.
  struct Supposition {
    bool is_p = true;
    Set meets;
    Set holds;
    std::vector<PlacedFault> faults;

    [[nodiscard]] const Set& confirmed(const Knowledge& knowledge) const { return is_p ? knowledge.p : knowledge.n; }
    [[nodiscard]] const Set& ruled_out(const Knowledge& knowledge) const { return is_p ? knowledge.n : knowledge.p; }
  };

  [[nodiscard]] Supposition suppose(bool is_p, const OtherValue& other_value, std::size_t most_unrolled) const;
  [[nodiscard]] Big grundy_at(const Supposition& supposition, const Point& point) const;

  const Board& board_;
  const Claim& claim_;
  Scale scale_;
  Set points_;
  std::vector<Supposition> suppositions_;
};

}  // namespace bouton::proof
