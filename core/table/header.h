// What a stored table is a table of.
#pragma once

#include <cstdint>
#include <optional>

#include "core/rules/game.h"
#include "core/space/bounds.h"
#include "core/space/collection_ranks.h"
#include "core/space/layout.h"
#include "core/table/bytes.h"

namespace bouton {

// The cells of a heap game's table. See heap_cells.h.
struct HeapCells {
  std::uint64_t count = 0;
  std::optional<CollectionRegion> region;  // without one, they are the single heaps
};

struct TableHeader {
  Game game;
  Bounds bounds;
  Play play = Play::kNormal;
  bool has_grundy = false;
  std::optional<Layout> layout;
  std::uint64_t positions = 0;  // inside the bounds
  std::uint64_t p_positions = 0;
  std::string release = BOUTON_VERSION;
  std::optional<HeapCells> heap_cells{};  // in place of a layout
};

inline bool lists_positions(const TableHeader& header) { return !header.layout && !header.heap_cells; }
inline bool holds_single_heaps(const TableHeader& header) { return header.heap_cells && !header.heap_cells->region; }

// The pile count, params, bounds and convention.
void encode_setting(Encoder& encoder, const Game& game, const Bounds& bounds, Play play);
void encode_layout(Encoder& encoder, const Layout& layout);
void encode_heap_cells(Encoder& encoder, const std::optional<HeapCells>& cells);
void encode_header(Encoder& encoder, const TableHeader& header);

// These throw Malformed for whatever an evaluator, an Addressing or a Grid could not safely be given.
TableHeader decode_header(Decoder& decoder);
Position decode_position(Decoder& decoder, const Game& game);

inline void encode_position(Encoder& encoder, const Position& position) {
  encoder.numbers(position.piles).values(position.state);
}

}  // namespace bouton
