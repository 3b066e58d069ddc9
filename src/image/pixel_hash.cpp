#include "image/pixel_hash.hpp"

#include <array>

namespace tripod::image {

Hash pixel_hash(const ImageView& image) {
  const ImageShape& shape = image.shape;
  const std::array fields{shape.width, shape.height, shape.channels, static_cast<std::uint32_t>(shape.type)};
  return hash_of(std::as_bytes(std::span(fields))).then(image.data);
}

}  // namespace tripod::image
