#include "core/rules/other_parser.h"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "core/rules/expression_parser.h"

namespace bouton {
namespace {

bool at_result_letter(const TokenStream& tokens) { return tokens.at("P") || tokens.at("N") || tokens.at("G"); }

class OtherArguments {
 public:
  OtherArguments(TokenStream& tokens, const Scope& scope, FunctionRef<Expr()> expression)
      : tokens_(tokens), scope_(scope), expression_(expression) {}

  void parse() {
    if (tokens_.at(")")) tokens_.fail("give piles or states between the brackets, or leave the brackets out");
    if (tokens_.comprehension_ahead()) tokens_.fail("write a list in square brackets: [X for x in LIST]");
    do {
      if (tokens_.peek().kind == Token::Kind::kWord && tokens_.at("=", 1)) {
        named_state();
      } else {
        if (!states_.empty()) tokens_.fail("the piles come first, and then the states by name");
        piles_.push_back(expression_());
      }
    } while (tokens_.accept(","));
    tokens_.expect(")");
  }

  void append_to(Expr& other) {
    Expr piles = make_leaf(piles_.empty() ? ExprKind::kPiles : ExprKind::kList, other.where);
    piles.operands = std::move(piles_);
    other.operands.push_back(piles.operands.size() == 1 ? std::move(piles.operands[0]) : std::move(piles));
    for (Int state = 0; !states_.empty() && state <= states_.rbegin()->first; ++state) {
      const auto given = states_.find(state);
      other.operands.push_back(given != states_.end() ? std::move(given->second)
                                                      : make_leaf(ExprKind::kState, other.where, state));
    }
  }

 private:
  void named_state() {
    const std::string name = quote(tokens_.peek().text);
    const auto meaning = scope_.find(tokens_.peek().text);
    if (!meaning) scope_.fail_unknown(tokens_);
    if (meaning->kind != ExprKind::kState) {
      tokens_.fail(
          fmt::format("{} is not a state, and only states are given by name; the piles are given in order, as "
                      "in P(x + 1, y)",
                      name));
    }
    if (states_.contains(meaning->number)) tokens_.fail(fmt::format("{} is given twice", name));
    tokens_.take();
    tokens_.take();
    states_.emplace(meaning->number, expression_());
  }

  TokenStream& tokens_;
  const Scope& scope_;
  FunctionRef<Expr()> expression_;
  std::vector<Expr> piles_;
  std::map<Int, Expr> states_;
};

}  // namespace

bool at_other_position(const TokenStream& tokens) {
  return tokens.at(".", 1) || (at_result_letter(tokens) && tokens.at("(", 1));
}

Expr parse_other_position(TokenStream& tokens, const Scope& scope, FunctionRef<Expr()> expression) {
  Expr other = make_leaf(ExprKind::kOther, tokens.here());
  if (tokens.at(".", 1)) {
    other.number = number_of_convention(tokens.take().text == "normal" ? Play::kNormal : Play::kMisere);
    tokens.take();
    if (!at_result_letter(tokens)) tokens.fail_expected("P, N or G");
  }
  other.operands.push_back(make_leaf(scope.find(tokens.take().text).value().kind, other.where));
  OtherArguments arguments(tokens, scope, expression);
  if (tokens.accept("(")) arguments.parse();
  arguments.append_to(other);
  return other;
}

}  // namespace bouton
