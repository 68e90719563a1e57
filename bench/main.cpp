#include <exception>
#include <iostream>
#include <string_view>

#include "bench/suite.h"

int main(int argc, char** argv) try {
  using namespace bouton::bench;
  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == "--compare") {
    if (argc != 4) throw std::runtime_error("--compare takes two files: the old results and the new");
    return compare_results(argv[2], argv[3]) ? 0 : 1;
  }
  benchmark::Initialize(&argc, argv);
  const bool has_own_jobs = argc == 3 && std::string_view(argv[1]) == "--jobs";
  if (!has_own_jobs && benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  // The jobs come first, while this process is small: a child's peak memory starts from its parent's.
  register_jobs(has_own_jobs ? argv[2] : BOUTON_SOURCE_DIR "/bench/jobs.json");
  if (!has_own_jobs) {
    register_proofs();
    register_python_calls();
    register_kernels();
    register_stages();
    register_wavefronts();
  }
  if (benchmark::RunSpecifiedBenchmarks() == 0) return 2;
  return print_summary() ? 0 : 1;
} catch (const std::exception& problem) {
  std::cerr << "bouton_bench: " << problem.what() << '\n';
  return 2;
}
