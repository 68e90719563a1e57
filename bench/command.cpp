#include "bench/command.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <stdexcept>

#include "core/base/clock.h"

namespace bouton::bench {

Measurement measure_command(const std::string& command) {
  std::string scratch = std::filesystem::temp_directory_path() / "bouton-bench-XXXXXX";
  std::array<int, 2> ends{};
  if (mkdtemp(scratch.data()) == nullptr || pipe(ends.data()) != 0) throw std::runtime_error("cannot set up a command");
  const std::string script = "cd \"$1\" && export PATH=$2:$PATH SCRATCH=$3 && " + command;
  const double start = seconds_now();
  const pid_t child = fork();
  if (child == 0) {
    dup2(ends[1], STDOUT_FILENO);
    execlp("bash", "bash", "-c", script.c_str(), "bash", BOUTON_SOURCE_DIR, BOUTON_PROGRAM_PATH, scratch.c_str(),
           nullptr);
    _exit(127);
  }
  close(ends[1]);
  Measurement measurement;
  std::array<char, 1 << 16> buffer{};
  for (ssize_t size = 0; (size = read(ends[0], buffer.data(), buffer.size())) > 0;)
    measurement.output.append(buffer.data(), size);
  close(ends[0]);
  rusage usage{};
  int status = 0;
  if (child < 0 || wait4(child, &status, 0, &usage) < 0) throw std::runtime_error("cannot run " + command);
  measurement.seconds = seconds_now() - start;
  measurement.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  for (const timeval& time : {usage.ru_utime, usage.ru_stime})
    measurement.cpu_seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  measurement.peak_megabytes = static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
  std::filesystem::remove_all(scratch);
  return measurement;
}

}  // namespace bouton::bench
