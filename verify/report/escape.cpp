#include "verify/report/escape.h"

#include <fmt/format.h>

#include <algorithm>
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

// LaTeX's default fonts have the Latin letters up to Extended-A, but for these.
constexpr std::u32string_view kLettersOfT1 = U"ÐðÞþĄąĐđĘęĮįŊŋŲų";
constexpr std::u32string_view kLettersOfNoFont = U"ĦħĸĿŀŉŦŧ";

bool is_in_plain_latex(char32_t character) {
  const bool is_latin = character >= U'À' && character <= U'ž';
  return character < 0x80 || (is_latin && kLettersOfT1.find(character) == std::u32string_view::npos &&
                              kLettersOfNoFont.find(character) == std::u32string_view::npos);
}

// Empty for a letter that has none.
std::string_view greek_command(char32_t character) {
  static const std::map<char32_t, std::string_view> commands = {
      {U'α', "alpha"},   {U'β', "beta"},   {U'γ', "gamma"},  {U'δ', "delta"}, {U'ε', "varepsilon"}, {U'ζ', "zeta"},
      {U'η', "eta"},     {U'θ', "theta"},  {U'ι', "iota"},   {U'κ', "kappa"}, {U'λ', "lambda"},     {U'μ', "mu"},
      {U'ν', "nu"},      {U'ξ', "xi"},     {U'π', "pi"},     {U'ρ', "rho"},   {U'σ', "sigma"},      {U'τ', "tau"},
      {U'υ', "upsilon"}, {U'φ', "varphi"}, {U'χ', "chi"},    {U'ψ', "psi"},   {U'ω', "omega"},      {U'Γ', "Gamma"},
      {U'Δ', "Delta"},   {U'Θ', "Theta"},  {U'Λ', "Lambda"}, {U'Ξ', "Xi"},    {U'Π', "Pi"},         {U'Σ', "Sigma"},
      {U'Φ', "Phi"},     {U'Ψ', "Psi"},    {U'Ω', "Omega"}};
  const auto found = commands.find(character);
  return found == commands.end() ? "" : found->second;
}

// TeX that gives 1 if a document for pdfLaTeX has loaded a font with this character.
std::string font_probe(char32_t character) {
  if (kLettersOfT1.find(character) != std::u32string_view::npos)
    return "\\ifcsname\\encodingdefault\\string\\th\\endcsname1\\fi";
  const bool is_cyrillic = character >= U'Ѐ' && character <= U'џ';
  return is_cyrillic ? "\\ifcsname\\csname f@encoding\\endcsname\\string\\cyra\\endcsname1\\fi" : "";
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

void make_csv_cell(std::string& cell) {
  if (cell.find_first_not_of("0123456789", cell.starts_with('-') ? 1 : 0) != std::string::npos) cell = csv_text(cell);
}

std::string latex_text(std::string_view text) {
  const std::string escaped = latex_comment(valid_text(text));
  std::string portable;
  char32_t hardest = 0;
  for (std::string_view rest = escaped; !rest.empty();) {
    const char32_t character = take_character(rest);
    if (is_in_plain_latex(character)) {
      append_character(portable, character);
    } else if (const std::string_view greek = greek_command(character); !greek.empty()) {
      portable += fmt::format("$\\{}$", greek);
    } else {
      portable += fmt::format("(U+{:04X})", static_cast<std::uint32_t>(character));
      hardest = std::max(hardest, character);
    }
  }
  if (hardest == 0) return portable;
  return fmt::format("\\ifnum0\\ifdefined\\Umathchar1\\fi{}>0 {}\\else{{}}{}\\fi{{}}", font_probe(hardest), escaped,
                     portable);
}

std::string latex_comment(std::string_view text) {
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
