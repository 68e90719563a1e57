#include "verify/request/proof_request.h"

#include <algorithm>

#include "core/base/restore.h"
#include "core/rules/parser.h"
#include "core/rules/types.h"
#include "verify/request/expand.h"

namespace bouton {
namespace {

bool reads_pile_count(const RuleFile& rules, const Expr& expr, std::vector<bool>& is_seen) {
  const auto reads = [&](const Expr& part) { return reads_pile_count(rules, part, is_seen); };
  if (expr.kind == ExprKind::kPileCount || expr.kind == ExprKind::kPiles) return true;
  if (expr.kind == ExprKind::kLet && !is_seen[expr.number]) {
    is_seen[expr.number] = true;
    if (reads(rules.lets[expr.number].body)) return true;
  }
  return std::ranges::any_of(expr.operands, reads) || std::ranges::any_of(expr.binders, reads, &Binder::list);
}

bool do_params_read_count(RuleFile rules, const std::map<std::string, std::string>& settings) {
  std::vector<bool> is_seen(rules.lets.size());
  for (std::size_t i = 0; i < rules.params.size(); ++i) {
    Param& param = rules.params[i];
    Expr value = param.initial;
    const auto given = settings.find(param.name);
    if (given != settings.end() && param.initial.type.depth == 0 && parse_integer_range("--set", given->second)) {
      value = {};
    } else if (given != settings.end()) {
      const Restore any_type(param.initial.type, kAnyType);  // The text may be a range to sweep.
      value = parse_setting(rules, i, {"--set " + param.name, given->second});
    }
    if (reads_pile_count(rules, value, is_seen)) return true;
    if (param.condition && reads_pile_count(rules, *param.condition, is_seen)) return true;
  }
  return false;
}

}  // namespace

std::vector<Flag> proof_flags(ProofRequest& request) {
  ProofSettings& settings = request.settings;
  const FlagParser counts = std::get<FlagParser>(request_flags(request.request, "piles").front().target);
  const auto read_piles = [&settings, counts](const std::string& text) {
    settings.is_any_count = text == "any";
    if (!settings.is_any_count) counts.read(text);
  };
  std::vector<Flag> flags = request_flags(request.request, "play set claim check claims where threads memory");
  flags.insert(flags.begin(),
               {"piles", "M|any", "The pile count, a range such as 1..6, or any: all that the game allows",
                FlagParser{read_piles}});
  flags.push_back(
      {"timeout", "SECONDS", "For each claim, which is then undecided (default 60)",
       FlagParser{[&settings](const std::string& text) { settings.timeout = parse_seconds("--timeout", text); }}});
  return flags;
}

Flag emit_flag(ProofRequest& request) {
  return {"emit", "DIR", "Write each proof in binary digits there, as a script for MONA", &request.settings.scripts};
}

std::vector<PlannedProof> plan_proofs(const Source& rules, ProofRequest request) {
  if (request.settings.scripts == "") throw InputError("--emit: the name of the directory is empty");
  if (!(request.settings.timeout > 0)) throw InputError("--timeout must be more than 0 seconds");
  request.request.grundy = true;
  if (request.settings.is_any_count) {
    const int least = parse_rules(rules).min_piles;
    request.request.piles = IntegerRange{least, least};
  }
  std::vector<PlannedProof> proofs;
  for (PlannedJob& planned : plan_jobs(rules, request.request, Purpose::kProve)) {
    if (request.settings.is_any_count && proofs.empty())
      request.settings.do_params_read_count = do_params_read_count(*planned.job.game.rules, request.request.settings);
    if (!planned.job.claims.empty()) proofs.push_back({std::move(planned), request.settings});
  }
  return proofs;
}

}  // namespace bouton
