#include "core/lanes/atom.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

#include "core/base/pulse.h"
#include "core/lanes/kernels.h"

namespace bouton {
namespace {

void fill_lanes(int bytes, void* lanes, std::size_t count, Int value) {
  const auto fill = [=]<typename T>(T narrow) { std::fill_n(static_cast<T*>(lanes), count, narrow); };
  if (bytes == 2) return fill(static_cast<std::int16_t>(value));
  if (bytes == 4) return fill(static_cast<std::int32_t>(value));
  fill(value);
}

}  // namespace

AtomEvaluator::AtomEvaluator(const Program& program, ScalarMachine& machine, const std::vector<Int>& registers)
    : program_(program),
      machine_(machine),
      registers_(registers),
      ranges_(program.size()),
      lanes_(program.size()),
      inputs_(program.size()),
      scratch_(kLongestStrip),
      one_lane_(program.size()) {}

std::optional<bool> AtomEvaluator::decide(const Atom& atom, const Extent& extent) {
  return decide(atom, Strip{0, span_of(extent) * kWordBits});
}

std::optional<bool> AtomEvaluator::decide(const Atom& atom, Strip strip) {
  for (const Register at : atom.uniform) ranges_[at] = {registers_[at], registers_[at]};
  for (const Register at : atom.body) {
    const Instruction& next = program_[at];
    if (next.op == Op::kVariable && next.value < kMaxAxes) {
      ranges_[at] = frame_->range(static_cast<int>(next.value), strip);
    } else if (next.op == Op::kVariable || is_call(next.op)) {
      ranges_[at] = next.range;
    } else {
      ranges_[at] = bound(next.op, ranges_[next.x], ranges_[next.y], ranges_[next.z]);
    }
  }
  const Interval answer = ranges_[atom.answer];
  return is_point(answer) ? std::optional(answer.low != 0) : std::nullopt;
}

void AtomEvaluator::evaluate(const Atom& atom, const Extent& extent, Bits care, Word* out) {
  const Stretch pass(0.5);
  assert(!is_none(care));
  extent_ = extent;
  care_ = care;
  for (const Register at : atom.uniform) one_lane_[at] = registers_[at];
  cell_share_ = 1 / static_cast<double>(span_of(extent) * kWordBits);
  if (run_if_few(atom, {0, span_of(extent) * kWordBits}, out)) return;
  strips_run_ = 0;
  is_hoisted_ = false;
  prepare_periods(atom);
  split(atom, {0, span_of(extent) * kWordBits}, out);
  clear_padding(out, extent);
}

// The cells of a row are in order, so if its ends are as far apart as it is long, the coordinate goes up by one.
void AtomEvaluator::prepare_periods(const Atom& atom) {
  constexpr std::size_t kLeastPeriods = 64;
  in_lanes_ = &atom;
  if (!atom.rest || extent_.rows > 1 || extent_.width < kLeastPeriods * atom.period) return;
  for (const Register at : atom.body) {
    const auto slot = static_cast<int>(program_[at].value);
    if (program_[at].op != Op::kVariable || slot >= kMaxAxes) continue;
    const Int length = frame_->coordinate(slot, extent_.width - 1) - frame_->coordinate(slot, 0) + 1;
    if (std::cmp_not_equal(length, extent_.width)) return;
  }
  in_lanes_ = atom.rest.get();
  const auto lane_bytes = static_cast<std::size_t>(in_lanes_->lane_bytes);
  const std::size_t bytes = (atom.period + kLongestStrip) * lane_bytes;
  periods_.resize(in_lanes_->repeating.size() * bytes);
  for (std::size_t bit = 0; bit < atom.period; ++bit) {
    run_cell(atom, bit);
    for (std::size_t i = 0; i < in_lanes_->repeating.size(); ++i) {
      fill_lanes(in_lanes_->lane_bytes, &periods_[i * bytes + bit * lane_bytes], 1, one_lane_[in_lanes_->repeating[i]]);
    }
  }
  for (std::byte* own = periods_.data(); own < periods_.data() + periods_.size(); own += bytes) {
    for (std::size_t done = atom.period * lane_bytes; done < bytes; done *= 2) {
      std::copy_n(own, std::min(done, bytes - done), own + done);
    }
  }
}

bool AtomEvaluator::run_cell(const Atom& atom, std::size_t bit) {
  for (const Register at : atom.body) {
    const Instruction& next = program_[at];
    if (next.op != Op::kVariable) {
      machine_.run(program_, {&at, 1}, one_lane_.data());
    } else if (next.value < kMaxAxes) {
      one_lane_[at] = frame_->coordinate(static_cast<int>(next.value), bit);
    } else if (next.value >= kFirstOtherSlot) {
      one_lane_[at] = value_at(others_[next.value - kFirstOtherSlot], bit);
    } else {
      one_lane_[at] = next.value == kGrundySlot ? Int{results_.grundy[bit]} : Int{has_bit(results_.is_p, bit)};
    }
  }
  return one_lane_[atom.answer] != 0;
}

// If few cells of the strip matter, does those one by one. Returns whether it did.
bool AtomEvaluator::run_if_few(const Atom& atom, Strip strip, Word* out) {
  constexpr std::size_t kFewCells = 6;
  if (is_all(care_)) return false;
  std::array<std::size_t, kFewCells> cells{};
  std::size_t count = 0;
  const std::size_t first = strip.first / kWordBits;
  const std::size_t end = first + strip.count / kWordBits;
  const Word none = care_.inverted ? kAllOnes : 0;
  for (std::size_t at = first; at < end; ++at) {
    if (care_.words[at] == none) continue;
    for (Word left = word_of(care_, at) & cells_of_word(extent_, at % extent_.stride); left != 0; left &= left - 1) {
      if (count == kFewCells) return false;
      cells[count++] = at * kWordBits + std::countr_zero(left);
    }
  }
  std::fill(out + first, out + end, 0);
  for (const std::size_t bit : std::span(cells).first(count))
    out[bit / kWordBits] |= Word{run_cell(atom, bit)} << bit % kWordBits;
  return true;
}

// Runs the words from the first that matters to the last.
void AtomEvaluator::run_where_needed(const Atom& atom, Strip strip, Word* out) {
  std::size_t first = strip.first / kWordBits;
  std::size_t end = first + strip.count / kWordBits;
  while (first < end && word_of(care_, first) == 0) out[first++] = 0;
  while (first < end && word_of(care_, end - 1) == 0) out[--end] = 0;
  if (first < end) run_strip(atom, {first * kWordBits, (end - first) * kWordBits}, out);
}

void AtomEvaluator::split(const Atom& atom, Strip strip, Word* out) {
  if (strip.count < 2 * in_lanes_->shortest_split) {
    pulse_at(static_cast<double>(strip.first) * cell_share_, strip.count / kWordBits);
    for (std::size_t done = 0; done < strip.count; done += kLongestStrip) {
      const Strip part{strip.first + done, std::min(kLongestStrip, strip.count - done)};
      if (!run_if_few(atom, part, out)) run_where_needed(*in_lanes_, part, out);
    }
    return;
  }
  const std::size_t half = strip.count / 2 / kWordBits * kWordBits;
  for (const Strip part : {Strip{strip.first, half}, Strip{strip.first + half, strip.count - half}}) {
    if (run_if_few(atom, part, out)) continue;
    if (const std::optional<bool> answer = decide(atom, part)) {
      std::fill_n(out + part.first / kWordBits, part.count / kWordBits, *answer ? kAllOnes : 0);
    } else {
      split(atom, part, out);
    }
  }
}

void AtomEvaluator::prepare_lanes(const Atom& atom) {
  const std::size_t strip_bytes = kLongestStrip * atom.lane_bytes;
  const std::size_t bytes = (atom.body.size() + atom.uniform.size()) * strip_bytes;
  if (lane_memory_.size() < bytes) lane_memory_ = Pages<std::byte>(bytes);
  std::byte* next = lane_memory_.data();
  for (const Register at : atom.uniform) {
    inputs_[at] = lanes_[at] = std::exchange(next, next + strip_bytes);
    fill_lanes(atom.lane_bytes, lanes_[at], kLongestStrip, registers_[at]);
  }
  for (const Register at : atom.body) inputs_[at] = lanes_[at] = std::exchange(next, next + strip_bytes);
}

const std::int32_t* AtomEvaluator::column(int slot, Strip strip) {
  assert(slot != kGrundySlot || results_.grundy != nullptr);
  if (slot < kOutcomeSlot) return frame_->column(slot, strip, scratch_.data());
  const Results& results = slot >= kFirstOtherSlot ? others_[slot - kFirstOtherSlot] : results_;
  if (slot != kOutcomeSlot && results.grundy != nullptr) return results.grundy + strip.first;
  for (std::size_t i = 0; i < strip.count; ++i) {
    scratch_[i] =
        static_cast<std::int32_t>(word_of(results.is_p, (strip.first + i) / kWordBits) >> (i % kWordBits) & 1);
  }
  return scratch_.data();
}

// Cells that do not matter count as not reached. So does padding, whose P and G belong to no position.
template <typename T>
void AtomEvaluator::run_call(Register at, Strip strip) {
  const Op op = program_[at].op;
  const Call& call = program_.call_of(program_[at]);
  const T* const reached = static_cast<const T*>(inputs_[call.operands[0]]);
  T* const out = static_cast<T*>(lanes_[at]);
  const bool varies = std::any_of(call.operands.begin() + 1, call.operands.end(),
                                  [&](Register input) { return program_[input].level > 0; });
  std::fill_n(out, strip.count, op == Op::kOpaqueFails ? 1 : 0);
  std::optional<T> answer;
  for (std::size_t word = 0; word < strip.count / kWordBits; ++word) {
    const std::size_t place = strip.first / kWordBits + word;
    for (Word left = word_of(care_, place) & cells_of_word(extent_, place % extent_.stride); left != 0;
         left &= left - 1) {
      const std::size_t lane = word * kWordBits + std::countr_zero(left);
      if (reached[lane] == 0) continue;
      if (varies || !answer) {
        for (const Register operand : call.operands) one_lane_[operand] = static_cast<const T*>(inputs_[operand])[lane];
        answer = static_cast<T>(machine_.call(op, call, one_lane_.data()));
      }
      out[lane] = *answer;
    }
  }
}

inline void AtomEvaluator::run_instruction(const Atom& atom, Register at, Strip strip) {
  const Instruction& next = program_[at];
  if (next.op == Op::kVariable) {
    const auto slot = static_cast<int>(next.value);
    const void* const narrow = atom.lane_bytes == 2 && slot < kMaxAxes ? frame_->narrow_column(slot, strip) : nullptr;
    inputs_[at] = narrow != nullptr ? narrow : lanes_[at];
    if (narrow == nullptr) load_lanes(atom.lane_bytes, lanes_[at], column(slot, strip), strip.count);
    if (const Int origin = atom.lane_bytes == 8 && slot < kMaxAxes ? frame_->column_origin(slot) : 0; origin != 0) {
      for (Int& lane : std::span(static_cast<Int*>(lanes_[at]), strip.count)) lane += origin;
    }
  } else if (is_call(next.op)) {
    if (atom.lane_bytes == 2) run_call<std::int16_t>(at, strip);
    if (atom.lane_bytes == 4) run_call<std::int32_t>(at, strip);
    if (atom.lane_bytes == 8) run_call<Int>(at, strip);
  } else {
    run_lanes({next.op, atom.lane_bytes, lanes_[at], inputs_[next.x], inputs_[next.y], inputs_[next.z],
               program_[next.y].level == 0, reads_list(next.op) ? &ConstantList::at(program_[next.y].value) : nullptr},
              strip.count);
  }
}

void AtomEvaluator::run_code(const Atom& atom, std::span<const Register> code, Strip strip) {
  for (const Register at : code) run_instruction(atom, at, strip);
}

void AtomEvaluator::run_strip(const Atom& atom, Strip strip, Word* out) {
  assert(strip.first % kWordBits == 0 && strip.count % kWordBits == 0 && strip.count <= kLongestStrip);
  if (strips_run_++ == 0) prepare_lanes(atom);
  // Hoisting costs about two rows, and intervals or masks may leave less than that to do.
  if (atom.unhoisted && !is_hoisted_ && strips_run_ > 2 + extent_.stride * kWordBits / kLongestStrip) hoist(atom);
  if (is_hoisted_) read_hoisted(atom, strip);
  for (std::size_t i = 0; i < atom.repeating.size(); ++i) {
    const std::size_t lane = i * (atom.period + kLongestStrip) + strip.first % atom.period;
    inputs_[atom.repeating[i]] = &periods_[lane * atom.lane_bytes];
  }
  run_code(atom, is_hoisted_ ? *atom.unhoisted : atom.body, strip);
  pack_lanes(atom.lane_bytes, out + strip.first / kWordBits, inputs_[atom.answer], strip.count);
}

}  // namespace bouton
