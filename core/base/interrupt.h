#pragma once

#include <atomic>

#include "core/base/clock.h"
#include "core/base/error.h"

namespace bouton {

// The signal that asked the process to stop, or 0. A handler sets it, and every long loop polls it.
inline std::atomic<int> pending_signal{0};

// Time for work to go on after a signal, from when it is first seen. Threads may share one.
class Grace {
 public:
  explicit Grace(double seconds) : seconds_(seconds) {}

  bool is_over() {
    double unseen = 0;
    first_seen_.compare_exchange_strong(unseen, seconds_now());
    return seconds_now() - first_seen_ >= seconds_;
  }

 private:
  double seconds_;
  std::atomic<double> first_seen_{0};
};

// It is the thread's, so that it covers every loop that the work calls.
inline thread_local Grace* thread_grace = nullptr;

inline void throw_if_interrupted() {
  const int signal = pending_signal.load(std::memory_order_relaxed);
  if (signal != 0 && (thread_grace == nullptr || thread_grace->is_over())) throw Interrupted(signal);
}

}  // namespace bouton
