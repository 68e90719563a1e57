#include "core/prove/learning.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "core/prove/automata/diagrams.h"

namespace bouton::proof {
namespace {

constexpr std::uint8_t kNoEntry = 0xFF;  // or a value so large that no small automaton has it
constexpr std::size_t kMostLearnedStates = 1500;

// The digits of one number so far.
struct Prefix {
  Int value = 0;
  Int shifted = 0;  // with one more digit 0
  bool ends_in_one = false;
};

}  // namespace

class Sample::Learner {
 public:
  Learner(const Sample& sample, std::size_t plane, Digits digits, std::size_t depth)
      : sample_(sample),
        entries_(sample.entries_[plane]),
        budget_(sample.board_.logic().budget),
        digits_(digits),
        depth_(depth),
        variables_(sample.board_.variables()),
        axes_(variables_.size()) {
    if (sample.has_values_) variables_.push_back(sample.board_.value().now);
  }

  std::optional<Formula> run() {
    if (!state_of(Prefixes(variables_.size()))) return std::nullopt;
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile
    for (std::size_t state = 0; state < prefixes_.size(); ++state) {
      for (std::size_t letter = 0; letter < letters(); ++letter) {
        const std::optional<Prefixes> longer = extended(prefixes_[state], letter);
        const std::optional<std::uint32_t> next = longer ? state_of(*longer) : kNone;
        if (!next) return std::nullopt;
        targets_.push_back(*next);
      }
    }
    if (!agrees_after(0, Prefixes(variables_.size()), 0)) return std::nullopt;
    return sample_.board_.logic().formulas.atom({.kind = Atom::Kind::kGiven,
                                                 .variables = variables_,
                                                 .given = std::make_shared<const Automaton>(automaton()),
                                                 .given_digits = digits_});
  }

 private:
  using Prefixes = std::vector<Prefix>;

  [[nodiscard]] std::size_t letters() const { return std::size_t{1} << variables_.size(); }

  [[nodiscard]] Prefix extended(const Prefix& prefix, bool digit) const {
    const Int value = prefix.shifted + (digit ? 1 : 0);
    return {value, digits_ == Digits::kBinary ? 2 * value : prefix.value + prefix.shifted + (digit ? 2 : 0), digit};
  }

  [[nodiscard]] bool allows_one(const Prefix& prefix) const {
    return digits_ == Digits::kBinary || !prefix.ends_in_one;
  }

  [[nodiscard]] std::optional<Prefixes> extended(Prefixes prefixes, std::size_t letter) const {
    for (std::size_t i = 0; i < prefixes.size(); ++i) {
      const bool digit = (letter >> i & 1U) != 0;
      if (digit && !allows_one(prefixes[i])) return std::nullopt;
      prefixes[i] = extended(prefixes[i], digit);
    }
    return prefixes;
  }

  // The words of one length that go on from a prefix are a box of the table. This adds its entries to a hash.
  void mix_box(const Prefixes& low, const Prefixes& high, std::size_t axis, Int offset, std::uint64_t& hash) const {
    if (axis < axes_) {
      for (Int value = low[axis].value; value <= high[axis].value; ++value)
        mix_box(low, high, axis + 1, offset * sample_.side_ + value, hash);
      return;
    }
    const Int entry = entries_[offset];
    const Int least = sample_.has_values_ ? low.back().value : 0;
    const bool is_inside =
        entry != kNoEntry && least <= entry && entry <= (sample_.has_values_ ? high.back().value : 0);
    hash = (hash ^ hash >> 29U) * 0xbf58476d1ce4e5b9U + (is_inside ? entry - least + 2 : 1);
    budget_.spend();
  }

  std::optional<std::uint32_t> state_of(const Prefixes& prefixes) {
    std::uint64_t hash = 1;
    Prefixes low = prefixes;
    Prefixes high = prefixes;
    for (std::size_t length = 0; length <= depth_; ++length) {
      for (std::size_t i = 0; i < low.size(); ++i) {
        if (length > 0) low[i] = extended(low[i], false), high[i] = extended(high[i], allows_one(high[i]));
        if (i < axes_ && high[i].value >= sample_.side_) return std::nullopt;
        hash = hash * 31 + (high[i].value - low[i].value);
      }
      mix_box(low, high, 0, 0, hash);
    }
    const auto [found, is_new] = states_.try_emplace(hash, prefixes_.size());
    if (is_new) prefixes_.push_back(prefixes);
    return prefixes_.size() <= kMostLearnedStates ? std::optional(found->second) : std::nullopt;
  }

  // None outside the table.
  [[nodiscard]] std::optional<bool> is_member(const Prefixes& prefixes) const {
    Int offset = 0;
    for (std::size_t axis = 0; axis < axes_; ++axis) {
      if (prefixes[axis].value >= sample_.side_) return std::nullopt;
      offset = offset * sample_.side_ + prefixes[axis].value;
    }
    const Int value = sample_.has_values_ ? prefixes.back().value : 0;
    return value < kNoEntry ? std::optional(entries_[offset] == value) : std::nullopt;
  }

  // Whether the automaton is right on the table, for the words that go on from here. Where values are small, long ones
  // would be most of the work, so their leading digits are left at 0.
  bool agrees_after(std::uint32_t state, const Prefixes& prefixes, std::size_t length) {
    constexpr Int kLargestTried = 15;
    const std::optional<bool> wanted = is_member(prefixes);
    if (!wanted || (sample_.has_values_ && prefixes.back().value > kLargestTried)) return true;
    if (*wanted != is_member(prefixes_[state]).value_or(false)) return false;
    for (std::size_t axis = 0; axis < axes_; ++axis) {
      if (prefixes[axis].shifted >= sample_.side_) return true;
    }
    budget_.spend(letters());
    for (std::size_t letter = length == 0 ? 1 : 0; letter < letters(); ++letter) {
      const std::optional<Prefixes> longer = extended(prefixes, letter);
      const std::uint32_t next = targets_[state * letters() + letter];
      if (longer && (next == kNone || !agrees_after(next, *longer, length + 1))) return false;
    }
    return true;
  }

  // Leading zeros leave every prefix at 0, and so stay in the first state.
  Automaton automaton() {
    Diagrams diagrams(budget_);
    const auto root_of = [&](std::uint32_t state) {
      if (state == kNone) return diagrams.leaf(kNone);
      std::vector<std::uint32_t> nodes;
      for (std::size_t letter = 0; letter < letters(); ++letter)
        nodes.push_back(diagrams.leaf(targets_[state * letters() + letter]));
      for (std::size_t i = variables_.size(); i-- > 0;) {
        const std::size_t half = nodes.size() / 2;
        for (std::size_t j = 0; j < half; ++j) nodes[j] = diagrams.branch(variables_[i], nodes[j], nodes[half + j]);
        nodes.resize(half);
      }
      return nodes.front();
    };
    return diagrams.explore(
        0, root_of, [&](std::uint32_t state) { return state != kNone && is_member(prefixes_[state]).value_or(false); });
  }

  const Sample& sample_;
  const std::vector<std::uint8_t>& entries_;
  Budget& budget_;
  Digits digits_;
  std::size_t depth_;
  std::vector<Variable> variables_;  // ascending
  std::size_t axes_;
  std::map<std::uint64_t, std::uint32_t> states_;
  std::vector<Prefixes> prefixes_;      // the first of each state
  std::vector<std::uint32_t> targets_;  // for each state and letter
};

Sample::Sample(const Board& board, Int side, bool has_values) : board_(board), side_(side), has_values_(has_values) {
  std::size_t cells = 1;
  for (std::size_t axis = 0; axis < board.variables().size(); ++axis) cells *= side;
  board.logic().budget.require_room(cells * board.planes());
  entries_.assign(board.planes(), std::vector(cells, kNoEntry));
}

void Sample::add(const Position& position, Int value) {
  Int offset = 0;
  for (const Int pile : position.piles) offset = offset * side_ + pile;
  for (std::size_t state = 0; state < position.state.size(); ++state) {
    const Board::StateAxis& axis = board_.states()[state];
    if (!axis.coordinate) continue;
    const Big coordinate = position.state[state].number() - axis.offset;
    if (coordinate >= side_) return;
    offset = offset * side_ + coordinate.get_si();
  }
  entries_[board_.plane_of(position)].at(offset) = std::min<Int>(value, kNoEntry);
}

std::optional<Set> Sample::guess(Digits digits, std::size_t depth) const {
  Set set;
  for (std::size_t plane = 0; plane < entries_.size(); ++plane) {
    const std::optional<Formula> learned = Learner(*this, plane, digits, depth).run();
    if (!learned) return std::nullopt;
    set.push_back(*learned);
  }
  return set;
}

}  // namespace bouton::proof
