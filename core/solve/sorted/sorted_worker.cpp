#include "core/solve/sorted/sorted_worker.h"

#include <algorithm>
#include <bitset>
#include <utility>

#include "core/base/pulse.h"
#include "core/rules/limits.h"
#include "core/solve/sorted/block_lines.h"
#include "core/solve/sorted/other_options.h"

namespace bouton {
namespace {

// The flags of the sizes that the move can leave of a pile. The pile must be large enough for the move.
std::size_t array_of(const LineMove& move, Int size) {
  return array_for(move.first_array, move.period, size - move.first);
}

template <typename Or>
void or_bits(Word* words, std::uint64_t first, Word bits, Or or_word) {
  if (const Word low = bits << first % kWordBits; low != 0) or_word(words[first / kWordBits], low);
  if (const Word high = bits >> 1 >> (kWordBits - 1 - first % kWordBits); high != 0)
    or_word(words[first / kWordBits + 1], high);
}

class SortedWorker final : public Solver::Worker {
 public:
  explicit SortedWorker(SortedMachinery& shared)
      : shared_(shared),
        small_(shared.walk.small_piles()),
        cursor_(shared.walk),
        machine_(shared.grid.game()),
        conditions_(shared.conditions, machine_),
        lines_(shared.walk, cursor_, shared.small_lines),
        others_(shared, cursor_, machine_),
        planes_(shared.planes.size()) {
    if (shared.steps) steps_.emplace(*shared.steps, cursor_, machine_, shared.table.data());
    const Extent& full = shared.walk.framing().full;
    for (Plane& own : planes_) {
      own.is_p = Pages<Word>(full.words + 1);
      if (shared.has_grundy) own.values = Pages<std::int32_t>(full.width);
      results_.push_back({{own.is_p.data(), false}, own.values.data()});
    }
  }

  void solve_slice(std::uint64_t slice, Turn& turn, Sink& sink) override {
    turn_ = &turn;
    turn.follow_only(shared_.walk.slices_below(slice));
    // Only one pile has long slices, and it has just one.
    const BlockWalk& walk = shared_.walk;
    const double cell_share = walk.piles() == 1 ? 1 / static_cast<double>(walk.max() + 1) : 0;
    for (cursor_.start(slice); cursor_.next();) {
      const Stretch point(static_cast<double>(cursor_.first_cell()) * cell_share, 0);
      pulse(cursor_.extent().width);
      turn.poll();
      turn.publish(cursor_.progress_of(0));
      start_tile();
      const std::uint64_t end = cursor_.progress_of(cursor_.extent().width - 1) + 1;
      turn.wait_for(end);
      while (layers_.size() < shared_.layers.count()) add_layer();
      for (const BlockCursor::Block& block : cursor_.blocks()) solve_block(block);
      turn.publish(end);
      sink.take({cursor_, valid_, results_});
    }
    turn.publish(Turn::kFinished);
    sink.end_slice();
  }

  void rehearse(std::size_t part, std::size_t parts, Sink& /*sink*/) override { shared_.layers.populate(part, parts); }

 private:
  struct ActiveMove {
    LineMove move;
    Bits guard;
  };
  struct BlockMove {
    FlagRun flags;
    const Bits* guard = nullptr;
  };
  struct PlainMove {
    std::size_t array = 0;
    std::size_t pile = 0;
    const Bits* guard = nullptr;
    Word cells = 0;  // the guard, on the 64 cells in hand
  };
  struct Plane {
    std::vector<ActiveMove> large_moves;
    std::vector<ActiveMove> small_moves;
    std::vector<BlockMove> block_moves;  // the large moves that the block in hand has
    std::vector<PlainMove> plain_moves;  // the small moves of period 1
    Word open = 0;                       // among the 64 cells in hand
    Pages<Word> is_p;
    Pages<std::int32_t> values;
  };

  void add_layer() { layers_.push_back(&shared_.layers.grow(layers_.size() + 1)); }

  void start_tile() {
    conditions_.start_tile(cursor_);
    shared_.validity.find(conditions_, cursor_, machine_.evaluator(), valid_);
    if (shared_.closure) shared_.closure->run(cursor_, valid_, machine_, *turn_);
    if (steps_) steps_->start_tile(conditions_);
    for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
      Plane& own = planes_[plane];
      std::fill_n(own.is_p.data(), cursor_.extent().words + 1, 0);
      own.large_moves.clear();
      own.small_moves.clear();
      for (const LineMove& move : shared_.planes[plane].line_moves) {
        const Bits guard = conditions_.bits(move.guard);
        if (!is_none(guard)) (move.pile < small_ ? own.small_moves : own.large_moves).push_back({move, guard});
      }
      own.plain_moves.clear();
      for (const auto& [move, guard] : own.small_moves) {
        if (move.period == 1) own.plain_moves.push_back({move.first_array, move.pile, &guard});
      }
    }
    has_plain_rays_ = has_only_plain_rays();
  }

  // Whether, on this tile, each pile can lose any number and nothing else can happen.
  [[nodiscard]] bool has_only_plain_rays() const {
    if (planes_.size() > 1 || shared_.has_grundy || shared_.has_table || shared_.is_misere || shared_.array_count != 1)
      return false;
    const Plane& own = planes_[0];
    std::bitset<kMaxPiles> rays;
    for (const std::vector<ActiveMove>* moves : {&own.small_moves, &own.large_moves}) {
      for (const auto& [move, guard] : *moves) rays[move.pile] = rays[move.pile] || is_all(guard);
    }
    return rays.count() == shared_.walk.piles();
  }

  // Equal piles share a line, so no cell needs a second look.
  void solve_by_plain_rays(const BlockCursor::Block& block) {
    lines_.load_flags(*layers_[0]);
    large_flags_.clear();
    for (std::size_t pile = small_; pile < shared_.walk.piles(); ++pile) {
      if (lines_.size_of(pile, {}) > (pile > small_ ? lines_.size_of(pile - 1, {}) : 0))
        large_flags_.push_back(lines_.flags_along(0, pile));
    }
    for (std::size_t done = 0; done < block.size; done += kWordBits) {
      Word open = bits_from(valid_[0], block.first_bit + done) & low_bits(block.size - done);
      for (const FlagRun& flags : large_flags_) open &= ~flags.at(done / kWordBits);
      or_bits(planes_[0].is_p.data(), block.first_bit + done, lines_.take_unflagged(done, open),
              [](Word& word, Word bits) { word |= bits; });
    }
    lines_.store_flags();
  }

  void solve_block(const BlockCursor::Block& block) {
    if (steps_) steps_->start(block);
    if (shared_.has_only_steps) return solve_by_steps(block);
    const bool has_grundy = shared_.has_grundy;
    lines_.start(block);
    if (has_plain_rays_) return solve_by_plain_rays(block);
    if (!has_grundy) start_flags();
    for (std::size_t done = 0; done < block.size; done += kWordBits) {
      const BlockCell first{block.first_bit + done, done};
      const Bits* valid = valid_.data();
      Word waiting = 0;
      for (Plane& own : planes_) {
        Word open = bits_from(*valid++, first.bit) & low_bits(block.size - done);
        if (steps_) open &= ~steps_->won(first);
        for (const BlockMove& move : own.block_moves)
          open &= ~(move.flags.at(done / kWordBits) & bits_from(*move.guard, first.bit));
        waiting |= own.open = open;
        if (open == 0) continue;
        for (PlainMove& move : own.plain_moves) move.cells = bits_from(*move.guard, first.bit);
      }
      for (; waiting != 0; waiting &= waiting - 1) {
        const std::size_t lane = std::countr_zero(waiting);
        const BlockCell cell{first.bit + lane, done + lane};
        if (has_grundy) {
          find_values(cell, lane);
        } else if (stays_open(cell, Word{1} << lane)) {
          find_outcomes(cell, lane);
        }
      }
    }
    lines_.store_flags();
  }

  void solve_by_steps(const BlockCursor::Block& block) {
    Word* const is_p = planes_[0].is_p.data();
    for (std::size_t done = 0; done < block.size; done += kWordBits) {
      const BlockCell first{block.first_bit + done, done};
      Word open = bits_from(valid_[0], first.bit) & low_bits(block.size - done) & ~steps_->won(first);
      // The loops may read the cells just before, so then each goes into the table at once.
      const bool needs_loops = (open & steps_->unsure(first)) != 0;
      if (needs_loops || steps_->has_steps_inside() || shared_.is_misere) {
        for (Word left = std::exchange(open, 0); left != 0; left &= left - 1) {
          const std::size_t lane = std::countr_zero(left);
          const BlockCell cell{first.bit + lane, done + lane};
          const bool is_found = needs_loops ? is_p_by_other_moves(cell, 0)
                                            : !steps_->wins_inside(cell, is_p) && !is_won_terminal(cell, 0);
          open |= Word{is_found} << lane;
          is_p[cell.bit / kWordBits] |= Word{is_found} << cell.bit % kWordBits;
        }
      }
      or_bits(is_p, first.bit, open, [](Word& word, Word bits) { word |= bits; });
      or_bits(shared_.table.data(), index_of(first, 0), open, or_shared);
    }
  }

  void start_flags() {
    lines_.load_flags(*layers_[0]);
    for (Plane& own : planes_) {
      own.block_moves.clear();
      for (const auto& [move, guard] : own.large_moves) {
        const Int size = lines_.size_of(move.pile, {});
        if (size >= move.first)
          own.block_moves.push_back({lines_.flags_along(array_of(move, size), move.pile), &guard});
      }
    }
  }

  // Tries the moves of period 1 on the small piles, with no branch that the flags decide. A flag is set only by a
  // smaller size on its line, so an empty pile finds none.
  bool stays_open(BlockCell cell, Word lane) {
    Word open = 0;
    for (Plane& own : planes_) {
      Word wins = 0;
      for (const PlainMove& move : own.plain_moves)
        wins |= move.cells & -Word{lines_.has_flag(move.array, move.pile, cell)};
      open |= own.open &= ~(wins & lane);
    }
    return (open & lane) != 0;
  }

  // The moves that are left: those of a longer period, and those on a large pile that equals a small one.
  [[nodiscard]] bool wins_along_small_piles(const Plane& own, BlockCell cell) const {
    const auto wins = [&](const ActiveMove& active, std::size_t pile) {
      const Int size = lines_.size_of(pile, cell);
      return size >= active.move.first && lines_.has_flag(array_of(active.move, size), pile, cell) &&
             has_bit(active.guard, cell.bit);
    };
    const auto wins_by_stride = [&](const ActiveMove& active) {
      return active.move.period > 1 && wins(active, active.move.pile);
    };
    const bool has_strides = own.small_moves.size() > own.plain_moves.size();
    if (has_strides && std::ranges::any_of(own.small_moves, wins_by_stride)) return true;
    if (!lines_.is_tied(cell)) return false;
    const Int tie = lines_.size_of(small_, cell);
    return std::any_of(own.large_moves.begin(), own.large_moves.end(), [&](const ActiveMove& active) {
      return lines_.size_of(active.move.pile, cell) == tie && wins(active, small_ - 1);
    });
  }

  [[nodiscard]] std::uint64_t index_of(BlockCell cell, std::size_t plane) const {
    return table_index(shared_, cursor_.first_cell() + cell.bit, plane);
  }
  [[nodiscard]] std::int32_t* table_values() const { return reinterpret_cast<std::int32_t*>(shared_.table.data()); }

  bool is_won_terminal(BlockCell cell, std::size_t plane) {
    return shared_.is_misere && !others_.has_option(cell.bit, plane);
  }

  // For a cell that no move along a line wins.
  bool is_p_by_other_moves(BlockCell cell, std::size_t plane) {
    if (steps_ && steps_->wins_inside(cell, planes_[plane].is_p.data())) return false;
    const bool is_unsure = steps_ && (steps_->unsure(cell) >> cell.in_block % kWordBits & 1) != 0;
    if (is_unsure || shared_.has_loops) {
      pulse();
      if (others_.search(cell.bit, plane, *turn_, is_unsure)) return false;
    }
    if (is_won_terminal(cell, plane)) return false;
    const std::uint64_t index = index_of(cell, plane);
    if (shared_.has_table) or_shared(shared_.table[index / kWordBits], Word{1} << index % kWordBits);
    return true;
  }

  void find_outcomes(BlockCell cell, std::size_t lane) {
    bool has_p = false;
    for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
      Plane& own = planes_[plane];
      if ((own.open >> lane & 1) == 0 || wins_along_small_piles(own, cell)) continue;
      if ((shared_.has_table || shared_.is_misere) && !is_p_by_other_moves(cell, plane)) continue;
      has_p = true;
      own.is_p[cell.bit / kWordBits] |= Word{1} << cell.bit % kWordBits;
    }
    if (!has_p) return;
    for (const LineFlags& flags : shared_.flags) {
      const auto is_p = [&](std::size_t plane) { return test_bit(planes_[plane].is_p.data(), cell.bit); };
      const bool is_good =
          flags.planes.size() == planes_.size() || std::any_of(flags.planes.begin(), flags.planes.end(), is_p);
      if (is_good) lines_.set_flags(flags.first_array, flags.period, cell);
    }
  }

  // The values of one layer that lie along the lines.
  [[nodiscard]] Word values_along_lines(const Plane& own, BlockCell cell, std::size_t layer) const {
    Word taken = 0;
    for (const std::vector<ActiveMove>* moves : {&own.large_moves, &own.small_moves}) {
      for (const auto& [move, guard] : *moves) {
        const Int size = lines_.size_of(move.pile, cell);
        if (size >= move.first && has_bit(guard, cell.bit))
          taken |= (*layers_[layer])[array_of(move, size)][lines_.line_of(move.pile, cell)];
      }
    }
    return taken;
  }

  std::int32_t value_of(BlockCell cell, std::size_t plane) {
    if (shared_.has_table) {
      pulse();
      others_.search(cell.bit, plane, *turn_);
    }
    for (std::size_t layer = 0;; ++layer) {
      for (Word free = layer < layers_.size() ? ~values_along_lines(planes_[plane], cell, layer) : kAllOnes; free != 0;
           free &= free - 1) {
        const auto value = static_cast<std::int32_t>(layer * kWordBits + std::countr_zero(free));
        if (value >= kMaxFastGrundy) throw NoFastPath("the Grundy values are too large");
        if (!others_.has_seen(plane, value)) return value == 0 && is_won_terminal(cell, plane) ? 1 : value;
      }
    }
  }

  void find_values(BlockCell cell, std::size_t lane) {
    const auto is_open = [&](std::size_t plane) { return (planes_[plane].open >> lane & 1) != 0; };
    for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
      if (!is_open(plane)) continue;
      const std::int32_t value = planes_[plane].values[cell.bit] = value_of(cell, plane);
      planes_[plane].is_p[cell.bit / kWordBits] |= Word{value == 0} << cell.bit % kWordBits;
      if (shared_.has_table) table_values()[index_of(cell, plane)] = value + 1;
    }
    for (const LineFlags& flags : shared_.flags) {
      for (const std::size_t plane : flags.planes) {
        if (is_open(plane)) mark_value(flags, cell, planes_[plane].values[cell.bit]);
      }
    }
  }

  void mark_value(const LineFlags& flags, BlockCell cell, std::size_t value) {
    while (layers_.size() <= value / kWordBits) add_layer();
    for (std::size_t pile = 0; pile < shared_.walk.piles(); ++pile) {
      const std::size_t array = array_for(flags.first_array, flags.period, lines_.size_of(pile, cell));
      (*layers_[value / kWordBits])[array][lines_.line_of(pile, cell)] |= Word{1} << value % kWordBits;
    }
  }

  SortedMachinery& shared_;
  std::size_t small_;
  BlockCursor cursor_;
  ScalarMachine machine_;
  ConditionEvaluator conditions_;
  BlockLines lines_;
  OtherOptions others_;
  std::optional<StepReader> steps_;
  Turn* turn_ = nullptr;
  std::vector<Layers::Layer*> layers_;
  std::vector<Plane> planes_;
  std::vector<Bits> valid_;
  std::vector<Results> results_;
  bool has_plain_rays_ = false;
  std::vector<FlagRun> large_flags_;
};

}  // namespace

std::unique_ptr<Solver::Worker> make_sorted_worker(SortedMachinery& machinery) {
  return std::make_unique<SortedWorker>(machinery);
}

}  // namespace bouton
