#include "verify/check/aims.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <stdexcept>

#include "core/rules/arithmetic.h"
#include "core/rules/mentioned.h"
#include "core/solve/reference.h"
#include "verify/check/other_values.h"

namespace bouton {
namespace {

class Aimer {
 public:
  Aimer(const Job& job, const Layout& layout) : job_(job), layout_(layout), order_(job.game.piles) {
    const std::set<Int> mentioned = mentioned_numbers(job.game, job.claims);
    numbers_.assign(mentioned.begin(), mentioned.end());
    std::iota(order_.begin(), order_.end(), 0);
  }

  // The first is in the last tile that the bounds reach.
  Position next() {
    Position position{std::vector<Int>(order_.size()), layout_.planes[random_() % layout_.planes.size()]};
    Int left = total_limit(job_.bounds, job_.game.piles);
    for (const std::size_t axis : order_) {
      const int pile = layout_.axes[axis].index;
      const Int most = std::min(left, pile_limit(job_.bounds, pile));
      position.piles[pile] = is_first_ ? most : pick(0, most);
      left = std::max<Int>(left - position.piles[pile], 0);
    }
    if (layout_.sorted) std::sort(position.piles.begin(), position.piles.end());
    for (const Axis& axis : layout_.axes) {
      const Int most = axis.low + (axis.size - 1);
      if (axis.is_state) position.state[axis.index] = Value(std::min(pick(axis.low, most), most));
    }
    is_first_ = false;
    std::swap(order_[0], order_[random_() % order_.size()]);
    return position;
  }

 private:
  // It may be one more than `most`, since what lies just outside the bounds must not be counted.
  Int pick(Int least, Int most) {
    const auto near = [&](Int number) {
      return std::max(least, checked_add(number, static_cast<Int>(random_() % 3) - 1).value_or(number));
    };
    const auto first = std::lower_bound(numbers_.begin(), numbers_.end(), least);
    const auto count = static_cast<std::size_t>(std::upper_bound(first, numbers_.end(), most) - first);
    const auto kind = random_() % 8;
    if (kind < 2) return near(kind == 0 ? least : most);
    if (kind < 5 && count > 0) return near(first[static_cast<Int>(random_() % count)]);
    return least + static_cast<Int>(random_() % (magnitude(most - least) + 1));
  }

  const Job& job_;
  const Layout& layout_;
  std::vector<std::size_t> order_;  // in which the piles' axes share the total
  std::vector<Int> numbers_;
  bool is_first_ = true;
  std::minstd_rand random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): a run can be repeated
};

}  // namespace

void fail_second_opinion(const std::string& parties, const Game& game, const Position& position) {
  throw std::logic_error(parties + " disagree at " + describe(game, position));
}

std::vector<Entry> solve_samples(const Job& job) {
  constexpr std::size_t kMaxSamples = 200;
  constexpr std::uint64_t kMaxMoves = 8000;
  constexpr std::uint64_t kMemory = std::uint64_t{1} << 26;
  const Game& game = job.game;
  constexpr std::uint64_t kMaxSteps = 100'000;
  Evaluator evaluator(game);
  evaluator.limit_steps(kMaxSteps);
  ReferenceSolver reference(game, job.play, kMemory, kMaxMoves);
  OtherSearch others(job, kMemory, kMaxMoves);
  evaluator.other_value() = others.answers();
  // Other positions may be too far for a search, and then the samples are still of use without them.
  const auto try_claim = [&](const Claim& claim, Entry& sample) {
    try {
      judge_and_note(evaluator, claim, job.play, sample);
    } catch (const ReferenceSolver::OutOfMoves&) {
      // The run itself meets any error.
    }
  };
  std::vector<std::vector<Int>> corner;
  for_each_piles(smallest_corner(job.bounds, game.piles, game.sorted, kMaxSamples), game.piles, game.sorted,
                 [&](const std::vector<Int>& piles) { corner.push_back(piles); });
  std::sort(corner.begin(), corner.end(), [](const auto& x, const auto& y) { return is_smaller({x, {}}, {y, {}}); });

  std::vector<Entry> samples;
  try {
    for (const std::vector<Int>& piles : corner) {
      for (const Position& position : evaluator.positions_on(piles)) {
        if (samples.size() == kMaxSamples) return samples;
        samples.push_back(entry_of(job, position, reference.grundy(position)));
        for (const Claim& claim : job.claims) try_claim(claim, samples.back());
      }
    }
  } catch (const ReferenceSolver::OutOfMoves&) {
    // What is solved so far has to do.
  } catch (const OutOfSteps&) {
    // Likewise.
  } catch (const ResourceError&) {
    // The limit here is not the user's.
  }
  return samples;
}

Aims choose_aims(const Job& job, const Grid& grid, std::vector<Entry> solved, double seconds) {
  constexpr double kAimsForSecond = 1000;
  Aims aims;
  for (Entry& entry : solved) {
    const std::optional<Address> address = grid.addressing().locate(entry.position);
    if (!address) fail_second_opinion("the fast solver's region and the reference solver", job.game, entry.position);
    aims.push_back({*address, std::move(entry)});
  }
  Aimer aimer(job, grid.layout());
  for (auto left = static_cast<int>(std::clamp(seconds * kAimsForSecond, 96.0, 1024.0)); left > 0; --left) {
    const Position position = aimer.next();
    if (const std::optional<Address> address = grid.addressing().locate(position)) {
      aims.push_back({*address, std::nullopt});
    } else if (contains(job.bounds, position.piles)) {
      fail_second_opinion("the fast solver's region and the bounds", job.game, position);
    }
  }
  std::ranges::sort(aims, {}, [](const Aim& aim) { return aim.address.cell; });
  return aims;
}

}  // namespace bouton
