#include "core/solve/push/inverse.h"

#include <cstdlib>
#include <set>

namespace bouton {
namespace {

constexpr Int kLongestStep = Int{1} << 24;
constexpr double kMaxListed = 1 << 26;

class Inverter {
 public:
  Inverter(const Piece& piece, const KeyFrame& frame, Terms& terms)
      : piece_(piece), frame_(frame), terms_(terms), keys_(frame.keys.size()) {
    for (std::size_t key = 0; key < keys_; ++key) source_.push_back(Affine::variable(keys_ + key));
    std::vector<Affine> renamed;
    for (std::size_t variable = 0; variable < piece.variable_count; ++variable) {
      renamed.push_back(variable < keys_ ? frame.axes[variable].with(source_) : Affine::variable(keys_ + variable));
      loops_.push_back(keys_ + variable);
    }
    for (const Affine& form : piece.system) system_.push_back(form.with(renamed));
    system_ = std::move(system_) + inside_region();
    for (const auto& [term, form] : piece.test_inputs)
      inputs_[static_cast<int>(terms[term].value)] = form.with(renamed);
    if (piece.amount) {
      innermost_ = keys_ + piece.amount->variable;
      stride_ = piece.amount->stride.with(renamed);
    }
    for (std::size_t key = 0; key < keys_; ++key)
      equations_.push_back(frame.keys[key].with(piece.target).with(renamed) - Affine::variable(key));
  }

  std::optional<Inverse> run(const CellIndex& index) {
    while (!equations_.empty()) solve_equation();
    if (!may_hold(system_ + frame_.region)) return std::nullopt;
    Inverse inverse;
    inverse.plane = piece_.plane;
    inverse.target_planes = piece_.target_planes;
    inverse.variable_count = keys_ + piece_.variable_count;
    inverse.keeps_first_key = !frame_.sorts && implies_zero(system_ + frame_.region, source_[0] - Affine::variable(0));
    inverse.may_keep_row = frame_.sorts || may_keep_row();
    drop_idle_loops();
    if (!frame_.sorts && !piece_.amount && piece_.tests.empty()) inverse.ray_key = take_ray();
    arrange_loops();
    add_tests(inverse);
    inverse.loops = LoopNest(system_, loops_, frame_.region);
    for (std::size_t key = 0; key < keys_; ++key) {
      inverse.step[key] = innermost_ ? source_[key][*innermost_] : 0;
      if (innermost_) source_[key] = source_[key].without(*innermost_);
      inverse.source.emplace_back(source_[key]);
      if (std::abs(inverse.step[key]) > kLongestStep) throw NoPieces("a move has numbers that are too large");
    }
    inverse.forgets_lane = sources_reading_lane() == 0 && !depends_on(keys_ - 1);
    if (!frame_.sorts && !inverse.ray_key && index.packing() == CellIndex::Packing::kBox) {
      inverse.place.emplace(source_, index.strides());
      inverse.place_step = index.place(inverse.step);
      inverse.ignores_lane =
          !inverse.may_keep_row && index.strides().back() == 1 && inverse.step[keys_ - 1] == 0 && ignores_lane();
      inverse.ignores_row = inverse.keeps_first_key && index.strides().back() == 1 && ignores_row(inverse.step);
    }
    if (piece_.amount && !piece_.amount->listed) {
      if (stride_[*innermost_] != 0) throw NoPieces("a move takes multiples of a pile that it changes");
      inverse.stride.emplace(stride_);
    }
    return inverse;
  }

 private:
  [[nodiscard]] Inequalities inside_region() const {
    Inequalities inside;
    for (const Affine& form : frame_.sources) inside.push_back(form.with(source_));
    return inside;
  }

  // Loops over the source's keys show rays and rows. But a test is tabulated by its binder, which then has to stay.
  void solve_equation() {
    const Affine form = std::move(equations_.back());
    equations_.pop_back();
    std::vector<std::size_t> candidates = loops_;
    if (piece_.tests.empty()) std::ranges::reverse(candidates);
    const auto unit = std::ranges::find_if(
        candidates, [&](std::size_t variable) { return std::abs(form[variable]) == 1 && variable != innermost_; });
    if (unit == candidates.end()) return void(system_ = std::move(system_) + equation(form, {}));
    const Affine value = -form[*unit] * form.without(*unit);
    for (std::vector<Affine>* forms : {&system_, &source_, &equations_}) {
      for (Affine& other : *forms) other = other.with(*unit, value);
    }
    for (auto& [slot, input] : inputs_) input = input.with(*unit, value);
    stride_ = stride_.with(*unit, value);
    std::erase(loops_, *unit);
  }

  [[nodiscard]] bool moves_source(std::size_t variable) const {
    return std::ranges::any_of(source_, [&](const Affine& key) { return key[variable] != 0; });
  }
  [[nodiscard]] bool is_tested(std::size_t variable) const {
    return std::ranges::any_of(inputs_, [&](const auto& input) { return input.second[variable] != 0; });
  }

  [[nodiscard]] bool may_keep_row() const {
    Inequalities same_row = system_ + frame_.region;
    for (std::size_t key = 0; key + 1 < keys_; ++key)
      same_row = std::move(same_row) + equation(source_[key], Affine::variable(key));
    return may_hold(std::move(same_row));
  }

  [[nodiscard]] std::ptrdiff_t sources_reading_lane() const {
    return std::ranges::count_if(source_, [&](const Affine& key) { return key[keys_ - 1] != 0; });
  }

  // Whether this key of the target has a say in which moves there are.
  [[nodiscard]] bool depends_on(std::size_t key) const {
    const auto is_given = [&](const Affine& form) { return form[key] == 0 || implies(frame_.region, form); };
    return is_tested(key) || stride_[key] != 0 || !std::ranges::all_of(system_, is_given);
  }

  [[nodiscard]] bool ignores_row(const Keys& step) const {
    for (std::size_t key = 0; key + 1 < keys_; ++key) {
      if (source_[key] != Affine::variable(key) || step[key] != 0 || source_.back()[key] != 0 || depends_on(key))
        return false;
    }
    return keys_ > 1;
  }

  [[nodiscard]] bool ignores_lane() const {
    return source_[keys_ - 1] == Affine::variable(keys_ - 1) && sources_reading_lane() == 1 && !depends_on(keys_ - 1);
  }

  // Of a variable that changes nothing, it only matters whether it has a value.
  void drop_idle_loops() {
    for (const std::size_t variable : std::vector(loops_)) {
      if (variable == innermost_ || moves_source(variable) || is_tested(variable) || stride_[variable] != 0) continue;
      bool is_exact = false;
      Inequalities rest = eliminate(system_, variable, &is_exact);
      if (!is_exact) continue;
      system_ = std::move(rest);
      std::erase(loops_, variable);
    }
  }

  std::optional<std::size_t> take_ray() {
    const Inequalities known = system_ + frame_.region;
    std::size_t key = 0;
    while (key + 1 < keys_ && implies_zero(known, source_[key] - Affine::variable(key))) ++key;
    const std::size_t variable = keys_ + key;
    const Affine is_later = source_[key] - Affine::variable(key) - 1;
    const auto reads_it = [&](const Affine& form) { return form[variable] != 0; };
    if (key + 1 == keys_ || source_[key] != Affine::variable(variable) ||
        std::ranges::count_if(source_, reads_it) > 1 || !implies(known, is_later))
      return std::nullopt;
    // The later keys must stay inside the table without the help of this one, and the earlier ones the target's.
    Inequalities others = system_ + inside_region();
    for (std::size_t earlier = 0; earlier < key; ++earlier)
      others = std::move(others) + equation(source_[earlier], Affine::variable(earlier));
    std::erase_if(others, reads_it);
    const Inequalities whole_ray = others + inside_region() + frame_.region + Inequalities{is_later};
    if (!std::ranges::all_of(system_, [&](const Affine& form) { return !reads_it(form) || implies(whole_ray, form); }))
      return std::nullopt;
    system_ = std::move(others);
    source_[key] = {};
    std::erase(loops_, variable);
    return key;
  }

  // The innermost loop should move the last keys, whose bits lie close together.
  void arrange_loops() {
    const auto first_moved = [&](std::size_t variable) {
      const auto key = std::ranges::find_if(source_, [&](const Affine& form) { return form[variable] != 0; });
      return key == source_.end() ? -1 : key - source_.begin();
    };
    std::ranges::stable_sort(loops_, {}, first_moved);
    for (const std::size_t variable : loops_) {
      if (!piece_.amount && (is_tested(variable) || !innermost_ || !is_tested(*innermost_))) innermost_ = variable;
    }
    std::stable_partition(loops_.begin(), loops_.end(), [&](std::size_t variable) { return variable != innermost_; });
  }

  void add_tests(Inverse& inverse) {
    std::vector<Term> on_run;
    std::vector<Term> on_value;
    std::set<std::size_t> others_read;
    for (const Term test : piece_.tests) {
      std::set<std::size_t> read;
      for (const auto& [slot, input] : inputs_) {
        for (std::size_t variable = 0; terms_[test].slots[slot] && variable < input.factors.size(); ++variable) {
          if (input[variable] != 0) read.insert(variable);
        }
      }
      const bool reads_value = innermost_ && read.erase(*innermost_) > 0;
      (reads_value ? on_value : on_run).push_back(test);
      if (reads_value) others_read.merge(read);
    }
    inverse.run_test.term = terms_.all(std::move(on_run));
    for (const auto& [slot, input] : inputs_) inverse.run_test.inputs.emplace(slot, input);
    const auto listed = piece_.amount ? piece_.amount->listed : nullptr;
    if (on_value.empty() && !listed) return;

    const Inequalities known = system_ + frame_.region;
    Inverse::Listing listing{range_under(known, Affine::variable(*innermost_)),
                             listed,
                             {terms_.all(std::move(on_value)), inverse.run_test.inputs},
                             std::nullopt};
    if (!others_read.empty()) listing.key = *others_read.begin();
    if (others_read.size() > 1 || listing.key.value_or(0) >= keys_ || (piece_.amount && !listed))
      throw NoPieces("a move has a condition that is not linear, on several things that vary");
    const auto lists =
        static_cast<double>(listing.key ? range_under(known, Affine::variable(*listing.key)).high + 1 : 1);
    if (lists * static_cast<double>(listed ? std::ssize(*listed) : listing.range.high - listing.range.low + 1) >
        kMaxListed)
      throw NoPieces("a move has a condition that is not linear, on too many values to tabulate");
    inverse.listing = std::move(listing);
  }

  const Piece& piece_;
  const KeyFrame& frame_;
  Terms& terms_;
  std::size_t keys_;
  std::vector<std::size_t> loops_;
  std::optional<std::size_t> innermost_;
  Inequalities system_;
  std::vector<Affine> equations_;  // each is 0
  std::vector<Affine> source_;
  std::map<int, Affine> inputs_;
  Affine stride_;
};

}  // namespace

std::optional<Inverse> invert(const Piece& piece, const KeyFrame& frame, const CellIndex& index, Terms& terms) {
  return Inverter(piece, frame, terms).run(index);
}

}  // namespace bouton
