// The sparse space. A mask, and perhaps the parity of the size, part the heaps into two classes, so that two heaps of
// one class have a nim-sum in the class called rare. Only a split with a rare heap can then be worth a common value.
// That holds for any mask; a good one only makes the rare heaps few.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "core/solve/heaps/cuts.h"
#include "core/solve/heaps/value_array.h"

namespace bouton {

struct HeapClasses {
  HeapValue mask = 0;  // with none, all are rare
  Int parity = 0;      // 1 if the parity of the size counts. Every split must then take a number like `take`.
  Int take = 0;

  [[nodiscard]] bool is_common(Int heap, HeapValue value) const {
    return __builtin_parity(value & mask) != ((heap + take) & parity);
  }
};

struct ClassCandidate {
  HeapClasses classes;
  Int rare = 0;
};

// The mask with the fewest rare heaps, and the same with parity if these splits allow it.
std::vector<ClassCandidate> find_sparse_spaces(const ValueArray& values, std::span<const HeapCut> splits);

}  // namespace bouton
