#include "verify/explore/analysis.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "core/base/cancel.h"
#include "core/base/pulse.h"
#include "core/rules/evaluator.h"
#include "verify/explore/heap_analysis.h"
#include "verify/explore/solved_table.h"

namespace bouton {
namespace {

constexpr std::size_t kMostExplained = 10;
constexpr std::uint64_t kFewMoves = 20'000;  // as many as are listed without a second thought
constexpr double kFreeSeconds = 0.1;
constexpr double kShareOfRun = 0.25;

// Counts repeats too, and gives up past `limit`.
bool has_at_most_moves(const Game& game, const Position& position, std::uint64_t limit) {
  Evaluator evaluator(game);
  std::uint64_t count = 0;
  const auto is_past_limit = [&](const Position& /*option*/) {
    pulse();
    return ++count > limit;
  };
  for (std::size_t move = 0; move < game.rules->moves.size(); ++move) {
    if (evaluator.any_option(position, move, is_past_limit)) return false;
  }
  return true;
}

// A position far out of reach is refused by the solver at once, which is quicker than counting its moves.
void require_room_for_options(const SolvedTable& table, const Position& position, std::size_t listed) {
  const Game& game = table.spec().game;
  const std::uint64_t bytes_an_option = 512 + 128 * (position.piles.size() + position.state.size());
  const std::uint64_t room = std::max(table.memory() / bytes_an_option, kFewMoves);
  const std::uint64_t limit = room - std::min<std::uint64_t>(room, listed);
  if (limit > 0 && has_at_most_moves(game, position, std::min(limit, kFewMoves))) return;
  table.at({position});
  if (limit > 0 && has_at_most_moves(game, position, limit)) return;
  throw ResourceError(fmt::format("{}{} more than {} moves, and there is not enough memory to list them",
                                  describe(game, position), listed > 0 ? " and the states before it have" : " has",
                                  room));
}

std::vector<SolvedOption> unsolved_options(const Game& game, const Position& position) {
  Game unsorted = game;
  unsorted.sorted = false;
  std::map<Position, Position, decltype(&is_smaller)> played_by_option(&is_smaller);
  for (const Position& played : Evaluator(unsorted).options(position)) {
    pulse();
    Position option = played;
    if (game.sorted) sort_position(game, option);
    played_by_option.emplace(std::move(option), played);
  }
  std::vector<SolvedOption> options;
  options.reserve(played_by_option.size());
  for (const auto& [option, played] : played_by_option) options.push_back({{option, false, {}}, played});
  return options;
}

bool is_cheap(const SolvedTable& table, const std::vector<Position>& positions, double seconds) {
  return table.seconds_to_find(positions) <= seconds && std::ranges::all_of(positions, [&](const Position& position) {
           return has_at_most_moves(table.spec().game, position, kFewMoves);
         });
}

std::vector<Analysis> analyse_if_cheap(const Job& job, const std::vector<Entry>& counterexamples, double seconds) {
  if (counterexamples.empty()) return {};
  const bool has_grundy = counterexamples.front().grundy.has_value();
  const SolvedTable table({job.game, job.bounds, job.play, has_grundy}, job, job.read_table, job);
  std::vector<Position> first(std::min(counterexamples.size(), kMostExplained));
  for (std::size_t i = 0; i < first.size(); ++i) first[i] = counterexamples[i].position;
  std::vector<Analysis> analyses;
  try {
    while (!first.empty() && !is_cheap(table, first, seconds)) first.resize(first.size() / 3);
    if (!first.empty()) analyses = analyse_positions(table, first);
  } catch (const InputError&) {
    return {};  // A fault among moves that the run had no need of does not undo its result.
  } catch (const ResourceError&) {
    return {};
  }
  for (std::size_t i = 0; i < analyses.size(); ++i) {
    if (analyses[i].entry.is_p != counterexamples[i].is_p) {
      throw std::logic_error("two solves disagree at " + describe(job.game, first[i]));
    }
  }
  return analyses;
}

}  // namespace

std::vector<Analysis> analyse_positions(const SolvedTable& table, const std::vector<Position>& positions) {
  const auto stop = cancellable(table.callbacks().should_stop);
  if (is_heap_game(table.spec().game)) return analyse_collections(table.heap_job(), positions);
  std::vector<Analysis> analyses;
  std::vector<Position> wanted;
  for (const Position& position : positions) {
    const Phase phase("listing options");
    require_room_for_options(table, position, wanted.size());
    analyses.push_back({{}, unsolved_options(table.spec().game, position)});
    wanted.push_back(position);
    for (const SolvedOption& option : analyses.back().options) wanted.push_back(option.entry.position);
  }

  std::vector<Entry> solved = table.at(wanted);
  auto next = solved.begin();
  for (Analysis& analysis : analyses) {
    analysis.entry = std::move(*next++);
    for (SolvedOption& option : analysis.options) option.entry = std::move(*next++);
  }
  return analyses;
}

Reasons find_reasons(const Job& job, const JobResult& result) {
  const Phase phase("listing counterexamples");
  const double seconds = kFreeSeconds + kShareOfRun * result.seconds * result.threads;
  Reasons reasons;
  for (const ClaimResult& claim : result.tally.claims)
    reasons.push_back(analyse_if_cheap(job, claim.counterexamples, seconds));
  return reasons;
}

}  // namespace bouton
