// Positions and moves, on top of the interpreter.
#include "core/rules/evaluator.h"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <utility>

#include "core/base/pulse.h"
#include "core/rules/collections.h"
#include "core/rules/idle_loops.h"
#include "core/rules/interpreter.h"
#include "core/rules/limits.h"
#include "core/rules/past_limit.h"
#include "core/rules/state_list.h"
#include "core/rules/take_memo.h"

namespace bouton {
namespace {

using Visit = Twist::Visit;
using StateSet = std::bitset<kMaxStates>;

void keep_distinct(std::vector<Position>& positions) {
  std::sort(positions.begin(), positions.end(), [](const Position& x, const Position& y) {
    pulse();
    return is_smaller(x, y);
  });
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
}

// The room that a position takes in a vector, as a weight of list items.
std::size_t weight_of(const Position& position) {
  return 2 + position.piles.size() / 8 + (position.state.size() + 1) / 2;
}

// A position under construction.
struct Draft {
  Position position;
  Position sorted;
  std::vector<StateList> lists;
  std::vector<Int> listed_piles;  // the piles that `lists` are for; empty if they are not ready
  bool has_constant_lists = false;
  StateSet free_states;  // those that take every value
  std::bitset<kMaxPiles> assigned_piles;
  StateSet assigned_states;
  bool has_negative_pile = false;
  std::vector<std::optional<TakeMemo>> take_memos;  // for each move, once one is asked for
};

// Drafts are reused to spare allocations. There may be several at once, since a visitor may call the evaluator.
class DraftLoan {
 public:
  explicit DraftLoan(std::vector<std::unique_ptr<Draft>>& spare) : spare_(spare) {
    const auto free = std::find_if(spare.begin(), spare.end(), [](const auto& draft) { return draft != nullptr; });
    index_ = static_cast<std::size_t>(free - spare.begin());
    if (free == spare.end()) spare.push_back(std::make_unique<Draft>());
    draft_ = std::move(spare[index_]);
  }
  ~DraftLoan() { spare_[index_] = std::move(draft_); }
  DraftLoan(const DraftLoan&) = delete;
  DraftLoan& operator=(const DraftLoan&) = delete;

  Draft& operator*() const { return *draft_; }

 private:
  std::vector<std::unique_ptr<Draft>>& spare_;
  std::size_t index_ = 0;
  std::unique_ptr<Draft> draft_;
};

}  // namespace

class Evaluator::Machine {
 public:
  explicit Machine(Game game) : game_(std::move(game)), rules_(*game_.rules), interpreter_(game_) {
    for (const Move& move : rules_.moves) {
      draining_.push_back(find_draining_assignment(rules_, move));
      outer_guards_.push_back(rules_.is_heap_game ? find_outer_guard(rules_, move) : std::nullopt);
    }
    for (std::size_t i = 0; i < rules_.states.size(); ++i)
      varying_lists_[i] = reads_piles(reads_of(rules_, rules_.states[i].list));
    interpreter_.tell_positions_by([this](const Position& position) { return flaw_of(position); });
  }

  Interpreter& interpreter() { return interpreter_; }
  [[nodiscard]] const Game& game() const { return game_; }
  [[nodiscard]] std::size_t move_count() const { return rules_.moves.size(); }

  bool is_position(const Position& position) {
    if (position.state.size() != rules_.states.size() || !are_piles(position.piles)) return false;
    const DraftLoan loan(spare_drafts_);
    Draft& draft = *loan;
    draft.position = position;
    draft.free_states.reset();
    prepare_lists(draft);
    return !find_stray_state(draft) && meets_requirements(position);
  }

  void for_each_position_on(const std::vector<Int>& piles, Visit visit) {
    if (!are_piles(piles)) return;
    const DraftLoan loan(spare_drafts_);
    Draft& draft = *loan;
    draft.position.piles = piles;
    draft.position.state.resize(rules_.states.size());
    draft.free_states.set();
    prepare_lists(draft);
    any_completion(draft, visit);
  }

  bool any_option(const Position& position, std::size_t index, Visit visit) {
    if (rules_.is_heap_game && position.piles.size() != 1) {
      return any_option_of_heaps(position, visit,
                                 [&](const Position& heap, Visit left) { return any_option(heap, index, left); });
    }
    const DraftLoan loan(spare_drafts_);
    Draft& draft = *loan;
    return any_draft(position, index, draft, nullptr,
                     [&] { return rules_.states.empty() ? offer(draft, visit) : any_completion(draft, visit); });
  }

  bool any_twist(const Position& position, std::size_t index, FunctionRef<bool(const Twist&)> visit) {
    constexpr std::uint64_t kMaxMemoBytes = std::uint64_t{16} << 20;
    const DraftLoan loan(spare_drafts_);
    Draft& draft = *loan;
    for (std::size_t move = draft.take_memos.size(); move < move_count(); ++move) {
      const std::size_t memory = std::min(game_.memory / 16, kMaxMemoBytes) / move_count();
      draft.take_memos.push_back(TakeMemo::of(rules_, rules_.moves[move], memory));
    }
    std::optional<TakeMemo>& memo = draft.take_memos[index];
    if (memo) memo->start(position);
    const auto complete = [&](Visit visit_option) { return any_completion(draft, visit_option); };
    return any_draft(position, index, draft, memo ? &*memo : nullptr, [&] {
      return visit({draft.position, complete});
    });
  }

 private:
  std::string flaw_of(const Position& position) {
    if (!are_piles(position.piles)) return rules_.is_heap_game ? "a heap is negative" : "a pile is negative";
    if (rules_.is_heap_game || is_position(position)) return "";
    const DraftLoan loan(spare_drafts_);
    Draft& draft = *loan;
    start_draft(draft, position);
    prepare_lists(draft);
    const auto stray = find_stray_state(draft);
    return stray ? fmt::format("{} is outside its list, {}", rules_.states[*stray].name, draft.lists[*stray].text())
                 : "it fails a 'require'";
  }

  // Calls `finish` for each binding of the move, with its result in the draft, before the free states have values.
  template <class Finish>
  bool any_draft(const Position& position, std::size_t index, Draft& draft, TakeMemo* memo, const Finish& finish) {
    const Move& move = rules_.moves[index];
    const CallFrame frame(interpreter_, position, CallFrame::Sight::kPosition);
    if (rules_.terminal && interpreter_.holds(*rules_.terminal, frame)) return false;
    const auto play = [&] {
      start_draft(draft, position);
      for (const Assignment& assignment : move.assignments) assign(assignment, frame, draft);
      if (draft.has_negative_pile) return false;
      if (!rules_.states.empty()) check_states(move, frame, draft);
      return finish();
    };
    const auto is_allowed = [&] { return !move.condition || interpreter_.holds(*move.condition, frame); };
    const std::span<const Binder> binders = move.binders;
    if (memo != nullptr) {
      return interpreter_.any_binding(
          binders, frame, [&] { return memo->allows(interpreter_.number(memo->take(), frame), is_allowed) && play(); });
    }
    if (draining_[index] == nullptr && outer_guards_[index])
      return any_guarded_binding(binders, *outer_guards_[index], frame, [&] { return is_allowed() && play(); });
    if (draining_[index] == nullptr)
      return interpreter_.any_binding(binders, frame, [&] { return is_allowed() && play(); });
    return interpreter_.any_binding(binders.first(binders.size() - 1), frame, [&] {
      const IntRange takes = *interpreter_.as_range(binders.back().list, frame);
      return takes.low <= takes.high && is_allowed() &&
             any_take(takes, binders.back(), *draining_[index], frame, draft, play);
    });
  }

  // The guard is first evaluated where the whole condition would be.
  bool any_guarded_binding(std::span<const Binder> binders, const OuterGuard& guard, const CallFrame& frame,
                           FunctionRef<bool()> body) {
    return interpreter_.any_binding(binders.first(guard.binders), frame, [&] {
      bool is_open = false;
      const auto ends_loops = [&] {
        return !(is_open = is_open || interpreter_.holds(guard.condition, frame)) || body();
      };
      return interpreter_.any_binding(binders.subspan(guard.binders), frame, ends_loops) && is_open;
    });
  }

  template <class Play>
  bool any_take(IntRange takes, const Binder& binder, const Assignment& draining, const CallFrame& frame,
                const Draft& draft, const Play& play) {
    for (Int take = takes.low;;) {
      interpreter_.step();
      interpreter_.bind(frame, static_cast<std::size_t>(binder.slot), Value(take));
      if (play()) return true;
      if (take == takes.high) return false;
      const bool is_drained = draft.has_negative_pile && interpreter_.number(*draining.value, frame) < 0;
      take = is_drained ? takes.high : take + 1;
    }
  }

  [[nodiscard]] bool are_piles(const std::vector<Int>& piles) const {
    if (rules_.is_heap_game) return is_collection(piles);
    return std::ssize(piles) == game_.piles &&
           std::all_of(piles.begin(), piles.end(), [](Int pile) { return pile >= 0; });
  }

  static void start_draft(Draft& draft, const Position& position) {
    draft.position.piles = position.piles;
    if (!position.state.empty()) draft.position.state = position.state;
    draft.free_states.reset();
    draft.assigned_piles.reset();
    draft.assigned_states.reset();
    draft.has_negative_pile = false;
  }

  void assign(const Assignment& assignment, const CallFrame& frame, Draft& draft) {
    if (assignment.target == Assignment::Target::kState) return assign_state(assignment, frame, draft);
    if (assignment.target == Assignment::Target::kAllPiles) return assign_all_piles(assignment, frame, draft);
    const std::size_t pile = interpreter_.checked_index(assignment.pile, draft.position.piles.size(), frame);
    set_pile(assignment, pile, interpreter_.number(*assignment.value, frame), frame, draft);
  }

  void set_pile(const Assignment& assignment, std::size_t pile, Int tokens, const CallFrame& frame,
                Draft& draft) const {
    if (draft.assigned_piles[pile]) fail_twice(assignment, fmt::format("pile {}", pile + 1), frame);
    draft.assigned_piles[pile] = true;
    draft.position.piles[pile] = tokens;
    draft.has_negative_pile = draft.has_negative_pile || tokens < 0;
  }

  void assign_all_piles(const Assignment& assignment, const CallFrame& frame, Draft& draft) {
    if (rules_.is_heap_game) return leave_heaps(*assignment.value, frame, draft);
    const std::size_t piles = draft.position.piles.size();
    std::size_t count = 0;
    interpreter_.stream(*assignment.value, frame, [&](const Value& tokens) {
      if (count < piles) set_pile(assignment, count, tokens.number(), frame, draft);
      return ++count > piles;
    });
    if (count == piles) return;
    if (piles == 1 && count > 1) {
      interpreter_.fail(
          assignment.value->where, frame,
          "this list has the wrong length: a move cannot add a pile. To split one, write 'heap n' in place of "
          "'piles', and a move such as 'leave t, n - t'");
    }
    interpreter_.fail(
        assignment.value->where, frame,
        fmt::format("this list has the wrong length: it needs one item for each of the {} piles, and has {}", piles,
                    count > piles ? "more" : std::to_string(count)));
  }

  void leave_heaps(const Expr& list, const CallFrame& frame, Draft& draft) {
    std::vector<Int>& heaps = draft.position.piles;
    heaps.clear();
    interpreter_.stream(list, frame, [&](const Value& heap) {
      if (heaps.size() == kMaxListLength)
        interpreter_.fail(list.where, frame, fmt::format("a move leaves at most {} heaps", kMaxListLength));
      heaps.push_back(heap.number());
      draft.has_negative_pile = draft.has_negative_pile || heap.number() < 0;
      return false;
    });
  }

  void assign_state(const Assignment& assignment, const CallFrame& frame, Draft& draft) {
    const auto state = static_cast<std::size_t>(assignment.state);
    if (draft.assigned_states[state]) fail_twice(assignment, "'" + rules_.states[state].name + "'", frame);
    draft.assigned_states[state] = true;
    draft.free_states[state] = !assignment.value;
    if (assignment.value) draft.position.state[state] = interpreter_.value(*assignment.value, frame);
  }

  [[noreturn]] void fail_twice(const Assignment& assignment, const std::string& target, const CallFrame& frame) const {
    interpreter_.fail(assignment.where, frame, fmt::format("this move assigns {} twice", target));
  }

  void check_states(const Move& move, const CallFrame& frame, Draft& draft) {
    prepare_lists(draft);
    if (const auto stray = find_stray_state(draft)) {
      interpreter_.fail(move.where, frame,
                        fmt::format("the move to {} leaves the state {} = {} outside its list, {}",
                                    describe(game_, {draft.position.piles, {}}), rules_.states[*stray].name,
                                    abridged(draft.position.state[*stray]), draft.lists[*stray].text()));
    }
  }

  void prepare_lists(Draft& draft) {
    if (draft.has_constant_lists && (varying_lists_.none() || draft.listed_piles == draft.position.piles)) return;
    draft.listed_piles.clear();
    draft.lists.resize(rules_.states.size());
    const CallFrame frame(interpreter_, draft.position, CallFrame::Sight::kPiles);
    for (std::size_t i = 0; i < draft.lists.size(); ++i) {
      if (varying_lists_[i] || !draft.has_constant_lists)
        draft.lists[i] = StateList(interpreter_, rules_.states[i].list, frame);
    }
    draft.has_constant_lists = true;
    draft.listed_piles = draft.position.piles;
  }

  static std::optional<std::size_t> find_stray_state(const Draft& draft) {
    for (std::size_t i = 0; i < draft.lists.size(); ++i) {
      if (!draft.free_states[i] && !draft.lists[i].contains(draft.position.state[i])) return i;
    }
    return std::nullopt;
  }

  // Gives the free states each of their values.
  bool any_completion(Draft& draft, Visit visit) {
    std::size_t count = 1;
    std::size_t last = 0;
    for (std::size_t i = 0; i < draft.lists.size(); ++i) {
      if (!draft.free_states[i]) continue;
      if (count <= kMaxStateValues) last = i;
      count = std::min(count * draft.lists[i].size(), kMaxStateValues + 1);
    }
    if (count > kMaxStateValues) {
      throw PastLimit(interpreter_.error_at(
          rules_.states[last].where, CallFrame(interpreter_, draft.position, CallFrame::Sight::kPiles),
          fmt::format("the states have too many combinations of values: the limit is {}", kMaxStateValues)));
    }
    return count > 0 && any_completion_from(0, draft, visit);
  }

  bool any_completion_from(std::size_t state, Draft& draft, Visit visit) {
    while (state < draft.lists.size() && !draft.free_states[state]) ++state;
    if (state == draft.lists.size()) return offer(draft, visit);
    const StateList& list = draft.lists[state];
    for (std::size_t i = 0; i < list.size(); ++i) {
      interpreter_.step();
      draft.position.state[state] = list[i];
      if (any_completion_from(state + 1, draft, visit)) return true;
    }
    return false;
  }

  bool meets_requirements(const Position& position) {
    const CallFrame frame(interpreter_, position, CallFrame::Sight::kOption);
    return std::all_of(rules_.requirements.begin(), rules_.requirements.end(),
                       [&](const Expr& requirement) { return interpreter_.holds(requirement, frame); });
  }

  bool offer(Draft& draft, Visit visit) {
    if (!rules_.requirements.empty() && !meets_requirements(draft.position)) return false;
    if (rules_.is_heap_game) tidy_heaps(draft.position.piles);
    if (!game_.sorted) return visit(draft.position);
    draft.sorted = draft.position;
    sort_position(game_, draft.sorted);
    return visit(draft.sorted);
  }

  Game game_;
  const RuleFile& rules_;
  Interpreter interpreter_;
  std::vector<const Assignment*> draining_;              // for each move
  std::vector<std::optional<OuterGuard>> outer_guards_;  // likewise
  StateSet varying_lists_;                               // the states whose lists depend on the piles
  std::vector<std::unique_ptr<Draft>> spare_drafts_;
};

Evaluator::Evaluator(const Game& game) : machine_(std::make_unique<Machine>(game)) {}

Evaluator::~Evaluator() = default;

Value Evaluator::evaluate(const Expr& expr, const Position& position, Int grundy, std::span<const Value> locals) {
  Interpreter& interpreter = machine_->interpreter();
  const bool is_nowhere = position.piles.empty() && !is_heap_game(machine_->game());
  const CallFrame frame(interpreter, position, is_nowhere ? CallFrame::Sight::kConstants : CallFrame::Sight::kPosition,
                        grundy);
  for (std::size_t slot = 0; slot < locals.size(); ++slot) interpreter.bind(frame, slot, locals[slot]);
  return interpreter.value(expr, frame);
}

bool Evaluator::is_position(const Position& position) { return machine_->is_position(position); }

std::vector<Position> Evaluator::positions_on(const std::vector<Int>& piles) {
  std::vector<Position> positions;
  machine_->for_each_position_on(piles, [&](const Position& position) {
    machine_->interpreter().list_room().require(positions.size() * weight_of(position));
    positions.push_back(position);
    return false;
  });
  // They come in order, unless sorting has moved a pointer.
  if (machine_->game().sorted) keep_distinct(positions);
  return positions;
}

bool Evaluator::any_option(const Position& position, std::size_t move,
                           const std::function<bool(const Position&)>& visit) {
  return machine_->any_option(position, move, visit);
}

bool Evaluator::any_twist(const Position& position, std::size_t move, FunctionRef<bool(const Twist&)> visit) {
  return machine_->any_twist(position, move, visit);
}

std::vector<Position> Evaluator::options(const Position& position) {
  std::vector<Position> found;
  const auto add = [&](const Position& option) {
    machine_->interpreter().list_room().require(found.size() * weight_of(option));
    found.push_back(option);
    if (found.size() < 2 * kMaxListLength) return false;
    keep_distinct(found);
    if (found.size() <= kMaxListLength) return false;
    throw ResourceError(fmt::format("a position has more than {} options, too many to list", kMaxListLength));
  };
  for (std::size_t move = 0; move < machine_->move_count(); ++move) machine_->any_option(position, move, add);
  keep_distinct(found);
  return found;
}

OtherValue& Evaluator::other_value() { return machine_->interpreter().other_value(); }

std::uint64_t Evaluator::steps() const { return machine_->interpreter().steps(); }

void Evaluator::limit_steps(std::uint64_t limit) { machine_->interpreter().limit_steps(limit); }

void sort_position(const Game& game, Position& position) {
  std::vector<Int>& piles = position.piles;
  for (std::size_t i = 0; i < position.state.size(); ++i) {
    if (!game.rules->states[i].is_pointer) continue;
    const Int pointed = piles.at(static_cast<std::size_t>(position.state[i].number()) - 1);
    position.state[i] = Value(1 + std::count_if(piles.begin(), piles.end(), [&](Int pile) { return pile < pointed; }));
  }
  std::sort(piles.begin(), piles.end());
}

}  // namespace bouton
