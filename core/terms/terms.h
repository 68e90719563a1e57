// Terms: the rules with m, the params and the small states filled in, as a graph of integer operations.
//
// Equal terms share one node, and every node knows an interval that holds its value. Building a term simplifies it, so
// that the same condition in other words tends to be the same node, and so that a comparison falls apart into small
// ones that each read few variables. Truth values are 0 and 1.
#pragma once

#include <bitset>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "core/rules/syntax.h"
#include "core/terms/constant_list.h"

namespace bouton {

using Term = std::uint32_t;
inline constexpr Term kFalse = 0;  // also the integer 0
inline constexpr Term kTrue = 1;   // also the integer 1

// A variable's slot: the coordinates of a cell, then the binders of a move, then what the solver found.
inline constexpr int kMaxAxes = 300;
inline constexpr int kMaxLoops = 16;
inline constexpr int kFirstLoopSlot = kMaxAxes;
inline constexpr int kOutcomeSlot = kFirstLoopSlot + kMaxLoops;
inline constexpr int kGrundySlot = kOutcomeSlot + 1;
inline constexpr int kParameterSlot = kGrundySlot + 1;      // a number that whoever evaluates the term supplies
inline constexpr int kFirstOtherSlot = kParameterSlot + 1;  // what it found at other positions
inline constexpr int kSlotCount = kFirstOtherSlot + 65;
using Slots = std::bitset<kSlotCount>;

struct Node {
  Op op = Op::kConstant;
  Int value = 0;  // the constant, the slot, the constant of a sum, or the index of an Opaque
  std::vector<Term> operands;
  std::vector<Int> factors;  // of a sum's operands
  Interval range;
  Slots slots;
  int depth = 0;
};

// An expression that only the scalar evaluator can do, such as a recursive function of a pile.
// The node's first operand says whether it is reached; the others fill `inputs`.
struct Opaque {
  enum class Kind { kPile, kState, kLocal, kGrundy };
  struct Input {
    Kind kind = Kind::kPile;
    int index = 0;
    auto operator<=>(const Input&) const = default;
  };
  const Expr* expr = nullptr;
  std::vector<Input> inputs;
  std::vector<Value> state;   // constant where it is no input
  std::vector<Value> locals;  // likewise
  bool operator==(const Opaque&) const = default;
};

// constant + the sum of factor * term, modulo 2^64.
struct Linear {
  Int constant = 0;
  std::map<Term, Int> factors;
};

using Substitution = std::unordered_map<Term, Term>;

class Terms {
 public:
  Terms();

  const Node& operator[](Term term) const { return nodes_[term]; }
  [[nodiscard]] std::optional<Int> constant_of(Term term) const;
  [[nodiscard]] bool is_truth(Term term) const { return is_within(nodes_[term].range, kTruthRange); }
  [[nodiscard]] const Opaque& opaque_of(const Node& node) const { return opaques_[node.value]; }
  [[nodiscard]] Linear linear_of(Term term) const;
  [[nodiscard]] Interval range_of(const Linear& linear) const;

  Term constant(Int value);
  Term variable(int slot, Interval range);
  Term opaque(Op op, const Opaque& call, std::vector<Term> operands);

  Term sum(const Linear& linear);
  Term add(Term x, Term y, Int y_factor = 1);
  Term subtract(Term x, Term y) { return add(x, y, -1); }
  Term add_constant(Term x, Int value) { return add(x, kTrue, value); }
  Term select(Term condition, Term yes, Term no);
  Term less_equal(Term x, Term y);
  Term less(Term x, Term y) { return negation(less_equal(y, x)); }
  Term equal(Term x, Term y);
  Term between(Term low, Term x, Term high) { return all({less_equal(low, x), less_equal(x, high)}); }
  Term negation(Term x);
  Term all(std::vector<Term> operands) { return fold(Op::kAnd, std::move(operands)); }
  Term any(std::vector<Term> operands) { return fold(Op::kOr, std::move(operands)); }

  // Any operation but a sum, a constant, a variable or an opaque.
  Term make(Op op, std::vector<Term> operands);

  // The second operand of kItem or kMember. It lasts as long as the terms do.
  Term list(std::vector<Int> items, Int first);
  // For a list of numbers that is not empty. An item is counted from 1.
  Term item(const Value& numbers, Term index) { return make(Op::kItem, {index, list_for(Op::kItem, numbers)}); }
  Term member(Term x, const Value& numbers) { return make(Op::kMember, {x, list_for(Op::kMember, numbers)}); }

  // The call with its arguments in the first local slots. It is the same for all calls of one function.
  const Expr& with_local_arguments(const Expr& call);

  // Calls are told apart by their addresses. So an expression that may not outlive the terms is compiled from this
  // copy, or another could take its address, and with it its table.
  const Expr& keep(const Expr& expr) { return *kept_.emplace_back(std::make_shared<const Expr>(expr)); }

  // The lists of a call's values and errors over its one input, once that was tried. kFalse if it cost too much.
  struct CallTable {
    Term values = kFalse;
    Term errors = kFalse;
  };
  std::optional<CallTable>& table_of(const Opaque& call, Interval inputs) {
    return call_tables_[{index_of(call), inputs.low, inputs.high}];
  }
  std::uint64_t& steps_for_tables() { return steps_for_tables_; }
  std::uint64_t& steps_for_trials() { return steps_for_trials_; }
  // Of the expressions that read nothing but the params, since each plane asks for them again.
  std::map<const Expr*, std::optional<Value>>& constant_values() { return constant_values_; }

  // Rebuilds the term with each key of `replacements` replaced. The map also serves as the memo.
  Term substitute(Term term, Substitution& replacements);

  // The operands of a conjunction, with negated disjunctions opened up.
  std::vector<Term> conjuncts(Term term);

 private:
  Term intern(Node node);
  Term as_truth(Term x);
  Term plain(Op op, std::vector<Term> operands);
  Term fold(Op op, std::vector<Term> operands);
  Term fold_logic(Op op, std::vector<Term> operands);
  Term fold_parity(Op op, std::vector<Term> operands, Int constant_part);
  Term fold_extreme(Op op, std::vector<Term> operands);
  Term remainder(Term x, Term y);
  Int index_of(const Opaque& call);
  Term list_for(Op op, const Value& numbers);

  // In comparisons.cpp. Each compares a difference with 0.
  Term compare(Op op, Term x, Term y);
  Term compare(Op op, Linear difference);
  std::optional<Term> compare_at_extreme(Op op, const Linear& difference, Interval range);
  std::optional<Term> compare_by_cases(Op op, const Linear& difference);
  std::optional<Term> compare_each_operand(Op op, const Linear& difference);

  std::deque<Node> nodes_;
  std::unordered_multimap<std::size_t, Term> by_hash_;
  std::deque<Opaque> opaques_;
  int splits_left_ = 0;
  std::unordered_multimap<std::size_t, std::shared_ptr<const ConstantList>> lists_;  // by hash
  std::map<Op, std::pair<Value, Term>> last_lists_;  // so that a long one is not sorted for each use
  std::map<Int, std::shared_ptr<const Expr>> local_calls_;
  std::vector<std::shared_ptr<const Expr>> kept_;
  std::map<std::tuple<Int, Int, Int>, std::optional<CallTable>> call_tables_;
  std::uint64_t steps_for_tables_ = 0;
  std::uint64_t steps_for_trials_ = 0;
  std::map<const Expr*, std::optional<Value>> constant_values_;
};

void add_to(Linear& sum, const Linear& addend, Int factor);

}  // namespace bouton
