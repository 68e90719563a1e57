// Every expression has one type, known before it is run, so that values need no tags and a mistake is found at once.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/rules/syntax.h"

namespace bouton {

inline constexpr Type kIntegerType{Type::Element::kInteger, 0};
inline constexpr Type kTruthType{Type::Element::kTruth, 0};
inline constexpr Type kIntegerListType{Type::Element::kInteger, 1};

// An unknown element stands for any type, lists included, so these two fit everything and every list.
inline constexpr Type kAnyType{Type::Element::kUnknown, 0};
inline constexpr Type kAnyListType{Type::Element::kUnknown, 1};

std::optional<Type> common_type(Type left, Type right);
Type item_type(Type list);

// "an integer", "a list of truth values".
std::string describe(Type type);

[[noreturn]] void fail_nested_too_deeply(const Location& where);

class LetChecker;

// Fills in Expr::type throughout the expressions of one statement.
class TypeChecker {
 public:
  // Only claims may use P, N and G, and the lets that use those. Any let is checked as a claim is.
  enum class Context { kRules, kClaim };

  // Without `lets`, each function must already have a copy for the arguments that it is called with.
  TypeChecker(const RuleFile& rules, Context context, LetChecker* lets = nullptr, std::vector<Type> arguments = {});

  Type check(Expr& expr);

  // `role` completes "... must be an integer".
  Type expect(Expr& expr, Type wanted, std::string_view role);

  // Checks the binder's list, and gives its slots a type.
  void bind(Binder& binder);

  // The greatest depth so far, as kMaxExpressionDepth counts it.
  [[nodiscard]] int depth() const { return deepest_; }

 private:
  void reach(const Expr& expr, int depth);
  Type infer(Expr& expr);
  Type expect_all(Expr& expr, Type wanted, std::string_view role);
  [[nodiscard]] Type outcome(const Expr& expr) const;
  static void require_type(const Expr& checked, Type wanted, std::string_view role);
  Type other_position(Expr& expr);  // in other_positions.cpp
  Type check_operand(Expr& expr);
  Type call(Expr& expr);
  Type indexing(Expr& expr);
  Type arithmetic(Expr& expr);
  Type comparison(Expr& expr);
  Type membership(Expr& expr);
  Type list(Expr& expr);
  Type comprehension(Expr& expr);
  Type builtin(Expr& expr);
  Type fold(Expr& expr, const std::string& role);

  const RuleFile& rules_;
  Context context_;
  LetChecker* lets_;
  bool is_in_function_;
  std::vector<Type> locals_;
  int depth_ = 0;
  int deepest_ = 0;
};

}  // namespace bouton
