// A costly term that depends on its variables only through one small number, its argument, is looked up in a list.
// `pow(2, v2(abs(x - y)) + 1)` has the argument x - y, although it reads both that and y - x.
#include <algorithm>
#include <numeric>

#include "core/terms/program.h"

namespace bouton {
namespace {

constexpr std::size_t kMostArguments = 8;
constexpr Int kMostTabulated = Int{1} << 21;  // items of all lists

// The term is a constant plus `scale` times the sum of `parts`, and all multiples of a sum have the same parts.
struct Multiple {
  std::map<Term, Int> parts;
  Int scale = 0;
  Int constant = 0;
};

Multiple multiple_of(const Terms& terms, Term term) {
  const Linear linear = terms.linear_of(term);
  Multiple multiple{linear.factors, 0, linear.constant};
  for (const auto& [part, factor] : multiple.parts) {
    if (factor == Interval{}.low) return {};
    multiple.scale = std::gcd(multiple.scale, factor);
  }
  // The last part is the likeliest to be the lane, and a look-up is quickest where its index rises.
  if (!multiple.parts.empty() && multiple.parts.rbegin()->second < 0) multiple.scale = -multiple.scale;
  for (auto& [part, factor] : multiple.parts) factor /= multiple.scale;
  return multiple;
}

bool lacks_vector_form(const Terms& terms, const Node& node) {
  const bool has_constant = node.operands.size() == 2 && terms.constant_of(node.operands[1]);
  return is_costly(node.op) && !(has_constant && (is_division(node.op) || node.op == Op::kBit));
}

}  // namespace

bool Program::has_costly_part(Term term) {
  if (const auto known = has_costly_part_.find(term); known != has_costly_part_.end()) return known->second;
  const Node& node = terms_[term];
  const bool has_one = lacks_vector_form(terms_, node) ||
                       std::ranges::any_of(node.operands, [&](Term operand) { return has_costly_part(operand); });
  return has_costly_part_[term] = has_one;
}

// Outermost first: the term itself, and then what all its operands have in common.
const std::vector<Program::Argument>& Program::arguments_of(Term term) {
  if (const auto known = arguments_.find(term); known != arguments_.end()) return known->second;
  const Node& node = terms_[term];
  std::vector<Argument> common;
  bool is_first = true;
  for (const Term operand : node.operands) {
    if (is_call(node.op) || terms_.constant_of(operand)) continue;
    const std::vector<Argument>& own = arguments_of(operand);
    if (std::exchange(is_first, false)) common = own;
    std::vector<Argument> kept;
    for (Argument& argument : common) {
      const auto same = std::ranges::find(own, argument.parts, &Argument::parts);
      if (same == own.end()) continue;
      argument.saves_work |= same->saves_work || lacks_vector_form(terms_, node);
      kept.push_back(std::move(argument));
    }
    common = std::move(kept);
  }
  if (common.size() >= kMostArguments) common.erase(common.begin());
  Multiple itself = multiple_of(terms_, term);
  if (!itself.parts.empty() && (common.empty() || common.front().parts != itself.parts)) {
    common.insert(common.begin(), {std::move(itself.parts), false});
  }
  return arguments_[term] = std::move(common);
}

// In the program that fills a list, the argument is the only variable.
std::optional<Register> Program::compile_argument(Term term) {
  const Multiple multiple = multiple_of(terms_, term);
  if (multiple.parts != argument_->parts) return std::nullopt;
  return operation(Op::kAdd, constant(multiple.constant), operation(Op::kMultiply, input_, constant(multiple.scale)));
}

std::vector<Int> Program::values_of(Term term, const Argument& argument, Interval inputs) const {
  Program filler(terms_, level_of_);
  filler.argument_ = &argument;
  filler.input_ = filler.emit({Op::kVariable, 0, 0, 0, kParameterSlot, inputs, 1});
  const Register answer = filler.compile(term);
  std::vector<Register> code = filler.needed_for({answer});
  std::erase_if(code, [&](Register at) { return filler[at].op == Op::kConstant || at == filler.input_; });
  std::vector<Int> file = filler.registers();
  std::vector<Int> values;
  for (Int i = 0; i <= inputs.high - inputs.low; ++i) {
    file[filler.input_] = inputs.low + i;
    for (const Register at : code) {
      const Instruction& next = filler[at];
      file[at] = apply(next.op, file[next.x], file[next.y], file[next.z]);
    }
    values.push_back(file[answer]);
  }
  return values;
}

// A comparison is left out, since intervals may decide it. The innermost argument is the likeliest to go up by one
// from lane to lane, which makes the look-up a plain load.
std::optional<Register> Program::compile_as_list(Term term) {
  const Node& node = terms_[term];
  if (node.op == Op::kLessEqual || node.op == Op::kEqual || (node.slots & varying_).none() || !has_costly_part(term)) {
    return std::nullopt;
  }
  const std::vector<Argument>& arguments = arguments_of(term);
  // NOLINTNEXTLINE(modernize-loop-convert): clang 14 cannot compile views::reverse of libstdc++
  for (auto argument = arguments.rbegin(); argument != arguments.rend(); ++argument) {
    const Interval inputs = terms_.range_of({0, argument->parts});
    const Int last = wrapping_subtract(inputs.high, inputs.low);
    if (!argument->saves_work || last < 0 || last >= std::min(longest_list_, kMostTabulated - listed_)) continue;
    listed_ += last + 1;
    lists_.push_back(std::make_shared<const ConstantList>(values_of(term, *argument, inputs), inputs.low));
    const Register list = constant(lists_.back()->handle());
    Node sum;
    for (const auto& [part, factor] : argument->parts) {
      sum.operands.push_back(part);
      sum.factors.push_back(factor);
    }
    return operation(Op::kItem, compile_sum(sum), list);
  }
  return std::nullopt;
}

}  // namespace bouton
