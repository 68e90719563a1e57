#include "verify/check/other_reader.h"

#include <algorithm>

#include "verify/check/tile_claims.h"

namespace bouton {

OtherReader::OtherReader(const OtherReads& reads, const Job& job, Grid& grid, const Framing& framing,
                         ScalarMachine& machine)
    : reads_(reads),
      job_(job),
      grid_(grid),
      machine_(machine),
      tile_bits_(framing.full.rows * framing.full.stride * kWordBits),
      slots_(reads.slot_count()),
      values_(slots_.size()),
      gathers_(grid.plane_count()) {
  const SymbolicEvaluator constants = grid.evaluator_at({});
  for (std::size_t plane = 0; plane < gathers_.size(); ++plane) {
    for (const OtherRead& read : reads.on_plane(plane)) {
      Gather& own = gathers_[plane].emplace_back();
      if (read.cell && !read.shift) own.formulas.emplace_back(grid.terms(), *read.cell);
      if (read.cell || read.shift) continue;
      own.position.piles.resize(read.target.piles.size());
      for (const Term pile : read.target.piles) own.formulas.emplace_back(grid.terms(), pile);
      for (const Symbolic& state : read.target.state) {
        own.position.state.push_back(state.is_list ? constants.to_value(state).value() : Value(0));
        if (!state.is_list) own.formulas.emplace_back(grid.terms(), state.term);
      }
    }
  }
}

std::int32_t* OtherReader::values_of(std::size_t slot) {
  if (values_[slot].size() == 0) values_[slot] = Pages<std::int32_t>(tile_bits_);
  return values_[slot].data();
}

void OtherReader::fill(std::size_t plane, std::size_t index, Bits cells, BitAlgebra& algebra) {
  const OtherRead& read = reads_.on_plane(plane)[index];
  read.shift ? shift(read, algebra) : gather(read, gathers_[plane][index], plane, cells, algebra);
}

void OtherReader::shift(const OtherRead& read, BitAlgebra& algebra) {
  const std::size_t plane = *read.plane;
  Results& results = slots_[read.slot];
  if (read.play == job_.play && read.shift == 0) {
    results = {tile_->results[plane].is_p, read.is_grundy ? tile_->results[plane].grundy : nullptr};
    if (read.valid_slot) slots_[*read.valid_slot] = {tile_->valid[plane]};
    return;
  }
  const KeptCells& kept = *(read.play == job_.play ? reads_.sources().own : reads_.sources().opposite);
  const auto bits_of = [&](KeptCells::Set set) {
    Word* const words = algebra.fresh_words();
    kept.read(set, plane, tile_->cursor, *read.shift, words);
    return Bits{words, false};
  };
  results = read.is_grundy ? Results{kNoCells, values_of(read.slot)} : Results{bits_of(KeptCells::Set::kP)};
  if (read.is_grundy) kept.read_values(plane, tile_->cursor, *read.shift, values_of(read.slot));
  if (read.valid_slot) slots_[*read.valid_slot] = {bits_of(KeptCells::Set::kValid)};
}

void OtherReader::gather(const OtherRead& read, Gather& own, std::size_t plane, Bits cells, BitAlgebra& algebra) {
  const Extent& extent = tile_->cursor.extent();
  Word* const is_p = algebra.fresh_words();
  Word* const valid = algebra.fresh_words();
  std::int32_t* const values = read.is_grundy ? values_of(read.slot) : nullptr;
  write_bits(is_p, kNoCells, extent);
  write_bits(valid, kNoCells, extent);
  for_each_cell(cells, extent, [&](std::size_t bit) {
    const std::optional<Int> found = gather_one(read, own, plane, bit);
    if (!found) return;
    valid[bit / kWordBits] |= Word{1} << bit % kWordBits;
    is_p[bit / kWordBits] |= Word{*found == 0} << bit % kWordBits;
    if (values != nullptr) values[bit] = static_cast<std::int32_t>(*found);
  });
  slots_[read.slot] = {{is_p, false}, values};
  slots_[*read.valid_slot] = {{valid, false}};
}

std::optional<Int> OtherReader::gather_one(const OtherRead& read, Gather& own, std::size_t plane, std::size_t bit) {
  auto formula = own.formulas.begin();
  const auto next = [&] {
    return formula++->at(machine_, [&](int slot) {
      if (slot < kMaxAxes) return tile_->cursor.coordinate(slot, bit);
      if (slot == kOutcomeSlot) return Int{has_bit(tile_->results[plane].is_p, bit)};
      return value_at(slot == kGrundySlot ? tile_->results[plane] : slots_[slot - kFirstOtherSlot], bit);
    });
  };
  if (read.cell) return at({*read.plane, static_cast<std::uint64_t>(next())}, read.play);
  Position& position = own.position;
  std::ranges::generate(position.piles, next);
  for (std::size_t state = 0; state < position.state.size(); ++state) {
    if (position.state[state].is_list()) continue;
    const Int number = next();
    if (job_.game.rules->states[state].is_pointer && (number < 1 || number > job_.game.piles)) return std::nullopt;
    position.state[state] = Value(number);
  }
  if (job_.game.sorted) sort_position(job_.game, position);
  return find(position, read.play);
}

std::optional<Int> OtherReader::at(Address address, Play play) const {
  const OtherReads::Sources& sources = reads_.sources();
  if (play != job_.play) return sources.opposite != nullptr ? sources.opposite->at(address) : std::nullopt;
  const Cursor& cursor = tile_->cursor;
  if (sources.own == nullptr) {
    const std::optional<std::size_t> bit = bit_of_cell(cursor, address.cell);
    if (!bit || !has_bit(tile_->valid[address.plane], *bit)) return std::nullopt;
    const Results& results = tile_->results[address.plane];
    return results.grundy != nullptr ? Int{results.grundy[*bit]} : Int{!has_bit(results.is_p, *bit)};
  }
  const Int distance = static_cast<Int>(address.cell) - static_cast<Int>(cursor.first_cell());
  const auto last = static_cast<Int>((cursor.extent().rows - 1) * cursor.row_cells() + cursor.extent().width - 1);
  const bool is_kept = reads_.distances().low <= distance && distance <= last + reads_.distances().high;
  return is_kept ? sources.own->at(address) : std::nullopt;
}

// A solver may leave out cells beyond its bounds, even where the region has them.
std::optional<Int> OtherReader::find(const Position& position, Play play) const {
  if (!contains(grid_.bounds(), position.piles)) return std::nullopt;
  const std::optional<Address> address = grid_.addressing().locate(position);
  return address ? at(*address, play) : std::nullopt;
}

Int OtherReader::value(const Position& position, Question question) const {
  const std::optional<Int> found = find(position, question.play.value_or(job_.play));
  return found ? *found : reads_.sources().elsewhere(position, question);
}

}  // namespace bouton
