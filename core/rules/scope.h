// What each name means at the place that is being parsed.
#pragma once

#include <cstddef>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/rules/syntax.h"
#include "core/rules/token_stream.h"

namespace bouton {

// The names that can be used at a point of a rule file.
class Scope {
 public:
  // What a name stands for, as Expr::kind and Expr::number.
  struct Meaning {
    ExprKind kind = ExprKind::kLiteral;
    Int number = 0;
  };

  static constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max();

  Scope();

  // Every name that the rules declare. A new `let`, a binder or an argument may hide one of their lets.
  explicit Scope(const RuleFile& rules);

  [[nodiscard]] std::optional<Meaning> find(const std::string& name) const;

  // Each takes a name that is free to be declared, and fails on any other token.
  std::string take_global_name(TokenStream& tokens) const;
  std::string take_local_name(TokenStream& tokens) const;

  void declare(const std::string& name, ExprKind kind, std::size_t number);

  // A function that the file declares further on. Only the body of a function may call it before then.
  void announce(const std::string& name, std::size_t let) { announced_.emplace(name, let); }
  void allow_looking_ahead(bool is_allowed) { looks_ahead_ = is_allowed; }
  std::optional<Meaning> look_ahead(const std::string& name);
  [[nodiscard]] bool awaits_function() const { return !awaited_.empty(); }

  // For a statement that is parsed out of turn: only the first `count` declarations are seen.
  [[nodiscard]] std::size_t declarations() const { return declarations_; }
  void see_declarations(std::size_t count = kAll) { seen_declarations_ = count; }

  void push_local(const std::string& name);
  [[nodiscard]] std::size_t local_count() const { return locals_.size(); }
  void keep_locals(std::size_t count) { locals_.resize(count); }

  // For the name under the cursor.
  [[noreturn]] void fail_unknown(const TokenStream& tokens) const;

 private:
  struct Global {
    Meaning meaning;
    bool may_be_hidden = false;
    std::size_t declaration = 0;
    std::optional<Meaning> hidden{};
  };

  std::map<std::string, Global> globals_;
  std::vector<std::string> locals_;
  std::size_t declarations_ = 0;
  std::size_t seen_declarations_ = kAll;
  std::map<std::string, std::size_t> announced_;
  std::set<std::string> awaited_;  // called, and not yet declared
  bool looks_ahead_ = false;
};

}  // namespace bouton
