#include "core/pieces/cases.h"

#include <algorithm>

namespace bouton {
namespace {

constexpr int kMaxTests = 600;
constexpr int kMaxTestsApart = 4000;
constexpr Int kLargestBound = Int{1} << 40;

void append(Cases& all, Cases more) { std::ranges::move(more, std::back_inserter(all)); }

bool is_condition(Op op) {
  return op == Op::kLessEqual || op == Op::kEqual || op == Op::kNot || op == Op::kAnd || op == Op::kOr;
}

}  // namespace

Affine Case::add_variable(Interval range) {
  const Affine variable = Affine::variable(variable_count++);
  if (range.low > Interval{}.low) system.push_back(variable - range.low);
  if (range.high < Interval{}.high) system.push_back(Affine{range.high} - variable);
  return variable;
}

// A sum that may wrap has the widest interval, and is not linear.
bool CaseSplitter::is_linear_operation(const Node& node) const {
  if (node.op == Op::kDivide || node.op == Op::kModulo) return terms_.constant_of(node.operands[1]).value_or(0) > 0;
  return node.op == Op::kConstant || node.op == Op::kVariable || node.op == Op::kMin || node.op == Op::kMax ||
         node.op == Op::kSelect || node.op == Op::kDiffer || is_condition(node.op) ||
         (node.op == Op::kSum && node.range != Interval{});
}

bool CaseSplitter::is_linear(Term term) {
  if (const auto known = is_linear_.find(term); known != is_linear_.end()) return known->second;
  const Node& node = terms_[term];
  const bool answer =
      is_linear_operation(node) && std::ranges::all_of(node.operands, [&](Term operand) { return is_linear(operand); });
  return is_linear_[term] = answer;
}

void CaseSplitter::keep(Cases& kept, Case own, const Inequalities& more) {
  if (++tests_ > (sides_ == kApart ? kMaxTestsApart : kMaxTests)) throw TooManyCases();
  own.system = std::move(own.system) + more;
  if (sides_ == kApart) tighten(own.system);
  if (may_hold(own.system + given_)) kept.push_back(std::move(own));
}

Cases CaseSplitter::compare(Cases cases, const Node& node, bool holds) {
  Cases kept;
  for (const Case& own : resolve(resolve(std::move(cases), node.operands[0]), node.operands[1])) {
    const Affine gap = own.forms.at(node.operands[1]) - own.forms.at(node.operands[0]);
    if (holds) keep(kept, own, node.op == Op::kEqual ? equation(gap, {}) : Inequalities{gap});
    if (!holds) keep(kept, own, {Affine{-1} - gap});
    if (!holds && node.op == Op::kEqual) keep(kept, own, {gap - 1});
  }
  return kept;
}

Cases CaseSplitter::where(Cases cases, Term condition, bool holds) {
  const Node& node = terms_[condition];
  if (cases.empty() || node.op == Op::kConstant) return (node.value != 0) == holds ? cases : Cases{};
  if (node.op == Op::kNot) return where(std::move(cases), node.operands[0], !holds);
  if (node.op == Op::kLessEqual || node.op == Op::kEqual) return compare(std::move(cases), node, holds);
  Cases kept;
  if (node.op == Op::kAnd || node.op == Op::kOr) {
    const bool needs_all = (node.op == Op::kAnd) == holds;
    for (const Term operand : node.operands) {
      if (needs_all) cases = where(std::move(cases), operand, holds);
      if (!needs_all) append(kept, where(cases, operand, holds));
      if (!needs_all && sides_ == kApart) cases = where(std::move(cases), operand, !holds);
    }
    return needs_all ? cases : kept;
  }
  // Any other condition is a number that is 0 or 1.
  for (const Case& own : resolve(std::move(cases), condition))
    keep(kept, own, equation(own.forms.at(condition), Affine{holds ? 1 : 0}));
  return kept;
}

Cases CaseSplitter::resolve(Cases cases, Term term) {
  Cases resolved;
  for (Case& own : cases) {
    if (own.forms.contains(term)) {
      resolved.push_back(std::move(own));
    } else {
      append(resolved, resolve_one(std::move(own), term));
    }
  }
  return resolved;
}

Cases CaseSplitter::resolve_one(Case own, Term term) {
  const Node& node = terms_[term];
  if (node.op == Op::kConstant || node.op == Op::kVariable || !is_linear_operation(node)) {
    // Terms were simplified under a variable's interval, so both ends count. For a stand-in, they only help.
    Interval range = node.range;
    if (node.op != Op::kVariable && range.low < -kLargestBound) range.low = Interval{}.low;
    if (node.op != Op::kVariable && range.high > kLargestBound) range.high = Interval{}.high;
    own.forms[term] = node.op == Op::kConstant ? Affine{node.value} : own.add_variable(range);
    return {std::move(own)};
  }
  Cases all;
  if (node.op == Op::kSelect || is_condition(node.op)) {
    const bool selects = node.op == Op::kSelect;
    for (const bool holds : {true, false}) {
      const Term value = selects ? node.operands[holds ? 1 : 2] : holds ? kTrue : kFalse;
      for (Case& branch : resolve(where({own}, selects ? node.operands[0] : term, holds), value)) {
        branch.forms[term] = branch.forms.at(value);
        all.push_back(std::move(branch));
      }
    }
    return all;
  }
  Cases operands{std::move(own)};
  for (const Term operand : node.operands) operands = resolve(std::move(operands), operand);
  for (Case& branch : operands) append(all, resolve_operation(std::move(branch), term));
  return all;
}

// Its operands are resolved.
Cases CaseSplitter::resolve_operation(Case own, Term term) {
  const Node& node = terms_[term];
  std::vector<Affine> operands;
  for (const Term operand : node.operands) operands.push_back(own.forms.at(operand));
  if (node.op == Op::kMin || node.op == Op::kMax) {
    Cases kept;
    for (std::size_t best = 0; best < operands.size(); ++best) {
      Inequalities wins;
      for (std::size_t other = 0; other < operands.size(); ++other)
        wins.push_back((node.op == Op::kMin ? 1 : -1) * (operands[other] - operands[best]) - (other < best ? 1 : 0));
      own.forms[term] = operands[best];
      keep(kept, own, wins);
    }
    return kept;
  }
  Affine sum{node.op == Op::kSum ? node.value : 0};
  const bool divides = node.op == Op::kDivide || node.op == Op::kModulo;
  for (std::size_t i = 0; i < (divides ? 1 : operands.size()); ++i)
    sum = std::move(sum) + (node.op == Op::kSum ? node.factors[i] : 1) * operands[i];
  if (node.op != Op::kSum) {
    // A parity is the remainder of a sum.
    const Int divisor = divides ? operands[1].constant : 2;
    const Affine quotient = own.add_variable({});
    const Affine remainder = sum - divisor * quotient;
    own.system = std::move(own.system) + Inequalities{remainder, Affine{divisor - 1} - remainder};
    sum = node.op == Op::kDivide ? quotient : remainder;
  }
  own.forms[term] = std::move(sum);
  return {std::move(own)};
}

}  // namespace bouton
