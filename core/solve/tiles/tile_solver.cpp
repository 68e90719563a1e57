#include "core/solve/tiles/tile_solver.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/solve/estimates.h"
#include "core/solve/tiles/tile_worker.h"

namespace bouton {
namespace {

// For estimates, from a machine with AVX2.
constexpr double kSecondsForWire = 0.5e-9;  // on one word
constexpr double kSecondsForWireInTile = 4e-9;
constexpr double kSecondsForTile = 4e-7;
constexpr double kSecondsForLayer = 5e-8;      // of a tile
constexpr double kShareOfLayer = 0.4;          // later layers have few cells left
constexpr double kSecondsForRowSearch = 2e-8;  // on one word
constexpr double kSecondsForPull = 4e-8;       // of a move that a cell tries; a row needs all its moves
constexpr double kSecondsForPulledWord = 4e-9;
constexpr double kSecondsToPlanAPull = 2e-4;

constexpr double kAddressBytes = 1e13;

Cut cut_for(const Problem& problem) {
  Cut cut = problem.cut;
  if (problem.exchange != nullptr) cut.least_outer_axes = std::max<std::size_t>(cut.least_outer_axes, 2);
  return cut;
}

class TileSolver final : public Solver {
 public:
  TileSolver(const Problem& problem, Plan plan)
      : plan_(std::move(plan)), shared_{*plan_.grid, Tiling(plan_.grid->layout(), cut_for(problem))} {
    shared_.has_grundy = problem.grundy;
    const auto has_shape = [](const PlannedFamily& planned) { return planned.shapes.has_value(); };
    const bool has_loops = !std::all_of(plan_.families.begin(), plan_.families.end(), has_shape);
    if (has_loops && problem.exchange != nullptr)
      throw CannotSplit("a move with no shape may read any part of the table");
    // Layers go through a tile once for each value, and a loop needs all values of the earlier cells at once.
    const bool has_only_loops = has_loops && problem.grundy;
    for (PlannedFamily& planned : plan_.families) {
      if (has_only_loops) planned.shapes.reset();
    }
    if (has_loops) shared_.loops = make_tile_loops(plan_, shared_.tiling, problem.play, problem.grundy);
    if (has_only_loops) return;

    shared_.outcomes = make_circuit(outcome_streams(plan_), grid(), shared_.tiling, shared_.conditions, has_loops);
    circuits_.push_back(&*shared_.outcomes);
    if (problem.play == Play::kMisere) {
      const TerminalStreams terminals = terminal_streams(plan_);
      shared_.terminals = make_circuit(terminals.streams, grid(), shared_.tiling, shared_.conditions, false);
      circuits_.push_back(&*shared_.terminals);
      for (const Term has_move : terminals.has_move) shared_.has_move.push_back(shared_.conditions.add(has_move));
    }
    if (problem.exchange != nullptr) shared_.share.emplace(*problem.exchange, shared_.tiling, circuits_);
    // Last, since new terms could reorder the streams, which checkpoints depend on.
    if (has_loops && problem.is_stored) shared_.closure.emplace(plan_, [](const PlannedFamily&) { return true; });
    if (has_loops) plan_pulls(problem.cut.prefers_row_pull);
  }

  Grid& grid() override { return *plan_.grid; }
  [[nodiscard]] const Walk& walk() const override { return shared_.tiling; }
  [[nodiscard]] std::string name() const override { return "tiles"; }
  [[nodiscard]] bool may_give_up() const override { return shared_.loops || shared_.validity.may_fail(); }

  [[nodiscard]] std::vector<std::string> paths() const override {
    std::vector<std::string> paths = describe_paths(
        plan_, [](const PlannedFamily&) { return true; },
        [&](const PlannedFamily& planned) {
          return pulled_.contains(&planned) ? "loop over the moves of a whole row" : "";
        });
    for (std::size_t move = 0; move < paths.size(); ++move) {
      bool has_rows = false;
      bool has_other_loops = false;
      for (const PlannedFamily& planned : plan_.families) {
        if (planned.move == move && !planned.shapes) (is_by_rows(planned) ? has_rows : has_other_loops) = true;
      }
      if (has_rows && !has_other_loops) paths[move] = "first winning move, once for each row";
    }
    return paths;
  }

  [[nodiscard]] bool loops_over(std::size_t move) const override {
    return std::ranges::any_of(plan_.families,
                               [&](const PlannedFamily& planned) { return planned.move == move && !planned.shapes; });
  }

  [[nodiscard]] Cost cost(int threads) const override {
    const double tile_bytes = static_cast<double>(shared_.tiling.tile_words() * sizeof(Word));
    const double planes = static_cast<double>(plan_.grid->plane_count());
    double scratch = shared_.has_grundy ? planes * tile_bytes * (2 + 32) : 0;
    if (!pulled_.empty()) scratch += RowPull::kBytesForAnswers;
    double memory = shared_.conditions.memory(threads) + touched_bytes(table_words(), 0);
    double unused = table_words() * sizeof(Word) - touched_bytes(table_words(), 0);
    for (const Circuit* circuit : circuits_) {
      scratch += static_cast<double>(2 * circuit->gates.size() + 4) * tile_bytes;
      const double layers = circuit == circuits_.front() ? expected_layers() : 1;
      const double used = layer_bytes(*circuit, threads);
      memory += layers * used;
      unused += layers * (mapped_bytes(*circuit, threads) - used);
    }
    return {memory + threads * scratch, seconds(), unused};
  }

  void allocate(std::uint64_t memory, int threads) override {
    const auto limit = static_cast<double>(memory);
    shared_.table = Pages<Word>(static_cast<std::size_t>(table_words()));
    const Tiling& tiling = shared_.tiling;
    const bool is_dense = tiling.filled_fraction(1, tiling.outer_axes()) >= 1 && !shared_.share;
    if (shared_.outcomes)
      shared_.outcome_layers.set_up(shared_.outcomes->shared_words, layer_bytes(*shared_.outcomes, threads), limit,
                                    is_dense);
    if (shared_.terminals) shared_.terminal_layers.set_up(shared_.terminals->shared_words, 0, limit, is_dense);
  }

  std::unique_ptr<Worker> make_worker() override { return make_tile_worker(shared_); }

  std::vector<std::span<std::byte>> frontier() override {
    std::vector<std::span<std::byte>> parts{shared_.table.bytes()};
    shared_.terminal_layers.append_bytes(parts);
    shared_.outcome_layers.append_bytes(parts);
    return parts;
  }
  [[nodiscard]] std::size_t layer_count() const override { return shared_.outcome_layers.count(); }
  void grow_layers(std::size_t count) override {
    if (count > 0) shared_.outcome_layers.grow(count);
  }

  [[nodiscard]] std::string signature() const override {
    const Tiling& tiling = shared_.tiling;
    std::string text =
        fmt::format("tiles: {} slice axes, {} outer axes, {} rows of {} words, table of {} words", tiling.slice_axes(),
                    tiling.outer_axes(), tiling.framing().full.rows, tiling.framing().full.stride, table_words());
    if (shared_.share) text += fmt::format(", share {} to {}", shared_.share->first(), shared_.share->end());
    for (const Circuit* circuit : circuits_) text += " | " + describe(*circuit);
    return text;
  }

 private:
  [[nodiscard]] bool is_by_rows(const PlannedFamily& planned) const {
    return !shared_.has_grundy && planned.family && is_row_search(*plan_.grid, shared_.tiling, *planned.family);
  }

  // Of one move that a cell tries, on one word.
  [[nodiscard]] double seconds_for_pull() const {
    const auto words = static_cast<double>(stretch_words(shared_.tiling, shared_.loops->is_serial));
    return kSecondsForPull / words + kSecondsForPulledWord;
  }

  // A ray leaves only a few cells of a row to the loops.
  void plan_pulls(bool is_forced) {
    constexpr double kOpenWithRay = 4;
    const Extent& full = shared_.tiling.framing().full;
    const double open_in_row = std::min(static_cast<double>(full.width), has_ray() ? kOpenWithRay : HUGE_VAL);
    const double open_cells = open_in_row / static_cast<double>(full.words);
    for (const PlannedFamily& planned : plan_.families) {
      if (planned.shapes || !planned.family || is_by_rows(planned)) continue;
      const double by_cell = open_cells * seconds_for_loops(grid(), planned);
      if (!is_forced && by_cell * all_words() < kSecondsToPlanAPull) continue;
      const std::optional<RowMove> move = row_move_of(grid(), shared_.tiling, *planned.family);
      if (!move) continue;
      const double by_row = moves_tried(grid(), move->family) * seconds_for_pull();
      if (is_forced || (by_cell - by_row) * all_words() > kSecondsToPlanAPull) pulled_.emplace(&planned, by_row);
    }
    if (pulled_.empty()) return;
    add_row_pulls(*shared_.loops, plan_, shared_.tiling,
                  [&](const PlannedFamily* one) { return pulled_.contains(one); });
  }

  [[nodiscard]] bool has_ray() const {
    for (const PlannedFamily& planned : plan_.families) {
      if (!planned.shapes) continue;
      for (const Shape& shape : *planned.shapes) {
        if (shape.guard == kTrue && shape.legs.size() == 1 && shape.legs[0].runs.back().is_endless) return true;
      }
    }
    return false;
  }

  [[nodiscard]] double all_words() const {
    return static_cast<double>(shared_.tiling.tile_count()) * static_cast<double>(shared_.tiling.tile_words());
  }
  [[nodiscard]] double table_words() const {
    return shared_.loops ? all_words() * static_cast<double>(plan_.grid->plane_count()) * (shared_.has_grundy ? 32 : 1)
                         : 0;
  }
  // Only the tiles within the limits take memory, but an array must also fit the address space.
  [[nodiscard]] double touched_bytes(double words, std::size_t first_axis) const {
    const Tiling& tiling = shared_.tiling;
    const double bytes = words * sizeof(Word);
    const double spill =
        1 + static_cast<double>(page_bytes()) / static_cast<double>(tiling.tile_words() * sizeof(Word));
    return bytes > kAddressBytes
               ? bytes
               : bytes * std::min(1.0, spill * tiling.filled_fraction(first_axis, tiling.outer_axes()));
  }
  [[nodiscard]] double layer_bytes(const Circuit& circuit, int threads) const {
    double bytes = 0;
    for (const Gate& gate : circuit.gates) {
      if (!gate.ring) continue;
      const std::size_t words = (gate.ring->is_shared ? circuit.shared_words : circuit.private_words)[gate.ring->array];
      const double copies = !gate.ring->is_shared ? threads : shared_.share ? shared_.share->fraction() : 1;
      bytes += copies * touched_bytes(static_cast<double>(words), gate.ring->axis + 1);
    }
    return bytes;
  }

  [[nodiscard]] static double mapped_bytes(const Circuit& circuit, int threads) {
    const auto sum = [](const std::vector<std::size_t>& words) {
      return std::accumulate(words.begin(), words.end(), 0.0);
    };
    return (sum(circuit.shared_words) + threads * sum(circuit.private_words)) * sizeof(Word);
  }

  // A ray with no guard gives all its cells different values, so there are at least as many as it is long.
  [[nodiscard]] double expected_layers() const {
    Int layers = 1;
    for (const PlannedFamily& planned : plan_.families) {
      if (!shared_.has_grundy || !planned.shapes || plan_.grid->plane_count() > 1) continue;
      for (const Shape& shape : *planned.shapes) {
        if (shape.guard != kTrue || shape.target_guard != kTrue || shape.legs.size() != 1 ||
            shape.base != shape.legs[0].direction)
          continue;
        if (shape.legs[0].period == 1) layers = std::max(layers, shape.legs[0].runs[0].count + 1);
      }
    }
    return static_cast<double>(layers);
  }

  // No value exceeds the number of options.
  [[nodiscard]] double most_layers() const {
    std::vector<double> layers(plan_.grid->plane_count(), 1);
    for (const PlannedFamily& planned : plan_.families) {
      if (!planned.shapes) continue;
      for (const Shape& shape : *planned.shapes) {
        auto options = static_cast<double>(shape.planes->size());
        for (const Leg& leg : shape.legs) options *= static_cast<double>(step_count(leg));
        layers[planned.plane] += options;
      }
    }
    return std::ranges::max(layers);
  }

  [[nodiscard]] double seconds() const {
    double for_word = 0;
    for (const Circuit* circuit : circuits_) {
      for (const Gate& gate : circuit->gates) for_word += static_cast<double>(gate.far.size() + 1) * kSecondsForWire;
      for (const Group& group : circuit->groups) {
        for (const std::size_t stream : group.streams) {
          if (!group.first_open && !group.guarded_rays)
            for_word += static_cast<double>(circuit->gates[stream].near.size()) * kSecondsForWireInTile;
        }
      }
    }
    const double layers =
        shared_.has_grundy ? std::min(std::max(expected_layers(), longest_axis(*plan_.grid) / 4), most_layers()) : 0;
    for_word *= std::max(kShareOfLayer * layers, 1.0);
    // Loops run only at the cells that the streams leave open, and a ray leaves few.
    const double open_cells = !shared_.has_grundy && has_ray() ? kWordBits / 8 : kWordBits;
    for (const PlannedFamily& planned : plan_.families) {
      if (planned.shapes) continue;
      for_word += is_by_rows(planned)          ? kSecondsForRowSearch
                  : pulled_.contains(&planned) ? pulled_.at(&planned)
                                               : open_cells * seconds_for_loops(*plan_.grid, planned);
    }
    const Tiling& tiling = shared_.tiling;
    const double tiles = static_cast<double>(tiling.tile_count()) * tiling.filled_fraction(0, tiling.outer_axes());
    const double words = all_words() * std::min(1.0, 2 * tiling.filled_fraction(0, tiling.axis_count()));
    return std::max(words, tiles) * for_word + tiles * (kSecondsForTile + layers * kSecondsForLayer);
  }

  Plan plan_;
  TileMachinery shared_;
  std::vector<const Circuit*> circuits_;
  std::map<const PlannedFamily*, double> pulled_;  // each with its seconds for one word
};

}  // namespace

std::unique_ptr<Solver> make_tile_solver(const Problem& problem, Plan plan) {
  return std::make_unique<TileSolver>(problem, std::move(plan));
}

}  // namespace bouton
