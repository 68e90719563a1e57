// What the calls of the public interface share.
#pragma once

#include <algorithm>
#include <mutex>

#include "include/bouton/bouton.h"
#include "verify/batch/status.h"
#include "verify/request/request.h"

namespace bouton {

template <class Work>
auto with_public_errors(const Work& work) {
  try {
    return work();
  } catch (...) {
    const Failure failure = failure_of(std::current_exception());
    throw Error(failure.status, failure.message);
  }
}

// Calls an observer from one thread at a time, and does not ask again once it has said to stop.
class Relay {
 public:
  explicit Relay(const Observer& observer) : observer_(observer) {}

  bool should_stop() {
    const std::lock_guard lock(mutex_);
    return is_stopped_ = is_stopped_ || (observer_.should_stop && observer_.should_stop());
  }

  void progress(double fraction) {
    const std::lock_guard lock(mutex_);
    fraction_ = std::max(fraction_, fraction);  // A table starts again if its solver gives up.
    if (observer_.on_progress) observer_.on_progress(fraction_);
  }

 private:
  const Observer& observer_;
  std::mutex mutex_;
  bool is_stopped_ = false;
  double fraction_ = 0;
};

// From the two fields of a PileGame.
Source source_of(const std::string& name, const std::string& text);

Request solver_request(const SolverOptions& options, Relay& relay);

template <class Options>
Request bounded_request(const Options& options, Relay& relay) {
  Request request = solver_request(options, relay);
  if (options.piles) request.piles = IntegerRange{*options.piles, *options.piles};
  request.max = options.max;
  request.total = options.total;
  return request;
}

// Gives each of a command's flags its values, as the command line would.
void read_flags(std::string_view command, const std::vector<Flag>& flags, const FlagValues& given);

std::vector<Int> numbers_of(const Value& value);
SolvedPosition public_position(const Game& game, const Entry& entry);

}  // namespace bouton
