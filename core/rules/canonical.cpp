// Stored tables and checkpoints are matched by this text, so it must not change from one release to the next.
#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <map>

#include "core/rules/parser.h"
#include "core/rules/spellings.h"
#include "core/rules/types.h"

namespace bouton {
namespace {

constexpr std::array kHeads{BOUTON_EXPR_KINDS(BOUTON_SPELLING)};

// Writes prefix notation. Binders are known by slot, and lets by the order of their first use.
class CanonicalWriter {
 public:
  explicit CanonicalWriter(const RuleFile& rules) : rules_(rules) {}

  std::string write_rules() {
    text_ = fmt::format("piles {}..{}", rules_.min_piles, rules_.max_piles ? std::to_string(*rules_.max_piles) : "");
    if (rules_.is_heap_game) text_ = "heap";
    for (const Param& param : rules_.params) {
      write_statement("param " + param.name, param.initial);
      write_condition(param.condition);
    }
    for (const State& state : rules_.states)
      write_statement((state.is_pointer ? "pointer " : "state ") + state.name, state.list);
    for (const Expr& requirement : rules_.requirements) write_statement("require", requirement);
    if (rules_.terminal) write_statement("terminal", *rules_.terminal);
    for (const Move& move : rules_.moves) write_move(move);
    // Writing a let may add to the list.
    for (std::size_t written = 0; written < used_lets_.size();) {
      const Let& let = rules_.lets[used_lets_[written]];
      write_statement(fmt::format("let {} of {}", written++, let.arguments.size()), let.body);
    }
    return text_ + "\n";
  }

 private:
  void write_statement(const std::string& head, const Expr& expr) {
    text_ += "\n" + head;
    write(expr);
  }

  void write_condition(const std::optional<Expr>& condition) {
    if (!condition) return;
    text_ += " where";
    write(*condition);
  }

  void write_binders(const std::vector<Binder>& binders) {
    for (const Binder& binder : binders) {
      text_ += binder.parts == 0 ? " for" : fmt::format(" for-parts {}", binder.parts);
      write(binder.list);
    }
  }

  void write_move(const Move& move) {
    text_ += "\nmove";
    write_binders(move.binders);
    write_condition(move.condition);
    for (const Assignment& assignment : move.assignments) {
      if (assignment.target == Assignment::Target::kPile) {
        text_ += " set-pile";
        write(assignment.pile);
      } else {
        text_ += assignment.target == Assignment::Target::kState ? fmt::format(" set-state {}", assignment.state)
                                                                 : " set-piles";
      }
      if (assignment.value) {
        write(*assignment.value);
      } else {
        text_ += " any";
      }
    }
  }

  // The copies of a function differ only in their types.
  std::size_t number_of_let(Int copy) {
    const std::size_t let = rules_.lets[static_cast<std::size_t>(copy)].original;
    const auto [entry, is_new] = let_numbers_.emplace(let, used_lets_.size());
    if (is_new) used_lets_.push_back(let);
    return entry->second;
  }

  void write_head(const Expr& expr) {
    text_ += kHeads.at(static_cast<std::size_t>(expr.kind));
    if (expr.kind == ExprKind::kParam || expr.kind == ExprKind::kState || expr.kind == ExprKind::kLocal) {
      text_ += fmt::format(" {}", expr.number);
    }
    if (expr.kind == ExprKind::kOther) text_ += fmt::format(" {}", expr.number);
    if (expr.kind == ExprKind::kLet) text_ += fmt::format(" {}", number_of_let(expr.number));
    if (expr.kind == ExprKind::kBuiltin) text_ += fmt::format(" {}", spelling(expr.builtin));
    if (expr.is_generator) text_ += " lazily";
    for (const Operator op : expr.operators) text_ += fmt::format(" {}", spelling(op));
  }

  void write(const Expr& expr) {
    if (expr.kind == ExprKind::kLiteral) {
      text_ += expr.type == kTruthType ? fmt::format(" {}", expr.number != 0) : fmt::format(" {}", expr.number);
    } else if (expr.kind == ExprKind::kPile) {
      text_ += fmt::format(" (index (a) {})", expr.number + 1);
    } else {
      text_ += " (";
      write_head(expr);
      write_binders(expr.binders);
      for (const Expr& operand : expr.operands) write(operand);
      text_ += ")";
    }
  }

  const RuleFile& rules_;
  std::string text_;
  std::map<std::size_t, std::size_t> let_numbers_;
  std::vector<std::size_t> used_lets_;
};

}  // namespace

std::string canonical_rules(const RuleFile& rules) { return CanonicalWriter(rules).write_rules(); }

}  // namespace bouton
