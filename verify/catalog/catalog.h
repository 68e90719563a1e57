#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/rules/source.h"

namespace bouton {

// The text of each file in verify/catalog/games, by its name without the ending. The build generates the definition.
const std::map<std::string_view, std::string_view>& embedded_games();

// In alphabetical order.
std::vector<std::string> built_in_game_names();

// A code such as 0.137 stands for `octal` with those digits. A file hides a code, and a game that came after the first
// release.
bool is_built_in_game(const std::string& name, const std::filesystem::path& directory = {});
Source built_in_source(const std::string& name);

// For a copy of the text, which must be the same game. Only a code has presets.
Source with_presets_written(Source source);

// "-", unless a file has that name.
bool is_standard_input(const std::string& name);

// The rule file of the built-in game of that name, or else the file at that path, or standard input.
Source game_source(const std::string& name_or_path);

}  // namespace bouton
