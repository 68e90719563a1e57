#include "core/solve/tiles/circuit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>
#include <functional>
#include <span>

#include "core/lanes/kernels.h"
#include "core/plan/choose_layout.h"

namespace bouton {
namespace {

constexpr std::size_t kMaxStreams = 1 << 21;
constexpr double kMaxRingWords = 1e18;
constexpr Int kMaxSlope = 8;

using Graph = std::vector<std::vector<std::size_t>>;

// Appends what can be reached from `start` and is not yet seen, each after all that it leads to.
void finish_from(const Graph& graph, std::size_t start, std::vector<bool>& seen, std::vector<std::size_t>& finished) {
  if (seen[start]) return;
  seen[start] = true;
  for (std::vector<std::pair<std::size_t, std::size_t>> stack{{start, 0}}; !stack.empty();) {
    auto& [node, edge] = stack.back();
    if (edge == graph[node].size()) {
      finished.push_back(node);
      stack.pop_back();
    } else if (const std::size_t next = graph[node][edge++]; !seen[next]) {
      seen[next] = true;
      stack.emplace_back(next, 0);
    }
  }
}

// Kosaraju's strongly connected components, each after those that it reads.
Graph components(const Graph& reads) {
  Graph read_by(reads.size());
  for (std::size_t reader = 0; reader < reads.size(); ++reader) {
    for (const std::size_t source : reads[reader]) read_by[source].push_back(reader);
  }
  std::vector<std::size_t> order;
  std::vector<bool> seen(reads.size());
  for (std::size_t node = 0; node < reads.size(); ++node) finish_from(read_by, node, seen, order);
  seen.assign(reads.size(), false);
  Graph found;
  std::reverse(order.begin(), order.end());
  for (const std::size_t node : order) {
    if (!seen[node]) finish_from(reads, node, seen, found.emplace_back());
  }
  return found;
}

class CircuitBuilder {
 public:
  CircuitBuilder(const Streams& streams, Grid& grid, const Tiling& tiling, Conditions& conditions)
      : streams_(streams), grid_(grid), tiling_(tiling), conditions_(conditions), readers_(streams.size()) {
    circuit_.output_count = grid.plane_count();
    circuit_.gates.resize(streams.size());
    for (std::size_t stream = 0; stream < streams.size(); ++stream) {
      for (const Read& read : streams[stream]) {
        if (read.source != kEveryCell) readers_[read.source].emplace_back(stream, &read);
      }
    }
  }

  Circuit run(bool as_one_group) {
    for (const auto& cycle : components(graph_of([](const Read& read) { return is_zero(read.offset); }))) {
      if (cycle.size() > 1) throw NoFastPath("moves that change only the state may go round in a circle");
    }
    for (std::size_t stream = streams_.size(); stream-- > 0;) plan_ring(stream);
    std::vector<std::size_t> all;
    for (std::vector<std::size_t>& members : components(graph_of([&](const Read& read) { return !is_outer(read); }))) {
      if (is_deferred(members[0])) continue;
      all.insert(all.end(), members.begin(), members.end());
      if (!as_one_group) add_group(std::move(members), true);
    }
    if (as_one_group) add_group(std::move(all), false);
    return std::move(circuit_);
  }

 private:
  [[nodiscard]] bool is_outer(const Read& read) const {
    return std::any_of(read.offset.begin(), read.offset.begin() + static_cast<Int>(tiling_.outer_axes()),
                       [](Int part) { return part != 0; });
  }
  [[nodiscard]] bool is_output(std::size_t stream) const { return stream < circuit_.output_count; }
  [[nodiscard]] bool is_deferred(std::size_t stream) const {
    const auto& readers = readers_[stream];
    return !is_output(stream) &&
           std::all_of(readers.begin(), readers.end(), [&](const auto& reader) { return is_outer(*reader.second); });
  }

  Graph graph_of(const std::function<bool(const Read&)>& counts) const {
    Graph graph(streams_.size());
    for (std::size_t stream = 0; stream < streams_.size(); ++stream) {
      for (const Read& read : streams_[stream]) {
        if (read.source != kEveryCell && counts(read)) graph[stream].push_back(read.source);
      }
    }
    return graph;
  }

  Wire wire_of(const Read& read) {
    assert(read.offset.size() == tiling_.axis_count());
    Terms& terms = grid_.terms();
    std::vector<Term> parts{read.guard};
    for (std::size_t axis = tiling_.first_lane_axis(); axis < tiling_.axis_count(); ++axis) {
      const Term source = terms.add_constant(grid_.coordinates()[axis], -read.offset[axis]);
      parts.push_back(terms.between(kFalse, source, terms.constant(tiling_.size(axis) - 1)));
    }
    return {read.source,
            read.offset,
            is_outer(read),
            tiling_.distance(read.offset, tiling_.outer_axes(), tiling_.axis_count()),
            conditions_.add(terms.all(std::move(parts))),
            read.guard != kTrue,
            stays_in_word(read.offset)};
  }

  [[nodiscard]] bool stays_in_word(const Offset& offset) const {
    const auto lead = std::find_if(offset.begin() + static_cast<Int>(tiling_.outer_axes()), offset.end(),
                                   [](Int part) { return part != 0; });
    const std::size_t axis = lead - offset.begin();
    return lead != offset.end() && *lead > 0 && axis >= tiling_.first_lane_axis() &&
           (tiling_.framing().full.width <= kWordBits || kWordBits % tiling_.product(axis, offset.size()) == 0);
  }

  std::vector<Wire> doublings_of(Read read) {
    std::vector<Wire> wires;
    for (; wires.empty() || std::cmp_less(wires.back().shift, kSafeShiftInPlace);
         read.offset = add_multiple(read.offset, read.offset, 1)) {
      if (is_beyond(grid_.layout(), read.offset)) break;
      wires.push_back(wire_of(read));
    }
    return wires;
  }

  void plan_ring(std::size_t stream) {
    const std::size_t outer = tiling_.outer_axes();
    Ring ring{outer, 0, false, 0};
    for (const auto& [reader, read] : readers_[stream]) {
      const auto lead = std::find_if(read->offset.begin(), read->offset.end(), [](Int part) { return part != 0; });
      ring.axis = std::min<std::size_t>(ring.axis, lead - read->offset.begin());
    }
    if (ring.axis == outer) return;
    ring.is_shared = ring.axis < tiling_.slice_axes();
    for (const auto& [reader, read] : readers_[stream]) {
      // A tile overwrites the one `depth` steps before it, after its own reads. If a read also steps back along a later
      // axis, that tile is gone by then, so the ring needs one step more.
      const Int along_later_axes = tiling_.distance(read->offset, ring.axis + 1, outer);
      ring.depth = std::max(ring.depth, read->offset[ring.axis] + (along_later_axes > 0 ? 1 : 0));
      if (!ring.is_shared) continue;
      circuit_.lag =
          std::max<std::uint64_t>(circuit_.lag, std::abs(tiling_.distance(read->offset, tiling_.slice_axes(), outer)));
    }
    const double words =
        static_cast<double>(ring.depth * tiling_.stride(ring.axis)) * static_cast<double>(tiling_.tile_words());
    if (words > kMaxRingWords) throw TooManyCells();
    std::vector<std::size_t>& arrays = ring.is_shared ? circuit_.shared_words : circuit_.private_words;
    ring.array = arrays.size();
    arrays.push_back(ring.depth * tiling_.stride(ring.axis) * tiling_.tile_words());
    circuit_.gates[stream].ring = ring;
    if (!is_deferred(stream)) return;
    circuit_.deferred.push_back(stream);
    // Reversed, so that its read of itself comes first and it can be updated in place.
    for (auto read = streams_[stream].rbegin(); read != streams_[stream].rend(); ++read) {
      circuit_.gates[stream].far.push_back(wire_of(*read));
    }
  }

  void add_group(std::vector<std::size_t> members, bool may_sweep) {
    std::sort(members.begin(), members.end(),
              [&](std::size_t x, std::size_t y) { return std::pair(is_output(x), x) < std::pair(is_output(y), y); });
    std::vector<bool> is_member(streams_.size());
    Group group;
    for (const std::size_t stream : members) is_member[stream] = true;
    for (const std::size_t stream : members) {
      Gate& gate = circuit_.gates[stream];
      group.output_count += is_output(stream) ? 1 : 0;
      for (const Read& read : streams_[stream]) {
        if (read.source == kEveryCell || is_outer(read) || !is_member[read.source]) {
          gate.far.push_back(wire_of(read));
        } else if (read.source == stream && !is_output(stream)) {
          gate.ray = wire_of(read);
          gate.doublings = doublings_of(read);
        } else {
          gate.near.push_back(wire_of(read));
        }
      }
    }
    group.streams = std::move(members);
    if (may_sweep) group.first_open = first_open_of(group);
    if (may_sweep && !group.first_open) group.guarded_rays = guarded_rays_of(group);
    circuit_.groups.push_back(std::move(group));
  }

  [[nodiscard]] std::optional<FirstOpen> first_open_of(const Group& group) const {
    const std::size_t output = group.streams.back();
    const std::vector<Wire>& wires = circuit_.gates[output].near;
    if (group.output_count != 1 || !tiling_.has_one_lane_axis() || wires.size() + 1 != group.streams.size())
      return std::nullopt;
    FirstOpen sweep;
    bool has_lane_ray = false;
    for (const Wire& wire : wires) {
      const Gate& ray = circuit_.gates[wire.source];
      const bool is_plain_ray = !wire.is_guarded && ray.ray && ray.ray->offset == wire.offset && ray.far.empty() &&
                                ray.near.size() == 1 && ray.near[0].source == output &&
                                readers_[wire.source].size() == 2;
      if (!is_plain_ray) return std::nullopt;
      const Int slope = wire.offset.back();
      const Int rows = tiling_.outer_axes() < tiling_.first_lane_axis() ? wire.offset[tiling_.outer_axes()] : 0;
      if (rows > 1 || (rows == 0 && slope != 1) || std::abs(slope) > kMaxSlope) return std::nullopt;
      has_lane_ray |= rows == 0;
      sweep.has_column |= slope == 0;
      if (rows == 1 && slope != 0) sweep.slopes.push_back(slope);
    }
    return has_lane_ray ? std::optional(sweep) : std::nullopt;
  }

  // The stream that a ray starts from, if it takes single steps along one axis and only these outputs read it.
  [[nodiscard]] std::optional<std::size_t> seeds_of(std::size_t stream, std::span<const std::size_t> outputs) const {
    const Gate& gate = circuit_.gates[stream];
    const Offset& step = gate.ray->offset;
    const auto is_plain_read = [&](const auto& reader) {
      return reader.second->offset == step && (reader.first == stream || std::ranges::count(outputs, reader.first) > 0);
    };
    const bool is_plain = std::ranges::count(step, 1) == 1 && std::ranges::count(step, 0) + 1 == std::ssize(step) &&
                          gate.far.empty() && gate.near.size() == 1 && !gate.near[0].is_guarded &&
                          is_zero(gate.near[0].offset) && std::ranges::all_of(readers_[stream], is_plain_read);
    return is_plain ? std::optional(gate.near[0].source) : std::nullopt;
  }

  [[nodiscard]] std::optional<GuardedRays> guarded_rays_of(const Group& group) const {
    const std::span<const std::size_t> outputs = std::span(group.streams).last(group.output_count);
    const auto is_ray = [&](std::size_t stream) { return circuit_.gates[stream].ray.has_value(); };
    const auto first_ray = std::ranges::find_if(group.streams, is_ray);
    if (!tiling_.has_one_lane_axis() || outputs.empty() || first_ray == group.streams.end()) return std::nullopt;
    const std::optional<std::size_t> seeds = seeds_of(*first_ray, outputs);
    if (!seeds || is_ray(*seeds) || (is_output(*seeds) && outputs.size() > 1)) return std::nullopt;
    const auto fits = [&](std::size_t stream) {
      const std::vector<Wire>& near = circuit_.gates[stream].near;
      if (is_ray(stream)) return seeds_of(stream, outputs) == seeds;
      if (is_output(stream)) return std::ranges::all_of(near, [&](const Wire& wire) { return is_ray(wire.source); });
      return stream == *seeds && std::ranges::all_of(near, [&](const Wire& wire) {
               return is_output(wire.source) && is_zero(wire.offset);
             });
    };
    return std::ranges::all_of(group.streams, fits) ? std::optional(GuardedRays{*seeds}) : std::nullopt;
  }

  const Streams& streams_;
  Grid& grid_;
  const Tiling& tiling_;
  Conditions& conditions_;
  std::vector<std::vector<std::pair<std::size_t, const Read*>>> readers_;
  Circuit circuit_;
};

}  // namespace

Circuit make_circuit(const Streams& streams, Grid& grid, const Tiling& tiling, Conditions& conditions,
                     bool as_one_group) {
  if (streams.size() > kMaxStreams) throw NoFastPath("the moves need too many accumulators");
  return CircuitBuilder(streams, grid, tiling, conditions).run(as_one_group);
}

std::string describe(const Circuit& circuit) {
  std::string text;
  for (std::size_t stream = 0; stream < circuit.gates.size(); ++stream) {
    const Gate& gate = circuit.gates[stream];
    if (!gate.ring || !gate.ring->is_shared) continue;
    text += fmt::format("stream {} in array {}, axis {}, depth {}:", stream, gate.ring->array, gate.ring->axis,
                        gate.ring->depth);
    for (const std::vector<Wire>* wires : {&gate.far, &gate.near}) {
      for (const Wire& wire : *wires)
        text += fmt::format(" {}({})", static_cast<Int>(wire.source), fmt::join(wire.offset, ","));
    }
    text += "; ";
  }
  return text;
}

}  // namespace bouton
