#include "core/rules/expression_parser.h"

#include <fmt/format.h>

#include <utility>

#include "core/base/stack.h"
#include "core/rules/limits.h"
#include "core/rules/other_parser.h"
#include "core/rules/spellings.h"

namespace bouton {
namespace {

constexpr std::initializer_list<Operator> kComparisons = {Operator::kEqual,   Operator::kNotEqual,
                                                          Operator::kLess,    Operator::kLessEqual,
                                                          Operator::kGreater, Operator::kGreaterEqual};

Expr wrap(ExprKind kind, Location where, Expr operand) {
  Expr expr = make_leaf(kind, std::move(where));
  expr.operands.push_back(std::move(operand));
  return expr;
}

Expr start_with(ExprKind kind, Expr first) {
  Location where = first.where;
  return wrap(kind, std::move(where), std::move(first));
}

// Recursive descent, with a function for each level of binding.
class ExpressionParser {
 public:
  ExpressionParser(TokenStream& tokens, Scope& scope) : tokens_(tokens), scope_(scope) {}

  Expr expression() { return nested(&ExpressionParser::equivalence); }

  std::vector<Binder> binders() {
    std::vector<Binder> found;
    do {
      Binder binder;
      binder.slot = static_cast<int>(scope_.local_count());
      const std::vector<std::string> names = binder_names();
      if (names.size() > 1) binder.parts = static_cast<int>(names.size());
      tokens_.expect("in");
      binder.list = nested(&ExpressionParser::range);
      for (const std::string& name : names) scope_.push_local(name);
      found.push_back(std::move(binder));
    } while (tokens_.accept(","));
    return found;
  }

 private:
  using Level = Expr (ExpressionParser::*)();

  // They are in scope only after the binder's list.
  std::vector<std::string> binder_names() {
    const std::size_t outer_locals = scope_.local_count();
    const bool is_tuple = tokens_.accept("(");
    std::vector<std::string> names;
    do {
      if (scope_.local_count() >= kMaxNesting) {
        tokens_.fail(fmt::format("there are too many binders inside one another: the limit is {}", kMaxNesting));
      }
      names.push_back(scope_.take_local_name(tokens_));
      scope_.push_local(names.back());
    } while (is_tuple && tokens_.accept(","));
    if (is_tuple) tokens_.expect(")");
    if (!is_tuple && tokens_.at(",") && tokens_.peek(1).kind == Token::Kind::kWord) {
      tokens_.fail("expected 'in': to name the items of each list, write (s, t) in LIST");
    }
    scope_.keep_locals(outer_locals);
    return names;
  }

  void descend() {
    // The whole expression is level 0.
    if (nesting_++ > kMaxNesting) {
      tokens_.fail(fmt::format("this is nested too deeply: the limit is {} levels", kMaxNesting));
    }
  }

  Expr nested(Level level) {
    descend();
    Expr expr = with_stack([&] { return (this->*level)(); });
    --nesting_;
    return expr;
  }

  Expr equivalence() {
    Expr left = implication();
    if (!tokens_.accept("iff")) return left;
    Expr right = implication();
    if (tokens_.at("iff")) tokens_.fail("'iff' does not chain: use brackets, or join two of them with 'and'");
    return make_pair(ExprKind::kIff, std::move(left), std::move(right));
  }

  Expr implication() {
    Expr left = disjunction();
    if (!tokens_.accept("implies")) return left;
    return make_pair(ExprKind::kImplies, std::move(left), nested(&ExpressionParser::implication));
  }

  Expr disjunction() { return connective(ExprKind::kOr, "or", &ExpressionParser::conjunction); }

  Expr conjunction() { return connective(ExprKind::kAnd, "and", &ExpressionParser::negation); }

  Expr connective(ExprKind kind, std::string_view word, Level operand) {
    Expr first = (this->*operand)();
    if (!tokens_.at(word)) return first;
    Expr expr = start_with(kind, std::move(first));
    while (tokens_.accept(word)) expr.operands.push_back((this->*operand)());
    return expr;
  }

  Expr negation() {
    Location where = tokens_.here();
    if (!tokens_.accept("not")) return comparison();
    return wrap(ExprKind::kNot, std::move(where), nested(&ExpressionParser::negation));
  }

  Expr comparison() {
    const auto at_membership = [&] { return tokens_.at("in") || (tokens_.at("not") && tokens_.at("in", 1)); };
    const std::string unchained = "'in' does not chain with other comparisons: use brackets, or 'and'";
    Expr first = range();
    if (at_membership()) {
      Expr expr = membership(std::move(first));
      if (at_membership() || accept_operator(kComparisons)) tokens_.fail(unchained);
      return expr;
    }
    Expr expr = start_with(ExprKind::kCompare, std::move(first));
    while (const auto op = accept_operator(kComparisons)) {
      expr.operators.push_back(*op);
      expr.operands.push_back(range());
    }
    if (at_membership()) tokens_.fail(unchained);
    if (expr.operators.empty()) return std::move(expr.operands.front());
    return expr;
  }

  Expr membership(Expr element) {
    const bool is_negated = tokens_.accept("not");
    tokens_.expect("in");
    Expr expr = make_pair(ExprKind::kIn, std::move(element), range());
    if (is_negated) return start_with(ExprKind::kNot, std::move(expr));
    return expr;
  }

  Expr range() {
    Expr low = sum();
    if (!tokens_.accept("..")) return low;
    return make_pair(ExprKind::kRange, std::move(low), sum());
  }

  Expr sum() { return arithmetic({Operator::kAdd, Operator::kSubtract}, &ExpressionParser::product); }

  Expr product() {
    return arithmetic({Operator::kMultiply, Operator::kDivide, Operator::kModulo}, &ExpressionParser::signed_operand);
  }

  Expr arithmetic(std::initializer_list<Operator> operators, Level operand) {
    Expr first = (this->*operand)();
    std::optional<Operator> op = accept_operator(operators);
    if (!op) return first;
    Expr expr = start_with(ExprKind::kArithmetic, std::move(first));
    for (; op; op = accept_operator(operators)) {
      expr.operators.push_back(*op);
      expr.operands.push_back((this->*operand)());
    }
    return expr;
  }

  std::optional<Operator> accept_operator(std::initializer_list<Operator> operators) {
    for (const Operator op : operators) {
      std::string_view other = spelling(op);
      if (op == Operator::kEqual) other = "=";
      if (op == Operator::kModulo) other = "mod";
      if (tokens_.accept_as(other, spelling(op))) return op;
    }
    return std::nullopt;
  }

  Expr signed_operand() {
    Location where = tokens_.here();
    if (tokens_.accept("-"))
      return wrap(ExprKind::kNegate, std::move(where), nested(&ExpressionParser::signed_operand));
    Expr value = atom();
    const int outer_nesting = nesting_;
    while (tokens_.accept("[")) {
      value = make_pair(ExprKind::kIndex, std::move(value), expression());
      tokens_.expect("]");
      descend();
    }
    nesting_ = outer_nesting;
    return value;
  }

  Expr atom() {
    const Token& token = tokens_.peek();
    if (token.kind == Token::Kind::kNumber)
      return make_leaf(ExprKind::kLiteral, tokens_.where(token), tokens_.take_number());
    if (tokens_.accept("true") || tokens_.accept("false")) {
      Expr truth = make_leaf(ExprKind::kLiteral, tokens_.where(token), token.text == "true" ? 1 : 0);
      truth.type.element = Type::Element::kTruth;
      return truth;
    }
    if (tokens_.at("if")) return conditional();
    if (tokens_.at("[") || tokens_.at("{")) return list();
    if (tokens_.accept("(")) {
      if (tokens_.comprehension_ahead()) tokens_.fail("write a list in square brackets: [X for x in LIST]");
      Expr tuple = make_leaf(ExprKind::kList, tokens_.where(token));
      tuple.operands = items();
      tokens_.expect(")");
      return std::move(tuple.operands.size() == 1 ? tuple.operands.front() : tuple);
    }
    if (token.kind != Token::Kind::kWord || is_keyword(token.text)) tokens_.fail_expected("a value");
    if (at_other_position(tokens_)) return parse_other_position(tokens_, scope_, [&] { return expression(); });
    return name();
  }

  Expr conditional() {
    Expr expr = make_leaf(ExprKind::kIf, tokens_.here());
    for (const std::string_view word : {"if", "then", "else"}) {
      tokens_.expect(word);
      expr.operands.push_back(expression());
    }
    return expr;
  }

  Expr list() {
    const Location where = tokens_.here();
    const std::string_view closer = tokens_.at("{") ? "}" : "]";
    tokens_.accept_as("{", "[");
    Expr expr = make_leaf(ExprKind::kList, where);
    if (const auto for_position = tokens_.comprehension_ahead()) {
      if (closer == "}")
        throw RuleError(where, "there are no sets: write [X for x in LIST], a list that keeps repeats");
      expr = comprehension(*for_position, closer);
      expr.where = where;
    } else if (!tokens_.at(closer)) {
      expr.operands = items();
    }
    if (!tokens_.at(closer)) tokens_.fail_expected(quote(closer));
    tokens_.accept_as(closer, "]");
    return expr;
  }

  Expr name() {
    const Location where = tokens_.here();
    const std::string& word = tokens_.peek().text;
    const auto builtin = find_builtin(word);
    const bool is_call = tokens_.at("(", 1);
    auto meaning = scope_.find(word);
    if (!meaning && !builtin && is_call) meaning = scope_.look_ahead(word);
    const bool is_builtin =
        builtin && (!meaning || (is_call && meaning->kind == ExprKind::kLocal && outranks_locals(*builtin)));
    if (!meaning && !is_builtin) scope_.fail_unknown(tokens_);
    if (is_builtin && !is_call) tokens_.fail(fmt::format("'{0}' is a function: write {0}(...)", word));
    if (is_call && !is_builtin && meaning->kind != ExprKind::kLet) {
      tokens_.fail(fmt::format("{} is not a function{}", quote(word),
                               builtin ? " here: its declaration hides the built-in one, so rename it"
                                       : ": to multiply, write '*'; to take an item of a list, write [i]"));
    }
    tokens_.take();
    Expr expr = is_builtin ? make_leaf(ExprKind::kBuiltin, where) : make_leaf(meaning->kind, where, meaning->number);
    if (is_builtin) expr.builtin = *builtin;
    if (is_call) expr.operands = arguments();
    return expr;
  }

  std::vector<Expr> arguments() {
    tokens_.expect("(");
    std::vector<Expr> operands;
    if (const auto for_position = tokens_.comprehension_ahead()) {
      operands.push_back(comprehension(*for_position, ")"));
      operands.back().is_generator = true;
    } else {
      operands = items();
    }
    tokens_.expect(")");
    return operands;
  }

  std::vector<Expr> items() {
    std::vector<Expr> operands;
    do {
      operands.push_back(expression());
    } while (tokens_.accept(","));
    return operands;
  }

  // The element is written first but uses the binders, so it is parsed last. Leaves the cursor on the closer.
  Expr comprehension(std::size_t for_position, std::string_view closer) {
    Expr expr = make_leaf(ExprKind::kComprehension, tokens_.here());
    const std::size_t element_position = tokens_.position();
    const std::size_t outer_locals = scope_.local_count();
    tokens_.seek(for_position + 1);
    expr.binders = binders();
    expr.operands.resize(1);
    if (tokens_.accept("where")) expr.operands.push_back(expression());
    if (!tokens_.at(closer)) tokens_.fail_expected(quote(closer));
    const std::size_t end = tokens_.position();

    tokens_.seek(element_position);
    expr.operands.front() = expression();
    if (tokens_.position() != for_position) tokens_.fail_expected("'for'");
    tokens_.seek(end);
    scope_.keep_locals(outer_locals);
    return expr;
  }

  TokenStream& tokens_;
  Scope& scope_;
  int nesting_ = 0;
};

}  // namespace

Expr make_leaf(ExprKind kind, Location where, Int number) {
  Expr expr;
  expr.kind = kind;
  expr.where = std::move(where);
  expr.number = number;
  return expr;
}

Expr make_pair(ExprKind kind, Expr left, Expr right) {
  Expr expr = start_with(kind, std::move(left));
  expr.operands.push_back(std::move(right));
  return expr;
}

Expr parse_expression(TokenStream& tokens, Scope& scope) { return ExpressionParser(tokens, scope).expression(); }

std::vector<Binder> parse_binders(TokenStream& tokens, Scope& scope) {
  return ExpressionParser(tokens, scope).binders();
}

}  // namespace bouton
