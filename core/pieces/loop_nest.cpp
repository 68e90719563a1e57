#include "core/pieces/loop_nest.h"

#include <array>
#include <cstdlib>

namespace bouton {

SparseSum::SparseSum(std::span<const Affine> sums, std::span<const std::uint64_t> weights) {
  std::vector<std::uint64_t> factors;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    constant_ += weights[i] * sums[i].constant;
    factors.resize(std::max(factors.size(), sums[i].factors.size()));
    for (std::size_t variable = 0; variable < factors.size(); ++variable)
      factors[variable] += weights[i] * sums[i][variable];
  }
  for (std::size_t variable = 0; variable < factors.size(); ++variable) {
    if (factors[variable] == 0) continue;
    Part& part = first_.factor == 0 ? first_ : second_.factor == 0 ? second_ : others_.emplace_back();
    part.factor = factors[variable];
    part.variable = variable;
  }
}

SparseSum::SparseSum(const Affine& form) : SparseSum({&form, 1}, std::array<std::uint64_t, 1>{1}) {
  constexpr Int kHeaviest = Int{1} << 24;
  Int weight = std::abs(form.constant) / kLargestVariable;
  for (const Int factor : form.factors) weight += std::min(std::abs(factor), kHeaviest);
  if (weight >= kHeaviest) throw NoPieces("a move has numbers that are too large");
}

LoopNest::LoopNest(Inequalities system, std::span<const std::size_t> variables, const Inequalities& given)
    : levels_(variables.size()) {
  drop_redundant(system, given);
  for (std::size_t depth = variables.size(); depth-- > 0;) {
    const std::size_t variable = levels_[depth].variable = variables[depth];
    for (const Int sign : {-1, 1}) {
      if (!implies(system + given, Affine::variable(variable, sign) + SparseSum::kLargestVariable))
        throw NoPieces("a move has a binder with too many values");
    }
    Inequalities own = system;
    std::erase_if(own, [&](const Affine& form) { return form[variable] == 0; });
    system = eliminate(system, variable);
    drop_redundant(system, given);
    drop_redundant(own, system + given);
    for (const Affine& form : own) {
      (form[variable] > 0 ? levels_[depth].lows : levels_[depth].highs)
          .push_back({SparseSum(form.without(variable)), std::abs(form[variable])});
    }
    // That happens only where the system cannot hold.
    if (levels_[depth].lows.empty() || levels_[depth].highs.empty()) guards_.emplace_back(Affine{-1});
  }
  for (const Affine& form : system) guards_.emplace_back(form);
}

Interval range_under(const Inequalities& system, const Affine& form) {
  const auto top = [&](const Affine& own) {
    Int high = SparseSum::kLargestVariable;
    if (!implies(system, Affine{high} - own)) throw NoPieces("a move has a binder with too many values");
    for (Int low = -high; low < high;) {
      const Int middle = low + (high - low) / 2;
      if (implies(system, Affine{middle} - own)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return high;
  };
  return {-top(-1 * form), top(form)};
}

}  // namespace bouton
