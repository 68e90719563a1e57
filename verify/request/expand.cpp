#include "verify/request/expand.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "core/base/cancel.h"
#include "core/base/pulse.h"
#include "core/base/wording.h"
#include "core/rules/collections.h"
#include "core/rules/parser.h"
#include "core/table/reader.h"
#include "verify/request/claims.h"
#include "verify/request/machine.h"
#include "verify/request/sweep.h"
#include "verify/request/workers.h"
#include "verify/run/run_job.h"
#include "verify/run/stored_run.h"

namespace bouton {
namespace {

// Default bounds are for one thread and a modest memory, so that they are the same on most machines.
constexpr double kDefaultSeconds = 1;
constexpr double kLeastDefaultSeconds = 0.01;
constexpr double kDefaultMemory = 1 << 29;
constexpr Int kLargestDefaultBound = Int{1} << 32;

// Gives the jobs of one game the largest bounds of 1, 2, 3, 5, 7, 11, 15, 23 ... that fit the time together.
void set_default_bounds(std::span<PlannedJob> tables, double seconds) {
  const auto try_bounds = [&](const Bounds& bounds) {
    double needed = 0;
    bool fits = true;
    for (PlannedJob& table : tables) {
      table.job.bounds = bounds;
      table.has_default_bounds = true;
      const JobEstimate estimate = estimate_job(table.job);
      needed += estimate.seconds;
      fits = fits && estimate.memory <= std::min(kDefaultMemory, static_cast<double>(table.job.memory));
    }
    return fits && needed <= seconds;
  };
  const int piles = tables.front().job.game.piles;
  const bool is_box = try_bounds({std::vector<Int>(piles, 1), {}});
  const auto bounds_of = [&](Int size) {
    return is_box ? Bounds{std::vector<Int>(piles, size), {}} : Bounds{{}, size};
  };

  std::vector<Int> sizes;
  for (Int power = 2; power <= kLargestDefaultBound; power *= 2)
    sizes.insert(sizes.end(), {power - 1, power / 2 * 3 - 1});
  const auto too_large =
      std::partition_point(sizes.begin() + 1, sizes.end(), [&](Int size) { return try_bounds(bounds_of(size)); });
  try_bounds(bounds_of(*(too_large - 1)));
}

std::vector<PlannedJob> job_for_each_convention(const RuleFile& rules, const std::shared_ptr<const ClaimTexts>& texts,
                                                const Request& request, Purpose purpose) {
  std::vector<ConventionClaims> conventions;
  if (purpose == Purpose::kVerify || purpose == Purpose::kProve) {
    conventions = select_claims(rules, request);
  } else {
    for (const Play play : requested_plays(request)) conventions.push_back({play, {}, {}});
  }
  // If some claim uses G then --grundy asks for that claim, and tables without one need no values.
  const bool claims_use_grundy = std::ranges::any_of(conventions, [](const ConventionClaims& convention) {
    return std::ranges::any_of(convention.claims, &Claim::uses_grundy);
  });
  Job job{{}, {request, {}, texts}, resources_of(request), {}, {{}, {}, request.should_stop, {}}};
  job.grundy = request.grundy && !claims_use_grundy;

  const auto settings = std::make_shared<const std::map<std::string, std::string>>(request.settings);
  std::vector<PlannedJob> tables;
  for (const ConventionClaims& convention : conventions) {
    job.play = convention.play;
    job.claims = convention.claims;
    tables.push_back({job, std::nullopt, false, convention.skipped, settings});
  }
  return tables;
}

// The table's game with these rules. What the flags leave out comes from the file. They may repeat what the table says;
// where they differ, the result does too.
Game stored_game(const StoredTable& table, const std::shared_ptr<const RuleFile>& rules, Request request) {
  require_same_rules(table, *rules);
  Game game = table.header().game;
  game.rules = rules;
  game.sorted = game.sorted || request.sorted;
  request.settings.insert(rules->source->presets.begin(), rules->source->presets.end());
  if (!request.piles && request.settings.empty()) return game;

  if (!request.piles) request.piles = IntegerRange{game.piles, game.piles};
  request.sorted = false;
  std::vector<bool> is_given;
  for (std::size_t i = 0; i < game.params.size(); ++i) {
    const std::string& name = rules->params[i].name;
    is_given.push_back(request.settings.contains(name));
    if (!is_given[i] && rules->params[i].initial.type.element == Type::Element::kInteger)
      request.settings[name] = to_string(game.params[i]);
  }
  bool is_first = true;
  for_each_swept_game(rules, request, resources_of(request).memory, [&](const Game& asked) {
    if (!std::exchange(is_first, false))
      throw InputError("a stored table has one pile count and one value for each param");
    game.piles = asked.piles;
    for (std::size_t i = 0; i < game.params.size(); ++i) {
      if (is_given[i]) game.params[i] = asked.params[i];
    }
  });
  return game;
}

std::vector<PlannedJob> plan_stored(const std::shared_ptr<const RuleFile>& rules,
                                    const std::shared_ptr<const ClaimTexts>& texts, Request request, Purpose purpose) {
  const StoredTable stored(*request.table);
  const TableHeader& header = stored.header();
  const Game game = stored_game(stored, rules, request);
  request.sorted = game.sorted;
  if (request.plays.empty()) request.plays = {header.play};
  std::vector<PlannedJob> tables = job_for_each_convention(*rules, texts, request, purpose);
  for (PlannedJob& table : tables) {
    table.job.game = game;
    table.job.bounds = request.has_bounds() ? given_bounds(request, game.piles) : header.bounds;
    table.job.read_table = *request.table;
    set_evaluator_memory(table.job.game, table.job);
    require_same_game(stored, table.job);
    if (game.sorted) table.symmetry = establish_symmetry(header.game);
  }
  return tables;
}

}  // namespace

Resources resources_of(const Request& request) {
  Resources resources = request;
  if (resources.has_default_threads) resources.threads = usable_threads();
  if (resources.has_default_memory) resources.memory = usable_memory();
  return resources;
}

Bounds given_bounds(const Request& request, int piles) {
  Bounds bounds{request.max, request.total};
  if (bounds.max.empty()) return bounds;
  if (bounds.max.size() == 1) {
    bounds.max.resize(piles, Int{bounds.max.front()});
  } else if (request.sorted) {
    throw InputError("with --sorted, --max is one number");
  } else if (std::ssize(bounds.max) != piles) {
    throw InputError(fmt::format("--max: '{}' lists {} bounds for {}; give one for all piles, or one for each",
                                 fmt::join(request.max, ","), bounds.max.size(), counted(piles, "pile")));
  }
  return bounds;
}

std::vector<PlannedJob> plan_jobs(Source rules, const Request& request, Purpose purpose) {
  const Phase phase("planning");
  const auto stop = cancellable(request.should_stop);
  check_limits(request);
  const auto claims_file = request.claims_file ? std::optional(read_source(*request.claims_file)) : std::nullopt;
  const auto texts = std::make_shared<const ClaimTexts>(ClaimTexts{claims_file, request.check, request.where});
  const std::shared_ptr<const RuleFile> parsed = parse_with_claims(std::move(rules), *texts);
  if (parsed->is_heap_game && (request.piles || request.sorted)) refuse_pile_flags(*parsed);
  if (parsed->is_heap_game && request.max.size() > 1) throw InputError("in a heap game, --max is one number");
  if (request.table) return plan_stored(parsed, texts, request, purpose);
  const std::vector<PlannedJob> patterns = job_for_each_convention(*parsed, texts, request, purpose);
  Records records(patterns);
  std::vector<Game> games;
  for_each_swept_game(parsed, request, std::max(records.memory_left(), kLeastEvaluatorMemory), [&](Game game) {
    records.add(game);
    games.push_back(std::move(game));
  });
  const bool needs_bounds = purpose != Purpose::kPositions && purpose != Purpose::kProve && !request.has_bounds();
  const double seconds_a_game = std::max(kDefaultSeconds / static_cast<double>(games.size()), kLeastDefaultSeconds);

  std::vector<PlannedJob> tables(games.size() * patterns.size());
  share_out(0, games.size(), patterns.front().job.threads, [&](std::size_t index) {
    const Game& game = games[index];
    const Bounds bounds = given_bounds(request, game.piles);
    const std::span own = std::span(tables).subspan(index * patterns.size(), patterns.size());
    std::ranges::copy(patterns, own.begin());
    for (PlannedJob& table : own) {
      table.job.game = game;
      table.job.bounds = bounds;
      table.job.memory = records.memory_left();
      set_evaluator_memory(table.job.game, table.job);
    }
    const auto symmetry = parsed->symmetric ? std::optional(establish_symmetry(own.front().job.game)) : std::nullopt;
    for (PlannedJob& table : own) table.symmetry = symmetry;
    if (needs_bounds) set_default_bounds(own, seconds_a_game);
    return true;
  });
  return tables;
}

std::vector<PlannedJob> plan_explained_jobs(const Source& rules, const Request& request) {
  const bool has_claims =
      request.check || request.claims_file || !request.claim_names.empty() || !parse_rules(rules).claims.empty();
  return plan_jobs(rules, request, has_claims ? Purpose::kVerify : Purpose::kSolve);
}

std::vector<PlannedJob> plan_one_convention(Source rules, Request request, Purpose purpose) {
  if (request.plays.empty() && request.claim_names.empty() && !request.table) request.plays = {Play::kNormal};
  std::vector<PlannedJob> tables = plan_jobs(std::move(rules), request, purpose);
  if (tables.front().job.play != tables.back().job.play) {
    throw InputError("this takes one table of a game, so one convention: give --play normal or --play misere");
  }
  return tables;
}

PlannedJob plan_one_job(Source rules, Request request, Purpose purpose) {
  std::vector<PlannedJob> tables = plan_one_convention(std::move(rules), std::move(request), purpose);
  if (tables.size() > 1) {
    throw InputError("this takes one table: one convention, one pile count and one value for each param");
  }
  return std::move(tables.front());
}

}  // namespace bouton
