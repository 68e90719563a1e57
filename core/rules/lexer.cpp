#include "core/rules/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "core/base/encoding.h"

namespace bouton {
namespace {

struct Spelling {
  std::u32string_view written;
  std::string_view meaning;
};

// Longer spellings come first. Every kind of dash has become '-' by now.
constexpr auto kSymbols = std::to_array<Spelling>({
    {U"..", ".."},  {U"==", "=="}, {U"!=", "!="}, {U"<=", "<="}, {U">=", ">="}, {U"+=", "+="}, {U"-=", "-="},
    {U"&&", "and"}, {U"||", "or"}, {U"!", "not"}, {U"≤", "<="},  {U"⩽", "<="},  {U"≥", ">="},  {U"⩾", ">="},
    {U"≠", "!="},   {U"×", "*"},   {U"·", "*"},   {U"⋅", "*"},   {U"∗", "*"},
});
constexpr std::u32string_view kPlainSymbols = U"+-*/%<>=()[]{},:";

constexpr std::string_view kUsePow = "write pow(x, y) for a power";
constexpr std::string_view kUseRange = "write a range as lo..hi, with two dots";
constexpr std::string_view kUseIff = "write 'iff'";
constexpr std::string_view kUseImplies = "write 'implies'";
constexpr std::string_view kUseQuotes = "put text in double quotes";
constexpr std::string_view kUseAssignment = "the assignments are '=', '-=' and '+='";

// Symbols from other notations, each with its fix.
constexpr auto kForeignSymbols = std::to_array<Spelling>({
    {U"^", "write xor(x, y) for the nim-sum, or pow(x, y) for a power"},
    {U"⊕", "write xor(x, y) for the nim-sum"},
    {U"**", kUsePow},
    {U"²", kUsePow},
    {U"³", kUsePow},
    {U"...", kUseRange},
    {U"…", kUseRange},
    {U"<=>", kUseIff},
    {U"<->", kUseIff},
    {U"⇔", kUseIff},
    {U"⟺", kUseIff},
    {U"↔", kUseIff},
    {U"==>", kUseImplies},
    {U"=>", "write 'implies', or '>=' to compare"},
    {U"->", kUseImplies},
    {U"⇒", kUseImplies},
    {U"⟹", kUseImplies},
    {U"→", kUseImplies},
    {U"=<", "write '<='"},
    {U"<>", "write '!='"},
    {U"===", "write '=='"},
    {U"≡", "write a congruence as x % n == y % n"},
    {U"//", "'/' already rounds down, and a comment starts with '#'"},
    {U"/*", "a comment starts with '#'"},
    {U"÷", "write '/'"},
    {U"<<", "write x * pow(2, j)"},
    {U">>", "write x / pow(2, j)"},
    {U"*=", kUseAssignment},
    {U"/=", kUseAssignment},
    {U":=", kUseAssignment},
    {U"∈", "write 'in'"},
    {U"∉", "write 'not in'"},
    {U"∧", "write 'and'"},
    {U"∨", "write 'or'"},
    {U"¬", "write 'not'"},
    {U"⌊", "'/' already rounds down, and so do isqrt(x) and floor_phi(n)"},
    {U"∃", "write any(C for x in LIST)"},
    {U"∀", "write all(C for x in LIST)"},
    {U"√", "write isqrt(x)"},
    {U"?", "write if C then X else Y"},
    {U";", "a statement ends with its line, and commas separate assignments"},
    {U"\\", "a line continues the statement before it without one"},
    {U"'", kUseQuotes},
    {U"‘", kUseQuotes},
    {U"’", kUseQuotes},
});

// These are the first halves of "&&" and "||", so they are looked for last.
constexpr auto kHalfSymbols = std::to_array<Spelling>({
    {U"&", "write 'and', or bitand(x, y)"},
    {U"|", "write 'or', bitor(x, y) or abs(x)"},
});

constexpr std::u32string_view kQuotes = U"\"“”„«»";
constexpr std::u32string_view kDashes = U"−–—‐‑";
constexpr std::u32string_view kSpaces = U" \t\f\v\x1A\u00A0\u202F\u205F\u2060\u3000";

bool is_in(std::u32string_view characters, char32_t c) { return characters.find(c) != std::u32string_view::npos; }
bool is_space(char32_t c) { return is_in(kSpaces, c) || (c >= 0x2000 && c <= 0x200F); }
bool is_digit(char32_t c) { return c >= U'0' && c <= U'9'; }
bool is_control(char32_t c) { return c < U' ' || (c >= 0x7F && c < 0xA0); }

// The alphabets and their accents lie between Latin-1 and the punctuation block, and from the kana on.
bool is_word_character(char32_t c) {
  if (c < 0x80) return is_digit(c) || c == U'_' || (c >= U'a' && c <= U'z') || (c >= U'A' && c <= U'Z');
  return (c >= 0xC0 && c < 0x2000 && c != U'×' && c != U'÷') || (c >= 0x3040 && c < 0xD800);
}

std::string to_utf8(std::u32string_view characters) {
  std::string text;
  for (const char32_t c : characters) append_character(text, c);
  return text;
}

// The accent of "misère" may be one character or two.
std::string plain_word(const std::string& word) {
  for (const std::string_view accented : {"isère", "ise\u0300re"}) {
    if (word.size() == accented.size() + 1 && word.ends_with(accented)) return word.substr(0, 1) + "isere";
  }
  return word == "MISÈRE" ? "MISERE" : word;
}

class LineLexer {
 public:
  LineLexer(const std::shared_ptr<const Source>& source, int line, std::string_view text)
      : source_(source), line_(line) {
    while (!text.empty()) written_ += take_character(text);
    plain_ = written_;
    std::replace_if(
        plain_.begin(), plain_.end(), [](char32_t c) { return is_in(kDashes, c); }, U'-');
    std::replace_if(written_.begin(), written_.end(), is_space, U' ');
  }

  void append_tokens(std::vector<Token>& tokens) {
    bool starts_line = true;
    while (at_ < plain_.size() && plain_[at_] != U'#') {
      if (is_space(plain_[at_])) {
        ++at_;
        continue;
      }
      const std::size_t start = at_;
      Token token = next_token();
      token.line = line_;
      token.column = static_cast<int>(start) + 1;
      token.width = static_cast<int>(at_ - start);
      token.starts_line = std::exchange(starts_line, false);
      last_word_ = token.kind == Token::Kind::kWord ? token.text : "";
      tokens.push_back(std::move(token));
    }
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw RuleError({source_, line_, static_cast<int>(at_) + 1}, cause);
  }

  [[nodiscard]] std::u32string_view rest() const { return std::u32string_view(plain_).substr(at_); }

  Token next_token() {
    if (is_word_character(plain_[at_])) return word();
    if (is_in(kQuotes, plain_[at_])) return string();
    return symbol();
  }

  Token word() {
    const std::u32string_view ahead = rest();
    const std::u32string_view word =
        ahead.substr(0, std::find_if_not(ahead.begin(), ahead.end(), is_word_character) - ahead.begin());
    at_ += word.size();
    const bool is_number = std::all_of(word.begin(), word.end(), is_digit);
    return {.kind = is_number ? Token::Kind::kNumber : Token::Kind::kWord, .text = plain_word(to_utf8(word))};
  }

  Token string() {
    // Curly quotes inside straight ones are part of the text.
    std::size_t end = plain_[at_] == U'"' ? plain_.find(U'"', at_ + 1) : std::u32string::npos;
    if (end == std::u32string::npos) end = plain_.find_first_of(kQuotes, at_ + 1);
    if (end == std::u32string::npos) fail("this text has no closing quote on its line");
    const std::size_t start = at_ + 1;
    for (; at_ < end; ++at_) {
      if (is_control(written_[at_])) fail_unknown_character();
    }
    ++at_;
    return {.kind = Token::Kind::kString, .text = to_utf8(std::u32string_view(written_).substr(start, end - start))};
  }

  template <std::size_t kSize>
  void refuse(const std::array<Spelling, kSize>& symbols) const {
    for (const auto& [written, fix] : symbols) {
      if (rest().starts_with(written)) fail(fmt::format("there is no '{}' in rules: {}", to_utf8(written), fix));
    }
  }

  Token symbol() {
    refuse(kForeignSymbols);
    for (const auto& [written, meaning] : kSymbols) {
      if (!rest().starts_with(written)) continue;
      at_ += written.size();
      return {.kind = Token::Kind::kSymbol, .text = std::string(meaning)};
    }
    refuse(kHalfSymbols);
    if (plain_[at_] == U'.' && rest().size() > 1 && is_digit(plain_[at_ + 1])) {
      fail(
          "there are no decimal or floating-point numbers, only exact integers: write a fraction as 1618 * n / 1000, "
          "floor(n * phi) as floor_phi(n), and a range as lo..hi");
    }
    const bool follows_convention = plain_[at_] == U'.' && (last_word_ == "normal" || last_word_ == "misere");
    if (!is_in(kPlainSymbols, plain_[at_]) && !follows_convention) fail_unknown_character();
    return {.kind = Token::Kind::kSymbol, .text = std::string(1, static_cast<char>(plain_[at_++]))};
  }

  [[noreturn]] void fail_unknown_character() const {
    const auto code = static_cast<std::uint32_t>(plain_[at_]);
    if (is_control(code)) fail(fmt::format("unexpected control character U+{:04X}: a rule file is plain text", code));
    fail(fmt::format("unexpected character '{}' (U+{:04X})", to_utf8(rest().substr(0, 1)), code));
  }

  const std::shared_ptr<const Source>& source_;
  int line_;
  std::u32string written_;  // for strings, which keep their dashes
  std::u32string plain_;
  std::size_t at_ = 0;
  std::string last_word_;  // empty if the last token was no word
};

}  // namespace

std::vector<Token> tokenize(const std::shared_ptr<const Source>& source) {
  std::vector<Token> tokens;
  std::string_view text = source->text;
  for (int line = 1; !text.empty(); ++line) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    LineLexer(source, line, text.substr(0, end)).append_tokens(tokens);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return tokens;
}

}  // namespace bouton
