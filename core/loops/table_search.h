// A search goes through the options of one cell, and looks each up in the table of the cells that are solved. It has
// three speeds: x86-64 code where that is possible, the same loops in an interpreter where not, and the scalar
// evaluator. The last is for statements that have no loops, and for a cell at which the loops are unsure.
#pragma once

#include <cstdint>
#include <memory>

#include "core/loops/move_loops.h"
#include "core/loops/seen_values.h"

namespace bouton {

enum class Goal {
  kFindP,       // stop at an option whose bit is set
  kFindOption,  // stop at any option
  kSeeValues,   // note the 32-bit Grundy value of each option
  kPlaceAll,    // only make sure that each option has a place
  kHandOver,    // only call OptionPlaces::index_at for each
};

struct TableForm {
  std::function<Lookup(const Family&)> lookup;
  // If not 0, the lookup's one value is an option's index in plane 0. Otherwise the OptionPlaces are asked.
  std::uint64_t plane_stride = 0;
  std::int32_t value_of_zero = 0;  // how a Grundy value of 0 is stored; one less stands for no position
};

// Where the table keeps the options of the cell in hand.
class OptionPlaces {
 public:
  static constexpr std::uint64_t kNowhere = UINT64_MAX;

  virtual ~OptionPlaces() = default;
  // Throws UnplannedMove if the option is outside the region, or is solved later.
  virtual std::uint64_t index_of(const Position& source, const Position& option) = 0;
  // For the planes of a leaf in turn, from `nth` = 0 on. Native code calls it, and no exception can pass through that.
  virtual std::uint64_t index_at(const MoveLoops::Leaf& /*leaf*/, std::size_t /*nth*/,
                                 const Int* /*registers*/) noexcept {
    return kNowhere;
  }
};

struct SearchInput {
  Int* registers = nullptr;
  void* table = nullptr;
  const Int* cell = nullptr;
  std::uint64_t index = 0;
  std::uint64_t end_index = 0;  // from here on, plane 0 of the table is not final
  SeenValues::Marks seen;
  OptionPlaces* places = nullptr;
};

class NativeCode {
 public:
  using Function = LoopResult (*)(const SearchInput*);
  virtual ~NativeCode() = default;
  [[nodiscard]] virtual Function function() const = 0;
};

using PlannedFamilies = std::vector<const PlannedFamily*>;

// The chosen families of each plane.
std::vector<PlannedFamilies> families_by_plane(const Plan& plan,
                                               const std::function<bool(const PlannedFamily&)>& is_chosen);

// The code for some families of one plane, which all threads share.
class TableSearch {
 public:
  TableSearch(Grid& grid, const PlannedFamilies& families, Goal goal, const TableForm& form);
  TableSearch(TableSearch&&) = delete;  // native code holds the addresses of the leaves

  [[nodiscard]] const MoveLoops& loops() const { return loops_; }

 private:
  friend class LoopDriver;

  const Grid& grid_;
  std::size_t plane_;
  Goal goal_;
  TableForm form_;
  MoveLoops loops_;
  std::unique_ptr<NativeCode> native_;
  std::vector<std::size_t> moves_;
  std::vector<std::size_t> moves_without_loops_;
};

// Null if this build, this machine or these loops do not allow it.
std::unique_ptr<NativeCode> compile_native(const MoveLoops& loops, Goal goal, const TableForm& form);

// Runs a search, for boxes and multisets alike. Each thread needs its own.
class LoopDriver {
 public:
  LoopDriver(const TableSearch& search, ScalarMachine& machine, OptionPlaces& places, void* table = nullptr);

  // Whether the goal stops at an option of the cell with these coordinates and this index.
  [[gnu::always_inline]] bool finds(std::span<const Int> cell, std::uint64_t index = OptionPlaces::kNowhere) {
    const LoopResult result = run_loops(cell, index, index);
    if (result == LoopResult::kUnsure) return evaluate(cell, search_.moves_);
    return result == LoopResult::kStopped ||
           (!search_.moves_without_loops_.empty() && evaluate(cell, search_.moves_without_loops_));
  }

  // The first half of `finds`, which leaves it to the caller if it is unsure.
  [[gnu::always_inline]] LoopResult run_loops(std::span<const Int> cell, std::uint64_t index, std::uint64_t end_index) {
    seen_.clear();
    const SearchInput input{registers_.data(), table_, cell.data(), index, end_index, seen_.marks(), &places_};
    return function_ != nullptr ? function_(&input) : interpret(input);
  }

  // As the last run left them.
  [[nodiscard]] Int value_of(Register at) const { return registers_[at]; }
  [[nodiscard]] const SeenValues& seen() const { return seen_; }

 private:
  LoopResult interpret(const SearchInput& input);
  bool evaluate(std::span<const Int> cell, std::span<const std::size_t> moves);
  bool stops_at(std::uint64_t index);

  const TableSearch& search_;
  NativeCode::Function function_;
  ScalarMachine& machine_;
  OptionPlaces& places_;
  void* table_;
  std::vector<Int> registers_;
  SeenValues seen_;
};

}  // namespace bouton
