#include "core/solve/heaps/value_array.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "core/base/error.h"
#include "core/base/wording.h"

namespace bouton {
namespace {

// From the end, so that no value is overwritten before it is read.
template <class From, class To>
void widen_in_place(void* memory, Int size) {
  auto* const bytes = static_cast<char*>(memory);
  for (Int heap = size - 1; heap >= 0; --heap) {
    From narrow = 0;
    std::memcpy(&narrow, bytes + heap * sizeof(From), sizeof(From));
    const To wide = narrow;
    std::memcpy(bytes + heap * sizeof(To), &wide, sizeof(To));
  }
}

}  // namespace

void fail_heap_memory(Int heap) {
  throw ResourceError(fmt::format("the heap {} passed the memory limit: the job needs smaller bounds or more --memory",
                                  with_commas(heap)));
}

ValueArray::ValueArray(std::uint64_t memory, HeapValue first) : memory_(memory) { push(first); }

void ValueArray::reserve(Int heaps, std::uint64_t value) {
  if (value > std::numeric_limits<HeapValue>::max()) fail_heap_memory(size_);
  const int width = std::max(width_, value >> 16U != 0 ? 4 : value >> 8U != 0 ? 2 : 1);
  if (heaps > capacity_ || width > width_) {
    const auto most = static_cast<Int>(memory_ / width);
    if (std::max(heaps, size_) > most) fail_heap_memory(size_);
    const Int capacity = std::min(most, heaps > capacity_ ? heaps + heaps / 4 : capacity_);
    // realloc moves the pages of a large array and does not copy them, so two copies never exist.
    void* const bytes = std::realloc(bytes_.get(), capacity * width);
    if (bytes == nullptr) fail_heap_memory(size_);
    static_cast<void>(bytes_.release());  // NOLINT(bugprone-unused-return-value): realloc has freed it
    bytes_.reset(bytes);
    capacity_ = capacity;
    if (width_ == 1 && width > 1) widen_in_place<std::uint8_t, std::uint16_t>(bytes, size_);
    if (width_ < 4 && width == 4) widen_in_place<std::uint16_t, std::uint32_t>(bytes, size_);
    width_ = width;
  }
  ceiling_ = std::max(ceiling_, std::bit_ceil(value + 1));
}

void ValueArray::push(std::uint64_t value) {
  reserve(size_ + 1, value);
  visit([&]<class T>(const T*) { push_as<T>(static_cast<HeapValue>(value)); });
}

}  // namespace bouton
