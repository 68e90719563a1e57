#pragma once

#include <string>

namespace bouton::bench {

struct Measurement {
  double seconds = 0;
  double cpu_seconds = 0;
  double peak_megabytes = 0;  // of its largest process
  int status = 0;
  std::string output;
};

// Runs a shell command in the source folder, with the programs of this build on the path and $SCRATCH an empty folder.
Measurement measure_command(const std::string& command);

}  // namespace bouton::bench
