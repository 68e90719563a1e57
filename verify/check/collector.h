// Takes every entry of a run, for a caller that wants the table itself and not only its tally.
#pragma once

#include <cstddef>

#include "core/lanes/bits.h"

namespace bouton {

struct Entry;
struct Layout;
struct Tile;

// A solver may give up and leave the table to another, so each start drops what came before.
class Collector {
 public:
  virtual ~Collector() = default;

  // The layout lasts until the last tile. Threads bring tiles at once; `counted` is the positions inside the bounds.
  virtual void start_tiles(const Layout& layout) = 0;
  virtual void take_tile(const Tile& tile, std::size_t plane, Bits counted) = 0;

  virtual void start_entries() = 0;
  virtual void take_entry(const Entry& entry) = 0;
};

}  // namespace bouton
