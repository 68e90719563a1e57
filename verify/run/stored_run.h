// Jobs that take their entries from a stored table, and tables that the reference solver stores.
#pragma once

#include <memory>

#include "core/rules/syntax.h"
#include "verify/run/choose_solver.h"
#include "verify/run/run_job.h"

namespace bouton {

class StoredTable;
struct TableHeader;

[[noreturn]] void refuse_table(const StoredTable& table, std::string_view reason);

TableSpec spec_of(const TableHeader& header);

// Throws ResourceError unless the table's rules decide the same positions and moves as these.
void require_same_rules(const StoredTable& table, const RuleFile& rules);

// Throws ResourceError unless the table is of the job's game and convention, and InputError if the job needs Grundy
// values that it does not have.
void require_same_game(const StoredTable& table, const Job& job);

// As with_solver and estimate_with_solver, for a job with Job::read_table.
void with_stored_table(const Job& job, const Runners& runners);
JobEstimate estimate_stored(const TableSpec& spec);

// Throws ResourceError if a run that read the whole table counted something else than its header says.
void confirm_stored_counts(const Job& job, const JobResult& result);

// Where a job that goes one position at a time gets its entries: from its stored table, or the reference solver.
class ScalarSource {
 public:
  virtual ~ScalarSource() = default;
  virtual Entry entry(const Position& position) = 0;
  virtual Int other_value(const Position& position, Question question) = 0;
  // It lasts as long as the source does.
  OtherValue answers() {
    return [this](const Position& position, Question question) { return other_value(position, question); };
  }
  // Names the source in the result, and writes Job::store_table.
  virtual void finish(JobResult& result) = 0;
};

std::unique_ptr<ScalarSource> make_scalar_source(const Job& job);

}  // namespace bouton
