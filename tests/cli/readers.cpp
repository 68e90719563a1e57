#include "tests/cli/readers.h"

#include <csv.h>
#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <png.h>

#include <memory>
#include <sstream>
#include <stdexcept>

namespace bouton::test {

std::vector<Json> json_lines(const std::string& text) {
  std::vector<Json> objects;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) objects.push_back(Json::parse(line));
  return objects;
}

std::vector<Json> run_json(const std::string& arguments, int status) {
  return json_lines(run_text(arguments + " --json", status));
}

std::string run_text(const std::string& arguments, int status) {
  const Outcome outcome = run_bouton(arguments);
  EXPECT_EQ(outcome.status, status) << arguments << '\n' << outcome.err;
  return outcome.out;
}

void expect_refusal(const std::string& arguments, const std::string& message, int status) {
  const Outcome outcome = run_bouton(arguments);
  EXPECT_EQ(outcome.status, status) << arguments;
  EXPECT_THAT(outcome.err, HasSubstr(message)) << arguments;
  EXPECT_EQ(outcome.out, "") << arguments;
}

void expect_fields(const Json& found, const Json& expected, const std::string& path) {
  if (expected.is_object() && found.is_object()) {
    for (const auto& field : expected.items()) {
      ASSERT_TRUE(found.contains(field.key())) << path << " lacks " << field.key();
      expect_fields(found[field.key()], field.value(), path + "." + field.key());
    }
  } else if (expected.is_array() && found.is_array() && expected.size() == found.size()) {
    for (std::size_t i = 0; i < found.size(); ++i) expect_fields(found[i], expected[i], path + "/" + std::to_string(i));
  } else {
    EXPECT_EQ(found.dump(), expected.dump()) << path;
  }
}

std::vector<std::vector<std::string>> csv_rows(const std::string& text) {
  using Rows = std::vector<std::vector<std::string>>;
  Rows rows(1);
  const auto on_cell = [](void* cell, std::size_t size, void* all) {
    static_cast<Rows*>(all)->back().emplace_back(static_cast<const char*>(cell), size);
  };
  const auto on_row = [](int /*terminator*/, void* all) { static_cast<Rows*>(all)->emplace_back(); };
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const bool is_valid = csv_parse(&parser, text.data(), text.size(), on_cell, on_row, &rows) == text.size() &&
                        csv_fini(&parser, on_cell, on_row, &rows) == 0;
  csv_free(&parser);
  if (!is_valid) throw std::runtime_error("not CSV: " + text);
  rows.pop_back();
  return rows;
}

std::string xpath(const std::string& xml, const std::string& expression) {
  const std::shared_ptr<xmlDoc> document(
      xmlReadMemory(xml.data(), static_cast<int>(xml.size()), nullptr, nullptr, XML_PARSE_NONET), xmlFreeDoc);
  if (!document) throw std::runtime_error("not XML: " + xml);
  const std::shared_ptr<xmlXPathContext> context(xmlXPathNewContext(document.get()), xmlXPathFreeContext);
  const std::string as_string = "string(" + expression + ")";
  const std::shared_ptr<xmlXPathObject> value(
      xmlXPathEvalExpression(reinterpret_cast<const xmlChar*>(as_string.c_str()), context.get()), xmlXPathFreeObject);
  if (!value) throw std::runtime_error("not XPath: " + expression);
  return reinterpret_cast<const char*>(value->stringval);
}

Pixels png_pixels(const std::string& bytes) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) == 0) throw std::runtime_error("not a PNG");
  image.format = PNG_FORMAT_RGB;
  std::vector<unsigned char> pixels(PNG_IMAGE_SIZE(image));
  if (png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) == 0) throw std::runtime_error(image.message);
  Pixels found{static_cast<int>(image.width), {}};
  for (const unsigned char *pixel = pixels.data(), *end = pixel + pixels.size(); pixel != end; pixel += 3) {
    found.colours.push_back(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
  }
  return found;
}

}  // namespace bouton::test
