#include "verify/report/drawing.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <fmt/format.h>
#include <pango/pangocairo.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>

#include "core/base/error.h"
#include "verify/report/escape.h"

#ifdef BOUTON_SANITIZED
// Fontconfig keeps its caches for the life of the process, through offsets that LeakSanitizer cannot follow.
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() { return "leak:libfontconfig"; }
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_options() { return "print_suppressions=0"; }
#endif

namespace bouton {
namespace {

constexpr const char* kFontFamily = "DejaVu Sans,sans-serif";

template <auto release>
struct Release {
  void operator()(auto* object) const { release(object); }
};

using Surface = std::unique_ptr<cairo_surface_t, Release<cairo_surface_destroy>>;
using TextLayout = std::unique_ptr<PangoLayout, Release<g_object_unref>>;

// Without hinting, text takes the same room in every format and at every scale.
TextLayout typeset(const Drawing::Label& label) {
  constexpr int kMostLines = 3;
  const std::unique_ptr<PangoContext, Release<g_object_unref>> context(
      pango_font_map_create_context(pango_cairo_font_map_get_default()));
  const std::unique_ptr<cairo_font_options_t, Release<cairo_font_options_destroy>> options(cairo_font_options_create());
  cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options(context.get(), options.get());
  pango_context_set_round_glyph_positions(context.get(), FALSE);

  const std::unique_ptr<PangoFontDescription, Release<pango_font_description_free>> font(pango_font_description_new());
  pango_font_description_set_family(font.get(), kFontFamily);
  pango_font_description_set_absolute_size(font.get(), label.size * PANGO_SCALE);
  TextLayout layout(pango_layout_new(context.get()));
  pango_layout_set_font_description(layout.get(), font.get());
  pango_layout_set_text(layout.get(), valid_text(label.text).c_str(), -1);
  if (label.wrap > 0) {
    pango_layout_set_width(layout.get(), pango_units_from_double(label.wrap));
    pango_layout_set_height(layout.get(), -kMostLines);
    pango_layout_set_wrap(layout.get(), PANGO_WRAP_WORD_CHAR);
    pango_layout_set_ellipsize(layout.get(), PANGO_ELLIPSIZE_END);
  }
  return layout;
}

void check_cairo(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS)
    throw ResourceError(fmt::format("cannot make the picture: {}", cairo_status_to_string(status)));
}

void set_colour(cairo_t* cairo, Colour colour) {
  cairo_set_source_rgb(cairo, colour.red / 255.0, colour.green / 255.0, colour.blue / 255.0);
}

// Boxes are filled at once, which leaves no seam between neighbours. A dot is a very short line with round ends, which
// takes a fifth of the bytes of a circle.
void paint(cairo_t* cairo, const Drawing::Shapes& shapes) {
  constexpr std::size_t kDotsAStroke = 256;
  constexpr double kShortLine = 0.01;
  set_colour(cairo, shapes.colour);
  if (!shapes.are_dots) {
    for (const Drawing::Box& box : shapes.boxes) cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
    return cairo_fill(cairo);
  }
  cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
  std::size_t dots = 0;
  for (const Drawing::Box& box : shapes.boxes) {
    cairo_set_line_width(cairo, box.width);
    cairo_move_to(cairo, box.x + box.width / 2, box.y + box.height / 2);
    cairo_rel_line_to(cairo, kShortLine, 0);
    if (++dots % kDotsAStroke == 0) cairo_stroke(cairo);
  }
  cairo_stroke(cairo);
}

// Viewers blur an image that they enlarge, so each colour gets a block of pixels.
void paint(cairo_t* cairo, const Drawing::Mosaic& mosaic) {
  constexpr double kLeastPixelsAPoint = 6;
  const int rows = static_cast<int>(mosaic.colours.size()) / mosaic.columns;
  const auto pixels_a_cell = [](double length, int cells) {
    return cells == 1 ? 1 : static_cast<int>(std::ceil(length * kLeastPixelsAPoint / cells));
  };
  const int across = pixels_a_cell(mosaic.box.width, mosaic.columns);
  const int down = pixels_a_cell(mosaic.box.height, rows);
  const int width = mosaic.columns * across;
  const int height = rows * down;
  const Surface image(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height));
  check_cairo(cairo_surface_status(image.get()));
  for (int y = 0; y < height; ++y) {
    auto* pixel = reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(image.get()) +
                                                   std::ptrdiff_t{y} * cairo_image_surface_get_stride(image.get()));
    for (int column = 0; column < mosaic.columns; ++column) {
      const Colour colour = mosaic.colours[y / down * mosaic.columns + column];
      pixel = std::fill_n(pixel, across, 0xff000000U | colour.red << 16U | colour.green << 8U | colour.blue);
    }
  }
  cairo_surface_mark_dirty(image.get());

  cairo_save(cairo);
  cairo_translate(cairo, mosaic.box.x, mosaic.box.y);
  cairo_scale(cairo, mosaic.box.width / width, mosaic.box.height / height);
  cairo_set_source_surface(cairo, image.get(), 0, 0);
  cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
  cairo_paint(cairo);
  cairo_restore(cairo);
}

void paint(cairo_t* cairo, const Drawing::Label& label) {
  cairo_save(cairo);
  set_colour(cairo, label.colour);
  cairo_translate(cairo, label.x, label.y);
  if (label.reads_upwards) cairo_rotate(cairo, -std::numbers::pi / 2);
  cairo_move_to(cairo, 0, 0);
  pango_cairo_show_layout(cairo, typeset(label).get());
  cairo_new_path(cairo);
  cairo_restore(cairo);
}

void paint_all(const Surface& surface, const Drawing& drawing, double scale) {
  const std::unique_ptr<cairo_t, Release<cairo_destroy>> cairo(cairo_create(surface.get()));
  set_colour(cairo.get(), kPaper);
  cairo_paint(cairo.get());
  cairo_scale(cairo.get(), scale, scale);
  for (const auto& layer : drawing.layers) std::visit([&](const auto& part) { paint(cairo.get(), part); }, layer);
  for (const Drawing::Label& label : drawing.labels) paint(cairo.get(), label);
  check_cairo(cairo_status(cairo.get()));
}

cairo_status_t append_bytes(void* bytes, const unsigned char* more, unsigned size) {
  try {
    static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(more), size);
  } catch (const std::bad_alloc&) {
    return CAIRO_STATUS_NO_MEMORY;
  }
  return CAIRO_STATUS_SUCCESS;
}

// Cairo writes letters as outlines, which look the same everywhere. Unseen text lies over them, to search and to copy.
void add_svg_text(std::string& svg, const Drawing& drawing) {
  std::string text = "<g font-family=\"DejaVu Sans, sans-serif\" fill-opacity=\"0\">\n";
  for (const Drawing::Label& label : drawing.labels) {
    text += fmt::format(
        "<text transform=\"translate({:.2f} {:.2f}) rotate({})\" y=\"0.93em\" font-size=\"{:.2f}\">{}</text>\n",
        label.x, label.y, label.reads_upwards ? -90 : 0, label.size, xml_text(label.text));
  }
  svg.insert(svg.rfind("</svg>"), text + "</g>\n");
  svg.insert(svg.find('>', svg.find("<svg")) + 1, "\n<title>" + xml_text(drawing.title) + "</title>");
}

}  // namespace

TextSize size_of(const Drawing::Label& label) {
  int width = 0;
  int height = 0;
  pango_layout_get_size(typeset(label).get(), &width, &height);
  return {pango_units_to_double(width), pango_units_to_double(height)};
}

bool lacks_glyphs(const Drawing& drawing) {
  return std::ranges::any_of(drawing.labels, [](const Drawing::Label& label) {
    return pango_layout_get_unknown_glyphs_count(typeset(label).get()) > 0;
  });
}

std::string drawing_file(const Drawing& drawing, PictureFormat format) {
  std::string bytes;
  if (format == PictureFormat::kPng) {
    const auto pixels = [&](double length) { return static_cast<int>(std::lround(length * drawing.pixels_per_point)); };
    const Surface image(cairo_image_surface_create(CAIRO_FORMAT_RGB24, pixels(drawing.width), pixels(drawing.height)));
    paint_all(image, drawing, drawing.pixels_per_point);
    check_cairo(cairo_surface_write_to_png_stream(image.get(), append_bytes, &bytes));
    return bytes;
  }
  const bool is_pdf = format == PictureFormat::kPdf;
  const auto create = is_pdf ? cairo_pdf_surface_create_for_stream : cairo_svg_surface_create_for_stream;
  const Surface page(create(append_bytes, &bytes, drawing.width, drawing.height));
  if (is_pdf) {
    cairo_pdf_surface_restrict_to_version(page.get(), CAIRO_PDF_VERSION_1_5);  // pdfTeX warns of later ones.
    cairo_pdf_surface_set_metadata(page.get(), CAIRO_PDF_METADATA_TITLE, valid_text(drawing.title).c_str());
    cairo_pdf_surface_set_metadata(page.get(), CAIRO_PDF_METADATA_CREATE_DATE, "");  // The same figure, the same bytes.
  } else {
    cairo_svg_surface_set_document_unit(page.get(), CAIRO_SVG_UNIT_PT);
  }
  paint_all(page, drawing, 1);
  cairo_surface_finish(page.get());
  check_cairo(cairo_surface_status(page.get()));
  if (!is_pdf) add_svg_text(bytes, drawing);
  return bytes;
}

}  // namespace bouton
