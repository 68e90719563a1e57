#include "core/solve/sorted/sorted_solver.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>
#include <set>

#include "core/solve/sorted/block_lines.h"
#include "core/solve/sorted/rank_terms.h"
#include "core/solve/sorted/sorted_worker.h"

namespace bouton {
namespace {

constexpr Int kMaxPeriod = 64;
constexpr double kSecondsForBatch = 1.5;  // of one thread

// For estimates.
constexpr double kSecondsForPile = 0.6e-9;
constexpr double kSecondsForBlockPile = 1e-8;
constexpr double kSecondsForStep = 0.3e-9;
constexpr double kSecondsForOptionPile = 2e-9;
constexpr double kSecondsForInterpretedOption = 3e-7;

class SortedSolver final : public Solver {
 public:
  SortedSolver(const Problem& problem, Plan plan)
      : plan_(std::move(plan)),
        shared_{*plan_.grid, BlockWalk(plan_.grid->layout(), plan_.grid->addressing().ranks(), problem.cut)} {
    shared_.has_grundy = problem.grundy;
    shared_.is_misere = problem.play == Play::kMisere;
    shared_.planes.resize(grid().plane_count());
    follow_pointer();
    plan_moves();
    // Grundy values look at every move anyway.
    if (shared_.has_table && problem.is_stored && !problem.grundy)
      shared_.closure.emplace(plan_, [&](const PlannedFamily& planned) { return is_along_lines(planned); });
  }

  Grid& grid() override { return *plan_.grid; }
  [[nodiscard]] const Walk& walk() const override { return shared_.walk; }
  [[nodiscard]] std::string name() const override { return "sorted blocks"; }
  [[nodiscard]] bool may_give_up() const override { return shared_.has_table || shared_.validity.may_fail(); }
  [[nodiscard]] std::vector<std::string> paths() const override {
    return describe_paths(
        plan_, [&](const PlannedFamily& planned) { return is_along_lines(planned); },
        [&](const PlannedFamily& planned) { return stepped_.contains(&planned) ? "step, a block at a time" : ""; });
  }
  [[nodiscard]] bool loops_over(std::size_t move) const override {
    return std::ranges::any_of(plan_.families, [&](const PlannedFamily& planned) {
      return planned.move == move && !is_along_lines(planned) && !stepped_.contains(&planned);
    });
  }

  [[nodiscard]] Cost cost(int threads) const override {
    const BlockWalk& walk = shared_.walk;
    const auto piles = static_cast<double>(walk.piles());
    const auto planes = static_cast<double>(shared_.planes.size());
    const auto cells = static_cast<double>(walk.ranks().count(walk.piles()));
    const double scratch = (piles + planes) * sizeof(std::int32_t) * static_cast<double>(walk.framing().full.width);
    const double memory =
        shared_.conditions.memory(threads) + threads * scratch + layer_bytes() + table_words() * sizeof(Word);
    const double for_pile = walk.small_piles() == 0 || shared_.has_grundy ? kSecondsForBlockPile : kSecondsForPile;
    const double steps = shared_.steps ? static_cast<double>(shared_.steps->count()) : 0;
    return {memory + (shared_.steps ? shared_.steps->memory() : 0),
            cells * ((piles + 3 * planes) * for_pile + steps * kSecondsForStep + loop_seconds_)};
  }

  // An option in the table may lie in any earlier slice, so with a table they go in order.
  [[nodiscard]] std::vector<std::uint64_t> batch_at(std::uint64_t first) const override {
    if (shared_.has_table) return {first};
    const auto cells = static_cast<double>(shared_.walk.ranks().count(shared_.walk.piles()));
    return shared_.walk.batch_at(first, cells * kSecondsForBatch / cost(1).seconds);
  }

  void allocate(std::uint64_t memory, int /*threads*/) override {
    shared_.table = Pages<Word>(static_cast<std::size_t>(table_words()));
    shared_.layers.set_up(std::vector(shared_.array_count, array_words()), layer_bytes(), static_cast<double>(memory),
                          true);
    shared_.small_lines = rank_small_lines(shared_.walk);
    if (shared_.steps) shared_.steps->make_maps(grid().game());
  }

  std::unique_ptr<Worker> make_worker() override { return make_sorted_worker(shared_); }

  std::vector<std::span<std::byte>> frontier() override {
    std::vector<std::span<std::byte>> parts{shared_.table.bytes()};
    shared_.layers.append_bytes(parts);
    return parts;
  }
  [[nodiscard]] std::size_t layer_count() const override { return shared_.layers.count(); }
  void grow_layers(std::size_t count) override { shared_.layers.grow(count); }

  [[nodiscard]] std::string signature() const override {
    std::string text =
        fmt::format("sorted: {} slice piles, table of {} words", shared_.walk.section_piles(), table_words());
    for (const LineFlags& flags : shared_.flags)
      text += fmt::format(" | planes {}, period {}", fmt::join(flags.planes, ","), flags.period);
    return text;
  }

 private:
  [[nodiscard]] std::size_t array_words() const {
    const std::uint64_t lines = shared_.walk.ranks().count(shared_.walk.piles() - 1);
    return shared_.has_grundy ? lines : words_for(lines) + 1;
  }
  [[nodiscard]] double layer_bytes() const {
    return static_cast<double>(shared_.array_count) * static_cast<double>(array_words()) * sizeof(Word);
  }
  [[nodiscard]] double table_words() const {
    const std::uint64_t entries = shared_.has_table ? plan_.grid->addressing().cell_count() * shared_.planes.size() : 0;
    return static_cast<double>(shared_.has_grundy ? (entries + 1) / 2 : words_for(entries));
  }

  void follow_pointer() {
    const std::vector<State>& states = grid().game().rules->states;
    const std::size_t pointer =
        std::find_if(states.begin(), states.end(), [](const State& state) { return state.is_pointer; }) -
        states.begin();
    if (pointer == states.size()) return;
    for (std::vector<Value> state : grid().layout().planes) {
      shared_.pointer_of.push_back(state[pointer].number() - 1);
      std::vector<std::size_t>& planes = shared_.repointed.emplace_back();
      for (Int pile = 1; pile <= grid().game().piles; ++pile) {
        state[pointer] = Value(pile);
        planes.push_back(*grid().addressing().plane_of(state));
      }
    }
  }

  // A flag does not know which pile the pointer was on, so the move must leave the pointer free.
  [[nodiscard]] bool frees_pointer(const std::vector<std::size_t>& planes) const {
    if (shared_.repointed.empty()) return true;
    std::set<std::size_t> families;
    for (const std::size_t plane : planes) families.insert(shared_.repointed[plane][0]);
    return families.size() * shared_.walk.piles() == planes.size();
  }

  // The shape as moves along a line, if it takes every amount of some residues from one pile.
  [[nodiscard]] std::optional<std::vector<LineMove>> line_moves_of(const Shape& shape) const {
    const auto axis =
        std::find_if(shape.base.begin(), shape.base.end(), [](Int part) { return part != 0; }) - shape.base.begin();
    const auto is_on_axis = [&](const Offset& offset) {
      return offset[axis] > 0 && std::count(offset.begin(), offset.end(), 0) + 1 == std::ssize(offset);
    };
    if (axis == std::ssize(shape.base) || shape.legs.size() > 1 || shape.target_guard != kTrue ||
        !frees_pointer(*shape.planes) || !is_on_axis(shape.base))
      return std::nullopt;
    const std::size_t pile = shape.base.size() - 1 - axis;
    // One step that no pile can take twice is a ray too.
    if (shape.legs.empty())
      return shape.base[axis] == 1 && shared_.walk.max() == 1 ? std::optional(std::vector<LineMove>{{pile, 1, 1, 0, 0}})
                                                              : std::nullopt;
    const Leg& leg = shape.legs[0];
    if (!is_on_axis(leg.direction)) return std::nullopt;
    std::vector<LineMove> moves;
    for (const StepRun& run : leg.runs) {
      moves.push_back(
          {pile, shape.base[axis] + run.first * leg.direction[axis], leg.period * leg.direction[axis], 0, 0});
      if (!run.is_endless || moves.back().first > moves.back().period || moves.back().period > kMaxPeriod)
        return std::nullopt;
    }
    return moves;
  }

  [[nodiscard]] bool is_along_lines(const PlannedFamily& planned) const {
    return planned.shapes && std::all_of(planned.shapes->begin(), planned.shapes->end(),
                                         [&](const Shape& shape) { return line_moves_of(shape).has_value(); });
  }

  void add_line_moves(std::size_t plane, const Shape& shape) {
    const std::optional<std::vector<LineMove>> moves = line_moves_of(shape);
    for (LineMove move : *moves) {
      auto flags = std::find_if(shared_.flags.begin(), shared_.flags.end(), [&](const LineFlags& known) {
        return known.planes == *shape.planes && known.period == move.period;
      });
      if (flags == shared_.flags.end()) {
        flags = shared_.flags.insert(flags, {*shape.planes, move.period, shared_.array_count});
        shared_.array_count += move.period;
      }
      move.first_array = flags->first_array;
      move.guard = shared_.conditions.add(shape.guard);
      shared_.planes[plane].line_moves.push_back(move);
    }
  }

  void plan_steps(PlannedFamilies& others, const TableForm& by_rank) {
    const BlockWalk& walk = shared_.walk;
    if (shared_.has_grundy || shared_.planes.size() > 1 || walk.small_piles() == 0 || walk.max() == 0) return;
    const PlannedFamilies with_steps = others;
    shared_.steps.emplace(grid(), walk, shared_.conditions, others);
    if (shared_.steps->count() == 0) return shared_.steps.reset();
    stepped_.insert(with_steps.begin(), with_steps.end());
    for (const PlannedFamily* planned : others) stepped_.erase(planned);
    shared_.steps_and_others.emplace(grid(), with_steps, Goal::kFindP, by_rank);
  }

  // For one cell. A pile is about a third of the largest on average, and a search for an outcome ends early.
  [[nodiscard]] double seconds_for_loops(const PlannedFamily& planned) const {
    const auto longest = static_cast<double>(shared_.walk.max() + 1);
    if (!planned.family) return longest * kSecondsForInterpretedOption;
    double options = shared_.has_grundy ? 1 : 0.5;
    for (const Loop& loop : planned.family->loops) {
      const Terms& terms = plan_.grid->terms();
      const double length =
          static_cast<double>(terms[loop.high].range.high) - static_cast<double>(terms[loop.low].range.low);
      options *= std::clamp(length / 3, 1.0, longest);
    }
    return options * static_cast<double>(shared_.walk.piles() + 2) * kSecondsForOptionPile;
  }

  void plan_moves() {
    const auto is_other = [&](const PlannedFamily& planned) { return !is_along_lines(planned); };
    for (const PlannedFamily& planned : plan_.families) {
      if (is_other(planned)) {
        shared_.has_table = true;
        continue;
      }
      for (const Shape& shape : *planned.shapes) add_line_moves(planned.plane, shape);
    }
    const auto all = families_by_plane(plan_, [](const PlannedFamily&) { return true; });
    auto others = families_by_plane(plan_, is_other);
    const TableForm by_rank{[](const Family& family) { return Lookup{kTrue, family.target.piles}; }, 0, 1};
    const TableForm unread{[](const Family&) { return Lookup{}; }};
    if (shared_.has_table) plan_steps(others[0], by_rank);
    shared_.has_loops = std::ranges::any_of(others, [](const PlannedFamilies& own) { return !own.empty(); });
    shared_.has_only_steps = shared_.steps && !shared_.has_loops && shared_.flags.empty();
    for (const PlannedFamilies& own : others) {
      for (const PlannedFamily* planned : own) loop_seconds_ += seconds_for_loops(*planned);
    }
    const TableForm form = ranks_as_terms(grid(), shared_.walk, others[0]).value_or(by_rank);
    for (std::size_t plane = 0; plane < shared_.planes.size(); ++plane) {
      SortedPlane& own = shared_.planes[plane];
      if (shared_.has_table)
        own.other_moves.emplace(grid(), others[plane], shared_.has_grundy ? Goal::kSeeValues : Goal::kFindP, form);
      if (shared_.is_misere) own.find_option.emplace(grid(), all[plane], Goal::kFindOption, unread);
    }
  }

  Plan plan_;
  SortedMachinery shared_;
  double loop_seconds_ = 0;  // for one cell
  std::set<const PlannedFamily*> stepped_;
};

}  // namespace

std::unique_ptr<Solver> make_sorted_solver(const Problem& problem, Plan plan) {
  assert(plan.grid->layout().sorted);
  return std::make_unique<SortedSolver>(problem, std::move(plan));
}

}  // namespace bouton
