#include "verify/report/scope.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "core/base/plain_text.h"
#include "core/base/pulse.h"
#include "verify/report/phrases.h"

namespace bouton {
namespace {

// A table's pile count, and then each param that was swept.
struct Point {
  std::vector<Int> coordinates;
  const PlannedJob* table = nullptr;
};
using Points = std::span<const Point>;

// The points that agree before some axis, and the values that they take on it.
struct Fibre {
  const Point* first = nullptr;
  std::vector<Int> values;
};

std::vector<Fibre> fibres_along(Points points, std::size_t axis) {
  std::vector<Fibre> fibres;
  for (const Point& point : points) {
    const auto before = std::span(point.coordinates).first(axis);
    if (fibres.empty() || !std::equal(before.begin(), before.end(), fibres.back().first->coordinates.begin())) {
      fibres.push_back({&point, {}});
    }
    std::vector<Int>& values = fibres.back().values;
    if (values.empty() || values.back() != point.coordinates[axis]) values.push_back(point.coordinates[axis]);
  }
  return fibres;
}

bool is_unbroken(const Fibre& fibre) {
  return __int128{fibre.values.back()} - fibre.values.front() + 1 == std::ssize(fibre.values);
}

// "1, 3, 5..9".
std::string listed_words(const std::vector<Int>& values) {
  std::vector<std::string> parts;
  for (std::size_t first = 0, last = 0; first < values.size(); first = ++last) {
    while (last + 1 < values.size() && values[last + 1] == values[last] + 1) ++last;
    if (last == first + 1) last = first;
    parts.push_back(std::to_string(values[first]) + (last > first ? ".." + std::to_string(values[last]) : ""));
  }
  return joined(parts, ", ");
}

class ScopeWriter {
 public:
  ScopeWriter(const PlannedJob& first, bool is_any_count)
      : params_(first.job.game.rules->params), settings_(first.settings), is_any_count_(is_any_count) {
    const RuleFile& rules = *first.job.game.rules;
    is_m_hidden_ = std::ranges::count(params_, "m", &Param::name) + std::ranges::count(rules.lets, "m", &Let::name) +
                       std::ranges::count(rules.states, "m", &State::name) + std::ranges::count(rules.pile_names, "m") >
                   0;
    names_.emplace_back(is_m_hidden_ ? "the pile count" : "m");
    for (std::size_t i = 0; i < params_.size(); ++i) {
      if (!is_swept(i)) continue;
      swept_.push_back(i);
      names_.push_back(params_[i].name);
    }
  }

  [[nodiscard]] Point point_of(const PlannedJob* table) const {
    Point point{{table->job.game.piles}, table};
    for (const std::size_t param : swept_) point.coordinates.push_back(table->job.game.params[param].number());
    return point;
  }

  // The points agree before `axis`. They are cut along it into runs that each have one description.
  void describe(Points points, std::size_t axis, std::vector<std::string>& clauses) const {
    if (std::optional<std::string> whole = clause(points)) return clauses.push_back(std::move(*whole));
    std::vector<std::size_t> starts;
    for (std::size_t i = 0; i <= points.size(); ++i) {
      if (i == 0 || i == points.size() || points[i].coordinates[axis] != points[i - 1].coordinates[axis])
        starts.push_back(i);
    }
    for (std::size_t first = 0, count = 1; first + 1 < starts.size(); first += std::exchange(count, 1)) {
      const auto run = [&](std::size_t length) {
        return points.subspan(starts[first], starts[first + length] - starts[first]);
      };
      // Steps double while the run grows, so a long one takes few tries.
      for (std::size_t step = 1; step > 0;) {
        const bool grows = first + count + step < starts.size() && clause(run(count + step));
        count += grows ? step : 0;
        step = grows ? 2 * step : step / 2;
      }
      describe(run(count), axis + 1, clauses);
    }
  }

 private:
  [[nodiscard]] const std::string* setting_of(std::size_t param) const {
    return settings_ && settings_->contains(params_[param].name) ? &settings_->at(params_[param].name) : nullptr;
  }

  [[nodiscard]] bool is_swept(std::size_t param) const {
    const std::string* const text = setting_of(param);
    return params_[param].initial.type.depth == 0 && text != nullptr && text->find("..") != std::string::npos;
  }

  // One end of every fibre, as a number, or as an earlier axis plus a number.
  [[nodiscard]] std::optional<std::string> end_words(const std::vector<Fibre>& fibres, std::size_t axis,
                                                     bool is_high) const {
    for (std::size_t source = 0; source <= axis; ++source) {
      const auto offset = [&](const Fibre& fibre) {
        const __int128 end = is_high ? fibre.values.back() : fibre.values.front();
        return source == 0 ? end : end - fibre.first->coordinates[source - 1];
      };
      const __int128 common = offset(fibres.front());
      if (std::ranges::any_of(fibres, [&](const Fibre& fibre) { return offset(fibre) != common; })) continue;
      if (source == 0) return fmt::format("{}", common);
      if (common == 0) return names_[source - 1];
      return fmt::format("{} {} {}", names_[source - 1], common < 0 ? '-' : '+', common < 0 ? -common : common);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::string> range_words(const std::vector<Fibre>& fibres, std::size_t axis) const {
    const std::vector<Int>& values = fibres.front().values;
    if (!std::ranges::all_of(fibres, is_unbroken)) {
      if (std::ranges::any_of(fibres, [&](const Fibre& fibre) { return fibre.values != values; })) return std::nullopt;
      return fmt::format("{} in {{{}}}", names_[axis], listed_words(values));
    }
    const std::optional<std::string> low = end_words(fibres, axis, false);
    const std::optional<std::string> high = end_words(fibres, axis, true);
    if (!low || !high) return std::nullopt;
    return low == high ? names_[axis] + " = " + *low : fmt::format("{} <= {} <= {}", *low, names_[axis], *high);
  }

  // Nothing unless one range for each axis gives exactly these points.
  [[nodiscard]] std::optional<std::string> clause(Points points) const {
    pulse(points.size());
    const Fibre piles = fibres_along(points, 0).front();
    if (!is_unbroken(piles)) return std::nullopt;
    const Job& last = points.back().table->job;
    std::vector<std::string> parts{"", last.bounds == Bounds() ? "" : bounds_words(last.bounds)};
    std::vector<std::string> ranges;
    for (std::size_t i = 0, axis = 0; i < params_.size(); ++i) {
      axis += is_swept(i) ? 1 : 0;
      const auto differs = [&](const Point& point) { return point.table->job.game.params[i] != last.game.params[i]; };
      if (std::ranges::none_of(points, differs)) {
        parts.push_back(params_[i].name + "=" + to_string(last.game.params[i]));
      } else if (!is_swept(i)) {
        const std::string* const text = setting_of(i);
        // Text that a reader could take another way gives place to the values.
        if (text != nullptr && (is_m_hidden_ || text->find('#') != std::string::npos)) return std::nullopt;
        parts.push_back(params_[i].name + (text != nullptr ? "=" + plain_line(*text) : " as in the rules"));
      } else if (std::optional<std::string> range = range_words(fibres_along(points, axis), axis)) {
        ranges.push_back(std::move(*range));
      } else {
        return std::nullopt;
      }
    }
    const bool is_one = piles.values.size() == 1;
    parts[0] =
        fmt::format("{}{} {}pile{}", piles.values.front(), is_one ? "" : fmt::format("..{}", piles.values.back()),
                    last.game.sorted ? "sorted " : "", last.game.piles == 1 ? "" : "s");
    if (is_heap_game(last.game)) {
      parts[1] = heaps_words(last.bounds);
      parts.erase(parts.begin());
    }
    if (is_any_count_) parts[0] = any_count_words(*last.game.rules);
    std::erase(parts, "");
    if (!ranges.empty()) parts.push_back("for " + joined(ranges, " and "));
    return joined(parts, ", ");
  }

  const std::vector<Param>& params_;
  std::shared_ptr<const std::map<std::string, std::string>> settings_;
  bool is_any_count_;
  bool is_m_hidden_ = false;
  std::vector<std::size_t> swept_;
  std::vector<std::string> names_;  // of the axes
};

}  // namespace

std::string any_count_words(const RuleFile& rules) {
  if (rules.max_piles == rules.min_piles) return counted(rules.min_piles, "pile");
  if (rules.max_piles) return fmt::format("{}..{} piles", rules.min_piles, *rules.max_piles);
  return rules.min_piles == 1 ? "any number of piles" : fmt::format("{} or more piles", rules.min_piles);
}

std::string scope_words(const std::vector<const PlannedJob*>& tables, bool is_any_count) {
  const ScopeWriter writer(*tables.front(), is_any_count);
  // Bounds differ only where none were given, and then all piles have the same.
  std::map<std::pair<std::optional<Int>, Int>, std::size_t> places;
  std::vector<std::vector<Point>> by_bounds;
  for (const PlannedJob* table : tables) {
    const Bounds& bounds = table->job.bounds;
    const auto [place, is_new] =
        places.emplace(std::pair(bounds.total, bounds == Bounds() ? 0 : pile_limit(bounds, 0)), by_bounds.size());
    if (is_new) by_bounds.emplace_back();
    by_bounds[place->second].push_back(writer.point_of(table));
  }
  std::vector<std::string> clauses;
  for (const std::vector<Point>& points : by_bounds) writer.describe(points, 0, clauses);
  return joined(clauses, "; ");
}

}  // namespace bouton
