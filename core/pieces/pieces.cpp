#include "core/pieces/pieces.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "core/pieces/amounts.h"
#include "core/pieces/cases.h"

namespace bouton {
namespace {

constexpr std::size_t kMaxPieces = 2000;
constexpr Int kShortBinder = 8;

class PieceMaker {
 public:
  explicit PieceMaker(Grid& grid) : grid_(grid), terms_(grid.terms()), step_sets_(terms_, grid.game()) {
    const Layout& layout = grid.layout();
    assert(!layout.sorted && layout.shear.empty());
    for (std::size_t axis = 0; axis < layout.axes.size(); ++axis) {
      const Affine coordinate = start_.add_variable({0, layout.axes[axis].size - 1});
      if (!terms_.constant_of(grid.coordinates()[axis])) start_.forms[grid.coordinates()[axis]] = coordinate;
    }
    game_.layout = std::exchange(start_.system, {});
    for (const Limit& limit : layout.limits) {
      Affine left{limit.most};
      for (std::size_t axis = 0; axis < limit.weights.size(); ++axis)
        left = left - Affine::variable(axis, limit.weights[axis]);
      game_.layout.push_back(left);
    }
  }

  LinearGame run() {
    find_region();
    const RuleFile& rules = *grid_.game().rules;
    for (std::size_t plane = 0; plane < grid_.plane_count(); ++plane) {
      if (!CaseSplitter(terms_, game_.layout).where({start_}, grid_.faulty(plane)).empty())
        throw NoPieces("a requirement may be an error");
      for (std::size_t move = 0; move < rules.moves.size() && grid_.valid(plane) != kFalse; ++move) {
        try {
          add_move(move, plane);
        } catch (const NoPieces& problem) {
          throw NoPieces(fmt::format("the move on line {} {}", rules.moves[move].where.line, problem.what()));
        }
      }
    }
    return std::move(game_);
  }

 private:
  void find_region() {
    std::vector<std::vector<Term>> parts;
    for (std::size_t plane = 0; plane < grid_.plane_count(); ++plane)
      parts.push_back(terms_.conjuncts(grid_.valid(plane)));
    game_.region = game_.layout;
    for (const Term part : std::vector(parts.front())) {
      const auto has_part = [&](const std::vector<Term>& own) { return std::ranges::count(own, part) > 0; };
      const Node& test = terms_[terms_[part].op == Op::kNot ? terms_[part].operands[0] : part];
      if (test.op != Op::kLessEqual || terms_[test.operands[1]].depth > 1 || !std::ranges::all_of(parts, has_part))
        continue;
      const Cases cases = CaseSplitter(terms_, game_.layout).where({start_}, part);
      if (cases.size() != 1 || cases[0].variable_count > start_.variable_count) continue;
      game_.region = std::move(game_.region) + cases[0].system;
      for (std::vector<Term>& own : parts) std::erase(own, part);
    }
    for (std::vector<Term>& own : parts) game_.is_position.push_back(terms_.all(std::move(own)));
  }

  void add_move(std::size_t move, std::size_t plane) {
    const std::optional<std::vector<Family>> families = unroll_move(
        grid_, plane_sets_, grid_.game().rules->moves[move], plane, std::max<Int>(kShortBinder, grid_.game().piles));
    if (!families) throw NoPieces("has a binder over a list that depends on the position, or is too long");
    for (const Family& family : *families) {
      rule_out_errors(family);
      if (family.guard == kFalse) continue;
      const PlainFamily plain = make_plain(grid_, family);
      if (!CaseSplitter(terms_, game_.region).where({start_}, plain.short_stride).empty())
        throw NoPieces("takes multiples of what may not be positive");
      for (std::size_t landing = 0; landing < family.landings.size(); ++landing) {
        const Piece pattern{move, plane, *family.landings[landing].planes, 0, {}, {}, {}, {}, {}};
        try {
          add_pieces(CaseSplitter(terms_, game_.region), plain, plain.landings[landing], pattern);
        } catch (const TooManyCases&) {
          add_pieces(CaseSplitter(terms_, game_.region, CaseSplitter::kApart), plain, plain.landings[landing], pattern);
        }
      }
    }
  }

  // No move is made forwards, so none may be an error.
  void rule_out_errors(const Family& family) {
    std::vector<Term> inside;
    for (std::size_t depth = 0; depth < family.fails.size(); ++depth) {
      const Term fails = family.fails[depth];
      if (!step_sets_.never_holds(fails, family.loops)) {
        CaseSplitter splitter(terms_, game_.region);
        if (!splitter.where(splitter.where({start_}, terms_.all(inside)), fails).empty())
          throw NoPieces("may be an error");
      }
      if (depth == family.loops.size()) break;
      const Loop& loop = family.loops[depth];
      inside.push_back(terms_.between(loop.low, loop.variable, loop.high));
    }
  }

  void collect_variables(Term term, std::set<Term>& seen, std::vector<Term>& variables) const {
    if (!seen.insert(term).second) return;
    if (terms_[term].op == Op::kVariable) variables.push_back(term);
    for (const Term operand : terms_[term].operands) collect_variables(operand, seen, variables);
  }

  void add_pieces(CaseSplitter splitter, const PlainFamily& plain, Term landing, Piece pattern) {
    Cases cases{start_};
    if (plain.amount != kFalse) cases = splitter.resolve(splitter.resolve(cases, plain.amount), plain.stride);
    // The simplest come first, and prune the cases of the others.
    std::vector<Term> conditions = terms_.conjuncts(terms_.all({plain.condition, landing}));
    std::ranges::stable_sort(conditions, {}, [&](Term condition) { return terms_[condition].depth; });
    for (const Term condition : conditions) {
      if (splitter.is_linear(condition)) {
        cases = splitter.where(std::move(cases), condition);
      } else {
        pattern.tests.push_back(condition);
      }
    }
    std::set<Term> seen;
    std::vector<Term> inputs;
    for (const Term test : pattern.tests) collect_variables(test, seen, inputs);
    for (const Term input : inputs) cases = splitter.resolve(std::move(cases), input);
    for (const Term coordinate : plain.target) {
      if (!splitter.is_linear(coordinate)) throw NoPieces("changes the position in a way that is not linear");
      cases = splitter.resolve(std::move(cases), coordinate);
    }
    for (const Case& own : cases) {
      Piece& piece = game_.pieces.emplace_back(pattern);
      piece.variable_count = own.variable_count;
      piece.system = own.system;
      for (const Term coordinate : plain.target) piece.target.push_back(own.forms.at(coordinate));
      for (const Term input : inputs) piece.test_inputs[input] = own.forms.at(input);
      if (plain.amount == kFalse) continue;
      piece.amount = Amount{start_.variable_count, plain.listed, own.forms.at(plain.stride)};
    }
    if (game_.pieces.size() > kMaxPieces) throw NoPieces("falls into too many linear pieces");
  }

  Grid& grid_;
  Terms& terms_;
  StepSets step_sets_;
  PlaneSets plane_sets_{grid_.layout()};
  Case start_;
  LinearGame game_;
};

}  // namespace

LinearGame linear_game(Grid& grid) { return PieceMaker(grid).run(); }

bool is_closed(const LinearGame& game) {
  return std::ranges::all_of(game.pieces, [&](const Piece& piece) {
    const Inequalities moves = piece.system + game.region;
    return std::ranges::all_of(game.layout, [&](const Affine& edge) {
      const Affine at_target = edge.with(piece.target);
      return at_target == edge || implies(moves, at_target);
    });
  });
}

}  // namespace bouton
