#include "core/loops/move_loops.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>
#include <deque>
#include <set>

namespace bouton {
namespace {

// Compiled loops do not look out for signals, so a longer one goes to the scalar evaluator, which does.
constexpr Int kLongestLoop = Int{1} << 31;

int depth_of_slot(int slot) { return slot >= kFirstLoopSlot && slot < kOutcomeSlot ? slot - kFirstLoopSlot + 1 : 0; }

}  // namespace

// Emits one family. Each instruction goes into the outermost loop that can hold it.
class MoveLoops::Builder {
 public:
  Builder(MoveLoops& loops, Grid& grid, const Family& family, bool only_positions, const Lookup& lookup)
      : loops_(loops), program_(loops.program_), family_(family) {
    assert(family.fails.size() == family.loops.size() + 1);
    Terms& terms = grid.terms();
    for (std::size_t depth = 0; depth < family.fails.size(); ++depth) {
      Term fails = family.fails[depth];
      if (depth < family.loops.size()) {
        const Loop& loop = family.loops[depth];
        const Term is_vast = terms.any(
            {terms.less(terms.constant(kLongestLoop), loop.high), terms.less(loop.low, terms.constant(-kLongestLoop))});
        fails = terms.any({fails, is_vast});
        ends_.emplace_back(want(loop.low), want(loop.high));
      }
      fails_.push_back(want(fails));
      if (fails != kFalse) first_skip_depth_ = static_cast<int>(depth);
    }
    // In the order in which they were made, so that the target is found only for moves that pass the `where`.
    std::vector<Term> guards = terms.conjuncts(terms.all({family.guard, grid.has_no_negative_pile(family.target)}));
    std::ranges::sort(guards);
    for (const Term part : guards) guards_.push_back(want(assuming_ends(terms, part)));
    misplaced_ = want(terms.negation(assuming_ends(terms, lookup.is_placed)));
    for (const Term value : lookup.values) values_.push_back(want(value));
    for (const Landing& landing : family.landings) {
      if (landing.planes->size() * grid.plane_count() > kMaxPairs)
        throw NoFastPath("a move with no shape may choose among too many states");
      if (!only_positions) {
        landings_.emplace_back(want(landing.when), *landing.planes);
        continue;
      }
      for (const std::size_t plane : *landing.planes) {
        // Its errors do not count here. The target is a cell of the region, and Validity stops the run at any such
        // error.
        Failures left_to_validity(terms);
        const Term is_position = grid.is_position(with_plane(grid, plane), left_to_validity);
        landings_.emplace_back(want(terms.all({landing.when, is_position})), std::vector{plane});
      }
    }
    for (const Loop& loop : family.loops) variables_.push_back(program_.compile(loop.variable));
    needed_ = program_.needed_for(wanted_);
  }

  [[nodiscard]] const std::vector<Register>& needed() const { return needed_; }

  // What is shared is computed before anything can be skipped, so later families find it ready.
  void emit_all(const std::vector<bool>& is_shared, std::vector<bool>& is_ready) {
    for (const Register at : needed_) {
      if (is_ready[at]) done_.insert(at);
    }
    for (const Register at : needed_) {
      if (!is_shared[at]) continue;
      compute(at);
      is_ready[at] = true;
    }
    emit(0);
  }

 private:
  void emit(int depth) {
    std::vector<std::size_t> skips;
    test(Step::Kind::kUnsureIf, fails_[depth]);
    for (const Register guard : guards_) {
      if (std::max(program_[guard].level, first_skip_depth_) == depth) test(Step::Kind::kSkipUnless, guard, &skips);
    }
    for (const Register at : needed_) {
      if (program_[at].level <= depth) compute(at);
    }
    if (std::cmp_less(depth, variables_.size())) {
      const auto [low, high] = ends_[depth];
      skips.push_back(loops_.steps_.size());
      loops_.steps_.push_back({Step::Kind::kEnter, variables_[depth], low, high, 0});
      const std::size_t body = loops_.steps_.size();
      emit(depth + 1);
      loops_.steps_.push_back({Step::Kind::kRepeat, variables_[depth], low, high, body});
    } else {
      emit_visits();
    }
    land(skips);
  }

  Register want(Term term) { return wanted_.emplace_back(program_.compile(term)); }

  // Drops the parts that only repeat a loop's ends, such as `t <= x`.
  Term assuming_ends(Terms& terms, Term condition) const {
    std::vector<Term> parts = terms.conjuncts(condition);
    for (const Loop& loop : family_.loops) {
      for (const Term known : terms.conjuncts(terms.between(loop.low, loop.variable, loop.high)))
        std::erase(parts, known);
    }
    return terms.all(std::move(parts));
  }

  SymbolicPosition with_plane(Grid& grid, std::size_t plane) const {
    SymbolicPosition target = grid.position(plane);
    target.piles = family_.target.piles;
    for (const Axis& axis : grid.layout().axes) {
      if (axis.is_state) target.state[axis.index] = family_.target.state[axis.index];
    }
    return target;
  }

  void compute(Register value) {
    if (done_.contains(value)) return;
    for (const Register at : program_.needed_for({value})) {
      const Op op = program_[at].op;
      if (done_.insert(at).second && op != Op::kConstant && op != Op::kVariable) {
        loops_.steps_.push_back({Step::Kind::kCompute, at, 0, 0, 0});
      }
    }
  }

  void test(Step::Kind kind, Register condition, std::vector<std::size_t>* skips = nullptr) {
    const Interval never{kind == Step::Kind::kSkipUnless, kind == Step::Kind::kSkipUnless};
    if (program_[condition].range == never) return;
    compute(condition);
    if (skips != nullptr) skips->push_back(loops_.steps_.size());
    loops_.steps_.push_back({kind, condition, 0, 0, 0});
  }

  void land(const std::vector<std::size_t>& skips) {
    for (const std::size_t skip : skips) loops_.steps_[skip].jump = loops_.steps_.size();
  }

  void emit_visits() {
    test(Step::Kind::kUnsureIf, misplaced_);
    for (const auto& [when, planes] : landings_) {
      std::vector<std::size_t> skips;
      test(Step::Kind::kSkipUnless, when, &skips);
      loops_.steps_.push_back({Step::Kind::kVisit, static_cast<Register>(loops_.leaves_.size()), 0, 0, 0});
      loops_.leaves_.push_back({values_, planes});
      land(skips);
    }
  }

  MoveLoops& loops_;
  Program& program_;
  const Family& family_;
  std::vector<Register> wanted_;
  std::vector<Register> needed_;
  std::set<Register> done_;
  std::vector<Register> variables_;
  std::vector<std::pair<Register, Register>> ends_;
  std::vector<Register> fails_;
  int first_skip_depth_ = 0;  // a guard must not skip the test for an error
  std::vector<Register> guards_;
  Register misplaced_ = 0;
  std::vector<Register> values_;
  std::vector<std::pair<Register, std::vector<std::size_t>>> landings_;
};

MoveLoops::MoveLoops(Grid& grid, std::span<const PlannedFamily* const> families, bool only_positions,
                     const std::function<Lookup(const Family&)>& lookup)
    : program_(grid.terms(), depth_of_slot) {
  std::deque<Builder> builders;
  for (const PlannedFamily* planned : families) {
    if (planned->family) builders.emplace_back(*this, grid, *planned->family, only_positions, lookup(*planned->family));
  }
  // Operations are total, so one may run where its family would have been skipped. A call may not end there.
  std::vector<int> users(program_.size());
  for (const Builder& builder : builders) {
    for (const Register at : builder.needed()) ++users[at];
  }
  std::vector<bool> is_shared(program_.size());
  for (Register at = 0; at < program_.size(); ++at) {
    const Instruction& own = program_[at];
    is_shared[at] = at == 0 || (users[at] > 1 && own.level == 0 && !is_call(own.op) && is_shared[own.x] &&
                                is_shared[own.y] && is_shared[own.z]);
  }
  std::vector<bool> is_ready(program_.size());
  for (Builder& builder : builders) builder.emit_all(is_shared, is_ready);
  for (Register at = 0; at < program_.size(); ++at) {
    const Instruction& instruction = program_[at];
    if (instruction.op != Op::kVariable || instruction.level != 0) continue;
    if (instruction.value == kParameterSlot) {
      own_index_ = at;
    } else {
      inputs_.emplace_back(instruction.value, at);
    }
  }
}

Term own_index(Terms& terms) { return terms.variable(kParameterSlot, {}); }

std::vector<std::string> describe_paths(const Plan& plan, const std::function<bool(const PlannedFamily&)>& uses_shapes,
                                        const std::function<std::string(const PlannedFamily&)>& own_path) {
  std::vector<std::set<std::string>> names(plan.grid->game().rules->moves.size());
  for (const PlannedFamily& planned : plan.families) {
    if (const std::string path = own_path ? own_path(planned) : ""; !path.empty()) {
      names[planned.move].insert(path);
      continue;
    }
    if (!planned.shapes || !uses_shapes(planned)) {
      names[planned.move].insert(planned.family ? "compiled loop over the moves" : "interpreted loop over the moves");
      continue;
    }
    for (const Shape& shape : *planned.shapes) names[planned.move].insert(name_of(shape));
  }
  std::vector<std::string> paths;
  paths.reserve(names.size());
  for (const auto& own : names)
    paths.push_back(own.empty() ? "no move in these bounds" : fmt::format("{}", fmt::join(own, ", ")));
  return paths;
}

}  // namespace bouton
