#include "core/prove/prover.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/prove/confinement.h"
#include "core/prove/faults.h"
#include "core/prove/guesses.h"
#include "core/rules/compose.h"

namespace bouton::proof {
namespace {

// All that a proof knows of a game, whatever the claim. Play ends, and no rule is an error.
struct SoundRules {
  SoundRules(const Board& board, const Tables& tables) : guesses(board, steps.all, measure, tables) {
    steps = steps_of(board);
    require_no_faults(board, steps.faults);
    measure = find_measure(board, steps.all);
    for (const auto& faults : {board.faults(), steps.faults}) {
      for (const PlacedFault& placed : faults) obligations.push_back({"No rule is an error.", placed.fault.condition});
    }
    obligations.insert(obligations.end(), measure.obligations.begin(), measure.obligations.end());
  }

  Steps steps;
  Measure measure;
  Guesses guesses;
  std::vector<Obligation> obligations;
};

// One claim against one guess after another.
class Trial {
 public:
  Trial(const Board& board, SoundRules& rules, const Claim& claim, const Effort& effort, Finding& finding)
      : board_(board),
        guesses_(rules.guesses),
        claim_(claim),
        effort_(effort),
        finding_(finding),
        given_(rules.obligations) {
    finding.others.clear();
    finding.measure = rules.measure.words;
    finding.classes = board.classes() == nullptr ? 0 : board.classes()->all().size();
  }

  // Throws Undecided unless it settles the finding.
  void run() {
    read_claim();
    for (const auto& [scale, statement] : statements_) statement.require_no_sure_faults();
    if (!statements_.begin()->second.can_be_met()) {
      finding_.status = Status::kNotMet;
      return;
    }
    Obstacles obstacles;
    const auto any_source = [&](const auto& source) {
      return std::ranges::any_of(statements_, [&](const auto& pair) {
        const Topic topic{claim_.play, pair.first};
        return obstacles.attempt(
            [&] { return source(topic, [&](const Guess& guess) { return settles(topic, guess); }); });
      });
    };
    const auto own = [&](Topic topic, Guesses::Visit visit) {
      const Statement& statement = statements_.at(topic.scale);
      return others_.empty() && (visit({statement.guess(true), Method::kClaim, claim_.name}) ||
                                 visit({statement.guess(false), Method::kClaim, claim_.name, true}));
    };
    if (any_source(own)) return;
    for (const auto source : {&Guesses::any_proved, &Guesses::any_of_the_file, &Guesses::any_learned}) {
      if (source == &Guesses::any_learned && !effort_.uses_tables) break;
      if (any_source([&](Topic topic, Guesses::Visit visit) { return (guesses_.*source)(topic, visit); })) return;
    }
    obstacles.rethrow_first();
    throw OutOfReach(fmt::format("the claim is not inductive by itself, and no automaton was found for all {}",
                                 claim_.uses_grundy ? "Grundy values" : "P-positions"),
                     claim_.where);
  }

  [[nodiscard]] const std::pair<Scale, Knowledge>& knowledge() const { return knowledge_; }

 private:
  void read_claim() {
    for (const Question& question : reads_of(*board_.game().rules, mismatch_condition(claim_)).others) {
      if (board_.classes() != nullptr) break;
      others_[question] = guesses_.truth(question.play.value_or(claim_.play), question.is_grundy, effort_.uses_tables);
      const Play play = question.play.value_or(claim_.play);
      const Guess& guess = guesses_.proved({play, others_[question].first});
      finding_.others.push_back({play, question.is_grundy, guess.method, guess.source});
      given_.insert(given_.end(), others_[question].second.obligations.begin(),
                    others_[question].second.obligations.end());
    }
    const Statement::OtherValue other_value = [&](const SymbolicPosition& position, Question question) {
      Terms& terms = board_.logic().terms;
      const auto& [scale, truth] = others_.at(question);
      if (scale == Scale::kOutcome) return terms.indicator(!board_.member(truth.p, position));
      const Variable value = board_.logic().formulas.new_variable();
      return Induction::grundy_of(terms, scale,
                                  terms.defined(value, board_.member(truth.p, position, terms.variable(value))));
    };
    Obstacles obstacles;
    for (const Scale scale : scales_for(claim_.uses_grundy))
      obstacles.attempt([&] { return statements_.try_emplace(scale, board_, claim_, scale, other_value).second; });
    if (statements_.empty()) obstacles.rethrow_first();
  }

  bool settles(Topic topic, const Guess& guess) {
    if (!tried_.emplace(topic.scale, guess.set).second) return false;
    const Statement& statement = statements_.at(topic.scale);
    const Knowledge knowledge = guesses_.test(topic, guess);
    const std::vector<Obligation> own = statement.obligations(knowledge);
    std::vector<Obligation> all = given_;
    all.insert(all.end(), knowledge.obligations.begin(), knowledge.obligations.end());
    all.insert(all.end(), own.begin(), own.end());
    const bool is_zeckendorf = std::ranges::any_of(
        all, [&](const Obligation& one) { return board_.logic().formulas[one.impossible].needs_zeckendorf; });

    Decider& decider = board_.logic().decider;
    const bool is_sound = knowledge.extent != Knowledge::Extent::kNone;
    const bool follows = is_sound && std::ranges::none_of(own, [&](const Obligation& one) {
                           return decider.is_possible(one.impossible);
                         });
    const std::optional<bool> is_met = follows ? statement.is_met(knowledge) : std::nullopt;
    std::optional<Counterexample> counterexample;
    if (is_sound && !follows) counterexample = statement.counterexample(knowledge);
    if (!follows && !counterexample && knowledge.extent != Knowledge::Extent::kAll)
      counterexample = statement.counterexample(guesses_.induction(topic).up_to_first_break(guess.set));

    // A script of an attempt that failed is of use only if the claim turns out to be false.
    const bool is_settled = is_met || counterexample;
    if (effort_.writes_script && (is_settled || finding_.script.empty()))
      finding_.script = is_zeckendorf ? "" : mona_script(board_.logic().formulas, all);
    if (!is_settled) return false;
    finding_.status = counterexample ? Status::kFails : *is_met ? Status::kProved : Status::kNotMet;
    finding_.counterexample = std::move(counterexample);
    finding_.method = guess.method;
    finding_.source = guess.source;
    finding_.ignores_hypothesis = guess.ignores_hypothesis;
    finding_.is_partial = knowledge.extent == Knowledge::Extent::kPart;
    finding_.is_zeckendorf = is_zeckendorf;
    knowledge_ = {topic.scale, knowledge};
    return true;
  }

  const Board& board_;
  Guesses& guesses_;
  const Claim& claim_;
  const Effort& effort_;
  Finding& finding_;
  std::vector<Obligation> given_;  // met already
  std::map<Question, std::pair<Scale, Knowledge>> others_;
  std::map<Scale, Statement> statements_;
  std::set<std::pair<Scale, Set>> tried_;
  std::pair<Scale, Knowledge> knowledge_;
};

std::string reason_of(const Undecided& obstacle) {
  const auto* out_of_reach = dynamic_cast<const OutOfReach*>(&obstacle);
  return out_of_reach != nullptr && out_of_reach->where ? RuleError(*out_of_reach->where, obstacle.what()).what()
                                                        : obstacle.what();
}

}  // namespace

class Prover::Search {
 public:
  Search(Game game, bool is_any_count, std::uint64_t memory, Tables tables)
      : game_(std::move(game)), logic_(memory), tables_(std::move(tables)) {
    if (is_any_count) partition_ = Partition{logic_.formulas.new_variable()};
  }

  Finding decide(const Claim& claim, const Effort& effort) {
    logic_.budget.start(effort.seconds);
    Finding finding;
    try {
      while (!attempt(claim, effort, finding)) {
        rules_.reset();
        board_.reset();
      }
    } catch (const Undecided& obstacle) {
      finding.reason = reason_of(obstacle);
    }
    return finding;
  }

  bool agrees(const Position& position, Int grundy) {
    logic_.budget.start(std::numeric_limits<double>::infinity());
    const auto& [scale, knowledge] = knowledge_;
    Point point = board_->point_of(position);
    point.values[board_->value().now] = scale == Scale::kExponent ? two_to(grundy) : grundy;
    const bool is_p = scale != Scale::kOutcome || grundy == 0;
    return logic_.decider.holds_at(board_->positions()[point.plane], point.values) &&
           !logic_.decider.holds_at((is_p ? knowledge.n : knowledge.p)[point.plane], point.values);
  }

 private:
  // False if the classes of piles have changed.
  bool attempt(const Claim& claim, const Effort& effort, Finding& finding) try {
    if (!board_) {
      auto board = std::make_unique<Board>(logic_, game_, partition_ ? &*partition_ : nullptr);
      require_no_faults(*board, board->faults());
      board_ = std::move(board);
    }
    if (!rules_) rules_ = std::make_unique<SoundRules>(*board_, tables_);
    if (!partition_ && effort.uses_tables && Obstacles().attempt([&] { return by_table(claim, finding); })) return true;
    Trial trial(*board_, *rules_, claim, effort, finding);
    try {
      trial.run();
    } catch (const OutOfReach&) {
      if (!single_out_small_sizes()) throw;
      return false;
    }
    knowledge_ = trial.knowledge();
    return true;
  } catch (const Refined&) {
    return false;
  }

  bool by_table(const Claim& claim, Finding& finding) {
    const auto share = logic_.budget.share_of_time(0.5);
    const std::optional<Confinement> bounds = confinement_of(*board_, claim);
    const std::optional<Finding> found =
        bounds ? tables_.check(claim, *bounds, logic_.budget.seconds_left()) : std::nullopt;
    // A table cannot tell that no position meets the hypothesis, if the bounds come from `implies`.
    if (!found || found->status == Status::kNotMet) return false;
    finding = *found;
    return true;
  }

  // A counterexample is sought among piles that are the least of their classes, so finer classes may show one.
  bool single_out_small_sizes() {
    constexpr Int kMostSingled = 8;
    if (!partition_ || has_singled_out_) return false;
    has_singled_out_ = true;
    return Obstacles().attempt([&] {
      Partition finer = *partition_;
      for (Int size = 0; size <= kMostSingled; ++size)
        finer.split(logic_, logic_.terms.equal(logic_.terms.variable(finer.size), size));
      return partition_ = std::move(finer), true;
    });
  }

  Game game_;
  Logic logic_;
  Tables tables_;
  std::optional<Partition> partition_;
  bool has_singled_out_ = false;
  std::unique_ptr<Board> board_;
  std::unique_ptr<SoundRules> rules_;
  std::pair<Scale, Knowledge> knowledge_;
};

Prover::Prover(Game game, bool is_any_count, std::uint64_t memory, Tables tables)
    : new_search_([=, game = std::move(game), tables = std::move(tables)] {
        return std::make_unique<Search>(game, is_any_count, memory, tables);
      }) {}

Prover::~Prover() = default;

Finding Prover::decide(const Claim& claim, const Effort& effort) {
  if (!search_) search_ = new_search_();
  Finding finding = search_->decide(claim, effort);
  // Its formulas and its classes of piles may have used up the room of the next claim.
  if (finding.status == Status::kUndecided) search_.reset();
  return finding;
}

bool Prover::agrees(const Position& position, Int grundy) { return search_->agrees(position, grundy); }

}  // namespace bouton::proof
