// A piece turned round: loops over all the cells that can move to a given one. Its variables are that cell's keys, then
// the source's, then the piece's own. The equations between the two cells remove some variables, the others become
// loops, and the innermost loop is a run of cells.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/pieces/pieces.h"
#include "core/solve/push/cell_index.h"

namespace bouton {

// The axes of a layout and the keys of the table, each as functions of the others, and the cells to solve.
struct KeyFrame {
  std::vector<Affine> keys;
  std::vector<Affine> axes;
  Inequalities region;   // on the keys
  bool sorts = false;    // the keys are the piles, and a source's come in any order
  Inequalities sources;  // where a source may lie
};

// Conditions that are not linear, and their variables by slot.
struct InverseTest {
  Term term = kTrue;
  std::map<int, SparseSum> inputs;
};

struct Inverse {
  std::size_t plane = 0;
  std::vector<std::size_t> target_planes;
  std::size_t variable_count = 0;
  LoopNest loops;
  std::vector<SparseSum> source;  // where the innermost variable is 0
  Keys step{};
  InverseTest run_test;
  // In a box, the same as a bit of the table and a step in bits.
  std::optional<SparseSum> place;
  std::uint64_t place_step = 0;

  // The sources share the keys before this one with the target, and then have any larger value of it. Such a ray is
  // marked once, without that key, and not on each of its cells.
  std::optional<std::size_t> ray_key;
  bool keeps_first_key = false;
  bool may_keep_row = true;   // all keys but the last
  bool ignores_lane = false;  // it neither reads nor changes the last key, so a whole row can be pushed at once
  bool forgets_lane = false;  // all cells of a row have the same sources, so one P-position speaks for all
  bool ignores_row = false;   // it neither reads nor changes the other keys, so it marks the same lanes in every row

  // The innermost variable takes only the multiples of `stride`, or the values in a list.
  std::optional<SparseSum> stride;
  struct Listing {
    Interval range;
    std::shared_ptr<const std::vector<Int>> values;  // null for all in the range
    InverseTest test;
    std::optional<std::size_t> key;  // of the target, if the test reads one: there is a list for each of its values
  };
  std::optional<Listing> listing;
};

// Nothing if no move of the piece stays among the frame's cells. Throws NoPieces.
std::optional<Inverse> invert(const Piece& piece, const KeyFrame& frame, const CellIndex& index, Terms& terms);

}  // namespace bouton
