#include "core/prove/steps.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <utility>

namespace bouton::proof {
namespace {

// What the assignments of a move have set so far.
struct Draft {
  std::map<std::size_t, Term> piles;
  std::map<std::size_t, std::optional<Symbol>> states;  // nothing for `any`
};

// The moves from one plane. It follows Evaluator::Machine.
class StepMaker {
 public:
  StepMaker(const Board& board, std::size_t plane, std::size_t most_unrolled)
      : board_(board),
        terms_(board.logic().terms),
        formulas_(board.logic().formulas),
        plane_(plane),
        position_(board.scene(plane).position),
        translator_(terms_, board.game(), board.scene(plane), most_unrolled) {}

  Steps run() {
    const RuleFile& rules = *board_.game().rules;
    translator_.guarded(board_.positions()[plane_], [&] {
      translator_.within({}, rules.terminal ? !translator_.truth(*rules.terminal) : kTrue, [&](const Path& start) {
        for (const Move& move : rules.moves) add_move(move, start);
      });
    });
    Steps steps;
    for (const auto& [key, relation] : relations_) {
      const auto& [targets, changed, jumps] = key;
      if (relation != kFalse) steps.all.push_back({plane_, targets, changed, jumps, relation});
    }
    for (const Fault& fault : translator_.faults()) steps.faults.push_back({plane_, fault});
    return steps;
  }

 private:
  void add_move(const Move& move, const Path& start) {
    move_ = &move;
    try {
      translator_.each_binding(move.binders, locals_, start, [&](const Path& path) {
        translator_.within(path, move.condition ? translator_.truth(*move.condition, locals_) : kTrue,
                           [&](const Path& allowed) { assign(move.assignments, {}, allowed); });
      });
    } catch (OutOfReach& obstacle) {
      if (!obstacle.where) obstacle.where = move.where;
      throw;
    }
  }

  void assign(std::span<const Assignment> assignments, Draft draft, const Path& path) {
    if (assignments.empty()) return finish(draft, path);
    const Assignment& assignment = assignments.front();
    const auto go_on = [&](bool is_new, Draft next, const Path& inner) {
      if (!is_new) return translator_.fail_if(kTrue, assignment.where, "this move assigns the same thing twice");
      assign(assignments.subspan(1), std::move(next), inner);
    };
    const auto set_pile = [&](std::size_t pile, const Path& inner) {
      Draft next = draft;
      const bool is_new = next.piles.emplace(pile, translator_.number(*assignment.value, locals_)).second;
      go_on(is_new, std::move(next), inner);
    };
    if (assignment.target == Assignment::Target::kState) {
      const auto value = assignment.value ? std::optional(translator_.value(*assignment.value, locals_)) : std::nullopt;
      const bool is_new = draft.states.emplace(assignment.state, value).second;
      return go_on(is_new, draft, path);
    }
    if (board_.classes() != nullptr) {
      const Symbol place =
          assignment.target == Assignment::Target::kPile ? translator_.value(assignment.pile, locals_) : Symbol();
      if (place.kind == Symbol::Kind::kPlace && !place.pile) return set_pile(0, path);
      throw OutOfReach("with any number of piles, a move may change only the pile under the pointer", assignment.where);
    }
    const Int count = board_.game().piles;
    if (assignment.target == Assignment::Target::kAllPiles) {
      const bool is_new = draft.piles.empty();
      const std::vector<Symbol> piles = translator_.exactly(translator_.value(*assignment.value, locals_), count,
                                                            assignment.value->where, "this list has the wrong length");
      for (std::size_t pile = 0; pile < piles.size(); ++pile) draft.piles[pile] = piles[pile].number;
      return go_on(is_new, draft, path);
    }
    const Term index = translator_.number(assignment.pile, locals_);
    translator_.fail_if(formulas_.either(terms_.less(index, 1), terms_.less(count, index)), assignment.pile.where,
                        "this index is out of range");
    for (Int pile = 0; pile < count; ++pile)
      translator_.within(path, terms_.equal(index, pile + 1), [&](const Path& inner) { set_pile(pile, inner); });
  }

  void finish(const Draft& draft, const Path& path) {
    std::vector<Term> piles = position_.piles;
    Formula are_natural = kTrue;
    for (const auto& [pile, tokens] : draft.piles) {
      piles[pile] = tokens;
      are_natural = formulas_.both(are_natural, terms_.at_most(0, tokens));
    }
    std::vector<std::optional<Symbol>> states(position_.states.begin(), position_.states.end());
    for (const auto& [state, value] : draft.states) states[state] = value;
    translator_.guarded(are_natural, [&] {
      for (std::size_t state = 0; state < states.size(); ++state) {
        if (!states[state]) continue;
        if (board_.states()[state].is_place != (states[state]->kind == Symbol::Kind::kPlace))
          throw OutOfReach("with any number of piles, an index is not a number");
        translator_.fail_if(!board_.is_listed(state, *states[state], piles), move_->where,
                            "this move leaves a state outside its list");
      }
      add_steps(piles, states, path);
    });
  }

  void add_steps(const std::vector<Term>& piles, const std::vector<std::optional<Symbol>>& states, const Path& path) {
    std::vector<Coordinate> changed;
    Formula relation = kTrue;
    const auto change = [&](Coordinate coordinate, const Term& value) {
      if (value == terms_.variable(coordinate.now)) return;
      changed.push_back(coordinate);
      relation = formulas_.both(relation, terms_.equal(terms_.variable(coordinate.next), value));
    };
    for (std::size_t pile = 0; pile < piles.size(); ++pile) change(board_.piles()[pile], piles[pile]);
    const std::optional<Symbol>* pointer = nullptr;
    for (std::size_t state = 0; state < states.size(); ++state) {
      const Board::StateAxis& axis = board_.states()[state];
      if (axis.is_place) pointer = &states[state];
      if (axis.coordinate && states[state]) change(*axis.coordinate, states[state]->number - axis.offset);
      if (axis.coordinate && !states[state]) changed.push_back(*axis.coordinate);
    }
    for (const auto& [condition, targets] : targets_of(states)) {
      const Formula own = formulas_.both(relation, condition);
      const auto add = [&, &planes = targets](bool jumps, Formula formula) {
        Formula& known = relations_[{planes, changed, jumps}];
        known = formulas_.either(known, formula);
      };
      if (pointer != nullptr && *pointer && (*pointer)->pile) {
        add(true, jump_to(*(*pointer)->pile, path, own));
        continue;
      }
      add(false, translator_.somewhere(path, own));
      if (pointer != nullptr && !*pointer) add(true, translator_.somewhere(path, own));
    }
  }

  // The binder that names the pointer's new pile is not counted, but is the size that it jumps to.
  Formula jump_to(Variable pile, Path path, Formula relation) {
    for (Path::Bound& bound : path.bound) bound.is_pile = bound.is_pile && bound.variable != pile;
    const Formula is_chosen = terms_.equal(terms_.variable(pile), terms_.variable(board_.classes()->size()));
    return translator_.somewhere(path, formulas_.both(relation, is_chosen));
  }

  // The planes that the new states allow, by the condition on which they do.
  std::map<Formula, std::vector<std::size_t>> targets_of(const std::vector<std::optional<Symbol>>& states) {
    std::vector<std::vector<Formula>> are_taken(states.size());
    for (std::size_t state = 0; state < states.size(); ++state) {
      const Board::StateAxis& axis = board_.states()[state];
      are_taken[state].resize(axis.are_listed.size(), kTrue);
      for (std::size_t i = 0; i < axis.values.size() && states[state]; ++i)
        are_taken[state][i] = board_.has_value(state, i, *states[state]);
    }
    std::map<Formula, std::vector<std::size_t>> targets;
    formulas_.budget().spend(board_.planes());
    for (std::size_t plane = 0; plane < board_.planes(); ++plane) {
      Formula condition = kTrue;
      for (std::size_t state = 0; state < states.size(); ++state)
        condition = formulas_.both(condition, are_taken[state][board_.choice(plane, state)]);
      if (condition != kFalse) targets[condition].push_back(plane);
    }
    return targets;
  }

  const Board& board_;
  Terms& terms_;
  Formulas& formulas_;
  std::size_t plane_;
  SymbolicPosition position_;
  Translator translator_;
  Locals locals_;
  const Move* move_ = nullptr;
  std::map<std::tuple<std::vector<std::size_t>, std::vector<Coordinate>, bool>, Formula> relations_;
};

// The formula after the class of the pile under the pointer has gained `change` piles.
Formula with_pointed_counted(const Board& board, Formula formula, int change) {
  Logic& logic = board.logic();
  Formula result = kFalse;
  for (const Classes::Class& own : board.classes()->all()) {
    const Term count = logic.terms.variable(own.count.now) + change;
    const Formula counted = logic.terms.instance(formula, {own.count.now}, {count});
    const Formula is_own =
        logic.formulas.both(board.classes()->has(own, board.piles()[0].now), logic.terms.at_most(0, count));
    result = logic.formulas.either(result, logic.formulas.both(is_own, counted));
  }
  return result;
}

// Whether a pile that the pointer can jump to has a size that meets the condition.
Formula can_jump(const Board& board, Formula condition, Among among) {
  Logic& logic = board.logic();
  Formulas& formulas = logic.formulas;
  const Variable size = board.classes()->size();
  Formula result = kFalse;
  for (const Classes::Class& own : board.classes()->all()) {
    const Formula sizes = among == Among::kLeast ? logic.terms.equal(logic.terms.variable(size), own.least) : own.sizes;
    const Formula serves = among == Among::kAll ? !formulas.exists(size, formulas.both(sizes, !condition))
                                                : formulas.exists(size, formulas.both(sizes, condition));
    result = formulas.either(result, formulas.both(logic.terms.less(0, logic.terms.variable(own.count.now)), serves));
  }
  return result;
}

}  // namespace

Steps steps_of(const Board& board) {
  Steps steps;
  for (std::size_t plane = 0; plane < board.planes(); ++plane) {
    const Steps own = with_either_unrolling(
        board.game(), [&](std::size_t most_unrolled) { return StepMaker(board, plane, most_unrolled).run(); });
    steps.all.insert(steps.all.end(), own.all.begin(), own.all.end());
    steps.faults.insert(steps.faults.end(), own.faults.begin(), own.faults.end());
  }
  return steps;
}

Formula arrives_in(const Board& board, const Step& step, const Set& set) {
  Formulas& formulas = board.logic().formulas;
  Formula target = kFalse;
  for (const std::size_t plane : step.targets) target = formulas.either(target, set[plane]);
  if (step.jumps) {
    // The new pile under the pointer leaves the counts, and the old one joins them.
    target = with_pointed_counted(board, target, -1);
    target = formulas.renamed(target, {{board.piles()[0].now, board.classes()->size()}});
    target = with_pointed_counted(board, target, 1);
  }
  Renaming renaming;
  for (const Coordinate& coordinate : step.changed) renaming[coordinate.now] = coordinate.next;
  return formulas.renamed(target, renaming);
}

Set before(const Board& board, const std::vector<Step>& steps, const Set& set, Among among) {
  Formulas& formulas = board.logic().formulas;
  const Set positions = both(board, set, board.positions());
  Set staying(set.size(), kFalse);
  Set jumping(set.size(), kFalse);
  for (const Step& step : steps) {
    Formula image = formulas.both(arrives_in(board, step, positions), step.relation);
    for (const Coordinate& coordinate : step.changed) image = formulas.exists(coordinate.next, image);
    Formula& known = (step.jumps ? jumping : staying)[step.source];
    known = formulas.either(known, image);
  }
  for (Formula& formula : jumping) {
    if (formula != kFalse) formula = can_jump(board, formula, among);
  }
  return either(board, staying, jumping);
}

}  // namespace bouton::proof
