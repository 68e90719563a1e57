#include "core/pieces/affine.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <tuple>

#include "core/base/interrupt.h"
#include "core/rules/arithmetic.h"

namespace bouton {
namespace {

constexpr std::size_t kMaxInequalities = 600;

Int modest(std::optional<Int> number) {
  if (!number || *number == kMinInt) throw NoPieces("has numbers that are too large");
  return *number;
}

Affine trimmed(Affine form) {
  while (!form.factors.empty() && form.factors.back() == 0) form.factors.pop_back();
  return form;
}

Affine plus_multiple(Affine x, const Affine& y, Int times) {
  const auto add = [times](Int& own, Int other) {
    own = modest(checked_add(own, modest(checked_multiply(other, times))));
  };
  add(x.constant, y.constant);
  x.factors.resize(std::max(x.factors.size(), y.factors.size()));
  for (std::size_t i = 0; i < y.factors.size(); ++i) add(x.factors[i], y.factors[i]);
  return trimmed(std::move(x));
}

bool are_opposite(const Affine& x, const Affine& y) {
  return x.constant == -y.constant && std::ranges::equal(x.factors, y.factors, {}, std::negate());
}

// A variable that an equation gives in whole multiples of the others can be replaced, which loses nothing.
bool substitute_one(Inequalities& system) {
  const auto is_before_opposite = [](const Affine& x, const Affine& y) {
    return std::ranges::lexicographical_compare(x.factors, y.factors, {}, {}, std::negate());
  };
  for (const Affine& form : system) {
    const auto unit = std::ranges::find(form.factors, 1);
    if (unit == form.factors.end()) continue;
    const auto twin = std::lower_bound(system.begin(), system.end(), form, is_before_opposite);
    if (twin == system.end() || !are_opposite(*twin, form)) continue;
    const std::size_t variable = unit - form.factors.begin();
    const Affine value = twin->without(variable);
    for (Affine& other : system) {
      if (other[variable] != 0) other = other.with(variable, value);
    }
    return true;
  }
  return false;
}

// The one whose elimination makes the fewest new inequalities.
std::size_t cheapest_variable(const Inequalities& system) {
  std::vector<std::pair<Int, Int>> bounds;
  for (const Affine& form : system) {
    bounds.resize(std::max(bounds.size(), form.factors.size()));
    for (std::size_t i = 0; i < form.factors.size(); ++i) {
      if (form[i] != 0) ++(form[i] > 0 ? bounds[i].first : bounds[i].second);
    }
  }
  const auto growth = [](std::pair<Int, Int> count) {
    return count.first + count.second == 0 ? kMaxInt : count.first * count.second - count.first - count.second;
  };
  return std::ranges::min_element(bounds, {}, growth) - bounds.begin();
}

// A variable that no inequality ties to another needs only room between its own bounds. In a game of many piles most
// are such, and they all go in one pass. Returns false if one has no room.
bool drop_lone_variables(Inequalities& system) {
  struct Variable {
    Int low = kMinInt;
    Int high = kMaxInt;
    bool is_tied = false;
  };
  std::vector<Variable> variables;
  for (const Affine& form : system) {
    if (form.is_constant()) continue;
    variables.resize(std::max(variables.size(), form.factors.size()));
    Variable& last = variables[form.factors.size() - 1];
    const Int factor = form.factors.back();
    bool is_bound = factor == 1 || factor == -1;
    for (std::size_t i = 0; i + 1 < form.factors.size(); ++i) {
      if (form.factors[i] == 0) continue;
      variables[i].is_tied = true;
      is_bound = false;
    }
    last.is_tied |= !is_bound;
    if (is_bound && factor > 0) last.low = std::max(last.low, modest(checked_subtract(0, form.constant)));
    if (is_bound && factor < 0) last.high = std::min(last.high, form.constant);
    if (last.high < last.low) return false;
  }
  std::erase_if(system,
                [&](const Affine& form) { return !form.is_constant() && !variables[form.factors.size() - 1].is_tied; });
  return true;
}

}  // namespace

Affine Affine::variable(std::size_t index, Int factor) {
  Affine form{0, std::vector<Int>(index + 1)};
  form.factors.back() = factor;
  return trimmed(std::move(form));
}

Affine Affine::without(std::size_t index) const {
  Affine rest = *this;
  if (index < factors.size()) rest.factors[index] = 0;
  return trimmed(std::move(rest));
}

Affine Affine::with(std::size_t index, const Affine& replacement) const {
  return (*this)[index] == 0 ? *this : plus_multiple(without(index), replacement, factors[index]);
}

Affine Affine::with(const std::vector<Affine>& replacements) const {
  Affine result{constant};
  for (std::size_t i = 0; i < factors.size(); ++i) {
    if (factors[i] != 0) result = plus_multiple(std::move(result), replacements.at(i), factors[i]);
  }
  return result;
}

Affine operator+(Affine x, const Affine& y) { return plus_multiple(std::move(x), y, 1); }

Affine operator*(Int factor, Affine x) {
  x.constant = modest(checked_multiply(x.constant, factor));
  for (Int& own : x.factors) own = modest(checked_multiply(own, factor));
  return trimmed(std::move(x));
}

Inequalities operator+(Inequalities x, const Inequalities& y) {
  x.insert(x.end(), y.begin(), y.end());
  return x;
}

void tighten(Inequalities& system) {
  std::erase_if(system, [](const Affine& form) { return form.is_constant() && form.constant >= 0; });
  for (Affine& form : system) {
    Int divisor = 0;
    for (const Int factor : form.factors) divisor = divisor == 1 ? 1 : std::gcd(divisor, factor);
    if (divisor <= 1) continue;
    for (Int& factor : form.factors) factor /= divisor;
    form.constant = *checked_divide(form.constant, divisor);
  }
  std::ranges::sort(system, {}, [](const Affine& form) { return std::tie(form.factors, form.constant); });
  const auto are_parallel = [](const Affine& one, const Affine& other) { return one.factors == other.factors; };
  system.erase(std::unique(system.begin(), system.end(), are_parallel), system.end());
}

Inequalities eliminate(const Inequalities& system, std::size_t variable, bool* is_exact) {
  Inequalities rest;
  if (is_exact != nullptr) *is_exact = true;
  for (const Affine& low : system) {
    if (low[variable] == 0) rest.push_back(low);
    if (low[variable] <= 0) continue;
    for (const Affine& high : system) {
      if (high[variable] >= 0) continue;
      const Affine& gap = rest.emplace_back(plus_multiple(-high[variable] * low, high, low[variable]));
      // A gap this wide always has a whole number in it.
      const Int wide_enough = modest(checked_multiply(low[variable] - 1, -high[variable] - 1));
      if (is_exact != nullptr && wide_enough > 0 && !(gap.is_constant() && gap.constant >= wide_enough))
        *is_exact = false;
    }
  }
  tighten(rest);
  return rest;
}

bool may_hold(Inequalities system) {
  throw_if_interrupted();
  if (!drop_lone_variables(system)) return false;
  for (tighten(system); !system.empty() && !system.front().is_constant();) {
    if (system.size() > kMaxInequalities) return true;
    if (substitute_one(system)) {
      tighten(system);
    } else {
      system = eliminate(system, cheapest_variable(system));
    }
    if (!drop_lone_variables(system)) return false;
  }
  return system.empty();
}

// Most claims are about a few variables, or are in the system already. Leaving out inequalities makes no proof wrong.
bool implies(const Inequalities& system, const Affine& claim) {
  if (claim.is_constant() && claim.constant >= 0) return true;
  std::vector<char> is_tied(claim.factors.size());
  const auto tie = [&](const Affine& form) {
    is_tied.resize(std::max(is_tied.size(), form.factors.size()));
    for (std::size_t i = 0; i < form.factors.size(); ++i)
      is_tied[i] = static_cast<char>(is_tied[i] != 0 || form.factors[i] != 0);
  };
  tie(claim);
  for (const Affine& form : system) {
    if (form.constant <= claim.constant && form.factors == claim.factors) return true;
    if (std::ranges::count(form.factors, 0) + 1 < std::ssize(form.factors)) tie(form);
  }
  Inequalities denial{Affine{-1} - claim};
  denial.reserve(system.size() + 1);
  for (const Affine& form : system) {
    const std::size_t size = form.factors.size();
    if (size == 0 || claim.is_constant() || (size <= is_tied.size() && is_tied[size - 1] != 0)) denial.push_back(form);
  }
  return !may_hold(std::move(denial));
}

void drop_redundant(Inequalities& system, const Inequalities& given) {
  tighten(system);
  // The longest go first, so that the simplest stay.
  std::ranges::stable_sort(
      system, {}, [](const Affine& form) { return form.factors.size() - std::ranges::count(form.factors, 0); });
  const std::size_t count = system.size();
  system = std::move(system) + given;
  for (std::size_t i = count; i-- > 0;) {
    Affine form = std::move(system[i]);
    system.erase(system.begin() + static_cast<Int>(i));
    if (!implies(system, form)) system.insert(system.begin() + static_cast<Int>(i), std::move(form));
  }
  system.resize(system.size() - given.size());
}

}  // namespace bouton
