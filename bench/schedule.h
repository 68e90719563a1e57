// Replays a run on one thread as the pipeline would run it on many: each slice goes to the first thread that is free,
// takes the time that it was measured to take, and waits where it asked to.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

namespace bouton::bench {

struct SliceTrace {
  struct Event {
    float seconds = 0;  // since the one before
    bool is_need = false;
    std::uint64_t progress = 0;  // that it needs or publishes
  };

  std::optional<std::vector<std::size_t>> followed;  // by their places in the trace; otherwise all earlier slices
  std::vector<Event> events;
};

using Trace = std::vector<SliceTrace>;  // in the order in which they are handed out

class Schedule {
 public:
  // When the last slice ends. With as many threads as slices, that is the critical path.
  static double finish(const Trace& trace, std::size_t threads) {
    const bool follows_all = std::ranges::any_of(trace, [](const SliceTrace& slice) { return !slice.followed; });
    Schedule schedule;
    std::priority_queue<double, std::vector<double>, std::greater<>> busy_until;
    double last = 0;
    for (const SliceTrace& slice : trace) {
      double start = 0;
      if (busy_until.size() == threads) {
        start = busy_until.top();
        busy_until.pop();
      }
      const double end = schedule.run(slice, start);
      if (follows_all) schedule.merge(schedule.published_.back());
      busy_until.push(end);
      last = std::max(last, end);
    }
    return last;
  }

 private:
  using Mark = std::pair<std::uint64_t, double>;  // by this time, this much progress
  using Marks = std::vector<Mark>;

  static double time_of(const Marks& marks, std::uint64_t progress) {
    const auto reached = std::lower_bound(marks.begin(), marks.end(), Mark{progress, 0});
    return reached != marks.end() ? reached->second : 0;
  }

  double run(const SliceTrace& slice, double now) {
    Marks own;
    for (const SliceTrace::Event& event : slice.events) {
      now += event.seconds;
      if (!event.is_need) {
        if (own.empty() || event.progress > own.back().first) own.emplace_back(event.progress, now);
      } else if (!slice.followed) {
        now = std::max(now, time_of(all_earlier_, event.progress));
      } else {
        for (const std::size_t other : *slice.followed) now = std::max(now, time_of(published_[other], event.progress));
      }
    }
    if (own.empty() || own.back().first != UINT64_MAX) own.emplace_back(UINT64_MAX, now);
    published_.push_back(std::move(own));
    return now;
  }

  void merge(const Marks& own) {
    Marks both;
    auto next = own.begin();
    for (auto earlier = all_earlier_.begin(); earlier != all_earlier_.end();) {
      const Mark mark{std::min(next->first, earlier->first), std::max(next->second, earlier->second)};
      if (!both.empty() && both.back().second == mark.second) both.pop_back();
      both.push_back(mark);
      if (next->first == mark.first) ++next;
      if (earlier->first == mark.first) ++earlier;
    }
    all_earlier_ = std::move(both);
  }

  std::vector<Marks> published_;  // each ends with the end of its slice
  Marks all_earlier_{{UINT64_MAX, 0}};
};

}  // namespace bouton::bench
