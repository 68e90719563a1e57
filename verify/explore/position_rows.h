// Positions as rows of numbers, for a table that is no box: multisets, collections of heaps, or many piles that share
// few tokens. A row has the piles, then for each state the place of its value among that state's values.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "verify/check/collector.h"
#include "verify/check/job.h"

namespace bouton {

using StateLists = std::vector<std::vector<Value>>;  // for each state, its values in ascending order

class PositionRows {
 public:
  // It throws ResourceError if it outgrows `memory`.
  PositionRows(std::size_t width, std::uint64_t memory) : width_(width), memory_(memory) {}

  // `value` is a Grundy value. Where only outcomes are known, it is 0 for P and 1 for N.
  void add(std::span<const Int> row, Int value);
  void sort();

  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] std::size_t size() const { return numbers_.size() / (width_ + 1); }
  [[nodiscard]] std::span<const Int> row(std::size_t at) const { return {&numbers_[at * (width_ + 1)], width_}; }
  std::span<Int> row(std::size_t at) { return {&numbers_[at * (width_ + 1)], width_}; }
  [[nodiscard]] Int value(std::size_t at) const { return numbers_[at * (width_ + 1) + width_]; }

  // The rows must be sorted.
  [[nodiscard]] std::optional<Int> value_of(std::span<const Int> wanted) const;

 private:
  std::size_t width_;
  std::uint64_t memory_;
  std::vector<Int> numbers_;
};

// How many numbers of a row are piles. Heaps are filled up with zeros before them.
std::size_t pile_columns(const TableSpec& spec);

class RowCollector final : public Collector {
 public:
  RowCollector(const TableSpec& spec, bool keeps_n_positions, std::uint64_t memory);

  void start_tiles(const Layout& layout) override;
  void take_tile(const Tile& tile, std::size_t plane, Bits counted) override;
  void start_entries() override;
  void take_entry(const Entry& entry) override;

  // The rows in order. `states` gets the values that they have.
  PositionRows finish(StateLists& states);

 private:
  const std::size_t piles_;
  const bool keeps_n_positions_;
  const std::uint64_t memory_;
  const Layout* layout_ = nullptr;
  std::mutex mutex_;
  std::vector<std::map<Value, Int>> arrivals_;  // for each state: how many other values came before this one
  std::vector<Int> row_;
  PositionRows rows_;
};

}  // namespace bouton
