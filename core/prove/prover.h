// Decides claims for piles of every size. docs/proofs.md says what a proof rests on.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/base/function_ref.h"
#include "core/prove/finding.h"

namespace bouton::proof {

struct Confinement {
  std::vector<Int> max;
  Int total = 0;
};

// The prover knows no solver, and asks for tables here. Each gives nothing if it would take more than `seconds`.
struct Tables {
  using Visit = FunctionRef<void(const Position&, Int grundy)>;

  // Visits the positions whose piles are all below `side`; without values, only those that are P.
  std::function<bool(Play play, bool has_values, Int side, double seconds, Visit visit)> sample;

  // Checks the claim on all positions inside the bounds, as if there were no others.
  std::function<std::optional<Finding>(const Claim& claim, const Confinement& bounds, double seconds)> check;
};

struct Effort {
  double seconds = 60;
  bool uses_tables = true;
  bool writes_script = false;
};

class Prover {
 public:
  // With `is_any_count`, Game::piles is ignored, and no param may depend on it.
  Prover(Game game, bool is_any_count, std::uint64_t memory, Tables tables);
  ~Prover();
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;

  // Throws InputError if a rule or the claim is an error at some position, or play can return to one.
  Finding decide(const Claim& claim, const Effort& effort);

  // Whether the last proof agrees that the position has this value. It is for a fixed pile count.
  bool agrees(const Position& position, Int grundy);

 private:
  class Search;
  std::function<std::unique_ptr<Search>()> new_search_;
  std::unique_ptr<Search> search_;
};

}  // namespace bouton::proof
