#include "image/contact_sheet.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "image/font.hpp"
#include "image/mip_chain.hpp"
#include "image/pixels.hpp"

namespace tripod::image {
namespace {

constexpr std::uint32_t gap = 8;
constexpr std::uint32_t label_height = 2 * glyph_height;
constexpr std::uint32_t narrowest_cell = 16 * glyph_width;
constexpr std::uint32_t paper = 0xFF181818;

void lay_over_chequerboard(std::span<std::uint32_t> pixels, std::size_t width, std::size_t square) {
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const std::uint32_t alpha = pixels[i] >> 24;
    if (alpha == 255) continue;
    const std::uint32_t backdrop = (i % width / square + i / width / square) % 2 == 0 ? 150 : 110;
    const auto blend = [&](int shift) {
      return ((pixels[i] >> shift & 255) * alpha + backdrop * (255 - alpha) + 127) / 255 << shift;
    };
    pixels[i] = blend(0) | blend(8) | blend(16) | 0xFF000000;
  }
}

void paste(const ImageView& picture, Image& sheet, std::size_t left, std::size_t top) {
  for (std::size_t y = 0; y < picture.shape.height; ++y) {
    convert_to_rgba8(row_view(picture, 0, y, picture.shape.width),
                     std::span(sheet.data).subspan(4 * ((top + y) * sheet.shape.width + left)));
  }
}

}  // namespace

Image thumbnail(const ImageView& picture, std::uint32_t max_side) {
  check_view(picture);
  ImageShape shape{picture.shape.width, picture.shape.height};
  std::size_t first_texel = 0;
  std::size_t square = 8;
  for (; std::max(shape.width, shape.height) > std::max(max_side, 1U); square *= 2) {
    first_texel += shape.pixel_count();
    shape = {std::max(1U, shape.width / 2), std::max(1U, shape.height / 2)};
  }
  std::vector<std::uint32_t> chain(mip_chain_texels(picture.shape.width, picture.shape.height));
  const std::span full_size = std::span(chain).first(picture.shape.pixel_count());
  convert_to_rgba8(picture, std::as_writable_bytes(full_size));
  lay_over_chequerboard(full_size, picture.shape.width, square);
  build_mips(chain, picture.shape.width, picture.shape.height, true);
  const auto level = std::as_bytes(std::span(chain).subspan(first_texel, shape.pixel_count()));
  return {.shape = shape, .data = {level.begin(), level.end()}};
}

Image contact_sheet(std::span<const SheetEntry> entries, std::uint32_t columns) {
  if (entries.empty()) fail("a contact sheet needs at least one picture");
  Rect cell{.width = narrowest_cell};
  for (const SheetEntry& entry : entries) {
    check_view(entry.thumbnail);
    cell.width = std::max(cell.width, entry.thumbnail.shape.width);
    cell.height = std::max(cell.height, entry.thumbnail.shape.height);
  }
  const std::size_t pitch_x = cell.width + gap;
  const std::size_t pitch_y = cell.height + gap / 2 + label_height + gap;
  if (columns == 0) columns = static_cast<std::uint32_t>(std::ceil(std::sqrt(entries.size())));
  columns = std::min<std::size_t>(columns, entries.size());
  const std::size_t width = gap + columns * pitch_x;
  const std::size_t height = gap + (entries.size() + columns - 1) / columns * pitch_y;
  with_context("contact sheet", [&] { check_size(width, height); });

  Image sheet = blank_image({static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)});
  std::ranges::fill(sheet.samples<std::uint32_t>(), paper);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    cell.x = gap + i % columns * pitch_x;
    cell.y = gap + i / columns * pitch_y;
    paste(entries[i].thumbnail, sheet, cell.x, cell.y);
    draw_label(sheet, {cell.x, cell.y + cell.height + gap / 2, cell.width, label_height}, entries[i].label);
  }
  return sheet;
}

}  // namespace tripod::image
