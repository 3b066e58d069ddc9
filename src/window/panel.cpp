#include "window/panel.hpp"

#include <algorithm>
#include <cstdio>
#include <ranges>

#include "image/font.hpp"

namespace tripod::window {
namespace {

constexpr std::size_t table_columns = 36, error_columns = 96;
constexpr std::uint32_t margin = 4, line_height = image::glyph_height + 2;
constexpr std::uint32_t slate = 0xff201c18, red = 0xff1c1c90;

struct Line {
  std::string text;
  std::uint32_t paper = slate;
};

Line table_row(std::string name, const std::string& value) {
  name.resize(table_columns - value.size(), ' ');
  return {name + value};
}

void add_wrapped(std::vector<Line>& lines, std::string_view text, std::size_t columns, std::uint32_t paper) {
  for (const auto part : std::views::split(text, '\n')) {
    for (std::size_t at = 0; at < part.size(); at += columns)
      lines.push_back({std::string(std::string_view(part).substr(at, columns)), paper});
  }
}

void add_timings(std::vector<Line>& lines, std::span<const gpu::Timing> timings) {
  std::vector<gpu::Timing> passes;
  for (const gpu::Timing& timing : timings) {
    const auto known = std::ranges::find(passes, timing.label, &gpu::Timing::label);
    known == passes.end() ? passes.push_back(timing) : void(known->duration_ms += timing.duration_ms);
  }
  for (const gpu::Timing& pass : passes) {
    char text[20];
    std::snprintf(text, sizeof text, "%.2f ms", pass.duration_ms);
    lines.push_back(table_row(pass.label, text));
  }
}

Image draw_lines(std::span<const Line> lines, std::uint32_t columns, std::uint32_t scale) {
  const std::uint32_t width = (columns * image::glyph_width + 2 * margin) * scale, row = line_height * scale;
  Image image{.shape = {width, static_cast<std::uint32_t>(lines.size()) * row}};
  image.data.resize(image.shape.byte_size());
  for (std::uint32_t i = 0; i < lines.size(); ++i) {
    std::ranges::fill(image.samples<std::uint32_t>().subspan(i * row * width, row * width), lines[i].paper);
    const Rect box{margin * scale, i * row + scale, columns * image::glyph_width * scale, image::glyph_height * scale};
    image::draw_label(image, box, std::string_view(lines[i].text).substr(0, columns));
  }
  return image;
}

}  // namespace

Image Panel::draw(const render::FrameResult& frame, glm::ivec2 room, double display_scale) const {
  const int scale = std::max(1, static_cast<int>(std::min(room.y / 400.0, 2 * display_scale)));
  const int most_columns = (room.x / scale - 2 * int{margin}) / int{image::glyph_width};
  if (most_columns <= 0 || (!visible && error.empty())) return {};
  const std::size_t columns = std::min<std::size_t>(most_columns, error.empty() ? table_columns : error_columns);

  std::vector<Line> lines;
  add_wrapped(lines, error, columns, red);
  if (error.empty()) {
    add_wrapped(lines, heading, columns, slate);
    for (const std::string& note : notes) add_wrapped(lines, note, columns, slate);
    lines.emplace_back();
    for (const auto& [name, value] : frame.counters) lines.push_back(table_row(name, std::to_string(value)));
    lines.emplace_back();
    add_timings(lines, frame.timings);
  }
  lines.resize(std::min<std::size_t>(lines.size(), room.y / (line_height * scale)));
  return draw_lines(lines, columns, scale);
}

}  // namespace tripod::window
