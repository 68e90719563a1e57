// Reads the program's output back with parsers that are not its own.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support/program.h"

namespace bouton::test {

using Json = nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

std::vector<Json> json_lines(const std::string& text);

// The objects that the command prints under --json. It must end with this status.
std::vector<Json> run_json(const std::string& arguments, int status = 0);

// What the command prints. It must end with this status.
std::string run_text(const std::string& arguments, int status = 0);

// The command must print nothing but this message, and end with this status.
void expect_refusal(const std::string& arguments, const std::string& message, int status = 2);

// Fields that `expected` lacks are not compared.
void expect_fields(const Json& found, const Json& expected, const std::string& path = "result");

std::vector<std::vector<std::string>> csv_rows(const std::string& text);

// The value of an XPath expression, as a string. Throws if the XML is not well formed.
std::string xpath(const std::string& xml, const std::string& expression);

struct Pixels {
  int width = 0;
  std::vector<unsigned> colours;  // 0xRRGGBB, row by row from the top
};

Pixels png_pixels(const std::string& bytes);

}  // namespace bouton::test
