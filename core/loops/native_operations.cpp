#include "core/loops/native_operations.h"

#ifdef BOUTON_HAS_XBYAK
#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

namespace bouton {
namespace {

constexpr Interval kIn31Bits{0, INT32_MAX};
constexpr Interval kImmediate{-INT32_MAX, INT32_MAX};

}  // namespace

bool NativeOperations::may_swap(Op op) {
  return op == Op::kAdd || op == Op::kMultiply || op == Op::kEqual || op == Op::kLessEqual || identity_of(op);
}

bool NativeOperations::is_inline(const Instruction& instruction) const {
  if (is_division(instruction.op)) return program_[instruction.y].range.low >= 0;
  return instruction.op == Op::kItem || (!is_costly(instruction.op) && !is_call(instruction.op));
}

std::optional<NativeOperations::Flags> NativeOperations::compute(Instruction next, Register in_rax) {
  if (!is_inline(next)) {
    load(rsi, next.x);
    load(rdx, next.y);
    mov(edi, static_cast<std::uint32_t>(next.op));
    mov(rax, reinterpret_cast<std::uintptr_t>(&apply_costly));
    call(rax);
    return std::nullopt;
  }
  const bool swaps = in_rax != 0 && next.x != in_rax && next.y == in_rax && may_swap(next.op);
  if (swaps) std::swap(next.x, next.y);
  if (in_rax == 0 || next.x != in_rax) load(rax, next.x);
  if (next.op == Op::kItem) {
    look_up(ConstantList::at(program_[next.y].value), program_[next.x].range);
  } else if (!is_division(next.op) || !divide_by_constant(next)) {
    with(next.y, [&](const Xbyak::Operand& y) { combine(next, y); });
  }
  if (next.op == Op::kEqual) return Flags{Flags::Test::kEqual, true, next.x};
  if (next.op != Op::kLessEqual) return std::nullopt;
  return Flags{swaps ? Flags::Test::kAtLeast : Flags::Test::kAtMost, true, next.x};
}

void NativeOperations::set_from(Flags flags) {
  assert(flags.holds);
  flags.test == Flags::Test::kEqual ? sete(al) : flags.test == Flags::Test::kAtMost ? setle(al) : setge(al);
  movzx(eax, al);
}

void NativeOperations::jump_if(Flags flags, bool value, const Xbyak::Label& target) {
  const bool if_it_passes = flags.holds == value;
  switch (flags.test) {
    case Flags::Test::kEqual:
      return if_it_passes ? je(target) : jne(target);
    case Flags::Test::kAtMost:
      return if_it_passes ? jle(target) : jg(target);
    case Flags::Test::kAtLeast:
      return if_it_passes ? jge(target) : jl(target);
  }
}

void NativeOperations::look_up(const ConstantList& list, Interval index) {
  const Interval ends = list.indices();
  if (index.high > ends.high) {
    mov(rcx, ends.high);
    cmp(rax, rcx);
    cmovg(rax, rcx);
  }
  if (index.low < ends.low) {
    mov(rcx, ends.low);
    cmp(rax, rcx);
    cmovl(rax, rcx);
  }
  mov(rcx,
      reinterpret_cast<std::uintptr_t>(list.items<Int>().data()) - static_cast<std::uintptr_t>(ends.low) * sizeof(Int));
  mov(rax, ptr[rcx + rax * sizeof(Int)]);
}

void NativeOperations::combine(const Instruction& next, const Xbyak::Operand& y) {
  switch (next.op) {
    BOUTON_OTHER_OP_CASES
    if (!is_division(next.op)) unexpected_case();
    return divide(next, y);
    case Op::kAdd:
      return add(rax, y);
    case Op::kSubtract:
      return sub(rax, y);
    case Op::kMultiply:
      return imul(rax, y);
    case Op::kXor:
    case Op::kDiffer:
      return xor_(rax, y);
    case Op::kBitAnd:
    case Op::kAnd:
      return and_(rax, y);
    case Op::kBitOr:
    case Op::kOr:
      return or_(rax, y);
    case Op::kNot:
      return xor_(rax, 1);
    case Op::kMin:
    case Op::kMax:
      cmp(rax, y);
      return next.op == Op::kMin ? cmovg(rax, y) : cmovl(rax, y);
    case Op::kLessEqual:
    case Op::kEqual:
      return cmp(rax, y);
    case Op::kSelect:
      test(rax, rax);
      load(rax, next.z);
      return cmovnz(rax, y);
  }
}

// The multiplier exceeds 2^shift / divisor by at most 1, so for a dividend below 2^31 the product exceeds the exact
// quotient by less than 1 / divisor. A multiple of the divisor first lifts a negative dividend.
bool NativeOperations::divide_by_constant(const Instruction& next) {
  const Interval dividend = program_[next.x].range;
  const Int divisor = program_[next.y].value;
  if (program_[next.y].op != Op::kConstant || divisor < 1 || divisor > INT32_MAX || !is_within(dividend, kImmediate))
    return false;
  if (std::has_single_bit(static_cast<std::uint64_t>(divisor))) {
    next.op == Op::kDivide ? sar(rax, std::countr_zero(static_cast<std::uint64_t>(divisor)))
                           : and_(rax, static_cast<std::uint32_t>(divisor - 1));
    return true;
  }
  const Int lift = (std::max<Int>(-dividend.low, 0) + divisor - 1) / divisor;
  if (!is_within({lift * divisor, std::max<Int>(dividend.high, 0) + lift * divisor}, kIn31Bits)) return false;
  const int shift = 31 + static_cast<int>(std::bit_width(static_cast<std::uint64_t>(divisor - 1)));
  if (lift > 0) add(rax, static_cast<std::uint32_t>(lift * divisor));
  if ((std::max<Int>(dividend.high, 0) + lift * divisor) * divisor <= UINT32_MAX) {
    // After Lemire, Kaser and Kurz: a shift of 32 will do, and the low half of the product is the fraction.
    const auto multiplier = static_cast<int>((Int{1} << 32) / divisor + 1);
    next.op == Op::kDivide ? imul(rax, rax, multiplier) : imul(eax, eax, multiplier);
    if (next.op == Op::kModulo) imul(rax, rax, static_cast<int>(divisor));
    shr(rax, 32);
    if (next.op == Op::kDivide && lift > 0) sub(rax, static_cast<std::uint32_t>(lift));
    return true;
  }
  mov(rcx, (Int{1} << shift) / divisor + 1);
  imul(rcx, rax);
  shr(rcx, shift);
  if (next.op == Op::kDivide) {
    lea(rax, ptr[rcx - static_cast<std::size_t>(lift)]);
  } else {
    imul(rcx, rcx, static_cast<int>(divisor));
    sub(rax, rcx);
  }
  return true;
}

// The divisor is not negative. The quotient is rounded down, and 32 bits are quicker where they will do.
void NativeOperations::divide(const Instruction& next, const Xbyak::Operand& y) {
  if (is_within(program_[next.x].range, kIn31Bits) && is_within(program_[next.y].range, {1, INT32_MAX})) {
    xor_(edx, edx);
    y.isREG() ? div(y.getReg().cvt32()) : div(dword[y.getAddress().getRegExp()]);
  } else {
    mov(rcx, y);
    divide_any();
  }
  if (next.op == Op::kModulo) mov(rax, rdx);
}

void NativeOperations::divide_any() {
  Xbyak::Label done;
  Xbyak::Label wide;
  Xbyak::Label by_zero;
  test(rcx, rcx);
  jz(by_zero);
  mov(rdx, rax);
  or_(rdx, rcx);
  shr(rdx, 32);
  jnz(wide);
  div(ecx);
  jmp(done);
  L(by_zero);
  xor_(eax, eax);
  xor_(edx, edx);
  jmp(done);
  L(wide);
  cqo();
  idiv(rcx);
  test(rdx, rdx);
  jns(done);
  dec(rax);
  add(rdx, rcx);
  L(done);
}

}  // namespace bouton
#endif
