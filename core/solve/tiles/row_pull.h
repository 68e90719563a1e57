// A family with no shape may still lead the same way from all cells of one row: each move shifts the row, takes all
// its cells to one, or lets them choose any of another row. Its loops then run once for the row, and a move is a few
// words of an earlier row.
//
// The loops keep the conditions that are the same along the row. The others are tests, which are asked only about the
// cells whose option is P. Their answers are kept by what they read besides the lane, since other rows ask again.
#pragma once

#include <exception>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "core/loops/table_search.h"
#include "core/solve/tiles/tiling.h"

namespace bouton {

// Where a move leads, from the cell in hand.
struct RowMove {
  enum class Kind { kShift, kOneCell, kAnyCell };
  Kind kind = Kind::kShift;
  Family family;           // for kAnyCell, without the loop that chooses
  Term row_step = kFalse;  // in bits of the table
  Term lane = kFalse;      // what is added to the lane, or else the option's own
  Term stays = kFalse;     // the option is in no earlier row
};

// Nothing if the family cannot be pulled.
std::optional<RowMove> row_move_of(Grid& grid, const Tiling& tiling, Family family);

// How many words of a row are pulled at once.
std::size_t stretch_words(const Tiling& tiling, bool is_serial);

// The code for the pulled families of one plane, which all threads share.
class RowPull {
 public:
  static constexpr std::size_t kBytesForAnswers = 4 << 20;  // of a thread, for all planes

  // `form` is that of the cell-by-cell loops.
  RowPull(Grid& grid, const Tiling& tiling, const PlannedFamilies& families, const TableForm& form, bool is_serial);

 private:
  friend class RowPuller;

  struct Test {
    Register answer = 0;
    std::optional<Atom> atom;  // nothing if it proves to be the same along the row
    std::vector<Register> uniform_code;
  };
  // One landing of a family. The tests are numbered.
  struct Way {
    RowMove::Kind kind = RowMove::Kind::kShift;
    Planes planes;
    std::vector<std::size_t> guards;
    std::vector<std::size_t> places;  // they hold where the table has the option
  };

  Family for_row(Grid& grid, const RowMove& move, const TableForm& form, Lookup& lookup);
  Term take_tests(Terms& terms, Term condition, std::vector<std::size_t>& tests);
  Test compile_test(Term term);

  const Tiling& tiling_;
  std::size_t stretch_words_;
  Slots lanes_;
  Program program_;
  std::vector<Test> tests_;
  std::map<Term, std::size_t> test_numbers_;
  std::vector<Way> ways_;  // for each leaf of the search
  std::vector<Register> outer_inputs_;
  std::vector<Register> binder_inputs_;
  std::optional<TableSearch> search_;
};

// Each thread needs its own.
class RowPuller final : private OptionPlaces, private Frame {
 public:
  // What the cells that are still open have yet to try of the pulled families.
  enum class Left { kNothing, kMovesInRow, kAllMoves };

  // The row's first cell has this bit on the tile, and this index in plane 0 of the table.
  struct Row {
    std::size_t bit = 0;
    std::uint64_t index = 0;
  };

  RowPuller(const RowPull& pull, const TileCursor& cursor, ScalarMachine& machine, const Word* table);

  [[nodiscard]] std::size_t stretch_words() const { return pull_.stretch_words_; }

  // `open` holds the words of one stretch of the row, from `first_word` on. Clears the cells that have a move to a
  // P-position of an earlier row. `cell` has the row's coordinates, and those of its lane are written over.
  Left pull(Row row, std::size_t first_word, std::span<Word> open, std::span<Int> cell);

 private:
  // Some cells of the stretch: the words that hold any, in order.
  struct Cells {
    struct Part {
      std::size_t word = 0;
      Word bits = 0;
    };
    std::vector<Part> parts;
    std::size_t count = 0;

    // Becomes `bits_of(part)` for the parts of `from`, which may be itself.
    template <typename BitsOf>
    void assign(const Cells& from, BitsOf bits_of);
    void assign_difference(const Cells& whole, const Cells& some);
  };

  void pull_move(const RowPull::Way& way);
  const Cells& placed_cells(const RowPull::Way& way);
  void find_hits(const RowPull::Way& way, const Cells& cells, std::size_t plane);
  void keep(std::span<const std::size_t> tests, Cells& cells);
  Word* answers_of(std::size_t test);
  void learn(const Atom& atom, const Cells& cells, Word* known, Word* holds);
  [[nodiscard]] Int value(std::size_t nth) const { return loop_registers_[leaf_->values[nth]]; }

  std::uint64_t index_of(const Position& source, const Position& option) override;
  std::uint64_t index_at(const MoveLoops::Leaf& leaf, std::size_t nth, const Int* registers) noexcept override;

  [[nodiscard]] const Extent& extent() const override { return extent_; }
  [[nodiscard]] Int coordinate(int slot, std::size_t bit) const override;
  const std::int32_t* column(int slot, Strip strip, std::int32_t* scratch) const override;
  [[nodiscard]] Interval range(int slot, Strip strip) const override;

  const RowPull& pull_;
  const TileCursor& cursor_;
  ScalarMachine& machine_;
  const Word* table_;
  LoopDriver driver_;
  std::vector<Int> registers_;
  AtomEvaluator atoms_;
  struct Answers {
    Pages<Word> entries;  // each has a key, then the cells that are known, then those at which the test holds
    std::size_t count = 0;
  };
  std::vector<Answers> answers_;  // for each test
  std::vector<Word> asked_;
  std::vector<Word> answered_;

  // The stretch in hand.
  Row row_;
  std::size_t first_word_ = 0;
  Extent extent_;
  Cells open_;
  Cells placed_;
  Cells hits_;
  Left left_ = Left::kNothing;
  std::exception_ptr failure_;

  // The move in hand.
  const MoveLoops::Leaf* leaf_ = nullptr;
  const Int* loop_registers_ = nullptr;
};

}  // namespace bouton
