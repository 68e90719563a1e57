// Runs of `bouton prove`. Each must end with its status, and has a target in CPU seconds.
#include <fmt/format.h>

#include "bench/command.h"
#include "bench/json_file.h"
#include "bench/suite.h"

namespace bouton::bench {
namespace {

void measure_proof(benchmark::State& state, const Json& proof) {
  const std::string name = proof.at("name");
  const double most = proof.at("cpu_seconds");
  while (state.KeepRunning()) {
    const Measurement baseline = measure_command("textbook 4 63");
    const Measurement run = measure_command("bouton prove --quiet 2>&1 " + proof.at("arguments").get<std::string>());
    if (run.status != proof.at("status").get<int>())
      return report_wrong_counts(state, fmt::format("prove/{} gave status {}", name, run.status));
    const double ratio = state.counters["ratio"] = baseline.cpu_seconds / run.cpu_seconds;
    state.SetIterationTime(run.cpu_seconds);
    add_to_summary(fmt::format("{:<30}{:>9}{:>9}{:>9}  {}", "prove", "CPU s", "target", "ratio", "to"),
                   fmt::format("{:<30}{:>9.3f}{:>9}{:>9.3g}  textbook{}", name, run.cpu_seconds, most, ratio,
                               run.cpu_seconds > most ? ", target MISSED" : ""));
  }
}

}  // namespace

void register_proofs() {
  for (const Json& proof : read_json(BOUTON_SOURCE_DIR "/bench/proofs.json")) {
    register_once("prove/" + proof.at("name").get<std::string>(),
                  [proof](benchmark::State& state) { measure_proof(state, proof); });
  }
}

}  // namespace bouton::bench
