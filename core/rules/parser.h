#pragma once

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <string>

#include "core/rules/syntax.h"

namespace bouton {

// Reads a file in any of the encodings that people save text in.
Source read_source(const std::filesystem::path& path);
Source read_source(std::istream& file, std::string name);

// The game's name defaults to the stem of the source's name.
RuleFile parse_rules(Source source);

// Adds the `let` lines of a claims file to the rules, and puts its claims in place of theirs.
void replace_claims(RuleFile& rules, Source claims);

// Adds the copies of functions that the condition calls with lists.
void prepare_condition(RuleFile& rules, Source condition);

// A condition as a claim may write it, for --check and --where. If it passes lists to functions, prepare it first.
Expr parse_condition(const RuleFile& rules, Source condition);

// A value for RuleFile::params[param], as --set gives it. It may use `m` and the params before that one.
Expr parse_setting(const RuleFile& rules, std::size_t param, Source setting);

// The statements that decide positions and moves, in a form that ignores comments, spacing, labels, claims and the
// lets that only claims use. Two files with the same text here are the same game.
std::string canonical_rules(const RuleFile& rules);

}  // namespace bouton
