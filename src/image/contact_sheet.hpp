#pragma once

#include "tripod/image.hpp"

namespace tripod::image {

/// An opaque RGBA8 copy of a u8 or u16 picture, over a chequerboard, halved until it is at most `max_side` a side.
Image thumbnail(const ImageView& picture, std::uint32_t max_side = 512);

struct SheetEntry {
  Image thumbnail;  ///< So that a long strip need not be held at full size.
  std::string label;
};

/// The thumbnails in reading order, each over its label. With 0 columns, the sheet is about square.
Image contact_sheet(std::span<const SheetEntry> entries, std::uint32_t columns = 0);

}  // namespace tripod::image
