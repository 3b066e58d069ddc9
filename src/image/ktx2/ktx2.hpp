#pragma once

#include "base/blob.hpp"
#include "tripod/image.hpp"

// The largest level of a KTX 2.0 texture: ETC1S, UASTC, or 8-bit samples. It always comes out as RGBA. A texture with
// one channel is grey, and one with two is (red, green, 0, 255).
namespace tripod::image::ktx2 {

inline constexpr std::string_view signature = "\xABKTX 20\xBB\r\n\x1A\n";

/// Reads only the header and the indices.
ImageShape read_shape(Bytes bytes);
Image decode(Bytes bytes);
/// `out` holds width x height x 4 bytes.
void decode_rgba8(Bytes bytes, std::span<std::byte> out);

}  // namespace tripod::image::ktx2
