#include "verify/batch/suite.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "core/base/plain_text.h"
#include "verify/batch/toml_file.h"
#include "verify/catalog/catalog.h"
#include "verify/report/phrases.h"
#include "verify/request/expand.h"
#include "verify/request/numbers.h"

namespace bouton {
namespace {

// TOML takes 1e16 for a real number. Its shortest form is what was typed, unless that had more digits than it holds.
std::string real_text(const std::string& key, double real) {
  std::string text = fmt::format("{}", real);
  if (!std::isfinite(real) || std::abs(real) < 0x1p53) return text;
  if (std::stod(fmt::format("{:.15g}", real)) != real)
    throw InputError(fmt::format("{}: so long a number is exact only with no point and no exponent", key));
  return std::to_string(parse_integers(key, text).front());
}

// A value as it would be typed after a flag.
std::string flag_text(const std::string& key, const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* real = node.as_floating_point()) return real_text(key, real->get());
  if (!node.is_array()) throw InputError(fmt::format("{} takes a number or a string", key));
  std::vector<std::string> items;
  for (const toml::node& item : *node.as_array()) items.push_back(flag_text(key, item));
  return "[" + joined(items, ", ") + "]";
}

// The values of a repeatable flag: one, an array of them, or a table of NAME = VALUE.
std::vector<std::string> flag_texts(const std::string& key, const toml::node& node) {
  std::vector<std::string> texts;
  if (const auto* table = node.as_table()) {
    for (const auto& [name, value] : *table) texts.push_back(fmt::format("{}={}", name.str(), flag_text(key, value)));
  } else if (const auto* array = node.as_array()) {
    for (const toml::node& item : *array) texts.push_back(flag_text(key, item));
  } else {
    texts.push_back(flag_text(key, node));
  }
  return texts;
}

std::uint64_t parse_digest(const toml::node& node) {
  const std::string text = node.value_or(std::string());
  std::uint64_t digest = 0;
  if (text.size() != 16 || std::from_chars(text.data(), text.data() + 16, digest, 16).ptr != text.data() + 16) {
    throw InputError("expect.digest is a string of 16 hex digits");
  }
  return digest;
}

void require_known_key(const std::string& key, const std::vector<std::string>& known) {
  if (std::ranges::find(known, key) == known.end()) {
    throw InputError(fmt::format("unknown key '{}'. {}", plain_line(key), suggestion(key, known)));
  }
}

class SuiteReader {
 public:
  SuiteReader(std::filesystem::path path, Request defaults) : path_(std::move(path)), defaults_(std::move(defaults)) {}

  std::vector<SuiteJob> read() {
    const toml::table file = read_toml(path_);
    try {
      return read_jobs(file);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", plain_line(path_), line_, error.what()));
    }
  }

 private:
  // Makes this the place of any fault that follows.
  const toml::node& at(const toml::node& node) {
    line_ = node.source().begin.line;
    return node;
  }

  std::vector<SuiteJob> read_jobs(const toml::table& file) {
    std::vector<SuiteJob> jobs;
    for (const auto& [key, value] : file) {
      at(value);
      require_known_key(std::string(key.str()), {"job"});
      if (!value.is_array_of_tables()) throw InputError("each job opens with the line [[job]]");
      for (const toml::node& job : *value.as_array()) jobs.push_back(read_job(*job.as_table(), jobs.size() + 1));
    }
    if (jobs.empty()) throw InputError("the suite has no [[job]], so there is nothing to check");
    return jobs;
  }

  SuiteJob read_job(const toml::table& keys, std::size_t number) {
    SuiteJob job;
    ProofRequest asked{defaults_, {}};
    Request& request = asked.request;
    bool proves = false;
    const Flag prove{"prove", "", "", &proves};
    if (const toml::node* value = keys.get(prove.name)) assign(prove, at(*value), keys);
    read_flags(keys, proves ? proof_flags(asked) : request_flags(request), !proves);
    if (const toml::node* expect = keys.get("expect")) job.expect = read_expectations(at(*expect));
    if (job.expect.digest) request.digest = true;
    if (job.expect.mismatches.value_or(0) > 0 && request.fail_fast) {
      if (keys["fail-fast"].value_or(false))
        throw InputError("with fail-fast, counts are partial and cannot be expected");
      request.fail_fast = false;
    }

    at(keys);
    if (!keys.contains("game")) throw InputError("the job has no `game`");
    // As a number it may lose digits, or be taken for another: 0.47e1 is 4.7.
    if (at(*keys.get("game")).is_floating_point()) throw InputError("put a code in quotes, as in game = \"0.137\"");
    const std::string game = flag_text("game", at(*keys.get("game")));
    const bool is_built_in = is_built_in_game(game, beside_suite("."));
    Source rules = is_built_in ? built_in_source(game) : game_source(beside_suite(game == "-" ? "./-" : game));
    if (!is_built_in) job.inputs.emplace_back(rules.name);
    for (const auto& file : {request.claims_file, request.table}) {
      if (file) job.inputs.emplace_back(*file);
    }
    if (keys.contains("name")) job.name = flag_text("name", at(*keys.get("name")));
    if (job.name.empty()) job.name = fmt::format("job {}: {}", number, game);
    at(keys);
    if (proves) job.proofs = plan_proofs(rules, asked);
    if (!proves) job.tables = plan_jobs(std::move(rules), request, Purpose::kVerify);
    return job;
  }

  void read_flags(const toml::table& keys, const std::vector<Flag>& flags, bool has_counts) {
    std::vector<std::string> known = {"name", "game", "prove"};
    if (has_counts) known.emplace_back("expect");
    for (const Flag& flag : flags) known.push_back(flag.name);
    for (const auto& [key, value] : keys) {
      at(value);
      require_known_key(std::string(key.str()), known);
    }
    for (const Flag& flag : flags) {
      if (const toml::node* value = keys.get(flag.name)) assign(flag, at(*value), keys);
    }
  }

  void assign(const Flag& flag, const toml::node& value, const toml::table& job) {
    if (auto* const* is_on = std::get_if<bool*>(&flag.target)) {
      if (!value.is_boolean()) throw InputError(fmt::format("{} takes true or false", flag.name));
      **is_on = value.as_boolean()->get();
      return;
    }
    std::vector<std::string> texts =
        flag.repeats() ? flag_texts(flag.name, value) : std::vector{flag_text(flag.name, value)};
    if (std::holds_alternative<std::optional<std::filesystem::path>*>(flag.target))
      texts = {beside_suite(texts.front())};
    at(job);
    flag.read(texts);
  }

  Expectations read_expectations(const toml::node& node) {
    if (!node.is_table()) throw InputError("expect is a table, such as { positions = 1000 }");
    Expectations expect;
    for (const auto& [name, value] : *node.as_table()) {
      const std::string key(name.str());
      at(value);
      require_known_key(key, {"positions", "p_positions", "mismatches", "digest"});
      const std::uint64_t number = key == "digest" ? parse_digest(value) : parse_size(key, flag_text(key, value));
      if (key == "positions") expect.positions = number;
      if (key == "p_positions") expect.p_positions = number;
      if (key == "mismatches") expect.mismatches = number;
      if (key == "digest") expect.digest = number;
    }
    return expect;
  }

  [[nodiscard]] std::string beside_suite(const std::string& path) const { return path_.parent_path() / path; }

  std::filesystem::path path_;
  Request defaults_;
  toml::source_index line_ = 1;
};

// A claim ran if any table of the job had a position for it.
std::vector<SuiteVerdict::Skip> claims_skipped_in(const SuiteJob& job, const std::vector<TableReport>& tables) {
  const auto label = [](const auto& claim) {
    return fmt::format("claim {} in {} play", claim.name, play_word(claim.play));
  };
  std::vector<SuiteVerdict::Skip> skips;
  std::set<std::string> settled;
  for (const TableReport& table : tables) {
    for (std::size_t i = 0; i < table.job.claims.size(); ++i) {
      if (verdict_of(table.result.tally.claims[i], table.result) != ClaimVerdict::kNotChecked)
        settled.insert(label(table.job.claims[i]));
    }
  }
  const auto add = [&](const auto& claim, const char* reason) {
    if (settled.insert(label(claim)).second) skips.push_back({label(claim), reason});
  };
  for (const TableReport& table : tables) {
    for (const SkippedClaim& claim : table.skipped_claims) add(claim, "it uses G, so it needs grundy = true");
    if (tables.size() < job.tables.size()) continue;  // A table that did not finish may have such positions.
    for (const Claim& claim : table.job.claims) add(claim, "no position met its hypothesis");
  }
  return skips;
}

}  // namespace

std::vector<SuiteJob> load_suite(const std::filesystem::path& path, const Request& defaults) {
  return SuiteReader(path, defaults).read();
}

SuiteVerdict judge_suite_job(const SuiteJob& job, const std::vector<TableReport>& tables) {
  const GrandTotals totals = totals_of(tables);
  std::vector<std::string> faults;
  const auto compare = [&](std::string_view key, std::uint64_t found, std::optional<std::uint64_t> expected,
                           auto words) {
    if (expected && found != *expected) {
      faults.push_back(fmt::format("{} is {}, but {} was expected", key, words(found), words(*expected)));
    }
  };
  if (totals.checked == 0) faults.emplace_back("nothing was checked");
  if (totals.mismatches > 0 && !job.expect.mismatches) faults.push_back(counted(totals.mismatches, "counterexample"));
  if (std::ranges::any_of(tables, [](const TableReport& table) { return table.result.partial; })) {
    faults.emplace_back("counts are partial");
  } else {
    compare("mismatches", totals.mismatches, job.expect.mismatches, with_commas);
    compare("positions", totals.positions, job.expect.positions, with_commas);
    compare("p_positions", totals.p_positions, job.expect.p_positions, with_commas);
    compare("digest", totals.digest, job.expect.digest, hex_digits);
  }

  const Job& first = job.tables.front().job;
  std::string counts = fmt::format("{}, {}", counted(tables.size(), "table"), counted(totals.positions, "position"));
  if (totals.mismatches > 0) counts += fmt::format(", {} as expected", counted(totals.mismatches, "counterexample"));
  if (first.digest) counts += ", digest " + hex_digits(totals.digest);
  return {job.name,
          first.game.rules->name,
          faults.empty() ? SuiteVerdict::Kind::kPassed : SuiteVerdict::Kind::kFailed,
          faults.empty() ? counts : joined(faults, "; "),
          "",
          totals.seconds,
          claims_skipped_in(job, tables)};
}

}  // namespace bouton
