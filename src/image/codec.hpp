#pragma once

#include "base/blob.hpp"
#include "tripod/image.hpp"

// The texture loader's way in: it learns the size first, then decodes into memory of its own.
namespace tripod::image {

struct ImageInfo {
  ImageFormat format;
  std::uint32_t width, height;
};

/// Reads only the header. A size past the limits is refused.
ImageInfo inspect(Bytes bytes);

/// Decodes an LDR file into `out`, which holds width x height x 4 bytes. 16-bit samples are rounded.
void decode_rgba8(Bytes bytes, std::span<std::byte> out);

}  // namespace tripod::image
