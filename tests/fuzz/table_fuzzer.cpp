// Any bytes must open as a table or be refused with a ResourceError, and a table that opens must be safe to read, check
// and audit. Checksums would stop nearly every input, so they are put right first. An input is either a file, or the
// loose form of one: its header and its blocks, unpacked.
//
//     build-fuzz/table_fuzzer -max_total_time=600 CORPUS tests/data/format-1
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "core/rules/parser.h"
#include "core/space/collections.h"
#include "core/table/lookup.h"
#include "core/table/packing.h"
#include "verify/audit/audit.h"
#include "verify/catalog/catalog.h"
#include "verify/run/run_job.h"
#include "verify/run/stored_run.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace bouton {
namespace {

constexpr std::uint64_t kMemory = std::uint64_t{64} << 20U;
constexpr double kMaxCellsTried = 4000;
constexpr Int kMaxNumberTried = 70;

std::string path_of(const std::string& bytes) {
  static const int descriptor = memfd_create("table", 0);
  if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    std::abort();
  return "/proc/self/fd/" + std::to_string(descriptor);
}

std::string sealed(std::string_view blocks, std::string_view index) {
  Encoder end;
  end.raw(index).word(index.size());
  end.word(checksum(end.bytes(), checksum(kTableKind.opening())));
  return std::string(blocks) + end.bytes();
}

std::string resealed(std::string_view file) {
  if (file.size() < 2 * kWordBytes) return std::string(file);
  const std::size_t end = file.size() - 2 * kWordBytes;
  const std::size_t size = Decoder(file.substr(end)).word();
  return size > end ? std::string(file) : sealed(file.substr(0, end - size), file.substr(end - size, size));
}

std::string packed(std::string_view loose) {
  static Compressor compressor;
  Decoder parts(loose);
  Encoder index;
  index.raw(parts.text());
  std::string blocks = kTableKind.opening();
  Directory directory;
  while (!parts.is_done()) {
    const std::uint64_t first_cell = parts.count();
    const std::uint64_t end_cell = parts.count();
    const std::string_view frame = compressor.compress(parts.text());
    directory.push_back({0, frame.size(), first_cell, end_cell, checksum(frame)});
    blocks += frame;
  }
  encode_directory(index, directory);
  return sealed(blocks, index.bytes());
}

std::string loosened(const StoredTable& table) {
  Encoder header;
  encode_header(header, table.header());
  Encoder loose;
  loose.text(header.bytes());
  for (const BlockPlace& place : table.directory())
    loose.count(place.first_cell).count(place.end_cell).text(decompress(read_packed(table.file(), place), kMemory));
  return loose.bytes();
}

bool is_small(const Value& value) {
  return value.is_list() ? std::ranges::all_of(value.items(), is_small) : value.number() <= kMaxNumberTried;
}

// Valid rules and bounds may take as long as they like, so only small tables of the built-in games are gone through.
bool is_quick(const TableHeader& header, const Listing& listing) {
  static const std::set<std::string> known = [] {
    std::set<std::string> texts;
    for (const std::string& name : built_in_game_names()) texts.insert(canonical_rules(parse_rules(game_source(name))));
    return texts;
  }();
  const Game& game = header.game;
  const auto is_short = [](const Axis& axis) { return axis.size <= kMaxNumberTried; };
  for (std::size_t index = 0; index < listing.size(); ++index) {
    const Position position = listing.position(index);
    if (std::ranges::any_of(position.piles, [](Int pile) { return pile > kMaxNumberTried; }) ||
        !is_small(Value(position.state)))
      return false;
  }
  if (is_heap_game(game) && (count_collections(header.bounds) > kMaxCellsTried ||
                             static_cast<double>(header.heap_cells.value_or(HeapCells()).count) > kMaxCellsTried))
    return false;
  if (header.layout &&
      (count_layout_cells(*header.layout) > kMaxCellsTried || !std::ranges::all_of(header.layout->axes, is_short)))
    return false;
  return known.contains(canonical_rules(*game.rules)) && is_small(Value(game.params)) &&
         total_limit(header.bounds, game.piles) <= kMaxNumberTried &&
         count_piles(header.bounds, game.piles, game.sorted) <= kMaxCellsTried;
}

void try_table(const std::string& path) {
  const StoredTable table(path);
  const TableHeader& header = table.header();
  table.check_blocks();
  const Listing listing(table, kMemory);
  for (std::size_t number = 0; header.layout && number < table.directory().size(); ++number) {
    if (!table.read_block(number)) std::abort();
  }
  if (header.layout) {
    const std::vector<Int> last = table.addressing().coordinates_of(table.addressing().cell_count() - 1);
    TableLookup(table, listing, kMemory).find(position_at(*header.layout, last, 0));
  }
  if (!is_quick(header, listing)) return;

  AuditOptions options;
  options.max.assign(header.game.piles, 3);
  audit(table, options);
  Job job{spec_of(header), {}, {}, {}, {}};
  job.read_table = path;
  job.digest = true;
  job.memory = kMemory;
  run_job(job);
}

// These are the ways to turn an input down. Any other exception is a finding.
template <class Work>
void unless_refused(const Work& work) {
  try {
    work();
  } catch (const ResourceError&) {
  } catch (const InputError&) {
  }
}

// Empty if the input is not a loose form either.
std::string file_of(std::string_view input) {
  try {
    return input.starts_with(kTableKind.magic.substr(0, 4)) ? resealed(input) : packed(input);
  } catch (const Malformed&) {
    return "";
  }
}

}  // namespace
}  // namespace bouton

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
  using namespace bouton;
  const std::string input(data, data + size);
  if (seed % 2 == 0 && input.starts_with(kTableKind.magic)) {
    unless_refused([&] {
      const StoredTable table(path_of(input));
      const std::string loose = table.file().blaming_damage([&] { return loosened(table); });
      if (loose.size() <= most) size = std::copy(loose.begin(), loose.end(), data) - data;
    });
  }
  return LLVMFuzzerMutate(data, size, most);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace bouton;
  unless_refused([&] { try_table(path_of(file_of(std::string(data, data + size)))); });
  return 0;
}
