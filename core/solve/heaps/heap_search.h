// The value of a heap from the evaluator's options alone. A move may leave a larger heap, so this is a search.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "core/rules/evaluator.h"
#include "core/solve/heaps/value_array.h"

namespace bouton {

class HeapSearch {
 public:
  HeapSearch(const Game& game, Evaluator& evaluator, const ValueArray& values)
      : game_(game), evaluator_(evaluator), values_(values) {}

  // Of a heap whose value is not in the array yet, or is to be found again from those below it.
  HeapValue value_of(Int heap);

 private:
  std::optional<HeapValue> try_heap(Int heap, Int known, std::vector<Int>& stack);

  const Game& game_;
  Evaluator& evaluator_;
  const ValueArray& values_;
  std::unordered_map<Int, std::optional<HeapValue>> larger_;  // with no value while it is on the path
  bool has_failed_ = false;
};

}  // namespace bouton
