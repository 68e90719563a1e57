#include "core/solve/tiles/streams.h"

#include <algorithm>
#include <bit>
#include <map>

namespace bouton {
namespace {

constexpr Int kMaxSingleSteps = 4;
constexpr std::size_t kItself = SIZE_MAX - 1;

class StreamBuilder {
 public:
  explicit StreamBuilder(Grid& grid) : grid_(grid), zero_(grid.layout().axes.size()), streams_(grid.plane_count()) {}

  // Equal streams are shared. This is what makes a Muller twist cost one plane, and not one for each pair of states.
  std::size_t stream_of(std::vector<Read> reads) {
    drop_useless(reads);
    if (reads.size() == 1 && reads[0].source < kItself && reads[0] == Read{reads[0].source, zero_, kTrue})
      return reads[0].source;
    const auto [found, is_new] = known_.try_emplace(reads, streams_.size());
    if (!is_new) return found->second;
    for (Read& read : reads) {
      if (read.source == kItself) read.source = streams_.size();
    }
    streams_.push_back(std::move(reads));
    return found->second;
  }

  // Makes the plane's output read all options of the shape in `landed`.
  void connect(std::size_t plane, const Shape& shape, std::size_t landed) {
    std::vector<Read> reads{{landed, zero_, kTrue}};
    for (const Leg& leg : shape.legs) reads = along(stream_of(std::move(reads)), leg);
    for (const Read& read : reads)
      streams_[plane].push_back({read.source, add_multiple(read.offset, shape.base, 1), shape.guard});
  }

  [[nodiscard]] const Offset& zero() const { return zero_; }

  Streams finish() {
    for (std::size_t plane = 0; plane < grid_.plane_count(); ++plane) drop_useless(streams_[plane]);
    return std::move(streams_);
  }

 private:
  void drop_useless(std::vector<Read>& reads) const {
    std::erase_if(reads,
                  [&](const Read& read) { return read.guard == kFalse || is_beyond(grid_.layout(), read.offset); });
    std::sort(reads.begin(), reads.end());
    reads.erase(std::unique(reads.begin(), reads.end()), reads.end());
  }

  std::vector<Read> along(std::size_t source, const Leg& leg) {
    const auto at = [&](std::size_t stream, Int times) {
      return Read{stream, add_multiple(zero_, leg.direction, times), kTrue};
    };
    std::vector<Read> reads;
    for (const StepRun& run : leg.runs) {
      if (run.is_endless && run.count > 1) {
        reads.push_back(at(stream_of({at(source, 0), at(kItself, leg.period)}), run.first));
      } else if (run.count <= kMaxSingleSteps) {
        for (Int i = 0; i < run.count; ++i) reads.push_back(at(source, run.first + i * leg.period));
      } else {
        std::size_t window = source;
        Int length = 1;
        for (; 2 * length < run.count; length *= 2)
          window = stream_of({at(window, 0), at(window, length * leg.period)});
        reads.push_back(at(window, run.first));
        reads.push_back(at(window, run.first + (run.count - length) * leg.period));
      }
    }
    return reads;
  }

  Grid& grid_;
  Offset zero_;
  Streams streams_;
  std::map<std::vector<Read>, std::size_t> known_;
};

// The region has room for all that a move adds to piles. A state's axis ends with its list, and a guard that stops the
// move there is true of every cell, so it is no longer in the shape.
bool may_pass_top(Grid& grid, const Shape& shape) {
  Terms& terms = grid.terms();
  for (std::size_t axis = grid.game().piles; axis < shape.base.size(); ++axis) {
    const Term last = terms.constant(grid.layout().axes[axis].size - 1 + shape.base[axis]);
    if (terms.all({shape.guard, terms.less(last, grid.coordinates()[axis])}) != kFalse) return true;
  }
  return false;
}

template <typename Visit>
void for_each_shape(const Plan& plan, Visit visit) {
  for (const PlannedFamily& planned : plan.families) {
    if (!planned.shapes) continue;
    for (const Shape& shape : *planned.shapes) visit(planned.plane, shape);
  }
}

}  // namespace

bool is_beyond(const Layout& layout, const Offset& offset) {
  return !std::equal(offset.begin(), offset.end(), layout.axes.begin(),
                     [](Int part, const Axis& axis) { return std::abs(part) < axis.size; });
}

Streams outcome_streams(Plan& plan) {
  StreamBuilder builder(*plan.grid);
  std::map<std::pair<Planes, Term>, std::size_t> landed;
  for_each_shape(plan, [&](std::size_t plane, const Shape& shape) {
    const auto [stream, is_new] = landed.try_emplace({shape.planes, shape.target_guard});
    if (is_new) {
      std::vector<Read> good;
      for (const std::size_t target : *shape.planes) good.push_back({target, builder.zero(), shape.target_guard});
      stream->second = builder.stream_of(std::move(good));
    }
    builder.connect(plane, shape, stream->second);
  });
  return builder.finish();
}

TerminalStreams terminal_streams(Plan& plan) {
  Grid& grid = *plan.grid;
  Terms& terms = grid.terms();
  StreamBuilder builder(grid);
  std::vector<Term> has_move(grid.plane_count(), kFalse);
  std::map<Planes, Term> has_position;
  for_each_shape(plan, [&](std::size_t plane, const Shape& shape) {
    const auto [known, is_new] = has_position.try_emplace(shape.planes);
    if (is_new) {
      std::vector<Term> valid;
      for (const std::size_t target : *shape.planes) valid.push_back(grid.valid(target));
      known->second = terms.any(std::move(valid));
    }
    const Term landing = terms.all({shape.target_guard, known->second});
    if (landing != kTrue || may_pass_top(grid, shape))
      return builder.connect(plane, shape, builder.stream_of({{kEveryCell, builder.zero(), landing}}));
    // Every cell is a position, so there is an option if the nearest one is a cell.
    std::vector<Term> parts{shape.guard};
    for (std::size_t axis = 0; axis < shape.base.size(); ++axis) {
      parts.push_back(terms.less_equal(terms.constant(shape.base[axis]), grid.coordinates()[axis]));
    }
    has_move[plane] = terms.any({has_move[plane], terms.all(std::move(parts))});
  });
  return {builder.finish(), std::move(has_move)};
}

}  // namespace bouton
