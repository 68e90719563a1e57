#include "core/terms/terms.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace bouton {
namespace {

std::size_t hash_of(const Node& node) {
  std::size_t hash = static_cast<std::size_t>(node.op);
  const auto mix = [&hash](auto value) { hash = (hash ^ static_cast<std::size_t>(value)) * 0x100000001b3U; };
  mix(node.value);
  mix(node.range.low);
  mix(node.range.high);
  std::for_each(node.operands.begin(), node.operands.end(), mix);
  std::for_each(node.factors.begin(), node.factors.end(), mix);
  return hash;
}

bool is_same(const Node& x, const Node& y) {
  return x.op == y.op && x.value == y.value && x.operands == y.operands && x.factors == y.factors && x.range == y.range;
}

void sort_distinct(std::vector<Term>& terms) {
  std::sort(terms.begin(), terms.end());
  terms.erase(std::unique(terms.begin(), terms.end()), terms.end());
}

}  // namespace

void add_to(Linear& sum, const Linear& addend, Int factor) {
  sum.constant = wrapping_add(sum.constant, wrapping_multiply(addend.constant, factor));
  for (const auto& [term, own] : addend.factors) {
    Int& total = sum.factors[term];
    total = wrapping_add(total, wrapping_multiply(own, factor));
    if (total == 0) sum.factors.erase(term);
  }
}

Terms::Terms() {
  constant(0);
  constant(1);
}

std::optional<Int> Terms::constant_of(Term term) const {
  return nodes_[term].op == Op::kConstant ? std::optional(nodes_[term].value) : std::nullopt;
}

Term Terms::intern(Node node) {
  if (node.op != Op::kConstant && is_point(node.range)) return constant(node.range.low);
  const std::size_t hash = hash_of(node);
  for (auto [at, end] = by_hash_.equal_range(hash); at != end; ++at) {
    if (is_same(nodes_[at->second], node)) return at->second;
  }
  for (const Term operand : node.operands) {
    node.slots |= nodes_[operand].slots;
    node.depth = std::max(node.depth, nodes_[operand].depth + 1);
  }
  nodes_.push_back(std::move(node));
  return by_hash_.emplace(hash, static_cast<Term>(nodes_.size() - 1))->second;
}

Term Terms::constant(Int value) { return intern({Op::kConstant, value, {}, {}, {value, value}, {}}); }

Term Terms::variable(int slot, Interval range) {
  assert(0 <= slot && slot < kSlotCount);
  return intern({Op::kVariable, slot, {}, {}, range, Slots().set(slot)});
}

Term Terms::opaque(Op op, const Opaque& call, std::vector<Term> operands) {
  assert((op == Op::kOpaque || op == Op::kOpaqueFails) && operands.size() == call.inputs.size() + 1);
  operands.front() = as_truth(operands.front());
  if (operands.front() == kFalse) return op == Op::kOpaqueFails ? kTrue : kFalse;
  const bool is_truth_value = op == Op::kOpaqueFails || call.expr->type.element == Type::Element::kTruth;
  return intern({op, index_of(call), std::move(operands), {}, is_truth_value ? kTruthRange : Interval{}, {}});
}

Int Terms::index_of(const Opaque& call) {
  const auto index = std::find(opaques_.begin(), opaques_.end(), call) - opaques_.begin();
  if (std::cmp_equal(index, opaques_.size())) opaques_.push_back(call);
  return index;
}

const Expr& Terms::with_local_arguments(const Expr& call) {
  assert(call.kind == ExprKind::kLet);
  std::shared_ptr<const Expr>& known = local_calls_[call.number];
  if (known) return *known;
  Expr local = call;
  local.recurses = false;
  for (std::size_t slot = 0; slot < local.operands.size(); ++slot) {
    Expr& argument = local.operands[slot] = Expr();
    argument.kind = ExprKind::kLocal;
    argument.type = call.operands[slot].type;
    argument.where = call.where;
    argument.number = static_cast<Int>(slot);
  }
  return *(known = std::make_shared<const Expr>(std::move(local)));
}

Term Terms::list(std::vector<Int> items, Int first) {
  auto hash = static_cast<std::size_t>(first);
  for (const Int item : items) hash = (hash ^ static_cast<std::size_t>(item)) * 0x100000001b3U;
  for (auto [at, end] = lists_.equal_range(hash); at != end; ++at) {
    if (at->second->indices().low == first && at->second->items<Int>() == items) return constant(at->second->handle());
  }
  return constant(
      lists_.emplace(hash, std::make_shared<const ConstantList>(std::move(items), first))->second->handle());
}

Term Terms::list_for(Op op, const Value& numbers) {
  auto& [last, term] = last_lists_[op];
  if (last.is_list() && &last.items() == &numbers.items()) return term;
  std::vector<Int> items(numbers.items().size());
  std::ranges::transform(numbers.items(), items.begin(), &Value::number);
  if (op == Op::kMember) std::ranges::sort(items);
  last = numbers;
  return term = list(std::move(items), 1);
}

Term Terms::plain(Op op, std::vector<Term> operands) {
  Interval range = nodes_[operands[0]].range;
  if (op == Op::kSelect) {
    range = bound(op, range, nodes_[operands[1]].range, nodes_[operands[2]].range);
  } else if (operands.size() == 1) {
    range = bound(op, range, {0, 0});
  } else {
    for (std::size_t i = 1; i < operands.size(); ++i) range = bound(op, range, nodes_[operands[i]].range);
  }
  return intern({op, 0, std::move(operands), {}, range, {}});
}

Linear Terms::linear_of(Term term) const {
  const Node& node = nodes_[term];
  if (node.op != Op::kSum && node.op != Op::kConstant) return {0, {{term, 1}}};
  Linear linear{node.value, {}};
  for (std::size_t i = 0; i < node.operands.size(); ++i) linear.factors.emplace(node.operands[i], node.factors[i]);
  return linear;
}

// Once a part may wrap, the interval is the widest and stays so. Any other is that of the exact sum.
Interval Terms::range_of(const Linear& linear) const {
  Interval range{linear.constant, linear.constant};
  for (const auto& [term, factor] : linear.factors) {
    range = bound(Op::kAdd, range, bound(Op::kMultiply, nodes_[term].range, {factor, factor}));
  }
  return range;
}

Term Terms::sum(const Linear& linear) {
  if (linear.constant == 0 && linear.factors.size() == 1 && linear.factors.begin()->second == 1) {
    return linear.factors.begin()->first;
  }
  Node node{Op::kSum, linear.constant, {}, {}, range_of(linear), {}};
  for (const auto& [term, factor] : linear.factors) {
    node.operands.push_back(term);
    node.factors.push_back(factor);
  }
  return intern(std::move(node));
}

Term Terms::add(Term x, Term y, Int y_factor) {
  Linear linear = linear_of(x);
  add_to(linear, linear_of(y), y_factor);
  return sum(linear);
}

// A variable with the interval 0..1 serves as a truth value. What is substituted for it may have a wider interval,
// though it is 0 or 1 wherever it counts, and the rules for connectives do not hold for other numbers.
Term Terms::as_truth(Term x) { return is_truth(x) ? x : plain(Op::kLessEqual, {kFalse, add_constant(x, -1)}); }

Term Terms::negation(Term x) {
  return nodes_[x].op == Op::kNot ? nodes_[x].operands[0] : plain(Op::kNot, {as_truth(x)});
}

Term Terms::select(Term condition, Term yes, Term no) {
  condition = as_truth(condition);
  if (condition == kTrue || yes == no) return yes;
  if (condition == kFalse) return no;
  if (is_truth(yes) && is_truth(no)) {
    if (yes == kTrue) return any({condition, no});
    if (no == kTrue) return any({negation(condition), yes});
    if (yes == negation(no)) return fold(Op::kDiffer, {condition, no});
    return any({all({condition, yes}), all({negation(condition), no})});
  }
  return plain(Op::kSelect, {condition, yes, no});
}

Term Terms::fold_logic(Op op, std::vector<Term> operands) {
  sort_distinct(operands);
  const Term decisive = op == Op::kAnd ? kFalse : kTrue;
  for (const Term operand : operands) {
    const Node& node = nodes_[operand];
    if (node.op == Op::kNot && std::binary_search(operands.begin(), operands.end(), node.operands[0])) return decisive;
  }
  if (operands.empty()) return negation(decisive);
  return operands.size() == 1 ? operands[0] : plain(op, std::move(operands));
}

Term Terms::fold_parity(Op op, std::vector<Term> operands, Int constant_part) {
  std::sort(operands.begin(), operands.end());
  std::vector<Term> odd;
  for (const Term operand : operands) {
    if (!odd.empty() && odd.back() == operand) {
      odd.pop_back();
    } else {
      odd.push_back(operand);
    }
  }
  if (odd.empty()) return constant(constant_part);
  if (op == Op::kXor && constant_part != 0) odd.push_back(constant(constant_part));
  const Term rest = odd.size() == 1 ? odd[0] : plain(op, std::move(odd));
  return op == Op::kDiffer && constant_part != 0 ? negation(rest) : rest;
}

Term Terms::fold_extreme(Op op, std::vector<Term> operands) {
  sort_distinct(operands);
  const auto beats = [&](Term x, Term y) {
    return op == Op::kMin ? nodes_[x].range.high <= nodes_[y].range.low : nodes_[x].range.low >= nodes_[y].range.high;
  };
  const Term best = *std::min_element(operands.begin(), operands.end(), [&](Term x, Term y) {
    return op == Op::kMin ? nodes_[x].range.high < nodes_[y].range.high : nodes_[x].range.low > nodes_[y].range.low;
  });
  std::erase_if(operands, [&](Term operand) { return operand != best && beats(best, operand); });
  const auto beats_best = [&](Term other) { return other != best && beats(other, best); };
  if (std::any_of(operands.begin(), operands.end(), beats_best)) std::erase(operands, best);
  return operands.size() == 1 ? operands[0] : plain(op, std::move(operands));
}

// An associative and commutative operation of any number of operands.
Term Terms::fold(Op op, std::vector<Term> operands) {
  const Int identity = identity_of(op).value();
  const bool takes_truths = op == Op::kAnd || op == Op::kOr || op == Op::kDiffer;
  Int constant_part = identity;
  std::vector<Term> flat;
  while (!operands.empty()) {
    const Term operand = takes_truths ? as_truth(operands.back()) : operands.back();
    operands.pop_back();
    const Node& node = nodes_[operand];
    if (node.op == Op::kConstant) {
      constant_part = apply(op, constant_part, node.value);
    } else if (node.op == op) {
      operands.insert(operands.end(), node.operands.begin(), node.operands.end());
    } else if (op == Op::kDiffer && node.op == Op::kNot) {
      constant_part ^= 1;
      operands.push_back(node.operands[0]);
    } else {
      flat.push_back(operand);
    }
  }
  if (op == Op::kAnd || op == Op::kOr) {
    return constant_part == identity ? fold_logic(op, std::move(flat)) : constant(constant_part);
  }
  if (op == Op::kXor || op == Op::kDiffer) return fold_parity(op, std::move(flat), constant_part);
  if (op == Op::kGcd || constant_part != identity || flat.empty()) flat.push_back(constant(constant_part));
  if (op == Op::kMin || op == Op::kMax) return fold_extreme(op, std::move(flat));
  sort_distinct(flat);
  return flat.size() == 1 ? flat[0] : plain(op, std::move(flat));
}

Term Terms::remainder(Term x, Term y) {
  const Int divisor = constant_of(y).value_or(0);
  if (divisor > 0 && is_within(nodes_[x].range, {0, divisor - 1})) return x;
  const Linear linear = linear_of(x);
  if (divisor != 2 || linear.factors.size() < 2) return plain(Op::kModulo, {x, y});
  // The parity of a sum is the parity of its parts, and those are bits.
  std::vector<Term> odd{constant(linear.constant & 1)};
  for (const auto& [term, factor] : linear.factors) {
    if (factor % 2 != 0) odd.push_back(remainder(term, y));
  }
  return fold(Op::kDiffer, std::move(odd));
}

Term Terms::make(Op op, std::vector<Term> operands) {
  if (identity_of(op)) return fold(op, std::move(operands));
  assert(!operands.empty() && operands.size() <= 3);
  if (op == Op::kNot) return negation(operands[0]);
  if (op == Op::kSelect) return select(operands[0], operands[1], operands[2]);
  if (op == Op::kLessEqual || op == Op::kEqual) return compare(op, operands[0], operands[1]);
  if (op == Op::kModulo) return remainder(operands[0], operands[1]);
  if (op == Op::kDivide && operands[1] == kTrue) return operands[0];
  if (op == Op::kMultiply) {
    if (const auto factor = constant_of(operands[0])) return add(kFalse, operands[1], *factor);
    if (const auto factor = constant_of(operands[1])) return add(kFalse, operands[0], *factor);
  }
  return plain(op, std::move(operands));
}

Term Terms::substitute(Term term, Substitution& replacements) {
  if (const auto known = replacements.find(term); known != replacements.end()) return known->second;
  const Node& node = nodes_[term];
  std::vector<Term> operands;
  operands.reserve(node.operands.size());
  for (const Term operand : node.operands) operands.push_back(substitute(operand, replacements));
  Term result = term;
  if (operands == node.operands) {
    result = term;
  } else if (node.op == Op::kSum) {
    Linear linear{node.value, {}};
    for (std::size_t i = 0; i < operands.size(); ++i) add_to(linear, linear_of(operands[i]), node.factors[i]);
    result = sum(linear);
  } else if (node.op == Op::kOpaque || node.op == Op::kOpaqueFails) {
    result = opaque(node.op, opaque_of(node), std::move(operands));
  } else {
    result = make(node.op, std::move(operands));
  }
  return replacements[term] = result;
}

std::vector<Term> Terms::conjuncts(Term term) {
  std::vector<Term> found;
  for (std::vector<Term> pending{term}; !pending.empty();) {
    const Term next = pending.back();
    pending.pop_back();
    const Node& node = nodes_[next];
    if (node.op == Op::kAnd) {
      pending.insert(pending.end(), node.operands.begin(), node.operands.end());
    } else if (node.op == Op::kNot && nodes_[node.operands[0]].op == Op::kOr) {
      for (const Term operand : nodes_[node.operands[0]].operands) pending.push_back(negation(operand));
    } else if (next != kTrue) {
      found.push_back(next);
    }
  }
  return found;
}

}  // namespace bouton
