// What is worked out once for an atom: its code, the width of its lanes, and what repeats in it.
#include <algorithm>
#include <cassert>
#include <map>
#include <numeric>
#include <set>

#include "core/lanes/atom.h"
#include "core/terms/lane_ops.h"

namespace bouton {
namespace {

constexpr std::size_t kUsualSplit = 16 * kLongestStrip;
constexpr Int kLongestPeriod = 4096;

// Narrow lanes are exact because every step, and not only the answer, has an interval that fits them.
Atom atom_of(const Program& program, Register answer, const std::vector<Register>& code) {
  Atom atom;
  atom.answer = answer;
  atom.lane_bytes = 2;
  atom.shortest_split = kUsualSplit;
  std::set<Register> uniform;
  for (const Register at : code) {
    const Instruction& instruction = program[at];
    if (instruction.level == 0) continue;
    atom.body.push_back(at);
    atom.lane_bytes = std::max(atom.lane_bytes, lane_bytes_for(instruction.range));
    atom.reads_results |= instruction.op == Op::kVariable && instruction.value >= kOutcomeSlot;
    const Op op = instruction.op;
    atom.has_call |= is_call(op);
    atom.is_erratic |= (is_costly(op) && op != Op::kDivide) || op == Op::kXor || op == Op::kBitAnd || op == Op::kBitOr;
    if ((is_lane_by_lane(program, at) && !is_division(op)) || is_call(op)) atom.shortest_split = kWordBits;
    for (const Register operand : program.operands_of(at)) {
      if (program[operand].level != 0) continue;
      uniform.insert(operand);
      Interval range = program[operand].range;
      if (reads_list(op) && operand == instruction.y) {
        range = op == Op::kItem ? ConstantList::at(range.low).range() : kTruthRange;
      }
      atom.lane_bytes = std::max(atom.lane_bytes, lane_bytes_for(range));
    }
  }
  for (const Register at : uniform) {
    atom.uniform.push_back(at);
    if (program[at].op != Op::kConstant) atom.key.push_back(at);
  }
  if (atom.lane_bytes > 2) atom.shortest_split = std::min(atom.shortest_split, kLongestStrip);
  return atom;
}

// The registers that repeat as the one varying coordinate goes up, each with a period. They stem from remainders of
// what is linear in that coordinate, and a linear step whose interval is not the widest cannot wrap.
std::map<Register, Int> periods_in(const Program& program, const Atom& atom) {
  std::set<Register> linear;
  std::map<Register, Int> periods;
  const auto is_linear = [&](Register at) { return program[at].level == 0 || linear.contains(at); };
  for (const Register at : atom.body) {
    const Instruction& next = program[at];
    const bool is_scaled = next.op == Op::kMultiply && (program[next.x].level == 0 || program[next.y].level == 0);
    if (next.op == Op::kVariable) {
      if (next.value < kMaxAxes) linear.insert(at);
      continue;
    }
    if ((is_scaled || next.op == Op::kAdd || next.op == Op::kSubtract) && is_linear(next.x) && is_linear(next.y)) {
      if (next.range != Interval{}) linear.insert(at);
      continue;
    }
    Int period = 1;
    if (next.op == Op::kModulo && is_linear(next.x) && program[next.y].op == Op::kConstant) {
      period = program[next.y].value;
    } else {
      for (const Register operand : program.operands_of(at)) {
        if (program[operand].level > 0) period = std::lcm(period, periods.contains(operand) ? periods[operand] : 0);
      }
    }
    if (period > 0 && period <= kLongestPeriod) periods[at] = period;
  }
  return periods;
}

void split_off_periods(const Program& program, Atom& atom) {
  const std::map<Register, Int> periods = periods_in(program, atom);
  std::set<Register> needed{atom.answer};
  std::vector<Register> code;
  std::vector<Register> repeating;
  Int period = 1;
  // NOLINTNEXTLINE(modernize-loop-convert): clang 14 cannot compile views::reverse of libstdc++
  for (auto at = atom.body.rbegin(); at != atom.body.rend(); ++at) {
    if (!needed.contains(*at)) continue;
    if (const auto own = periods.find(*at); own != periods.end()) {
      repeating.push_back(*at);
      period = std::lcm(period, own->second);
      if (period > kLongestPeriod) return;
      continue;
    }
    code.push_back(*at);
    for (const Register operand : program.operands_of(*at)) needed.insert(operand);
  }
  if (repeating.empty()) return;
  std::ranges::reverse(code);
  Atom rest = atom_of(program, atom.answer, code);
  for (const Register at : repeating) rest.lane_bytes = std::max(rest.lane_bytes, lane_bytes_for(program[at].range));
  rest.shortest_split = kUsualSplit;
  rest.repeating = std::move(repeating);
  atom.period = rest.period = static_cast<std::size_t>(period);
  atom.rest = std::make_shared<const Atom>(std::move(rest));
}

}  // namespace

bool is_lane_by_lane(const Program& program, Register at) {
  const Instruction& instruction = program[at];
  const bool is_easy = (is_division(instruction.op) || instruction.op == Op::kBit) && program[instruction.y].level == 0;
  return is_costly(instruction.op) && instruction.op != Op::kItem && !is_easy;
}

Atom make_atom(const Program& program, Register answer, bool has_one_coordinate) {
  assert(program[answer].level == 1);
  Atom atom = atom_of(program, answer, program.needed_for({answer}));
  if (has_one_coordinate && !atom.has_call) split_off_periods(program, atom);
  plan_hoisting(program, atom);
  return atom;
}

}  // namespace bouton
