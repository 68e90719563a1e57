#include "core/lanes/conditions.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace bouton {
namespace {

constexpr int kRecentBits = 13;
constexpr int kResidueDepth = 5;  // Conditions share their parts, so a deep search could take exponential time.
constexpr int kMostMasks = 2;  // For the same reason, a part that is asked for a third mask is evaluated on all cells.
constexpr std::uint64_t kFewCells = 2;
constexpr std::uint64_t kSparseMask = 16;  // one cell in this many
constexpr std::size_t kShortAtom = 8;

// Filling a list must cost little beside the cells that read it.
Int longest_list_for(const Framing& framing) {
  const auto cells = static_cast<Int>(framing.full.rows * framing.full.width);
  const bool has_many_tiles = framing.outer_axes > 0 || !framing.repeats;
  return std::min(has_many_tiles ? 16 * cells : cells / 4, Int{1} << 20);
}

Slots result_slots() { return (Slots().set() << kFirstOtherSlot).set(kOutcomeSlot).set(kGrundySlot); }

Framing with_results(Framing framing) {
  framing.varying |= result_slots();
  return framing;
}

}  // namespace

Conditions::Conditions(const Terms& terms, const Framing& framing)
    : terms_(terms),
      framing_(with_results(framing)),
      program_(terms, framing_.varying, framing_.row_slots, longest_list_for(framing)) {}

Condition Conditions::add(Term term) {
  const Condition condition = add_part(term);
  wholes_.insert(condition);
  return condition;
}

Condition Conditions::add_part(Term term) {
  if (const auto known = by_term_.find(term); known != by_term_.end()) return known->second;
  Part part = compile(term);
  part.reads_results = (terms_[term].slots & result_slots()).any();
  parts_.push_back(std::move(part));
  return by_term_[term] = static_cast<Condition>(parts_.size() - 1);
}

Conditions::Part Conditions::compile(Term term) {
  const Node& node = terms_[term];
  Part part;
  const auto varying_count = [&](Term operand) { return (terms_[operand].slots & framing_.varying).count(); };
  const bool is_connective = node.op == Op::kNot || node.op == Op::kAnd || node.op == Op::kOr || node.op == Op::kDiffer;
  if (is_connective && varying_count(term) > 0) {
    // The operands that are likeliest to be constant come first, since they may decide, and the costly ones last.
    std::vector<std::tuple<int, std::size_t, bool, Term>> order;
    for (const Term operand : node.operands) {
      const Condition added = add_part(operand);
      const Part& own = parts_[added];
      order.emplace_back(own.weight, varying_count(operand), own.uses_mask, operand);
      part.reads_cache |= own.reads_cache;
      part.uses_mask |= own.uses_mask;
      part.weight = std::max(part.weight, own.weight);
    }
    std::ranges::sort(order);
    part.kind = Part::Kind::kConnective;
    part.op = node.op;
    for (const auto& operand : order) part.operands.push_back(add_part(std::get<3>(operand)));
  } else if (node.op == Op::kVariable && result_slots()[node.value] && node.range == kTruthRange) {
    part.kind = Part::Kind::kOutcome;
    part.value = static_cast<Register>(node.value);
  } else if (part.value = program_.compile(term); program_[part.value].level == 0) {
    need_uniform(part.value);
  } else {
    part.kind = Part::Kind::kAtom;
    part.atom = make_atom(program_, part.value, (framing_.varying & ~result_slots()).count() == 1);
    part.reads_cache = part.is_cached = can_recur(part.atom);
    // A key with a number for each outer axis seldom recurs, so a long atom had better skip what it can.
    const bool seldom_recurs = part.atom.key.size() >= std::max<std::size_t>(framing_.outer_axes, 2);
    part.uses_mask = !part.is_cached || (seldom_recurs && part.atom.body.size() > kShortAtom);
    if (part.uses_mask) part.weight = part.atom.has_call ? 2 : static_cast<int>(part.atom.is_erratic);
    for (const Register input : part.atom.key) need_uniform(input);
  }
  return part;
}

void Conditions::need_uniform(Register value) {
  is_scheduled_.resize(program_.size());
  if (is_scheduled_[value]) return;
  for (const Register at : program_.needed_for({value})) {
    if (is_scheduled_[at] || program_[at].op == Op::kConstant) continue;
    is_scheduled_[at] = true;
    (program_[at].op == Op::kVariable ? uniform_variables_ : uniform_code_).push_back(at);
  }
}

// Whether another tile may have the same key. It will not if the key tells every outer coordinate.
bool Conditions::can_recur(const Atom& atom) const {
  if (!framing_.repeats || atom.reads_results || framing_.outer_axes == 0) return false;
  Slots told;
  for (const Register input : atom.key) {
    const Instruction& instruction = program_[input];
    const bool is_shift = instruction.op == Op::kAdd || instruction.op == Op::kSubtract;
    Register plain = input;
    if (is_shift && program_[instruction.x].op == Op::kConstant) plain = instruction.y;
    if (program_[plain].op == Op::kVariable && program_[plain].value < kMaxAxes) told.set(program_[plain].value);
  }
  return told.count() < framing_.outer_axes;
}

ConditionEvaluator::ConditionEvaluator(const Conditions& conditions, ScalarMachine& machine)
    : conditions_(conditions),
      machine_(machine),
      registers_(conditions.program_.registers()),
      atoms_(conditions.program_, machine, registers_),
      algebra_(conditions.framing_.full),
      known_(conditions.parts_.size()) {}

void ConditionEvaluator::start_tile(const Frame& frame, Int parameter) {
  tile_began_ = ++now_;
  algebra_.start_tile(frame.extent());
  atoms_.look_at(frame);
  for (const Register at : conditions_.uniform_variables_) {
    const auto slot = static_cast<int>(conditions_.program_[at].value);
    registers_[at] = slot == kParameterSlot ? parameter : frame.coordinate(slot, 0);
  }
  machine_.run(conditions_.program_, conditions_.uniform_code_, registers_.data());
}

void ConditionEvaluator::set_results(const Results& results, OtherResults others) {
  ++now_;
  is_p_ = results.is_p;
  others_ = others;
  atoms_.set_results(results, others);
}

inline Bits ConditionEvaluator::evaluate(Condition condition, const Bits& care) {
  const Conditions::Part& part = conditions_.parts_[condition];
  return part.kind == Conditions::Part::Kind::kAtom ? atom(condition, care) : connective(part, care);
}

Bits ConditionEvaluator::bits(Condition condition, const Bits& care) {
  using Kind = Conditions::Part::Kind;
  const Conditions::Part& part = conditions_.parts_[condition];
  if (part.kind == Kind::kUniform) return {nullptr, registers_[part.value] != 0};
  if (part.kind == Kind::kOutcome)
    return part.value == kOutcomeSlot ? is_p_ : others_[part.value - kFirstOtherSlot].is_p;
  if (part.uses_mask) return masked_bits(condition, care);
  Known& known = known_[condition];
  if (known.when < (part.reads_results ? now_ : tile_began_)) {
    known.bits = evaluate(condition, kAllCells);
    known.when = now_;
  }
  return known.bits;
}

Bits ConditionEvaluator::masked_bits(Condition condition, Bits care) {
  Known& known = known_[condition];
  const bool is_known = known.when >= (conditions_.parts_[condition].reads_results ? now_ : tile_began_);
  if (is_known && is_all(known.care)) return known.bits;
  if (is_none(care)) return kNoCells;
  // A mask may be the bits of P, which need not outlast their results.
  if (is_known && known.when == now_) {
    if (is_none(algebra_.both(care, complement(known.care)))) return known.bits;
    care = algebra_.either(care, known.care);
  }
  const int times = is_known ? known.times : 0;
  if (times >= kMostMasks) care = kAllCells;
  known = {now_, evaluate(condition, care), care, times + 1};
  return known.bits;
}

void ConditionEvaluator::fill_cache() {
  for (const Condition condition : conditions_.wholes_) fill_cache(condition);
  // Some were marked as known only so that they were visited once.
  tile_began_ = ++now_;
}

void ConditionEvaluator::fill_cache(Condition condition) {
  const Conditions::Part& part = conditions_.parts_[condition];
  if (!part.reads_cache) return;
  if (!part.reads_results) return void(bits(condition));
  if (std::exchange(known_[condition].when, now_) == now_) return;
  for (const Condition operand : part.operands) fill_cache(operand);
}

Bits ConditionEvaluator::connective(const Conditions::Part& part, const Bits& care) {
  Bits result = bits(part.operands[0], care);
  if (part.op == Op::kNot) return complement(result);
  for (std::size_t i = 1; i < part.operands.size(); ++i) {
    const Condition operand = part.operands[i];
    if (part.op == Op::kDiffer) {
      result = differ(result, operand, care);
      continue;
    }
    const bool is_and = part.op == Op::kAnd;
    if (is_and ? is_none(result) : is_all(result)) break;
    Bits open = kAllCells;
    if (conditions_.parts_[operand].uses_mask) {
      open = algebra_.both(care, is_and ? result : complement(result));
      if (is_none(open)) return is_and ? kNoCells : kAllCells;
    }
    const Bits next = bits(operand, open);
    result = is_and ? algebra_.both(result, next) : algebra_.either(result, next);
  }
  return result;
}

// What the condition comes to on this tile, once the connectives have dropped their constant operands.
ConditionEvaluator::Residue ConditionEvaluator::residue(Condition condition, int depth) {
  using Kind = Conditions::Part::Kind;
  const Conditions::Part& part = conditions_.parts_[condition];
  if (part.kind == Kind::kUniform) return {std::nullopt, registers_[part.value] != 0};
  if (part.kind != Kind::kConnective || part.op == Op::kDiffer || depth == 0) return {condition, false};
  if (part.op == Op::kNot) {
    const Residue operand = residue(part.operands[0], depth - 1);
    return {operand.condition, !operand.inverted};
  }
  const bool neutral = part.op == Op::kAnd;
  Residue left{std::nullopt, neutral};
  for (const Condition operand : part.operands) {
    const Residue next = residue(operand, depth - 1);
    if (!next.condition && next.inverted != neutral) return next;
    if (!next.condition) continue;
    if (left.condition) return {condition, false};
    left = next;
  }
  return left;
}

// Two lists are compared as they are, which is several times quicker than to spread one out on a tile.
Bits ConditionEvaluator::differ(const Bits& other, Condition condition, const Bits& care) {
  const Residue left = other.packed != nullptr ? residue(condition, kResidueDepth) : Residue{};
  if (left.condition && conditions_.parts_[*left.condition].is_cached) {
    const TileCache::Entry* const entry = recent_entry(*left.condition);
    if (entry != nullptr && entry->first == key_) {
      if (const auto rest = entry->second.differ(other, algebra_)) return left.inverted ? complement(*rest) : *rest;
    }
  }
  return algebra_.differ(other, bits(condition, care));
}

// Sets key_, and gives the place where an entry with that key was last seen. The key has all that the atom reads but
// the varying coordinates, which repeat from tile to tile; and an entry is made on the full tile, so it serves any
// extent.
const TileCache::Entry*& ConditionEvaluator::recent_entry(Condition condition) {
  key_.assign(1, condition);
  for (const Register input : conditions_.parts_[condition].atom.key) key_.push_back(registers_[input]);
  std::uint64_t hash = 0;
  for (const Int part : key_) hash = (hash + static_cast<std::uint64_t>(part)) * 0x9e3779b97f4a7c15U;
  recent_.resize(std::size_t{1} << kRecentBits);
  return recent_[hash >> (64 - kRecentBits)];
}

Bits ConditionEvaluator::atom(Condition condition, const Bits& care) {
  const Conditions::Part& part = conditions_.parts_[condition];
  const Extent& extent = algebra_.extent();
  const std::uint64_t cells = is_all(care) ? extent.rows * extent.width : count_cells(care, extent);
  const bool is_sparse = !is_all(care) && cells * kSparseMask < extent.rows * extent.width;
  const TileCache::Entry** recent = part.is_cached && !is_sparse ? &recent_entry(condition) : nullptr;
  if (recent != nullptr && *recent != nullptr && (*recent)->first == key_) return (*recent)->second.bits(algebra_);
  // An interval test costs more than a cell or two.
  if (is_all(care) || cells > kFewCells) {
    if (const std::optional<bool> answer = atoms_.decide(part.atom, extent)) return {nullptr, *answer};
  }

  TileCache& cache = conditions_.cache_;
  if (recent != nullptr && (*recent = cache.find(key_)) != nullptr) return (*recent)->second.bits(algebra_);
  const bool is_kept = recent != nullptr && !cache.is_full();
  Word* const words = algebra_.fresh_words();
  atoms_.evaluate(part.atom, is_kept ? conditions_.framing_.full : extent, is_kept ? kAllCells : care, words);
  if (is_kept) *recent = cache.add(key_, words, conditions_.framing_.full);
  return {words, false};
}

}  // namespace bouton
