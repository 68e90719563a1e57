#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "core/base/plain_text.h"
#include "verify/batch/proof_runner.h"
#include "verify/batch/runner.h"
#include "verify/batch/status.h"
#include "verify/batch/suite.h"
#include "verify/cli/command.h"
#include "verify/report/json.h"
#include "verify/report/phrases.h"
#include "verify/report/summary.h"
#include "verify/report/text.h"
#include "verify/request/checkpoint_flags.h"
#include "verify/request/same_file.h"

namespace bouton {
namespace {

using Kind = SuiteVerdict::Kind;

// Runs the tables of the jobs between two proofs as one list, and judges each job when its last table is in.
class SuiteRun {
 public:
  SuiteRun(const std::vector<SuiteJob>& suite, bool json, bool quiet, bool fail_fast)
      : suite_(suite), json_(json), fail_fast_(fail_fast), progress_(quiet) {}

  int run(CheckpointFlags& checkpoint) {
    std::vector<PlannedJob> tables;
    for (const SuiteJob& job : suite_) {
      tables.insert(tables.end(), job.tables.begin(), job.tables.end());
      const PlannedJob& first = job.proofs.empty() ? job.tables.front() : job.proofs.front();
      verdicts_.push_back({job.name, first.job.game.rules->name, Kind::kSkipped, "", "", 0, {}});
    }
    checkpoint.apply(tables, Growth::kAllowed);
    for (auto next = tables.begin(); current_ < suite_.size() && goes_on();) {
      const auto first = next;
      for (std::size_t job = current_; job < suite_.size() && suite_[job].proofs.empty(); ++job)
        next += std::ssize(suite_[job].tables);
      if (first == next) {
        prove(suite_[current_]);
        continue;
      }
      run_jobs({first, next}, progress_,
               {[this](std::size_t /*index*/, TableReport table) { return take_table(std::move(table)); },
                [this](std::size_t /*index*/, const std::exception_ptr& error) { return take_error(error); }});
    }
    if (!json_) progress_.print_result(closing_text());
    return status_;
  }

  [[nodiscard]] const std::vector<SuiteVerdict>& verdicts() const { return verdicts_; }

 private:
  [[nodiscard]] bool goes_on() const { return !fail_fast_ || status_ == kStatusHolds; }

  void prove(const SuiteJob& job) {
    SuiteVerdict& verdict = verdicts_[current_++];
    const auto note_error = [&] {
      const Failure failure = failure_of(std::current_exception());
      verdict.kind = Kind::kError;
      verdict.message = failure.message;
      status_ = std::max(status_, failure.status);
    };
    try {
      const std::vector<ProofReport> reports = run_all_proofs(job.proofs, progress_, [&](const ProofReport& report) {
        if (json_) progress_.print_result(proof_json(report, job.name));
      });
      verdict = judge_proofs(reports);
      verdict.name = job.name;
      citations_ += proof_citations(reports);
      if (verdict.kind != Kind::kPassed) status_ = std::max(status_, kStatusCounterexample);
    } catch (const InputError&) {
      note_error();
    } catch (const ResourceError&) {
      note_error();
    }
    announce(verdict);
  }

  bool take_table(TableReport table) {
    if (json_) progress_.print_result(table_json(table, suite_[current_].name));
    const bool stops = fail_fast_ && table.result.partial;
    finished_.push_back(std::move(table));
    return count_table(stops);
  }

  bool take_error(const std::exception_ptr& error) {
    errors_.push_back(failure_of(error));
    return count_table(fail_fast_);
  }

  bool count_table(bool stops) {
    if (!stops && finished_.size() + errors_.size() < suite_[current_].tables.size()) return true;
    verdicts_[current_] = judge();
    announce(verdicts_[current_++]);
    finished_.clear();
    errors_.clear();
    return goes_on();
  }

  SuiteVerdict judge() {
    SuiteVerdict verdict = judge_suite_job(suite_[current_], finished_);
    if (!errors_.empty()) {
      verdict.kind = Kind::kError;
      verdict.message = errors_.front().message;
      status_ = std::max(status_, errors_.front().status);
    }
    if (verdict.kind == Kind::kPassed) {
      if (totals_of(finished_).mismatches == 0) citations_ += citation_text(finished_);
      return verdict;
    }
    status_ = std::max(status_, kStatusCounterexample);
    for (TableReport table : finished_) {
      if (totals_of({table}).mismatches == 0) continue;
      table.reasons = find_reasons(table.job, table.result);
      verdict.details += table_text(table, Colours(), false);
    }
    return verdict;
  }

  void announce(const SuiteVerdict& verdict) {
    const bool passed = verdict.kind == Kind::kPassed;
    const Colours colours(json_ ? STDERR_FILENO : STDOUT_FILENO);
    const std::string word =
        passed ? colours.good("pass ") : colours.bad(verdict.kind == Kind::kError ? "ERROR" : "FAIL ");
    const std::string name = plain_line(verdict.name);
    const std::string line = fmt::format("{} {}: {}\n", word, name, verdict.message);
    std::string skips;
    for (const auto& [claim, reason] : verdict.skipped_claims)
      skips += fmt::format("{} {}: {} was skipped: {}\n", colours.doubtful("skip "), name, claim, reason);
    if (!json_) return progress_.print_result(line + verdict.details + skips);
    progress_.print((passed ? "" : line) + skips);
  }

  [[nodiscard]] std::string closing_text() const {
    const auto count = [&](Kind kind) { return std::ranges::count(verdicts_, kind, &SuiteVerdict::kind); };
    std::size_t skipped = 0;
    for (const SuiteVerdict& verdict : verdicts_) skipped += verdict.skipped_claims.size();
    return fmt::format(
        "{}\n{} of {} passed{}{}.\n", status_ == kStatusHolds && !citations_.empty() ? '\n' + citations_ : "",
        count(Kind::kPassed), counted(suite_.size(), "job"),
        skipped > 0 ? ", with " + counted(skipped, "claim") + " skipped" : "",
        count(Kind::kSkipped) > 0 ? fmt::format("; --fail-fast left {} out", count(Kind::kSkipped)) : "");
  }

  const std::vector<SuiteJob>& suite_;
  bool json_;
  bool fail_fast_;
  Progress progress_;
  std::vector<SuiteVerdict> verdicts_;
  std::string citations_;
  int status_ = kStatusHolds;

  std::size_t current_ = 0;  // the job whose tables are coming in
  std::vector<TableReport> finished_;
  std::vector<Failure> errors_;
};

class RunCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{"run",
                "Run a suite of verify and prove jobs",
                {{"SUITE", "", "A TOML file; its keys override the flags", &suite_}},
                {{"junit", "FILE", "Write a JUnit report", &junit_}},
                {"suites/quick.toml --junit results.xml"}};
    usage.add(request_flags(defaults_, "play grundy show fail-fast digest engine threads memory"));
    return usage.add(checkpoint_.flags()).add({json_flag(json_), quiet_flag(quiet_)});
  }

  int run() override {
    if (json_ && junit_ == "-") throw InputError("--json takes standard output, so --junit needs a file");
    const std::vector<SuiteJob> suite = [&] {
      const Progress planning(quiet_);
      return load_suite(*suite_, defaults_);
    }();
    for (const SuiteJob& job : suite) {
      for (const std::filesystem::path& input : job.inputs) refuse_to_replace(junit_.value_or("-"), input);
    }
    Output junit(junit_);  // A path that cannot be written is refused before the work, not after it.
    SuiteRun suite_run(suite, json_, quiet_, defaults_.fail_fast);
    const int status = suite_run.run(checkpoint_);
    if (junit_) junit.write(junit_xml(std::filesystem::path(*suite_).stem(), suite_run.verdicts()));
    junit.finish();
    return status;
  }

 private:
  std::optional<std::string> suite_;
  std::optional<std::string> junit_;
  Request defaults_;
  CheckpointFlags checkpoint_;
  bool json_ = false;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace bouton
