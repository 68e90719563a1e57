#include "verify/cli/own_files.h"

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/plain_text.h"
#include "core/table/files.h"
#include "verify/catalog/catalog.h"
#include "verify/request/same_file.h"
#include "verify/run/checkpoint.h"

namespace bouton {
namespace {

std::optional<std::string> value_given(const Flag& flag) {
  if (auto* const* path = std::get_if<std::optional<std::filesystem::path>*>(&flag.target)) return **path;
  auto* const* value = std::get_if<std::optional<std::string>*>(&flag.target);
  return value == nullptr ? std::nullopt : **value;
}

bool names_output(const Flag& flag) { return flag.name == "output" || flag.name == "junit"; }

void refuse_clash(const std::string& output, const Flag& flag, const std::string& value) {
  const bool is_input = flag.name == "SUITE" || (flag.name == "GAME" && !is_built_in_game(value)) ||
                        flag.name == "FILE" || (flag.value == "FILE" && !names_output(flag));
  if (is_input) refuse_to_replace(output, flag.name == "GAME" && is_standard_input(value) ? "/dev/stdin" : value);
  if (flag.name == "checkpoint" && belongs_to_checkpoint(follow_links(output).path, value)) {
    throw InputError(fmt::format("{} belongs to the checkpoint. Give the output another name.", plain_line(output)));
  }
}

}  // namespace

void refuse_to_replace_inputs(const Usage& usage) {
  std::vector<Flag> flags = usage.operands;
  flags.insert(flags.end(), usage.flags.begin(), usage.flags.end());
  for (const Flag& written : flags) {
    const std::optional<std::string> output = value_given(written);
    if (!output || !names_output(written)) continue;
    for (const Flag& flag : flags) {
      if (const std::optional<std::string> value = value_given(flag)) refuse_clash(*output, flag, *value);
    }
  }
}

}  // namespace bouton
