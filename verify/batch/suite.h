// Suites: batches of `verify` and `prove` jobs in a TOML file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "verify/report/junit.h"
#include "verify/report/table_report.h"
#include "verify/request/proof_request.h"

namespace bouton {

// Sums over the tables of a job.
struct Expectations {
  std::optional<std::uint64_t> positions;
  std::optional<std::uint64_t> p_positions;
  std::optional<std::uint64_t> mismatches;
  std::optional<std::uint64_t> digest;
};

struct SuiteJob {
  std::string name;
  Expectations expect;
  std::vector<PlannedJob> tables;
  std::vector<PlannedProof> proofs;           // in place of tables, with `prove = true`
  std::vector<std::filesystem::path> inputs;  // the files that it reads
};

// Checks and plans the whole file. A job's keys override `defaults`. A fault is an InputError that gives its line.
std::vector<SuiteJob> load_suite(const std::filesystem::path& path, const Request& defaults);

// Whether the finished tables of a job pass it, and if not, why.
SuiteVerdict judge_suite_job(const SuiteJob& job, const std::vector<TableReport>& tables);

}  // namespace bouton
