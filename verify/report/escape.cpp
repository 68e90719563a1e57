#include "verify/report/escape.h"

#include <map>
#include <set>

#include "core/base/encoding.h"
#include "core/base/plain_text.h"

namespace bouton {
namespace {

using Replacements = std::map<char, std::string_view>;

std::string replaced(std::string_view text, const Replacements& replacements) {
  std::string result;
  for (const char character : text) {
    const auto found = replacements.find(character);
    result += found == replacements.end() ? std::string_view(&character, 1) : found->second;
  }
  return result;
}

}  // namespace

std::string valid_text(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const std::size_t size_before = text.size();
    const char32_t code = take_character(text);
    const std::size_t size = size_before - text.size();
    const bool is_stray_byte = code >= 0x80 && size == 1;
    const bool is_control = acts_on_terminal(code) && code != U'\n' && code != U'\t';
    const bool is_allowed = !is_stray_byte && !is_control && code != 0xFFFE && code != 0xFFFF;
    for (std::size_t i = 0; i < (is_allowed ? 1 : size); ++i) append_character(valid, is_allowed ? code : U'\uFFFD');
  }
  return valid;
}

std::string xml_text(std::string_view text) {
  static const Replacements entities = {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}};
  return replaced(valid_text(text), entities);
}

std::string csv_text(std::string_view text) {
  std::string cell = (text.find_first_of("=+-@\t\r") == 0 ? "'" : "") + std::string(text);
  if (cell.find_first_of(",\"\r\n") == std::string::npos) return cell;
  return '"' + replaced(cell, {{'"', "\"\""}}) + '"';
}

std::string latex_text(std::string_view text) {
  static const Replacements commands = {{'\\', "\\textbackslash{}"},
                                        {'^', "\\textasciicircum{}"},
                                        {'~', "\\textasciitilde{}"},
                                        {'<', "\\textless{}"},
                                        {'>', "\\textgreater{}"},
                                        {'|', "\\textbar{}"},
                                        {'&', "\\&"},
                                        {'%', "\\%"},
                                        {'$', "\\$"},
                                        {'#', "\\#"},
                                        {'_', "\\_"},
                                        {'{', "\\{"},
                                        {'}', "\\}"},
                                        {'\n', " "},
                                        {'\r', " "}};
  return replaced(text, commands);
}

std::string roff_text(std::string_view text) { return replaced(text, {{'-', "\\-"}, {'\'', "\\(aq"}}); }

std::vector<std::string> made_unique(std::vector<std::string> names, std::string_view separator,
                                     const std::vector<std::string>& reserved) {
  std::set<std::string> taken(names.begin(), names.end());
  std::map<std::string, int> uses;
  for (const std::string& name : reserved) uses[name] = 1;
  for (std::string& name : names) {
    int& number = uses[name];
    if (++number == 1) continue;
    name += separator;
    while (!taken.insert(name + std::to_string(number)).second) ++number;
    name += std::to_string(number);
  }
  return names;
}

}  // namespace bouton
