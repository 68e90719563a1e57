#include "core/terms/program.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace bouton {

Program::Program(const Terms& terms, std::function<int(int)> level_of) : terms_(terms), level_of_(std::move(level_of)) {
  constant(0);
}

Program::Program(const Terms& terms, const Slots& varying, const Slots& row_slots, Int longest_list)
    : Program(terms, [varying](int slot) { return static_cast<int>(varying[slot]); }) {
  varying_ = varying;
  row_slots_ = row_slots;
  longest_list_ = longest_list;
}

Register Program::emit(Instruction instruction) {
  if (row_slots_.none() || instruction.level == 0 || is_call(instruction.op)) {
    instruction.change = instruction.level > 0 && varying_.any() ? Change::kEverywhere : Change::kNowhere;
  } else if (instruction.op == Op::kVariable) {
    instruction.change = instruction.value >= kMaxAxes   ? Change::kEverywhere
                         : row_slots_[instruction.value] ? Change::kDownRows
                                                         : Change::kAlongRows;
  } else {
    instruction.change = code_[instruction.x].change | code_[instruction.y].change | code_[instruction.z].change;
  }
  const auto [at, is_new] = emitted_.try_emplace({instruction.op, instruction.x, instruction.y, instruction.z,
                                                  instruction.value, instruction.range.low, instruction.range.high},
                                                 code_.size());
  if (is_new) code_.push_back(instruction);
  return at->second;
}

Register Program::constant(Int value) { return emit({Op::kConstant, 0, 0, 0, value, {value, value}, 0}); }

Register Program::operation(Op op, Register x, Register y, Register z) {
  const Interval range = bound(op, code_[x].range, code_[y].range, code_[z].range);
  if (is_point(range)) return constant(range.low);
  return emit({op, x, y, z, 0, range, std::max({code_[x].level, code_[y].level, code_[z].level})});
}

// With a positive modulus, the result need only have the sum's remainder. Reducing the uniform parts keeps the lanes
// narrow, and lets tiles with the same remainder share an entry of the cache. It is exact if nothing can wrap.
Register Program::compile_sum(const Node& node, Register modulus) {
  std::vector<std::pair<Register, Int>> parts;
  for (std::size_t i = 0; i < node.operands.size(); ++i) parts.emplace_back(compile(node.operands[i]), node.factors[i]);
  std::stable_sort(parts.begin(), parts.end(), [&](const auto& x, const auto& y) {
    return std::pair(code_[x.first].level, x.second < 0) < std::pair(code_[y.first].level, y.second < 0);
  });
  Register total = constant(node.value);
  Interval reach =
      bound(Op::kAdd, {std::min<Int>(node.value, 0), std::max<Int>(node.value, 0)}, {0, code_[modulus].value});
  for (const auto& [part, factor] : parts) {
    const Interval scaled = bound(Op::kMultiply, code_[part].range, {factor, factor});
    reach = bound(Op::kAdd, reach, {std::min<Int>(scaled.low, 0), std::max<Int>(scaled.high, 0)});
  }
  for (const auto& [part, factor] : parts) {
    if (modulus != 0 && reach != Interval{} && code_[total].level < code_[part].level &&
        !is_within(code_[total].range, {0, code_[modulus].value - 1})) {
      total = operation(Op::kModulo, total, modulus);
    }
    if (factor == -1) {
      total = operation(Op::kSubtract, total, part);
      continue;
    }
    const Register scaled = factor == 1 ? part : operation(Op::kMultiply, part, constant(factor));
    total = total == 0 ? scaled : operation(Op::kAdd, total, scaled);
  }
  return total;
}

// What changes only along rows is joined by itself, so that it can be worked out once for all rows.
Register Program::compile_chain(Op op, std::vector<Register> operands) {
  const auto join = [&](Register x, Register y) { return operation(op, x, y); };
  std::ranges::stable_sort(operands, {}, [&](Register at) { return std::pair(code_[at].level, code_[at].change); });
  const auto is_along = [&](Register at) { return code_[at].change == Change::kAlongRows; };
  if (const auto first = std::ranges::find_if(operands, is_along); first != operands.end()) {
    const auto end = std::find_if_not(first, operands.end(), is_along);
    *first = std::accumulate(first + 1, end, *first, join);
    operands.erase(first + 1, end);
  }
  return std::accumulate(operands.begin() + 1, operands.end(), operands[0], join);
}

Register Program::compile_call(const Node& node) {
  Call call{terms_.opaque_of(node), node.value, {}, {}};
  int level = 0;
  for (const Term operand : node.operands) {
    if (!call.operands.empty()) call.ranges.push_back(terms_[operand].range);
    call.operands.push_back(compile(operand));
    level = std::max(level, code_[call.operands.back()].level);
  }
  calls_.push_back(std::move(call));
  return emit({node.op, 0, 0, 0, static_cast<Int>(calls_.size() - 1), node.range, level});
}

// Terms compare a difference with 0. Comparing its last part with the rest saves an instruction, and is exact unless
// the last step may wrap, which gives it the widest interval.
Register Program::compile_comparison(const Node& node) {
  const Register left = compile(node.operands[0]);
  const Register right = compile(node.operands[1]);
  const Instruction last = code_[right];
  if (left == 0 && last.range != Interval{}) {
    if (last.op == Op::kSubtract) return operation(node.op, last.y, last.x);
    if (last.op == Op::kAdd && code_[last.x].level < last.level && code_[last.x].range.low != Interval{}.low) {
      return operation(node.op, operation(Op::kSubtract, 0, last.x), last.y);
    }
  }
  return operation(node.op, left, right);
}

Register Program::compile(Term term) {
  if (const auto known = compiled_.find(term); known != compiled_.end()) return known->second;
  const std::optional<Register> shortcut = argument_ != nullptr ? compile_argument(term) : compile_as_list(term);
  const Register result = shortcut ? *shortcut : compile_node(terms_[term]);
  return compiled_[term] = result;
}

Register Program::compile_node(const Node& node) {
  Register result = 0;
  if (node.op == Op::kConstant) {
    result = constant(node.value);
  } else if (node.op == Op::kVariable) {
    result = emit({Op::kVariable, 0, 0, 0, node.value, node.range, level_of_(static_cast<int>(node.value))});
  } else if (node.op == Op::kSum) {
    result = compile_sum(node);
  } else if (varying_.any() && node.op == Op::kModulo && terms_[node.operands[0]].op == Op::kSum &&
             terms_.constant_of(node.operands[1]) > 0) {
    const Register modulus = compile(node.operands[1]);
    result = operation(Op::kModulo, compile_sum(terms_[node.operands[0]], modulus), modulus);
  } else if (is_call(node.op)) {
    result = compile_call(node);
  } else if (node.op == Op::kLessEqual || node.op == Op::kEqual) {
    result = compile_comparison(node);
  } else {
    std::vector<Register> operands;
    for (const Term operand : node.operands) operands.push_back(compile(operand));
    if (node.op == Op::kSelect || operands.size() <= 2) {
      operands.resize(3);
      result = operation(node.op, operands[0], operands[1], operands[2]);
    } else {
      result = compile_chain(node.op, std::move(operands));
    }
  }
  return result;
}

std::vector<Register> Program::operands_of(Register at) const {
  const Instruction& instruction = code_[at];
  return is_call(instruction.op) ? call_of(instruction).operands
                                 : std::vector{instruction.x, instruction.y, instruction.z};
}

std::vector<Register> Program::needed_for(std::vector<Register> roots) const {
  std::set<Register> needed;
  while (!roots.empty()) {
    const Register next = roots.back();
    roots.pop_back();
    if (!needed.insert(next).second) continue;
    for (const Register operand : operands_of(next)) roots.push_back(operand);
  }
  return {needed.begin(), needed.end()};
}

std::vector<Int> Program::registers() const {
  std::vector<Int> values(code_.size());
  for (std::size_t at = 0; at < code_.size(); ++at) {
    if (code_[at].op == Op::kConstant) values[at] = code_[at].value;
  }
  return values;
}

}  // namespace bouton
