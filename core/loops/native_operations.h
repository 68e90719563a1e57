// The operations of a program as x86-64 code. Each leaves its result in rax, or in the flags, and may use rcx and rdx.
#pragma once

#ifdef BOUTON_HAS_XBYAK
#include <xbyak/xbyak.h>

#include <map>
#include <optional>

#include "core/terms/program.h"

namespace bouton {

class NativeOperations : protected Xbyak::CodeGenerator {
 protected:
  // A truth value: that the last comparison passes this test, or that it does not.
  struct Flags {
    enum class Test { kEqual, kAtMost, kAtLeast };
    Test test = Test::kEqual;
    bool holds = true;
    Register left = 0;  // it is still in rax
  };

  explicit NativeOperations(const Program& program) : CodeGenerator(4096, Xbyak::AutoGrow), program_(program) {}

  // Whether the operation can start from its second operand.
  [[nodiscard]] static bool may_swap(Op op);
  // If not, it calls a function.
  [[nodiscard]] bool is_inline(const Instruction& instruction) const;

  // Returns something for a comparison. `in_rax` is what is there now, or 0.
  std::optional<Flags> compute(Instruction next, Register in_rax);
  void set_from(Flags flags);
  void jump_if(Flags flags, bool value, const Xbyak::Label& target);

  Xbyak::Address in_file(Register at) { return qword[file_ + at * sizeof(Int)]; }

  // Calls `use` with the value as an operand.
  template <typename Use>
  void with(Register at, Use use) {
    const auto home = homes_.find(at);
    home != homes_.end() ? use(home->second) : use(in_file(at));
  }
  void load(const Xbyak::Reg64& to, Register at) {
    with(at, [&](const Xbyak::Operand& from) { mov(to, from); });
  }
  void store(Register at) {
    with(at, [&](const Xbyak::Operand& to) { mov(to, rax); });
  }

  const Program& program_;
  const Xbyak::Reg64 file_ = rbx;
  std::map<Register, Xbyak::Reg64> homes_;  // the values that are not in the file

 private:
  void look_up(const ConstantList& list, Interval index);
  void combine(const Instruction& next, const Xbyak::Operand& y);
  bool divide_by_constant(const Instruction& next);
  void divide(const Instruction& next, const Xbyak::Operand& y);
  void divide_any();
};

}  // namespace bouton
#endif
