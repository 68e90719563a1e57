#include "core/prove/logic/formulas.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace bouton::proof {

Formula Formulas::add(Clause clause) {
  const Formula formula{static_cast<std::uint32_t>(clauses_.size())};
  const bool is_compound = clause.kind != Clause::Kind::kAtom;
  const std::tuple key(clause.kind, clause.left, clause.right, clause.bound, clause.renaming);
  if (const auto found = compounds_.find(key); found != compounds_.end()) return found->second;
  charge(384 + sizeof(Variable) * clause.free.size());
  if (is_compound) compounds_.emplace(key, formula);
  for (const Formula part : {clause.left, clause.right}) {
    clause.needs_binary = clause.needs_binary || (*this)[part].needs_binary;
    clause.needs_zeckendorf = clause.needs_zeckendorf || (*this)[part].needs_zeckendorf;
  }
  std::ranges::sort(clause.free);
  clause.free.erase(std::unique(clause.free.begin(), clause.free.end()), clause.free.end());
  clauses_.push_back(std::move(clause));
  return formula;
}

Formula Formulas::atom(Atom atom) {
  if (const auto found = atoms_.find(atom); found != atoms_.end()) return found->second;
  const Formula formula = add({.kind = Clause::Kind::kAtom,
                               .free = atom.variables,
                               .needs_binary = atom.digits() == Digits::kBinary,
                               .needs_zeckendorf = atom.digits() == Digits::kZeckendorf});
  clauses_.back().atom = &atoms_.emplace(std::move(atom), formula).first->first;
  return formula;
}

Formula Formulas::both(Formula left, Formula right) {
  if (left == kFalse || right == kFalse || left == !right) return kFalse;
  if (left == kTrue || left == right) return right;
  if (right == kTrue) return left;
  Clause clause{.kind = Clause::Kind::kBoth, .left = left, .right = right};
  std::ranges::set_union((*this)[left].free, (*this)[right].free, std::back_inserter(clause.free));
  return add(std::move(clause));
}

Formula Formulas::choose(Formula condition, Formula then, Formula otherwise) {
  if (then == otherwise) return then;
  if (then == kTrue) return either(condition, otherwise);
  if (otherwise == kTrue) return either(!condition, then);
  const Formula first = both(condition, then);
  return either(first, both(!condition, otherwise));
}

Formula Formulas::exists(Variable variable, Formula body) {
  if (!reads(body, variable)) return body;
  Clause clause{.kind = Clause::Kind::kExists, .left = body, .bound = variable, .free = (*this)[body].free};
  std::erase(clause.free, variable);
  return add(std::move(clause));
}

Formula Formulas::exists(const std::vector<Variable>& variables, Formula body) {
  for (const Variable variable : variables) body = exists(variable, body);
  return body;
}

Formula Formulas::renamed(Formula body, Renaming renaming) {
  std::erase_if(renaming, [&](const auto& pair) { return pair.first == pair.second || !reads(body, pair.first); });
  if (renaming.empty()) return body;
  Clause clause{.kind = Clause::Kind::kRenamed, .left = {body.clause}, .free = (*this)[body].free};
  for (Variable& variable : clause.free) {
    if (renaming.contains(variable)) variable = renaming[variable];
  }
  clause.renaming = std::move(renaming);
  return {add(std::move(clause)).clause, body.is_negated};
}

bool Formulas::reads(Formula formula, Variable variable) const {
  return std::ranges::binary_search((*this)[formula].free, variable);
}

}  // namespace bouton::proof
