// The one mechanism that turns a condition into a tile of bits, for claims, hypotheses, guards, `require` and bounds.
//
// What does not vary on a tile is computed once, as a number. The connectives work on whole tiles of bits, and skip
// what a constant decides. The comparisons under them are atoms, which come from the cache or from the lanes.
//
// Each operand of an `and` or an `or` is given a mask of the cells that those before it have left open, and the lanes
// skip the others. The cache holds only whole tiles, which serve any mask.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/lanes/atom.h"
#include "core/lanes/tile_cache.h"

namespace bouton {

using Condition = std::uint32_t;

// Conditions compiled for one shape of tile. Add them all first; after that, threads may share it.
class Conditions {
 public:
  Conditions(const Terms& terms, const Framing& framing);

  Condition add(Term term);

  // An upper estimate of the bytes that evaluating takes, on this many threads.
  [[nodiscard]] double memory(int threads) const;
  // A rough estimate of the time that evaluating all of them takes.
  [[nodiscard]] double seconds_for_cell() const;
  // In a few words, how these are evaluated, and what makes that slow if something does.
  [[nodiscard]] std::string describe(std::vector<Condition> conditions, const RuleFile& rules) const;

 private:
  friend class ConditionEvaluator;

  struct Part {
    enum class Kind { kUniform, kOutcome, kAtom, kConnective };
    Kind kind = Kind::kUniform;
    Op op = Op::kAnd;
    Register value = 0;  // of a kOutcome, the slot
    std::vector<Condition> operands;
    Atom atom;
    bool is_cached = false;
    bool reads_cache = false;  // itself, or through its operands
    bool reads_results = false;
    bool uses_mask = false;  // it runs lanes on each tile, itself or through its operands
    int weight = 0;          // of those lanes: 1 if they are erratic, and 2 if they call
  };

  Condition add_part(Term term);
  Part compile(Term term);
  void need_uniform(Register value);
  [[nodiscard]] bool can_recur(const Atom& atom) const;
  [[nodiscard]] std::vector<double> shares_that_matter() const;

  const Terms& terms_;
  Framing framing_;
  Program program_;
  std::vector<Part> parts_;
  std::set<Condition> wholes_;  // those that were added
  std::unordered_map<Term, Condition> by_term_;
  std::vector<Register> uniform_variables_;
  std::vector<Register> uniform_code_;
  std::vector<bool> is_scheduled_;
  mutable TileCache cache_;
};

// Evaluates them on one tile after another. Each thread needs its own.
class ConditionEvaluator {
 public:
  ConditionEvaluator(const Conditions& conditions, ScalarMachine& machine);

  // `parameter` is the value of kParameterSlot. Bits of the tile before become invalid. If it throws
  // SlowFailure, only the conditions that were added before the first with a call can be used on this tile.
  void start_tile(const Frame& frame, Int parameter = 0);

  // Binds P and G, for the conditions that read them. Each of `others` may be filled in until one that reads it is
  // asked.
  void set_results(const Results& results, OtherResults others = {});

  // Outside `care`, the bits may be anything.
  Bits bits(Condition condition, const Bits& care = kAllCells);

  // Puts into the cache what the conditions need on this tile, as far as that does not depend on P and G.
  void fill_cache();

  BitAlgebra& algebra() { return algebra_; }

 private:
  struct Known {
    std::uint64_t when = 0;
    Bits bits;
    Bits care;
    int times = 0;  // that it was evaluated on this tile
  };

  // A condition or its opposite. Without one, it is all cells if inverted and none if not.
  struct Residue {
    std::optional<Condition> condition;
    bool inverted = false;
  };

  void fill_cache(Condition condition);
  Residue residue(Condition condition, int depth);
  Bits masked_bits(Condition condition, Bits care);
  Bits evaluate(Condition condition, const Bits& care);
  Bits connective(const Conditions::Part& part, const Bits& care);
  Bits differ(const Bits& other, Condition condition, const Bits& care);
  Bits atom(Condition condition, const Bits& care);
  const TileCache::Entry*& recent_entry(Condition condition);

  const Conditions& conditions_;
  ScalarMachine& machine_;
  std::vector<Int> registers_;
  AtomEvaluator atoms_;
  BitAlgebra algebra_;
  Bits is_p_;
  OtherResults others_;
  std::vector<Known> known_;
  std::uint64_t tile_began_ = 0;
  std::uint64_t now_ = 0;
  TileCache::Key key_;
  std::vector<const TileCache::Entry*> recent_;  // in front of the shared cache, which takes a lock
};

}  // namespace bouton
