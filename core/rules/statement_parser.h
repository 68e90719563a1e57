#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/rules/let_checker.h"
#include "core/rules/scope.h"
#include "core/rules/syntax.h"
#include "core/rules/token_stream.h"

namespace bouton {

// What the statements of a file share.
struct FileContext {
  RuleFile& rules;
  Scope scope;
  std::set<std::string> seen;  // the keywords of the statements so far
  std::set<std::pair<std::string, Play>> claims;
  LetChecker lets{rules};
  std::size_t next_let = rules.lets.size();
};

// Parses and checks the statements, and adds them to the rules.
void parse_statements(FileContext& file, std::vector<TokenStream> statements);

}  // namespace bouton
