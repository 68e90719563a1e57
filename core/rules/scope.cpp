#include "core/rules/scope.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "core/base/suggest.h"
#include "core/rules/spellings.h"

namespace bouton {
namespace {

constexpr std::string_view kUseFloorPhi = "write floor(n * phi) as floor_phi(n), and Euler's function as totient(n)";

// Names from other notations, each with its fix.
constexpr auto kForeignNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"floor", "'/' and isqrt already round down"},
    {"ceil", "to round x / y up, write (x + y - 1) / y"},
    {"sqrt", "write isqrt(x), the exact floor of the root"},
    {"phi", kUseFloorPhi},
    {"φ", kUseFloorPhi},
    {"exists", "write any(C for x in LIST)"},
    {"forall", "write all(C for x in LIST)"},
    {"log2", "write ilog2(x)"},
    {"range", "write a range as lo..hi, with both ends included"},
    {"mod", "write x % n, or x mod n"},
    {"nimsum", "write xor(a)"},
});

bool starts_with_digit(const std::string& word) { return word.front() >= '0' && word.front() <= '9'; }

// For "2t", "1e6" or "1_000".
std::string number_advice(const std::string& word) {
  const std::size_t digits = word.find_first_not_of("0123456789");
  const std::string rest = word.substr(digits);
  const bool is_notation = rest.size() > 1 && std::string_view("eEx_").find(rest.front()) != std::string_view::npos &&
                           starts_with_digit(rest.substr(1));
  if (is_notation)
    return fmt::format("{} is not a number: write its decimal digits alone, or use pow(10, k)", quote(word));
  return fmt::format("{} is neither a number nor a name: to multiply, write {}", quote(word),
                     quote(word.substr(0, digits) + " * " + rest));
}

const std::string& peek_name(const TokenStream& tokens) {
  const Token& token = tokens.peek();
  if (token.kind != Token::Kind::kWord) tokens.fail_expected("a name");
  if (starts_with_digit(token.text)) tokens.fail("a name cannot start with a digit");
  if (is_keyword(token.text) || token.text == "P" || token.text == "N" || token.text == "G") {
    tokens.fail(fmt::format("'{}' is reserved: choose another name", token.text));
  }
  return token.text;
}

[[noreturn]] void fail_declared(const TokenStream& tokens) {
  tokens.fail(fmt::format("{} is already declared: choose another name", quote(tokens.peek().text)));
}

}  // namespace

Scope::Scope()
    : globals_{{"a", {{ExprKind::kPiles}, true}},
               {"m", {{ExprKind::kPileCount}, true}},
               {"P", {{ExprKind::kIsP}}},
               {"N", {{ExprKind::kIsN}}},
               {"G", {{ExprKind::kGrundy}}}} {}

Scope::Scope(const RuleFile& rules) : Scope() {
  for (std::size_t i = 0; i < rules.pile_names.size(); ++i) declare(rules.pile_names[i], ExprKind::kPile, i);
  for (std::size_t i = 0; i < rules.params.size(); ++i) declare(rules.params[i].name, ExprKind::kParam, i);
  for (std::size_t i = 0; i < rules.states.size(); ++i) declare(rules.states[i].name, ExprKind::kState, i);
  for (std::size_t i = 0; i < rules.lets.size(); ++i) {
    if (rules.lets[i].original == i) globals_[rules.lets[i].name] = {{ExprKind::kLet, static_cast<Int>(i)}, true};
  }
}

std::optional<Scope::Meaning> Scope::find(const std::string& name) const {
  if (const auto local = std::find(locals_.begin(), locals_.end(), name); local != locals_.end()) {
    return Meaning{ExprKind::kLocal, local - locals_.begin()};
  }
  const auto global = globals_.find(name);
  if (global == globals_.end()) return std::nullopt;
  return global->second.declaration <= seen_declarations_ ? global->second.meaning : global->second.hidden;
}

std::optional<Scope::Meaning> Scope::look_ahead(const std::string& name) {
  const auto later = announced_.find(name);
  if (!looks_ahead_ || later == announced_.end()) return std::nullopt;
  awaited_.insert(name);
  return Meaning{ExprKind::kLet, static_cast<Int>(later->second)};
}

std::string Scope::take_global_name(TokenStream& tokens) const {
  const auto old = globals_.find(peek_name(tokens));
  if (old != globals_.end() && !old->second.may_be_hidden) fail_declared(tokens);
  return tokens.take().text;
}

std::string Scope::take_local_name(TokenStream& tokens) const {
  const std::string& name = peek_name(tokens);
  if (const std::optional<Meaning> old = find(name)) {
    const Global* const let = old->kind == ExprKind::kLet ? &globals_.at(name) : nullptr;
    if (let == nullptr || !(let->may_be_hidden || let->declaration > seen_declarations_)) fail_declared(tokens);
  }
  return tokens.take().text;
}

void Scope::declare(const std::string& name, ExprKind kind, std::size_t number) {
  const std::optional<Meaning> hidden = find(name);
  globals_[name] = {{kind, static_cast<Int>(number)}, false, ++declarations_, hidden};
  awaited_.erase(name);
}

void Scope::push_local(const std::string& name) { locals_.push_back(name); }

void Scope::fail_unknown(const TokenStream& tokens) const {
  const std::string& word = tokens.peek().text;
  if (starts_with_digit(word)) tokens.fail(number_advice(word));
  // A "FOR" further on is why its binder is unknown here.
  for (std::size_t i = tokens.position(); i < tokens.tokens().size(); ++i) {
    const Token& token = tokens.tokens()[i];
    const auto keyword = keyword_in_capitals(token);
    if (keyword && !find(token.text)) throw RuleError(tokens.where(token), capitals_advice(token, *keyword));
  }
  const std::string unknown = "unknown name " + quote(word);
  if (announced_.contains(word)) {
    tokens.fail(unknown + "; a name must be declared before it is used, unless one function calls another");
  }
  const auto is_of_phi = [](const Token& token) {
    return token.text == "phi" || token.text == "φ" || token.text == "sqrt";
  };
  if (word == "floor" && std::ranges::any_of(tokens.tokens(), is_of_phi)) {
    tokens.fail(unknown + ": write floor(n * phi) as floor_phi(n), and floor(sqrt(x)) as isqrt(x)");
  }
  for (const auto& [name, fix] : kForeignNames) {
    if (word == name) tokens.fail(fmt::format("{}: {}", unknown, fix));
  }
  std::vector<std::string> names = locals_;
  for (const auto& [name, global] : globals_) names.push_back(name);
  auto at = tokens.at("(", 1) ? names.begin() : names.end();
  for (const BuiltinTraits& builtin : kBuiltins) at = names.emplace(at, builtin.name) + 1;
  names.insert(names.end(), {"true", "false", "not"});
  if (const auto nearest = nearest_name(word, names))
    tokens.fail(fmt::format("{}; did you mean '{}'?", unknown, *nearest));
  tokens.fail(unknown + "; a name must be declared before it is used");
}

}  // namespace bouton
