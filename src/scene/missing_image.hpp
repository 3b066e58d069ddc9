#pragma once

#include <array>

#include "base/blob.hpp"
#include "tripod/image.hpp"

namespace tripod::scene {

/// What --allow-missing draws in place of a texture: one magenta pixel, as a PNG.
inline Blob missing_image() {
  constexpr std::array pixel{std::byte{255}, std::byte{0}, std::byte{255}, std::byte{255}};
  return Blob(encode_image({.shape = {.width = 1, .height = 1}, .data = pixel}, ImageFormat::png));
}

}  // namespace tripod::scene
