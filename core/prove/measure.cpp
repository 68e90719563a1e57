#include "core/prove/measure.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "core/base/wording.h"

namespace bouton::proof {
namespace {

constexpr const char* kEnds = "Play ends: no move raises the measure, and none leaves it as it is.";

struct Candidate {
  std::string words;
  std::function<Term(const SymbolicPosition&)> of;  // natural
  bool sees_planes = false;
};

std::string pile_name(const RuleFile& rules, std::size_t pile) {
  return rules.pile_names.empty() ? fmt::format("a[{}]", pile + 1) : rules.pile_names[pile];
}

Candidate weighted_sum(const RuleFile& rules, const std::vector<Int>& weights) {
  std::vector<std::string> parts;
  for (std::size_t pile = 0; pile < weights.size(); ++pile) {
    if (weights[pile] > 0)
      parts.push_back((weights[pile] == 1 ? "" : fmt::format("{} * ", weights[pile])) + pile_name(rules, pile));
  }
  const bool is_total = std::ranges::count(weights, 1) == std::ssize(weights);
  return {is_total ? "the total of the piles" : joined(parts, " + "), [weights](const SymbolicPosition& position) {
            Term sum;
            for (std::size_t pile = 0; pile < weights.size(); ++pile) sum = sum + weights[pile] * position.piles[pile];
            return sum;
          }};
}

void add_state_candidates(const Board& board, std::vector<Candidate>& all) {
  for (std::size_t state = 0; state < board.states().size(); ++state) {
    const Board::StateAxis& axis = board.states()[state];
    const std::string& name = board.game().rules->states[state].name;
    const auto value = [state](const SymbolicPosition& position) { return position.states[state].number; };
    if (axis.coordinate) all.push_back({name, [=](const auto& position) { return value(position) - axis.offset; }});
    if (axis.values.size() < 2 || axis.values[0].is_list()) continue;
    const Int low = axis.values.front().number();
    const Int high = axis.values.back().number();
    all.push_back({name, [=](const auto& position) { return value(position) - low; }, true});
    all.push_back(
        {fmt::format("{} - {}", high, name), [=](const auto& position) { return high - value(position); }, true});
  }
}

// The cheap and the likely come first.
std::vector<Candidate> candidates_of(const Board& board) {
  const RuleFile& rules = *board.game().rules;
  Terms& terms = board.logic().terms;
  const std::size_t piles = board.piles().size();
  std::vector<Int> weights(piles, 1);
  std::vector<Candidate> all = {weighted_sum(rules, weights)};
  if (board.classes() != nullptr) return all;
  std::iota(weights.begin(), weights.end(), 1);
  all.push_back(weighted_sum(rules, weights));
  all.push_back(weighted_sum(rules, {weights.rbegin(), weights.rend()}));
  add_state_candidates(board, all);
  all.push_back({"the number of piles that are not empty", [&terms](const SymbolicPosition& position) {
                   Term count;
                   for (const Term& pile : position.piles) count = count + terms.indicator(terms.less(0, pile));
                   return count;
                 }});
  for (std::size_t pile = 0; pile < piles; ++pile)
    all.push_back({pile_name(rules, pile), [pile](const SymbolicPosition& position) { return position.piles[pile]; }});
  all.push_back({"max(a) - min(a)", [&terms](const SymbolicPosition& position) {
                   return terms.largest(position.piles) - terms.smallest(position.piles);
                 }});
  all.push_back({"max(a)", [&terms](const SymbolicPosition& position) { return terms.largest(position.piles); }});
  const Int heaviest = piles == 2 ? 8 : piles == 3 ? 3 : piles == 4 ? 2 : 0;
  for (weights.assign(piles, 0); heaviest > 0;) {
    std::size_t place = 0;
    while (place < piles && weights[place] == heaviest) weights[place++] = 0;
    if (place == piles) break;
    ++weights[place];
    if (std::accumulate(weights.begin(), weights.end(), Int{0}, std::gcd<Int, Int>) == 1)
      all.push_back(weighted_sum(rules, weights));
  }
  all.push_back({"the sum of the differences between the piles", [&terms](const SymbolicPosition& position) {
                   Term sum;
                   for (std::size_t i = 0; i < position.piles.size(); ++i) {
                     for (std::size_t j = 0; j < i; ++j)
                       sum = sum + terms.absolute(position.piles[i] - position.piles[j]);
                   }
                   return sum;
                 }});
  return all;
}

// Takes any candidate that no move raises and some move lowers, and goes on with the moves that leave it as it is.
class MeasureFinder {
 public:
  MeasureFinder(const Board& board, std::vector<Step> steps)
      : board_(board), logic_(board.logic()), open_(std::move(steps)) {}

  Measure run() {
    const std::vector<Candidate> candidates = candidates_of(board_);
    for (std::size_t next = 0; next < candidates.size() && !open_.empty();)
      next = take(candidates[next]) ? 0 : next + 1;
    if (!open_.empty() && board_.classes() != nullptr)
      throw OutOfReach("with any number of piles, every move must lower the pile under the pointer");
    if (!open_.empty()) take_longest_run();
    measure_.words = names_.empty() ? "" : joined(names_, ", and where that stays the same, ");
    return std::move(measure_);
  }

 private:
  [[nodiscard]] SymbolicPosition after(const Step& step) const {
    SymbolicPosition position = board_.scene(step.targets.front()).position;
    for (const Coordinate& coordinate : step.changed) {
      const Term change = logic_.terms.variable(coordinate.next) - logic_.terms.variable(coordinate.now);
      for (std::size_t pile = 0; pile < position.piles.size(); ++pile) {
        if (board_.piles()[pile] == coordinate) position.piles[pile] = position.piles[pile] + change;
      }
      for (std::size_t state = 0; state < position.states.size(); ++state) {
        Term& number = position.states[state].number;
        if (board_.states()[state].coordinate == coordinate) number = number + change;
      }
    }
    return position;
  }

  // Whether no move of the step meets the condition. The relation alone often shows it, and costs less.
  bool never(const Step& step, Formula condition, std::vector<Obligation>& obligations) {
    Formula formula = logic_.formulas.both(step.relation, condition);
    if (logic_.decider.is_possible(formula)) {
      formula = logic_.formulas.both(formula, board_.positions()[step.source]);
      formula = logic_.formulas.both(formula, arrives_in(board_, step, board_.positions()));
      if (logic_.decider.is_possible(formula)) return false;
    }
    obligations.push_back({kEnds, formula});
    return true;
  }

  static std::vector<Step> one_for_each_target(const std::vector<Step>& given) {
    std::vector<Step> steps;
    for (const Step& step : given) {
      for (const std::size_t target : step.targets)
        steps.push_back({step.source, {target}, step.changed, step.jumps, step.relation});
    }
    return steps;
  }

  bool take(const Candidate& candidate) {
    Terms& terms = logic_.terms;
    Key key;
    for (std::size_t plane = 0; plane < board_.planes(); ++plane)
      key.push_back(candidate.of(board_.scene(plane).position));
    std::vector<Obligation> obligations;
    std::vector<Step> left;
    bool lowers = false;
    for (Step step : candidate.sees_planes ? one_for_each_target(open_) : open_) {
      const Term change = candidate.of(after(step)) - key[step.source];
      std::vector<Obligation> unused;
      if (never(step, terms.at_most(0, change), obligations)) {
        lowers = true;
        continue;
      }
      if (!never(step, terms.less(0, change), obligations)) return false;
      lowers = lowers || !never(step, terms.less(change, 0), unused);
      step.relation = logic_.formulas.both(step.relation, terms.at_most(0, change));
      left.push_back(std::move(step));
    }
    if (!lowers) return false;
    open_ = std::move(left);
    measure_.keys.push_back(std::move(key));
    measure_.obligations.insert(measure_.obligations.end(), obligations.begin(), obligations.end());
    names_.push_back(candidate.words);
    return true;
  }

  // The moves that are left may be ones that cannot follow each other for long.
  void take_longest_run() {
    constexpr int kLongestRun = 12;
    Key key(board_.planes());
    Set starts = board_.positions();
    for (int length = 0; length <= kLongestRun; ++length) {
      starts = both(board_, board_.positions(), before(board_, open_, starts));
      if (!some_point(board_, starts)) {
        for (const Formula formula : starts) measure_.obligations.push_back({kEnds, formula});
        measure_.keys.push_back(std::move(key));
        names_.push_back(fmt::format("the number of moves that can follow{}, which is at most {}",
                                     names_.empty() ? "" : " without changing it", length));
        return;
      }
      for (std::size_t plane = 0; plane < key.size(); ++plane)
        key[plane] = key[plane] + logic_.terms.indicator(starts[plane]);
    }
    const Point start = smallest_point(board_, starts).value();
    report_any_cycle(start, starts, {});
    // Every cycle has a move that does not lower the total.
    const std::vector<Step> upward = not_falling();
    const std::optional<Point> rising = smallest_point(board_, both(board_, starts, before(board_, upward, starts)));
    if (rising) report_any_cycle(*rising, starts, upward);
    throw OutOfReach(
        fmt::format("no measure was found that falls with every move, so play may not end; see the moves from {}",
                    text_of(rising.value_or(start))));
  }

  [[nodiscard]] std::vector<Step> not_falling() const {
    std::vector<Step> steps = open_;
    for (Step& step : steps) {
      Term change;
      const SymbolicPosition option = after(step);
      for (std::size_t pile = 0; pile < option.piles.size(); ++pile)
        change = change + option.piles[pile] - logic_.terms.variable(board_.piles()[pile].now);
      step.relation = logic_.formulas.both(step.relation, logic_.terms.at_most(0, change));
    }
    return steps;
  }

  [[nodiscard]] std::string text_of(const Point& point) const {
    return describe(*board_.game().rules, board_.position_at(point));
  }

  std::optional<Point> some_option(const Point& point, const Set& among, const std::vector<Step>& steps) {
    Formula is_here = kTrue;
    for (const Variable variable : board_.variables())
      is_here = logic_.formulas.both(
          is_here, logic_.terms.equal(logic_.terms.variable(variable), value_in(point.values, variable)));
    for (const Step& step : one_for_each_target(steps)) {
      if (step.source != point.plane) continue;
      const Formula moves =
          logic_.formulas.both(logic_.formulas.both(is_here, step.relation), arrives_in(board_, step, among));
      const std::optional<Values> found = logic_.decider.example(moves);
      if (!found) continue;
      Point option{step.targets.front(), point.values};
      for (const Coordinate& coordinate : step.changed)
        option.values[coordinate.now] = value_in(*found, coordinate.next);
      return option;
    }
    return std::nullopt;
  }

  void report_any_cycle(const Point& start, const Set& among, const std::vector<Step>& preferred) {
    constexpr std::size_t kLongestWalk = 48;
    std::vector<std::string> walk;
    const auto next = [&](const Point& point) {
      std::optional<Point> option = some_option(point, among, preferred);
      return option ? option : some_option(point, among, open_);
    };
    for (std::optional<Point> point = start; point && walk.size() < kLongestWalk; point = next(*point)) {
      walk.push_back(text_of(*point));
      const auto first = std::ranges::find(walk, walk.back());
      if (first + 1 != walk.end())
        throw InputError("play can return to a position, so the game need not end: " +
                         joined({first, walk.end()}, " -> "));
    }
  }

  const Board& board_;
  Logic& logic_;
  std::vector<Step> open_;  // the moves that leave the measure so far as it is
  Measure measure_;
  std::vector<std::string> names_;
};

}  // namespace

Measure find_measure(const Board& board, const std::vector<Step>& steps) {
  Measure measure = MeasureFinder(board, steps).run();
  // The real total falls, and is at least the one that the board knows.
  if (board.classes() != nullptr)
    measure.keys = {Key(board.planes(), board.pile_count()), Key(board.planes(), board.total())};
  return measure;
}

}  // namespace bouton::proof
