#include "core/solve/reference.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "core/base/key_table.h"
#include "core/base/pulse.h"
#include "core/rules/arithmetic.h"
#include "core/rules/evaluator.h"
#include "core/rules/value_key.h"

namespace bouton {
namespace {

using Id = KeyTable::Id;

// A Grundy value is less than the number of positions, so it is never one of these.
constexpr std::uint32_t kUnsolved = 0xFFFFFFFF;
constexpr std::uint32_t kOnPath = 0xFFFFFFFE;

// Loops that yield no move are work too, so a limit on moves also limits the evaluator's steps.
constexpr std::uint64_t kStepsPerMove = 32;

struct Task {
  Id position = 0;
  std::uint32_t tokens = 0;  // saturated
  bool is_expanded = false;  // its unsolved options lie above it, so it is on the path of the search
};

std::uint32_t count_tokens(const Position& position) {
  constexpr Int kMost = 0xFFFFFFFF;
  Int tokens = 0;
  for (const Int pile : position.piles) tokens += std::min(pile, kMost);
  return static_cast<std::uint32_t>(std::min(tokens, kMost));
}

}  // namespace

class ReferenceSolver::Search {
 public:
  Search(const Game& game, Play play, std::uint64_t memory, std::uint64_t max_moves)
      : game_(game), evaluator_(game), play_(play), memory_(memory), moves_left_(max_moves) {
    if (max_moves < magnitude(kMaxInt) / kStepsPerMove) evaluator_.limit_steps((max_moves + 1) * kStepsPerMove);
  }

  Int grundy(const Position& position) {
    abandon_path();
    const Id start = enter(position);
    stack_.push_back({start});
    try {
      while (!stack_.empty()) work_on_top();
    } catch (const OutOfSteps&) {
      throw OutOfMoves();
    }
    return values_[start];
  }

  void for_each_solved(const std::function<void(const Position&, Int)>& visit) const {
    Position position;
    for (Id id = 0; id < values_.size(); ++id) {
      pulse();
      if (values_[id] >= kOnPath) continue;
      decode(id, position);
      visit(position, values_[id]);
    }
  }

 private:
  // An error leaves its path behind.
  void abandon_path() {
    for (const Task& task : stack_) {
      if (values_[task.position] == kOnPath) values_[task.position] = kUnsolved;
    }
    stack_.clear();
  }

  Id enter(const Position& position) {
    key_.clear();
    for (const Int pile : position.piles) append_key(key_, pile);
    for (const Value& state : position.state) append_key(key_, state);
    const Id id = positions_.insert(key_);
    if (id == values_.size()) {
      values_.push_back(kUnsolved);
      check_memory();
    }
    return id;
  }

  void decode(Id id, Position& position) const {
    std::string_view key = positions_.key(id);
    position.piles.clear();
    while (is_heap_game(game_) ? !key.empty() : std::ssize(position.piles) < game_.piles)
      position.piles.push_back(take_number(key));
    position.state.clear();
    for (const State& state : game_.rules->states) position.state.push_back(take_value(key, state.list.type.depth - 1));
  }

  // Twice the bytes in use, since a table that grows is held twice for a moment.
  void check_memory() const {
    const std::uint64_t used =
        positions_.bytes() + values_.size() * sizeof(std::uint32_t) + stack_.size() * sizeof(Task);
    if (2 * used <= memory_) return;
    throw ResourceError(fmt::format(
        "the search passed the memory limit of {:.3g} MB after reaching {} positions. Either play never ends, "
        "or the job needs smaller bounds or more --memory",
        static_cast<double>(memory_) / (1U << 20U), values_.size()));
  }

  // Solves the position on top of the stack if all its options are solved, and otherwise stacks those that are not.
  void work_on_top() {
    pulse();
    const Id id = stack_.back().position;
    if (values_[id] < kOnPath) return stack_.pop_back();
    values_[id] = kOnPath;
    stack_.back().is_expanded = true;
    const std::size_t height = stack_.size();
    const std::uint64_t moves_before = moves_left_;
    ++visit_;
    decode(id, current_);
    for (move_ = 0; move_ < game_.rules->moves.size(); ++move_) evaluator_.any_option(current_, move_, note_option_);
    if (stack_.size() == height) {
      values_[id] = moves_left_ == moves_before && play_ == Play::kMisere ? 1 : least_unseen_value();
      return stack_.pop_back();
    }
    // Taking the smallest first keeps the stack short in most games.
    std::sort(stack_.begin() + static_cast<std::ptrdiff_t>(height), stack_.end(),
              [](const Task& left, const Task& right) { return left.tokens > right.tokens; });
  }

  void note_option(const Position& option) {
    if (moves_left_ == 0) throw OutOfMoves();
    --moves_left_;
    pulse();
    const Id id = enter(option);
    const std::uint32_t value = values_[id];
    if (value == kOnPath) fail_cycle(id);
    if (value == kUnsolved) {
      stack_.push_back({id, count_tokens(option)});
      check_memory();
    } else {
      if (value >= last_seen_.size()) last_seen_.resize(std::size_t{value} + 1);
      last_seen_[value] = visit_;
    }
  }

  [[nodiscard]] std::uint32_t least_unseen_value() const {
    std::uint32_t value = 0;
    while (value < last_seen_.size() && last_seen_[value] == visit_) ++value;
    return value;
  }

  [[noreturn]] void fail_cycle(Id repeated) const {
    constexpr std::size_t kShownAtEachEnd = 6;
    std::vector<Id> cycle;
    for (const Task& task : stack_) {
      if (task.is_expanded && (!cycle.empty() || task.position == repeated)) cycle.push_back(task.position);
    }
    cycle.push_back(repeated);
    std::string shown;
    Position position;
    for (std::size_t i = 0; i < cycle.size(); ++i) {
      if (i < kShownAtEachEnd || i + kShownAtEachEnd >= cycle.size()) {
        decode(cycle[i], position);
        shown += (i == 0 ? "" : " -> ") + describe(game_, position);
      } else if (i == kShownAtEachEnd) {
        shown += fmt::format(" -> ... {} more ...", cycle.size() - 2 * kShownAtEachEnd);
      }
    }
    throw RuleError(game_.rules->moves[move_].where,
                    "play can return to a position, since this move closes the cycle " + shown);
  }

  Game game_;
  Evaluator evaluator_;
  Play play_;
  std::uint64_t memory_;
  std::uint64_t moves_left_;

  KeyTable positions_;
  std::vector<std::uint32_t> values_;  // by id
  std::vector<Task> stack_;

  std::string key_;
  Position current_;
  std::size_t move_ = 0;
  std::uint64_t visit_ = 0;
  std::vector<std::uint64_t> last_seen_;  // for each Grundy value, the last visit at which an option had it
  const std::function<bool(const Position&)> note_option_ = [this](const Position& option) {
    note_option(option);
    return false;
  };
};

ReferenceSolver::ReferenceSolver(const Game& game, Play play, std::uint64_t memory, std::uint64_t max_moves)
    : search_(std::make_unique<Search>(game, play, memory, max_moves)) {}

ReferenceSolver::~ReferenceSolver() = default;

Int ReferenceSolver::grundy(const Position& position) { return search_->grundy(position); }

void ReferenceSolver::for_each_solved(const std::function<void(const Position&, Int grundy)>& visit) const {
  search_->for_each_solved(visit);
}

}  // namespace bouton
