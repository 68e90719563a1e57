// A picture as shapes and labels, which Cairo writes in three formats. Lengths are in points, from the top left.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace bouton {

struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;

  bool operator==(const Colour&) const = default;
};

constexpr Colour kInk{34, 34, 34};
constexpr Colour kPaper{255, 255, 255};

struct Drawing {
  struct Box {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;
  };

  struct Shapes {
    Colour colour;
    std::vector<Box> boxes;
    bool are_dots = false;  // the circles in square boxes of one size
  };

  // A grid of colours that fills a box, row by row from the top.
  struct Mosaic {
    Box box;
    int columns = 0;
    std::vector<Colour> colours;
  };

  struct Label {
    std::string text;  // plain text, in any script
    double size = 0;
    double x = 0;  // of the top left corner, as the text reads
    double y = 0;
    double wrap = 0;  // if not 0, the width at which lines break. After a few lines the text is cut short.
    Colour colour = kInk;
    bool reads_upwards = false;
  };

  double width = 0;
  double height = 0;
  double pixels_per_point = 1;  // in a PNG
  std::string title;
  std::vector<std::variant<Shapes, Mosaic>> layers;  // later ones cover earlier ones
  std::vector<Label> labels;
};

struct TextSize {
  double width = 0;
  double height = 0;
};

TextSize size_of(const Drawing::Label& label);

// Whether some character is in none of this machine's fonts. It is drawn as a box with its code.
bool lacks_glyphs(const Drawing& drawing);

enum class PictureFormat { kPng, kSvg, kPdf };

// The bytes of the file.
std::string drawing_file(const Drawing& drawing, PictureFormat format);

}  // namespace bouton
