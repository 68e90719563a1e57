// Evaluates rule expressions on a position whose piles are terms. Lists are unrolled and lets are inlined; what cannot
// be, such as recursion on a pile's size, stays as an opaque call of the scalar evaluator.
#pragma once

#include <exception>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "core/rules/evaluator.h"
#include "core/terms/terms.h"

namespace bouton {

// A value whose numbers are terms.
struct Symbolic {
  Term term = kFalse;
  bool is_list = false;
  std::vector<Symbolic> items;
  Term present = kTrue;  // as an item: whether its list holds it, after the `where` of a comprehension
};

inline Symbolic number(Term term) { return {term, false, {}, kTrue}; }
inline Symbolic list_of(std::vector<Symbolic> items) { return {kFalse, true, std::move(items), kTrue}; }

// A value, and a condition that holds wherever the scalar evaluator gives an error, and perhaps elsewhere. Where it
// does not hold, the value is exact. Where it does, the value is a stand-in, so it can be had only from Failures.
class Evaluation {
 public:
  Evaluation() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): any value is one
  Evaluation(Symbolic exact, Term unless = kFalse) : value(std::move(exact)), fails(unless) {}

 private:
  friend class Failures;
  friend class SymbolicEvaluator;
  Symbolic value;
  Term fails = kFalse;
};

// Gathers where the evaluations that it has opened may be errors. Their values mean nothing there.
class Failures {
 public:
  explicit Failures(Terms& terms) : terms_(terms) {}

  // The value may be used only where `reached` holds.
  Symbolic open(Evaluation evaluation, Term reached = kTrue) {
    where_ = terms_.any({where_, terms_.all({reached, evaluation.fails})});
    return std::move(evaluation.value);
  }
  [[nodiscard]] Term where() const { return where_; }

 private:
  Terms& terms_;
  Term where_ = kFalse;
};

struct SymbolicPosition {
  std::vector<Term> piles;
  std::vector<Symbolic> state;
  Term grundy = kFalse;  // 0 for P, if only outcomes are known
  Term is_p = kFalse;
};

// A list has no bounded length, or has too many items to unroll.
struct NotSymbolic : std::exception {};

// Gives terms for what a claim reads at other positions.
class OtherTerms {
 public:
  virtual ~OtherTerms() = default;
  // The Grundy value, or whether it is P. It is used only where `reached` holds. Throws NotSymbolic.
  virtual Evaluation read(const SymbolicPosition& other, Question question, Term reached) = 0;
  // Some read has no terms, so it may be of any position.
  virtual void leave_to_scalar() = 0;
};

class SymbolicEvaluator {
 public:
  SymbolicEvaluator(Terms& terms, const Game& game, Evaluator& scalar, SymbolicPosition position);

  // Throws NotSymbolic for a list, or where a local is a list that varies.
  Evaluation evaluate(const Expr& expr);

  // The same, for a value that is used only where the condition holds.
  Evaluation under(Term condition, const Expr& expr);

  // Whether the list holds the value, without unrolling a range.
  Evaluation membership(const Symbolic& value, const Expr& list);

  void bind(int slot, Symbolic value);

  // Throws NotSymbolic if the binder has several names, and the item is not known to have as many parts.
  void bind(const Binder& binder, Symbolic item);

  // Only values where the condition holds will be used, so opaque calls need not run elsewhere.
  void assume(Term condition) { path_.push_back(condition); }

  void read_others_with(OtherTerms& others) { others_ = &others; }

  // Nothing if the value varies, or is an error.
  std::optional<Value> constant_value(const Expr& expr);
  Symbolic from_value(const Value& value);
  [[nodiscard]] std::optional<Value> to_value(const Symbolic& value) const;
  Term equal(const Symbolic& x, const Symbolic& y);

 private:
  static constexpr int kMaxSteps = 100'000;
  static constexpr int kShortGenerator = 16;

  // The whole expression unrolls too far, so no part of it should try on its own.
  struct TooLong : std::exception {};

  // One step of a short-circuit evaluation: what follows is reached only if `goes_on`.
  struct Step {
    Term fails = kFalse;
    Term goes_on = kTrue;
  };
  struct Element {
    Symbolic value;
    Term fails = kFalse;
  };

  static Evaluation failure_for(const Expr& expr) {
    return {expr.type.depth > 0 ? list_of({}) : number(kFalse), kTrue};
  }
  Evaluation expand(const Expr& expr);
  [[nodiscard]] bool is_too_deep(const Evaluation& result) const;
  Term first_failure(const std::vector<Step>& steps);
  std::vector<Symbolic> operands_of(const Expr& expr, Term& fails);

  Evaluation other_position(const Expr& expr);
  Evaluation conditional(const Expr& expr);
  Symbolic choose(Term condition, const Symbolic& yes, const Symbolic& no);
  Evaluation connective(const Expr& expr);
  Evaluation comparison(const Expr& expr);
  Term compare(Operator op, const Symbolic& x, const Symbolic& y);
  Evaluation arithmetic(const Expr& expr);
  Term combine(Operator op, Term x, Term y, Term& fails);

  // In symbolic_calls.cpp.
  Evaluation opaque(const Expr& expr);
  void allow(std::size_t size, std::size_t usual, std::size_t steps);
  std::optional<Evaluation> unroll_further(const Opaque& call, std::span<const Term> inputs);
  Term reach_of(const Opaque& call, std::span<const Term> inputs);
  Evaluation call(const Expr& expr);
  void append_terms(const Symbolic& value, std::vector<Term>& key);

  // In symbolic_lists.cpp.
  Evaluation range(const Expr& expr);
  Evaluation index(const Expr& expr);
  Symbolic pick(const Symbolic& list, const Symbolic& index, Term reached, Term& fails);
  Symbolic item_at(const std::vector<Symbolic>& items, Term at, Term& is_outside);
  Evaluation comprehension(const Expr& expr);
  void unroll(const Expr& expr, std::size_t binder, Term present, std::vector<Element>& elements,
              std::optional<bool> stops_at);
  Evaluation quantifier(const Expr& expr);
  Evaluation builtin(const Expr& expr);
  Term aggregate(Builtin function, const std::vector<Symbolic>& items, Term& fails);
  Term total(const std::vector<Symbolic>& items, Term& fails);
  Term least_multiple(const std::vector<Symbolic>& items, Term& fails);
  Term least_excluded(const std::vector<Symbolic>& items);
  Term integer_function(Builtin function, Term x, Term y, Term& fails);
  Symbolic ascending(const Symbolic& list);

  // In symbolic_tables.cpp.
  std::optional<Value> long_constant_list(const Expr& list);
  Terms::CallTable tabulate(const Opaque& call, Interval inputs);
  std::optional<double> usual_steps(const Opaque& call, std::span<const Term> inputs);
  bool is_affordable(const Opaque& call);
  Symbolic look_up(std::span<const Symbolic> items, Int first, Term at);
  std::optional<Evaluation> from_table(const Opaque& call, Term input);

  [[nodiscard]] bool is_claim() const { return position_.is_p != kFalse; }
  // A move's call of a binder alone is tried for each value anyway, and one of the piles alone runs once for a cell.
  [[nodiscard]] bool suits_table(Term input) const {
    return is_claim() || (reads_binder(input) && terms_[input].slots.count() > 1);
  }
  [[nodiscard]] bool reads_binder(Term term) const { return (terms_[term].slots >> kFirstLoopSlot).any(); }
  [[nodiscard]] double cell_count() const;

  Terms& terms_;
  const Game& game_;
  Evaluator& scalar_;
  SymbolicPosition position_;
  OtherTerms* others_ = nullptr;
  std::vector<Symbolic> locals_;
  std::vector<Term> path_;  // what holds wherever the expression in hand is reached
  std::map<std::pair<Int, std::vector<Term>>, Evaluation> calls_;
  int depth_ = 0;
  int steps_ = 0;
  int longest_unrolled_ = 0;  // of the generators
  int opaque_count_ = 0;
  bool is_too_wide_ = false;  // the last part that was given up had too many items
  bool is_patient_ = false;   // only the count of steps limits the items
  bool is_terse_ = false;     // only short generators are unrolled
};

// The items of a list that has a fixed length.
const std::vector<Symbolic>& fixed_items(const Symbolic& list);

}  // namespace bouton
