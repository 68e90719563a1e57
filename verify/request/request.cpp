#include "verify/request/request.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/encoding.h"
#include "core/base/plain_text.h"

namespace bouton {
namespace {

constexpr Int kMostThreads = 4096;
constexpr Int kMostShown = 10'000'000;

IntegerRange pile_range(const std::optional<IntegerRange>& range, const std::string& text) {
  if (range && range->first >= 1 && range->last <= INT32_MAX) return *range;
  throw InputError(
      fmt::format("--piles: '{}' is not a pile count, such as 4, or a range, such as 1..6", plain_line(text)));
}

FlagParser piles_parser(std::optional<IntegerRange>& piles) {
  return {[&piles](const std::string& text) { piles = pile_range(parse_integer_range("--piles", text), text); },
          [&piles] {
            if (piles) pile_range(piles, std::to_string(piles->first));
          }};
}

FlagParser max_parser(std::vector<Int>& max) {
  return {[&max](const std::string& text) { max = parse_sizes("--max", text); },
          [&max] {
            for (const Int size : max) require_size("--max", size);
          }};
}

FlagParser total_parser(std::optional<Int>& total) {
  return {[&total](const std::string& text) { total = parse_size("--total", text); },
          [&total] { require_size("--total", total.value_or(0)); }};
}

template <class Number>
FlagParser size_parser(const char* flag, Number& field, Int least, Int most, bool* is_default = nullptr) {
  return {[=, &field](const std::string& text) {
            field = static_cast<Number>(parse_size_within(flag, text, least, most));
            if (is_default != nullptr) *is_default = false;
          },
          [=, &field] { require_size(flag, field, least, most); }};
}

FlagParser memory_parser(Resources& resources) {
  return {[&resources](const std::string& text) {
            resources.memory = parse_memory("--memory", text);
            resources.has_default_memory = false;
          },
          [&resources] { require_size("--memory", resources.memory, 1); }};
}

template <class Choice>
FlagParser choice_parser(const char* flag, Choice& field, const std::vector<std::string>& words,
                         const std::vector<Choice>& choices) {
  return {[=, &field](const std::string& text) {
    const std::string word = decode_text(text);
    field = choices[parse_choice(flag, word == "misère" ? "misere" : word, words)];
  }};
}

}  // namespace

void Request::add_setting(const std::string& text) {
  const auto [name, value] = parse_setting("--set", decode_text(text));
  if (!settings.emplace(name, value).second) throw InputError(fmt::format("--set gives {} twice", name));
}

bool Flag::repeats() const {
  const auto* parser = std::get_if<FlagParser>(&target);
  return parser != nullptr ? parser->repeats : std::holds_alternative<std::vector<std::string>*>(target);
}

void Flag::read(const std::vector<std::string>& texts) const {
  if (const auto* parser = std::get_if<FlagParser>(&target)) {
    std::ranges::for_each(texts, parser->read);
  } else if (auto* const* all = std::get_if<std::vector<std::string>*>(&target)) {
    **all = texts;
  } else if (auto* const* path = std::get_if<std::optional<std::filesystem::path>*>(&target)) {
    **path = texts.front();
  } else {
    *std::get<std::optional<std::string>*>(target) = texts.front();
  }
}

std::vector<Flag> request_flags(Request& request) {
  return {
      {"piles", "M", "The pile count, or a range: 1..6", piles_parser(request.piles)},
      {"max", "N", "Every pile at most N, or a bound for each pile: 3,5,7", max_parser(request.max)},
      {"total", "T", "All piles together at most T", total_parser(request.total)},
      {"sorted", "", "One entry for each multiset of piles", &request.sorted},
      {"play", "normal|misere|both", "The convention: in misere play the last move loses",
       choice_parser("--play", request.plays, {"normal", "misere", "both"},
                     {{Play::kNormal}, {Play::kMisere}, {Play::kNormal, Play::kMisere}})},
      {"set", "NAME=VALUE", "A param: k=2, k=1..4, c=k+1..6 or 'S=[1,3,4]'. Repeatable",
       FlagParser{[&request](const std::string& text) { request.add_setting(text); }, {}, true}},
      {"table", "FILE", "Read a stored table, and solve nothing. It gives the bounds, play and params", &request.table},
      {"claim", "NAME", "Only this claim. Repeatable", &request.claim_names},
      {"check", "COND", "A claim named check, in place of the game's", &request.check},
      {"claims", "FILE", "The let and claim lines of FILE, in place of the game's claims", &request.claims_file},
      {"where", "COND", "Only the positions that meet this condition", &request.where},
      {"grundy", "", "Compute Grundy values, and check the claims that use G", &request.grundy},
      {"show", "K", "How many counterexamples to list for each claim (default 10)",
       size_parser("--show", request.show, 0, kMostShown)},
      {"fail-fast", "", "Stop at the first failure", &request.fail_fast},
      {"digest", "", "Compute a fingerprint of the P-positions", &request.digest},
      {"engine", "fast|reference", "reference is the plain scalar solver (default fast)",
       choice_parser("--engine", request.engine, {"fast", "reference"}, {Engine::kFast, Engine::kReference})},
      {"threads", "N", "Default: the cores that the process may use",
       size_parser("--threads", request.threads, 1, kMostThreads, &request.has_default_threads)},
      {"memory", "SIZE", "A limit such as 8G. Default: what the process may use", memory_parser(request)},
  };
}

std::vector<Flag> request_flags(Request& request, std::string_view names) {
  const std::string padded = " " + std::string(names) + " ";
  std::vector<Flag> flags = request_flags(request);
  std::erase_if(flags, [&](const Flag& flag) { return padded.find(" " + flag.name + " ") == std::string::npos; });
  return flags;
}

Flag request_flag(Request& request, std::string_view name, std::string help) {
  Flag flag = request_flags(request, name).at(0);
  flag.help = std::move(help);
  return flag;
}

void check_limits(Request request) {
  for (const Flag& flag : request_flags(request)) {
    const auto* parser = std::get_if<FlagParser>(&flag.target);
    if (parser != nullptr && parser->check_limits) parser->check_limits();
  }
}

}  // namespace bouton
