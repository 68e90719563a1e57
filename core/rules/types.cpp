#include "core/rules/types.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include "core/base/stack.h"
#include "core/rules/let_checker.h"
#include "core/rules/limits.h"
#include "core/rules/spellings.h"

namespace bouton {
namespace {

Type list_of(Type item) { return {item.element, item.depth + 1}; }

std::string advice(const Expr& expr, Type wanted) {
  if (expr.type == kIntegerType && wanted == kTruthType) return "; compare it with something, as in x != 0";
  if (expr.type == kTruthType && wanted == kIntegerType) return "; to count it, write (if C then 1 else 0)";
  if (expr.type == kIntegerListType && wanted == list_of(kTruthType))
    return "; write a condition, as in x > 0 for x in a";
  if (expr.type == list_of(kTruthType) && wanted == kIntegerListType) return "; count(...) counts truth values";
  if (expr.kind == ExprKind::kLocal && expr.type.depth == 1 && wanted == kIntegerType) {
    return "; note that a range needs no brackets, since [1..3] is a list that holds a list";
  }
  return "";
}

Type fit(const Expr& expr, Type wanted, std::string_view role) {
  if (const auto type = common_type(expr.type, wanted)) return *type;
  throw RuleError(expr.where, fmt::format("{} must be {}, but this is {}{}", role, describe(wanted),
                                          describe(expr.type), advice(expr, wanted)));
}

void expect_arguments(const Expr& call, std::string_view name, std::size_t count) {
  if (call.operands.size() == count) return;
  throw RuleError(call.where, fmt::format("'{}' takes {} argument{}, not {}", name, count, count == 1 ? "" : "s",
                                          call.operands.size()));
}

}  // namespace

std::optional<Type> common_type(Type left, Type right) {
  if (left.element == Type::Element::kUnknown && left.depth <= right.depth) return right;
  if (right.element == Type::Element::kUnknown && right.depth <= left.depth) return left;
  if (left == right) return left;
  return std::nullopt;
}

Type item_type(Type list) { return {list.element, std::max(0, list.depth - 1)}; }

std::string describe(Type type) {
  if (type == kIntegerType) return "an integer";
  if (type == kTruthType) return "a truth value";
  if (type == kAnyType) return "a value";
  std::string text = "a list";
  for (int level = 1; level < type.depth; ++level) text += " of lists";
  if (type.element == Type::Element::kInteger) text += " of integers";
  if (type.element == Type::Element::kTruth) text += " of truth values";
  return text;
}

void fail_nested_too_deeply(const Location& where) {
  throw RuleError(where, fmt::format("with its lets written out this is nested too deeply: the limit is {} "
                                     "operations inside one another",
                                     kMaxExpressionDepth));
}

TypeChecker::TypeChecker(const RuleFile& rules, Context context, LetChecker* lets, std::vector<Type> arguments)
    : rules_(rules),
      context_(context),
      lets_(lets),
      is_in_function_(!arguments.empty()),
      locals_(std::move(arguments)) {}

void TypeChecker::reach(const Expr& expr, int depth) {
  deepest_ = std::max(deepest_, depth);
  if (depth > kMaxExpressionDepth) fail_nested_too_deeply(expr.where);
}

Type TypeChecker::check(Expr& expr) {
  const int outer_depth = depth_;
  reach(expr, ++depth_);
  expr.type = with_stack([&] { return infer(expr); });
  depth_ = outer_depth;
  return expr.type;
}

Type TypeChecker::expect(Expr& expr, Type wanted, std::string_view role) {
  check(expr);
  return fit(expr, wanted, role);
}

void TypeChecker::require_type(const Expr& checked, Type wanted, std::string_view role) { fit(checked, wanted, role); }

Type TypeChecker::expect_all(Expr& expr, Type wanted, std::string_view role) {
  for (Expr& operand : expr.operands) expect(operand, wanted, role);
  return wanted;
}

void TypeChecker::bind(Binder& binder) {
  Type item = item_type(expect(binder.list, kAnyListType, "what follows 'in'"));
  if (binder.parts > 0)
    item = item_type(item_type(fit(binder.list, list_of(kAnyListType), "after several names, what follows 'in'")));
  locals_.resize(static_cast<std::size_t>(binder.slot));
  locals_.insert(locals_.end(), static_cast<std::size_t>(std::max(binder.parts, 1)), item);
  ++depth_;
}

Type TypeChecker::infer(Expr& expr) {
  const auto index = static_cast<std::size_t>(expr.number);
  switch (expr.kind) {
    case ExprKind::kLiteral:
    case ExprKind::kPileCount:
    case ExprKind::kPile:
      return expr.type;
    case ExprKind::kPiles:
      return kIntegerListType;
    case ExprKind::kParam:
      return rules_.params[index].initial.type;
    case ExprKind::kState:
      return item_type(rules_.states[index].list.type);
    case ExprKind::kLocal:
      return locals_[index];
    case ExprKind::kLet:
      return call(expr);
    case ExprKind::kIsP:
    case ExprKind::kIsN:
    case ExprKind::kGrundy:
      return outcome(expr);
    case ExprKind::kOther:
      return other_position(expr);
    case ExprKind::kIf:
      expect(expr.operands[0], kTruthType, "the condition of 'if'");
      return expect(expr.operands[2], check(expr.operands[1]), "like the 'then' part, the 'else' part");
    case ExprKind::kIff:
      return expect_all(expr, kTruthType, "each side of 'iff'");
    case ExprKind::kImplies:
      return expect_all(expr, kTruthType, "each side of 'implies'");
    case ExprKind::kOr:
      return expect_all(expr, kTruthType, "each side of 'or'");
    case ExprKind::kAnd:
      return expect_all(expr, kTruthType, "each side of 'and'");
    case ExprKind::kNot:
      return expect_all(expr, kTruthType, "what follows 'not'");
    case ExprKind::kCompare:
      return comparison(expr);
    case ExprKind::kIn:
      return membership(expr);
    case ExprKind::kRange:
      return list_of(expect_all(expr, kIntegerType, "each end of a range"));
    case ExprKind::kArithmetic:
      return arithmetic(expr);
    case ExprKind::kNegate:
      return expect_all(expr, kIntegerType, "an operand of arithmetic");
    case ExprKind::kIndex:
      return indexing(expr);
    case ExprKind::kList:
      return list(expr);
    case ExprKind::kComprehension:
      return comprehension(expr);
    case ExprKind::kBuiltin:
      break;
  }
  return builtin(expr);
}

Type TypeChecker::outcome(const Expr& expr) const {
  if (context_ != Context::kClaim) throw RuleError(expr.where, "only a claim may use P, N and G");
  return expr.kind == ExprKind::kGrundy ? kIntegerType : kTruthType;
}

// An argument or an index. In a function, one of no type may yet turn out to be a list. Elsewhere it is an item of an
// empty list, and counts as an integer, so that `[Q[i] for i in []]` is an empty list of Q's items.
Type TypeChecker::check_operand(Expr& expr) {
  const Type type = check(expr);
  return type == kAnyType && !is_in_function_ ? expr.type = kIntegerType : type;
}

Type TypeChecker::call(Expr& expr) {
  const auto called = [&]() -> const Let& { return rules_.lets[static_cast<std::size_t>(expr.number)]; };
  if (called().stage == Let::Stage::kAnnounced) {
    throw RuleError(expr.where, fmt::format("a param or a state needs '{}' before it is declared: move that 'let' up",
                                            called().name));
  }
  expect_arguments(expr, called().name, called().arguments.size());
  std::vector<Type> arguments;
  const bool takes_integers = rules_.lets[called().original].stage == Let::Stage::kChecked;
  for (Expr& operand : expr.operands) {
    arguments.push_back(takes_integers ? check_operand(operand) : check(operand));
    if (operand.type.depth == 0) fit(operand, kIntegerType, "an argument of a function, unless it is a list,");
  }
  // An argument of no type is an error or never ends, so the call is not made.
  if (std::ranges::count(arguments, kAnyType) > 0) {
    expr.number = static_cast<Int>(called().original);
    return kAnyType;
  }
  const std::optional<std::size_t> copy =
      lets_ != nullptr ? lets_->copy_for(expr, arguments) : find_copy(rules_, expr, arguments);
  expr.number = static_cast<Int>(copy.value());
  if (context_ != Context::kClaim && reads_results(called().reads))
    throw RuleError(expr.where, fmt::format("'{}' uses P, N or G, so only a claim may use it", called().name));
  reach(expr, depth_ + called().depth);
  return called().body.type;
}

Type TypeChecker::indexing(Expr& expr) {
  Expr& index = expr.operands[1];
  const int depth = check_operand(index).depth;
  fit(index, {Type::Element::kInteger, depth}, "an index");
  const Type one = item_type(expect(expr.operands[0], kAnyListType, "what is indexed"));
  return index.type == kAnyType ? kAnyType : Type{one.element, one.depth + depth};
}

Type TypeChecker::arithmetic(Expr& expr) {
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    Expr& operand = expr.operands[i];
    if (check(operand).depth > 0 && expr.operators[i == 0 ? 0 : i - 1] == Operator::kAdd) {
      throw RuleError(operand.where, fmt::format("an operand of arithmetic must be an integer, but this is {}; to put "
                                                 "lists one after another, write join(L, M)",
                                                 describe(operand.type)));
    }
    fit(operand, kIntegerType, "an operand of arithmetic");
  }
  return kIntegerType;
}

Type TypeChecker::comparison(Expr& expr) {
  for (Expr& operand : expr.operands) check(operand);
  for (std::size_t i = 0; i < expr.operators.size(); ++i) {
    const Operator op = expr.operators[i];
    if (op == Operator::kEqual || op == Operator::kNotEqual) {
      fit(expr.operands[i + 1], expr.operands[i].type,
          fmt::format("like its left side, the right side of '{}'", spelling(op)));
    } else {
      for (const std::size_t side : {i, i + 1}) {
        fit(expr.operands[side], kIntegerType, fmt::format("each side of '{}'", spelling(op)));
      }
    }
  }
  return kTruthType;
}

Type TypeChecker::membership(Expr& expr) {
  expect(expr.operands[1], list_of(check(expr.operands[0])), "what follows this 'in'");
  return kTruthType;
}

Type TypeChecker::list(Expr& expr) {
  Type item = kAnyType;
  for (Expr& operand : expr.operands) item = expect(operand, item, "like those before it, this item");
  return list_of(item);
}

Type TypeChecker::comprehension(Expr& expr) {
  for (Binder& binder : expr.binders) bind(binder);
  if (expr.operands.size() > 1) expect(expr.operands[1], kTruthType, "what follows 'where'");
  return list_of(check(expr.operands[0]));
}

Type TypeChecker::fold(Expr& expr, const std::string& role) {
  if (expr.operands.size() > 1) return expect_all(expr, kIntegerType, "when there are several, " + role);
  Expr& only = expr.operands.front();
  fit(only, check(only).depth == 0 ? kIntegerType : kIntegerListType, role);
  return kIntegerType;
}

Type TypeChecker::builtin(Expr& expr) {
  using enum BuiltinTraits::Form;
  const BuiltinTraits& function = traits_of(expr.builtin);
  const std::string role = fmt::format("an argument of '{}'", function.name);
  const bool takes_two = function.form == kOfTwo || function.form == kSubsets;
  if (!is_fold(expr.builtin) && function.form != kJoin) expect_arguments(expr, function.name, takes_two ? 2 : 1);
  Expr& first = expr.operands.front();
  switch (function.form) {
    case kFold:
    case kFoldOfSome:
    case kMex:
      return fold(expr, role);
    case kCount:
    case kQuantifier:
      expect(first, list_of(kTruthType), role);
      return function.form == kCount ? kIntegerType : kTruthType;
    case kLength:
      expect(first, kAnyListType, role);
      return kIntegerType;
    case kReorder:
      return expect(first, kAnyListType, role);
    case kSubsets:
      expect(expr.operands[1], kIntegerType, "the second argument of 'subsets'");
      return list_of(expect(first, kAnyListType, "the first argument of 'subsets'"));
    case kProduct:
      return expect(first, list_of(kAnyListType), role);
    case kJoin: {
      Type joined = kAnyListType;
      for (Expr& operand : expr.operands) joined = expect(operand, joined, role);
      return joined;
    }
    case kRotations:
      return list_of(expect(first, kAnyListType, role));
    case kDivisors:
      return list_of(expect(first, kIntegerType, role));
    case kTest:
      expect(first, kIntegerType, role);
      return kTruthType;
    case kOfOne:
    case kOfTwo:
      return expect_all(expr, kIntegerType, role);
  }
  unexpected_case();
}

}  // namespace bouton
