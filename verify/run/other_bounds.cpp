#include "verify/run/other_bounds.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "core/rules/arithmetic.h"
#include "verify/check/tally.h"
#include "verify/check/tile_claims.h"

namespace bouton {
namespace {

Int saturated_add(Int x, Int y) { return checked_add(x, y).value_or(kMaxInt); }

// Gives `raise` each limit that the bounds have, with the number in `piles` or the `total` that it is to hold.
template <class Raise>
void raise_limits(Bounds& bounds, bool sorted, const std::vector<Int>& piles, Int total, const Raise& raise) {
  for (std::size_t pile = 0; pile < bounds.max.size(); ++pile)
    raise(bounds.max[pile], sorted ? std::ranges::max(piles) : piles[pile]);
  if (bounds.total) raise(*bounds.total, total);
}

void raise_to(Int& limit, Int number) { limit = std::max(limit, number); }

Int tokens_in(const std::vector<Int>& piles) {
  return std::accumulate(piles.begin(), piles.end(), Int{0}, saturated_add);
}

// By the intervals of its terms, which know nothing of the conditions that guard it.
void hold_read(Bounds& bounds, const Job& job, Grid& grid, const OtherRead& read) {
  Terms& terms = grid.terms();
  const auto most = [&](Term there, Term own, Int own_most) {
    return std::min(terms[there].range.high,
                    saturated_add(own_most, std::max<Int>(terms[terms.subtract(there, own)].range.high, 0)));
  };
  std::vector<Int> piles;
  Term total = kFalse;
  for (const Term own : grid.position(0).piles) {
    const Term there = read.target.piles[piles.size()];
    piles.push_back(most(there, own, pile_limit(job.bounds, static_cast<int>(piles.size()))));
    total = terms.add(total, there);
  }
  raise_limits(bounds, job.game.sorted, piles, most(total, grid.total(), total_limit(job.bounds, job.game.piles)),
               raise_to);
}

// Most are on an edge of the bounds, or near one.
std::vector<Int> sample_piles(const Job& job, bool is_corner, std::minstd_rand& random) {
  std::vector<Int> piles(job.game.piles);
  Int left = total_limit(job.bounds, job.game.piles);
  const std::size_t first = random();
  for (std::size_t i = 0; i < piles.size(); ++i) {
    const std::size_t pile = (first + i) % piles.size();
    const Int most = std::min(left, pile_limit(job.bounds, static_cast<int>(pile)));
    const auto any = static_cast<Int>((std::uint64_t{random()} << 31 | random()) % (magnitude(most) + 1));
    const std::array choices{most, std::max<Int>(most - any % 8, 0), any % 2, any};
    left -= piles[pile] = choices.at(is_corner ? 0 : random() % choices.size());
  }
  if (job.game.sorted) std::ranges::sort(piles);
  return piles;
}

// Evaluates the claims here and there with made-up values, to see what they read.
void hold_sampled_reads(Bounds& bounds, const Job& job) {
  constexpr int kSamples = 128;
  constexpr std::uint64_t kSteps = 30'000;
  Evaluator evaluator(job.game);
  Int answer = 0;
  evaluator.other_value() = [&](const Position& other, Question /*question*/) {
    raise_limits(bounds, job.game.sorted, other.piles, tokens_in(other.piles), raise_to);
    return answer;
  };
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): a checkpoint needs the same plan again
  for (int sample = 0; sample < kSamples; ++sample) {
    answer = sample % 2;
    const std::vector<Int> piles = sample_piles(job, sample < 4, random);
    for (const Claim& claim : job.claims) {
      evaluator.limit_steps(evaluator.steps() + kSteps);
      try {
        const std::vector<Position> positions = evaluator.positions_on(piles);
        if (!positions.empty())
          judge(evaluator, claim, entry_of(job, positions[random() % positions.size()], sample / 2 % 2));
      } catch (const RuleError&) {
        // The run reports it, if it also comes with the true values.
      } catch (const ResourceError&) {
        // Likewise.
      } catch (const OutOfSteps&) {
        // What it has read so far has to do.
      }
    }
  }
}

}  // namespace

Bounds bounds_for_reads(const Job& job, Solver& planned) {
  constexpr double kCheapGrowth = 8;
  constexpr double kFewPiles = 1e5;
  constexpr double kLikelyGrowth = 64;
  constexpr double kQuickPiles = 3e7;
  constexpr Int kPartsForMargin = 8;
  Grid& grid = planned.grid();
  const TileClaims claims(job, grid, planned.walk().framing());
  const auto size_of = [&](const Bounds& bounds) { return count_piles(bounds, job.game.piles, job.game.sorted); };
  Bounds certain = job.bounds;
  bool needs_samples = claims.others().has_scalar_reads();
  for (std::size_t plane = 0; plane < grid.plane_count(); ++plane) {
    for (const OtherRead& read : claims.others().on_plane(plane)) {
      Bounds wider = certain;
      hold_read(wider, job, grid, read);
      if (wider == certain) continue;
      const bool is_cheap = size_of(wider) <= kCheapGrowth * size_of(job.bounds) + kFewPiles;
      needs_samples |= !is_cheap;
      if (is_cheap) certain = std::move(wider);
    }
  }
  Bounds sampled = certain;
  if (needs_samples) hold_sampled_reads(sampled, job);
  // The samples may have missed the farthest read.
  const auto add_margin = [](Int& limit, Int before) {
    limit = saturated_add(limit, (limit - before) / kPartsForMargin);
  };
  raise_limits(sampled, false, certain.max, certain.total.value_or(0), add_margin);
  // Made-up values may lead to reads that never happen, so a vast table waits until the run shows a need for it.
  return size_of(sampled) <= kLikelyGrowth * size_of(job.bounds) + kQuickPiles ? sampled : certain;
}

Bounds ReadTooFar::widened(Bounds bounds, bool sorted) const {
  raise_limits(bounds, sorted, piles_, tokens_in(piles_), [](Int& limit, Int number) {
    while (limit < number) limit = saturated_add(limit, limit + 1);
  });
  return bounds;
}

}  // namespace bouton
