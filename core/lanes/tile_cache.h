// The bits of atoms, kept by what is left of the atom once a tile's outer coordinates are filled in. For Nim that is
// `xor(h, y, z) == 0` with one number h, so a few hundred tiles serve the whole table.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "core/lanes/bits.h"
#include "core/rules/value.h"

namespace bouton {

// Kept as a list of words if few are set; otherwise whole, or with `is_compact` as runs of equal words if that is
// smaller.
class CachedTile {
 public:
  CachedTile(const Word* bits, const Extent& full, bool is_compact);

  // The bits on the algebra's tile.
  Bits bits(BitAlgebra& algebra) const;
  // Where they differ from `other`, if that is packed and starts the list. So it is with P where a claim holds.
  std::optional<Bits> differ(Bits other, BitAlgebra& algebra) const;
  [[nodiscard]] std::size_t bytes() const;

 private:
  Bits sparse_bits(std::size_t skipped, BitAlgebra& algebra) const;

  bool is_inverted_;
  Pages<Word> dense_;
  std::vector<std::uint32_t> places_;  // where each run starts; there is none for words that are 0
  std::vector<Word> words_;
  std::vector<std::uint32_t> lengths_;  // empty if all are 1
};

// Shared by all threads. Entries stay for good; when the cache is full, nothing more is added.
class TileCache {
 public:
  using Key = std::vector<Int>;
  using Entry = std::pair<const Key, CachedTile>;

  static constexpr std::size_t kMaxBytes = std::size_t{48} << 20;

  const Entry* find(const Key& key);
  bool is_full();
  const Entry* add(const Key& key, const Word* words, const Extent& full);

 private:
  std::mutex mutex_;
  std::map<Key, CachedTile> entries_;
  std::size_t bytes_ = 0;
};

}  // namespace bouton
