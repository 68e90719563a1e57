// Move loops as x86-64 code. Each step becomes a few instructions; a value that only the next step reads stays in rax,
// the busiest others of a nest of loops in processor registers, and the rest in the register file that the interpreter
// uses.
#include "core/loops/table_search.h"

#ifdef BOUTON_HAS_XBYAK
#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include "core/lanes/kernels.h"
#include "core/loops/native_operations.h"

namespace bouton {
namespace {

using Step = MoveLoops::Step;

std::uint64_t place_of(const SearchInput& input, const MoveLoops::Leaf& leaf, std::size_t nth) {
  return input.places->index_at(leaf, nth, input.registers);
}

class Assembler final : public NativeCode, private NativeOperations {
 public:
  Assembler(const MoveLoops& loops, Goal goal, const TableForm& form)
      : NativeOperations(loops.program()),
        loops_(loops),
        goal_(goal),
        plane_stride_(form.plane_stride),
        value_of_zero_(form.value_of_zero),
        labels_(loops.steps().size() + 1),
        is_target_(labels_.size()),
        is_passed_on_(labels_.size()) {
    setDefaultJmpNEAR(true);
    find_flow();
    for (const Xbyak::Reg64& saved : saved_) push(saved);
    mov(input_, rdi);
    mov(file_, ptr[input_ + offsetof(SearchInput, registers)]);
    mov(table_, ptr[input_ + offsetof(SearchInput, table)]);
    read_inputs();
    for (std::size_t at = 0, nest_end = 0; at < loops.steps().size(); ++at) {
      const Step& step = loops.steps()[at];
      if (at == nest_end) homes_.clear();
      if (at >= nest_end && step.kind == Step::Kind::kEnter) choose_homes(at, nest_end = step.jump);
      if (is_target_[at]) {
        L(labels_[at]);
        in_rax_ = 0;
      }
      emit(at);
    }
    leave_with(labels_.back(), LoopResult::kFinished);
    leave_with(unsure_, LoopResult::kUnsure);
    leave_with(stopped_, LoopResult::kStopped);
    readyRE();
  }

  [[nodiscard]] Function function() const override { return getCode<Function>(); }

 private:
  [[nodiscard]] std::vector<Register> operands_of(const Step& step) const {
    if (step.kind == Step::Kind::kCompute) return program_.operands_of(step.at);
    if (step.kind == Step::Kind::kVisit) return loops_.leaf(step).values;
    return {step.at, step.low, step.high};
  }

  // The operand that the step can take from the one before it. Register 0 stands for none, and is never computed.
  [[nodiscard]] bool takes_from_rax(const Step& step, Register value) const {
    if (step.kind == Step::Kind::kVisit) return plane_stride_ != 0 && loops_.leaf(step).values[0] == value;
    if (step.kind != Step::Kind::kCompute)
      return step.kind == Step::Kind::kSkipUnless || step.kind == Step::Kind::kUnsureIf;
    const Instruction& next = program_[step.at];
    return is_inline(next) && (next.x == value || (next.y == value && may_swap(next.op)));
  }

  // A value is computed once for all families, or once in each before all that read it. So a read belongs to the last
  // step that computed it.
  void find_flow() {
    const std::vector<Step>& steps = loops_.steps();
    for (const Step& step : steps) is_target_[step.jump] = true;
    std::vector<std::size_t> computed_at(program_.size(), steps.size());
    std::vector<int> reads(steps.size() + 1);
    for (std::size_t at = 0; at < steps.size(); ++at) {
      for (const Register value : operands_of(steps[at])) {
        const std::size_t source = computed_at[value];
        is_passed_on_[source] =
            ++reads[source] == 1 && source + 1 == at && !is_target_[at] && takes_from_rax(steps[at], value);
      }
      if (steps[at].kind == Step::Kind::kCompute) computed_at[steps[at].at] = at;
    }
  }

  // For one nest of loops, outside which nothing reads what varies in it. The variables come first, since they are read
  // the most, and then the values of the inner loops.
  void choose_homes(std::size_t first, std::size_t end) {
    std::vector<Xbyak::Reg64> free{r13, r14, r15};
    const std::vector<Step>& steps = loops_.steps();
    const auto calls_out = [&](const Step& step) {
      if (step.kind == Step::Kind::kVisit) return asks_for_places();
      return step.kind == Step::Kind::kCompute && !is_inline(program_[step.at]);
    };
    if (std::ranges::none_of(std::span(steps).subspan(first, end - first), calls_out))
      free.insert(free.end(), {rsi, rdi, r8, r9, r10, r11});
    for (const Step::Kind kind : {Step::Kind::kEnter, Step::Kind::kCompute}) {
      for (std::size_t at = end; at-- > first && !free.empty();) {
        if (steps[at].kind != kind || is_passed_on_[at] || program_[steps[at].at].level == 0) continue;
        homes_.emplace(steps[at].at, free.back());
        free.pop_back();
      }
    }
  }

  void read_inputs() {
    mov(rcx, ptr[input_ + offsetof(SearchInput, cell)]);
    for (const auto& [slot, at] : loops_.inputs()) {
      mov(rax, ptr[rcx + slot * sizeof(Int)]);
      store(at);
    }
    if (!loops_.index_input()) return;
    mov(rax, ptr[input_ + offsetof(SearchInput, index)]);
    store(*loops_.index_input());
  }

  void leave_with(Xbyak::Label& label, LoopResult result) {
    L(label);
    mov(eax, static_cast<std::uint32_t>(result));
    std::for_each(saved_.rbegin(), saved_.rend(), [&](const Xbyak::Reg64& saved) { pop(saved); });
    ret();
  }

  void emit(std::size_t at) {
    const Step& step = loops_.steps()[at];
    const Register in_rax = std::exchange(in_rax_, 0);
    switch (step.kind) {
      case Step::Kind::kCompute:
        return emit_compute(at, in_rax);
      case Step::Kind::kEnter:
      case Step::Kind::kRepeat:
        return count(step);
      case Step::Kind::kSkipUnless:
      case Step::Kind::kUnsureIf:
        in_rax_ = in_rax;
        return branch(step, in_rax == step.at && in_rax != 0);
      case Step::Kind::kVisit:
        return visit(loops_.leaf(step), in_rax);
    }
  }

  void emit_compute(std::size_t at, Register in_rax) {
    const Register result = loops_.steps()[at].at;
    if (flags_) {
      flags_->holds = !flags_->holds;
      in_rax_ = in_rax;
      return;
    }
    if (const std::optional<Flags> flags = compute(program_[result], in_rax)) {
      if (only_decides(at)) {
        flags_ = flags;
        in_rax_ = flags->left;
        return;
      }
      set_from(*flags);
    }
    if (!is_passed_on_[at]) store(result);
    in_rax_ = result;
  }

  // The ends of a compiled loop are far from overflow. The file has the variable too, for whoever sees the loop stop.
  void count(const Step& step) {
    const bool has_home = homes_.contains(step.at);
    const Xbyak::Reg64 variable = has_home ? homes_.at(step.at) : rax;
    if (step.kind == Step::Kind::kEnter || !has_home)
      load(variable, step.kind == Step::Kind::kEnter ? step.low : step.at);
    if (step.kind == Step::Kind::kRepeat) inc(variable);
    mov(in_file(step.at), variable);
    with(step.high, [&](const Xbyak::Operand& high) { cmp(variable, high); });
    step.kind == Step::Kind::kEnter ? jg(labels_[step.jump]) : jle(labels_[step.jump]);
  }

  // Whether the value goes straight to a branch, at most through a `not`.
  [[nodiscard]] bool only_decides(std::size_t at) const {
    if (!is_passed_on_[at]) return false;
    const Step& next = loops_.steps()[at + 1];
    if (next.kind != Step::Kind::kCompute) return next.kind != Step::Kind::kVisit;
    return program_[next.at].op == Op::kNot && only_decides(at + 1);
  }

  void branch(const Step& step, bool has_operand) {
    if (!flags_) {
      has_operand ? test(rax, rax) : with(step.at, [&](const Xbyak::Operand& condition) { cmp(condition, 0); });
      flags_ = Flags{Flags::Test::kEqual, false};
    }
    const bool is_unsure = step.kind == Step::Kind::kUnsureIf;
    const Xbyak::Label& target = is_unsure ? unsure_ : labels_[step.jump];
    jump_if(*flags_, is_unsure, target);
    flags_.reset();
  }

  [[nodiscard]] bool asks_for_places() const {
    return plane_stride_ == 0 && (goal_ == Goal::kFindP || goal_ == Goal::kSeeValues || goal_ == Goal::kHandOver);
  }

  void visit(const MoveLoops::Leaf& leaf, Register in_rax) {
    if (goal_ == Goal::kPlaceAll) return;
    if (plane_stride_ != 0) {
      if (in_rax == 0 || in_rax != leaf.values[0]) load(rax, leaf.values[0]);
      cmp(rax, ptr[input_ + offsetof(SearchInput, end_index)]);
      jae(unsure_);
    }
    if (goal_ == Goal::kFindOption) return jmp(stopped_);
    for (std::size_t nth = 0; nth < leaf.planes.size(); ++nth) {
      if (asks_for_places()) ask_for_place(leaf, nth);
      if (goal_ == Goal::kFindP) test_for_p(leaf.planes[nth]);
      if (goal_ == Goal::kSeeValues) see_value(leaf.planes[nth]);
    }
  }

  void ask_for_place(const MoveLoops::Leaf& leaf, std::size_t nth) {
    for (const Register at : leaf.values) {
      if (homes_.contains(at)) mov(in_file(at), homes_.at(at));
    }
    mov(rdi, input_);
    mov(rsi, reinterpret_cast<std::uintptr_t>(&leaf));
    mov(rdx, nth);
    mov(rax, reinterpret_cast<std::uintptr_t>(&place_of));
    call(rax);
    cmp(rax, -1);
    je(unsure_);
  }

  void test_for_p(std::size_t plane) {
    mov(rcx, rax);
    shr(rcx, 6);
    if (plane * plane_stride_ > 0) {
      mov(rdx, plane * plane_stride_ / kWordBits);
      add(rcx, rdx);
    }
    mov(rcx, ptr[table_ + rcx * sizeof(Word)]);
    bt(rcx, rax);
    jc(stopped_);
  }

  void see_value(std::size_t plane) {
    constexpr std::size_t kSeen = offsetof(SearchInput, seen);
    Xbyak::Label no_position;
    mov(rcx, plane * plane_stride_);
    add(rcx, rax);
    movsxd(rcx, dword[table_ + rcx * sizeof(std::int32_t)]);
    sub(rcx, value_of_zero_);
    js(no_position);
    cmp(rcx, ptr[input_ + kSeen + offsetof(SeenValues::Marks, size)]);
    jae(unsure_);
    shl(rcx, 3);
    add(rcx, ptr[input_ + kSeen + offsetof(SeenValues::Marks, marks)]);
    mov(rdx, ptr[input_ + kSeen + offsetof(SeenValues::Marks, mark)]);
    mov(ptr[rcx], rdx);
    L(no_position);
  }

  const MoveLoops& loops_;
  Goal goal_;
  std::uint64_t plane_stride_;
  std::int32_t value_of_zero_;
  const Xbyak::Reg64 input_ = rbp;
  const Xbyak::Reg64 table_ = r12;
  // An odd number of them, which aligns the stack for calls.
  const std::vector<Xbyak::Reg64> saved_{rbx, rbp, r12, r13, r14, r15, rcx};
  std::vector<Xbyak::Label> labels_;
  std::vector<bool> is_target_;     // of a jump
  std::vector<bool> is_passed_on_;  // in rax or in the flags, to the one step that reads it
  std::optional<Flags> flags_;      // a truth value that waits for a branch
  Register in_rax_ = 0;             // 0 for none
  Xbyak::Label unsure_;
  Xbyak::Label stopped_;
};

}  // namespace

std::unique_ptr<NativeCode> compile_native(const MoveLoops& loops, Goal goal, const TableForm& form) {
  // The scalar evaluator may throw, and an exception cannot pass through this code.
  const auto may_throw = [&](const Step& step) {
    return step.kind == Step::Kind::kCompute && is_call(loops.program()[step.at].op);
  };
  const std::vector<Step>& steps = loops.steps();
  if (is_portable_instruction_set() || std::any_of(steps.begin(), steps.end(), may_throw)) return nullptr;
  try {
    return std::make_unique<Assembler>(loops, goal, form);
  } catch (const Xbyak::Error&) {
    return nullptr;  // Some systems forbid making memory executable.
  }
}

}  // namespace bouton
#else
namespace bouton {

std::unique_ptr<NativeCode> compile_native(const MoveLoops&, Goal, const TableForm&) { return nullptr; }

}  // namespace bouton
#endif
