// The timing is done by bench/python_calls.py, so that the start of Python is not counted.
#include <fmt/format.h>

#include "bench/command.h"
#include "bench/json_file.h"
#include "bench/suite.h"

namespace bouton::bench {
namespace {

void measure_python(benchmark::State& state, const std::string& name) {
  while (state.KeepRunning()) {
    const Measurement run = measure_command(BOUTON_PYTHON_COMMAND " bench/python_calls.py " + name);
    const Json timing = Json::parse(run.output, nullptr, false);
    if (run.status != 0 || !timing.at("is_right").get<bool>()) return report_wrong_counts(state, "python/" + name);
    const double seconds = timing.at("seconds");
    const double most = timing.at("most_seconds");
    const double ratio = state.counters["ratio"] = timing.at("baseline_seconds").get<double>() / seconds;
    state.SetIterationTime(seconds);
    add_to_summary(fmt::format("{:<30}{:>9}{:>9}{:>9}  {}", "python", "seconds", "target", "ratio", "to"),
                   fmt::format("{:<30}{:>9.4f}{:>9.4f}{:>9.3g}  {}{}", name, seconds, most, ratio,
                               timing.at("baseline").get<std::string>(), seconds > most ? ", target MISSED" : ""));
  }
}

}  // namespace

void register_python_calls() {
  if (std::string_view(BOUTON_PYTHON_COMMAND).empty()) return;
  for (const std::string name : {"solve-nim", "solve-wythoff", "solve-values", "lookups", "start"})
    register_once("python/" + name, [name](benchmark::State& state) { measure_python(state, name); });
}

}  // namespace bouton::bench
