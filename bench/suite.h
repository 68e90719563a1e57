// The parts of the benchmark program.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>

namespace bouton::bench {

// Whole commands from a file such as jobs.json, each with its baseline.
void register_jobs(const std::string& path);

// The commands of proofs.json, each against its limit of CPU time.
void register_proofs();

// The Python package, if this build has it, and the start of the program.
void register_python_calls();

void register_kernels();

// The solver alone and the checker alone.
void register_stages();

// How many cores each large job could keep busy.
void register_wavefronts();

// A benchmark that runs once, and says itself how long it took.
void register_once(const std::string& name, const std::function<void(benchmark::State&)>& measure);

void add_to_summary(const std::string& heading, const std::string& line);
void report_wrong_counts(benchmark::State& state, const std::string& what);

// Returns false if something gave a wrong answer.
bool print_summary();

// Compares two files that --benchmark_out wrote. Returns false if the second has a regression.
bool compare_results(const std::string& before, const std::string& after);

}  // namespace bouton::bench
