#include "core/solve/tiles/row_pull.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <functional>

#include "core/solve/estimates.h"

namespace bouton {
namespace {

// The values of a leaf.
constexpr std::size_t kRowStepValue = 0;
constexpr std::size_t kLaneValue = 1;
constexpr std::size_t kStaysValue = 2;
constexpr std::size_t kIsPlacedValue = 3;
constexpr std::size_t kFirstBinderValue = 4;

constexpr Int kLongestTestList = 1 << 16;

Slots lane_slots(const Tiling& tiling) {
  Slots slots;
  for (std::size_t axis = tiling.first_lane_axis(); axis < tiling.axis_count(); ++axis) slots.set(axis);
  return slots;
}

// A bound on the term at all cells of the row, from above or from below. With one lane axis, that coordinate stands in
// it for the last lane that matters.
Term bound_in_row(Terms& terms, const Tiling& tiling, Term term, bool is_upper) {
  const Node& node = terms[term];
  if ((node.slots & lane_slots(tiling)).none()) return term;
  if (is_upper && node.op == Op::kVariable && tiling.has_one_lane_axis()) return term;
  std::vector<Term> bounds{terms.constant(is_upper ? node.range.high : node.range.low)};
  if (node.op == Op::kSum && terms.range_of(terms.linear_of(term)) != Interval{}) {
    Linear sum{node.value, {}};
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      const Term part = bound_in_row(terms, tiling, node.operands[i], is_upper == (node.factors[i] > 0));
      add_to(sum, terms.linear_of(part), node.factors[i]);
    }
    bounds.push_back(terms.sum(sum));
  } else if (node.op == Op::kMin || node.op == Op::kMax) {
    std::vector<Term> parts = node.operands;
    for (Term& part : parts) part = bound_in_row(terms, tiling, part, is_upper);
    bounds.push_back(terms.make(node.op, std::move(parts)));
  }
  return terms.make(is_upper ? Op::kMin : Op::kMax, std::move(bounds));
}

// A condition that is the same along the row, and holds if this one holds at any of its cells.
Term somewhere_in_row(Terms& terms, const Slots& lanes, Term condition) {
  if ((terms[condition].slots & lanes).none()) return condition;
  const bool is_any = terms[condition].op == Op::kOr;
  std::vector<Term> parts = is_any ? terms[condition].operands : terms.conjuncts(condition);
  if (parts.size() == 1) return kTrue;
  for (Term& part : parts) {
    // It goes no deeper than a conjunction, since conditions share their parts.
    if ((terms[part].slots & lanes).any()) part = is_any ? somewhere_in_row(terms, lanes, part) : kTrue;
  }
  return is_any ? terms.any(std::move(parts)) : terms.all(std::move(parts));
}

// Loops that serve a whole row also run for values that no cell has. Those must be few, and harmless.
bool has_loops_for_row(Grid& grid, const Slots& lanes, const Family& family) {
  Terms& terms = grid.terms();
  const auto varies = [&](Term term) { return (terms[term].slots & lanes).any(); };
  if (std::ranges::any_of(family.fails, [&](Term fails) { return somewhere_in_row(terms, lanes, fails) == kTrue; }))
    return false;
  const bool may_fail = std::ranges::any_of(family.fails, [](Term fails) { return fails != kFalse; });
  return std::ranges::all_of(family.loops, [&](const Loop& loop) {
    const double length =
        static_cast<double>(terms[loop.high].range.high) - static_cast<double>(terms[loop.low].range.low);
    return !(varies(loop.low) || varies(loop.high)) || (!may_fail && length <= 4 * longest_axis(grid));
  });
}

// If the innermost loop only gives the state along the row each of its values, drops it and leaves the first value.
bool drop_choice_of_lane(Grid& grid, const Tiling& tiling, Family& family) {
  Terms& terms = grid.terms();
  const Axis& axis = grid.layout().axes.back();
  if (!axis.is_state || !tiling.has_one_lane_axis() || family.loops.empty()) return false;
  const Loop loop = family.loops.back();
  if (family.target.state[axis.index].term != loop.variable || terms.constant_of(loop.low) != axis.low ||
      terms.constant_of(loop.high) != axis.low + (axis.size - 1) || family.fails.back() != kFalse)
    return false;
  std::vector<Term> others = grid.coordinates_of(family.target);
  others.back() = terms.all({family.guard, grid.has_no_negative_pile(family.target)});
  for (const Landing& landing : family.landings) others.push_back(landing.when);
  if (std::ranges::any_of(others, [&](Term term) { return (terms[term].slots & terms[loop.variable].slots).any(); }))
    return false;
  family.target.state[axis.index].term = loop.low;
  family.loops.pop_back();
  family.fails.pop_back();
  return true;
}

}  // namespace

std::optional<RowMove> row_move_of(Grid& grid, const Tiling& tiling, Family family) {
  Terms& terms = grid.terms();
  const Slots lanes = lane_slots(tiling);
  if (family.landings.empty() || !has_loops_for_row(grid, lanes, family)) return std::nullopt;
  const bool chooses_lane = drop_choice_of_lane(grid, tiling, family);
  const auto is_uniform = [&](Term term) { return (terms[term].slots & lanes).none(); };
  const std::vector<Term> target = grid.coordinates_of(family.target);
  Linear row_step;
  Linear shift;
  Linear lane;
  bool shifts = !chooses_lane;
  bool has_one_target = true;
  for (std::size_t axis = 0; axis < target.size(); ++axis) {
    const Term step = terms.subtract(target[axis], grid.coordinates()[axis]);
    add_to(lanes[axis] ? shift : row_step, terms.linear_of(step), tiling.table_stride(axis));
    if (!lanes[axis] && !is_uniform(step)) return std::nullopt;
    if (!lanes[axis]) continue;
    add_to(lane, terms.linear_of(target[axis]), tiling.table_stride(axis));
    shifts &= is_uniform(step);
    has_one_target &= is_uniform(target[axis]);
  }
  const Term stays = terms.less_equal(kFalse, terms.sum(row_step));
  if (stays == kTrue || !(shifts || has_one_target)) return std::nullopt;
  using enum RowMove::Kind;
  const RowMove::Kind kind = shifts ? kShift : chooses_lane ? kAnyCell : kOneCell;
  return RowMove{kind, std::move(family), terms.sum(row_step), terms.sum(shifts ? shift : lane), stays};
}

// A stretch waits until earlier slices have passed its end, so threads can only share a long row in short ones.
std::size_t stretch_words(const Tiling& tiling, bool is_serial) {
  return std::min<std::size_t>(tiling.framing().full.words, is_serial ? 1024 : 32);
}

RowPull::RowPull(Grid& grid, const Tiling& tiling, const PlannedFamilies& families, const TableForm& form,
                 bool is_serial)
    : tiling_(tiling),
      stretch_words_(stretch_words(tiling, is_serial)),
      lanes_(lane_slots(tiling)),
      program_(grid.terms(), lanes_, {}, kLongestTestList / static_cast<Int>(grid.plane_count())) {
  std::deque<PlannedFamily> for_rows;
  PlannedFamilies chosen;
  std::map<const Family*, Lookup> lookups;
  for (const PlannedFamily* planned : families) {
    const RowMove move = row_move_of(grid, tiling, *planned->family).value();
    Lookup lookup;
    chosen.push_back(&for_rows.emplace_back(
        PlannedFamily{planned->move, planned->plane, for_row(grid, move, form, lookup), std::nullopt}));
    lookups[&*for_rows.back().family] = std::move(lookup);
  }
  search_.emplace(grid, chosen, Goal::kHandOver, TableForm{[&](const Family& family) { return lookups.at(&family); }});
  for (Register at = 0; at < program_.size(); ++at) {
    if (program_[at].op == Op::kVariable && program_[at].level == 0)
      (program_[at].value < kFirstLoopSlot ? outer_inputs_ : binder_inputs_).push_back(at);
  }
}

// The same loops and errors, with no target and no condition that varies along the row.
Family RowPull::for_row(Grid& grid, const RowMove& move, const TableForm& form, Lookup& lookup) {
  Terms& terms = grid.terms();
  const Family& family = move.family;
  Way way{move.kind, {}, {}, {}};
  lookup.values = {move.row_step, move.lane, move.stays, take_tests(terms, form.lookup(family).is_placed, way.places)};
  Family own;
  own.fails = family.fails;
  for (Term& fails : own.fails) fails = somewhere_in_row(terms, lanes_, fails);
  std::vector<Term> guards{family.guard, grid.has_no_negative_pile(family.target)};
  for (const Loop& loop : family.loops) {
    own.loops.push_back(
        {loop.variable, bound_in_row(terms, tiling_, loop.low, false), bound_in_row(terms, tiling_, loop.high, true)});
    lookup.values.push_back(loop.variable);
    guards.push_back(terms.between(loop.low, loop.variable, loop.high));
  }
  own.guard = take_tests(terms, terms.all(std::move(guards)), way.guards);
  const auto one_visit = std::make_shared<const std::vector<std::size_t>>(1, 0);
  for (const Landing& landing : family.landings) {
    ways_.push_back(way);
    ways_.back().planes = landing.planes;
    own.landings.push_back({take_tests(terms, landing.when, ways_.back().guards), one_visit});
  }
  return own;
}

// Returns the part of the condition that is the same along the row.
Term RowPull::take_tests(Terms& terms, Term condition, std::vector<std::size_t>& tests) {
  std::vector<Term> uniform;
  for (const Term part : terms.conjuncts(condition)) {
    if ((terms[part].slots & lanes_).none()) {
      uniform.push_back(part);
      continue;
    }
    const auto [number, is_new] = test_numbers_.try_emplace(part, tests_.size());
    if (is_new) tests_.push_back(compile_test(part));
    tests.push_back(number->second);
  }
  std::ranges::stable_sort(tests, {},
                           [&](std::size_t test) { return tests_[test].atom && tests_[test].atom->is_erratic; });
  return terms.all(std::move(uniform));
}

RowPull::Test RowPull::compile_test(Term term) {
  Test test{program_.compile(term), std::nullopt, {}};
  if (program_[test.answer].level > 0) test.atom = make_atom(program_, test.answer, false);
  for (const Register at : program_.needed_for({test.answer})) {
    const Instruction& next = program_[at];
    if (next.level == 0 && next.op != Op::kConstant && next.op != Op::kVariable) test.uniform_code.push_back(at);
  }
  return test;
}

template <typename BitsOf>
inline void RowPuller::Cells::assign(const Cells& from, BitsOf bits_of) {
  Part* next = parts.data();
  for (const Part part : std::span(from.parts).first(from.count)) {
    *next = {part.word, bits_of(part)};
    next += next->bits != 0 ? 1 : 0;
  }
  count = next - parts.data();
}

inline void RowPuller::Cells::assign_difference(const Cells& whole, const Cells& some) {
  std::size_t next = 0;
  assign(whole, [&](Part part) {
    return next < some.count && some.parts[next].word == part.word ? part.bits & ~some.parts[next++].bits : part.bits;
  });
}

RowPuller::RowPuller(const RowPull& pull, const TileCursor& cursor, ScalarMachine& machine, const Word* table)
    : pull_(pull),
      cursor_(cursor),
      machine_(machine),
      table_(table),
      driver_(*pull.search_, machine, *this),
      registers_(pull.program_.registers()),
      atoms_(pull.program_, machine, registers_),
      answers_(pull.tests_.size()),
      asked_(stretch_words()),
      answered_(stretch_words()) {
  atoms_.look_at(*this);
  for (Cells* cells : {&open_, &placed_, &hits_}) cells->parts.resize(stretch_words());
}

RowPuller::Left RowPuller::pull(Row row, std::size_t first_word, std::span<Word> open, std::span<Int> cell) {
  assert(open.size() <= stretch_words() && first_word % stretch_words() == 0);
  open_.count = 0;
  for (std::size_t word = 0; word < open.size(); ++word) {
    if (open[word] != 0) open_.parts[open_.count++] = {word, std::exchange(open[word], 0)};
  }
  if (open_.count == 0) return Left::kNothing;
  row_ = row;
  first_word_ = first_word;
  const Cells::Part last = open_.parts[open_.count - 1];
  extent_ = {1, last.word * kWordBits + std::bit_width(last.bits), last.word + 1, last.word + 1};
  cell.back() = static_cast<Int>(first_word * kWordBits + extent_.width - 1);
  for (const Register at : pull_.outer_inputs_) registers_[at] = cell[pull_.program_[at].value];

  left_ = Left::kNothing;
  if (driver_.run_loops(cell, kNowhere, kNowhere) != LoopResult::kFinished) left_ = Left::kAllMoves;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  for (const auto& [word, bits] : std::span(open_.parts).first(open_.count)) open[word] = bits;
  return left_;
}

std::uint64_t RowPuller::index_of(const Position& /*source*/, const Position& /*option*/) {
  unexpected_case();  // The cells try for themselves what the loops are unsure of.
}

std::uint64_t RowPuller::index_at(const MoveLoops::Leaf& leaf, std::size_t /*nth*/, const Int* registers) noexcept {
  leaf_ = &leaf;
  loop_registers_ = registers;
  try {
    pull_move(pull_.ways_[pull_.search_->loops().number_of(leaf)]);
  } catch (...) {
    failure_ = std::current_exception();
    return kNowhere;
  }
  return open_.count == 0 ? kNowhere : 0;
}

inline void RowPuller::pull_move(const RowPull::Way& way) {
  pulse();
  if (value(kStaysValue) != 0) {
    left_ = std::max(left_, Left::kMovesInRow);
    return;
  }
  for (const std::size_t plane : *way.planes) {
    const Cells& cells = placed_cells(way);
    if (cells.count == 0) return;
    find_hits(way, cells, plane);
    if (hits_.count == 0) continue;
    keep(way.guards, hits_);
    if (hits_.count > 0) open_.assign_difference(open_, hits_);
  }
}

// If an open cell may have a move that the table cannot place, its own loops must deal with that.
inline const RowPuller::Cells& RowPuller::placed_cells(const RowPull::Way& way) {
  const bool has_row = value(kIsPlacedValue) != 0 && row_.index + value(kRowStepValue) < row_.index;
  if (has_row && way.places.empty()) return open_;
  placed_.assign(open_, [&](Cells::Part part) { return has_row ? part.bits : 0; });
  keep(way.places, placed_);
  if (left_ == Left::kAllMoves) return placed_;
  hits_.assign_difference(open_, placed_);
  keep(way.guards, hits_);
  if (hits_.count > 0) left_ = Left::kAllMoves;
  return placed_;
}

// It reads no word beyond a placed option's, since another thread may be writing that.
inline void RowPuller::find_hits(const RowPull::Way& way, const Cells& cells, std::size_t plane) {
  const Word* const row = table_ + (row_.index + value(kRowStepValue)) / kWordBits + plane * pull_.tiling_.tile_words();
  const std::size_t row_words = pull_.tiling_.framing().full.words;
  const auto word_at = [=](std::size_t at) { return at < row_words ? row[at] : 0; };
  const auto word = static_cast<std::size_t>(value(kLaneValue) >> 6);
  const std::size_t bit = static_cast<std::size_t>(value(kLaneValue)) % kWordBits;
  const std::size_t first = first_word_ + word;
  if (way.kind != RowMove::Kind::kShift) {
    const bool has_p = way.kind == RowMove::Kind::kOneCell ? (word_at(word) >> bit & 1) != 0
                                                           : std::any_of(row, row + row_words, std::identity());
    hits_.count = 0;
    if (has_p) hits_.assign(cells, [](Cells::Part part) { return part.bits; });
  } else if (bit == 0) {
    hits_.assign(cells, [&](Cells::Part part) { return part.bits & word_at(first + part.word); });
  } else {
    hits_.assign(cells, [&](Cells::Part part) {
      return part.bits & (word_at(first + part.word) >> bit | word_at(first + part.word + 1) << (kWordBits - bit));
    });
  }
}

void RowPuller::keep(std::span<const std::size_t> tests, Cells& cells) {
  for (const Register at : pull_.binder_inputs_) {
    const std::size_t nth = kFirstBinderValue + pull_.program_[at].value - kFirstLoopSlot;
    if (nth < leaf_->values.size()) registers_[at] = value(nth);
  }
  for (auto number = tests.begin(); number != tests.end() && cells.count > 0; ++number) {
    const RowPull::Test& test = pull_.tests_[*number];
    machine_.run(pull_.program_, test.uniform_code, registers_.data());
    if (!test.atom) {
      if (registers_[test.answer] == 0) cells.count = 0;
      continue;
    }
    Word* const known = answers_of(*number);
    Word* const holds = known + stretch_words();
    Word unknown = 0;
    for (const auto& [word, bits] : std::span(cells.parts).first(cells.count)) unknown |= bits & ~known[word];
    if (unknown != 0) learn(*test.atom, cells, known, holds);
    cells.assign(cells, [&](Cells::Part part) { return part.bits & holds[part.word]; });
  }
}

// The entry for what the test now reads. An entry of zeros is true of any key, since it knows no cell.
inline Word* RowPuller::answers_of(std::size_t test) {
  constexpr std::size_t kMostEntries = 1 << 14;
  const std::vector<Register>& key = pull_.tests_[test].atom->key;
  const std::size_t words = key.size() + 1 + 2 * stretch_words();
  Answers& answers = answers_[test];
  if (answers.count == 0) [[unlikely]] {
    const std::size_t bytes = RowPull::kBytesForAnswers / pull_.tiling_.layout().planes.size() / answers_.size();
    answers.count = std::bit_floor(std::clamp<std::size_t>(bytes / sizeof(Word) / words, 1, kMostEntries));
    answers.entries = Pages<Word>(answers.count * words);
  }
  std::uint64_t hash = first_word_;
  for (const Register at : key) hash = std::rotl((hash + registers_[at]) * 0x9e3779b97f4a7c15U, 32);
  Word* next = answers.entries.data() + (hash & (answers.count - 1)) * words;
  Word differences = std::exchange(*next++, first_word_) ^ first_word_;
  for (const Register at : key) differences |= std::exchange(*next++, registers_[at]) ^ registers_[at];
  if (differences != 0) std::fill_n(next, stretch_words(), 0);
  return next;
}

void RowPuller::learn(const Atom& atom, const Cells& cells, Word* known, Word* holds) {
  const std::span<const Cells::Part> parts = std::span(cells.parts).first(cells.count);
  const Stretch no_progress(0.0);
  for (const auto& [word, bits] : parts) asked_[word] = bits & ~known[word];
  atoms_.evaluate(atom, extent_, {asked_.data(), false}, answered_.data());
  for (const Cells::Part& part : parts) {
    const Word asked = std::exchange(asked_[part.word], 0);
    known[part.word] |= asked;
    holds[part.word] = (holds[part.word] & ~asked) | (answered_[part.word] & asked);
  }
}

Int RowPuller::coordinate(int slot, std::size_t bit) const {
  return cursor_.lane_coordinate(slot, first_word_ * kWordBits + bit);
}

const std::int32_t* RowPuller::column(int slot, Strip strip, std::int32_t* scratch) const {
  return cursor_.column(slot, {row_.bit + first_word_ * kWordBits + strip.first, strip.count}, scratch);
}

Interval RowPuller::range(int slot, Strip strip) const {
  return cursor_.range(slot, {row_.bit + first_word_ * kWordBits + strip.first, strip.count});
}

}  // namespace bouton
