#include "verify/request/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "core/base/error.h"
#include "core/base/plain_text.h"
#include "core/base/suggest.h"
#include "core/base/wording.h"

namespace bouton {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr std::string_view kSpaces = " \t\r\n";

// Wide enough for 2^63 on the way to 2^63-1. Terms saturate at kHuge.
using Wide = __int128;
constexpr Wide kHuge = Wide{1} << 100;

[[noreturn]] void refuse(std::string_view flag, std::string_view text, std::string_view cause) {
  throw InputError(fmt::format("{}: '{}' {}", flag, plain_line(std::string(text)), cause));
}

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kSpaces);
  return first == kNowhere ? "" : text.substr(first, text.find_last_not_of(kSpaces) - first + 1);
}

bool is_digits(std::string_view text) { return !text.empty() && text.find_first_not_of("0123456789") == kNowhere; }

Wide product(Wide left, Wide right) { return right != 0 && left > kHuge / right ? kHuge : left * right; }

Wide digits_value(std::string_view digits) {
  Wide value = 0;
  for (const char digit : digits) value = product(value, 10) + (digit - '0');
  return value;
}

Wide power(Wide base, Wide exponent) {
  Wide value = 1;
  for (Wide i = 0; i < std::min<Wide>(exponent, 128); ++i) value = product(value, base);
  return value;
}

std::optional<Wide> scientific_value(std::string_view mantissa, Wide exponent) {
  const std::size_t point = std::min(mantissa.find('.'), mantissa.size());
  const std::string_view decimals = mantissa.substr(std::min(point + 1, mantissa.size()));
  const std::string digits = std::string(mantissa.substr(0, point)).append(decimals);
  if (!is_digits(digits) || exponent < std::ssize(decimals)) return std::nullopt;
  return product(digits_value(digits), power(10, exponent - std::ssize(decimals)));
}

std::optional<Wide> term_value(std::string_view text) {
  if (is_digits(text)) return digits_value(text);
  const std::size_t mark = text.find_first_of("eE^");
  if (mark == kNowhere) return std::nullopt;
  std::string_view digits = text.substr(mark + 1);
  if (digits.starts_with('+')) digits.remove_prefix(1);
  if (!is_digits(digits)) return std::nullopt;
  const std::string_view base = text.substr(0, mark);
  const Wide exponent = digits_value(digits);
  if (text[mark] != '^') return scientific_value(base, exponent);
  return is_digits(base) ? std::optional(power(digits_value(base), exponent)) : std::nullopt;
}

// [-] TERM [+ or - TERM]. Nothing if the text has another form.
std::optional<Int> integer_value(std::string_view flag, std::string_view text) {
  std::string_view rest = trimmed(text);
  const bool is_negative = rest.starts_with('-');
  if (is_negative) rest.remove_prefix(1);
  std::size_t sign = rest.find_first_of("+-");
  // That of 1e+16 belongs to the term.
  if (sign != kNowhere && sign > 0 && std::tolower(static_cast<unsigned char>(rest[sign - 1])) == 'e')
    sign = rest.find_first_of("+-", sign + 1);
  const std::optional<Wide> first = term_value(trimmed(rest.substr(0, sign)));
  const std::optional<Wide> second = sign == kNowhere ? Wide{0} : term_value(trimmed(rest.substr(sign + 1)));
  if (!first || !second) return std::nullopt;
  const Wide value = (is_negative ? -*first : *first) + (sign != kNowhere && rest[sign] == '-' ? -*second : *second);
  if (std::max(*first, *second) >= kHuge || value != static_cast<Int>(value)) {
    refuse(flag, text, "is too large: the limit is 2^63-1");
  }
  return static_cast<Int>(value);
}

Int parse_integer(std::string_view flag, std::string_view text) {
  const std::optional<Int> value = integer_value(flag, text);
  if (!value) refuse(flag, text, "is not a whole number; write it as 1023, 1e6 or 2^20-1");
  return *value;
}

std::string_view without_brackets(std::string_view text) {
  for (const std::string_view pair : {"()", "[]", "{}"}) {
    if (text.starts_with(pair[0]) && text.ends_with(pair[1])) return trimmed(text.substr(1, text.size() - 2));
  }
  return text;
}

// Commas part the items if there are any, and spaces otherwise.
std::vector<std::string_view> list_items(std::string_view flag, std::string_view text) {
  std::string_view rest = without_brackets(trimmed(text));
  const std::string_view separators = rest.find(',') == kNowhere ? kSpaces : ",";
  if (rest.ends_with(',')) refuse(flag, text, "ends with a comma");
  std::vector<std::string_view> items;
  while (!rest.empty()) {
    const std::size_t end = rest.find_first_of(separators);
    const std::string_view item = trimmed(rest.substr(0, end));
    if (item.empty()) refuse(flag, text, "has a comma with no number before it");
    if (!items.empty() && item.size() == 3 && item[0] == '0' && is_digits(item)) {
      refuse(flag, text, "is ambiguous, since commas part the piles; write a thousand as 1000");
    }
    items.push_back(item);
    rest = end == kNowhere ? "" : trimmed(rest.substr(end + 1));
  }
  return items;
}

Int size_within(std::string_view flag, std::string_view text, Wide value, Int least, Int most) {
  if (value < 0) refuse(flag, text, "is negative");
  if (value < least || value > most) refuse(flag, text, fmt::format("is not between {} and {}", least, most));
  return static_cast<Int>(value);
}

}  // namespace

Int parse_size(std::string_view flag, std::string_view text) { return parse_size_within(flag, text, 0, INT64_MAX); }

Int parse_size_within(std::string_view flag, std::string_view text, Int least, Int most) {
  return size_within(flag, text, parse_integer(flag, text), least, most);
}

void require_size(std::string_view flag, Wide value, Int least, Int most) {
  size_within(flag, fmt::format("{}", value), value, least, most);
}

std::vector<Int> parse_sizes(std::string_view flag, std::string_view text) {
  std::vector<Int> sizes;
  for (const std::string_view item : list_items(flag, text)) sizes.push_back(parse_size(flag, item));
  if (sizes.empty()) refuse(flag, text, "holds no number");
  return sizes;
}

std::vector<Int> parse_piles(std::string_view text) {
  return text == "()" || text == "[]" ? std::vector<Int>() : parse_sizes("position", text);
}

std::vector<Int> parse_integers(std::string_view flag, std::string_view text) {
  std::vector<Int> integers;
  for (const std::string_view item : list_items(flag, text)) integers.push_back(parse_integer(flag, item));
  return integers;
}

std::optional<IntegerRange> parse_integer_range(std::string_view flag, std::string_view text) {
  const std::size_t dots = text.find("..");
  const std::optional<Int> first = integer_value(flag, text.substr(0, dots));
  const std::optional<Int> last = dots == kNowhere ? first : integer_value(flag, text.substr(dots + 2));
  if (!first || !last) return std::nullopt;
  if (*last < *first) refuse(flag, text, "is an empty range; put the smaller number first");
  return IntegerRange{*first, *last};
}

std::uint64_t parse_memory(std::string_view flag, std::string_view text) {
  std::string upper(trimmed(text));
  for (char& letter : upper) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  const std::size_t unit = upper.find_first_of("KMGT");
  if (unit == kNowhere) return parse_size_within(flag, text, 1, INT64_MAX);

  double number = 0;
  const std::string_view digits = trimmed(std::string_view(upper).substr(0, unit));
  const bool is_number = std::from_chars(digits.begin(), digits.end(), number).ptr == digits.end();
  const std::string ending = upper.substr(unit + 1);
  const double bytes = number * static_cast<double>(1024LL << 10 * std::string_view("KMGT").find(upper[unit]));
  if (!is_number || !(ending.empty() || ending == "B" || ending == "IB") || !(bytes >= 1 && bytes < 0x1p63)) {
    refuse(flag, text, "is not an amount of memory; write it as 512M or 8G");
  }
  return static_cast<std::uint64_t>(bytes);
}

double parse_seconds(std::string_view flag, const std::string& text) {
  double seconds = -1;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, seconds).ptr == end && std::isfinite(seconds) && seconds >= 0) return seconds;
  throw InputError(fmt::format("{}: '{}' is not a number of seconds, such as 600 or 0.5", flag, plain_line(text)));
}

std::pair<std::string, std::string> parse_setting(std::string_view flag, std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::string name(trimmed(text.substr(0, equals)));
  const std::string value(equals == kNowhere ? "" : trimmed(text.substr(equals + 1)));
  if (name.empty() || value.empty()) refuse(flag, text, "is not of the form NAME=VALUE");
  return {name, value};
}

std::size_t parse_choice(std::string_view flag, std::string_view word, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, word);
  if (found == choices.end()) refuse(flag, word, "is not known. " + suggestion(word, choices));
  return found - choices.begin();
}

std::string suggestion(std::string_view word, const std::vector<std::string>& names) {
  if (names.empty()) return "There are none to choose from.";
  if (const auto nearest = nearest_name(word, names)) return fmt::format("Did you mean {}?", *nearest);
  return fmt::format("Choose from: {}.", joined(names, ", "));
}

}  // namespace bouton
