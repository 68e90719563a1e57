// Two sufficient conditions for symmetry, each read off the syntax tree. Either shows that reordering the piles, with
// the pointer following its pile, maps positions to positions and moves to moves. The order of operands or items can
// decide whether an overflow or an early stop comes first, but never a value: two orders agree unless one is an error.
#include <algorithm>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "core/base/stack.h"
#include "core/solve/symmetry.h"

namespace bouton {
namespace {

// What becomes of a value when the piles are reordered.
enum class Behaviour {
  kFixed,     // it stays the same
  kIndex,     // it names a pile, and follows it
  kAligned,   // a list with an item for each pile, which follows that pile
  kShuffled,  // a list that keeps its items, in some other order
  kUnknown,
};

bool keeps_items(Behaviour list) { return list != Behaviour::kIndex && list != Behaviour::kUnknown; }

bool ignores_order(Builtin function) {
  return is_fold(function) || is_quantifier(function) || function == Builtin::kCount || function == Builtin::kLen ||
         function == Builtin::kSorted;
}

bool is_every_index(const Expr& list) {
  if (list.kind != ExprKind::kRange) return false;
  const Expr& low = list.operands[0];
  const Expr& high = list.operands[1];
  const bool is_length =
      high.kind == ExprKind::kBuiltin && high.builtin == Builtin::kLen && high.operands[0].kind == ExprKind::kPiles;
  return low.kind == ExprKind::kLiteral && low.number == 1 && (high.kind == ExprKind::kPileCount || is_length);
}

// The first condition: no rule can tell the piles apart, since an index is only used to read or set its pile, to
// point at it, or to ask whether another index is the same.
class AnonymityCheck {
 public:
  explicit AnonymityCheck(const RuleFile& rules) : rules_(rules) {}

  bool passes() {
    using std::ranges::all_of;
    return all_of(rules_.states, [&](const State& state) { return keeps_items(of(state.list)); }) &&
           all_of(rules_.requirements, [&](const Expr& condition) { return is_fixed(condition); }) &&
           (!rules_.terminal || is_fixed(*rules_.terminal)) && all_of(rules_.moves, [&](const Move& move) {
             return bind(move.binders) != Behaviour::kUnknown && (!move.condition || is_fixed(*move.condition)) &&
                    all_of(move.assignments, [&](const Assignment& assignment) { return follows_piles(assignment); });
           });
  }

 private:
  bool is_fixed(const Expr& expr) { return of(expr) == Behaviour::kFixed; }

  [[nodiscard]] Behaviour of_state(Int state) const {
    return rules_.states[static_cast<std::size_t>(state)].is_pointer ? Behaviour::kIndex : Behaviour::kFixed;
  }

  bool follows_piles(const Assignment& assignment) {
    if (!assignment.value) return true;
    const Behaviour value = of(*assignment.value);
    if (assignment.target == Assignment::Target::kState) return value == of_state(assignment.state);
    if (assignment.target == Assignment::Target::kAllPiles) return value == Behaviour::kAligned;
    return value == Behaviour::kFixed && of(assignment.pile) == Behaviour::kIndex;
  }

  // Returns what becomes of the order in which the binders take their values.
  Behaviour bind(const std::vector<Binder>& binders) {
    Behaviour order = Behaviour::kFixed;
    for (const Binder& binder : binders) {
      const bool is_index = is_every_index(binder.list);
      const Behaviour list = is_index ? Behaviour::kAligned : of(binder.list);
      if (!keeps_items(list)) return Behaviour::kUnknown;
      if (list != Behaviour::kFixed) order = binders.size() == 1 ? list : Behaviour::kShuffled;
      locals_.resize(static_cast<std::size_t>(binder.slot));
      locals_.insert(locals_.end(), static_cast<std::size_t>(std::max(binder.parts, 1)),
                     is_index ? Behaviour::kIndex : Behaviour::kFixed);
    }
    return order;
  }

  Behaviour of_comprehension(const Expr& expr) {
    const Behaviour order = bind(expr.binders);
    if (order == Behaviour::kUnknown ||
        !std::ranges::all_of(expr.operands, [&](const Expr& part) { return is_fixed(part); })) {
      return Behaviour::kUnknown;
    }
    return order == Behaviour::kAligned && expr.operands.size() > 1 ? Behaviour::kShuffled : order;
  }

  // A function that calls itself is taken to be fixed, which is sound by induction if its body then is.
  Behaviour of_call(Int index, const std::vector<Behaviour>& arguments) {
    constexpr std::size_t kMaxCalls = 1 << 16;
    const Let& let = rules_.lets[static_cast<std::size_t>(index)];
    const auto [known, is_new] = calls_.emplace(std::pair(index, arguments), Behaviour::kFixed);
    if (!is_new) return known->second;
    const std::vector<Behaviour> outer = std::exchange(locals_, arguments);
    const Behaviour result = calls_.size() > kMaxCalls ? Behaviour::kUnknown : of(let.body);
    locals_ = outer;
    return known->second = let.is_recursive && result != Behaviour::kFixed ? Behaviour::kUnknown : result;
  }

  static Behaviour of_operation(const Expr& expr, const std::vector<Behaviour>& parts) {
    const auto all_are = [&](Behaviour wanted) { return std::ranges::count(parts, wanted) == std::ssize(parts); };
    const auto is_equality = [](Operator op) { return op == Operator::kEqual || op == Operator::kNotEqual; };
    if (expr.kind == ExprKind::kIf && parts[0] == Behaviour::kFixed && parts[1] == parts[2]) return parts[1];
    const bool fixed =
        all_are(Behaviour::kFixed) ||
        (expr.kind == ExprKind::kIndex && parts[0] == Behaviour::kAligned && parts[1] == Behaviour::kIndex) ||
        (expr.kind == ExprKind::kIn && parts[0] == Behaviour::kFixed && keeps_items(parts[1])) ||
        (expr.kind == ExprKind::kBuiltin && ignores_order(expr.builtin) && parts.size() == 1 &&
         keeps_items(parts[0])) ||
        (expr.kind == ExprKind::kCompare && all_are(Behaviour::kIndex) &&
         std::all_of(expr.operators.begin(), expr.operators.end(), is_equality));
    return fixed ? Behaviour::kFixed : Behaviour::kUnknown;
  }

  Behaviour of(const Expr& expr) {
    if (expr.kind == ExprKind::kPiles) return Behaviour::kAligned;
    if (expr.kind == ExprKind::kPile) return Behaviour::kUnknown;
    if (expr.kind == ExprKind::kState) return of_state(expr.number);
    if (expr.kind == ExprKind::kLocal) return locals_[static_cast<std::size_t>(expr.number)];
    return with_stack([&] {
      if (expr.kind == ExprKind::kComprehension) return of_comprehension(expr);
      std::vector<Behaviour> parts;
      for (const Expr& operand : expr.operands) {
        parts.push_back(of(operand));
        if (parts.back() == Behaviour::kUnknown) return Behaviour::kUnknown;
      }
      return expr.kind == ExprKind::kLet ? of_call(expr.number, parts) : of_operation(expr, parts);
    });
  }

  const RuleFile& rules_;
  std::vector<Behaviour> locals_;
  std::map<std::pair<Int, std::vector<Behaviour>>, Behaviour> calls_;
};

// The second condition: the rules name their piles, and exchanging two names only reorders the statements and the
// operands of commutative operations. Equal forms get equal numbers.
class RenamingCheck {
 public:
  explicit RenamingCheck(const Game& game) : rules_(*game.rules), piles_(game.piles) {}

  // Exchanges of the first pile with each other one generate every order.
  bool passes() {
    const Int plain = of_rules();
    for (other_ = 1; other_ < piles_ && is_readable_; ++other_) {
      let_forms_.clear();
      if (of_rules() != plain) return false;
    }
    return is_readable_;
  }

 private:
  enum Tag : Int { kSet = -1, kSequence = -2, kSelf = -3 };

  Int number(std::vector<Int> form) { return forms_.emplace(std::move(form), forms_.size()).first->second; }

  Int group(Tag tag, std::vector<Int> parts) {
    if (tag == kSet) std::sort(parts.begin(), parts.end());
    parts.insert(parts.begin(), tag);
    return number(std::move(parts));
  }

  Int of_rules() {
    std::vector<Int> states;
    std::vector<Int> requirements;
    std::vector<Int> moves;
    for (const State& state : rules_.states) {
      is_readable_ = is_readable_ && !state.is_pointer;
      states.push_back(of(state.list));
    }
    for (const Expr& requirement : rules_.requirements) requirements.push_back(of(requirement));
    for (const Move& move : rules_.moves) moves.push_back(of_move(move));
    return group(kSequence, {group(kSequence, states), group(kSet, requirements), group(kSet, moves),
                             rules_.terminal ? of(*rules_.terminal) : -1});
  }

  Int of_binders(const std::vector<Binder>& binders) {
    std::vector<Int> lists(binders.size());
    std::ranges::transform(binders, lists.begin(), [&](const Binder& binder) {
      return group(kSequence, {binder.parts, of(binder.list)});
    });
    return group(kSequence, lists);
  }

  Int of_move(const Move& move) {
    std::vector<Int> assignments;
    for (const Assignment& assignment : move.assignments) {
      is_readable_ = is_readable_ && assignment.target != Assignment::Target::kAllPiles;
      const Int target =
          assignment.target == Assignment::Target::kPile ? of_indexed_pile(assignment.pile) : -1 - assignment.state;
      assignments.push_back(group(kSequence, {target, assignment.value ? of(*assignment.value) : -1}));
    }
    return group(kSequence,
                 {of_binders(move.binders), move.condition ? of(*move.condition) : -1, group(kSet, assignments)});
  }

  Int of_pile(Int pile) {
    if (pile == 0 || pile == other_) pile = other_ - pile;
    return number({static_cast<Int>(ExprKind::kPile), pile});
  }

  // An index out of range is exchanged with nothing, and is the same error under every name.
  Int of_indexed_pile(const Expr& index) {
    is_readable_ = is_readable_ && index.kind == ExprKind::kLiteral;
    return of_pile(index.number - 1);
  }

  Int of_let(Int let) {
    // kSelf could not tell which function of a group is meant.
    if (const Let& called = rules_.lets[static_cast<std::size_t>(let)]; called.is_mutual) {
      is_readable_ = is_readable_ && !reads_piles(called.reads);
      return number({kSelf, let});
    }
    const auto [known, is_new] = let_forms_.emplace(let, kSelf);
    if (is_new) known->second = of(rules_.lets[static_cast<std::size_t>(let)].body);
    return known->second;
  }

  static bool is_commutative(const Expr& expr) {
    const auto only = [&](Operator op) { return std::ranges::count(expr.operators, op) == std::ssize(expr.operators); };
    if (expr.kind == ExprKind::kArithmetic) return only(Operator::kAdd) || only(Operator::kMultiply);
    if (expr.kind == ExprKind::kCompare)
      return only(Operator::kEqual) || (only(Operator::kNotEqual) && expr.operands.size() == 2);
    return expr.kind == ExprKind::kAnd || expr.kind == ExprKind::kOr || expr.kind == ExprKind::kIff ||
           (expr.kind == ExprKind::kBuiltin && is_fold(expr.builtin));
  }

  Int of(const Expr& expr) {
    if (expr.kind == ExprKind::kPile) return of_pile(expr.number);
    const bool takes_piles = !expr.operands.empty() && expr.operands[0].kind == ExprKind::kPiles;
    if (takes_piles && expr.kind == ExprKind::kIndex) return of_indexed_pile(expr.operands[1]);
    is_readable_ = is_readable_ && expr.kind != ExprKind::kPiles;
    return with_stack([&] {
      std::vector<Int> parts;
      if (!takes_piles || expr.kind != ExprKind::kBuiltin || !ignores_order(expr.builtin)) {
        for (const Expr& operand : expr.operands) parts.push_back(of(operand));
      }
      std::vector<Int> form = {static_cast<Int>(expr.kind),
                               expr.kind == ExprKind::kLet ? of_let(expr.number) : expr.number,
                               static_cast<Int>(expr.builtin), of_binders(expr.binders),
                               group(is_commutative(expr) ? kSet : kSequence, parts)};
      for (const Operator op : expr.operators) form.push_back(static_cast<Int>(op));
      return number(std::move(form));
    });
  }

  const RuleFile& rules_;
  int piles_;
  int other_ = 0;            // the pile that is exchanged with the first
  bool is_readable_ = true;  // false once the rules reach a pile other than by name or literal index
  std::map<std::vector<Int>, Int> forms_;
  std::map<Int, Int> let_forms_;
};

}  // namespace

bool is_symmetric_by_form(const Game& game) {
  return game.piles == 1 || AnonymityCheck(*game.rules).passes() || RenamingCheck(game).passes();
}

}  // namespace bouton
