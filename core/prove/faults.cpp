#include "core/prove/faults.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/rules/compose.h"
#include "core/rules/evaluator.h"
#include "core/rules/limits.h"
#include "core/rules/past_limit.h"

namespace bouton::proof {
namespace {

const Fault& fault_at(const Board& board, const std::vector<PlacedFault>& faults, const Point& point) {
  const Fault* found = nullptr;
  for (const auto& [plane, fault] : faults) {
    const bool is_better = found == nullptr || (fault.is_exact && !found->is_exact);
    if (is_better && plane.value_or(board.planes()) == point.plane &&
        board.logic().decider.holds_at(fault.condition, point.values))
      found = &fault;
  }
  if (found == nullptr) throw std::logic_error("the prover has lost an error that it found");
  return *found;
}

// `evaluate` says whether it did all that the fault is about.
[[noreturn]] void raise(const Board& board, const Fault& fault, const Point& point,
                        FunctionRef<bool(Evaluator&, const Position&)> evaluate) {
  constexpr std::uint64_t kMostSteps = 2'000'000;
  const FarPosition position = board.position_at(point);
  const std::string place = describe(*board.game().rules, position);
  bool has_passed = false;
  if (position.fitted && position.piles.size() <= kMaxPiles) {
    Game game = board.game();
    game.piles = static_cast<int>(position.piles.size());
    Evaluator evaluator(game);
    evaluator.limit_steps(kMostSteps);
    try {
      has_passed = evaluate(evaluator, *position.fitted);
    } catch (const PastLimit&) {  // These three are limits of the evaluator, which a proof does not have.
    } catch (const OutOfSteps&) {
    } catch (const ResourceError&) {
    }
  }
  if (!fault.is_exact) {
    throw OutOfReach(
        fmt::format("it was not shown that `all` or `any` stops before an error at {}: {}", place, fault.cause),
        fault.where);
  }
  if (has_passed) throw std::logic_error("the prover finds an error at " + place + ", and the evaluator none");
  throw RuleError(fault.where, fmt::format("at position {}: {}", place, fault.cause));
}

bool evaluate_rules(const RuleFile& rules, Evaluator& evaluator, const Position& position) {
  if (position.state.size() != rules.states.size()) evaluator.positions_on(position.piles);
  if (!evaluator.is_position(position)) return true;
  for (std::size_t move = 0; move < rules.moves.size(); ++move)
    evaluator.any_option(position, move, [](const Position&) { return false; });
  return true;
}

}  // namespace

Set faulty_points(const Board& board, const std::vector<PlacedFault>& faults) {
  Set set(board.planes(), kFalse);
  for (const auto& [plane, fault] : faults)
    set[plane.value()] = board.logic().formulas.either(set[*plane], fault.condition);
  return set;
}

void require_no_faults(const Board& board, const std::vector<PlacedFault>& faults) {
  // One more plane is for the faults that have none.
  Set set(board.planes() + 1, kFalse);
  for (const auto& [plane, fault] : faults) {
    Formula& known = set[plane.value_or(board.planes())];
    if (board.logic().decider.is_possible(fault.condition))
      known = board.logic().formulas.either(known, fault.condition);
  }
  const std::optional<Point> point = smallest_point(board, set);
  if (!point) return;
  raise(board, fault_at(board, faults, *point), *point, [&](Evaluator& evaluator, const Position& position) {
    return evaluate_rules(*board.game().rules, evaluator, position);
  });
}

void raise_claim_fault(const Board& board, const Claim& claim, const std::vector<PlacedFault>& faults,
                       const Point& point, const Big& grundy) {
  const Expr whole = mismatch_condition(claim);
  raise(board, fault_at(board, faults, point), point, [&](Evaluator& evaluator, const Position& position) {
    if (!grundy.fits_slong_p() || !reads_of(*board.game().rules, whole).others.empty()) return false;
    evaluator.evaluate(whole, position, grundy.get_si());
    return true;
  });
}

}  // namespace bouton::proof
