#pragma once

#include <string_view>

#include "tripod/compare.hpp"

namespace tripod::image {

/// The room that a character takes at scale 1, spacing included.
inline constexpr std::uint32_t glyph_width = 6;
inline constexpr std::uint32_t glyph_height = 7;

/// Writes one line of white capitals into `box`, which lies inside an RGBA8 image, as large as fits.
/// A character that the font lacks becomes "?", and a line too long even at scale 1 ends in "..".
void draw_label(Image& image, const Rect& box, std::string_view text);

}  // namespace tripod::image
