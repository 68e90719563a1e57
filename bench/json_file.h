#pragma once

#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

namespace bouton::bench {

using Json = nlohmann::json;

inline Json read_json(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  Json content = Json::parse(file, nullptr, false);
  if (content.is_discarded()) throw std::runtime_error(path + " is not JSON");
  return content;
}

}  // namespace bouton::bench
