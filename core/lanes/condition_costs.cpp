// What compiled conditions will cost, and why.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "core/lanes/conditions.h"

namespace bouton {
namespace {

double seconds_in_lanes(const Program& program, const Atom& atom) {
  constexpr double kForLaneByte = 1.5e-11;
  constexpr double kForColumn = 1e-10;
  constexpr double kForItem = 2e-10;
  constexpr double kForFunction = 4e-9;
  constexpr double kForCall = 1e-7;
  double seconds = 0;
  for (const Register at : atom.unhoisted ? *atom.unhoisted : atom.body) {
    const Op op = program[at].op;
    seconds += is_call(op)                    ? kForCall
               : op == Op::kVariable          ? kForColumn
               : op == Op::kItem              ? kForItem
               : is_lane_by_lane(program, at) ? kForFunction
                                              : kForLaneByte * atom.lane_bytes;
  }
  return seconds;
}

std::string name_of_operation(Op op) {
  for (const BuiltinTraits& function : kBuiltins) {
    const Lowering lowering = lowering_of(static_cast<Builtin>(&function - kBuiltins.data()));
    if (lowering.op == op || lowering.overflows == op) return fmt::format("'{}'", function.name);
  }
  if (op == Op::kMember) return "'in'";
  return is_division(op) ? "a division by a number that varies" : "a test for overflow";
}

}  // namespace

double Conditions::memory(int threads) const {
  const auto tile = static_cast<double>(framing_.full.rows * framing_.full.stride * sizeof(Word));
  double buffers = 0;
  double cached = 0;
  for (const Part& part : parts_) {
    // Masks take a buffer for each operand too.
    if (part.kind == Part::Kind::kConnective) {
      buffers += static_cast<double>(part.operands.size() - 1) * (part.uses_mask ? 2 : 1);
    }
    if (part.kind == Part::Kind::kAtom) buffers += 1;
    if (!part.is_cached) continue;
    double keys = 1;
    for (const Register input : part.atom.key) {
      keys *= static_cast<double>(program_[input].range.high) - static_cast<double>(program_[input].range.low) + 1;
    }
    cached += keys * tile;
  }
  return threads * buffers * tile + std::min(cached, static_cast<double>(TileCache::kMaxBytes)) +
         static_cast<double>(program_.listed() * ConstantList::kBytesOfItem);
}

// For each part, at what share of some random cells it still matters. Calls are taken to give 0.
std::vector<double> Conditions::shares_that_matter() const {
  constexpr int kSamples = 64;
  std::vector<double> shares(parts_.size());
  std::vector<Int> file = program_.registers();
  std::vector<bool> holds(parts_.size());
  std::mt19937_64 random;
  for (int sample = 0; sample < kSamples; ++sample) {
    for (Register at = 0; at < program_.size(); ++at) {
      const Instruction& next = program_[at];
      if (next.op == Op::kVariable) {
        const auto span = static_cast<std::uint64_t>(wrapping_subtract(next.range.high, next.range.low));
        file[at] = wrapping_add(next.range.low, static_cast<Int>(random() % std::max(span, span + 1)));
      } else if (next.op != Op::kConstant && !is_call(next.op)) {
        file[at] = apply(next.op, file[next.x], file[next.y], file[next.z]);
      }
    }
    for (std::size_t at = 0; at < parts_.size(); ++at) {
      const Part& part = parts_[at];
      Int value = part.kind == Part::Kind::kOutcome ? sample % 2 : file[part.value];
      if (part.kind == Part::Kind::kConnective)
        value = part.op == Op::kNot ? holds[part.operands[0]] ^ 1 : holds[part.operands[0]];
      for (std::size_t i = 1; i < part.operands.size(); ++i) value = apply(part.op, value, holds[part.operands[i]]);
      holds[at] = value != 0;
    }
    std::vector<bool> matters(parts_.size());
    for (const Condition whole : wholes_) matters[whole] = true;
    for (std::size_t at = parts_.size(); at-- > 0;) {
      if (!matters[at]) continue;
      shares[at] += 1.0 / kSamples;
      for (const Condition operand : parts_[at].operands) {
        matters[operand] = true;
        if (parts_[at].op == (holds[operand] ? Op::kOr : Op::kAnd)) break;
      }
    }
  }
  return shares;
}

double Conditions::seconds_for_cell() const {
  constexpr double kForBits = 2e-12;
  constexpr double kUnsampled = 1.0 / 256;  // the share of a part that no sample has met
  constexpr double kCellsForOne = 8;        // lanes run whole words, so a cell that matters brings others along
  const bool has_masks = std::ranges::any_of(parts_, &Part::uses_mask);
  const std::vector<double> shares = has_masks ? shares_that_matter() : std::vector<double>();
  double seconds = 0;
  for (std::size_t at = 0; at < parts_.size(); ++at) {
    const Part& part = parts_[at];
    if (part.kind != Part::Kind::kUniform) seconds += kForBits;
    // A key can recur only if there are many tiles for each value of it.
    if (part.is_cached && framing_.outer_axes > part.atom.key.size()) continue;
    const double share = part.uses_mask ? std::min(1.0, kCellsForOne * std::max(shares[at], kUnsampled)) : 1;
    seconds += share * seconds_in_lanes(program_, part.atom.rest ? *part.atom.rest : part.atom);
  }
  return seconds;
}

std::string Conditions::describe(std::vector<Condition> conditions, const RuleFile& rules) const {
  std::string text = "whole tiles of bits";
  bool has_lanes = false;
  bool has_lists = false;
  std::optional<Op> slow;
  for (std::set<Condition> seen; !conditions.empty();) {
    const Part& part = parts_[conditions.back()];
    const bool is_new = seen.insert(conditions.back()).second;
    conditions.pop_back();
    if (!is_new) continue;
    conditions.insert(conditions.end(), part.operands.begin(), part.operands.end());
    if (part.is_cached) continue;
    for (const Register at : part.atom.body) {
      const Instruction& instruction = program_[at];
      has_lanes = true;
      has_lists |= instruction.op == Op::kItem;
      if (is_lane_by_lane(program_, at)) slow = instruction.op;
      if (!is_call(instruction.op)) continue;
      const Expr& expr = *program_.call_of(instruction).opaque.expr;
      return fmt::format("interpreted at each position that reaches {}, which has no vector form and no small table",
                         expr.kind == ExprKind::kLet ? fmt::format("'{}'", rules.lets[expr.number].name)
                                                     : "a loop or a list of varying length");
    }
  }
  if (has_lanes) text = has_lists ? "vector code with tables" : "vector code";
  return slow ? fmt::format("{}, but {} is done one position at a time", text, name_of_operation(*slow)) : text;
}

}  // namespace bouton
