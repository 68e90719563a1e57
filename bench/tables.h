// The large jobs, for the benchmarks that look inside a run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/rules/parser.h"
#include "verify/catalog/catalog.h"
#include "verify/check/job.h"

namespace bouton::bench {

struct Table {
  enum Kind { kBox, kTotal, kSorted };

  std::string name;
  std::string game;
  int piles = 0;
  Int bound = 0;
  Kind kind = kBox;
  std::uint64_t positions = 0;
  std::uint64_t p_positions = 0;
};

inline std::vector<Table> large_tables() {
  return {
      {"nim-511", "nim", 4, 511, Table::kBox, 68719476736, 134217728},
      {"nim-1023", "nim", 4, 1023, Table::kBox, 1099511627776, 1073741824},
      {"pointer", "pointer", 4, 255, Table::kBox, 17112760324, 66328564},
      {"pointer-modular", "pointer-modular", 4, 127, Table::kBox, 6392119320, 80438456},
      {"staircase", "staircase", 4, 1023, Table::kTotal, 46081900800, 89872128},
      {"short-rows", "nim", 11, 7, Table::kBox, 8589934592, 1073741824},
      {"sorted-nim", "nim", 8, 31, Table::kSorted, 61523748, 1926372},
      {"sorted-pointer", "pointer", 8, 23, Table::kSorted, 46823401, 1643834},
      {"sorted-nim-55", "nim", 8, 55, Table::kSorted, 3872894697, 60569705},
      {"sorted-pointer-39", "pointer", 8, 39, Table::kSorted, 2087462521, 46352918},
  };
}

// With the game's first claim.
inline Job job_of(const Table& table) {
  Job job;
  job.game = bind_game(std::make_shared<const RuleFile>(parse_rules(game_source(table.game))), table.piles, {},
                       table.kind == Table::kSorted);
  job.bounds =
      table.kind == Table::kTotal ? Bounds{{}, table.bound} : Bounds{std::vector<Int>(table.piles, table.bound), {}};
  job.claims = {job.game.rules->claims.front()};
  return job;
}

inline bool is_right(const Table& table, const Tally& tally) {
  return tally.positions == table.positions && tally.p_positions == table.p_positions &&
         tally.claims[0].checked == table.positions && tally.claims[0].mismatches == 0;
}

}  // namespace bouton::bench
