#include "core/plan/family.h"

#include <algorithm>
#include <cassert>
#include <map>
#include <utility>

#include "core/base/pulse.h"

namespace bouton {
namespace {

constexpr std::size_t kMaxUnrolled = 4096;
constexpr std::size_t kMaxListed = 1 << 17;  // in all planes, where one list alone is long
constexpr std::size_t kLongList = 1 << 16;
constexpr std::size_t kShortList = 32;

// A family so far, and the value that a binder has in it.
struct Binding {
  Family family;
  Symbolic value;
};

class Unroller {
 public:
  Unroller(Grid& grid, PlaneSets& plane_sets, const Move& move, std::size_t plane, Int longest_unrolled,
           std::size_t longest_unrolled_list)
      : grid_(grid),
        plane_sets_(plane_sets),
        terms_(grid.terms()),
        move_(move),
        source_(grid.position(plane)),
        evaluator_(grid.evaluator_at(source_)),
        longest_unrolled_(longest_unrolled),
        longest_unrolled_list_(longest_unrolled_list),
        valid_(grid.valid(plane)) {
    evaluator_.assume(valid_);
  }

  std::vector<Family> run() {
    Family family;
    if (const std::optional<Expr>& terminal = grid_.game().rules->terminal) {
      family.guard = terms_.negation(evaluate(family, *terminal).term);
    }
    if (family.guard == kFalse) {
      keep_errors(std::move(family));
    } else {
      bind_from(0, std::move(family));
    }
    return std::move(families_);
  }

  // Of the constant lists that it has met.
  [[nodiscard]] std::size_t longest_list() const { return longest_list_; }

 private:
  void note_error(Family& family, Term fails) {
    family.fails.back() = terms_.any({family.fails.back(), terms_.all({family.guard, fails})});
    if (is_in_comprehension_) family.list_fails = terms_.any({family.list_fails, terms_.all({family.guard, fails})});
  }

  Symbolic evaluate(Family& family, const Expr& expr) { return evaluate(family, expr, evaluator_); }
  Symbolic evaluate(Family& family, const Expr& expr, SymbolicEvaluator& scope) {
    Failures failures(terms_);
    Symbolic value = failures.open(scope.under(family.guard, expr));
    note_error(family, failures.where());
    return value;
  }

  void bind_from(std::size_t next, Family family) {
    if (next == move_.binders.size()) return finish(std::move(family));
    for (Binding& item : items_of(std::move(family), move_.binders[next].list, evaluator_)) {
      evaluator_.bind(move_.binders[next], std::move(item.value));
      bind_from(next + 1, std::move(item.family));
    }
  }

  // The items are all found before any is used, since later binders may take over the slots of a comprehension.
  std::vector<Binding> items_of(Family family, const Expr& list, SymbolicEvaluator& scope) {
    if (list.kind == ExprKind::kRange) {
      const Term low = evaluate(family, list.operands[0], scope).term;
      const Term high = evaluate(family, list.operands[1], scope).term;
      const Interval last = bound(Op::kSubtract, terms_[high].range, terms_[low].range);
      if (last.high < 0) {
        keep_errors(std::move(family));
        return {};
      }
      if (!is_point(last) || !terms_.constant_of(low) || last.high >= longest_unrolled_)
        return {with_loop(std::move(family), low, high)};
    }
    if (list.kind == ExprKind::kBuiltin && list.builtin == Builtin::kDivisors) {
      if (std::optional<Binding> loop = loop_over_divisors(family, list.operands[0], scope)) return {std::move(*loop)};
    }
    const bool has_parts = list.kind == ExprKind::kComprehension || list.kind == ExprKind::kIf ||
                           (list.kind == ExprKind::kLet && !grid_.game().rules->lets[list.number].is_recursive);
    if (has_parts && !is_short(family, list, scope)) {
      const bool was_in_comprehension = is_in_comprehension_;
      is_in_comprehension_ |= list.kind == ExprKind::kComprehension;
      std::optional<std::vector<Binding>> parts;
      try {
        parts = items_by_parts(family, list, scope);
      } catch (const NotSymbolic&) {
        // The whole may still be a constant.
      }
      is_in_comprehension_ = was_in_comprehension;
      if (parts) return std::move(*parts);
    }
    if (std::optional<Binding> loop = loop_over_long_list(family, list, scope)) return {std::move(*loop)};
    const Symbolic items = evaluate(family, list, scope);
    keep_errors(family);
    if (items.items.size() > kMaxUnrolled / source_.piles.size() && list.kind != ExprKind::kRange) {
      const std::size_t listed = std::min(items.items.size() * source_.piles.size(), kMaxListed / grid_.plane_count());
      most_tried_ = std::max(most_tried_, listed);
    }
    std::vector<Binding> bindings;
    for (const Symbolic& item : items.items) {
      Family narrowed = family;
      narrowed.guard = terms_.all({family.guard, item.present});
      if (narrowed.guard != kFalse) bindings.push_back({std::move(narrowed), item});
    }
    return bindings;
  }

  // To try each number up to n beats factoring n at each cell only where many cells share it.
  std::optional<Binding> loop_over_divisors(Family family, const Expr& operand, SymbolicEvaluator& scope) {
    const Term whole = evaluate(family, operand, scope).term;
    const auto largest = static_cast<double>(terms_[whole].range.high);
    if (terms_.constant_of(whole) || largest < 1 || largest * largest > 4 * count_layout_cells(grid_.layout()))
      return std::nullopt;
    note_error(family, terms_.less(whole, kTrue));
    Binding divisor = with_loop(std::move(family), kTrue, whole);
    const Term rest = terms_.make(Op::kModulo, {whole, divisor.value.term});
    divisor.family.guard = terms_.all({divisor.family.guard, terms_.equal(rest, kFalse)});
    return divisor;
  }

  // A list that is too long to unroll is looked up at each index. Its item is then an amount like `r * r`.
  std::optional<Binding> loop_over_long_list(const Family& family, const Expr& list, SymbolicEvaluator& scope) {
    if (list.kind != ExprKind::kParam && list.kind != ExprKind::kList && list.kind != ExprKind::kLet)
      return std::nullopt;
    if (list.type.depth > 2 || list.type.element != Type::Element::kInteger) return std::nullopt;
    const std::optional<Value> known = scope.constant_value(list);
    if (!known) return std::nullopt;
    const auto& items = known->items();
    longest_list_ = std::max(longest_list_, items.size());
    if (items.size() <= longest_unrolled_list_) return std::nullopt;
    Binding item = with_loop(family, kTrue, terms_.constant(std::ssize(items)));
    const Term index = item.value.term;
    if (list.type.depth == 1) return Binding{std::move(item.family), number(terms_.item(*known, index))};
    std::vector<std::vector<Int>> columns(items[0].items().size());
    for (const Value& vector : items) {
      if (vector.items().size() != columns.size()) return std::nullopt;
      for (std::size_t i = 0; i < columns.size(); ++i) columns[i].push_back(vector.items()[i].number());
    }
    item.value = list_of({});
    for (std::vector<Int>& column : columns)
      item.value.items.push_back(number(terms_.make(Op::kItem, {index, terms_.list(std::move(column), 1)})));
    return item;
  }

  bool is_short(Family family, const Expr& list, SymbolicEvaluator& scope) {
    try {
      const std::vector<Symbolic> items = evaluate(family, list, scope).items;
      const auto varying = std::ranges::count_if(items, [](const Symbolic& item) { return item.present != kTrue; });
      return varying <= longest_unrolled_ && items.size() <= kMaxUnrolled;
    } catch (const NotSymbolic&) {
      return false;
    }
  }

  // Looks into a list for its ranges, which then become loops of the family.
  std::vector<Binding> items_by_parts(Family family, const Expr& list, SymbolicEvaluator& scope) {
    if (list.kind == ExprKind::kLet) {
      SymbolicEvaluator inner = grid_.evaluator_at(source_);
      inner.assume(valid_);
      for (int slot = 0; slot < std::ssize(list.operands); ++slot)
        inner.bind(slot, evaluate(family, list.operands[slot], scope));
      return items_of(std::move(family), grid_.game().rules->lets[list.number].body, inner);
    }
    std::vector<Binding> bindings;
    if (list.kind == ExprKind::kComprehension) {
      add_elements(std::move(family), list, 0, scope, bindings);
      return bindings;
    }
    const Term condition = evaluate(family, list.operands[0], scope).term;
    keep_errors(family);
    for (const bool holds : {true, false}) {
      Family branch = family;
      branch.guard = terms_.all({family.guard, holds ? condition : terms_.negation(condition)});
      if (branch.guard != kFalse)
        std::ranges::move(items_of(std::move(branch), list.operands[holds ? 1 : 2], scope),
                          std::back_inserter(bindings));
    }
    return bindings;
  }

  void add_elements(Family family, const Expr& list, std::size_t next, SymbolicEvaluator& scope,
                    std::vector<Binding>& bindings) {
    if (next < list.binders.size()) {
      for (Binding& item : items_of(std::move(family), list.binders[next].list, scope)) {
        scope.bind(list.binders[next], std::move(item.value));
        add_elements(std::move(item.family), list, next + 1, scope, bindings);
      }
      return;
    }
    if (++elements_ > most_tried_) throw NotSymbolic();
    if (list.operands.size() > 1) {
      const Term is_kept = evaluate(family, list.operands[1], scope).term;
      family.guard = terms_.all({family.guard, is_kept});
    }
    if (family.guard == kFalse) return keep_errors(std::move(family));
    Symbolic value = evaluate(family, list.operands[0], scope);
    bindings.push_back({std::move(family), std::move(value)});
  }

  Binding with_loop(Family family, Term low, Term high) {
    if (family.loops.size() >= kMaxLoops / 2) throw NotSymbolic();
    // An interval as wide as the table keeps the simplifier from hiding the upper end, which a window needs.
    Interval range{terms_[low].range.low, terms_[high].range.high};
    for (const Axis& axis : grid_.layout().axes) range.high = std::max(range.high, axis.size);
    range.low = std::min(range.low, range.high - 1);
    const Term variable = terms_.variable(kFirstLoopSlot + static_cast<int>(family.loops.size()), range);
    family.loops.push_back({variable, low, high});
    family.fails.push_back(kFalse);
    return {std::move(family), number(variable)};
  }

  // A family with no move still has to report its errors.
  void keep_errors(Family family) {
    if (std::all_of(family.fails.begin(), family.fails.end(), [](Term fails) { return fails == kFalse; })) return;
    family.guard = kFalse;
    family.target = source_;
    families_.push_back(std::move(family));
  }

  void assign_pile(Family& family, std::vector<Term>& assigned, Term index, Term value) {
    note_error(family, terms_.negation(terms_.between(kTrue, index, terms_.constant(std::ssize(assigned)))));
    const Interval range = terms_[index].range;
    for (Int pile = std::max<Int>(range.low, 1) - 1; pile < std::min<Int>(range.high, std::ssize(assigned)); ++pile) {
      const Term is_chosen = terms_.equal(index, terms_.constant(pile + 1));
      note_error(family, terms_.all({is_chosen, assigned[pile]}));
      assigned[pile] = terms_.any({assigned[pile], is_chosen});
      family.target.piles[pile] = terms_.select(is_chosen, value, family.target.piles[pile]);
    }
  }

  // Returns which states are `any`.
  std::vector<bool> assign(Family& family) {
    std::vector<Term> assigned(source_.piles.size(), kFalse);
    std::vector<bool> is_set(source_.state.size());
    std::vector<bool> is_any(source_.state.size());
    for (const Assignment& assignment : move_.assignments) {
      const Symbolic value = assignment.value ? evaluate(family, *assignment.value) : Symbolic{};
      if (assignment.target == Assignment::Target::kPile) {
        assign_pile(family, assigned, evaluate(family, assignment.pile).term, value.term);
      } else if (assignment.target == Assignment::Target::kAllPiles) {
        if (fixed_items(value).size() != assigned.size()) throw NotSymbolic();
        for (Int pile = 0; pile < std::ssize(assigned); ++pile) {
          assign_pile(family, assigned, terms_.constant(pile + 1), value.items[pile].term);
        }
      } else {
        if (is_set[assignment.state]) throw NotSymbolic();
        is_set[assignment.state] = true;
        is_any[assignment.state] = !assignment.value;
        if (assignment.value) family.target.state[assignment.state] = value;
      }
    }
    return is_any;
  }

  // The list of a state that is `any` needs no check: its errors are those of the target, which Grid::faulty has.
  void check_states(Family& family, const std::vector<bool>& is_any) {
    const Term has_piles = grid_.has_no_negative_pile(family.target);
    SymbolicEvaluator after = grid_.evaluator_at(family.target);
    after.assume(terms_.all({family.guard, has_piles}));
    for (std::size_t state = 0; state < is_any.size(); ++state) {
      if (is_any[state]) continue;
      Failures failures(terms_);
      const Expr& list = grid_.game().rules->states[state].list;
      const Term is_listed = failures.open(after.membership(family.target.state[state], list)).term;
      note_error(family, terms_.all({has_piles, terms_.any({failures.where(), terms_.negation(is_listed)})}));
    }
  }

  // For `any`. A value that is not in the state's list is no position, and so no option.
  void loop_along(Family& family, const Axis& axis) {
    const RuleFile& rules = *grid_.game().rules;
    if (reads_piles(reads_of(rules, rules.states[axis.index].list))) throw NotSymbolic();
    Binding any = with_loop(std::move(family), terms_.constant(axis.low), terms_.constant(axis.low + (axis.size - 1)));
    family = std::move(any.family);
    family.target.state[axis.index] = std::move(any.value);
  }

  void find_landings(Family& family, std::vector<bool> is_free) {
    const Layout& layout = grid_.layout();
    for (const Axis& axis : layout.axes) {
      if (axis.is_state && is_free[axis.index]) loop_along(family, axis);
      if (axis.is_state) is_free[axis.index] = true;
    }
    std::vector<Value> fixed;
    for (std::size_t state = 0; state < is_free.size(); ++state) {
      if (is_free[state]) continue;
      std::optional<Value> value = evaluator_.to_value(family.target.state[state]);
      if (!value) return find_varying_landings(family, is_free);
      fixed.push_back(std::move(*value));
    }
    if (Planes planes = plane_sets_.with(is_free, fixed)) family.landings.push_back({kTrue, std::move(planes)});
  }

  void find_varying_landings(Family& family, const std::vector<bool>& is_free) {
    const Layout& layout = grid_.layout();
    if (layout.planes.size() * layout.planes.size() > kMaxPairs) throw NotSymbolic();
    std::vector<std::map<Value, Term>> matches(is_free.size());
    std::map<Term, std::vector<std::size_t>> planes_by_condition;
    for (std::size_t plane = 0; plane < layout.planes.size(); ++plane) {
      Term when = kTrue;
      for (std::size_t state = 0; state < is_free.size() && when != kFalse; ++state) {
        if (is_free[state]) continue;
        const Value& value = layout.planes[plane][state];
        const auto [match, is_new] = matches[state].try_emplace(value);
        if (is_new) match->second = evaluator_.equal(family.target.state[state], evaluator_.from_value(value));
        when = match->second == kFalse ? kFalse : terms_.all({when, match->second});
      }
      if (when != kFalse) planes_by_condition[when].push_back(plane);
    }
    for (auto& [when, planes] : planes_by_condition)
      family.landings.push_back({when, std::make_shared<const std::vector<std::size_t>>(std::move(planes))});
  }

  // Where a state's list depends on the piles, a move out of the layout may lead to a state that has no plane yet.
  void check_landings(Family& family) {
    const RuleFile& rules = *grid_.game().rules;
    const auto varies = [&](const State& state) { return reads_piles(reads_of(rules, state.list)); };
    if (std::ranges::none_of(rules.states, varies)) return;
    std::vector<Term> misses{grid_.has_no_negative_pile(family.target)};
    for (const Landing& landing : family.landings) misses.push_back(terms_.negation(landing.when));
    note_error(family, terms_.all(std::move(misses)));
  }

  void finish(Family family) {
    pulse();
    if (++tried_ > most_tried_) throw NotSymbolic();
    if (move_.condition) family.guard = terms_.all({family.guard, evaluate(family, *move_.condition).term});
    if (family.guard == kFalse) return keep_errors(std::move(family));
    family.target = source_;
    const std::vector<bool> is_any = assign(family);
    if (grid_.has_no_negative_pile(family.target) == kFalse) return keep_errors(std::move(family));
    check_states(family, is_any);
    find_landings(family, is_any);
    check_landings(family);
    families_.push_back(std::move(family));
  }

  Grid& grid_;
  PlaneSets& plane_sets_;
  Terms& terms_;
  const Move& move_;
  SymbolicPosition source_;
  SymbolicEvaluator evaluator_;
  Int longest_unrolled_;
  std::size_t longest_unrolled_list_;
  std::size_t longest_list_ = 0;
  std::vector<Family> families_;
  Term valid_;
  bool is_in_comprehension_ = false;
  std::size_t tried_ = 0;
  std::size_t elements_ = 0;
  std::size_t most_tried_ = kMaxUnrolled;
};

}  // namespace

std::optional<std::vector<Family>> unroll_move(Grid& grid, PlaneSets& plane_sets, const Move& move, std::size_t plane,
                                               Int longest_unrolled) {
  assert(plane < grid.plane_count());
  // Where a statement has too many families, loops over its constant lists make them fewer.
  for (const std::size_t longest_list : {kLongList, kShortList}) {
    Unroller unroller(grid, plane_sets, move, plane, longest_unrolled, longest_list);
    try {
      return unroller.run();
    } catch (const NotSymbolic&) {
      if (unroller.longest_list() <= kShortList) break;
    }
  }
  return std::nullopt;
}

}  // namespace bouton
