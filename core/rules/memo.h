// The results of one function's calls. The terms of a sequence stand in a row, at eight bytes each, and the oldest drop
// out when the row is full. Other results are found by a key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>

#include "core/base/key_table.h"
#include "core/rules/arithmetic.h"
#include "core/rules/lists.h"

namespace bouton {

class Memo {
 public:
  struct Result {
    Value value;
    std::uint32_t strain = 0;  // of the worst chain of calls below it; see recursion.h
  };

  [[nodiscard]] std::optional<Int> find_term(Int index) const {
    const std::uint64_t place = place_of(index);
    return place < terms_.size() && terms_[place] != kNoTerm ? std::optional(terms_[place]) : std::nullopt;
  }

  // Returns false if the term lies too far from the others to stand in the row.
  bool remember_term(Int index, Int term, std::size_t most_bytes) {
    constexpr std::size_t kWidestGap = 1024;
    const std::uint64_t place = place_of(index);
    if (term == kNoTerm || place > terms_.size() + kWidestGap) return false;
    while (terms_.size() <= place) terms_.push_back(kNoTerm);
    terms_[place] = term;
    for (; terms_.size() > most_bytes / sizeof(Int) + kWidestGap; ++first_index_) terms_.pop_front();
    return terms_.size() > place_of(index);
  }

  [[nodiscard]] bool has_keys() const { return !results_.empty(); }

  // Valid until the memo changes.
  [[nodiscard]] const Result* find(std::string_view key) const {
    const auto id = keys_.find(key);
    return id ? &results_[*id] : nullptr;
  }

  void remember(std::string_view key, const Result& result) {
    const KeyTable::Id id = keys_.insert(key);
    results_.resize(keys_.size());
    results_[id] = result;
    list_items_ += weight(result.value);
  }

  // Twice those in use, since a table that grows is held twice for a moment.
  [[nodiscard]] std::size_t keyed_bytes() const {
    return 2 * (keys_.bytes() + results_.size() * sizeof(Result) + list_items_ * sizeof(Value));
  }

  void forget_keys() {
    keys_ = KeyTable();
    results_ = std::deque<Result>();
    list_items_ = 0;
  }

 private:
  static constexpr Int kNoTerm = kMinInt;

  [[nodiscard]] std::uint64_t place_of(Int index) const { return static_cast<std::uint64_t>(index) - first_index_; }

  std::deque<Int> terms_;
  std::uint64_t first_index_ = 0;
  KeyTable keys_;
  std::deque<Result> results_;  // a vector would hold them twice as it grows
  std::size_t list_items_ = 0;
};

}  // namespace bouton
