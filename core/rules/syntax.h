// A rule file after parsing: names are resolved and types are checked, but the pile count and params are not yet bound.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/rules/builtins.h"
#include "core/rules/source.h"
#include "core/rules/value.h"

namespace bouton {

enum class Play { kNormal, kMisere };

struct Type {
  enum class Element { kInteger, kTruth, kUnknown };  // unknown: what `[]` holds
  Element element = Element::kInteger;
  int depth = 0;  // 0 for a single value, 1 for a list, 2 for a list of lists

  bool operator==(const Type&) const = default;
};

// The kinds of expression, each with its word in canonical.cpp, which must not change.
// clang-format off
#define BOUTON_EXPR_KINDS(ROW)                                                                                  \
  ROW(kLiteral, "literal")       /* `number`; a truth value is 0 or 1 */                                        \
  ROW(kPiles, "a")               /* a */                                                                        \
  ROW(kPileCount, "m")           /* m */                                                                        \
  ROW(kPile, "pile")             /* a named pile; `number` counts from 0 */                                     \
  ROW(kParam, "param")           /* RuleFile::params[number] */                                                 \
  ROW(kState, "state")           /* RuleFile::states[number] */                                                 \
  ROW(kLocal, "local")           /* slot `number`: a function's arguments, then the binders, outermost first */ \
  ROW(kLet, "let")               /* RuleFile::lets[number], with the operands as arguments */                   \
  ROW(kIsP, "P")                 /* P */                                                                        \
  ROW(kIsN, "N")                 /* N */                                                                        \
  ROW(kGrundy, "G")              /* G */                                                                        \
  ROW(kOther, "other")           /* P, N or G; a pile or a list of them; the first states. See question_of. */  \
  ROW(kIf, "if")                 /* condition, then, else */                                                    \
  ROW(kIff, "iff")               /* two operands */                                                             \
  ROW(kImplies, "implies")       /* two operands */                                                             \
  ROW(kOr, "or")                 /* two or more operands */                                                     \
  ROW(kAnd, "and")               /* two or more operands */                                                     \
  ROW(kNot, "not")               /* one operand; `x not in L` is kNot of kIn */                                 \
  ROW(kCompare, "compare")       /* operands[i] operators[i] operands[i + 1], for each i */                     \
  ROW(kIn, "in")                 /* element, list */                                                            \
  ROW(kRange, "range")           /* low, high */                                                                \
  ROW(kArithmetic, "arithmetic") /* operands[0] operators[0] operands[1] ..., from left to right */             \
  ROW(kNegate, "negate")         /* one operand */                                                              \
  ROW(kIndex, "index")           /* list, then an index or a list of them */                                    \
  ROW(kList, "list")             /* the items */                                                                \
  ROW(kComprehension, "each")    /* the element, then any condition. A generator is one too. */                 \
  ROW(kBuiltin, "call")          /* `builtin` of the operands: several integers, or one list or comprehension */
// clang-format on
enum class ExprKind { BOUTON_EXPR_KINDS(BOUTON_ENUMERATOR) };

// clang-format off
#define BOUTON_OPERATORS(ARITHMETIC, COMPARISON)                               \
  ARITHMETIC(kAdd, "+") ARITHMETIC(kSubtract, "-")                             \
  ARITHMETIC(kMultiply, "*") ARITHMETIC(kDivide, "/") ARITHMETIC(kModulo, "%") \
  COMPARISON(kEqual, "==") COMPARISON(kLess, "<") COMPARISON(kLessEqual, "<=") \
  COMPARISON(kNotEqual, "!=") COMPARISON(kGreater, ">") COMPARISON(kGreaterEqual, ">=")
// clang-format on
enum class Operator { BOUTON_OPERATORS(BOUTON_ENUMERATOR, BOUTON_ENUMERATOR) };

// Labels for the operators that a switch is never given.
#define BOUTON_OPERATOR_CASE(id, ...) case Operator::id:
#define BOUTON_ARITHMETIC_CASES BOUTON_OPERATORS(BOUTON_OPERATOR_CASE, BOUTON_NOTHING)
#define BOUTON_COMPARISON_CASES BOUTON_OPERATORS(BOUTON_NOTHING, BOUTON_OPERATOR_CASE)

struct Binder;

struct Expr {
  ExprKind kind = ExprKind::kLiteral;
  Type type;
  Location where;
  Int number = 0;
  Builtin builtin = Builtin::kSum;
  std::vector<Expr> operands;
  std::vector<Operator> operators;
  std::vector<Binder> binders;
  bool is_generator = false;  // a comprehension without brackets, which `all` and `any` stop early
  bool recurses = false;      // it holds a call of the function whose body it is in
};

struct Binder {
  int slot = 0;
  int parts = 0;  // `for (s, t) in` has 2: the items of each list take the slots from `slot` on
  Expr list;
};

struct Param {
  std::string name;
  Location where;
  Expr initial;
  std::optional<Expr> condition;
};

struct State {
  std::string name;
  Location where;
  Expr list;  // 1..m for the pointer
  bool is_pointer = false;
};

// What a claim wants to know of another position.
struct Question {
  std::optional<Play> play;  // the claim's own, if none
  bool is_grundy = false;    // or else only the outcome

  auto operator<=>(const Question&) const = default;
};

// As Expr::number of a kOther, where 0 stands for the claim's own.
inline Int number_of_convention(Play play) { return 1 + static_cast<Int>(play); }

inline Question question_of(const Expr& other) {
  return {other.number == 0 ? std::nullopt : std::optional(static_cast<Play>(other.number - 1)),
          other.operands[0].kind == ExprKind::kGrundy};
}

// What an expression reads from outside itself, through the lets that it uses too.
struct Reads {
  bool all_piles = false;
  std::set<int> piles;  // from 0: named piles, and but for heap games `a` at a literal index
  std::set<int> states;
  std::set<int> locals;  // slots bound outside the expression
  bool outcome = false;  // of this position or another
  bool grundy = false;   // likewise
  std::set<Question> others;
};

// A function has a copy for each other list of argument types that it is called with. See let_checker.h.
struct Let {
  enum class Stage { kAnnounced, kParsed, kChecked };  // only a checked one is ever evaluated
  std::string name;
  Location where;
  Stage stage = Stage::kAnnounced;
  std::vector<Type> arguments;  // integers, except in a copy
  std::size_t original = 0;     // its own index, except in a copy
  std::vector<std::size_t> copies;
  Expr body;
  bool is_recursive = false;  // through other functions too
  bool is_mutual = false;     // it is one of a group of functions that call each other
  std::size_t group = 0;      // the least index in its group, or its own
  Reads reads;                // of the body, less its arguments
  int depth = 0;              // of the body, as kMaxExpressionDepth counts it
};

// `x -= t` is stored as `x = x - t`, and a named pile as its index. A move of a heap game has one assignment: `n = E`
// is a kPile, and `leave` is a kAllPiles whose list has any length.
struct Assignment {
  enum class Target { kPile, kAllPiles, kState };
  Target target = Target::kPile;
  Location where;
  Expr pile;                  // kPile: the index, from 1
  int state = 0;              // kState
  std::optional<Expr> value;  // empty for `any`
};

struct Move {
  Location where;
  std::string text;  // the statement on one line, for reports
  std::vector<Binder> binders;
  std::optional<Expr> condition;
  std::vector<Assignment> assignments;
};

struct Claim {
  std::string name;
  Location where;
  Play play = Play::kNormal;
  std::string source;  // the attribution, unchanged
  std::optional<Expr> hypothesis;
  Expr condition;
  std::string hypothesis_text;
  std::string condition_text;
  bool uses_grundy = false;
};

struct RuleFile {
  std::shared_ptr<const Source> source;
  std::string name;
  std::string about;
  int min_piles = 1;
  std::optional<int> max_piles;
  std::vector<std::string> pile_names;
  bool is_heap_game = false;  // its heap is its one named pile. See collections.h.
  std::optional<Location> symmetric;
  std::vector<Param> params;
  std::vector<State> states;
  std::vector<Expr> requirements;
  std::optional<Expr> terminal;  // the `terminal` statements, joined with `or`
  std::vector<Let> lets;
  std::vector<Move> moves;
  std::vector<Claim> claims;
};

inline bool has_list_operand(const Expr& expr) {
  return std::ranges::any_of(expr.operands, [](const Expr& operand) { return operand.type.depth > 0; });
}

Reads reads_of(const RuleFile& rules, const Expr& expr);

inline bool reads_piles(const Reads& reads) { return reads.all_piles || !reads.piles.empty(); }
inline bool reads_results(const Reads& reads) { return reads.outcome || reads.grundy; }
inline bool reads_position(const Reads& reads) { return reads_piles(reads) || !reads.states.empty(); }

}  // namespace bouton
