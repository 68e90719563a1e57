#include "verify/explore/held_table.h"

#include <algorithm>
#include <cassert>

#include "core/base/cancel.h"
#include "core/rules/collections.h"
#include "core/space/collections.h"
#include "verify/check/tally.h"
#include "verify/run/run_job.h"

namespace bouton {
namespace {

bool suits_a_box(const Job& job) {
  constexpr double kSmallBox = 1 << 26;
  constexpr double kMostCellsForPosition = 32;  // A row takes about as much as these.
  if (job.game.sorted) return false;
  if (!job.bounds.total) return true;
  if (is_heap_game(job.game)) return false;
  const double cells = pile_cells(job);
  return cells <= std::max(kSmallBox, kMostCellsForPosition * count_piles(job.bounds, job.game.piles, false));
}

Game in_any_order(Game game) {
  game.sorted = false;
  return game;
}

}  // namespace

HeldTable::HeldTable(Job job)
    : spec_(job), memory_(job.memory), unsorted_(in_any_order(spec_.game)), evaluator_(unsorted_) {
  const auto stop = cancellable(job.should_stop);
  const auto solve_into = [&](Collector& collector) {
    job.collector = &collector;
    result_ = run_job(job);
    if (result_.tally.positions == 0) throw InputError("nothing was solved: the bounds hold no position");
  };
  if (suits_a_box(job)) {
    require_room_for_box(spec_, pile_cells(spec_), memory_);
    job.memory -= static_cast<std::uint64_t>(pile_cells(spec_) * bytes_for_cell(spec_));
    BoxCollector collector(spec_, memory_);
    solve_into(collector);
    box_ = collector.finish(states_);
    if (result_.tally.positions == box_->cells) box_->is_position = {};
  } else {
    RowCollector collector(spec_, spec_.grundy, memory_);
    solve_into(collector);
    rows_ = collector.finish(states_);
  }
}

std::optional<Int> HeldTable::value_of(const Position& position) const {
  std::vector<Int> row(pile_columns(spec_) - position.piles.size());
  row.insert(row.end(), position.piles.begin(), position.piles.end());
  for (std::size_t state = 0; state < states_.size(); ++state) {
    const auto place = std::lower_bound(states_[state].begin(), states_[state].end(), position.state[state]);
    if (place == states_[state].end() || *place != position.state[state]) return std::nullopt;
    row.push_back(place - states_[state].begin());
  }
  return box_ ? box_->value_at(box_->cell_of(row)) : rows_->value_of(row);
}

std::optional<Entry> HeldTable::at(Position position) const {
  const Game& game = spec_.game;
  assert(position.state.size() == states_.size());
  if (is_heap_game(game)) {
    tidy_heaps(position.piles);
    if (!is_collection(position.piles) || !contains_heaps(spec_.bounds, position.piles)) return std::nullopt;
  } else if (std::ssize(position.piles) != game.piles || !contains(spec_.bounds, position.piles)) {
    return std::nullopt;
  } else if (rows_) {
    const std::lock_guard lock(evaluator_mutex_);
    if (!evaluator_.is_position(position)) return std::nullopt;
    if (game.sorted) sort_position(game, position);
  }
  std::optional<Int> value = value_of(position);
  if (!value && rows_ && !spec_.grundy) value = 1;
  return value ? std::optional(entry_of(spec_, std::move(position), *value)) : std::nullopt;
}

PositionRows HeldTable::rows(bool with_n_positions) const {
  assert(spec_.grundy || !with_n_positions);
  if (box_) return box_->rows(with_n_positions, memory_);
  PositionRows rows(rows_->width(), memory_);
  for (std::size_t at = 0; at < rows_->size(); ++at) {
    if (with_n_positions || rows_->value(at) == 0) rows.add(rows_->row(at), rows_->value(at));
  }
  return rows;
}

}  // namespace bouton
