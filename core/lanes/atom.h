// An atom is a comparison that varies across a tile. It is evaluated on strips of narrow lanes, and a strip is skipped
// when intervals already decide it, or when none of its cells matters. A few lone cells are done one by one.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/lanes/frame.h"
#include "core/terms/scalar_machine.h"

namespace bouton {

struct Atom {
  std::vector<Register> body;      // the instructions that vary, with the answer last
  std::vector<Register> uniform;   // what they read that does not, constants included
  std::vector<Register> key;       // the same without constants: tiles that agree on these have the same bits
  int lane_bytes = 8;              // the narrowest lanes that hold every value
  std::size_t shortest_split = 0;  // no shorter strip is worth an interval test
  bool reads_results = false;      // it reads P or G
  bool has_call = false;
  bool is_erratic = false;  // intervals will seldom decide it
  Register answer = 0;

  // Remainders of a coordinate repeat along a row. Their values are then worked out for one period, and only the rest
  // of the atom runs in lanes.
  std::shared_ptr<const Atom> rest;
  std::size_t period = 0;
  std::vector<Register> repeating;  // in the rest: what it reads of those values

  // What changes only along rows, or only down them, is worked out for one row or one column of the tile.
  struct Hoisted {
    std::vector<Register> code;
    std::vector<Register> outputs;  // what the other instructions read of it
  };
  Hoisted along;
  Hoisted down;
  std::optional<std::vector<Register>> unhoisted;  // the other instructions, if that saves enough
};

// In `program`, level 0 is uniform and level 1 varies.
Atom make_atom(const Program& program, Register answer, bool has_one_coordinate);

void plan_hoisting(const Program& program, Atom& atom);

// Whether the instruction has no vector form, and is not a call.
bool is_lane_by_lane(const Program& program, Register at);

// What the solver found on a tile.
struct Results {
  Bits is_p;
  const std::int32_t* grundy = nullptr;  // for each bit, if Grundy values were computed
};

// For each slot from kFirstOtherSlot on. A slot for a truth value has only `is_p`, and any other only `grundy`.
using OtherResults = std::span<const Results>;

inline Int value_at(const Results& other, std::size_t bit) {
  return other.grundy != nullptr ? Int{other.grundy[bit]} : Int{has_bit(other.is_p, bit)};
}

class AtomEvaluator {
 public:
  // `registers` holds the uniform values of the tile in hand.
  AtomEvaluator(const Program& program, ScalarMachine& machine, const std::vector<Int>& registers);

  void look_at(const Frame& frame) { frame_ = &frame; }
  void set_results(const Results& results, OtherResults others) {
    results_ = results;
    others_ = others;
  }

  // The atom's value, if intervals show that it is the same on the whole extent.
  std::optional<bool> decide(const Atom& atom, const Extent& extent);
  // Leaves any value outside `care`.
  void evaluate(const Atom& atom, const Extent& extent, Bits care, Word* out);

 private:
  std::optional<bool> decide(const Atom& atom, Strip strip);
  void split(const Atom& atom, Strip strip, Word* out);
  void prepare_lanes(const Atom& atom);
  void run_strip(const Atom& atom, Strip strip, Word* out);
  void run_code(const Atom& atom, std::span<const Register> code, Strip strip);
  void run_instruction(const Atom& atom, Register at, Strip strip);
  const std::int32_t* column(int slot, Strip strip);
  template <typename T>
  void run_call(Register at, Strip strip);
  void run_where_needed(const Atom& atom, Strip strip, Word* out);
  void prepare_periods(const Atom& atom);
  bool run_cell(const Atom& atom, std::size_t bit);
  bool run_if_few(const Atom& atom, Strip strip, Word* out);
  // In hoisting.cpp.
  void hoist(const Atom& atom);
  void read_hoisted(const Atom& atom, Strip strip);

  const Program& program_;
  ScalarMachine& machine_;
  const std::vector<Int>& registers_;
  const Frame* frame_ = nullptr;
  Results results_;
  OtherResults others_;
  Extent extent_;
  Bits care_;
  const Atom* in_lanes_ = nullptr;  // the atom in hand, or its rest
  std::vector<std::byte> periods_;
  std::vector<Interval> ranges_;
  std::vector<void*> lanes_;         // for each register of the atom in hand
  std::vector<const void*> inputs_;  // where its values are: there, or in the frame
  std::size_t strips_run_ = 0;       // of the atom in hand, on this tile
  bool is_hoisted_ = false;
  std::vector<std::byte> along_;  // for each output, a row and a strip more
  std::vector<std::byte> down_;   // for each output, a lane for each row
  Pages<std::byte> lane_memory_;
  double cell_share_ = 0;  // of the tile
  std::vector<std::int32_t> scratch_;
  std::vector<Int> one_lane_;
};

}  // namespace bouton
