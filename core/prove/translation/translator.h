// Evaluates the syntax tree at all positions at once. It mirrors the interpreter, step for step: where that would
// raise an error, this records a fault with the condition that leads there, and goes on with an arbitrary value.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/prove/translation/symbol.h"
#include "core/rules/game.h"

namespace bouton::proof {

struct Fault {
  Formula condition;
  Location where;
  std::string cause;
  bool is_exact = true;  // or else `all` or `any` may stop before it
};

struct SymbolicPosition {
  std::vector<Term> piles;  // with a crowd, only the one under the pointer
  std::vector<Symbol> states;
};

// What expressions see.
struct Scene {
  SymbolicPosition position;
  Crowd* crowd = nullptr;
  Term grundy{};  // where only the outcome matters, 0 for P and 1 for N
  std::function<Formula(const SymbolicPosition&)> is_position{};
  std::function<Term(const SymbolicPosition&, Question)> other_value{};
};

// How an item of a list is reached: for some values of the variables, where the condition holds.
struct Path {
  struct Bound {
    Variable variable;
    bool is_pile;  // of the crowd
  };

  Formula condition = kTrue;
  std::vector<Bound> bound{};
};

class Translator {
 public:
  using Visit = FunctionRef<void(const Path&, const Symbol&)>;
  using Body = FunctionRef<void(const Path&)>;

  // A range of at most `most_unrolled` numbers is written out, and a longer one is a quantifier.
  Translator(Terms& terms, const Game& game, Scene scene, std::size_t most_unrolled);

  [[nodiscard]] const std::vector<Fault>& faults() const { return faults_; }
  void fail_if(Formula condition, const Location& where, const char* cause);

  // The faults of `work` count only where the condition holds. If it never does, nothing is done.
  void guarded(Formula condition, FunctionRef<void()> work);
  void within(const Path& path, Formula condition, Body body);

  // translator.cpp
  Symbol value(const Expr& expr, Locals& locals);
  Term number(const Expr& expr, Locals& locals);
  Formula truth(const Expr& expr, Locals& locals);
  Formula truth(const Expr& expr);

  // lists.cpp
  void each(const Symbol& list, const Path& path, Visit visit);
  void each_binding(std::span<const Binder> binders, Locals& locals, const Path& path, Body body);
  Formula somewhere(const Path& path, Formula condition);
  std::vector<Item> items_of(const Symbol& list);
  // A list of just so many items; another length is a fault.
  std::vector<Symbol> exactly(const Symbol& list, std::size_t count, const Location& where, const char* cause);
  Formula contains(const Symbol& list, const Symbol& wanted);
  Formula equal(const Symbol& left, const Symbol& right);

 private:
  struct Result {
    Symbol value;
    std::vector<Fault> faults;
  };
  struct Part {
    Formula is_there;
    Term value;
  };

  // translator.cpp
  Symbol compute(const Expr& expr, Locals& locals);
  Formula logic(const Expr& expr, Locals& locals);
  Formula compare(const Expr& expr, Locals& locals);
  Term arithmetic(const Expr& expr, Locals& locals);
  Symbol conditional(const Expr& expr, Locals& locals);
  Symbol call(const Expr& expr, Locals& locals);
  Term other_position(const Expr& expr, Locals& locals);
  static const Term& number_in(const Symbol& symbol);
  Formula truth_in(const Symbol& symbol) { return !terms_.equal(number_in(symbol), 0); }

  // lists.cpp
  void stream(const Expr& list, Locals& locals, const Path& path, Visit visit);
  void each_in_range(const Symbol& range, const Path& path, Visit visit);
  void each_tuple(std::span<const Symbol> lists, std::vector<Item>& tuple, const Path& path, Visit visit);
  void quantify(const Path& path, bool is_pile, FunctionRef<void(const Path&, Variable)> body);
  Formula for_some(Path::Bound bound, Formula condition);
  Symbol collect(const Expr& list, Locals& locals);
  std::optional<std::vector<Item>> unrolled(const Symbol& range);
  [[nodiscard]] bool is_all_places(const Expr& list) const;
  Term length(const std::vector<Item>& items);
  Symbol choose(Formula condition, const Symbol& then, const Symbol& otherwise);
  Symbol select(const std::vector<Item>& alternatives);
  Symbol nth(const std::vector<Item>& items, const Term& index);
  Symbol index(const Expr& expr, Locals& locals);
  Symbol pick(const std::vector<Item>& items, const Symbol& index, const Location& where);

  // functions.cpp
  Symbol builtin(const Expr& expr, Locals& locals);
  Formula quantifier(const Expr& expr, Locals& locals);
  Term total(const Path& path, const Term& term);
  void add_parts(Builtin function, const Path& path, const Term& term, std::vector<Part>& parts);
  Term fold(const Expr& expr, Locals& locals);
  Term fold_parts(Builtin function, const std::vector<Part>& parts, const Location& where);
  Term mex(const std::vector<Part>& parts);
  Term integer_function(const Expr& expr, Locals& locals);
  Term by_table(Builtin function, const Term& x, const Term& y);
  Symbol sorted(const std::vector<Item>& items);
  Symbol rearranged(const Expr& expr, Locals& locals);
  Symbol divisors(const Expr& expr, Locals& locals);

  Terms& terms_;
  Formulas& formulas_;
  const Game& game_;
  const RuleFile& rules_;
  Scene scene_;
  std::size_t most_unrolled_;
  std::vector<Fault> faults_;
  std::map<std::pair<Int, Locals>, Result> calls_;
  std::size_t quantifiers_ = 0;            // those that are open
  std::map<Int, std::size_t> open_calls_;  // of each function
};

// A quantifier is the smaller formula, but only a binder that is written out may multiply, or be an exponent. So this
// returns translate(most_unrolled) for a low limit or, if that is out of reach, for a high one.
template <class Translate>
auto with_either_unrolling(const Game& game, const Translate& translate) {
  try {
    return translate(std::max<std::size_t>(32, game.piles));
  } catch (const OutOfReach&) {
    return translate(4096);
  }
}

}  // namespace bouton::proof
