#include <bit>
#include <cassert>
#include <type_traits>

#include "core/terms/lane_ops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/terms/lane_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bouton::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The loops here are plain, and the compiler turns them into vector code for each instruction set.
template <typename T, typename Function>
HWY_INLINE void each_lane(const LaneOp& op, std::size_t count, Function function) {
  T* HWY_RESTRICT out = static_cast<T*>(op.out);
  const T* HWY_RESTRICT x = static_cast<const T*>(op.x);
  const T* HWY_RESTRICT y = static_cast<const T*>(op.y);
  for (std::size_t i = 0; i < count / kLaneGroup * kLaneGroup; ++i) out[i] = static_cast<T>(function(x[i], y[i]));
}

template <typename T>
void select_lanes(const LaneOp& op, std::size_t count) {
  const hn::ScalableTag<T> tag;
  const auto load = [tag](const void* lanes, std::size_t at)
                        HWY_ATTR { return hn::LoadU(tag, static_cast<const T*>(lanes) + at); };
  for (std::size_t at = 0; at < count; at += hn::Lanes(tag)) {
    const auto is_false = hn::Eq(load(op.x, at), hn::Zero(tag));
    hn::StoreU(hn::IfThenElse(is_false, load(op.z, at), load(op.y, at)), tag, static_cast<T*>(op.out) + at);
  }
}

// Returns false if there is no vector form for these operands.
template <typename T>
bool divide_lanes(const LaneOp& op, std::size_t count) {
  const T divisor = *static_cast<const T*>(op.y);
  if (!op.y_is_uniform || divisor <= 0) return false;
  const bool is_quotient = op.op == Op::kDivide;
  if ((divisor & (divisor - 1)) == 0) {
    const int places = std::countr_zero(static_cast<std::uint64_t>(divisor));
    is_quotient ? each_lane<T>(op, count, [places](T x, T) HWY_ATTR { return x >> places; })
                : each_lane<T>(op, count, [](T x, T y) HWY_ATTR { return x & (y - 1); });
    return true;
  }
  // After Granlund and Montgomery: with 2^(l - 1) < d < 2^l and 0 <= x < 2^n, x / d is x * ceil(2^(n + l) / d) >> (n +
  // l). A negative x is divided as its complement, which rounds down.
  using Narrow = std::make_unsigned_t<T>;
  __extension__ using Double = std::conditional_t<sizeof(T) == 2, std::uint32_t,
                                                  std::conditional_t<sizeof(T) == 4, std::uint64_t, unsigned __int128>>;
  constexpr int kBits = 8 * sizeof(T);
  const int shift = static_cast<int>(std::bit_width(static_cast<Narrow>(divisor))) - 1;
  const auto factor = static_cast<Narrow>((Double{1} << (kBits + shift)) / static_cast<Narrow>(divisor) + 1);
  const auto quotient = [factor, shift](T x) HWY_ATTR {
    const auto sign = static_cast<Narrow>(x >> (kBits - 1));
    const auto high = static_cast<Narrow>(Double{static_cast<Narrow>(x ^ sign)} * factor >> kBits);
    return static_cast<Narrow>(static_cast<Narrow>(high >> (shift & (kBits - 1))) ^ sign);
  };
  using Wrapping = std::make_unsigned_t<decltype(+T{})>;
  is_quotient ? each_lane<T>(op, count, [quotient](T x, T) HWY_ATTR { return quotient(x); })
              : each_lane<T>(op, count, [quotient](T x, Wrapping y) HWY_ATTR {
                  return static_cast<Wrapping>(x) - quotient(x) * y;
                });
  return true;
}

// Along a row an index mostly stays the same, or goes up or down by one, and then a vector of items is one load.
template <typename T>
void look_up_lanes(const LaneOp& op, std::size_t count) {
  const hn::ScalableTag<T> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const T* const x = static_cast<const T*>(op.x);
  T* const out = static_cast<T*>(op.out);
  const T* const items = op.list->items<T>().data();
  const Int first = op.list->indices().low;
  const Int last = op.list->indices().high;
  const auto item = [items, first, last](Int index) HWY_ATTR { return items[std::clamp(index, first, last) - first]; };
  const auto more = static_cast<Int>(lanes) - 1;
  const auto up = hn::Iota(tag, 0);
  const auto down = hn::Sub(hn::Zero(tag), up);
  for (std::size_t at = 0; at < count; at += lanes) {
    const Int index = x[at];
    const auto indices = hn::LoadU(tag, x + at);
    const auto steps = hn::Sub(indices, hn::Set(tag, x[at]));
    const bool is_inside = first <= index && index <= last;
    const bool can_rise = is_inside && last - index >= more;
    const bool can_fall = is_inside && index - first >= more;
    const auto rises = hn::Eq(steps, up);
    const auto falls = hn::Eq(steps, down);
    const auto rising = [&]() HWY_ATTR { return hn::LoadU(tag, items + (index - first)); };
    const auto falling = [&]() HWY_ATTR { return hn::Reverse(tag, hn::LoadU(tag, items + (index - first - more))); };
    const auto store = [&](auto found) HWY_ATTR { hn::StoreU(found, tag, out + at); };
    if (can_rise && hn::AllTrue(tag, rises)) {
      store(rising());
      continue;
    }
    // The padding of a row repeats its last cell.
    const auto stays = hn::Eq(indices, hn::Set(tag, x[at + more]));
    const auto final_item = hn::Set(tag, item(x[at + more]));
    if (hn::AllTrue(tag, stays)) {
      store(final_item);
    } else if (can_fall && hn::AllTrue(tag, hn::Or(falls, stays))) {
      store(hn::IfThenElse(stays, final_item, falling()));
    } else if (can_rise && hn::AllTrue(tag, hn::Or(rises, stays))) {
      store(hn::IfThenElse(stays, final_item, rising()));
    } else {
      for (std::size_t lane = at; lane < at + lanes; ++lane) out[lane] = item(x[lane]);
    }
  }
}

template <typename T>
void run_costly(const LaneOp& op, std::size_t count) {
  if (is_division(op.op) && divide_lanes<T>(op, count)) return;
  if (op.op == Op::kItem) return look_up_lanes<T>(op, count);
  if (op.op == Op::kMember) return each_lane<T>(op, count, [&op](T x, T) HWY_ATTR { return op.list->has(x); });
  if (const T place = *static_cast<const T*>(op.y); op.op == Op::kBit && op.y_is_uniform) {
    const auto bit = static_cast<T>(place >= 0 && place < T{8 * sizeof(T) - 1} ? T{1} << place : 0);
    return each_lane<T>(op, count, [bit](T x, T) HWY_ATTR { return (x > 0) & ((x & bit) != 0); });
  }
  each_lane<T>(op, count, [&op](T x, T y) HWY_ATTR { return apply_costly(op.op, x, y); });
}

template <typename T>
void run_as(const LaneOp& op, std::size_t count) {
  using Wrapping = std::make_unsigned_t<decltype(+T{})>;
  switch (op.op) {
    BOUTON_OTHER_OP_CASES
    return run_costly<T>(op, count);
    case Op::kAdd:
      return each_lane<T>(op, count, [](Wrapping x, Wrapping y) HWY_ATTR { return x + y; });
    case Op::kSubtract:
      return each_lane<T>(op, count, [](Wrapping x, Wrapping y) HWY_ATTR { return x - y; });
    case Op::kMultiply:
      return each_lane<T>(op, count, [](Wrapping x, Wrapping y) HWY_ATTR { return x * y; });
    case Op::kMin:
      return each_lane<T>(op, count, [](T x, T y) HWY_ATTR { return x < y ? x : y; });
    case Op::kMax:
      return each_lane<T>(op, count, [](T x, T y) HWY_ATTR { return x < y ? y : x; });
    case Op::kXor:
    case Op::kDiffer:
      return each_lane<T>(op, count, [](T x, T y) HWY_ATTR { return x ^ y; });
    case Op::kBitAnd:
    case Op::kAnd:
      return each_lane<T>(op, count, [](T x, T y) HWY_ATTR { return x & y; });
    case Op::kBitOr:
    case Op::kOr:
      return each_lane<T>(op, count, [](T x, T y) HWY_ATTR { return x | y; });
    case Op::kNot:
      return each_lane<T>(op, count, [](T x, T) HWY_ATTR { return x ^ 1; });
    case Op::kLessEqual:
      return each_lane<T>(op, count, [](T x, T y) HWY_ATTR { return x <= y; });
    case Op::kEqual:
      return each_lane<T>(op, count, [](T x, T y) HWY_ATTR { return x == y; });
    case Op::kSelect:
      return select_lanes<T>(op, count);
  }
}

template <typename T>
void load_as(void* out, const std::int32_t* HWY_RESTRICT values, std::size_t count) {
  T* HWY_RESTRICT lanes = static_cast<T*>(out);
  for (std::size_t i = 0; i < count / kLaneGroup * kLaneGroup; ++i) lanes[i] = static_cast<T>(values[i]);
}

template <typename T>
void repeat_as(void* out, const void* lane, std::size_t count) {
  const hn::CappedTag<T, kLaneGroup> tag;
  const auto value = hn::Set(tag, *static_cast<const T*>(lane));
  for (std::size_t at = 0; at < count; at += hn::Lanes(tag)) hn::StoreU(value, tag, static_cast<T*>(out) + at);
}

template <typename T>
void pack_as(std::uint64_t* out, const void* truths, std::size_t count) {
  const hn::CappedTag<T, kLaneGroup> tag;
  const T* lanes = static_cast<const T*>(truths);
  for (std::size_t word = 0; word < count / kLaneGroup; ++word) {
    std::uint64_t packed = 0;
    for (std::size_t bit = 0; bit < kLaneGroup; bit += hn::Lanes(tag), lanes += hn::Lanes(tag)) {
      std::uint64_t part = 0;
      hn::StoreMaskBits(tag, hn::Gt(hn::LoadU(tag, lanes), hn::Zero(tag)), reinterpret_cast<std::uint8_t*>(&part));
      packed |= part << bit;
    }
    out[word] = packed;
  }
}

void run(const LaneOp& op, std::size_t count) {
  (op.lane_bytes == 2 ? run_as<std::int16_t> : op.lane_bytes == 4 ? run_as<std::int32_t> : run_as<Int>)(op, count);
}

void load(int bytes, void* out, const std::int32_t* values, std::size_t count) {
  (bytes == 2 ? load_as<std::int16_t> : bytes == 4 ? load_as<std::int32_t> : load_as<Int>)(out, values, count);
}

void repeat(int bytes, void* out, const void* lane, std::size_t count) {
  (bytes == 2 ? repeat_as<std::int16_t> : bytes == 4 ? repeat_as<std::int32_t> : repeat_as<Int>)(out, lane, count);
}

void pack(int bytes, std::uint64_t* out, const void* truths, std::size_t count) {
  (bytes == 2 ? pack_as<std::int16_t> : bytes == 4 ? pack_as<std::int32_t> : pack_as<Int>)(out, truths, count);
}

}  // namespace bouton::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bouton {

static_assert(std::endian::native == std::endian::little, "pack_as reads mask bytes as a word");

HWY_EXPORT(run);
HWY_EXPORT(load);
HWY_EXPORT(repeat);
HWY_EXPORT(pack);

void run_lanes(const LaneOp& op, std::size_t count) {
  assert(count % kLaneGroup == 0 && (op.lane_bytes == 2 || op.lane_bytes == 4 || op.lane_bytes == 8));
  HWY_DYNAMIC_DISPATCH(run)(op, count);
}

void load_lanes(int lane_bytes, void* out, const std::int32_t* values, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(load)(lane_bytes, out, values, count);
}

void repeat_lane(int lane_bytes, void* out, const void* lane, std::size_t count) {
  assert(count % kLaneGroup == 0);
  HWY_DYNAMIC_DISPATCH(repeat)(lane_bytes, out, lane, count);
}

void pack_lanes(int lane_bytes, std::uint64_t* out, const void* truths, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(pack)(lane_bytes, out, truths, count);
}

}  // namespace bouton
#endif
