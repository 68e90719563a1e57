// Any number of piles. The one under the pointer is kept exact, and the others are counted by classes of sizes. All
// that rules and claims can ask about those is how many meet some condition, and each condition is shown to be the same
// throughout each class. If it is not, the classes are split, and all translation starts again.
#pragma once

#include <exception>
#include <map>
#include <vector>

#include "core/prove/logic/decider.h"
#include "core/prove/logic/terms.h"

namespace bouton::proof {

struct Logic {
  explicit Logic(std::uint64_t memory) : budget(memory) {}

  Budget budget;
  Formulas formulas{budget};
  Terms terms{formulas};
  Decider decider{formulas};
};

// A number in a position, and the same after a move.
struct Coordinate {
  Variable now;
  Variable next;

  static Coordinate make(Formulas& formulas) { return {formulas.new_variable(), formulas.new_variable()}; }
  auto operator<=>(const Coordinate&) const = default;
};

// The sizes 0, 1, 2, ... in parts, each a formula about `size`.
struct Partition {
  Variable size;
  std::vector<Formula> parts = {kTrue};

  // Throws OutOfReach if that makes too many.
  void split(Logic& logic, Formula cut);
};

// The partition has changed, and whatever was made with it is void.
struct Refined : std::exception {};

class Classes : public Crowd {
 public:
  struct Class {
    Formula sizes;
    Big least;
    Coordinate count;
  };

  Classes(Logic& logic, Partition& partition);

  Term count(Variable pile, Formula condition) override;

  [[nodiscard]] const std::vector<Class>& all() const { return classes_; }
  [[nodiscard]] Variable size() const { return size_; }
  [[nodiscard]] Formula has(const Class& own, Variable pile) const {
    return logic_.formulas.renamed(own.sizes, {{size_, pile}});
  }

 private:
  Logic& logic_;
  Partition& partition_;
  Variable size_;
  std::vector<Class> classes_;
  std::map<std::pair<Variable, Formula>, Term> counts_;
};

}  // namespace bouton::proof
