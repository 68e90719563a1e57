#include "core/solve/heaps/linear_paths.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numeric>

#include "core/base/pulse.h"
#include "core/base/restore.h"
#include "core/base/stack.h"
#include "core/rules/evaluator.h"
#include "core/solve/heaps/cuts.h"

namespace bouton {
namespace {

constexpr std::uint64_t kPathSteps = 1 << 21;
constexpr std::uint64_t kConstantSteps = 1 << 25;
constexpr int kDeepestPath = 2000;
constexpr Int kLargestModulus = 256;
constexpr double kSafeMagnitude = 0x1p61;

// The floor of top / divisor.
struct Floored {
  Affine top;
  Int divisor = 1;
};

// What a slot holds: a constant of any type, or an integer that varies.
struct PathSlot {
  std::optional<Value> constant;
  Floored number{};
};
using PathSlots = std::vector<PathSlot>;

[[noreturn]] void refuse_path(const char* what) { throw NoPieces(what); }

Floored negated(const Floored& x) { return {Affine{x.divisor - 1} - x.top, x.divisor}; }

Floored added(const Floored& x, const Floored& y) {
  if (x.divisor > 1 && y.divisor > 1) refuse_path("adds or compares two quotients");
  return {y.divisor * x.top + x.divisor * y.top, x.divisor * y.divisor};
}

// At least 0 exactly where x >= y + margin.
Affine excess_of(const Floored& x, const Floored& y, Int margin = 0) {
  const Floored difference = added(x, negated(y));
  return difference.top - margin * difference.divisor;
}

Operator opposite_of(Operator op) {
  using enum Operator;
  for (const auto& [one, other] : {std::pair(kEqual, kNotEqual), {kLess, kGreaterEqual}, {kGreater, kLessEqual}}) {
    if (op == one || op == other) return op == one ? other : one;
  }
  unexpected_case();
}

// Each function calls `then` once for each case, with the case's conditions added to the path meanwhile.
class PathFinder {
 public:
  using Then = FunctionRef<void()>;
  using ThenNumber = FunctionRef<void(const Floored&)>;

  PathFinder(const Game& game, Int longest_unrolled)
      : rules_(*game.rules), evaluator_(game), longest_unrolled_(longest_unrolled) {
    evaluator_.limit_steps(kConstantSteps);
  }

  [[nodiscard]] const LinearPath& path() const { return path_; }

  void unless_terminal(Then then) { rules_.terminal ? holds(*rules_.terminal, {}, false, then) : then(); }

  void bind(const Move& move, std::size_t index, const PathSlots& slots,
            FunctionRef<void(const std::vector<Affine>&)> visit) {
    if (index == move.binders.size()) {
      const auto leave = [&] { assign(move, slots, visit); };
      return move.condition ? holds(*move.condition, slots, true, leave) : leave();
    }
    const Binder& binder = move.binders[index];
    each_item(binder.list, slots, [&](const PathSlot& item) {
      PathSlots inner = slots;
      inner.resize(binder.slot);
      if (binder.parts == 0) inner.push_back(item);
      if (binder.parts > 0) {
        if (!item.constant || std::ssize(item.constant->items()) != binder.parts) refuse_path("may be an error");
        for (const Value& part : item.constant->items()) inner.push_back({part});
      }
      bind(move, index + 1, inner, visit);
    });
  }

 private:
  void assign(const Move& move, const PathSlots& slots, FunctionRef<void(const std::vector<Affine>&)> visit) {
    if (move.assignments.size() != 1) refuse_path("has several assignments");
    const Assignment& assignment = move.assignments.front();
    const auto leave = [&](const PathSlots& heaps) {
      if (!rules_.is_heap_game && heaps.size() != 1) refuse_path("may be an error");
      std::vector<Affine> left;
      for (const PathSlot& heap : heaps) {
        if (heap.number.divisor > 1) refuse_path("leaves a quotient");
        left.push_back(heap.number.top);
      }
      visit(left);
    };
    if (assignment.target == Assignment::Target::kAllPiles) return items_of(*assignment.value, slots, leave);
    if (constant(assignment.pile, slots) != Value(1)) refuse_path("may be an error");
    all_of({&*assignment.value, 1}, slots, {}, leave);
  }

  void assume(const Affine& at_least_zero, Then then) {
    if (at_least_zero.is_constant()) return at_least_zero.constant >= 0 ? then() : void();
    path_.system.push_back(at_least_zero);
    if (may_hold(path_.system)) then();
    path_.system.pop_back();
  }

  void step(Then work) {
    pulse();
    const Restore deeper(depth_, depth_ + 1);
    if (++steps_ > kPathSteps || depth_ > kDeepestPath) refuse_path("has too many cases");
    with_stack([&] { return work(), 0; });
  }

  std::optional<Value> constant(const Expr& expr, const PathSlots& slots) {
    const auto [known, is_new] = reads_.try_emplace(&expr);
    if (is_new) known->second = reads_of(rules_, expr);
    const auto varies = [&](int slot) { return !slots.at(slot).constant; };
    if (reads_piles(known->second) || std::ranges::any_of(known->second.locals, varies)) return std::nullopt;
    std::vector<Value> locals;
    for (const PathSlot& slot : slots) locals.push_back(slot.constant.value_or(Value()));
    try {
      return evaluator_.evaluate(expr, {{1}, {}}, 0, locals);
    } catch (const RuleError&) {
      refuse_path("may be an error");
    } catch (const ResourceError&) {
      refuse_path("has a costly constant");
    } catch (const OutOfSteps&) {
      refuse_path("has a costly constant");
    }
  }

  [[nodiscard]] double magnitude_of(const Floored& x) const {
    double most = std::abs(static_cast<double>(x.top.constant));
    for (std::size_t i = 0; i < x.top.factors.size(); ++i)
      most += std::abs(static_cast<double>(x.top[i])) * magnitudes_[i];
    return most;
  }

  [[nodiscard]] Floored checked(Floored x) const {
    if (magnitude_of(x) > kSafeMagnitude || x.divisor > (1 << 20)) refuse_path("may overflow");
    if (x.top.is_constant()) return {Affine{*checked_divide(x.top.constant, x.divisor)}};
    return x;
  }

  static PathSlot slot_of(const Floored& x) {
    return {x.top.is_constant() ? std::optional(Value(x.top.constant)) : std::nullopt, x};
  }
  [[nodiscard]] PathSlot slot_of(const Value& value) const { return {value, {Affine{value.number()}}}; }

  // The values of these expressions, after those that are `done`.
  void all_of(std::span<const Expr> exprs, const PathSlots& slots, const PathSlots& done,
              FunctionRef<void(const PathSlots&)> then) {
    if (exprs.empty()) return then(done);
    const auto go_on = [&](const PathSlot& slot) {
      PathSlots more = done;
      more.push_back(slot);
      all_of(exprs.subspan(1), slots, more, then);
    };
    if (exprs[0].type == Type{}) return number(exprs[0], slots, [&](const Floored& x) { go_on(slot_of(x)); });
    const std::optional<Value> value = constant(exprs[0], slots);
    if (!value) refuse_path("has a list that varies");
    step([&] { go_on(slot_of(*value)); });
  }

  // Through each `if` and `let`, to an expression that is neither. A constant comes with its value.
  void resolve(const Expr& expr, const PathSlots& slots,
               FunctionRef<void(const Expr&, const PathSlots&, const std::optional<Value>&)> then) {
    step([&] {
      if (expr.kind == ExprKind::kRange) return then(expr, slots, std::nullopt);
      if (expr.kind == ExprKind::kIf) {
        for (const bool truth : {true, false})
          holds(expr.operands[0], slots, truth, [&] { resolve(expr.operands[truth ? 1 : 2], slots, then); });
        return;
      }
      const std::optional<Value> value = constant(expr, slots);
      if (value || expr.kind != ExprKind::kLet) return then(expr, slots, value);
      const Let& let = rules_.lets[expr.number];
      if (let.is_recursive) refuse_path("calls a recursive function");
      all_of(expr.operands, slots, {}, [&](const PathSlots& arguments) { resolve(let.body, arguments, then); });
    });
  }

  // Of a list that is written out, or constant.
  void items_of(const Expr& list, const PathSlots& outer, FunctionRef<void(const PathSlots&)> then) {
    resolve(list, outer, [&](const Expr& expr, const PathSlots& slots, const std::optional<Value>& value) {
      if (!value && expr.kind == ExprKind::kPiles) return then({slot_of(Floored{Affine::variable(0)})});
      if (!value && expr.kind != ExprKind::kList) refuse_path("has a list that varies");
      if (!value) return all_of(expr.operands, slots, {}, then);
      PathSlots items;
      for (const Value& item : value->items()) items.push_back(slot_of(item));
      then(items);
    });
  }

  void each_item(const Expr& list, const PathSlots& outer, FunctionRef<void(const PathSlot&)> then) {
    resolve(list, outer, [&](const Expr& expr, const PathSlots& slots, const std::optional<Value>& /*value*/) {
      if (expr.kind != ExprKind::kRange) {
        return items_of(expr, slots, [&](const PathSlots& items) {
          for (const PathSlot& item : items) step([&] { then(item); });
        });
      }
      // `1..min(k, n)` has two upper ends, of which one may be constant.
      const auto ends_of = [&](const Expr& end, Builtin extreme) {
        const bool has_several = end.kind == ExprKind::kBuiltin && end.builtin == extreme && !has_list_operand(end);
        return has_several ? std::span(end.operands) : std::span(&end, 1);
      };
      all_of(ends_of(expr.operands[0], Builtin::kMax), slots, {}, [&](const PathSlots& lows) {
        all_of(ends_of(expr.operands[1], Builtin::kMin), slots, {},
               [&](const PathSlots& highs) { each_between(lows, highs, then); });
      });
    });
  }

  void each_between(const PathSlots& lows, const PathSlots& highs, FunctionRef<void(const PathSlot&)> then) {
    const auto take = [&](const Floored& item) {
      const std::size_t before = path_.system.size();
      for (const PathSlot& low : lows) path_.system.push_back(excess_of(item, low.number));
      for (const PathSlot& high : highs) path_.system.push_back(excess_of(high.number, item));
      if (may_hold(path_.system)) step([&] { then(slot_of(item)); });
      path_.system.resize(before);
    };
    Int first = -(Int{1} << 61U);
    Int last = Int{1} << 61U;
    for (const PathSlot& low : lows) first = low.constant ? std::max(first, low.constant->number()) : first;
    for (const PathSlot& high : highs) last = high.constant ? std::min(last, high.constant->number()) : last;
    const auto is_constant = [](const PathSlot& end) { return end.constant.has_value(); };
    if (std::ranges::any_of(lows, is_constant) && std::ranges::any_of(highs, is_constant) &&
        last - first < longest_unrolled_) {
      for (Int item = first; item <= last; ++item) take({Affine{item}});
      return;
    }
    magnitudes_.push_back(std::max(magnitude_of(lows[0].number), magnitude_of(highs[0].number)));
    take({Affine::variable(path_.variables++)});
    --path_.variables;
    magnitudes_.pop_back();
  }

  void number(const Expr& outer, const PathSlots& outer_slots, ThenNumber then) {
    resolve(outer, outer_slots, [&](const Expr& expr, const PathSlots& slots, const std::optional<Value>& value) {
      if (value) return then(checked({Affine{value->number()}}));
      if (expr.kind == ExprKind::kPile) return then({Affine::variable(0)});
      if (expr.kind == ExprKind::kLocal) return then(slots.at(expr.number).number);
      if (expr.kind == ExprKind::kNegate)
        return number(expr.operands[0], slots, [&](const Floored& x) { then(checked(negated(x))); });
      if (expr.kind == ExprKind::kArithmetic)
        return number(expr.operands[0], slots, [&](const Floored& x) { calculate(expr, 1, slots, x, then); });
      if (expr.kind == ExprKind::kIndex) {
        return items_of(expr.operands[0], slots, [&](const PathSlots& items) {
          number(expr.operands[1], slots, [&](const Floored& index) {
            if (!index.top.is_constant() || index.top.constant < 1 || index.top.constant > std::ssize(items))
              refuse_path("has an index that varies, or is an error");
            then(checked(items[index.top.constant - 1].number));
          });
        });
      }
      const auto is = [&](Builtin function) { return expr.kind == ExprKind::kBuiltin && expr.builtin == function; };
      if (!is(Builtin::kMin) && !is(Builtin::kMax) && !is(Builtin::kSum) && !is(Builtin::kAbs))
        refuse_path("is not linear");
      const auto fold_all = [&](PathSlots items) {
        if (items.empty()) refuse_path("may be an error");
        if (is(Builtin::kAbs)) items.push_back(slot_of(checked(negated(items[0].number))));
        fold(expr.builtin, checked(items[0].number), std::span(items).subspan(1), then);
      };
      has_list_operand(expr) ? items_of(expr.operands[0], slots, fold_all) : all_of(expr.operands, slots, {}, fold_all);
    });
  }

  void fold(Builtin function, const Floored& so_far, std::span<const PathSlot> rest, ThenNumber then) {
    if (rest.empty()) return then(so_far);
    const auto go_on = [&](const Floored& x) { step([&] { fold(function, checked(x), rest.subspan(1), then); }); };
    const Floored next = checked(rest[0].number);
    if (function == Builtin::kSum) return go_on(added(so_far, next));
    const bool keeps_less = function == Builtin::kMin;
    assume(excess_of(next, so_far), [&] { go_on(keeps_less ? so_far : next); });
    assume(excess_of(so_far, next, 1), [&] { go_on(keeps_less ? next : so_far); });
  }

  void calculate(const Expr& chain, std::size_t at, const PathSlots& slots, const Floored& x, ThenNumber then) {
    if (at == chain.operands.size()) return then(x);
    const auto go_on = [&](const Floored& result) { calculate(chain, at + 1, slots, checked(result), then); };
    number(chain.operands[at], slots, [&](const Floored& y) {
      const Operator op = chain.operators[at - 1];
      if (op == Operator::kAdd) return go_on(added(x, y));
      if (op == Operator::kSubtract) return go_on(added(x, negated(y)));
      if (op == Operator::kMultiply) {
        if (x.divisor > 1 || y.divisor > 1 || !(x.top.is_constant() || y.top.is_constant()))
          refuse_path("is not linear");
        return go_on({x.top.is_constant() ? x.top.constant * y.top : y.top.constant * x.top});
      }
      if (!y.top.is_constant() || y.top.constant < 1 || y.top.constant > (1 << 20)) refuse_path("is not linear");
      op == Operator::kDivide ? go_on({x.top, x.divisor * y.top.constant}) : remainder(x, y.top.constant, go_on);
    });
  }

  // It is constant on each residue of the size.
  void remainder(const Floored& x, Int divisor, ThenNumber then) {
    if (x.top.is_constant()) return then({Affine{*checked_modulo(x.top.constant, divisor)}});
    if (x.top.factors.size() > 1) refuse_path("takes a remainder of a binder");
    const Int modulus = std::lcm(path_.modulus, x.divisor * divisor);
    if (modulus > kLargestModulus) refuse_path("has too many cases");
    for (Int residue = path_.residue; residue < modulus; residue += path_.modulus) {
      const Restore finer(path_.modulus, modulus);
      const Restore own(path_.residue, residue);
      then({Affine{*checked_modulo(*checked_divide(x.top[0] * residue + x.top.constant, x.divisor), divisor)}});
    }
  }

  void compare(Operator op, const Floored& x, const Floored& y, Then then) {
    using enum Operator;
    if (op == kEqual) return assume(excess_of(x, y), [&] { assume(excess_of(y, x), then); });
    if (op != kGreater && op != kGreaterEqual) assume(excess_of(y, x, op == kLessEqual ? 0 : 1), then);
    if (op != kLess && op != kLessEqual) assume(excess_of(x, y, op == kGreaterEqual ? 0 : 1), then);
  }

  void compare_chain(const Expr& chain, std::size_t at, const PathSlots& slots, const Floored& x, bool truth,
                     Then then) {
    if (at == chain.operands.size()) return truth ? then() : void();
    number(chain.operands[at], slots, [&](const Floored& y) {
      compare(chain.operators[at - 1], x, y, [&] { compare_chain(chain, at + 1, slots, y, truth, then); });
      if (!truth) compare(opposite_of(chain.operators[at - 1]), x, y, then);
    });
  }

  void differs_from_all(const Floored& x, std::span<const PathSlot> items, Then then) {
    if (items.empty()) return then();
    step([&] {
      compare(Operator::kNotEqual, x, checked(items[0].number), [&] { differs_from_all(x, items.subspan(1), then); });
    });
  }

  void is_in(const Floored& x, const Expr& list, const PathSlots& outer, bool truth, Then then) {
    resolve(list, outer, [&](const Expr& expr, const PathSlots& slots, const std::optional<Value>& /*value*/) {
      if (expr.kind == ExprKind::kRange) {
        return all_of(expr.operands, slots, {}, [&](const PathSlots& ends) {
          if (truth) return assume(excess_of(x, ends[0].number), [&] { assume(excess_of(ends[1].number, x), then); });
          compare(Operator::kLess, x, ends[0].number, then);
          compare(Operator::kGreater, x, ends[1].number, then);
        });
      }
      items_of(expr, slots, [&](const PathSlots& items) {
        if (!truth) return differs_from_all(x, items, then);
        for (const PathSlot& item : items) step([&] { compare(Operator::kEqual, x, checked(item.number), then); });
      });
    });
  }

  // The cases of `and`, where an operand that is false decides, or of `or`.
  void decide(std::span<const Expr> operands, const PathSlots& slots, bool deciding, bool truth, Then then) {
    if (operands.empty()) return truth != deciding ? then() : void();
    if (truth == deciding) holds(operands[0], slots, deciding, then);
    holds(operands[0], slots, !deciding, [&] { decide(operands.subspan(1), slots, deciding, truth, then); });
  }

  // The cases in which the condition has this truth.
  void holds(const Expr& outer, const PathSlots& outer_slots, bool truth, Then then) {
    resolve(outer, outer_slots, [&](const Expr& expr, const PathSlots& slots, const std::optional<Value>& value) {
      if (value) return (value->number() != 0) == truth ? then() : void();
      const std::vector<Expr>& operands = expr.operands;
      if (expr.kind == ExprKind::kNot) return holds(operands[0], slots, !truth, then);
      if (expr.kind == ExprKind::kAnd || expr.kind == ExprKind::kOr)
        return decide(operands, slots, expr.kind == ExprKind::kOr, truth, then);
      if (expr.kind == ExprKind::kImplies || expr.kind == ExprKind::kIff) {
        holds(operands[0], slots, true, [&] { holds(operands[1], slots, truth, then); });
        return holds(operands[0], slots, false, [&] {
          if (expr.kind == ExprKind::kIff) holds(operands[1], slots, !truth, then);
          if (expr.kind == ExprKind::kImplies && truth) then();
        });
      }
      if ((expr.kind != ExprKind::kCompare && expr.kind != ExprKind::kIn) || operands[0].type != Type{})
        refuse_path("has a condition that is not linear");
      number(operands[0], slots, [&](const Floored& x) {
        expr.kind == ExprKind::kIn ? is_in(x, operands[1], slots, truth, then)
                                   : compare_chain(expr, 1, slots, x, truth, then);
      });
    });
  }

  const RuleFile& rules_;
  Evaluator evaluator_;
  Int longest_unrolled_;
  std::map<const Expr*, Reads> reads_;
  LinearPath path_{{Affine::variable(0) - 1}};
  std::vector<double> magnitudes_{static_cast<double>(kLargestHeap)};  // for each variable
  std::uint64_t steps_ = 0;
  int depth_ = 0;
};

}  // namespace

void for_each_linear_path(const Game& game, const Move& move, const PathOptions& options,
                          FunctionRef<void(const LinearPath&, const std::vector<Affine>& heaps)> visit) {
  PathFinder finder(game, options.longest_unrolled);
  const auto bind = [&] {
    finder.bind(move, 0, {}, [&](const std::vector<Affine>& heaps) { visit(finder.path(), heaps); });
  };
  options.with_terminal ? finder.unless_terminal(bind) : bind();
}

bool has_linear_terminal(const Game& game) {
  constexpr int kMostCases = 512;
  try {
    int cases = 0;
    PathFinder(game, 0).unless_terminal([&] { ++cases; });
    return cases <= kMostCases;
  } catch (const NoPieces&) {
    return false;
  }
}

}  // namespace bouton
