// The positions of a heap game are collections: any number of heaps, ascending, with none of size 0. A move sees one
// heap, as the position {n}, and its option is what it leaves in that heap's place.
#pragma once

#include <span>
#include <vector>

#include "core/base/function_ref.h"
#include "core/rules/game.h"

namespace bouton {

// Sorts them, and drops those of size 0.
void tidy_heaps(std::vector<Int>& heaps);

bool is_collection(std::span<const Int> heaps);

// The heap 0 is the empty collection.
inline Position single_heap(Int heap) { return heap == 0 ? Position() : Position{{heap}, {}}; }

// Whether it reads the heap's size by its name. Such a condition holds only at collections of at most one heap, and
// must not be evaluated at others.
bool is_about_one_heap(const RuleFile& rules, const Expr& condition);
bool is_about_one_heap(const RuleFile& rules, const Claim& claim);

// Visits the options that `any_of_one` gives for each size of heap, with the other heaps beside them, until `visit`
// returns true. Returns whether it did.
bool any_option_of_heaps(const Position& position, FunctionRef<bool(const Position&)> visit,
                         FunctionRef<bool(const Position&, FunctionRef<bool(const Position&)>)> any_of_one);

[[noreturn]] void refuse_pile_flags(const RuleFile& rules);

}  // namespace bouton
