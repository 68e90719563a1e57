#include "verify/batch/proof_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>

#include "core/base/plain_text.h"
#include "verify/batch/status.h"
#include "verify/report/phrases.h"
#include "verify/request/workers.h"

namespace bouton {
namespace {

std::size_t count_with(const std::vector<ProofReport>& reports, proof::Status status) {
  std::size_t count = 0;
  for (const ProofReport& report : reports)
    count += std::ranges::count_if(report.claims, [&](const ClaimProof& one) { return one.finding.status == status; });
  return count;
}

void write_scripts(const ProofReport& report, const std::filesystem::path& directory) {
  const Game& game = report.job.game;
  std::string params;
  for (std::size_t i = 0; i < game.params.size(); ++i) {
    if (!game.params[i].is_list()) params += fmt::format("-{}={}", game.rules->params[i].name, game.params[i].number());
  }
  for (std::size_t i = 0; i < report.claims.size(); ++i) {
    const Claim& claim = report.job.claims[i];
    for (const auto& [piles, script] : report.claims[i].scripts) {
      const std::string count = piles == 0 ? "any" : std::to_string(piles);
      Output file(directory / fmt::format("{}-{}{}-{}-{}.mona", game.rules->name, count, params, play_word(claim.play),
                                          claim.name));
      file.write(fmt::format(
          "# {}, piles: {}, {} play\n# claim {}: {}\n# Written by bouton {}. If the formula is valid, the claim "
          "holds.\n",
          game_words(game), count, play_word(claim.play), claim.name, plain_line(claim_words(claim)), BOUTON_VERSION));
      file.write(script);
      file.finish();
    }
  }
}

}  // namespace

std::vector<ProofReport> run_all_proofs(const std::vector<PlannedProof>& proofs, Progress& progress,
                                        const std::function<void(const ProofReport&)>& on_report) {
  constexpr std::uint64_t kLeastMemoryForThread = std::uint64_t{256} << 20;
  const Job& first = proofs.front().job;
  const auto threads =
      static_cast<int>(std::min<std::uint64_t>({proofs.size(), static_cast<std::uint64_t>(first.threads),
                                                std::max<std::uint64_t>(first.memory / kLeastMemoryForThread, 1)}));
  const std::optional<std::filesystem::path>& scripts = proofs.front().proof.scripts;
  if (scripts) make_directories(*scripts);
  progress.expect(std::vector<double>(proofs.size(), 1));
  std::mutex mutex;
  std::map<std::size_t, ProofReport> waiting;
  std::vector<ProofReport> reports;
  share_out(0, proofs.size(), threads, [&](std::size_t index) {
    ProofReport report{proofs[index], {}};
    report.job.memory /= threads;
    report.claims = run_proofs(report.job, report.proof);
    progress.finish(index, 0);
    const std::lock_guard lock(mutex);
    waiting.emplace(index, std::move(report));
    while (auto next = waiting.extract(reports.size())) {
      if (scripts) write_scripts(next.mapped(), *scripts);
      on_report(next.mapped());
      for (ClaimProof& claim : next.mapped().claims) claim.scripts.clear();
      reports.push_back(std::move(next.mapped()));
    }
    return true;
  });
  return reports;
}

bool has_met_a_claim(const std::vector<ProofReport>& reports) {
  return std::ranges::any_of(reports, [](const ProofReport& report) {
    return std::ranges::any_of(report.claims,
                               [](const ClaimProof& one) { return one.finding.status != proof::Status::kNotMet; });
  });
}

int status_of_proofs(const std::vector<ProofReport>& reports) {
  if (count_with(reports, proof::Status::kFails) > 0) return kStatusCounterexample;
  if (count_with(reports, proof::Status::kUndecided) > 0) return kStatusUndecided;
  if (count_with(reports, proof::Status::kProved) > 0) return kStatusHolds;
  throw InputError("nothing was proved: no position meets the hypothesis of a claim");
}

SuiteVerdict judge_proofs(const std::vector<ProofReport>& reports) {
  const std::size_t proved = count_with(reports, proof::Status::kProved);
  const std::size_t false_ones = count_with(reports, proof::Status::kFails);
  const std::size_t open = count_with(reports, proof::Status::kUndecided);
  const bool passes = proved > 0 && false_ones + open == 0;
  SuiteVerdict verdict{
      "",
      reports.front().job.game.rules->name,
      passes ? SuiteVerdict::Kind::kPassed : SuiteVerdict::Kind::kFailed,
      passes ? counted(proved, "proof") : fmt::format("{} proved, {} false, {} undecided", proved, false_ones, open),
      "",
      0,
      {}};
  std::map<std::string, bool> is_met;
  ProofWriter writer{Colours()};
  for (const ProofReport& report : reports) {
    bool is_at_fault = false;
    for (std::size_t i = 0; i < report.claims.size(); ++i) {
      const proof::Status status = report.claims[i].finding.status;
      is_met[fmt::format("claim {} in {} play", report.job.claims[i].name, play_word(report.job.play))] |=
          status != proof::Status::kNotMet;
      is_at_fault = is_at_fault || status == proof::Status::kFails || status == proof::Status::kUndecided;
      verdict.seconds += report.claims[i].seconds;
    }
    if (is_at_fault) verdict.details += writer.text_of(report);
  }
  for (const auto& [claim, was_met] : is_met) {
    if (!was_met) verdict.skipped_claims.push_back({claim, "no position meets its hypothesis"});
  }
  return verdict;
}

}  // namespace bouton
