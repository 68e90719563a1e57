#include "verify/request/same_file.h"

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/plain_text.h"

namespace bouton {

void refuse_to_replace(const std::filesystem::path& output, const std::filesystem::path& input) {
  std::error_code missing;
  if (output == "-" || !is_regular_file(output, missing) || !equivalent(output, input, missing)) return;
  throw InputError(
      fmt::format("writing to {} would replace {}, which this command reads. Give the output another name.",
                  plain_line(output), plain_line(input)));
}

}  // namespace bouton
