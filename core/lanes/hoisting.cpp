// Most of a long atom reads only one of a tile's two directions. In `f(x - y) ^ f(x - z) ^ f(y - z)`, with rows y and
// lanes z, the first part is one number for each row, and the second is the same in every row.
#include <algorithm>
#include <cstring>
#include <set>

#include "core/lanes/atom.h"
#include "core/lanes/kernels.h"

namespace bouton {

void plan_hoisting(const Program& program, Atom& atom) {
  constexpr std::size_t kLeastSaved = 3;
  constexpr std::size_t kForColumn = 2;  // to make it, and to load it
  std::size_t saved = 0;
  std::vector<Register> others;
  std::set<Register> read{atom.answer};
  for (const Register at : atom.body) {
    if (program[at].change != Change::kEverywhere) continue;
    others.push_back(at);
    for (const Register operand : program.operands_of(at)) read.insert(operand);
  }
  for (const Register at : atom.body) {
    if (program[at].change == Change::kEverywhere) continue;
    Atom::Hoisted& own = program[at].change == Change::kAlongRows ? atom.along : atom.down;
    own.code.push_back(at);
    saved += program[at].op == Op::kVariable ? kForColumn : 1;
    if (read.contains(at)) own.outputs.push_back(at);
  }
  if (saved >= atom.down.outputs.size() + kLeastSaved) atom.unhoisted = std::move(others);
}

void AtomEvaluator::hoist(const Atom& atom) {
  const auto bytes = static_cast<std::size_t>(atom.lane_bytes);
  const std::size_t row_bits = extent_.stride * kWordBits;
  const auto keep = [&](const Atom::Hoisted& part, std::vector<std::byte>& kept, std::size_t length, Strip strip) {
    kept.resize(part.outputs.size() * length * bytes);
    for (std::size_t i = 0; i < part.outputs.size(); ++i)
      std::memcpy(&kept[(i * length + strip.first) * bytes], inputs_[part.outputs[i]], strip.count * bytes);
  };
  const std::size_t length = row_bits + kLongestStrip;
  for (std::size_t first = 0; first < length; first += kLongestStrip) {
    const Strip strip{first, std::min(kLongestStrip, length - first)};
    run_code(atom, atom.along.code, strip);
    keep(atom.along, along_, length, strip);
  }
  const std::size_t rows = words_for(extent_.rows) * kWordBits;
  for (std::size_t first = 0; first < rows; first += kLongestStrip) {
    const Strip strip{first, std::min(kLongestStrip, rows - first)};
    for (const Register at : atom.down.code) {
      if (program_[at].op != Op::kVariable) {
        run_code(atom, {&at, 1}, strip);
        continue;
      }
      for (std::size_t i = 0; i < strip.count; ++i) {
        const std::size_t bit = std::min(first + i, extent_.rows - 1) * row_bits;
        scratch_[i] = static_cast<std::int32_t>(frame_->coordinate(static_cast<int>(program_[at].value), bit));
      }
      load_lanes(atom.lane_bytes, lanes_[at], scratch_.data(), strip.count);
      inputs_[at] = lanes_[at];
    }
    keep(atom.down, down_, rows, strip);
  }
  is_hoisted_ = true;
}

void AtomEvaluator::read_hoisted(const Atom& atom, Strip strip) {
  const auto bytes = static_cast<std::size_t>(atom.lane_bytes);
  const std::size_t row_bits = extent_.stride * kWordBits;
  const std::size_t first_row = strip.first / row_bits;
  const std::size_t first_lane = strip.first % row_bits;
  for (std::size_t i = 0; i < atom.along.outputs.size(); ++i)
    inputs_[atom.along.outputs[i]] = &along_[(i * (row_bits + kLongestStrip) + first_lane) * bytes];
  const std::size_t rows = words_for(extent_.rows) * kWordBits;
  for (std::size_t i = 0; i < atom.down.outputs.size(); ++i) {
    auto* const lanes = static_cast<std::byte*>(lanes_[atom.down.outputs[i]]);
    for (std::size_t done = 0, row = first_row; done < strip.count; ++row) {
      const std::size_t count = std::min(row_bits - (done == 0 ? first_lane : 0), strip.count - done);
      repeat_lane(atom.lane_bytes, lanes + done * bytes, &down_[(i * rows + row) * bytes], count);
      done += count;
    }
  }
}

}  // namespace bouton
