// Questions about sets of positions.
#pragma once

#include <optional>
#include <vector>

#include "core/prove/board.h"

namespace bouton::proof {

Set both(const Board& board, Set left, const Set& right);
Set either(const Board& board, const Set& left, const Set& right);
Set operator!(Set set);

std::optional<Point> some_point(const Board& board, const Set& set);

// The least value of the key in the set, and the greatest, where there is one.
std::optional<Big> least_value(const Board& board, const Set& set, const Key& key);
std::optional<Big> greatest_value(const Board& board, const Set& set, const Key& key);

// The positions whose keys, in dictionary order, are at most those of every member of the set, which has some.
Set up_to_least(const Board& board, const Set& set, const std::vector<Key>& keys);

// The first by the order of counterexamples.
std::optional<Point> smallest_point(const Board& board, const Set& set);

}  // namespace bouton::proof
