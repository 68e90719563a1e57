// Any bytes must parse or be refused with an InputError. Rules that parse go to both engines, which must agree.
//
//     build-fuzz/rules_fuzzer -max_total_time=600 -dict=tests/fuzz/rules.dict CORPUS verify/catalog/games examples
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>

#include "core/rules/evaluator.h"
#include "core/rules/parser.h"
#include "core/solve/reference.h"
#include "core/solve/symmetry.h"
#include "core/space/collections.h"
#include "verify/check/other_values.h"
#include "verify/run/run_job.h"

namespace bouton {
namespace {

constexpr std::uint64_t kMemory = std::uint64_t{64} << 20U;
constexpr std::uint64_t kMaxMoves = 20'000;
constexpr std::uint64_t kMaxSteps = 200'000;
constexpr double kMaxPileLists = 150;

// Valid rules may take as long as they like, and binding them evaluates their params with no limit.
bool has_loop(const Expr& expr) {
  return expr.kind == ExprKind::kRange || expr.kind == ExprKind::kLet || !expr.binders.empty() ||
         std::any_of(expr.operands.begin(), expr.operands.end(), has_loop);
}

bool has_quick_params(const RuleFile& rules) {
  return std::none_of(rules.params.begin(), rules.params.end(), [](const Param& param) {
    return has_loop(param.initial) || (param.condition && has_loop(*param.condition));
  });
}

// Throws if the job is too much work, or if its moves have an error or a cycle, which the fast engine may overlook.
void rehearse(const Job& job) {
  Evaluator evaluator(job.game);
  evaluator.limit_steps(kMaxSteps);
  ReferenceSolver solver(job.game, job.play, kMemory, kMaxMoves);
  OtherSearch others(job, kMemory, kMaxMoves);
  evaluator.other_value() = others.answers();
  const auto rehearse_at = [&](const Position& position) {
    const Entry entry{position, false, solver.grundy(position)};
    try {
      for (const Claim& claim : job.claims) judge(evaluator, claim, entry);
    } catch (const RuleError&) {
      // Both engines must report it.
    }
  };
  if (is_heap_game(job.game)) {
    for (Int tokens = 0; tokens <= most_tokens(job.bounds); ++tokens)
      for_each_collection(job.bounds, tokens, rehearse_at);
    return;
  }
  for_each_piles(job.bounds, job.game.piles, job.game.sorted, [&](const std::vector<Int>& piles) {
    for (const Position& position : evaluator.positions_on(piles)) rehearse_at(position);
  });
}

// Empty for an error in the rules.
std::optional<Tally> tally_of(Job job, Engine engine) {
  job.engine = engine;
  try {
    return run_job(job).tally;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// The length of the text picks the pile count, the kind of bounds and the convention.
Job job_for(const std::shared_ptr<const RuleFile>& rules, std::size_t choice) {
  const int piles = std::clamp(1 + static_cast<int>(choice % 4), rules->min_piles,
                               rules->max_piles.value_or(std::max(4, rules->min_piles)));
  Job job;
  job.game = bind_game(rules, piles, {}, false);
  // Sorting rules that are only assumed to be symmetric could rightly give two answers.
  job.game.sorted = rules->symmetric && establish_symmetry(job.game) == Symmetry::kByForm && choice / 4 % 2 == 0;
  job.bounds = smallest_corner({{}, 70}, piles, false, kMaxPileLists);
  if (choice / 8 % 2 == 0 && piles <= 4) job.bounds = {std::vector<Int>(piles, *job.bounds.total / 2), {}};
  if (rules->is_heap_game) job.bounds = choice / 8 % 2 == 0 ? Bounds{{14}, {}} : Bounds{{}, 10};
  job.play = choice / 16 % 2 == 0 ? Play::kNormal : Play::kMisere;
  job.claims = rules->claims;
  job.digest = true;
  job.memory = kMemory;
  return job;
}

void try_rules(const std::string& text) {
  const auto rules = std::make_shared<const RuleFile>(parse_rules({"fuzz.game", text}));
  canonical_rules(*rules);
  if (!has_quick_params(*rules)) return;
  const Job job = job_for(rules, text.size());
  rehearse(job);
  if (tally_of(job, Engine::kFast) == tally_of(job, Engine::kReference)) return;
  fmt::print(stderr, "The engines disagree, with {} piles, on:\n{}\n", job.game.piles, text);
  std::abort();
}

}  // namespace
}  // namespace bouton

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // These four are the ways to turn an input down. Any other exception is a finding.
  try {
    bouton::try_rules(std::string(data, data + size));
  } catch (const bouton::InputError&) {
  } catch (const bouton::ResourceError&) {
  } catch (const bouton::OutOfSteps&) {
  } catch (const bouton::ReferenceSolver::OutOfMoves&) {
  }
  return 0;
}
