#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/rules/lexer.h"
#include "core/rules/value.h"

namespace bouton {

// The tokens of one statement, with a cursor. It knows the usual slips, and names the fix when it meets one.
class TokenStream {
 public:
  TokenStream(std::shared_ptr<const Source> source, std::vector<Token> tokens);

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  [[nodiscard]] bool at(std::string_view text, std::size_t ahead = 0) const;
  [[nodiscard]] bool at_end() const { return peek().kind == Token::Kind::kEnd; }
  const Token& take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  void expect_end() const;
  Int take_number();

  // Accepts `other` as a way to write `text`, and shows it as `text` from now on.
  bool accept_as(std::string_view other, std::string_view text);

  [[nodiscard]] std::size_t position() const { return at_; }
  void seek(std::size_t position) { at_ = position; }

  // Where the `for` is, if the bracket just taken holds a comprehension.
  [[nodiscard]] std::optional<std::size_t> comprehension_ahead() const;

  // The tokens from `start` up to the cursor, on one line.
  [[nodiscard]] std::string text_since(std::size_t start) const;

  [[nodiscard]] const std::vector<Token>& tokens() const { return tokens_; }
  [[nodiscard]] Location where(const Token& token) const { return {source_, token.line, token.column}; }
  [[nodiscard]] Location here() const { return where(peek()); }

  [[noreturn]] void fail(const std::string& cause) const { throw RuleError(here(), cause); }
  [[noreturn]] void fail_expected(std::string_view wanted) const;
  [[noreturn]] void fail_unknown_statement() const;

 private:
  void find_comprehensions();
  [[nodiscard]] std::string advice(std::string_view wanted) const;

  std::shared_ptr<const Source> source_;
  std::vector<Token> tokens_;  // the last is kEnd
  std::unordered_map<std::size_t, std::size_t> for_of_bracket_;
  std::size_t at_ = 0;
};

// A statement runs from a line that starts with a statement's keyword up to the next such line.
std::vector<TokenStream> split_statements(const std::shared_ptr<const Source>& source);

// The keyword that this word would be in lower case, if it is not one as it stands.
std::optional<std::string> keyword_in_capitals(const Token& token);

std::string capitals_advice(const Token& token, const std::string& keyword);

// A name or a token in quotes, cut short if it is very long.
std::string quote(std::string_view text);

}  // namespace bouton
