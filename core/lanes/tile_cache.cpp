#include "core/lanes/tile_cache.h"

#include <algorithm>

namespace bouton {
namespace {

// Tiles that stay in the processor's cache are quicker to read than to unpack.
constexpr std::size_t kDenseBytes = std::size_t{2} << 20;
constexpr std::size_t kSparseShare = 7;  // one word in this many
constexpr std::size_t kEntryOverhead = 256;

}  // namespace

CachedTile::CachedTile(const Word* bits, const Extent& full, bool is_compact)
    : is_inverted_(2 * count_cells({bits, false}, full) > full.rows * full.width) {
  const std::size_t size = full.rows * full.stride;
  std::vector<Word> fewer(size);
  write_bits(fewer.data(), {bits, is_inverted_}, full);
  const Word* const words = fewer.data();
  const std::size_t set = size - std::count(words, words + size, 0);
  const bool is_sparse = set * kSparseShare <= size;
  for (std::size_t at = 0; at < size; ++at) {
    if (words[at] == 0) continue;
    if (!is_sparse && at > 0 && words[at] == words[at - 1]) {
      ++lengths_.back();
      continue;
    }
    places_.push_back(static_cast<std::uint32_t>(at));
    words_.push_back(words[at]);
    if (!is_sparse) lengths_.push_back(1);
  }
  if (!is_sparse && (!is_compact || bytes() > size * sizeof(Word) / 2)) {
    places_.clear();
    words_.clear();
    lengths_.clear();
    dense_ = Pages<Word>(size + 1);
    std::copy_n(words, size, dense_.data());
  }
  places_.shrink_to_fit();
  words_.shrink_to_fit();
  lengths_.shrink_to_fit();
}

std::size_t CachedTile::bytes() const {
  return (dense_.size() + words_.size()) * sizeof(Word) + (places_.size() + lengths_.size()) * sizeof(std::uint32_t);
}

Bits CachedTile::sparse_bits(std::size_t skipped, BitAlgebra& algebra) const {
  const Extent& extent = algebra.extent();
  BitAlgebra::Sparse& sparse = algebra.fresh_sparse();
  const auto places = std::span(places_).subspan(skipped);
  sparse.occupied.assign(places.begin(), std::lower_bound(places.begin(), places.end(), span_of(extent)));
  Word* const words = sparse.words.data();
  const Word* value = words_.data() + skipped;
  if (extent.words == extent.stride) {
    for (const std::uint32_t at : sparse.occupied) words[at] = *value++;
  } else {
    std::size_t row_start = 0;
    std::uint32_t* kept = sparse.occupied.data();
    for (const std::uint32_t at : sparse.occupied) {
      while (at >= row_start + extent.stride) row_start += extent.stride;
      if (at - row_start < extent.words) words[*kept++ = at] = *value;
      ++value;
    }
    sparse.occupied.resize(kept - sparse.occupied.data());
  }
  return {sparse.occupied.empty() ? nullptr : words, is_inverted_, sparse.occupied};
}

Bits CachedTile::bits(BitAlgebra& algebra) const {
  if (places_.empty()) return {dense_.data(), is_inverted_};
  if (lengths_.empty()) return sparse_bits(0, algebra);
  Word* const words = algebra.fresh_words();
  const std::size_t end = span_of(algebra.extent());
  std::fill_n(words, end, 0);
  for (std::size_t run = 0; run < places_.size() && places_[run] < end; ++run) {
    std::fill_n(words + places_[run], lengths_[run], words_[run]);
  }
  return {words, is_inverted_};
}

std::optional<Bits> CachedTile::differ(Bits other, BitAlgebra& algebra) const {
  const std::size_t size = other.occupied.size();
  if (other.packed == nullptr || !lengths_.empty() || size > places_.size() ||
      !std::equal(other.occupied.begin(), other.occupied.end(), places_.begin()) ||
      !std::equal(other.packed, other.packed + size, words_.begin()))
    return std::nullopt;
  const Bits rest = sparse_bits(size, algebra);
  return other.inverted ? complement(rest) : rest;
}

const TileCache::Entry* TileCache::find(const Key& key) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : &*found;
}

bool TileCache::is_full() {
  const std::lock_guard lock(mutex_);
  return bytes_ >= kMaxBytes;
}

const TileCache::Entry* TileCache::add(const Key& key, const Word* words, const Extent& full) {
  std::unique_lock lock(mutex_);
  const bool is_compact = bytes_ >= kDenseBytes && key.size() > 1;
  lock.unlock();
  CachedTile tile(words, full, is_compact);
  lock.lock();
  const auto [entry, is_new] = entries_.try_emplace(key, std::move(tile));
  if (is_new) bytes_ += entry->second.bytes() + kEntryOverhead;
  return &*entry;
}

}  // namespace bouton
