// What a job's claims read at other positions, as terms. Each read is a variable, which the checker fills in for a
// whole tile before it evaluates the claims:
//
// - A shift lies a fixed number of cells away, in one plane. It is copied by rows, or is another plane of the same
// tile.
// - Any other is gathered cell by cell, where the claim reaches it.
//
// A read counts as a possible error wherever it is no position, or is outside the bounds that the solver was given.
// There the scalar evaluator decides, so these terms only have to be right inside those bounds.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/lanes/conditions.h"
#include "core/table/kept_cells.h"
#include "verify/check/job.h"

namespace bouton {

struct OtherRead {
  Play play = Play::kNormal;
  bool is_grundy = false;
  SymbolicPosition target;
  std::optional<std::size_t> plane;  // if it is always the same
  std::optional<Term> cell;          // if the plane is, and the table is a box
  std::optional<Int> shift;
  Term reached = kTrue;  // unless it is a shift
  std::size_t slot = 0;  // counted from kFirstOtherSlot
  std::optional<std::size_t> valid_slot;
  Evaluation evaluation;
};

class OtherReads final : public OtherTerms {
 public:
  OtherReads(const Job& job, Grid& grid) : job_(job), grid_(grid), kept_(grid, job.grundy) {}

  // The reads that follow are of this claim, on this plane. Planes come in order.
  void start(std::size_t plane, std::size_t claim);
  Evaluation read(const SymbolicPosition& other, Question question, Term reached) override;
  void leave_to_scalar() override;

  [[nodiscard]] std::span<const OtherRead> on_plane(std::size_t plane) const;
  [[nodiscard]] std::size_t slot_count() const { return most_slots_; }
  [[nodiscard]] bool has_scalar_reads() const { return has_scalar_reads_; }

  // In cells, from a position to those that are read in its own convention.
  [[nodiscard]] Interval distances() const { return distances_; }
  // The first claim that needs more than the tile in hand.
  [[nodiscard]] std::optional<std::size_t> first_keeping_claim() const;
  // For a claim's path. Empty if it reads no other position.
  [[nodiscard]] std::string describe(std::size_t claim) const;
  [[nodiscard]] double seconds_for_cell() const;

  // Where the values come from. Whoever runs the job fills them.
  struct Sources {
    const KeptCells* own = nullptr;  // null if all reads are in the tile in hand
    const KeptCells* opposite = nullptr;
    OtherValue elsewhere;
  };
  Sources& sources() { return sources_; }
  [[nodiscard]] const Sources& sources() const { return sources_; }
  KeptCells& kept() { return kept_; }

 private:
  // From the cheapest.
  enum class Way { kNone, kSameTile, kShift, kGather, kScalar };
  struct Manner {
    Way way = Way::kNone;
    bool keeps = false;
  };

  Interval locate(OtherRead& read);
  Term is_in_table(const SymbolicPosition& other);
  Term new_variable(bool is_grundy);
  void note(Way way, Play play, Interval distances);

  const Job& job_;
  Grid& grid_;
  KeptCells kept_;
  Sources sources_;
  std::vector<std::vector<OtherRead>> planes_;
  std::vector<Manner> claims_;
  std::size_t claim_ = 0;
  std::size_t slots_ = 0;  // of the plane in hand
  std::size_t most_slots_ = 0;
  Interval distances_{0, 0};
  bool has_scalar_reads_ = false;
};

// Whether the piles are inside the bounds, given that none is negative.
Term within_bounds(Terms& terms, const Bounds& bounds, const std::vector<Term>& piles);

}  // namespace bouton
