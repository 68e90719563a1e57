#include "core/rules/game.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/base/plain_text.h"
#include "core/base/pulse.h"
#include "core/base/suggest.h"
#include "core/rules/collections.h"
#include "core/rules/interpreter.h"
#include "core/rules/limits.h"
#include "core/rules/parser.h"

namespace bouton {
namespace {

__extension__ using WideInt = __int128;

void check_pile_count(const RuleFile& rules, int piles) {
  if (piles > kMaxPiles) throw InputError(fmt::format("{} piles are too many: the limit is {}", piles, kMaxPiles));
  if (piles >= rules.min_piles && piles <= rules.max_piles.value_or(kMaxPiles)) return;
  std::string allowed = std::to_string(rules.min_piles);
  if (!rules.max_piles) {
    allowed += " or more";
  } else if (*rules.max_piles > rules.min_piles) {
    allowed += fmt::format(" to {}", *rules.max_piles);
  }
  throw InputError(fmt::format("{} is played with {} pile{}, not {}", plain_line(rules.name), allowed,
                               allowed == "1" ? "" : "s", piles));
}

void check_setting_names(const RuleFile& rules, const std::map<std::string, std::string>& settings) {
  std::vector<std::string> names(rules.params.size());
  std::ranges::transform(rules.params, names.begin(), &Param::name);
  for (const auto& [name, text] : settings) {
    if (std::find(names.begin(), names.end(), name) != names.end()) continue;
    std::string advice = names.empty() ? "it has none" : fmt::format("it has {}", fmt::join(names, ", "));
    if (const auto nearest = nearest_name(name, names)) advice = fmt::format("did you mean '{}'?", *nearest);
    throw InputError(fmt::format("{} has no param '{}'; {}", plain_line(rules.name), plain_line(name), advice));
  }
}

}  // namespace

Game bind_game(std::shared_ptr<const RuleFile> rules, int piles, const std::map<std::string, std::string>& settings,
               bool sorted, std::uint64_t memory) {
  const Phase phase("binding params");
  if (rules->is_heap_game && (sorted || piles != 1)) refuse_pile_flags(*rules);
  check_pile_count(*rules, piles);
  check_setting_names(*rules, settings);
  if (sorted && !rules->symmetric) {
    throw InputError(fmt::format("--sorted needs a game whose rules say 'symmetric', and those of {} do not",
                                 plain_line(rules->name)));
  }
  std::map<std::string, std::string> given = settings;
  given.insert(rules->source->presets.begin(), rules->source->presets.end());
  Game game{std::move(rules), piles, {}, sorted, memory};
  Interpreter interpreter(game);
  const Position nowhere;
  const CallFrame frame(interpreter, nowhere, CallFrame::Sight::kConstants);
  for (const Param& param : game.rules->params) {
    const auto setting = given.find(param.name);
    const Expr expr = setting == given.end()
                          ? param.initial
                          : parse_setting(*game.rules, game.params.size(), {"--set " + param.name, setting->second});
    game.params.push_back(interpreter.value(expr, frame));
    if (param.condition && !interpreter.holds(*param.condition, frame)) {
      const std::string cause =
          fmt::format("{} = {} is not allowed: it fails this condition", param.name, abridged(game.params.back()));
      throw ParamRuledOut(RuleError(param.condition->where, cause).what());
    }
  }
  return game;
}

bool is_smaller(const Position& left, const Position& right) {
  const WideInt left_total = std::accumulate(left.piles.begin(), left.piles.end(), WideInt{0});
  const WideInt right_total = std::accumulate(right.piles.begin(), right.piles.end(), WideInt{0});
  if (left_total != right_total) return left_total < right_total;
  return std::tie(left.piles, left.state) < std::tie(right.piles, right.state);
}

std::string describe(const Game& game, const Position& position) {
  std::string text = fmt::format("({})", fmt::join(position.piles, ", "));
  for (std::size_t i = 0; i < position.state.size(); ++i) {
    text += fmt::format(" {}={}", game.rules->states[i].name, to_string(position.state[i]));
  }
  return text;
}

}  // namespace bouton
