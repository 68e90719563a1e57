#include "verify/request/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "core/base/plain_text.h"
#include "core/base/pulse.h"
#include "core/base/wording.h"
#include "core/rules/evaluator.h"
#include "core/rules/lists.h"
#include "core/rules/parser.h"
#include "core/rules/types.h"
#include "verify/request/numbers.h"

namespace bouton {
namespace {

constexpr int kUsualPiles = 3;
constexpr Int kMostCombinations = 100'000;

IntegerRange pile_counts(const RuleFile& rules, const Request& request) {
  if (request.piles) return *request.piles;
  Int count = std::ssize(request.max);
  if (count <= 1) count = std::clamp(kUsualPiles, rules.min_piles, rules.max_piles.value_or(INT32_MAX));
  return {count, count};
}

__int128 size_of(const IntegerRange& range) {
  return std::max<__int128>(static_cast<__int128>(range.last) - range.first + 1, 0);
}

void require_few(__int128 combinations) {
  if (combinations <= kMostCombinations) return;
  throw InputError(fmt::format("the sweep has more than {} combinations", with_commas(kMostCombinations)));
}

// An integer param that takes a range. Its ends are numbers, or else expressions in `m` and the params before it.
struct SweptParam {
  std::string name;
  std::optional<IntegerRange> fixed;
  Expr range{};
  std::shared_ptr<const RuleFile> earlier_rules{};  // with only those params
};

// Whatever is no integer and no range is left for bind_game to read, or to refuse.
std::optional<SweptParam> swept_param(const RuleFile& rules, std::size_t index, const std::string& text) {
  const std::string& name = rules.params[index].name;
  if (const auto fixed = parse_integer_range("--set " + name, text)) return SweptParam{name, fixed};
  if (text.find("..") == std::string::npos) return std::nullopt;
  RuleFile earlier = rules;
  earlier.params[index].initial.type = kAnyType;
  Expr range = parse_setting(earlier, index, {"--set " + name, text});
  if (range.kind != ExprKind::kRange) return std::nullopt;
  earlier.params.resize(index);
  return SweptParam{name, std::nullopt, std::move(range), std::make_shared<const RuleFile>(std::move(earlier))};
}

class Sweep {
 public:
  Sweep(const std::shared_ptr<const RuleFile>& rules, const Request& request, std::uint64_t memory,
        const std::function<void(Game)>& visit)
      : rules_(rules), request_(request), memory_(memory), visit_(visit), settings_(request.settings) {}

  void run() {
    const IntegerRange counts = pile_counts(*rules_, request_);
    __int128 combinations = size_of(counts);
    require_few(combinations);
    for (std::size_t i = 0; i < rules_->params.size(); ++i) {
      const Param& param = rules_->params[i];
      if (param.initial.type.depth != 0 || !settings_.contains(param.name)) continue;
      std::optional<SweptParam> swept = swept_param(*rules_, i, settings_.at(param.name));
      if (!swept) continue;
      if (swept->fixed) require_few(combinations *= size_of(*swept->fixed));
      params_.push_back(std::move(*swept));
    }
    for (Int count = counts.first; count <= counts.last; ++count) sweep_from(0, static_cast<int>(count));
    if (!has_game_) throw InputError(why_none_);
  }

 private:
  IntegerRange range_of(const SweptParam& param, int piles) {
    if (param.fixed) return *param.fixed;
    std::map<std::string, std::string> settings;
    for (const Param& earlier : param.earlier_rules->params) {
      if (const auto given = settings_.find(earlier.name); given != settings_.end()) settings.insert(*given);
    }
    Evaluator evaluator(bind_game(param.earlier_rules, piles, settings, request_.sorted, memory_));
    return {evaluator.evaluate(param.range.operands[0], {}).number(),
            evaluator.evaluate(param.range.operands[1], {}).number()};
  }

  // A combination that is ruled out, or whose next range is empty, counts towards the limit too.
  void sweep_from(std::size_t next, int piles) {
    pulse();
    IntegerRange range;
    try {
      if (next == params_.size()) {
        visit_(bind_game(rules_, piles, settings_, request_.sorted, memory_));
        has_game_ = true;
        return require_few(++combinations_);
      }
      range = range_of(params_[next], piles);
    } catch (const ParamRuledOut& error) {
      return leave_out(error.what());
    }
    const std::string& name = params_[next].name;
    if (size_of(range) == 0) {
      return leave_out(fmt::format("--set {}: '{}' is an empty range", name, plain_line(request_.settings.at(name))));
    }
    require_few(combinations_ + size_of(range));
    for (Int i = 0; i < size_of(range); ++i) {
      settings_[name] = std::to_string(range.first + i);
      sweep_from(next + 1, piles);
    }
  }

  void leave_out(const std::string& why) {
    if (why_none_.empty()) why_none_ = why;
    require_few(++combinations_);
  }

  const std::shared_ptr<const RuleFile>& rules_;
  const Request& request_;
  std::uint64_t memory_;
  const std::function<void(Game)>& visit_;
  std::map<std::string, std::string> settings_;
  std::vector<SweptParam> params_;
  Int combinations_ = 0;
  bool has_game_ = false;
  std::string why_none_;
};

constexpr std::uint64_t kUncountedBytes = 1 << 20;
constexpr std::uint64_t kLibraryBytes = 6 << 20;
constexpr std::uint64_t kCopiesOfJob = 2;        // in the plan and in the report
constexpr std::uint64_t kBytesForResult = 1280;  // with its row of the summary

std::uint64_t expr_bytes(const Expr& expr) {
  constexpr std::uint64_t kBytesForBlocks = 32;
  std::uint64_t bytes = sizeof(Expr) + kBytesForBlocks;
  for (const Expr& operand : expr.operands) bytes += expr_bytes(operand);
  for (const Binder& binder : expr.binders) bytes += sizeof(Binder) + expr_bytes(binder.list);
  return bytes;
}

std::uint64_t claim_bytes(const Claim& claim) {
  return sizeof(Claim) + claim.source.size() + claim.condition_text.size() + claim.hypothesis_text.size() +
         expr_bytes(claim.condition) + (claim.hypothesis ? expr_bytes(*claim.hypothesis) : 0);
}

}  // namespace

void for_each_swept_game(const std::shared_ptr<const RuleFile>& rules, const Request& request, std::uint64_t memory,
                         const std::function<void(Game)>& visit) {
  Sweep(rules, request, memory, visit).run();
}

Records::Records(const std::vector<PlannedJob>& patterns)
    : memory_(patterns.front().job.memory), tables_for_game_(patterns.size()) {
  for (const PlannedJob& pattern : patterns) {
    bytes_for_game_ += kCopiesOfJob * sizeof(PlannedJob) + kBytesForResult;
    for (const Claim& claim : pattern.job.claims) bytes_for_game_ += kCopiesOfJob * claim_bytes(claim);
  }
}

void Records::add(const Game& game) {
  bytes_ += bytes_for_game_;
  bytes_ += tables_for_game_ * kCopiesOfJob * (game.piles * sizeof(Int) + game.params.size() * sizeof(Value));
  // Tables share the lists, but each prints them.
  for (const Value& param : game.params) bytes_ += weight(param) * sizeof(Value) * (1 + tables_for_game_);
  // Of a small limit, the last quarter is too little for the program itself.
  const std::uint64_t share = memory_ / 4 * 3 - std::min(memory_ / 8, kLibraryBytes);
  if (games_ > 0 && bytes_ > std::max(share, kUncountedBytes)) {
    throw ResourceError(fmt::format(
        "not enough memory: there is room for only {} of this sweep. Sweep shorter ranges, or raise --memory",
        counted(games_ * tables_for_game_, "table")));
  }
  ++games_;
}

std::uint64_t Records::memory_left() const {
  return bytes_ > kUncountedBytes ? memory_ - std::min(bytes_, memory_ / 4 * 3) : memory_;
}

}  // namespace bouton
