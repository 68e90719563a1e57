#include "core/rules/lists.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/base/error.h"
#include "core/rules/limits.h"

namespace bouton {
namespace {

constexpr auto kLimit = static_cast<double>(kMaxListLength);

double mean_item_weight(const std::vector<Value>& items) {
  double total = 0;
  for (const Value& item : items) total += static_cast<double>(1 + weight(item));
  return items.empty() ? 0 : total / static_cast<double>(items.size());
}

// Steps to the next choice in lexicographic order, if there is one.
bool next_subset(std::vector<std::size_t>& chosen, std::size_t count) {
  for (std::size_t i = chosen.size(); i-- > 0;) {
    if (chosen[i] == count - chosen.size() + i) continue;
    std::iota(chosen.begin() + static_cast<std::ptrdiff_t>(i), chosen.end(), chosen[i] + 1);
    return true;
  }
  return false;
}

bool next_tuple(std::vector<std::size_t>& chosen, const std::vector<Value>& lists) {
  for (std::size_t i = chosen.size(); i-- > 0;) {
    if (++chosen[i] < lists[i].items().size()) return true;
    chosen[i] = 0;
  }
  return false;
}

}  // namespace

std::size_t weight(const Value& value) {
  if (!value.is_list()) return 0;
  const std::vector<Value>& items = value.items();
  std::size_t total = items.size();
  if (!items.empty() && items.front().is_list()) {
    for (const Value& item : items) total += weight(item);
  }
  return total;
}

void ListRoom::require_long(std::size_t weight) const {
  if ((*kept_ + weight) * kBytesForItem <= bytes_) return;
  throw ResourceError(fmt::format(
      "not enough memory: the lists and states of these rules pass the {:.3g} MiB that a thread has for them. "
      "Raise --memory, or lower --threads",
      static_cast<double>(bytes_) / (1U << 20U)));
}

Value ListRoom::keep_long(std::vector<Value> items, std::size_t weight) const {
  *kept_ += weight;
  const auto release = [kept = kept_, weight](const std::vector<Value>* list) {
    *kept -= weight;
    delete list;
  };
  return Value(std::shared_ptr<const std::vector<Value>>(new std::vector(std::move(items)), release));
}

std::optional<Value> subsets_of(const std::vector<Value>& items, std::size_t size, const ListRoom& room) {
  std::vector<Value> subsets;
  if (size > items.size()) return Value(subsets);
  double count = 1;
  for (std::size_t i = 0; i < std::min(size, items.size() - size) && count <= kLimit; ++i) {
    count = count * static_cast<double>(items.size() - i) / static_cast<double>(i + 1);
  }
  const double total = count * (1 + static_cast<double>(size) * mean_item_weight(items));
  if (total > kLimit) return std::nullopt;
  room.require(static_cast<std::size_t>(total));
  std::vector<std::size_t> chosen(size);
  std::iota(chosen.begin(), chosen.end(), 0);
  do {
    std::vector<Value> subset(size);
    std::transform(chosen.begin(), chosen.end(), subset.begin(), [&](std::size_t i) { return items[i]; });
    subsets.emplace_back(std::move(subset));
  } while (next_subset(chosen, items.size()));
  return room.keep(std::move(subsets), static_cast<std::size_t>(total));
}

std::optional<Value> product_of(const std::vector<Value>& lists, const ListRoom& room) {
  std::vector<Value> tuples;
  double count = 1;
  double tuple_weight = 1;
  for (const Value& list : lists) {
    if (list.items().empty()) return Value(tuples);
    count *= static_cast<double>(list.items().size());
    tuple_weight += mean_item_weight(list.items());
  }
  const double total = count * tuple_weight;
  if (total > kLimit) return std::nullopt;
  room.require(static_cast<std::size_t>(total));
  std::vector<std::size_t> chosen(lists.size());
  do {
    std::vector<Value> tuple(lists.size());
    for (std::size_t i = 0; i < lists.size(); ++i) tuple[i] = lists[i].items()[chosen[i]];
    tuples.emplace_back(std::move(tuple));
  } while (next_tuple(chosen, lists));
  return room.keep(std::move(tuples), static_cast<std::size_t>(total));
}

std::optional<Value> rotations_of(const Value& list, const ListRoom& room) {
  std::vector<Value> items = list.items();
  const std::size_t total = items.size() * (1 + weight(list));
  if (total > kMaxListLength) return std::nullopt;
  room.require(total);
  std::vector<Value> rotations;
  while (rotations.size() < items.size()) {
    rotations.emplace_back(items);
    std::rotate(items.begin(), items.begin() + 1, items.end());
  }
  return room.keep(std::move(rotations), total);
}

std::string abridged(const Value& value) {
  constexpr std::size_t kLongest = 100;
  const std::string text = to_string(value);
  return text.size() <= kLongest ? text : text.substr(0, kLongest) + "...";
}

}  // namespace bouton
