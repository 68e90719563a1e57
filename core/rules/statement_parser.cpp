#include "core/rules/statement_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>

#include "core/base/suggest.h"
#include "core/rules/expression_parser.h"
#include "core/rules/heap_parser.h"
#include "core/rules/limits.h"
#include "core/rules/types.h"

namespace bouton {
namespace {

// As a follower, the end of the statement.
constexpr std::string_view kEnd;

// An empty list that a param or a state starts from is one of integers.
void settle_on_integers(Expr& expr, std::string_view what) {
  if (expr.type.element == Type::Element::kTruth) {
    throw RuleError(expr.where, fmt::format("{} holds integers, not truth values: use 0 and 1", what));
  }
  expr.type.element = Type::Element::kInteger;
}

class StatementParser {
 public:
  StatementParser(FileContext& file, TokenStream& tokens)
      : file_(file),
        rules_(file.rules),
        scope_(file.scope),
        tokens_(tokens),
        start_(tokens.here()),
        checker_(file.rules, tokens.at("claim") ? TypeChecker::Context::kClaim : TypeChecker::Context::kRules,
                 &file.lets) {}

  void parse() {
    struct Kind {
      std::string_view keyword;
      void (StatementParser::*parse)();
      bool is_single;
    };
    static constexpr auto kKinds = std::to_array<Kind>({
        {"game", &StatementParser::game, true},
        {"about", &StatementParser::about, true},
        {"piles", &StatementParser::piles, true},
        {"symmetric", &StatementParser::symmetric, true},
        {"param", &StatementParser::param, false},
        {"pointer", &StatementParser::pointer, true},
        {"state", &StatementParser::state, false},
        {"require", &StatementParser::require, false},
        {"terminal", &StatementParser::terminal, false},
        {"heap", &StatementParser::heap, true},
        {"let", &StatementParser::let, false},
        {"move", &StatementParser::move, false},
        {"claim", &StatementParser::claim, false},
    });
    for (const Kind& kind : kKinds) {
      if (!tokens_.accept(kind.keyword)) continue;
      if (!file_.seen.emplace(kind.keyword).second && kind.is_single) {
        throw RuleError(start_, fmt::format("a game has at most one '{}' statement", kind.keyword));
      }
      (this->*kind.parse)();
      tokens_.expect_end();
      scope_.keep_locals(0);
      return;
    }
    if (tokens_.peek().kind == Token::Kind::kWord) tokens_.fail_unknown_statement();
    tokens_.fail_expected("a statement such as 'game', 'piles' or 'move'");
  }

 private:
  // What follows is looked at before any type, since a stray word cuts an expression short and makes its type wrong
  // too.
  Expr expression_before(std::initializer_list<std::string_view> followers) {
    Expr expr = parse_expression(tokens_, scope_);
    if (std::none_of(followers.begin(), followers.end(), [&](std::string_view text) { return tokens_.at(text); })) {
      if (followers.begin()->empty()) tokens_.expect_end();
      tokens_.expect(*followers.begin());
    }
    return expr;
  }

  Expr condition_before(std::string_view follower, std::string_view role) {
    Expr condition = expression_before({follower});
    checker_.expect(condition, kTruthType, role);
    return condition;
  }

  std::string label(std::string_view what) {
    std::string text;
    do {
      const Token::Kind kind = tokens_.peek().kind;
      if (kind != Token::Kind::kWord && kind != Token::Kind::kNumber) {
        tokens_.fail_expected(fmt::format("a name for the {}, of letters, digits and hyphens", what));
      }
      text += (text.empty() ? "" : "-") + tokens_.take().text;
    } while (tokens_.accept("-"));
    return text;
  }

  void game() {
    rules_.name = label("game");
    if (!tokens_.at_end() && !tokens_.peek().starts_line)
      tokens_.fail("a game's name has only letters, digits and hyphens");
  }

  void about() {
    if (tokens_.peek().kind != Token::Kind::kString) tokens_.fail_expected("text in double quotes");
    rules_.about = tokens_.take().text;
  }

  int pile_count() {
    const Location where = tokens_.here();
    const Int count = tokens_.take_number();
    if (count < 1 || count > kMaxPiles) throw RuleError(where, fmt::format("a game has from 1 to {} piles", kMaxPiles));
    return static_cast<int>(count);
  }

  void piles() {
    if (tokens_.peek().kind == Token::Kind::kNumber) {
      rules_.max_piles = rules_.min_piles = pile_count();
      if (!tokens_.accept("..")) return;
      rules_.max_piles.reset();
      if (tokens_.peek().kind == Token::Kind::kNumber) rules_.max_piles = pile_count();
      if (rules_.max_piles.value_or(kMaxPiles) < rules_.min_piles) {
        throw RuleError(start_, "this range allows no pile count: put the smaller count first");
      }
      return;
    }
    if (tokens_.peek().kind != Token::Kind::kWord) tokens_.fail_expected("a count, a range such as 1.., or names");
    do {
      if (rules_.pile_names.size() == kMaxPiles) tokens_.fail(fmt::format("a game has at most {} piles", kMaxPiles));
      rules_.pile_names.push_back(scope_.take_global_name(tokens_));
      scope_.declare(rules_.pile_names.back(), ExprKind::kPile, rules_.pile_names.size() - 1);
    } while (tokens_.accept(","));
    rules_.max_piles = rules_.min_piles = static_cast<int>(rules_.pile_names.size());
  }

  void symmetric() { rules_.symmetric = start_; }

  void expect_constant(const Expr& expr) const {
    if (reads_position(reads_of(rules_, expr))) {
      throw RuleError(expr.where, "a param is a constant, so it cannot depend on the piles or the state: use 'let'");
    }
  }

  void param() {
    Param param;
    param.where = tokens_.here();
    param.name = scope_.take_global_name(tokens_);
    tokens_.expect("=");
    param.initial = expression_before({kEnd, "where"});
    checker_.check(param.initial);
    settle_on_integers(param.initial, "a param");
    expect_constant(param.initial);
    scope_.declare(param.name, ExprKind::kParam, rules_.params.size());
    rules_.params.push_back(std::move(param));
    if (!tokens_.accept("where")) return;
    Expr condition = condition_before(kEnd, "what follows 'where'");
    expect_constant(condition);
    rules_.params.back().condition = std::move(condition);
  }

  void add_state(bool is_pointer) {
    State state;
    state.where = tokens_.here();
    state.name = scope_.take_global_name(tokens_);
    state.is_pointer = is_pointer;
    if (!is_pointer) tokens_.expect("in");
    state.list = is_pointer ? make_pair(ExprKind::kRange, make_leaf(ExprKind::kLiteral, state.where, 1),
                                        make_leaf(ExprKind::kPileCount, state.where))
                            : expression_before({kEnd});
    if (rules_.states.size() == kMaxStates)
      throw RuleError(start_, fmt::format("a game has at most {} states", kMaxStates));
    state.list.type = checker_.expect(state.list, kAnyListType, "what follows 'in'");
    settle_on_integers(state.list, "a state");
    if (state.list.type.depth > 2) throw RuleError(state.list.where, "a state is an integer or a list of integers");
    if (!reads_of(rules_, state.list).states.empty()) {
      throw RuleError(state.list.where,
                      "the list of a state cannot depend on other state: use 'require' to relate them");
    }
    scope_.declare(state.name, ExprKind::kState, rules_.states.size());
    rules_.states.push_back(std::move(state));
  }

  void pointer() { add_state(true); }

  void state() { add_state(false); }

  void require() { rules_.requirements.push_back(condition_before(kEnd, "what follows 'require'")); }

  void terminal() {
    Expr condition = condition_before(kEnd, "what follows 'terminal'");
    if (!rules_.terminal) {
      rules_.terminal = std::move(condition);
    } else if (rules_.terminal->kind == ExprKind::kOr) {
      rules_.terminal->operands.push_back(std::move(condition));
    } else {
      rules_.terminal = make_pair(ExprKind::kOr, std::move(*rules_.terminal), std::move(condition));
      rules_.terminal->type = kTruthType;
    }
  }

  void heap() {
    rules_.pile_names.push_back(scope_.take_global_name(tokens_));
    scope_.declare(rules_.pile_names.back(), ExprKind::kPile, 0);
    rules_.max_piles = 1;
    if (tokens_.at(",")) tokens_.fail("'heap' takes one name: that of the heap which a move changes");
  }

  // Its types are checked once every function that it calls is declared.
  void let() {
    const std::size_t index = file_.next_let++;
    Let& let = rules_.lets[index];
    let.where = tokens_.here();
    let.name = scope_.take_global_name(tokens_);
    // A function is in scope in its own body. A plain definition is not, so it can use the built-in that it hides.
    const bool is_function = tokens_.accept("(");
    if (is_function) {
      scope_.declare(let.name, ExprKind::kLet, index);
      if (tokens_.at(")")) tokens_.fail("a definition without arguments needs no brackets");
      do {
        if (scope_.local_count() == kMaxArguments)
          tokens_.fail(fmt::format("a function has at most {} arguments", kMaxArguments));
        scope_.push_local(scope_.take_local_name(tokens_));
        let.arguments.push_back(kIntegerType);
      } while (tokens_.accept(","));
      tokens_.expect(")");
    }
    tokens_.expect("=");
    scope_.allow_looking_ahead(is_function);
    let.body = expression_before({kEnd});
    scope_.allow_looking_ahead(false);
    let.stage = Let::Stage::kParsed;
    if (!is_function) scope_.declare(let.name, ExprKind::kLet, index);
  }

  void move() {
    Move move;
    move.where = start_;
    if (tokens_.accept("for")) move.binders = parse_binders(tokens_, scope_);
    if (!tokens_.at("where") && !tokens_.at(":"))
      tokens_.fail_expected(move.binders.empty() ? "'for', 'where' or ':'" : "'where' or ':'");
    for (Binder& binder : move.binders) checker_.bind(binder);
    if (tokens_.accept("where")) move.condition = condition_before(":", "what follows 'where'");
    tokens_.expect(":");
    if (at_leave(tokens_, rules_, scope_)) {
      move.assignments.push_back(parse_leave(tokens_, scope_, checker_));
    } else {
      do {
        move.assignments.push_back(assignment());
      } while (tokens_.accept(","));
    }
    move.text = tokens_.text_since(0);
    rules_.moves.push_back(std::move(move));
  }

  // Returns the expression that reads the target.
  Expr assignment_target(Assignment& assignment) {
    if (tokens_.peek().kind != Token::Kind::kWord) tokens_.fail_expected("a pile or a state to assign to");
    const auto meaning = scope_.find(tokens_.peek().text);
    if (!meaning) scope_.fail_unknown(tokens_);
    Expr target = make_leaf(meaning->kind, assignment.where, meaning->number);
    if (target.kind != ExprKind::kPiles && target.kind != ExprKind::kPile && target.kind != ExprKind::kState) {
      tokens_.fail(
          fmt::format("{} is neither a pile nor a state, so a move cannot assign to it", quote(tokens_.peek().text)));
    }
    if (rules_.is_heap_game && target.kind == ExprKind::kPiles) fail_assigns_heaps(tokens_, rules_);
    tokens_.take();
    if (target.kind == ExprKind::kState) {
      assignment.target = Assignment::Target::kState;
      assignment.state = static_cast<int>(target.number);
    } else if (target.kind == ExprKind::kPile) {
      assignment.pile = make_leaf(ExprKind::kLiteral, assignment.where, target.number + 1);
    } else if (tokens_.accept("[")) {
      assignment.pile = expression_before({"]"});
      tokens_.take();
      checker_.expect(assignment.pile, kIntegerType, "an index");
      target = make_pair(ExprKind::kIndex, std::move(target), assignment.pile);
    } else {
      assignment.target = Assignment::Target::kAllPiles;
    }
    return target;
  }

  Assignment assignment() {
    Assignment assignment;
    assignment.where = tokens_.here();
    Expr target = assignment_target(assignment);
    const Type type = checker_.check(target);
    if (!tokens_.at("=") && !tokens_.at("-=") && !tokens_.at("+=")) tokens_.fail_expected("'=', '-=' or '+='");
    if (!tokens_.at("=") && type.depth > 0) tokens_.fail("a list is assigned whole, with '='; for one pile write a[i]");
    const std::string& op = tokens_.take().text;
    if (tokens_.at("any") && !tokens_.at("(", 1)) {
      if (op != "=" || assignment.target != Assignment::Target::kState) {
        tokens_.fail(
            "only a state can be set to 'any'; for a pile, bind the amount, as in 'for t in 1..a[1]: a[1] -= t'");
      }
      tokens_.take();
      return assignment;
    }
    Expr value = expression_before({kEnd, ","});
    const bool joins_assignments = value.kind == ExprKind::kAnd;
    if (joins_assignments) throw RuleError(value.operands[1].where, "separate assignments with ',', not with 'and'");
    checker_.expect(value, type, "the value assigned");
    if (op != "=") {
      value = make_pair(ExprKind::kArithmetic, std::move(target), std::move(value));
      value.operators.push_back(op == "-=" ? Operator::kSubtract : Operator::kAdd);
    }
    assignment.value = std::move(value);
    return assignment;
  }

  void claim() {
    Claim claim;
    claim.where = start_;
    const Location name_location = tokens_.here();
    claim.name = label("claim");
    if (const std::string play = lower_case(claim.name); play == "normal" || play == "misere") {
      throw RuleError(name_location,
                      fmt::format("the claim needs a name before '{0}', as in 'claim my-guess {0}: ...'", play));
    }
    if (!tokens_.accept("normal") && tokens_.accept("misere")) claim.play = Play::kMisere;
    if (!file_.claims.emplace(claim.name, claim.play).second) {
      throw RuleError(name_location, fmt::format("there is already a claim named {}", quote(claim.name)));
    }
    if (tokens_.peek().kind == Token::Kind::kString) claim.source = tokens_.take().text;
    if (tokens_.accept("where")) {
      const std::size_t start = tokens_.position();
      claim.hypothesis = condition_before(":", "what follows 'where'");
      claim.hypothesis_text = tokens_.text_since(start);
      claim.uses_grundy = reads_of(rules_, *claim.hypothesis).grundy;
    }
    tokens_.expect(":");
    const std::size_t start = tokens_.position();
    claim.condition = condition_before(kEnd, "a claim");
    claim.condition_text = tokens_.text_since(start);
    claim.uses_grundy = claim.uses_grundy || reads_of(rules_, claim.condition).grundy;
    rules_.claims.push_back(std::move(claim));
  }

  FileContext& file_;
  RuleFile& rules_;
  Scope& scope_;
  TokenStream& tokens_;
  Location start_;
  TypeChecker checker_;
};

// Gives each let its place, so that a function can call one that comes later.
void announce_lets(FileContext& file, const std::vector<TokenStream>& statements) {
  for (const TokenStream& statement : statements) {
    if (!statement.at("let")) continue;
    Let& let = file.rules.lets.emplace_back();
    let.name = statement.peek(1).text;
    let.original = let.group = file.rules.lets.size() - 1;
    if (statement.at("(", 2)) file.scope.announce(let.name, let.original);
  }
}

}  // namespace

// While some function calls one that is not yet declared, the statements that declare no name wait for it.
void parse_statements(FileContext& file, std::vector<TokenStream> statements) {
  std::size_t defined = file.next_let;
  announce_lets(file, statements);
  std::vector<std::pair<TokenStream*, std::size_t>> waiting;  // with the declarations before each
  for (TokenStream& statement : statements) {
    const bool may_wait =
        statement.at("move") || statement.at("require") || statement.at("terminal") || statement.at("claim");
    if (may_wait && file.scope.awaits_function()) {
      waiting.emplace_back(&statement, file.scope.declarations());
      continue;
    }
    StatementParser(file, statement).parse();
    if (file.scope.awaits_function()) continue;
    while (defined < file.next_let) file.lets.define(defined++);
    for (const auto& [tokens, declarations] : std::exchange(waiting, {})) {
      file.scope.see_declarations(declarations);
      StatementParser(file, *tokens).parse();
    }
    file.scope.see_declarations();
  }
  assert(waiting.empty());
}

}  // namespace bouton
