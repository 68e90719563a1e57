// A list of numbers that is one operand, however long it is. kItem reads it at an index, and kMember searches it. The
// operand is a constant that holds the list's address, so both are functions of two integers like any other operation,
// and terms, programs and native code need no case for them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "core/terms/operation.h"

namespace bouton {

class ConstantList {
 public:
  // There is at least one item, and `first` is its index.
  ConstantList(std::vector<Int> items, Int first);
  ConstantList(const ConstantList&) = delete;
  ConstantList& operator=(const ConstantList&) = delete;

  [[nodiscard]] Int handle() const { return static_cast<Int>(reinterpret_cast<std::intptr_t>(this)); }
  static const ConstantList& at(Int handle) {
    return *reinterpret_cast<const ConstantList*>(static_cast<std::intptr_t>(handle));
  }

  [[nodiscard]] Interval indices() const { return indices_; }
  [[nodiscard]] Interval range() const { return range_; }

  // The items as lanes, which must be wide enough for the range.
  template <typename T>
  [[nodiscard]] const std::vector<T>& items() const {
    return std::get<std::vector<T>>(items_);
  }

  // An index beyond an end gives the item at that end.
  [[nodiscard]] Int item(Int index) const {
    return items<Int>()[std::clamp(index, indices_.low, indices_.high) - indices_.low];
  }
  [[nodiscard]] Interval bound_item(Interval index) const;

  // These two need ascending items.
  [[nodiscard]] bool has(Int value) const;
  [[nodiscard]] Interval bound_member(Interval value) const;

  static constexpr std::size_t kBytesOfItem = 14;

 private:
  std::tuple<std::vector<std::int16_t>, std::vector<std::int32_t>, std::vector<Int>> items_;
  Interval indices_;
  Interval range_;
  std::optional<std::vector<Int>> turns_;  // the indices where it stops rising or falling, if they are few
  std::vector<bool> members_;              // over the range, if that is short
};

inline bool reads_list(Op op) { return op == Op::kItem || op == Op::kMember; }

}  // namespace bouton
