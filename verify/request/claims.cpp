#include "verify/request/claims.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/encoding.h"
#include "core/base/plain_text.h"
#include "core/rules/compose.h"
#include "core/rules/parser.h"
#include "verify/request/numbers.h"

namespace bouton {
namespace {

template <class T>
bool is_among(const T& item, const std::vector<T>& items) {
  return std::ranges::find(items, item) != items.end();
}

std::vector<Claim> offered_claims(const RuleFile& rules, const Request& request) {
  if (!request.check) return rules.claims;
  std::vector<Claim> claims = request.claims_file ? rules.claims : std::vector<Claim>();
  for (const Play play : requested_plays(request)) claims.push_back(claim_of_check(rules, *request.check, play));
  return claims;
}

void keep_named(std::vector<Claim>& claims, const Request& request) {
  std::vector<std::string> names(claims.size());
  std::ranges::transform(claims, names.begin(), &Claim::name);
  if (request.check && !is_among<std::string>("check", request.claim_names)) {
    throw InputError("--check takes the place of the game's claims, so it does not go with --claim");
  }
  for (const std::string& name : request.claim_names) {
    const Claim& claim = claims[parse_choice("--claim", name, names)];
    if (!request.plays.empty() && !is_among(claim.play, request.plays)) {
      throw InputError(fmt::format("the claim {} is about {} play, which --play {} leaves out", name,
                                   play_word(claim.play), play_word(request.plays.front())));
    }
  }
  std::erase_if(claims, [&](const Claim& claim) { return !is_among(claim.name, request.claim_names); });
}

std::vector<Claim> chosen_claims(const RuleFile& rules, const Request& request) {
  std::vector<Claim> claims = offered_claims(rules, request);
  if (!request.claim_names.empty()) keep_named(claims, request);
  if (!request.plays.empty())
    std::erase_if(claims, [&](const Claim& claim) { return !is_among(claim.play, request.plays); });
  if (claims.empty()) {
    const std::string convention =
        request.plays.size() == 1 ? " about " + play_word(request.plays.front()) + " play" : "";
    throw InputError(fmt::format("nothing to check: {} has no claim{}. Give one with --check, or use `bouton solve`.",
                                 plain_line(request.claims_file.value_or(rules.name)), convention));
  }
  return claims;
}

}  // namespace

std::vector<Play> requested_plays(const Request& request) {
  return request.plays.empty() ? std::vector{Play::kNormal} : request.plays;
}

std::shared_ptr<const RuleFile> parse_with_claims(Source rules, const ClaimTexts& texts) {
  RuleFile parsed = parse_rules(std::move(rules));
  if (texts.file) replace_claims(parsed, *texts.file);
  if (texts.check) prepare_condition(parsed, {"--check", decode_text(*texts.check)});
  if (texts.where) prepare_condition(parsed, {"--where", decode_text(*texts.where)});
  return std::make_shared<const RuleFile>(std::move(parsed));
}

Claim claim_of_check(const RuleFile& rules, const std::string& text, Play play) {
  Claim check;
  check.name = "check";
  check.play = play;
  check.condition_text = decode_text(text);
  check.condition = parse_condition(rules, {"--check", check.condition_text});
  check.where = check.condition.where;
  check.uses_grundy = reads_of(rules, check.condition).grundy;
  return check;
}

void add_hypothesis(std::vector<Claim>& claims, const RuleFile& rules, const std::string& text) {
  const std::string decoded = decode_text(text);
  const Expr hypothesis = parse_condition(rules, {"--where", decoded});
  for (Claim& claim : claims) {
    claim.hypothesis_text = claim.hypothesis ? fmt::format("({}) and ({})", claim.hypothesis_text, decoded) : decoded;
    claim.hypothesis = conjunction(claim.hypothesis, hypothesis);
    claim.uses_grundy = claim.uses_grundy || reads_of(rules, hypothesis).grundy;
  }
}

std::vector<ConventionClaims> select_claims(const RuleFile& rules, const Request& request) {
  const std::vector<Claim> claims = chosen_claims(rules, request);
  const bool wants_grundy = request.grundy || request.check || !request.claim_names.empty() ||
                            std::ranges::all_of(claims, &Claim::uses_grundy);
  std::vector<ConventionClaims> conventions = {{Play::kNormal, {}, {}}, {Play::kMisere, {}, {}}};
  std::vector<SkippedClaim> skipped;
  for (const Claim& claim : claims) {
    if (claim.uses_grundy && !wants_grundy) {
      skipped.push_back({claim.name, claim.play});
    } else {
      conventions[claim.play == Play::kNormal ? 0 : 1].claims.push_back(claim);
    }
  }
  std::erase_if(conventions, [&](const ConventionClaims& convention) {
    return request.plays.empty() ? convention.claims.empty() : !is_among(convention.play, request.plays);
  });
  // Where only one convention is left, it speaks for both.
  for (const SkippedClaim& claim : skipped)
    (claim.play == Play::kNormal ? conventions.front() : conventions.back()).skipped.push_back(claim);
  for (ConventionClaims& convention : conventions) {
    if (request.where) add_hypothesis(convention.claims, rules, *request.where);
  }
  return conventions;
}

bool chooses_claims(const Request& request) {
  return request.check || request.claims_file || !request.claim_names.empty() || request.grundy;
}

}  // namespace bouton
