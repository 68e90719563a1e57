#include "core/rules/token_stream.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/base/encoding.h"
#include "core/base/suggest.h"
#include "core/rules/arithmetic.h"
#include "core/rules/spellings.h"

namespace bouton {
namespace {

bool is(const Token& token, std::string_view text) { return token.kind != Token::Kind::kString && token.text == text; }
bool is_opener(const Token& token) { return is(token, "(") || is(token, "[") || is(token, "{"); }
bool is_closer(const Token& token) { return is(token, ")") || is(token, "]") || is(token, "}"); }
bool is_name(const Token& token) { return token.kind == Token::Kind::kWord && !is_keyword(token.text); }

std::string describe_token(const Token& token) {
  if (token.kind == Token::Kind::kEnd) return "the end of the statement";
  return token.kind == Token::Kind::kString ? "text in quotes" : quote(token.text);
}

std::optional<std::string> nearest_keyword(const Token& token) {
  std::vector<std::string> words(kExpressionWords.begin(), kExpressionWords.end());
  words.insert(words.end(), {"normal", "misere"});
  if (token.starts_line) {
    words.insert(words.begin(), kStatementWords.begin(), kStatementWords.end());
    words.insert(words.end(), kUnreservedStatementWords.begin(), kUnreservedStatementWords.end());
  }
  return nearest_name(token.text, words);
}

// Whether a name could not come next in this statement.
bool is_complete(const std::vector<Token>& statement) {
  if (statement.size() <= 1) return statement.empty() || is(statement.front(), "symmetric");
  if (is(statement.front(), "game")) return !is(statement.back(), "-");
  if (is(statement.front(), "piles") && is(statement.back(), "..")) return true;
  if (is(statement.back(), "leave") && is(statement.front(), "move") && is(statement[statement.size() - 2], ":"))
    return false;
  // `mod` is an operator after a value, and else a name.
  std::size_t last = statement.size() - 1;
  while (last > 0 && is(statement[last], "mod")) --last;
  const Token& token = statement[last];
  const bool ends_value = last > 0 && (is_name(token) || is_closer(token) || is(token, "true") || is(token, "false") ||
                                       token.kind == Token::Kind::kNumber || token.kind == Token::Kind::kString);
  return ends_value == ((statement.size() - 1 - last) % 2 == 0);
}

}  // namespace

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string shown = "'";
  while (!text.empty() && shown.size() < kLongest) append_character(shown, take_character(text));
  return shown + (text.empty() ? "'" : "...'");
}

std::optional<std::string> keyword_in_capitals(const Token& token) {
  if (token.kind != Token::Kind::kWord) return std::nullopt;
  std::string lower = lower_case(token.text);
  const bool is_word = is_keyword(lower) || (token.starts_line && is_among(lower, kUnreservedStatementWords)) ||
                       lower == "normal" || lower == "misere" || lower == "mod";
  if (!is_word || lower == token.text) return std::nullopt;
  return lower;
}

std::string capitals_advice(const Token& token, const std::string& keyword) {
  return fmt::format("keywords are in lower case: write '{}', not '{}'", keyword, token.text);
}

TokenStream::TokenStream(std::shared_ptr<const Source> source, std::vector<Token> tokens)
    : source_(std::move(source)), tokens_(std::move(tokens)) {
  Token end;
  if (!tokens_.empty()) {
    end.line = tokens_.back().line;
    end.column = tokens_.back().column + tokens_.back().width;
  }
  tokens_.push_back(end);
  find_comprehensions();
}

void TokenStream::find_comprehensions() {
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if (is_opener(tokens_[i])) open.push_back(i);
    if (open.empty()) continue;
    if (is(tokens_[i], "for")) for_of_bracket_.emplace(open.back(), i);
    if (is_closer(tokens_[i])) open.pop_back();
  }
}

std::optional<std::size_t> TokenStream::comprehension_ahead() const {
  const auto found = for_of_bracket_.find(at_ - 1);
  if (found == for_of_bracket_.end()) return std::nullopt;
  return found->second;
}

const Token& TokenStream::peek(std::size_t ahead) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }

bool TokenStream::at(std::string_view text, std::size_t ahead) const { return is(peek(ahead), text); }

const Token& TokenStream::take() {
  const Token& token = peek();
  if (!at_end()) ++at_;
  return token;
}

bool TokenStream::accept(std::string_view text) {
  if (!at(text)) return false;
  ++at_;
  return true;
}

bool TokenStream::accept_as(std::string_view other, std::string_view text) {
  if (at(other)) tokens_[at_].text = text;
  return accept(text);
}

void TokenStream::expect(std::string_view text) {
  if (!accept(text)) fail_expected(quote(text));
}

void TokenStream::expect_end() const {
  if (at_end()) return;
  if (peek().starts_line && is_name(peek())) fail_unknown_statement();
  fail_expected("the end of the statement");
}

void TokenStream::fail_unknown_statement() const {
  const std::string fix = advice("a statement");
  fail(fmt::format("unknown statement {}; {}", describe_token(peek()),
                   fix.empty() ? "expected a statement such as 'game', 'piles' or 'move'" : fix));
}

Int TokenStream::take_number() {
  if (peek().kind != Token::Kind::kNumber) fail_expected("a number");
  const std::string& digits = peek().text;
  Int number = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc()) {
    fail(fmt::format("{} does not fit in 64 bits: the largest integer is {}", quote(digits), kMaxInt));
  }
  take();
  return number;
}

std::string TokenStream::text_since(std::size_t start) const {
  const auto is_spelt_out = [](const Token& token) {
    return token.kind == Token::Kind::kSymbol && is_keyword(token.text);
  };
  std::string text;
  for (std::size_t i = start; i < at_; ++i) {
    const Token& token = tokens_[i];
    if (i > start) {
      const Token& before = tokens_[i - 1];
      const bool touches = !token.starts_line && before.column + before.width == token.column;
      if (!touches || is_spelt_out(before) || (is_spelt_out(token) && !is_opener(before))) text += ' ';
    }
    text += token.text;
  }
  return text;
}

std::string TokenStream::advice(std::string_view wanted) const {
  const Token& token = peek();
  const bool follows_value = at_ > 0 && (tokens_[at_ - 1].kind == Token::Kind::kNumber || is(tokens_[at_ - 1], ")"));
  if (const auto keyword = keyword_in_capitals(token)) return capitals_advice(token, *keyword);
  if (at("if")) return "to add a condition, write 'where' in place of 'if'";
  if (at("for")) return "write 'for' once, with commas between binders; a list is [X for x in LIST]";
  if (at("=") && wanted == "'in'") return "write NAME in LIST, as in 't in 1..3'";
  if (at("==") && wanted.starts_with("'='")) return "'==' compares, and '=' gives a value";
  if (at("-=") || at("+=")) return "separate assignments with ',', and put ':' before the first";
  if (at("not")) return "put it in brackets: (not ...)";
  if (token.kind == Token::Kind::kWord && is_among(token.text, kStatementWords)) {
    return "it is a reserved word, and starts a statement on a line of its own";
  }
  if (is_name(token)) {
    if (const auto builtin = find_builtin(lower_case(token.text)); builtin && is_fold(*builtin) && !at("(", 1)) {
      return fmt::format("it is a function: write {}(x, y)", spelling(*builtin));
    }
    const auto keyword = nearest_keyword(token);
    if (keyword && *keyword != token.text) return fmt::format("did you mean '{}'?", *keyword);
  }
  if (follows_value && !token.starts_line && (is_name(token) || at("("))) return "to multiply, write '*'";
  return "";
}

void TokenStream::fail_expected(std::string_view wanted) const {
  const std::string fix = advice(wanted);
  fail(fmt::format("expected {}, found {}{}{}", wanted, describe_token(peek()), fix.empty() ? "" : "; ", fix));
}

std::vector<TokenStream> split_statements(const std::shared_ptr<const Source>& source) {
  std::vector<TokenStream> statements;
  std::vector<Token> current;
  for (Token& token : tokenize(source)) {
    const bool starts = token.starts_line && token.kind == Token::Kind::kWord &&
                        (is_among(token.text, kStatementWords) ||
                         (is_among(token.text, kUnreservedStatementWords) && is_complete(current)));
    if (starts && !current.empty()) statements.emplace_back(source, std::exchange(current, {}));
    current.push_back(std::move(token));
  }
  if (!current.empty()) statements.emplace_back(source, std::move(current));
  return statements;
}

}  // namespace bouton
