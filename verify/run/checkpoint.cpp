#include "verify/run/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "core/base/plain_text.h"
#include "core/rules/parser.h"
#include "core/table/checkpoint_file.h"
#include "core/table/packing.h"
#include "core/table/reader.h"
#include "verify/check/other_values.h"
#include "verify/run/added_claims.h"

namespace bouton {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCommandName = "command";
constexpr std::string_view kTablePrefix = "table-";
constexpr std::string_view kResultName = "result";
constexpr std::string_view kStagePrefix = "stage-";
constexpr std::string_view kDraftPrefix = "draft-";
constexpr std::string_view kSharesPrefix = "shares-";

// A claim is written as a further requirement, so that the lets it uses count and its spelling does not.
std::string canonical_text(const Job& job) {
  RuleFile rules = *job.game.rules;
  for (const Claim& claim : job.claims) {
    if (claim.hypothesis) rules.requirements.push_back(*claim.hypothesis);
    rules.requirements.push_back(claim.condition);
  }
  return canonical_rules(rules);
}

[[noreturn]] void refuse_other_job(const fs::path& directory) {
  throw ResourceError(
      fmt::format("{} is the checkpoint of another job: the rules, params, bounds, convention, claims or flags "
                  "differ. Run the command that made it, or give --checkpoint another directory.",
                  plain_line(directory)));
}

// Calls `read` with what follows the identity in the head.
template <class Read>
auto read_head(const CheckpointFile& file, const std::string& identity, const fs::path& directory, const Read& read) {
  return file.file().blaming_damage([&] {
    Decoder head(file.head());
    if (head.text() != identity) refuse_other_job(directory);
    return read(head);
  });
}

// The checksum of each table's identity, in the order of their directories.
std::vector<std::uint64_t> read_command(const fs::path& path) {
  CheckpointFile file(path);
  file.check_rest();
  return file.file().blaming_damage([&] {
    Decoder head(file.head());
    const std::string identity(head.text());
    head.finish();
    Decoder words(identity);
    std::vector<std::uint64_t> tables(identity.size() / kWordBytes);
    for (std::uint64_t& table : tables) table = words.word();
    words.finish();
    return tables;
  });
}

std::vector<std::string> names_in(const fs::path& directory) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator item(directory, error); !error && item != fs::end(item); item.increment(error))
    names.push_back(item->path().filename());
  if (error) throw ResourceError(fmt::format("cannot read {}: {}", plain_line(directory), error.message()));
  return names;
}

bool is_stage(const std::string& name) { return name.starts_with(kStagePrefix) && !name.ends_with(kUnfinishedSuffix); }

bool is_broken_save(const std::string& name) {
  return (name.starts_with(kStagePrefix) || name.starts_with(kResultName)) && name.ends_with(kUnfinishedSuffix);
}

void remove_where(const fs::path& directory, const std::function<bool(const std::string&)>& is_spent) {
  std::error_code ignored;  // A file that stays only takes room.
  for (const std::string& name : names_in(directory)) {
    if (is_spent(name)) fs::remove_all(directory / name, ignored);
  }
}

bool is_there(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error) || error;  // Opening it then says what is wrong.
}

std::optional<Int> decode_grundy(Decoder& decoder) {
  const Int grundy = decoder.number(-1);
  return grundy >= 0 ? std::optional(grundy) : std::nullopt;
}

void encode_others(Encoder& encoder, const Entry& entry) {
  encoder.flag(entry.has_more_others).count(entry.others.size());
  for (const OtherEntry& other : entry.others) {
    encode_position(encoder, other.position);
    encoder.flag(other.play == Play::kMisere).flag(other.is_p).number(other.grundy.value_or(-1));
  }
}

void decode_others(Decoder& decoder, const Game& game, Entry& entry) {
  entry.has_more_others = decoder.flag();
  for (std::size_t left = decoder.length(); left > 0; --left) {
    entry.others.push_back({decode_position(decoder, game), decoder.flag() ? Play::kMisere : Play::kNormal,
                            decoder.flag(), decode_grundy(decoder)});
  }
}

// 0 if the job stores no table, or none is whole at its path.
std::uint64_t stored_fingerprint(const Storage& storage, bool checks_blocks) {
  if (storage.store_table.empty()) return 0;
  try {
    const StoredTable table(storage.store_table);
    if (checks_blocks) table.check_blocks();
    return table.fingerprint();
  } catch (const ResourceError&) {
    return 0;
  }
}

void save_result(const Job& job, const std::string& identity, const JobResult& result) {
  Encoder head;
  encode_tally(head.text(identity), job, result.tally);
  head.count(result.threads).count(result.processes).text(result.solver).texts(result.paths).texts(result.notes);
  head.word(stored_fingerprint(job, false));
  write_checkpoint_file(job.checkpoint / kResultName, head.bytes());
}

// Nothing if the table that goes with the result is no longer there.
std::optional<JobResult> load_result(const Job& job, const std::string& identity) {
  CheckpointFile file(job.checkpoint / kResultName);
  file.check_rest();
  return read_head(file, identity, job.checkpoint, [&](Decoder& head) -> std::optional<JobResult> {
    JobResult result;
    result.tally = decode_tally(head, job);
    result.resumed = true;
    result.threads = static_cast<int>(head.count_up_to(INT32_MAX));
    result.processes = static_cast<int>(head.count_up_to(INT32_MAX));
    result.solver = head.text();
    result.paths = head.texts();
    result.notes = head.texts();
    require_form(result.paths.size() <= job.game.rules->moves.size(), "it has too many moves");
    if (head.word() != stored_fingerprint(job, true)) return std::nullopt;
    result.notes.emplace_back("An earlier run finished this table, and its result comes from the checkpoint.");
    return result;
  });
}

}  // namespace

std::string identity_of(const Job& job) {
  Encoder identity;
  encode_setting(identity.text(canonical_text(job)), job.game, job.bounds, job.play);
  identity.count(job.claims.size());
  for (const Claim& claim : job.claims) identity.flag(claim.hypothesis.has_value());
  identity.flag(needs_grundy(job)).flag(job.digest).flag(job.fail_fast).count(job.show);
  identity.flag(job.engine == Engine::kReference).flag(!job.store_table.empty());
  return identity.word(job.read_table.empty() ? 0 : StoredTable(job.read_table).fingerprint()).bytes();
}

// Other positions are written only for a job that reads some, so the files of earlier releases have this form too.
void encode_tally(Encoder& encoder, const Job& job, const Tally& tally) {
  const bool has_others = !questions_of(job).empty();
  encoder.count(tally.positions).count(tally.p_positions).word(tally.digest);
  for (const ClaimResult& claim : tally.claims) {
    encoder.count(claim.checked).count(claim.mismatches).count(claim.counterexamples.size());
    for (const Entry& entry : claim.counterexamples) {
      encode_position(encoder, entry.position);
      encoder.flag(entry.is_p).number(entry.grundy.value_or(-1));
      if (has_others) encode_others(encoder, entry);
    }
  }
}

Tally decode_tally(Decoder& decoder, const Job& job) {
  const bool has_others = !questions_of(job).empty();
  Tally tally{decoder.count(), decoder.count(), decoder.word(), std::vector<ClaimResult>(job.claims.size())};
  for (ClaimResult& claim : tally.claims) {
    claim.checked = decoder.count();
    claim.mismatches = decoder.count();
    for (std::size_t left = decoder.length(); left > 0; --left) {
      claim.counterexamples.push_back({decode_position(decoder, job.game), decoder.flag(), decode_grundy(decoder)});
      if (has_others) decode_others(decoder, job.game, claim.counterexamples.back());
    }
  }
  return tally;
}

void assign_checkpoints(const std::vector<Job*>& jobs, const fs::path& directory, Growth growth) {
  std::vector<std::uint64_t> tables;
  if (is_there(directory / kCommandName)) tables = read_command(directory / kCommandName);
  const std::size_t saved = tables.size();
  std::set<std::pair<std::uint64_t, std::size_t>> unclaimed;  // a table and its place
  for (std::size_t place = 0; place < saved; ++place) unclaimed.emplace(tables[place], place);
  const auto take_saved = [&](const Job& job) -> std::optional<std::size_t> {
    const std::uint64_t table = checksum(identity_of(job));
    const auto found = unclaimed.lower_bound({table, 0});
    if (found == unclaimed.end() || found->first != table) return std::nullopt;
    return unclaimed.extract(found).value().second;
  };
  std::vector<std::optional<std::size_t>> places(jobs.size());
  for (std::size_t i = 0; i < jobs.size() && !unclaimed.empty(); ++i) places[i] = take_saved(*jobs[i]);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    Job& job = *jobs[i];
    for (std::size_t added = 1; !places[i] && !unclaimed.empty() && added < job.claims.size(); ++added) {
      places[i] = take_saved(without_last_claims(job, added));
      if (places[i]) job.added_claims = added;
    }
    if (!places[i]) tables.push_back(checksum(identity_of(job)));
    job.checkpoint = directory / fmt::format("{}{}", kTablePrefix, places[i].value_or(tables.size() - 1) + 1);
  }
  if (!unclaimed.empty()) refuse_other_job(directory);
  if (tables.size() == saved) return;
  if (saved > 0 && growth == Growth::kRefused) refuse_other_job(directory);
  Encoder identity;
  for (const std::uint64_t table : tables) identity.word(table);
  write_checkpoint_file(directory / kCommandName, Encoder().text(identity.bytes()).bytes());
}

bool belongs_to_checkpoint(const fs::path& path, const fs::path& directory) {
  std::error_code ignored;
  const fs::path inside = fs::relative(fs::absolute(path, ignored), fs::absolute(directory, ignored), ignored);
  return inside == kCommandName || inside == DirectoryLock::kFileName ||
         inside.parent_path().string().starts_with(kTablePrefix);
}

JobResult run_unless_finished(const Job& job, const std::function<JobResult()>& run) {
  if (job.checkpoint.empty()) return run();
  make_directories(job.checkpoint);
  const std::string identity = identity_of(job);
  std::optional<JobResult> result;
  if (is_there(job.checkpoint / kResultName)) result = load_result(job, identity);
  if (!result) {
    for (const std::string& name : names_in(job.checkpoint)) {
      if (is_stage(name)) read_head(CheckpointFile(job.checkpoint / name), identity, job.checkpoint, [](Decoder&) {});
    }
    remove_where(job.checkpoint, is_broken_save);
    result = run();
    if (result->partial) return *result;
    save_result(job, identity, *result);
  }
  remove_where(job.checkpoint, [](const std::string& name) {
    return is_stage(name) || is_broken_save(name) || name.starts_with(kDraftPrefix) || name.starts_with(kSharesPrefix);
  });
  return *result;
}

bool has_stages(const fs::path& directory) {
  return fs::is_directory(directory) && std::ranges::any_of(names_in(directory), is_stage);
}

fs::path shares_directory(const Storage& storage, int processes) {
  return storage.checkpoint / fmt::format("{}{}", kSharesPrefix, processes);
}

void require_process_count(const Storage& storage, int processes) {
  if (storage.checkpoint.empty()) return;
  const auto refuse = [&](const std::string& count) {
    throw ResourceError(fmt::format(
        "{} was saved by {}, and this run has {}. Run it on {} again, or give --checkpoint another directory.",
        plain_line(storage.checkpoint), count == "1" ? "one process" : count + " processes", processes, count));
  };
  if (processes > 1 && has_stages(storage.checkpoint)) refuse("1");
  for (const std::string& name : names_in(storage.checkpoint)) {
    const fs::path shares = storage.checkpoint / name;
    if (name.starts_with(kSharesPrefix) && shares != shares_directory(storage, processes) && has_stages(shares / "0"))
      refuse(name.substr(kSharesPrefix.size()));
  }
}

Stages::Stages(const Job& job, Solver& solver) : job_(job), solver_(solver), identity_(identity_of(job)) {
  Encoder plan;
  encode_layout(plan.text(solver.signature()).count(solver.walk().section_count()), solver.grid().layout());
  plan_ = plan.bytes();
  prefix_ = fmt::format("{}{:016x}-", kStagePrefix, checksum(plan_));
  make_directories(job.checkpoint);
}

std::uint64_t Stages::section_at(std::uint64_t slice) const {
  return solver_.walk().section_starting_at(slice).value();
}

fs::path Stages::file_of(std::uint64_t section) const { return job_.checkpoint / (prefix_ + std::to_string(section)); }

fs::path Stages::table_draft() const {
  return job_.checkpoint / fmt::format("{}{:016x}", kDraftPrefix, checksum(plan_));
}

std::vector<std::uint64_t> Stages::slices() const {
  std::vector<std::uint64_t> found;
  for (const std::string& name : names_in(job_.checkpoint)) {
    if (!name.starts_with(prefix_)) continue;
    std::uint64_t section = 0;
    std::from_chars(name.data() + prefix_.size(), name.data() + name.size(), section);
    if (file_of(section).filename() != name) continue;
    if (section >= solver_.walk().section_count())
      throw ResourceError(fmt::format("{} is damaged: its table has no such stage", plain_line(file_of(section))));
    found.push_back(solver_.walk().first_slice_of(section));
  }
  std::sort(found.begin(), found.end());
  return found;
}

bool Stages::has_other_plans() const {
  return std::ranges::any_of(names_in(job_.checkpoint),
                             [&](const std::string& name) { return is_stage(name) && !name.starts_with(prefix_); });
}

Stage Stages::load(std::uint64_t slice) {
  CheckpointFile file(file_of(section_at(slice)));
  Stage stage = read_head(file, identity_, job_.checkpoint, [&](Decoder& head) {
    require_form(head.text() == plan_ && head.count() == section_at(slice), "it is not the stage that its name says");
    solver_.grow_layers(head.count_up_to(kMaxFastGrundy));
    return Stage{slice, decode_tally(head, job_), decode_directory(head)};
  });
  file.read_into(solver_.frontier());
  return stage;
}

void Stages::save(const Stage& stage) {
  Encoder head;
  head.text(identity_).text(plan_).count(section_at(stage.slice)).count(solver_.layer_count());
  encode_tally(head, job_, stage.tally);
  encode_directory(head, stage.blocks);
  write_checkpoint_file(file_of(section_at(stage.slice)), head.bytes(), solver_.frontier());
}

void Stages::keep_only(std::uint64_t slice) {
  const fs::path kept = file_of(section_at(slice)).filename();
  remove_where(job_.checkpoint, [&](const std::string& name) { return name.starts_with(prefix_) && name != kept; });
}

}  // namespace bouton
