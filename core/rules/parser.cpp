#include "core/rules/parser.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "core/base/encoding.h"
#include "core/base/plain_text.h"
#include "core/rules/expression_parser.h"
#include "core/rules/heap_parser.h"
#include "core/rules/limits.h"
#include "core/rules/statement_parser.h"
#include "core/rules/types.h"

namespace bouton {
namespace {

void check_size(const Source& source) {
  if (source.text.size() <= kMaxSourceBytes) return;
  throw InputError(
      fmt::format("{} is too large: the limit for rules is {} MB", plain_line(source.name), kMaxSourceBytes >> 20U));
}

std::shared_ptr<const Source> share(Source source) {
  check_size(source);
  source.text = decode_text(source.text);
  return std::make_shared<const Source>(std::move(source));
}

Expr parse_whole_expression(Source source, Scope scope) {
  const auto shared = share(std::move(source));
  TokenStream tokens(shared, tokenize(shared));
  Expr expr = parse_expression(tokens, scope);
  if (!tokens.at_end()) tokens.fail_expected("an operator or the end");
  return expr;
}

}  // namespace

Source read_source(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return read_source(file, path.string());
}

Source read_source(std::istream& file, std::string name) {
  Source source{std::move(name), ""};
  const auto failure = [&] {
    return fmt::format("cannot read {}: {}", plain_line(source.name), std::generic_category().message(errno));
  };
  if (!file) throw InputError(failure());
  // In pieces, since a pipe or a device has no size to ask for.
  std::array<char, 1U << 14U> piece{};
  while (file) {
    file.read(piece.data(), piece.size());
    source.text.append(piece.data(), static_cast<std::size_t>(file.gcount()));
    check_size(source);
  }
  if (file.bad() && errno == EISDIR) throw InputError(failure());
  if (file.bad()) throw ResourceError(failure());
  source.text = decode_text(source.text);
  return source;
}

RuleFile parse_rules(Source source) {
  RuleFile rules;
  rules.name = decode_text(std::filesystem::path(source.name).stem().string());
  rules.source = share(std::move(source));
  FileContext file{rules, Scope(), {}, {}};
  std::vector<TokenStream> statements = split_statements(rules.source);
  rules.is_heap_game = declares_heap(statements);
  parse_statements(file, std::move(statements));
  const Location top{rules.source, 1, 1};
  if (rules.is_heap_game) {
    require_local_moves(rules);
  } else if (!file.seen.contains("piles")) {
    throw RuleError(top, "the rules have no 'piles' statement, such as 'piles 1..'");
  }
  if (rules.moves.empty()) {
    throw RuleError(top, "the rules have no 'move' statement, such as 'move for t in 1..a[1]: a[1] -= t'");
  }
  return rules;
}

void replace_claims(RuleFile& rules, Source claims) {
  const auto source = share(std::move(claims));
  RuleFile changed = rules;
  changed.claims.clear();
  FileContext file{changed, Scope(rules), {}, {}};
  std::vector<TokenStream> statements = split_statements(source);
  for (const TokenStream& statement : statements) {
    if (!statement.at("let") && !statement.at("claim")) {
      const auto keyword = keyword_in_capitals(statement.peek());
      statement.fail(keyword ? capitals_advice(statement.peek(), *keyword)
                             : "a claims file holds only 'let' and 'claim' statements");
    }
  }
  parse_statements(file, std::move(statements));
  if (changed.claims.empty()) throw RuleError({source, 1, 1}, "this claims file has no 'claim' statement");
  rules = std::move(changed);
}

void prepare_condition(RuleFile& rules, Source condition) {
  Expr expr = parse_whole_expression(std::move(condition), Scope(rules));
  LetChecker lets(rules);
  TypeChecker(rules, TypeChecker::Context::kClaim, &lets).check(expr);
}

Expr parse_condition(const RuleFile& rules, Source condition) {
  Expr expr = parse_whole_expression(std::move(condition), Scope(rules));
  TypeChecker(rules, TypeChecker::Context::kClaim).expect(expr, kTruthType, "a condition");
  return expr;
}

Expr parse_setting(const RuleFile& rules, std::size_t param, Source setting) {
  Scope scope;
  for (std::size_t i = 0; i < param; ++i) scope.declare(rules.params[i].name, ExprKind::kParam, i);
  Expr expr = parse_whole_expression(std::move(setting), std::move(scope));
  const Param& declared = rules.params[param];
  TypeChecker(rules, TypeChecker::Context::kRules).expect(expr, declared.initial.type, "param " + quote(declared.name));
  if (reads_position(reads_of(rules, expr)))
    throw RuleError(expr.where, "a param is a constant, so it cannot depend on the piles");
  return expr;
}

}  // namespace bouton
