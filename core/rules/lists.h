// Building lists within kMaxListLength, and within the memory.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/rules/value.h"

namespace bouton {

// The items of a list, those of inner lists included; 0 for a single value.
std::size_t weight(const Value& value);

// The memory for the lists of one evaluator. Sizes are weights.
class ListRoom {
 public:
  // With what a growing vector and an inner list take beside the item itself.
  static constexpr std::uint64_t kBytesForItem = 64;

  explicit ListRoom(std::uint64_t bytes) : bytes_(bytes) {}

  // Throws ResourceError unless a list of this weight fits beside those that are kept.
  void require(std::size_t weight) const {
    if (weight > kShort) require_long(weight);
  }

  // A long list takes room until its last copy is gone.
  [[nodiscard]] Value keep(std::vector<Value> items, std::size_t weight) const {
    return weight > kShort ? keep_long(std::move(items), weight) : Value(std::move(items));
  }

 private:
  static constexpr std::size_t kShort = 1024;

  void require_long(std::size_t weight) const;
  [[nodiscard]] Value keep_long(std::vector<Value> items, std::size_t weight) const;

  std::uint64_t bytes_;
  std::shared_ptr<std::atomic<std::size_t>> kept_ = std::make_shared<std::atomic<std::size_t>>(0);  // lists outlive it
};

// Each is empty if the result would pass kMaxListLength. It finds that out, and asks for room, before it builds
// anything.
std::optional<Value> subsets_of(const std::vector<Value>& items, std::size_t size, const ListRoom& room);
std::optional<Value> product_of(const std::vector<Value>& lists, const ListRoom& room);
std::optional<Value> rotations_of(const Value& list, const ListRoom& room);

// As to_string, but cut short for a message.
std::string abridged(const Value& value);

}  // namespace bouton
