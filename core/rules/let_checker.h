// The types of lets. A function is checked once for each list of argument types that it is called with, and each such
// copy is a Let of its own. A call of a function that is still being checked first fits any type, and then has the type
// that the last pass found.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "core/rules/syntax.h"

namespace bouton {

class LetChecker {
 public:
  explicit LetChecker(RuleFile& rules) : rules_(rules) {}

  // Checks a let as it was declared. One that takes no integers must at least take something.
  void define(std::size_t let);

  // The copy of the function for these arguments, made and checked if it is new.
  std::size_t copy_for(const Expr& call, const std::vector<Type>& arguments);

 private:
  // A let in the pass under way. The passes find those that call each other as Tarjan's algorithm does.
  struct Visit {
    std::size_t order = 0;
    bool is_open = true;  // its group is not yet complete
  };

  void settle(std::size_t let);
  void visit(std::size_t let);
  void close_group(std::size_t first);

  RuleFile& rules_;
  int pass_ = -1;  // while no let is being checked
  std::map<std::size_t, Visit> visits_;
  std::map<std::size_t, Type> types_;  // what the passes so far have found
  std::vector<std::size_t> open_;
  std::size_t earliest_called_ = 0;  // the least order of an open let that the one in hand calls, through others too
  int nesting_ = 0;
  bool has_cycle_ = false;
  bool has_changed_ = false;
};

// The copy of the called function for these arguments, if it has one.
std::optional<std::size_t> find_copy(const RuleFile& rules, const Expr& call, const std::vector<Type>& arguments);

}  // namespace bouton
