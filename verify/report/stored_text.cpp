#include "verify/report/stored_text.h"

#include <fmt/format.h>

#include <sstream>

#include "core/base/plain_text.h"
#include "verify/report/json.h"
#include "verify/report/phrases.h"
#include "verify/report/text.h"

namespace bouton {
namespace {

std::string form_words(const TableHeader& header) {
  if (lists_positions(header)) return "as a list of positions";
  if (header.layout) return "by cell";
  return holds_single_heaps(header) ? "of single heaps, by the Sprague-Grundy theorem"
                                    : fmt::format("of {}, by rank", counted(header.heap_cells->count, "collection"));
}

}  // namespace

std::string info_text(const TableSpec& spec, const StoredTable& table, const Colours& colours) {
  const TableHeader& header = table.header();
  std::string text = colours.bold(table_words(spec)) + '\n';
  text += field("positions",
                fmt::format("{}, with {}", with_commas(header.positions), counted(header.p_positions, "P-position")));
  text += field("holds", fmt::format("{}, {}", header.has_grundy ? "outcomes and Grundy values" : "outcomes",
                                     form_words(header)));
  text += field(
      "file", fmt::format("{} in {}, format {}, written by bouton {}", counted(table.file().size(), "byte"),
                          counted(table.directory().size(), "block"), kTableKind.version, plain_line(header.release)));
  text += field("checksums", "all match");
  text += field("rules", "hash " + rules_hash(*spec.game.rules));
  std::istringstream rules(plain_lines(spec.game.rules->source->text));
  for (std::string line; std::getline(rules, line);) text += (line.empty() ? "" : "    ") + line + '\n';
  return text;
}

std::string audit_estimate_text(double entries, double seconds, int threads) {
  constexpr double kLong = 60;
  return fmt::format("The audit of about {} entries will take {} on {}.{}\n", rounded_count(entries),
                     seconds < 1 ? "under a second" : "about " + duration_words(seconds), counted(threads, "thread"),
                     seconds > kLong ? " --max audits a corner." : "");
}

std::string audit_text(const TableSpec& spec, const AuditOptions& options, const AuditResult& result,
                       const Colours& colours) {
  std::string text = colours.bold(table_words(spec)) + '\n';
  if (!options.max.empty()) text += field("corner", bounds_words({options.max, std::nullopt}));
  text += field("entries", fmt::format("{}, on {} in {}", with_commas(result.entries),
                                       counted(options.threads, "thread"), duration_words(result.seconds)));
  if (result.passes()) {
    const std::string_view rest = result.is_whole ? "" : "; the entries outside the corner were not audited";
    return text + field("audit", fmt::format("{}: each follows from its options{}", colours.good("passed"), rest));
  }
  text += field("audit", fmt::format("{}: {}{}", colours.bad("failed"), counted(result.fault_count, "fault"),
                                     result.faults.empty() ? " among the entries" : "; the smallest:"));
  for (const AuditFault& fault : result.faults)
    text += fmt::format("    {} {}\n", describe(spec.game, fault.position), fault.problem);
  return result.wrong_counts.empty() ? text : text + "    " + result.wrong_counts + '\n';
}

}  // namespace bouton
