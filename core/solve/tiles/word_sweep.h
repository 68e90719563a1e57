// Solves a group of streams a word at a time, which works for every game. Earlier words are final, so only moves
// inside the word remain, and repeating the equations settles them: play ends, so there is one fixed point, and each
// round fixes at least one more cell.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/lanes/bits.h"

namespace bouton {

// Decides the cells that the streams leave P, by the families that have no shape.
class CellJudge {
 public:
  virtual ~CellJudge() = default;
  // The first lane of the row from which all cells are N, if that is known at once. Only earlier rows are final.
  virtual std::size_t first_won_lane(std::size_t plane, std::size_t row) = 0;
  // Some cells of this word of the row that are N. Only earlier rows are final. The cells that matter are those of the
  // tile that are `allowed`, and not `marked`, which may be null.
  virtual Word won_cells(std::size_t plane, std::size_t row, std::size_t word, const Word* allowed,
                         const Word* marked) = 0;
  // Whether the cell is N. Only earlier cells are final.
  virtual bool wins(std::size_t plane, std::size_t row, std::size_t lane) = 0;
  // All cells before this word are final.
  virtual void reach(std::size_t word) = 0;
};

class WordSweep {
 public:
  void clear();
  // An output has `allowed` cells, which hold no padding. For any other stream that is null. `base` may be null.
  void add_stream(Word* words, const Word* base, const Word* allowed);
  // A read of the stream that was added last.
  void add_read(const Word* source, std::size_t shift, const Word* mask, bool is_ray);

  // With a judge, the outputs must be the planes, in order, and their words must be 0 to start with.
  void run(const Extent& extent, CellJudge* judge);

 private:
  struct Link {
    const Word* source = nullptr;
    std::size_t words = 0;  // the shift is this many words, and then `bits`
    std::size_t bits = 0;
    const Word* mask = nullptr;
    bool is_ray = false;
  };
  struct Equation {
    Word* words = nullptr;
    const Word* base = nullptr;
    const Word* allowed = nullptr;
    std::size_t links = 0;
    std::size_t close_links = 0;
    Word known = 0;     // the bits of the word in hand that earlier words or the judge have set
    Word examined = 0;  // the cells of that word that the judge has seen
    std::size_t first_won_lane = 0;
  };

  template <bool kIsNearStart>
  bool start_word(std::size_t at);
  Word pass(std::size_t at);
  bool examine(CellJudge& judge, std::size_t row, std::size_t word, std::size_t at, Word settled);
  void judge_row(CellJudge& judge, const Extent& extent, std::size_t row);

  std::vector<Equation> equations_;
  std::vector<Link> links_;        // those that read earlier words
  std::vector<Link> close_links_;  // those that read the word in hand
  std::size_t first_output_ = 0;
  std::size_t longest_link_ = 0;  // in words
};

}  // namespace bouton
