#include "verify/catalog/catalog.h"

#include <fmt/format.h>

#include <filesystem>
#include <iostream>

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

bool is_built_in_game(const std::string& name) { return embedded_games().contains(name); }

bool is_standard_input(const std::string& name) { return name == "-" && is_missing(name); }

Source game_source(const std::string& name_or_path) {
  if (is_built_in_game(name_or_path)) return {name_or_path, std::string(embedded_games().at(name_or_path))};
  if (is_standard_input(name_or_path)) return read_source(std::cin, "stdin");
  if (is_missing(name_or_path)) {
    throw InputError(fmt::format("there is no built-in game and no file called '{}'. {}", plain_line(name_or_path),
                                 hint_for(name_or_path)));
  }
  return read_source(name_or_path);
}

}  // namespace bouton
