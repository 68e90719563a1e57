#include "verify/catalog/catalog.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <optional>
#include <set>
#include <utility>

#include "core/base/plain_text.h"
#include "core/base/suggest.h"
#include "core/rules/parser.h"

namespace bouton {
namespace {

namespace fs = std::filesystem;

bool is_missing(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored).type() == fs::file_type::not_found;
}

// The games of the first release hide a file of their name. Any later one gives way to it.
bool is_hidden_by_file(const std::string& name, const fs::path& path) {
  static const std::set<std::string_view> first_games = {"blocking",        "bounded",
                                                         "dynamic",         "end",
                                                         "large",           "nim",
                                                         "odd-or-even",     "pointed",
                                                         "pointer",         "pointer-blocking",
                                                         "pointer-modular", "pointer-modular-fixed",
                                                         "small",           "staircase",
                                                         "wythoff"};
  std::error_code ignored;
  return !first_games.contains(name) && !is_missing(path) && !fs::is_directory(path, ignored);
}

// The params of `octal` for a code such as 0.137, .6 or 4.3f.
std::optional<std::map<std::string, std::string>> params_of_code(std::string_view code) {
  const std::size_t point = code.find('.');
  if (point > 1 || code.size() == 1 || code.find_first_not_of("0123456789cC") != point ||
      code.find_first_not_of("0123456789abcdefABCDEF", point + 1) != std::string_view::npos) {
    return std::nullopt;
  }
  const auto value_of = [](char digit) { return std::stoi(std::string(1, digit), nullptr, 16); };
  std::vector<int> digits;
  std::ranges::transform(code.substr(point + 1), std::back_inserter(digits), value_of);
  return {{{"first", std::to_string(point == 0 ? 0 : value_of(code.front()))},
           {"digits", fmt::format("[{}]", fmt::join(digits, ","))}}};
}

std::string hint_for(const fs::path& path) {
  if (const std::string with_ending = path.string() + ".game"; !is_missing(with_ending)) {
    return fmt::format("Did you mean {}?", plain_line(with_ending));
  }
  if (const auto nearest = nearest_name(path.stem().string(), built_in_game_names())) {
    return fmt::format("Did you mean {}?", *nearest);
  }
  return "`bouton list` shows the built-in games.";
}

}  // namespace

std::vector<std::string> built_in_game_names() {
  std::vector<std::string> names;
  for (const auto& [name, text] : embedded_games()) names.emplace_back(name);
  return names;
}

bool is_built_in_game(const std::string& name, const fs::path& directory) {
  return (embedded_games().contains(name) || params_of_code(name)) && !is_hidden_by_file(name, directory / name);
}

Source built_in_source(const std::string& name) {
  if (const auto params = params_of_code(name)) return {"octal", std::string(embedded_games().at("octal")), *params};
  return {name, std::string(embedded_games().at(name))};
}

Source with_presets_written(Source source) {
  for (const auto& [name, value] : std::exchange(source.presets, {})) {
    const std::string opening = fmt::format("\nparam {} = ", name);
    const std::size_t start = source.text.find(opening) + opening.size();
    source.text.replace(start, source.text.find(" where", start) - start, value);
  }
  return source;
}

bool is_standard_input(const std::string& name) { return name == "-" && is_missing(name); }

Source game_source(const std::string& name_or_path) {
  if (is_built_in_game(name_or_path)) return built_in_source(name_or_path);
  if (is_standard_input(name_or_path)) return read_source(std::cin, "stdin");
  if (is_missing(name_or_path)) {
    throw InputError(fmt::format("there is no built-in game and no file called '{}'. {}", plain_line(name_or_path),
                                 hint_for(name_or_path)));
  }
  return read_source(name_or_path);
}

}  // namespace bouton
