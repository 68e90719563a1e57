#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace bouton::test {
namespace {

// As in docs/design.md.
const std::vector<std::string> kLayers = {
    "core/base",     "core/rules",     "core/space",   "core/terms",     "core/lanes",   "core/plan",
    "core/pieces",   "core/loops",     "core/solve",   "core/table",     "core/prove",   "verify/check",
    "verify/heaps",  "verify/audit",   "verify/run",   "verify/explore", "verify/proof", "verify/request",
    "verify/report", "verify/catalog", "verify/batch", "verify/cluster", "verify/api",   "verify/cli"};

std::ptrdiff_t layer_of(const std::string& path) {
  return std::ranges::find_if(kLayers, [&](const std::string& layer) { return path.starts_with(layer + "/"); }) -
         kLayers.begin();
}

struct Include {
  std::string file;
  std::string header;
};

std::vector<Include> own_includes() {
  const std::filesystem::path root = BOUTON_SOURCE_DIR;
  const std::string opening = "#include \"";
  std::vector<Include> includes;
  for (const char* top : {"core", "verify"}) {
    for (const auto& item : std::filesystem::recursive_directory_iterator(root / top)) {
      if (!item.is_regular_file()) continue;
      std::ifstream file(item.path());
      for (std::string line; std::getline(file, line);) {
        if (line.starts_with(opening + "core/") || line.starts_with(opening + "verify/"))
          includes.push_back({item.path().lexically_relative(root), line.substr(opening.size())});
      }
    }
  }
  return includes;
}

TEST(Layers, AFolderIncludesOnlyFromThoseAboveIt) {
  const std::vector<Include> includes = own_includes();
  ASSERT_GT(includes.size(), 500);
  for (const auto& [file, header] : includes) {
    EXPECT_LT(layer_of(file), std::ssize(kLayers)) << file << " is in a folder that has no place in the order";
    EXPECT_LE(layer_of(header), layer_of(file)) << file << " includes " << header;
  }
}

TEST(Layers, ReportsRunNoSolver) {
  for (const auto& [file, header] : own_includes()) {
    const bool solves = header.starts_with("verify/run/") || header.starts_with("verify/explore/solved_table.h");
    EXPECT_FALSE(file.starts_with("verify/report/") && solves) << file << " includes " << header;
  }
}

}  // namespace
}  // namespace bouton::test
