// The values of the heaps, in one, two or four bytes each: as few as the largest so far needs.
#pragma once

#include <cassert>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "core/rules/value.h"

namespace bouton {

using HeapValue = std::uint32_t;

class ValueArray {
 public:
  // It starts with the value of the heap 0. Past `memory` bytes it throws ResourceError.
  explicit ValueArray(std::uint64_t memory, HeapValue first = 0);

  [[nodiscard]] Int size() const { return size_; }
  [[nodiscard]] int width() const { return width_; }
  // A power of two above every value, and so above every nim-sum of values.
  [[nodiscard]] std::uint64_t ceiling() const { return ceiling_; }
  // What is left of the memory.
  [[nodiscard]] double room() const { return static_cast<double>(memory_) - static_cast<double>(size_) * width_; }

  // Calls `work` with a pointer to the values in their own type. It is good until a push needs reserve().
  template <class Work>
  decltype(auto) visit(Work&& work) const {
    if (width_ == 1) return work(static_cast<const std::uint8_t*>(bytes_.get()));
    if (width_ == 2) return work(static_cast<const std::uint16_t*>(bytes_.get()));
    return work(static_cast<const std::uint32_t*>(bytes_.get()));
  }

  HeapValue operator[](Int heap) const {
    assert(heap >= 0 && heap < size_);
    return visit([&](const auto* values) -> HeapValue { return values[heap]; });
  }

  // Makes room for so many heaps, and for this value.
  void reserve(Int heaps, std::uint64_t value = 0);

  template <class T>
  void push_as(HeapValue value) {
    assert(sizeof(T) == static_cast<std::size_t>(width_) && value < ceiling_ && size_ < capacity_);
    static_cast<T*>(bytes_.get())[size_++] = static_cast<T>(value);
  }

  void push(std::uint64_t value);

 private:
  struct Free {
    void operator()(void* bytes) const { std::free(bytes); }
  };

  std::unique_ptr<void, Free> bytes_;
  Int size_ = 0;
  Int capacity_ = 0;
  int width_ = 1;
  std::uint64_t ceiling_ = 1;
  std::uint64_t memory_;
};

[[noreturn]] void fail_heap_memory(Int heap);

}  // namespace bouton
