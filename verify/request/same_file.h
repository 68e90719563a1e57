#pragma once

#include <filesystem>

namespace bouton {

// Throws InputError if the two lead to one regular file, under whatever names.
void refuse_to_replace(const std::filesystem::path& output, const std::filesystem::path& input);

}  // namespace bouton
