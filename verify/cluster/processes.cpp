#include "verify/cluster/processes.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <mutex>

#include "verify/check/tally.h"
#include "verify/cluster/lead.h"
#include "verify/cluster/neighbours.h"
#include "verify/cluster/work.h"
#include "verify/run/checkpoint.h"
#include "verify/run/choose_solver.h"
#include "verify/run/fast_run.h"

namespace bouton {
namespace {

class Processes final : public Cluster {
 public:
  Processes(Post& post, std::vector<Allowance> allowances)
      : post_(post), allowances_(std::move(allowances)), taken_seats_(allowances_.size()) {}

  [[nodiscard]] int size() const override { return post_.size(); }

  JobResult share(const Job& job, const std::function<JobResult()>& alone) override {
    std::string reason;
    try {
      return run_shared(job);
    } catch (const CannotSplit& problem) {
      reason = problem.what();
    } catch (const NoFastPath& problem) {
      reason = problem.what();
    }
    const std::string note = fmt::format("This table runs on one process of the {}, because {}.", size(), reason);
    try {
      JobResult result = alone();
      result.notes.push_back(note);
      return result;
    } catch (const ResourceError& fault) {
      throw ResourceError(fmt::format("{}\n{}", fault.what(), note));
    }
  }

  [[nodiscard]] bool fits_shared(const Job& job) const override {
    try {
      const Job tight = tightest(job);
      return plan_shares(tight).estimate.memory <= static_cast<double>(tight.memory);
    } catch (const CannotSplit&) {
      return false;
    } catch (const NoFastPath&) {
      return false;
    }
  }

  [[nodiscard]] Seats seats(const Job& job) const override {
    if (!job.store_table.empty() || !job.read_table.empty()) return {};  // Only this process need see the file.
    Seats seats{0, std::numeric_limits<double>::infinity()};
    for (int rank = 0; rank < size(); ++rank) {
      const Allowance own = allowance(job, rank);
      seats = {seats.count + own.threads, std::min(seats.memory, static_cast<double>(own.memory) / own.threads)};
    }
    return seats;
  }

  JobResult run_on_a_seat(const Job& job) override {
    const int rank = take_seat(job);
    const auto leave = [](std::atomic<int>* taken) { --*taken; };
    const std::unique_ptr<std::atomic<int>, decltype(leave)> seat(&taken_seats_[rank], leave);
    const Allowance own = allowance(job, rank);
    Job seated = job;
    seated.threads = 1;
    seated.memory = own.memory / own.threads;
    return lead_seat(post_, new_topic(), seated, rank);
  }

 private:
  struct SharePlan {
    JobEstimate estimate;  // of one share
    std::uint64_t slice_count = 0;
  };

  // --threads and --memory are for each process. Without them, each has its part of its machine.
  [[nodiscard]] Allowance allowance(const Resources& resources, int rank) const {
    return {resources.has_default_threads ? allowances_[rank].threads : resources.threads,
            resources.has_default_memory ? allowances_[rank].memory : resources.memory};
  }

  // The job with the most threads and the least memory of any process. If its share fits, all do.
  [[nodiscard]] Job tightest(Job job) const {
    Allowance tight = allowance(job, 0);
    for (int rank = 1; rank < size(); ++rank) {
      const Allowance own = allowance(job, rank);
      tight = {std::max(tight.threads, own.threads), std::min(tight.memory, own.memory)};
    }
    job.threads = tight.threads;
    job.memory = tight.memory;
    job.grundy = needs_grundy(job);
    return job;
  }

  // Every process would plan the same, so this one decides for all. Throws CannotSplit or NoFastPath.
  [[nodiscard]] SharePlan plan_shares(const Job& job) const {
    if (is_heap_game(job.game)) throw CannotSplit("a heap's value can depend on every smaller heap");
    if (job.engine == Engine::kReference) throw CannotSplit("the reference solver does not share a table");
    if (!job.store_table.empty()) throw CannotSplit("a stored table is written in one piece");
    if (!job.read_table.empty()) throw CannotSplit("a stored table is read in one piece");
    Neighbours unused(post_, kGeneralTopic);
    const std::unique_ptr<Solver> solver = make_shared_solver(job, unused);
    FastRun run(job, *solver);
    if (const std::optional<std::size_t> claim = run.claims().others().first_keeping_claim()) {
      throw CannotSplit(
          fmt::format("the claim {} reads other positions, which another process would hold", job.claims[*claim].name));
    }
    return {run.estimate(), solver->walk().slice_count()};
  }

  JobResult run_shared(const Job& job) {
    const Job tight = tightest(job);
    const SharePlan plan = plan_shares(tight);
    if (plan.estimate.memory > static_cast<double>(tight.memory)) {
      if (estimate_with_solver(job).memory <= static_cast<double>(job.memory))
        throw CannotSplit("a share would not fit the memory of a process");
      refuse_for_memory(
          tight, plan.estimate, [&](const Job& smaller) { return fits_shared(smaller); },
          fmt::format(" on each of {} processes", size()));
    }

    require_process_count(job, size());
    std::vector<Job> shares(size(), job);
    for (int rank = 0; rank < size(); ++rank) {
      const Allowance own = allowance(job, rank);
      shares[rank].threads = own.threads;
      shares[rank].memory = own.memory;
      if (!job.checkpoint.empty()) shares[rank].checkpoint = shares_directory(job, size()) / std::to_string(rank);
    }
    try {
      return lead_shares(post_, new_topic(), job, shares, plan.slice_count);
    } catch (const NoFastPath&) {
      std::error_code ignored;  // What stays is reported as the checkpoint of another process count.
      if (!job.checkpoint.empty()) std::filesystem::remove_all(shares_directory(job, size()), ignored);
      throw;
    }
  }

  // On the process with the most free seats. This one comes last among equals, since it also has the results to print.
  int take_seat(const Job& job) {
    const std::lock_guard lock(seating_);
    const auto free_seats = [&](int rank) { return allowance(job, rank).threads - taken_seats_[rank]; };
    int best = 0;
    for (int rank = 1; rank < size(); ++rank) {
      if (free_seats(rank) >= free_seats(best)) best = rank;
    }
    ++taken_seats_[best];
    return best;
  }

  std::uint64_t new_topic() { return last_topic_ += 2; }

  Post& post_;
  std::vector<Allowance> allowances_;
  std::atomic<std::uint64_t> last_topic_{kGeneralTopic};
  std::mutex seating_;
  std::vector<std::atomic<int>> taken_seats_;
};

}  // namespace

std::unique_ptr<Cluster> make_cluster(Post& post, const std::vector<Machine>& machines) {
  return std::make_unique<Processes>(post, divide_machines(machines));
}

}  // namespace bouton
