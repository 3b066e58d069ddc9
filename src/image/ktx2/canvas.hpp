#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace tripod::image::ktx2 {

using Texel = std::array<std::uint8_t, 4>;
/// Four rows of four, from the top.
using Block = std::array<Texel, 16>;

/// An RGBA picture that is filled block by block.
struct Canvas {
  std::size_t width, height;
  std::span<std::byte> rgba;

  std::size_t block_columns() const { return (width + 3) / 4; }
  std::size_t block_rows() const { return (height + 3) / 4; }

  /// What overhangs the picture is dropped.
  void store(std::size_t column, std::size_t row, const Block& block) const {
    const std::size_t x = 4 * column, y = 4 * row;
    for (std::size_t line = 0; line < std::min<std::size_t>(4, height - y); ++line) {
      std::byte* out = &rgba[((y + line) * width + x) * sizeof(Texel)];
      if (x + 4 <= width) {
        std::memcpy(out, &block[4 * line], 4 * sizeof(Texel));
      } else {
        std::memcpy(out, &block[4 * line], (width - x) * sizeof(Texel));
      }
    }
  }
};

}  // namespace tripod::image::ktx2
