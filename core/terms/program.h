// Terms as straight-line code. Instruction i defines register i, and reads only earlier ones.
//
// Each variable has a level, such as "fixed on a tile" or the depth of a loop, and an instruction has the highest level
// of its operands. Sums and other chains are grouped from the lowest level up, so that little work is left at the top.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "core/rules/evaluator.h"
#include "core/terms/terms.h"

namespace bouton {

using Register = std::uint32_t;

// Where on a tile a value changes.
enum class Change : std::uint8_t { kNowhere = 0, kDownRows = 1, kAlongRows = 2, kEverywhere = 3 };

inline Change operator|(Change x, Change y) { return static_cast<Change>(static_cast<int>(x) | static_cast<int>(y)); }

struct Instruction {
  Op op = Op::kConstant;
  Register x = 0;  // register 0 is the constant 0, and stands for no operand
  Register y = 0;
  Register z = 0;
  Int value = 0;  // the constant, the slot, or the index of the call
  Interval range;
  int level = 0;
  Change change = Change::kNowhere;  // only in a program for lanes
};

struct Call {
  Opaque opaque;
  Int identity = 0;  // the same for calls that differ only in their operands
  std::vector<Register> operands;
  std::vector<Interval> ranges;  // of its inputs
};

class Program {
 public:
  Program(const Terms& terms, std::function<int(int slot)> level_of);

  // For lanes: the `varying` slots have level 1, and the others 0. A costly term of one argument with at most
  // `longest_list` values becomes a look-up, and what is uniform in a remainder is reduced first. Of the varying slots,
  // `row_slots` are the same all along a row, and the other coordinates are the same in every row.
  Program(const Terms& terms, const Slots& varying, const Slots& row_slots, Int longest_list);

  Register compile(Term term);

  const Instruction& operator[](Register at) const { return code_[at]; }
  [[nodiscard]] std::size_t size() const { return code_.size(); }
  [[nodiscard]] const Call& call_of(const Instruction& instruction) const { return calls_[instruction.value]; }
  [[nodiscard]] std::vector<Register> operands_of(Register at) const;

  // The roots and all that they read, in order.
  [[nodiscard]] std::vector<Register> needed_for(std::vector<Register> roots) const;

  // How many items the program has tabulated.
  [[nodiscard]] std::size_t listed() const { return static_cast<std::size_t>(listed_); }

  // A register file with the constants in place.
  [[nodiscard]] std::vector<Int> registers() const;

 private:
  Register emit(Instruction instruction);
  Register constant(Int value);
  Register operation(Op op, Register x, Register y = 0, Register z = 0);
  Register compile_sum(const Node& node, Register modulus = 0);
  Register compile_chain(Op op, std::vector<Register> operands);
  Register compile_call(const Node& node);
  Register compile_comparison(const Node& node);

  Register compile_node(const Node& node);

  // In tabulation.cpp.
  struct Argument {
    std::map<Term, Int> parts;  // of a sum
    bool saves_work = false;    // something costly lies between it and the term
  };
  bool has_costly_part(Term term);
  const std::vector<Argument>& arguments_of(Term term);
  std::optional<Register> compile_as_list(Term term);
  std::optional<Register> compile_argument(Term term);
  [[nodiscard]] std::vector<Int> values_of(Term term, const Argument& argument, Interval inputs) const;

  const Terms& terms_;
  std::function<int(int)> level_of_;
  std::vector<Instruction> code_;
  std::vector<Call> calls_;
  std::unordered_map<Term, Register> compiled_;
  std::map<std::tuple<Op, Register, Register, Register, Int, Int, Int>, Register> emitted_;

  Slots varying_;
  Slots row_slots_;
  Int longest_list_ = 0;
  Int listed_ = 0;
  std::vector<std::shared_ptr<const ConstantList>> lists_;
  std::unordered_map<Term, bool> has_costly_part_;
  std::unordered_map<Term, std::vector<Argument>> arguments_;
  const Argument* argument_ = nullptr;  // only while a list is being filled
  Register input_ = 0;
};

inline bool is_call(Op op) { return op == Op::kOpaque || op == Op::kOpaqueFails; }

}  // namespace bouton
