// Writes a stored table as it is solved.
#pragma once

#include <mutex>

#include "core/solve/solver.h"
#include "core/table/blocks.h"
#include "core/table/header.h"
#include "core/table/packing.h"

namespace bouton {

// The data of a run of values, none of which is above `bound`.
void pack_values(const std::vector<std::uint32_t>& values, std::uint32_t bound, std::string& bytes);

// The file. Until `commit`, whatever is at the target stays as it was.
class TableWriter {
 public:
  explicit TableWriter(const std::filesystem::path& target);
  // Keeps the unfinished file at `draft`, and goes on after the blocks that it already has.
  TableWriter(const std::filesystem::path& target, const std::filesystem::path& draft, Directory written);

  // Any thread may call it.
  void add_block(std::string_view packed, std::uint64_t first_cell, std::uint64_t end_cell);

  // The blocks so far, which are then on the disk.
  const Directory& sync();
  void commit(const TableHeader& header);

 private:
  NewFile file_;
  std::mutex mutex_;
  Directory directory_;
};

// Gathers runs, or listed entries, into blocks. Each thread needs its own, and must flush it at the end.
class BlockBuffer {
 public:
  explicit BlockBuffer(TableWriter& writer) : writer_(writer) {}

  void add(const Run& run);
  // `value` is the Grundy value, or in a table without those, 0 for P and 1 for N.
  void add(const Position& position, Int value);
  void flush();

  // Says that the next run may be far away. A block that reaches over much of others' cells slows the reader down.
  void expect_jump();

 private:
  void flush_if_full();

  TableWriter& writer_;
  Compressor compressor_;
  Encoder block_;
  std::uint64_t first_cell_ = 0;
  std::uint64_t end_cell_ = 0;
  bool was_full_ = false;
};

// Stores the tiles of one thread.
class TableSink final : public Sink {
 public:
  explicit TableSink(TableWriter& writer) : buffer_(writer) {}

  void take(const Tile& tile) override;
  void end_slice() override { buffer_.expect_jump(); }
  void flush() { buffer_.flush(); }

 private:
  struct Piece;

  void add_gaps(const Piece& piece, Bits is_p, std::uint64_t count);
  void add_bits(const Piece& piece, Bits is_p);
  void add_values(const Piece& piece, Bits valid, const std::int32_t* values);

  BlockBuffer buffer_;
  std::string bytes_;
  std::vector<Word> words_;
  std::vector<std::uint32_t> values_;
};

}  // namespace bouton
