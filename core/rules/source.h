#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/base/error.h"

namespace bouton {

// Rule text in UTF-8, and what to call it in messages: a path, a built-in game or a flag.
struct Source {
  std::string name;
  std::string text;
  std::map<std::string, std::string> presets{};  // in place of the defaults of params, as --set would give them
};

struct Location {
  std::shared_ptr<const Source> source;
  int line = 0;    // from 1
  int column = 0;  // from 1, in characters
};

// A fault in rule text, or in evaluating it. The message gives file, line, column, the line with a caret, and the
// cause.
class RuleError : public InputError {
 public:
  RuleError(const Location& where, const std::string& cause);
};

// A recursion that may well end has passed the memory or the depth that there is. With more results memoised it might
// not have, so unlike a RuleError this says nothing about the expression.
class TooDeep : public ResourceError {
 public:
  using ResourceError::ResourceError;
};

}  // namespace bouton
