#include "core/table/lookup.h"

#include <fmt/format.h>
#include "core/base/plain_text.h"

#include <cassert>

namespace bouton {
namespace {

constexpr std::size_t kPageWords = 256;
constexpr std::size_t kPageCells = kPageWords * kWordBits;

}  // namespace

Listing::Listing(const StoredTable& table, std::uint64_t memory) : game_(table.header().game) {
  if (!lists_positions(table.header())) return;
  Encoder key;
  table.for_each_listed([&](const Position& position, Int value) {
    key.clear();
    encode_position(key, position);
    require_form(positions_.insert(key.bytes()) == values_.size(), "it lists a position twice");
    values_.push_back(static_cast<std::uint32_t>(value));
    if (positions_.bytes() + values_.size() * sizeof(std::uint32_t) <= memory) return;
    throw ResourceError(fmt::format("not enough memory: the table {} lists its positions, and only {} of them fit",
                                    plain_line(table.file().path()), values_.size()));
  });
}

Position Listing::position(std::size_t index) const {
  assert(index < size());
  Decoder decoder(positions_.key(static_cast<KeyTable::Id>(index)));
  return decode_position(decoder, game_);
}

std::optional<StoredEntry> Listing::find(std::string_view encoded_position) const {
  const std::optional<KeyTable::Id> id = positions_.find(encoded_position);
  if (!id) return std::nullopt;
  return StoredEntry{values_[*id] == 0, values_[*id]};
}

std::optional<StoredEntry> TableLookup::find(const Position& position) {
  if (!table_.header().layout) {
    key_.clear();
    encode_position(key_, position);
    return listing_.find(key_.bytes());
  }
  const std::optional<Address> address = table_.addressing().locate(position);
  if (!address) return std::nullopt;
  const Page& found = page(address->plane, address->cell / kPageCells);
  const std::size_t bit = address->cell % kPageCells;
  const bool is_p = test_bit(found.is_p.data(), bit);
  return StoredEntry{is_p, table_.header().has_grundy ? found.values[bit] : is_p ? 0 : 1};
}

const TableLookup::Page& TableLookup::page(std::size_t plane, std::uint64_t number) {
  const TableHeader& header = table_.header();
  const std::uint64_t key = number * header.layout->planes.size() + plane;
  if (const auto known = pages_.find(key); known != pages_.end()) return known->second;

  Page page{std::vector<Word>(kPageWords), std::vector<std::int32_t>(header.has_grundy ? kPageCells : 0)};
  if (pages_.size() * (kPageWords * sizeof(Word) + page.values.size() * sizeof(std::int32_t)) > memory_) pages_.clear();
  reader_.read({plane, number * kPageCells, kPageCells, {1, kPageCells, kPageWords, kPageWords}}, page.is_p.data(),
               header.has_grundy ? page.values.data() : nullptr);
  return pages_.emplace(key, std::move(page)).first->second;
}

}  // namespace bouton
