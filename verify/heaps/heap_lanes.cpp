#include "verify/heaps/heap_lanes.h"

#include <algorithm>
#include <numeric>

#include "core/plan/grid.h"
#include "core/space/collections.h"

namespace bouton {
namespace {

constexpr Interval kValueRange{0, kMaxFastGrundy};

Framing framing_of_heaps() {
  const std::size_t words = words_for(HeapLanes::kTileHeaps);
  return {Slots().set(0), {1, HeapLanes::kTileHeaps, words, words}};
}

const std::int32_t* as_lanes(const std::vector<std::uint32_t>& values) {
  return reinterpret_cast<const std::int32_t*>(values.data());
}

bool fit_lanes(const std::vector<std::uint32_t>& values) {
  return std::accumulate(values.begin(), values.end(), 0U, std::bit_or()) <= kMaxFastGrundy;
}

}  // namespace

HeapLanes::HeapLanes(const Job& job, HeapSource& source)
    : job_(job),
      source_(source),
      heap_(terms_.variable(0, {1, largest_heap(job.bounds)})),
      machine_(job.game),
      framing_(framing_of_heaps()),
      conditions_(terms_, framing_),
      extent_(framing_.full) {
  const Term grundy = terms_.variable(kGrundySlot, kValueRange);
  for (const Claim& claim : job.claims) {
    SymbolicEvaluator evaluator(terms_, job.game, machine_.evaluator(), {{heap_}, {}, grundy, terms_.equal(grundy, 0)});
    evaluator.read_others_with(*this);
    is_scalar_ = false;
    Failures suspect(terms_);
    const Term hypothesis = claim.hypothesis ? suspect.open(evaluator.evaluate(*claim.hypothesis)).term : kTrue;
    const Term holds = suspect.open(evaluator.under(hypothesis, claim.condition), hypothesis).term;
    const Term checked = terms_.all({hypothesis, terms_.negation(suspect.where())});
    claims_.push_back({conditions_.add(checked), conditions_.add(terms_.all({checked, terms_.negation(holds)})),
                       conditions_.add(suspect.where()), is_scalar_});
  }
  for (const Column& column : columns_)
    slots_.insert(slots_.end(), {{kNoCells, as_lanes(column.values)}, {{column.known.data(), false}}});
  evaluator_.emplace(conditions_, machine_);
}

int HeapLanes::slot_of(Term heap) {
  const auto index = std::ranges::find(columns_, heap, &Column::heap) - columns_.begin();
  const int slot = kFirstOtherSlot + 2 * static_cast<int>(index);
  if (slot + 2 > kSlotCount) throw NotSymbolic();
  if (index < std::ssize(columns_)) return slot;
  Column& column = columns_.emplace_back();
  column.heap = heap;
  const std::optional<Int> shift = terms_.constant_of(terms_.subtract(heap, heap_));
  if (shift && is_within({*shift, *shift}, {-kMaxLonePile, kMaxLonePile})) {
    column.shift = shift;
  } else {
    column.formula.emplace(terms_, heap);
  }
  return slot;
}

Evaluation HeapLanes::read(const SymbolicPosition& other, Question question, Term /*reached*/) {
  if (question.play == Play::kMisere) throw NotSymbolic();
  std::vector<Term> values;
  std::vector<Term> known;
  for (const Term heap : other.piles) {
    const int slot = slot_of(heap);
    values.push_back(terms_.variable(slot, kValueRange));
    known.push_back(terms_.variable(slot + 1, kTruthRange));
  }
  const Term sum = values.empty() ? kFalse : terms_.make(Op::kXor, std::move(values));
  return {number(question.is_grundy ? sum : terms_.equal(sum, 0)), terms_.negation(terms_.all(std::move(known)))};
}

std::vector<std::string> HeapLanes::paths() const {
  std::vector<std::string> paths;
  for (const Compiled& claim : claims_) {
    paths.push_back(conditions_.describe({claim.checked, claim.wrong, claim.suspect}, *job_.game.rules) +
                    (claim.is_scalar ? "; but it is interpreted wherever it reads misere play, or other positions in a "
                                       "long loop or a recursion"
                                     : ""));
  }
  return paths;
}

double HeapLanes::seconds_for_heap() const {
  constexpr double kForCopy = 1e-9;
  constexpr double kForGather = 2e-8;
  constexpr double kForScalar = 1e-6;
  double seconds = conditions_.seconds_for_cell();
  for (const Column& column : columns_) seconds += column.shift ? kForCopy : kForGather;
  return seconds + kForScalar * static_cast<double>(std::ranges::count_if(claims_, &Compiled::is_scalar));
}

void HeapLanes::copy(Column& column) {
  const Int first = first_ + *column.shift;
  const auto width = static_cast<Int>(extent_.width);
  const Int begin = std::clamp<Int>(-first, 0, width);
  const Int end = std::clamp<Int>(static_cast<Int>(source_.solved_cells()) - first, begin, width);
  if (begin < end) source_.read(first + begin, std::span(column.values).subspan(begin, end - begin));
  for (std::size_t word = 0; word < column.known.size(); ++word) {
    const auto below = [&](Int bit) { return low_bits(std::max<Int>(bit - static_cast<Int>(word * kWordBits), 0)); };
    column.known[word] = below(end) & ~below(begin);
  }
}

// A heap may depend on the values of the columns before it.
void HeapLanes::gather(Column& column) {
  std::ranges::fill(column.known, 0);
  const std::uint64_t solved = source_.solved_cells();
  for (std::size_t bit = 0; bit < extent_.width; ++bit) {
    const auto heap = static_cast<std::uint64_t>(column.formula->at(machine_, [&](int slot) -> Int {
      if (slot == 0) return coordinate(slot, bit);
      return slot == kGrundySlot ? own_.values[bit] : value_at(slots_[slot - kFirstOtherSlot], bit);
    }));
    if (heap >= solved) continue;
    source_.read(heap, {&column.values[bit], 1});
    column.known[bit / kWordBits] |= Word{1} << bit % kWordBits;
  }
}

void HeapLanes::start_tile(Int first, std::size_t count) {
  assert(first >= 1 && count >= 1 && count <= kTileHeaps);
  first_ = first;
  extent_.width = count;
  extent_.words = words_for(count);
  source_.read(first, std::span(own_.values).first(count));
  is_left_to_scalar_ = !fit_lanes(own_.values);
  try {
    for (Column& column : columns_) {
      if (is_left_to_scalar_) return;
      column.shift ? copy(column) : gather(column);
      is_left_to_scalar_ = !fit_lanes(column.values);
    }
    evaluator_->start_tile(*this);
    evaluator_->set_results({kNoCells, as_lanes(own_.values)}, slots_);
  } catch (const SlowFailure&) {
    is_left_to_scalar_ = true;
  }
}

HeapLanes::Cells HeapLanes::judge(std::size_t claim) {
  const Compiled& own = claims_[claim];
  try {
    if (!is_left_to_scalar_)
      return {evaluator_->bits(own.suspect), evaluator_->bits(own.checked), evaluator_->bits(own.wrong)};
  } catch (const SlowFailure&) {
    is_left_to_scalar_ = true;
  }
  return {kAllCells, kNoCells, kNoCells};
}

Int HeapLanes::column_origin(int /*slot*/) const { return largest_heap(job_.bounds) > INT32_MAX ? first_ : 0; }

const std::int32_t* HeapLanes::column(int slot, Strip strip, std::int32_t* scratch) const {
  const auto first = static_cast<std::int32_t>(first_ - column_origin(slot));
  const auto last = static_cast<std::int32_t>(extent_.width - 1);
  const auto lane = static_cast<std::int32_t>(strip.first);
  for (std::int32_t i = 0; i < static_cast<std::int32_t>(strip.count); ++i)
    scratch[i] = first + std::min(lane + i, last);
  return scratch;
}

Interval HeapLanes::range(int slot, Strip strip) const {
  const auto at = [&](std::size_t bit) { return coordinate(slot, std::min(bit, extent_.width - 1)); };
  return {at(strip.first), at(strip.first + strip.count - 1)};
}

}  // namespace bouton
