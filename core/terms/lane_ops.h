// The operations of programs as vector kernels, with a lane for each value. Each is compiled for several instruction
// sets, and the best that the machine has is chosen at run time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/terms/constant_list.h"

namespace bouton {

inline constexpr std::size_t kLaneGroup = 64;  // their truth values pack into one word

// The narrowest lanes that hold these values.
inline int lane_bytes_for(Interval range) {
  return is_within(range, {-INT16_MAX, INT16_MAX}) ? 2 : is_within(range, {-INT32_MAX, INT32_MAX}) ? 4 : 8;
}

// One operation on strips of lanes. `count` is a multiple of kLaneGroup, and every value fits the lane type with either
// sign.
struct LaneOp {
  Op op = Op::kAdd;
  int lane_bytes = 8;
  void* out = nullptr;
  const void* x = nullptr;
  const void* y = nullptr;
  const void* z = nullptr;
  bool y_is_uniform = false;
  const ConstantList* list = nullptr;  // in place of y, which is too narrow for its address
};
void run_lanes(const LaneOp& op, std::size_t count);
void load_lanes(int lane_bytes, void* out, const std::int32_t* values, std::size_t count);
void repeat_lane(int lane_bytes, void* out, const void* lane, std::size_t count);
void pack_lanes(int lane_bytes, std::uint64_t* out, const void* truths, std::size_t count);

}  // namespace bouton
