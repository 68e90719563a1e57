#include "core/rules/let_checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/restore.h"
#include "core/rules/expression_parser.h"
#include "core/rules/limits.h"
#include "core/rules/types.h"

namespace bouton {
namespace {

bool mark_recursion(Expr& expr, Int let) {
  expr.recurses = expr.kind == ExprKind::kLet && expr.number == let;
  for (Expr& operand : expr.operands) expr.recurses |= mark_recursion(operand, let);
  for (Binder& binder : expr.binders) expr.recurses |= mark_recursion(binder.list, let);
  return expr.recurses;
}

[[noreturn]] void fail_ever_deeper(const Let& let) {
  throw RuleError(let.where, fmt::format("'{}' has no one type: each call gives a deeper list", let.name));
}

}  // namespace

std::optional<std::size_t> find_copy(const RuleFile& rules, const Expr& call, const std::vector<Type>& arguments) {
  const std::size_t original = rules.lets[static_cast<std::size_t>(call.number)].original;
  if (rules.lets[original].arguments == arguments) return original;
  for (const std::size_t copy : rules.lets[original].copies) {
    if (rules.lets[copy].arguments == arguments) return copy;
  }
  return std::nullopt;
}

void LetChecker::define(std::size_t let) {
  if (rules_.lets[let].stage == Let::Stage::kChecked) return;
  try {
    settle(let);
  } catch (const RuleError&) {
    const std::size_t arity = rules_.lets[let].arguments.size();
    if (arity == 0) throw;
    Expr body = rules_.lets[let].body;
    TypeChecker(rules_, TypeChecker::Context::kClaim, this, std::vector(arity, kAnyType)).check(body);
  }
}

std::size_t LetChecker::copy_for(const Expr& call, const std::vector<Type>& arguments) {
  std::optional<std::size_t> copy = find_copy(rules_, call, arguments);
  if (!copy) {
    Let& original = rules_.lets[rules_.lets[static_cast<std::size_t>(call.number)].original];
    if (original.copies.size() == kMaxCopies) {
      throw RuleError(call.where, fmt::format("'{}' is called with too many types of arguments: the limit is {}",
                                              original.name, kMaxCopies));
    }
    Let let = original;
    let.stage = Let::Stage::kParsed;
    let.arguments = arguments;
    let.copies.clear();
    original.copies.push_back(*(copy = rules_.lets.size()));
    rules_.lets.push_back(std::move(let));
  }
  if (rules_.lets[*copy].stage == Let::Stage::kChecked) return *copy;
  if (pass_ < 0) {
    settle(*copy);
  } else {
    visit(*copy);
  }
  return *copy;
}

void LetChecker::settle(std::size_t let) {
  constexpr int kMaxPasses = 8;
  const Restore passes(pass_, 0);
  types_.clear();
  do {
    // A type may have to travel through each function of a group.
    if (pass_++ == kMaxPasses + static_cast<int>(kMaxGroup)) fail_ever_deeper(rules_.lets[let]);
    visits_.clear();
    open_.clear();
    has_cycle_ = has_changed_ = false;
    visit(let);
  } while (has_cycle_ && has_changed_);
  for (const auto& [visited, visit] : visits_) rules_.lets[visited].stage = Let::Stage::kChecked;
}

void LetChecker::visit(std::size_t let) {
  const auto [known, is_new] = visits_.emplace(let, Visit{visits_.size()});
  const Visit& own = known->second;
  if (!is_new) {
    if (!own.is_open) return;
    has_cycle_ = true;
    earliest_called_ = std::min(earliest_called_, own.order);
    return;
  }
  const Restore deeper(nesting_, nesting_ + 1);
  if (nesting_ > kMaxExpressionDepth) fail_nested_too_deeply(rules_.lets[let].where);
  const std::size_t outer_earliest = std::exchange(earliest_called_, own.order);
  open_.push_back(let);
  Type& type = types_.emplace(let, kAnyType).first->second;

  // Checking may add to the lets, so nothing refers into them meanwhile.
  Expr body = rules_.lets[let].body;
  rules_.lets[let].body.type = type;
  rules_.lets[let].depth = 0;
  TypeChecker checker(rules_, TypeChecker::Context::kClaim, this, rules_.lets[let].arguments);
  const Type found = checker.check(body);
  has_changed_ |= std::exchange(type, found) != found;
  Let& checked = rules_.lets[let];
  checked.is_recursive = mark_recursion(body, static_cast<Int>(let));
  checked.depth = checker.depth();
  checked.body = std::move(body);

  if (earliest_called_ == own.order) close_group(let);
  earliest_called_ = std::min(earliest_called_, outer_earliest);
}

// Each member reads all that any of them does.
void LetChecker::close_group(std::size_t first) {
  const auto start = std::find(open_.begin(), open_.end(), first);
  const std::vector<std::size_t> members(start, open_.end());
  open_.erase(start, open_.end());
  if (members.size() > kMaxGroup) {
    throw RuleError(rules_.lets[first].where,
                    fmt::format("too many functions call each other: the limit is {}", kMaxGroup));
  }
  Expr calls = make_leaf(ExprKind::kList, {});
  for (const std::size_t member : members) rules_.lets[member].reads = {};
  for (const std::size_t member : members) {
    Let& let = rules_.lets[member];
    if (members.size() > 1 && let.arguments.empty()) {
      throw RuleError(let.where, fmt::format("'{}' depends on itself, which only a function may", let.name));
    }
    calls.operands.push_back(let.body);
  }
  Reads reads = reads_of(rules_, calls);
  reads.locals.clear();
  for (const std::size_t member : members) {
    Let& let = rules_.lets[member];
    let.reads = reads;
    let.group = *std::ranges::min_element(members);
    let.is_mutual = members.size() > 1;
    let.is_recursive |= let.is_mutual;
    visits_.at(member).is_open = false;
  }
}

}  // namespace bouton
